//! Tables as rule text. The formatter lines it up afterwards.

use std::hash::Hash;

use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::calls::{TableCalls, says_to_roll};
use super::column_types::typed;
use super::findings::Findings;
use super::keys::FittedKey;
use super::layout::{labelled, title_in};
use super::model::{Cell, Heading, Link, Linked, Mark};
use super::names::UniqueNames;
use super::repair::FittedTable;
use super::reroll::Reroll;
use super::{Naming, Summary, bands};
use crate::base::band::Band;
use crate::base::limits;
use crate::base::words::{clipped, joined, listed};

/// What a table, its keys and its results are called. A single result has no name.
struct TableNames {
    title: String,
    name: String,
    /// The table that chooses a roll in place of one that has no row.
    reroll: String,
    keys: Vec<String>,
    results: Vec<String>,
}

struct RuleWriter<'a> {
    tables: &'a [FittedTable],
    named: &'a [TableNames],
    calls: TableCalls<'a>,
    decks: usize,
    /// The labels of this table's links to a compendium that lead to no table.
    entries: IndexSet<String>,
    findings: &'a mut Findings,
}

pub fn file(
    tables: &[FittedTable],
    naming: Naming,
    findings: &mut Findings,
) -> (String, Vec<Summary>) {
    let named = name_all(tables, naming);
    let (calls, entries) = (TableCalls::among(tables), IndexSet::new());
    let mut writer = RuleWriter { tables, named: &named, calls, decks: 0, entries, findings };
    let text =
        joined(tables.iter().zip(&named).map(|(fitted, named)| writer.table(fitted, named)), "\n");
    let summaries = tables.iter().zip(named).map(|(fitted, TableNames { title, name, .. })| {
        let Heading { line, origin, .. } = &fitted.table.heading;
        let (file, sheet) = (origin.file.to_string(), origin.sheet.clone());
        let die = joined(fitted.keys().filter_map(|key| key.die.as_ref()), ", ");
        Summary { name, title, die, rows: fitted.source_rows, file, line: *line, sheet }
    });
    (text, summaries.collect())
}

/// The keys that come with more than one value.
fn differing<K: Copy + Eq + Hash, V: Copy + Eq>(
    pairs: impl Iterator<Item = (K, V)>,
) -> FxHashSet<K> {
    let mut first = FxHashMap::default();
    let differs = |&(key, value): &(K, V)| *first.entry(key).or_insert(value) != value;
    pairs.filter(differs).map(|(key, _)| key).collect()
}

fn name_all(tables: &[FittedTable], naming: Naming) -> Vec<TableNames> {
    let sources = || tables.iter().map(|fitted| &fitted.table);
    let by_section = differing(sources().map(|it| (&it.heading.title, &it.heading.section)));
    let by_columns =
        differing(sources().map(|it| ((&it.heading.section, &it.heading.title), &it.columns)));
    let (mut names, mut given) = (UniqueNames::besides(naming.taken), naming.first);
    let name = |fitted: &FittedTable| {
        let (Heading { title, section, .. }, columns) =
            (&fitted.table.heading, &fitted.table.columns);
        let is_repeated = by_section.contains(title) && !section.is_empty();
        let label =
            if by_columns.contains(&(section, title)) { title_in(columns) } else { String::new() };
        let title = if is_repeated { format!("{section}: {title}") } else { title.clone() };
        let title = if label == title { title } else { labelled(&title, &label) };
        let mut taken = UniqueNames::default();
        let keys = fitted.keys().map(|key| taken.key(&key.heading)).collect();
        let mut taken = UniqueNames::default();
        let results = if columns.len() > 1 {
            columns.iter().map(|heading| taken.column(heading)).collect()
        } else {
            Vec::new()
        };
        let name = names.table(given.take().unwrap_or(&title));
        let reroll =
            fitted.reroll.as_ref().map_or(String::new(), |_| names.table(&format!("{name} again")));
        TableNames { name, title, reroll, keys, results }
    };
    tables.iter().map(name).collect()
}

impl RuleWriter<'_> {
    fn table(&mut self, fitted: &FittedTable, named: &TableNames) -> String {
        let table = &fitted.table;
        self.findings.origin.clone_from(&table.heading.origin);
        let comment = |indent: &str, words: &str| match Cell::plain(words).text {
            words if words.is_empty() => words,
            words => format!("{indent}# {words}\n"),
        };
        let columns = Vec::from_iter((0..table.columns.len()).map(|at| self.column(fitted, at)));
        let results =
            named.results.iter().zip(&columns).map(|(name, (ty, _))| format!("{name}: {ty}"));
        let results = if columns.len() > 1 { joined(results, ", ") } else { columns[0].0.into() };
        let keys =
            joined(fitted.keys().zip(&named.keys).map(|(key, name)| parameter(key, name)), ", ");
        let every_match = if fitted.every_match { " every match" } else { "" };
        let mut text = comment("", &named.title);
        text +=
            &format!("{} {}({keys}) -> {results}{every_match} {{\n", self.kind(fitted), named.name);
        if table.columns.iter().any(|heading| !heading.is_empty()) {
            let keys =
                fitted.keys().map(|key| if key.heading.is_empty() { "Roll" } else { &key.heading });
            let headings =
                Vec::from_iter(keys.chain(table.columns.iter().map(String::as_str)).map(escaped));
            text +=
                &format!("  | {} |\n  |{}\n", headings.join(" | "), "---|".repeat(headings.len()));
        }
        for (at, row) in table.rows.iter().enumerate() {
            let keys = joined(row.outer.iter().chain([&row.band]).map(bands::spelled), " | ");
            let cells = joined(columns.iter().map(|(_, cells)| &cells[at]), " | ");
            text += &format!("  | {keys} | {cells} |\n");
        }
        if let Some(Reroll { gaps, .. }) = &fitted.reroll {
            let call = format!("{}({}())", named.name, named.reroll);
            let cell = if columns[0].0 == "text" { format!("{{{call}}}") } else { call };
            text += &format!("  | {} | {cell} |\n", bands::spelled(gaps));
        }
        if !self.entries.is_empty() {
            let entries = listed(self.entries.drain(..).map(|label| format!("`{label}`")), "and");
            let message = format!(
                "links into a compendium stay as words, as no table here is theirs: {entries}"
            );
            self.findings.check(table.heading.line, message);
        }
        text.extend(table.heading.remarks.iter().map(|remark| comment("  ", remark)));
        if let Some(Reroll { die, rows, .. }) = &fitted.reroll {
            text += &format!("}}\n\n# A roll that `{}` has a row for\n", named.name);
            text += &format!("table {}(roll = {die}) -> number {{\n", named.reroll);
            text.extend(rows.iter().map(|(faces, total)| format!("  | {faces} | {total} |\n")));
        }
        text + "}\n"
    }

    fn kind(&mut self, fitted: &FittedTable) -> &'static str {
        self.decks += usize::from(fitted.table.is_deck);
        if fitted.table.is_deck && self.decks > limits::DECKS {
            let message = "there are too many decks, so here a row can come up again";
            self.findings.check(fitted.table.heading.line, message);
        } else if fitted.table.is_deck {
            return "deck";
        }
        "table"
    }

    /// A result's type, and its cell in each row.
    fn column(&mut self, fitted: &FittedTable, at: usize) -> (&'static str, Vec<String>) {
        let rows = &fitted.table.rows;
        let cells = rows.iter().map(|row| &row.cells[at]);
        let typed = if fitted.every_match { None } else { typed(cells, &mut self.findings.totals) };
        typed.unwrap_or_else(|| {
            ("text", rows.iter().map(|row| self.cell(fitted, &row.cells[at], row.line)).collect())
        })
    }

    fn cell(&mut self, from: &FittedTable, cell: &Cell, line: usize) -> String {
        let (mut text, mut done, mut after) = (String::new(), 0, String::new());
        for (at, mark) in &cell.marks {
            let target = self.calls.target(from, cell, mark);
            let Some(hole) = self.hole(mark, target, &clipped(&cell.text[at.clone()]), line) else {
                continue;
            };
            if matches!(mark, Mark::Link(Link { to: Linked::Page, .. }))
                && at.len() < cell.text.len()
                && says_to_roll(cell)
            {
                after += &format!(" → {{{hole}}}");
            } else {
                text += &format!("{}{{{hole}}}", escaped(&cell.text[done..at.start]));
                done = at.end;
            }
        }
        text + &escaped(&cell.text[done..]) + &after
    }

    /// The expression for a roll or link, unless it stays words.
    fn hole(
        &mut self,
        mark: &Mark,
        target: Option<usize>,
        label: &str,
        line: usize,
    ) -> Option<String> {
        let why_not = match (mark, target) {
            (Mark::Roll(formula), _) if self.findings.totals.of(formula).is_some() => {
                return Some(formula.clone());
            }
            (Mark::Roll(_), _) => "cannot be rolled here",
            (_, Some(target)) if self.tables[target].keys().any(|key| key.die.is_none()) => {
                "is a table that has no die"
            }
            (_, Some(target)) if self.calls.ends[target] => {
                let TableNames { name, results, .. } = &self.named[target];
                let Some(first) = results.first() else { return Some(format!("{name}()")) };
                self.findings.check(
                    line,
                    format!("`{name}` has several results; this row shows its `{first}`"),
                );
                return Some(format!("{name}().{first}"));
            }
            (_, Some(_)) => "is a table that would be rolled without end",
            (Mark::Link(Link { to: Linked::Table, .. }), None) => {
                "is a table that is not among these"
            }
            (Mark::Link(Link { to, .. }), None) => {
                self.entries.extend((*to == Linked::Entry).then(|| label.into()));
                return None;
            }
        };
        self.findings.check(line, format!("`{label}` {why_not}, so it stays as words"));
        None
    }
}

fn parameter(key: &FittedKey, name: &str) -> String {
    let ty = match &key.band {
        band if key.die.is_some() && *band == key.totals => String::new(),
        band if *band == Band::any() => ": number".into(),
        band if band.intervals().len() == 1 => format!(": {band}"),
        band => format!(": ({})", bands::spelled(band)),
    };
    format!("{name}{ty}{}", key.die.as_ref().map_or(String::new(), |die| format!(" = {die}")))
}

fn escaped(words: &str) -> String {
    words.replace('\\', r"\\").replace('{', r"\{").replace('}', r"\}").replace('|', r"\|")
}
