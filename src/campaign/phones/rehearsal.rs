//! Trying an action on a copy of the present, to learn what it would ask.

use crate::base::diagnostic::Problems;
use crate::base::words::spoken;
use crate::campaign::command::{Action, ActionKind, Answer};
use crate::campaign::executor::{self, Context, Halt, Performed, Wants};
use crate::campaign::reply::{NeededAnswer, NeededDice};
use crate::campaign::state::{IndexedState, NO_ONE};
use crate::engine::dice::Entry;
use crate::engine::graph::CallableKind;

/// An action, and a copy of all that its outcome depends on.
pub struct Rehearsal {
    /// With its short forms in full.
    pub action: Action,
    /// That of the campaign which was copied.
    pub version: String,
    pub(in crate::campaign) state: IndexedState,
    pub(in crate::campaign) seed: u64,
    pub(in crate::campaign) entry: i64,
    pub(in crate::campaign) turn: i64,
}

/// What an action cannot go on without.
pub enum Lack {
    Dice(NeededDice),
    Answer(NeededAnswer),
}

/// What an action comes to if nobody is asked.
pub struct Survey {
    /// The kind of die that each of the party throws first, each kind once.
    pub first_dice: Vec<String>,
    /// Those who may have to roll for the timer of a hidden or secret condition.
    pub with_hidden_timers: Vec<String>,
}

impl Rehearsal {
    /// As the GM would type it.
    pub fn line(&self) -> String {
        self.action.line(&self.state.rules)
    }

    /// The name of the check that is rolled. Any other words of a roll may hold a DC.
    pub fn check(&self) -> Option<String> {
        let ActionKind::Roll(call) = &self.action.kind else { return None };
        let callable = self.state.rules.callable(&call.what).ok()?;
        (callable.kind == CallableKind::Check).then(|| self.masked(&spoken(&callable.name)))
    }

    /// The id of one of the party.
    pub fn id_of(&self, name: &str) -> Option<&str> {
        let roster = &self.state.roster;
        let place = roster.names[..roster.party].iter().position(|known| known == name)?;
        Some(roster.id(place))
    }

    /// Without the names of hidden NPCs.
    pub fn masked(&self, text: &str) -> String {
        self.state.unrevealed.masked(text)
    }

    /// What is still lacking, given these.
    pub fn lack(&mut self, answers: &[Answer], choices: &[bool]) -> Result<Option<Lack>, Problems> {
        let wants = Wants { answers: Some(answers), choices: Some(choices), ..Wants::default() };
        match self.perform(wants) {
            Ok(_) => Ok(None),
            Err(Halt::Needs(dice)) => Ok(Some(Lack::Dice(dice))),
            Err(Halt::NeedsAnswer(question)) => Ok(Some(Lack::Answer(question))),
            Err(Halt::Failed(problems)) => Err(problems),
        }
    }

    pub fn survey(&mut self) -> Result<Survey, Problems> {
        let (done, end) = match self.perform(Wants::default()) {
            Ok(done) => done,
            Err(Halt::Failed(problems)) => return Err(problems),
            Err(Halt::Needs(_) | Halt::NeedsAnswer(_)) => unreachable!("nobody is asked"),
        };
        let (state, roster) = (&self.state, &self.state.roster);
        let mut survey = Survey { first_dice: Vec::new(), with_hidden_timers: Vec::new() };
        for id in &roster.ids[..roster.party] {
            let Some(thrown) = done.dice.thrown.get(id) else { continue };
            let Some(dice) = Entry::parse(thrown)?.first().and_then(|it| it.dice) else { continue };
            let die = dice.plain_die().to_string();
            if !survey.first_dice.contains(&die) {
                survey.first_dice.push(die);
            }
        }
        for (_, owner, held) in state.timers().take_while(|(due, ..)| *due <= end) {
            if held.secret || !state.is_shown(owner, held) {
                let holders = match owner {
                    NO_ONE => &roster.ids[..],
                    _ => std::slice::from_ref(&roster.ids[roster.place_of(owner)]),
                };
                survey.with_hidden_timers.extend_from_slice(holders);
            }
        }
        // One character's secret may make another roll.
        survey.with_hidden_timers.extend(done.dice.secret.into_keys());
        Ok(survey)
    }

    /// Carries it out and takes it back. Gives also the clock that it ended on.
    fn perform(&mut self, wants: Wants) -> Result<(Performed, i64), Halt> {
        let Self { seed, entry, turn, .. } = *self;
        let given = &self.action.dice;
        let context = Context { seed, entry, turn, earlier: None, given, is_replay: false, wants };
        let mut done = executor::perform(&mut self.state, &self.action, &context)?;
        let end = self.state.clock;
        self.state.apply(std::mem::take(&mut done.back));
        Ok((done, end))
    }
}
