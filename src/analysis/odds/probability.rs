//! The exact weight of a state.

use std::collections::BTreeMap;

use num_bigint::BigUint;
use num_traits::One;
use smallvec::{SmallVec, smallvec};

use super::budget::product;
use super::denominator::{Denominator, Scratch};

/// How much has been added to each counter: a stat that the running function does not read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Tally(pub [i64; Tally::COUNTERS]);

impl Tally {
    pub const COUNTERS: usize = 2;

    pub fn plus(self, other: Tally) -> Tally {
        Tally(std::array::from_fn(|index| self.0[index] + other.0[index]))
    }

    /// Groups some weights by their amounts in the `chosen` counters, and leaves them the others.
    pub fn settle<T>(
        terms: impl IntoIterator<Item = (Tally, T)>,
        chosen: [bool; Tally::COUNTERS],
    ) -> BTreeMap<Tally, SmallVec<[(Tally, T); 1]>> {
        let mut parts = BTreeMap::<Tally, SmallVec<_>>::new();
        for (tally, weight) in terms {
            let [taken, left] = [true, false].map(|is_taken| {
                Tally(std::array::from_fn(
                    |at| if chosen[at] == is_taken { tally.0[at] } else { 0 },
                ))
            });
            parts.entry(taken).or_default().push((left, weight));
        }
        parts
    }
}

/// For each tally, in rising order, a numerator over the one denominator.
#[derive(Clone, Debug, Default)]
pub struct Probability {
    pub denominator: Denominator,
    pub terms: SmallVec<[(Tally, BigUint); 1]>,
}

impl Probability {
    pub fn certain() -> Self {
        Self::fraction(BigUint::one(), Denominator::default())
    }

    pub fn fraction(numerator: BigUint, denominator: Denominator) -> Self {
        Self { denominator, terms: smallvec![(Tally::default(), numerator)] }
    }

    pub fn is_certain(&self) -> bool {
        let [(tally, numerator)] = &self.terms[..] else { return false };
        *tally == Tally::default()
            && numerator.is_one()
            && self.denominator == Denominator::default()
    }

    pub fn bytes(&self) -> usize {
        product([self.terms.len(), 56 + self.denominator.bits() / 8])
    }

    /// The work of multiplying it by `other`.
    pub fn cost(&self, other: &Probability) -> usize {
        let words = |probability: &Probability| 1 + probability.denominator.bits() / 64;
        // Making room for a sum and putting it over a common denominator are several passes over
        // its digits.
        let per_pair = product([words(self), words(other)]).saturating_add(20);
        product([self.terms.len(), other.terms.len(), per_pair])
            .saturating_add(60 + 10 * words(self))
    }

    /// Puts it over `denominator`, which its own divides. Gives the work that this took.
    pub fn extend_to(&mut self, denominator: &Denominator) -> usize {
        if self.denominator == *denominator {
            return 0;
        }
        let mut work = 0;
        if !self.terms.is_empty() {
            let factor = denominator.over(&self.denominator);
            work = extension_cost(&factor, self.terms.len(), &self.denominator);
            for (_, numerator) in &mut self.terms {
                *numerator *= &factor;
            }
        }
        self.denominator = denominator.clone();
        work
    }

    /// Gives the work of putting the two over a common denominator.
    pub fn add(&mut self, mut other: Probability) -> usize {
        let mut work = 0;
        if self.denominator != other.denominator {
            let common = self.denominator.common_multiple(&other.denominator);
            work = self.extend_to(&common).saturating_add(other.extend_to(&common));
        }
        self.make_room(other.terms.iter().map(|(tally, _)| *tally));
        let mut own = self.terms.iter_mut();
        for (tally, numerator) in other.terms {
            if let Some((_, sum)) = own.find(|own| own.0 == tally) {
                *sum += &numerator;
            }
        }
        work
    }

    /// Adds the product of two probabilities. Gives the work of finding a common denominator.
    pub fn add_product(
        &mut self,
        large: &Probability,
        small: &Probability,
        scratch: &mut Scratch,
    ) -> usize {
        let product = large.denominator.times(&small.denominator);
        let mut work = 0;
        if self.terms.is_empty() {
            self.denominator.clone_from(&product);
        } else if self.denominator != product {
            work = self.extend_to(&self.denominator.common_multiple(&product));
        }
        let extension = (self.denominator != product).then(|| self.denominator.over(&product));
        if let Some(extension) = &extension {
            let pairs = large.terms.len().saturating_mul(small.terms.len());
            work = work.saturating_add(extension_cost(extension, pairs, &product));
        }
        for (shift, factor) in &small.terms {
            let extended = extension.as_ref().map(|extension| factor * extension);
            self.make_room(large.terms.iter().map(|(tally, _)| tally.plus(*shift)));
            let mut own = self.terms.iter_mut();
            for (tally, numerator) in &large.terms {
                let tally = tally.plus(*shift);
                if let Some((_, sum)) = own.find(|own| own.0 == tally) {
                    scratch.add_product(sum, numerator, extended.as_ref().unwrap_or(factor));
                }
            }
        }
        work
    }

    /// Adds a term of nothing for each of the rising tallies that it lacks.
    fn make_room(&mut self, tallies: impl Iterator<Item = Tally>) {
        let (count, mut place) = (self.terms.len(), 0);
        let mut in_order = true;
        for tally in tallies {
            while place < count && self.terms[place].0 < tally {
                place += 1;
            }
            if place == count || self.terms[place].0 != tally {
                in_order &= place == count;
                self.terms.push((tally, BigUint::ZERO));
            }
        }
        if !in_order {
            self.terms.sort_by_key(|(tally, _)| *tally);
        }
    }

    /// In lowest terms.
    pub fn reduce(&mut self) {
        let mut numerators: SmallVec<[&mut BigUint; 8]> =
            self.terms.iter_mut().map(|(_, numerator)| numerator).collect();
        self.denominator = self.denominator.cancel(&mut numerators);
    }
}

/// The work of making `factor` and multiplying `count` numerators over `denominator` by it. A
/// factor of less than a word is part of [`Probability::cost`].
fn extension_cost(factor: &BigUint, count: usize, denominator: &Denominator) -> usize {
    let words = factor.bits() as usize / 64;
    if words == 0 {
        return 0;
    }
    // Past 32 words, Karatsuba's method takes over from long multiplication.
    let multiplying = |other: usize| {
        let (short, long) = (words.min(other), words.max(other));
        product([long, short.min((32 * short).isqrt())])
    };
    multiplying(words).saturating_add(product([count, multiplying(denominator.bits() / 64)]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sum_costs_more_the_further_apart_its_denominators_are() {
        let one_in = |power| Probability::fraction(BigUint::one(), Denominator::power(20, power));
        let sum = |power| one_in(1).add(one_in(power));
        let product = |power| {
            one_in(power).add_product(&one_in(1), &Probability::certain(), &mut Scratch::default())
        };
        assert_eq!([sum(1), sum(5), product(5)], [0; 3]);
        assert!(sum(10_000) > 20 * sum(1000) && sum(1000) > 1000);
        assert_eq!(product(10_000), sum(10_000));
    }
}
