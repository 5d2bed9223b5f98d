//! Every command as a whole process, on input of the usual size and on ten times that.

use std::fs;
use std::process::Stdio;

use crate::campaign::fill;
use crate::editor::homebrew;
use crate::measure::{dreadrule, finish, medians, time};

const LINES: &[&str] = &[
    "roll home.rule peril_1",
    "odds home.rule peril_1 dc=5..25",
    "simulate home.rule peril_1 --times 10",
    "diff home.rule home.rule horror dc=20",
    "lint home.rule",
    "test home.rule",
    "fmt home.rule",
    "show home.rule",
    "graph home.rule horror --format svg",
    "export home.rule --format html",
    "export home.rule --format foundry",
    "export home.rule --format roll20",
    "import tables.md",
    "init made.rule --from home.rule",
    "new made home.rule",
    "play night status",
    "play night roll horror party dc=20",
    "play night odds horror party dc=20",
    "play night wait 30 days",
    "play night log",
    "play night amend 20 roll horror Hero7:2 dc=30",
    "play night undo",
    "export night",
];

pub fn commands() {
    let folders = [1, 10].map(|scale| {
        let folder = tempfile::tempdir().unwrap();
        let path = |name: &str| folder.path().join(name);
        fs::write(path("home.rule"), homebrew(200 * scale)).unwrap();
        let rows: String =
            (1..=20).map(|row| format!("| {row} | Entry {row} with [[2d4]] wolves |\n")).collect();
        let tables = (0..5 * scale)
            .map(|table| format!("# Omens {table}\n\n| d20 | Omen |\n|---|---|\n{rows}\n"));
        fs::write(path("tables.md"), String::from_iter(tables)).unwrap();
        fill(folder.path(), 500 * scale);
        fs::rename(path(&(500 * scale).to_string()), path("night")).unwrap();
        folder
    });
    println!("  {:48} {:>10} {:>10}", "200 lines, 100 rows, 500 entries", "usual", "ten times");
    for line in LINES {
        let [mut usual, mut large] = folders.each_ref().map(|folder| {
            move || {
                for made in ["made", "made.rule"] {
                    _ = fs::remove_file(folder.path().join(made));
                }
                finish(dreadrule(folder.path(), line).stderr(Stdio::null()));
            }
        });
        let [usual, large] = medians(9, [&mut usual, &mut large]).map(time);
        println!("  {line:48} {usual:>10} {large:>10}");
    }
}
