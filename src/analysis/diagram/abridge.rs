//! Cuts a picture down to what a drawing can hold.

use indexmap::IndexSet;

use super::{Edge, Picture, Section, Step, StepKind};
use crate::base::words::grouped;

/// The rows of one table, or lines of one `when`, that are drawn.
const ROWS: usize = 40;
/// The steps of one section that are drawn.
const STEPS: usize = 120;
const LABEL_WIDTH: usize = 36;
const LABEL_LINES: usize = 5;

impl Picture {
    /// The sections that are still called once long ones are cut short, with their labels in short
    /// lines.
    pub(super) fn abridged(&self) -> Vec<Section> {
        let mut wanted = IndexSet::from([0]);
        let mut sections = Vec::new();
        while let Some(&index) = wanted.get_index(sections.len()) {
            let mut section = shortened(&self.sections[index]);
            for step in &mut section.nodes {
                step.label = wrapped(&step.label);
                for call in &mut step.calls {
                    *call = wanted.insert_full(*call).0;
                }
            }
            for edge in &mut section.edges {
                edge.label = wrapped(&edge.label);
            }
            sections.push(section);
        }
        sections
    }
}

fn shortened(section: &Section) -> Section {
    let mut reached = vec![false; section.nodes.len()];
    reached[0] = true;
    let mut kept = IndexSet::new();
    for at in 0..section.nodes.len() {
        if reached[at] && kept.len() < STEPS {
            kept.insert(at);
            for edge in section.edges_from(at).iter().take(ROWS) {
                reached[edge.to] = true;
            }
        }
    }
    let mut nodes: Vec<Step> = kept.iter().map(|&at| section.nodes[at].clone()).collect();
    let mut edges = Vec::new();
    for (from, &at) in kept.iter().enumerate() {
        let all = section.edges_from(at);
        let drawn = all.iter().take(ROWS).filter_map(|edge| {
            Some(Edge { from, to: kept.get_index_of(&edge.to)?, ..edge.clone() })
        });
        let before = edges.len();
        edges.extend(drawn);
        let label = match all.len() - (edges.len() - before) {
            0 => continue,
            1 => all
                .iter()
                .rfind(|edge| !kept.contains(&edge.to))
                .map(|edge| edge.label.clone())
                .unwrap_or_default(),
            more => format!("{} more", grouped(more)),
        };
        let taken = all
            .iter()
            .enumerate()
            .any(|(row, edge)| edge.taken && (row >= ROWS || !kept.contains(&edge.to)));
        edges.push(Edge { from, to: kept.len(), label, taken });
    }
    if edges.iter().any(|edge| edge.to == kept.len()) {
        let label = "… not drawn; the text format has it all".into();
        let taken = edges.iter().any(|edge| edge.to == kept.len() && edge.taken);
        nodes.push(Step {
            kind: StepKind::More,
            label,
            calls: Vec::new(),
            taken,
            ..nodes[0].clone()
        });
    }
    Section { name: section.name.clone(), nodes, edges }
}

/// A few short lines, free of the characters that XML cannot hold.
pub(super) fn wrapped(label: &str) -> String {
    const LETTERS: usize = LABEL_WIDTH * (LABEL_LINES + 1);
    let is_unprintable =
        |letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}');
    let start: String = label.chars().take(LETTERS).collect();
    let printable = start.replace(is_unprintable, "?");
    let options =
        textwrap::Options::new(LABEL_WIDTH).word_splitter(textwrap::WordSplitter::NoHyphenation);
    let lines = textwrap::wrap(&printable, options);
    let is_cut = lines.len() > LABEL_LINES || start.len() < label.len();
    lines[..lines.len().min(LABEL_LINES)].join("\n") + if is_cut { "…" } else { "" }
}
