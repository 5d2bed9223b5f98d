//! A file of one kind, given where another is read or written.

use std::fs;

use crate::sandbox::Sandbox;

const COIN: &str = "table coin {\n  | Heads |\n  | Tails |\n}\n";
/// One command for each kind of file that can be written.
const WRITERS: [&str; 7] = [
    "export game.rule --format csv",
    "export game.rule --format markdown",
    "export game.rule --format html",
    "export game.rule --format foundry",
    "export game.rule --format roll20",
    "export eve.campaign",
    "import omens.txt",
];

fn folder() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("game.rule", "use part\n");
    sandbox.write("part.rule", COIN);
    sandbox.write("omens.txt", "1-3 A raven\n4-6 A bell\n");
    sandbox.write("book.pdf", "%PDF-1.7\n1 0 obj\n");
    sandbox.write("letter.rtf", "{\\rtf1\\ansi stat grit = 0}");
    let mut workbook = rust_xlsxwriter::Workbook::new();
    workbook.save(sandbox.path("loot.xlsx")).unwrap();
    assert_eq!(sandbox.run("new eve.campaign ravenloft").status, 0);
    for name in ["eve", "eve.csv", "night.rule"] {
        fs::copy(sandbox.path("eve.campaign"), sandbox.path(name)).unwrap();
    }
    sandbox
}

fn assert_kept(sandbox: &Sandbox, writer: &str, name: &str) {
    let before = fs::read(sandbox.path(name)).unwrap();
    let ran = sandbox.run(&format!("{writer} -o {name} --force"));
    assert!(
        ran.status == 1 && ran.stderr.contains("Choose another name"),
        "{writer} onto {name}: {ran:?}"
    );
    assert_eq!(fs::read(sandbox.path(name)).unwrap(), before);
}

#[test]
fn force_replaces_only_a_file_of_the_same_kind() {
    let sandbox = folder();
    for (index, writer) in WRITERS.iter().enumerate() {
        let name = format!("out{index}");
        sandbox.write(&name, "");
        for _ in 0..2 {
            let ran = sandbox.run(&format!("{writer} -o {name} --force"));
            assert_eq!(ran.status, 0, "{writer}: {ran:?}");
        }
        for other in WRITERS.iter().filter(|other| *other != writer) {
            assert_kept(&sandbox, other, &name);
        }
    }
}

#[test]
fn force_spares_campaigns_sources_and_other_files() {
    let sandbox = folder();
    sandbox.write("package.json", "{ \"name\": \"mine\" }");
    for writer in WRITERS {
        for name in [
            "eve.campaign",
            "eve",
            "eve.csv",
            "night.rule",
            "loot.xlsx",
            "omens.txt",
            "package.json",
        ] {
            assert_kept(&sandbox, writer, name);
        }
    }
    assert_kept(&sandbox, WRITERS[0], "part.rule");
    sandbox.write("part.rule", "");
    assert_kept(&sandbox, WRITERS[1], "part.rule");
    sandbox.write("omens.csv", "d2,Omen\n1,Fog\n2,Rain\n");
    assert_kept(&sandbox, "import omens.csv", "omens.csv");
}

#[cfg(unix)]
#[test]
fn force_judges_a_link_by_its_file() {
    let sandbox = folder();
    for (link, file) in [("a.csv", "eve.campaign"), ("b.csv", "part.rule"), ("c.csv", "omens.txt")]
    {
        std::os::unix::fs::symlink(file, sandbox.path(link)).unwrap();
        assert_kept(&sandbox, WRITERS[0], link);
    }
}

#[test]
fn a_campaign_given_as_rules_is_named() {
    let sandbox = folder();
    for name in ["eve.campaign", "eve", "night.rule"] {
        sandbox.write("user.rule", format!("use \"{name}\"\n"));
        for line in [
            "odds @ horror",
            "simulate @ horror",
            "roll @ horror",
            "lint @",
            "test @",
            "show @",
            "graph @ horror",
            "fmt @",
            "import @",
            "diff ravenloft @ horror",
            "new other.campaign @",
            "lint ravenloft --with @",
            "lint user.rule",
        ] {
            let ran = sandbox.run(&line.replace('@', name));
            let said = ran.stderr.split_whitespace().collect::<Vec<_>>().join(" ");
            assert!(
                ran.status != 0 && said.contains("This is a campaign: use `play`"),
                "{line}, {name}: {ran:?}"
            );
        }
    }
}

#[test]
fn other_files_given_as_rules_or_as_a_campaign_are_named() {
    let sandbox = folder();
    for (name, kind) in
        [("loot.xlsx", "spreadsheet"), ("book.pdf", "PDF"), ("letter.rtf", "processor's")]
    {
        for command in ["lint", "fmt", "export"] {
            sandbox.run(&format!("{command} {name}")).failed_with(kind);
        }
    }
    sandbox.write("cars.csv", "BMW,Owner\n1,Al\n2,Bo\n");
    assert_eq!(sandbox.run("import cars.csv").status, 0);
}
