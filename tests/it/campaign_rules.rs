//! Rules that change in mid-campaign.

use std::fs;

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

const HOME: &str = "stat grit: 0-9 = 1
option harsh: flag = no
condition cursed(depth: 1-5) {
  shown \"cursed\"
  lasts 10 days
}
";
const DAY: i64 = 86_400;

fn cursed() -> Sandbox {
    Sandbox::campaign(HOME, "add Anya grit=7\ngain Anya cursed(4)\nwait 1 day")
}

fn anya(sandbox: &Sandbox) -> Value {
    sandbox.status()["characters"][0].take()
}

fn reload(sandbox: &Sandbox, rules: &str) {
    sandbox.write("home.rule", rules);
    sandbox.play("reload");
}

#[test]
fn a_swapped_out_part_sleeps_with_its_timers_stopped() {
    let sandbox = Sandbox::campaign(
        "use ravenloft",
        "add Anya\nwith madness\ngain Anya mad(paranoia, moderate, 20)",
    );
    let left = || anya(&sandbox)["conditions"][0]["remaining_seconds"].as_i64();
    let full = left().unwrap();
    sandbox.play("wait 1 day\nwithout madness\nwait 100 days");
    assert_eq!((left(), &anya(&sandbox)["asleep"]), (None, &json!(["mad"])));
    sandbox.refuses("play c.campaign roll madness Anya dc=9", "with madness");
    sandbox.play("with madness");
    assert_eq!(left(), Some(full - DAY));
    sandbox.play("amend 4 wait 2 days");
    assert_eq!(left(), Some(full - 2 * DAY));
    sandbox.play("undo\nundo\nundo\nundo");
    assert_eq!(left(), Some(full - DAY));
}

#[test]
fn new_stats_and_fields_take_their_defaults_and_removed_ones_are_kept() {
    let sandbox = cursed();
    let before = anya(&sandbox);
    let changed = HOME.replace("grit: 0-9", "luck: 0-9").replace("depth: 1-5", "age: number = 3");
    sandbox.write("home.rule", changed);
    sandbox.play("reload grit=none cursed.depth=none");
    let now = anya(&sandbox);
    assert_eq!(
        (&now["stats"], &now["conditions"][0]["fields"]),
        (&json!({"luck": 1}), &json!({"age": 3}))
    );
    sandbox.play("set Anya luck=2");
    sandbox.write("home.rule", HOME);
    sandbox.play("reload luck=none cursed.age=none");
    assert_eq!(anya(&sandbox), before);
}

#[test]
fn a_rename_is_refused_with_the_command_that_carries_each_value_over() {
    let rules = format!("{HOME}party stat doom: number = 0");
    let commands = "add Anya grit=7\ngain Anya cursed(4)\nset doom=2\noption harsh=yes";
    let sandbox = Sandbox::campaign(&rules, commands);
    let before = sandbox.status();
    let mut renamed = rules.clone();
    for (old, new) in [("grit", "nerve"), ("harsh", "cruel"), ("doom", "fate"), ("depth", "rank")] {
        renamed = renamed.replace(old, new);
    }
    sandbox.write("home.rule", renamed);
    let offered = "reload grit=nerve harsh=cruel doom=fate cursed.depth=rank";
    sandbox.refuses("play c.campaign reload", "Anya's `grit` of 7");
    sandbox.refuses("play c.campaign reload", offered);
    sandbox.refuses("play c.campaign reload grit=nerve", "`doom` of 2");
    sandbox.refuses("play c.campaign reload grit=nerv", "Did you mean `nerve`?");
    sandbox.play(offered);
    let now = sandbox.status();
    assert_eq!((&now["party"], &now["options"]), (&json!({"fate": 2}), &json!({"cruel": true})));
    assert_eq!(anya(&sandbox)["conditions"][0]["fields"], json!({"rank": 4}));
    sandbox.play("amend 1 add Anya grit=8");
    assert_eq!(anya(&sandbox)["stats"]["nerve"], 8);
    sandbox.play("undo\nundo");
    assert_eq!(sandbox.status(), before);
}

#[test]
fn a_renamed_condition_keeps_its_fields_and_its_timer() {
    let sandbox = cursed();
    sandbox.write("home.rule", HOME.replace("cursed(depth", "hexed(rank"));
    sandbox.refuses("play c.campaign reload", "reload cursed=NEW_NAME");
    sandbox.refuses("play c.campaign reload cursed=hexed", "hexed.depth=rank");
    sandbox.play("reload cursed=hexed hexed.depth=rank");
    let held = &anya(&sandbox)["conditions"][0];
    assert_eq!((&held["name"], &held["fields"]), (&json!("hexed"), &json!({"rank": 4})));
    assert_eq!(held["remaining_seconds"], 9 * DAY);
}

#[test]
fn a_stat_that_becomes_the_partys_is_offered_a_command_that_works() {
    let sandbox = cursed();
    sandbox.write("home.rule", format!("party {HOME}"));
    sandbox.refuses("play c.campaign reload", "type `reload grit=none`");
    sandbox.play("reload grit=none\nset grit=5");
    sandbox.write("home.rule", HOME);
    sandbox.refuses("play c.campaign reload", "type `reload grit=grit`");
    sandbox.play("reload grit=grit");
    assert_eq!(anya(&sandbox)["stats"]["grit"], 5);
}

#[test]
fn a_change_that_does_not_fit_is_refused_by_name() {
    let sandbox = cursed();
    for (old, new, reason) in [
        ("0-9 = 1", "0-5 = 1", "Anya's `grit`"),
        ("0-9 = 1", "text = \"\"", "Anya's `grit`"),
        ("1-5", "1-3", "Anya's `cursed`"),
        ("1-5", "time", "Anya's `cursed`"),
        ("1-5", "1-5, age: number", "Anya's `cursed`"),
        ("condition cursed", "condition hexed", "Anya holds `cursed`"),
        ("lasts", "lasts lasts", "home.rule"),
    ] {
        sandbox.write("home.rule", HOME.replace(old, new));
        sandbox.refuses("play c.campaign reload", reason);
    }
}

#[test]
fn an_option_follows_its_default_until_it_is_set() {
    let sandbox = cursed();
    reload(&sandbox, &HOME.replace("= no", "= yes"));
    assert_eq!(sandbox.status()["options"]["harsh"], true);
    sandbox.play("option harsh=yes");
    reload(&sandbox, HOME);
    assert_eq!(sandbox.status()["options"]["harsh"], true);
}

#[test]
fn each_entry_runs_again_under_the_rules_that_it_had() {
    let sandbox = cursed();
    reload(&sandbox, &HOME.replace("10 days", "20 days"));
    sandbox.play("add Boris\ngain Boris cursed(1)");
    let before = sandbox.status();
    sandbox.write("home.rule", HOME.replace("10 days", "30 days"));
    sandbox.play("amend 1 add Anya grit=2");
    assert_eq!(sandbox.status()["due"], before["due"]);
    sandbox.play("amend 4");
    assert_eq!(sandbox.status()["due"][1]["in_seconds"], 10 * DAY);
    sandbox.play("undo\nundo");
    assert_eq!(sandbox.status(), before);
}

#[test]
fn it_plays_on_without_its_files() {
    let sandbox = cursed();
    fs::remove_file(sandbox.path("home.rule")).unwrap();
    let ran = sandbox.run("play c.campaign wait next");
    assert!(ran.status == 0 && ran.stderr.contains("home.rule cannot be found"), "{ran:?}");
    sandbox.refuses("play c.campaign reload", "home.rule");
}

#[test]
fn it_moves_with_its_files_and_opens_from_any_folder() {
    let sandbox = cursed();
    sandbox.write("away/home.rule", HOME.replace("10 days", "2 days"));
    sandbox.write("parts/extra.rule", "stat coins: number = 5");
    fs::rename(sandbox.path("c.campaign"), sandbox.path("away/c.campaign")).unwrap();
    let ran = sandbox.run_with_input(
        "play away/c.campaign",
        "reload\nwith parts/extra.rule\nadd Boris\ngain Boris cursed(1)",
    );
    assert_eq!(ran.status, 0, "{ran:?}");
    let status = sandbox.json("play away/c.campaign status");
    assert_eq!(status["due"][0]["in_seconds"], 2 * DAY);
    assert_eq!(status["characters"][0]["stats"]["coins"], 5);
    sandbox.json("play away/c.campaign without parts/extra.rule");
    assert_eq!(
        sandbox.json("play away/c.campaign status")["characters"][0]["stats"],
        json!({"grit": 7})
    );
}

#[test]
fn a_deleted_file_no_longer_stands_in_for_a_bundled_one() {
    let sandbox = Sandbox::new();
    sandbox.write("ravenloft.rule", "stat grit: number = 1");
    sandbox.write("home.rule", "use ravenloft");
    sandbox.json("new c.campaign home.rule");
    fs::remove_file(sandbox.path("ravenloft.rule")).unwrap();
    sandbox.play("reload\nadd Anya will=3");
    assert_eq!(anya(&sandbox)["stats"]["will"], 3);
}

#[test]
fn a_part_can_be_amended_in_before_a_reload() {
    let sandbox = Sandbox::campaign("use ravenloft", "note dusk\nreload\nadd Anya");
    sandbox.play("amend 1 with madness\nroll madness Anya dc=20");
    assert_eq!(sandbox.status()["rules"]["with"], json!(["madness"]));
}

#[test]
fn a_part_that_is_left_out_from_the_start_can_come_in() {
    let sandbox = Sandbox::new();
    sandbox.write("home.rule", "use extra");
    sandbox.write("extra.rule", "stat coins: number = 5");
    sandbox.json("new c.campaign home.rule --without extra");
    sandbox.play("add Anya\nreload\nwithout extra\nwith extra\namend 1 add Anya");
    assert_eq!(anya(&sandbox)["stats"]["coins"], 5);
}
