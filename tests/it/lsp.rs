//! `dreadrule lsp`, through the protocol.

use std::collections::BTreeMap;

use dreadrule::{Address, editor};
use serde_json::{Value, json};

use crate::lsp_client::Client;

const PRELUDE: &str = "\
# How steady a character is.
stat grit: number = 0
scale mood: calm < tense < frantic
choice ground: open_road, deep_forest
unit watch = 4 hours
bonus targets: sneak
bonus types best: magic
condition poisoned(per venom: text, doses: 1+ = 1)
rule fall(height: 0+, feeling: mood = calm) -> harm: number, loud: flag { result height, yes }
";

fn column(list: &Value, name: &str) -> Vec<String> {
    list.as_array().unwrap().iter().map(|each| each[name].as_str().unwrap().to_owned()).collect()
}

#[test]
fn diagnostics_are_those_of_lint_in_utf16_columns() {
    let mut client = Client::new();
    let text = "stat grit = 0\r\ncheck a {\r\n  say \"🎲é{gritt}\"\r\n  let x = \r\n}\r\n\
                table t(roll = d6) {\r\n | 1-5 | a |\r\n}\r\n";
    client.sandbox.write("my game.rule", text);
    client.open("my game.rule", text);
    let shown = client.diagnostics("my game.rule");
    let linted: Value =
        serde_json::from_str(&client.sandbox.run("lint --json 'my game.rule'").stdout).unwrap();
    let headlines: Vec<_> = shown
        .iter()
        .map(|each| each["message"].as_str().unwrap().lines().next().unwrap())
        .collect();
    assert_eq!(headlines, column(&linted["problems"], "message"));
    assert_eq!(shown.len(), 3);
    assert_eq!(
        shown[0]["range"],
        json!({ "start": { "line": 2, "character": 11 }, "end": { "line": 2, "character": 16 } })
    );

    let change = json!({ "range": shown[0]["range"], "text": "grit" });
    let document = json!({ "uri": client.uri("my game.rule"), "version": 2 });
    client.notify(
        "textDocument/didChange",
        json!({ "textDocument": document, "contentChanges": [change] }),
    );
    assert_eq!(client.diagnostics("my game.rule").len(), 2);
}

#[test]
fn an_unsaved_part_refreshes_the_files_that_use_it() {
    let mut client = Client::new();
    client.sandbox.write("part.rule", "stat luck = 0\n");
    client.open("game.rule", "use part\ncheck a { say luck }\n");
    assert!(client.diagnostics("game.rule").is_empty());
    client.open("part.rule", "stat fate = 0\n");
    assert_eq!(client.diagnostics("game.rule").len(), 1);
    client.notify(
        "textDocument/didClose",
        json!({ "textDocument": { "uri": client.uri("part.rule") } }),
    );
    assert!(client.diagnostics("game.rule").is_empty());
}

#[test]
fn completion_fits_the_place() {
    let mut client = Client::new();
    client.sandbox.write("omens.rule", "");
    for (typed, offered, not_offered) in [
        ("ta‸", "table use", "let grit"),
        ("use ‸", "omens ravenloft ravenloft/madness", "table game"),
        ("override rule ‸", "fall", "grit"),
        ("stat x: ‸", "number mood", "grit"),
        ("check a(n: number) {\n ‸\n}", "let say fall", "table expect"),
        (
            "check a(n: number) {\n let m = 1\n if yes { let gone = 1 }\n say ‸\n let later = 1\n}",
            "n m grit fall min",
            "gone later let",
        ),
        ("check a(n: number) {\n if n > gr‸", "grit n", "calm"),
        ("check a {\n say \"It is {‸\n}", "grit", "let"),
        ("check a {\n say \"It is ‸\"\n}", "", "grit let"),
        ("check a {\n # a ‸\n}", "", "grit let"),
        ("check a {\n set ‸\n}", "grit", "fall"),
        ("check a {\n fall(1, ‸\n}", "feeling: calm", "open_road"),
        ("check a {\n let f = fall(1)\n say f.‸\n}", "harm loud", "height grit"),
        ("check a {\n say poisoned.‸\n}", "doses remaining", "grit"),
        ("check a {\n say mood.‸\n}", "calm", "open_road"),
        ("check a {\n say sum(party.‸\n}", "grit", "fall"),
        ("check a {\n if yes {\n } ‸\n}", "else", "grit"),
        ("check a {\n gain ‸\n}", "poisoned", "grit"),
        ("check a(m: mood) {\n if m == ‸\n}", "tense", "open_road"),
        ("check a(m: mood) {\n when m {\n ‸\n }\n}", "tense otherwise", "open_road"),
        ("test \"t\" {\n wait 2 ‸\n}", "hours watchs", "grit"),
        ("table t(g: ground) -> mood {\n | Deep f‸\n}", "deep_forest", "calm"),
        ("table t(g: ground) -> mood {\n | any | ‸ |\n}", "calm", "deep_forest"),
        ("table t {\n | Plain wo‸ |\n}", "", "grit table"),
        ("condition c(power: number) {\n ‸\n}", "shown lasts", "let table"),
        ("condition c(power: number) {\n gives 1 ‸\n}", "magic", "sneak"),
        ("condition c(power: number) {\n gives 1 to ‸\n}", "sneak", "magic"),
        ("condition c(power: number) {\n on repeat { set power = new.‸ }\n}", "power", "grit"),
    ] {
        client.open("game.rule", &format!("{PRELUDE}{typed}\n"));
        let labels = column(&client.ask("completion", Value::Null), "label");
        let has = |word: &str| labels.iter().any(|label| label == word);
        assert!(
            offered.split_whitespace().all(has) && !not_offered.split_whitespace().any(has),
            "{typed}: {labels:?}"
        );
    }
}

#[test]
fn a_bundled_definition_opens_as_a_read_only_copy() {
    let mut client = Client::new();
    client.open("game.rule", "use ravenloft\ncheck a { hor‸ror(20) }\n");
    let place = client.ask("definition", Value::Null)[0].clone();
    let path = place["uri"]
        .as_str()
        .unwrap()
        .strip_prefix(if cfg!(windows) { "file:///" } else { "file://" })
        .unwrap();
    let line = place["range"]["start"]["line"].as_u64().unwrap() as usize;
    assert!(
        std::fs::read_to_string(path)
            .unwrap()
            .lines()
            .nth(line)
            .unwrap()
            .starts_with("check horror")
    );
    assert!(std::fs::metadata(path).unwrap().permissions().readonly());
    assert!(
        client.ask("rename", json!({ "newName": "dread" })).as_str().unwrap().contains("bundled")
    );

    client.open("game.rule", "use raven‸loft\n");
    assert!(
        client.ask("definition", Value::Null)[0]["uri"]
            .as_str()
            .unwrap()
            .ends_with("/ravenloft.rule")
    );
}

/// Each `§` and digit is the same word, in a meaning of its own.
const NAMESAKES: &str = "\
stat §0 = 0
scale §1: calm < §2
condition §3(§4: number = 1) {
  lasts §4 §8s
  on repeat { set §4 += new.§4 }
}
unit §8 = 2 hours
unit vigil = 2 §8s
table t(m: §1.§2+ = §1.§2) -> §1 {
  | §2 | calm |
}
table u(roll = d2) {
  | any | fear {§0} {§3.remaining} {§1.§2} |
}
check §5(§6: number = §0) -> §9: number, other: flag {
  if §6 > 1 { set §6 += 1; let §7 = 4d6; say highest(§7) + §7 }
  gain §3(§4: §6)
  result §6 + sum(party.§0), has §3
}
test \"fear\" {
  let got = §5(§6: 2)
  set §0 = got.§9 + §5().§9
  set §3.§4 = 1
  expect t(§2) == calm
}
";

#[test]
fn renaming_keeps_namesakes_apart() {
    let mut client = Client::new();
    let spell = |text: &str| {
        (0..10).fold(text.to_owned(), |text, meaning| text.replace(&format!("§{meaning}"), "fear"))
    };
    client.open("game.rule", &spell(NAMESAKES));
    assert_eq!(client.diagnostics("game.rule"), [] as [Value; 0]);
    for (at, _) in NAMESAKES.match_indices('§') {
        let meaning = &NAMESAKES[at..at + 3];
        client.open("game.rule", &spell(&format!("{}‸{}", &NAMESAKES[..at], &NAMESAKES[at..])));
        let edit = client.ask("rename", json!({ "newName": "dread" }));
        assert_eq!(
            client.changed("game.rule", &edit),
            spell(&NAMESAKES.replace(meaning, "dread")),
            "{meaning}"
        );
        let found = client.ask("references", json!({ "context": { "includeDeclaration": false } }));
        assert_eq!(found.as_array().unwrap().len(), NAMESAKES.matches(meaning).count() - 1);
    }
}

#[test]
fn renaming_reaches_related_files_only() {
    let mut client = Client::new();
    let variant =
        "use \"../part.rule\"\r\noverride rule omen(sign = 1) { original(sign: sign) }\r\n";
    client.sandbox.write("more/variant.rule", variant);
    client.sandbox.write("stranger.rule", "rule omen(sign = 1) { say sign }\n");
    client.open("part.rule", "rule omen(si‸gn = 1) { say sign }\n");
    let edit = client.ask("rename", json!({ "newName": "mark" }));
    assert_eq!(edit["changes"].as_object().unwrap().len(), 2);
    assert_eq!(client.changed("more/variant.rule", &edit), variant.replace("sign", "mark"));
}

#[test]
fn an_unsafe_renaming_is_refused() {
    let mut client = Client::new();
    for (text, name, why) in [
        ("stat ‸a = 0\nstat b = 0", "B", "already means"),
        ("stat a = 0\nrule r { let ‸b = 1; say a + b }", "a", "already means"),
        ("rule ‸r -> number { result min(1, 2) }", "min", "already means"),
        ("stat ‸a = 0", "d6", "cannot be a name"),
        ("stat ‸a = 0", "two words", "cannot be a name"),
        ("stat ‸a = 0\nrule r {\n say a +* 1\n}", "b", "Mend that first"),
        ("rule r { say ‸min(1, 2) }", "least", "not declared"),
    ] {
        client.open("game.rule", text);
        let answer = client.ask("rename", json!({ "newName": name }));
        assert!(answer.as_str().is_some_and(|message| message.contains(why)), "{text}: {answer}");
    }
}

/// A mention that the compiler failed to record would be left behind, and the renaming refused as a
/// clash.
#[test]
fn every_name_of_a_real_ruleset_can_be_renamed() {
    let text = include_str!("../../rulesets/ravenloft/saves.rule");
    let files = BTreeMap::from([("own.rule".to_owned(), text.to_owned())]);
    let file = Address { bundled: false, path: "own.rule".into() };
    let outline = editor::Analysis::of(&file, &files).unwrap().outline();
    let entries = outline.iter().chain(outline.iter().flat_map(|entry| &entry.children));
    for entry in entries.filter(|entry| entry.sort != editor::Sort::Test && entry.detail != "bonus")
    {
        let edits = editor::rename(&file, entry.name_range.start, "fresh", &[], &files);
        assert!(edits.is_ok_and(|edits| !edits.is_empty()), "{}", entry.name);
    }
}

#[test]
fn quick_fixes_mend_the_mistake() {
    let mut client = Client::new();
    for (text, from, to) in [
        ("check a { say ‸gritt }", "gritt", "grit"),
        ("check a { fall(‸hieght: 1) }", "hieght", "height"),
        ("‸tabel t { | a | }", "tabel", "table"),
        ("use ‸ravenloft/madnes", "madnes", "madness"),
        (
            "table ‸t(roll = d6) {\r\n  | 1 | a |\r\n  | 4-6 | b |\r\n}",
            "| 4-6",
            "| 2-3 | {fill in} |\r\n  | 4-6",
        ),
        (
            "table ‸t(m: mood) -> 1-5 {\n  | calm | 2 | # note\n}",
            "note",
            "note\n  | tense, frantic | {fill in} |",
        ),
        ("table ‸t(who: text) {\n  | monk | a |\n}", "a |", "a |\n  | otherwise | {fill in} |"),
        (
            "table ‸t(n: 1-2, across f: flag) -> number {\n | n | no | yes |\n |-|-|-|\n | 1 | 5 | \
             6 |\n}",
            "6 |",
            "6 |\n | 2 | {fill in} | {fill in} |",
        ),
    ] {
        client.open("game.rule", &format!("{PRELUDE}{text}"));
        let actions = client.ask("codeAction", json!({ "context": { "diagnostics": [] } }));
        let wanted = format!("{PRELUDE}{}", text.replace('‸', "").replace(from, to));
        assert_eq!(client.changed("game.rule", &actions[0]["edit"]), wanted);
    }
}

#[test]
fn hover_gives_descriptions_and_exact_chances() {
    let mut client = Client::new();
    for (text, said) in [
        ("check a { say gr‸it }", "stat grit: number = 0\n```\n\nHow steady a character is."),
        (
            "check a { fa‸ll(1) }",
            "rule fall(height: 0+, feeling: mood = calm) -> harm: number, loud: flag\n",
        ),
        ("table t(roll = 2d6) {\n | 2-6 | a |\n | 7 | ‸b |\n | 8+ | c |\n}", "1/6 (16.67%) on 2d6"),
        ("table t(roll = 2d6 + 1) {\n | 3-7 | a |\n | otherwise | ‸b |\n}", "7/12"),
        ("table t {\n | a |\n | ‸b |\n | c |\n}", "1/3"),
        ("table t(roll = d20) {\n | 1-5 | ‸the rest is not written |\n}", "1/4 (25.00%)"),
        ("table t(a = d4, b = d6) {\n | 1 | 1-2 | x |\n | otherwise | ‸y |\n}", "11/12"),
        (
            "table t(f: flag, roll = d4) {\n | no | any | x |\n | yes | 1 | ‸y |\n | yes | 2+ | z \
             |\n}",
            "on d4, given this row's f",
        ),
    ] {
        client.open("game.rule", &format!("{PRELUDE}{text}"));
        let hover = client.ask("hover", Value::Null);
        assert!(
            hover["contents"]["value"].as_str().is_some_and(|value| value.contains(said)),
            "{text}: {hover}"
        );
    }
}

#[test]
fn outline_and_formatting() {
    let mut client = Client::new();
    client.open("game.rule", PRELUDE);
    let outline = client.ask("documentSymbol", Value::Null);
    assert_eq!(
        column(&outline, "name"),
        ["grit", "mood", "ground", "watch", "targets", "types best", "poisoned", "fall"]
    );
    assert_eq!(column(&outline[7]["children"], "name"), ["height", "feeling", "harm", "loud"]);

    let untidy = "table t(roll = d20) {\r\n|1|a|\r\n|2-20|bbb|\r\n}\r\n";
    client.open("game.rule", untidy);
    let edits =
        client.ask("formatting", json!({ "options": { "tabSize": 2, "insertSpaces": true } }));
    assert_eq!(
        client.edited("game.rule", &edits),
        "table t(roll = d20) {\r\n  | 1    | a   |\r\n  | 2-20 | bbb |\r\n}\r\n"
    );
}

#[test]
fn every_request_is_answered_in_a_file_cut_off_anywhere() {
    let mut client = Client::new();
    let text = NAMESAKES.replace('§', "é");
    for (at, _) in text.char_indices().step_by(7) {
        client.open("game.rule", &format!("{}‸", &text[..at]));
        for method in ["completion", "definition", "documentSymbol", "codeAction"] {
            assert!(client.ask(method, Value::Null).is_array(), "{method} at {at}");
        }
        assert!(!client.ask("hover", Value::Null).is_string());
    }
}

#[test]
fn malformed_messages_get_errors_and_the_server_goes_on() {
    let mut client = Client::new();
    for (body, code) in [
        (&b"{\"id\": 3,"[..], -32700),
        (b"\xff\xfe", -32700),
        (b"[]", -32600),
        (b"{\"id\":[],\"method\":\"x\"}", -32600),
    ] {
        client.send_bytes(body);
        assert_eq!(client.receive(|message| message.get("error").is_some())["error"]["code"], code);
    }
    assert_eq!(client.request("textDocument/unheardOf", Value::Null)["error"]["code"], -32601);
    assert_eq!(client.request("textDocument/hover", json!([7]))["error"]["code"], -32602);
    client.notify("textDocument/didOpen", json!({ "textDocument": 7 }));
    client.open("game.rule", "# 🎲\n");
    let range =
        json!({ "start": { "line": 99, "character": 99 }, "end": { "line": 0, "character": 3 } });
    let document = json!({ "uri": client.uri("game.rule"), "version": 2 });
    let changes = json!([{ "range": range, "text": "\nstat a = 0" }]);
    client.notify(
        "textDocument/didChange",
        json!({ "textDocument": document, "contentChanges": changes }),
    );
    assert_eq!(column(&client.ask("documentSymbol", Value::Null), "name"), ["a"]);
    assert_eq!(
        client.ask("hover", json!({ "position": { "line": u32::MAX, "character": u32::MAX } })),
        Value::Null
    );
    client.request("shutdown", Value::Null);
    assert_eq!(client.exit(), Some(0));
}

#[test]
fn a_path_may_have_characters_that_editors_leave_unescaped() {
    for folder in ["[old] game", "a^b {c} `d`", "café 100%", "a#b"] {
        let (mut client, name) = (Client::new(), format!("{folder}/game.rule"));
        client.sandbox.write(&format!("{folder}/base.rule"), "stat grit = 0\n");
        client.open(&name, "use base\nrule go -> number { result grit + gritt }\n");
        let messages = column(&client.diagnostics(&name).into(), "message");
        assert!(messages.len() == 1 && messages[0].contains("gritt"), "{folder}: {messages:?}");
    }
}

#[test]
fn a_notification_that_cannot_be_used_is_reported() {
    let mut client = Client::new();
    client.open("a.rule", "stat grit = 0\n");
    let change = |name: &str, change: Value| {
        let document = json!({ "uri": client.uri(name), "version": 2 });
        json!({ "textDocument": document, "contentChanges": [change] })
    };
    for (method, params) in [
        ("textDocument/didOpen", json!({ "textDocument": { "uri": 5 } })),
        ("textDocument/didChange", change("a.rule", json!({ "range": "all", "text": "" }))),
        ("textDocument/didChange", change("closed.rule", json!({ "text": "" }))),
    ] {
        client.notify(method, params);
        let shown = client.receive(|message| message["method"] == "window/showMessage");
        assert!(shown["params"]["message"].as_str().unwrap().contains(method), "{shown}");
    }
    assert_eq!(column(&client.ask("documentSymbol", json!({})), "name"), ["grit"]);
}
