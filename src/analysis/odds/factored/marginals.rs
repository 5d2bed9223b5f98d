//! The exact population: a sum of terms, in each of which the characters are independent.

use std::rc::Rc;

use indexmap::{IndexMap, IndexSet};
use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{One, Zero};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::driver::{Population, drive};
use super::transitions::{BLANK, Transitions};
use crate::analysis::odds::budget::{Within, product};
use crate::analysis::odds::denominator::{Denominator, Scratch};
use crate::analysis::odds::probability::Probability;
use crate::analysis::odds::state::End;

/// More terms than this show that the characters are far from independent.
const FEW_TERMS: usize = 64;

/// The weight of each state of one character, in rising order. The weights have no common factor,
/// so that equal distributions are equal.
type Marginal = Vec<(u32, BigUint)>;

/// For each choice of a marginal for everyone, what the product of their weights is multiplied by.
type Terms = IndexMap<SmallVec<[u32; 8]>, Probability, FxBuildHasher>;

/// A branch of an action, the marginal given that branch, and the factor that it has come by.
type Step = (u32, u32, Probability);

#[derive(Default)]
struct Marginals {
    all: IndexSet<Marginal, FxBuildHasher>,
    /// The sum of each one's weights.
    totals: Vec<BigUint>,
    steps: FxHashMap<(u32, u32), Rc<[Step]>>,
    /// Set once there are more terms than the characters have states together. From then on, each
    /// step gives every state a term of its own.
    expands: bool,
    /// The most terms that a share has had when that was looked into.
    checked: usize,
    /// How many terms there are in all shares.
    count: usize,
    /// The most work that may be left once there are more than a few terms.
    work_if_dependent: i64,
    scratch: Scratch,
}

/// The chance of each way in which the question comes out.
pub fn exact_ends(
    transitions: &mut Transitions,
    work_if_dependent: i64,
) -> Within<Vec<(End, Probability)>> {
    let mut marginals = Marginals { work_if_dependent, count: 1, ..Marginals::default() };
    marginals.point(BLANK);
    let start = transitions.start.iter().map(|&state| marginals.point(state)).collect();
    let whole = Terms::from_iter([(start, Probability::certain())]);
    let mut ends = Vec::new();
    for (end, terms) in drive(transitions, &mut marginals, whole)? {
        let mut sum = Probability::default();
        for (factors, mut weight) in terms {
            transitions.explorer.budget.spend(product([factors.len(), weight.bytes()]))?;
            for total in factors.iter().map(|&it| &marginals.totals[it as usize]) {
                weight.terms[0].1 *= total;
            }
            transitions.explorer.budget.spend(sum.add(weight))?;
        }
        ends.push((end, sum));
    }
    Ok(ends)
}

impl Marginals {
    fn number(&mut self, marginal: Marginal) -> u32 {
        let (number, is_new) = self.all.insert_full(marginal);
        if is_new {
            self.totals.push(self.all[number].iter().map(|(_, weight)| weight).sum());
        }
        number as u32
    }

    fn point(&mut self, state: u32) -> u32 {
        self.number(vec![(state, BigUint::one())])
    }

    fn steps(&mut self, from: u32, action: u32, known: &mut Transitions) -> Within<Rc<[Step]>> {
        if let Some(steps) = self.steps.get(&(from, action)) {
            return Ok(steps.clone());
        }
        let (mut rows, mut denominator) = (Vec::new(), Denominator::default());
        for (state, weight) in &self.all[from as usize] {
            let row = known.row(action, *state)?;
            if denominator != row.denominator {
                denominator = denominator.common_multiple(&row.denominator);
            }
            rows.push((weight, row));
        }
        let bits = self.totals[from as usize].bits() as usize + denominator.bits();
        let moves: usize = rows.iter().map(|(_, row)| row.moves.len()).sum();
        let work = 3 * moves * (1 + denominator.bits() / 256) + 5 * rows.len();
        known.explorer.budget.arithmetic(work, 0, bits)?;
        let mut sums = FxHashMap::<(u32, u32), BigUint>::default();
        for (weight, row) in rows {
            let weight = weight * denominator.over(&row.denominator);
            for (branch, next, ways) in &row.moves {
                self.scratch.add_product(sums.entry((*branch, *next)).or_default(), &weight, ways);
            }
        }
        known.explorer.budget.hold(200 + product([sums.len(), 64 + bits / 8]))?;
        let mut sums = Vec::from_iter(sums);
        sums.sort_unstable_by_key(|(place, _)| *place);
        let mut steps = Vec::new();
        let expands = self.expands;
        for part in sums.chunk_by_mut(|a, b| a.0.0 == b.0.0 && !expands) {
            known.explorer.budget.spend(400 + product([bits, 8 + bits / 128]))?;
            known.explorer.budget.hold(200 + bits / 4)?;
            let common = common_factor(part.iter().map(|(_, weight)| weight));
            let marginal = part.iter_mut().map(|((_, state), weight)| {
                (*state, if common.is_one() { std::mem::take(weight) } else { &*weight / &common })
            });
            let marginal = self.number(marginal.collect());
            let mut factor = Probability::fraction(common, denominator.clone());
            factor.reduce();
            steps.push((part[0].0.0, marginal, factor));
        }
        Ok(self.steps.entry((from, action)).or_insert(steps.into()).clone())
    }

    fn add_term(&mut self, terms: &mut Terms, factors: SmallVec<[u32; 8]>, weight: Probability) {
        match terms.entry(factors) {
            indexmap::map::Entry::Occupied(known) => {
                known.into_mut().add(weight);
                self.count -= 1;
            }
            indexmap::map::Entry::Vacant(room) => _ = room.insert(weight),
        }
    }

    /// Whether the terms take more room than a term for every joint state would.
    fn is_crowded(&self, terms: &Terms) -> bool {
        let (mut size, mut joint_states) = (terms.len(), 1_usize);
        for character in 0..terms.first().map_or(0, |(factors, _)| factors.len()) {
            let marginals = FxHashSet::from_iter(terms.keys().map(|factors| factors[character]));
            let weights = marginals.iter().flat_map(|&marginal| &self.all[marginal as usize]);
            let states = FxHashSet::from_iter(weights.clone().map(|(state, _)| *state));
            size += weights.count() - states.len();
            joint_states = joint_states.saturating_mul(states.len());
        }
        size > joint_states
    }
}

fn common_factor<'a>(numbers: impl Iterator<Item = &'a BigUint>) -> BigUint {
    let mut common = BigUint::ZERO;
    for number in numbers {
        if common.is_one() {
            break;
        }
        // One division saves the library's algorithm a step for each bit of the longer number.
        let rest = if common.is_zero() { number.clone() } else { number % &common };
        common = common.gcd(&rest);
    }
    common
}

impl Population for Marginals {
    type Share = Terms;

    fn act(
        &mut self,
        terms: Terms,
        character: usize,
        action: u32,
        transitions: &mut Transitions,
    ) -> Within<Vec<(u32, Terms)>> {
        if !self.expands && terms.len() > FEW_TERMS.max(self.checked + self.checked / 2) {
            let budget = &mut transitions.explorer.budget;
            (self.checked, budget.work) = (terms.len(), budget.work.min(self.work_if_dependent));
            self.expands = self.is_crowded(&terms);
            if self.expands {
                self.steps.clear();
            }
        }
        let mut shares = IndexMap::<u32, Terms, FxBuildHasher>::default();
        for (mut factors, weight) in terms {
            self.count -= 1;
            for (branch, marginal, factor) in
                &*self.steps(factors[character], action, transitions)?
            {
                transitions.explorer.budget.spend(weight.cost(factor) + 50 + 2 * factors.len())?;
                factors[character] = *marginal;
                let terms = shares.entry(*branch).or_default();
                let sum = terms.entry(SmallVec::from_slice(&factors)).or_default();
                self.count += usize::from(sum.terms.is_empty());
                let work = sum.add_product(&weight, factor, &mut self.scratch);
                transitions.explorer.budget.spend(work)?;
            }
            let bytes = 200 + 4 * factors.len() + weight.bytes();
            transitions.explorer.budget.allow(product([self.count, bytes]))?;
        }
        Ok(shares.into_iter().collect())
    }

    fn forget(&mut self, terms: &mut Terms, character: usize) {
        for (mut factors, mut weight) in SmallVec::<[_; 1]>::from_iter(terms.drain(..)) {
            // The first marginal is certain to be blank.
            let marginal = std::mem::take(&mut factors[character]);
            weight.terms[0].1 *= &self.totals[marginal as usize];
            self.add_term(terms, factors, weight);
        }
    }

    fn join(&mut self, terms: &mut Terms, mut more: Terms) {
        if more.len() > terms.len() {
            std::mem::swap(terms, &mut more);
        }
        for (factors, weight) in more {
            self.add_term(terms, factors, weight);
        }
    }
}
