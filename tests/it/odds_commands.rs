//! The commands that `diff` and `odds` print do what they say when they are run.

use crate::sandbox::Sandbox;

#[test]
fn the_roll_that_diff_prints_shows_the_difference() {
    let sandbox = Sandbox::new();
    let variant = "use ravenloft\noverride table horror_duration(rank: minor+) -> time {\n  \
                   | Minor+ | 1 hour |\n}\n";
    sandbox.write("my rules.rule", variant);
    for (variant, asked) in [
        ("'my rules.rule'", "horror dc=15..17 will=4 source=\"a ghoul's grin\""),
        (
            "'my rules.rule'",
            "horror dc=20 --times 2 --bonus '-1 to save' --holding 'afraid(shaken)'",
        ),
        ("ravenloft", "horror dc=25 --with madness"),
    ] {
        let ran = sandbox.run(&format!("diff ravenloft {variant} {asked}"));
        assert_eq!(ran.status, 1);
        let printed: Vec<&str> =
            ran.stdout.lines().filter_map(|line| line.trim().strip_prefix("dreadrule ")).collect();
        let [command] = printed[..] else { panic!("{ran:?}") };
        let for_base = command.replace(variant, "ravenloft").replace(" --with madness", "");
        let left_by = |command: &str| {
            let roll = sandbox.json(command);
            [&roll["result"], &roll["stats"]["sanity_damage"], &roll["conditions"]]
                .map(Clone::clone)
        };
        assert_eq!(left_by(command), left_by(command), "`{command}` leaves dice to chance");
        assert_ne!(left_by(command), left_by(&for_base), "{command}");
    }
}

#[test]
fn the_simulation_that_odds_advises_runs() {
    let sandbox = Sandbox::new();
    let ran = sandbox.run("odds '10000d1000000 + 1' --of 'result > 5'");
    let (_, command) = ran.stderr.split_once("dreadrule ").unwrap();
    let simulated = sandbox.json(&format!("{} --trials 3", command.trim()));
    assert_eq!(simulated["outcomes"][0]["value"], true);
    assert_eq!(simulated["outcomes"][0]["count"], 3);
}

#[test]
fn the_characters_of_a_campaign_share_one_budget() {
    let sandbox =
        Sandbox::campaign("", &String::from_iter((0..500).map(|n| format!("add P{n}\n"))));
    assert_eq!(sandbox.run("play c.campaign odds d200000 P1 P2").status, 0);
    let ran = sandbox.run("play c.campaign odds d200000 party");
    assert!(ran.stderr.contains("too many possibilities"), "{}", ran.stderr);
}
