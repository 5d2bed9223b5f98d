//! Every command as a whole process, on input of the usual size and on ten times that.

use std::fs;
use std::path::Path;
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
    "import tables.html",
    "import tables.yml",
    "import vault",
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
        write_tables(folder.path(), 5 * scale);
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

/// The same tables of 20 rows in each format, and in a folder with a page for each.
fn write_tables(folder: &Path, count: usize) {
    let rows = |row: fn(usize) -> String| String::from_iter((1..=20).map(row));
    let markdown = rows(|row| format!("| {row} | Entry {row} with [[2d4]] wolves |\n"));
    let html = rows(|row| format!("<tr><td>{row}<td>Entry {row} with [[2d4]] wolves\n"));
    let yaml =
        rows(|row| format!("- text: Entry {row} with [[2d4]] wolves\n  range: [{row}, {row}]\n"));
    let mut files = ["tables.md", "tables.html", "tables.yml"].map(|name| (name, String::new()));
    fs::create_dir(folder.join("vault")).unwrap();
    for table in 0..count {
        let page = format!("# Omens {table}\n\n| d20 | Omen |\n|---|---|\n{markdown}\n");
        fs::write(folder.join(format!("vault/{table}.md")), &page).unwrap();
        files[0].1 += &page;
        files[1].1 += &format!("<h1>Omens {table}</h1><table><tr><th>d20<th>Omen{html}</table>");
        files[2].1 += &format!("---\nname: Omens {table}\nformula: 1d20\nresults:\n{yaml}");
    }
    for (name, text) in files {
        fs::write(folder.join(name), text).unwrap();
    }
}
