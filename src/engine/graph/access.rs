//! What each node reads and writes and where it can lead, for the passes that follow values through the graph.

use super::*;

impl Node {
    /// Visits each operand. Notes are left out, except for what is said, whose length counts as steps.
    pub fn for_each_operand(&mut self, mut visit: impl FnMut(&mut Operand)) {
        let mut visit_dice = |dice: &mut DiceSource| match dice {
            DiceSource::Fixed(_) => {}
            DiceSource::Sized { count, sides, .. } => {
                [count, sides].into_iter().for_each(&mut visit)
            }
            DiceSource::Value(value) => visit(value),
        };
        match self {
            Node::MakeDice { terms, .. } => terms.iter_mut().for_each(|(_, dice)| visit_dice(dice)),
            Node::Roll(roll) => visit_dice(&mut roll.dice),
            _ => {}
        }
        if let Some(instance) = self.instance_mut() {
            instance
                .holder
                .iter_mut()
                .chain(instance.keys.iter_mut().map(|(_, key)| &mut key.value))
                .for_each(&mut visit);
        }
        match self {
            Node::Copy { from: only, .. }
            | Node::TextPlace { text: only, .. }
            | Node::MakeDice { constant: only, .. }
            | Node::Extreme { dice: only, .. }
            | Node::Require { value: only, .. }
            | Node::Store { value: only, .. }
            | Node::Increase { amount: only, .. }
            | Node::Write { value: only, .. }
            | Node::Each { home: only, .. } => visit(only),
            Node::Compute { left, right, .. }
            | Node::SameText { left, right, .. }
            | Node::Branch { left, right, .. } => [left, right].into_iter().for_each(visit),
            Node::Join { pieces, .. } => {
                pieces.iter_mut().for_each(|piece| visit(&mut piece.value))
            }
            Node::Call { arguments: all, .. } | Node::Return { values: all } => {
                all.iter_mut().for_each(visit)
            }
            Node::Switch(switch) => switch.keys.iter_mut().for_each(visit),
            Node::Fetch(fetch) => fetch.axes.iter_mut().for_each(|axis| visit(&mut axis.key)),
            Node::Bonus(bonus) => bonus.targets.iter_mut().for_each(visit),
            Node::Note(note) => {
                if let Note::Say(text) = &mut **note {
                    visit(text);
                }
            }
            Node::Hold { fields, duration, .. } => {
                fields.iter_mut().chain([duration]).for_each(visit)
            }
            _ => {}
        }
    }

    /// The register that a loop counts in, which it both reads and writes.
    pub fn counter_mut(&mut self) -> Option<&mut Register> {
        match self {
            Node::Repeat { left: counter, .. }
            | Node::Each { cursor: counter, .. }
            | Node::Tick { left: counter, .. } => Some(counter),
            _ => None,
        }
    }

    /// Visits each register that it reads.
    pub fn for_each_read(&mut self, mut visit: impl FnMut(Register)) {
        self.counter_mut().into_iter().for_each(|counter| visit(*counter));
        self.for_each_operand(|operand| {
            if let Operand::Register(register) = *operand {
                visit(register);
            }
        });
    }

    /// Visits the first of each run of registers that it fills, with their number.
    pub fn for_each_output(
        &mut self,
        widths: &Widths,
        mut visit: impl FnMut(&mut Register, usize),
    ) {
        match self {
            Node::Copy { to, .. }
            | Node::Compute { to, .. }
            | Node::SameText { to, .. }
            | Node::TextPlace { to, .. }
            | Node::Join { to, .. }
            | Node::MakeDice { to, .. }
            | Node::Extreme { to, .. }
            | Node::Actor { to }
            | Node::Load { to, .. }
            | Node::Has { to, .. }
            | Node::Read { to, .. } => visit(to, 1),
            Node::Bonus(bonus) => visit(&mut bonus.to, 1),
            Node::Fetch(fetch) => visit(&mut fetch.to, fetch.width),
            Node::Call { function, to, .. } => visit(to, widths.results[function.index()]),
            Node::Pick { keys, instance, .. } => {
                visit(keys, widths.keys[instance.condition.index()])
            }
            Node::Tick { due, .. } => visit(due, 1 + widths.keys.iter().max().unwrap_or(&0)),
            Node::Roll(roll) => {
                visit(&mut roll.total, 1);
                roll.readings.iter_mut().for_each(|(_, register)| visit(register, 1));
            }
            _ => {}
        }
    }

    /// The held conditions that it names.
    pub fn instance_mut(&mut self) -> Option<&mut Instance> {
        match self {
            Node::Has { instance, .. }
            | Node::Read { instance, .. }
            | Node::Write { instance, .. }
            | Node::Release { instance }
            | Node::Pick { instance, .. } => Some(instance),
            _ => None,
        }
    }

    /// The places that this node may jump to.
    pub fn targets_mut(&mut self) -> &mut [NodeId] {
        match self {
            Node::Jump { to: target }
            | Node::Branch { otherwise: target, .. }
            | Node::Repeat { exit: target, .. }
            | Node::Each { exit: target, .. }
            | Node::Pick { exit: target, .. }
            | Node::Tick { exit: target, .. } => std::slice::from_mut(target),
            Node::Switch(switch) => &mut switch.targets,
            _ => &mut [],
        }
    }

    /// Whether it can lead to the node after it without a jump.
    pub fn goes_on(&self) -> bool {
        !matches!(
            self,
            Node::Jump { .. } | Node::Switch(_) | Node::Return { .. } | Node::Reentered { .. }
        )
    }

    /// Where the node at `own` can lead: the next node first, if it can go on to it.
    pub fn successors(&self, own: NodeId) -> impl Iterator<Item = NodeId> + '_ {
        let targets: &[NodeId] = match self {
            Node::Switch(switch) => &switch.targets,
            Node::Jump { to: target }
            | Node::Branch { otherwise: target, .. }
            | Node::Repeat { exit: target, .. }
            | Node::Each { exit: target, .. }
            | Node::Pick { exit: target, .. }
            | Node::Tick { exit: target, .. } => std::slice::from_ref(target),
            _ => &[],
        };
        self.goes_on().then_some(NodeId(own.0 + 1)).into_iter().chain(targets.iter().copied())
    }

    pub fn starts_loop(&self) -> bool {
        matches!(
            self,
            Node::Repeat { .. } | Node::Each { .. } | Node::Pick { .. } | Node::Tick { .. }
        )
    }
}

/// How many results each function gives, and how many keys each condition has.
pub struct Widths {
    results: Vec<usize>,
    keys: Vec<usize>,
}

impl Widths {
    pub fn of(program: &Program) -> Self {
        let results = program.functions.iter().map(|function| function.results.len()).collect();
        Self {
            results,
            keys: program.conditions.values().map(|condition| condition.keys().count()).collect(),
        }
    }
}
