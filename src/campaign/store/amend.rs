//! Correcting an earlier entry: rewind to it, change it, and run the later ones again with the dice
//! they had.

use super::baseline::{Baseline, before_and_after};
use super::history::{History, perform, with_rules};
use super::record::{Record, Turn};
use crate::base::diagnostic::{Diagnostic, ErrorKind, Problems};
use crate::base::words::{clipped, text_key, typed_key};
use crate::campaign::calendar::Date;
use crate::campaign::command::{
    Action, ActionKind, Correction, GivenDice, Names, Verb, are_changes,
};
use crate::campaign::event::shown::{Happening, LogEntry};
use crate::campaign::event::{Entry, Mark};
use crate::campaign::executor::{Context, Halt, Wants};
use crate::campaign::reply::{Amended, Reply};
use crate::campaign::state::{CampaignState, IndexedState, Patch, Roster};

/// The reply lists changed entries until it holds this many events, and counts the rest.
const LISTED_EVENTS: usize = 40_000;

/// The entries that came out differently, as one role sees them.
#[derive(Default)]
struct Differences {
    changed: Vec<Amended>,
    events: usize,
    more_changed: usize,
    replayed: usize,
    /// For the players: how long their log is up to here, before and after.
    players_counts: Option<[i64; 2]>,
}

impl History<'_> {
    pub fn amend(
        &mut self,
        number: i64,
        correction: &Correction,
        players: bool,
    ) -> Result<Reply, Problems> {
        let (rows, turn, end) = (self.rows, self.present.turn + 1, self.rows.next_number()?);
        let (typed, number) = (number, if players { rows.number_for_gm(number)? } else { number });
        if !(1..end).contains(&number) {
            let help = if end > 1 {
                format!("The log goes from 1 to {}.", end - 1)
            } else {
                "The log is empty.".into()
            };
            let problem = Diagnostic::error(format!("There is no entry {typed}")).help(help);
            return Err(problem.of_kind(ErrorKind::NotFound).into());
        }
        let (mut then, mut back) = (CampaignState::clone(&self.present.state), Patch::default());
        let last_of_format_1 = rows.rewind_to(number, |patch| back.also_undo(then.apply(patch)))?;
        let mut baseline = Baseline::new(self, &then, last_of_format_1)?;
        let mut state = with_rules(then, rows)?;
        rows.forget_after(turn - 1)?;
        let players_counts =
            players.then(|| rows.players_count(number - 1)).transpose()?.map(|count| [count; 2]);
        let mut differences = Differences { players_counts, ..Differences::default() };
        let mut command = format!("amend {number}");
        for place in number..end {
            let old = rows.record(place)?;
            let retold = baseline.retell(self, &old);
            let was = retold.as_ref().unwrap_or(&old);
            let new = if place == number {
                let new = self.corrected(was, correction, players, &mut state)?;
                if new.entry.mark != Some(Mark::Struck) {
                    command = format!("{command} {}", new.entry.line);
                }
                new
            } else {
                self.replayed(was, &mut state)
                    .map_err(|problems| blocked_by(&old.entry, problems))?
            };
            back.also_undo(new.back.clone());
            let (old, new) = before_and_after(old, retold, new);
            let is_changed = new != old;
            if is_changed {
                rows.write(&new, turn)?;
            }
            differences.add(&old, &new, place > number, is_changed);
        }
        // Going back and forth once leaves only what differs in the end.
        let mut before = CampaignState::clone(&state);
        let forth = before.apply(back);
        rows.set_turn(turn, &Turn { command, patch: before.apply(forth) })?;
        (self.present.turn, self.present.revision, self.present.state) =
            (turn, self.present.revision + 1, state);
        let Differences { changed, more_changed, replayed, .. } = differences;
        Ok(Reply::Amended { changed, more_changed, replayed })
    }

    fn corrected(
        &self,
        old: &Record,
        correction: &Correction,
        players: bool,
        state: &mut IndexedState,
    ) -> Result<Record, Problems> {
        let (typed, was) = (correction.typed()?, old.command.action(state));
        let known = Roster::known(state, players);
        let mut action = match (correction, &typed) {
            (Correction::Strike, _) => return Ok(struck(old, state)),
            (Correction::Action(action), _) => action.clone(),
            (Correction::Values(values), _) => {
                let mut action = with_values(was.clone()?, values)?;
                (action.dice.ask, action.dice.seed) = (Vec::new(), None);
                action
            }
            (Correction::Words(words), _) if are_changes(words) => {
                let mut action = was.clone()?;
                let values = action.change(words, &state.roster, &known, &state.rules)?;
                if values.is_empty() { action } else { with_values(action, &values)? }
            }
            (_, Some(typed)) => typed.action(&state.roster, &known, &state.rules)?,
            (_, None) => return Err(Verb::Amend.misused("needs a command").into()),
        };
        let (roster, program) = (&*state.roster, &*state.rules.program);
        action.spell_out(Names { roster, known: &known, program })?;
        action.answered = was.as_ref().map(|was| answers_after(was, &action)).unwrap_or_default();
        let was_npc =
            was.as_ref().is_ok_and(|was| matches!(was.kind, ActionKind::Add { npc: true, .. }));
        let given = newly_given(&action.dice, &was.map(|was| was.dice).unwrap_or_default());
        if !given.ask.is_empty() {
            return Err(Verb::Amend
                .misused("cannot ask for dice; type them after the name, as in `Anya:18`")
                .into());
        }
        // What was secret stays so until `reveal`.
        let stays_secret =
            old.command.is_secret() && !action.secret && action.kind.verb().takes_secret();
        action.secret |= stays_secret;
        let stays_npc = match &mut action.kind {
            ActionKind::Add { npc, .. } if was_npc => !std::mem::replace(npc, true),
            _ => false,
        };
        let line = match typed {
            Some(typed) if stays_npc => format!("{} --npc", typed.line()),
            Some(typed) if stays_secret => format!("{} --secret", typed.line()),
            Some(typed) => typed.line(),
            None => action.line(&state.rules),
        };
        let mut record = self.run_again(old, (&action, line), &given, false, state)?;
        record.entry.mark = Some(Mark::Amended);
        Ok(record)
    }

    pub(super) fn replayed(
        &self,
        old: &Record,
        state: &mut IndexedState,
    ) -> Result<Record, Problems> {
        if old.entry.mark == Some(Mark::Struck) {
            return Ok(struck(old, state));
        }
        let action = old.command.action(state)?;
        let mut new = self.run_again(
            old,
            (&action, old.entry.line.clone()),
            &GivenDice::default(),
            true,
            state,
        )?;
        new.entry.mark = old.entry.mark;
        Ok(new)
    }

    fn run_again(
        &self,
        old: &Record,
        action: (&Action, String),
        given: &GivenDice,
        is_replay: bool,
        state: &mut IndexedState,
    ) -> Result<Record, Problems> {
        let (seed, turn) = (self.present.seed, self.present.turn + 1);
        let context = Context {
            seed,
            entry: old.entry.number,
            turn,
            earlier: Some(&old.dice),
            given,
            is_replay,
            wants: Wants::default(),
        };
        match perform(
            self.rows,
            self.files,
            state,
            action,
            &context,
            old.rulebook.filter(|_| is_replay),
        ) {
            Ok((record, _)) => Ok(record),
            Err(Halt::Failed(problems)) => Err(problems),
            Err(Halt::Needs(_) | Halt::NeedsAnswer(_)) => {
                Err(Verb::Amend.misused("cannot ask for dice").into())
            }
        }
    }
}

fn struck(old: &Record, state: &IndexedState) -> Record {
    let Entry { number, line, .. } = &old.entry;
    Record {
        public: false,
        entry: Entry {
            number: *number,
            clock: state.clock,
            date: Date::of(state),
            line: line.clone(),
            mark: Some(Mark::Struck),
            ..Entry::default()
        },
        command: old.command.clone(),
        dice: old.dice.clone(),
        rulebook: old.rulebook,
        back: Patch::default(),
    }
}

fn with_values(mut action: Action, values: &[(String, String)]) -> Result<Action, Diagnostic> {
    let name = action.kind.verb().name();
    let needs_all = || {
        Verb::Amend.misused(&format!("needs the whole command here, since `{name}` has no values"))
    };
    let own = action.kind.values_mut().ok_or_else(needs_all)?;
    own.retain(|(name, _)| values.iter().all(|(other, _)| typed_key(other) != typed_key(name)));
    own.extend_from_slice(values);
    Ok(action)
}

/// The answers that an entry has had, with those that a correction newly gives in place of the
/// first ones.
fn answers_after(was: &Action, correction: &Action) -> Vec<(Option<String>, bool)> {
    let new = if correction.answers == was.answers { &[][..] } else { &correction.answers };
    let kept = was.answered.iter().skip(new.len()).cloned();
    new.iter().map(|&answer| (None, answer)).chain(kept).collect()
}

/// The dice of a correction that its entry was not given before. Those that it was have their
/// owners already.
fn newly_given(now: &GivenDice, before: &GivenDice) -> GivenDice {
    let had = |name: &String, dice: &String| {
        before.own.iter().any(|(known, own)| text_key(known) == text_key(name) && own == dice)
    };
    GivenDice {
        own: now
            .own
            .iter()
            .filter(|(name, dice)| !had(name, dice))
            .map(|(name, dice)| (name.clone(), dice.clone()))
            .collect(),
        shared: now.shared.clone().filter(|_| now.shared != before.shared),
        ask: if now.ask == before.ask { Vec::new() } else { now.ask.clone() },
        seed: now.seed.filter(|_| now.seed != before.seed),
    }
}

impl Differences {
    fn add(&mut self, old: &Record, new: &Record, is_later: bool, is_changed: bool) {
        if let Some([before, after]) = &mut self.players_counts {
            (*before, *after) = (*before + i64::from(old.public), *after + i64::from(new.public));
            if !old.public && !new.public {
                return;
            }
        }
        self.replayed += usize::from(is_later);
        if is_later && (!is_changed || has_same_events(&old.entry, &new.entry)) {
            return;
        }
        let size = old.entry.moments.len() + new.entry.moments.len();
        if is_later && self.events + size > LISTED_EVENTS {
            self.more_changed += 1;
            return;
        }
        // An entry that the players' log has on one side only goes by its number there.
        let number = |side: usize| self.players_counts.map(|counts| counts[side]);
        let before = old.shown(number(if old.public { 0 } else { 1 }));
        let after = new.shown(number(if new.public { 1 } else { 0 }));
        if !is_later && self.players_counts.is_none() || !outcomes(&before).eq(outcomes(&after)) {
            self.events += size;
            self.changed.push(Amended { before, after });
        }
    }
}

fn has_same_events(old: &Entry, new: &Entry) -> bool {
    old.names == new.names
        && old
            .moments
            .iter()
            .map(|it| (&it.character, &it.events))
            .eq(new.moments.iter().map(|it| (&it.character, &it.events)))
}

fn outcomes(entry: &LogEntry) -> impl Iterator<Item = (Option<&String>, Vec<&String>)> {
    entry.events.iter().map(Happening::outcome).filter(|(_, lines)| !lines.is_empty())
}

fn blocked_by(entry: &Entry, mut problems: Problems) -> Problems {
    if let Some(first) = problems.0.iter_mut().find(|problem| problem.is_error()) {
        first.message = format!(
            "After that, entry {} (`{}`) could not run: {}",
            entry.number,
            clipped(&entry.line),
            first.message
        );
        first.help = Some(format!("Nothing has changed. Amend entry {} first.", entry.number));
        // It quotes another entry, so it is not for the players whatever went wrong.
        first.kind = Default::default();
    }
    problems
}
