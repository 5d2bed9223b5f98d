//! Foundry VTT's tables as YAML, in which the sources of its packs are kept.

use saphyr_parser::{Event, Parser, ScalarStyle};
use serde_json::Value;

use super::foundry;
use crate::authoring::import::findings::Findings;
use crate::authoring::import::pattern;
use crate::base::limits;

/// The field in which a mapping keeps its line.
const LINE: &str = "\0";

pub fn recognises(text: &str, ending: &str) -> bool {
    let has_field = |field: &regex::Regex| field.is_match(text);
    matches!(ending, "yaml" | "yml")
        || ending != "md"
            && text.contains("results:")
            && has_field(pattern!(r"(?m)^results:\s*$"))
            && has_field(pattern!("(?m)^name: "))
}

pub fn read(text: &str, findings: &mut Findings) {
    let documents = match documents(text) {
        Ok(documents) => documents,
        Err((line, problem)) => {
            let message = format!("This is not YAML that can be read: {problem}");
            return findings.error(line, message, "Export the table from Foundry again.");
        }
    };
    let line = |value: &Value| value[LINE].as_u64().unwrap_or(1) as usize;
    let items = |document| if let Value::Array(items) = document { items } else { vec![document] };
    for mut document in documents.into_iter().flat_map(items) {
        match document.get_mut("results").map(Value::take) {
            Some(Value::Array(results)) => {
                let results = results.into_iter().map(|result| (line(&result), result)).collect();
                foundry::table(line(&document), &document, results, findings);
            }
            _ => findings.left_out(line(&document), foundry::NOT_A_TABLE),
        }
    }
}

/// Every scalar is text, or null. A mistake comes with its line.
fn documents(text: &str) -> Result<Vec<Value>, (usize, String)> {
    // Each collection that is open, with the name that waits for its value.
    let mut open: Vec<(Value, Option<String>)> = Vec::new();
    let mut documents = Vec::new();
    for event in Parser::new_from_str(text) {
        let (event, span) = event.map_err(|error| (error.marker().line(), error.info().into()))?;
        let line = span.start.line();
        let value = match event {
            _ if open.len() > limits::NESTING => {
                return Err((line, "it is nested too deeply".into()));
            }
            Event::SequenceStart(..) => {
                open.push((Value::Array(Vec::new()), None));
                continue;
            }
            Event::MappingStart(..) => {
                open.push((Value::from_iter([(LINE, line)]), None));
                continue;
            }
            Event::SequenceEnd | Event::MappingEnd => open.pop().unwrap_or_default().0,
            Event::Scalar(text, ScalarStyle::Plain, ..) if matches!(&*text, "null" | "~") => {
                Value::Null
            }
            Event::Scalar(text, ..) => Value::String(text.into()),
            Event::Alias(_) => return Err((line, "it repeats a part by an alias".into())),
            _ => continue,
        };
        match open.last_mut() {
            None => documents.push(value),
            Some((Value::Array(items), _)) => items.push(value),
            Some((fields, name)) => match name.take() {
                Some(name) => fields[name] = value,
                None => *name = Some(value.as_str().unwrap_or_default().into()),
            },
        }
    }
    Ok(documents)
}
