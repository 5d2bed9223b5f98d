//! Many trials of a question, for what is too large for exact odds.
//!
//! Trials are split into batches, each with dice of its own, so the counts depend on the seed and
//! not on the number of threads. Where trials keep meeting in the same states, a batch moves
//! through the rules as one group; where they do not, each trial runs by itself.

mod batched;
mod counts;
mod multinomial;
mod party;
mod single;

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;
use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use crate::analysis::odds::{
    Budget, Detail, Factored, Failed, Given, Outcome, Plan, Portion, Question, Script, keep_met,
};
use crate::base::diagnostic::{Diagnostic, Problems};
use crate::base::limits;
use crate::base::words::grouped;
use crate::engine::dice::Generator;
use crate::engine::optimize::Bounds;
use crate::game::Game;
use counts::{SharedCounts, TooVaried};
use single::Singles;

/// A group costs much the same whatever its size, so there are few batches: enough to share among
/// cores.
const BATCHES: u64 = 16;
const SMALLEST_BATCH: u64 = 1 << 20;
const SINGLES_AT_ONCE: u64 = 1 << 10;
/// Roughly how many times as fast as on the machine a party's trial is by its tables.
const TABLES_GAIN: i64 = 16;

/// How to simulate.
#[derive(Clone, Copy, Debug)]
pub struct Trials {
    /// How many.
    pub count: u64,
    /// The same seed gives the same counts, within a release.
    pub seed: u64,
    /// 0 for all cores.
    pub threads: usize,
}

/// How often each outcome came up.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Simulation {
    /// How many trials there were.
    pub trials: u64,
    /// In their natural order.
    pub outcomes: Vec<Count>,
    /// How often the question's `given` held. The outcomes are of those trials alone.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub given: Option<Given>,
    /// Where a number that is counted can lie, also in trials that were not made.
    #[serde(skip)]
    pub(crate) bounds: Bounds,
}

/// How often one outcome came up.
#[derive(Clone, Debug, PartialEq)]
pub struct Count {
    /// What came out.
    pub outcome: Outcome,
    /// In how many trials.
    pub count: u64,
    /// Its share of the trials.
    pub probability: f64,
    /// Where its true chance lies, with 95% confidence (Wilson's interval).
    pub interval: [f64; 2],
}

impl Simulation {
    /// Runs trials for the game's character as they are now. `progress` is told each time that some
    /// more are done.
    pub fn of(
        game: &Game,
        question: &Question,
        trials: Trials,
        progress: &(dyn Fn(u64) + Sync),
    ) -> Result<Self, Problems> {
        Self::within(game, question, trials, progress, &mut { limits::OUTCOME_BYTES })
    }

    /// The outcomes take their bytes from `room`.
    pub(crate) fn within(
        game: &Game,
        question: &Question,
        trials: Trials,
        progress: &(dyn Fn(u64) + Sync),
        room: &mut usize,
    ) -> Result<Self, Problems> {
        if !(1..=limits::TRIALS).contains(&trials.count) {
            return Err(Diagnostic::error(format!(
                "A simulation has from 1 to {} trials",
                grouped(limits::TRIALS)
            ))
            .into());
        }
        let script = Script::new(game, question, Detail::Counted)?;
        let (bounds, may_run_long) = (script.trimmed.bounds, script.trimmed.keeps_steps());
        let generator = |path: [u64; 2]| Generator::new(Generator::derive(trials.seed, path));
        let singles = Singles::new(script, generator([0, 0]));
        let pool = crate::base::threads::pool(singles.threads(trials.threads))?;
        let sizes: Vec<_> = pool.install(|| {
            split(trials.count, trials.count.div_ceil(BATCHES).max(SMALLEST_BATCH)).collect()
        });
        // A group is given up once it has cost as much as the same trials would, one by one.
        let work_per_trial = singles.work;
        let work = work_per_trial.saturating_mul(sizes[0].1 as i64);
        // A few trials may well miss the one that runs to the step limit, which a group pays for
        // only once.
        let work = if may_run_long { work.max(Budget::USUAL.work / 8) } else { work };
        let budget = Budget { work: work.min(Budget::USUAL.work / 2), bytes: 96 << 20 };
        let plan = Plan::new(Script::new(game, question, Detail::Counted)?, &mut { budget }).ok();
        let factored = plan.as_ref().and_then(|plan| Factored::of(plan, budget));
        let has_shared_counter = plan.as_ref().is_some_and(Plan::has_shared_counter);
        // What is given up and begun again is told only once.
        let told = AtomicU64::new(0);
        let progress = |more: u64| {
            progress(more.min(trials.count.saturating_sub(told.fetch_add(more, Relaxed))))
        };
        let by_tables = Budget { work: (work / TABLES_GAIN).min(budget.work), ..budget };
        if let Some(factored) = factored.as_ref().filter(|_| !has_shared_counter)
            && let Ok(counts) =
                party::by_chances(factored, trials.count, generator([0, BATCHES + 1]), by_tables)
        {
            progress(trials.count);
            let counts = counts.finish(room).map_err(TooVaried::problem)?;
            return Ok(Self::counted(question, counts, trials.count, bounds));
        }
        // A group that looks slower is given up soon, since the estimate is rough.
        let expected =
            if may_run_long { 0.0 } else { singles.group_work(sizes[0].1, generator([0, 0])) };
        let is_scattered = expected > 2.0 * work as f64;
        let group_work = if is_scattered { budget.work.min(work / 64) } else { budget.work };
        let run_batch = |batch: u64, size: u64| {
            let dice = || generator([0, batch + 1]);
            let as_group = |work: i64| {
                let counts = batched::run(plan.as_ref()?, size, dice(), Budget { work, ..budget });
                counts.ok().inspect(|_| progress(size))
            };
            let Some(factored) = &factored else { return as_group(group_work) };
            let first = (work / TABLES_GAIN / 32).min(group_work);
            let first = if has_shared_counter { group_work } else { first };
            let allowed = (Budget { work: budget.work / 4, ..budget }, work_per_trial / 2);
            as_group(first)
                .or_else(|| party::by_tables(factored, size, dice(), allowed, &progress).ok())
                .or_else(|| if first < group_work { as_group(group_work) } else { None })
        };
        let counts = pool.install(|| {
            // If the first is given up, all are, however far they had got; so timing plays no part.
            let (is_hopeless, is_full) = (AtomicBool::new(false), AtomicBool::new(false));
            let mut counts = SharedCounts::default();
            let is_given_up = |&&(batch, size): &&(u64, u64)| {
                if batch > 0 && (is_hopeless.load(Relaxed) || is_full.load(Relaxed)) {
                    return true;
                }
                let Some(more) = run_batch(batch, size) else {
                    is_hopeless.fetch_or(batch == 0, Relaxed);
                    return true;
                };
                is_full.fetch_or(counts.merge(more).is_err(), Relaxed);
                false
            };
            let mut left: Vec<_> = sizes.par_iter().with_max_len(1).filter(is_given_up).collect();
            if is_hopeless.into_inner() {
                (counts, left) = (SharedCounts::default(), sizes.iter().collect());
            } else if is_full.into_inner() {
                return Err(TooVaried);
            }
            left.into_par_iter().try_for_each(|&(batch, size)| {
                split(size, SINGLES_AT_ONCE)
                    .try_fold(
                        || singles.counter(&counts),
                        |counter, (part, size)| {
                            counter
                                .run(size, generator([batch + 1, part]))
                                .inspect(|_| progress(size))
                        },
                    )
                    .try_for_each(|counter| counter?.flush())
            })?;
            counts.into_inner().finish(room)
        });
        Ok(Self::counted(question, counts.map_err(TooVaried::problem)?, trials.count, bounds))
    }

    fn counted(
        question: &Question,
        mut counts: Vec<(Outcome, u64)>,
        trials: u64,
        bounds: Bounds,
    ) -> Self {
        let failed = question.given.as_ref().map(|_| keep_met(&mut counts));
        let met = counts.iter().map(|(_, count)| count).sum();
        let given = failed.map(|failed| Given {
            chance: Count::portion(met, trials),
            failed: failed
                .map(|(error, count)| Failed { chance: Count::portion(count, trials), error }),
        });
        let outcomes = counts.into_iter().map(|(outcome, count)| Count::new(outcome, count, met));
        Self { bounds, trials, outcomes: outcomes.collect(), given }
    }
}

/// The number and size of each batch.
fn split(count: u64, size: u64) -> impl ParallelIterator<Item = (u64, u64)> {
    (0..count.div_ceil(size))
        .into_par_iter()
        .map(move |batch| (batch, size.min(count - batch * size)))
}

impl Count {
    pub(crate) fn new(outcome: Outcome, count: u64, trials: u64) -> Self {
        let probability = count as f64 / trials as f64;
        Self { outcome, count, probability, interval: Self::interval(count, trials) }
    }

    pub(crate) fn portion(count: u64, trials: u64) -> Portion {
        let (probability, interval) = (count as f64 / trials as f64, Self::interval(count, trials));
        Portion { exact: None, count: Some(count), probability, interval: Some(interval) }
    }

    pub(crate) fn interval(count: u64, trials: u64) -> [f64; 2] {
        const Z: f64 = 1.959_963_984_540_054;
        let (share, n) = (count as f64 / trials as f64, trials as f64);
        let (middle, reach) = (
            share + Z * Z / (2.0 * n),
            Z * (share * (1.0 - share) / n + Z * Z / (4.0 * n * n)).sqrt(),
        );
        let [low, high] = [middle - reach, middle + reach].map(|end| end / (1.0 + Z * Z / n));
        // Wilson's interval is too narrow for a few occurrences, so those get Poisson's bounds.
        let few = |count: u64| {
            [0.0, 0.0253, 0.2422, 0.6187].get(count.min(4) as usize).map(|bound| bound / n)
        };
        let (low, high) =
            (few(count).unwrap_or(low), few(trials - count).map_or(high, |bound| 1.0 - bound));
        [low.clamp(0.0, share), high.clamp(share, 1.0)]
    }
}

impl Serialize for Count {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        self.outcome.serialize_into(&mut map)?;
        map.serialize_entry("count", &self.count)?;
        map.serialize_entry("probability", &self.probability)?;
        map.serialize_entry("interval", &self.interval)?;
        map.end()
    }
}
