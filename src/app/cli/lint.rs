//! `dreadrule lint`.

use super::arguments::Several;
use super::disk::Disk;
use super::failure::{Failure, Outcome};
use super::output::{BAD, GOOD, Out};
use crate::base::diagnostic::Diagnostic;
use crate::base::words::counted;

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  dreadrule lint mine.rule\n  dreadrule lint ravenloft --with madness"
)]
pub struct Arguments {
    #[command(flatten)]
    rules: Several,
}

pub fn run(arguments: &Arguments, out: &mut Out) -> Outcome {
    let mut all: Vec<Diagnostic> = Vec::new();
    for selection in arguments.rules.selections() {
        let mut problems = crate::game::lint(&selection, &Disk);
        let errors = problems.iter().filter(|problem| problem.is_error()).count();
        let summary = match (errors, problems.len() - errors) {
            (0, 0) => "no problems".into(),
            (errors, 0) => counted(errors, "error"),
            (0, warnings) => counted(warnings, "warning"),
            (errors, warnings) => {
                format!("{}, {}", counted(errors, "error"), counted(warnings, "warning"))
            }
        };
        // Several of the files may share a part.
        problems.retain(|problem| !all.iter().any(|known| known.is_same_as(problem)));
        if !out.json {
            out.problems(&problems);
            out.line(
                if errors > 0 { BAD } else { GOOD },
                &format!("{}: {summary}", selection.rules),
            );
        }
        all.extend(problems);
    }
    if out.json {
        out.data(&serde_json::json!({ "problems": all }));
    }
    if all.iter().any(Diagnostic::is_error) { Err(Failure::Reported) } else { Ok(()) }
}
