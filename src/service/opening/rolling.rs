//! One roll for new characters, and its odds. Nothing is kept.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::Tried;
use crate::analysis::chart::{Chart, Figure, Fractions};
use crate::analysis::odds::Question;
use crate::base::diagnostic::Problems;
use crate::campaign::Happening;
use crate::engine::dice::{Entry, Generator};
use crate::game::outline::{FilledCall, Input, Outline};
use crate::game::{Call, Game, Rules};
use crate::service::storage::Storage;
use crate::service::workshop::form::{
    RollProgress, TrialCharacter, TrialCharacters, TrialQuestion, filled_call,
};

/// A call as the opening's form has it. What is left out is as the rules suggest.
#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default)]
pub struct TrialCall {
    rules: Tried,
    what: String,
    values: IndexMap<String, String>,
    characters: Vec<TrialCharacter>,
}

impl TrialCall {
    fn filled(&self, rules: &Rules) -> Result<FilledCall, Problems> {
        let suggested = rules.suggestion().unwrap_or_else(|| Call::new(""));
        let what = if self.what.is_empty() { &suggested.what } else { &self.what };
        let mut values = IndexMap::from_iter(suggested.values);
        values.extend(self.values.clone());
        filled_call(rules, what, values, &self.characters)
    }
}

/// All that the form is drawn from.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TrialForm {
    /// The name of the rules.
    rules: String,
    outline: Outline,
    /// None if the rules have nothing to roll.
    what: Option<String>,
    inputs: Vec<Input>,
    /// What the inputs start with.
    values: Vec<(String, String)>,
    characters: TrialCharacters,
}

pub fn form(storage: &dyn Storage, asked: TrialCall) -> Result<TrialForm, Problems> {
    let (name, rules) = asked.rules.load(storage)?;
    let (characters, what, inputs, values) = match asked.filled(&rules) {
        Ok(it) => (TrialCharacters::of(&it), Some(it.call.what), it.inputs, it.call.values),
        Err(_) => Default::default(),
    };
    Ok(TrialForm { rules: name, outline: rules.outline(), what, inputs, values, characters })
}

/// Nothing, if the call gives no result.
pub fn odds(storage: &dyn Storage, asked: TrialCall) -> Result<Vec<Figure>, Problems> {
    let (_, rules) = asked.rules.load(storage)?;
    let question = Question::new(asked.filled(&rules)?.call);
    let chart = Chart::exact(&Game::new(&rules), &question, Fractions::Shown)
        .map_err(|why| why.into_problems(|| "It can still be rolled.".into()))?;
    Ok(if chart.hint.is_none() { chart.figures() } else { Vec::new() })
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TrialRequest {
    #[serde(flatten)]
    call: TrialCall,
    /// The user's own dice, as after `--dice`.
    #[serde(default)]
    dice: String,
    #[serde(flatten)]
    progress: RollProgress,
}

/// What happened, which is nothing while there is a question.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TrialOutcome {
    #[serde(flatten)]
    event: Happening,
    question: Option<TrialQuestion>,
    seed: u64,
}

pub fn roll(storage: &dyn Storage, asked: TrialRequest) -> Result<TrialOutcome, Problems> {
    let (_, rules) = asked.call.rules.load(storage)?;
    let given = if asked.dice.is_empty() { Vec::new() } else { Entry::parse(&asked.dice)? };
    let seed = match asked.progress.seed {
        Some(seed) => seed,
        // A browser must hand it back exactly.
        None => storage.fresh_seed()? % (1 << f64::MANTISSA_DIGITS),
    };
    let call = Call { answers: asked.progress.answers, ..asked.call.filled(&rules)?.call };
    let made = Game::new(&rules).roll_or_ask(&call, &given, &mut Generator::new(seed), true)?;
    let (event, question) = match made {
        Ok(roll) => (Happening::of_roll(roll), None),
        Err(asked) => (Happening::default(), Some(asked.into())),
    };
    Ok(TrialOutcome { event, question, seed })
}
