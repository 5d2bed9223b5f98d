//! Rules and dice, for the package. Options, answers and what is thrown are JSON.

use wasm_bindgen::prelude::*;

use crate::app::wasm::library::{self, LoadOptions, from_json};
use crate::app::wasm::outcome::to_json;
use crate::base::diagnostic::Problems;
use crate::game;

fn thrown(problems: impl Into<Problems>) -> String {
    to_json(Err::<(), _>(problems.into()))
}

/// Rules that have been loaded.
#[wasm_bindgen]
pub struct LoadedRules(game::Rules);

#[wasm_bindgen]
impl LoadedRules {
    /// Loads a bundled ruleset, or one of the options' files.
    #[wasm_bindgen(constructor)]
    pub fn new(rules: &str, options: &str) -> Result<Self, String> {
        let (selection, files) = from_json::<LoadOptions>(options).map_err(thrown)?.split(rules);
        game::Rules::load(&selection, &files).map(Self).map_err(thrown)
    }

    /// Rolls for a new character.
    pub fn roll(&self, what: &str, options: &str, seed: u64) -> String {
        let options = from_json(options).map_err(Problems::from);
        to_json(options.and_then(|options| library::roll(&self.0, what, options, seed)))
    }

    /// Exact odds for a new character.
    pub fn odds(&self, what: &str, options: &str) -> String {
        let options = from_json(options).map_err(Problems::from);
        to_json(options.and_then(|options| library::odds(&self.0, what, options)))
    }
}

/// Every mistake and warning in the rules.
#[wasm_bindgen]
pub fn lint(rules: &str, options: &str) -> String {
    let options = from_json::<LoadOptions>(options).map_err(Problems::from);
    to_json(options.map(|options| {
        let (selection, files) = options.split(rules);
        game::lint(&selection, &files)
    }))
}

/// Dice that are parsed once.
#[wasm_bindgen]
pub struct ParsedDice(library::ParsedDice);

#[wasm_bindgen]
impl ParsedDice {
    /// Parses an expression such as `4d6kh3+2`.
    #[wasm_bindgen(constructor)]
    pub fn new(expression: &str, seed: u64) -> Result<Self, String> {
        library::ParsedDice::new(expression, seed).map(Self).map_err(thrown)
    }

    /// The total of the next roll.
    pub fn roll(&mut self) -> Result<f64, String> {
        self.0.roll().map(|total| total as f64).map_err(thrown)
    }
}
