//! How many trials gave each outcome, within the limit on different outcomes.

use std::collections::BTreeMap;

use crate::analysis::odds::Ranked;
use crate::base::diagnostic::Diagnostic;
use crate::base::limits;
use crate::base::words::grouped;

pub type Counts = BTreeMap<Ranked, u64>;

pub fn add(first: Counts, second: Counts) -> Result<Counts, Diagnostic> {
    let (mut larger, smaller) =
        if first.len() >= second.len() { (first, second) } else { (second, first) };
    for (outcome, count) in smaller {
        *larger.entry(outcome).or_default() += count;
    }
    check_outcomes(larger.len()).map(|()| larger)
}

pub fn check_outcomes(count: usize) -> Result<(), Diagnostic> {
    if count > limits::OUTCOMES {
        return Err(Diagnostic::error(format!(
            "There are more than {} different outcomes",
            grouped(limits::OUTCOMES)
        ))
        .help("Count something coarser with `--of`, such as `result / 1000`."));
    }
    Ok(())
}
