//! What went wrong with the file, in a GM's words.

use std::fmt::Display;
use std::path::Path;

use rusqlite::ErrorCode;

use crate::base::diagnostic::Diagnostic;

pub fn not_a_campaign(path: &Path) -> Diagnostic {
    Diagnostic::error(format!("`{}` is not a campaign file", path.display()))
        .help("A campaign is made with `dreadrule new NAME.campaign RULES`.")
}

pub fn read_only(path: &Path) -> Diagnostic {
    let help = "Nothing has changed. `status`, `log` and `export` still work; to play on, make the file and its folder writable, or copy it.";
    Diagnostic::error(format!("`{}` is read-only", path.display())).help(help)
}

pub fn damaged(path: &Path, how: impl Display) -> Diagnostic {
    Diagnostic::error(format!("`{}` is damaged: {how}", path.display()))
        .help("It has been left as it is. Go back to a copy of it, if you have one.")
}

/// Whether it is one of the problems here, which tell nothing of the game.
pub fn is_about_file(path: &Path, problem: &Diagnostic) -> bool {
    problem.message.starts_with(&format!("`{}` ", path.display()))
}

pub fn explain(path: &Path, error: &rusqlite::Error) -> Diagnostic {
    let name = path.display();
    match error.sqlite_error_code() {
        Some(ErrorCode::NotADatabase) => not_a_campaign(path),
        Some(ErrorCode::ReadOnly) => read_only(path),
        Some(ErrorCode::DiskFull) => Diagnostic::error(format!("`{name}` cannot be written: the disk is full"))
            .help("Nothing has changed. Make room, and give the command again."),
        Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => {
            Diagnostic::error(format!("`{name}` is being kept busy by another program"))
                .help("Nothing has changed. Give the command again when that has finished.")
        }
        Some(
            ErrorCode::SystemIoFailure
            | ErrorCode::CannotOpen
            | ErrorCode::PermissionDenied
            | ErrorCode::OutOfMemory
            | ErrorCode::TooBig,
        ) => Diagnostic::error(format!("`{name}` cannot be read or written: {error}")).help(
            "Nothing has changed. See that the disk has room, and that you may write to the file and its folder.",
        ),
        _ => damaged(path, error),
    }
}
