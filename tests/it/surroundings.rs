//! What other programs do to text, what must not reach a terminal, and machines with little to
//! spare.

use crate::sandbox::Sandbox;

#[test]
fn nothing_typed_can_steer_the_terminal() {
    let (sandbox, codes) = (Sandbox::new(), "\u{1b}[2J\u{9b}\r\u{202e}\u{2067}");
    sandbox.write("a.rule", "rule go { say \"a\u{202e}b\" }");
    for line in [
        "'@'",
        "roll d6 --seed '@'",
        "roll d6 '--x@'",
        "lint '@.rule'",
        "roll a.rule go",
        "roll a.rule go --json",
    ] {
        let ran = sandbox.run(&line.replace('@', codes));
        let shown = ran.stdout + &ran.stderr;
        assert!(
            !shown.is_empty()
                && !shown.contains(['\u{1b}', '\u{9b}', '\r', '\u{202e}', '\u{2067}']),
            "{shown:?}"
        );
    }
    assert_eq!(sandbox.json("roll a.rule go")["said"][0], "a\u{202e}b");
}

#[test]
fn import_drops_colour_codes_and_saves_the_rest() {
    let sandbox = Sandbox::new();
    sandbox
        .write("a.txt", "\u{1b}[1m1-3\u{1b}[0m \u{1b}[32mA raven\u{1b}[0m\n4-6 A \u{2067}bell\n");
    assert!(sandbox.run("import a.txt").stderr.contains("`-o FILE` keeps them"));
    assert_eq!(sandbox.run("import a.txt -o a.rule").status, 0);
    let saved = std::fs::read_to_string(sandbox.path("a.rule")).unwrap();
    assert!(
        saved.contains("| 1-3 | A raven |")
            && saved.contains("A \u{2067}bell")
            && !saved.contains('['),
        "{saved}"
    );
}

#[test]
fn a_name_is_the_same_however_its_accents_were_typed() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "a.rule",
        "stat cafe\u{301} = 1\nchoice who: Zoë, Al\n\
         rule go(x: who = Zoe\u{308}) -> number { result café }",
    );
    assert_eq!(sandbox.json("roll a.rule go x=Zoe\u{308} café=3")["result"], 3);
}

#[test]
fn commands_from_a_word_processor() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.json("roll d6 –dice 4 —seed=1")["result"], 4);
    sandbox.run("new a.campaign ravenloft");
    let ran = sandbox
        .run_with_input("play a.campaign", "add O’Neil will=–1\r\nroll fear O'Neil dc=15\r\n");
    assert!(ran.status == 0 && ran.stdout.contains("O’Neil  fear"), "{ran:?}");
}

#[test]
fn keeping_more_dice_than_are_rolled_is_doubted() {
    let sandbox = Sandbox::new();
    assert!(
        sandbox
            .run("roll 3d6kh5")
            .stderr
            .contains("warning: `3d6kh5` keeps more dice than it rolls")
    );
    assert!(sandbox.run("odds 3d6dl3").stderr.contains("keeps no dice"));
    assert_eq!(sandbox.run("roll 3d6kh3").stderr, "");
}

#[cfg(target_os = "linux")]
#[test]
fn little_memory_little_stack_and_a_full_device() {
    let sandbox = Sandbox::new();
    let deepest = format!(
        "{}result {}1{}{}",
        "if yes {".repeat(63),
        "max(0, ".repeat(64),
        ")".repeat(64),
        "}".repeat(63)
    );
    sandbox.write("a.rule", format!("rule go -> number {{ {deepest}; result 0 }}"));
    for (line, status) in [
        ("roll a.rule go", 0),
        ("simulate 3d6 --threads 256", 0),
        ("odds ravenloft fear dc=10..12", 0),
        ("--help > /dev/full", 1),
    ] {
        let script =
            format!("ulimit -v 1048576; ulimit -s 1024; RAYON_NUM_THREADS=200 \"$0\" {line}");
        let mut shell = std::process::Command::new("sh");
        let ran = shell
            .args(["-c", &script, env!("CARGO_BIN_EXE_dreadrule")])
            .current_dir(sandbox.path(""))
            .output()
            .unwrap();
        assert_eq!(ran.status.code(), Some(status), "{line}: {ran:?}");
    }
}

#[test]
fn each_commands_help_opens_with_its_line_in_the_list() {
    let sandbox = Sandbox::new();
    let list = sandbox.run("--help").stdout;
    let lines = list.lines().skip_while(|line| *line != "Commands:").skip(1);
    let mut lines = Vec::from_iter(lines.take_while(|line| !line.starts_with("  help")));
    // A long description is wrapped.
    lines.retain(|line| !line.starts_with("   "));
    assert!(lines.len() > 10, "{list}");
    for line in lines {
        let (name, about) = line.trim().split_once(' ').unwrap();
        let help = sandbox.run(&format!("{name} --help")).stdout;
        assert!(help.starts_with(about.trim()), "{name}: {help}");
    }
}
