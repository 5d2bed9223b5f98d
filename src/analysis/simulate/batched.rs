//! Many trials at once. Those in the same state are only a number, which each roll or call splits
//! at random among its outcomes, just as if each trial had rolled for itself.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::counts::Counts;
use super::multinomial::Multinomial;
use crate::analysis::odds::{
    Budget, CallKey, Explorer, OverBudget, PausedRun, Plan, RollQuery, Slots, Tally, Weight, ratio,
};
use crate::engine::dice::Generator;

/// Exact outcomes may cost this much work for each trial that would use them.
const WORK_PER_TRIAL: u64 = 100;
/// Fewer trials than this are not worth trying for.
const ENOUGH_TRIALS: u64 = 64;

pub fn run(
    plan: &Plan,
    trials: u64,
    generator: Generator,
    budget: Budget,
) -> Result<Counts, OverBudget> {
    let shared = RefCell::new(Shared {
        generator,
        rolls: FxHashMap::default(),
        calls: FxHashMap::default(),
    });
    let mut explorer = Explorer::new(plan, budget);
    let mut counts = Counts::default();
    for (end, group, _) in explorer
        .explore(TrialGroup { shared: &shared, groups: smallvec![(Tally::default(), trials)] })?
    {
        for (tally, count) in group.groups {
            let answer = explorer.answer(&end, tally)?;
            counts.add(explorer.outcome(&answer), count)?;
        }
    }
    Ok(counts)
}

type Chances<T> = Rc<(Vec<T>, Multinomial)>;

/// The exact chances of a roll or call, which are worked out once enough trials have reached it.
enum CachedChances<T> {
    Exact(Chances<T>),
    /// How many trials have come this way, and how many it takes to try again for the exact
    /// outcomes.
    Pending {
        seen: u64,
        next_try: u64,
    },
}

/// What all the groups of one batch use.
struct Shared {
    generator: Generator,
    rolls: FxHashMap<RollQuery, CachedChances<usize>>,
    /// An outcome is an exit's number, and what it adds to the counters.
    calls: FxHashMap<CallKey, CachedChances<(usize, Tally)>>,
}

/// The trials that are in one state: how many of them have each tally.
struct TrialGroup<'s> {
    shared: &'s RefCell<Shared>,
    groups: SmallVec<[(Tally, u64); 1]>,
}

impl<T> Default for CachedChances<T> {
    fn default() -> Self {
        CachedChances::Pending { seen: 0, next_try: ENOUGH_TRIALS }
    }
}

impl<T> CachedChances<T> {
    /// The exact outcomes, once enough trials have come to pay for them.
    fn table(
        &mut self,
        trials: u64,
        explorer: &mut Explorer,
        exactly: impl FnOnce(&mut Explorer) -> Result<Vec<(T, f64)>, OverBudget>,
    ) -> Option<Chances<T>> {
        if let CachedChances::Pending { seen, next_try } = self {
            *seen += trials;
            if seen < next_try {
                return None;
            }
            *next_try = seen.saturating_mul(8);
            let (whole, allowed) = (
                explorer.budget.work,
                ((*seen * WORK_PER_TRIAL + 50_000) as i64).min(explorer.budget.work / 4),
            );
            explorer.budget.work = allowed;
            let outcomes = exactly(explorer);
            explorer.budget.work = whole - allowed + explorer.budget.work.max(0);
            let (outcomes, chances): (Vec<T>, Vec<f64>) = outcomes.ok()?.into_iter().unzip();
            *self = CachedChances::Exact(Rc::new((outcomes, Multinomial::new(chances))));
        }
        if let CachedChances::Exact(table) = self { Some(table.clone()) } else { None }
    }
}

impl<'s> TrialGroup<'s> {
    fn size(&self) -> u64 {
        self.groups.iter().map(|(_, count)| count).sum()
    }

    fn of(&self, groups: SmallVec<[(Tally, u64); 1]>) -> Self {
        Self { shared: self.shared, groups }
    }

    /// Each outcome that some trials draw, by its place in the table, with their tally and number.
    fn draw(
        &self,
        chances: &Multinomial,
        budget: &mut Budget,
    ) -> Result<Vec<(usize, Tally, u64)>, OverBudget> {
        let generator = &mut self.shared.borrow_mut().generator;
        let mut drawn = Vec::with_capacity(32);
        for &(tally, trials) in &self.groups {
            let before = drawn.len();
            chances.split(trials, generator, |place, count| drawn.push((place, tally, count)));
            budget.spend(50 * (drawn.len() - before))?;
        }
        Ok(drawn)
    }

    /// Makes one group of those with the same tally.
    fn tidy(&mut self) {
        self.groups.sort_unstable_by_key(|(tally, _)| *tally);
        self.groups.dedup_by(|next, kept| {
            let is_same = next.0 == kept.0;
            if is_same {
                kept.1 += next.1;
            }
            is_same
        });
    }
}

impl Weight for TrialGroup<'_> {
    fn add(&mut self, other: Self) -> usize {
        // Tidied only when it has doubled, so that adding stays cheap.
        if self.groups.len() + other.groups.len() > self.groups.capacity() {
            self.tidy();
            self.groups.reserve(self.groups.len());
        }
        self.groups.extend(other.groups);
        0
    }

    fn shift(&mut self, by: Tally) {
        for (tally, _) in &mut self.groups {
            *tally = tally.plus(by);
        }
    }

    fn settle(self, chosen: [bool; Tally::COUNTERS]) -> Vec<(Tally, Self)> {
        let parts = Tally::settle(self.groups.iter().copied(), chosen);
        parts.into_iter().map(|(added, groups)| (added, self.of(groups))).collect()
    }

    fn bytes(&self) -> usize {
        4 * self.groups.len()
    }

    fn roll(mut self, pause: &mut PausedRun<Self>, query: RollQuery) -> Result<(), OverBudget> {
        self.tidy();
        let table = self.shared.borrow_mut().rolls.entry(query.clone()).or_default().table(
            self.size(),
            pause.explorer,
            |explorer| {
                let distribution = explorer.distribution(&query)?;
                let total = distribution.denominator.value();
                explorer.budget.spend(100 * distribution.outcomes.len())?;
                Ok(distribution
                    .outcomes
                    .iter()
                    .map(|(_, ways)| ratio(ways, &total))
                    .enumerate()
                    .collect())
            },
        );
        let Some(table) = table else {
            let mut thrown: Vec<(Slots, Tally)> = Vec::new();
            pause.explorer.budget.allow(usize::try_from(64 * self.size()).unwrap_or(usize::MAX))?;
            for tally in self
                .groups
                .iter()
                .flat_map(|&(tally, count)| std::iter::repeat_n(tally, count as usize))
            {
                thrown.push((pause.roll_once(&mut self.shared.borrow_mut().generator)?, tally));
            }
            thrown.sort_unstable();
            for same in thrown.chunk_by(|a, b| a == b) {
                let (values, tally) = &same[0];
                pause.rolled(values, self.of(smallvec![(*tally, same.len() as u64)]))?;
            }
            return Ok(());
        };
        let (distribution, mut drawn) = (
            pause.explorer.distribution(&query)?,
            self.draw(&table.1, &mut pause.explorer.budget)?,
        );
        drawn.sort_by_key(|(place, ..)| *place);
        for same in drawn.chunk_by(|a, b| a.0 == b.0) {
            let groups = same.iter().map(|&(_, tally, count)| (tally, count)).collect();
            pause.rolled(&distribution.outcomes[same[0].0].0, self.of(groups))?;
        }
        Ok(())
    }

    fn call(mut self, pause: &mut PausedRun<Self>, key: CallKey) -> Result<(), OverBudget> {
        self.tidy();
        // Only what is called again and again is worth knowing exactly: the whole question is for
        // `odds`.
        let table = pause.is_repeated(&key).then(|| {
            self.shared.borrow_mut().calls.entry(key.clone()).or_default().table(
                self.size(),
                pause.explorer,
                |explorer| {
                    let exits = explorer.exits(&key)?;
                    let outcomes =
                        exits.iter().enumerate().flat_map(|(exit, (_, probability, _))| {
                            let total = probability.denominator.value();
                            probability
                                .terms
                                .iter()
                                .map(move |(tally, ways)| ((exit, *tally), ratio(ways, &total)))
                        });
                    Ok(outcomes.collect())
                },
            )
        });
        let Some(table) = table.flatten() else { return pause.descend(&key, self) };
        let (exits, mut drawn) =
            (pause.explorer.exits(&key)?, self.draw(&table.1, &mut pause.explorer.budget)?);
        let table = &table.0;
        drawn.sort_by_key(|&(place, ..)| table[place].0);
        for same in drawn.chunk_by(|a, b| table[a.0].0 == table[b.0].0) {
            let (end, _, steps) = &exits[table[same[0].0].0];
            let group = self.of(same
                .iter()
                .map(|&(place, tally, count)| (tally.plus(table[place].1), count))
                .collect());
            pause.send(&key, end, *steps, group)?;
        }
        Ok(())
    }
}
