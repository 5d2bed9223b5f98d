//! `wait`: running each timer at its moment.

use super::dice::DiceTray;
use super::run::{Resources, Run, run_on};
use super::{Executor, Halt};
use crate::base::diagnostic::Diagnostic;
use crate::campaign::command::{ActionKind, Verb, seconds_until, sum_of_times};
use crate::campaign::event::{Audience, Event};
use crate::campaign::loaded::Changes;
use crate::campaign::state::{Identity, IndexedState, Patch};
use crate::engine::dice::Generator;
use crate::engine::eval;
use crate::engine::graph::Program;
use crate::game::{Effect, Summary};

/// The clock stops short of this, so that no reading of it can overflow.
const LATEST: i64 = 1 << 60;

/// The machine searches all the timers that it holds each time one falls due, so more than this
/// many are run one at a time.
const TIMERS_IN_ONE_RUN: usize = 64;

/// A timer that falls due: when, its order among those that tie, and what it belongs to.
type Due = ((i64, u64), Identity);

impl Executor<'_> {
    pub(super) fn wait(&mut self, time: Option<&str>) -> Result<(), Halt> {
        let seconds = match time {
            Some(time) => self.seconds_in(time)?,
            None => self.seconds_to_next()?,
        };
        let end = self.state.clock.checked_add(seconds).filter(|&end| end < LATEST);
        let end = end.ok_or_else(|| {
            Diagnostic::error("The clock cannot go that far").help("Wait for less.")
        })?;
        let due = || self.state.timers().take_while(|(due, ..)| *due <= end);
        let is_secret = due().any(|(.., held)| held.secret) || self.next_believed(end).is_some();
        if is_secret || due().nth(TIMERS_IN_ONE_RUN).is_some() {
            self.wait_timer_by_timer(end)?;
        } else {
            let mut holders =
                Vec::from_iter(due().map(|(_, owner, _)| self.state.roster.place_of(owner)));
            holders.dedup();
            self.run(&holders, |run| {
                let (program, sources) = (&run.rules.program, &run.rules.sources);
                let (steps, _) = run.call(
                    program.function(program.wait),
                    &[seconds],
                    sources,
                    run.roster.nobody(),
                )?;
                for moment in
                    steps.chunk_by(|_, next| !matches!(next.event, eval::Event::Passed(_)))
                {
                    if let eval::Event::Passed(seconds) = moment[0].event {
                        run.clock += seconds;
                    }
                    let holder = moment.get(1).map_or(run.roster.nobody(), |step| step.character);
                    let summary = run.summary(moment, sources, holder);
                    tell_moment(run, holder, summary)?;
                }
                Ok(())
            })?;
        }
        let passed = self.state.rules.program.vocabulary.duration(seconds);
        self.tell("", vec![Event::TimePassed(passed).seen_by(Audience::Everyone)]);
        Ok(())
    }

    fn seconds_in(&mut self, time: &str) -> Result<i64, Halt> {
        if time.trim().is_empty() {
            return Err(Verb::Wait.misused("needs a time").into());
        }
        if let Some(time_of_day) = time.strip_prefix("until ")
            && (time_of_day.contains(':')
                || !self.state.rules.program.variables.contains_key("until"))
        {
            return Ok(seconds_until(time_of_day, self.state.clock)?);
        }
        self.run(&[], |run| {
            let (script, ()) =
                run.compile(&sum_of_times(time), |body, span| body.typed_time(span))?;
            let (steps, seconds) =
                run.call(&script.function, &[], &script.sources, run.roster.nobody())?;
            let summary = run.summary(&steps, &script.sources, run.roster.nobody());
            if !summary.findings.is_empty() || !summary.why.is_empty() {
                run.tell(run.roster.nobody(), Vec::new(), summary)?;
            }
            Ok(seconds)
        })
    }

    /// The time to the next timer: for the players, to the next one that they can see.
    fn seconds_to_next(&mut self) -> Result<i64, Diagnostic> {
        let believed = self.context.wants.players.then(|| self.state.believed());
        let state = believed.as_ref().unwrap_or(self.state);
        let mut timers = state
            .timers()
            .filter(|(_, owner, held)| believed.is_none() || state.is_shown(owner, held));
        let none = || {
            Diagnostic::error("Nothing is due")
                .help("No timer is running. Give a time, as in `wait 1 day`.")
        };
        let seconds = timers.next().ok_or_else(none)?.0 - state.clock;
        self.done.again = Some(ActionKind::Wait { time: Some(format!("{seconds} seconds")) });
        Ok(seconds)
    }

    /// The first timer up to `end` that only the players believe in.
    fn next_believed(&self, end: i64) -> Option<Due> {
        let timers = self
            .state
            .believed_held()
            .filter_map(|(_, identity, held)| Some(((held.due()?, held.gained), identity)));
        timers.filter(|((due, _), _)| *due <= end).min()
    }

    /// Runs the timers one at a time, so that all that a secret one does stays secret. Those that
    /// only the players believe in run too, on what the players believe.
    fn wait_timer_by_timer(&mut self, end: i64) -> Result<(), Halt> {
        let generator = Generator::new(Generator::derive(self.seed, [u64::MAX]));
        let mut aside = self.tray.for_secrets(generator)?;
        loop {
            let program = &self.state.rules.program;
            let real = self.state.timers().next().filter(|(due, ..)| *due <= end).and_then(
                |(due, owner, held)| {
                    Some((((due, held.gained), Identity::of(program, owner, held)?), held.secret))
                },
            );
            let believed = self
                .next_believed(end)
                .filter(|believed| real.as_ref().is_none_or(|(real, _)| believed.0 < real.0));
            // Believed timers take the dice and the questions that they would have had if nothing
            // were secret, and secret ones take none of those.
            let players = self.context.wants.players;
            match (believed, real) {
                (Some(believed), _) => {
                    self.tray.swap_sources(&mut aside, players);
                    self.expire_belief(believed, &mut aside)?;
                    self.tray.swap_sources(&mut aside, players);
                }
                (None, Some((secret, true))) => {
                    self.tray.swap_sources(&mut aside, players);
                    self.expire(secret, true)?;
                    self.tray.swap_sources(&mut aside, players);
                }
                (None, Some((open, false))) => self.expire(open, false)?,
                (None, None) => break,
            }
        }
        self.tray.keep_secret(&aside);
        self.apply(Patch { clock: Some(end), ..Patch::default() });
        Ok(())
    }

    fn expire(&mut self, ((due, _), identity): Due, is_secret: bool) -> Result<(), Halt> {
        self.apply(Patch { clock: Some(due), ..Patch::default() });
        let holder = self.state.roster.place_of(&identity.owner);
        self.run_as(is_secret, &[holder], |run| run_expiry(run, &identity))
    }

    fn expire_belief(
        &mut self,
        ((due, _), identity): Due,
        tray: &mut DiceTray,
    ) -> Result<(), Halt> {
        self.apply(Patch { clock: Some(due), ..Patch::default() });
        let believed: IndexedState = self.state.believed();
        let resources = Resources { tray, steps_left: &mut self.steps_left, explains: false };
        let holder = believed.roster.place_of(&identity.owner);
        let outcome =
            run_on(&believed, resources, false, &[holder], |run| run_expiry(run, &identity));
        let finished = match outcome {
            Ok(finished) => finished,
            Err(Halt::Needs(needs)) => return Err(Halt::Needs(needs)),
            Err(Halt::Failed(_)) => {
                // Nothing that is only believed may stop the game, so it simply ends.
                let held = vec![(identity, None)];
                self.commit_to_beliefs(Changes { held, ..Changes::default() });
                return Ok(());
            }
        };
        for mut moment in finished.moments {
            moment.events.retain(|occurrence| occurrence.seen_by != Audience::Gm);
            for occurrence in &mut moment.events {
                occurrence.seen_by = Audience::Players;
            }
            if !moment.events.is_empty() {
                self.tell(&moment.character, moment.events);
            }
        }
        self.commit_to_beliefs(finished.changes);
        Ok(())
    }
}

/// Runs what happens when the time of one held condition is up.
fn run_expiry(run: &mut Run, identity: &Identity) -> Result<(), Halt> {
    let (program, holder): (&Program, _) =
        (&run.rules.program, run.roster.place_of(&identity.owner));
    let condition = program.condition(identity.condition);
    run.ask_about(identity);
    let Some(held) =
        run.loaded.state.world.held.iter().find(|held| run.loaded.identity(held) == *identity)
    else {
        return Err(Diagnostic::error(format!(
            "`{}` is due, but its part is swapped out",
            condition.name
        ))
        .into());
    };
    let keys = Vec::from_iter(condition.keys().map(|(slot, _)| held.get(slot)));
    let function = program.function(condition.expire);
    run.as_character(holder, |machine, _| {
        machine.spend(function.steps as usize).map_err(|fault| *fault)
    })?;
    let (steps, _) = run.call(function, &keys, &run.rules.sources, holder)?;
    let mut summary = run.summary(&steps, &run.rules.sources, holder);
    // The steps begin inside the handler, so the summary cannot tell whose checks these are.
    for finding in &mut summary.findings {
        if condition.shown.is_none() && matches!(finding.effect, Effect::Checked { .. }) {
            finding.is_public = false;
        }
    }
    Ok(tell_moment(run, holder, summary)?)
}

fn tell_moment(run: &mut Run, character: usize, summary: Summary) -> Result<(), Diagnostic> {
    if summary.findings.is_empty() && summary.why.is_empty() {
        Ok(())
    } else {
        run.tell(character, Vec::new(), summary)
    }
}
