//! Odds, simulation and comparison from the characters' present state. Nothing is changed.

use serde::{Serialize, Serializer};

use super::command::{OddsQuery, Verb, Who};
use super::loaded::Loaded;
use super::state::{CampaignState, IndexedState};
use crate::analysis::chart::{Chart, Comparison, Format, Progress, Sampling};
use crate::analysis::odds::{Question, SharedBudget};
use crate::base::diagnostic::{Diagnostic, Problems};
use crate::base::limits;
use crate::base::source::Files;
use crate::game::{Call, Game, Rules};
use crate::language::check::load::Selection;

/// A chart for each character asked about. In JSON, one stands alone and several are `characters`.
#[derive(Clone, Debug)]
pub struct Forecast {
    /// In the order named.
    pub charts: Vec<Chart>,
    /// For `diff`, in place of the charts.
    pub comparisons: Vec<Comparison>,
    /// How they were asked for.
    pub format: Format,
}

impl Serialize for Forecast {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match (&self.charts[..], &self.comparisons[..]) {
            ([only], _) => only.serialize(serializer),
            (_, [only]) => only.serialize(serializer),
            (charts, []) => serializer.collect_map([("characters", charts)]),
            (_, comparisons) => serializer.collect_map([("characters", comparisons)]),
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

/// The game of the character at `place`, if the campaign as it stands were played under `rules`.
pub fn game_under(state: &IndexedState, rules: &Rules, place: usize) -> Result<Game, Diagnostic> {
    let state = IndexedState::new(CampaignState::clone(state), rules.clone());
    let mut loaded = Loaded::whole(&state)?;
    loaded.join_all()?;
    Ok(Game { rules: rules.clone(), state: loaded.state, character: place })
}

/// Other rules, with the parts that the campaign has swapped if they fit, so that those are no
/// difference between the two.
fn load_variant(
    state: &IndexedState,
    name: &str,
    files: &dyn Files,
) -> Result<(Selection, Rules), Problems> {
    let alike = Selection { rules: name.into(), ..state.in_force().selection.clone() };
    match Rules::load(&alike, files) {
        Ok(rules) => Ok((alike, rules)),
        Err(_) => Ok((Selection::new(name), Rules::load(&Selection::new(name), files)?)),
    }
}

/// A question with its own copy of the characters, so that the campaign is free while it is worked
/// out.
#[derive(Debug)]
pub struct PendingForecast {
    games: Vec<(Option<String>, Game)>,
    /// For `diff`: the two sets of rules, and a game under the second.
    variant: Option<([Selection; 2], Game)>,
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
        files: &dyn Files,
    ) -> Result<Self, Problems> {
        let format = match query.format {
            Some(format) if json && format != Format::Json => {
                return Err(Verb::Odds.misused("takes `--json` or `--format`, not both").into());
            }
            Some(format) => format,
            None if json => Format::Json,
            None => Format::Text,
        };
        let mut games = games(state, &query.call.who)?;
        let mut together = None;
        if query.together {
            together = Some(games.iter().filter_map(|(name, _)| name.clone()).collect());
            games.truncate(1);
            if games[0].0.is_none() {
                return Err(Verb::Odds
                    .misused("needs `party` or some names for `--together`")
                    .into());
            }
        }
        let mut variant = None;
        if let Some(name) = &query.variant {
            if query.simulate.is_some() {
                return Err(Verb::Diff.misused("is exact, and takes no trials").into());
            }
            let (selection, rules) = load_variant(state, name, files)?;
            let selections = [state.in_force().selection.clone(), selection];
            variant = Some((selections, game_under(state, &rules, 0)?));
        }
        Ok(Self {
            games,
            variant,
            question: Question {
                call: Call { holding: query.holding, ..query.call.for_one() },
                of: query.of,
                together,
                until: query.until,
                within: query.within,
                given: query.given,
                times_over: query.times_over,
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
        let (mut charts, mut comparisons) = (Vec::new(), Vec::new());
        let (shared, mut room) = (&mut SharedBudget::new(self.games.len()), limits::OUTCOME_BYTES);
        for (name, game) in &self.games {
            // The title names all who roll together.
            let character = if self.question.together.is_some() { None } else { name.clone() };
            if let Some((rules, variant)) = &self.variant {
                let variant = Game { character: game.character, ..variant.clone() };
                let comparison =
                    Comparison::within([game, &variant], rules.clone(), &self.question, shared)
                        .map_err(|why| why.into_problems(|| "Narrow it with `--of`.".into()))?;
                if let Some(error) = comparison.only_error() {
                    return Err(
                        Diagnostic::error(format!("Every roll fails under both: {error}")).into()
                    );
                }
                comparisons.push(Comparison { character, ..comparison });
                continue;
            }
            let chart = match self.sampling {
                Some(how) => {
                    Chart::simulated_within(game, &self.question, how, &progress, &mut room)?
                }
                None => Chart::exact_within(game, &self.question, self.format.fractions(), shared)
                    .map_err(|why| why.into_problems(|| self.advice.clone()))?,
            };
            charts.push(Chart { character, ..chart });
        }
        Ok(Forecast { charts, comparisons, format: self.format })
    }
}
