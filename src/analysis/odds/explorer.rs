//! The states that a question can be in, and what is kept while it is explored: worlds, errors and a budget.

use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::budget::{Budget, OverBudget, Within};
use super::calls::{CallKey, Exits};
use super::denominator::Scratch;
use super::mass::Tally;
use super::pause::Pause;
use super::plan::Plan;
use super::spread::{Asked, Spread};
use super::transcript::Transcripts;
use crate::base::limits;
use crate::engine::eval::{State, World};

pub type Slots = SmallVec<[i64; 3]>;

/// A state inside a function.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Point {
    pub world: u32,
    pub actor: u32,
    /// The live ones, in order.
    pub(super) registers: Slots,
}

/// How a function ended.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum End {
    Returned {
        results: Slots,
        world: u32,
    },
    /// The number of an error's message.
    Failed(u32),
}

/// The fewest and the most steps that the merged paths have taken.
#[derive(Clone, Copy, Debug, Default)]
pub struct Steps(pub(super) i64, pub(super) i64);

impl Steps {
    pub fn plus(self, other: Steps) -> Steps {
        Steps(self.0 + other.0, self.1 + other.1)
    }

    /// There is no exact answer if some of the paths pass the step limit and some do not.
    pub fn pass_limit(self) -> Within<bool> {
        if self.1 > limits::STEPS && self.0 <= limits::STEPS {
            Err(OverBudget)
        } else {
            Ok(self.0 > limits::STEPS)
        }
    }
}

/// How much of the whole is in a state: an exact fraction, or a number of trials.
pub trait Weight: Sized {
    fn add(&mut self, other: Self);

    /// After more has been added to the counters.
    fn shift(&mut self, by: Tally);

    fn bytes(&self) -> usize;

    /// Shares it out among the outcomes of the roll at `pause`.
    fn roll(self, pause: &mut Pause<Self>, asked: Asked) -> Within<()>;

    /// Shares it out among the outcomes of the call at `pause`.
    fn call(self, pause: &mut Pause<Self>, key: CallKey) -> Within<()>;
}

pub struct Explorer<'p> {
    pub plan: &'p Plan,
    pub state: State,
    pub budget: Budget,
    pub worlds: IndexSet<World, FxBuildHasher>,
    pub errors: IndexSet<String, FxBuildHasher>,
    pub(super) spreads: FxHashMap<Asked, Rc<Spread>>,
    pub(super) calls: FxHashMap<CallKey, Rc<Exits>>,
    pub(super) scratch: Scratch,
    pub(super) transcripts: Transcripts,
    /// The world that the machine holds, if it is known to be one of `worlds`.
    loaded: Option<u32>,
}

/// Where a state goes after running for a while.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Place {
    Paused(usize, Point),
    Ended(End),
}

impl<'p> Explorer<'p> {
    pub fn new(plan: &'p Plan, budget: Budget) -> Self {
        let (worlds, errors, spreads, calls, scratch, transcripts) = Default::default();
        Self {
            plan,
            state: State::new(plan.start.clone(), plan.heap.clone()),
            budget,
            worlds,
            errors,
            spreads,
            calls,
            scratch,
            transcripts,
            loaded: None,
        }
    }

    /// Runs the whole plan, up to where its questions are asked.
    pub fn explore<W: Weight>(&mut self, weight: W) -> Within<Vec<(End, W, Steps)>> {
        self.state.world.clone_from(&self.plan.start);
        let (world, tally) = self.keep_world()?;
        let mut weight = weight;
        weight.shift(tally);
        self.flow(
            &CallKey {
                function: self.plan.root,
                arguments: Slots::new(),
                actor: self.plan.actor as u32,
                depth: 0,
                world,
            },
            weight,
        )
    }

    /// Takes the counters out of the machine's world, and gives the number of what is left.
    pub(super) fn keep_world(&mut self) -> Within<(u32, Tally)> {
        let (world, mut tally) = (&mut self.state.world, Tally::default());
        self.plan
            .counters
            .iter()
            .zip(&mut tally.0)
            .for_each(|(&place, added)| *added = std::mem::take(&mut world.values[place]));
        if let Some(same) = self.loaded.filter(|&loaded| self.worlds[loaded as usize] == *world) {
            return Ok((same, tally));
        }
        self.plan.footprints.normalise(world);
        let bytes = 8 * world.values.len() + 80 * world.held.len();
        self.budget.spend(40 + bytes / 4)?;
        let number = match self.worlds.get_index_of(world) {
            Some(number) => number,
            None => {
                self.budget.hold(160 + bytes)?;
                self.budget.spend(150)?;
                self.worlds.insert_full(world.clone()).0
            }
        };
        self.loaded = Some(number as u32);
        Ok((number as u32, tally))
    }

    pub(super) fn load_world(&mut self, number: u32) {
        if self.loaded.replace(number) != Some(number) {
            self.state.world.clone_from(&self.worlds[number as usize]);
        }
    }

    /// Must be called when the machine's world is changed other than by running it.
    pub(super) fn forget_world(&mut self) {
        self.loaded = None;
    }

    pub fn failed(&mut self, message: String) -> Within<End> {
        self.budget.spend(1000)?;
        let (number, is_new) = self.errors.insert_full(message);
        self.budget.hold(if is_new { 200 } else { 0 })?;
        Ok(End::Failed(number as u32))
    }
}
