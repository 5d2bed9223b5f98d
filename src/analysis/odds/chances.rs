//! The exact odds of a question.

use indexmap::IndexMap;
use num_bigint::BigUint;
use num_integer::Integer;
use rustc_hash::FxBuildHasher;
use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use super::answer::Answer;
use super::budget::{Budget, product};
use super::denominator::{Denominator, ratio};
use super::explorer::Explorer;
use super::given::{Failed, Given, Portion, check_possible};
use super::outcome::{OddsError, Outcome, Ranked, keep_met};
use super::plan::Plan;
use super::question::Question;
use super::reader::Detail;
use super::script::Script;
use crate::game::Game;

/// Every possible outcome, in its natural order, with its exact chance. The chances add up to 1,
/// but for a cell of a sweep in which what is given cannot hold: that has no outcomes.
#[derive(Clone, Debug)]
pub struct Odds {
    outcomes: Vec<(Outcome, BigUint)>,
    denominator: Denominator,
    /// The value of `denominator`, unless something is `given`.
    total: BigUint,
    given: Option<Given>,
}

/// An outcome's chance.
#[derive(Clone, Copy, Debug)]
pub struct Chance<'a> {
    /// What comes out.
    pub outcome: &'a Outcome,
    /// In how many of [`Odds::total`] ways.
    pub ways: &'a BigUint,
    odds: &'a Odds,
}

impl Odds {
    /// The odds for the game's character as they are now. The game is not changed.
    pub fn of(game: &Game, question: &Question) -> Result<Self, OddsError> {
        let odds = Self::within(game, question, Detail::Counted, &mut { Budget::USUAL })?;
        check_possible(question, odds.given.iter())?;
        Ok(odds)
    }

    pub(crate) fn within(
        game: &Game,
        question: &Question,
        detail: Detail,
        budget: &mut Budget,
    ) -> Result<Self, OddsError> {
        let plan = Plan::new(Script::new(game, question, detail)?, budget)?;
        let mut explorer = Explorer::new(&plan, *budget);
        let ends = explorer.explore_exactly()?;
        let denominator = ends.iter().fold(Denominator::default(), |all, (_, probability, _)| {
            if all == probability.denominator {
                all
            } else {
                all.common_multiple(&probability.denominator)
            }
        });
        let mut answers = IndexMap::<Answer, BigUint, FxBuildHasher>::with_capacity_and_hasher(
            ends.len(),
            FxBuildHasher,
        );
        for (end, mut probability, _) in ends {
            explorer.budget.spend(probability.extend_to(&denominator))?;
            for (tally, ways) in probability.terms {
                let sum = answers.entry(explorer.answer(&end, tally)?).or_default();
                if *sum == BigUint::ZERO { *sum = ways } else { *sum += ways }
            }
        }
        // Putting a number in decimal takes time that grows with the square of its length.
        let words = denominator.bits() / 64;
        explorer.budget.spend(product([answers.len(), product([words, words]) / 2]))?;
        let mut ranked: Vec<(Ranked, BigUint)> =
            answers.into_iter().map(|(answer, ways)| (explorer.outcome(&answer), ways)).collect();
        ranked.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        ranked.dedup_by(|next, kept| (next.0 == kept.0).then(|| kept.1 += &next.1).is_some());
        budget.work = explorer.budget.work;
        let all = Self {
            given: None,
            outcomes: ranked.into_iter().map(|((_, outcome), ways)| (outcome, ways)).collect(),
            total: denominator.value(),
            denominator,
        };
        if question.given.is_some() { all.where_met(budget) } else { Ok(all) }
    }

    /// Only the outcomes in which what is given holds.
    fn where_met(mut self, budget: &mut Budget) -> Result<Self, OddsError> {
        let failed = keep_met(&mut self.outcomes);
        // Their total has unknown factors, so each fraction takes a greatest common divisor.
        let words = 1 + self.denominator.bits() / 64;
        budget.spend(product([self.outcomes.len(), words, words, 32]))?;
        let met = self.outcomes.iter().map(|(_, ways)| ways).sum();
        let failed =
            failed.map(|(error, ways)| Failed { chance: portion(&ways, &self.total), error });
        let given = Some(Given { chance: portion(&met, &self.total), failed });
        Ok(Self { given, total: met, ..self })
    }

    /// How likely it is that the question's `given` holds, if it has one.
    pub fn given(&self) -> Option<&Given> {
        self.given.as_ref()
    }

    /// Each outcome's chance.
    pub fn chances(
        &self,
    ) -> impl ExactSizeIterator<Item = Chance<'_>> + DoubleEndedIterator + Clone {
        self.outcomes.iter().map(|(outcome, ways)| Chance { outcome, ways, odds: self })
    }

    /// The number of equally likely ways that the chances are counted in.
    pub fn total(&self) -> &BigUint {
        &self.total
    }

    /// Some of the ways as a fraction in lowest terms.
    pub fn fraction(&self, ways: &BigUint) -> (BigUint, BigUint) {
        if self.given.is_some() {
            return lowest_terms(ways, &self.total);
        }
        let mut numerator = ways.clone();
        let denominator = self.denominator.cancel(&mut [&mut numerator]);
        (
            numerator,
            if denominator == self.denominator { self.total.clone() } else { denominator.value() },
        )
    }

    /// Some of the ways as a number from 0 to 1.
    pub fn probability(&self, ways: &BigUint) -> f64 {
        ratio(ways, &self.total)
    }

    /// Each chance as a fraction in lowest terms, such as `163/400`; certainty is `1/1`.
    pub fn exact(&self) -> impl Iterator<Item = String> + '_ {
        // Most fractions share a few denominators, and those are the longer halves to spell.
        let mut spelled = rustc_hash::FxHashMap::<Denominator, String>::default();
        self.outcomes.iter().map(move |(_, ways)| {
            if self.given.is_some() {
                let (top, bottom) = self.fraction(ways);
                return format!("{top}/{bottom}");
            }
            let mut numerator = ways.clone();
            let denominator = self.denominator.cancel(&mut [&mut numerator]);
            format!(
                "{numerator}/{}",
                spelled
                    .entry(denominator)
                    .or_insert_with_key(|denominator| denominator.value().to_string())
            )
        })
    }
}

fn lowest_terms(ways: &BigUint, total: &BigUint) -> (BigUint, BigUint) {
    let divisor = ways.gcd(total);
    (ways / &divisor, total / &divisor)
}

/// Some ways out of a `total` that is not 0.
pub fn portion(ways: &BigUint, total: &BigUint) -> Portion {
    let (top, bottom) = lowest_terms(ways, total);
    let (exact, probability) = (Some(format!("{top}/{bottom}")), shown_ratio(ways, total));
    Portion { exact, probability, ..Portion::default() }
}

/// A chance that is 0 or 1 only if it is exactly that.
pub fn shown_ratio(ways: &BigUint, total: &BigUint) -> f64 {
    if *ways == BigUint::ZERO || ways == total {
        return f64::from(ways == total);
    }
    ratio(ways, total).clamp(f64::MIN_POSITIVE, 1.0_f64.next_down())
}

impl Chance<'_> {
    /// From 0 to 1.
    pub fn probability(&self) -> f64 {
        self.odds.probability(self.ways)
    }
}

/// A list of objects with `value`, `exact` and `probability`.
impl Serialize for Odds {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        struct Row<'a>(Chance<'a>, String);
        impl Serialize for Row<'_> {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                let mut map = serializer.serialize_map(None)?;
                self.0.outcome.serialize_into(&mut map)?;
                map.serialize_entry("exact", &self.1)?;
                map.serialize_entry("probability", &self.0.probability())?;
                map.end()
            }
        }
        serializer
            .collect_seq(self.chances().zip(self.exact()).map(|(chance, exact)| Row(chance, exact)))
    }
}
