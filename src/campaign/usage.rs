//! The commands of a campaign: what the parser accepts, `help` tells and completion offers.

use serde::Serialize;

use crate::base::diagnostic::Diagnostic;
use crate::base::words::{clipped, listed};

/// How one command is typed.
#[derive(Debug, Serialize)]
pub struct Usage {
    /// Its first word.
    pub name: &'static str,
    /// What it does.
    pub about: &'static str,
    /// Lines that use it; the first is the plainest.
    pub examples: &'static [&'static str],
    /// Its flags, besides `--json` and `--players`. One that takes a value is followed by an example.
    pub flags: &'static [&'static str],
}

impl Usage {
    pub(super) fn find(word: &str) -> Result<&'static Self, Diagnostic> {
        let name = match word.to_lowercase().as_str() {
            "exit" => "quit".into(),
            "?" | "--help" | "-h" => "help".into(),
            name => name.to_owned(),
        };
        let unknown = || {
            Diagnostic::error(format!("There is no command `{}`", clipped(word))).suggest(
                word,
                "commands",
                USAGES.iter().map(|usage| usage.name),
            )
        };
        USAGES.iter().find(|usage| usage.name == name).ok_or_else(unknown)
    }

    /// "`name` `complaint`", with the examples.
    pub(crate) fn misused(&self, complaint: &str) -> Diagnostic {
        let examples = listed(self.examples.iter().map(|example| format!("`{example}`")), "or");
        Diagnostic::error(format!("`{}` {complaint}", self.name))
            .help(format!("It is typed like {examples}."))
    }
}

const fn usage(
    name: &'static str,
    about: &'static str,
    examples: &'static [&'static str],
    flags: &'static [&'static str],
) -> Usage {
    Usage { name, about, examples, flags }
}

/// Every command.
pub const USAGES: &[Usage] = &[
    usage("add", "Add a character", &["add Anya will=4", "add \"Van Richten\" will=9"], &[]),
    usage("set", "Change stats", &["set Anya will=5", "set party will=will+1"], &[]),
    usage("rename", "Change a character's name", &["rename Anya \"Anya the Grey\""], &[]),
    usage("remove", "Take a character out of the party", &["remove Anya"], &[]),
    usage(
        "roll",
        "Roll a check, a table or dice",
        &[
            "roll horror party dc=20",
            "roll horror party -Boris dc=20 source=ghoul",
            "roll horror Anya:18,2 Boris:3,4 dc=20",
            "roll 2d6+1",
        ],
        &[
            "--dice d20=3",
            "--ask d20",
            "--bonus '+2 luck'",
            "--times 2",
            "--seed 7",
            "--explain",
            "--secret",
        ],
    ),
    usage(
        "odds",
        "Exact odds from someone's present state",
        &[
            "odds horror Anya dc=20",
            "odds fear party dc=10..20",
            "odds fear Anya dc=15 --times 3 --of afraid.level",
        ],
        &["--of afraid.level", "--bonus '+2 luck'", "--times 2", "--format csv"],
    ),
    usage(
        "simulate",
        "Estimate odds by many trials",
        &["simulate fear Anya dc=20", "simulate horror party dc=25 --times 20 --of sanity_damage"],
        &[
            "--of afraid.level",
            "--bonus '+2 luck'",
            "--times 2",
            "--format csv",
            "--trials 1000000",
            "--threads 2",
            "--seed 7",
        ],
    ),
    usage(
        "bonus",
        "Give a named modifier",
        &[
            "bonus Anya cloak +2 resistance to save",
            "bonus party bless +1 morale to fear for 10 minutes",
        ],
        &["--secret"],
    ),
    usage("drop", "Take a named modifier away", &["drop Anya cloak"], &[]),
    usage(
        "gain",
        "Give a condition, by its own stacking rules",
        &["gain Anya afraid(shaken)", "gain party shaken for 1 hour"],
        &["--dice 5d6=17", "--ask d6", "--seed 7", "--explain", "--secret"],
    ),
    usage(
        "lose",
        "End a condition",
        &["lose Anya afraid", "lose party shaken"],
        &["--dice d20=3", "--ask d20", "--seed 7", "--explain"],
    ),
    usage(
        "wait",
        "Let time pass, and run what falls due",
        &["wait 2 weeks", "wait round", "wait next", "wait 30 days Anya:18"],
        &["--dice d20=3", "--ask d20", "--seed 7", "--explain"],
    ),
    usage("status", "Who holds what, and what is due next", &["status", "status Anya"], &[]),
    usage(
        "log",
        "The numbered history",
        &["log", "log Anya --last 10", "log --markdown"],
        &["--last 10", "--markdown", "--format markdown"],
    ),
    usage("note", "Write a line in the log", &["note The party reaches the village."], &[]),
    usage("undo", "Take the last command back", &["undo"], &[]),
    usage("redo", "Put back what was undone", &["redo"], &[]),
    usage(
        "amend",
        "Correct an entry, or strike it; later ones keep their dice",
        &["amend 12 dc=15", "amend 12 roll horror Anya dc=15", "amend 12"],
        &[],
    ),
    usage("with", "Swap a part of the rules in", &["with madness"], &[]),
    usage("without", "Swap a part of the rules out", &["without madness"], &[]),
    usage("option", "Set an option", &["option naturals=no"], &[]),
    usage("reload", "Take in rule files that have been edited", &["reload"], &[]),
    usage("help", "List the commands, or tell of one", &["help", "help roll"], &[]),
    usage("quit", "Leave; everything is saved already", &["quit"], &[]),
];
