//! A record of which held conditions a run asks about, so that a campaign need load no others.

use smallvec::SmallVec;

use super::machine::{Frame, Machine};
use crate::engine::graph::{ConditionId, Instance, Slot};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Lookup {
    Held {
        holder: usize,
        condition: ConditionId,
        /// The `per` fields that were given.
        keys: SmallVec<[(Slot, i64); 2]>,
        /// Whether it was in order to gain or lose it.
        to_change: bool,
    },
    /// All that may give this character a modifier.
    Modifiers(usize),
    /// Every timer that falls due within so many seconds.
    Timers(i64),
}

impl Machine<'_> {
    /// Takes note of a lookup, if the state keeps a record.
    #[inline(always)]
    pub(super) fn record(&mut self, lookup: impl FnOnce(&Self) -> Lookup) {
        if self.state.lookups.is_some() {
            let lookup = lookup(self);
            self.state.lookups.get_or_insert_default().insert(lookup);
        }
    }

    pub(super) fn record_instance(&mut self, frame: Frame, instance: &Instance, to_change: bool) {
        self.record(|machine| Lookup::Held {
            holder: instance
                .holder
                .map_or(machine.actor, |holder| machine.get(frame, holder) as usize),
            condition: instance.condition,
            keys: instance
                .keys
                .iter()
                .map(|(slot, key)| (*slot, machine.get(frame, key.value)))
                .collect(),
            to_change,
        });
    }
}
