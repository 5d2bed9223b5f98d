//! What is drawn of a chart: bars for one question, and shaded grids for a sweep.

use serde::Serialize;

use super::groups::Groups;
use super::{Cell, Chart, Share, Summary};
use crate::analysis::odds::Axis;
use crate::analysis::simulate::Count;
use crate::base::words::{grouped, joined};

/// Outcomes are grouped when there are more than this many bars, or columns or grids of a sweep.
pub(super) const BARS: usize = 40;
const COLUMNS: usize = 12;
/// A longer fraction tells a reader nothing.
const FRACTION_LENGTH: usize = 15;

/// One drawing, with its words.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Figure {
    /// Goes above it.
    pub title: String,
    /// The bars or the grid.
    #[serde(flatten)]
    pub drawing: Drawing,
    /// Lines that go below it.
    pub notes: Vec<String>,
}

/// The two kinds of figure.
#[derive(Clone, Debug, Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Drawing {
    /// One distribution.
    Bars {
        /// Of the columns of figures beside the bars.
        headings: Vec<String>,
        /// From the top.
        bars: Vec<Bar>,
    },
    /// A sweep, or a slice of one.
    Grid {
        /// Names what goes down, and what goes across.
        corner: String,
        /// From the left.
        columns: Vec<String>,
        /// From the top.
        rows: Vec<Row>,
    },
}

/// An outcome, or a group of them.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Bar {
    /// What comes out.
    pub label: String,
    /// From 0 to 1, which the longest bar is.
    pub length: f64,
    /// One for each heading.
    pub figures: Vec<String>,
}

/// A row of a grid.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Row {
    /// Its value.
    pub label: String,
    /// One for each column.
    pub spots: Vec<Spot>,
}

/// A place in a grid.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Spot {
    /// A chance or a mean.
    pub text: String,
    /// From 0 for none to 1 for the darkest.
    pub shade: f64,
}

/// A chance in words. Only 0 and 1 themselves read as 0% and 100%.
pub fn percent(chance: f64, decimals: usize) -> String {
    let (hundreds, least) = (chance * 100.0, 0.1_f64.powi(decimals as i32));
    match chance {
        0.0 | 1.0 => format!("{hundreds}%"),
        _ if hundreds < least * 0.999_999 => format!("<{least:.decimals$}%"),
        _ if hundreds > 100.0 - least * 0.999_999 => format!(">{:.decimals$}%", 100.0 - least),
        _ => format!("{hundreds:.decimals$}%"),
    }
}

/// The chance of some of a cell's outcomes. Rounding never makes it impossible or certain.
fn chance(shares: &[&Share], cell: &Cell) -> f64 {
    match shares.len() {
        0 => 0.0,
        count if count == cell.outcomes.len() => 1.0,
        _ => shares
            .iter()
            .map(|share| share.probability)
            .sum::<f64>()
            .clamp(f64::MIN_POSITIVE, 1.0_f64.next_down()),
    }
}

fn short(fraction: &Option<String>) -> Option<&String> {
    fraction.as_ref().filter(|fraction| fraction.len() <= FRACTION_LENGTH)
}

fn middle_words(summary: &Summary) -> String {
    let exact = short(&summary.mean_exact)
        .filter(|mean| !mean.ends_with("/1"))
        .map(|mean| format!(" ({mean})"));
    let interval = summary.mean_interval.map(|[low, high]| {
        let (low, high) = ((low * 100.0).floor() / 100.0, (high * 100.0).ceil() / 100.0);
        format!(" (95% interval {low:.2} to {high:.2})")
    });
    let interval = interval.or(summary.mean_exact.is_none().then(|| " in these trials".into()));
    format!(
        "mean {}{}, median {}",
        summary.mean_words,
        exact.or(interval).unwrap_or_default(),
        summary.median
    )
}

impl Chart {
    /// What to draw, from the top.
    pub fn figures(&self) -> Vec<Figure> {
        let title = self
            .character
            .as_ref()
            .map_or(self.title.clone(), |name| format!("{name}: {}", self.title));
        let groups = Groups::new(&self.cells, if self.axes.is_empty() { BARS } else { COLUMNS });
        let mut figures = match &self.axes[..] {
            [] => vec![self.bars(title, &groups)],
            [axis] => vec![self.outcomes_across(title, axis, &groups)],
            [outer @ .., down, across] => self.grids(&title, outer, [down, across], &groups),
        };
        if let Some((last, trials)) = figures.last_mut().zip(self.trials) {
            let shares = self.cells.iter().flat_map(|cell| &cell.outcomes);
            let reaches = shares.filter_map(|share| {
                share
                    .interval
                    .map(|[low, high]| (high - share.probability).max(share.probability - low))
            });
            let of_mean = |cell: &Cell| {
                let Summary { mean, mean_interval, .. } = cell.summary.as_ref()?;
                mean_interval.map(|[low, high]| (high - mean).max(mean - low))
            };
            let of_means = self.cells.iter().map(of_mean).collect::<Option<Vec<_>>>();
            let each = if self.axes.is_empty() { "" } else { " a cell" };
            let plural = if trials.count == 1 { "" } else { "s" };
            last.notes.push(format!(
                "{} trial{plural}{each}, seed {}",
                grouped(trials.count),
                trials.seed
            ));
            if !self.axes.is_empty() {
                let means = of_means.map(|all| {
                    format!(", and a mean's ±{:.2}", all.into_iter().fold(0.0, f64::max))
                });
                let (points, means) =
                    (100.0 * reaches.fold(0.0, f64::max), means.unwrap_or_default());
                last.notes.push(format!(
                    "An outcome's 95% interval is at most ±{points:.2} points{means}."
                ));
            }
        }
        if let Some(last) = figures.last_mut() {
            last.notes.extend(self.unused.iter().cloned());
        }
        figures
    }

    fn bars(&self, title: String, groups: &Groups) -> Figure {
        let cell = &self.cells[0];
        let split = groups.split(cell);
        let longest = split.iter().map(|shares| chance(shares, cell)).fold(0.0, f64::max);
        let detail = |shares: &[&Share]| match (self.trials, shares) {
            (Some(trials), _) => {
                let count = shares.iter().filter_map(|share| share.count).sum();
                let [low, high] =
                    Count::new(shares[0].outcome.clone(), count, trials.count).interval;
                format!("{} to {}", percent(low, 2), percent(high, 2))
            }
            (None, [only]) => short(&only.exact).cloned().unwrap_or_default(),
            _ => String::new(),
        };
        let has_details = split.iter().any(|shares| !detail(shares).is_empty());
        let bars = split.iter().zip(&groups.labels).enumerate().map(|(index, (shares, label))| {
            let mut figures = vec![percent(chance(shares, cell), 2)];
            figures.extend(
                cell.summary.as_ref().map(|_| percent(chance(&split[index..].concat(), cell), 2)),
            );
            figures.extend(has_details.then(|| detail(shares)));
            Bar { label: label.clone(), length: chance(shares, cell) / longest, figures }
        });
        let mut headings = vec!["chance".to_owned()];
        headings.extend(cell.summary.as_ref().map(|_| "at least".into()));
        headings.extend(
            has_details
                .then(|| if self.trials.is_some() { "95% interval" } else { "exactly" }.into()),
        );
        let notes = cell.summary.iter().map(middle_words).chain(groups.note()).collect();
        Figure { title, drawing: Drawing::Bars { headings, bars: bars.collect() }, notes }
    }

    fn outcomes_across(&self, title: String, axis: &Axis, groups: &Groups) -> Figure {
        let has_means = self.cells.iter().all(|cell| cell.summary.is_some());
        let rows = axis.values.iter().zip(&self.cells).map(|(value, cell)| {
            let mean = cell.summary.iter().filter(|_| has_means);
            let mean = mean.map(|summary| Spot { text: summary.mean_words.clone(), shade: 0.0 });
            Row {
                label: value.to_string(),
                spots: spots(cell, groups).into_iter().chain(mean).collect(),
            }
        });
        let columns =
            groups.labels.iter().cloned().chain(has_means.then(|| "mean".into())).collect();
        let drawing = Drawing::Grid { corner: axis.name.clone(), columns, rows: rows.collect() };
        Figure { title, drawing, notes: groups.note().into_iter().collect() }
    }

    /// A grid of the mean, or one for each outcome; and those again for each value of the `outer`
    /// axes.
    fn grids(
        &self,
        title: &str,
        outer: &[Axis],
        [down, across]: [&Axis; 2],
        groups: &Groups,
    ) -> Vec<Figure> {
        let summaries: Option<Vec<&Summary>> =
            self.cells.iter().map(|cell| cell.summary.as_ref()).collect();
        let (layers, spots): (Vec<String>, Vec<Vec<Spot>>) = match &summaries {
            Some(summaries) => {
                let means = || summaries.iter().map(|summary| summary.mean);
                let (least, most) =
                    (means().fold(f64::MAX, f64::min), means().fold(f64::MIN, f64::max));
                let shade =
                    |mean: f64| if most > least { (mean - least) / (most - least) } else { 0.0 };
                let spot = |of: &&Summary| {
                    vec![Spot { text: of.mean_words.clone(), shade: shade(of.mean) }]
                };
                (vec!["mean".into()], summaries.iter().map(spot).collect())
            }
            None => (
                groups.labels.iter().map(|label| format!("chance of {label}")).collect(),
                self.cells.iter().map(|cell| spots(cell, groups)).collect(),
            ),
        };
        let (size, mut figures) = (down.values.len() * across.values.len(), Vec::new());
        for (cells, spots) in self.cells.chunks(size).zip(spots.chunks(size)) {
            let fixed = cells[0]
                .values
                .iter()
                .take(outer.len())
                .map(|(name, value)| format!(", at {name}={value}"));
            let fixed = joined(fixed, "");
            for (layer, name) in layers.iter().enumerate() {
                let rows = down.values.iter().zip(spots.chunks(across.values.len())).map(
                    |(value, row)| Row {
                        label: value.to_string(),
                        spots: row.iter().map(|spots| spots[layer].clone()).collect(),
                    },
                );
                let corner = format!("{} \\ {}", down.name, across.name);
                let columns = across.values.iter().map(ToString::to_string).collect();
                let drawing = Drawing::Grid { corner, columns, rows: rows.collect() };
                figures.push(Figure {
                    title: format!("{title}: {name}{fixed}"),
                    drawing,
                    notes: Vec::new(),
                });
            }
        }
        if let Some(last) = figures.last_mut().filter(|_| summaries.is_none()) {
            last.notes.extend(groups.note());
        }
        figures
    }
}

fn spots(cell: &Cell, groups: &Groups) -> Vec<Spot> {
    let chances = groups.split(cell).into_iter().map(|shares| chance(&shares, cell));
    chances.map(|shade| Spot { text: percent(shade, 1), shade }).collect()
}

#[test]
fn only_the_impossible_and_the_certain_read_so() {
    let words = [0.0, 1e-300, 0.0001, 0.4075, 0.9999, 1.0_f64.next_down(), 1.0]
        .map(|chance| percent(chance, 2));
    assert_eq!(words, ["0%", "<0.01%", "0.01%", "40.75%", "99.99%", ">99.99%", "100%"]);
}
