//! Turning the slots and the state that a question ends with into an outcome.

use smallvec::SmallVec;

use super::outcome::{Outcome, Ranked};
use super::transcript::{Told, Transcript};
use crate::base::words::{joined, name_key};
use crate::engine::eval::{Machine, State};
use crate::engine::graph::*;
use crate::game::{Game, Rules};

/// How much of a roll makes up an outcome. The last two give a record of named aspects.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    /// The result, or the expressions asked for. A table of text gives its rows as written.
    Counted,
    /// The result, and all that the character is left with.
    Sheet,
    /// That, with every text filled in, and all that the roll tells on the way.
    Told,
}

/// The aspect that holds what the rules say.
pub const SAYS: &str = "says";
/// The aspect that holds every step of a roll in order, and so repeats the others.
pub const STEP_BY_STEP: &str = "step by step";

#[derive(Clone)]
pub struct Reader {
    pub detail: Detail,
    /// As they were before any trimming.
    pub rules: Rules,
    kinds: Vec<Kind>,
    /// What is called, if its result is what is counted.
    callable: Option<Callable>,
    actor: usize,
    heap_size: i64,
}

impl Reader {
    pub fn new(
        game: &Game,
        detail: Detail,
        kinds: Vec<Kind>,
        callable: Option<Callable>,
        heap: &Heap,
    ) -> Self {
        Self {
            detail,
            rules: game.rules.clone(),
            kinds,
            callable,
            actor: game.character,
            heap_size: heap.size() as i64,
        }
    }

    pub fn transcript(&self) -> Transcript<'_> {
        Transcript::new(&self.rules)
    }

    /// `state` is the one that the slots came from.
    pub fn read(&self, slots: &[i64], state: &mut State, told: &[Told]) -> Ranked {
        let vocabulary = &self.rules.program.vocabulary;
        let mut values: SmallVec<[Value; 2]> = self
            .kinds
            .iter()
            .zip(slots)
            .map(|(&kind, &slot)| vocabulary.value(kind, slot, &state.heap))
            .collect();
        let value = match &self.callable {
            _ if values.len() == 1 => values.remove(0),
            None => Value::List(values.into_vec()),
            callable => Callable::result(callable.as_ref(), &values),
        };
        // A table's texts are on the heap in the order of its rows. Those put together later have
        // no order.
        let place = |(kind, &slot): (&Kind, &i64)| {
            if kind.is_on_heap() { slot.min(self.heap_size) } else { slot }
        };
        let rank = self.kinds.iter().zip(slots).map(place).collect();
        if self.detail == Detail::Counted {
            return (rank, Outcome::Value(value));
        }
        let mut aspects = vec![("result".to_owned(), value)];
        aspects.extend(self.sheet(state));
        let told =
            told.iter().skip_while(|line| **line != Told::End).filter(|line| **line != Told::End);
        let said =
            joined(told.clone().filter(|line| matches!(line, Told::Said(_))).map(Told::words), " ");
        for (name, words) in [(SAYS, said), (STEP_BY_STEP, joined(told.map(Told::words), "; "))] {
            if !words.is_empty() {
                aspects.push((name.into(), Value::Text(words)));
            }
        }
        (rank, Outcome::Value(Value::Record(aspects)))
    }

    /// Each stat, and each field, label and modifier of what is held, by the name that `--of` would
    /// use.
    fn sheet(&self, state: &mut State) -> Vec<(String, Value)> {
        let program = &*self.rules.program;
        let mut machine = Machine::new(program, state, self.actor);
        let stats = machine.variables(|variable| variable.scope != Scope::Game);
        let mut all =
            Vec::from_iter(stats.into_iter().map(|(name, value)| (name_key(&name), value)));
        for place in 0..machine.state.world.held.len() {
            let held = machine.state.world.held[place].clone();
            if held.holder as usize != self.actor || held.condition == modifier::CONDITION {
                continue;
            }
            let (condition, seen) = (program.condition(held.condition), machine.snapshot(place, 0));
            let keys = condition.keys().map(|(slot, kind)| machine.value(kind, held.get(slot)));
            let name = match joined(keys, ", ") {
                _ if seen.keys.is_empty() => name_key(&condition.name),
                keys => format!("{}({keys})", name_key(&condition.name)),
            };
            if condition.fields.iter().all(|field| field.per) {
                all.push((format!("has {name}"), Value::Flag(true)));
            }
            for (index, field) in
                condition.fields.iter().enumerate().filter(|(_, field)| !field.per)
            {
                all.push((
                    format!("{name}.{}", field.key),
                    machine.value(field.ty.kind, held.get(Slot::field(index))),
                ));
            }
            if seen.remaining != FOREVER {
                all.push((format!("{name}.remaining"), machine.value(Kind::Time, seen.remaining)));
            }
            if let Some(label) = seen.label {
                all.push((format!("{name} is shown as"), Value::Text(label)));
            }
            let mut gives = machine.modifiers_of(place);
            if !gives.is_empty() {
                gives.sort();
                all.push((format!("{name} gives"), Value::Text(gives.join("; "))));
            }
        }
        all.sort();
        all
    }
}
