//! `--players` gives nothing away.

use crate::campaign_table::MANOR;
use crate::sandbox::Sandbox;

/// The DC, the margins of a 2 against it, the hidden condition and its field, and a note.
const SECRETS: [&str; 7] = ["9173", "9171", "wolfblood", "7331", "traitor", "margin", "\"dc\""];

const WORKING: &str = "roll horror Anya:2 dc=9173 --explain
roll bite party dc=9173
roll shortfall Anya:2 dc=9173 kind=fear
roll bite dc=9173
gain Boris wolfblood
wait 40 days --dice 2,2,2,2 --explain
note Boris is the traitor
status
status Anya
log
log Boris --markdown
amend 3 roll horror Anya:2 dc=9173 source=crypt
undo
redo
amend 4
undo
lose Anya wolfblood
undo
redo
reload
help";

const FAILING: &str = "amend 1
gain Anya wolfblod
lose Anya nothing
roll bite Anya dc=9173/0
roll bite Anya dc=9173/0 --ask d4
roll horror Anya";

#[test]
fn no_command_shows_a_secret() {
    for flags in ["", "--json"] {
        let sandbox = Sandbox::campaign(MANOR, "add Anya\nadd Boris");
        let mut shown = String::new();
        for (commands, status) in [(WORKING, 0), (FAILING, 1)] {
            for command in commands.lines() {
                let ran =
                    sandbox.run_with_input(&format!("play c.campaign --players {flags}"), command);
                assert_eq!(ran.status, status, "`{command}`: {ran:?}");
                let all = ran.transcript().to_lowercase();
                let mut secrets = SECRETS.iter().filter(|_| command != "help");
                assert_eq!(
                    secrets.find(|secret| all.contains(**secret)),
                    None,
                    "`{command}`: {all}"
                );
                shown += &all;
            }
        }
        assert!(shown.contains("horror: major"));
        let for_the_gm = sandbox.run("play c.campaign log").stdout
            + &sandbox.run("play c.campaign status --json").stdout;
        assert!(
            ["9173", "9171", "wolfblood", "traitor"]
                .iter()
                .all(|secret| for_the_gm.contains(secret))
        );
    }
}

#[test]
fn a_changed_file_is_not_named() {
    let sandbox = Sandbox::campaign(MANOR, "");
    sandbox.write("home.rule", "use ravenloft");
    assert_eq!(sandbox.run("play c.campaign status --players").stderr, "");
    assert!(sandbox.run("play c.campaign status").stderr.contains("home.rule"));
}

#[test]
fn secret_rolls_and_tables_of_numbers_are_left_out() {
    let rules = "use ravenloft
table trap(roll = d1) -> what: text, dc: number { | 1 | Pit | 9173 | }
table depth(roll = d1) -> number { | 1 | 9171 | }
table omen(roll = d1) -> text { | 1 | A raven | }"
        .replace("{ ", "{\n")
        .replace(" }", "\n}");
    let commands = "roll omen
roll trap
roll depth Anya
roll horror Anya:12 dc=20 --secret
roll fear Anya:20 dc=5 source=mayor --secret
bonus Anya curse -1 for 1 day --secret
gain Anya shaken --secret
status
wait 2 days
gain Anya horrified(haunted, major, 20)
log
log --last 3";
    for flags in ["", "--json"] {
        let sandbox = Sandbox::campaign(&rules, "add Anya");
        let shown =
            sandbox.run_with_input(&format!("play c.campaign --players {flags}"), commands).stdout;
        assert_eq!(
            shown.matches("A raven").count(),
            if flags.is_empty() { 3 } else { 4 },
            "{shown}"
        );
        assert_eq!(
            ["9173", "9171", "moderate", "mayor", "curse", "shaken"]
                .iter()
                .find(|secret| shown.contains(**secret)),
            None,
            "{shown}"
        );
    }
}

#[test]
fn what_a_secret_condition_does_is_secret_too() {
    let rules = "check resist -> flag { result no }
condition turning { shown \"turning\" }
condition bitten { shown \"bitten\"; lasts 1 day; on expiry { if not resist() { gain turning } } }
condition marked { lasts 1 day; on expiry { resist() } }";
    let gifts = "add Anya\ngain Anya bitten --secret\ngain Anya marked\nbonus Anya cloak \
                 +2\nbonus Anya cloak +2 --secret";
    let sandbox = Sandbox::campaign(rules, gifts);
    let shown = sandbox
        .run_with_input("play c.campaign --players", "wait 1 day\nstatus")
        .stdout
        .to_lowercase();
    assert!(shown.contains("time passed"), "{shown}");
    assert_eq!(
        ["resist", "turning", "bitten", "cloak"].iter().find(|secret| shown.contains(**secret)),
        None,
        "{shown}"
    );
    assert_eq!(sandbox.status()["characters"][0]["conditions"][0]["name"], "turning");
}
