//! Runs many states through a function together, merging those that become equal.
//!
//! A state runs on the machine until it pauses: before a roll, before a call that may roll, or at
//! the end of a loop's turn. The earliest pause is always taken up next, so all states keep in
//! step.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::budget::{OverBudget, Within};
use super::distribution::RollQuery;
use super::explorer::Explorer;
use super::probability::Tally;
use super::reader::Detail;
use super::state::{CallKey, Destination, End, FrameState, Slots, StepRange};
use crate::base::limits;
use crate::engine::dice::{Faces, Roller};
use crate::engine::eval::{Frame, Machine, Silent};
use crate::engine::graph::*;

type Map<K, V> = IndexMap<K, V, FxBuildHasher>;

/// Roughly, the memory of one state, without its registers or its weight's digits.
const STATE_BYTES: usize = 240;

/// The order in which pauses are taken up: by node, and within a wait by the time that it has left.
type Turn = (usize, Reverse<i64>);

/// How much of the whole is in a state: an exact fraction, or a number of trials.
pub trait Weight: Sized {
    /// Gives the work that it took, beyond the usual.
    fn add(&mut self, other: Self) -> usize;

    /// After more has been added to the counters.
    fn shift(&mut self, by: Tally);

    /// Its parts, by the amounts in the `chosen` counters, which are taken out of them.
    fn settle(self, chosen: [bool; Tally::COUNTERS]) -> Vec<(Tally, Self)>;

    fn bytes(&self) -> usize;

    /// Shares it out among the outcomes of the roll at `pause`.
    fn roll(self, pause: &mut PausedRun<Self>, asked: RollQuery) -> Within<()>;

    /// Shares it out among the outcomes of the call at `pause`.
    fn call(self, pause: &mut PausedRun<Self>, key: CallKey) -> Within<()>;
}

/// Every state of one run of a function.
struct States<W> {
    paused: BTreeMap<Turn, Map<FrameState, (W, StepRange)>>,
    ended: Map<End, (W, StepRange)>,
    /// How many there are of both.
    count: usize,
    /// The memory of the largest, without its weight.
    state_bytes: usize,
    /// Roughly, their memory, with the weights added since the last pause was taken up.
    bytes: usize,
}

/// One state that has paused at a roll or a call, with the other states that its outcomes join.
pub struct PausedRun<'a, 'p, W> {
    pub explorer: &'a mut Explorer<'p>,
    all: &'a mut States<W>,
    pub function: FunctionId,
    pub depth: u32,
    pub at: usize,
    pub point: FrameState,
    pub steps: StepRange,
}

impl Explorer<'_> {
    /// Runs the whole plan, up to where its questions are asked.
    pub fn explore<W: Weight>(&mut self, weight: W) -> Within<Vec<(End, W, StepRange)>> {
        self.state.world.clone_from(&self.plan.start);
        let (world, tally) = self.keep_world(self.plan.root)?;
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

    /// Every way in which a call ends, with its share of `weight`.
    pub fn flow<W: Weight>(
        &mut self,
        key: &CallKey,
        weight: W,
    ) -> Within<Vec<(End, W, StepRange)>> {
        let mut all = States {
            paused: BTreeMap::new(),
            ended: Map::default(),
            count: 0,
            state_bytes: STATE_BYTES,
            bytes: 0,
        };
        let live = self.plan.live[key.function.index()][0].ones();
        let point = FrameState {
            world: key.world,
            actor: key.actor,
            registers: live
                .map(|register| key.arguments.get(register).copied().unwrap_or(0))
                .collect(),
        };
        let mut pause = PausedRun {
            explorer: self,
            all: &mut all,
            function: key.function,
            depth: key.depth,
            at: 0,
            point,
            steps: StepRange::default(),
        };
        pause.load();
        pause.go_on(0, weight)?;
        while let Some(((at, _), states)) = pause.all.paused.pop_first() {
            pause.at = at;
            pause.all.count -= states.len();
            pause.all.bytes = pause.all.count * pause.all.state_bytes;
            for (point, (weight, steps)) in states {
                (pause.point, pause.steps) = (point, steps);
                pause.answer(weight)?;
            }
        }
        Ok(all.ended.into_iter().map(|(end, (weight, steps))| (end, weight, steps)).collect())
    }
}

impl<'p, W: Weight> PausedRun<'_, 'p, W> {
    /// Results go first, and then the registers.
    pub(super) fn frame(&self) -> Frame<'p> {
        let function = self.explorer.plan.program.function(self.function);
        Frame { function, base: function.results.len(), results: 0 }
    }

    pub(super) fn machine(&mut self) -> Machine<'_> {
        let actor = self.point.actor as usize;
        Machine {
            depth: self.depth,
            steps_left: limits::STEPS - self.steps.0,
            ..Machine::new(&self.explorer.plan.program, &mut self.explorer.state, actor)
        }
    }

    /// Puts the paused state in the machine.
    pub fn load(&mut self) {
        self.explorer.load_world(self.point.world);
        self.load_registers();
    }

    pub(super) fn load_registers(&mut self) {
        let frame = self.frame();
        self.machine().open(frame.function, frame.base, 0);
        let live = &self.explorer.plan.live[self.function.index()][self.at];
        for (register, &value) in live.ones().zip(&self.point.registers) {
            self.explorer.state.registers[frame.base + register] = value;
        }
    }

    /// Shares a paused state's weight among the outcomes of the node that it paused at.
    fn answer(&mut self, weight: W) -> Within<()> {
        self.load();
        let Description { flow, access, .. } = self.frame().function.nodes[self.at].describe();
        if let Access::Rolls(roll) = access {
            return self.answer_roll(roll, weight);
        }
        match flow {
            Flow::Call { function, arguments, .. } => self.answer_call(function, arguments, weight),
            Flow::Jump(to) => self.go_on(to.index(), weight),
            Flow::Next | Flow::Switch | Flow::Loop { .. } | Flow::Return(_) | Flow::Fail => {
                unreachable!("states do not pause at these")
            }
        }
    }

    fn answer_roll(&mut self, roll: &Roll, weight: W) -> Within<()> {
        let frame = self.frame();
        let formula = match self.machine().formula_of(frame, roll) {
            Ok(formula) => formula,
            Err(fault) => return self.fail(fault.message, weight),
        };
        let cost = formula.terms.iter().map(|(_, dice)| steps::of_throw(*dice) as i64).sum();
        self.steps = self.steps.plus(StepRange(cost, cost));
        let live_after = &self.explorer.plan.live[self.function.index()][self.at + 1];
        let reads_total = live_after.contains(roll.total.index());
        let readings = roll.readings.iter().map(|(reading, _)| reading.clone()).collect();
        weight.roll(self, RollQuery { formula, reads_total, readings })
    }

    fn answer_call(&mut self, callee: FunctionId, arguments: &[Operand], weight: W) -> Within<()> {
        let frame = self.frame();
        let mut machine = self.machine();
        let before = machine.steps_left;
        let arguments = arguments.iter().map(|&argument| machine.get(frame, argument)).collect();
        if let Err(fault) = machine.enter(callee, machine.program.function(callee)) {
            return self.fail(fault.message, weight);
        }
        let (depth, cost) = (machine.depth, before - machine.steps_left);
        self.steps = self.steps.plus(StepRange(cost, cost));
        let key = self.explorer.call_key(callee, arguments, &self.point, depth)?;
        weight.call(self, key)
    }

    fn fail(&mut self, message: String, weight: W) -> Within<()> {
        let end = self.explorer.failed(message)?;
        self.arrive(Destination::Ended(end), self.steps, weight)
    }

    /// Sends `weight` on with a roll's total and readings.
    pub fn rolled(&mut self, read: &[i64], weight: W) -> Within<()> {
        self.load();
        let frame = self.frame();
        if let Node::Roll(roll) = &frame.function.nodes[self.at] {
            let registers = std::iter::once(roll.total)
                .chain(roll.readings.iter().map(|(_, register)| *register));
            for (register, &value) in registers.zip(read) {
                self.explorer.state.registers[frame.base + register.index()] = value;
            }
        }
        self.go_on(self.at + 1, weight)
    }

    /// Makes the roll once with real dice, and gives its total and readings.
    pub fn roll_once(&mut self, roller: &mut impl Roller) -> Within<Slots> {
        self.load();
        let (frame, at) = (self.frame(), self.at);
        let mut machine = Machine { steps_left: limits::STEPS, ..self.machine() };
        machine.step(frame, at, roller, &mut Silent).map_err(|_| OverBudget)?;
        let Node::Roll(roll) = &frame.function.nodes[at] else { return Err(OverBudget) };
        let read = std::iter::once(roll.total)
            .chain(roll.readings.iter().map(|(_, register)| *register))
            .map(|register| machine.get(frame, register))
            .collect();
        let steps = (limits::STEPS - machine.steps_left) as usize;
        self.explorer.budget.spend(20 * steps).map(|()| read)
    }

    fn go_on(&mut self, at: usize, mut weight: W) -> Within<()> {
        let (place, tally, steps) = self.run(at, self.steps)?;
        weight.shift(tally);
        self.arrive(place, steps, weight)
    }

    /// Runs the machine from `at` to its next pause. Also gives what that added to the counters.
    pub(super) fn run(
        &mut self,
        mut at: usize,
        steps: StepRange,
    ) -> Within<(Destination, Tally, StepRange)> {
        let (frame, plan) = (self.frame(), self.explorer.plan);
        let pauses = &plan.pauses[self.function.index()];
        let mut transcript = (plan.reader.detail == Detail::Told).then(|| plan.reader.transcript());
        if transcript.is_some() {
            // The limit on questions is for one roll, and this machine serves them all.
            self.explorer.state.answers = Default::default();
        }
        let mut machine = Machine { steps_left: limits::STEPS - steps.0, ..self.machine() };
        let (before, objects) = (machine.steps_left, machine.state.heap.bytes());
        let mut nodes = 0;
        let stop = loop {
            if machine.steps_left < 0 {
                break machine.spend(0).map(|()| None);
            }
            if pauses[at] {
                break Ok(Some(at));
            }
            nodes += 1;
            let next = match &mut transcript {
                None => machine.step(frame, at, &mut Faces(&[]), &mut Silent),
                Some(transcript) => machine.step(frame, at, &mut Faces(&[]), transcript),
            };
            match next {
                Ok(Some(next)) => at = next,
                other => break other,
            }
        };
        let (taken, actor, new_bytes) = (
            before - machine.steps_left,
            machine.actor as u32,
            machine.state.heap.bytes() - objects,
        );
        let steps = steps.plus(StepRange(taken, taken));
        self.explorer.budget.spend(80 + 5 * nodes + 60 * taken as usize)?;
        self.explorer.budget.hold(new_bytes)?;
        steps.pass_limit()?;
        let stop = match stop {
            Ok(stop) => stop,
            Err(fault) => {
                self.explorer.forget_world();
                return Ok((
                    Destination::Ended(self.explorer.failed(fault.message)?),
                    Tally::default(),
                    steps,
                ));
            }
        };
        if let Some(transcript) = transcript {
            let Explorer { transcripts, state, budget, .. } = self.explorer;
            budget.spend(400 * nodes)?;
            state.world.transcript =
                transcripts.extend(state.world.transcript, transcript.told, budget)?;
        }
        let (world, tally) = self.explorer.keep_world(self.function)?;
        let registers = &self.explorer.state.registers;
        let place = match stop {
            Some(at) => {
                // Not `collect`, which is slower for so few.
                let mut kept = Slots::new();
                for register in plan.live[self.function.index()][at].ones() {
                    kept.push(registers[frame.base + register]);
                }
                Destination::Paused(at, FrameState { world, actor, registers: kept })
            }
            None => Destination::Ended(End::Returned {
                results: Slots::from_slice(&registers[..frame.base]),
                world,
            }),
        };
        Ok((place, tally, steps))
    }

    pub fn arrive(&mut self, place: Destination, steps: StepRange, weight: W) -> Within<()> {
        self.all.bytes += weight.bytes();
        let mut weight = Some(weight);
        let known = self.weight_at(place, steps, || weight.take().expect("it is taken once"))?;
        let work = weight.map_or(0, |weight| known.add(weight));
        self.explorer.budget.spend(work)
    }

    /// At the end of a turn of a wait, the time still to pass. Taking the earliest moment first
    /// lets states merge that have come to it by different numbers of timers.
    fn time_left(&self, at: usize, point: &FrameState) -> Option<i64> {
        let nodes = &self.frame().function.nodes;
        let Node::Jump { to } = nodes[at] else { return None };
        let Node::Tick { left, .. } = nodes[to.index()] else { return None };
        point
            .registers
            .get(self.explorer.plan.live[self.function.index()][at].count_ones(..left.index()))
            .copied()
    }

    /// The weight at a place, which starts as `first` if nothing is there yet.
    pub(super) fn weight_at(
        &mut self,
        place: Destination,
        steps: StepRange,
        first: impl FnOnce() -> W,
    ) -> Within<&mut W> {
        let time_left = if let Destination::Paused(at, point) = &place {
            self.time_left(*at, point)
        } else {
            None
        };
        let States { paused, ended, count, state_bytes, bytes } = self.all;
        if let Destination::Paused(_, FrameState { registers, .. }) = &place
            && registers.spilled()
        {
            // The states being taken up are still there, and as many again.
            *state_bytes = (*state_bytes).max(STATE_BYTES + 16 * registers.capacity());
        }
        self.explorer.budget.allow(*bytes)?;
        let new = || {
            (*count, *bytes) = (*count + 1, *bytes + *state_bytes);
            (first(), steps)
        };
        let (weight, known) = match place {
            Destination::Paused(at, point) => paused
                .entry((at, Reverse(time_left.unwrap_or(0))))
                .or_default()
                .entry(point)
                .or_insert_with(new),
            Destination::Ended(end) => ended.entry(end).or_insert_with(new),
        };
        *known = StepRange(known.0.min(steps.0), known.1.max(steps.1));
        Ok(weight)
    }

    pub(super) fn count_bytes(&mut self, bytes: usize) {
        self.all.bytes += bytes;
    }
}
