//! What the forms of the workshop and the opening share: their characters, and their questions.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::base::diagnostic::{Diagnostic, Problems};
use crate::base::words::clipped;
use crate::game::outline::{FilledCall, Input};
use crate::game::{Asked, Character, Rules};

/// Someone whom a form has added. The first one acts, and has the form's own values as stats.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TrialCharacter {
    /// A free one is chosen if it is empty.
    #[serde(default)]
    name: String,
    #[serde(default)]
    npc: bool,
    #[serde(default)]
    values: IndexMap<String, String>,
}

/// What the list of characters is drawn from.
#[derive(Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TrialCharacters {
    /// Whether it can matter who else is there.
    matter: bool,
    /// Of those that were given, or else of those that the call needs.
    names: Vec<String>,
    /// What each but the first can be given.
    stats: Vec<Input>,
}

impl TrialCharacters {
    pub fn of(filled: &FilledCall) -> Self {
        let names = filled.call.characters.iter().map(|it| it.name.clone()).collect();
        Self { matter: filled.involves_others, names, stats: filled.stats.clone() }
    }
}

/// The first check stands in for one that is gone, and a sample for what is needed but not given.
pub fn filled_call(
    rules: &Rules,
    what: &str,
    values: IndexMap<String, String>,
    characters: &[TrialCharacter],
) -> Result<FilledCall, Problems> {
    let callable = match rules.callable(what) {
        Ok(callable) => callable,
        Err(_) => {
            let example = rules.example().ok_or_else(|| Diagnostic::error(rules.offer()))?;
            rules.callable(&example.what)?
        }
    };
    let characters = Vec::from_iter(characters.iter().map(|it| Character {
        name: it.name.clone(),
        npc: it.npc,
        values: it.values.clone().into_iter().collect(),
    }));
    Ok(rules.filled(callable, &Vec::from_iter(values), &characters))
}

/// An `ask` that waits for its answer. The page then sends the same roll with one more answer.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TrialQuestion {
    text: String,
    usual: bool,
    /// Who is asked, if they have a name.
    character: Option<String>,
    /// The throws so far, in a few words.
    dice: String,
}

/// What it takes to go on with a roll that stopped at a question.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct RollProgress {
    #[cfg_attr(test, ts(optional))]
    pub seed: Option<u64>,
    /// For each `ask` of the roll so far.
    #[serde(default)]
    pub answers: Vec<bool>,
}

impl From<Asked> for TrialQuestion {
    fn from(asked: Asked) -> Self {
        let Asked { question, answer, character, dice } = asked;
        Self { text: question, usual: answer, character, dice: clipped(&dice.join(", ")) }
    }
}
