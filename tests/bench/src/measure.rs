//! Timing, and printing what was measured.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

/// The program under test, started in `folder` with these arguments.
pub fn dreadrule(folder: &Path, arguments: &str) -> Command {
    let mut command =
        Command::new(std::env::var_os("DREADRULE").expect("start this with tests/bench/run"));
    command.current_dir(folder).args(arguments.split_whitespace());
    command
}

pub fn finish(command: &mut Command) {
    assert!(command.stdout(Stdio::null()).status().unwrap().success(), "{command:?} failed");
}

/// The median seconds of each job. They take turns, so that a busy moment falls on all alike.
pub fn medians<const N: usize>(rounds: usize, mut jobs: [&mut dyn FnMut(); N]) -> [f64; N] {
    let mut times = [(); N].map(|()| Vec::with_capacity(rounds));
    for _ in 0..rounds {
        for (job, times) in jobs.iter_mut().zip(&mut times) {
            times.push(timed(job).1);
        }
    }
    times.map(median)
}

pub fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

/// What a job gives, and its seconds.
pub fn timed<T>(job: impl FnOnce() -> T) -> (T, f64) {
    let start = Instant::now();
    (job(), start.elapsed().as_secs_f64())
}

pub fn time(seconds: f64) -> String {
    let (unit, size) = [("s", 1.0), ("ms", 1e-3), ("µs", 1e-6)]
        .into_iter()
        .find(|unit| seconds >= unit.1)
        .unwrap_or(("ns", 1e-9));
    format!("{:.2} {unit}", seconds / size)
}

/// A row for a time that may be at most `goal` times its yardstick's.
pub fn at_most(work: &str, ours: f64, yardstick: &str, theirs: f64, goal: f64) {
    let ratio = ours / theirs;
    row(
        work,
        ours,
        yardstick,
        theirs,
        &format!("{ratio:.2}x as long, at most {goal}x: {}", verdict(ratio <= goal)),
    );
}

/// A row for work that should be at least `goal` times as fast as its peer's, if it has a goal.
pub fn faster(work: &str, ours: f64, peer: &str, theirs: f64, goal: Option<f64>) {
    let ratio = theirs / ours;
    let goal = goal
        .map(|goal| format!(", at least {goal}x: {}", verdict(ratio >= goal)))
        .unwrap_or_default();
    row(work, ours, peer, theirs, &format!("{ratio:.2}x as fast{goal}"));
}

fn verdict(met: bool) -> &'static str {
    if met { "met" } else { "MISSED" }
}

fn row(work: &str, ours: f64, other: &str, theirs: f64, comparison: &str) {
    println!("  {work:44} {:>10} | {other:24} {:>10} | {comparison}", time(ours), time(theirs));
}
