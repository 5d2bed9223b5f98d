//! CSV as a spreadsheet reads it, and SVG and HTML as a parser does.

use std::fs;

use crate::sandbox::Sandbox;

fn with_row(text: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(
        "a.rule",
        format!("table omen(roll = d2) -> text {{\n  | 1 | {text} |\n  | 2 | Fog |\n}}\n"),
    );
    sandbox
}

/// What each command that writes CSV gives.
fn every_csv(sandbox: &Sandbox) -> Vec<String> {
    sandbox.run("new a.campaign a.rule");
    sandbox.run("export a.rule --format csv -o a.csv");
    let lines =
        ["export a.rule", "odds a.rule omen", "simulate a.rule omen", "play a.campaign odds omen"];
    let mut all = lines.map(|line| sandbox.run(&format!("{line} --format csv")).stdout).to_vec();
    all.push(fs::read_to_string(sandbox.path("a.csv")).unwrap());
    all
}

#[test]
fn csv_has_a_byte_order_mark_unless_it_is_ascii() {
    let sandbox = with_row("café");
    for text in every_csv(&sandbox) {
        assert!(text.starts_with('\u{feff}') && text.contains("café"), "{text}");
    }
    assert!(
        sandbox.json("export a.rule --format csv")["text"].as_str().unwrap().starts_with("omen")
    );
    for text in every_csv(&with_row("cafe")) {
        assert!(text.is_ascii() && text.contains("cafe"), "{text}");
    }
}

#[test]
fn no_separator_splits_off_a_formula_and_import_restores_the_text() {
    for cell in ["a;=1+1", "a;+1;@b;-c", "a;'=1", "Bless; +1 to hit"] {
        let sandbox = with_row(cell);
        for text in every_csv(&sandbox) {
            assert!(text.contains('"'), "{text}");
            assert!(
                !text.split([',', ';', '\t', '\n']).any(|it| it.starts_with(['=', '+', '-', '@'])),
                "{text}"
            );
        }
        let imported = sandbox.run("import a.csv").stdout;
        assert!(imported.contains(&format!("| {cell} ")), "{imported}");
    }
    let sandbox = Sandbox::new();
    sandbox.write("a.rule", "rule go -> text { result \"a\t=1\" }");
    assert!(sandbox.run("odds a.rule go --format csv").stdout.contains("\"a\t'=1\""));
}

#[test]
fn svg_and_html_hold_any_text() {
    let sandbox = with_row("a\u{fffe}\u{ffff}<&]]>");
    for line in ["odds a.rule omen", "simulate a.rule omen", "graph a.rule omen"] {
        let svg = sandbox.run(&format!("{line} --format svg")).stdout;
        let image = roxmltree::Document::parse(&svg).unwrap();
        assert!(
            image.descendants().any(|node| node.text().is_some_and(|text| text.contains("<&]]>"))),
            "{svg}"
        );
    }
    let rules = dreadrule::Rules::from_text("table omen {\n| a\u{fffe} |\n| b |\n}").unwrap();
    let page = dreadrule::export::export(&rules, "\u{1}", dreadrule::export::Format::Html, &[])
        .unwrap()
        .text;
    assert!(page.contains("a\u{fffd}") && !page.contains(['\u{1}', '\u{fffe}']), "{page}");
}
