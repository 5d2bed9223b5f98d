//! What a character has, by name.

use indexmap::IndexMap;
use serde::Serialize;

use crate::engine::eval::{Held, Machine, State};
use crate::engine::graph::{FOREVER, Program, Scope, Slot, Value, modifier};

/// A character's stats and what they hold.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Sheet {
    /// Their own stats and the party's.
    pub stats: IndexMap<String, Value>,
    /// Their conditions, in the order gained.
    pub conditions: Vec<Holding>,
    /// The modifiers that the GM gave them.
    pub modifiers: Vec<Holding>,
}

/// A held condition or modifier.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Held"))]
pub struct Holding {
    /// The condition's declared name, or the name given to the modifier.
    pub name: String,
    /// Its label; `None` if it is hidden from players.
    pub shown: Option<String>,
    /// Whether it came of a secret command, and so is hidden from players in spite of its label.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[cfg_attr(test, ts(as = "Option<_>", optional))]
    pub secret: bool,
    /// `None` if it lasts until it is lost.
    pub remaining_seconds: Option<i64>,
    /// The same in a few words.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub remaining: Option<String>,
    /// A condition's fields.
    pub fields: IndexMap<String, Value>,
}

impl Sheet {
    pub(crate) fn of(character: usize, program: &Program, state: &mut State) -> Self {
        Self::marked(character, program, state, |_, _| {})
    }

    /// The same, with `mark` adding what only a campaign knows of each thing held.
    pub(crate) fn marked(
        character: usize,
        program: &Program,
        state: &mut State,
        mark: impl Fn(&Held, &mut Holding),
    ) -> Self {
        let mut machine = Machine::new(program, state, character);
        let mut sheet = Self {
            stats: machine.variables(|variable| variable.scope != Scope::Game),
            ..Self::default()
        };
        for place in 0..machine.state.world.held.len() {
            let held = machine.state.world.held[place].clone();
            if held.holder as usize != character {
                continue;
            }
            let seen = machine.snapshot(place, 0);
            let remaining_seconds = Some(seen.remaining).filter(|&seconds| seconds != FOREVER);
            let mut holding = Holding {
                name: seen.name,
                shown: seen.label,
                secret: false,
                remaining_seconds,
                remaining: remaining_seconds.map(|seconds| program.vocabulary.time_left(seconds)),
                fields: IndexMap::new(),
            };
            mark(&held, &mut holding);
            if held.condition == modifier::CONDITION {
                sheet.modifiers.push(Holding {
                    name: machine.state.heap.text(held.get(modifier::NAME)).into(),
                    ..holding
                });
                continue;
            }
            let fields = program.condition(held.condition).fields.iter().enumerate();
            let fields = fields.map(|(index, field)| {
                (field.name.clone(), machine.value(field.ty.kind, held.get(Slot::field(index))))
            });
            sheet.conditions.push(Holding { fields: fields.collect(), ..holding });
        }
        sheet
    }
}
