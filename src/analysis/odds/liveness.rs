//! Which registers still matter at each node. States that differ only in the others are one state.

use fixedbitset::FixedBitSet;

use super::budget::{Budget, Within, product};
use crate::engine::graph::{Function, NodeId, Widths};

/// For each node, the registers that may be read before they are written again.
pub fn live_registers(
    function: &Function,
    widths: &Widths,
    budget: &mut Budget,
) -> Within<Vec<FixedBitSet>> {
    let (count, registers) = (function.nodes.len(), function.registers as usize);
    budget.hold(product([count, 48 + registers / 8]))?;
    let mut live = vec![FixedBitSet::with_capacity(registers); count];
    let has_loop = function.nodes.iter().any(|node| node.starts_loop());
    let mut here = FixedBitSet::with_capacity(registers);
    loop {
        budget.spend(product([count, 20 + registers / 16]))?;
        let mut changed = false;
        for (at, node) in function.nodes.iter().enumerate().rev() {
            here.clear();
            for next in node.successors(NodeId(at as u32)) {
                here.union_with(&live[next.index()]);
            }
            node.for_each_output(widths, |first, count| {
                here.remove_range(first.index()..first.index() + count)
            });
            node.for_each_read(|register| here.insert(register.index()));
            changed |= here != live[at];
            std::mem::swap(&mut here, &mut live[at]);
        }
        if !(changed && has_loop) {
            return Ok(live);
        }
    }
}
