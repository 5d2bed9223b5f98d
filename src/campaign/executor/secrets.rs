//! What the players know. A secret changes nothing that they are shown: they go on seeing what they
//! last knew, until an open command touches it or the GM reveals it.
//!
//! The state holds the truth, with each thing that the players do not know of marked secret, and
//! beside it their [`Beliefs`] about whatever a secret has changed or ended.

use std::collections::BTreeSet;

use super::{Executor, Halt};
use crate::base::diagnostic::Diagnostic;
use crate::base::words::{clipped, name_key};
use crate::campaign::command::{Verb, Who};
use crate::campaign::event::{Audience, Event, Occurrence};
use crate::campaign::loaded::{Changes, Loaded};
use crate::campaign::state::{
    Beliefs, Identity, IndexedState, NO_ONE, Patch, StoredHeld, StoredValue,
};
use crate::engine::graph::{ConditionId, Node, Program};
use crate::game::{Effect, Finding};

/// Decides what the players are told of an open run's effects.
pub struct PlayersView<'a> {
    truth: &'a IndexedState,
    believed: Option<IndexedState>,
}

impl<'a> PlayersView<'a> {
    pub fn new(truth: &'a IndexedState) -> Self {
        Self { truth, believed: None }
    }

    /// Adds the event for a finding, and the players' own version of it if that differs.
    pub fn add(
        &mut self,
        finding: Finding,
        other: Option<String>,
        run: &Loaded,
        events: &mut Vec<Occurrence>,
    ) -> Result<(), Diagnostic> {
        let Finding { effect, is_public, held, .. } = finding;
        let mut tell = |effect, seen_by| {
            events.push(Occurrence { event: Event::Effect(effect), seen_by, other: other.clone() })
        };
        let Some(last) = held.last().filter(|_| self.truth.has_secrets() || !is_public) else {
            tell(effect, Audience::of(is_public));
            return Ok(());
        };
        let (identity, truth) = (run.identity(last), self.truth);
        // The players catch up on these once the run is over.
        if is_unknown(truth, &identity)
            || !is_public && !truth.find(&identity).is_some_and(|it| it.revealed)
        {
            tell(effect, Audience::Gm);
            return Ok(());
        }
        let mut as_known = effect.clone();
        if truth.has_secrets() && label_reads_more(&truth.rules.program, identity.condition) {
            let believed = self.believed.get_or_insert_with(|| truth.believed());
            let (mut in_truth, mut in_belief) = (Loaded::whole(truth)?, Loaded::whole(believed)?);
            for (label, held) in as_known.labels_mut().into_iter().zip(&held) {
                let stored = run.stored_held(held, truth.clock, None);
                if let Some(known) = in_belief.label_of(&identity.owner, &stored)
                    && Some(&known) != in_truth.label_of(&identity.owner, &stored).as_ref()
                {
                    *label = known;
                }
            }
        }
        if as_known == effect {
            tell(effect, Audience::Everyone);
        } else {
            tell(effect, Audience::Gm);
            tell(as_known, Audience::Players);
        }
        Ok(())
    }
}

/// Whether the players believe anything but the truth about it.
fn is_unknown(state: &IndexedState, identity: &Identity) -> bool {
    state.find(identity).is_some_and(|held| held.secret) || belief_about(state, identity).is_some()
}

/// What the players take to be held in its place, and where that is among their beliefs.
fn belief_about<'s>(
    state: &'s IndexedState,
    identity: &Identity,
) -> Option<(usize, &'s StoredHeld)> {
    state
        .believed_held()
        .find(|(_, believed, _)| believed == identity)
        .map(|(place, _, held)| (place, held))
}

/// Whether a condition's label depends on more than its own fields.
fn label_reads_more(program: &Program, condition: ConditionId) -> bool {
    let functions = program.reachable_from_any(program.condition(condition).shown);
    functions.into_iter().flat_map(|id| &program.function(id).nodes).any(|node| match node {
        Node::Read { instance, .. } => instance.condition != condition,
        other => other.reads_state(),
    })
}

fn forget_stat(beliefs: &mut Beliefs, id: &str, key: &str) {
    if let Some(values) = beliefs.stats.get_mut(id) {
        values.remove(key);
    }
    beliefs.stats.retain(|_, values| !values.is_empty());
}

/// Has the players take a stat to be `believed`, when it is `truth`.
fn believe_stat(
    beliefs: &mut Beliefs,
    id: &str,
    key: &str,
    believed: Option<&StoredValue>,
    truth: Option<&StoredValue>,
) {
    let [believed, truth] =
        [believed, truth].map(|value| value.cloned().unwrap_or(StoredValue::None));
    if believed == truth {
        forget_stat(beliefs, id, key);
    } else {
        beliefs.stats.entry(id.into()).or_default().insert(key.into(), believed);
    }
}

impl Executor<'_> {
    /// Makes a run's changes part of the state. The players learn the truth of all that an open run
    /// has changed or `touched`, and keep what they knew of all that a secret one has changed.
    pub(super) fn commit(
        &mut self,
        changes: Changes,
        touched: Vec<Identity>,
        is_secret: bool,
    ) -> Result<(), Diagnostic> {
        let state = &*self.state;
        let (mut patch, mut beliefs) =
            (Patch { clock: Some(changes.clock), ..Patch::default() }, state.beliefs.clone());
        for (owner, key, new) in changes.values {
            let id = state.roster.id_of(&owner);
            if is_secret {
                let believed = state.beliefs.stats.get(id).and_then(|values| values.get(&key));
                believe_stat(
                    &mut beliefs,
                    id,
                    &key,
                    believed.or(state.values_of(&owner).get(&key)),
                    new.as_ref(),
                );
            } else {
                forget_stat(&mut beliefs, id, &key);
            }
            let values = patch.values_mut(state, &owner);
            match new {
                Some(new) => values.insert(key, new),
                None => values.remove(&key),
            };
        }
        let mut learnt = BTreeSet::new();
        if !is_secret && state.has_secrets() {
            let all = touched
                .into_iter()
                .chain(changes.held.iter().map(|(identity, _)| identity.clone()));
            learnt.extend(all.filter(|identity| is_unknown(state, identity)));
        }
        let mut next_gained = None;
        for (identity, new) in changes.held {
            let old = state.find(&identity);
            if let Some(old) = old {
                patch.set_held(&identity.owner, old.gained, None);
                if is_secret && !old.secret {
                    beliefs.held.push((state.roster.id_of(&identity.owner).into(), old.clone()));
                }
            }
            if let Some(mut new) = new {
                if new.gained == 0 {
                    new.gained = next_gained.unwrap_or_else(|| state.next_gained());
                    next_gained = Some(new.gained + 1);
                }
                new.secret = is_secret || learnt.contains(&identity);
                patch.set_held(&identity.owner, new.gained, Some(new));
            }
        }
        self.apply(Patch { beliefs: Some(beliefs), ..patch });
        self.tell_truth(&learnt, false, Audience::Players)
    }

    /// Has the players learn the truth about these, and tells them how it differs from what they
    /// knew.
    /// With `even_hidden`, they also see from now on those that have no label.
    fn tell_truth(
        &mut self,
        identities: &BTreeSet<Identity>,
        even_hidden: bool,
        seen_by: Audience,
    ) -> Result<(), Diagnostic> {
        if identities.is_empty() {
            return Ok(());
        }
        let before = self.state.believed();
        let (mut patch, mut beliefs) = (Patch::default(), self.state.beliefs.clone());
        let mistaken =
            self.state.believed_held().filter(|(_, identity, _)| identities.contains(identity));
        for place in Vec::from_iter(mistaken.map(|(place, ..)| place)).into_iter().rev() {
            beliefs.held.remove(place);
        }
        for identity in identities {
            if let Some(held) = self.state.find(identity) {
                let known = StoredHeld {
                    secret: false,
                    revealed: held.revealed || even_hidden,
                    ..held.clone()
                };
                patch.set_held(&identity.owner, held.gained, Some(known));
            }
        }
        self.apply(Patch { beliefs: Some(beliefs), ..patch });
        let after = self.state.believed();
        let mut sides = [Loaded::whole(&before)?, Loaded::whole(&after)?];
        for identity in identities {
            let [old, new] = sides
                .each_mut()
                .map(|side| side.label_of(&identity.owner, side.source.find(identity)?));
            let remaining = after.find(identity).and_then(|held| held.remaining(after.clock));
            let time = remaining.map(|seconds| after.rules.program.vocabulary.time_left(seconds));
            let effect = match (old, new) {
                (None, None) => continue,
                (None, Some(label)) => Effect::Gained { label, time },
                (Some(label), None) => Effect::Lost { label },
                (Some(old), Some(label)) if old == label => Effect::Renewed { label, time },
                (Some(old), Some(label)) => Effect::Became { old, label, time },
            };
            let (id, event) =
                (after.roster.id_of(&identity.owner), Event::Effect(effect).seen_by(seen_by));
            let mut of_now = self
                .done
                .entry
                .moments
                .iter_mut()
                .rev()
                .take_while(|moment| moment.clock == after.clock);
            match of_now.find(|moment| moment.character == id) {
                Some(moment) => moment.events.push(event),
                None => self.tell(id, vec![event]),
            }
        }
        Ok(())
    }

    /// Makes the changes of a run on what the players believe part of their beliefs, and leaves the
    /// truth as it is.
    pub(super) fn commit_to_beliefs(&mut self, changes: Changes) {
        let state = &*self.state;
        let (mut patch, mut beliefs) = (Patch::default(), state.beliefs.clone());
        for (owner, key, new) in &changes.values {
            believe_stat(
                &mut beliefs,
                state.roster.id_of(owner),
                key,
                new.as_ref(),
                state.values_of(owner).get(key),
            );
        }
        let (mut outdated, mut next_gained) = (Vec::new(), state.next_gained());
        for (identity, new) in changes.held {
            outdated.extend(belief_about(state, &identity).map(|(place, _)| place));
            if let Some(truth) = state.find(&identity) {
                patch.set_held(
                    &identity.owner,
                    truth.gained,
                    Some(StoredHeld { secret: true, ..truth.clone() }),
                );
            }
            if let Some(mut new) = new {
                if new.gained == 0 {
                    (new.gained, next_gained) = (next_gained, next_gained + 1);
                }
                beliefs.held.push((state.roster.id_of(&identity.owner).into(), new));
            }
        }
        outdated.sort_unstable();
        for place in outdated.into_iter().rev() {
            beliefs.held.remove(place);
        }
        self.apply(Patch { beliefs: Some(beliefs), ..patch });
    }

    /// `what` is a condition, a value that one goes by, a modifier or a stat. With none, it is all
    /// that is secret.
    pub(super) fn reveal(&mut self, who: &Who, what: Option<&str>) -> Result<(), Halt> {
        let (places, roster) = (self.someone(who, Verb::Reveal)?, self.roster());
        let (state, key) = (&*self.state, what.map(name_key));
        let is_meant = |held: &StoredHeld| {
            let Some(key) = &key else { return true };
            let is_value = |value: &StoredValue| match value {
                StoredValue::Named(name) => name_key(name) == *key,
                _ => false,
            };
            name_key(&held.name()) == *key
                || !held.is_modifier() && held.fields.values().any(is_value)
        };
        let (mut patch, mut beliefs) = (Patch::default(), state.beliefs.clone());
        let (mut identities, mut told) = (BTreeSet::new(), Vec::new());
        for &place in &places {
            let (owner, character) = (roster.key(place), &state.characters[roster.key(place)]);
            if character.secret {
                patch.characters.insert(
                    owner.into(),
                    Some(crate::campaign::state::Character { secret: false, ..character.bare() }),
                );
                told.push((roster.id(place), Event::Appeared.seen_by(Audience::Everyone)));
            }
            for held in character.held.values().filter(|held| is_meant(held)) {
                let Some(identity) = Identity::of(&state.rules.program, owner, held) else {
                    continue;
                };
                let is_hidden = !held.is_modifier()
                    && !held.revealed
                    && state.rules.program.condition(identity.condition).shown.is_none();
                if held.secret || is_hidden && what.is_some() {
                    identities.insert(identity);
                }
            }
            let believed = state
                .believed_held()
                .filter(|(_, identity, held)| identity.owner == owner && is_meant(held));
            identities.extend(believed.map(|(_, identity, _)| identity));
        }
        // A party stat is everyone's, so it goes with the whole party or with its own name.
        let shared = (who.is_whole_party() || what.is_some()).then_some(NO_ONE);
        for id in places.iter().map(|&place| roster.id(place)).chain(shared) {
            let stats = state.beliefs.stats.get(id).into_iter().flat_map(|values| values.keys());
            for stat in stats.filter(|stat| key.as_ref().is_none_or(|key| key == *stat)) {
                forget_stat(&mut beliefs, id, stat);
                told.push((id, Event::StatRevealed(stat.clone()).seen_by(Audience::Gm)));
            }
        }
        if identities.is_empty() && told.is_empty() {
            let held = places.iter().flat_map(|&place| state.held_by(roster.key(place)).values());
            let names = Vec::from_iter(held.map(StoredHeld::name));
            if let Some(what) = what
                && !self.context.is_replay
                && !places
                    .iter()
                    .flat_map(|&place| state.held_by(roster.key(place)).values())
                    .any(is_meant)
                && !state.rules.program.variables.contains_key(&name_key(what))
            {
                let problem = Diagnostic::error(format!(
                    "{} holds nothing called `{}`",
                    who.names.join(" "),
                    clipped(what)
                ));
                return Err(problem
                    .suggest(what, "things held", names.iter().map(String::as_str))
                    .into());
            }
            told.push((NO_ONE, Event::NothingChanged.seen_by(Audience::Gm)));
        }
        self.apply(Patch { beliefs: Some(beliefs), ..patch });
        for (id, event) in told {
            self.tell(id, vec![event]);
        }
        Ok(self.tell_truth(&identities, what.is_some(), Audience::Everyone)?)
    }
}
