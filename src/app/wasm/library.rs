//! Rolls, odds and lints, as the JavaScript package asks for them and is given them.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::analysis::chart::{Chart, Fractions};
use crate::analysis::odds::{Given, Outcome, Portion, Question};
use crate::base::diagnostic::{Diagnostic, ErrorKind, Problems};
use crate::engine::dice::{Entry, Generator};
use crate::engine::graph::Value;
use crate::game::{
    Asked, Call, Character, Decision, Game, Holding, Line, NamedSheet, Rules, Sheet,
};
use crate::language::check::load::Selection;

pub fn from_json<T: DeserializeOwned>(json: &str) -> Result<T, Diagnostic> {
    serde_json::from_str(json).map_err(|error| {
        Diagnostic::error(format!("The options cannot be read: {error}")).of_kind(ErrorKind::Usage)
    })
}

/// Which parts to load, and the rule files that are not bundled.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct LoadOptions {
    with: Option<Vec<String>>,
    without: Option<Vec<String>>,
    /// Each file's text, by its path.
    files: Option<BTreeMap<String, String>>,
}

impl LoadOptions {
    pub fn split(self, rules: &str) -> (Selection, BTreeMap<String, String>) {
        let (with, without) = (self.with.unwrap_or_default(), self.without.unwrap_or_default());
        (Selection { rules: rules.into(), with, without }, self.files.unwrap_or_default())
    }
}

/// What a check, table or expression is called with.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct CallOptions {
    /// Parameters, stats and options, by name.
    #[cfg_attr(test, ts(type = "Record<string, string | number | boolean>", optional))]
    values: Option<IndexMap<String, Typed>>,
    /// Modifiers, such as `+2 morale to save`.
    bonuses: Option<Vec<String>>,
    /// Conditions to start with, such as `afraid(shaken)`.
    holding: Option<Vec<String>>,
    times: Option<u32>,
    /// Who is there. The first one acts.
    characters: Option<Vec<CharacterOptions>>,
    /// For each `ask` in turn. Those after them get their usual answer.
    answers: Option<Vec<bool>>,
}

/// Someone whom a call starts with.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct CharacterOptions {
    name: String,
    /// Whether they are outside the party.
    npc: Option<bool>,
    /// Their stats, by name.
    #[cfg_attr(test, ts(type = "Record<string, string | number | boolean>", optional))]
    values: Option<IndexMap<String, Typed>>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a value must be a text, a whole number, true or false")]
enum Typed {
    Text(String),
    Number(i64),
    Flag(bool),
}

fn as_typed(values: Option<IndexMap<String, Typed>>) -> Vec<(String, String)> {
    let words = |value| match value {
        Typed::Text(text) => text,
        Typed::Number(number) => number.to_string(),
        Typed::Flag(flag) => if flag { "yes" } else { "no" }.into(),
    };
    values.into_iter().flatten().map(|(name, value)| (name, words(value))).collect()
}

impl CallOptions {
    fn call(self, what: &str) -> Call {
        let character = |given: CharacterOptions| Character {
            name: given.name,
            npc: given.npc.unwrap_or_default(),
            values: as_typed(given.values),
        };
        Call {
            values: as_typed(self.values),
            bonuses: self.bonuses.unwrap_or_default(),
            holding: self.holding.unwrap_or_default(),
            characters: self.characters.into_iter().flatten().map(character).collect(),
            answers: self.answers.unwrap_or_default(),
            ..Call::new(what).times(self.times.unwrap_or(1))
        }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct RollOptions {
    #[serde(flatten)]
    call: CallOptions,
    /// Dice that a player rolled, such as `d20=3,d4=2`.
    dice: Option<String>,
}

/// What came of a roll, and the character as it left them.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct RollResult {
    result: Value,
    /// What the rules said and did.
    effects: Vec<Line>,
    why: Vec<String>,
    dice: Vec<Thrown>,
    /// Dice that were given and not called for.
    unused_dice: Vec<String>,
    #[serde(flatten)]
    sheet: Sheet,
    /// Everyone afterwards, if the call had `characters`.
    characters: Vec<NamedSheet>,
    /// What the party holds as a whole afterwards.
    party_conditions: Vec<Holding>,
    /// Every `ask`, in order.
    questions: Vec<Asked>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Thrown {
    dice: String,
    faces: Vec<i64>,
    total: i64,
}

pub fn roll(
    rules: &Rules,
    what: &str,
    options: RollOptions,
    seed: u64,
) -> Result<RollResult, Problems> {
    let given = options.dice.as_deref().map(Entry::parse).transpose()?.unwrap_or_default();
    let call = options.call.call(what);
    let roll = Game::new(rules).roll_with(&call, &given, &mut Generator::new(seed))?;
    let (mut effects, mut why) = (Vec::new(), Vec::new());
    for account in roll.calls {
        effects.extend(account.effects);
        why.extend(account.why);
    }
    let dice = roll.dice.into_iter();
    Ok(RollResult {
        result: roll.result,
        effects,
        why,
        dice: dice.map(|it| Thrown { dice: it.dice, faces: it.faces, total: it.total }).collect(),
        unused_dice: roll.unused_dice,
        sheet: roll.sheet,
        characters: roll.characters,
        party_conditions: roll.party_conditions,
        questions: roll.questions,
    })
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct OddsOptions {
    #[serde(flatten)]
    call: CallOptions,
    /// Expressions to count. With none, the result is counted.
    of: Option<Vec<String>>,
    /// Whether each of the party rolls in turn, in one world.
    together: Option<bool>,
    /// A test. Time passes until it holds, and that time is counted in seconds.
    until: Option<String>,
    /// The longest wait, such as `60 days`; 365 days if left out.
    within: Option<String>,
    /// A test. Only the outcomes in which it holds at the end are kept.
    given: Option<String>,
    /// Numbers of times to sweep, such as `1..5`.
    times_over: Option<String>,
}

/// The exact odds for one combination of values.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Distribution {
    /// Those that were given as ranges.
    values: IndexMap<String, Value>,
    outcomes: Vec<Chance>,
    /// If the outcomes are numbers or times.
    mean: Option<f64>,
    /// For times: the chance of the outcomes that have one, which are those that the mean is of.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    mean_of: Option<Portion>,
    /// How likely it is that the test of that name holds.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    given: Option<Given>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Chance {
    value: Value,
    /// If the rules stop with an error in this outcome.
    error: Option<String>,
    /// A fraction in lowest terms.
    exact: String,
    probability: f64,
}

pub fn odds(
    rules: &Rules,
    what: &str,
    options: OddsOptions,
) -> Result<Vec<Distribution>, Problems> {
    let OddsOptions { call, of, together, until, within, given, times_over } = options;
    let (call, of) = (call.call(what), of.unwrap_or_default());
    let together = (together == Some(true)).then(Vec::new);
    let question = Question { call, of, together, until, within, given, times_over };
    let chart = Chart::exact(&Game::new(rules), &question, Fractions::All)
        .map_err(|why| why.into_problems(|| "Count one thing, or narrow the ranges.".into()))?;
    let mut distributions = Vec::new();
    for cell in chart.cells {
        let mut outcomes = Vec::new();
        for share in cell.outcomes {
            let (value, error) = match share.outcome {
                Outcome::Value(value) => (value, None),
                Outcome::Error(message) => (Value::None, Some(message)),
            };
            let exact = share.chance.exact.unwrap_or_default();
            outcomes.push(Chance { value, error, exact, probability: share.chance.probability });
        }
        let (mean, mean_of) = cell.summary.map_or((None, None), |it| (Some(it.mean), it.mean_of));
        distributions.push(Distribution {
            values: cell.values,
            outcomes,
            mean,
            mean_of,
            given: cell.given,
        });
    }
    Ok(distributions)
}

/// An expression that is compiled once, and rolled many times.
pub struct ParsedDice {
    decision: Decision,
    generator: Generator,
}

impl ParsedDice {
    pub fn new(expression: &str, seed: u64) -> Result<Self, Problems> {
        let decision = Decision::new(&Rules::from_text("")?, &Call::new(expression), &[])?;
        Ok(Self { decision, generator: Generator::new(seed) })
    }

    pub fn roll(&mut self) -> Result<i64, Problems> {
        self.decision.run(&[], &mut self.generator).map_err(|problem| *problem)?;
        match self.decision.result() {
            Value::Number(total) => Ok(total),
            other => {
                let problem = Diagnostic::error(format!("These dice give `{other}`, not a number"));
                Err(problem.help("`Rules.roll` takes any expression.").into())
            }
        }
    }
}
