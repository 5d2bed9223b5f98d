//! What the players know. A secret changes nothing that they are shown: they go on seeing what they
//! last knew, until an open command changes it or the GM reveals it.
//!
//! The state holds the truth, with each thing that the players do not know of marked secret, and
//! beside it their [`Beliefs`] about whatever a secret has changed or ended.

use std::collections::BTreeSet;

use super::Executor;
use crate::base::diagnostic::Diagnostic;
use crate::campaign::event::{Audience, Event, Occurrence};
use crate::campaign::loaded::{Changes, Loaded};
use crate::campaign::state::{
    Beliefs, Identity, IndexedState, NO_ONE, Patch, RowOut, StoredHeld, StoredValue,
};
use crate::game::Effect;

/// Whether the players believe anything but the truth about it.
pub fn is_unknown(state: &IndexedState, identity: &Identity) -> bool {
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

pub fn forget_stat(beliefs: &mut Beliefs, id: &str, key: &str) {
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

/// Has the players take the rows that are out to be `believed`, when they are `truth`.
fn believe_deck(beliefs: &mut Beliefs, key: String, believed: Vec<RowOut>, truth: &[RowOut]) {
    if believed == truth {
        beliefs.decks.remove(&key);
    } else {
        beliefs.decks.insert(key, believed);
    }
}

impl Executor<'_> {
    /// Makes a run's changes part of the state. The players learn the truth of all that an open run
    /// has changed and of its `ended_beliefs`, and keep what they knew of all that a secret one has
    /// changed.
    pub(super) fn commit(
        &mut self,
        changes: Changes,
        ended_beliefs: Vec<Identity>,
        is_secret: bool,
    ) -> Result<(), Diagnostic> {
        let state = &*self.state;
        let (mut patch, mut beliefs) =
            (Patch { clock: Some(changes.clock), ..Patch::default() }, state.beliefs.clone());
        // The owner and key of each stat and deck that is no longer secret.
        let mut revealed = Vec::new();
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
            } else if beliefs.stats.get(id).is_some_and(|values| values.contains_key(&key)) {
                forget_stat(&mut beliefs, id, &key);
                revealed.push((owner.clone(), key.clone()));
            }
            let values = patch.values_mut(state, &owner);
            match new {
                Some(new) => values.insert(key, new),
                None => values.remove(&key),
            };
        }
        for (key, out) in changes.decks {
            if is_secret {
                let believed = state.beliefs.decks.get(&key).or(state.decks.get(&key));
                believe_deck(
                    &mut beliefs,
                    key.clone(),
                    believed.cloned().unwrap_or_default(),
                    &out,
                );
            } else if beliefs.decks.remove(&key).is_some() {
                revealed.push((NO_ONE.into(), key.clone()));
            }
            let decks = patch.decks.get_or_insert_with(|| state.decks.clone());
            decks.insert(key, out);
            decks.retain(|_, out| !out.is_empty());
        }
        let mut learnt = BTreeSet::new();
        if !is_secret && state.has_secrets() {
            let all = ended_beliefs
                .into_iter()
                .chain(changes.held.iter().map(|(identity, _)| identity.clone()));
            learnt.extend(all.filter(|identity| is_unknown(state, identity)));
        }
        // Each entry numbers what it gains from a start of its own, so that an amendment which
        // gains one more thing does not renumber, and so rewrite, every later entry.
        let (first_gained, mut next_gained) = (self.context.entry as u64 * 1000, None);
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
                    new.gained =
                        next_gained.unwrap_or_else(|| state.next_gained().max(first_gained));
                    next_gained = Some(new.gained + 1);
                }
                new.secret = is_secret || learnt.contains(&identity);
                patch.set_held(&identity.owner, new.gained, Some(new));
            }
        }
        self.apply(Patch { beliefs: Some(beliefs), ..patch });
        for (owner, key) in revealed {
            self.tell_gm_of_reveal(&owner, Event::StatRevealed(key));
        }
        self.tell_truth(&learnt, false, Audience::Players)
    }

    /// The players still know nothing of an NPC whom they have not been told of.
    fn tell_gm_of_reveal(&mut self, owner: &str, event: Event) {
        if !self.state.characters.get(owner).is_some_and(|character| character.secret) {
            self.add_to_moment(self.roster().id_of(owner), event.seen_by(Audience::Gm));
        }
    }

    /// Adds to the present moment of the character of this id, or else starts one.
    fn add_to_moment(&mut self, id: &str, event: Occurrence) {
        let (moments, now) = (&mut self.done.entry.moments, self.state.clock);
        let mut of_now = moments.iter_mut().rev().take_while(|moment| moment.clock == now);
        match of_now.find(|moment| moment.character == id) {
            Some(moment) => moment.events.push(event),
            None => self.tell(id, vec![event]),
        }
    }

    /// Has the players learn the truth about these, and tells them how it differs from what they
    /// knew.
    /// With `even_hidden`, they also see from now on those that have no label.
    pub(super) fn tell_truth(
        &mut self,
        identities: &BTreeSet<Identity>,
        even_hidden: bool,
        seen_by: Audience,
    ) -> Result<(), Diagnostic> {
        if identities.is_empty() {
            return Ok(());
        }
        let before = self.state.known_to_players();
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
        let after = self.state.known_to_players();
        let mut sides = [Loaded::whole(&before)?, Loaded::whole(&after)?];
        for identity in identities {
            let [old, new] = sides
                .each_mut()
                .map(|side| side.label_of(&identity.owner, side.source.find(identity)?));
            let remaining = after.find(identity).and_then(|held| held.remaining(after.clock));
            let time = remaining.map(|seconds| after.rules.program.vocabulary.time_left(seconds));
            let effect = match (old, new.clone()) {
                (None, None) => continue,
                (None, Some(label)) => Effect::Gained { label, time },
                (Some(label), None) => Effect::Lost { label },
                (Some(old), Some(label)) if old == label => Effect::Renewed { label, time },
                (Some(old), Some(label)) => Effect::Became { old, label, time },
            };
            let (id, mut event) =
                (after.roster.id_of(&identity.owner), Event::Effect(effect).seen_by(seen_by));
            event.other = (id == NO_ONE).then(|| NO_ONE.into());
            self.add_to_moment(id, event);
            if seen_by == Audience::Players
                && let Some(label) = new
            {
                self.tell_gm_of_reveal(&identity.owner, Event::HeldRevealed(label));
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
        for (key, out) in changes.decks {
            let truth = state.decks.get(&key).map_or(&[][..], Vec::as_slice);
            believe_deck(&mut beliefs, key, out, truth);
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
}
