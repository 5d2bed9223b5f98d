//! `dreadrule diff`.

use serde::Serialize;

use super::arguments::{Counted, Parts, Setup};
use super::charts::print_columns;
use super::failure::{Failure, Outcome};
use super::output::{FAINT, Out, PLAIN, STRONG};
use super::shell::CommandLine;
use crate::analysis::chart::{Comparison, Drawing};
use crate::analysis::odds::{Difference, Question, Witness};
use crate::base::diagnostic::Diagnostic;
use crate::base::words::joined;
use crate::campaign::flags::RepeatedOver;
use crate::campaign::wording::{rules_words, sameness_words};
use crate::engine::graph::CallableKind;
use crate::game::{Call, Game, Rules};
use crate::language::check::load::Selection;

/// Cells of a sweep in which dice that show the difference are looked for.
const SEARCHED_CELLS: usize = 3;

const TOO_VARIED: &str = "Results, stats and conditions have equal odds. \
                          What is said and done on the way is too varied to count.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The rules to compare with: a bundled ruleset or a .rule file
    base: String,
    /// The changed rules; --with and --without apply to these
    variant: String,
    /// The check or table, and then name=value for each parameter, stat or option
    #[arg(value_name = "NAME [name=value]")]
    words: Vec<String>,
    #[command(flatten)]
    parts: Parts,
    /// Load one more part of the base rules
    #[arg(long, value_name = "PART")]
    base_with: Vec<String>,
    /// Leave a part of the base rules out
    #[arg(long, value_name = "PART")]
    base_without: Vec<String>,
    #[command(flatten)]
    setup: Setup<RepeatedOver>,
    #[command(flatten)]
    counted: Counted,
}

const EXAMPLES: &str = "\
Examples:
  dreadrule diff ravenloft gentle.rule horror dc=20 will=4
  dreadrule diff ravenloft ravenloft horror dc=25 --with madness
  dreadrule diff ravenloft gentle.rule horror dc=10..30 --of sanity_damage
  dreadrule diff ravenloft gentle.rule horror dc=20 --until 'not has horrified'

Without --of it compares the result, all that is said and done, and all that everyone is \
left with.
The exit status is 1 if the two differ, or if that cannot be told.";

#[derive(Serialize)]
struct DiffJson<'a> {
    #[serde(flatten)]
    comparison: &'a Comparison,
    command: Option<&'a String>,
    example: Option<&'a Example>,
}

/// Dice that show a difference, and what each ruleset makes of them.
#[derive(Serialize)]
struct Example {
    /// `None` if `roll` cannot do all that the question does.
    #[serde(skip)]
    command: Option<String>,
    dice: String,
    base: String,
    variant: String,
}

pub fn run(arguments: &Arguments, out: &mut Out) -> Outcome {
    let base_parts =
        Parts { with: arguments.base_with.clone(), without: arguments.base_without.clone() };
    let selections = [base_parts.of(&arguments.base), arguments.parts.of(&arguments.variant)];
    let rules =
        [base_parts.load(&arguments.base, out)?, arguments.parts.load(&arguments.variant, out)?];
    let call = arguments.setup.call(&arguments.words, &rules[0])?;
    let question = arguments.setup.question(call, &arguments.counted);
    let (what, names) = (&question.call.what, selections.each_ref().map(rules_words));
    base_parts.check_loaded_by("--base-with", &rules[0], what)?;
    arguments.parts.check_loaded(&rules[1], what)?;
    check_in_both(&rules, &selections, &question.call)?;
    let games = rules.each_ref().map(Game::new);
    let advice = || {
        let commands =
            selections.iter().map(|rules| CommandLine::simulate(Some(rules), &question).spelled());
        format!("Narrow it with `--of`, or simulate each:\n{}", joined(commands, "\n"))
    };
    let comparison = Comparison::new(games.each_ref(), selections.clone(), &question)
        .map_err(|error| error.into_problems(advice))?;
    if let Some(error) = comparison.only_error() {
        let roll =
            CommandLine::new("roll", Some(&selections[1]), &comparison.sweep.question(0).call);
        let problem = Diagnostic::error(format!("Every roll fails under both: {error}"));
        return Err(problem.help(format!("To see where:\n{}", roll.spelled())).into());
    }
    let (example, same) = (Example::find(&comparison, games.each_ref()), comparison.is_same());
    let (example, asked, [base, variant]) = (example.as_ref(), &comparison.title, &names);
    for sentence in &comparison.unused {
        out.aside(&format!("note: {sentence}"));
    }
    if out.json {
        let command = example.and_then(|example| example.command.as_ref());
        out.data(&DiffJson { comparison: &comparison, command, example });
    } else if comparison.cells.iter().any(Difference::differs) {
        print(&comparison, out);
        // With a test to meet, the two may differ only in which dice meet it.
        if example.is_some() || question.given.is_none() {
            print_example(example, &names, out);
        }
    } else if example.is_none() {
        print(&comparison, out);
        let is_check = rules[1].callable(what).is_ok_and(|it| it.kind == CallableKind::Check);
        let is_once = question.call.times == 1 && question.times_over.is_none();
        if same && is_check && is_once && question.until.is_none() {
            out.line(
                FAINT,
                "That is one roll. `--times 2` compares stacking, and `--until` recovery.",
            );
        }
    } else if same {
        let words =
            format!("{base} and {variant} give equal odds on {asked}, but not from equal dice.");
        out.line(PLAIN, &words);
        print_example(example, &names, out);
    } else {
        out.line(STRONG, &format!("These differ: {base} and {variant}, on {asked}."));
        out.line(PLAIN, TOO_VARIED);
        print_example(example, &names, out);
    }
    if same { Ok(()) } else { Err(Failure::Reported) }
}

/// The table of what differs, or else why there is none.
pub fn print(comparison: &Comparison, out: &mut Out) {
    if let Some(words) = sameness_words(comparison) {
        if comparison.is_same() {
            return out.line(PLAIN, &words);
        }
        out.line(STRONG, &words);
        out.line(PLAIN, TOO_VARIED);
        return out.line(PLAIN, "Ask about less, or say what matters with `--of`.");
    }
    let figure = comparison.figure(&comparison.rules.each_ref().map(rules_words));
    out.line(STRONG, &figure.title);
    if let Drawing::Grid { corner, columns, rows } = figure.drawing {
        let mut lines = vec![[vec![corner], columns].concat()];
        for row in rows {
            lines.push(
                [row.label].into_iter().chain(row.spots.into_iter().map(|it| it.text)).collect(),
            );
        }
        print_columns(&lines, |column| column == 0, out);
    }
    for note in &figure.notes {
        out.line(PLAIN, &format!("  {note}"));
    }
}

fn check_in_both(
    rules: &[Rules; 2],
    selections: &[Selection; 2],
    call: &Call,
) -> Result<(), Diagnostic> {
    let (what, names) = (&call.what, selections.each_ref().map(rules_words));
    let declares = rules.each_ref().map(|rules| rules.callable(what).is_ok());
    if declares[0] != declares[1] {
        let side = usize::from(declares[1]);
        let problem = format!(
            "`{what}` is in {} but not in {}, so there is nothing to compare",
            names[side],
            names[1 - side]
        );
        let odds = CommandLine::new("odds", Some(&selections[side]), call).spelled();
        let share =
            selections[side].with.iter().find(|part| !selections[1 - side].with.contains(part));
        let share = share.map(|part| {
            format!("To give both that part, add `{} {part}`.", ["--with", "--base-with"][side])
        });
        let advice = share.into_iter().chain([format!("For its own odds:\n{odds}")]);
        return Err(advice.fold(Diagnostic::error(problem), Diagnostic::help));
    }
    Ok(())
}

impl Example {
    /// Looks in the cells that differ most or, if none does, for equal dice that go differently.
    fn find(
        Comparison { cells, sweep, rules, .. }: &Comparison,
        games: [&Game; 2],
    ) -> Option<Self> {
        let mut searched = Vec::from_iter((0..cells.len()).filter(|&cell| cells[cell].differs()));
        let largest = |cell: usize| cells[cell].shifts.first().map_or(0.0, |it| it.shift.abs());
        searched.sort_by(|&a, &b| largest(b).total_cmp(&largest(a)));
        let find = if searched.is_empty() { Witness::with_equal_dice } else { Witness::find };
        if searched.is_empty() {
            searched.extend(0..cells.len());
        }
        searched.into_iter().take(SEARCHED_CELLS).find_map(|cell| {
            let question = sweep.question(cell);
            Some(Self::new(&find(games, &question).ok()??, &rules[1], &question))
        })
    }

    fn new(witness: &Witness, variant: &Selection, question: &Question) -> Self {
        let dice = joined(&witness.dice, ",");
        let command = CommandLine::new("roll", Some(variant), &question.call)
            .flag("--dice", (!dice.is_empty()).then_some(&dice))
            .flag("--seed", witness.seed);
        let [base, variant] = witness.contrast(question);
        Self { command: question.is_one_roll().then(|| command.spelled()), dice, base, variant }
    }
}

fn print_example(example: Option<&Example>, [base, variant]: &[String; 2], out: &mut Out) {
    let Some(example) = example else {
        return out
            .line(PLAIN, "\nA search found no short list of dice that shows the difference.");
    };
    let heading = if example.command.is_some() { "One roll that shows" } else { "Dice that show" };
    out.line(PLAIN, &format!("\n{heading} it:"));
    out.line(STRONG, &format!("  {}", example.command.as_ref().unwrap_or(&example.dice)));
    out.line(PLAIN, &format!("  {base} gives {}", example.base));
    out.line(PLAIN, &format!("  {variant} gives {}", example.variant));
}
