//! `roll`, for each character named.

use super::reply::Details;
use super::scene::Scene;
use super::stage::Performed;
use super::{CharacterRoll, Happening};
use crate::base::diagnostic::{Diagnostic, Problems};
use crate::engine::dice::Generator;
use crate::engine::graph::{Callable, CallableKind, Effects, Kind, Scope, Variable};
use crate::game::{Line, Scripts, Wording};

impl Scene<'_, '_> {
    pub fn roll(mut self) -> Result<Performed, Problems> {
        let rules = self.stage.rules;
        let (call, who) = self.action.call(rules, self.names)?;
        let characters = self.cast(who)?;
        let mut scripts = Scripts::new(rules, &mut self.table.state.heap);
        let prepared = scripts.call(&call, &[])?;
        let sources = scripts.finish()?;
        if prepared.main.effects.any_of(Effects::WAITS) {
            let problem = Diagnostic::error(format!(
                "`{}` lets time pass, so it is only for tests, odds and simulation",
                call.what
            ));
            return Err(problem
                .help("In a campaign, roll its checks and `wait` between them.")
                .into());
        }
        let (wording, names) = (Wording { rules, sources: &sources }, self.names);
        let public = prepared.callable.is_none_or(is_for_players);
        for character in characters {
            // The same dice for the same entry, however often it runs again.
            let mut for_setup = Generator::new(Generator::derive(
                self.stage.seed,
                [self.stage.entry as u64, character as u64, 0],
            ));
            let roll = self.as_character(character, |machine, dice| {
                let usual = machine.state.world.values.clone();
                prepared.set_up(machine, &sources, &mut for_setup)?;
                let given = machine.state.world.values.clone();
                let roll = prepared.roll(&call, wording, names, machine, dice)?;
                // A stat typed with the roll is for this roll alone, so the rules must not build on it.
                let world = &machine.state.world;
                let is_built_on = |place: usize| {
                    given[place] != usual[place] && world.values[place] != given[place]
                };
                let mut stats = rules.program.variables.values();
                let is_kept =
                    |stat: &&Variable| character < names.len() || stat.scope == Scope::Party;
                if let Some(stat) =
                    stats.find(|stat| is_kept(stat) && is_built_on(world.place(stat, character)))
                {
                    return Err(typed_and_changed(&stat.name));
                }
                let values =
                    machine.state.world.values.iter_mut().zip(given.into_iter().zip(usual));
                values
                    .filter(|(now, (given, _))| **now == *given)
                    .for_each(|(now, (_, usual))| *now = usual);
                Ok(roll)
            })?;
            self.explain(&roll.trace, &sources);
            for account in roll.calls.iter().cloned() {
                let result = Some(Line {
                    text: format!("{}: {}", account.name, account.outcome()),
                    said: false,
                    public,
                });
                self.performed.events.push(Happening {
                    result,
                    ..Happening::told(self.clock, names.get(character), account)
                });
            }
            if character == names.len() && !roll.sheet.conditions.is_empty() {
                self.performed.events.push(Happening::plain(
                    self.clock,
                    None,
                    "No name was given, so nobody keeps this.".into(),
                    false,
                ));
            }
            let (result, details) =
                (roll.result.clone(), Some(Details { roll: Box::new(roll), seed: self.seed }));
            self.performed.rolls.push(CharacterRoll {
                character: names.get(character).cloned(),
                result,
                details,
                public,
            });
        }
        self.finish(&[])
    }
}

/// A rule's result, and a table's numbers or columns, may well be a DC or a margin.
fn is_for_players(callable: &Callable) -> bool {
    match (callable.kind, &callable.results[..]) {
        (CallableKind::Check, _) => true,
        (CallableKind::Table, [(_, only)]) => only.kind != Kind::Number,
        _ => false,
    }
}

fn typed_and_changed(stat: &str) -> Diagnostic {
    Diagnostic::error(format!("`{stat}` was typed for this roll alone, but the roll changes it"))
        .help(format!("Nothing has changed. Roll without `{stat}=`, and `set` it first if it should be different."))
}
