//! How many trials gave each outcome, within the limits on different outcomes.

use std::sync::{Mutex, PoisonError};

use indexmap::IndexMap;
use indexmap::map::Entry;
use rustc_hash::FxBuildHasher;

use crate::analysis::odds::{Outcome, OverBudget, Ranked};
use crate::base::diagnostic::Diagnostic;
use crate::base::limits;
use crate::base::words::grouped;
use crate::engine::graph::Value;

/// Roughly the memory of a value, without its text.
const VALUE_BYTES: usize = 64;

#[derive(Default)]
pub struct Counts {
    all: IndexMap<Ranked, u64, FxBuildHasher>,
    bytes: usize,
}

/// There are more outcomes, or longer ones, than a simulation may have.
#[derive(Debug)]
pub struct TooVaried;

impl Counts {
    /// Once it has failed it always does, and grows no more.
    pub fn add(&mut self, outcome: Ranked, count: u64) -> Result<(), TooVaried> {
        self.check()?;
        match self.all.entry(outcome) {
            Entry::Occupied(known) => *known.into_mut() += count,
            Entry::Vacant(room) => {
                self.bytes += match &room.key().1 {
                    Outcome::Value(value) => bytes_of(value),
                    Outcome::Error(message) => VALUE_BYTES + message.len(),
                };
                room.insert(count);
            }
        }
        self.check()
    }

    fn check(&self) -> Result<(), TooVaried> {
        let fits = self.all.len() <= limits::OUTCOMES && self.bytes <= limits::OUTCOME_BYTES;
        if fits { Ok(()) } else { Err(TooVaried) }
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// The outcomes in their natural order. Their bytes are taken from `room`.
    pub fn finish(self, room: &mut usize) -> Result<Vec<(Outcome, u64)>, TooVaried> {
        self.check()?;
        *room = room.checked_sub(self.bytes).ok_or(TooVaried)?;
        let mut all = Vec::from_iter(self.all);
        all.sort_unstable();
        Ok(all.into_iter().map(|((_, outcome), count)| (outcome, count)).collect())
    }
}

fn bytes_of(value: &Value) -> usize {
    VALUE_BYTES
        + match value {
            Value::None | Value::Number(_) | Value::Flag(_) => 0,
            Value::Text(words)
            | Value::Dice(words)
            | Value::Time { words, .. }
            | Value::Named { name: words, .. } => words.len(),
            Value::List(values) => values.iter().map(bytes_of).sum(),
            Value::Record(fields) => {
                fields.iter().map(|(name, value)| name.len() + bytes_of(value)).sum()
            }
        }
}

/// Counts that all threads add to, so that each outcome is kept only once.
#[derive(Default)]
pub struct SharedCounts(Mutex<Counts>);

impl SharedCounts {
    pub fn add(&self, more: impl IntoIterator<Item = (Ranked, u64)>) -> Result<(), TooVaried> {
        let mut counts = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        for (outcome, count) in more {
            counts.add(outcome, count)?;
        }
        counts.check()
    }

    pub fn merge(&self, more: Counts) -> Result<(), TooVaried> {
        self.add(more.all)
    }

    pub fn into_inner(self) -> Counts {
        self.0.into_inner().unwrap_or_else(PoisonError::into_inner)
    }
}

impl From<TooVaried> for OverBudget {
    fn from(_: TooVaried) -> Self {
        OverBudget
    }
}

impl TooVaried {
    pub fn problem(self) -> Diagnostic {
        let (count, size) = (grouped(limits::OUTCOMES), limits::OUTCOME_BYTES >> 20);
        Diagnostic::error(format!(
            "There are more than {count} different outcomes, or more than {size} MiB of them"
        ))
        .help("Count something coarser or shorter with `--of`, such as `result / 1000`.")
    }
}
