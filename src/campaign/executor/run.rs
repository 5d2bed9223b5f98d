//! Running rules for an action, on only as much of the state as they turn out to ask about.
//!
//! A run starts with what its characters hold. If it asks about anything else that is held, that is
//! loaded too and the run starts again. So thousands of conditions cost nothing until they are
//! touched.

use super::dice::{DiceTray, Throwing};
use super::passing::EventDice;
use super::players_view::PlayersView;
use super::{Executor, Halt};
use crate::base::diagnostic::{Diagnostic, Problems};
use crate::base::limits;
use crate::base::source::{Sources, Span};
use crate::campaign::event::{Audience, Event, Moment, Occurrence};
use crate::campaign::loaded::{Changes, Chosen, Loaded};
use crate::campaign::reply::NeededAnswer;
use crate::campaign::state::{Identity, IndexedState, NO_ONE, Roster, SOMEONE};
use crate::engine::eval::{self, Held, HeldQuery, Machine, Step, Trace};
use crate::engine::graph::{Change, ConditionId, Function, modifier};
use crate::game::{Asked, Explained, Rules, Scripts, Summary, Wording};
use crate::language::compile::Body;

/// All that a character holds is loaded from the start if it is no more than this.
const FEW_HELD: usize = 16;
/// So is all that anyone holds.
const FEW_IN_ALL: usize = 64;
/// After this many fresh starts, everything is loaded.
const MOST_STARTS: usize = 4;

pub struct Run<'a> {
    pub loaded: Loaded<'a>,
    pub rules: &'a Rules,
    pub roster: &'a Roster,
    pub tray: DiceTray,
    pub clock: i64,
    /// Whether what it does is kept from the players.
    pub is_secret: bool,
    /// The places in the world of the variables that count as set, even to the value that they had.
    pub written: Vec<usize>,
    /// The characters all of whose conditions it needs.
    pub needs_all_of: Vec<usize>,
    /// A held condition that must be loaded: when it was gained, and its holder.
    needs_held: Option<(u64, usize)>,
    pub moments: Vec<Moment>,
    pub supplies: Supplies,
    pub gained: Vec<Held>,
    pub explanation: Option<Vec<Explained>>,
    /// With the names that a question about dice may use.
    throwers: &'a Roster,
    view: PlayersView<'a>,
}

/// What the runs of one action use up between them, besides the dice in its tray.
#[derive(Clone)]
pub struct Supplies {
    pub steps_left: i64,
    /// Those that no question has taken yet. One may be for one character alone.
    pub answers: Vec<(Option<usize>, bool)>,
    /// Whether a question with no answer is to be put to a person.
    pub asks: bool,
    /// Each answer that a question has had, and who was acting.
    pub answered: Vec<(usize, bool)>,
    pub event_dice: EventDice,
}

impl Supplies {
    pub fn new(seed: u64, answers: Vec<(Option<usize>, bool)>) -> Self {
        let (steps_left, event_dice) = (limits::STEPS, EventDice::new(seed));
        Self { steps_left, answers, asks: false, answered: Vec::new(), event_dice }
    }
}

/// What a run has come to, before the state has any of it.
pub struct Finished<T> {
    pub value: T,
    pub changes: Changes,
    /// What it would have ended, but only the players believe to be held.
    pub ended_beliefs: Vec<Identity>,
    pub moments: Vec<Moment>,
    explanation: Vec<Explained>,
}

/// What every run of one action shares.
pub struct Resources<'a> {
    pub tray: &'a mut DiceTray,
    pub supplies: &'a mut Supplies,
    pub explains: bool,
    /// Whether the players see what is asked of them.
    pub players: bool,
}

impl Executor<'_> {
    /// Has `work` run rules for `actors`, and makes what it does part of the state and the entry.
    pub(super) fn run<T>(
        &mut self,
        actors: &[usize],
        work: impl Fn(&mut Run) -> Result<T, Halt>,
    ) -> Result<T, Halt> {
        self.run_as(self.is_secret, actors, work)
    }

    pub(super) fn run_as<T>(
        &mut self,
        is_secret: bool,
        actors: &[usize],
        work: impl Fn(&mut Run) -> Result<T, Halt>,
    ) -> Result<T, Halt> {
        let resources = Resources {
            tray: &mut self.tray,
            supplies: &mut self.supplies,
            players: self.context.wants.players,
            explains: self.context.wants.explanation,
        };
        let finished = run_on(self.state, resources, is_secret, actors, work)?;
        self.done.entry.moments.extend(finished.moments);
        self.done.explanation.extend(finished.explanation);
        self.commit(finished.changes, finished.ended_beliefs, is_secret)?;
        Ok(finished.value)
    }
}

pub fn run_on<T>(
    state: &IndexedState,
    resources: Resources,
    is_secret: bool,
    actors: &[usize],
    work: impl Fn(&mut Run) -> Result<T, Halt>,
) -> Result<Finished<T>, Halt> {
    let roster = &*state.roster;
    let all_of =
        |place: usize| state.held_by(roster.key(place)).keys().map(move |&gained| (gained, place));
    let has_few = |place: &usize| state.held_by(roster.key(*place)).len() <= FEW_HELD;
    let (everyone, count) = (|| 0..=roster.nobody(), state.held_count());
    let mut chosen: Chosen = match count {
        ..=FEW_IN_ALL => everyone().flat_map(all_of).collect(),
        _ => actors.iter().copied().filter(has_few).flat_map(all_of).collect(),
    };
    let masked = (resources.players && !state.unrevealed.is_empty()).then(|| Roster {
        names: roster
            .names
            .iter()
            .zip(&roster.keys)
            .map(
                |(name, key)| {
                    if state.characters[key].secret { SOMEONE.into() } else { name.clone() }
                },
            )
            .collect(),
        ..roster.clone()
    });
    for start in 1.. {
        let may_start_again = chosen.len() < count;
        let tray = resources.tray.lend(may_start_again);
        let mut run = Run {
            loaded: Loaded::new(state, &chosen)?,
            rules: &state.rules,
            roster,
            tray,
            clock: state.clock,
            is_secret,
            written: Vec::new(),
            needs_all_of: Vec::new(),
            needs_held: None,
            moments: Vec::new(),
            supplies: resources.supplies.clone(),
            throwers: masked.as_ref().unwrap_or(roster),
            gained: Vec::new(),
            explanation: resources.explains.then(Vec::new),
            view: PlayersView::new(state),
        };
        run.loaded.state.queries = (may_start_again || state.has_secrets()).then(Default::default);
        let outcome = work(&mut run);
        let queries = Vec::from_iter(run.loaded.state.queries.take().unwrap_or_default());
        if may_start_again {
            let count = chosen.len();
            run.choose_asked_about(&queries, &mut chosen);
            chosen.extend(run.needs_held);
            chosen.extend(run.needs_all_of.iter().copied().flat_map(all_of));
            if chosen.len() > count {
                chosen.extend(everyone().filter(|_| start >= MOST_STARTS).flat_map(all_of));
                continue;
            }
        }
        let ended_beliefs = run.ended_beliefs(&queries);
        (*resources.tray, *resources.supplies) = (run.tray, run.supplies);
        let value =
            outcome.map_err(|halt| resources.tray.needed.take().map_or(halt, Halt::Needs))?;
        let changes = run.loaded.changes(run.clock, &run.gained, &run.written);
        return Ok(Finished {
            value,
            changes,
            ended_beliefs,
            moments: run.moments,
            explanation: run.explanation.unwrap_or_default(),
        });
    }
    unreachable!("everything is loaded after a few starts")
}

impl<'a> Run<'a> {
    /// Adds all that is held and that the queries ask about.
    fn choose_asked_about(&self, queries: &[HeldQuery], chosen: &mut Chosen) {
        let (state, roster) = (self.loaded.source, self.roster);
        let mut longest_wait = None;
        for query in queries {
            match *query {
                HeldQuery::Held { holder, .. } => {
                    chosen.extend(self.found(query).into_iter().map(|(_, gained)| (gained, holder)))
                }
                HeldQuery::Modifiers(holder) => {
                    for (condition, id) in
                        self.rules.program.conditions.values().zip((0..).map(ConditionId))
                    {
                        let holder = if condition.is_party { roster.nobody() } else { holder };
                        if id == modifier::CONDITION || !condition.gives.is_empty() {
                            chosen.extend(
                                state
                                    .instances(roster.key(holder), id)
                                    .map(|(_, gained)| (gained, holder)),
                            );
                        }
                    }
                }
                HeldQuery::Timers(seconds) => longest_wait = longest_wait.max(Some(seconds)),
            }
        }
        let due = state.timers().take_while(|(due, ..)| Some(due - state.clock) <= longest_wait);
        chosen.extend(due.map(|(_, owner, held)| (held.gained, roster.place_of(owner))));
    }

    /// Whether a query names this held condition.
    fn asks_about(&self, query: &HeldQuery, identity: &Identity) -> bool {
        let HeldQuery::Held { holder, condition, keys, .. } = query else { return false };
        let declared = || self.rules.program.condition(*condition).keys().zip(&identity.keys);
        identity.condition == *condition
            && identity.owner == self.roster.key(*holder)
            && keys.iter().all(|&(slot, value)| {
                declared().any(|((own, kind), key)| {
                    own == slot && self.loaded.stored_value(kind, value).as_key() == *key
                })
            })
    }

    /// What the state has that a query names, with when each was gained.
    fn found(&self, query: &HeldQuery) -> Vec<(Identity, u64)> {
        let HeldQuery::Held { holder, condition, keys, .. } = query else { return Vec::new() };
        let (state, owner) = (self.loaded.source, self.roster.key(*holder));
        let key_at = |(slot, kind)| {
            let (_, value) = keys.iter().find(|(given, _)| *given == slot)?;
            Some(self.loaded.stored_value(kind, *value).as_key())
        };
        if let Some(keys) = self.rules.program.condition(*condition).keys().map(key_at).collect() {
            let identity = Identity { owner: owner.into(), condition: *condition, keys };
            return Vec::from_iter(
                state.find(&identity).map(|held| held.gained).map(|gained| (identity, gained)),
            );
        }
        let named = state
            .instances(owner, *condition)
            .filter(|(identity, _)| self.asks_about(query, identity));
        named.map(|(identity, gained)| (identity.clone(), gained)).collect()
    }

    fn ended_beliefs(&self, queries: &[HeldQuery]) -> Vec<Identity> {
        let (state, mut ended_beliefs) = (self.loaded.source, Vec::new());
        for (_, identity, _) in state.believed_held() {
            let would_change = |query: &HeldQuery| {
                matches!(query, HeldQuery::Held { to_change: true, .. })
                    && self.asks_about(query, &identity)
            };
            if state.find(&identity).is_none() && queries.iter().any(would_change) {
                ended_beliefs.push(identity);
            }
        }
        ended_beliefs
    }

    /// Has this held condition loaded, if it is not.
    pub fn ask_about(&mut self, identity: &Identity) {
        let found = self.loaded.source.find(identity);
        self.needs_held = found.map(|held| (held.gained, self.roster.place_of(&identity.owner)));
    }

    /// Compiles what `write` makes of some typed text.
    pub fn compile<T>(
        &mut self,
        typed: &str,
        write: impl FnOnce(&mut Body, Span) -> T,
    ) -> Result<(Script, T), Problems> {
        let mut scripts = Scripts::new(self.rules, &mut self.loaded.state.heap);
        let (span, mut made) = (scripts.add(typed), None);
        let function = scripts.function(Vec::new(), |body| made = Some(write(body, span)));
        Ok((Script { function, sources: scripts.finish()? }, made.expect("the body is written")))
    }

    /// Has `work` use the machine as a character. Its error names whoever was acting.
    pub fn as_character<T>(
        &mut self,
        character: usize,
        work: impl FnOnce(&mut Machine, &mut Throwing) -> Result<T, Diagnostic>,
    ) -> Result<T, Diagnostic> {
        let (supplies, answers) = (&mut self.supplies, &mut self.loaded.state.answers);
        (answers.given, answers.must_be_given) =
            (std::mem::take(&mut supplies.answers), supplies.asks);
        let mut machine =
            Machine { steps_left: supplies.steps_left, ..self.loaded.machine(character) };
        let outcome = work(&mut machine, &mut Throwing(&mut self.tray, self.throwers));
        supplies.steps_left = machine.steps_left;
        supplies.answers = std::mem::take(&mut machine.state.answers.given);
        outcome.map_err(|mut problem| {
            if let Some(name) = self.roster.names.get(machine.actor) {
                problem.message = format!("{name}: {}", problem.message);
            }
            // The mistake is in the die that was typed, not in the rule that called for it.
            if self.tray.refused { problem.unplaced() } else { problem }
        })
    }

    /// Why a run ended after these steps: for want of an answer, or else for `problem`.
    pub fn halt(&mut self, problem: Diagnostic, steps: &[Step]) -> Halt {
        let Some(query) = self.loaded.state.answers.unanswered.take() else {
            return problem.into();
        };
        let Asked { question, character, dice, .. } =
            Asked::of(&query, query.usual, steps, &self.roster.names);
        let (usual, clock_seconds, version) = (query.usual, Some(self.clock), String::new());
        Halt::NeedsAnswer(NeededAnswer { question, usual, character, dice, clock_seconds, version })
    }

    /// Calls a function as a character, and gives its steps and its first result.
    pub fn call(
        &mut self,
        function: &Function,
        arguments: &[i64],
        sources: &Sources,
        character: usize,
    ) -> Result<(Vec<Step>, i64), Halt> {
        let mut trace = Trace::default();
        let result = self.as_character(character, |machine, dice| {
            match machine.start(function, arguments, dice, &mut trace) {
                Ok(results) => Ok(results.first().copied().unwrap_or_default()),
                Err(fault) => Err(fault.located(sources)),
            }
        });
        let result = result.map_err(|problem| self.halt(problem, &trace.steps))?;
        self.watch(&trace.steps, sources);
        Ok((trace.steps, result))
    }

    /// Takes note of what some steps gained and answered, and explains them if that is wanted.
    pub fn watch(&mut self, steps: &[Step], sources: &Sources) {
        self.gained.extend(gained_in(steps));
        self.supplies.answered.extend(answered_in(steps));
        if let Some(explanation) = &mut self.explanation {
            explanation.extend(Wording { rules: self.rules, sources }.explain(steps));
        }
    }

    pub fn summary(&self, steps: &[Step], sources: &Sources, character: usize) -> Summary {
        Summary::of(steps, Wording { rules: self.rules, sources }, &self.roster.names, character)
    }

    /// Runs a script for a character, and gives what came of it.
    pub fn summary_of(&mut self, script: &Script, character: usize) -> Result<Summary, Halt> {
        let (steps, _) = self.call(&script.function, &[], &script.sources, character)?;
        Ok(self.summary(&steps, &script.sources, character))
    }

    /// Adds a moment of the events in `first` and then those of `summary`.
    pub fn tell(
        &mut self,
        character: usize,
        first: Vec<Occurrence>,
        summary: Summary,
    ) -> Result<(), Diagnostic> {
        let mut events = first;
        for finding in summary.findings {
            let program = &self.rules.program;
            let other = match finding.held.last() {
                Some(held) if program.condition(held.condition).is_party => Some(NO_ONE.into()),
                _ if finding.character == character => None,
                _ => Some(self.roster.id(finding.character).into()),
            };
            if self.is_secret {
                events.push(Occurrence {
                    event: Event::Effect(finding.effect),
                    seen_by: Audience::Gm,
                    other,
                });
            } else {
                self.view.add(finding, other, &self.loaded, &mut events)?;
            }
        }
        let character = self.roster.id(character).into();
        self.moments.push(Moment {
            clock: self.clock,
            character,
            events,
            dice: summary.dice,
            why: summary.why,
            ..Moment::default()
        });
        Ok(())
    }

    /// The same for what happened by itself, which is left out if nothing came of it.
    pub fn tell_if_any(&mut self, character: usize, summary: Summary) -> Result<(), Diagnostic> {
        if summary.findings.is_empty() && summary.why.is_empty() {
            return Ok(());
        }
        self.tell(character, Vec::new(), summary)
    }

    /// The same for something that was asked for, which says so if nothing comes of it.
    pub fn tell_outcome(&mut self, character: usize, summary: Summary) -> Result<(), Diagnostic> {
        if summary.findings.is_empty() {
            return self.tell(
                character,
                vec![Event::NothingChanged.seen_by(Audience::Gm)],
                Summary::default(),
            );
        }
        self.tell(character, Vec::new(), summary)
    }
}

pub fn gained_in(steps: &[Step]) -> impl Iterator<Item = Held> {
    steps.iter().filter_map(|step| match &step.event {
        eval::Event::Condition(Change::Gained, seen) => Some(seen.held.clone()),
        _ => None,
    })
}

pub fn answered_in(steps: &[Step]) -> impl Iterator<Item = (usize, bool)> {
    steps.iter().filter_map(|step| match &step.event {
        eval::Event::Asked { query, answer } => Some((query.character, *answer)),
        _ => None,
    })
}

/// Typed text, compiled.
pub struct Script {
    pub function: Function,
    pub sources: Sources,
}
