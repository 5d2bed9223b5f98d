//! `dreadrule test`.

use super::arguments::Several;
use super::disk::Disk;
use super::failure::{Failure, Outcome};
use super::output::{BAD, GOOD, Out, PLAIN, STRONG};
use crate::game::TestResult;

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  dreadrule test mine.rule\n  dreadrule test ravenloft --with madness"
)]
pub struct Arguments {
    #[command(flatten)]
    rules: Several,
}

pub fn run(arguments: &Arguments, out: &mut Out) -> Outcome {
    let mut tests: Vec<TestResult> = Vec::new();
    for selection in arguments.rules.selections() {
        let known: Vec<String> =
            tests.chunk_by(|a, b| a.file == b.file).map(|file| file[0].file.clone()).collect();
        tests.extend(
            crate::game::test(&selection, &Disk)?
                .into_iter()
                .filter(|test| !known.contains(&test.file)),
        );
    }
    let passed = tests.iter().filter(|test| test.passed).count();
    let failed = tests.len() - passed;
    if out.json {
        out.data(&serde_json::json!({ "passed": passed, "failed": failed, "tests": tests }));
    } else {
        for file in tests.chunk_by(|a, b| a.file == b.file) {
            out.line(STRONG, &file[0].file);
            for test in file {
                out.put(
                    if test.passed { GOOD } else { BAD },
                    if test.passed { "  ok    " } else { "  FAIL  " },
                );
                out.line(PLAIN, &test.name);
            }
        }
        for test in &tests {
            out.problems(&test.problems);
        }
        out.line(if failed > 0 { BAD } else { GOOD }, &format!("{passed} passed, {failed} failed"));
    }
    if failed > 0 { Err(Failure::Reported) } else { Ok(()) }
}
