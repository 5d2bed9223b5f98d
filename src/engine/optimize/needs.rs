//! Which nodes, registers, variables and fields can affect the entry's results, or an error.

use super::Keeps;
use super::ranges::{Range, Ranges};

use crate::base::limits;
use crate::engine::graph::*;

/// Stands for every `Return` that has nothing needed to give.
pub const EXIT: u32 = u32::MAX;

pub struct Needs {
    /// For each node: itself if it is needed, and else the one needed node that it leads to.
    pub next: Vec<Vec<u32>>,
    pub registers: Vec<Vec<bool>>,
    pub results: Vec<Vec<bool>>,
    /// For each `gives` function, whether a needed bonus can count it.
    pub gives: Vec<bool>,
    variables: Vec<bool>,
    /// A condition's `PHASE` is needed exactly when it matters whether it is held.
    slots: Vec<Vec<bool>>,
    /// For each function, whether it changes something needed or may fail.
    matters: Vec<bool>,
    grew: bool,
}

/// What is known of the program while its functions are taken out one at a time.
struct Facts<'a> {
    program: &'a Program,
    ranges: &'a Ranges,
    widths: &'a Widths,
    deep: &'a [bool],
    /// For each condition, whether one of its handlers can gain it.
    reenters: &'a [bool],

    keeps: Keeps,
}

fn mark(flag: &mut bool, grew: &mut bool) {
    *grew |= !std::mem::replace(flag, true);
}

impl Needs {
    pub fn of(
        program: &mut Program,
        reachable: &[FunctionId],
        ranges: &Ranges,
        deep: &[bool],
        keeps: Keeps,
    ) -> Self {
        let each_function = |count: fn(&Function) -> usize| {
            program.functions.iter().map(|function| vec![false; count(function)]).collect()
        };
        let mut needs = Self {
            next: program
                .functions
                .iter()
                .map(|function| vec![EXIT; function.nodes.len()])
                .collect(),
            registers: each_function(|function| function.registers as usize),
            results: each_function(|function| function.results.len()),
            gives: vec![false; program.functions.len()],
            variables: program
                .variables
                .values()
                .map(|variable| keeps.world && variable.scope != Scope::Game)
                .collect(),
            slots: program
                .conditions
                .values()
                .map(|condition| {
                    vec![keeps.world || keeps.steps; Slot::field(condition.fields.len()).index()]
                })
                .collect(),
            matters: vec![false; program.functions.len()],
            grew: true,
        };
        needs.results[reachable[0].index()].fill(true);
        let widths = Widths::of(program);
        let regains = |Condition { gain, lose, expire, .. }: &Condition| {
            deep[gain.index()]
                || [lose, expire].into_iter().any(|end| program.reachable_from(*end).contains(gain))
        };
        let reenters: Vec<bool> = program.conditions.values().map(regains).collect();
        while std::mem::take(&mut needs.grew) {
            // Down the calls for results, and back up for arguments and effects.
            for &id in reachable.iter().chain(reachable.iter().rev()) {
                let mut nodes = std::mem::take(&mut program.functions[id.index()].nodes);
                let facts =
                    Facts { program, ranges, widths: &widths, deep, reenters: &reenters, keeps };
                for (at, node) in nodes.iter_mut().enumerate().rev() {
                    needs.visit(&facts, id, at as u32, node);
                }
                program.functions[id.index()].nodes = nodes;
            }
        }
        needs
    }

    pub fn is_held(&self, condition: ConditionId) -> bool {
        self.slot(condition, Slot::PHASE)
    }

    pub fn slot(&self, condition: ConditionId, slot: Slot) -> bool {
        self.slots[condition.index()][slot.index()]
    }

    fn need_slot(&mut self, program: &Program, condition: ConditionId, slot: Slot) {
        for slot in
            program.condition(condition).keys().map(|(key, _)| key).chain([slot, Slot::PHASE])
        {
            mark(&mut self.slots[condition.index()][slot.index()], &mut self.grew);
        }
    }

    fn need(&mut self, id: FunctionId, operand: Operand) {
        if let Operand::Register(register) = operand {
            mark(&mut self.registers[id.index()][register.index()], &mut self.grew);
        }
    }

    fn visit(&mut self, facts: &Facts, id: FunctionId, at: u32, node: &mut Node) {
        let matters = self.changes_needed(facts, node)
            || facts.may_fail(id, node)
            || facts.is_kept(node)
            || facts.program.callees(node).any(|callee| self.matters[callee.index()]);
        let mut is_read = false;
        node.for_each_output(facts.widths, |first, count| {
            is_read |= self.registers[id.index()][first.index()..][..count].contains(&true)
        });
        let next = &self.next[id.index()];
        let mut onward = node
            .successors(NodeId(at))
            .map(|successor| if successor.0 <= at { at } else { next[successor.index()] });
        let (first, decides) = match (&*node, onward.next()) {
            (Node::Return { .. }, _) => (EXIT, self.results[id.index()].contains(&true)),
            // A loop's body ends with the jump back, which leads to itself.
            (_, Some(body)) if node.starts_loop() => {
                let exit = node.successors(NodeId(at)).last().unwrap_or_default();
                (next[exit.index()], body != exit.0 - 1)
            }
            (_, first) => (first.unwrap_or(EXIT), onward.any(|other| Some(other) != first)),
        };
        drop(onward);
        if !(matters || is_read || decides) {
            return self.next[id.index()][at as usize] = first;
        }
        self.next[id.index()][at as usize] = at;
        if matters {
            mark(&mut self.matters[id.index()], &mut self.grew);
        }
        self.need_inputs(facts, id, node, is_read);
    }

    fn changes_needed(&self, facts: &Facts, node: &Node) -> bool {
        match node {
            Node::Store { variable, .. } | Node::Increase { variable, .. } => {
                self.variables[variable.index()]
            }
            Node::Write { instance, slot, .. } => self.slot(instance.condition, *slot),
            Node::Hold { condition, .. } => self.is_held(*condition),
            Node::Release { instance } => self.is_held(instance.condition),
            Node::Tick { .. } => (0..facts.program.conditions.len() as u32)
                .any(|condition| self.slot(ConditionId(condition), Slot::REMAINING)),
            _ => false,
        }
    }

    fn need_inputs(&mut self, facts: &Facts, id: FunctionId, node: &mut Node, is_read: bool) {
        let program = facts.program;
        if let Some(instance) = node.instance_mut() {
            self.need_slot(program, instance.condition, Slot::PHASE);
        }
        match node {
            Node::Call { function, to, arguments } => {
                for index in 0..self.results[function.index()].len() {
                    if self.registers[id.index()][to.index() + index] {
                        mark(&mut self.results[function.index()][index], &mut self.grew);
                    }
                }
                for (index, &argument) in arguments.iter().enumerate() {
                    if self.registers[function.index()][index] {
                        self.need(id, argument);
                    }
                }
                return;
            }
            Node::Return { values } => {
                for (index, &value) in values.iter().enumerate() {
                    if self.results[id.index()][index] {
                        self.need(id, value);
                    }
                }
                return;
            }
            Node::Hold { condition, fields, duration } => {
                self.need_slot(program, *condition, Slot::PHASE);
                for (slot, value) in fields
                    .iter()
                    .enumerate()
                    .map(|(index, &field)| (Slot::field(index), field))
                    .chain([(Slot::REMAINING, *duration)])
                {
                    if self.slot(*condition, slot) {
                        self.need(id, value);
                    }
                }
                return;
            }
            Node::Load { variable, .. } | Node::Increase { variable, .. } => {
                mark(&mut self.variables[variable.index()], &mut self.grew)
            }
            Node::Read { instance, slot, .. } if is_read => {
                self.need_slot(program, instance.condition, *slot)
            }
            Node::Tick { .. } => {
                for (condition, index) in program.conditions.values().zip(0..) {
                    if self.matters[condition.expire.index()] {
                        self.need_slot(program, ConditionId(index), Slot::REMAINING);
                    }
                }
            }
            Node::Bonus(bonus) => self.need_modifiers(facts, id, bonus),
            _ => {}
        }
        node.for_each_read(|register| self.need(id, register.into()));
    }

    fn need_modifiers(&mut self, facts: &Facts, id: FunctionId, bonus: &Bonus) {
        let program = facts.program;
        for slot in [modifier::AMOUNT, modifier::KIND, modifier::TARGETS] {
            self.need_slot(program, modifier::CONDITION, slot);
        }
        let is_asked = |given: Range| {
            bonus
                .targets
                .iter()
                .map(|&target| facts.ranges.get(id, target))
                .any(|asked| asked.low <= given.high && given.low <= asked.high)
        };
        for (condition, index) in program.conditions.values().zip(0..) {
            for Gives { function, kind } in &condition.gives {
                let count = self.results[function.index()].len();
                let reaches = count == 1
                    || (1..count).any(|target| is_asked(facts.ranges.result(*function, target)));
                if reaches && !bonus.without.contains(kind) || self.matters[function.index()] {
                    self.need_slot(program, ConditionId(index), Slot::PHASE);
                    mark(&mut self.gives[function.index()], &mut self.grew);
                    self.results[function.index()].fill(true);
                }
            }
        }
    }
}

impl Facts<'_> {
    fn is_kept(&self, node: &Node) -> bool {
        match node {
            Node::Roll(_) => self.keeps.rolls || self.keeps.steps,
            Node::Note(note) => self.keeps.steps && matches!(**note, Note::Say(_)),
            Node::Call { .. }
            | Node::Bonus(_)
            | Node::Join { .. }
            | Node::SameText { .. }
            | Node::TextPlace { .. } => self.keeps.steps,
            _ => self.keeps.steps && node.starts_loop(),
        }
    }

    fn may_fail(&self, id: FunctionId, node: &Node) -> bool {
        let range = |operand: &Operand| self.ranges.get(id, *operand);
        let is_vague = |instance: &Instance| {
            instance.keys.len() < self.program.condition(instance.condition).keys().count()
        };
        match node {
            Node::Compute { operator: Operator::Divide, right, .. } => {
                range(right).low <= 0.0 && 0.0 <= range(right).high
            }
            Node::Compute { operator: Operator::Min | Operator::Max, .. } => false,
            Node::Compute { operator, left, right, .. } => {
                !Range::apply(*operator, range(left), range(right)).is_safe()
            }
            Node::Increase { variable, .. } => !self.ranges.variables[variable.index()].is_safe(),
            Node::Bonus(bonus) => !self.ranges.get(id, bonus.to).is_safe(),
            Node::Require { value, demand } => !range(value).fits(&demand.ty),
            Node::Roll(roll) if let DiceSource::Sized { count, sides, .. } = &roll.dice => {
                !range(count).within(0.0, limits::DICE as f64)
                    || !range(sides).within(1.0, limits::SIDES as f64)
            }
            Node::Roll(roll) => {
                matches!(roll.dice, DiceSource::Value(_)) && !roll.readings.is_empty()
            }
            Node::MakeDice { .. } => true,
            Node::Join { to, .. } => self.ranges.get(id, *to).bytes > limits::TEXT_BYTES as f64,
            Node::Read { instance, lenient, .. } => !lenient || is_vague(instance),
            Node::Write { is_held, .. } => !is_held,
            Node::Reentered { condition } => self.reenters[condition.index()],
            Node::Call { function, .. } => self.deep[function.index()],
            _ => false,
        }
    }
}
