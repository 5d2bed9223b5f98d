//! Who holds what, for how long, and what falls due next.

use indexmap::IndexMap;
use serde::Serialize;

use super::Ledger;
use super::cast::Cast;
use super::table::Table;
use crate::base::diagnostic::Diagnostic;
use crate::engine::eval::Machine;
use crate::engine::graph::{FOREVER, Scope, Slot, Value};
use crate::game::{Rules, Sheet};
use crate::language::check::load::Selection;

/// A campaign at a glance.
#[derive(Clone, Debug, Serialize)]
pub struct Status {
    /// Seconds since the campaign began.
    pub clock_seconds: i64,
    /// The rules in force.
    pub rules: Selection,
    /// Every option.
    pub options: IndexMap<String, Value>,
    /// The stats of the party as a whole.
    pub party: IndexMap<String, Value>,
    /// In the order that they joined.
    pub characters: Vec<CharacterStatus>,
    /// Every running timer, the next to fall due first.
    pub due: Vec<Due>,
}

/// One character.
#[derive(Clone, Debug, Serialize)]
pub struct CharacterStatus {
    /// As it was first typed.
    pub name: String,
    /// Their stats, and what they hold.
    #[serde(flatten)]
    pub sheet: Sheet,
    /// What they hold of parts that are swapped out.
    pub asleep: Vec<String>,
}

/// A running timer.
#[derive(Clone, Debug, Serialize)]
pub struct Due {
    /// Whose it is.
    pub character: String,
    /// The label of what it belongs to, or else its name.
    pub what: String,
    /// Whether that is hidden from players.
    pub hidden: bool,
    /// Seconds from now.
    pub in_seconds: Value,
}

impl Status {
    /// Of the named characters, or of all.
    pub(crate) fn of(ledger: &Ledger, rules: &Rules, names: &[String]) -> Result<Self, Diagnostic> {
        let mut table = Table::wake(ledger, rules)?;
        let program = &*rules.program;
        let chosen = if names.is_empty() {
            (0..table.names.len()).collect()
        } else {
            Cast::parse(&ledger.whole_names(names), &table.names)?.characters
        };
        let characters = chosen.iter().map(|&index| CharacterStatus {
            name: table.names[index].clone(),
            sheet: Sheet::of(index, program, &mut table.state),
            asleep: table
                .asleep
                .iter()
                .filter(|(holder, _)| *holder == index)
                .map(|(_, kept)| kept.name())
                .collect(),
        });
        let characters = characters.collect();
        let mut machine = Machine::new(program, &mut table.state, 0);
        let mut due = Vec::new();
        for place in 0..machine.state.world.held.len() {
            let held = &machine.state.world.held[place];
            let holder = held.holder as usize;
            if held.get(Slot::REMAINING) != FOREVER && chosen.contains(&holder) {
                let seen = machine.snapshot(place, 0);
                let in_seconds = Value::Time {
                    seconds: seen.remaining,
                    words: program.vocabulary.time_left(seen.remaining),
                };
                due.push(Due {
                    character: table.names[holder].clone(),
                    what: seen.words(),
                    hidden: !seen.is_public(),
                    in_seconds,
                });
            }
        }
        due.sort_by(|a, b| a.in_seconds.cmp(&b.in_seconds));
        let [options, party] = [Scope::Game, Scope::Party]
            .map(|scope| machine.variables(|variable| variable.scope == scope));
        Ok(Self {
            clock_seconds: ledger.clock,
            rules: ledger.rules.selection.clone(),
            options,
            party,
            characters,
            due,
        })
    }

    pub(super) fn for_players(mut self) -> Self {
        for character in &mut self.characters {
            character.asleep.clear();
            character.sheet.stats.clear();
            for held in [&mut character.sheet.conditions, &mut character.sheet.modifiers] {
                held.retain(|held| held.shown.is_some() && !held.secret);
            }
            character.sheet.conditions.iter_mut().for_each(|condition| condition.fields.clear());
        }
        self.due.retain(|due| !due.hidden);
        Self {
            rules: Selection::default(),
            options: IndexMap::new(),
            party: IndexMap::new(),
            ..self
        }
    }
}
