//! A picture as numbered lines.

use super::{Picture, Section, StepKind};
use crate::base::words::joined;

impl Picture {
    /// Every step, as numbered lines. A step leads to the next one unless it says otherwise.
    pub fn to_text(&self) -> String {
        joined(self.sections.iter().map(lines), "\n")
    }
}

fn lines(section: &Section) -> String {
    let steps = &section.nodes;
    let mut arrivals = vec![0; steps.len()];
    for edge in &section.edges {
        arrivals[edge.to] += 1;
    }
    // An ending is written on the way that leads to it, so that a table reads as its rows.
    let mut inline = vec![false; steps.len()];
    for edge in section.edges.iter().filter(|edge| !edge.label.is_empty()) {
        inline[edge.to] = arrivals[edge.to] == 1 && section.edges_from(edge.to).is_empty();
    }
    let listed: Vec<usize> = (0..steps.len()).filter(|&at| !inline[at]).collect();
    let number = |at: usize| listed.partition_point(|&other| other < at);
    let margin = listed.len().to_string().len() + 2;

    let mut text = format!("{}  [{}]\n", steps[0].label, steps[0].place);
    for (own, &at) in listed.iter().enumerate() {
        if steps[at].kind != StepKind::Start {
            text += &format!("{own:margin$}  {}\n", steps[at].label);
        }
        let edges = section.edges_from(at);
        let width = edges.iter().map(|edge| edge.label.chars().count()).max().unwrap_or(0).min(32);
        for edge in edges {
            let to = match number(edge.to) {
                _ if inline[edge.to] => steps[edge.to].label.clone(),
                next if next == own + 1 && edge.label.is_empty() => continue,
                earlier if earlier <= own => format!("back to step {earlier}"),
                later => format!("step {later}"),
            };
            let label = if edge.label.is_empty() { "then" } else { &edge.label };
            text += &format!("{:margin$}    {label:width$} -> {to}\n", "");
        }
    }
    text
}
