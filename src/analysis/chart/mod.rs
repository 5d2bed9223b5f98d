//! Exact or simulated odds as plain data, and the figures that show them.
//!
//! A [`Chart`] has every outcome, and is what JSON and CSV hold. Its [`Figure`]s are cut down to
//! what can be read, and are what a terminal, an SVG or a page draws.

mod comparison;
mod figure;
mod groups;
mod notes;
pub(crate) mod paired;
mod summary;
mod svg;
mod times;

use indexmap::IndexMap;
use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

pub use comparison::Comparison;
pub use figure::{Bar, Drawing, Figure, Row, Spot, percent};
pub use summary::Summary;
pub use svg::to_svg;
pub use times::Curve;

use crate::analysis::odds::{
    Axis, Given, Odds, OddsError, Outcome, Portion, Question, SharedBudget, Sweep,
};
use crate::analysis::simulate::{Simulation, Trials};
use crate::base::diagnostic::Problems;
use crate::base::limits;
use crate::base::words::{joined, listed, spoken};
use crate::engine::graph::Value;
use crate::game::Game;

/// Trials when no number is asked for: a chance is then within about a third of a point.
pub const USUAL_TRIALS: u64 = 100_000;
/// The same for each cell of a sweep, which is within about one point.
pub const USUAL_TRIALS_IN_SWEEP: u64 = 10_000;

/// The answer to a question, or to each cell of its sweep.
#[derive(Clone, Debug)]
pub struct Chart {
    /// The question in words.
    pub title: String,
    /// The expressions counted; with none, the result is.
    pub of: Vec<String>,
    /// The test that time passes until.
    pub until: Option<String>,
    /// The longest that it passes.
    pub within: Option<String>,
    /// The test that the outcomes meet.
    pub given: Option<String>,
    /// In a campaign, whose odds these are.
    pub character: Option<String>,
    /// How each cell was simulated, unless the odds are exact.
    pub trials: Option<Trials>,
    /// What is swept.
    pub axes: Vec<Axis>,
    /// One for each combination, the last axis changing fastest.
    pub cells: Vec<Cell>,
    /// Advice, if the question counts nothing.
    pub hint: Option<String>,
    /// A sentence for each stat, option or modifier that was given and can play no part.
    pub unused: Vec<String>,
}

/// One distribution.
#[derive(Clone, Debug, Serialize)]
pub struct Cell {
    /// Its value on each axis.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub values: IndexMap<String, Value>,
    /// In their natural order.
    pub outcomes: Vec<Share>,
    /// How likely it is that the test of that name holds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub given: Option<Given>,
    /// If the outcomes are numbers or times.
    #[serde(flatten)]
    pub summary: Option<Summary>,
}

/// One outcome's share of a distribution.
#[derive(Clone, Debug, Serialize)]
pub struct Share {
    /// What comes out.
    #[serde(flatten, serialize_with = "outcome_fields")]
    pub outcome: Outcome,
    /// How likely it is.
    #[serde(flatten)]
    pub chance: Portion,
}

/// Writes an outcome as `value`, and `error` if it is one.
fn outcome_fields<S: Serializer>(outcome: &Outcome, serializer: S) -> Result<S::Ok, S::Error> {
    let mut map = serializer.serialize_map(None)?;
    outcome.serialize_into(&mut map)?;
    map.end()
}

/// Which fractions to spell out. Spelling long ones can take longer than finding them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fractions {
    /// Every one.
    All,
    /// At least those that a [`Figure`] shows.
    Shown,
}

/// How to simulate a chart.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sampling {
    /// For each cell; the usual number if `None`.
    pub trials: Option<u64>,
    /// Every cell starts from it.
    pub seed: u64,
    /// 0 for all cores.
    pub threads: usize,
}

/// Is told how many more trials are done, and how many the chart has in all.
pub type Progress<'a> = &'a (dyn Fn(u64, u64) + Sync);

impl Chart {
    /// Exact odds for the game's character as they are now.
    pub fn exact(
        game: &Game,
        question: &Question,
        fractions: Fractions,
    ) -> Result<Self, OddsError> {
        Self::exact_within(game, question, fractions, &mut SharedBudget::new(1))
    }

    pub(crate) fn exact_within(
        game: &Game,
        question: &Question,
        fractions: Fractions,
        shared: &mut SharedBudget,
    ) -> Result<Self, OddsError> {
        let sweep = Sweep::new(&game.rules, question)?;
        let cell = |(index, odds): (usize, Odds)| {
            let is_shown = sweep.axes.is_empty()
                && (odds.chances().len() <= figure::BARS || odds.total().bits() <= 64);
            let mut exact = (fractions == Fractions::All || is_shown).then(|| odds.exact());
            let outcomes = odds.chances().map(|chance| Share {
                outcome: chance.outcome.clone(),
                chance: Portion {
                    exact: exact.as_mut().and_then(Iterator::next),
                    probability: chance.probability(),
                    ..Portion::default()
                },
            });
            Cell {
                values: sweep.named_values(index),
                outcomes: outcomes.collect(),
                given: odds.given().cloned(),
                summary: Summary::exact(&odds),
            }
        };
        let cells = sweep.odds_within(game, shared)?.into_iter().enumerate().map(cell).collect();
        Ok(Self::new(game, question, sweep, cells))
    }

    /// Simulated odds for the game's character as they are now.
    pub fn simulated(
        game: &Game,
        question: &Question,
        how: Sampling,
        progress: Progress,
    ) -> Result<Self, Problems> {
        Self::simulated_within(game, question, how, progress, &mut { limits::OUTCOME_BYTES })
    }

    /// The outcomes of every cell take their bytes from `room`.
    pub(crate) fn simulated_within(
        game: &Game,
        question: &Question,
        how: Sampling,
        progress: Progress,
        room: &mut usize,
    ) -> Result<Self, Problems> {
        let sweep = Sweep::new(&game.rules, question)?;
        let usual = if sweep.axes.is_empty() { USUAL_TRIALS } else { USUAL_TRIALS_IN_SWEEP };
        let trials =
            Trials { count: how.trials.unwrap_or(usual), seed: how.seed, threads: how.threads };
        let total = trials.count.saturating_mul(sweep.size() as u64);
        let progress = |more| progress(more, total);
        let cell = |index| {
            let simulation =
                Simulation::within(game, &sweep.question(index), trials, &progress, room)?;
            let summary = Summary::simulated(&simulation);
            let outcomes = simulation.outcomes.into_iter().map(|count| Share {
                outcome: count.outcome,
                chance: Portion {
                    exact: None,
                    count: Some(count.count),
                    probability: count.probability,
                    interval: Some(count.interval),
                },
            });
            let (values, given) = (sweep.named_values(index), simulation.given);
            Ok(Cell { values, outcomes: outcomes.collect(), given, summary })
        };
        let cells = (0..sweep.size()).map(cell).collect::<Result<_, Problems>>()?;
        Ok(Self { trials: Some(trials), ..Self::new(game, question, sweep, cells) })
    }

    /// What there is to say of the test that is given.
    pub(crate) fn given_notes(&self) -> Vec<String> {
        notes::given_notes(self)
    }

    /// Whether its outcomes are the time waited.
    pub(crate) fn counts_time(&self) -> bool {
        self.until.is_some() && self.of.is_empty()
    }

    fn new(game: &Game, question: &Question, sweep: Sweep, cells: Vec<Cell>) -> Self {
        let resultless = game
            .rules
            .callable(&question.call.what)
            .ok()
            .filter(|called| called.results.is_empty());
        let hint = resultless.filter(|_| question.subject().is_none()).map(|called| {
            format!(
                "`{}` has no result. Say what to count with `--of`: a stat, or \
                 `--of 'has CONDITION'`.",
                called.name
            )
        });
        let (title, of) = (title_in(game, &sweep), question.of.clone());
        Self {
            unused: sweep.question(0).unused(game),
            title,
            of,
            until: question.until.clone(),
            within: question.until.as_ref().map(|_| question.time_limit().into()),
            given: question.given.clone(),
            character: None,
            trials: None,
            axes: sweep.axes,
            cells,
            hint,
        }
    }
}

/// The title, which also says whose an expression is if several roll and it is about one of them.
pub(crate) fn title_in(game: &Game, sweep: &Sweep) -> String {
    let mut question = sweep.question.clone();
    if let Some((name, personal)) = sweep.question(0).personal(game) {
        let Question { of, until, given, .. } = &mut question;
        for expression in of.iter_mut().chain(until).chain(given) {
            if personal.contains(expression) {
                *expression += &format!(" (for {name})");
            }
        }
    }
    title(&question)
}

/// "afraid.level after fear dc=15, 3 times".
pub fn title(question: &Question) -> String {
    let call = &question.call;
    let values = call.values.iter().map(|(name, value)| format!("{name}={value}"));
    let mut parts = vec![joined([spoken(&call.what)].into_iter().chain(values), " ")];
    let characters = call.characters.iter().map(|character| {
        let stats = character.values.iter().map(|(name, value)| format!("{name}={value}"));
        joined([character.name.clone()].into_iter().chain(stats), " ")
    });
    if !call.characters.is_empty() {
        parts.push(format!("among {}", joined(characters, " and ")));
    }
    parts.extend(call.bonuses.iter().map(|bonus| format!("with {bonus}")));
    parts.extend(call.holding.iter().map(|held| format!("holding {held}")));
    match &question.together {
        Some(names) if names.is_empty() => parts.push("together".into()),
        Some(names) => parts.push(format!("{} together", listed(names, "and"))),
        None => {}
    }
    let times = question.times_over.clone().or((call.times > 1).then(|| call.times.to_string()));
    parts.extend(times.map(|times| format!("{times} times")));
    if let Some(test) = question.until.as_ref().filter(|_| !question.counts_time()) {
        parts.push(format!("until {test} or for {}", question.time_limit()));
    }
    parts.extend(question.given.iter().map(|test| format!("given {test}")));
    let asked = parts.join(", ");
    match (&question.until, question.subject()) {
        (Some(test), _) if question.counts_time() => format!("time until {test} after {asked}"),
        (_, Some(subject)) => format!("{subject} after {asked}"),
        _ => asked,
    }
}

/// With no sweep, the one cell's fields stand at the top level.
impl Serialize for Chart {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Fields<'a> {
            title: &'a str,
            of: &'a [String],
            #[serde(skip_serializing_if = "Option::is_none")]
            until: &'a Option<String>,
            #[serde(skip_serializing_if = "Option::is_none")]
            within: &'a Option<String>,
            #[serde(skip_serializing_if = "Option::is_none")]
            character: &'a Option<String>,
            #[serde(skip_serializing_if = "Option::is_none")]
            trials: Option<u64>,
            #[serde(skip_serializing_if = "Option::is_none")]
            seed: Option<u64>,
            #[serde(skip_serializing_if = "Option::is_none")]
            hint: &'a Option<String>,
            #[serde(skip_serializing_if = "<[_]>::is_empty")]
            unused: &'a [String],
            #[serde(flatten)]
            body: Cells<'a, Cell>,
        }
        let Self { title, of, until, within, character, hint, unused, .. } = self;
        let (trials, seed) = self.trials.map(|trials| (trials.count, trials.seed)).unzip();
        Fields {
            title,
            of,
            until,
            within,
            character,
            trials,
            seed,
            hint,
            unused,
            body: Cells::new(&self.axes, &self.cells),
        }
        .serialize(serializer)
    }
}

/// The JSON shape of anything that may be swept.
#[derive(Serialize)]
#[serde(untagged)]
pub(crate) enum Cells<'a, T> {
    One(&'a T),
    Swept { axes: &'a [Axis], cells: &'a [T] },
}

impl<'a, T> Cells<'a, T> {
    pub fn new(axes: &'a [Axis], cells: &'a [T]) -> Self {
        match (axes, cells) {
            ([], [only]) => Self::One(only),
            _ => Self::Swept { axes, cells },
        }
    }
}

/// How a chart is wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "campaign", derive(clap::ValueEnum))]
pub enum Format {
    /// Bars or a shaded grid
    Text,
    /// Every outcome, for a spreadsheet
    Csv,
    /// An image for a handout
    Svg,
    /// Every outcome, for programs
    Json,
}

impl Format {
    /// The fractions that it needs.
    pub fn fractions(self) -> Fractions {
        if matches!(self, Format::Text | Format::Svg) { Fractions::Shown } else { Fractions::All }
    }
}
