//! Two rulesets' odds for one question or its sweep, as data and as a table.

use indexmap::IndexMap;
use serde::{Serialize, Serializer};

use super::figure::{BARS, COLUMNS};
use super::notes::failed_note;
use super::paired::{Pair, Paired};
use super::{Cells, Drawing, Figure, Row, Spot, Summary, title_in};
use crate::analysis::odds::{
    Difference, Given, OddsError, Outcome, Question, SharedBudget, Shift, Sweep,
};
use crate::base::words::{clipped, counted, grouped, joined};
use crate::engine::graph::Value;
use crate::game::Game;
use crate::language::check::load::Selection;

/// The table has this many rows of shifts, and the means of this many cells; JSON has all.
const ROWS: usize = 24;

/// What `diff` finds.
#[derive(Clone, Debug)]
pub struct Comparison {
    /// The question in words.
    pub title: String,
    /// The base and the variant.
    pub rules: [Selection; 2],
    /// In a campaign, whose odds these are.
    pub character: Option<String>,
    /// The question, and what is swept.
    pub sweep: Sweep,
    /// One for each cell of the sweep.
    pub cells: Vec<Difference>,
    /// A sentence for each stat, option or modifier that plays no part in either.
    pub unused: Vec<String>,
}

impl Comparison {
    /// `rules` say what the two `games` are played under.
    pub fn new(
        games: [&Game; 2],
        rules: [Selection; 2],
        question: &Question,
    ) -> Result<Self, OddsError> {
        Self::within(games, rules, question, &mut SharedBudget::new(1))
    }

    pub(crate) fn within(
        games: [&Game; 2],
        rules: [Selection; 2],
        question: &Question,
        shared: &mut SharedBudget,
    ) -> Result<Self, OddsError> {
        let sweep = Sweep::new(&games[0].rules, question)?;
        let cells = Difference::across_within(games, &sweep, shared)?;
        let [mut unused, by_variant] = games.map(|game| sweep.question(0).unused(game));
        unused.retain(|sentence| by_variant.contains(sentence));
        Ok(Self { title: title_in(games[0], &sweep), rules, character: None, sweep, cells, unused })
    }

    /// Whether every outcome is known to have the same chance in both.
    pub fn is_same(&self) -> bool {
        self.cells.iter().all(|cell| cell.same)
    }

    /// Whether what is said and done on the way was compared.
    pub fn is_complete(&self) -> bool {
        self.cells.iter().all(|cell| cell.is_complete)
    }

    /// The error that every roll stops at under both, if there is one. Nothing is compared then.
    pub(crate) fn only_error(&self) -> Option<&String> {
        let mut outcomes = self.cells.iter().flat_map(|cell| &cell.shifts).map(|it| &it.outcome);
        let first = outcomes.next()?;
        let Outcome::Error(message) = first else { return None };
        outcomes.all(|outcome| outcome == first).then_some(message)
    }

    /// What differs, as a grid whose first two columns have these `names`.
    pub fn figure(&self, [base, variant]: &[String; 2]) -> Figure {
        let mut table = Table::default();
        for (index, cell) in self.cells.iter().enumerate() {
            let values = self.sweep.named_values(index);
            let place = joined(values.iter().map(|(name, value)| format!("{name}={value}  ")), "");
            table.add_cell(self, &place, cell);
        }
        let Table { mut rows, mut moved, mut notes, cells_led, is_partial } = table;
        moved.sort_by(|a, b| b.1.shift.abs().total_cmp(&a.1.shift.abs()));
        for (place, shift) in moved.iter().take(ROWS) {
            let outcome = clipped(&shift.outcome.to_string());
            rows.push((format!("{place}{}: {outcome}", shift.of), Pair::of_shift(shift, 2)));
        }
        if moved.len() > ROWS {
            let more = grouped(moved.len() - ROWS);
            notes.push(format!("And {more} more, none larger; `--json` has all."));
        }
        if cells_led > ROWS {
            notes.push(format!("The first {ROWS} cells that differ lead; `--json` has all."));
        }
        if is_partial {
            notes.push(
                "A mean or median is of the outcomes that have a time, and not of `none`.".into(),
            );
        }
        let given = self.cells.iter().flat_map(|cell| cell.given.iter().flatten());
        notes.extend(failed_note(given.filter_map(|given| given.failed.as_ref()), false));
        if self.cells.iter().any(|cell| cell.differs() && cell.shifts.is_empty()) {
            notes.push(
                "Where what is given cannot hold under one, there are no outcomes to compare."
                    .into(),
            );
        }
        notes.push(
            "Shifts are in percentage points. What is not listed is as likely in both.".into(),
        );
        if !self.is_complete() {
            notes.push(
                "What is said and done on the way is too varied to count, and is left out.".into(),
            );
        }
        if !self.sweep.axes.is_empty() {
            let differing = self.cells.iter().filter(|cell| cell.differs()).count();
            notes.push(format!(
                "They differ in {differing} of {}.",
                counted(self.cells.len(), "cell")
            ));
        }
        let row = |(label, pair): (String, Pair)| Row {
            label,
            spots: pair.words.map(|text| Spot { text, shade: 0.0 }).into(),
        };
        let columns = vec![base.clone(), variant.clone(), "shift".into()];
        let rows = rows.into_iter().map(row).collect();
        let drawing = Drawing::Grid { corner: String::new(), columns, rows };
        Figure { title: self.whole_title(), drawing, notes, curve: None }
    }

    /// The title, after the character's name if there is one.
    pub(crate) fn whole_title(&self) -> String {
        joined(self.character.iter().chain([&self.title]), ": ")
    }
}

#[derive(Default)]
struct Table<'c> {
    /// What leads: the chance of what is given, and numbers and times.
    rows: Vec<(String, Pair)>,
    /// Every other outcome that has moved, after the words for its cell.
    moved: Vec<(String, &'c Shift)>,
    notes: Vec<String>,
    cells_led: usize,
    is_partial: bool,
}

impl<'c> Table<'c> {
    fn add_cell(&mut self, comparison: &Comparison, place: &str, cell: &'c Difference) {
        let (question, is_swept) = (&comparison.sweep.question, !comparison.sweep.axes.is_empty());
        let mut leading = Vec::new();
        if let Some((given, test)) = cell.given.as_ref().zip(question.given.as_ref())
            && cell.differs()
        {
            leading.push((format!("{place}given {test}"), Pair::of_given(given, 2)));
        }
        let mut amounts = Paired::all(&cell.shifts);
        amounts.retain(|paired| paired.summaries.is_some() && !paired.is_same());
        for paired in &amounts {
            let middles = [("mean", paired.mean()), ("median", paired.median())];
            for (name, pair) in middles {
                leading.extend(pair.map(|pair| (format!("{place}{}: {name}", paired.of), pair)));
            }
            self.is_partial |= paired.is_partial();
        }
        for paired in amounts.iter().filter(|_| !is_swept) {
            let most = if amounts.len() == 1 { BARS } else { COLUMNS };
            let (rows, note) = paired.rows(most, question.counts_time());
            let named = |(label, pair)| (format!("{}: {label}", paired.of), pair);
            leading.extend(rows.into_iter().map(named));
            self.notes.extend(note.map(|note| format!("{}: {note}", paired.of)));
        }
        self.cells_led += usize::from(!leading.is_empty());
        if self.cells_led <= ROWS {
            self.rows.extend(leading);
        }
        for shift in cell.shifts.iter().filter(|shift| shift.shift != 0.0) {
            if is_swept || amounts.iter().all(|paired| paired.of != shift.of) {
                self.moved.push((place.into(), shift));
            }
        }
    }
}

#[derive(Serialize)]
struct Sides<'a, T> {
    base: &'a T,
    variant: &'a T,
}

#[derive(Serialize)]
struct Summaries<'a> {
    of: &'a str,
    base: Option<Summary>,
    variant: Option<Summary>,
}

#[derive(Serialize)]
struct CellFields<'a> {
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    values: IndexMap<String, Value>,
    /// For a cell of a sweep; the document has its own.
    #[serde(skip_serializing_if = "Option::is_none")]
    same: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    given: Option<Sides<'a, Given>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    summaries: Vec<Summaries<'a>>,
    outcomes: &'a [Shift],
}

/// With no sweep, the one cell's fields stand at the top level.
impl Serialize for Comparison {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Fields<'a> {
            #[serde(skip_serializing_if = "Option::is_none")]
            character: &'a Option<String>,
            #[serde(flatten)]
            rules: Sides<'a, Selection>,
            same: bool,
            complete: bool,
            #[serde(skip_serializing_if = "<[_]>::is_empty")]
            unused: &'a [String],
            #[serde(flatten)]
            body: Cells<'a, CellFields<'a>>,
        }
        let mut cells = Vec::new();
        for (index, cell) in self.cells.iter().enumerate() {
            let mut summaries = Vec::new();
            for Paired { of, summaries: both, .. } in Paired::all(&cell.shifts) {
                summaries.extend(both.map(|[base, variant]| Summaries { of, base, variant }));
            }
            cells.push(CellFields {
                values: self.sweep.named_values(index),
                same: (!self.sweep.axes.is_empty()).then_some(cell.same),
                given: cell.given.as_ref().map(|[base, variant]| Sides { base, variant }),
                summaries,
                outcomes: &cell.shifts,
            });
        }
        let Self { character, rules: [base, variant], unused, .. } = self;
        let (same, complete) = (self.is_same(), self.is_complete());
        let (rules, body) = (Sides { base, variant }, Cells::new(&self.sweep.axes, &cells));
        Fields { character, rules, same, complete, unused, body }.serialize(serializer)
    }
}
