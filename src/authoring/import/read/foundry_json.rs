//! Foundry VTT's tables as JSON: alone, in an array or a wrapper, or one on each line.

use indexmap::IndexMap;
use serde_json::Value;
use serde_json::value::RawValue;

use super::{LineNumbers, foundry};
use crate::authoring::import::findings::Findings;
use crate::authoring::import::pattern;

/// How deep in other JSON a table is looked for.
const DEEPEST: usize = 4;

pub fn recognises(text: &str, ending: &str) -> bool {
    ending == "json" || pattern!(r#"^\s*(?:```\w*\s*)?(?:\[\s*)?\{\s*""#).is_match(text)
}

pub fn read(text: &str, findings: &mut Findings) {
    // Chat programs put a fence around what is pasted. Its line ends stay, so that line numbers
    // hold.
    let text = &*pattern!(r"(?m)^```\w*$").replace_all(text, "");
    let mut reader = FoundryReader { text, lines: LineNumbers::of(text), findings };
    for document in serde_json::Deserializer::from_str(text).into_iter::<&RawValue>() {
        match document {
            Ok(document) => reader.search(document, 0, true),
            Err(error) => {
                let message = format!("This is not whole JSON: {error}");
                return reader.findings.error(
                    error.line(),
                    message,
                    "Export the table from Foundry again.",
                );
            }
        }
    }
}

/// Values stay raw until they are needed, because only a raw one shows where it is in the text.
struct FoundryReader<'a> {
    text: &'a str,
    lines: LineNumbers,
    findings: &'a mut Findings,
}

type Fields<'a> = IndexMap<String, &'a RawValue>;

fn parsed<'a, T: serde::Deserialize<'a>>(raw: &'a RawValue) -> Option<T> {
    serde_json::from_str(raw.get()).ok()
}

impl FoundryReader<'_> {
    fn line(&self, raw: &RawValue) -> usize {
        self.lines.at(raw.get().as_ptr().addr() - self.text.as_ptr().addr())
    }

    fn search(&mut self, raw: &RawValue, depth: usize, is_document: bool) {
        if depth > DEEPEST {
            return;
        }
        if let Some(items) = parsed::<Vec<&RawValue>>(raw) {
            for item in items {
                self.search(item, depth + 1, is_document);
            }
            return;
        }
        let Some(fields) = parsed::<Fields>(raw) else { return };
        if let Some(results) =
            fields.get("results").and_then(|results| parsed::<Vec<&RawValue>>(results))
        {
            return self.table(self.line(raw), &fields, &results);
        }
        let known = self.findings.tables.len();
        for value in fields.values() {
            self.search(value, depth + 1, false);
        }
        if is_document && self.findings.tables.len() == known {
            self.findings.left_out(self.line(raw), foundry::NOT_A_TABLE);
        }
    }

    fn table(&mut self, line: usize, fields: &Fields, results: &[&RawValue]) {
        let value = |raw| parsed::<Value>(raw).unwrap_or_default();
        let fields = fields.iter().filter(|(name, _)| *name != "results");
        let fields = fields.map(|(name, raw)| (name.clone(), value(raw))).collect();
        let results = results.iter().map(|raw| (self.line(raw), value(raw))).collect();
        foundry::table(line, &Value::Object(fields), results, self.findings);
    }
}
