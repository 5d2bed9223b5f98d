//! Commands against the stored history: new entries, undo and redo, and reading it.

use super::rows::{Crossing, Head, Record, Rows};
use crate::base::diagnostic::{Diagnostic, Problems};
use crate::base::source::Files;
use crate::base::words::text_key;
use crate::campaign::*;
use crate::game::Rules;

/// The rules last compiled, with their texts.
#[derive(Default)]
pub struct Shelf(Option<(Edition, Rules, Rulebook)>);

pub struct History<'a> {
    pub rows: Rows<'a>,
    pub head: Head,
    pub files: &'a dyn Files,
    pub shelf: &'a mut Shelf,
}

/// How an action that has run before is to run again.
#[derive(Clone, Copy, Default)]
pub struct Again<'a> {
    pub dice: Option<&'a DiceRecord>,
    /// Whether it is the very same action, and not a correction of it.
    pub is_replay: bool,
    pub rulebook: Option<i64>,
}

impl History<'_> {
    /// Does all of a command or none of it. `rehearsal` has the dice that players gave.
    pub fn execute(
        &mut self,
        request: &Request,
        rehearsal: Option<&Performed>,
    ) -> Result<Reply, Problems> {
        self.rows.execute("SAVEPOINT command", [])?;
        let reply = self.dispatch(request, rehearsal);
        if reply.is_err() {
            // After a full disk SQLite has rolled everything back already; `check_intact` sees that.
            // If only this fails, half a command is there, and so nothing may be stored.
            if self.rows.batch("ROLLBACK TO command").is_err() {
                _ = self.rows.batch("ROLLBACK");
            }
            *self.shelf = Shelf::default();
        }
        let released = self.rows.execute("RELEASE command", []);
        let reply = reply?;
        released?;
        Ok(if request.players { reply.for_players() } else { reply })
    }

    /// Gives a command's problems back: as `Ok` if the commands before it can still be stored.
    pub fn check_intact(&self, problems: Problems) -> Result<Problems, Problems> {
        if self.rows.connection.is_autocommit() { Err(problems) } else { Ok(problems) }
    }

    /// Changes `head` only when nothing more can fail.
    fn dispatch(
        &mut self,
        request: &Request,
        rehearsal: Option<&Performed>,
    ) -> Result<Reply, Problems> {
        Ok(match &request.command {
            Command::Act(action) => self.act(action, rehearsal)?,
            Command::Status(names) => {
                Reply::Status(Status::of(&self.head.ledger.clone(), &self.rules()?, names)?)
            }
            Command::Log { names, last, .. } => {
                self.log(names, last.unwrap_or(usize::MAX), request.players)?
            }
            Command::Undo => {
                Reply::Undone { undone: self.cross(false)?, clock_seconds: self.head.ledger.clock }
            }
            Command::Redo => {
                Reply::Redone { redone: self.cross(true)?, clock_seconds: self.head.ledger.clock }
            }
            Command::Amend(number, correction) => self.amend(*number, correction.as_ref())?,
            Command::Help(usage) => {
                Reply::Help { commands: usage.map_or(USAGES.iter().collect(), |usage| vec![usage]) }
            }
            Command::Forecast(_) => {
                return Err(Diagnostic::error("Odds are not part of a transaction").into());
            }
            Command::Quit => Reply::Quit {},
        })
    }

    pub fn rules(&mut self) -> Result<Rules, Problems> {
        Ok(self.shelf.get(&self.head.ledger.rules, self.rows)?.0.clone())
    }

    fn act(&mut self, action: &Action, rehearsal: Option<&Performed>) -> Result<Reply, Problems> {
        let again = Again {
            dice: rehearsal.map(|rehearsal| &rehearsal.dice),
            is_replay: rehearsal.is_some(),
            rulebook: None,
        };
        let (record, performed) = perform(
            self.rows,
            self.shelf,
            self.files,
            &self.head,
            self.rows.next_number()?,
            action,
            again,
        )?;
        self.rows.forget_after(self.head.turn)?;
        self.rows.write(&record, self.head.turn + 1)?;
        let Performed { ledger, rolls, unused_dice, explanation, .. } = performed;
        (self.head.turn, self.head.ledger) = (self.head.turn + 1, ledger);
        let unused_dice = rehearsal.map_or(unused_dice, |rehearsal| rehearsal.unused_dice.clone());
        Ok(Reply::Done {
            entry: record.entry,
            now_seconds: self.head.ledger.clock,
            rolls,
            unused_dice,
            explanation,
        })
    }

    /// Undoes the last turn, or redoes the next, and gives its command.
    fn cross(&mut self, forwards: bool) -> Result<String, Diagnostic> {
        let turn = self.head.turn + i64::from(forwards);
        let nothing = || {
            Diagnostic::error(format!(
                "There is nothing to {}",
                if forwards { "redo" } else { "undo" }
            ))
        };
        let Crossing { command, patch } = self.rows.crossing(turn)?.ok_or_else(nothing)?;
        let mut ledger = self.head.ledger.clone();
        let crossing = Crossing { command, patch: ledger.apply(patch) };
        self.rows.set_crossing(turn, &crossing)?;
        self.rows.show_turn(turn, forwards)?;
        (self.head.turn, self.head.ledger) = (turn - i64::from(!forwards), ledger);
        Ok(crossing.command)
    }

    fn log(&self, names: &[String], last: usize, players: bool) -> Result<Reply, Diagnostic> {
        #[derive(serde::Deserialize)]
        struct Logged {
            entry: LogEntry,
        }
        let mut names = self.head.ledger.whole_names(names);
        names.retain(|name| !name.eq_ignore_ascii_case("party"));
        let mut entries = Vec::new();
        self.rows.backwards(|Logged { mut entry }| {
            let concerns = names.is_empty() || entry.narrow_to(&names);
            if let Some((new, old)) = entry.renaming() {
                names
                    .iter_mut()
                    .filter(|name| text_key(name) == text_key(new))
                    .for_each(|name| *name = old.into());
            }
            if concerns
                && (!players
                    || entry.events.iter().flat_map(Happening::lines).any(|line| line.public))
            {
                entries.push(entry);
            }
            entries.len() < last
        })?;
        // Someone who has left the party is still in the log.
        if entries.is_empty() {
            self.head.ledger.check_names(&names)?;
        }
        entries.truncate(last);
        entries.reverse();
        Ok(Reply::Log { entries })
    }
}

impl Shelf {
    fn get(&mut self, edition: &Edition, rows: Rows) -> Result<(&Rules, &Rulebook), Problems> {
        let shelved = match self.0.take().filter(|(shelved, ..)| shelved == edition) {
            Some(shelved) => shelved,
            None => {
                let rulebook = rows.rulebook(edition.rulebook)?;
                (edition.clone(), Rules::load(&edition.selection, &rulebook)?, rulebook)
            }
        };
        let (_, rules, rulebook) = self.0.insert(shelved);
        Ok((rules, rulebook))
    }
}

/// Carries an action out on `head`, as the entry `number` of the next turn.
pub fn perform(
    rows: Rows,
    shelf: &mut Shelf,
    files: &dyn Files,
    head: &Head,
    number: i64,
    action: &Action,
    again: Again,
) -> Result<(Record, Performed), Problems> {
    let ledger = &head.ledger;
    let (rules, rulebook) = shelf.get(&ledger.rules, rows)?;
    let mut taken_in = None;
    let mut performed = if action.changes_rules() {
        let earlier = again.rulebook.map(|id| rows.rulebook(id)).transpose()?;
        let mut changed = change_rules(action, ledger, (rules, rulebook), files, earlier.as_ref())?;
        changed.ledger.rules.rulebook = *taken_in.insert(rows.add_rulebook(&changed.rulebook)?);
        Performed { ledger: changed.ledger, events: changed.events, ..Performed::default() }
    } else {
        if let Some(name) = action.called() {
            rules.check_loaded(name, files, |part| format!("Swap it in with `with {part}`."))?;
        }
        let stage = Stage {
            ledger,
            rules,
            seed: head.seed,
            entry: number,
            turn: head.turn + 1,
            earlier_dice: again.dice,
            is_replay: again.is_replay,
        };
        stage.perform(action, &mut |_, _, _| Ok(None))?
    };
    let entry = LogEntry {
        number,
        clock_seconds: ledger.clock,
        command: action.line(),
        mark: None,
        events: std::mem::take(&mut performed.events),
    };
    let (words, dice) = (
        performed.again.take().unwrap_or_else(|| action.words.clone()),
        std::mem::take(&mut performed.dice),
    );
    Ok((
        Record { entry, words, dice, rulebook: taken_in, back: performed.ledger.patch_to(ledger) },
        performed,
    ))
}
