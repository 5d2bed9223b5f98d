//! What runs as nobody may not need a character, however indirectly.

use crate::base::diagnostic::Diagnostic;
use crate::base::source::Span;
use crate::engine::graph::*;
use crate::language::check::Report;

/// What a function first needs a character for.
#[derive(Clone, Copy)]
enum Need {
    Stat(VariableId),
    Condition(ConditionId),
    Modifiers,
    Me,
}

/// For each function that `roots` reach, its first need of a character.
fn needs_of(program: &Program, roots: &[FunctionId]) -> Vec<Option<(Need, Span)>> {
    let mut needs = vec![None; program.functions.len()];
    let mut pending = program.reachable_from_any(roots.iter().copied());
    while let Some(id) = pending.pop() {
        let function = program.function(id);
        if needs[id.index()].is_none() {
            needs[id.index()] = first_need(function, NodeId(0), program, &needs);
            pending.extend(function.callers.iter().filter(|_| needs[id.index()].is_some()));
        }
    }
    needs
}

/// Whether a check looks at the party, and never at whoever makes it.
pub fn is_for_the_party(callable: &Callable, program: &Program) -> bool {
    let (root, reached) = (callable.function, program.reachable_from(callable.function));
    let companies = |company: Company| {
        let mut nodes = reached.iter().flat_map(|&id| &program.function(id).nodes);
        nodes.any(|node| matches!(node, Node::Each(each) if each.company == company))
    };
    (companies(Company::Party) || companies(Company::Everyone))
        && !companies(Company::Others)
        && needs_of(program, &[root])[root.index()].is_none()
}

/// `roots` are the functions that run as nobody.
pub(super) fn check_program(program: &Program, roots: &[FunctionId], report: &mut Report) {
    let needs = needs_of(program, roots);
    for &root in roots {
        let Some((need, span)) = needs[root.index()] else { continue };
        let (what, instead) = match need {
            Need::Stat(id) => (
                format!("the stat `{}`", program.variables[id.index()].name),
                " What they all share is a `party stat`.",
            ),
            Need::Condition(id) => (
                format!("the condition `{}`", program.condition(id).name),
                " What they hold together is a `party condition`.",
            ),
            Need::Modifiers => ("`bonus(…)`".into(), ""),
            Need::Me => ("`me`".into(), ""),
        };
        let name = &program.function(root).name;
        let message = format!("`{name}` runs as nobody, but {what} needs a character");
        let help = format!("Put this inside `each party {{ … }}`, or `count(party, …)`.{instead}");
        report.add(Diagnostic::error(message).at(span).help(help));
    }
}

/// Whether the nodes from `start` on need whoever is acting.
pub(super) fn needs_actor(function: &Function, start: NodeId, program: &Program) -> bool {
    let nodes = &function.nodes[start.index()..];
    let callees = Vec::from_iter(nodes.iter().flat_map(|node| program.callees(node)));
    first_need(function, start, program, &needs_of(program, &callees)).is_some()
}

/// Looks at all from `start` on, but for what the function does as someone else.
fn first_need(
    function: &Function,
    start: NodeId,
    program: &Program,
    needs: &[Option<(Need, Span)>],
) -> Option<(Need, Span)> {
    let mut skipped_until = start.index();
    for (at, (node, &span)) in function.nodes.iter().zip(&function.spans).enumerate() {
        if at < skipped_until {
            continue;
        }
        let Description { flow, access, .. } = node.describe();
        let need = match (access, flow) {
            (Access::ActsAsOthers, Flow::Loop { exit, .. }) => {
                skipped_until = exit.index();
                None
            }
            (
                Access::ReadsVariable(variable)
                | Access::SetsVariable { variable, .. }
                | Access::AddsToVariable { variable, .. },
                _,
            ) => (program.variables[variable.index()].scope == Scope::Character)
                .then_some(Need::Stat(variable)),
            (
                Access::ReadsHeld { condition, .. }
                | Access::FindsFirstHeld(condition)
                | Access::SetsSlot { condition, .. }
                | Access::Holds { condition, .. }
                | Access::Releases(condition),
                _,
            ) => (!program.condition(condition).is_party).then_some(Need::Condition(condition)),
            (Access::ReadsModifiers(_), _) => Some(Need::Modifiers),
            // Each timer runs as its holder.
            (_, Flow::Call { function, .. }) if function == program.wait => None,
            (_, Flow::Call { function, .. }) => needs[function.index()].map(|(need, _)| need),
            _ => matches!(node, Node::Me { .. }).then_some(Need::Me),
        };
        if let Some(need) = need {
            return Some((need, span));
        }
    }
    None
}
