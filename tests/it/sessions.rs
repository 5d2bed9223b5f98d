//! Each file under `tests/sessions` is a case, and its snapshot holds its input and output
//! together.
//!
//! `=== NAME` starts a file, whose lines follow. `$ dreadrule …` runs the program, with the `> `
//! lines under it as its input; `$ cat NAME` shows a file. Any other line is a remark.

use crate::sandbox::{Sandbox, is_input};

fn play(session: &str) -> String {
    let sandbox = Sandbox::new();
    let mut shown = String::new();
    let mut lines = session.lines().peekable();
    while let Some(line) = lines.next() {
        let mut take = |belongs: fn(&str) -> bool| {
            std::iter::from_fn(|| lines.next_if(|line| belongs(line)))
                .map(|line| format!("{line}\n"))
                .collect::<String>()
        };
        shown += &format!("{line}\n");
        if let Some(name) = line.strip_prefix("=== ") {
            let content = take(|line| !line.starts_with("$ ") && !line.starts_with("=== "));
            sandbox.write(name, &content);
            shown += &content;
        } else if line.starts_with("$ ") {
            let typed = take(is_input);
            shown += &typed;
            shown += &sandbox.answer(line, &typed).unwrap_or_default();
        }
    }
    shown
}

#[test]
fn sessions() {
    insta::glob!("../sessions", "**/*.session", |path| {
        let settings = (path.parent().unwrap(), path.file_stem().unwrap().to_str().unwrap());
        insta::with_settings!({
            snapshot_path => settings.0,
            snapshot_suffix => "",
            prepend_module_to_snapshot => false,
            omit_expression => true,
        }, {
            insta::assert_snapshot!(settings.1, play(&std::fs::read_to_string(path).unwrap()));
        });
    });
}
