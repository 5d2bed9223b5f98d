//! What a roll does, as data, and the sentence for each.

use serde::{Deserialize, Serialize};

use crate::base::words::spoken;
use crate::engine::graph::Change;

/// One effect of a roll. Labels, times and values are as the rules then in force spelled them.
/// A time of `None` has no end. Its JSON is part of the campaign file's format.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Effect {
    /// The rules' own words.
    Said(String),
    /// The result of a check that another called.
    Checked {
        name: String,
        result: String,
    },
    Gained {
        label: String,
        time: Option<String>,
    },
    Replaced {
        old: String,
        label: String,
        time: Option<String>,
    },
    /// A held condition has another label.
    Became {
        old: String,
        label: String,
        time: Option<String>,
    },
    Renewed {
        label: String,
        time: Option<String>,
    },
    Kept {
        label: String,
        time: Option<String>,
    },
    Expired {
        label: String,
    },
    Lost {
        label: String,
    },
    /// A stat has another value or, with `condition`, a field has.
    Changed {
        condition: Option<String>,
        name: String,
        old: String,
        new: String,
    },
    Asked {
        question: String,
        answer: bool,
    },
    Shuffled {
        deck: String,
    },
    /// A `stop` has ended a wait, with this much of it left.
    Stopped(Option<String>),
    /// A whole sentence for the GM, such as that something given was not used.
    Remark(String),
}

impl Effect {
    /// `None` for a change that only announces what is about to happen.
    pub fn of_condition(change: Change, label: String, time: Option<String>) -> Option<Self> {
        Some(match change {
            Change::Gained => Effect::Gained { label, time },
            Change::Kept => Effect::Kept { label, time },
            Change::Renewed => Effect::Renewed { label, time },
            Change::Expired => Effect::Expired { label },
            Change::Lost => Effect::Lost { label },
            Change::Repeated | Change::Replaced | Change::Due => return None,
        })
    }

    /// Its labels, the earlier first.
    pub fn labels_mut(&mut self) -> Vec<&mut String> {
        match self {
            Effect::Replaced { old, label, .. } | Effect::Became { old, label, .. } => {
                vec![old, label]
            }
            Effect::Gained { label, .. }
            | Effect::Renewed { label, .. }
            | Effect::Kept { label, .. }
            | Effect::Expired { label }
            | Effect::Lost { label } => vec![label],
            Effect::Said(_)
            | Effect::Checked { .. }
            | Effect::Changed { .. }
            | Effect::Asked { .. }
            | Effect::Shuffled { .. }
            | Effect::Stopped(_)
            | Effect::Remark(_) => Vec::new(),
        }
    }

    /// In words, with no capital or full stop of its own.
    pub fn phrase(&self) -> String {
        let lasting = |time: &Option<String>| {
            time.as_ref().map(|time| format!(" for {time}")).unwrap_or_default()
        };
        match self {
            Effect::Said(words) | Effect::Remark(words) => words.clone(),
            Effect::Checked { name, result } => format!("{}: {result}", spoken(name)),
            Effect::Gained { label, time } => format!("gains \"{label}\"{}", lasting(time)),
            Effect::Replaced { old, label, time } => {
                format!("gains \"{label}\"{}, replacing \"{old}\"", lasting(time))
            }
            Effect::Became { old, label, time } => {
                format!("goes from \"{old}\" to \"{label}\"{}", lasting(time))
            }
            Effect::Renewed { label, time } => format!("\"{label}\" goes on{}", lasting(time)),
            Effect::Kept { label, time: None } => format!("already has \"{label}\""),
            Effect::Kept { label, time: Some(time) } => {
                format!("already has \"{label}\", with {time} left")
            }
            Effect::Asked { question, answer } => {
                format!("{question} {}", if *answer { "Yes" } else { "No" })
            }
            Effect::Shuffled { deck } => format!("shuffles {}", spoken(deck)),
            Effect::Stopped(Some(left)) => format!("the wait stops, with {left} left"),
            Effect::Stopped(None) => "the wait stops, just as it ends".into(),
            Effect::Expired { label } => format!("\"{label}\" ends"),
            Effect::Lost { label } => format!("loses \"{label}\""),
            Effect::Changed { condition, name, old, new } => {
                let owner = condition.as_ref().map(|name| format!("{name}: ")).unwrap_or_default();
                let [old, new] = [old, new].map(|it| if it.is_empty() { "\"\"" } else { it });
                format!("{owner}{} goes from {old} to {new}", spoken(name))
            }
        }
    }

    /// As a line of an account. `other` is whom it befell, if that is not the one who rolled.
    pub fn line(&self, other: Option<&str>, public: bool) -> Line {
        let mut text = self.phrase();
        if !matches!(self, Effect::Said(_) | Effect::Remark(_)) {
            let mut letters = text.chars();
            let first = letters.next().unwrap_or(' ').to_uppercase();
            text = with_full_stop(&format!("{first}{}", letters.as_str()));
        }
        if let Some(other) = other {
            text = format!("{other}: {text}");
        }
        Line { text, said: matches!(self, Effect::Said(_)), public }
    }
}

/// Words as a sentence. They may end in a user's text, which may have ended one already.
pub(crate) fn with_full_stop(words: &str) -> String {
    let bare = words.trim_end();
    if bare.ends_with(['.', '!', '?', '…', '。']) { bare.into() } else { format!("{words}.") }
}

/// One effect of a roll, in words.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Line {
    /// A sentence.
    pub text: String,
    /// Whether the rules said it in their own words.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub said: bool,
    /// Whether it tells only of a result or a shown condition, so that players may see it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub public: bool,
}
