//! How a command ends: its exit status, and what is said of a failure.

use std::process::ExitCode;

use super::output::Out;
use crate::base::diagnostic::{Diagnostic, ErrorKind, Problems};

pub enum Failure {
    /// The rules or a value are wrong: status 1.
    Wrong(Problems),
    /// The command has said what it found: status 1.
    Reported,
    /// The command was not used as it can be: status 2.
    Usage(Diagnostic),
}

pub type Outcome = Result<(), Failure>;

impl<T: Into<Problems>> From<T> for Failure {
    fn from(problems: T) -> Self {
        Failure::Wrong(problems.into())
    }
}

pub fn conclude(outcome: Outcome, mut out: Out) -> ExitCode {
    let (status, problems) = match outcome {
        Ok(()) => (0, Vec::new()),
        Err(Failure::Reported) => (1, Vec::new()),
        Err(Failure::Wrong(Problems(problems))) => (1, problems),
        Err(Failure::Usage(problem)) => (2, vec![problem.of_kind(ErrorKind::Usage)]),
    };
    out.failure(&problems);
    leave(status, out)
}

/// Ends with `status`, unless the output could not be written.
pub fn leave(status: u8, mut out: Out) -> ExitCode {
    match out.finish() {
        Ok(()) => ExitCode::from(status),
        Err(error) => {
            out.problems(&[Diagnostic::error(format!("The output cannot be written: {error}"))]);
            ExitCode::FAILURE
        }
    }
}
