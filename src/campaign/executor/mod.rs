//! The one executor of the actions that change characters or the clock.

mod characters;
mod dice;
mod holding;
mod players_view;
mod revealing;
mod rolling;
mod run;
mod secrets;
mod waiting;

use std::sync::Arc;

pub use dice::DiceRecord;

use super::command::{Action, ActionKind, Answer, GivenDice, Verb};
use super::event::{Audience, Entry, Event, Moment, Occurrence};
use super::reply::{CharacterRoll, NeededDice};
use super::state::{IndexedState, Patch, Roster};
use crate::base::diagnostic::{Diagnostic, Problems};
use crate::base::limits;
use crate::engine::dice::Generator;
use crate::game::Explained;
use dice::DiceTray;

/// What an action's outcome depends on, besides the state.
pub struct Context<'a> {
    /// The campaign's seed, the entry that the action will be and the turn that makes it choose its
    /// dice.
    pub seed: u64,
    pub entry: i64,
    pub turn: i64,
    /// The dice that the entry has had, if it has run before.
    pub earlier: Option<&'a DiceRecord>,
    /// The dice that are given now, and so are not among those.
    pub given: &'a GivenDice,
    /// Whether it is an entry running again as it was, which newer checks must not refuse.
    pub is_replay: bool,
    pub wants: Wants<'a>,
}

/// What the one who asks can see, wants to be told, and has answered.
#[derive(Clone, Copy, Default)]
pub struct Wants<'a> {
    pub players: bool,
    pub details: bool,
    pub explanation: bool,
    /// `None` if nobody can be asked for dice.
    pub answers: Option<&'a [Answer]>,
}

/// What came of an action.
#[derive(Default)]
pub struct Performed {
    /// With its moments and names.
    pub entry: Entry,
    /// Takes the action back.
    pub back: Patch,
    pub dice: DiceRecord,
    pub rolls: Vec<CharacterRoll>,
    pub unused_dice: Vec<String>,
    pub explanation: Vec<Explained>,
    /// The action to run it again by, where the one given would come to mean something else.
    pub again: Option<ActionKind>,
}

/// Why an action did not finish. It has changed nothing.
pub enum Halt {
    Failed(Problems),
    Needs(NeededDice),
}

impl<T: Into<Problems>> From<T> for Halt {
    fn from(problems: T) -> Self {
        Halt::Failed(problems.into())
    }
}

struct Executor<'a> {
    state: &'a mut IndexedState,
    context: &'a Context<'a>,
    is_secret: bool,
    /// Of the dice that are rolled here.
    seed: u64,
    tray: DiceTray,
    /// One budget for the whole action.
    steps_left: i64,
    done: Performed,
}

/// Carries out any action but a change of rules.
pub fn perform(
    state: &mut IndexedState,
    action: &Action,
    context: &Context,
) -> Result<Performed, Halt> {
    let verb = action.kind.verb();
    if action.secret && !verb.takes_secret() {
        return Err(verb.misused("cannot be secret").into());
    }
    if action.dice != GivenDice::default() && verb.flag("dice").is_none() && verb != Verb::Set {
        return Err(verb.misused("takes no dice").into());
    }
    let derived = || Generator::derive(context.seed, [context.turn as u64, context.entry as u64]);
    let (seed, roster) = (context.given.seed.unwrap_or_else(derived), state.roster.clone());
    let mut tray = DiceTray::new(&roster, context, Generator::new(seed))?;
    let mut attempt = |tray: DiceTray, keeps: bool| {
        let (is_secret, steps_left, done) = (action.secret, limits::STEPS, Performed::default());
        let mut executor = Executor { state, context, is_secret, seed, tray, steps_left, done };
        let outcome = executor.dispatch(&action.kind);
        if outcome.is_err() || !keeps {
            executor.state.apply(std::mem::take(&mut executor.done.back));
        } else {
            executor.finish(&roster);
        }
        (outcome.map(|()| executor.done), executor.tray)
    };
    tray.choose_readings(&roster, |tray| attempt(tray, false).1)?;
    attempt(tray, true).0
}

impl Executor<'_> {
    fn dispatch(&mut self, kind: &ActionKind) -> Result<(), Halt> {
        match kind {
            ActionKind::Add { name, stats, npc } => self.add(name, stats, *npc),
            ActionKind::Set { who, values } => self.set(who, values),
            ActionKind::Option { values } => self.set_options(values),
            ActionKind::Rename { name, to } => self.rename(name, to),
            ActionKind::Remove { who } => self.remove(who),
            ActionKind::Roll(call) => self.roll(call),
            ActionKind::Bonus { who, label, modifier, time } => {
                self.bonus(who, label, modifier, time)
            }
            ActionKind::Drop { who, label } => self.drop_modifier(who, label),
            ActionKind::Gain(holding) => self.gain(holding),
            ActionKind::Lose(holding) => self.lose(holding),
            ActionKind::Wait { time } => self.wait(time.as_deref()),
            ActionKind::Reveal { who, what } => self.reveal(who, what.as_deref()),
            ActionKind::Note { text } if text.trim().is_empty() => {
                Err(Verb::Note.misused("needs some text").into())
            }
            ActionKind::Note { .. } => Ok(()),
            ActionKind::With { .. } | ActionKind::Without { .. } | ActionKind::Reload { .. } => {
                Err(Diagnostic::error("A change of rules needs their files").into())
            }
        }
    }

    fn roster(&self) -> Arc<Roster> {
        self.state.roster.clone()
    }

    /// The places of `who`, of whom there must be some.
    fn someone(&self, who: &super::Who, verb: Verb) -> Result<Vec<usize>, Diagnostic> {
        let places = who.places(&self.state.roster)?;
        if places.is_empty() { Err(verb.misused("needs a name")) } else { Ok(places) }
    }

    fn apply(&mut self, patch: Patch) {
        let back = self.state.apply(patch);
        self.done.back.also_undo(back);
    }

    /// Adds a moment at the present time. `character` is an id.
    fn tell(&mut self, character: &str, events: Vec<Occurrence>) {
        let moment = Moment {
            clock: self.state.clock,
            character: character.into(),
            events,
            ..Moment::default()
        };
        self.done.entry.moments.push(moment);
    }

    /// Completes the entry. `before` is the roster that the action began with.
    fn finish(&mut self, before: &Roster) {
        self.done.unused_dice = self.tray.unused(before);
        if !self.done.unused_dice.is_empty() {
            self.tell(
                "",
                vec![Event::UnusedDice(self.done.unused_dice.clone()).seen_by(Audience::Gm)],
            );
        }
        self.done.dice = self.tray.record();
        let Performed { entry, back, .. } = &mut self.done;
        let character = |id: &str| {
            let key_in = |roster: &Roster| {
                Some(roster.key(roster.ids.iter().position(|known| known == id)?).to_owned())
            };
            let present = key_in(&self.state.roster).map(|key| &self.state.characters[&key]);
            present.or_else(|| back.characters.get(&key_in(before)?)?.as_ref())
        };
        let mut is_secret = std::collections::BTreeMap::new();
        for moment in &mut entry.moments {
            let others = moment.events.iter().filter_map(|occurrence| occurrence.other.as_ref());
            for id in others.chain([&moment.character]) {
                if !is_secret.contains_key(id)
                    && let Some(character) = character(id)
                {
                    entry.names.insert(id.clone(), character.name.clone());
                    is_secret.insert(id.clone(), character.secret);
                }
            }
            moment.events.retain_mut(|occurrence| {
                let mut involved = occurrence.other.iter().chain([&moment.character]);
                let is_unseen =
                    self.is_secret || involved.any(|id| is_secret.get(id) == Some(&true));
                let is_kept = !is_unseen || occurrence.seen_by != Audience::Players;
                occurrence.seen_by = if is_unseen { Audience::Gm } else { occurrence.seen_by };
                is_kept
            });
        }
    }
}
