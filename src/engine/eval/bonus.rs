//! Adding up modifiers by the stacking rule of each one's type.

use smallvec::SmallVec;

use super::machine::{Frame, Machine};
use super::spending::Fault;
use super::trace::{Event, LeftOut, Observer};
use crate::base::words::{joined, spoken};
use crate::engine::graph::*;

/// A modifier that applies to one of the targets asked about.
struct Applying {
    amount: i64,
    kind: i64,
    /// The held condition that gives it.
    source: usize,
    /// `NONE` if it applies to every target.
    target: i64,
}

impl Machine<'_> {
    pub(super) fn bonus<O: Observer>(
        &mut self,
        frame: Frame,
        at: usize,
        bonus: &Bonus,
        observer: &mut O,
    ) -> Result<i64, Fault> {
        self.record(|machine| super::HeldQuery::Modifiers(machine.actor));
        if self.state.world.held.is_empty() {
            return Ok(0);
        }
        let applying = self.applying(frame, bonus)?;
        self.spend(applying.len().saturating_pow(2) / steps::PAIRS_PER_STEP)?;
        // The best bonus and the worst penalty of each type that does not add up.
        let mut extremes = SmallVec::<[(i64, bool, usize); 8]>::new();
        let group = |modifier: &Applying| (modifier.kind, modifier.amount < 0);
        let stacks =
            |kind: i64| kind == NONE || !self.program.vocabulary.bonus_types[kind as usize];
        for (index, modifier) in
            applying.iter().enumerate().filter(|(_, modifier)| !stacks(modifier.kind))
        {
            match extremes.iter_mut().find(|extreme| (extreme.0, extreme.1) == group(modifier)) {
                Some(extreme) if applying[extreme.2].amount.abs() < modifier.amount.abs() => {
                    extreme.2 = index
                }
                Some(_) => {}
                None => extremes.push((modifier.kind, modifier.amount < 0, index)),
            }
        }
        let mut total = 0;
        for (index, modifier) in applying.iter().enumerate() {
            let left_out =
                match extremes.iter().find(|extreme| (extreme.0, extreme.1) == group(modifier)) {
                    _ if bonus.without.contains(&modifier.kind) => Some(LeftOut::Excluded),
                    Some(extreme) if extreme.2 != index => {
                        Some(LeftOut::Outdone(applying[extreme.2].amount))
                    }
                    _ => None,
                };
            if left_out.is_none() {
                total = Operator::Add
                    .apply(total, modifier.amount)
                    .ok_or_else(|| Operator::Add.failure(1))?;
            }
            self.tell(frame, at, observer, |machine| Event::Modifier {
                words: machine.modifier_words(modifier.amount, modifier.kind, &[modifier.target]),
                kind: machine.bonus_type(modifier.kind),
                source: machine.source_words(modifier.source, frame.end()),
                serial: machine.serial(modifier.source),
                left_out,
            });
        }
        Ok(total)
    }

    fn applying(&mut self, frame: Frame, bonus: &Bonus) -> Result<SmallVec<[Applying; 4]>, Fault> {
        self.spend_on_search()?;
        let wanted: SmallVec<[i64; 4]> =
            bonus.targets.iter().map(|&target| self.get(frame, target)).collect();
        let reached = |targets: &[i64]| {
            if targets.is_empty() {
                Some(NONE)
            } else {
                targets.iter().copied().find(|target| wanted.contains(target))
            }
        };
        let mut applying = SmallVec::new();
        for source in 0..self.state.world.held.len() {
            let held = &self.state.world.held[source];
            if held.holder as usize != self.actor || held.is_in(Phase::Ending) {
                continue;
            }
            if held.condition == modifier::CONDITION {
                let target = reached(self.state.heap.list(held.get(modifier::TARGETS)));
                applying.extend(target.map(|target| Applying {
                    amount: held.get(modifier::AMOUNT),
                    kind: held.get(modifier::KIND),
                    source,
                    target,
                }));
                continue;
            }
            for gives in &self.program.condition(held.condition).gives {
                if let &[amount, ref targets @ ..] =
                    self.look(gives.function, source, frame.end())?
                    && amount != NONE
                {
                    applying.extend(reached(targets).map(|target| Applying {
                        amount,
                        kind: gives.kind,
                        source,
                        target,
                    }));
                }
            }
        }
        Ok(applying)
    }

    /// In words, each modifier that the held condition at `place` gives just now.
    pub fn modifiers_of(&mut self, place: usize) -> Vec<String> {
        let mut all = Vec::new();
        for gives in &self.program.condition(self.state.world.held[place].condition).gives {
            match self.look(gives.function, place, 0).map(<[i64]>::to_vec) {
                Ok(slots) if slots[0] == NONE => {}
                Ok(mut slots) => {
                    slots[1..].sort_by_key(|&target| self.value(Kind::TARGET, target).to_string());
                    all.push(self.modifier_words(slots[0], gives.kind, &slots[1..]));
                }
                Err(fault) => all.push(fault.message),
            }
        }
        all
    }

    fn serial(&self, source: usize) -> i64 {
        let held = &self.state.world.held[source];
        if held.condition == modifier::CONDITION { held.get(modifier::SERIAL) } else { 0 }
    }

    fn bonus_type(&self, kind: i64) -> String {
        self.program
            .vocabulary
            .bonus_types
            .get_index(kind as usize)
            .map(|(name, _)| spoken(name))
            .unwrap_or_default()
    }

    /// "+2 luck to save".
    pub(super) fn modifier_words(&self, amount: i64, kind: i64, targets: &[i64]) -> String {
        let targets = joined(
            targets
                .iter()
                .filter(|&&target| target != NONE)
                .map(|&target| self.value(Kind::TARGET, target)),
            ", ",
        );
        let words = [
            format!("{amount:+}"),
            self.bonus_type(kind),
            if targets.is_empty() { targets } else { format!("to {targets}") },
        ];
        joined(words.iter().filter(|word| !word.is_empty()), " ")
    }

    fn source_words(&mut self, source: usize, top: usize) -> String {
        let held = &self.state.world.held[source];
        if held.condition == modifier::CONDITION {
            return self.state.heap.text(held.get(modifier::NAME)).into();
        }
        self.snapshot(source, top).words()
    }
}
