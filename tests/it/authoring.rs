//! What `graph`, `init` and `lint` promise for inputs that a session cannot spell out.

use std::collections::BTreeMap;

use dreadrule::editor::quick_fix;
use dreadrule::{Diagnostic, Selection};

use crate::sandbox::Sandbox;

/// A bundled ruleset's name, and its optional part if it has one.
fn in_full(ruleset: &str) -> String {
    let part = if matches!(ruleset, "legacy" | "ravenloft") { " --with madness" } else { "" };
    format!("{ruleset}{part}")
}

#[test]
fn each_bundled_check_has_its_graph_pinned() {
    let sandbox = Sandbox::new();
    for ruleset in dreadrule::bundled_rulesets() {
        for check in
            sandbox.json(&format!("show {}", in_full(ruleset)))["checks"].as_array().unwrap()
        {
            let name = check["name"].as_str().unwrap();
            let command = format!("graph {} {name}", in_full(ruleset));
            assert_eq!(sandbox.run(&format!("{command} --format svg")).status, 0);
            let transcript = sandbox.run(&command).transcript();
            insta::with_settings!({
                snapshot_path => "../sessions/graph/bundled",
                prepend_module_to_snapshot => false,
                omit_expression => true,
            }, {
                insta::assert_snapshot!(format!("{ruleset}_{name}"), transcript);
            });
        }
    }
}

#[test]
fn drawings_cut_long_tables_and_rules_short() {
    let sandbox = Sandbox::new();
    let rows: String = (1..=2000).map(|row| format!("| {row} | Row {row}. |\n")).collect();
    let tests = "if d6 > 3 { say \"High.\" } else { say \"Low.\" }\n".repeat(200);
    sandbox.write(
        "a.rule",
        format!("table long(roll = d2000) -> text {{\n{rows}}}\ncheck forks {{\n{tests}}}"),
    );
    assert!(sandbox.run("graph a.rule long").stdout.contains("Row 2000."));
    for format in ["dot", "mermaid", "svg"] {
        assert!(
            sandbox
                .run(&format!("graph a.rule long --format {format}"))
                .stdout
                .contains("1,960 more")
        );
        assert!(
            sandbox
                .run(&format!("graph a.rule forks --format {format}"))
                .stdout
                .contains("not drawn")
        );
    }
}

#[test]
fn an_image_of_too_many_steps_is_refused() {
    let sandbox = Sandbox::new();
    let chain: String =
        (0..700).map(|link| format!("rule r{link} {{ r{}() }}\n", link + 1)).collect();
    sandbox.write("a.rule", chain + "rule r700 {}");
    let ran = sandbox.run("graph a.rule r0 --format svg");
    assert!(ran.status == 1 && ran.stderr.contains("an image holds 2,000"), "{ran:?}");
}

#[test]
fn an_image_too_tangled_to_lay_out_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "a.rule",
        format!("check knot {{ if {}d6 > 1 {{ say \"All.\" }} }}", "d6 > 1 and ".repeat(50)),
    );
    let ran = sandbox.run("graph a.rule knot --format svg");
    assert!(ran.status == 1 && ran.stderr.contains("too many long branches"), "{ran:?}");
}

#[test]
fn two_new_variants_of_one_game_load_together() {
    for ruleset in dreadrule::bundled_rulesets() {
        let sandbox = Sandbox::new();
        sandbox.json(&format!("init one --from {}", in_full(ruleset)));
        sandbox.json(&format!("init two --from {ruleset}"));
        sandbox.write("both.rule", "use one\nuse two\n");
        for rules in [
            "both.rule",
            "one.rule --with two",
            &format!("{ruleset} --with one.rule --with two.rule"),
        ] {
            assert_eq!(
                sandbox.json(&format!("lint {rules}"))["problems"],
                serde_json::json!([]),
                "{rules}"
            );
        }
        assert!(std::fs::read_to_string(sandbox.path("one.rule")).unwrap().lines().count() < 10);
    }
}

fn lint_text(text: &str) -> Vec<Diagnostic> {
    dreadrule::lint(
        &Selection::new("a.rule"),
        &BTreeMap::from([("a.rule".to_owned(), text.to_owned())]),
    )
}

/// The text after the quick fix of its first problem.
fn fixed(text: &str) -> String {
    let problems = lint_text(text);
    let fix = problems
        .first()
        .and_then(quick_fix)
        .unwrap_or_else(|| panic!("no fix for {text}: {problems:?}"));
    let mut text = text.to_owned();
    text.replace_range(fix.edit.at.range, &fix.edit.text);
    text
}

#[test]
fn a_wrong_sign_is_marked_and_the_right_one_offered() {
    let prelude =
        "stat x: number = 1\ncondition c(n: number)\nrule f(n: number) -> number { result n }\n";
    let places = [
        "check k { if @ { say 1 } }",
        "check k { if x > 0 and (@) { say 1 } }",
        "check k { if x > 0 { say 1 } else if x < 0 or @ { say 2 } }",
        "check k { when @ { yes -> say 1; no -> say 2 } }",
        "check k { say \"{@}\" }",
        "check k -> flag { result @ }",
        "table t -> flag {\n | @ |\n}",
        "test \"t\" { expect @ }",
    ];
    let signs = [
        ("=", "=="),
        ("===", "=="),
        ("is", "=="),
        ("=>", ">="),
        ("> =", ">="),
        ("is at least", ">="),
        ("=<", "<="),
        ("<>", "!="),
        ("=/=", "!="),
        ("is not", "!="),
        ("less than", "<"),
    ];
    for (wrong, right) in signs {
        for place in places {
            for left in ["d20", "2d6", "x", "f(1)", "c.n", "x + d4"] {
                let text = |sign: &str| {
                    prelude.to_owned() + &place.replace('@', &format!("{left} {sign} 2"))
                };
                assert_eq!(fixed(&text(wrong)), text(right));
            }
        }
    }
    for (wrong, right) in [
        ("condition g { gives 1 if x = 2 }", "condition g { gives 1 if x == 2 }"),
        ("check k { if x>1&&x<4 { say 1 } }", "check k { if x>1 and x<4 { say 1 } }"),
        ("check k { if d6 > 1 || x < 4 { say 1 } }", "check k { if d6 > 1 or x < 4 { say 1 } }"),
        ("check k { if !has c { say 1 } }", "check k { if not has c { say 1 } }"),
        ("check k { set x to 3 }", "check k { set x = 3 }"),
        ("check k { let y == 3 }", "check k { let y = 3 }"),
        (
            "check k { when d2 { 1 => say 1; 2 -> say 2 } }",
            "check k { when d2 { 1 -> say 1; 2 -> say 2 } }",
        ),
    ] {
        assert_eq!(fixed(&format!("{prelude}{wrong}")), format!("{prelude}{right}"));
    }
}

#[test]
fn an_added_row_is_an_error_until_it_is_filled_in() {
    for (signature, rows, blanks) in [
        ("(n: 1+) -> number", "| 1-20 | 3 |", 1),
        ("(n: 1+) -> time", "| 1-20 | 1 day |", 1),
        ("(n: 1+) -> flag", "| 1-20 | yes |", 1),
        ("(n: 1+) -> text", "| 1-20 | ? |", 1),
        ("(n: 1+) -> dice", "| 1-20 | d6 |", 1),
        ("(n: 1+) -> rank", "| 1-20 | major |", 1),
        ("(n: 1+) every match", "| 1-20 | Fog |", 1),
        ("(who: text)", "| monk | Fog |", 1),
        ("(n: 1+) -> a: rank, b: text", "| 1-20 | major | Fog |", 2),
        (
            "(n: 1+, across r: rank) -> number",
            "| n | minor | major |\n|-|-|-|\n| 1-20 | 1 | 2 |",
            2,
        ),
    ] {
        let text = fixed(&format!("scale rank: minor < major\ntable t{signature} {{\n{rows}\n}}"));
        let problems = lint_text(&text);
        let found: Vec<_> =
            problems.iter().map(|it| (it.is_error(), it.message.as_str())).collect();
        assert_eq!(found, vec![(true, "This cell is not filled in yet"); blanks], "{text}");
    }
}

#[test]
fn a_written_duration_under_a_second_is_found() {
    let prelude = "condition c\ntable t(roll = d2) -> time {\n| 1 | 1 day |\n| 2 | @ |\n}\n";
    for short in ["0 seconds", "-1 day", "1 second / 2"] {
        for (user, warnings) in [
            ("check k { gain c for t() }", 1),
            ("check k { let long = t() * 2; gain c for long }", 1),
            ("condition e { lasts t() }", 1),
            ("condition e { on gain { renew for t() } }", 1),
            ("rule r -> time { result t() }\ncheck k { gain c for r() }", 1),
            ("condition e(long: time) { lasts long }\ncheck k { gain e(t()) }", 1),
            ("rule r -> time { result @ }\ncheck k { gain c for r() }", 1),
            ("check k { gain c for if d2 == 1 { @ } else { 1 day } }", 1),
            ("check k { say t() }", 0),
            ("check k { gain c for t() + 2 days }", 0),
            ("check k { let long = t(); if long > 0 seconds { gain c for long } }", 0),
        ] {
            let text = format!("{prelude}{user}").replace('@', short);
            let problems = lint_text(&text);
            let found: Vec<_> =
                problems.iter().map(|it| (it.is_error(), it.message.as_str())).collect();
            assert_eq!(
                found,
                vec![(false, "This makes a condition last less than a second"); warnings],
                "{text}"
            );
        }
    }
}

#[test]
fn bundled_games_load_together_or_are_called_different() {
    for one in dreadrule::bundled_rulesets() {
        for other in dreadrule::bundled_rulesets().filter(|&other| other != one) {
            let problems = lint_text(&format!("use {one}\nuse {other}"));
            let found: Vec<_> = problems.into_iter().map(|it| it.message).collect();
            assert!(
                found.is_empty()
                    || found == [format!("These are different games: {one} and {other}")],
                "{found:?}"
            );
        }
    }
}

#[test]
fn leaving_out_a_needed_part_is_one_error() {
    for (game, parts) in [
        ("ravenloft", ["saves", "fear", "horror", "cures"].as_slice()),
        ("legacy", &["charts", "fear", "horror"]),
    ] {
        for part in parts {
            let problems = dreadrule::lint(
                &Selection::new(game).with("madness").without(*part),
                &dreadrule::NoFiles,
            );
            let ending = format!("the part `{part}`, which is left out");
            assert!(
                matches!(&problems[..], [only] if only.message.ends_with(&ending)),
                "{}",
                dreadrule::Problems(problems)
            );
        }
    }
}
