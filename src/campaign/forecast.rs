//! Odds and simulation from the characters' present state. Nothing is changed.

use serde::{Serialize, Serializer};

use super::cast::Cast;
use super::table::Table;
use super::{Action, Ledger};
use crate::analysis::chart::{Chart, Format, Progress, Sampling};
use crate::analysis::odds::Question;
use crate::base::diagnostic::{Diagnostic, Problems};
use crate::game::{Game, Rules};

/// A chart for each character asked about. In JSON, one stands alone and several are `characters`.
#[derive(Clone, Debug)]
pub struct Forecast {
    /// In the order named.
    pub charts: Vec<Chart>,
    /// How they were asked for.
    pub format: Format,
}

impl Serialize for Forecast {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.charts[..] {
            [only] => only.serialize(serializer),
            charts => serializer.collect_map([("characters", charts)]),
        }
    }
}

/// A game for each of `who`, with their name; with no name, one for nobody.
pub fn games(
    ledger: &Ledger,
    rules: &Rules,
    who: &[String],
) -> Result<Vec<(Option<String>, Game)>, Diagnostic> {
    let Table { mut state, names, .. } = Table::wake(ledger, rules)?;
    let Cast { mut characters, dice } = Cast::parse(who, &names)?;
    if !dice.is_empty() {
        return Err(Diagnostic::error("Odds take no dice")
            .help("Give the name alone, or `roll` with those dice."));
    }
    if characters.is_empty() {
        state.world.add_character(&rules.program);
        characters.push(names.len());
    }
    let game = |character| Game { rules: rules.clone(), state: state.clone(), character };
    Ok(characters
        .into_iter()
        .map(|character| (names.get(character).cloned(), game(character)))
        .collect())
}

impl Forecast {
    /// `seed` is for a simulation that names none.
    pub(crate) fn of(
        action: &Action,
        json: bool,
        (ledger, rules, seed): (&Ledger, &Rules, u64),
        progress: Progress,
    ) -> Result<Self, Problems> {
        let format = match action.flag("--format").last() {
            None if json => Format::Json,
            Some("json") => Format::Json,
            Some(_) if json => {
                return Err(action.usage.misused("takes `--json` or `--format`, not both").into());
            }
            None | Some("text") => Format::Text,
            Some("csv") => Format::Csv,
            Some("svg") => Format::Svg,
            Some(_) => {
                return Err(action
                    .usage
                    .misused("has the formats `text`, `csv`, `svg` and `json`")
                    .into());
            }
        };
        let action = action.knowing(&ledger.names(), rules);
        let (call, who) = action.call(rules, &ledger.names())?;
        let question = Question { call, of: action.flag("--of").map(String::from).collect() };
        let how = Sampling {
            trials: action.number("--trials")?,
            seed: action.number("--seed")?.unwrap_or(seed),
            threads: action.number("--threads")?.unwrap_or(0),
        };
        let advice =
            || format!("Simulate it:\nsimulate{}", &action.line()[action.words[0].len()..]);
        let games = games(ledger, rules, who)?;
        let progress = |more, total: u64| progress(more, total.saturating_mul(games.len() as u64));
        let charts = games.iter().map(|(name, game)| {
            let chart = match action.usage.name {
                "odds" => Chart::exact(game, &question, format.fractions())
                    .map_err(|why| why.into_problems(advice)),
                _ => Chart::simulated(game, &question, how, &progress),
            };
            Ok(Chart { character: name.clone(), ..chart? })
        });
        Ok(Self { charts: charts.collect::<Result<_, Problems>>()?, format })
    }
}
