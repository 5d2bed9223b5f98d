//! The command line: a thin layer over the library, and the only one that touches a terminal.
//!
//! Each command has a file with its arguments and a `run`. All output goes through `output::Out`,
//! so that no control character of a user's reaches the terminal.

mod arguments;
mod ask;
mod charts;
mod diff;
mod disk;
mod export;
mod failure;
mod fmt;
mod graph;
mod import;
mod init;
mod lint;
mod man;
mod new;
mod odds;
mod output;
mod play;
mod prompt;
mod render;
mod replies;
mod roll;
mod serve;
mod shell;
mod show;
mod spreadsheet;
mod test;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use failure::Outcome;
use output::{Out, terminal_text};
pub use serve::folder_service;

use crate::base::threads;
use crate::base::words::dashed_option;

/// Roll the rules of a tabletop game, and write your own.
#[derive(Parser)]
#[command(version, bin_name = "dreadrule", max_term_width = 100, after_help = EXAMPLES)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// Print one JSON document
    #[arg(long, global = true)]
    json: bool,
}

const EXAMPLES: &str = "\
Examples:
  dreadrule roll ravenloft horror dc=20 will=4    Roll a save, and see why it came out so
  dreadrule roll 4d6kh3+2                         Roll plain dice
  dreadrule odds ravenloft horror dc=20 will=4    See how likely each outcome is
  dreadrule new barovia.campaign ravenloft        Start a campaign
  dreadrule show ravenloft                        See what a ruleset has
  dreadrule init mine.rule --from ravenloft       Start a variant of your own";

#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Roll a check, a table or plain dice
    Roll(roll::Arguments),
    /// Work out the exact odds of a check, a table, a scenario or dice
    Odds(odds::Exact),
    #[command(about = odds::SIMULATE_ABOUT)]
    Simulate(odds::Simulated),
    /// Compare the odds under two rulesets
    Diff(diff::Arguments),
    /// Start a campaign file
    New(new::Arguments),
    /// Run a campaign: characters, a clock, recovery and undo
    Play(play::Arguments),
    /// Copy a campaign to a new file, even while it is being played
    Backup(play::BackupArguments),
    /// Write rules as a reference sheet or as tables for another program, or a campaign as JSON
    Export(export::Arguments),
    /// Open a GM's screen in the browser
    Serve(serve::Arguments),
    /// Find the mistakes in rule files
    Lint(lint::Arguments),
    /// Run the tests in rule files
    Test(test::Arguments),
    /// Tidy the layout of rule files
    Fmt(fmt::Arguments),
    /// List what some rules have, or print one declaration
    Show(show::Arguments),
    /// Draw how a check, table or condition is decided
    Graph(graph::Arguments),
    /// Turn tables from a document, a spreadsheet, Foundry or Roll20 into rules
    Import(import::Arguments),
    /// Start a rule file of your own
    Init(init::Arguments),
    /// Serve an editor: mistakes as you type, completion, renaming and more
    #[command(
        after_help = "An editor starts this itself, and speaks the Language Server Protocol to it."
    )]
    Lsp {
        /// Talk over standard input and output, as it does anyway
        #[arg(long)]
        stdio: bool,
    },
    /// Write the manual pages
    Man(man::Arguments),
    /// Print a script that lets a shell complete these commands
    #[command(after_help = "Example:\n  dreadrule completions bash >> ~/.bash_completion")]
    Completions {
        /// The shell to complete in
        shell: clap_complete::Shell,
    },
}

/// Runs the command that the process was started with.
pub fn main() -> ExitCode {
    // `import` catches calamine's panics, and refuses the spreadsheet in its own words.
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if !panic.location().is_some_and(|place| place.file().contains("calamine")) {
            report(panic);
        }
    }));
    run_words(std::env::args_os().collect())
}

/// Runs a command line, whose first word is the program's name.
pub fn run_words(words: Vec<OsString>) -> ExitCode {
    // Windows starts with a small stack, and a debug build needs a large one. Elsewhere, growing
    // would only cost time.
    if cfg!(any(windows, debug_assertions)) {
        stacker::grow(threads::STACK_BYTES, || parse_and_run(words))
    } else {
        parse_and_run(words)
    }
}

fn parse_and_run(words: Vec<OsString>) -> ExitCode {
    let meant = |word: OsString| {
        word.to_str().and_then(|word| dashed_option(word, is_option)).map_or(word, OsString::from)
    };
    let words: Vec<OsString> = words.into_iter().map(meant).collect();
    let arguments = match Arguments::try_parse_from(&words) {
        Ok(arguments) => arguments,
        Err(error) => {
            // clap quotes what was typed, so it is asked again with words that are safe to print.
            let safe = words.iter().map(|word| terminal_text(&word.to_string_lossy()).into_owned());
            let error = Arguments::try_parse_from(safe).err().unwrap_or(error);
            let mut out = Out::new(false);
            out.note_failure(error.print());
            return failure::leave(error.exit_code() as u8, out);
        }
    };
    let mut out = Out::new(arguments.json);
    let outcome = run(arguments.command, &mut out);
    failure::conclude(outcome, out)
}

fn is_option(name: &str) -> bool {
    let mut program = Arguments::command();
    program.build();
    program
        .get_subcommands()
        .flat_map(clap::Command::get_arguments)
        .any(|option| option.get_long() == Some(name))
}

fn run(command: Command, out: &mut Out) -> Outcome {
    match command {
        Command::Roll(arguments) => roll::run(&arguments, out),
        Command::Odds(arguments) => odds::exact(&arguments, out),
        Command::Simulate(arguments) => odds::simulate(&arguments, out),
        Command::Diff(arguments) => diff::run(&arguments, out),
        Command::New(arguments) => new::run(&arguments, out),
        Command::Play(arguments) => play::run(&arguments, out),
        Command::Backup(arguments) => play::backup(arguments, out),
        Command::Export(arguments) => export::run(&arguments, out),
        Command::Serve(arguments) => serve::run(&arguments, out),
        Command::Lint(arguments) => lint::run(&arguments, out),
        Command::Test(arguments) => test::run(&arguments, out),
        Command::Fmt(arguments) => fmt::run(&arguments, out),
        Command::Show(arguments) => show::run(&arguments, out),
        Command::Graph(arguments) => graph::run(&arguments, out),
        Command::Import(arguments) => import::run(&arguments, out),
        Command::Init(arguments) => init::run(&arguments, out),
        Command::Lsp { .. } => Ok(crate::app::lsp::serve(&disk::Disk)?),
        Command::Man(arguments) => man::run(&arguments, Arguments::command(), out),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "dreadrule", &mut script);
            out.document(&String::from_utf8_lossy(&script));
            Ok(())
        }
    }
}
