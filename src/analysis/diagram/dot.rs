//! A picture in the DOT language of Graphviz.

use super::abridge::wrapped;
use super::{Picture, StepKind, calls};

impl Picture {
    /// For Graphviz: a cluster for each section, and a dashed line for each call.
    pub fn to_dot(&self) -> String {
        let sections = self.abridged();
        let mut dot = format!("digraph {} {{\n", quoted(&wrapped(&self.name)));
        dot += "  graph [fontname=Helvetica, fontsize=10, color=gray70]\n";
        dot += "  node [fontname=Helvetica, fontsize=11, shape=box, style=filled]\n";
        dot += "  edge [fontname=Helvetica, fontsize=10]\n";
        for (index, section) in sections.iter().enumerate() {
            let place = quoted(&wrapped(&section.nodes[0].place.to_string()));
            dot += &format!("  subgraph cluster_{index} {{\n    label={place}\n");
            for (at, step) in section.nodes.iter().enumerate() {
                let shape = match step.kind {
                    StepKind::Test | StepKind::Choose | StepKind::Loop => ", shape=hexagon",
                    StepKind::Say => ", shape=note",
                    kind if kind.is_end() || kind == StepKind::Start => {
                        ", style=\"filled,rounded\""
                    }
                    _ => "",
                };
                let (label, colour) = (quoted(&step.label), step.kind.colour());
                dot +=
                    &format!("    s{index}n{at} [label={label}, fillcolor=\"{colour}\"{shape}]\n");
            }
            for edge in &section.edges {
                let label = if edge.label.is_empty() {
                    String::new()
                } else {
                    format!(" [label={}]", quoted(&edge.label))
                };
                dot += &format!("    s{index}n{} -> s{index}n{}{label}\n", edge.from, edge.to);
            }
            dot += "  }\n";
        }
        for (from, at, to) in calls(&sections) {
            dot += &format!("  s{from}n{at} -> s{to}n0 [style=dashed, color=gray50]\n");
        }
        dot + "}\n"
    }
}

/// Graphviz reads backslash escapes and HTML entities in a label.
fn quoted(text: &str) -> String {
    format!(
        "\"{}\"",
        text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;").replace('\n', "\\n")
    )
}
