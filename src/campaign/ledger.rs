//! A campaign's present state, by name. Its JSON is part of the file format.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::language::check::load::Selection;

/// Values by the key of their name.
pub type Values = BTreeMap<String, Saved>;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Ledger {
    /// Seconds since the campaign began.
    pub clock: i64,
    pub rules: Edition,
    /// Party stats, and the options that the GM has set.
    pub shared: Values,
    /// By name, without regard to letter case.
    pub characters: BTreeMap<String, Character>,
}

/// The rules in force.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Edition {
    #[serde(flatten)]
    pub selection: Selection,
    /// The number of the stored copy of their files.
    pub rulebook: i64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Character {
    pub name: String,
    /// What their dice are recorded under, if not their name: it outlasts a `rename`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub identity: Option<String>,
    /// Orders the party.
    pub joined: u64,
    pub stats: Values,
    /// In the order gained.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub held: Vec<Kept>,
}

/// A held condition or modifier.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Kept {
    /// The key of the condition's name; empty for a modifier that the GM gave.
    pub condition: String,
    pub fields: Values,
    /// Orders everything that the party holds, by when it was gained.
    pub gained: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub timer: Option<Timer>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub secret: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Timer {
    /// The clock's reading when it runs out.
    Due(i64),
    /// The seconds that it had left when its part was swapped out.
    Stopped(i64),
}

/// A value that says what kind it is, so that changed rules cannot misread it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Saved {
    Text(String),
    Seconds(i64),
    Dice(String),
    #[serde(untagged)]
    Number(i64),
    #[serde(untagged)]
    Flag(bool),
    #[serde(untagged)]
    Named(String),
    #[serde(untagged)]
    Names(Vec<String>),
    #[serde(untagged)]
    None,
}

impl Ledger {
    /// The party, in the order that they joined, each with their key.
    pub fn party(&self) -> Vec<(&String, &Character)> {
        let mut party: Vec<_> = self.characters.iter().collect();
        party.sort_by_key(|(_, character)| character.joined);
        party
    }

    pub fn names(&self) -> Vec<String> {
        self.party().into_iter().map(|(_, character)| character.name.clone()).collect()
    }

    /// In the order of the party.
    pub fn identities(&self) -> Vec<String> {
        self.party()
            .into_iter()
            .map(|(key, character)| character.identity.as_ref().unwrap_or(key).clone())
            .collect()
    }

    /// Typed names, of which one with spaces may lack its quotes.
    pub fn whole_names(&self, typed: &[String]) -> Vec<String> {
        super::cast::rejoined(typed, &self.names())
    }

    pub fn check_names(&self, typed: &[String]) -> Result<(), crate::base::diagnostic::Diagnostic> {
        super::cast::Cast::parse(typed, &self.names()).map(drop)
    }
}
