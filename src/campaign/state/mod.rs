//! A campaign's present state. It keeps everything by name, so it outlives any change of rules.
//!
//! The JSON of these types is part of the file format.

mod deck;
mod indexed;
mod patch;
mod roster;
mod unrevealed;
mod value;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub use deck::{Decks, RowOut, find_rows, row_text};
pub use indexed::{Identity, IndexedState};
pub use patch::Patch;
pub use roster::{INVISIBLE, NPCS, PARTY, Roster};
pub use unrevealed::{SOMEONE, Unrevealed, has_name};
pub use value::{StoredValue, Values};

use crate::base::words::text_key;
use crate::language::check::load::Selection;

/// Stands for the party as a whole, or for nobody, where a character's key or id would be.
pub const NO_ONE: &str = "";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CampaignState {
    /// Seconds since the campaign began.
    pub clock: i64,
    pub rules: RulesInForce,
    /// Party stats, and the options that the GM has set.
    pub shared: Values,
    /// By key: the name without regard to letter case.
    pub characters: BTreeMap<String, Character>,
    /// What the party holds as a whole.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty", with = "as_list")]
    pub held: HeldByOrder,
    /// For each deck, the rows that are out.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub decks: Decks,
    /// By id, those who have left and whom a value still names. They have no stats.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub departed: BTreeMap<String, Character>,
    #[serde(default, skip_serializing_if = "Beliefs::is_empty")]
    pub beliefs: Beliefs,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RulesInForce {
    #[serde(flatten)]
    pub selection: Selection,
    /// The number of the stored copy of their files.
    pub rulebook: i64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Character {
    pub name: String,
    /// Their id, if that is not their key. It outlasts a `rename`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub identity: Option<String>,
    /// Orders the characters.
    pub joined: u64,
    /// Whether they are outside the party.
    #[serde(default, skip_serializing_if = "is_false")]
    pub npc: bool,
    /// Whether the players have yet to be told of them.
    #[serde(default, skip_serializing_if = "is_false")]
    pub secret: bool,
    /// What they were called before, while they were secret. Text may still have it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub former_names: Vec<String>,
    pub stats: Values,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty", with = "as_list")]
    pub held: HeldByOrder,
}

/// By [`StoredHeld::gained`].
pub type HeldByOrder = BTreeMap<u64, StoredHeld>;

/// A held condition or modifier.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct StoredHeld {
    /// The key of the condition's name; empty for a modifier that the GM gave.
    pub condition: String,
    pub fields: Values,
    /// Orders all that anyone holds, by when it was gained.
    pub gained: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub timer: Option<Timer>,
    /// Whether the players do not know of it as it is.
    #[serde(default, skip_serializing_if = "is_false")]
    pub secret: bool,
    /// Whether the players see it although it has no label.
    #[serde(default, skip_serializing_if = "is_false")]
    pub revealed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Timer {
    /// The clock's reading when it runs out.
    Due(i64),
    /// The seconds that it had left when its part was swapped out.
    Stopped(i64),
}

/// What the players last knew, where a secret has since made that untrue. Owners are ids.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Beliefs {
    /// Party stats are under [`NO_ONE`].
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub stats: BTreeMap<String, Values>,
    /// What is truly held in the place of each is secret, or gone.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub held: Vec<(String, StoredHeld)>,
    /// For the labels that count a deck's rows.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub decks: Decks,
}

pub fn is_false(flag: &bool) -> bool {
    !flag
}

impl Beliefs {
    pub fn is_empty(&self) -> bool {
        self.stats.is_empty() && self.held.is_empty() && self.decks.is_empty()
    }
}

impl Character {
    /// A copy that holds nothing.
    pub fn bare(&self) -> Self {
        Self {
            name: self.name.clone(),
            identity: self.identity.clone(),
            former_names: self.former_names.clone(),
            stats: self.stats.clone(),
            held: HeldByOrder::new(),
            ..*self
        }
    }
}

impl StoredHeld {
    pub fn remaining(&self, clock: i64) -> Option<i64> {
        self.timer.map(|timer| match timer {
            Timer::Due(due) => due.saturating_sub(clock),
            Timer::Stopped(left) => left,
        })
    }

    /// When its timer runs out, if that is running.
    pub fn due(&self) -> Option<i64> {
        if let Some(Timer::Due(due)) = self.timer { Some(due) } else { None }
    }

    pub fn is_modifier(&self) -> bool {
        self.condition.is_empty()
    }

    /// The name of the condition, or of the modifier.
    pub fn name(&self) -> String {
        match self.fields.get("name") {
            Some(name) if self.is_modifier() => name.words(),
            _ => self.condition.clone(),
        }
    }
}

impl CampaignState {
    /// What the character of this key holds, or the party.
    pub fn held_by(&self, owner: &str) -> &HeldByOrder {
        self.characters.get(owner).map_or(&self.held, |character| &character.held)
    }

    /// The stats of the character of this key, or the shared values.
    pub fn values_of(&self, owner: &str) -> &Values {
        self.characters.get(owner).map_or(&self.shared, |character| &character.stats)
    }

    /// All that anyone holds, and that the party does.
    pub fn all_held(&self) -> impl Iterator<Item = &StoredHeld> {
        self.characters.values().flat_map(|it| it.held.values()).chain(self.held.values())
    }

    /// Every stat and field, true or believed.
    pub fn all_values(&self) -> impl Iterator<Item = &StoredValue> {
        let stats = self.characters.values().map(|it| &it.stats).chain([&self.shared]);
        let held = self.all_held().chain(self.beliefs.held.iter().map(|(_, held)| held));
        let lists = stats.chain(self.beliefs.stats.values()).chain(held.map(|it| &it.fields));
        lists.flat_map(Values::values)
    }

    /// An order that comes after that of all that is held, or is believed to be.
    pub fn next_gained(&self) -> u64 {
        let lists = self.characters.values().map(|character| &character.held).chain([&self.held]);
        let held = lists.filter_map(|held| held.keys().next_back().copied());
        let believed = self.beliefs.held.iter().map(|(_, held)| held.gained);
        held.chain(believed).max().unwrap_or(0) + 1
    }

    /// The state as the players take it to be. Those whom they have not been told of are still in
    /// it.
    pub fn as_believed(&self) -> Self {
        let mut believed = self.clone();
        let mut beliefs = std::mem::take(&mut believed.beliefs);
        let mut recall = |values: &mut Values, id: &str| {
            for (key, value) in beliefs.stats.remove(id).unwrap_or_default() {
                if value == StoredValue::None {
                    values.remove(&key)
                } else {
                    values.insert(key, value)
                };
            }
        };
        recall(&mut believed.shared, NO_ONE);
        let mut recall_held = |all: &mut HeldByOrder, id: &str| {
            all.retain(|_, held| !held.secret);
            let own = beliefs.held.extract_if(.., |(owner, _)| owner == id);
            all.extend(own.map(|(_, held)| (held.gained, held)));
        };
        recall_held(&mut believed.held, NO_ONE);
        for character in believed.characters.values_mut() {
            let id = character.identity.clone().unwrap_or_else(|| text_key(&character.name));
            recall(&mut character.stats, &id);
            recall_held(&mut character.held, &id);
        }
        believed.decks.extend(beliefs.decks);
        believed
    }
}

/// In the file, what someone holds is a list.
mod as_list {
    use serde::{Deserialize, Deserializer, Serializer};

    use super::{HeldByOrder, StoredHeld};

    pub fn serialize<S: Serializer>(held: &HeldByOrder, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(held.values())
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<HeldByOrder, D::Error> {
        let list = Vec::<StoredHeld>::deserialize(from)?;
        Ok(list.into_iter().map(|held| (held.gained, held)).collect())
    }
}
