//! Finding what a GM has given that the rules have no use for.

use rustc_hash::FxHashSet;

use super::{Call, Rules};
use crate::base::words::{spoken, typed_key};
use crate::engine::graph::*;

/// Whether the rules ask for a modifier.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Asked {
    Never,
    /// Only if a GM rolls one of their rules by itself, with that target.
    ByNoCheck,
    /// Wherever its target is asked for, its type is left out.
    WithoutItsType,
    Yes,
}

impl Rules {
    /// Whether a modifier of this type and to these targets can ever count. With no targets, it
    /// applies to all.
    pub(crate) fn asks_for(&self, kind: i64, targets: &[i64]) -> Asked {
        let program = &*self.program;
        let functions = program
            .functions
            .iter()
            .zip(0..)
            .map(|(function, id)| (Some(FunctionId(id)), function));
        let all = Reach { program, functions: functions.collect() };
        let is_entry = |function: &Function| {
            function.role != Role::Callable(CallableKind::Rule) || function.callers.is_empty()
        };
        if all.asks_with_entries(kind, targets, is_entry) {
            Asked::Yes
        } else if all.asks_with_entries(NONE, targets, is_entry) {
            Asked::WithoutItsType
        } else if all.asks_with_entries(NONE, targets, |_| true) {
            Asked::ByNoCheck
        } else {
            Asked::Never
        }
    }
}

/// The compiled parts of one call or question, and all that they may run.
pub(crate) struct Reach<'a> {
    program: &'a Program,
    /// Those that were typed have no id.
    functions: Vec<(Option<FunctionId>, &'a Function)>,
}

impl<'a> Reach<'a> {
    pub fn of(program: &'a Program, scripts: &[&'a Function]) -> Self {
        let called =
            scripts.iter().flat_map(|script| &script.nodes).flat_map(|node| program.callees(node));
        let reached = program
            .reachable_from_any(called)
            .into_iter()
            // It looks at a stat only to see whether that was given. Its defaults are readers.
            .filter(|&id| Some(id) != program.join)
            .map(|id| (Some(id), program.function(id)));
        Self {
            program,
            functions: scripts.iter().map(|&script| (None, script)).chain(reached).collect(),
        }
    }

    fn nodes(&self) -> impl Iterator<Item = &'a Node> + '_ {
        self.functions.iter().flat_map(|(_, function)| &function.nodes)
    }

    /// Each node, with the place in `functions` of the one that has it.
    fn placed_nodes(&self) -> impl Iterator<Item = (usize, &'a Node)> + '_ {
        let functions = self.functions.iter().enumerate();
        functions
            .flat_map(|(place, (_, function))| function.nodes.iter().map(move |node| (place, node)))
    }

    /// A sentence for each stat or option that `call` sets and nothing reads.
    pub fn unread_values(&self, call: &Call, callable: Option<&Callable>) -> Vec<String> {
        let is_parameter =
            |key: &str| callable.is_some_and(|it| it.parameters.iter().any(|own| own.key == key));
        let mut sentences = Vec::new();
        for (name, _) in &call.values {
            let key = typed_key(name);
            let Some((index, _, declared)) = self.program.variables.get_full(&key) else {
                continue;
            };
            let reads = |node: &Node| {
                let (Node::Load { variable, .. } | Node::Increase { variable, .. }) = node else {
                    return false;
                };
                variable.index() == index
            };
            if !is_parameter(&key) && !self.nodes().any(reads) && !self.is_read_by_labels(reads) {
                sentences.push(format!(
                    "`{}` is not used: nothing in {} reads it.",
                    declared.name,
                    spoken(&call.what)
                ));
            }
        }
        sentences
    }

    /// Labels and the calendar are worked out beside the run, so they are not among what it calls.
    fn is_read_by_labels(&self, reads: impl Fn(&Node) -> bool) -> bool {
        let gained = self.nodes().filter_map(|node| match node {
            Node::Hold { condition, .. } => self.program.condition(*condition).shown,
            _ => None,
        });
        let labels = self.program.reachable_from_any(gained.chain(self.program.calendar));
        labels.into_iter().flat_map(|id| &self.program.function(id).nodes).any(reads)
    }

    /// Whether anything here may ask for a modifier of this type and to these targets.
    pub fn asks_for(&self, kind: i64, targets: &[i64]) -> bool {
        self.asks_with_entries(kind, targets, |function| {
            !matches!(function.role, Role::Callable(_))
        })
    }

    /// A parameter stands for what its callers pass, or for any target if its function `is_entry`.
    fn asks_with_entries(
        &self,
        kind: i64,
        targets: &[i64],
        is_entry: impl Fn(&Function) -> bool,
    ) -> bool {
        let mut pending = Vec::new();
        for (place, node) in self.placed_nodes() {
            if let Node::Bonus(bonus) = node
                && !bonus.without.contains(&kind)
            {
                pending.extend(bonus.targets.iter().map(|&target| (place, target)));
            }
        }
        if targets.is_empty() {
            return !pending.is_empty();
        }
        let mut followed = FxHashSet::default();
        while let Some((place, operand)) = pending.pop() {
            let (id, own) = self.functions[place];
            let register = match operand {
                Operand::Constant(target) if targets.contains(&target) => return true,
                Operand::Register(register) if followed.insert((place, register)) => register,
                _ => continue,
            };
            let is_set = own
                .nodes
                .iter()
                .any(|node| matches!(node, Node::Copy { to, .. } if *to == register));
            if register.index() >= own.parameters.len() || is_set || is_entry(own) {
                return true;
            }
            for (caller, node) in self.placed_nodes() {
                if let Node::Call { function, arguments, .. } = node
                    && Some(*function) == id
                {
                    pending.push((caller, arguments[register.index()]));
                }
            }
        }
        false
    }
}

/// Says that a modifier, spelled as it was typed, played no part.
pub(crate) fn idle_bonus(typed: &str) -> String {
    format!("The bonus `{typed}` does not count: nothing here asks for it with `bonus(…)`.")
}

impl Node {
    /// Whether it looks at a stat, an option, a held condition or who is there.
    pub(crate) fn reads_state(&self) -> bool {
        matches!(
            self,
            Node::Load { .. }
                | Node::Has { .. }
                | Node::Read { .. }
                | Node::Bonus(_)
                | Node::Each(_)
                | Node::EachHeld(_)
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A campaign shows the players a typed roll only if it reads nothing.
    #[test]
    fn counting_characters_or_conditions_reads_the_state() {
        for (result, reads) in [("count(npcs)", true), ("count(curse)", true), ("d6", false)] {
            let text = format!("condition curse\nrule r -> number {{ result {result} }}");
            let rules = Rules::from_text(&text).unwrap();
            let function = rules.program.function(rules.callable("r").unwrap().function);
            assert_eq!(function.nodes.iter().any(Node::reads_state), reads, "{result}");
        }
    }
}
