//! Odds and simulation from the characters' present state. Nothing is changed.

use serde::{Serialize, Serializer};

use super::command::{OddsQuery, Verb, Who};
use super::loaded::Loaded;
use super::state::IndexedState;
use crate::analysis::chart::{Chart, Format, Progress, Sampling};
use crate::analysis::odds::Question;
use crate::base::diagnostic::{Diagnostic, Problems};
use crate::game::{Call, Game};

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
pub fn games(state: &IndexedState, who: &Who) -> Result<Vec<(Option<String>, Game)>, Diagnostic> {
    let (loaded, mut places) = (Loaded::whole(state)?, who.places(&state.roster)?);
    if places.is_empty() {
        places.push(state.roster.nobody());
    }
    let game =
        |character| Game { rules: state.rules.clone(), state: loaded.state.clone(), character };
    Ok(places
        .into_iter()
        .map(|place| (state.roster.names.get(place).cloned(), game(place)))
        .collect())
}

/// A question with its own copy of the characters, so that the campaign is free while it is worked
/// out.
#[derive(Debug)]
pub struct PendingForecast {
    games: Vec<(Option<String>, Game)>,
    question: Question,
    sampling: Option<Sampling>,
    format: Format,
    /// What to do if there are too many possibilities.
    advice: String,
}

impl PendingForecast {
    /// `seed` is for a simulation that names none.
    pub(super) fn new(
        state: &IndexedState,
        query: OddsQuery,
        json: bool,
        seed: u64,
        advice: String,
    ) -> Result<Self, Diagnostic> {
        let format = match query.format {
            Some(format) if json && format != Format::Json => {
                return Err(Verb::Odds.misused("takes `--json` or `--format`, not both"));
            }
            Some(format) => format,
            None if json => Format::Json,
            None => Format::Text,
        };
        Ok(Self {
            games: games(state, &query.call.who)?,
            question: Question {
                call: Call { holding: query.holding, ..query.call.for_one() },
                of: query.of,
            },
            sampling: query.simulate.map(|how| how.with_seed(how.seed.unwrap_or(seed))),
            format,
            advice,
        })
    }

    /// Works it out, telling `progress` of a simulation's trials.
    pub fn run(&self, progress: Progress) -> Result<Forecast, Problems> {
        let progress =
            |more, total: u64| progress(more, total.saturating_mul(self.games.len() as u64));
        let mut charts = Vec::new();
        for (name, game) in &self.games {
            let chart = match self.sampling {
                Some(how) => Chart::simulated(game, &self.question, how, &progress)?,
                None => Chart::exact(game, &self.question, self.format.fractions())
                    .map_err(|why| why.into_problems(|| self.advice.clone()))?,
            };
            charts.push(Chart { character: name.clone(), ..chart });
        }
        Ok(Forecast { charts, format: self.format })
    }
}
