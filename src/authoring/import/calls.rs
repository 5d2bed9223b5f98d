//! Which links between imported tables become calls of one table by another.

use rustc_hash::FxHashMap;

use super::model::Mark;
use super::names::slug;
use super::repair::FittedTable;

pub struct TableCalls {
    /// `None` for an id that several tables have.
    tables: FxHashMap<String, Option<usize>>,
    /// Whether a roll on each table can come to an end.
    pub ends: Vec<bool>,
}

impl TableCalls {
    pub fn among(tables: &[FittedTable]) -> Self {
        let mut calls = Self { tables: FxHashMap::default(), ends: vec![false; tables.len()] };
        for (index, fitted) in tables.iter().enumerate() {
            let heading = &fitted.table.heading;
            for id in heading
                .ids
                .iter()
                .chain([&heading.title])
                .map(|id| slug(id))
                .filter(|id| !id.is_empty())
            {
                let known = calls.tables.entry(id).or_insert(Some(index));
                *known = known.filter(|&known| known == index);
            }
        }
        calls.find_ends(tables);
        calls
    }

    /// The table that a link is to.
    pub fn target(&self, mark: &Mark) -> Option<usize> {
        let Mark::Link { ids, .. } = mark else { return None };
        ids.iter().find_map(|id| *self.tables.get(&slug(id))?)
    }

    /// A table can end if it has a row whose calls all can.
    fn find_ends(&mut self, tables: &[FittedTable]) {
        let (mut rows, mut callers, mut ending) =
            (Vec::new(), vec![Vec::new(); tables.len()], Vec::new());
        for (index, fitted) in tables.iter().enumerate() {
            for row in fitted
                .table
                .rows
                .iter()
                .filter(|row| !row.band.intersect(&fitted.totals).is_empty())
            {
                let marks = row.cells.iter().flat_map(|cell| &cell.marks);
                let targets: Vec<usize> = marks.filter_map(|(_, mark)| self.target(mark)).collect();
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
