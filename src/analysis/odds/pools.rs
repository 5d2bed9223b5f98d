//! The joint odds of what the rules read from a pool's faces.

use indexmap::IndexMap;
use num_bigint::BigUint;
use num_traits::One;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::budget::{Budget, Within, product};
use super::denominator::Denominator;
use super::sums::{binomials, die};
use crate::engine::dice::{Dice, Keep};
use crate::engine::graph::Reading;

/// The total, and then each reading.
pub type RollValues = SmallVec<[i64; 2]>;
pub type Ways = IndexMap<RollValues, BigUint, FxBuildHasher>;

/// `before`, after some more dice whose total counts `factor` times.
///
/// It goes through the faces from the best down, choosing how many of the dice show each.
pub fn add_pool(
    before: Ways,
    factor: i64,
    dice: Dice,
    readings: &[Reading],
    budget: &mut Budget,
) -> Within<(Ways, Denominator)> {
    let (runs, denominator) = die(dice);
    let (count, kept, bits) = (dice.count as usize, dice.kept() as usize, denominator.bits());
    budget.arithmetic(dice.faces().size() as usize, dice.faces().size() as usize, 0)?;
    let mut faces: Vec<(i64, BigUint)> = runs
        .iter()
        .flat_map(|run| (run.low..=run.high).map(|face| (face, run.ways.clone())))
        .collect();
    if !matches!(dice.keep, Keep::Lowest(_)) {
        faces.reverse();
    }
    // Neighbours that nothing tells apart are one face.
    faces.dedup_by(|next, face| {
        let alike = factor == 0
            && readings.iter().all(|reading| reading.with(0, next.0) == reading.with(0, face.0));
        if alike {
            face.1 += &next.1;
        }
        alike
    });
    let mut worse: BigUint = faces.iter().map(|(_, ways)| ways).sum();
    let mut done = Ways::default();
    // By how many dice are placed.
    let mut open: Vec<Ways> = vec![before];
    for (index, (face, ways)) in faces.iter().enumerate() {
        worse -= ways;
        let mut after: Vec<Ways> = vec![Ways::default(); kept];
        for (placed, states) in open.iter().enumerate().filter(|(_, states)| !states.is_empty()) {
            let (left, wanted) = (count - placed, kept - placed);
            let is_last = index + 1 == faces.len();
            let shown = if is_last { 0 } else { wanted };
            let held = done.len() + after.iter().map(Ways::len).sum::<usize>();
            budget.arithmetic(
                product([states.len() + 2, shown + 1, 3 + bits / 512]),
                3 * held,
                bits,
            )?;
            // The weight of each number that leaves some of the kept dice open, and last of all the
            // others together.
            let mut powers =
                std::iter::successors(Some(BigUint::one()), |power| Some(power * ways));
            let mut choices: Vec<BigUint> = binomials(left, shown)
                .into_iter()
                .take(shown)
                .zip(&mut powers)
                .map(|(picks, power)| picks * power)
                .collect();
            let too_few = choices.iter().fold(BigUint::ZERO, |sum, choice| sum * &worse + choice)
                * worse.pow((left + 1 - shown.max(1)) as u32);
            choices.push((ways + &worse).pow(left as u32) - too_few);
            for (read, weight) in states {
                for (number, choice) in choices.iter().enumerate() {
                    let (number, target) = if number == shown {
                        (wanted, &mut done)
                    } else {
                        (number, &mut after[placed + number])
                    };
                    let mut read = read.clone();
                    read[0] += factor * face * number as i64;
                    for (so_far, reading) in read[1..].iter_mut().zip(readings) {
                        *so_far = reading.with_several(*so_far, *face, number as i64);
                    }
                    *target.entry(read).or_default() += weight * choice;
                }
            }
        }
        open = after;
    }
    Ok((done, denominator))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::band::Band;

    /// What throwing three d4 in every possible way gives.
    fn enumerated(dice: Dice, factor: i64, readings: &[Reading]) -> Ways {
        let mut ways = Ways::default();
        for throw in 0..64 {
            let kept = dice.kept_faces(&[throw % 4 + 1, throw / 4 % 4 + 1, throw / 16 + 1]);
            let mut values = RollValues::from_slice(&[factor * kept.iter().sum::<i64>()]);
            for reading in readings {
                values.push(kept.iter().fold(0, |so_far, &face| reading.with(so_far, face)));
            }
            *ways.entry(values).or_default() += 1_u32;
        }
        ways
    }

    #[test]
    fn joint_odds_equal_enumeration() {
        let all = [Reading::Count(Band::between(3, 4)), Reading::Highest, Reading::Lowest];
        for keep in [Keep::All, Keep::Highest(2), Keep::Lowest(1)] {
            for (factor, readings) in [(0, &all[..1]), (1, &all[..1]), (-2, &all[..])] {
                let dice = Dice { count: 3, keep, ..Dice::die(4) };
                let start =
                    Ways::from_iter([(smallvec::smallvec![0; 1 + readings.len()], BigUint::one())]);
                let (mut ways, denominator) =
                    add_pool(start, factor, dice, readings, &mut { Budget::USUAL }).unwrap();
                ways.retain(|_, ways| *ways != BigUint::ZERO);
                assert_eq!(ways, enumerated(dice, factor, readings), "{dice} times {factor}");
                assert_eq!(denominator, Denominator::power(4, 3));
            }
        }
    }
}
