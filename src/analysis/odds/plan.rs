//! A question compiled and trimmed, ready for exact odds or for simulation.

use fixedbitset::FixedBitSet;
use indexmap::IndexSet;

use super::budget::{Budget, Within, product};
use super::dependencies::Dependencies;
use super::outcome::OddsError;
use super::probability::Tally;
use super::reader::{Detail, Reader};
use super::script::Script;
use crate::engine::eval::World;
use crate::engine::graph::*;
use crate::engine::optimize::{Trimmed, live_registers};

/// A script, with what the explorer needs to know of it.
pub struct Plan {
    pub program: Program,
    pub start: World,
    pub heap: Heap,
    pub actor: usize,
    pub root: FunctionId,
    /// What is asked of each end of `root`, unless `root` does that itself.
    pub(super) asking: Option<FunctionId>,
    pub(super) reader: Reader,
    pub(super) may_go_too_deep: Vec<bool>,
    pub(super) dependencies: Dependencies,
    /// For each function that pauses, its live registers.
    pub(super) live: Vec<Vec<FixedBitSet>>,
    /// For each node of each function, whether states stop before it.
    pub(super) pauses: Vec<Vec<bool>>,
    pub(super) counters: Vec<Counter>,
    /// All that runs, with what is asked at the end.
    pub(super) whole: FunctionId,
    /// Whether some run could pass the limit on steps.
    pub(super) keeps_steps: bool,
    may_overflow: Vec<bool>,
}

/// A stat that goes in a [`Tally`], within the functions that only add to it.
pub(super) struct Counter {
    variable: usize,
    /// Its place in the world.
    pub place: usize,
}

impl Plan {
    pub fn new(script: Script, budget: &mut Budget) -> Result<Self, OddsError> {
        let Script { trimmed, heap, actor, root, asking, whole, reader } = script;
        // `bonus(…)` can be counted, and rolls the modifiers that are dice.
        let rolls = trimmed.program.function(asking).effects.any_of(Effects::ROLLS);
        let (root, asking) = if rolls { (whole, None) } else { (root, Some(asking)) };
        let dependencies = if reader.detail == Detail::Told {
            Dependencies::everything(&trimmed.program)
        } else {
            Dependencies::new(&trimmed.program, &trimmed.may_overflow, whole)
        };
        let keeps_steps = trimmed.keeps_steps();
        let Trimmed { program, world: start, may_go_too_deep, may_overflow, .. } = trimmed;
        let live = live_at_pauses(&program, |index| index == root.index(), budget)?;
        // First those that nothing reads, and then those that are read only after some wait.
        let waiting = program.reachable_from(root).into_iter().filter(|&id| {
            let effects = program.function(id).effects;
            id == root || effects.any_of(Effects::WAITS) && effects.any_of(Effects::ROLLS)
        });
        let mut only_added = IndexSet::<usize>::new();
        for touched in waiting.map(|id| &dependencies.of[id.index()]) {
            only_added.extend(touched.increased.difference(&touched.variables));
        }
        let counters = only_added
            .into_iter()
            .map(|variable| Counter {
                variable,
                place: start.place(&program.variables[variable], actor),
            })
            // Nobody may have no stats.
            .filter(|counter| counter.place < start.values.len())
            .take(Tally::COUNTERS)
            .collect();
        Ok(Self {
            pauses: pauses(&program),
            program,
            start,
            heap,
            actor,
            root,
            asking,
            reader,
            may_go_too_deep,
            dependencies,
            live,
            counters,
            whole,
            keeps_steps,
            may_overflow,
        })
    }

    /// A plan for calling each of the functions that `program` has gained, from `first` on.
    pub(super) fn of_regions(
        &self,
        mut program: Program,
        first: usize,
        start: World,
        budget: &mut Budget,
    ) -> Within<Self> {
        // It never runs: it only says what may be called.
        let calls = (first as u32..program.functions.len() as u32).map(|index| Node::Call {
            function: FunctionId(index),
            to: Register(0),
            arguments: Box::default(),
        });
        let root = program.add(Function { nodes: calls.collect(), ..Function::default() });
        program.link();
        let dependencies = Dependencies::new(&program, &self.may_overflow, root);
        program.functions[root.index()] = Function::default();
        Ok(Self {
            live: live_at_pauses(&program, |index| index >= first, budget)?,
            pauses: pauses(&program),
            may_go_too_deep: vec![false; program.functions.len()],
            heap: self.heap.clone(),
            reader: self.reader.clone(),
            may_overflow: self.may_overflow.clone(),
            counters: Vec::new(),
            asking: None,
            whole: root,
            root,
            program,
            start,
            dependencies,
            ..*self
        })
    }

    pub(super) fn tallies(&self, function: FunctionId, counter: &Counter) -> bool {
        !self.dependencies.of[function.index()].variables.contains(counter.variable)
    }

    /// The counters that go from the tally back into the world when a call returns.
    pub(super) fn settled(
        &self,
        caller: FunctionId,
        callee: FunctionId,
    ) -> [bool; Tally::COUNTERS] {
        std::array::from_fn(|index| {
            let is_settled = |it| !self.tallies(caller, it) && self.tallies(callee, it);
            self.counters.get(index).is_some_and(is_settled)
        })
    }

    /// Whether a party stat is tallied, which only a run of all the characters together does.
    pub fn has_shared_counter(&self) -> bool {
        self.counters.iter().any(|it| self.program.variables[it.variable].scope != Scope::Character)
    }
}

/// The live registers of each function that rolls, or that is an entry.
fn live_at_pauses(
    program: &Program,
    is_entry: impl Fn(usize) -> bool,
    budget: &mut Budget,
) -> Within<Vec<Vec<FixedBitSet>>> {
    let widths = Widths::of(program);
    let live = program.functions.iter().enumerate().map(|(index, function)| {
        budget.spend(1000 + 500 * function.nodes.len())?;
        if function.effects.any_of(Effects::ROLLS) || is_entry(index) {
            budget.hold(product([function.nodes.len(), 48 + function.registers as usize / 8]))?;
            live_registers(function, &widths, |work| budget.spend(work))
        } else {
            Ok(Vec::new())
        }
    });
    live.collect()
}

/// States stop before a roll, a call that may roll, or the end of a loop's turn.
fn pauses(program: &Program) -> Vec<Vec<bool>> {
    let rolls = |function: &Function| function.effects.any_of(Effects::ROLLS);
    let pauses_at = |function: &Function, at: usize| {
        let Description { flow, access, .. } = function.nodes[at].describe();
        match flow {
            Flow::Call { function: callee, .. } => rolls(program.function(callee)),
            Flow::Jump(to) => to.index() <= at && rolls(function),
            Flow::Next | Flow::Switch | Flow::Loop { .. } | Flow::Return(_) | Flow::Fail => {
                matches!(access, Access::Rolls(_))
            }
        }
    };
    let functions = program.functions.iter();
    functions.map(|it| (0..it.nodes.len()).map(|at| pauses_at(it, at)).collect()).collect()
}
