//! An entry of the log. Its JSON is part of the file format.

use serde::{Deserialize, Serialize};

use crate::base::words::text_key;
use crate::game::{Account, Line};

/// How a `rename` is told.
pub(super) const WAS_CALLED: &str = "Was called ";

/// One command, and what came of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    /// Its place in the log, from 1.
    pub number: i64,
    /// The clock when it was given.
    pub clock_seconds: i64,
    /// As typed. Players see only its first word.
    pub command: String,
    /// Whether `amend` has touched it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mark: Option<Mark>,
    /// In order.
    pub events: Vec<Happening>,
}

/// What `amend` did to an entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mark {
    /// Its command was replaced.
    Amended,
    /// It no longer counts.
    Struck,
}

/// What happened to one character, or to nobody, at one moment.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Happening {
    /// When.
    pub clock_seconds: i64,
    /// To whom.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub character: Option<String>,
    /// What was rolled, and its result.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub result: Option<Line>,
    /// What was gained, kept, changed or said.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub effects: Vec<Line>,
    /// The dice, in a few words.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub dice: String,
    /// The dice, modifiers, sums and rows that led there.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub why: Vec<String>,
}

impl Happening {
    pub(super) fn plain(
        clock_seconds: i64,
        character: Option<&String>,
        text: String,
        public: bool,
    ) -> Self {
        Self {
            clock_seconds,
            character: character.cloned(),
            effects: vec![Line { text, said: false, public }],
            ..Self::default()
        }
    }

    pub(super) fn told(clock_seconds: i64, character: Option<&String>, account: Account) -> Self {
        Self {
            clock_seconds,
            character: character.cloned(),
            result: None,
            effects: account.effects,
            dice: account.dice,
            why: account.why,
        }
    }

    /// The result, and then the effects.
    pub fn lines(&self) -> impl Iterator<Item = &Line> {
        self.result.iter().chain(&self.effects)
    }

    /// Who it happened to and what came of it, whenever and for whatever reason.
    pub fn outcome(&self) -> (Option<&String>, Vec<&String>) {
        (self.character.as_ref(), self.lines().map(|line| &line.text).collect())
    }

    /// What players may see of it, if anything.
    pub fn for_players(self) -> Option<Self> {
        let effects = self.effects.into_iter().filter(|line| line.public).collect();
        let seen = Self {
            result: self.result.filter(|line| line.public),
            effects,
            dice: String::new(),
            why: Vec::new(),
            ..self
        };
        (seen.lines().count() > 0).then_some(seen)
    }
}

impl Entry {
    /// With only what players may see.
    pub fn for_players(self) -> Self {
        let command = self.command.split(' ').next().unwrap_or_default().into();
        Self {
            command,
            events: self.events.into_iter().filter_map(Happening::for_players).collect(),
            ..self
        }
    }

    /// For a `rename`, the new name and the one that earlier entries have.
    pub(crate) fn renaming(&self) -> Option<(&str, &str)> {
        let event =
            self.events.first().filter(|_| text_key(&self.command).starts_with("rename "))?;
        Some((
            event.character.as_ref()?,
            event.effects.first()?.text.strip_prefix(WAS_CALLED)?.strip_suffix('.')?,
        ))
    }

    /// Keeps only what concerns these characters, and gives whether anything does.
    pub(crate) fn narrow_to(&mut self, names: &[String]) -> bool {
        let concerns = |event: &Happening, name: &String| {
            event.character.as_ref().is_some_and(|own| text_key(own) == text_key(name))
                || event.effects.iter().any(|line| line.text.starts_with(&format!("{name}: ")))
        };
        self.events.retain(|event| names.iter().any(|name| concerns(event, name)));
        let mentions = |name: &String| text_key(&self.command).contains(&text_key(name));
        !self.events.is_empty() || self.command.starts_with("note ") && names.iter().any(mentions)
    }
}

/// "day 15, 08:00". A campaign starts on day 1 at 00:00.
pub fn clock_words(seconds: i64) -> String {
    let words = format!(
        "day {}, {:02}:{:02}",
        seconds / 86_400 + 1,
        seconds / 3600 % 24,
        seconds / 60 % 60
    );
    if seconds % 60 == 0 { words } else { format!("{words}:{:02}", seconds % 60) }
}
