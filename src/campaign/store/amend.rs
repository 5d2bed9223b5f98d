//! Correcting an earlier entry: rewind to it, change it, and run the later ones again with the dice they had.

use super::history::{Again, History, perform};
use super::rows::{Crossing, Record};
use crate::base::diagnostic::{Diagnostic, Problems};
use crate::campaign::{Action, Amended, Happening, LogEntry, Mark, Reply};

impl History<'_> {
    pub fn amend(&mut self, number: i64, correction: Option<&Action>) -> Result<Reply, Problems> {
        let end = self.rows.next_number()?;
        if !(1..end).contains(&number) {
            let help = if end > 1 {
                format!("The log goes from 1 to {}.", end - 1)
            } else {
                "The log is empty.".into()
            };
            return Err(Diagnostic::error(format!("There is no entry {number}")).help(help).into());
        }
        let completed = correction
            .filter(|correction| correction.usage.name == "amend")
            .map(|values| Action::from_log(&self.rows.record(number)?.words)?.corrected(values));
        let completed = completed.transpose()?;
        let correction = completed.as_ref().or(correction);
        let mut then = self.head.clone();
        self.rows.backwards(|record: Record| {
            then.ledger.apply(record.back);
            record.entry.number > number
        })?;
        let turn = self.head.turn + 1;
        self.rows.forget_after(self.head.turn)?;
        let mut changed = Vec::new();
        for place in number..end {
            let old = self.rows.record(place)?;
            let is_later = place > number;
            let replay = (is_later && old.entry.mark != Some(Mark::Struck))
                .then(|| Action::from_log(&old.words))
                .transpose()?;
            let mut new = match if is_later { replay.as_ref() } else { correction } {
                Some(action) => {
                    let again = Again {
                        dice: Some(&old.dice),
                        is_replay: is_later,
                        rulebook: old.rulebook.filter(|_| is_later),
                    };
                    let outcome =
                        perform(self.rows, self.shelf, self.files, &then, place, action, again);
                    let (record, performed) = outcome.map_err(|problems| {
                        if is_later { blocked_by(&old.entry, problems) } else { problems }
                    })?;
                    then.ledger = performed.ledger;
                    Record {
                        entry: LogEntry { mark: Some(Mark::Amended), ..record.entry },
                        ..record
                    }
                }
                None => {
                    let entry = LogEntry {
                        clock_seconds: then.ledger.clock,
                        mark: Some(Mark::Struck),
                        events: Vec::new(),
                        ..old.entry.clone()
                    };
                    Record { entry, back: Default::default(), ..old.clone() }
                }
            };
            if is_later {
                (new.entry.command, new.entry.mark) = (old.entry.command.clone(), old.entry.mark);
            }
            if new != old {
                self.rows.write(&new, turn)?;
            }
            if !is_later || !outcomes(&old.entry).eq(outcomes(&new.entry)) {
                changed.push(Amended { before: old.entry, after: new.entry });
            }
        }
        let command =
            format!("amend {number} {}", correction.map(Action::line).unwrap_or_default())
                .trim_end()
                .into();
        self.rows.set_crossing(
            turn,
            &Crossing { command, patch: then.ledger.patch_to(&self.head.ledger) },
        )?;
        (self.head.turn, self.head.ledger) = (turn, then.ledger);
        Ok(Reply::Amended { changed, replayed: (end - number - 1) as usize })
    }
}

fn outcomes(entry: &LogEntry) -> impl Iterator<Item = (Option<&String>, Vec<&String>)> {
    entry.events.iter().map(Happening::outcome).filter(|(_, lines)| !lines.is_empty())
}

fn blocked_by(entry: &LogEntry, mut problems: Problems) -> Problems {
    if let Some(first) = problems.0.iter_mut().find(|problem| problem.is_error()) {
        first.message = format!(
            "After that, entry {} (`{}`) could not run: {}",
            entry.number,
            crate::base::words::clipped(&entry.command),
            first.message
        );
        first.help = Some(format!("Nothing has changed. Amend entry {} first.", entry.number));
    }
    problems
}
