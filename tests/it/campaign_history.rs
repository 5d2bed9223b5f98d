//! Undo, redo and amend.

use std::collections::BTreeMap;

use dreadrule::campaign::Request;
use dreadrule::{Campaign, Selection};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use crate::campaign_table::{FILE, MANOR};
use crate::sandbox::Sandbox;

fn action() -> impl Strategy<Value = String> {
    let shapes = "roll horror WHO dc=2N|roll horror WHO:N dc=25|roll fear party dc=1N \
                  source=ghoul|roll bite WHO dc=15|roll horror party dc=24 --dice N|roll madness \
                  WHO dc=2N|roll fear WHO dc=20 --times 2 --bonus +N|wait N days|wait N \
                  rounds|wait next|wait 3 weeks WHO:N|gain WHO afraid(shaken)|gain WHO \
                  wolfblood|lose WHO horrified|lose WHO mad|bonus WHO charm +N divine to save for \
                  N days|drop WHO charm|add WHO will=N|remove WHO|set WHO will=d6 blade=Nd4|set \
                  candles=N|with madness|without madness|option naturals=no|reload|note N bells";
    (select(shapes.split('|').collect::<Vec<_>>()), select(&["Anya", "Boris", "Cleo"][..]), 1..10u8)
        .prop_map(|(shape, who, number)| {
            shape.replace("WHO", who).replace('N', &number.to_string())
        })
}

fn command() -> impl Strategy<Value = String> {
    prop_oneof![
        8 => action(),
        1 => (1..9u8, action()).prop_map(|(number, action)| format!("amend {number} {action}")),
        1 => (1..9u8).prop_map(|number| format!("amend {number}")),
    ]
}

struct Game {
    campaign: Campaign,
    _folder: Sandbox,
}

impl Game {
    fn new(seed: u64) -> Self {
        let (folder, files) =
            (Sandbox::new(), BTreeMap::from([("home.rule".to_owned(), MANOR.to_owned())]));
        let campaign = Campaign::create(
            &folder.path(FILE),
            Selection::new("home.rule"),
            seed,
            Box::new(files),
        );
        let mut game = Self { campaign: campaign.unwrap(), _folder: folder };
        assert!(game.play("add Anya will=2").is_some() && game.play("add Boris").is_some());
        game
    }

    fn play(&mut self, line: &str) -> Option<Value> {
        self.campaign
            .execute(&Request::parse(line).unwrap().unwrap())
            .ok()
            .map(|reply| json!(reply))
    }

    /// The stored state and the log.
    fn state(&mut self) -> [Value; 2] {
        let mut text = String::new();
        self.campaign.export(|piece| text += piece).unwrap();
        [
            serde_json::from_str::<Value>(&text).unwrap()["ledger"].take(),
            self.play("log").unwrap()["entries"].take(),
        ]
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 16, rng_seed: RngSeed::Fixed(1), failure_persistence: None, max_shrink_iters: 50,
        ..Default::default()
    })]

    #[test]
    fn undo_and_redo_pass_through_every_state(seed: u64, commands in vec(command(), 10..25)) {
        let mut game = Game::new(seed);
        let mut states = vec![game.state()];
        for command in &commands {
            match game.play(command) {
                Some(_) => states.push(game.state()),
                None => prop_assert_eq!(&game.state(), states.last().unwrap(), "{}", command),
            }
        }
        let backwards = states.iter().rev().skip(1).map(|state| ("undo", state));
        let forwards = states.iter().skip(1).map(|state| ("redo", state));
        for (command, state) in backwards.chain(forwards) {
            prop_assert!(game.play(command).is_some());
            prop_assert_eq!(&game.state(), state);
        }
        prop_assert!(game.play("redo").is_none());
    }

    #[test]
    fn amending_an_entry_to_itself_changes_nothing(seed: u64, commands in vec(action(), 8..16)) {
        let mut game = Game::new(seed);
        for command in &commands {
            game.play(command);
        }
        let [ledger, mut log] = game.state();
        for place in 0..log.as_array().unwrap().len() {
            let same = log[place]["command"].as_str().unwrap();
            let command = format!("amend {} {same}", place + 1);
            prop_assert!(game.play(&command).is_some(), "`{}` failed", command);
            let [ledger_now, log_now] = game.state();
            log[place]["mark"] = json!("amended");
            prop_assert_eq!((&ledger_now, &log_now), (&ledger, &log), "after `{}`", command);
        }
    }
}

#[test]
fn a_corrected_die_leaves_the_other_dice_as_they_fell() {
    let sandbox = Sandbox::campaign("check three { say \"{d1000} {d1000} {d1000}\" }", "add Anya");
    let before = sandbox.play("roll three Anya:1")[0]["events"][0]["dice"].take();
    let after =
        sandbox.play("amend 2 roll three Anya:2")[0]["changed"][0]["after"]["events"][0]["dice"]
            .take();
    assert_eq!(after, before.as_str().unwrap().replacen("=1,", "=2,", 1));
}

#[test]
fn undo_takes_the_generator_back() {
    let replies = Sandbox::campaign(MANOR, "").play("roll 9d1000\nundo\nroll 9d1000\nroll 9d1000");
    assert_eq!(replies[0], replies[2]);
    assert_ne!(replies[2]["rolls"], replies[3]["rolls"]);
}

#[test]
fn what_is_typed_with_a_roll_is_for_that_roll_alone() {
    let sandbox = Sandbox::campaign(MANOR, "add Anya");
    let before = sandbox.status();
    let rolled = sandbox.play("roll fear Anya:1 dc=20 will=10 naturals=no --bonus +9");
    assert_eq!(rolled[0]["rolls"][0]["result"], "saved");
    assert_eq!(sandbox.status(), before);
}

#[test]
fn an_amendment_that_a_later_entry_cannot_follow_changes_nothing() {
    let sandbox =
        Sandbox::campaign(MANOR, "add Anya\nnote dusk\nroll fear Anya dc=9\nwait day\nundo");
    sandbox.refuses("play c.campaign amend 1", "entry 3");
    sandbox.refuses("play c.campaign amend 3 roll fear Anya dc=9 --ask d20", "cannot ask");
    assert_eq!(sandbox.play("redo")[0]["clock_seconds"], 86_400);
}

#[test]
fn the_end_of_a_very_long_remark_is_no_command() {
    let sandbox = Sandbox::campaign(MANOR, "");
    let remark = format!("#{}add Anya\n", " ".repeat(3_000_000));
    assert_eq!(sandbox.run_with_input("play c.campaign", &remark).status, 1);
    assert_eq!(sandbox.status()["characters"], json!([]));
}

#[test]
fn line_ends_and_the_spelling_of_accents_do_not_matter() {
    let sandbox = Sandbox::campaign(MANOR, "# party\radd Zo\u{eb}\rset ZOE\u{308} will=3\r");
    assert_eq!(sandbox.status()["characters"][0]["stats"]["will"], 3);
}

#[test]
fn dice_and_history_follow_a_character_through_a_rename() {
    let rules =
        "stat luck: number = 0\ncondition fate { lasts 1 day; on expiry { set luck = d1000000 } }";
    let commands =
        "add Anya\nrename Anya Anna\nadd Anya\ngain party fate\nwait 1 day\nrename Anna Old";
    let sandbox = Sandbox::campaign(rules, commands);
    let luck =
        || [0, 1].map(|place| sandbox.status()["characters"][place]["stats"]["luck"].clone());
    let before = luck();
    let entries = sandbox.play("log Old").remove(0)["entries"].clone();
    assert_eq!(
        Vec::from_iter(entries.as_array().unwrap().iter().map(|it| it["number"].clone())),
        [1, 2, 4, 5, 6]
    );
    sandbox.play("undo\namend 2 rename Anya Annie");
    assert_eq!(luck(), before);
}
