//! The difference between two ledgers. Its size is that of the change, not of the party or of what they hold.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::ledger::{Character, Edition, Kept, Ledger, Values};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Patch {
    #[serde(skip_serializing_if = "Option::is_none")]
    clock: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rules: Option<Edition>,
    #[serde(skip_serializing_if = "Option::is_none")]
    shared: Option<Values>,
    /// Each without what they hold; `None` for one who is not there.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    characters: BTreeMap<String, Option<Character>>,
    /// By character, and then by [`Kept::gained`].
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    held: BTreeMap<String, BTreeMap<u64, Option<Kept>>>,
}

/// The entries of `to` that differ from those of `from`, and `None` for those that it lacks.
fn differences<K: Ord + Clone, V: PartialEq + Clone>(
    from: &BTreeMap<K, V>,
    to: &BTreeMap<K, V>,
) -> Vec<(K, Option<V>)> {
    let keys = from.keys().chain(to.keys().filter(|key| !from.contains_key(key)));
    keys.filter(|key| from.get(key) != to.get(key))
        .map(|key| (key.clone(), to.get(key).cloned()))
        .collect()
}

/// Makes the changes, and gives those that take them back.
fn exchange<K: Ord + Clone, V>(
    map: &mut BTreeMap<K, V>,
    changes: BTreeMap<K, Option<V>>,
) -> BTreeMap<K, Option<V>> {
    let exchanged = changes.into_iter().map(|(key, value)| match value {
        Some(value) => (key.clone(), map.insert(key, value)),
        None => (key.clone(), map.remove(&key)),
    });
    exchanged.collect()
}

impl Character {
    /// A copy that holds nothing.
    pub fn bare(&self) -> Self {
        Self {
            name: self.name.clone(),
            identity: self.identity.clone(),
            joined: self.joined,
            stats: self.stats.clone(),
            held: Vec::new(),
        }
    }
}

impl Ledger {
    /// What turns this ledger into `other`.
    pub fn patch_to(&self, other: &Ledger) -> Patch {
        let mut patch = Patch {
            clock: (self.clock != other.clock).then_some(other.clock),
            rules: (self.rules != other.rules).then(|| other.rules.clone()),
            shared: (self.shared != other.shared).then(|| other.shared.clone()),
            ..Patch::default()
        };
        for (key, now) in
            differences(&self.characters.iter().collect(), &other.characters.iter().collect())
        {
            let sides = [self.characters.get(key), now];
            let [bare_before, bare_now] = sides.map(|side| side.map(Character::bare));
            patch.characters.extend((bare_before != bare_now).then(|| (key.clone(), bare_now)));
            let [before, now] = sides.map(|side| {
                side.iter()
                    .flat_map(|character| &character.held)
                    .map(|kept| (kept.gained, kept))
                    .collect()
            });
            let held: BTreeMap<_, _> = differences(&before, &now)
                .into_iter()
                .map(|(gained, kept)| (gained, kept.cloned()))
                .collect();
            patch.held.extend((!held.is_empty()).then(|| (key.clone(), held)));
        }
        patch
    }

    /// Applies a patch, and gives the one that takes it back.
    pub fn apply(&mut self, mut patch: Patch) -> Patch {
        let touched: BTreeSet<String> =
            patch.characters.keys().chain(patch.held.keys()).cloned().collect();
        let taken: Vec<Vec<Kept>> = touched
            .iter()
            .map(|key| {
                self.characters
                    .get_mut(key)
                    .map(|character| std::mem::take(&mut character.held))
                    .unwrap_or_default()
            })
            .collect();
        patch.characters = exchange(&mut self.characters, patch.characters);
        for (key, held) in touched.iter().zip(taken) {
            let mut held = held.into_iter().map(|kept| (kept.gained, kept)).collect();
            if let Some(changes) = patch.held.get_mut(key) {
                *changes = exchange(&mut held, std::mem::take(changes));
            }
            if let Some(character) = self.characters.get_mut(key) {
                character.held = held.into_values().collect();
            }
        }
        Patch {
            clock: patch.clock.map(|clock| std::mem::replace(&mut self.clock, clock)),
            rules: patch.rules.map(|rules| std::mem::replace(&mut self.rules, rules)),
            shared: patch.shared.map(|shared| std::mem::replace(&mut self.shared, shared)),
            ..patch
        }
    }
}
