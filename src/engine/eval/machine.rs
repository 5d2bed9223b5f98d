//! The loop that steps through a function's nodes.

use super::bonus::NoDice;
use super::local::{Local, Running, Stop};
use super::spending::{self, Fault};
use super::state::State;
use super::trace::{Event, Observer, Silent};
use crate::base::limits;
use crate::engine::dice::Roller;
use crate::engine::graph::*;

pub struct Machine<'a> {
    pub program: &'a Program,
    pub state: &'a mut State,
    /// The character who is acting.
    pub actor: usize,
    pub depth: u32,
    pub steps_left: i64,
}

/// A running function: where its registers start and end, and where its results go.
#[derive(Clone, Copy)]
pub struct Frame<'f> {
    pub function: &'f Function,
    pub base: usize,
    pub results: usize,
}

impl Frame<'_> {
    #[inline(always)]
    pub fn end(&self) -> usize {
        self.base + self.function.registers as usize
    }
}

impl<'a> Machine<'a> {
    #[inline(always)]
    pub fn new(program: &'a Program, state: &'a mut State, actor: usize) -> Self {
        Self { program, state, actor, depth: 0, steps_left: limits::STEPS }
    }

    /// Runs a function that nothing else has called, and gives its results.
    #[inline(always)]
    pub fn start(
        &mut self,
        function: &Function,
        arguments: &[i64],
        roller: &mut impl Roller,
        observer: &mut impl Observer,
    ) -> Result<&[i64], Fault> {
        let count = function.results.len();
        let frame = self.open(function, count, 0);
        for (index, &argument) in arguments.iter().enumerate() {
            self.set(frame, Register(index as u32), argument);
        }
        self.run(frame, 0, roller, observer)?;
        Ok(&self.state.registers[..count])
    }

    /// Makes room for a function's registers at `base`.
    #[inline(always)]
    pub fn open<'f>(&mut self, function: &'f Function, base: usize, results: usize) -> Frame<'f> {
        let frame = Frame { function, base, results };
        if self.state.registers.len() < frame.end() {
            self.state.registers.resize(frame.end(), 0);
        }
        frame
    }

    #[inline(always)]
    pub fn get(&self, frame: Frame, operand: impl Into<Operand>) -> i64 {
        match operand.into() {
            Operand::Register(register) => self.state.registers[frame.base + register.index()],
            Operand::Constant(value) => value,
        }
    }

    #[inline(always)]
    pub fn set(&mut self, frame: Frame, register: Register, value: i64) {
        self.state.registers[frame.base + register.index()] = value;
    }

    #[inline(always)]
    pub fn spend(&mut self, steps: usize) -> Result<(), Fault> {
        spending::spend(&mut self.steps_left, steps)
    }

    /// Runs from the node `at` until the function returns.
    pub fn run<R: Roller, O: Observer>(
        &mut self,
        frame: Frame,
        mut at: usize,
        roller: &mut R,
        observer: &mut O,
    ) -> Result<(), Fault> {
        loop {
            let next = if O::WATCHES {
                self.step(frame, at, roller, observer)
            } else {
                match self.local(frame).run(&frame.function.nodes, &mut at, roller) {
                    Ok(()) => self.whole_step(frame, at, roller, observer),
                    Err(fault) => Err(fault),
                }
            };
            match next {
                Ok(Some(next)) => at = next,
                Ok(None) => return Ok(()),
                Err(fault) => return Err(super::faults::placed(fault, frame.function, at)),
            }
        }
    }

    #[inline(always)]
    pub(super) fn local(&mut self, frame: Frame) -> Running<'_> {
        let State { registers, world, faces, .. } = &mut *self.state;
        Running {
            program: self.program,
            registers: &mut registers[frame.base..],
            world,
            faces,
            actor: &mut self.actor,
            steps_left: &mut self.steps_left,
        }
    }

    /// Does one node, and gives the next; `None` when the function has returned.
    #[inline(always)]
    pub fn step<R: Roller, O: Observer>(
        &mut self,
        frame: Frame,
        at: usize,
        roller: &mut R,
        observer: &mut O,
    ) -> Result<Option<usize>, Fault> {
        observer.visit(frame.function, at);
        let node = &frame.function.nodes[at];
        // The faces of a roll are kept only by the whole machine.
        if !(O::WATCHES && matches!(node, Node::Roll(_))) {
            let before = if O::WATCHES { self.before(frame, node) } else { None };
            if let Stop::At(next) = self.local(frame).step(node, at, roller)? {
                if let Some(event) = before.and_then(|before| self.after(frame, before)) {
                    self.tell(frame, at, observer, |_| event);
                }
                return Ok(Some(next));
            }
        }
        self.whole_step(frame, at, roller, observer)
    }

    /// A node that [`Local`] has declined.
    #[inline(always)]
    #[expect(clippy::wildcard_enum_match_arm, reason = "`rare_step` lists every node")]
    fn whole_step<R: Roller, O: Observer>(
        &mut self,
        frame: Frame,
        at: usize,
        roller: &mut R,
        observer: &mut O,
    ) -> Result<Option<usize>, Fault> {
        match &frame.function.nodes[at] {
            Node::Return { values } => {
                let (results, own) = self.state.registers.split_at_mut(frame.base);
                let mut index = 0;
                // Not an iterator, which would be turned into vector code that is slower for so
                // few.
                while let Some(value) = values.get(index) {
                    results[frame.results + index] = value.among(own);
                    index += 1;
                }
                self.tell(frame, at, observer, |machine| machine.returned(frame));
                return Ok(None);
            }
            Node::Call { function, to, arguments } => {
                let callee = self.open(
                    self.program.function(*function),
                    frame.end(),
                    frame.base + to.index(),
                );
                for (index, argument) in arguments.iter().enumerate() {
                    self.set(callee, Register(index as u32), self.get(frame, *argument));
                }
                self.tell(frame, at, observer, |machine| machine.called(*function, callee));
                self.call(*function, callee, roller, observer)?;
            }
            Node::Roll(roll) => self.roll(frame, at, roll, roller, observer)?,
            Node::Supply(entries) => roller.supply(entries),
            _ => return self.rare_step(frame, at, observer),
        }
        Ok(Some(at + 1))
    }

    /// The nodes that do too much to be worth a place in the main loop.
    #[inline(never)]
    fn rare_step<O: Observer>(
        &mut self,
        frame: Frame,
        at: usize,
        observer: &mut O,
    ) -> Result<Option<usize>, Fault> {
        let go_on = Ok(Some(at + 1));
        let go_if =
            |goes_on: bool, exit: &NodeId| Ok(Some(if goes_on { at + 1 } else { exit.index() }));
        let (to, value) = match &frame.function.nodes[at] {
            Node::SameText { to, left, right } => {
                (to, self.same_text(self.get(frame, *left), self.get(frame, *right))?.into())
            }
            Node::TextPlace { to, text, places } => {
                (to, self.text_place(self.get(frame, *text), places)?)
            }
            Node::Join { to, pieces } => (to, self.join(frame, pieces)?),
            Node::MakeDice { to, terms, constant } => {
                (to, self.make_dice(frame, terms, self.get(frame, *constant))?)
            }
            Node::Extreme { to, dice, highest } => {
                (to, self.state.heap.formula(self.get(frame, *dice)).extreme(*highest))
            }
            Node::Require { value, demand } => {
                return Err(self.unmet(demand, self.get(frame, *value)));
            }
            Node::Note(note) => {
                if let Note::Say(text) = **note {
                    self.spend_on_text(self.get(frame, text), 1)?;
                }
                if O::WATCHES {
                    self.note(frame, at, note, observer);
                }
                return go_on;
            }
            Node::Bonus(bonus) => (&bonus.to, self.bonus(frame, at, bonus, observer)?),
            Node::Has { to, instance } => (to, self.has(frame, instance)?.into()),
            Node::Read { to, instance, slot, lenient } => {
                (to, self.read(frame, instance, *slot, *lenient)?)
            }
            Node::Me { to } => (to, self.me()?),
            Node::Rank { to, list, key } => {
                (to, self.rank(self.get(frame, *list), self.get(frame, *key))?)
            }
            Node::Answer(answers) => {
                self.state.answers.given.extend(answers.iter().map(|&answer| (None, answer)));
                return go_on;
            }
            Node::Ask { to, question, usual } => {
                let (text, usual) = (self.get(frame, *question), self.get(frame, *usual) != 0);
                (to, self.ask(frame, at, text, usual, observer)?.into())
            }
            Node::Deck(step) => (&step.to, self.deck_step(frame, step)?),
            Node::Each(each) => return go_if(self.next_character(frame, each)?, &each.exit),
            Node::EachHeld(each) => return go_if(self.next_held(frame, each)?, &each.exit),
            Node::ModifierDice(next) => return go_if(self.next_dice(frame, next)?, &next.exit),
            Node::Pick { keys, instance, exit } => {
                return go_if(self.pick(frame, instance, *keys)?, exit);
            }
            Node::Tick { left, due, clock, exit } => {
                return go_if(self.tick(frame, at, [*left, *due], *clock, observer)?, exit);
            }
            Node::Write { instance, slot, value, .. } => {
                self.write(frame, at, instance, *slot, self.get(frame, *value), observer)?;
                return go_on;
            }
            Node::Hold { condition, fields, duration } => {
                self.hold(frame, *condition, fields, self.get(frame, *duration))?;
                return go_on;
            }
            Node::Release { instance } => {
                self.release(frame, instance)?;
                return go_on;
            }
            Node::Reentered { condition } => return Err(self.reentered(*condition)),
            Node::Expect { holds, parts } => {
                if self.get(frame, *holds) == 0 {
                    self.tell(frame, at, observer, |machine| {
                        Event::Unexpected(machine.values(frame, parts))
                    });
                }
                return go_on;
            }
            Node::Repeat { .. }
            | Node::Call { .. }
            | Node::Roll(_)
            | Node::Load { .. }
            | Node::Store { .. }
            | Node::Increase { .. }
            | Node::Actor { .. }
            | Node::ActAs { .. }
            | Node::Supply(_)
            | Node::Copy { .. }
            | Node::Compute { .. }
            | Node::Bounded { .. }
            | Node::Jump { .. }
            | Node::Branch { .. }
            | Node::Switch(_)
            | Node::Fetch(_)
            | Node::Return { .. } => unreachable!("`Local` and `whole_step` do these"),
        };
        self.set(frame, *to, value);
        go_on
    }

    /// Runs a function whose arguments are in place, within the limits on steps and depth.
    #[inline(always)]
    pub(super) fn call(
        &mut self,
        id: FunctionId,
        callee: Frame,
        roller: &mut impl Roller,
        observer: &mut impl Observer,
    ) -> Result<(), Fault> {
        let (actor, depth) = (self.actor, self.depth);
        self.enter(id, callee.function)?;
        let outcome = self.run(callee, 0, roller, observer);
        self.depth = depth;
        // After a fault the actor stays, so that it can be told whose it was.
        outcome.inspect(|()| self.actor = actor)
    }

    /// Counts a call against the limits.
    #[inline(always)]
    pub fn enter(&mut self, id: FunctionId, function: &Function) -> Result<(), Fault> {
        self.spend(function.steps as usize)?;
        let depth = self.depth + function.role.depth();
        if depth > limits::CALL_DEPTH {
            return Err(self.too_deep(id));
        }
        self.depth = depth;
        Ok(())
    }

    /// Runs a function that only looks, above the registers in use up to `top`. It is given the
    /// keys of the condition at `held`.
    pub(super) fn look(
        &mut self,
        id: FunctionId,
        held: Option<usize>,
        actor: usize,
        top: usize,
    ) -> Result<&[i64], Fault> {
        let function = self.program.function(id);
        let frame = self.open(function, top + function.results.len(), top);
        if let Some(held) = held {
            self.copy_keys(held, frame.base);
        }
        let actor = std::mem::replace(&mut self.actor, actor);
        let outcome = self.call(id, frame, &mut NoDice, &mut Silent);
        self.actor = actor;
        outcome.map(|()| &self.state.registers[top..frame.base])
    }
}
