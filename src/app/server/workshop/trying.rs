//! Trying the edited rules: what can be asked of them, their tests, and a roll through their graph.

use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::json;

use super::Edited;
use crate::analysis::diagram::Picture;
use crate::app::server::{Answer, Site, json};
use crate::outline::Callable;
use crate::{Call, Diagnostic, Game, Generator, Problems, Rules};

/// A call as the page's form has it. The text may have changed since the form was drawn.
#[derive(Deserialize)]
pub struct Form {
    #[serde(flatten)]
    pub file: Edited,
    #[serde(default)]
    what: String,
    #[serde(default)]
    values: IndexMap<String, String>,
}

impl Form {
    /// The first check stands in for one that is gone, and a sample for a value that is needed but not given.
    pub fn call(&self, rules: &Rules) -> Result<Call, Problems> {
        let chosen = rules.callable(&self.what).ok().map(|callable| callable.name.clone());
        let what = chosen
            .or_else(|| Some(rules.example()?.what))
            .ok_or_else(|| Diagnostic::error(rules.offer()))?;
        let values = rules.inputs(&what)?.into_iter().filter_map(|input| {
            let given =
                self.values.get(&input.name).filter(|value| !value.trim().is_empty()).cloned();
            Some((input.name, given.or(input.required.then_some(input.usual))?))
        });
        Ok(Call { values: values.collect(), ..Call::new(what) })
    }
}

/// All that the form is drawn from.
pub fn inputs(site: &Site, body: &str) -> Answer {
    json(body, |form: Form| {
        let rules = form.file.rules(site)?;
        let (what, outline) = (form.call(&rules)?.what, rules.outline());
        let names = |all: &[Callable]| Vec::from_iter(all.iter().map(|it| it.heading.name.clone()));
        let stats = outline.stats.iter().map(|stat| stat.heading.name.clone());
        let held = outline.conditions.iter().flat_map(|condition| {
            let name = &condition.heading.name;
            let fields = condition.fields.iter().filter(|field| !field.per);
            [format!("has {name}")]
                .into_iter()
                .chain(fields.map(move |field| format!("{name}.{}", field.name)))
        });
        Ok(json!({
            "inputs": rules.inputs(&what)?,
            "what": what,
            "callables": { "Checks": names(&outline.checks), "Tables": names(&outline.tables), "Rules": names(&outline.rules) },
            "counts": Vec::from_iter(["result".into()].into_iter().chain(stats).chain(held)),
        }))
    })
}

pub fn tests(site: &Site, body: &str) -> Answer {
    json(body, |file: Edited| crate::test(&file.selection(), &file.files(site)))
}

/// The decision graph; with a seed, also that roll and its path.
pub fn graph(site: &Site, body: &str) -> Answer {
    #[derive(Deserialize)]
    struct Asked {
        #[serde(flatten)]
        form: Form,
        seed: Option<u64>,
    }
    json(body, |Asked { form, seed }| {
        let rules = form.file.rules(site)?;
        let (call, mut game) = (form.call(&rules)?, Game::new(&rules));
        let Some(seed) = seed else {
            return Ok(json!({ "panels": Picture::new(&rules, &call.what)?.to_panels()? }));
        };
        let panels = Picture::of_roll(&game, &call, &mut Generator::new(seed))?.to_panels()?;
        let roll = game.roll(&call, &mut Generator::new(seed))?;
        let account = roll
            .calls
            .first()
            .map(|it| json!({ "outcome": it.outcome(), "effects": it.effects, "why": it.why }));
        Ok(json!({ "panels": panels, "roll": account }))
    })
}
