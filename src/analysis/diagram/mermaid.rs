//! A picture as a Mermaid flowchart.

use super::abridge::wrapped;
use super::{Picture, StepKind, calls};

impl Picture {
    /// For Mermaid: a subgraph for each section, and a dotted line for each call.
    pub fn to_mermaid(&self) -> String {
        let sections = self.abridged();
        let mut chart = String::from("flowchart TD\n");
        for (index, section) in sections.iter().enumerate() {
            chart += &format!(
                "  subgraph s{index} [{}]\n",
                quoted(&wrapped(&section.nodes[0].place.to_string()))
            );
            for (at, step) in section.nodes.iter().enumerate() {
                let (open, close) = match step.kind {
                    StepKind::Test | StepKind::Choose | StepKind::Loop => ("{{", "}}"),
                    StepKind::Call => ("[[", "]]"),
                    StepKind::Roll => ("[/", "/]"),
                    kind if kind.is_end() || kind == StepKind::Start => ("([", "])"),
                    _ => ("[", "]"),
                };
                chart += &format!("    s{index}n{at}{open}{}{close}\n", quoted(&step.label));
            }
            for edge in &section.edges {
                let label = if edge.label.is_empty() {
                    String::new()
                } else {
                    format!("|{}|", quoted(&edge.label))
                };
                chart += &format!("    s{index}n{} -->{label} s{index}n{}\n", edge.from, edge.to);
            }
            chart += "  end\n";
        }
        for (from, at, to) in calls(&sections) {
            chart += &format!("  s{from}n{at} -.-> s{to}n0\n");
        }
        chart
    }
}

/// Mermaid reads HTML, Markdown, icons and formulas even inside quotes, so all but plain signs
/// become entity codes.
fn quoted(text: &str) -> String {
    let mut quoted = String::from("\"");
    let mut previous = '\n';
    for letter in text.chars() {
        // These could start a Markdown list, or emphasis.
        let is_markup = match letter {
            '-' | '+' => previous == '\n',
            '.' | ')' => previous.is_ascii_digit(),
            '_' => !previous.is_alphanumeric(),
            _ => letter.is_ascii_punctuation() && !"(,?=/'!".contains(letter),
        };
        match letter {
            '\n' => quoted += "<br>",
            _ if is_markup => quoted += &format!("#{};", letter as u32),
            _ => quoted.push(letter),
        }
        previous = letter;
    }
    // An empty label is a syntax error.
    quoted + if text.is_empty() { " \"" } else { "\"" }
}
