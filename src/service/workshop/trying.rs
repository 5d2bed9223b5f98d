//! Trying the edited rules: what can be asked of them, their tests, and a roll through their graph.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::Edited;
use super::asking::AskingOffer;
use super::form::{RollProgress, TrialCharacter, TrialCharacters, TrialQuestion, filled_call};
use crate::analysis::diagram::{Panel, Picture};
use crate::base::diagnostic::{Label, Problems};
use crate::base::words::clipped;
use crate::engine::dice::Generator;
use crate::game::outline::{Callable, FilledCall, Input, Outline};
use crate::game::{Call, Game, Line, Rules, TestResult};
use crate::service::storage::Storage;
use crate::service::table::OpenCampaign;

/// A call as the page's form has it. The text may have changed since the form was drawn.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct DraftCall {
    #[serde(flatten)]
    pub file: Edited,
    #[serde(default)]
    what: String,
    #[serde(default)]
    pub values: IndexMap<String, String>,
    #[serde(default)]
    characters: Vec<TrialCharacter>,
}

impl DraftCall {
    pub fn call(&self, rules: &Rules) -> Result<Call, Problems> {
        Ok(self.filled(rules)?.call)
    }

    fn filled(&self, rules: &Rules) -> Result<FilledCall, Problems> {
        filled_call(rules, &self.what, self.values.clone(), &self.characters)
    }
}

/// All that the form is drawn from.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Inputs {
    inputs: Vec<Input>,
    what: String,
    characters: TrialCharacters,
    /// The names that can be called, under their headings.
    callables: IndexMap<&'static str, Vec<String>>,
    /// Things that could be counted.
    counts: Vec<String>,
    offer: AskingOffer,
}

pub fn inputs(
    storage: &dyn Storage,
    open: &OpenCampaign,
    form: DraftCall,
) -> Result<Inputs, Problems> {
    let rules = form.file.rules(storage)?;
    let (filled, outline) = (form.filled(&rules)?, rules.outline());
    let names = |all: &[Callable], are_decks: bool| {
        Vec::from_iter(
            all.iter().filter(|it| it.deck == are_decks).map(|it| it.heading.name.clone()),
        )
    };
    let mut callables = IndexMap::from([
        ("Checks", names(&outline.checks, false)),
        ("Tables", names(&outline.tables, false)),
        ("Decks", names(&outline.tables, true)),
        ("Rules", names(&outline.rules, false)),
    ]);
    callables.retain(|_, names| !names.is_empty());
    let (characters, counts) = (TrialCharacters::of(&filled), counts(&outline, &filled));
    let offer = AskingOffer::new(storage, open, &rules, &filled.call.what)?;
    Ok(Inputs {
        offer,
        inputs: filled.inputs,
        what: filled.call.what,
        characters,
        callables,
        counts,
    })
}

fn counts(outline: &Outline, filled: &FilledCall) -> Vec<String> {
    let mut counts = vec!["result".to_owned()];
    counts.extend(outline.stats.iter().map(|stat| stat.heading.name.clone()));
    let others = filled.call.characters.get(1..).unwrap_or_default();
    for condition in &outline.conditions {
        let name = &condition.heading.name;
        counts.push(format!("has {name}"));
        let fields = condition.fields.iter().filter(|field| !field.per);
        counts.extend(fields.map(|field| format!("{name}.{}", field.name)));
        if condition.fields.iter().any(|field| field.per) {
            counts.push(format!("count({name})"));
        }
        if !others.is_empty() && !condition.party {
            counts.push(format!("count(party, has {name})"));
        }
    }
    for other in others {
        let (name, own) =
            (other.name.replace(' ', "_"), outline.stats.iter().filter(|it| !it.party));
        counts.extend(own.map(|stat| format!("{name}.{}", stat.heading.name)));
    }
    let decks = outline.tables.iter().filter(|table| table.deck);
    counts.extend(decks.map(|deck| format!("count({})", deck.heading.name)));
    counts
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TestReport {
    #[serde(flatten)]
    result: TestResult,
    /// For each of its problems: pieces of the test, each with what came of it.
    found: Vec<Vec<(String, String)>>,
}

pub fn tests(storage: &dyn Storage, file: Edited) -> Result<Vec<TestReport>, Problems> {
    let piece = |label: &Label| {
        let written = label.source.as_ref()?.text.get(label.span.range())?;
        (!label.text.is_empty()).then(|| (clipped(written), label.text.clone()))
    };
    let report = |result: TestResult| {
        let found = result.problems.iter().map(|it| it.labels.iter().filter_map(piece).collect());
        TestReport { found: found.collect(), result }
    };
    Ok(crate::game::test(&file.selection(), &file.files(storage))?
        .into_iter()
        .map(report)
        .collect())
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct GraphRequest {
    #[serde(flatten)]
    form: DraftCall,
    #[serde(flatten)]
    progress: RollProgress,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Drawn {
    panels: Vec<Panel>,
    roll: Option<TrialRoll>,
    question: Option<TrialQuestion>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct TrialRoll {
    outcome: String,
    effects: Vec<Line>,
    why: Vec<String>,
}

/// The decision graph; with a seed, also that roll and its path, or the question that it stops at.
pub fn graph(
    storage: &dyn Storage,
    GraphRequest { form, progress: RollProgress { seed, answers } }: GraphRequest,
) -> Result<Drawn, Problems> {
    let rules = form.file.rules(storage)?;
    let (call, game) = (Call { answers, ..form.call(&rules)? }, Game::new(&rules));
    let unmarked = |question| {
        Ok(Drawn { panels: Picture::new(&rules, &call.what)?.to_panels()?, roll: None, question })
    };
    let Some(seed) = seed else { return unmarked(None) };
    let first = match game.clone().roll_or_ask(&call, &[], &mut Generator::new(seed), true)? {
        Ok(roll) => roll.calls.into_iter().next(),
        Err(asked) => return unmarked(Some(asked.into())),
    };
    let panels = Picture::of_roll(&game, &call, &mut Generator::new(seed))?.to_panels()?;
    let roll =
        first.map(|it| TrialRoll { outcome: it.outcome(), effects: it.effects, why: it.why });
    Ok(Drawn { panels, roll, question: None })
}
