//! Diagnostics after an edit, through the protocol; and `import` and `fmt` as their input grows.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::Stdio;

use serde_json::{Value, json};

use crate::language::table;
use crate::measure::{at_most, dreadrule, finish, medians};

const LINES: usize = 2000;

pub fn editor() {
    diagnostics("2,000 lines of checks, tables and tests", &homebrew(LINES));
    diagnostics("a table of 2,000 rows", &table(LINES));
    growth("import", "md", |rows| {
        let rows_text: String =
            (1..=rows).map(|row| format!("| {row} | Entry {row} with 2d4 wolves |\n")).collect();
        format!("| d{rows} | Omen |\n|---|---|\n{rows_text}")
    });
    growth("fmt", "rule", table);
}

/// A variant of about so many lines.
pub fn homebrew(lines: usize) -> String {
    let section = |n: usize| {
        format!(
            "# Peril {n}.
stat strain_{n}: 0-10 = 0
table omen_{n}(roll = 2d6) -> text {{
  | 2-5  | A crow watches.      |
  | 6-8  | {{1d4}} wolves follow. |
  | 9-12 | The road is quiet.   |
}}
condition marked_{n}(depth: 1+ = 1) {{
  lasts 1d4 hours
}}
check peril_{n}(dc: number = 12) -> flag {{
  let total = d20 + will - strain_{n}
  if total >= dc {{ result yes }}
  gain marked_{n}(2)
  say omen_{n}()
  result no
}}
test \"peril {n}\" {{
  expect peril_{n}(-99)
}}
"
        )
    };
    let count = lines / section(0).lines().count();
    format!("use ravenloft\n{}", (0..count).map(section).collect::<String>())
}

/// Makes and mends a mistake by turns, and waits each time for the diagnostics of that version.
fn diagnostics(what: &str, text: &str) {
    let folder = tempfile::tempdir().unwrap();
    let mut server = dreadrule(folder.path(), "lsp")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let (mut input, mut output) =
        (server.stdin.take().unwrap(), BufReader::new(server.stdout.take().unwrap()));
    let mut send = |message: Value| {
        let body = message.to_string();
        input
            .write_all(format!("Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes())
            .unwrap();
    };
    let mut problems_in = |version: usize| loop {
        let header: Vec<_> =
            (&mut output).lines().map(Result::unwrap).take_while(|line| !line.is_empty()).collect();
        let length = header[0].strip_prefix("Content-Length: ").unwrap().parse().unwrap();
        let message: Value = serde_json::from_reader((&mut output).take(length)).unwrap();
        if message["params"]["version"] == version {
            break message["params"]["diagnostics"].as_array().unwrap().len();
        }
    };
    let uri = format!("file://{}/game.rule", folder.path().display());
    let text = format!("stat probe = 1\n{text}");
    send(json!({ "id": 1, "method": "initialize", "params": { "capabilities": {} } }));
    let document = json!({ "uri": uri, "languageId": "dreadrule", "version": 0, "text": text });
    send(json!({ "method": "textDocument/didOpen", "params": { "textDocument": document } }));
    assert_eq!(problems_in(0), 0);
    let mut version = 0;
    let mut edit = || {
        version += 1;
        let at = |character: u32| json!({ "line": 0, "character": character });
        let range = json!({ "start": at(13), "end": at(14) });
        let changes = json!([{ "range": range, "text": (["1", "q"][version % 2]) }]);
        let document = json!({ "uri": uri, "version": version });
        let params = json!({ "textDocument": document, "contentChanges": changes });
        send(json!({ "method": "textDocument/didChange", "params": params }));
        assert_eq!(problems_in(version) > 0, version % 2 == 1);
    };
    let [ours] = medians(200, [&mut edit]);
    at_most(what, ours, "the goal", 0.020, 1.0);
    send(json!({ "id": 2, "method": "shutdown" }));
    send(json!({ "method": "exit" }));
    assert!(server.wait().unwrap().success());
}

/// The file is written afresh each time, since `fmt` changes it.
fn growth(command: &str, ending: &str, text: fn(usize) -> String) {
    let folder = tempfile::tempdir().unwrap();
    let [small, large] = [10_000, 100_000].map(text);
    let run = |text: &str| {
        std::fs::write(folder.path().join("big").with_extension(ending), text).unwrap();
        finish(dreadrule(folder.path(), &format!("{command} big.{ending}")).stderr(Stdio::null()));
    };
    let [ours, tenth] = medians(7, [&mut || run(&large), &mut || run(&small)]);
    at_most(&format!("{command} of 100,000 rows"), ours, "10 x one of 10,000", 10.0 * tenth, 1.5);
}
