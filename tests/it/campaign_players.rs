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
    let rules = "bonus targets: save
check resist -> flag { result bonus(save) > 9 }
condition turning { shown \"turning\" }
condition bitten { shown \"bitten\"; lasts 1 day; on expiry { if not resist() { gain turning } } }
condition marked { lasts 1 day; on expiry { resist() } }";
    let gifts = "add Anya\ngain Anya bitten --secret\ngain Anya marked\nbonus Anya cloak \
                 +2\nbonus Anya cloak +3 --secret";
    let sandbox = Sandbox::campaign(rules, gifts);
    let shown = sandbox
        .run_with_input("play c.campaign --players", "wait 1 day\nstatus")
        .stdout
        .to_lowercase();
    assert!(shown.contains("time passed") && shown.contains("cloak (+2)"), "{shown}");
    assert_eq!(
        ["resist", "turning", "bitten", "marked", "+3"]
            .iter()
            .find(|secret| shown.contains(**secret)),
        None,
        "{shown}"
    );
    assert_eq!(sandbox.status()["characters"][0]["conditions"][0]["name"], "turning");
}

const CURSES: &str = "use ravenloft
stat taint = 0
condition lycanthropy { lasts 1 day; on expiry { gain howling } }
condition howling { shown \"howling\" }
condition pale { shown \"pale {taint}\" }
condition doomed { lasts 1 hour; on expiry { lose pale; set taint = 9173 } }
condition dazed { shown \"dazed\"; lasts 1 hour; on expiry { if d20 < 11 { renew } } }
check leap -> ok: flag, margin: number { result yes, 9171 }";

/// What the players are shown for these commands, in text or with `--json`.
fn shown(sandbox: &Sandbox, flags: &str, commands: &str) -> String {
    sandbox.run_with_input(&format!("play c.campaign --players {flags}"), commands).transcript()
}

/// The players' status and log, in text and in JSON.
fn screen(sandbox: &Sandbox) -> String {
    ["", "--json"].map(|flags| shown(sandbox, flags, "status\nlog\nlog --markdown")).concat()
}

#[test]
fn an_open_roll_shows_what_a_secret_one_led_to() {
    let sandbox = Sandbox::campaign(CURSES, "add Boris\ngain Boris afraid(shaken)");
    let before = screen(&sandbox);
    sandbox.play("roll fear Boris:2 dc=10 --secret");
    assert!(before.contains("shaken"));
    assert_eq!(screen(&sandbox), before);
    assert!(shown(&sandbox, "", "roll fear Boris:2 dc=30").contains("panicked"));
    let status = shown(&sandbox, "", "status");
    assert!(status.contains("panicked") && !status.contains("shaken"), "{status}");
}

#[test]
fn a_roll_of_a_stat_or_of_a_hidden_condition_is_not_published() {
    let sandbox = Sandbox::campaign(CURSES, "add Anya taint=9173\ngain Anya lycanthropy");
    let before = screen(&sandbox);
    for what in ["taint", "taint+d4", "has lycanthropy", "bonus(fear)"] {
        let reply = shown(&sandbox, "--json", &format!("roll \"{what}\" Anya"));
        assert!(reply.contains("\"events\":[]") && !reply.contains("rolls"), "{reply}");
    }
    assert_eq!(screen(&sandbox), before);
}

#[test]
fn a_margin_beside_a_result_is_left_out() {
    let sandbox = Sandbox::campaign(CURSES, "add Anya");
    let all = shown(&sandbox, "--json", "roll leap Anya") + &screen(&sandbox);
    assert!(all.contains("leap") && !all.contains("9171") && !all.contains("margin"), "{all}");
}

#[test]
fn labels_stay_as_they_were_known_until_they_are_revealed() {
    let sandbox = Sandbox::campaign(CURSES, "add Anya\ngain Anya pale\nset Anya taint=4 --secret");
    assert!(shown(&sandbox, "", "status").contains("pale 0"));
    sandbox.play("gain Anya doomed --secret\nwait 2 hours");
    assert!(shown(&sandbox, "", "status").contains("pale 0"));
    assert!(shown(&sandbox, "", "reveal Anya taint\nstatus").contains("pale 9173"));
    sandbox.play("reveal Anya");
    assert!(!shown(&sandbox, "", "status").contains("pale"));
}

#[test]
fn a_hidden_condition_that_was_gained_openly_may_lead_to_a_shown_one() {
    let sandbox = Sandbox::campaign(CURSES, "add Anya\ngain Anya lycanthropy\nwait 1 day");
    let all = screen(&sandbox);
    assert!(all.contains("howling") && !all.contains("lycanthropy"), "{all}");
}

#[test]
fn an_amended_secret_stays_secret_and_leaves_no_gap() {
    let sandbox = Sandbox::campaign(CURSES, "add Anya\ngain Anya pale --secret\nadd Boris");
    let before = screen(&sandbox);
    sandbox.play("amend 2 gain Anya howling\namend 2\namend 2 roll fear Anya:1 dc=20");
    assert_eq!(screen(&sandbox), before);
    assert_eq!(sandbox.play("log --players")[0]["entries"][1]["number"], 2);
}

#[test]
fn a_secret_character_is_like_one_who_does_not_exist() {
    let [with, without] =
        ["add Anya\nadd Strahd --npc", "add Anya"].map(|it| Sandbox::campaign(CURSES, it));
    for command in
        ["status", "log", "status Strahd", "log Strahd", "status Strad", "status npcs", "log npcs"]
    {
        assert_eq!(shown(&with, "", command), shown(&without, "", command), "{command}");
    }
}

#[test]
fn players_are_asked_to_roll_for_the_timers_that_they_know_of() {
    let open = "add Anya\nadd Boris\ngain Anya dazed";
    let secrets = format!("{open}\nlose Anya dazed --secret\ngain Boris dazed --secret");
    let [with, without] = [&secrets, open].map(|it| {
        shown(&Sandbox::campaign(CURSES, it), "", "wait 5 hours --ask d20\n3\n4\n18\nstatus")
    });
    assert!(!without.contains("[exit") && without.contains("03:00"), "{without}");
    assert_eq!(with, without);
}

#[test]
fn a_sleeping_condition_that_is_lost_in_secret_wakes_for_the_players() {
    let sandbox = Sandbox::campaign(CURSES, "add Anya");
    sandbox.write("limp.rule", "condition limping { shown \"limping\"; lasts 1 day }");
    sandbox.play(
        "with limp.rule\ngain Anya limping\nwithout limp.rule\n\
                  lose Anya limping --secret\nwait 2 days\nwith limp.rule",
    );
    assert!(shown(&sandbox, "", "status").contains("limping"));
    assert!(
        !shown(&sandbox, "", "wait 1 day\nstatus")
            .rsplit("Time passed")
            .next()
            .unwrap()
            .contains("limping")
    );
}

#[test]
fn amend_goes_by_the_numbers_that_are_shown() {
    let sandbox = Sandbox::campaign(CURSES, "add Anya\ngain Anya pale --secret\ngain Anya howling");
    for missing in ["amend 0", "amend 3"] {
        assert!(shown(&sandbox, "", missing).contains("[exit 1]"), "{missing}");
    }
    shown(&sandbox, "", "amend 2");
    let status = sandbox.run("play c.campaign status").stdout;
    assert!(status.contains("pale") && !status.contains("howling"), "{status}");
}

#[test]
fn an_amended_npc_stays_unknown_and_a_misspelt_name_lists_nobody() {
    let sandbox =
        Sandbox::campaign("stat hp = 1", "add Anya\nadd Strahd --npc\namend 2 add Strahd hp=9");
    let play = |line: &str| sandbox.run(&format!("play c.campaign {line}")).transcript();
    assert!(play("log").contains("add Strahd hp=9 --npc"));
    assert!(!play("status --players").contains("Strahd"));
    let misspelt = play("set Strad hp=2 --players");
    assert!(misspelt.contains("no character called `Strad`"), "{misspelt}");
    assert!(!misspelt.contains("Strahd"), "{misspelt}");
    assert!(play("amend 2 --players").contains("There is no entry 2"));
}

#[test]
fn a_file_that_is_cut_short_is_not_named_to_the_players() {
    let sandbox = Sandbox::campaign("stat hp = 1", "add Anya");
    std::fs::write(sandbox.path("traitor.campaign"), &sandbox.bytes()[..9000]).unwrap();
    let play = |line: &str| sandbox.run(&format!("play traitor.campaign {line}")).transcript();
    assert!(play("status").contains("`traitor.campaign` is damaged"));
    for line in ["--players status", "status --players", "'status --players'"] {
        let told = play(line);
        assert!(told.contains("cannot be opened") && !told.contains("traitor"), "{told}");
    }
}

#[test]
fn an_open_roll_reveals_a_secret_condition_only_if_it_changes_it() {
    let sandbox =
        Sandbox::campaign("use ravenloft", "add Anya\nroll horror Anya:9,1 dc=15 --secret");
    let as_gm = |line: &str| sandbox.run(&format!("play c.campaign {line}")).stdout;
    let reply = as_gm("roll horror Anya:14 dc=15");
    assert!(reply.contains("outburst of nightmares") && !reply.contains("reveals"), "{reply}");
    assert!(!screen(&sandbox).contains("nightmares"));
    let reply = as_gm("roll horror Anya:2,1 dc=15");
    let told = "This reveals a secret: the players now see \"fascination (major)\".";
    assert!(reply.contains(told), "{reply}");
    let seen = screen(&sandbox);
    assert!(seen.contains("fascination"), "{seen}");
    assert!(!seen.contains("nightmares") && !seen.contains("secret"), "{seen}");
}

#[test]
fn the_gm_is_told_when_an_open_command_reveals_a_stat() {
    let sandbox = Sandbox::campaign(CURSES, "add Anya\nset Anya taint=4 --secret");
    let reply = sandbox.run("play c.campaign set Anya taint=taint+1").stdout;
    assert!(reply.contains("The players' labels now follow the true taint."), "{reply}");
}

#[test]
fn an_unrevealed_name_is_hidden_in_any_letter_case() {
    let sandbox = Sandbox::campaign("use ravenloft", "add Anya\nadd Strahd --npc");
    sandbox.play("roll fear Anya:20 dc=10 source=strahd\nbonus Anya \"STRAHD's gift\" +1");
    let seen = screen(&sandbox).to_lowercase();
    assert!(seen.contains("fear from someone") && !seen.contains("strahd"), "{seen}");
}

#[test]
fn a_struck_entry_has_the_number_that_was_typed() {
    let commands = "add Anya\ngain Anya pale --secret\ngain Anya howling\nadd Boris";
    let sandbox = Sandbox::campaign(CURSES, commands);
    for (line, title) in
        [("amend last", "3. add (struck out)"), ("amend 2", "2. gain (struck out)")]
    {
        let reply = shown(&sandbox, "", line);
        assert!(reply.contains(title), "{reply}");
    }
}
