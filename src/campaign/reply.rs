//! What a command answers.

use serde::Serialize;

use super::command::{Answer, Usage};
use super::event::shown::LogEntry;
use super::forecast::Forecast;
use super::status::Status;
use crate::engine::dice::Dice;
use crate::engine::graph::Value;
use crate::game::{Explained, Rolled, Sheet};

/// The answer to a command. Its JSON is an object whichever it is.
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Reply {
    /// A new entry.
    Done {
        /// As the log shows it.
        #[serde(flatten)]
        entry: LogEntry,
        /// The clock afterwards.
        now_seconds: i64,
        /// For `roll`, each character's roll.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        rolls: Vec<CharacterRoll>,
        /// Given dice that no roll took.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        unused_dice: Vec<String>,
        /// Every step, if `--explain` was given.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        explanation: Vec<Explained>,
    },
    /// Nothing has changed yet. The request is to be sent again, with an answer to this.
    Needs {
        /// The dice that a player is to roll.
        needs: NeededDice,
    },
    /// A request of this id has been carried out already.
    Repeated {
        /// The JSON of its reply.
        repeated: serde_json::Value,
    },
    /// Odds, exact or simulated.
    Forecast(Forecast),
    /// The present state.
    Status(Status),
    /// The history.
    Log {
        /// Oldest first.
        entries: Vec<LogEntry>,
        /// Whether it was asked for as Markdown.
        #[serde(skip)]
        markdown: bool,
    },
    /// A command was taken back.
    Undone {
        /// That command; empty for the players.
        undone: String,
        /// The clock afterwards.
        clock_seconds: i64,
    },
    /// A command was put back.
    Redone {
        /// That command; empty for the players.
        redone: String,
        /// The clock afterwards.
        clock_seconds: i64,
    },
    /// An entry was corrected or struck.
    Amended {
        /// That entry, and each later one that came out differently.
        changed: Vec<Amended>,
        /// How many more came out differently than can be listed.
        #[serde(skip_serializing_if = "is_zero")]
        more_changed: usize,
        /// How many later entries ran again.
        replayed: usize,
    },
    /// The campaign was copied.
    BackedUp {
        /// Where to.
        file: String,
    },
    /// How commands are typed.
    Help {
        /// Those asked about.
        commands: Vec<Usage>,
    },
    /// The end of a run of commands.
    Quit {},
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

/// Dice that a player is asked to roll.
#[derive(Clone, Debug, Serialize)]
pub struct NeededDice {
    /// `None` if they are rolled for nobody.
    pub character: Option<String>,
    /// Such as `5d6`.
    pub dice: String,
    /// What they are for; empty for the players.
    pub purpose: String,
    /// Whether each face is needed, and not only the total.
    pub needs_faces: bool,
    #[serde(skip)]
    pub(crate) thrown: Dice,
}

impl NeededDice {
    /// The answer of a total or of each face; with no values, the dice are rolled for the player.
    pub fn answer(&self, values: Vec<i64>) -> Answer {
        Answer { character: self.character.clone(), dice: self.dice.clone(), values }
    }
}

/// One character's part of a `roll`.
#[derive(Clone, Debug, Serialize)]
pub struct CharacterRoll {
    /// `None` if it was rolled for nobody.
    pub character: Option<String>,
    /// The last call's result.
    pub result: Value,
    /// The rest, unless the request was brief or for the players.
    #[serde(flatten)]
    pub details: Option<RollDetails>,
}

/// All that one character's roll came to.
#[derive(Clone, Debug, Serialize)]
pub struct RollDetails {
    /// What the rules said.
    pub said: Vec<String>,
    /// Rolls the same dice again.
    pub seed: u64,
    /// Every throw, in order.
    pub dice: Vec<Rolled>,
    /// The character afterwards.
    #[serde(flatten)]
    pub sheet: Sheet,
}

/// An entry before and after an `amend`.
#[derive(Clone, Debug, Serialize)]
pub struct Amended {
    /// As it was.
    pub before: LogEntry,
    /// As it is.
    pub after: LogEntry,
}

impl Reply {
    /// How many events, dice and conditions it holds, as a measure of its memory.
    pub(super) fn size(&self) -> usize {
        match self {
            Reply::Done { entry, rolls, explanation, .. } => {
                let details = rolls.iter().filter_map(|roll| roll.details.as_ref());
                let held = details
                    .map(|it| it.dice.len() + it.sheet.conditions.len() + it.sheet.modifiers.len());
                entry.events.len() + explanation.len() + held.sum::<usize>()
            }
            Reply::Log { entries, .. } => entries.iter().map(|entry| 1 + entry.events.len()).sum(),
            _ => 1,
        }
    }
}
