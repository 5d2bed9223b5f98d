use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use serde_json::{Value, json};

use super::host::{Host, campaign_use, check_file};
use super::library::{self, from_json};
use crate::campaign::store::memory_file::BLOCK;
use crate::game::Rules;

fn host() -> Host {
    Host::new(Arc::new(|| Ok(7)), Rc::new(|_, _| ()))
}

fn parsed(json: String) -> Value {
    serde_json::from_str(&json).unwrap()
}

fn start(host: &Host) -> Value {
    let rules = json!({ "rules": "ravenloft", "with": [], "without": [] });
    parsed(host.answer("choose", &json!({ "name": "a", "rules": rules }).to_string()))
}

fn command(host: &Host, line: &str) -> Value {
    parsed(host.answer("command", &json!({ "campaign": "a.campaign", "line": line }).to_string()))
}

fn run(host: &Host, line: &str) -> Value {
    let mut answer = command(host, line);
    assert!(answer["ok"].is_object(), "{line}: {answer}");
    answer["ok"].take()
}

/// Applies what has been written, as the page's storage does, and gives the number of blocks.
fn store(host: &Host, stored: &mut BTreeMap<String, Vec<u8>>) -> usize {
    let mut count = 0;
    for (name, written) in host.folder.take_written() {
        let bytes = stored.entry(name).or_default();
        bytes.resize(written.length, 0xff);
        for (index, block) in written.blocks {
            bytes[index * BLOCK..][..block.len()].copy_from_slice(&block);
            count += 1;
        }
    }
    count
}

#[test]
fn the_written_blocks_are_few_and_make_the_whole_file() {
    let (first, mut stored) = (host(), BTreeMap::new());
    start(&first);
    run(&first, "add Anya will=4");
    for _ in 0..200 {
        run(&first, &format!("note {}", "Mist. ".repeat(300)));
        store(&first, &mut stored);
    }
    run(&first, "roll horror Anya dc=20");
    assert!((1..12).contains(&store(&first, &mut stored)));
    assert!(stored["a.campaign"].len() > 36 * BLOCK);
    assert!(Some(&stored["a.campaign"]) == first.folder.bytes("a.campaign").as_ref());

    let mut second = host();
    second.folder.put("a.campaign", stored["a.campaign"].clone());
    assert_eq!(parsed(second.open(Some("a.campaign"))), json!({ "ok": null }));
    assert_eq!(run(&second, "status"), run(&first, "status"));
    assert!(command(&second, "roll nonsense Anya")["failure"].is_object());
    assert!(second.folder.take_written().is_empty());
}

#[test]
fn an_open_campaign_follows_its_file() {
    let host = host();
    start(&host);
    let (bytes, status) = (host.folder.bytes("a.campaign").unwrap(), run(&host, "status"));
    run(&host, "add Anya");
    host.folder.put("a.campaign", bytes);
    assert_eq!(run(&host, "status"), status);
    host.folder.remove("a.campaign");
    assert_eq!(command(&host, "add Anya")["failure"]["kind"], "storage");
}

#[test]
fn odds_need_the_campaign_only_for_its_party() {
    let odds = |in_campaign: bool| {
        let body = json!({ "name": "a.rule", "text": "use ravenloft", "in_campaign": in_campaign });
        campaign_use("workshop/odds", &body.to_string())
    };
    assert_eq!([odds(true), odds(false)], ["needed", "unused"]);
    assert_eq!(campaign_use("players", "{}"), "needed");
    assert_eq!(campaign_use("nonsense", "{}"), "unused");
}

#[test]
fn nothing_is_made_over_a_campaign() {
    let host = host();
    start(&host);
    assert_eq!(start(&host)["failure"]["kind"], "exists");
    assert_eq!(command(&host, "backup a")["failure"]["kind"], "exists");
    assert_eq!(run(&host, "backup")["file"], "a-backup-1.campaign");
    assert_eq!(run(&host, "backup")["file"], "a-backup-2.campaign");
    assert_eq!(host.folder.take_written().len(), 3);
}

#[test]
fn files_from_outside_are_checked() {
    let host = host();
    start(&host);
    let bytes = host.folder.bytes("a.campaign").unwrap();
    let error = |name, bytes: &[u8]| {
        parsed(check_file(name, bytes.into()))["failure"]["error"].as_str().map(String::from)
    };
    assert_eq!(error("a.campaign", &bytes), None);
    assert_eq!(error("a.rule", b"use nothing"), None);
    for (name, bytes, why) in [
        ("a.campaign", &bytes[..bytes.len() - 9], "is damaged"),
        ("a.campaign", b"", "is not a campaign file"),
        ("a.campaign", b"use ravenloft", "is not a campaign file"),
        ("a.rule", &bytes, "This is a campaign"),
        ("../a.rule", b"", "is not a .rule or .campaign file"),
    ] {
        let error = error(name, bytes).unwrap();
        assert!(error.contains(why), "{error}");
    }
}

#[test]
fn long_questions_tell_their_progress() {
    let told = Rc::new(RefCell::new(Vec::new()));
    let log = told.clone();
    let watcher = move |done, total| log.borrow_mut().push((done, total));
    let host = Host::new(Arc::new(|| Ok(7)), Rc::new(watcher));
    start(&host);
    run(&host, "odds 100d6");
    assert_eq!(told.take()[..], []);
    run(&host, "odds horror dc=1..100");
    assert_eq!(told.take(), [(1, 100), (65, 100)]);
    run(&host, "odds 200d20kh60");
    assert_eq!(told.take()[0], (1, 0));
}

const DUEL: &str = "\
stat will = 0
stat brave = no
party condition feud { shown \"a feud\" }
check duel(foe: character) -> flag {
  gain feud
  if ask(\"Press {foe}?\", no) { set foe.will -= 1 }
  result d4 + will > foe.will
}
";

fn duel(answers: Value) -> Value {
    let wolf = json!({ "name": "Wolf", "npc": true, "values": { "will": 3, "brave": true } });
    let characters = json!([{ "name": "Anya", "values": { "will": "1" } }, wolf]);
    json!({ "values": { "foe": "Wolf" }, "characters": characters, "answers": answers })
}

#[test]
fn a_roll_takes_characters_and_answers_and_tells_of_both() {
    let mut options = duel(json!([true]));
    options["dice"] = json!("2");
    let options = from_json(&options.to_string()).unwrap();
    let roll = library::roll(&Rules::from_text(DUEL).unwrap(), "duel", options, 7).unwrap();
    let roll = serde_json::to_value(roll).unwrap();
    assert_eq!(roll["result"], true);
    assert_eq!(roll["characters"][1]["stats"], json!({ "will": 2, "brave": true }));
    assert_eq!(roll["characters"][1]["npc"], true);
    assert_eq!(roll["party_conditions"][0]["shown"], "a feud");
    let asked = json!({ "question": "Press Wolf?", "answer": true, "character": "Anya" });
    assert_eq!(roll["questions"], json!([asked]));
}

#[test]
fn odds_take_characters() {
    let options = from_json(&duel(json!([])).to_string()).unwrap();
    let odds = library::odds(&Rules::from_text(DUEL).unwrap(), "duel", options).unwrap();
    assert_eq!(serde_json::to_value(odds).unwrap()[0]["outcomes"][1]["exact"], "1/2");
}

#[test]
fn a_stat_beside_a_characters_name_is_refused() {
    let options = json!({ "characters": [{ "name": "Anya", "will": 1 }] }).to_string();
    let problem = from_json::<library::RollOptions>(&options).err().unwrap();
    assert!(problem.message.contains("unknown field `will`"), "{}", problem.message);
}
