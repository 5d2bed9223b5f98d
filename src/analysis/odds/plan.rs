//! A question compiled and trimmed, ready for exact odds or for simulation.

use fixedbitset::FixedBitSet;

use super::budget::Budget;
use super::explorer::{End, Explorer, Slots};
use super::footprint::Footprints;
use super::liveness::live_registers;
use super::mass::Tally;
use super::reader::{Detail, Ranked, Reader};
use super::script::Script;
use super::{OddsError, Outcome};
use crate::engine::dice::Faces;
use crate::engine::eval::{Machine, Silent, World};
use crate::engine::graph::*;
use crate::engine::optimize::Trimmed;

/// A script, with what the explorer needs to know of it.
pub struct Plan {
    pub program: Program,
    pub start: World,
    pub heap: Heap,
    pub actor: usize,
    pub root: FunctionId,
    asking: FunctionId,
    pub(super) reader: Reader,
    pub(super) may_go_too_deep: Vec<bool>,
    pub(super) footprints: Footprints,
    /// For each function that pauses, its live registers.
    pub(super) live: Vec<Vec<FixedBitSet>>,
    /// The places in the world of the stats that go in a [`Tally`].
    pub(super) counters: Vec<usize>,
}

/// What was counted, before it is put in words.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Answer {
    /// With the world and counters too, if they count.
    Slots(Slots, Option<(u32, Tally)>),
    Failed(u32),
}

impl Plan {
    pub fn new(script: Script, budget: &mut Budget) -> Result<Self, OddsError> {
        let Script { trimmed, heap, actor, root, asking, reader, .. } = script;
        let footprints = if reader.detail == Detail::Told {
            Footprints::everything(&trimmed.program)
        } else {
            Footprints::new(&trimmed, root)
        };
        let Trimmed { program, world: start, may_go_too_deep, .. } = trimmed;
        let widths = Widths::of(&program);
        let live = program.functions.iter().enumerate().map(|(index, function)| {
            budget.spend(1000 + 500 * function.nodes.len())?;
            if function.effects.any_of(Effects::ROLLS) || index == root.index() {
                live_registers(function, &widths, budget)
            } else {
                Ok(Vec::new())
            }
        });
        let live = live.collect::<Result<_, _>>()?;
        let touched = &footprints.of[root.index()];
        let only_added = touched
            .increased
            .difference(&touched.variables)
            .map(|variable| start.place(&program.variables[variable], actor));
        let counters = only_added.take(Tally::COUNTERS).collect();
        Ok(Self {
            program,
            start,
            heap,
            actor,
            root,
            asking,
            reader,
            may_go_too_deep,
            footprints,
            live,
            counters,
        })
    }
}

impl Explorer<'_> {
    fn load_end(&mut self, world: u32, tally: Tally) {
        self.load_world(world);
        if !self.plan.counters.is_empty() {
            self.plan
                .counters
                .iter()
                .zip(tally.0)
                .for_each(|(&place, count)| self.state.world.values[place] = count);
        }
    }

    /// Asks the plan's questions of one way in which it ended. Nothing is explored after this.
    pub fn answer(&mut self, end: &End, tally: Tally) -> Result<Answer, super::OverBudget> {
        let (results, world) = match end {
            End::Returned { results, world } => (results, *world),
            End::Failed(error) => return Ok(Answer::Failed(*error)),
        };
        self.load_end(world, tally);
        let plan = self.plan;
        let mut machine = Machine::new(&plan.program, &mut self.state, plan.actor);
        let slots = machine
            .start(plan.program.function(plan.asking), results, &mut Faces(&[]), &mut Silent)
            .map(Slots::from);
        let steps = (crate::base::limits::STEPS - machine.steps_left) as usize;
        let counts_sheet = plan.reader.detail != Detail::Counted;
        self.budget.spend(if counts_sheet { 5000 } else { 150 } + 60 * steps)?;
        // Every outcome will have its own copy of what was told.
        let told = self.transcripts.lines(self.state.world.transcript);
        self.budget.hold(told.iter().map(|line| 4 * (2 + line.words().len())).sum())?;
        self.budget.spend(300 * told.len())?;
        match slots {
            Ok(slots) => Ok(Answer::Slots(slots, counts_sheet.then_some((world, tally)))),
            Err(fault) => self.failed(fault.message).and_then(|end| self.answer(&end, tally)),
        }
    }

    pub fn outcome(&mut self, answer: &Answer) -> Ranked {
        match answer {
            Answer::Failed(error) => Outcome::ranked_error(self.errors[*error as usize].clone()),
            Answer::Slots(slots, end) => {
                end.iter().for_each(|&(world, tally)| self.load_end(world, tally));
                let told = self.transcripts.lines(self.state.world.transcript);
                self.plan.reader.read(slots, &mut self.state, &told)
            }
        }
    }
}
