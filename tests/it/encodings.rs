//! Short rule files that are not Unicode.

use encoding_rs::{Encoding, WINDOWS_1250, WINDOWS_1251, WINDOWS_1252, WINDOWS_1254};

use crate::sandbox::Sandbox;

/// The text that a rule gives, and the warnings.
fn read_back(words: &str, encoding: &'static Encoding) -> (String, String) {
    let sandbox = Sandbox::new();
    sandbox
        .write("a.rule", encoding.encode(&format!("rule go -> text {{ result \"{words}\" }}\n")).0);
    let ran = sandbox.run("roll a.rule go --json");
    let roll: serde_json::Value = serde_json::from_str(&ran.stdout).unwrap();
    (roll["result"].as_str().unwrap_or_else(|| panic!("{ran:?}")).into(), ran.stderr)
}

#[test]
fn windows_1252_is_read_as_such_and_named() {
    let samples = "café|naïve|Loïc|£5|2 × 3|6 ÷ 2|½ damage|it’s – gone — now…|Größe|Übermut|\
        ¿Qué pasó, señor?|maldição|cœur|à côté|smörgåsbord|blåbær på øya|Þórður|perché più|\
        pöytä|België|20°|5 €|Æsir|© Zoë|Faerûn|\
        Él soñó que el dragón comía allí; ¡qué extraño! Después volvió al jardín, aún más frío, \
        según él|\
        L’élève a été effrayé près de la forêt, où l’âme égarée rôde déjà à côté du château hanté|\
        Það er þoka á fjöllum og úlfarnir ýlfra í nótt, því að óvættur býr þar við ána";
    for words in samples.split('|') {
        let (text, warnings) = read_back(words, WINDOWS_1252);
        assert_eq!(text, words);
        assert!(
            warnings.contains("`a.rule` is not UTF-8, and is read as windows-1252"),
            "{warnings}"
        );
    }
}

#[test]
fn another_code_page_is_never_misread_in_silence() {
    for (words, encoding) in [
        ("Mgła", WINDOWS_1250),
        ("Příšera", WINDOWS_1250),
        ("Туман", WINDOWS_1251),
        ("Yağmur", WINDOWS_1254),
    ] {
        let (text, warnings) = read_back(words, encoding);
        assert!(warnings.contains("`a.rule` is not UTF-8, and is read as "), "{warnings}");
        assert_eq!(warnings.contains(encoding.name()), text == words);
    }
    let russian = "Стая волков выходит из тумана";
    assert_eq!(read_back(russian, WINDOWS_1251).0, russian);
    assert_eq!(read_back("Mgła", encoding_rs::UTF_8), ("Mgła".into(), String::new()));
}

#[test]
fn every_command_that_reads_such_a_part_says_so() {
    let sandbox = Sandbox::new();
    sandbox.write("part.rule", WINDOWS_1250.encode("rule go -> text { result \"Mgła\" }\n").0);
    sandbox.write("game.rule", "use part\n");
    for line in [
        "lint game.rule",
        "odds game.rule go",
        "show game.rule",
        "new a.campaign game.rule",
        "fmt part.rule",
    ] {
        let ran = sandbox.run(line);
        assert!(
            ran.status == 0 && ran.stderr.contains("`part.rule` is not UTF-8"),
            "{line}: {ran:?}"
        );
    }
    sandbox.write("part.rule", b"\xef\xbb\xbf# caf\xe9\n");
    assert!(sandbox.run("lint game.rule").stderr.contains("has bytes that are not UTF-8"));
}

#[test]
fn piped_commands_that_are_not_utf_8_get_one_warning() {
    let sandbox = Sandbox::campaign("stat grit = 0", "add Anya");
    for (commands, count) in
        [(&b"add Ren\xe9e\nnote Ren\xe9e\n"[..], 1), ("add Zoë\n".as_bytes(), 0)]
    {
        sandbox.write("commands.txt", commands);
        let input = std::fs::File::open(sandbox.path("commands.txt")).unwrap();
        let ran = sandbox.command("play c.campaign").stdin(input).output().unwrap();
        let warnings = String::from_utf8(ran.stderr).unwrap();
        assert!(ran.status.success(), "{warnings}");
        assert_eq!(warnings.matches("Standard input is not UTF-8").count(), count, "{warnings}");
    }
}

#[test]
fn what_cannot_be_seen_makes_no_other_name() {
    let sandbox = Sandbox::campaign("stat grit = 0", "add \"Old Tom\"\nadd \"Big\u{a0}Al\"");
    let play = |line: &str| sandbox.run_with_input("play c.campaign", line).transcript();
    for line in
        ["add \"Old\u{a0}Tom\"", "add \"Old T\u{200b}om\"", "rename \"Big Al\" \"Old\u{a0}Tom\""]
    {
        assert!(play(line).contains("Old Tom is in the party already"), "{line}");
    }
    for who in ["party\u{200b}", "party \u{200b}", "\"Old\u{a0}Tom\" Big Al"] {
        let reply = play(&format!("roll d1 {who}"));
        assert_eq!(reply.matches("d1: 1").count(), 2, "{reply}");
    }
}
