//! Giving and ending conditions and modifiers by hand, and shuffling decks.

use indexmap::IndexSet;

use super::run::Run;
use super::{Executor, Halt};
use crate::base::diagnostic::Diagnostic;
use crate::base::remedy::Remedy;
use crate::base::words::{clipped, joined, listed, name_key, nearest, text_key, typed_key};
use crate::campaign::command::{Holding, Verb, Who, condition_in, lasting, text_literal};
use crate::campaign::event::{Audience, Event};
use crate::campaign::loaded::Changes;
use crate::campaign::state::{Identity, NO_ONE, Patch, StoredHeld, StoredValue};
use crate::engine::eval::Held;
use crate::engine::graph::{ConditionId, Slot, Value, modifier};
use crate::game::unused::Asked;
use crate::game::{Effect, Summary};

impl Executor<'_> {
    pub(super) fn bonus(
        &mut self,
        who: &Who,
        label: &str,
        modifier: &str,
        time: &Option<String>,
    ) -> Result<(), Halt> {
        let (places, is_replay) = (self.someone(who, Verb::Bonus)?, self.context.is_replay);
        if label.trim().is_empty() {
            return Err(Verb::Bonus.misused("needs a name for the modifier").into());
        }
        self.run(&places, |run| {
            let (script, ()) = run.compile(&lasting(modifier, time), |body, span| {
                body.typed_modifier(label, 0, span)
            })?;
            for &place in &places {
                let mut summary = run.summary_of(&script, place)?;
                if let Some(given) = summary.findings.last().and_then(|finding| finding.held.last())
                {
                    let targets = run.loaded.state.heap.list(given.get(modifier::TARGETS));
                    let why_idle = match run.rules.asks_for(given.get(modifier::KIND), targets) {
                        Asked::Yes => None,
                        Asked::Never if !is_replay => return Err(never_asked_for(modifier).into()),
                        Asked::WithoutItsType => Some("these rules leave its type out"),
                        Asked::Never | Asked::ByNoCheck => {
                            Some("none asks for its target with `bonus(…)`")
                        }
                    };
                    if let Some(why) = why_idle {
                        summary.remark(place, format!("No check counts it: {why}."));
                    }
                }
                run.tell_outcome(place, summary)?;
            }
            Ok(())
        })
    }

    /// Those for whom a condition is gained or lost. The party's own is held once, by nobody.
    fn holders(&self, holding: &Holding, verb: Verb) -> Result<Vec<usize>, Diagnostic> {
        let declared = condition_in(&holding.condition, &self.state.rules.program);
        if !declared.is_some_and(|condition| condition.is_party) {
            return self.someone(&holding.who, verb);
        }
        if !holding.who.is_whole_party() {
            holding.who.places(&self.state.roster)?;
        }
        Ok(vec![self.state.roster.nobody()])
    }

    pub(super) fn shuffle(&mut self, deck: &str) -> Result<(), Halt> {
        self.run(&[], |run| {
            let (script, ()) = run.compile(deck, |body, span| body.typed_shuffle(span))?;
            let summary = run.summary_of(&script, run.roster.nobody())?;
            let shuffled = run.rules.program.decks.get(&typed_key(deck));
            run.written.extend(shuffled.map(|deck| run.loaded.place_of_shared(deck.variable)));
            Ok(run.tell_outcome(run.roster.nobody(), summary)?)
        })
    }

    pub(super) fn gain(&mut self, holding: &Holding) -> Result<(), Halt> {
        let (places, written) =
            (self.holders(holding, Verb::Gain)?, holding.written(&self.state.rules));
        self.run(&places, |run| {
            let (script, gained) = run.compile(&written, |body, span| body.typed_gain(span))?;
            for &place in &places {
                let mut summary = run.summary_of(&script, place)?;
                let takes_hold = |condition: ConditionId| {
                    summary.findings.iter().any(|finding| {
                        matches!(finding.effect, Effect::Gained { .. } | Effect::Replaced { .. })
                            && finding.held.iter().any(|held| {
                                held.condition == condition && held.holder as usize == place
                            })
                    })
                };
                if gained.is_some_and(|(condition, is_timed)| is_timed && !takes_hold(condition)) {
                    summary.remark(
                        place,
                        "The time given is not used: it was held already, and stacks by its own \
                         rules."
                            .into(),
                    );
                }
                run.tell_outcome(place, summary)?;
            }
            Ok(())
        })
    }

    /// Ends the condition of this name; or else what is held under this label, or with this value.
    pub(super) fn lose(&mut self, holding: &Holding) -> Result<(), Halt> {
        let (places, written) =
            (self.holders(holding, Verb::Lose)?, holding.written(&self.state.rules));
        let (key, program) = (name_key(&written), self.state.rules.program.clone());
        let declared = program
            .conditions
            .get_index_of(key.split('(').next().unwrap_or_default().trim_end_matches('_'));
        let is_name =
            key.is_empty() || program.conditions.contains_key(&key) || !holding.fields.is_empty();
        // A label, or a condition that is asleep, may be the party's.
        let mut owners = places.clone();
        let nobody = self.state.roster.nobody();
        owners.extend((holding.who.is_whole_party() && places != [nobody]).then_some(nobody));
        if !is_name && self.state.all_held().any(|held| held.condition == key) {
            self.lose_sleeping(&owners, &key);
            return Ok(());
        }
        self.run(&places, |run| {
            let labelled = if is_name { Vec::new() } else { labelled(run, &owners, &key) };
            let names = IndexSet::<_>::from_iter(
                labelled.iter().map(|held| &program.condition(held.condition).name),
            );
            if names.len() > 1 {
                let problem = Diagnostic::error(format!(
                    "`{}` could mean {}",
                    clipped(&written),
                    listed(&names, "or")
                ));
                return Err(problem.help("Give the condition's own name.").into());
            }
            for held in &labelled {
                let condition = program.condition(held.condition);
                let keys = condition.keys().map(|(slot, _)| held.get(slot));
                let (script, ()) =
                    run.compile(&written, |body, span| body.typed_loss_of(condition, keys, span))?;
                let summary = run.summary_of(&script, held.holder as usize)?;
                run.tell_outcome(held.holder as usize, summary)?;
            }
            if !labelled.is_empty() {
                return Ok(());
            }
            let (script, ()) = run.compile(&written, |body, span| body.typed_loss(span))?;
            for &place in &places {
                let summary = run.summary_of(&script, place)?;
                match declared
                    .filter(|_| summary.findings.is_empty())
                    .and_then(|id| near_miss(run, place, id, &written))
                {
                    Some(advice) => {
                        run.tell(place, vec![Event::NothingChanged.seen_by(Audience::Gm)], advice)?
                    }
                    None => run.tell_outcome(place, summary)?,
                }
            }
            Ok(())
        })
    }

    /// A condition whose part is swapped out has no handler to run.
    fn lose_sleeping(&mut self, places: &[usize], key: &str) {
        let (roster, mut patch, mut beliefs) =
            (self.roster(), Patch::default(), self.state.beliefs.clone());
        for &place in places {
            let held =
                self.state.held_by(roster.key(place)).values().filter(|held| held.condition == key);
            for held in Vec::from_iter(held.cloned()) {
                patch.set_held(roster.key(place), held.gained, None);
                if self.is_secret && !held.secret {
                    beliefs.held.push((roster.id(place).into(), held.clone()));
                }
                let mut lost =
                    Event::Effect(Effect::Lost { label: held.name() }).seen_by(Audience::Gm);
                lost.other = (place == roster.nobody()).then(|| NO_ONE.into());
                self.tell(roster.id(place), vec![lost]);
            }
            if !self.is_secret {
                beliefs.held.retain(|(id, held)| id != roster.id(place) || held.condition != key);
            }
        }
        self.apply(Patch { beliefs: Some(beliefs), ..patch });
    }

    pub(super) fn drop_modifier(&mut self, who: &Who, label: &str) -> Result<(), Halt> {
        let (places, roster) = (self.someone(who, Verb::Drop)?, self.roster());
        let (mut changes, mut ended_beliefs) =
            (Changes { clock: self.state.clock, ..Changes::default() }, Vec::new());
        for &place in &places {
            let keys = vec![StoredValue::Text(text_key(label)), StoredValue::Number(0)];
            let identity =
                Identity { owner: roster.key(place).into(), condition: modifier::CONDITION, keys };
            if let Some(held) = self.state.find(&identity) {
                let lost = |label, seen_by| Event::Effect(Effect::Lost { label }).seen_by(seen_by);
                let (name, masked) = (held.name(), self.state.unrevealed.masked(&held.name()));
                let events = if held.secret || name == masked {
                    vec![lost(name, Audience::of(!held.secret))]
                } else {
                    vec![lost(name, Audience::Gm), lost(masked, Audience::Players)]
                };
                self.tell(roster.id(place), events);
                changes.held.push((identity, None));
            } else if self.state.believed_held().any(|(_, believed, _)| believed == identity) {
                self.tell(roster.id(place), vec![Event::NothingChanged.seen_by(Audience::Gm)]);
                ended_beliefs.push(identity);
            }
        }
        if changes.held.is_empty() && ended_beliefs.is_empty() {
            let held =
                places.iter().flat_map(|&place| self.state.held_by(roster.key(place)).values());
            let others =
                Vec::from_iter(held.filter(|held| held.is_modifier()).map(StoredHeld::name));
            let problem = Diagnostic::error(format!(
                "{} has no modifier called `{}`",
                who.names.join(" "),
                clipped(label)
            ));
            let problem = problem.suggest(label, "modifiers", others.iter().map(String::as_str));
            return Err(problem.help("A condition is ended with `lose`.").into());
        }
        Ok(self.commit(changes, ended_beliefs, self.is_secret)?)
    }
}

fn never_asked_for(modifier: &str) -> Diagnostic {
    Diagnostic::error(format!("No roll of these rules can count `{}`", clipped(modifier))).help(
        "A modifier counts where a rule asks for its target with `bonus(…)`. To keep a reminder, \
         use `note`.",
    ).remedy(Remedy::WriteNote)
}

/// What `places` hold under the label, or with the value, that `key` names.
fn labelled(run: &mut Run, places: &[usize], key: &str) -> Vec<Held> {
    run.needs_all_of.extend(places);
    let program = &*run.rules.program;
    let mut found = Vec::new();
    for (index, held) in run.loaded.state.world.held.clone().into_iter().enumerate() {
        if !places.contains(&(held.holder as usize)) {
            continue;
        }
        let label = run.loaded.machine(0).snapshot(index, 0).label.unwrap_or_default();
        let mut fields = program.condition(held.condition).fields.iter().enumerate();
        if label.split(['(', ')']).chain([label.as_str()]).any(|part| name_key(part) == key)
            || fields.any(|(index, field)| {
                field.place_of(key, &program.vocabulary) == Some(held.get(Slot::field(index)))
            })
        {
            found.push(held);
        }
    }
    found
}

/// Advice for a condition that is not held with the `per` fields that were `written`, but is with
/// others.
fn near_miss(run: &mut Run, place: usize, condition: usize, written: &str) -> Option<Summary> {
    run.needs_all_of.push(place);
    let (declared, held) =
        (&run.rules.program.conditions[condition], run.loaded.state.world.held.clone());
    let machine = run.loaded.machine(place);
    let spelled = |held: &Held| {
        let keys = declared.keys().map(|(slot, kind)| match machine.value(kind, held.get(slot)) {
            Value::Text(text) => text_literal(&text),
            other => other.to_string(),
        });
        format!("{}({})", declared.name, joined(keys, ", "))
    };
    let others = held
        .iter()
        .filter(|held| held.holder as usize == place && held.condition.index() == condition);
    let others = Vec::from_iter(others.map(spelled));
    let advice = match nearest(written, others.iter().map(String::as_str)) {
        _ if others.is_empty() => return None,
        Some(near) => format!("Did you mean `{near}`?"),
        None => {
            format!("They hold {}.", listed(others.iter().map(|other| format!("`{other}`")), "and"))
        }
    };
    let mut summary = Summary::default();
    summary.remark(place, advice);
    Some(summary)
}
