//! Telling whether an amendment changes an entry of format 1.
//!
//! Such an entry has only sentences, and today's may differ for the same events. So it also runs
//! again without the amendment, and the two runs are compared.

use super::history::{History, with_rules};
use super::record::{Record, StoredCommand};
use crate::base::diagnostic::Problems;
use crate::campaign::state::{CampaignState, IndexedState};

/// The campaign as it went before the amendment.
pub struct Baseline {
    /// `None` if no entry needs it, or if one could not run.
    state: Option<IndexedState>,
    /// The number of the last entry of format 1.
    last: i64,
}

impl Baseline {
    /// `state` is the one that the amended entry ran on. `last` is 0 if no entry needs this.
    pub fn new(history: &History, state: &CampaignState, last: i64) -> Result<Self, Problems> {
        let state = (last > 0).then(|| with_rules(state.clone(), history.rows));
        Ok(Self { state: state.transpose()?, last })
    }

    /// Takes each entry in turn. One of format 1 is given back with its events as data, if it runs
    /// as it did, and with the dice of its typed values, which that format did not keep.
    pub fn retell(&mut self, history: &History, old: &Record) -> Option<Record> {
        if old.entry.number > self.last {
            return None;
        }
        let mut state = self.state.take()?;
        let retold = history.replayed(old, &mut state).ok()?;
        self.state = Some(state);
        if !matches!(old.command, StoredCommand::Words(_)) || results(old) != results(&retold) {
            return None;
        }
        Some(Record { public: old.public, ..retold })
    }
}

/// Each die of an entry, and the result of each roll.
fn results(record: &Record) -> Vec<(Option<String>, Option<String>, String)> {
    let mut results = Vec::new();
    for event in record.shown(None).events {
        if event.result.is_some() || !event.dice.is_empty() {
            results.push((event.character, event.result.map(|line| line.text), event.dice));
        }
    }
    results
}

/// An entry before and after an amendment. One that it leaves alone keeps the words that it has.
pub fn before_and_after(old: Record, retold: Option<Record>, new: Record) -> (Record, Record) {
    let Some(retold) = retold else { return (old, new) };
    if retold.entry != new.entry {
        return (retold, new);
    }
    let mut kept = Record { back: new.back, ..old.clone() };
    kept.dice.for_values = new.dice.for_values;
    (old, kept)
}
