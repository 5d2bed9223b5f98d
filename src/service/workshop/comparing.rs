//! The edited rules' exact odds beside the original's, for one question or a sweep.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::asking::Aim;
use super::trying::DraftCall;
use crate::analysis::chart::paired::{Pair, Paired};
use crate::analysis::chart::{Curve, title};
use crate::analysis::odds::{Difference, OddsError, Question, Sweep};
use crate::base::diagnostic::{Diagnostic, ErrorKind, Problems};
use crate::base::words::typed_key;
use crate::engine::graph::Scope;
use crate::game::{Game, Rules};
use crate::language::check::load::Selection;
use crate::service::storage::Storage;
use crate::service::table::OpenCampaign;

/// The name of the axis that sweeps the number of times.
const TIMES: &str = "--times";
const GIVEN: &str = "chance of what is given";
/// The outcomes that are drawn of one thing counted.
const BARS: usize = 40;
const LAYERS: usize = 200;

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct OddsRequest {
    #[serde(flatten)]
    form: DraftCall,
    /// An expression to count. With none, the result and all that the character is left with.
    #[serde(default)]
    of: String,
    /// What is asked in place of `of`.
    #[cfg_attr(test, ts(optional))]
    aim: Option<Aim>,
    /// A test that the outcomes must meet.
    #[serde(default)]
    #[cfg_attr(test, ts(as = "Option<_>", optional))]
    given: String,
    #[cfg_attr(test, ts(optional))]
    times: Option<std::num::NonZeroU32>,
    /// Whether it is asked of the open campaign's party, as they are now. The first character acts.
    #[serde(default)]
    #[cfg_attr(test, ts(as = "Option<_>", optional))]
    pub(crate) in_campaign: bool,
    /// The rules to compare with. With none, the campaign's or else those that the file uses.
    #[serde(default)]
    against: String,
    /// For a sweep: names and their ranges, down and then across.
    #[serde(default)]
    #[cfg_attr(test, ts(as = "Option<_>", optional))]
    axes: Vec<(String, String)>,
    /// For a sweep: what to map.
    #[serde(default)]
    #[cfg_attr(test, ts(as = "Option<_>", optional))]
    layer: String,
}

struct Compared {
    title: String,
    sweep: Sweep,
    cells: Vec<Difference>,
    /// Why the original has no odds. The variant then stands on both sides.
    alone: Option<String>,
}

impl OddsRequest {
    fn question(&self, rules: &Rules, of: &str) -> Result<Question, Problems> {
        let call = self.form.call(rules)?.times(self.times.map_or(1, Into::into));
        let mut question = Question::new(call);
        match &self.aim {
            Some(aim) => question = aim.asked_of(question),
            None if !of.trim().is_empty() => question = question.of(of.trim()),
            None => {}
        }
        if !self.given.is_empty() {
            question = question.given(&self.given);
        }
        let callable = rules.callable(&question.call.what)?;
        let is_parameter =
            |name: &str| callable.parameters.iter().any(|it| it.key == typed_key(name));
        let values = &mut question.call.values;
        if self.in_campaign {
            // The party's own stats stand where the form would put in a sample.
            let is_typed = |name: &str| self.form.values.get(name).is_some_and(|it| !it.is_empty());
            values.retain(|(name, _)| is_parameter(name) || is_typed(name));
            question.call.characters.clear();
        }
        values.retain(|(name, _)| self.axes.iter().all(|(swept, _)| swept != name));
        if let Some(axis) = Sweep::new(rules, &question)?.axes.first() {
            let problem = Diagnostic::error(format!("`{}` needs one value here", axis.name));
            return Err(problem.help("A range goes in the sweep.").into());
        }
        for (name, range) in self.axes.iter().cloned() {
            if name == TIMES {
                question.times_over = Some(range);
            } else {
                question.call.values.push((name, range));
            }
        }
        // The form's stats are those of the first character, and not of all who roll.
        if let (Some(_), Some(first)) = (&question.together, question.call.characters.first_mut()) {
            first.values.extend(question.call.values.extract_if(.., |(name, _)| {
                let variable = rules.program.variables.get(&typed_key(name));
                !is_parameter(name) && variable.is_some_and(|it| it.scope == Scope::Character)
            }));
        }
        Ok(question)
    }

    /// Counts the expression `of`; or, if that is empty, everything.
    fn compare(
        &self,
        (storage, open): (&dyn Storage, &OpenCampaign),
        rules: &Rules,
        of: &str,
    ) -> Result<Compared, Problems> {
        let question = self.question(rules, of)?;
        let actor = self.form.call(rules)?.characters.into_iter().next().unwrap_or_default().name;
        let of_party = |rules: Option<&Rules>| {
            let game = open.with(storage, |campaign, _| campaign.game_under(rules, &actor))?;
            let problem = || Diagnostic::error("No campaign is open").of_kind(ErrorKind::NotFound);
            game.ok_or_else(|| Problems::from(problem()))
        };
        let game = |rules: &Rules| {
            if self.in_campaign { of_party(Some(rules)) } else { Ok(Game::new(rules)) }
        };
        let (sweep, variant) = (Sweep::new(rules, &question)?, game(rules)?);
        let original = match self.against.as_str() {
            "" if self.in_campaign => of_party(None),
            "" => self.form.file.original().rules(storage).and_then(|rules| game(&rules)),
            name => Rules::load(&Selection::new(name), storage).and_then(|rules| game(&rules)),
        };
        let across = |original: &Game| Difference::across([original, &variant], &sweep);
        let both = original.map_err(OddsError::Wrong).and_then(|original| {
            original.rules.callable(&question.call.what)?;
            across(&original)
        });
        let (cells, alone) = match both {
            Err(OddsError::Wrong(Problems(why))) => (
                across(&variant),
                why.into_iter().find(Diagnostic::is_error).map(|first| first.message),
            ),
            both => (both, None),
        };
        let advice = || "Count one thing, or narrow the ranges.".into();
        Ok(Compared {
            title: title(&question),
            cells: cells.map_err(|error| error.into_problems(advice))?,
            sweep,
            alone,
        })
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Comparison {
    title: String,
    same: bool,
    /// Why the original has no odds.
    alone: Option<String>,
    /// The chance of what is given.
    given: Option<Pair>,
    /// An error that the rules can stop at, which what is given leaves out.
    failed: Option<String>,
    groups: Vec<Group>,
}

/// The outcomes of one thing counted.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Group {
    of: String,
    same: bool,
    mean: Option<Pair>,
    median: Option<Pair>,
    /// Whether those leave out some outcomes that have no time.
    is_partial: bool,
    /// For a wait, with a line for each of the two.
    curve: Option<Curve>,
    bars: Vec<PairedBar>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct PairedBar {
    label: String,
    chance: Pair,
}

pub fn odds(
    storage: &dyn Storage,
    open: &OpenCampaign,
    asked: OddsRequest,
) -> Result<Comparison, Problems> {
    let rules = asked.form.file.rules(storage)?;
    let Compared { title, cells, alone, sweep } =
        asked.compare((storage, open), &rules, &asked.of)?;
    let (cell, counts_time, mut groups) = (&cells[0], sweep.question.counts_time(), Vec::new());
    for paired in Paired::all(&cell.shifts) {
        let (rows, _) = paired.rows(BARS, counts_time);
        groups.push(Group {
            of: paired.of.into(),
            same: paired.is_same(),
            mean: paired.mean(),
            median: paired.median(),
            is_partial: paired.is_partial(),
            curve: if counts_time { paired.curve() } else { None },
            bars: rows.into_iter().map(|(label, chance)| PairedBar { label, chance }).collect(),
        });
    }
    let given = cell.given.as_ref().map(|given| Pair::of_given(given, 2));
    let failed = cell.given.iter().flatten().find_map(|it| Some(it.failed.as_ref()?.error.clone()));
    Ok(Comparison { title, same: cell.same, alone, given, failed, groups })
}

/// One layer of a sweep: the mean of something counted, or the chance of one of its outcomes.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Swept {
    title: String,
    /// Why the original has no odds.
    alone: Option<String>,
    axes: Vec<SweptAxis>,
    layers: Vec<String>,
    layer: String,
    is_mean: bool,
    /// Row by row.
    spots: Vec<Option<Pair>>,
    differing: usize,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct SweptAxis {
    name: String,
    values: Vec<String>,
}

enum Layer<'a> {
    Mean(&'a str),
    /// Of the outcome that has these words.
    Chance(&'a str, String),
    Given,
}

impl Layer<'_> {
    /// A cell does not count what never comes up in it, and then has no figure.
    fn spot(&self, cell: &Difference) -> Option<Pair> {
        match self {
            Layer::Given => cell.given.as_ref().map(|given| Pair::of_given(given, 1)),
            Layer::Mean(of) => Paired::all(&cell.shifts).iter().find(|it| it.of == *of)?.mean(),
            Layer::Chance(of, words) => {
                let mut own = cell.shifts.iter().filter(|shift| shift.of == *of).peekable();
                own.peek()?;
                let found = own.find(|shift| shift.outcome.to_string() == *words);
                Some(found.map_or(Pair::chances([0.0; 3], 1), |shift| Pair::of_shift(shift, 1)))
            }
        }
    }
}

pub fn sweep(
    storage: &dyn Storage,
    open: &OpenCampaign,
    asked: OddsRequest,
) -> Result<Swept, Problems> {
    let rules = asked.form.file.rules(storage)?;
    let Compared { title, sweep, cells, alone } =
        asked.compare((storage, open), &rules, &asked.of)?;
    let mut subjects = IndexMap::<&str, (bool, BTreeSet<_>)>::new();
    for paired in cells.iter().flat_map(|cell| Paired::all(&cell.shifts)) {
        let (has_mean, outcomes) = subjects.entry(paired.of).or_default();
        *has_mean |= paired.summaries.is_some();
        outcomes.extend(paired.shifts.iter().map(|shift| &shift.outcome));
    }
    subjects.sort_by_cached_key(|&of, _| (!of.starts_with("result"), of));
    let mut layers = IndexMap::new();
    for (of, (has_mean, outcomes)) in subjects {
        if has_mean {
            layers.insert(format!("{of}: mean"), Layer::Mean(of));
        }
        for words in outcomes.into_iter().take(LAYERS).map(ToString::to_string) {
            layers.insert(format!("{of}: chance of {words}"), Layer::Chance(of, words));
        }
    }
    if !asked.given.is_empty() {
        layers.insert(GIVEN.into(), Layer::Given);
    }
    let outline = rules.outline();
    let mut of_stat = None;
    for stat in outline.stats.iter().filter(|it| it.allowed.kind == "number" && asked.aim.is_none())
    {
        let (name, layer) = (&stat.heading.name, format!("{}: mean", stat.heading.name));
        // Counting everything leaves out a stat in each cell where it ends on one value.
        if layer == asked.layer {
            of_stat = Some(asked.compare((storage, open), &rules, name)?.cells);
        }
        layers.insert(layer, Layer::Mean(name));
    }
    let chosen = layers.get_key_value(&asked.layer).or(layers.first());
    let (layer, mapped) = chosen.ok_or_else(|| Diagnostic::error("There is nothing to count"))?;
    let spots = of_stat.as_ref().unwrap_or(&cells).iter().map(|cell| mapped.spot(cell));
    let axes = sweep.axes.iter().map(|axis| SweptAxis {
        name: axis.name.clone(),
        values: axis.values.iter().map(ToString::to_string).collect(),
    });
    Ok(Swept {
        title,
        alone,
        axes: axes.collect(),
        layers: layers.keys().cloned().collect(),
        layer: layer.clone(),
        is_mean: matches!(mapped, Layer::Mean(_)),
        spots: spots.collect(),
        differing: cells.iter().filter(|cell| !cell.same).count(),
    })
}
