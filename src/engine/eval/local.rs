//! The nodes that need only the running function's registers and the variables. Most nodes are of
//! these, and a loop over them alone keeps all that it needs in the processor's own registers.

use super::spending::{self, Fault};
use super::world::World;
use crate::engine::dice::{Dice, Roller, Throw};
use crate::engine::graph::*;

pub enum Stop {
    At(usize),
    /// The node is left to the whole machine: it needs more, or it is about to fail.
    Declined,
}

/// Wherever one run keeps its registers and variables.
pub trait Local {
    fn get(&self, operand: &Operand) -> i64;

    fn register(&mut self, register: Register) -> &mut i64;

    fn variable(&mut self, variable: VariableId) -> &mut i64;

    /// Who is acting, the steps that are left, and the last roll's faces.
    fn run_state(&mut self) -> (&mut usize, &mut i64, &mut Vec<i64>);

    #[inline(always)]
    fn choose(holds: bool, next: usize, otherwise: usize) -> usize {
        if holds { next } else { otherwise }
    }

    #[inline(always)]
    fn compute(&self, operator: Operator, left: &Operand, right: &Operand) -> Result<i64, Fault> {
        let (left, right) = (self.get(left), self.get(right));
        operator.apply(left, right).ok_or_else(|| operator.failure(right).into())
    }

    #[inline(always)]
    fn case(&self, switch: &Switch) -> usize {
        switch.lookup.find(|key| self.get(&switch.keys[key]))
    }

    /// Goes on for as long as it can, leaving `at` on the node where it stopped.
    #[inline(always)]
    fn run(
        &mut self,
        nodes: &[Node],
        at: &mut usize,
        roller: &mut impl Roller,
    ) -> Result<(), Fault> {
        while let Stop::At(next) = self.step(&nodes[*at], *at, roller)? {
            *at = next;
        }
        Ok(())
    }

    #[inline(always)]
    fn step(&mut self, node: &Node, at: usize, roller: &mut impl Roller) -> Result<Stop, Fault> {
        match node {
            Node::Copy { to, from } => *self.register(*to) = self.get(from),
            Node::Compute { to, operator, left, right } => {
                *self.register(*to) = self.compute(*operator, left, right)?;
            }
            Node::Bounded { to, operator, left, right, bounds } => {
                *self.register(*to) =
                    self.compute(*operator, left, right)?.max(bounds[0]).min(bounds[1]);
            }
            Node::Require { value, demand } if demand.ty.admits(self.get(value)) => {}
            Node::Jump { to } => return Ok(Stop::At(to.index())),
            Node::Branch { test, left, right, otherwise } => {
                let holds = test.holds(self.get(left), self.get(right));
                return Ok(Stop::At(Self::choose(holds, at + 1, otherwise.index())));
            }
            Node::Switch(switch) => return Ok(Stop::At(switch.targets[self.case(switch)].index())),
            Node::Fetch(fetch) => {
                let row = fetch.row(|key| self.get(key));
                *self.register(fetch.to) = fetch.values[row];
                for index in 1..fetch.width {
                    *self.register(fetch.to.offset(index)) = fetch.values[row + index];
                }
            }
            Node::Repeat { left, steps, exit } => {
                let turns = self.register(*left);
                if *turns <= 0 {
                    return Ok(Stop::At(exit.index()));
                }
                *turns -= 1;
                spending::spend(self.run_state().1, *steps as usize)?;
            }
            Node::Roll(roll) => {
                // Saying again that they are plain lets the compiler drop all other cases.
                let Some((count, sides)) = roll.plain_sum() else { return Ok(Stop::Declined) };
                let (&mut character, steps_left, faces) = self.run_state();
                let dice = Dice { count, ..Dice::die(sides) };
                let throw = Throw { dice, reads_faces: false, character, purpose: "" };
                *self.register(roll.total) =
                    spending::throw(&throw, false, faces, steps_left, roller)?;
            }
            Node::Load { to, variable } => *self.register(*to) = *self.variable(*variable),
            Node::Store { variable, value } => *self.variable(*variable) = self.get(value),
            Node::Increase { variable, amount } => {
                let (amount, value) = (self.get(amount), self.variable(*variable));
                *value =
                    Operator::Add.apply(*value, amount).ok_or_else(|| Operator::Add.failure(1))?;
            }
            Node::Actor { to } => *self.register(*to) = *self.run_state().0 as i64,
            Node::ActAs { character } => *self.run_state().0 = self.get(character) as usize,
            _ => return Ok(Stop::Declined),
        }
        Ok(Stop::At(at + 1))
    }
}

/// The whole machine's running function.
pub struct Running<'a> {
    pub program: &'a Program,
    pub registers: &'a mut [i64],
    pub world: &'a mut World,
    pub faces: &'a mut Vec<i64>,
    pub actor: &'a mut usize,
    pub steps_left: &'a mut i64,
}

impl Local for Running<'_> {
    #[inline(always)]
    fn get(&self, operand: &Operand) -> i64 {
        operand.among(self.registers)
    }

    #[inline(always)]
    fn register(&mut self, register: Register) -> &mut i64 {
        &mut self.registers[register.index()]
    }

    #[inline(always)]
    fn variable(&mut self, variable: VariableId) -> &mut i64 {
        let place = self.world.place(&self.program.variables[variable.index()], *self.actor);
        &mut self.world.values[place]
    }

    #[inline(always)]
    fn run_state(&mut self) -> (&mut usize, &mut i64, &mut Vec<i64>) {
        (self.actor, self.steps_left, self.faces)
    }
}
