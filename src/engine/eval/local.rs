//! The nodes that need only the running function's registers. Most nodes are of these, and a loop
//! over them alone keeps all that it needs in the processor's own registers.

use super::spending::{self, Fault};
use crate::engine::dice::{Roller, Throw};
use crate::engine::graph::*;

pub struct Local<'a> {
    pub registers: &'a mut [i64],
    pub results: &'a mut [i64],
    pub faces: &'a mut Vec<i64>,
    pub steps_left: i64,
}

pub enum Stop {
    At(usize),
    Returned,
    /// The node is left to the whole machine: it needs more, or it is about to fail.
    Declined,
}

impl Local<'_> {
    #[inline(always)]
    pub fn get(&self, operand: &Operand) -> i64 {
        match *operand {
            Operand::Register(register) => self.registers[register.index()],
            Operand::Constant(value) => value,
        }
    }

    #[inline(always)]
    pub fn case(&self, switch: &Switch) -> usize {
        switch.lookup.find(|key| self.get(&switch.keys[key]))
    }

    /// Goes on for as long as it can, leaving `at` on the node where it stopped.
    #[inline(always)]
    pub fn run(
        &mut self,
        nodes: &[Node],
        at: &mut usize,
        character: usize,
        roller: &mut impl Roller,
    ) -> Result<Stop, Fault> {
        loop {
            match self.step(&nodes[*at], *at, character, roller)? {
                Stop::At(next) => *at = next,
                stop => return Ok(stop),
            }
        }
    }

    #[inline(always)]
    pub fn step(
        &mut self,
        node: &Node,
        at: usize,
        character: usize,
        roller: &mut impl Roller,
    ) -> Result<Stop, Fault> {
        match node {
            Node::Copy { to, from } => self.registers[to.index()] = self.get(from),
            Node::Compute { to, operator, left, right } => {
                let (left, right) = (self.get(left), self.get(right));
                self.registers[to.index()] =
                    operator.apply(left, right).ok_or_else(|| operator.failure(right))?;
            }
            Node::Require { value, demand } if demand.ty.admits(self.get(value)) => {}
            Node::Jump { to } => return Ok(Stop::At(to.index())),
            Node::Branch { test, left, right, otherwise } => {
                if !test.holds(self.get(left), self.get(right)) {
                    return Ok(Stop::At(otherwise.index()));
                }
            }
            Node::Switch(switch) => return Ok(Stop::At(switch.targets[self.case(switch)].index())),
            Node::Fetch(fetch) => {
                let row: usize =
                    fetch.axes.iter().map(|axis| axis.offset(self.get(&axis.key))).sum();
                self.registers[fetch.to.index()] = fetch.values[row];
                for index in 1..fetch.width {
                    self.registers[fetch.to.index() + index] = fetch.values[row + index];
                }
            }
            Node::Roll(roll) => {
                let Some(dice) = roll.plain_dice() else { return Ok(Stop::Declined) };
                let throw = Throw { dice, reads_faces: false, character, purpose: "" };
                self.registers[roll.total.index()] =
                    spending::throw(&throw, false, self.faces, &mut self.steps_left, roller)?;
            }
            Node::Return { values } => {
                let mut index = 0;
                // Not an iterator, which would be turned into vector code that is slower for so
                // few.
                while let Some(value) = values.get(index) {
                    self.results[index] = self.get(value);
                    index += 1;
                }
                return Ok(Stop::Returned);
            }
            _ => return Ok(Stop::Declined),
        }
        Ok(Stop::At(at + 1))
    }
}
