//! Reading the user's files.

use std::fs::{
    File, {self},
};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use crate::app::saving::Kind;
pub use crate::app::saving::cannot_make;
use crate::base::diagnostic::Diagnostic;
pub use crate::base::source::reading::{read_bytes, read_rules};
use crate::base::source::{Binary, Files, decoding_warning, list_under};
pub use crate::base::source::{decode, guess_encoding};
use crate::language::check::load::find_root;

/// The files on this computer.
pub struct Disk;

/// Says what a file is, if that is known and it is not a campaign.
pub fn not_a_campaign(path: &Path) -> Option<Diagnostic> {
    let (shown, kind) = (path.display(), Kind::of_file(path).ok()?);
    let problem = Diagnostic::error(format!("`{shown}` is {kind}, not a campaign"));
    match kind {
        Kind::Binary(Binary::Campaign | Binary::Other("sqlite")) | Kind::Empty | Kind::Other => {
            None
        }
        Kind::Rules => {
            Some(problem.help(format!("Start one with `dreadrule new NAME.campaign {shown}`.")))
        }
        _ => Some(problem.help("A campaign is a file that `dreadrule new` made.")),
    }
}

impl Files for Disk {
    fn read(&self, path: &str) -> Result<Option<String>, String> {
        match File::open(path).and_then(read_rules) {
            Ok(bytes) => Ok(Some(decode(&bytes))),
            Err(error)
                if matches!(
                    error.kind(),
                    ErrorKind::NotFound | ErrorKind::NotADirectory | ErrorKind::InvalidFilename
                ) =>
            {
                Ok(None)
            }
            Err(_) if fs::metadata(path).is_ok_and(|found| found.is_dir()) => Ok(None),
            Err(error) => Err(error.to_string()),
        }
    }

    fn warning(&self, path: &str) -> Option<String> {
        // A pipe cannot be read twice.
        if !Path::new(path).is_file() {
            return None;
        }
        decoding_warning(&File::open(path).and_then(read_rules).ok()?)
    }

    fn list(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(if folder.is_empty() { "." } else { folder })
            .into_iter()
            .flatten()
            .flatten();
        let mut paths: Vec<String> =
            entries.map(|entry| entry.path().to_string_lossy().into_owned()).collect();
        paths.sort();
        paths
    }

    fn identity(&self, path: &str) -> String {
        fs::canonicalize(path).map_or(path.into(), |path| path.to_string_lossy().into_owned())
    }
}

/// The files on this computer as a campaign sees them: from its own folder, so that the two can
/// move together.
pub struct CampaignFolder(PathBuf);

impl CampaignFolder {
    pub fn campaign(path: &Path) -> Self {
        Self(folder_of(path).into())
    }

    /// A name that was typed in the current folder, as seen from this one.
    pub fn name_for(&self, typed: &str) -> String {
        let own = find_root(typed, &Disk).ok().filter(|(address, _)| !address.bundled);
        own.and_then(|(address, _)| path_from(&self.0, &address.path).ok())
            .unwrap_or_else(|| typed.into())
    }
}

/// The path of `file` as seen from `folder`, with `/` on every system.
pub fn path_from(folder: &Path, file: &str) -> io::Result<String> {
    let (file, whole) =
        (Path::new(file), |path: &Path| fs::canonicalize(Path::new(".").join(path)));
    let target = whole(folder_of(file))?.join(file.file_name().unwrap_or_default());
    let relative = pathdiff::diff_paths(&target, whole(folder)?).unwrap_or(target);
    Ok(relative.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"))
}

/// The folder that `path` is in; empty for the current one.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(Path::new(""))
}

impl Files for CampaignFolder {
    fn read(&self, path: &str) -> Result<Option<String>, String> {
        Disk.read(&self.0.join(path).to_string_lossy())
    }

    fn warning(&self, path: &str) -> Option<String> {
        Disk.warning(&self.0.join(path).to_string_lossy())
    }

    fn list(&self, folder: &str) -> Vec<String> {
        list_under(&Disk, &self.0, folder)
    }
}
