//! Trying the edited rules: what can be asked of them, their tests, and a roll through their graph.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::Edited;
use crate::analysis::diagram::{Panel, Picture};
use crate::base::diagnostic::{Diagnostic, Problems};
use crate::engine::dice::Generator;
use crate::game::outline::{Callable, Input};
use crate::game::{Call, Game, Line, Rules, TestResult};
use crate::service::storage::Storage;

/// A call as the page's form has it. The text may have changed since the form was drawn.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct DraftCall {
    #[serde(flatten)]
    pub file: Edited,
    #[serde(default)]
    what: String,
    #[serde(default)]
    values: IndexMap<String, String>,
}

impl DraftCall {
    pub fn call(&self, rules: &Rules) -> Result<Call, Problems> {
        filled_call(rules, &self.what, &self.values)
    }
}

/// The first check stands in for one that is gone, and a sample for a value that is needed but not
/// given.
pub fn filled_call(
    rules: &Rules,
    what: &str,
    values: &IndexMap<String, String>,
) -> Result<Call, Problems> {
    let chosen = rules.callable(what).ok().map(|callable| callable.name.clone());
    let what = chosen
        .or_else(|| Some(rules.example()?.what))
        .ok_or_else(|| Diagnostic::error(rules.offer()))?;
    let values = rules.inputs(&what)?.into_iter().filter_map(|input| {
        let given = values.get(&input.name).filter(|value| !value.trim().is_empty()).cloned();
        Some((input.name, given.or(input.required.then_some(input.usual))?))
    });
    Ok(Call { values: values.collect(), ..Call::new(what) })
}

/// All that the form is drawn from.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Inputs {
    inputs: Vec<Input>,
    what: String,
    /// The names that can be called, under their headings.
    callables: IndexMap<&'static str, Vec<String>>,
    /// Things that could be counted.
    counts: Vec<String>,
}

pub fn inputs(storage: &dyn Storage, form: DraftCall) -> Result<Inputs, Problems> {
    let rules = form.file.rules(storage)?;
    let (what, outline) = (form.call(&rules)?.what, rules.outline());
    let names = |all: &[Callable]| Vec::from_iter(all.iter().map(|it| it.heading.name.clone()));
    let callables = IndexMap::from([
        ("Checks", names(&outline.checks)),
        ("Tables", names(&outline.tables)),
        ("Rules", names(&outline.rules)),
    ]);
    let mut counts = vec!["result".to_owned()];
    counts.extend(outline.stats.iter().map(|stat| stat.heading.name.clone()));
    for condition in &outline.conditions {
        let name = &condition.heading.name;
        counts.push(format!("has {name}"));
        let fields = condition.fields.iter().filter(|field| !field.per);
        counts.extend(fields.map(|field| format!("{name}.{}", field.name)));
    }
    Ok(Inputs { inputs: rules.inputs(&what)?, what, callables, counts })
}

pub fn tests(storage: &dyn Storage, file: Edited) -> Result<Vec<TestResult>, Problems> {
    crate::game::test(&file.selection(), &file.files(storage))
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct GraphRequest {
    #[serde(flatten)]
    form: DraftCall,
    #[cfg_attr(test, ts(optional))]
    seed: Option<u64>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Drawn {
    panels: Vec<Panel>,
    roll: Option<TrialRoll>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct TrialRoll {
    outcome: String,
    effects: Vec<Line>,
    why: Vec<String>,
}

/// The decision graph; with a seed, also that roll and its path.
pub fn graph(
    storage: &dyn Storage,
    GraphRequest { form, seed }: GraphRequest,
) -> Result<Drawn, Problems> {
    let rules = form.file.rules(storage)?;
    let (call, mut game) = (form.call(&rules)?, Game::new(&rules));
    let Some(seed) = seed else {
        return Ok(Drawn { panels: Picture::new(&rules, &call.what)?.to_panels()?, roll: None });
    };
    let panels = Picture::of_roll(&game, &call, &mut Generator::new(seed))?.to_panels()?;
    let first = game.roll(&call, &mut Generator::new(seed))?.calls.into_iter().next();
    let roll =
        first.map(|it| TrialRoll { outcome: it.outcome(), effects: it.effects, why: it.why });
    Ok(Drawn { panels, roll })
}
