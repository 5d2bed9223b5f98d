//! Answering rolls and calls exactly, and keeping the answers.

use std::rc::Rc;

use super::budget::Within;
use super::distribution::{Distribution, RollQuery};
use super::explorer::Explorer;
use super::lockstep::{PausedRun, Weight};
use super::probability::{Probability, Tally};
use super::reader::Detail;
use super::state::{CallKey, Destination, End, Exits, FrameState, Slots, StepRange};
use crate::engine::eval::{World, too_many_steps};
use crate::engine::graph::{Function, FunctionId, Node, Role};

impl Explorer<'_> {
    pub(super) fn call_key(
        &mut self,
        function: FunctionId,
        arguments: Slots,
        from: &FrameState,
        depth: u32,
    ) -> Within<CallKey> {
        let (plan, actor) = (self.plan, from.actor);
        plan.dependencies.project(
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
        Ok(CallKey { function, arguments, actor, depth, world: self.keep_world(function)?.0 })
    }

    /// The key of a call that cannot go too deep, in a world that the explorer need not know.
    pub(super) fn key_in(
        &mut self,
        world: &World,
        function: FunctionId,
        arguments: Slots,
        actor: u32,
    ) -> Within<CallKey> {
        let (plan, seen) = (self.plan, &mut self.state.world);
        seen.clone_from(world);
        plan.dependencies.project(function, actor as usize, &plan.program, world, seen);
        self.forget_world();
        Ok(CallKey { function, arguments, actor, depth: 0, world: self.keep_world(function)?.0 })
    }

    pub fn exits(&mut self, key: &CallKey) -> Within<Rc<Exits>> {
        if let Some(known) = self.calls.get(key) {
            return Ok(known.clone());
        }
        let mut exits = self.flow(key, Probability::certain())?;
        for (_, probability, _) in exits.iter_mut() {
            probability.reduce();
        }
        self.budget.spend(exits.iter().map(|(_, probability, _)| probability.bytes()).sum())?;
        self.budget.hold(
            200 + exits.iter().map(|(_, probability, _)| 100 + probability.bytes()).sum::<usize>(),
        )?;
        Ok(self.calls.entry(key.clone()).or_insert(Rc::new(exits)).clone())
    }

    pub fn distribution(&mut self, query: &RollQuery) -> Within<Rc<Distribution>> {
        if let Some(known) = self.distributions.get(query) {
            return Ok(known.clone());
        }
        let distribution = Rc::new(Distribution::of(query, &mut self.budget)?);
        Ok(self.distributions.entry(query.clone()).or_insert(distribution).clone())
    }
}

impl<W: Weight> PausedRun<'_, '_, W> {
    /// Whether the same call can come up again: a script, and a scenario that a script calls, run
    /// once.
    pub fn is_repeated(&self, key: &CallKey) -> bool {
        let (caller, callee) =
            (self.frame().function, self.explorer.plan.program.function(key.function));
        let has_loop = |function: &Function| function.nodes.iter().any(Node::starts_loop);
        callee.role != Role::Script
            && (caller.role != Role::Script || has_loop(caller) || !has_loop(callee))
    }

    /// Takes `weight` through the call without keeping its outcomes.
    pub fn descend(&mut self, key: &CallKey, weight: W) -> Within<()> {
        for (end, weight, steps) in self.explorer.flow(key, weight)? {
            self.send(key, &end, steps, weight)?;
        }
        Ok(())
    }

    /// Sends `weight` on after the call has ended so.
    pub fn send(&mut self, key: &CallKey, end: &End, steps: StepRange, weight: W) -> Within<()> {
        let chosen = self.explorer.plan.settled(self.function, key.function);
        let mut send = |added: Tally, mut weight: W| {
            let (place, tally, steps) = self.returned(key, end, steps, added)?;
            weight.shift(tally);
            self.arrive(place, steps, weight)
        };
        if !chosen.contains(&true) {
            return send(Tally::default(), weight);
        }
        for (added, part) in weight.settle(chosen) {
            send(added, part)?;
        }
        Ok(())
    }

    /// Where the paused state goes after its call has ended so, and has `added` to the counters
    /// that the caller reads.
    fn returned(
        &mut self,
        key: &CallKey,
        end: &End,
        steps: StepRange,
        added: Tally,
    ) -> Within<(Destination, Tally, StepRange)> {
        let (steps, frame) = (self.steps.plus(steps), self.frame());
        let (End::Returned { results, world }, Node::Call { to, .. }) =
            (end, &frame.function.nodes[self.at])
        else {
            // The caller's steps and the call's may together pass the limit before the call's own
            // error.
            let end = if steps.pass_limit()? {
                self.explorer.failed(too_many_steps().message)?
            } else {
                end.clone()
            };
            return Ok((Destination::Ended(end), Tally::default(), steps));
        };
        let Explorer { plan, state, worlds, transcripts, budget, .. } = self.explorer;
        if *world == key.world {
            self.explorer.load_world(self.point.world);
        } else {
            let both = [self.point.world, *world].map(|number| &worlds[number as usize]);
            plan.dependencies.merge(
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
        if added != Tally::default() {
            for (counter, amount) in self.explorer.plan.counters.iter().zip(added.0) {
                self.explorer.state.world.values[counter.place] += amount;
            }
            self.explorer.forget_world();
        }
        self.load_registers();
        self.explorer.state.registers[frame.base + to.index()..][..results.len()]
            .copy_from_slice(results);
        self.run(self.at + 1, steps)
    }
}

impl Weight for Probability {
    fn add(&mut self, other: Self) -> usize {
        Probability::add(self, other)
    }

    fn shift(&mut self, by: Tally) {
        if by != Tally::default() {
            for (tally, _) in &mut self.terms {
                *tally = tally.plus(by);
            }
        }
    }

    fn settle(self, chosen: [bool; Tally::COUNTERS]) -> Vec<(Tally, Self)> {
        let part = |terms| Probability { denominator: self.denominator.clone(), terms };
        Tally::settle(self.terms, chosen).into_iter().map(|(by, terms)| (by, part(terms))).collect()
    }

    fn bytes(&self) -> usize {
        Probability::bytes(self)
    }

    fn roll(self, pause: &mut PausedRun<Self>, query: RollQuery) -> Within<()> {
        let distribution = pause.explorer.distribution(&query)?;
        let (denominator, is_certain) =
            (self.denominator.times(&distribution.denominator), self.is_certain());
        pause.explorer.budget.spend(
            self.cost(&Probability::fraction(Default::default(), distribution.denominator.clone()))
                .saturating_mul(distribution.outcomes.len()),
        )?;
        for (read, ways) in &distribution.outcomes {
            let terms = self.terms.iter().map(|(tally, numerator)| {
                (*tally, if is_certain { ways.clone() } else { numerator * ways })
            });
            pause.rolled(
                read,
                Probability { denominator: denominator.clone(), terms: terms.collect() },
            )?;
        }
        Ok(())
    }

    fn call(self, pause: &mut PausedRun<Self>, key: CallKey) -> Within<()> {
        if !pause.is_repeated(&key) && self.is_certain() {
            return pause.descend(&key, self);
        }
        let exits = pause.explorer.exits(&key)?;
        let chosen = pause.explorer.plan.settled(pause.function, key.function);
        for (end, probability, steps) in exits.iter() {
            if !chosen.contains(&true) {
                pause.send_product(&key, (end, *steps, Tally::default()), [&self, probability])?;
                continue;
            }
            for (added, part) in probability.clone().settle(chosen) {
                pause.send_product(&key, (end, *steps, added), [&self, &part])?;
            }
        }
        Ok(())
    }
}

impl PausedRun<'_, '_, Probability> {
    /// Sends on the chance of reaching the call and of its ending so.
    fn send_product(
        &mut self,
        key: &CallKey,
        (end, steps, added): (&End, StepRange, Tally),
        [reaching, ending]: [&Probability; 2],
    ) -> Within<()> {
        self.explorer.budget.spend(reaching.cost(ending))?;
        let (place, tally, steps) = self.returned(key, end, steps, added)?;
        let shifted = (tally != Tally::default()).then(|| {
            let mut shifted = ending.clone();
            shifted.shift(tally);
            shifted
        });
        let mut scratch = std::mem::take(&mut self.explorer.scratch);
        let sum = self.weight_at(place, steps, Probability::default)?;
        let before = sum.bytes();
        let work = sum.add_product(reaching, shifted.as_ref().unwrap_or(ending), &mut scratch);
        let grown = sum.bytes() - before;
        self.count_bytes(grown);
        self.explorer.scratch = scratch;
        self.explorer.budget.spend(work)
    }
}
