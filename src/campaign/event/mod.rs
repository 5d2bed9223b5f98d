//! What came of a command, as data, with characters by id and who may see each thing.
//!
//! [`shown`] makes sentences of it. The JSON of these types is part of the file format.

pub mod shown;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::calendar::Date;
use crate::game::{Effect, Line};

/// One command, and what came of it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    /// Its place in the log, from 1.
    pub number: i64,
    /// The clock when it was given.
    pub clock: i64,
    #[serde(default, skip_serializing_if = "Date::is_empty")]
    pub date: Date,
    /// As it was typed, or would be.
    pub line: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mark: Option<Mark>,
    /// The name that each character in it had at the time, by id.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub names: BTreeMap<String, String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub moments: Vec<Moment>,
}

/// What `amend` did to an entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Mark {
    /// Its command was replaced.
    Amended,
    /// It no longer counts.
    Struck,
}

/// The events of one roll or one timer.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Moment {
    pub clock: i64,
    /// Only if its clock is not that of its entry.
    #[serde(skip_serializing_if = "Date::is_empty")]
    pub date: Date,
    /// The id of the one who rolled, or whose timer it was.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub character: String,
    pub events: Vec<Occurrence>,
    /// The dice, in a few words.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub dice: String,
    /// The dice, modifiers, sums and rows that led there.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub why: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Occurrence {
    pub event: Event,
    #[serde(default, skip_serializing_if = "Audience::is_gm")]
    pub seen_by: Audience,
    /// The id of the one whom it befell, if that is not the moment's character. It is empty for
    /// the party.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub other: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Audience {
    #[default]
    Gm,
    Everyone,
    /// The players' own version of something, which the GM has the truth of.
    Players,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    Rolled {
        name: String,
        outcome: String,
    },
    Joined {
        npc: bool,
    },
    /// Each stat's name and value.
    Has(Vec<(String, String)>),
    Renamed {
        from: String,
    },
    Left {
        npc: bool,
    },
    /// The players have been told of an NPC.
    Appeared,
    /// Labels that read this stat now show the players its true value.
    StatRevealed(String),
    /// An open command has changed what was secretly held, which now has this label.
    HeldRevealed(String),
    TimePassed(String),
    NothingChanged,
    /// A roll for nobody gave a condition.
    NotKept,
    UnusedDice(Vec<String>),
    PartsIn(Vec<String>),
    PartsOut(Vec<String>),
    /// The files that had changed.
    Reloaded(Vec<String>),
    /// On `reload`, a name that is gone: its values go to another, or are kept unused.
    Carried {
        from: String,
        to: Option<String>,
    },
    Slept(String),
    Woke(String),
    /// A line of an entry that format 1 wrote, which kept only sentences.
    Written {
        line: Line,
        is_result: bool,
    },
    Effect(Effect),
}

impl Audience {
    fn is_gm(&self) -> bool {
        *self == Audience::Gm
    }

    pub fn of(is_public: bool) -> Self {
        if is_public { Audience::Everyone } else { Audience::Gm }
    }

    pub fn includes(self, players: bool) -> bool {
        self != if players { Audience::Gm } else { Audience::Players }
    }
}

impl Event {
    pub fn seen_by(self, seen_by: Audience) -> Occurrence {
        Occurrence { event: self, seen_by, other: None }
    }
}

impl Entry {
    pub fn occurrences(&self) -> impl Iterator<Item = &Occurrence> {
        self.moments.iter().flat_map(|moment| &moment.events)
    }

    /// Whether the players' log has it.
    pub fn is_public(&self) -> bool {
        self.occurrences().any(|occurrence| occurrence.seen_by.includes(true))
    }
}
