//! A die belongs to the one whom it first fell to, through any amendments.

use serde_json::Value;

use crate::sandbox::Sandbox;

fn party(commands: &str) -> Sandbox {
    Sandbox::campaign("use ravenloft", &format!("add Anya\nadd Boris\n{commands}"))
}

/// The events of the last entry.
fn last(sandbox: &Sandbox) -> Value {
    sandbox.play("log --last 1")[0]["entries"][0]["events"].take()
}

#[test]
fn dice_for_anyone_stay_with_those_who_took_them() {
    let sandbox = party("roll horror Anya Boris dc=10 --dice 15,4,1");
    let first = last(&sandbox);
    for dc in [16, 30, 2, 16] {
        sandbox.play(&format!("amend 3 dc={dc}"));
        let boris = if dc == 2 { "d20=4" } else { "d20=4, d4=1" };
        assert_eq!(last(&sandbox)[1]["dice"], boris);
    }
    sandbox.play("amend 3 dc=10");
    assert_eq!(last(&sandbox), first);
}

#[test]
fn an_entry_that_is_amended_back_is_as_at_first() {
    let horror = "roll horror Anya:11 dc=20";
    let recovery = "roll horror Anya:11,1 dc=20\nwait 4 weeks Anya:2";
    let both = "roll horror party dc=30";
    for (commands, number, detours) in [
        (horror, 3, &["dc=11", "roll fear Anya dc=30", "note nothing", ""][..]),
        (recovery, 4, &["wait 1 week", "wait 1 week Anya:2", "wait 1 round", ""]),
        (both, 3, &["roll horror Boris dc=30", "roll horror Boris Anya dc=1"]),
    ] {
        let sandbox = party(commands);
        let first = (last(&sandbox), sandbox.status());
        let original = commands.lines().last().unwrap();
        for detour in detours {
            sandbox.play(&format!("amend {number} {detour}\namend {number} {original}"));
            assert_eq!((last(&sandbox), sandbox.status()), first, "by way of `{detour}`");
        }
    }
}

#[test]
fn striking_someone_else_leaves_the_dice_of_typed_values() {
    for command in ["roll horror Boris dc=20 will=d1000", "set Boris will=d1000"] {
        let sandbox = party(command);
        let first = last(&sandbox);
        sandbox.play("amend 1");
        assert_eq!(last(&sandbox), first);
    }
}

#[test]
fn both_dice_of_advantage_outlast_a_roll_without_it() {
    let sandbox = Sandbox::campaign("use srd5", "add Anya\nroll attempt Anya:4,17 advantage=yes");
    assert_eq!(last(&sandbox)[0]["dice"], "2d20kh1=17");
    sandbox.play("amend 2 advantage=no");
    assert_eq!(last(&sandbox)[0]["dice"], "d20=4");
    sandbox.play("amend 2 advantage=yes");
    assert_eq!(last(&sandbox)[0]["dice"], "2d20kh1=17");
}

#[test]
fn the_faces_of_a_die_that_explodes_add_up() {
    assert_eq!(party("").play("roll d8! Anya:8,3")[0]["rolls"][0]["result"], 11);
}

#[test]
fn running_again_leaves_a_pool_whole_beside_a_single_die() {
    let sandbox =
        Sandbox::campaign("check pool { say \"{2d6} {d6}\" }", "add Anya\nroll pool Anya");
    let dice = || sandbox.json("export c.campaign")["entries"][1]["dice"].take();
    let first = dice();
    sandbox.play("amend 1 add Anya");
    assert!(first.to_string().contains("2d6="));
    assert_eq!(dice(), first);
}
