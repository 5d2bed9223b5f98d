//! Writing a user's file whole or not at all, for the command line and the page.

mod kind;

use std::fs;
use std::io::{
    ErrorKind, Write, {self},
};
use std::path::Path;

use crate::base::diagnostic::Diagnostic;
pub use kind::Kind;

/// What `-o` asks for.
pub struct Output<'a> {
    pub path: &'a Path,
    pub kind: Kind,
    /// Whether a file of the same kind may be replaced.
    pub force: bool,
    /// The files that it is made from, which are never replaced.
    pub sources: &'a [&'a Path],
}

impl Output<'_> {
    pub fn save(&self, text: &str) -> Result<(), Diagnostic> {
        let Self { path, kind, force, sources } = *self;
        let shown = path.display();
        match create(path, text.as_bytes()) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists || path.is_dir() => {}
            made => return made.map_err(|error| cannot_make(&shown.to_string(), &error)),
        }
        let failed = |error| Diagnostic::error(format!("`{shown}` cannot be written: {error}"));
        let old = Kind::of_file(path).map_err(failed)?;
        let is_same = |source: &&Path| {
            source.is_file() && same_file::is_same_file(source, path).unwrap_or(false)
        };
        if !kind.replaces(old) {
            let problem =
                Diagnostic::error(format!("`{shown}` is {old}, so {kind} cannot replace it"));
            Err(problem.help(
                "`--force` replaces only a file of the kind being written. Choose another name.",
            ))
        } else if sources.iter().any(is_same) {
            let problem = Diagnostic::error(format!("`{shown}` is a file that this command reads"));
            Err(problem.help("It is left as it was. Choose another name."))
        } else if force {
            replace(path, text.as_bytes()).map_err(failed)
        } else {
            Err(Diagnostic::error(format!("`{shown}` already exists"))
                .help("Choose another name, or add `--force`."))
        }
    }
}

/// Gives a file new contents all at once, or not at all. A link stays a link.
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let path = fs::canonicalize(path)?;
    let old = fs::metadata(&path)?;
    if !old.is_file() || old.permissions().readonly() {
        return Err(io::Error::other(if old.is_file() {
            "it is read-only"
        } else {
            "it is not an ordinary file"
        }));
    }
    let mut fresh = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(Path::new(".")))?;
    fresh.write_all(bytes)?;
    fresh.as_file().set_permissions(old.permissions())?;
    fresh.as_file().sync_all()?;
    fresh.persist(&path)?;
    Ok(())
}

/// Makes a file whole or not at all, unless there is one of its name.
pub fn create(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // Creating an empty file first gives the usual permissions, and works on drives that have no
    // hard links.
    fs::File::create_new(path)?;
    replace(path, bytes).inspect_err(|_| _ = fs::remove_file(path))
}

/// Why a new file could not be made, in a GM's words.
pub fn cannot_make(path: &str, error: &io::Error) -> Diagnostic {
    match error.kind() {
        ErrorKind::AlreadyExists => Diagnostic::error(format!("`{path}` is there already"))
            .help("It is left as it was. Choose another name."),
        ErrorKind::NotFound => Diagnostic::error(format!("The folder for `{path}` does not exist"))
            .help("Make the folder first."),
        _ => Diagnostic::error(format!("`{path}` cannot be made: {error}")),
    }
}
