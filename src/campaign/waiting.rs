//! `wait`, told moment by moment.

use super::Happening;
use super::scene::Scene;
use super::stage::Performed;
use super::typing::sum_of_times;
use crate::base::diagnostic::{Diagnostic, Problems};
use crate::engine::eval::Event;

/// The clock stops short of this, so that no reading of it can overflow.
const LATEST: i64 = 1 << 60;

impl Scene<'_, '_> {
    pub fn wait(mut self) -> Result<Performed, Problems> {
        let (who, time): (Vec<String>, Vec<String>) =
            self.action.rest.iter().cloned().partition(|word| word.contains(':'));
        self.cast(&who)?;
        let time = match time.join(" ").to_lowercase().as_str() {
            "" => return Err(self.action.usage.misused("needs a time").into()),
            "next" => {
                let none_due = || {
                    Diagnostic::error("Nothing is due")
                        .help("No timer is running. Give a time, as in `wait 1 day`.")
                };
                let time = format!("{} seconds", self.table.next_due().ok_or_else(none_due)?);
                self.performed.again = Some(vec!["wait".into(), time.clone()]);
                time
            }
            _ => sum_of_times(&time),
        };
        let (function, sources) = self.compile(&time, |body, span| body.typed_wait(span))?;
        let steps = self.run(&function, &sources, self.names.len())?;
        for moment in steps.chunk_by(|_, next| !matches!(next.event, Event::Passed(_))) {
            if let Event::Passed(seconds) = moment[0].event {
                let too_late =
                    || Diagnostic::error("The clock cannot go that far").help("Wait for less.");
                self.clock = self
                    .clock
                    .checked_add(seconds)
                    .filter(|&clock| clock < LATEST)
                    .ok_or_else(too_late)?;
            }
            let happening = self.happening(
                moment,
                &sources,
                moment.get(1).map_or(self.names.len(), |step| step.character),
            );
            self.performed
                .events
                .extend(Some(happening).filter(|happening| {
                    !happening.effects.is_empty() || !happening.why.is_empty()
                }));
        }
        let passed =
            self.stage.rules.program.vocabulary.duration(self.clock - self.stage.ledger.clock);
        self.performed.events.push(Happening::plain(
            self.clock,
            None,
            format!("Time passed: {passed}."),
            true,
        ));
        self.finish(&[])
    }
}
