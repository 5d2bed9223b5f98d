//! Who holds what, for how long, and what falls due next.

use indexmap::IndexMap;
use serde::Serialize;

use super::command::Who;
use super::loaded::Loaded;
use super::state::{IndexedState, is_false};
use crate::base::diagnostic::Diagnostic;
use crate::engine::graph::{FOREVER, Scope, Value};
use crate::game::Sheet;
use crate::language::check::load::Selection;

/// A campaign at a glance.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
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
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct CharacterStatus {
    /// As it was first typed.
    pub name: String,
    /// Whether they are outside the party.
    #[serde(skip_serializing_if = "is_false")]
    #[cfg_attr(test, ts(as = "Option<_>", optional))]
    pub npc: bool,
    /// Whether the players have yet to be told of them.
    #[serde(skip_serializing_if = "is_false")]
    #[cfg_attr(test, ts(as = "Option<_>", optional))]
    pub secret: bool,
    /// Their stats, and what they hold.
    #[serde(flatten)]
    pub sheet: Sheet,
    /// What they hold of parts that are swapped out.
    pub asleep: Vec<String>,
    /// The labels that the players still see, of what a secret has since changed or ended.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(test, ts(as = "Option<_>", optional))]
    pub believed: Vec<String>,
}

/// A running timer.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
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
    /// Of `who`, or of all.
    pub(super) fn of(state: &IndexedState, who: &Who) -> Result<Self, Diagnostic> {
        let (mut loaded, roster) = (Loaded::whole(state)?, &*state.roster);
        let mut places = who.places(roster)?;
        if places.is_empty() {
            places.extend(0..roster.nobody());
        }
        let believed = (!state.beliefs.held.is_empty()).then(|| state.believed());
        let mut believed = believed.as_ref().map(Loaded::whole).transpose()?;
        let mut characters = Vec::new();
        for &place in &places {
            let character = &state.characters[roster.key(place)];
            let beliefs = state.beliefs.held.iter().filter(|(id, _)| id == roster.id(place));
            let asleep = loaded.asleep.iter().filter(|(holder, _)| *holder == place);
            characters.push(CharacterStatus {
                name: character.name.clone(),
                npc: character.npc,
                secret: character.secret,
                asleep: asleep.map(|(_, held)| held.name()).collect(),
                sheet: loaded.sheet(place, false),
                believed: beliefs
                    .filter_map(|(_, held)| believed.as_mut()?.label_of(roster.key(place), held))
                    .collect(),
            });
        }
        let awake =
            Vec::from_iter(loaded.awake().map(|(held, stored)| (held.holder as usize, stored)));
        let mut machine = loaded.machine(0);
        let mut due = Vec::new();
        for (index, (holder, stored)) in awake.into_iter().enumerate() {
            let seconds = stored.remaining(state.clock).unwrap_or(FOREVER);
            if seconds != FOREVER && places.contains(&holder) {
                due.push(Due {
                    character: roster.names[holder].clone(),
                    what: machine.snapshot(index, 0).words(),
                    hidden: stored.secret || !state.is_shown(roster.key(holder), stored),
                    in_seconds: Value::Time {
                        seconds,
                        words: machine.program.vocabulary.time_left(seconds),
                    },
                });
            }
        }
        due.sort_by(|a, b| a.in_seconds.cmp(&b.in_seconds));
        let [options, party] = [Scope::Game, Scope::Party]
            .map(|scope| machine.variables(|variable| variable.scope == scope));
        Ok(Self {
            clock_seconds: state.clock,
            rules: state.in_force().selection.clone(),
            options,
            party,
            characters,
            due,
        })
    }

    /// The same as the players know it: only labels and times.
    pub(super) fn for_players(state: &IndexedState, who: &Who) -> Result<Self, Diagnostic> {
        let mut known = state.as_believed();
        known.characters.retain(|_, character| !character.secret);
        let mut status = Self::of(&IndexedState::new(known, state.rules.clone()), who)?;
        for character in &mut status.characters {
            character.asleep.clear();
            character.sheet.stats.clear();
            character.sheet.conditions.retain(|held| held.shown.is_some());
            for condition in &mut character.sheet.conditions {
                condition.fields.clear();
            }
        }
        status.due.retain(|due| !due.hidden);
        Ok(Self {
            rules: Selection::default(),
            options: IndexMap::new(),
            party: IndexMap::new(),
            ..status
        })
    }
}
