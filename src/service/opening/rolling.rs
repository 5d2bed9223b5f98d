//! One roll for a new character, and its odds. Nothing is kept.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::Tried;
use crate::analysis::chart::{Chart, Figure, Fractions};
use crate::analysis::odds::Question;
use crate::base::diagnostic::Problems;
use crate::base::words::{clipped, joined, listed};
use crate::campaign::Happening;
use crate::engine::dice::{Entry, Generator};
use crate::game::outline::{Input, Outline};
use crate::game::{Call, Game, Line, Rules};
use crate::service::storage::Storage;
use crate::service::workshop::trying::filled_call;

/// A call as the opening's form has it. What is left out is as the rules suggest.
#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default)]
pub struct TrialCall {
    rules: Tried,
    what: String,
    values: IndexMap<String, String>,
}

impl TrialCall {
    fn call(&self, rules: &Rules) -> Result<Call, Problems> {
        let suggested = rules.suggestion().unwrap_or_else(|| Call::new(""));
        let what = if self.what.is_empty() { &suggested.what } else { &self.what };
        let mut values = IndexMap::from_iter(suggested.values);
        values.extend(self.values.clone());
        filled_call(rules, what, &values)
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
}

pub fn form(storage: &dyn Storage, asked: TrialCall) -> Result<TrialForm, Problems> {
    let (name, rules) = asked.rules.load(storage)?;
    let (what, inputs, values) = match asked.call(&rules) {
        Ok(Call { what, values, .. }) => (Some(what.clone()), rules.inputs(&what)?, values),
        Err(_) => Default::default(),
    };
    Ok(TrialForm { rules: name, outline: rules.outline(), what, inputs, values })
}

/// Nothing, if the call gives no result.
pub fn odds(storage: &dyn Storage, asked: TrialCall) -> Result<Vec<Figure>, Problems> {
    let (_, rules) = asked.rules.load(storage)?;
    let question = Question::new(asked.call(&rules)?);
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
}

pub fn roll(storage: &dyn Storage, asked: TrialRequest) -> Result<Happening, Problems> {
    let (_, rules) = asked.call.rules.load(storage)?;
    let given = if asked.dice.is_empty() { Vec::new() } else { Entry::parse(&asked.dice)? };
    let mut dice = Generator::new(storage.fresh_seed()?);
    let roll = Game::new(&rules).roll_with(&asked.call.call(&rules)?, &given, &mut dice)?;
    let line = |text| Line { text, said: false, public: true };
    let thrown = roll.dice.iter().map(|it| format!("{}={}", it.dice, it.total));
    let mut told = Happening { dice: clipped(&joined(thrown, ", ")), ..Happening::default() };
    for account in roll.calls {
        told.result = Some(line(format!("{}: {}", account.name, account.outcome())));
        told.effects.extend(account.effects);
        told.why.extend(account.why);
    }
    if !roll.unused_dice.is_empty() {
        told.effects.push(line(format!("No roll used {}.", listed(&roll.unused_dice, "or"))));
    }
    Ok(told)
}
