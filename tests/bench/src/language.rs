//! Starting up, and compiling.

use std::path::Path;
use std::process::Command;

use crate::measure::{at_most, dreadrule, finish, medians};

pub fn start() {
    let mut empty = Command::new(std::env::current_exe().unwrap().with_file_name("empty"));
    empty.current_dir(".");
    for line in [
        "roll ravenloft horror dc=20 will=4",
        "roll legacy fear class=wizard level=7",
        "roll 4d6kh3+2",
    ] {
        let mut roll = dreadrule(Path::new("."), line);
        let [ours, theirs] = medians(1000, [&mut || finish(&mut roll), &mut || finish(&mut empty)]);
        at_most(line, ours, "an empty Rust program", theirs, 3.0);
    }
}

/// A text table with bands, and a hole in every tenth row.
pub fn table(rows: usize) -> String {
    let row = |row: usize| {
        format!(
            "  | {}-{} | Entry {row}{} |\n",
            2 * row + 1,
            2 * row + 2,
            if row.is_multiple_of(10) { " with {2d4} wolves" } else { "" }
        )
    };
    format!(
        "table big(roll = d{}) -> text {{\n{}}}\n",
        2 * rows,
        (0..rows).map(row).collect::<String>()
    )
}

pub fn compile() {
    let [small, large] = [10_000, 100_000].map(table);
    let compile = |text: &str| drop(dreadrule::Rules::from_text(text).unwrap());
    let [ours, tenth] = medians(9, [&mut || compile(&large), &mut || compile(&small)]);
    at_most("a table of 100,000 rows", ours, "10 x one of 10,000", 10.0 * tenth, 1.5);
}
