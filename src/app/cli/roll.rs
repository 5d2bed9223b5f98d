//! `dreadrule roll`.

use std::io::{self, IsTerminal};

use serde::Serialize;

use super::arguments::{Subject, seed_or_fresh};
use super::ask::{AskingRoller, yes_or_no};
use super::failure::Outcome;
use super::output::{FAINT, Out, PLAIN, SAID, STRONG};
use crate::base::diagnostic::Diagnostic;
use crate::base::words::listed;
use crate::campaign::flags::{Answering, Rolling};
use crate::engine::dice::Asking;
use crate::engine::dice::{Entry, Generator};
use crate::game::{Account, Asked, Call, Explained, Game, Line, Roll};

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[command(flatten)]
    subject: Subject,
    #[command(flatten)]
    rolling: Rolling,
    #[command(flatten)]
    answering: Answering,
}

const EXAMPLES: &str = "\
Examples:
  dreadrule roll ravenloft horror dc=20 will=4
  dreadrule roll ravenloft horror dc=20 will=4 --dice d20=3,d4=2
  dreadrule roll ravenloft fear dc=15 --bonus '+2 morale to save' --holding 'afraid(shaken)'
  dreadrule roll ravenloft madness dc=18 --with madness
  dreadrule roll legacy fear class=wizard level=7
  dreadrule roll 4d6kh3+2 --times 6";

#[derive(Serialize)]
struct Document<'a> {
    #[serde(flatten)]
    roll: &'a Roll,
    seed: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    explanation: Option<Vec<Explained>>,
}

pub fn run(
    Arguments { subject, rolling: arguments, answering }: &Arguments,
    out: &mut Out,
) -> Outcome {
    let (rules, call) = subject.load(out)?;
    let call = Call { answers: answering.answer.clone(), ..call };
    let given = if arguments.dice.is_empty() {
        Vec::new()
    } else {
        Entry::parse(&arguments.dice.join(","))?
    };
    let seed = seed_or_fresh(arguments.seed)?;
    let mut generator = Generator::new(seed);
    let (mut game, mut roller) =
        (Game::new(&rules), AskingRoller(Asking::new(&arguments.ask)?, &mut generator));
    // A script that reads the output has nobody to see a question.
    let roll = if io::stdin().is_terminal() && io::stdout().is_terminal() {
        game.roll_asking(&call, &given, &mut roller, put_question)?
    } else {
        game.roll_with(&call, &given, &mut roller)?
    };
    let explanation = arguments.explain.then(|| roll.explanation());
    if out.json {
        out.data(&Document { roll: &roll, seed, explanation });
    } else {
        for account in &roll.calls {
            print_account(account, out);
        }
        explanation.inspect(|steps| print_steps(steps, out));
        if generator != Generator::new(seed) {
            out.line(FAINT, &format!("  seed {seed}"));
        }
    }
    report_unused(&roll.unused_dice, out);
    // The process is about to end, and freeing the rules piece by piece would only delay that.
    std::mem::forget(rules);
    Ok(())
}

fn put_question(asked: &Asked) -> Result<bool, Diagnostic> {
    let dice = (!asked.dice.is_empty()).then(|| asked.dice.join(", "));
    let context = Vec::from_iter(asked.character.clone().into_iter().chain(dice));
    yes_or_no(&context, &asked.question, asked.answer, &mut io::stdin().lock())
}

pub fn report_unused(dice: &[String], out: &mut Out) {
    if !dice.is_empty() {
        out.aside(&format!("warning: unused dice: no roll called for {}", listed(dice, "or")));
    }
}

fn print_account(account: &Account, out: &mut Out) {
    out.put(PLAIN, &format!("{}: ", account.name));
    out.line(STRONG, &account.outcome().replace('\n', "\n  "));
    print_effects(&account.effects, &account.why, "  ", out);
}

/// A line for each effect, and then the reasons.
pub fn print_effects(effects: &[Line], why: &[String], indent: &str, out: &mut Out) {
    for effect in effects {
        out.line(if effect.said { SAID } else { PLAIN }, &format!("{indent}{}", effect.text));
    }
    for (index, reason) in why.iter().enumerate() {
        out.line(FAINT, &format!("{indent}{} {reason}", if index == 0 { "why:" } else { "    " }));
    }
}

pub fn print_steps(steps: &[Explained], out: &mut Out) {
    let place = |step: &Explained| {
        step.file
            .as_ref()
            .zip(step.line)
            .map(|(file, line)| format!("{file}:{line}"))
            .unwrap_or_default()
    };
    let width = steps.iter().map(|step| place(step).chars().count()).max().unwrap_or(0);
    out.line(PLAIN, "");
    for step in steps {
        out.put(FAINT, &format!("  {:width$}  ", place(step)));
        out.line(PLAIN, &format!("{}{}", "  ".repeat(step.depth as usize), step.text));
    }
}
