//! Two rulesets' odds for one question, side by side.

use indexmap::IndexMap;
use num_bigint::BigUint;
use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use super::aspects::Aspects;
use super::budget::{Budget, SharedBudget, product};
use super::denominator::ratio;
use super::given::{Given, check_possible};
use super::reader::{Detail, STEP_BY_STEP};
use super::relevant::are_written_alike;
use super::{Odds, OddsError, Outcome, Question, Sweep};
use crate::base::words::{joined, name_key};
use crate::engine::graph::Value;
use crate::game::Game;

/// One outcome's chance under each of the two.
#[derive(Clone, Debug)]
pub struct Shift {
    /// What is counted: `result`, a stat, a field such as `afraid.level`, or the `--of`
    /// expressions.
    pub of: String,
    /// The outcome.
    pub outcome: Outcome,
    /// Its chance under the first and the second, from 0 to 1.
    pub probabilities: [f64; 2],
    /// The same as fractions in lowest terms.
    pub exact: [String; 2],
    /// The second less the first. It is 0 only if they are exactly equal.
    pub shift: f64,
    /// Out of the sum of those of the same subject.
    pub(crate) ways: [BigUint; 2],
}

impl Shift {
    /// The chance under the first (0) or the second (1), which is 0 or 1 only if it is exactly
    /// that.
    pub fn shown_chance(&self, side: usize) -> f64 {
        match self.exact[side].as_str() {
            "1/1" => 1.0,
            exact if exact.starts_with("0/") => 0.0,
            _ => self.probabilities[side].clamp(f64::MIN_POSITIVE, 1.0_f64.next_down()),
        }
    }
}

impl Serialize for Shift {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("of", &self.of)?;
        self.outcome.serialize_into(&mut map)?;
        for (side, name) in ["base", "variant"].into_iter().enumerate() {
            let (exact, probability) = (&self.exact[side], self.probabilities[side]);
            let chance = serde_json::json!({ "exact": exact, "probability": probability });
            map.serialize_entry(name, &chance)?;
        }
        map.serialize_entry("shift", &self.shift)?;
        map.end()
    }
}

/// How two rulesets differ on one question.
#[derive(Clone, Debug)]
pub struct Difference {
    /// Whether every outcome is known to have exactly the same chance in both.
    pub same: bool,
    /// Whether what is said and what happens on the way was compared too, or else was too varied
    /// for that.
    pub is_complete: bool,
    /// Every outcome of everything counted, the largest shifts first.
    pub shifts: Vec<Shift>,
    /// How likely the question's `given` is under each. If it cannot hold under one of them, there
    /// are no shifts.
    pub given: Option<[Given; 2]>,
}

/// Rulesets may order or spell a value differently, so outcomes are matched by name.
pub(super) fn identity(outcome: &Outcome) -> String {
    fn of(value: &Value) -> String {
        match value {
            Value::Named { name, .. } => name_key(name),
            Value::Time { seconds, .. } => format!("{seconds} s"),
            Value::List(values) => joined(values.iter().map(of), "\0"),
            Value::Record(fields) => joined(
                fields.iter().map(|(name, value)| format!("{}\0{}", name_key(name), of(value))),
                "\0",
            ),
            other => format!("{other:?}"),
        }
    }
    match outcome {
        Outcome::Value(value) => of(value),
        error => error.to_string(),
    }
}

/// Each outcome's ways under the two.
type Pairs = IndexMap<String, (Outcome, [BigUint; 2])>;

impl Difference {
    /// With no expression in the question, it compares the result, all that is said and done, and
    /// all that everyone is left with.
    pub fn between(games: [&Game; 2], question: &Question) -> Result<Self, OddsError> {
        let difference = Self::within(games, question, &mut { Budget::USUAL })?;
        check_possible(question, difference.given.iter().flatten())?;
        Ok(difference)
    }

    /// The same for each cell of a sweep.
    pub fn across(games: [&Game; 2], sweep: &Sweep) -> Result<Vec<Self>, OddsError> {
        Self::across_within(games, sweep, &mut SharedBudget::new(1))
    }

    pub(crate) fn across_within(
        games: [&Game; 2],
        sweep: &Sweep,
        shared: &mut SharedBudget,
    ) -> Result<Vec<Self>, OddsError> {
        let all = sweep.each(shared, |question, budget| Self::within(games, question, budget))?;
        check_possible(&sweep.question, all.iter().flat_map(|it| it.given.iter().flatten()))?;
        Ok(all)
    }

    /// Whether some outcome is known to have another chance. If neither this nor `same` holds, it
    /// cannot be told.
    pub fn differs(&self) -> bool {
        self.shifts.iter().any(|shift| shift.shift != 0.0)
            || self.given.as_ref().is_some_and(|[base, variant]| base != variant)
    }

    fn within(
        games: [&Game; 2],
        question: &Question,
        budget: &mut Budget,
    ) -> Result<Self, OddsError> {
        let both = |detail: Detail, budget: &mut Budget| -> Result<_, OddsError> {
            Ok([
                Odds::within(games[0], question, detail, budget)?,
                Odds::within(games[1], question, detail, budget)?,
            ])
        };
        if let Some(subject) = question.subject() {
            let odds = both(Detail::Counted, budget)?;
            let shifts = shifts(&subject, pairs(&odds, Outcome::clone), &odds, false);
            return Ok(Self::new(shifts, &odds, true));
        }
        let (mut odds, mut is_complete) = (both(Detail::Sheet, budget)?, true);
        if !are_written_alike(games, question) {
            let allowed = budget.work / 4;
            let mut share = Budget { work: allowed, ..*budget };
            let told = both(Detail::Told, &mut share);
            is_complete = told.is_ok();
            budget.work -= if is_complete { allowed - share.work } else { allowed };
            odds = told.unwrap_or(odds);
        }
        let shifts = aspect_shifts(&odds, &Aspects::new(games, question), budget)?;
        Ok(Self::new(shifts, &odds, is_complete))
    }

    fn new(mut shifts: Vec<Shift>, odds: &[Odds; 2], is_complete: bool) -> Self {
        shifts.sort_by(|a, b| b.shift.abs().total_cmp(&a.shift.abs()));
        let given = odds[0].given().cloned().zip(odds[1].given().cloned()).map(Into::into);
        let found = Self { same: false, is_complete, shifts, given };
        Self { same: is_complete && !found.differs(), ..found }
    }
}

fn pairs(odds: &[Odds; 2], view: impl Fn(&Outcome) -> Outcome) -> Pairs {
    let mut pairs = Pairs::new();
    if odds.iter().any(|odds| odds.chances().len() == 0) {
        return pairs;
    }
    for (side, odds) in odds.iter().enumerate() {
        for chance in odds.chances() {
            let seen = view(chance.outcome);
            pairs.entry(identity(&seen)).or_insert((seen, Default::default())).1[side] +=
                chance.ways;
        }
    }
    pairs
}

/// The shifts of each aspect by itself or, if those are all alike, of how they go together.
fn aspect_shifts(
    odds: &[Odds; 2],
    aspects: &Aspects,
    budget: &mut Budget,
) -> Result<Vec<Shift>, OddsError> {
    let is_moved = |shift: &Shift| shift.shift != 0.0;
    let names = Aspects::names(odds.iter().flat_map(Odds::chances).map(|chance| chance.outcome));
    budget.spend(product([names.len(), odds[0].chances().len() + odds[1].chances().len(), 200]))?;
    let of =
        |name: &str| shifts(name, pairs(odds, |outcome| aspects.one(outcome, name)), odds, false);
    let mut all = Vec::new();
    for &name in names.iter().filter(|&&name| name != STEP_BY_STEP) {
        let own = of(name);
        if name == "result" || own.len() > 1 {
            all.extend(own);
        }
    }
    if !all.iter().any(is_moved) {
        all.extend(of(STEP_BY_STEP).into_iter().filter(is_moved));
    }
    let together = || pairs(odds, |outcome| aspects.all(outcome));
    if all.is_empty()
        || !all.iter().any(is_moved) && shifts("", together(), odds, true).iter().any(is_moved)
    {
        all.extend(shifts("everything together", together(), odds, false));
    }
    Ok(all)
}

/// With `only_sizes`, the fractions are not spelled out.
fn shifts(name: &str, pairs: Pairs, odds: &[Odds; 2], only_sizes: bool) -> Vec<Shift> {
    let totals = odds.each_ref().map(|odds| odds.total().clone());
    let shifts = pairs.into_values().map(|(outcome, ways)| {
        let shift = shift_between(&ways, &totals);
        let exact = [0, 1].map(|side| {
            Some(odds[side].fraction(&ways[side]))
                .filter(|_| !only_sizes)
                .map(|(top, bottom)| format!("{top}/{bottom}"))
                .unwrap_or_default()
        });
        Shift {
            of: name.into(),
            outcome,
            probabilities: [0, 1].map(|side| odds[side].probability(&ways[side])),
            exact,
            shift,
            ways,
        }
    });
    shifts.collect()
}

/// The second chance less the first. It is 0 only if they are exactly equal.
pub fn shift_between(ways: &[BigUint; 2], totals: &[BigUint; 2]) -> f64 {
    let (first, second) = (&ways[0] * &totals[1], &ways[1] * &totals[0]);
    let size = |gap: BigUint| ratio(&gap, &(&totals[0] * &totals[1])).max(f64::MIN_POSITIVE);
    match first.cmp(&second) {
        std::cmp::Ordering::Less => size(second - first),
        std::cmp::Ordering::Equal => 0.0,
        std::cmp::Ordering::Greater => -size(first - second),
    }
}
