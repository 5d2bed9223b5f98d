//! Answering rolls and calls exactly, and keeping the answers.

use std::rc::Rc;

use super::budget::Within;
use super::explorer::Explorer;
use super::mass::{Mass, Tally};
use super::pause::{Pause, Weight};
use super::reader::Detail;
use super::spread::{Asked, Spread};
use super::state::{CallKey, End, Exits, Place, Point, Slots, Steps};
use crate::engine::eval::too_many_steps;
use crate::engine::graph::{Function, FunctionId, Node, Role};

impl Explorer<'_> {
    pub(super) fn call_key(
        &mut self,
        function: FunctionId,
        arguments: Slots,
        from: &Point,
        depth: u32,
    ) -> Within<CallKey> {
        let (plan, actor) = (self.plan, from.actor);
        plan.footprints.project(
            function,
            actor as usize,
            &plan.program,
            &self.worlds[from.world as usize],
            &mut self.state.world,
        );
        self.forget_world();
        // A transcript tells the check that was called from those that it calls.
        let minds_depth =
            plan.may_go_too_deep[function.index()] || plan.reader.detail == Detail::Told;
        let depth = if minds_depth { depth } else { 0 };
        Ok(CallKey { function, arguments, actor, depth, world: self.keep_world()?.0 })
    }

    pub fn exits(&mut self, key: &CallKey) -> Within<Rc<Exits>> {
        if let Some(known) = self.calls.get(key) {
            return Ok(known.clone());
        }
        let mut exits = self.flow(key, Mass::certain())?;
        exits.iter_mut().for_each(|(_, mass, _)| mass.reduce());
        self.budget.spend(exits.iter().map(|(_, mass, _)| mass.bytes()).sum())?;
        self.budget
            .hold(200 + exits.iter().map(|(_, mass, _)| 100 + mass.bytes()).sum::<usize>())?;
        Ok(self.calls.entry(key.clone()).or_insert(Rc::new(exits)).clone())
    }

    pub fn spread(&mut self, asked: &Asked) -> Within<Rc<Spread>> {
        if let Some(known) = self.spreads.get(asked) {
            return Ok(known.clone());
        }
        let spread = Rc::new(Spread::of(asked, &mut self.budget)?);
        Ok(self.spreads.entry(asked.clone()).or_insert(spread).clone())
    }
}

impl<W: Weight> Pause<'_, '_, W> {
    /// Whether the same call can come up again: a script, and a scenario that a script calls, run once.
    pub fn is_repeated(&self, key: &CallKey) -> bool {
        let (caller, callee) =
            (self.frame().function, self.explorer.plan.program.function(key.function));
        let has_loop = |function: &Function| function.nodes.iter().any(Node::starts_loop);
        callee.role != Role::Script
            && (caller.role != Role::Script || has_loop(caller) || !has_loop(callee))
    }

    /// Takes `weight` through the call without keeping its outcomes.
    pub fn descend(&mut self, key: &CallKey, weight: W) -> Within<()> {
        self.explorer
            .flow(key, weight)?
            .into_iter()
            .try_for_each(|(end, weight, steps)| self.send(key, &end, steps, weight))
    }

    /// Sends `weight` on after the call has ended so.
    pub fn send(&mut self, key: &CallKey, end: &End, steps: Steps, mut weight: W) -> Within<()> {
        let (place, tally, steps) = self.returned(key, end, steps)?;
        weight.shift(tally);
        self.arrive(place, steps, weight)
    }

    /// Where the paused state goes after its call has ended so.
    fn returned(
        &mut self,
        key: &CallKey,
        end: &End,
        steps: Steps,
    ) -> Within<(Place, Tally, Steps)> {
        let (steps, frame) = (self.steps.plus(steps), self.frame());
        let (End::Returned { results, world }, Node::Call { to, .. }) =
            (end, &frame.function.nodes[self.at])
        else {
            // The caller's steps and the call's may together pass the limit before the call's own error.
            let end = if steps.pass_limit()? {
                self.explorer.failed(too_many_steps().message)?
            } else {
                end.clone()
            };
            return Ok((Place::Ended(end), Tally::default(), steps));
        };
        let Explorer { plan, state, worlds, transcripts, budget, .. } = self.explorer;
        if *world == key.world {
            self.explorer.load_world(self.point.world);
        } else {
            let both = [self.point.world, *world].map(|number| &worlds[number as usize]);
            plan.footprints.merge(
                key.function,
                key.actor as usize,
                &plan.program,
                both,
                &mut state.world,
            );
            state.world.transcript = transcripts.extend(
                both[0].transcript,
                transcripts.lines(both[1].transcript),
                budget,
            )?;
            self.explorer.forget_world();
        }
        self.load_registers();
        self.explorer.state.registers[frame.base + to.index()..][..results.len()]
            .copy_from_slice(results);
        self.run(self.at + 1, steps)
    }
}

impl Weight for Mass {
    fn add(&mut self, other: Self) {
        Mass::add(self, other);
    }

    fn shift(&mut self, by: Tally) {
        if by != Tally::default() {
            self.terms.iter_mut().for_each(|(tally, _)| *tally = tally.plus(by));
        }
    }

    fn bytes(&self) -> usize {
        Mass::bytes(self)
    }

    fn roll(self, pause: &mut Pause<Self>, asked: Asked) -> Within<()> {
        let spread = pause.explorer.spread(&asked)?;
        let (denominator, is_certain) =
            (self.denominator.times(&spread.denominator), self.is_certain());
        pause.explorer.budget.spend(
            self.cost(&Mass::fraction(Default::default(), spread.denominator.clone()))
                .saturating_mul(spread.outcomes.len()),
        )?;
        for (read, ways) in &spread.outcomes {
            let terms = self.terms.iter().map(|(tally, numerator)| {
                (*tally, if is_certain { ways.clone() } else { numerator * ways })
            });
            pause
                .rolled(read, Mass { denominator: denominator.clone(), terms: terms.collect() })?;
        }
        Ok(())
    }

    fn call(self, pause: &mut Pause<Self>, key: CallKey) -> Within<()> {
        if !pause.is_repeated(&key) && self.is_certain() {
            return pause.descend(&key, self);
        }
        let exits = pause.explorer.exits(&key)?;
        let mut scratch = std::mem::take(&mut pause.explorer.scratch);
        for (end, mass, steps) in exits.iter() {
            pause.explorer.budget.spend(self.cost(mass))?;
            let (place, tally, steps) = pause.returned(&key, end, *steps)?;
            let shifted = (tally != Tally::default()).then(|| {
                let mut shifted = mass.clone();
                shifted.shift(tally);
                shifted
            });
            let sum = pause.weight_at(place, steps, Mass::default)?;
            let before = sum.bytes();
            sum.add_product(&self, shifted.as_ref().unwrap_or(mass), &mut scratch);
            let grown = sum.bytes() - before;
            pause.count_bytes(grown);
        }
        pause.explorer.scratch = scratch;
        Ok(())
    }
}
