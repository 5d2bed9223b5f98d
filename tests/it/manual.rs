//! The examples in the README and under `docs/` are run, each page in a sandbox of its own.
//!
//! - A `rule` block must lint without a warning and pass its tests; a `rule broken` block must not
//!   lint. A first line such as `# gentle.rule` saves it for the blocks below.
//! - A `console` block is played as a session is, and must show what is printed. `...` skips lines.
//! - In an `sh` block, each `cargo run` line must succeed.
//!
//! `UPDATE_MANUAL=1 cargo test --test it manual` rewrites the outputs that differ.

use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

use crate::sandbox::{Sandbox, is_input};

fn pages_under(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let files =
        entries.flat_map(|path| if path.is_dir() { pages_under(&path) } else { vec![path] });
    files.filter(|path| path.extension().is_some_and(|ending| ending == "md")).collect()
}

/// Each fenced block's language, and where its lines are.
fn blocks(page: &str) -> impl Iterator<Item = (String, Range<usize>)> {
    Parser::new(page).into_offset_iter().filter_map(|(event, whole)| {
        let Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(language))) = event else {
            return None;
        };
        let fenced = page[whole.clone()].trim_end();
        Some((
            language.to_string(),
            whole.start + fenced.find('\n')? + 1..whole.start + fenced.rfind('\n')? + 1,
        ))
    })
}

fn fits(shown: &[&str], printed: &[&str]) -> bool {
    match shown {
        [] => printed.is_empty(),
        ["...", rest @ ..] => (0..=printed.len()).any(|skipped| fits(rest, &printed[skipped..])),
        [line, rest @ ..] => printed.first() == Some(line) && fits(rest, &printed[1..]),
    }
}

/// The block as it should read.
fn replayed(block: &str, sandbox: &Sandbox) -> String {
    let lines: Vec<&str> = block.lines().collect();
    let mut right = Vec::new();
    for exchange in lines.chunk_by(|_, next| !next.starts_with("$ ")) {
        let (asked, shown) =
            exchange.split_at(1 + exchange[1..].iter().take_while(|line| is_input(line)).count());
        let answer = sandbox.answer(asked[0], &asked[1..].join("\n"));
        let answer =
            answer.unwrap_or_else(|| panic!("`{}` is not a command that can be played", asked[0]));
        let printed: Vec<&str> = answer.lines().collect();
        let output = if fits(shown, &printed) { shown } else { &printed };
        right.extend(asked.iter().chain(output).map(|line| format!("{line}\n")));
    }
    right.concat()
}

/// Saves a block of rules, and gives its file's name.
fn save<'a>(block: &'a str, sandbox: &Sandbox) -> &'a str {
    let named = block
        .lines()
        .next()
        .and_then(|line| line.strip_prefix("# "))
        .filter(|name| name.ends_with(".rule"));
    let name = named.unwrap_or("example.rule");
    sandbox.write(name, block);
    name
}

/// What goes wrong with a block that shows no output.
fn fault(language: &str, block: &str, sandbox: &Sandbox) -> Option<String> {
    let failure = |line: &str| {
        let ran = sandbox.run(line);
        (ran.status != 0 || !ran.stderr.is_empty()).then(|| ran.transcript())
    };
    match language {
        "rule" => {
            let name = save(block, sandbox);
            failure(&format!("lint {name}")).or_else(|| failure(&format!("test {name}")))
        }
        "rule broken" => {
            let name = save(block, sandbox);
            failure(&format!("lint {name}")).is_none().then(|| "It has no mistake.".into())
        }
        "sh" => block
            .lines()
            .filter_map(|line| line.strip_prefix("cargo run --release -- "))
            .find_map(failure),
        _ => None,
    }
}

fn play(path: &Path, update: bool) -> Vec<String> {
    let (page, sandbox) = (fs::read_to_string(path).unwrap(), Sandbox::new());
    let (mut faults, mut corrections) = (Vec::new(), Vec::new());
    for (language, lines) in blocks(&page) {
        let (block, place) = (&page[lines.clone()], page[..lines.start].lines().count());
        let mut report = |fault| faults.push(format!("{}:{place}\n{fault}", path.display()));
        match (language == "console").then(|| replayed(block, &sandbox)) {
            Some(right) if right == block => {}
            Some(right) if update => corrections.push((lines, right)),
            Some(right) => {
                report(format!("It should read as follows (UPDATE_MANUAL=1 rewrites it):\n{right}"))
            }
            None => {
                if let Some(fault) = fault(&language, block, &sandbox) {
                    report(fault);
                }
            }
        }
    }
    if !corrections.is_empty() {
        let mut corrected = page.clone();
        for (lines, right) in corrections.into_iter().rev() {
            corrected.replace_range(lines, &right);
        }
        fs::write(path, corrected).unwrap();
    }
    faults
}

#[test]
fn examples_run_as_shown() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let pages = [vec![root.join("README.md")], pages_under(&root.join("docs"))].concat();
    let update = std::env::var_os("UPDATE_MANUAL").is_some();
    let faults: Vec<String> = pages.iter().flat_map(|page| play(page, update)).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn a_wrong_example_is_caught() {
    let sandbox = Sandbox::new();
    let page = "```rule\ntest \"t\" { expect d6 == 7 }\n```\n\n```console\n\
                $ dreadrule roll d6 --dice 4\nd6: 5\n...\n```\n";
    sandbox.write("page.md", page);
    assert_eq!(play(&sandbox.path("page.md"), false).len(), 2);
    play(&sandbox.path("page.md"), true);
    assert_eq!(play(&sandbox.path("page.md"), false).len(), 1);
}
