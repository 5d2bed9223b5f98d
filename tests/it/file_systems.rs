//! Files that another program holds, and names that differ only in case, on any system.

use std::fs::{self, File};

use crate::sandbox::Sandbox;

const UNTIDY: &str = "table coin{\n|Heads|\n|Tails|\n}\n";

fn ignores_case(sandbox: &Sandbox) -> bool {
    sandbox.write("probe", "");
    sandbox.path("PROBE").exists()
}

/// Opens a file as Excel does: on Windows, others may only read it.
fn hold(sandbox: &Sandbox, name: &str) -> File {
    let mut options = File::options();
    #[cfg(windows)]
    std::os::windows::fs::OpenOptionsExt::share_mode(&mut options, 1);
    options.read(true).open(sandbox.path(name)).unwrap()
}

#[test]
fn a_held_file_is_replaced_whole_or_left_alone() {
    for (line, name, old, new) in [
        ("export coin.rule --format csv -o old.csv --force", "old.csv", "a,b\n", "1,Heads"),
        ("import omens.txt -o old.rule --force", "old.rule", UNTIDY, "A raven"),
        ("fmt old.rule", "old.rule", UNTIDY, "| Heads |"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("coin.rule", UNTIDY);
        sandbox.write("omens.txt", "1-3 A raven\n4-6 A bell\n");
        sandbox.write(name, old);
        let held = hold(&sandbox, name);
        let ran = sandbox.run(line);
        let now = fs::read_to_string(sandbox.path(name)).unwrap();
        if cfg!(windows) {
            ran.failed_with("cannot be written");
            assert_eq!(now, old);
        } else {
            assert!(ran.status == 0 && now.contains(new), "{line}: {ran:?}");
        }
        assert_eq!(std::io::read_to_string(held).unwrap(), old);
        assert_eq!(fs::read_dir(sandbox.path("")).unwrap().count(), 3, "{line} left a file behind");
    }
}

#[test]
fn a_held_campaign_takes_a_command_whole_or_not_at_all() {
    let sandbox = Sandbox::new();
    sandbox.run("new eve.campaign ravenloft");
    let held = hold(&sandbox, "eve.campaign");
    let ran = sandbox.run("play eve.campaign add Anya");
    drop(held);
    assert_eq!(ran.status, i32::from(cfg!(windows)), "{ran:?}");
    let status = sandbox.run("play eve.campaign status");
    assert!(
        status.status == 0 && status.stdout.contains("Anya") == (ran.status == 0),
        "{status:?}"
    );
}

#[test]
fn a_locked_campaign_takes_a_command_once_it_is_free() {
    let sandbox = Sandbox::new();
    sandbox.run("new eve.campaign ravenloft");
    let other = rusqlite::Connection::open(sandbox.path("eve.campaign")).unwrap();
    other.execute_batch("BEGIN EXCLUSIVE").unwrap();
    let mut waiting = sandbox.command("play eve.campaign add Anya").spawn().unwrap();
    // Other work gives it time to meet the lock. However long that takes, it cannot have finished.
    sandbox.run("lint ravenloft");
    assert!(waiting.try_wait().unwrap().is_none());
    drop(other);
    assert!(waiting.wait().unwrap().success());
    assert!(sandbox.run("play eve.campaign status").stdout.contains("Anya"));
}

#[test]
fn a_part_under_two_spellings_is_loaded_once_or_is_missing() {
    let sandbox = Sandbox::new();
    sandbox.write("part.rule", "stat grit = 3\n");
    sandbox.write("game.rule", "use \"part.rule\"\nuse \"PART.rule\"\n");
    for line in ["lint game.rule", "lint part.rule --with PART.rule"] {
        let ran = sandbox.run(line);
        if ignores_case(&sandbox) {
            assert_eq!(ran.status, 0, "{ran:?}");
        } else {
            ran.failed_with("There is no part called `PART.rule`");
        }
    }
}

#[test]
fn a_source_is_not_replaced_under_another_case() {
    let sandbox = Sandbox::new();
    let omens = "1-3 A raven\n4-6 A bell\n";
    sandbox.write("coin.rule", UNTIDY);
    sandbox.write("omens.rule", omens);
    for line in [
        "export coin.rule --format csv -o COIN.rule --force",
        "import omens.rule -o OMENS.rule --force",
    ] {
        assert_eq!(sandbox.run(line).status, i32::from(ignores_case(&sandbox)), "{line}");
    }
    assert_eq!(fs::read_to_string(sandbox.path("coin.rule")).unwrap(), UNTIDY);
    assert_eq!(fs::read_to_string(sandbox.path("omens.rule")).unwrap(), omens);
}

#[test]
fn a_campaign_is_not_started_over_under_another_case() {
    let sandbox = Sandbox::new();
    sandbox.run("new eve.campaign ravenloft");
    sandbox.run("play eve.campaign add Anya");
    let is_one_file = ignores_case(&sandbox);
    assert_eq!(sandbox.run("new EVE.campaign legacy").status, i32::from(is_one_file));
    assert_eq!(sandbox.run("play EVE.campaign status").stdout.contains("Anya"), is_one_file);
    assert!(sandbox.run("play eve.campaign status").stdout.contains("Anya"));
}
