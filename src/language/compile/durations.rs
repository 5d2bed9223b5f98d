//! Warns of a written time that is too short for the condition's duration that it may become.
//!
//! Each duration is followed backwards, through copies, calls and parameters, to the constants that
//! it can come from.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::diagnostic::Diagnostic;
use crate::base::source::Span;
use crate::engine::graph::*;
use crate::language::check::Report;

/// The search gives up after this many steps, so that huge rules still load quickly.
const STEPS: usize = 200_000;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct NodeAddress {
    function: FunctionId,
    node: usize,
}

/// A register as it is just before a node runs.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct RegisterValue {
    at: NodeAddress,
    register: Register,
    /// The call by which the search came into this function.
    call: Option<NodeAddress>,
}

struct DurationSearch<'a> {
    program: &'a Program,
    widths: Widths,
    predecessors: FxHashMap<FunctionId, Vec<Vec<usize>>>,
    seen: FxHashSet<RegisterValue>,
    pending: Vec<RegisterValue>,
    too_short: Vec<Span>,
}

pub(super) fn check_program(program: &Program, report: &mut Report) {
    let mut search = DurationSearch {
        program,
        widths: Widths::of(program),
        predecessors: FxHashMap::default(),
        seen: FxHashSet::default(),
        pending: Vec::new(),
        too_short: Vec::new(),
    };
    for (index, function) in program.functions.iter().enumerate() {
        for (node, each) in function.nodes.iter().enumerate() {
            let Node::Require { value, demand } = each else { continue };
            if demand.ty.kind != Kind::Time || demand.ty.band.low() != 1 {
                continue;
            }
            search.follow(*value, NodeAddress { function: FunctionId(index as u32), node }, None);
            while let Some(value) = search.pending.pop() {
                search.step_back(value);
            }
            for written in search.too_short.drain(..) {
                report.add(
                    Diagnostic::warning("This makes a condition last less than a second")
                        .at(written)
                        .label(function.spans[node], "it becomes a duration here")
                        .help(
                            "A roll that comes to it will fail. \
                             Write a longer time, or gain nothing in that case.",
                        ),
                );
            }
        }
    }
}

impl DurationSearch<'_> {
    fn follow(&mut self, operand: Operand, at: NodeAddress, call: Option<NodeAddress>) {
        match operand {
            Operand::Constant(value) if value < 1 && value != NONE => {
                self.too_short.push(self.program.function(at.function).spans[at.node]);
            }
            Operand::Constant(_) => {}
            Operand::Register(register) => {
                let value = RegisterValue { at, register, call };
                if self.seen.len() < STEPS && self.seen.insert(value) {
                    self.pending.push(value);
                }
            }
        }
    }

    fn step_back(&mut self, value: RegisterValue) {
        let RegisterValue { at, register, call } = value;
        let function = self.program.function(at.function);
        if at.node == 0 && (register.0 as usize) < function.parameters.len() {
            self.follow_argument(value);
        }
        let before = self.predecessors.entry(at.function).or_insert_with(|| predecessors(function))
            [at.node]
            .clone();
        for node in before {
            let at = NodeAddress { node, ..at };
            match function.nodes[node] {
                // The rules test this value, so they may already handle a time that is too short.
                Node::Branch { left, right, .. } if [left, right].contains(&register.into()) => {}
                Node::Switch(ref switch) if switch.keys.contains(&register.into()) => {}
                ref other if !self.writes(other, register) => {
                    self.follow(register.into(), at, call)
                }
                Node::Copy { from, .. } => self.follow(from, at, call),
                Node::Compute {
                    operator: Operator::Multiply | Operator::Divide,
                    left,
                    right,
                    ..
                } => match (left, right) {
                    (scaled, Operand::Constant(1..)) | (Operand::Constant(1..), scaled) => {
                        self.follow(scaled, at, call);
                    }
                    (_, zero @ Operand::Constant(0)) | (zero @ Operand::Constant(0), _) => {
                        self.follow(zero, at, call);
                    }
                    _ => {}
                },
                Node::Call { function, to, .. } => {
                    self.follow_result(function, (register.0 - to.0) as usize, at)
                }
                _ => {}
            }
        }
    }

    fn writes(&self, node: &Node, register: Register) -> bool {
        let mut writes = false;
        if !matches!(node, Node::Switch(_)) {
            node.clone().for_each_output(&self.widths, |first, count| {
                writes |= (first.0..first.0 + count as u32).contains(&register.0);
            });
        }
        writes
    }

    fn follow_result(&mut self, function: FunctionId, index: usize, call: NodeAddress) {
        for (node, each) in self.program.function(function).nodes.iter().enumerate() {
            if let Node::Return { values } = each
                && let Some(&result) = values.get(index)
            {
                self.follow(result, NodeAddress { function, node }, Some(call));
            }
        }
    }

    fn follow_argument(&mut self, RegisterValue { at, register, call }: RegisterValue) {
        let program = self.program;
        let mut calls = Vec::from_iter(call);
        if call.is_none() {
            for &function in &program.function(at.function).callers {
                calls.extend(
                    (0..program.function(function).nodes.len())
                        .map(|node| NodeAddress { function, node }),
                );
            }
        }
        for place in calls {
            if let Node::Call { function, arguments, .. } =
                &program.function(place.function).nodes[place.node]
                && *function == at.function
            {
                self.follow(arguments[register.0 as usize], place, None);
            }
        }
    }
}

fn predecessors(function: &Function) -> Vec<Vec<usize>> {
    let mut all = vec![Vec::new(); function.nodes.len() + 1];
    for (index, node) in function.nodes.iter().enumerate() {
        for next in node.successors(NodeId(index as u32)) {
            all[next.index()].push(index);
        }
    }
    all
}
