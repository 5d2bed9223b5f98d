//! Which links between imported tables become calls of one table by another.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::bands;
use super::model::{Cell, Heading, Linked, Mark, SourceRow};
use super::names::slug;
use super::pattern;
use super::repair::FittedTable;

/// Where an id is looked for.
#[derive(PartialEq, Eq, Hash)]
enum Scope {
    File(Rc<str>),
    /// The files of one name, whatever their folder and ending.
    Page(String),
    Anywhere,
}

pub struct TableCalls<'a> {
    tables: &'a [FittedTable],
    /// `None` for an id that several tables have. Every table of a page has the empty id there.
    ids: FxHashMap<(Scope, String), Option<usize>>,
    /// Whether a roll on each table can come to an end.
    pub ends: Vec<bool>,
}

impl<'a> TableCalls<'a> {
    pub fn among(tables: &'a [FittedTable]) -> Self {
        let mut ids = FxHashMap::<_, Option<usize>>::default();
        for (index, fitted) in tables.iter().enumerate() {
            let Heading { origin, ids: own, title, .. } = &fitted.table.heading;
            let page = || Scope::Page(slug(origin.stem()));
            let own = own.iter().chain([title]).map(|id| slug(id)).filter(|id| !id.is_empty());
            let scoped = own.flat_map(|id| {
                [Scope::File(origin.file.clone()), page(), Scope::Anywhere]
                    .map(|it| (it, id.clone()))
            });
            for id in scoped.chain([(page(), String::new())]) {
                let known = ids.entry(id).or_insert(Some(index));
                *known = known.filter(|&known| known == index);
            }
        }
        let mut calls = Self { tables, ids, ends: vec![false; tables.len()] };
        calls.find_ends();
        calls
    }

    /// The table that a link is to, in a cell of the table `from`.
    pub fn target(&self, from: &FittedTable, cell: &Cell, mark: &Mark) -> Option<usize> {
        let Mark::Link(link) = mark else { return None };
        let find = |scope: Scope, id: &str| *self.ids.get(&(scope, slug(id)))?;
        let by_id = |scope: &dyn Fn() -> Scope| link.ids.iter().find_map(|id| find(scope(), id));
        let here = || Scope::File(from.table.heading.origin.file.clone());
        let page = || Scope::Page(slug(&link.page));
        let found = match (link.page.as_str(), &link.ids[..]) {
            ("", _) => by_id(&here),
            (name, []) => {
                find(page(), "").or_else(|| find(page(), name)).or_else(|| find(here(), name))
            }
            _ => by_id(&page),
        };
        match link.to {
            Linked::Table | Linked::Entry => {
                found.or_else(|| by_id(&here)).or_else(|| by_id(&|| Scope::Anywhere))
            }
            Linked::Page if says_to_roll(cell) => found,
            // A link to a spell's page is not a roll on the table in it.
            Linked::Page => found.filter(|&to| !self.tables[to].table.heading.is_in_prose),
        }
    }

    /// A table can end if it has a row whose calls all can.
    fn find_ends(&mut self) {
        let tables = self.tables;
        let (mut rows, mut callers, mut ending) =
            (Vec::new(), vec![Vec::new(); tables.len()], Vec::new());
        for (index, fitted) in tables.iter().enumerate() {
            let calls = |row: &SourceRow| {
                let marks = row
                    .cells
                    .iter()
                    .flat_map(|cell| cell.marks.iter().map(move |(_, mark)| (cell, mark)));
                let targets = marks.filter_map(|(cell, mark)| self.target(fitted, cell, mark));
                (row.band.intersect(&fitted.key.totals), Vec::from_iter(targets))
            };
            let mut own = Vec::from_iter(
                fitted.table.rows.iter().map(calls).filter(|(band, _)| !band.is_empty()),
            );
            // Where rows overlap, one that calls nothing may never come up alone.
            let calling = bands::union(own.iter().filter(|it| !it.1.is_empty()).map(|it| &it.0));
            if fitted.every_match && own.iter().all(|(band, _)| calling.covers(band)) {
                own = vec![(calling, own.into_iter().flat_map(|(_, targets)| targets).collect())];
            }
            for (_, targets) in own {
                for &target in &targets {
                    callers[target].push(rows.len());
                }
                ending.extend(targets.is_empty().then_some(index));
                rows.push((index, targets.len()));
            }
        }
        while let Some(table) = ending.pop() {
            self.ends[table] = true;
            for caller in std::mem::take(&mut callers[table]) {
                let (owner, open_calls) = &mut rows[caller];
                *open_calls -= 1;
                ending.extend((*open_calls == 0).then_some(*owner));
            }
        }
    }
}

/// Whether a cell reads as "roll on that table", so that its link is no stand-in for the result.
pub fn says_to_roll(cell: &Cell) -> bool {
    pattern!(r"(?i)\b(?:roll (?:on|for)|table)\b").is_match(&cell.text)
}
