//! The mean and median of a distribution of numbers.

use num_bigint::{BigInt, BigUint, Sign};
use serde::Serialize;

use crate::analysis::odds::{Odds, Outcome, ratio};
use crate::analysis::simulate::Simulation;
use crate::engine::graph::Value;
use crate::engine::optimize::Bounds;

/// The middle of a distribution of numbers.
#[derive(Clone, Debug, Serialize)]
pub struct Summary {
    /// The average.
    pub mean: f64,
    /// The same as a fraction in lowest terms, if the odds are exact.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mean_exact: Option<String>,
    /// Where a simulated mean lies, with 95% confidence. It takes two trials to tell, and rules
    /// that put a bound on the number.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mean_interval: Option<[f64; 2]>,
    /// The least number with half of the chance at or below it.
    pub median: i64,
    /// The mean to two decimals, right in every digit however large it is.
    #[serde(skip)]
    pub mean_words: String,
}

pub(super) fn number(outcome: &Outcome) -> Option<i64> {
    if let Outcome::Value(Value::Number(number)) = outcome { Some(*number) } else { None }
}

impl Summary {
    pub(super) fn exact(odds: &Odds) -> Option<Self> {
        let (summary, sum) =
            Self::of(odds.chances().map(|chance| (chance.outcome, chance.ways)), odds.total())?;
        let (top, bottom) = if sum == BigInt::ZERO {
            (BigUint::ZERO, 1_u8.into())
        } else {
            odds.fraction(sum.magnitude())
        };
        Some(Self {
            mean_exact: Some(format!("{}/{bottom}", BigInt::from_biguint(sum.sign(), top))),
            ..summary
        })
    }

    pub(super) fn simulated(simulation: &Simulation) -> Option<Self> {
        let counts: Vec<BigUint> =
            simulation.outcomes.iter().map(|count| count.count.into()).collect();
        let outcomes = simulation.outcomes.iter().map(|count| &count.outcome);
        let (summary, _) = Self::of(outcomes.zip(&counts), &simulation.trials.into())?;
        let squares = simulation.outcomes.iter().filter_map(|count| {
            Some(count.probability * (number(&count.outcome)? as f64 - summary.mean).powi(2))
        });
        let spread = 1.96 * (squares.sum::<f64>() / (simulation.trials - 1) as f64).sqrt();
        // Outcomes that never came up have at most this chance, and may lie anywhere that the rules
        // allow.
        let unseen = (3.7 / simulation.trials as f64).min(1.0);
        let Bounds { ends: [least, greatest], reach } = simulation.bounds;
        let (least, greatest) =
            (least.unwrap_or(summary.mean - reach), greatest.unwrap_or(summary.mean + reach));
        let low = (summary.mean - spread - unseen * (summary.mean - least)).max(least);
        let high = (summary.mean + spread + unseen * (greatest - summary.mean)).min(greatest);
        let is_known = simulation.trials > 1 && least.is_finite() && greatest.is_finite();
        Some(Self { mean_interval: is_known.then_some([low, high]), ..summary })
    }

    /// With the sum of each number times its ways.
    fn of<'a>(
        ways: impl Iterator<Item = (&'a Outcome, &'a BigUint)>,
        total: &BigUint,
    ) -> Option<(Self, BigInt)> {
        let (mut sum, mut so_far, mut median) = (BigInt::ZERO, BigUint::ZERO, None);
        let half = (total + 1_u8) / 2_u8;
        for (outcome, ways) in ways {
            let number = number(outcome)?;
            sum += BigInt::from(ways.clone()) * number;
            so_far += ways;
            median = median.or((so_far >= half).then_some(number));
        }
        let (sign, minus) = if sum.sign() == Sign::Minus { (-1.0, "-") } else { (1.0, "") };
        let hundredths = (sum.magnitude() * 200_u8 + total) / (total * 2_u8);
        let mean_words =
            format!("{minus}{}.{:0>2}", &hundredths / 100_u8, (&hundredths % 100_u8).to_string());
        let mean = sign * ratio(sum.magnitude(), total);
        Some((
            Self { mean, mean_exact: None, mean_interval: None, median: median?, mean_words },
            sum,
        ))
    }
}
