//! Whether two samples come from one distribution.

use std::collections::{BTreeMap, BTreeSet};

/// How often each outcome came up.
pub type Counts = BTreeMap<i64, u64>;

/// A chi-squared test of two samples of one size, which fails at six standard deviations.
pub fn assert_agree(work: &str, ours: &Counts, theirs: &Counts) {
    assert_eq!(
        ours.values().sum::<u64>(),
        theirs.values().sum::<u64>(),
        "{work}: the samples differ in size"
    );
    let (mut statistic, mut bins, mut bin) = (0.0, 0.0_f64, [0.0; 2]);
    for outcome in ours.keys().chain(theirs.keys()).collect::<BTreeSet<_>>() {
        for (sum, counts) in bin.iter_mut().zip([ours, theirs]) {
            *sum += counts.get(outcome).map_or(0.0, |&count| count as f64);
        }
        // Rare outcomes join their neighbours, as the test needs full bins.
        if bin[0] + bin[1] >= 50.0 {
            statistic += f64::powi(bin[0] - bin[1], 2) / (bin[0] + bin[1]);
            (bins, bin) = (bins + 1.0, [0.0; 2]);
        }
    }
    assert!(
        statistic < bins + 6.0 * (2.0 * bins).sqrt(),
        "{work}: chi-squared is {statistic:.0} over {bins} bins"
    );
}
