//! The GM's screen in Chromium, on a campaign of 100,000 entries.

use std::process::{Command, Stdio};

use crate::campaign::fill;
use crate::measure::at_most;

const SCRIPT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../src/app/page/e2e/speed.mjs");

pub fn page() {
    let scratch = tempfile::tempdir().unwrap();
    fill(scratch.path(), 100_000);
    let mut node = Command::new("node");
    let output = node
        .arg(SCRIPT)
        .arg(scratch.path())
        .arg("100000")
        .stderr(Stdio::inherit())
        .output()
        .unwrap();
    assert!(output.status.success(), "{node:?} failed");
    let printed = String::from_utf8(output.stdout).unwrap();
    let goals = [
        ("the table is ready", 0.3),
        ("a roll for 12 shows", 0.05),
        ("the workshop's odds follow an edit", 0.1),
    ];
    for ((work, goal), seconds) in goals.into_iter().zip(printed.split_whitespace()) {
        at_most(work, seconds.parse().unwrap(), "the goal", goal, 1.0);
    }
}
