//! The edited rules' exact odds beside the original's, for one question or a sweep.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::trying::Form;
use crate::analysis::chart::{percent, title};
use crate::app::server::{Answer, Site, json};
use crate::base::words::clipped;
use crate::{
    Diagnostic, Difference, Game, OddsError, Outcome, Problems, Question, Rules, Selection, Shift,
    Sweep, Value,
};

/// The outcomes that are drawn of one thing counted.
const BARS: usize = 40;
const LAYERS: usize = 200;

#[derive(Deserialize)]
struct Asked {
    #[serde(flatten)]
    form: Form,
    /// An expression to count. With none, the result and all that the character is left with.
    #[serde(default)]
    of: String,
    /// The rules to compare with. With none, those that the file uses.
    #[serde(default)]
    against: String,
    /// For a sweep: names and their ranges, down and then across.
    #[serde(default)]
    axes: Vec<(String, String)>,
    /// For a sweep: what to map.
    #[serde(default)]
    layer: String,
}

struct Compared {
    title: String,
    sweep: Sweep,
    cells: Vec<Difference>,
    /// Why the original has no odds. The variant then stands on both sides.
    alone: Option<String>,
}

impl Asked {
    fn compare(&self, site: &Site) -> Result<Compared, Problems> {
        let rules = self.form.file.rules(site)?;
        let mut question = Question::new(self.form.call(&rules)?);
        question.of.extend(Some(self.of.trim().to_owned()).filter(|of| !of.is_empty()));
        question.call.values.retain(|(name, _)| self.axes.iter().all(|(swept, _)| swept != name));
        question.call.values.extend(self.axes.iter().cloned());
        let (sweep, variant) = (Sweep::new(&rules, &question)?, Game::new(&rules));
        if let Some(axis) =
            sweep.axes.iter().find(|axis| self.axes.iter().all(|(swept, _)| *swept != axis.name))
        {
            let problem = Diagnostic::error(format!("`{}` needs one value here", axis.name));
            return Err(problem.help("A range goes in the sweep.").into());
        }
        let original = match self.against.as_str() {
            "" => self.form.file.original().rules(site),
            name => Rules::load(&Selection::new(name), &site.folder),
        };
        let across = |original: &Game| Difference::across([original, &variant], &sweep);
        let both = original.map_err(OddsError::Wrong).and_then(|original| {
            original.callable(&question.call.what)?;
            across(&Game::new(&original))
        });
        let (cells, alone) = match both {
            Err(OddsError::Wrong(Problems(why))) => (
                across(&variant),
                why.into_iter().find(Diagnostic::is_error).map(|first| first.message),
            ),
            both => (both, None),
        };
        let advice = || "Count one thing, narrow the ranges, or use `dreadrule simulate`.".into();
        Ok(Compared {
            title: title(&question),
            cells: cells.map_err(|error| error.into_problems(advice))?,
            sweep,
            alone,
        })
    }
}

/// A chance or a mean under the original and the variant, and the change; as numbers and in words.
#[derive(Serialize)]
struct Pair {
    numbers: [f64; 3],
    words: [String; 3],
}

impl Pair {
    fn chance(shift: Option<&Shift>, decimals: usize) -> Self {
        let numbers =
            shift.map_or([0.0; 3], |it| [it.shown_chance(0), it.shown_chance(1), it.shift]);
        let [before, after, size] = numbers.map(|number| percent(number.abs(), decimals));
        Self::new(numbers, [before, after, size.replace('%', "")])
    }

    /// `None` unless every outcome is a number.
    fn mean(shifts: &[&Shift]) -> Option<Self> {
        let mut numbers = [0.0; 3];
        for shift in shifts {
            let Outcome::Value(Value::Number(value)) = shift.outcome else { return None };
            let weights = [shift.probabilities[0], shift.probabilities[1], shift.shift];
            numbers.iter_mut().zip(weights).for_each(|(sum, weight)| *sum += weight * value as f64);
        }
        // What is left of shifts that cancel out.
        numbers[2] = if numbers[2].abs() < 1e-9 { 0.0 } else { numbers[2] };
        let words = [numbers[0], numbers[1], numbers[2].abs()].map(|number| format!("{number:.2}"));
        Some(Self::new(numbers, words)).filter(|_| !shifts.is_empty())
    }

    fn new(numbers: [f64; 3], [before, after, size]: [String; 3]) -> Self {
        let change = match numbers[2] {
            0.0 => "0".into(),
            change => format!("{}{size}", if change > 0.0 { '+' } else { '−' }),
        };
        Self { numbers, words: [before, after, change] }
    }
}

/// The shifts of each thing counted, the result first.
fn by_subject<'a>(
    shifts: impl IntoIterator<Item = &'a Shift>,
) -> IndexMap<&'a str, Vec<&'a Shift>> {
    let mut subjects = IndexMap::<&str, Vec<&Shift>>::new();
    shifts.into_iter().for_each(|shift| subjects.entry(&shift.of).or_default().push(shift));
    subjects.sort_by_cached_key(|&of, _| (!of.starts_with("result"), of));
    subjects
}

pub fn odds(site: &Site, body: &str) -> Answer {
    json(body, |asked: Asked| {
        let Compared { title, cells, alone, .. } = asked.compare(site)?;
        let groups = by_subject(&cells[0].shifts).into_iter().map(|(of, mut shifts)| {
            let (mean, same) = (Pair::mean(&shifts), shifts.iter().all(|shift| shift.shift == 0.0));
            let likeliest = |shift: &Shift| shift.probabilities[0].max(shift.probabilities[1]);
            shifts.sort_by(|a, b| likeliest(b).total_cmp(&likeliest(a)));
            let rarer = shifts.split_off(BARS.min(shifts.len())).len();
            shifts.sort_by_key(|&shift| &shift.outcome);
            let bars = shifts.iter().map(|&shift| {
                json!({ "label": clipped(&shift.outcome.to_string()), "chance": Pair::chance(Some(shift), 2) })
            });
            json!({ "of": of, "same": same, "mean": mean, "bars": Vec::from_iter(bars), "rarer": rarer })
        });
        Ok(
            json!({ "title": title, "same": cells[0].same, "alone": alone, "groups": Vec::from_iter(groups) }),
        )
    })
}

/// One layer of the sweep: the mean of something counted, or the chance of one of its outcomes.
pub fn sweep(site: &Site, body: &str) -> Answer {
    json(body, |asked: Asked| {
        let Compared { title, sweep, cells, alone } = asked.compare(site)?;
        let mut layers = IndexMap::new();
        for (of, shifts) in by_subject(cells.iter().flat_map(|cell| &cell.shifts)) {
            layers.extend(Pair::mean(&shifts).map(|_| (format!("{of}: mean"), (of, None))));
            let outcomes = BTreeSet::from_iter(shifts.iter().map(|shift| &shift.outcome));
            let words = outcomes.into_iter().take(LAYERS).map(ToString::to_string);
            layers
                .extend(words.map(|words| (format!("{of}: chance of {words}"), (of, Some(words)))));
        }
        let chosen = layers.get_key_value(&asked.layer).or(layers.first());
        let (layer, (of, outcome)) =
            chosen.ok_or_else(|| Diagnostic::error("There is nothing to count"))?;
        let spots = cells.iter().map(|cell| {
            let shifts = Vec::from_iter(cell.shifts.iter().filter(|shift| shift.of == *of));
            // A cell does not count what never comes up in it, and then has no figure.
            let chance = |words: &String| {
                Pair::chance(shifts.iter().copied().find(|it| it.outcome.to_string() == *words), 1)
            };
            outcome.as_ref().map_or_else(
                || Pair::mean(&shifts),
                |words| Some(chance(words)).filter(|_| !shifts.is_empty()),
            )
        });
        let axes = sweep.axes.iter().map(
            |axis| json!({ "name": axis.name, "values": Vec::from_iter(axis.values.iter().map(ToString::to_string)) }),
        );
        Ok(json!({
            "title": title,
            "alone": alone,
            "axes": Vec::from_iter(axes),
            "layers": Vec::from_iter(layers.keys()),
            "layer": layer,
            "is_mean": outcome.is_none(),
            "spots": Vec::from_iter(spots),
            "differing": cells.iter().filter(|cell| !cell.same).count(),
        }))
    })
}
