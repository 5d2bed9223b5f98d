//! What a command answers.

use serde::Serialize;

use super::{Forecast, LogEntry, Status, Usage};
use crate::game::Roll;

/// The answer to a command. Its JSON is an object whichever it is.
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub enum Reply {
    /// A new entry.
    Done {
        /// As the log keeps it.
        #[serde(flatten)]
        entry: LogEntry,
        /// The clock afterwards.
        now_seconds: i64,
        /// For `roll`, each character's roll in full. Players get only `character` and `result`.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        rolls: Vec<CharacterRoll>,
        /// Given dice that no roll took.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        unused_dice: Vec<String>,
        /// Every step, if `--explain` was given.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        explanation: Vec<crate::game::Explained>,
    },
    /// Odds, exact or simulated.
    Forecast(Forecast),
    /// The present state.
    Status(Status),
    /// The history.
    Log {
        /// Oldest first.
        entries: Vec<LogEntry>,
    },
    /// A command was taken back.
    Undone {
        /// That command.
        undone: String,
        /// The clock afterwards.
        clock_seconds: i64,
    },
    /// A command was put back.
    Redone {
        /// That command.
        redone: String,
        /// The clock afterwards.
        clock_seconds: i64,
    },
    /// An entry was corrected or struck.
    Amended {
        /// That entry, and each later one that came out differently.
        changed: Vec<Amended>,
        /// How many later entries ran again.
        replayed: usize,
    },
    /// How commands are typed.
    Help {
        /// Those asked about.
        commands: Vec<&'static Usage>,
    },
    /// The end of a run of commands.
    Quit {},
}

/// One character's part of a `roll`.
#[derive(Clone, Debug, Serialize)]
pub struct CharacterRoll {
    /// `None` if it was rolled for nobody.
    pub character: Option<String>,
    /// The last call's result.
    pub result: crate::engine::graph::Value,
    /// The rest, unless it is for players.
    #[serde(flatten)]
    pub details: Option<Details>,
    #[serde(skip)]
    pub(super) public: bool,
}

#[derive(Clone, Debug)]
pub struct Details {
    pub roll: Box<Roll>,
    pub seed: u64,
}

impl Serialize for Details {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Roll { said, dice, sheet, .. } = &*self.roll;
        let fields = serde_json::json!({ "said": said, "seed": self.seed, "dice": dice, "stats": sheet.stats, "conditions": sheet.conditions, "modifiers": sheet.modifiers });
        fields.serialize(serializer)
    }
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
    /// How many events, steps and conditions a new entry's reply holds, as a measure of its memory.
    pub(crate) fn size(&self) -> usize {
        let Reply::Done { entry, rolls, .. } = self else { return 1 };
        let rolls = rolls.iter().filter_map(|it| Some(&it.details.as_ref()?.roll));
        entry.events.len()
            + rolls.map(|roll| roll.trace.len() + roll.sheet.conditions.len()).sum::<usize>()
    }

    /// With only results and labels: no DC, die, margin, stat, note or hidden condition.
    pub fn for_players(self) -> Self {
        let first_word = |command: String| command.split(' ').next().unwrap_or_default().into();
        match self {
            Reply::Done { entry, now_seconds, rolls, .. } => {
                let rolls = rolls
                    .into_iter()
                    .filter(|roll| roll.public)
                    .map(|roll| CharacterRoll { details: None, ..roll })
                    .collect();
                Reply::Done {
                    entry: entry.for_players(),
                    now_seconds,
                    rolls,
                    unused_dice: Vec::new(),
                    explanation: Vec::new(),
                }
            }
            Reply::Status(status) => Reply::Status(status.for_players()),
            Reply::Log { entries } => {
                Reply::Log { entries: entries.into_iter().map(LogEntry::for_players).collect() }
            }
            Reply::Undone { undone, clock_seconds } => {
                Reply::Undone { undone: first_word(undone), clock_seconds }
            }
            Reply::Redone { redone, clock_seconds } => {
                Reply::Redone { redone: first_word(redone), clock_seconds }
            }
            Reply::Amended { changed, replayed } => {
                let seen = changed.into_iter().map(|change| Amended {
                    before: change.before.for_players(),
                    after: change.after.for_players(),
                });
                Reply::Amended {
                    changed: seen
                        .filter(|change| change.before.events != change.after.events)
                        .collect(),
                    replayed,
                }
            }
            Reply::Forecast(forecast) => {
                Reply::Forecast(Forecast { charts: Vec::new(), ..forecast })
            }
            Reply::Help { .. } | Reply::Quit {} => self,
        }
    }
}
