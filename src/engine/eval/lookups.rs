//! A record of which held conditions a run asks about, so that a campaign need load no others.

use super::machine::{Frame, Machine};
use super::state::Lookup;
use crate::engine::graph::Instance;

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
