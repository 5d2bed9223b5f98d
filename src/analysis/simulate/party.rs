//! Trials of a party, with each character kept apart.
//!
//! Where the characters are independent, or nearly so, the trials are split over the exact chances.
//! Otherwise each trial has a number for each character's state, and draws the next from a table.

use rand::RngExt;

use super::counts::Counts;
use super::multinomial::Multinomial;
use crate::analysis::odds::{
    Budget, End, Factored, OverBudget, Population, Ranked, Tally, Transitions, drive, exact_ends,
    ratio,
};
use crate::engine::dice::Generator;

/// Enough trials to pay for the driver, and few enough to stay in the processor's cache.
const TRIALS_AT_ONCE: u64 = 1 << 14;

fn outcome(transitions: &mut Transitions, end: &End) -> Result<Ranked, OverBudget> {
    let answer = transitions.explorer.answer(end, Tally::default())?;
    Ok(transitions.explorer.outcome(&answer))
}

/// Only a little of the budget goes on characters who turn out to depend on one another.
pub fn by_chances(
    factored: &Factored,
    trials: u64,
    mut generator: Generator,
    budget: Budget,
) -> Result<Counts, OverBudget> {
    let mut transitions = Transitions::new(factored, budget)?;
    let ends = exact_ends(&mut transitions, budget.work / 16)?;
    let chances = ends.iter().map(|(_, it)| ratio(&it.terms[0].1, &it.denominator.value()));
    let (mut counts, mut drawn) = (Counts::default(), Vec::new());
    Multinomial::new(chances)
        .split(trials, &mut generator, |place, count| drawn.push((place, count)));
    for (place, count) in drawn {
        counts.add(outcome(&mut transitions, &ends[place].0)?, count)?;
    }
    Ok(counts)
}

/// It is given up once it has cost more than `budget` and `work_per_trial` for each trial so far.
pub fn by_tables(
    factored: &Factored,
    trials: u64,
    generator: Generator,
    (budget, work_per_trial): (Budget, i64),
    progress: &dyn Fn(u64),
) -> Result<Counts, OverBudget> {
    let mut transitions = Transitions::new(factored, budget)?;
    let states = vec![Vec::new(); transitions.start.len()];
    let mut columns = Columns { generator, states, tables: Vec::new(), branches: Vec::new() };
    let (mut counts, mut left) = (Counts::default(), trials);
    while left > 0 {
        let size = left.min(TRIALS_AT_ONCE);
        for (column, &start) in columns.states.iter_mut().zip(&transitions.start) {
            column.clear();
            column.resize(size as usize, start);
        }
        for (end, share) in drive(&mut transitions, &mut columns, (0..size as u32).collect())? {
            counts.add(outcome(&mut transitions, &end)?, share.len() as u64)?;
        }
        let budget = &mut transitions.explorer.budget;
        budget.allow(3 * counts.bytes())?;
        budget.work = budget.work.saturating_add(work_per_trial * size as i64);
        left -= size;
        progress(size);
    }
    Ok(counts)
}

struct Columns {
    generator: Generator,
    /// For each character, their state in each trial.
    states: Vec<Vec<u32>>,
    /// For each action.
    tables: Vec<Table>,
    /// The branch that each trial has just taken.
    branches: Vec<u32>,
}

/// Walker's alias tables for one action, in one vector, so that a draw is two look-ups.
#[derive(Default)]
struct Table {
    /// For each state, its first cell and how many it has; none until a trial comes to it.
    rows: Vec<(u32, u32)>,
    cells: Vec<Cell>,
    branches: usize,
}

/// One of a row's equally likely parts, which two moves share.
#[derive(Clone, Copy)]
struct Cell {
    /// The first move's part of it, out of 2³².
    threshold: u32,
    /// Each is a branch and a state.
    moves: [(u32, u32); 2],
}

impl Table {
    #[cold]
    fn add_row(
        &mut self,
        action: u32,
        state: u32,
        transitions: &mut Transitions,
    ) -> Result<(u32, u32), OverBudget> {
        let row = transitions.row(action, state)?;
        let (first, count, total) = (self.cells.len(), row.moves.len(), row.denominator.value());
        let rows = self.rows.len().max(state as usize + 1);
        transitions.explorer.budget.hold(16 * (rows - self.rows.len()) + 40 * count)?;
        let mut sizes = Vec::new();
        for &(branch, next, ref ways) in &row.moves {
            sizes.push(ratio(ways, &total) * count as f64);
            self.cells.push(Cell { threshold: 0, moves: [(branch, next); 2] });
            self.branches = self.branches.max(branch as usize + 1);
        }
        let cells = &mut self.cells[first..];
        let (mut small, mut large): (Vec<_>, Vec<_>) = (0..count).partition(|&it| sizes[it] < 1.0);
        while let (Some(short), Some(long)) = (small.pop(), large.pop()) {
            cells[short].threshold = (sizes[short] * 2_f64.powi(32)).round() as u32;
            cells[short].moves[1] = cells[long].moves[0];
            sizes[long] -= 1.0 - sizes[short];
            if sizes[long] < 1.0 { small.push(long) } else { large.push(long) }
        }
        self.rows.resize(rows, (0, 0));
        self.rows[state as usize] = (first as u32, count as u32);
        Ok(self.rows[state as usize])
    }
}

impl Population for Columns {
    /// The numbers of some trials.
    type Share = Vec<u32>;

    fn act(
        &mut self,
        trials: Vec<u32>,
        character: usize,
        action: u32,
        transitions: &mut Transitions,
    ) -> Result<Vec<(u32, Vec<u32>)>, OverBudget> {
        self.tables.resize_with(self.tables.len().max(action as usize + 1), Table::default);
        let (table, states) = (&mut self.tables[action as usize], &mut self.states[character][..]);
        let words = self.generator.words();
        self.branches.resize(self.branches.len().max(trials.len()), 0);
        for (&trial, branch) in trials.iter().zip(&mut self.branches) {
            let state = &mut states[trial as usize];
            let (first, count) = match table.rows.get(*state as usize) {
                Some(&row @ (_, 1..)) => row,
                _ => table.add_row(action, *state, transitions)?,
            };
            // The whole part picks the cell, and the fraction picks its move.
            let point = (u128::from(words.random::<u64>()) * u128::from(count)) >> 32;
            let cell = &table.cells[first as usize + (point >> 32) as usize];
            (*branch, *state) = cell.moves[usize::from(point as u32 >= cell.threshold)];
        }
        transitions.explorer.budget.spend(200 + 5 * (trials.len() + table.branches))?;
        let branches = &self.branches[..trials.len()];
        if branches.iter().fold(true, |same, &branch| same & (branch == branches[0])) {
            return Ok(vec![(branches[0], trials)]);
        }
        let mut shares = vec![Vec::new(); table.branches];
        for (&trial, &branch) in trials.iter().zip(branches) {
            shares[branch as usize].push(trial);
        }
        Ok((0..).zip(shares).filter(|(_, share)| !share.is_empty()).collect())
    }

    /// Trials never merge, so nothing is gained by it.
    fn forget(&mut self, _: &mut Vec<u32>, _: usize) {}

    fn join(&mut self, trials: &mut Vec<u32>, more: Vec<u32>) {
        trials.extend(more);
    }
}
