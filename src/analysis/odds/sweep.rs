//! A question with ranges for some of its values: one cell for each combination.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use indexmap::IndexMap;
use rayon::prelude::*;
use serde::Serialize;

use super::budget::{Budget, SharedBudget};
use super::given::check_possible;
use super::{Odds, OddsError, Question};
use crate::base::band::Band;
use crate::base::diagnostic::{Diagnostic, Problems};
use crate::base::source::{Source, Sources};
use crate::base::words::{clipped, grouped, phrase_key, typed_key};
use crate::base::{limits, progress};
use crate::engine::graph::{Kind, Value};
use crate::game::{Call, Character, Game, Rules};
use crate::language::check::Report;
use crate::language::check::bands::Resolver;
use crate::language::syntax::ast::{BandItem, Bound};

/// A value that is swept.
#[derive(Clone, Debug, Serialize)]
pub struct Axis {
    /// As it was typed; for a stat of one of the call's characters, as in `Anya.will`.
    pub name: String,
    /// In rising order.
    pub values: Vec<Value>,
}

/// The questions that one with ranges stands for. With no range there is one cell.
#[derive(Clone, Debug)]
pub struct Sweep {
    /// In the order typed, and then the number of times.
    pub axes: Vec<Axis>,
    pub(crate) question: Question,
}

/// Each value of a call or of its characters: its name as an axis, its key, and its text.
fn given_values(call: &mut Call) -> impl Iterator<Item = (String, String, &mut String)> {
    let own = call.values.iter_mut().map(|(name, typed)| (name.clone(), typed_key(name), typed));
    own.chain(call.characters.iter_mut().flat_map(|Character { name, values, .. }| {
        values
            .iter_mut()
            .map(move |(stat, typed)| (format!("{name}.{stat}"), typed_key(stat), typed))
    }))
}

/// The values of `--times`, in a sweep that has so many `cells` without it.
fn counts_of_times(rules: &Rules, typed: &str, cells: u128) -> Result<Vec<Value>, Diagnostic> {
    let (sources, span) = Sources::only(Source::typed(typed.into()));
    let (vocabulary, report) = (&rules.program.vocabulary, &mut Report::default());
    let band = crate::language::syntax::band(typed, span).ok().and_then(|written| {
        Resolver { vocabulary, sources: &sources, report }.band(&written, Kind::Number)
    });
    let allowed = Band::between(1, u32::MAX.into());
    let Some(band) = band.filter(|it| !it.is_empty() && it.intersect(&allowed) == *it) else {
        let problem = Diagnostic::error(format!("`--times` cannot be `{}`", clipped(typed)));
        return Err(problem.help("Give counts from 1 up, as in `3`, `1..5` or `1,5,10`."));
    };
    if cells.saturating_mul(band.size()) > limits::SWEEP_CELLS as u128 {
        return Err(too_many_cells(&format!("--times {typed}")));
    }
    Ok(band.values().map(Value::Number).collect())
}

fn too_many_cells(typed: &str) -> Diagnostic {
    let most = grouped(limits::SWEEP_CELLS);
    Diagnostic::error(format!(
        "A sweep has from 1 to {most} cells, and `{typed}` does not fit that"
    ))
    .help("Give it two ends that are closer, as in `10..30`, or list its values, as in `5,10,15`.")
}

impl Sweep {
    /// Finds the values that are bands: `10..30`, `1-5`, `4,8,12`, `minor+`, `any`.
    pub fn new(rules: &Rules, question: &Question) -> Result<Self, Problems> {
        let (program, mut axes, mut cells) = (&rules.program, Vec::new(), 1_u128);
        let parameters = rules
            .callable(&question.call.what)
            .map(|callable| &callable.parameters[..])
            .unwrap_or_default();
        for (name, key, typed) in given_values(&mut question.call.clone()) {
            let typed = &*typed;
            let parameter = parameters
                .iter()
                .find(|parameter| parameter.key == typed_key(&name))
                .map(|parameter| &parameter.ty);
            let Some(ty) = parameter
                .or_else(|| Some(&program.variables.get(&key)?.ty))
                .filter(|ty| ty.kind.has_bands())
            else {
                continue;
            };
            let (sources, span) = Sources::only(Source::typed(typed.clone()));
            let Ok(written) = crate::language::syntax::band(typed, span) else { continue };
            let is_one_value = match &written.items[..] {
                [BandItem::One(_)] => {
                    !typed.eq_ignore_ascii_case("any")
                        || program.vocabulary.named(ty.kind, "any").is_some()
                }
                // `20-2` and `will-1` are sums.
                [BandItem::Between(Bound::Number(low), Bound::Number(high))] => {
                    !typed.contains("..")
                        && (low >= high || typed.contains(" - ") || typed.starts_with('('))
                }
                [BandItem::Between(..)] => {
                    ty.kind == Kind::Number
                        || program.vocabulary.named(ty.kind, &phrase_key(typed)).is_some()
                }
                _ => false,
            };
            if is_one_value {
                continue;
            }
            let mut report = Report::default();
            let band = Resolver {
                vocabulary: &program.vocabulary,
                sources: &sources,
                report: &mut report,
            }
            .band(&written, ty.kind);
            let Some(mut band) = band else { return Err(Problems(report.finish(&sources))) };
            // An open end stops where the type does; a written value outside it is an error when it
            // is tried.
            if band.size() > 1 << 62 && !band.intersect(&ty.band).is_empty()
                || ty.kind != Kind::Number
            {
                band = band.intersect(&ty.band);
            }
            cells = cells.saturating_mul(band.size());
            if !(1..=limits::SWEEP_CELLS as u128).contains(&cells) {
                return Err(too_many_cells(&format!("{name}={typed}")).into());
            }
            axes.push(Axis {
                name,
                values: band
                    .values()
                    .map(|slot| program.vocabulary.value(ty.kind, slot, &rules.heap))
                    .collect(),
            });
        }
        if let Some(typed) = &question.times_over {
            let is_taken = axes.iter().any(|axis| typed_key(&axis.name) == "times");
            let name = if is_taken { "--times" } else { "times" }.into();
            axes.push(Axis { name, values: counts_of_times(rules, typed, cells)? });
        }
        Ok(Self { axes, question: question.clone() })
    }

    /// How many cells it has.
    pub fn size(&self) -> usize {
        self.axes.iter().map(|axis| axis.values.len()).product()
    }

    /// A cell's value on each axis. The last axis changes fastest.
    pub fn values(&self, mut cell: usize) -> Vec<&Value> {
        let mut values: Vec<&Value> = self
            .axes
            .iter()
            .rev()
            .map(|axis| {
                let value = &axis.values[cell % axis.values.len()];
                cell /= axis.values.len();
                value
            })
            .collect();
        values.reverse();
        values
    }

    /// The same, by the names of the axes.
    pub fn named_values(&self, cell: usize) -> IndexMap<String, Value> {
        self.axes
            .iter()
            .zip(self.values(cell))
            .map(|(axis, value)| (axis.name.clone(), value.clone()))
            .collect()
    }

    /// A cell's question.
    pub fn question(&self, cell: usize) -> Question {
        let mut question = self.question.clone();
        let mut values = self.values(cell);
        if question.times_over.take().is_some()
            && let Some(&Value::Number(times)) = values.pop()
        {
            question.call.times = times as u32;
        }
        for (axis, value) in self.axes.iter().zip(values) {
            let typed = if let Value::Named { name, .. } = value {
                name.clone()
            } else {
                value.to_string()
            };
            for (.., own) in given_values(&mut question.call).filter(|it| it.0 == axis.name) {
                own.clone_from(&typed);
            }
        }
        question
    }

    /// Each cell's odds, worked out on several cores. The cells share one budget, twice that of one
    /// question.
    pub fn odds(&self, game: &Game) -> Result<Vec<Odds>, OddsError> {
        self.odds_within(game, &mut SharedBudget::new(1))
    }

    pub(crate) fn odds_within(
        &self,
        game: &Game,
        shared: &mut SharedBudget,
    ) -> Result<Vec<Odds>, OddsError> {
        let all = self.each(shared, |question, budget| {
            Odds::within(game, question, super::Detail::Counted, budget)
        })?;
        check_possible(&self.question, all.iter().filter_map(Odds::given))?;
        Ok(all)
    }

    pub(super) fn each<T: Send>(
        &self,
        shared: &mut SharedBudget,
        work: impl Fn(&Question, &mut Budget) -> Result<T, OddsError> + Sync,
    ) -> Result<Vec<T>, OddsError> {
        const AT_ONCE: usize = 64;
        // The first cell goes alone, so that a single question starts no threads.
        let allowed = shared.work.min(Budget::USUAL.work);
        let mut budget = Budget { work: allowed, ..Budget::USUAL };
        let mut done = vec![work(&self.question(0), &mut budget)?];
        let (spent, cells_left) = (allowed - budget.work, self.size() * shared.sweeps - 1);
        (shared.work, shared.sweeps) = (shared.work - spent, shared.sweeps - 1);
        if spent.saturating_mul(cells_left as i64) > 2 * shared.work {
            return Err(OddsError::TooLarge);
        }
        if self.size() == 1 {
            return Ok(done);
        }
        // Each cell may take half the memory of one question.
        let pool = crate::base::threads::pool(4)?;
        for first in (1..self.size()).step_by(AT_ONCE) {
            progress::report(first as u64, self.size() as u64);
            let cells = first..(first + AT_ONCE).min(self.size());
            let share = Budget {
                work: (shared.work / cells.len() as i64).min(Budget::USUAL.work),
                bytes: Budget::USUAL.bytes / 2,
            };
            // Only the cells after a failure are skipped, so timing does not choose the error.
            let first_failure = AtomicUsize::new(usize::MAX);
            let cell = |cell: usize| {
                if cell > first_failure.load(Relaxed) {
                    return Err(OddsError::TooLarge);
                }
                let mut budget = share;
                work(&self.question(cell), &mut budget)
                    .map(|result| (result, share.work - budget.work))
                    .inspect_err(|_| _ = first_failure.fetch_min(cell, Relaxed))
            };
            for outcome in pool.install(|| cells.into_par_iter().map(cell).collect::<Vec<_>>()) {
                let (result, spent) = outcome?;
                shared.work -= spent;
                done.push(result);
            }
        }
        Ok(done)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Gives how many cells were tried, and whether all were answered.
    fn spend(shared: &mut SharedBudget, cells: u32, cost: fn(u32) -> i64) -> (usize, bool) {
        let rules = Rules::from_text("").unwrap();
        let question = Question::new(Call::new("d6")).times_over(1..=cells);
        let tried = AtomicUsize::new(0);
        let all = Sweep::new(&rules, &question).unwrap().each(shared, |question, budget| {
            tried.fetch_add(1, Relaxed);
            Ok(budget.spend(cost(question.call.times) as usize)?)
        });
        (tried.into_inner(), all.is_ok())
    }

    #[test]
    fn a_sweep_stops_at_a_cell_that_is_too_large() {
        let cost = |times| if times == 1 { 0 } else { Budget::USUAL.work };
        let (tried, is_answered) = spend(&mut SharedBudget::new(1), 60, cost);
        // Each thread may find it out for itself, also after taking over from another.
        assert!(!is_answered && tried < 60, "{tried}");
    }

    #[test]
    fn sweeps_share_their_budget() {
        let answered = |sweeps| {
            let shared = &mut SharedBudget::new(sweeps);
            (0..sweeps).take_while(|_| spend(shared, 1, |_| Budget::USUAL.work / 10).1).count()
        };
        assert_eq!([answered(20), answered(500)], [20, 0]);
        assert!(answered(21) < 21);
    }
}
