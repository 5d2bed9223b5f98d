//! The first word of each command, with its help and its flags.

use std::sync::OnceLock;

use clap::Args;
use serde::Serialize;

use super::flags::*;
use crate::base::diagnostic::{Diagnostic, ErrorKind};
use crate::base::words::{clipped, listed};

/// The flags that every command takes.
pub const COMMON_FLAGS: [&str; 2] = ["--json", "--players"];

/// How one command is typed.
#[derive(Clone, Debug, Serialize)]
pub struct Usage {
    /// Its first word.
    pub name: &'static str,
    /// What it does.
    pub about: &'static str,
    /// Lines that use it; the first is the plainest.
    pub examples: &'static [&'static str],
    /// Its flags, besides `--json` and `--players`. One that takes a value is followed by a word
    /// for that.
    pub flags: Vec<String>,
}

macro_rules! verbs {
    ($($verb:ident $name:literal $about:literal [$($flags:ty),*] $examples:expr;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Verb { $($verb),* }

        impl Verb {
            pub const ALL: &[Verb] = &[$(Verb::$verb),*];

            pub fn name(self) -> &'static str {
                match self { $(Verb::$verb => $name),* }
            }

            fn help(self) -> (&'static str, &'static [&'static str]) {
                match self { $(Verb::$verb => ($about, &$examples)),* }
            }

            /// A parser of its flags alone.
            pub fn flag_parser(self) -> &'static clap::Command {
                match self { $(Verb::$verb => {
                    static PARSER: OnceLock<clap::Command> = OnceLock::new();
                    PARSER.get_or_init(|| {
                        let parser = clap::Command::new($name).no_binary_name(true);
                        $(let parser = <$flags>::augment_args(parser);)*
                        parser.disable_help_flag(true).args_override_self(true)
                    })
                })* }
            }
        }
    };
}

verbs! {
    Add "add" "Add a character" [Npc]
        ["add Anya will=4", "add \"Van Richten\" will=9", "add Strahd --npc"];
    Set "set" "Change stats" [Secret] ["set Anya will=5", "set party will=will+1"];
    Rename "rename" "Change a character's name" [] ["rename Anya \"Anya the Grey\""];
    Remove "remove" "Take a character out of the party" [] ["remove Anya"];
    Roll "roll" "Roll a check, a table or dice" [Rolling, Answering, Repeated, Secret] [
        "roll horror party dc=20",
        "roll horror party -Boris dc=20 source=ghoul",
        "roll horror Anya:18,2 Boris:3,4 dc=20",
        "roll 2d6+1",
        "fear all 15",
    ];
    Odds "odds" "Exact odds from someone's present state"
        [Counted, RepeatedOver, Starting, Charted] [
        "odds horror Anya dc=20",
        "odds fear party dc=10..20",
        "odds fear Anya dc=15 --times 3 --of afraid.level",
        "odds horror party dc=20 --together --of 'count(party, has horrified)'",
        "odds horror Anya dc=20 --until 'not has horrified' --within '60 days'",
        "odds Anya --until not has horrified",
    ];
    Simulate "simulate" "Estimate odds by many trials"
        [Counted, RepeatedOver, Starting, Charted, Sampling] [
        "simulate fear Anya dc=20",
        "simulate horror party dc=25 --times 20 --of sanity_damage",
    ];
    Diff "diff" "Compare those odds with another file's" [Counted, RepeatedOver, Starting] [
        "diff gentle.rule horror Anya dc=20",
        "diff gentle.rule horror party dc=20 --until 'not has horrified'",
    ];
    Bonus "bonus" "Give a named modifier" [Secret] [
        "bonus Anya banner +2 morale to save",
        "bonus party bless +1 morale to fear for 10 minutes",
    ];
    Drop "drop" "Take a named modifier away" [Secret] ["drop Anya banner"];
    Gain "gain" "Give a condition, by its own stacking rules" [Rolling, Answering, Secret]
        ["gain Anya afraid(shaken)", "gain party shaken for 1 hour", "gain Anya,Bor shaken"];
    Lose "lose" "End a condition" [Rolling, Answering, Secret]
        ["lose Anya afraid", "lose party shaken"];
    Shuffle "shuffle" "Put a deck's rows back" [Secret] ["shuffle reading"];
    Wait "wait" "Let time pass, and run what falls due" [Rolling, Answering] [
        "wait 2 weeks",
        "wait 8h",
        "wait until 18:00",
        "wait round",
        "wait next",
        "wait 30 days Anya:18",
    ];
    Reveal "reveal" "Tell the players what was secret" [] ["reveal Anya", "reveal party afraid"];
    Status "status" "Who holds what, and what is due next" [Markdown]
        ["status", "status Anya", "status --markdown"];
    Log "log" "The numbered history" [Listing] ["log", "log Anya --last 10", "log --markdown"];
    Note "note" "Write a line in the log" [] ["note The party reaches the village."];
    Undo "undo" "Take the last command back" [] ["undo"];
    Redo "redo" "Put back what was undone" [] ["redo"];
    Amend "amend" "Correct an entry, or strike it; later ones keep their dice" [] [
        "amend 12 dc=15",
        "amend 12 Anya:16 --bonus +2",
        "amend 12 roll horror Anya dc=15",
        "amend 12",
        "amend last dc=15",
    ];
    With "with" "Swap a part of the rules in" [] ["with madness"];
    Without "without" "Swap a part of the rules out" [] ["without madness"];
    Option "option" "Set an option" [] ["option naturals=no"];
    Reload "reload" "Take in rule files that have been edited" []
        ["reload", "reload old_name=new_name"];
    Backup "backup" "Copy the campaign to a new file" [] ["backup", "backup friday.campaign"];
    Help "help" "List the commands, or tell of one" [] ["help", "help roll"];
    Quit "quit" "Leave; everything is saved already" [] ["quit"];
}

impl Verb {
    pub fn find(word: &str) -> Result<Self, Diagnostic> {
        let lower = word.to_lowercase();
        let name = match lower.as_str() {
            "exit" => "quit",
            "?" | "--help" | "-h" => "help",
            name => name,
        };
        Self::ALL.iter().copied().find(|verb| verb.name() == name).ok_or_else(|| {
            let problem = Diagnostic::error(format!("There is no command `{}`", clipped(word)));
            problem.of_kind(ErrorKind::Usage).suggest(word, "commands", Self::names())
        })
    }

    pub fn names() -> impl Iterator<Item = &'static str> {
        Self::ALL.iter().map(|verb| verb.name())
    }

    /// Its own flag of this name, which has no dashes.
    pub fn flag(self, name: &str) -> Option<&'static clap::Arg> {
        self.flag_parser().get_arguments().find(|flag| flag.get_long() == Some(name))
    }

    /// Every flag that it takes, with its dashes.
    pub fn flag_names(self) -> Vec<String> {
        let own = self.flag_parser().get_arguments().filter_map(clap::Arg::get_long);
        own.map(|name| format!("--{name}")).chain(COMMON_FLAGS.map(String::from)).collect()
    }

    /// Whether it can be kept from the players.
    pub fn takes_secret(self) -> bool {
        self.flag("secret").is_some()
    }

    /// Whether it may change the campaign.
    pub fn writes(self) -> bool {
        !matches!(
            self,
            Verb::Odds
                | Verb::Simulate
                | Verb::Diff
                | Verb::Status
                | Verb::Log
                | Verb::Backup
                | Verb::Help
                | Verb::Quit
        )
    }

    pub fn usage(self) -> Usage {
        let (about, examples) = self.help();
        Usage {
            name: self.name(),
            about,
            examples,
            flags: self.flag_parser().get_arguments().map(spelled).collect(),
        }
    }

    /// The error "`name` `complaint`", with the examples.
    pub fn misused(self, complaint: &str) -> Diagnostic {
        let examples = listed(self.help().1.iter().map(|example| format!("`{example}`")), "or");
        let problem = Diagnostic::error(format!("`{}` {complaint}", self.name()));
        problem.of_kind(ErrorKind::Usage).help(format!("It is typed like {examples}."))
    }
}

/// "--times N".
pub fn spelled(flag: &clap::Arg) -> String {
    let name = flag.get_long().unwrap_or_default();
    match flag.get_value_names() {
        Some([value, ..]) if flag.get_action().takes_values() => format!("--{name} {value}"),
        _ => format!("--{name}"),
    }
}
