//! Every outcome of one roll, with its weight.

use num_bigint::BigUint;
use num_traits::{One, Zero};
use smallvec::smallvec;

use super::budget::{Budget, Within, product};
use super::denominator::Denominator;
use super::pools::{RollValues, Ways, add_pool};
use super::sums::totals;
use crate::engine::dice::{Dice, Formula, Keep};
use crate::engine::graph::Reading;

/// A roll, and what is read of it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct RollQuery {
    pub formula: Formula,
    pub reads_total: bool,
    pub readings: Vec<Reading>,
}

/// Each outcome of a roll, with the numerator of its chance.
#[derive(Debug)]
pub struct Distribution {
    pub denominator: Denominator,
    pub outcomes: Vec<(RollValues, BigUint)>,
}

impl Distribution {
    pub fn of(query: &RollQuery, budget: &mut Budget) -> Within<Self> {
        let RollQuery { formula, reads_total, readings } = query;
        let only_end = |dice: Dice| match (&readings[..], dice.keep) {
            ([Reading::Highest], Keep::All | Keep::Highest(1..)) => {
                Some(Dice { keep: Keep::Highest(1), ..dice })
            }
            ([Reading::Lowest], Keep::All | Keep::Lowest(1..)) => {
                Some(Dice { keep: Keep::Lowest(1), ..dice })
            }
            _ => None,
        };
        let distribution = match formula.terms[..] {
            _ if !reads_total && readings.is_empty() => Self {
                denominator: Denominator::default(),
                outcomes: vec![(smallvec![0], BigUint::one())],
            },
            [(factor, dice)] if readings.is_empty() => {
                Self::of_totals(dice, budget, |total| smallvec![formula.constant + factor * total])?
            }
            [(_, dice)] if !reads_total && let Some(end) = only_end(dice) => {
                Self::of_totals(end, budget, |face| smallvec![0, face])?
            }
            _ => Self::of_terms(query, budget)?,
        };
        budget.hold(product([
            distribution.outcomes.len(),
            72 + distribution.denominator.bits() / 8,
        ]))?;
        Ok(distribution)
    }

    fn of_totals(
        dice: Dice,
        budget: &mut Budget,
        read: impl Fn(i64) -> RollValues,
    ) -> Within<Self> {
        let (totals, denominator) = totals(dice, budget)?;
        let possible = (totals.least..).zip(totals.ways).filter(|(_, ways)| !ways.is_zero());
        Ok(Self {
            denominator,
            outcomes: possible.map(|(total, ways)| (read(total), ways)).collect(),
        })
    }

    fn of_terms(
        RollQuery { formula, reads_total, readings }: &RollQuery,
        budget: &mut Budget,
    ) -> Within<Self> {
        let mut start: RollValues = smallvec![0; 1 + readings.len()];
        start[0] = formula.constant;
        let (mut ways, mut denominator) =
            (Ways::from_iter([(start, BigUint::one())]), Denominator::default());
        for &(factor, dice) in formula.terms.iter().filter(|(_, dice)| dice.kept() > 0) {
            let own;
            if readings.is_empty() {
                let term = Self::of_totals(dice, budget, |total| smallvec![factor * total])?;
                let (pairs, bits) = (
                    product([ways.len(), term.outcomes.len()]),
                    denominator.bits() + term.denominator.bits(),
                );
                budget.arithmetic(product([pairs, 3 + bits / 256]), 0, bits)?;
                let mut sums = Ways::default();
                for (so_far, weight) in &ways {
                    for (total, ways) in &term.outcomes {
                        *sums.entry(smallvec![so_far[0] + total[0]]).or_default() += weight * ways;
                    }
                    budget.arithmetic(0, 3 * sums.len(), bits)?;
                }
                (ways, own) = (sums, term.denominator);
            } else {
                (ways, own) =
                    add_pool(ways, if *reads_total { factor } else { 0 }, dice, readings, budget)?;
            }
            denominator = denominator.times(&own);
        }
        Ok(Self {
            denominator,
            outcomes: ways.into_iter().filter(|(_, ways)| !ways.is_zero()).collect(),
        })
    }
}
