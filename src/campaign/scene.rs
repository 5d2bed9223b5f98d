//! Running rules for an action: compiling what was typed, running it for each character, and telling what happened.

use indexmap::IndexSet;

use super::cast::Cast;
use super::dice::{Players, TableDice};
use super::stage::{Performed, Stage};
use super::table::Table;
use super::{Action, Happening};
use crate::base::diagnostic::{Diagnostic, Problems};
use crate::base::limits;
use crate::base::source::{Sources, Span};
use crate::base::words::{clipped, listed, name_key, typed_key};
use crate::engine::dice::{Entry, Generator};
use crate::engine::eval::{Held, Machine, Step, Trace};
use crate::engine::graph::{Function, Slot, Value};
use crate::game::{AccountBuilder, Scripts, Wording};
use crate::language::compile::Body;

pub struct Scene<'a, 'p> {
    pub(super) stage: &'a Stage<'a>,
    pub(super) action: &'a Action,
    pub(super) names: &'a [String],
    pub(super) table: Table<'a>,
    dice: TableDice<'a, 'p>,
    pub(super) seed: u64,
    pub(super) clock: i64,
    /// One budget for the whole command.
    steps_left: i64,
    pub(super) performed: Performed,
}

impl<'a, 'p> Scene<'a, 'p> {
    pub fn new(
        stage: &'a Stage<'a>,
        action: &'a Action,
        names: &'a [String],
        players: Players<'p>,
    ) -> Result<Self, Diagnostic> {
        let mut table = Table::wake(stage.ledger, stage.rules)?;
        // Nobody stands after the party, and is never written back.
        table.state.world.add_character(&stage.rules.program);
        let given = action.number("--seed")?.filter(|_| !stage.is_replay);
        let seed = given.unwrap_or_else(|| {
            Generator::derive(stage.seed, [stage.turn as u64, stage.entry as u64])
        });
        let dice = TableDice::new(names, stage.ledger.identities(), Generator::new(seed), players);
        Ok(Self {
            stage,
            action,
            names,
            table,
            dice,
            seed,
            clock: stage.ledger.clock,
            steps_left: limits::STEPS,
            performed: Performed::default(),
        })
    }

    /// Reads who the command is for, and hands out the dice.
    pub(super) fn cast(&mut self, words: &[String]) -> Result<Vec<usize>, Diagnostic> {
        let cast = Cast::parse(words, self.names)
            .map_err(|problem| self.action.doubting_values(problem, self.names))?;
        if !self.stage.is_replay {
            cast.dice
                .iter()
                .for_each(|(character, entries)| self.dice.give(Some(*character), entries));
            for dice in self.action.flag("--dice") {
                self.dice.give(None, &Entry::parse(dice)?);
            }
        }
        // A correction with a seed asks for that seed's dice.
        let keeps_dice = self.stage.is_replay || self.action.flag("--seed").next().is_none();
        self.stage
            .earlier_dice
            .filter(|_| keeps_dice)
            .map_or(Ok(()), |record| self.dice.give_again(record))?;
        Ok(if cast.characters.is_empty() { vec![self.names.len()] } else { cast.characters })
    }

    pub(super) fn compile(
        &mut self,
        typed: &str,
        write: impl FnOnce(&mut Body, Span),
    ) -> Result<(Function, Sources), Problems> {
        let mut scripts = Scripts::new(self.stage.rules, &mut self.table.state.heap);
        let span = scripts.add(typed);
        let function = scripts.function(Vec::new(), |body| write(body, span));
        Ok((function, scripts.finish()?))
    }

    /// Runs something as a character, naming them in its error.
    pub(super) fn as_character<T>(
        &mut self,
        character: usize,
        run: impl FnOnce(&mut Machine, &mut TableDice) -> Result<T, Diagnostic>,
    ) -> Result<T, Diagnostic> {
        let mut machine = Machine {
            steps_left: self.steps_left,
            ..Machine::new(&self.stage.rules.program, &mut self.table.state, character)
        };
        let outcome = run(&mut machine, &mut self.dice);
        // The mistake is in the die that was typed, not in the rule that called for it.
        let outcome =
            outcome.map_err(|problem| if self.dice.refused { problem.unplaced() } else { problem });
        self.steps_left = machine.steps_left;
        outcome.map_err(|problem| match self.names.get(machine.actor) {
            Some(name) if !problem.message.starts_with(&format!("{name}: ")) => {
                Diagnostic { message: format!("{name}: {}", problem.message), ..problem }
            }
            _ => problem,
        })
    }

    pub(super) fn run(
        &mut self,
        function: &Function,
        sources: &Sources,
        character: usize,
    ) -> Result<Vec<Step>, Diagnostic> {
        let mut trace = Trace::default();
        self.as_character(character, |machine, dice| {
            machine
                .start(function, &[], dice, &mut trace)
                .map(drop)
                .map_err(|fault| fault.located(sources))
        })?;
        self.explain(&trace.steps, sources);
        Ok(trace.steps)
    }

    pub(super) fn explain(&mut self, steps: &[Step], sources: &Sources) {
        if self.action.explains() {
            self.performed
                .explanation
                .extend(Wording { rules: self.stage.rules, sources }.explain(steps));
        }
    }

    pub(super) fn happening(
        &self,
        steps: &[Step],
        sources: &Sources,
        character: usize,
    ) -> Happening {
        let builder = AccountBuilder::new(
            Wording { rules: self.stage.rules, sources },
            self.names,
            character,
        );
        Happening::told(
            self.clock,
            self.names.get(character),
            builder.account(String::new(), Value::None, steps),
        )
    }

    fn tell_each(
        &mut self,
        function: &Function,
        sources: &Sources,
        characters: &[usize],
    ) -> Result<(), Diagnostic> {
        for &character in characters {
            let steps = self.run(function, sources, character)?;
            let happening = Some(self.happening(&steps, sources, character))
                .filter(|happening| !happening.effects.is_empty());
            self.performed.events.push(happening.unwrap_or_else(|| {
                Happening::plain(
                    self.clock,
                    self.names.get(character),
                    "Nothing changes.".into(),
                    false,
                )
            }));
        }
        Ok(())
    }

    /// Keeps from the players all that was told, and whatever was changed.
    fn keep_secret(&mut self) -> Result<(), Diagnostic> {
        for event in &mut self.performed.events {
            event.result.iter_mut().chain(&mut event.effects).for_each(|line| line.public = false);
        }
        self.performed.rolls.iter_mut().for_each(|roll| roll.public = false);
        Ok(())
    }

    pub(super) fn finish(mut self, options_set: &[String]) -> Result<Performed, Problems> {
        if self.action.flag("--secret").next().is_some() {
            self.keep_secret()?;
        }
        let unused_dice =
            if self.stage.earlier_dice.is_some() { Vec::new() } else { self.dice.unused() };
        Ok(Performed {
            ledger: self.table.write_back(self.clock, options_set),
            dice: self.dice.record(),
            unused_dice,
            ..self.performed
        })
    }

    /// Does what `write` makes of the `typed` text, for each of `who`.
    pub fn for_each(
        mut self,
        who: &[String],
        typed: &str,
        write: impl FnOnce(&mut Body, Span),
    ) -> Result<Performed, Problems> {
        let characters = self.cast(who)?;
        let (function, sources) = self.compile(typed, write)?;
        self.tell_each(&function, &sources, &characters)?;
        self.finish(&[])
    }

    /// What `characters` hold under the label, or with the value, that `key` names.
    fn labelled(&mut self, characters: &[usize], key: &str) -> Vec<Held> {
        let program = &*self.stage.rules.program;
        let mut machine = Machine::new(program, &mut self.table.state, 0);
        let all = machine.state.world.held.clone().into_iter().enumerate();
        let own = all.filter(|(_, held)| characters.contains(&(held.holder as usize)));
        let fitting = own.filter(|(place, held)| {
            let label = machine.snapshot(*place, 0).label.unwrap_or_default();
            let mut fields = program.condition(held.condition).fields.iter().enumerate();
            label.split(['(', ')']).chain([label.as_str()]).any(|part| name_key(part) == key)
                || fields.any(|(index, field)| {
                    field.place_of(key, &program.vocabulary) == Some(held.get(Slot::field(index)))
                })
        });
        fitting.map(|(_, held)| held).collect()
    }

    /// Ends the condition of this name; or else what `who` hold under this label, or with this value.
    pub fn lose(mut self, who: &[String], typed: &str) -> Result<Performed, Problems> {
        let program = &*self.stage.rules.program;
        let (key, characters) = (name_key(typed), Cast::parse(who, self.names)?.characters);
        let is_name = key.is_empty() || program.conditions.contains_key(&key);
        let labelled = if is_name { Vec::new() } else { self.labelled(&characters, &key) };
        if labelled.is_empty() {
            return self.for_each(who, typed, |body, span| body.typed_loss(span));
        }
        let named = IndexSet::<_>::from_iter(
            labelled.iter().map(|held| &program.condition(held.condition).name),
        );
        if named.len() > 1 {
            let problem = Diagnostic::error(format!(
                "`{}` could mean {}",
                clipped(typed),
                listed(&named, "or")
            ));
            return Err(problem.help("Give the condition's own name.").into());
        }
        self.cast(who)?;
        for held in labelled {
            let condition = program.condition(held.condition);
            let keys = condition.keys().map(|(slot, _)| held.get(slot));
            let (function, sources) =
                self.compile(typed, |body, span| body.typed_loss_of(condition, keys, span))?;
            self.tell_each(&function, &sources, &[held.holder as usize])?;
        }
        self.finish(&[])
    }

    /// Sets stats for each of `who`, and party stats and options once.
    pub fn assign(
        mut self,
        who: &[String],
        own: &[(String, String)],
        shared: &[(String, String)],
    ) -> Result<Performed, Problems> {
        let characters = self.cast(who)?;
        for (values, characters) in [(shared, &[self.names.len()][..]), (own, &characters)]
            .into_iter()
            .filter(|(values, _)| !values.is_empty())
        {
            let mut scripts = Scripts::new(self.stage.rules, &mut self.table.state.heap);
            let assignments = scripts.assignments(values);
            let function = scripts.function(Vec::new(), |body| {
                assignments.iter().for_each(|assignment| body.typed_assignment(assignment, None))
            });
            let sources = scripts.finish()?;
            self.tell_each(&function, &sources, characters)?;
        }
        self.finish(&shared.iter().map(|(name, _)| typed_key(name)).collect::<Vec<_>>())
    }
}
