//! Commands against the stored history: new entries, undo and redo.

use super::record::{Head, Record, StoredCommand, Turn};
use super::rows::Rows;
use crate::base::diagnostic::{Diagnostic, ErrorKind, Problems};
use crate::base::source::Files;
use crate::campaign::calendar::Date;
use crate::campaign::command::{Action, ActionKind, Command, Input, Names, Request, Verb};
use crate::campaign::event::Entry;
use crate::campaign::executor::{self, Context, Halt, Performed, Wants};
use crate::campaign::reply::Reply;
use crate::campaign::rule_change::{RuleChange, Texts};
use crate::campaign::state::{CampaignState, IndexedState, Patch, Roster, RulesInForce};
use crate::campaign::status::Status;
use crate::game::Rules;

/// The head of the file, ready for commands. It is kept from one transaction to the next.
pub struct Present {
    pub seed: u64,
    pub turn: i64,
    pub revision: u64,
    pub state: IndexedState,
    /// That of the stored head.
    pub checksum: i64,
}

impl Present {
    pub fn read(rows: Rows) -> Result<Self, Problems> {
        let Head { seed, turn, revision, state, .. } = rows.head()?;
        Ok(Self {
            seed,
            turn,
            revision,
            state: with_rules(state, rows)?,
            checksum: rows.head_checksum()?,
        })
    }

    pub fn store(&mut self, rows: Rows) -> Result<(), Diagnostic> {
        let Self { seed, turn, revision, .. } = *self;
        let head =
            Head { seed, turn, revision, entries: rows.next_number()? - 1, state: &*self.state };
        self.checksum = rows.set_head(&head)?;
        Ok(())
    }

    pub fn version(&self) -> String {
        format!("{}.{:x}", self.revision, self.checksum)
    }
}

/// The state with the rules that are in force in it.
pub fn with_rules(state: CampaignState, rows: Rows) -> Result<IndexedState, Problems> {
    let rules = Rules::load(&state.rules.selection, &rows.rulebook(state.rules.rulebook)?)?;
    Ok(IndexedState::new(state, rules))
}

/// Applies a patch that may change the rules in force, and gives the one that takes it back.
pub fn apply(state: &mut IndexedState, patch: Patch, rows: Rows) -> Result<Patch, Problems> {
    if patch.rules.is_none() {
        return Ok(state.apply(patch));
    }
    let mut changed = CampaignState::clone(state);
    let back = changed.apply(patch);
    *state = with_rules(changed, rows)?;
    Ok(back)
}

pub struct History<'a> {
    pub rows: Rows<'a>,
    pub present: &'a mut Present,
    /// The rule files as they are now.
    pub files: &'a dyn Files,
}

impl History<'_> {
    /// If it fails, neither the transaction nor `present` may be kept.
    pub fn execute(&mut self, request: &Request) -> Result<Reply, Problems> {
        let id = request.id.as_ref().filter(|_| request.writes());
        if let Some(repeated) = id.map(|id| self.rows.reply_to(id)).transpose()?.flatten() {
            return Ok(Reply::Repeated { repeated });
        }
        if request.version.as_ref().is_some_and(|version| *version != self.present.version()) {
            let problem = Diagnostic::error("The campaign has changed since this was asked for")
                .of_kind(ErrorKind::Stale);
            return Err(problem
                .help("Nothing was done. Look at the log, and ask again if it still applies.")
                .into());
        }
        let reply = self.dispatch(request)?;
        if let Some(id) =
            id.filter(|_| !matches!(reply, Reply::Needs { .. } | Reply::NeedsAnswer { .. }))
        {
            self.rows.keep_reply(id, &reply)?;
        }
        Ok(reply)
    }

    pub fn command(&self, request: &Request) -> Result<Command, Diagnostic> {
        let state = &self.present.state;
        let for_players = request.players.then(|| Roster::known_to_players(state));
        let (roster, known) = (&*state.roster, for_players.as_ref().unwrap_or(&state.roster));
        match &request.input {
            Input::Typed(typed) if typed.verb == Verb::Amend => {
                let last = if request.players {
                    self.rows.players_count(i64::MAX)?
                } else {
                    self.rows.next_number()? - 1
                };
                typed.numbered(last).command(roster, known, &state.rules)
            }
            Input::Typed(typed) => typed.command(roster, known, &state.rules),
            Input::Command(command) => {
                let (mut command, program) = (command.clone(), &state.rules.program);
                let names = Names { roster, known, program };
                match &mut command {
                    Command::Act(action) => action.spell_out(names)?,
                    Command::Forecast(query) => {
                        names.in_call(&mut query.call, &mut Default::default())?
                    }
                    _ => {}
                }
                Ok(command)
            }
        }
    }

    fn dispatch(&mut self, request: &Request) -> Result<Reply, Problems> {
        let (state, players) = (&self.present.state, request.players);
        Ok(match self.command(request)? {
            Command::Act(action) => self.act(action, request)?,
            Command::Status(who) if players => Reply::Status(Status::for_players(state, &who)?),
            Command::Status(who) => Reply::Status(Status::of(state, &who)?),
            Command::Log { names, last, markdown } => {
                let last = last.unwrap_or(usize::MAX);
                let entries = match (self.log(&names, last, players), &request.input) {
                    // Short forms come second, since a whole name may be of someone who has left.
                    (Err(problem), Input::Typed(typed)) if problem.kind == ErrorKind::NotFound => {
                        match typed.names(&Roster::known(state, players), &state.rules) {
                            Ok(who) if who.except.is_empty() => {
                                self.log(&who.names, last, players)?
                            }
                            Err(unclear) if unclear.kind == ErrorKind::Usage => {
                                return Err(unclear.into());
                            }
                            _ => return Err(problem.into()),
                        }
                    }
                    (entries, _) => entries?,
                };
                Reply::Log { entries, markdown }
            }
            Command::Undo => Reply::Undone {
                undone: self.step(false, players)?,
                clock_seconds: self.present.state.clock,
                date: Date::of(&self.present.state).shown(players),
            },
            Command::Redo => Reply::Redone {
                redone: self.step(true, players)?,
                clock_seconds: self.present.state.clock,
                date: Date::of(&self.present.state).shown(players),
            },
            Command::Amend { number, correction } => self.amend(number, &correction, players)?,
            Command::Help(Some(name)) => Reply::Help { commands: vec![Verb::find(&name)?.usage()] },
            Command::Help(None) => {
                Reply::Help { commands: Verb::ALL.iter().map(|verb| verb.usage()).collect() }
            }
            Command::Quit => Reply::Quit {},
            Command::Forecast(_) | Command::Backup(_) => {
                return Err(Diagnostic::error("That is not part of a transaction")
                    .of_kind(ErrorKind::Internal)
                    .into());
            }
        })
    }

    fn act(&mut self, action: Action, request: &Request) -> Result<Reply, Problems> {
        let Present { seed, turn, .. } = *self.present;
        let (players, number) = (request.players, self.rows.next_number()?);
        let wants = Wants {
            players,
            details: !request.brief,
            explanation: request.explain && !players,
            answers: request.answers.as_deref(),
            choices: request.choices.as_deref(),
        };
        let context = Context {
            seed,
            entry: number,
            turn: turn + 1,
            earlier: None,
            given: &action.dice,
            is_replay: false,
            wants,
        };
        let line = match &request.input {
            Input::Typed(typed) => typed.line(),
            Input::Command(_) => action.line(&self.present.state.rules),
        };
        let (record, performed) = match perform(
            self.rows,
            self.files,
            &mut self.present.state,
            (&action, line),
            &context,
            None,
        ) {
            Ok(done) => done,
            Err(Halt::Needs(needs)) => return Ok(Reply::Needs { needs }),
            Err(Halt::NeedsAnswer(mut needs_answer)) => {
                needs_answer.clock_seconds.take_if(|clock| *clock == self.present.state.clock);
                needs_answer.version = self.present.version();
                return Ok(Reply::NeedsAnswer { needs_answer });
            }
            Err(Halt::Failed(problems)) => return Err(problems),
        };
        self.rows.forget_after(turn)?;
        self.rows.write(&record, turn + 1)?;
        (self.present.turn, self.present.revision) = (turn + 1, self.present.revision + 1);
        Ok(Reply::Done {
            entry: record.shown(players.then(|| self.rows.players_count(number)).transpose()?),
            now_seconds: self.present.state.clock,
            stopped: performed.stopped.filter(|_| !players),
            rolls: performed.rolls,
            unused_dice: if players { Vec::new() } else { performed.unused_dice },
            explanation: performed.explanation,
        })
    }

    /// Undoes the last turn, or redoes the next, and gives its command.
    fn step(&mut self, forwards: bool, players: bool) -> Result<String, Problems> {
        let turn = self.present.turn + i64::from(forwards);
        let nothing = || {
            Diagnostic::error(format!(
                "There is nothing to {}",
                if forwards { "redo" } else { "undo" }
            ))
            .of_kind(ErrorKind::Usage)
        };
        let Turn { command, patch } = self.rows.turn(turn)?.ok_or_else(nothing)?;
        let other_side = Turn { command, patch: apply(&mut self.present.state, patch, self.rows)? };
        self.rows.set_turn(turn, &other_side)?;
        self.rows.show_turn(turn, forwards)?;
        (self.present.turn, self.present.revision) =
            (turn - i64::from(!forwards), self.present.revision + 1);
        Ok(if players { String::new() } else { other_side.command })
    }
}

/// Carries out an action, which `line` spells. `taken_in` is the rulebook that it had, if it has
/// run before.
pub fn perform(
    rows: Rows,
    files: &dyn Files,
    state: &mut IndexedState,
    (action, line): (&Action, String),
    context: &Context,
    taken_in: Option<i64>,
) -> Result<(Record, Performed), Halt> {
    let (clock, date, mut rulebook) = (state.clock, Date::of(state), None);
    let mut performed = if matches!(action.kind.verb(), Verb::With | Verb::Without | Verb::Reload) {
        let (own, taken_in) = (
            rows.rulebook(state.in_force().rulebook)?,
            taken_in.map(|id| rows.rulebook(id)).transpose()?,
        );
        let texts = Texts { rulebook: &own, files, taken_in: taken_in.as_ref() };
        let change = RuleChange::of(&action.kind, state, texts)?;
        let rules = RulesInForce {
            selection: change.selection,
            rulebook: *rulebook.insert(rows.add_rulebook(&change.rulebook)?),
        };
        let back = apply(state, Patch { rules: Some(rules), ..change.patch }, rows)?;
        let names = state.roster.ids.iter().cloned().zip(state.roster.names.iter().cloned());
        let names = names
            .filter(|(id, _)| change.moments.iter().any(|moment| moment.character == *id))
            .collect();
        Performed {
            entry: Entry { names, moments: change.moments, ..Entry::default() },
            back,
            ..Performed::default()
        }
    } else {
        if let ActionKind::Roll(call) = &action.kind {
            check_loaded(state, &call.what, files)?;
        }
        executor::perform(state, action, context)?
    };
    let entry =
        Entry { number: context.entry, clock, date, line, ..std::mem::take(&mut performed.entry) };
    let action = Action {
        kind: performed.again.take().unwrap_or_else(|| action.kind.clone()),
        dice: action.dice.clone(),
        secret: action.secret,
        answers: action.answers.clone(),
        answered: std::mem::take(&mut performed.answered),
    };
    let record = Record {
        public: entry.is_public(),
        entry,
        command: StoredCommand::Action(action),
        dice: std::mem::take(&mut performed.dice),
        rulebook,
        back: std::mem::take(&mut performed.back),
    };
    Ok((record, performed))
}

/// An error if what is to be rolled is in a part that is swapped out.
pub fn check_loaded(state: &IndexedState, what: &str, files: &dyn Files) -> Result<(), Diagnostic> {
    state.rules.check_loaded(what, files, |part| format!("Swap it in with `with {part}`."))
}
