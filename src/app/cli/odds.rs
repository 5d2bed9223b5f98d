//! `dreadrule odds` and `dreadrule simulate`.

use clap::ValueEnum;

use super::arguments::{Counted, Subject, one_format, seed_or_fresh};
use super::charts;
use super::failure::{Failure, Outcome};
use super::output::Out;
use super::shell::CommandLine;
use crate::analysis::chart::{Chart, Format};
use crate::analysis::odds::Question;
use crate::campaign::flags::{Charted, RepeatedOver, Sampling};
use crate::game::Game;

#[derive(clap::Args)]
struct Asked {
    #[command(flatten)]
    subject: Subject<RepeatedOver>,
    #[command(flatten)]
    counted: Counted,
    #[command(flatten)]
    charted: Charted,
}

#[derive(clap::Args)]
#[command(after_help = ODDS_EXAMPLES)]
pub struct Exact {
    #[command(flatten)]
    asked: Asked,
}

const ODDS_EXAMPLES: &str = "\
Examples:
  dreadrule odds ravenloft horror dc=20 will=4
  dreadrule odds ravenloft fear dc=15 will=4 --times 3 --of afraid.level
  dreadrule odds ravenloft horror dc=10..30 will=0..12 --of 'has horrified'
  dreadrule odds ravenloft horror dc=10,15,20 --format svg > horror.svg
  dreadrule odds ravenloft horror dc=20 will=4 --until 'not has horrified' --within '60 days'
  dreadrule odds ravenloft horror dc=25 will=4 --of sanity_damage --given 'result != saved'
  dreadrule odds ravenloft fear --character Anya --character Boris dc=15 \\
      --together --of 'count(party, has afraid)'
  dreadrule odds 20d20kh10

A value that is a range or a list is swept: each of its values gets odds of its own.";

/// Given again below, or the doc comment of [`Sampling`] would take its place.
pub const SIMULATE_ABOUT: &str = "Estimate odds by many trials, where exact ones are out of reach";

#[derive(clap::Args)]
#[command(about = SIMULATE_ABOUT, after_help = SIMULATE_EXAMPLES)]
pub struct Simulated {
    #[command(flatten)]
    asked: Asked,
    #[command(flatten)]
    sampling: Sampling,
}

const SIMULATE_EXAMPLES: &str = "\
Examples:
  dreadrule simulate ravenloft horror dc=25 will=4 --times 20 --of sanity_damage
  dreadrule simulate ravenloft fear dc=10..20 --trials 1000000 --seed 7
  dreadrule simulate 100d10kh50 --format csv > pool.csv";

impl Asked {
    fn load(&self, out: &mut Out) -> Result<(Game, Question, Format), Failure> {
        let format = one_format(self.charted.format, [Format::Text, Format::Json], out)?;
        let (rules, call) = self.subject.load(out)?;
        Ok((Game::new(&rules), self.subject.setup.question(call, &self.counted), format))
    }
}

pub fn exact(Exact { asked }: &Exact, out: &mut Out) -> Outcome {
    let (game, question, format) = asked.load(out)?;
    let advice = || {
        let name = format.to_possible_value().filter(|_| format != Format::Text);
        let command = CommandLine::simulate(asked.subject.selection().as_ref(), &question)
            .flag("--format", name.as_ref().map(|name| name.get_name()));
        format!("Simulate it:\n{}", command.spelled())
    };
    let chart = Chart::exact(&game, &question, format.fractions())
        .map_err(|error| error.into_problems(advice))?;
    charts::print(&[chart], format, out);
    Ok(())
}

pub fn simulate(arguments: &Simulated, out: &mut Out) -> Outcome {
    let (game, question, format) = arguments.asked.load(out)?;
    let how = arguments.sampling.with_seed(seed_or_fresh(arguments.sampling.seed)?);
    let chart =
        charts::with_progress(|progress| Chart::simulated(&game, &question, how, progress))?;
    charts::print(&[chart], format, out);
    if format == Format::Csv && arguments.sampling.seed.is_none() {
        out.aside(&format!("seed {}", how.seed));
    }
    Ok(())
}
