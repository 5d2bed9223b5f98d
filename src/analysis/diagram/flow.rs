//! Joins a function's steps to one another, across the nodes that are not shown.

use indexmap::IndexMap;

use super::{Edge, Step, StepKind};

/// Each way on from a node: its label, and the node that it leads to.
pub(super) type Ways = Vec<(String, usize)>;

/// What one node of the graph comes to.
pub(super) enum Shown {
    Step(Step, Ways),
    /// It is not shown, and leads to this node.
    Hidden(usize),
}

/// The steps that can be reached from `start`, and their edges.
pub(super) fn connect(start: Step, mut nodes_shown: Vec<Shown>) -> (Vec<Step>, Vec<Edge>) {
    // From the end, so that every jump finds its landing known; one that closes a loop lands on its
    // head.
    let mut landing: Vec<usize> = (0..=nodes_shown.len()).collect();
    for at in (0..nodes_shown.len()).rev() {
        let (earlier, later) = nodes_shown.split_at_mut(at + 1);
        match &mut earlier[at] {
            Shown::Hidden(to) => landing[at] = landing[*to],
            Shown::Step(step, ways) => {
                for way in ways.iter_mut() {
                    way.1 = landing[way.1];
                }
                let (StepKind::Test, &[(_, yes), (_, no)]) = (step.kind, &ways[..]) else {
                    continue;
                };
                // A row with several keys is one question, though each key has a test.
                let following = yes.checked_sub(at + 1).and_then(|ahead| later.get(ahead));
                let asked_again = if let Some(Shown::Step(other, ways)) = following {
                    other.kind == StepKind::Test && other.place == step.place && ways[1].1 == no
                } else {
                    false
                };
                // A test that only picks a value is in the text of the step that uses the value.
                if yes == no || asked_again {
                    landing[at] = yes;
                }
            }
        }
    }

    let mut reached = vec![false; landing.len()];
    let mut numbers = vec![None; landing.len()];
    reached[landing[0]] = true;
    let mut steps = vec![start];
    let mut edges = vec![Edge::new(0, landing[0], String::new())];
    for (at, shown) in nodes_shown.into_iter().enumerate() {
        let (true, Shown::Step(step, ways)) = (reached[at], shown) else { continue };
        let mut labels: IndexMap<usize, Vec<String>> = IndexMap::new();
        for (label, to) in ways {
            reached[to] = true;
            labels.entry(to).or_default().push(label);
        }
        edges.extend(
            labels.into_iter().map(|(to, labels)| Edge::new(steps.len(), to, labels.join("; "))),
        );
        numbers[at] = Some(steps.len());
        steps.push(Step { node: Some(at), ..step });
    }
    (steps, renumbered(edges, &numbers))
}

/// The edges whose ends have a number, leading to that.
fn renumbered(edges: Vec<Edge>, numbers: &[Option<usize>]) -> Vec<Edge> {
    edges.into_iter().filter_map(|edge| Some(Edge { to: numbers[edge.to]?, ..edge })).collect()
}
