//! Rule files as Windows editors and word processors save them.

use crate::sandbox::Sandbox;

const PLAIN: &str = "# The GM’s omens\n\
    table omen(roll = d6) -> text {\n  | 1-3 | The café’s bell |\n  | 4-6 | Wolves |\n}\n\
    check listen -> text {\n  result \"{omen(3 - 1)} rings\"\n}\n";

fn saved_forms(text: &str) -> Vec<(&'static str, Vec<u8>)> {
    let marked = format!("\u{feff}{text}");
    vec![
        ("UTF-8 with a mark", marked.clone().into()),
        ("UTF-16 LE", marked.encode_utf16().flat_map(u16::to_le_bytes).collect()),
        ("UTF-16 BE", marked.encode_utf16().flat_map(u16::to_be_bytes).collect()),
        ("Windows-1252", encoding_rs::WINDOWS_1252.encode(text).0.into()),
        ("CRLF", text.replace('\n', "\r\n").into()),
        ("CR", text.replace('\n', "\r").into()),
        ("curly quotes", text.replacen('"', "“", 1).replace('"', "”").into()),
        ("non-breaking spaces", text.replace("  ", "\u{a0}\u{a0}").replace(" |", "\u{a0}|").into()),
        ("dashes", text.replace('-', "–").into()),
    ]
}

#[test]
fn every_form_rolls_the_same() {
    let sandbox = Sandbox::new();
    for (form, bytes) in saved_forms(PLAIN) {
        sandbox.write("omens.rule", bytes);
        assert_eq!(
            sandbox.json("roll omens.rule listen")["result"],
            "The café’s bell rings",
            "{form}"
        );
    }
}

#[test]
fn a_mistake_keeps_its_line_and_column() {
    let sandbox = Sandbox::new();
    for (form, bytes) in saved_forms(&PLAIN.replace("{omen(", "{amen(")) {
        sandbox.write("omens.rule", bytes);
        let report: serde_json::Value =
            serde_json::from_str(&sandbox.run("lint omens.rule --json").stdout).unwrap();
        let problem = &report["problems"][0];
        assert_eq!([&problem["line"], &problem["column"]], [7, 12], "{form}");
    }
}

#[test]
fn a_few_accents_are_read_as_western_and_much_cyrillic_as_cyrillic() {
    let sandbox = Sandbox::new();
    let russian = "Стая волков выходит из тумана и окружает путников на старой дороге";
    let western = ["£5", "Hélène", "naïve", "Loïc"].map(|words| (words, encoding_rs::WINDOWS_1252));
    for (words, encoding) in western.into_iter().chain([(russian, encoding_rs::WINDOWS_1251)]) {
        sandbox.write("a.csv", encoding.encode(&format!("d2,Find\n1,{words}\n2,Dust\n")).0);
        let ran = sandbox.run("import a.csv");
        assert!(ran.stdout.contains(words) && ran.stderr.contains(encoding.name()), "{ran:?}");
    }
}

#[test]
fn utf_16_with_no_mark_is_named() {
    let sandbox = Sandbox::new();
    sandbox.write("omens.rule", Vec::from_iter(PLAIN.encode_utf16().flat_map(u16::to_le_bytes)));
    sandbox.run("lint omens.rule").failed_with("UTF-16");
    sandbox.write("omens.rule", "#\0\0\0");
    assert_eq!(sandbox.run("lint omens.rule").status, 0);
}
