//! Commands whose words could be taken in more than one way.

use serde_json::json;

use crate::sandbox::Sandbox;

#[test]
fn a_modifier_counts_or_is_refused() {
    let commands = "add Anya class=warrior level=5\nbonus Anya bless +1";
    let sandbox = Sandbox::campaign("use legacy", commands);
    let rolled = sandbox.play("roll fear Anya:9,5").remove(0);
    assert_eq!(rolled["rolls"][0]["result"], "passed");
    assert!(rolled["events"][0]["why"].to_string().contains("bless"));
    Sandbox::campaign("check luck -> number { result d6 }", "add Anya")
        .refuses("play c.campaign bonus Anya bless +1", "No roll of these rules can count");
}

#[test]
fn a_modifiers_name_may_start_like_an_amount() {
    let sandbox = Sandbox::campaign("use ravenloft", "add Anya\nadd Boris");
    sandbox.play("bonus Anya \"+1 cloak\" +1\nbonus Anya Boris \"2nd wind\" +2 for 1 day");
    assert_eq!(sandbox.status()["due"][1]["in_seconds"], 86_400);
    assert_eq!(sandbox.play("roll fear Anya:7 dc=10")[0]["rolls"][0]["result"], "saved");
    sandbox.play("drop Anya \"+1 cloak\"\ndrop party \"2nd wind\"");
    assert_eq!(sandbox.status()["characters"][0]["conditions"], json!([]));
}

#[test]
fn a_slip_in_the_dice_of_odds_gets_the_error_of_roll() {
    let sandbox = Sandbox::campaign("use ravenloft", "");
    for verb in ["roll", "odds", "simulate"] {
        sandbox.refuses(&format!("play c.campaign {verb} 1d6+"), "A value is missing");
    }
}

#[test]
fn a_time_for_what_is_held_already_is_said_not_to_be_used() {
    let sandbox = Sandbox::campaign("use ravenloft", "add Anya\ngain Anya shaken for 1 hour");
    let again = sandbox.play("gain Anya shaken for 2 hours").remove(0);
    assert!(again["events"].to_string().contains("The time given is not used"), "{again}");
    assert_eq!(sandbox.status()["due"][0]["in_seconds"], 3600);
}

#[test]
fn a_misspelt_key_is_answered_with_the_nearest() {
    let rules = "condition hunted(per by: text) { lasts 1 day }";
    let commands = "add Anya\ngain Anya hunted(\"ghoul\")\ngain Anya hunted(\"wolf\")";
    let ran = Sandbox::campaign(rules, commands)
        .run_with_input("play c.campaign", "lose Anya hunted(\"goul\")");
    assert!(ran.transcript().contains("ghoul"), "{ran:?}");
}

#[test]
fn a_log_lists_whom_an_entry_befell_and_not_whom_its_words_name() {
    let rules = "check accuse { say \"Boris: a liar\" }";
    let log = Sandbox::campaign(rules, "add Anya\nadd Boris\nroll accuse Anya").play("log Boris");
    assert_eq!(log[0]["entries"].as_array().unwrap().len(), 1);
}

#[test]
fn a_stat_can_be_rolled_whatever_other_files_declare() {
    let sandbox = Sandbox::campaign("stat taint: number = 3", "add Anya");
    sandbox.write("other.rule", "check taint -> number { result 1 }");
    assert_eq!(sandbox.play("roll taint Anya")[0]["rolls"][0]["result"], 3);
}

#[test]
fn players_see_a_number_that_is_a_checks_whole_result() {
    let sandbox = Sandbox::campaign("use year_zero", "add Anya");
    let rolled = sandbox.play("roll attempt Anya:6+6+2 --players").remove(0);
    assert_eq!(rolled["rolls"], json!([{"character": "Anya", "result": 2}]));
}
