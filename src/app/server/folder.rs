//! The one folder that the page may read and write in.

use std::fs;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use crate::base::source::list_under;
use crate::{Diagnostic, Files};

#[derive(Clone)]
pub struct Folder {
    /// With no links in it.
    root: PathBuf,
    disk: Arc<dyn Files + Send + Sync>,
}

impl Folder {
    pub fn new(path: &Path, disk: Arc<dyn Files + Send + Sync>) -> Result<Self, Diagnostic> {
        let unusable = |error| {
            Diagnostic::error(format!("The folder `{}` cannot be opened: {error}", path.display()))
        };
        Ok(Self { root: fs::canonicalize(Path::new(".").join(path)).map_err(unusable)?, disk })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Where a file with this `ending` is, or would be made. Neither `..` nor a link leads outside.
    pub fn place(&self, name: &str, ending: &str) -> Result<PathBuf, Diagnostic> {
        let has_ending =
            |path: &Path| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(ending));
        let relative = path_clean::clean(name);
        let path = self.root.join(&relative);
        let real = || match fs::symlink_metadata(&path) {
            Ok(_) => fs::canonicalize(&path).ok(),
            Err(_) => Some(fs::canonicalize(path.parent()?).ok()?.join(path.file_name()?)),
        };
        let is_plain = relative.components().all(|part| matches!(part, Component::Normal(_)))
            && !name.contains(char::is_control);
        is_plain
            .then(real)
            .flatten()
            .filter(|real| {
                real.starts_with(&self.root) && has_ending(real) && has_ending(&relative)
            })
            .ok_or_else(|| {
                Diagnostic::error(format!(
                    "`{name}` is not a .{ending} file in the folder that this page was started for"
                ))
                .help(format!("Give a plain name, such as `mine.{ending}`."))
            })
    }

    /// The names of the files with this `ending` that are directly in `folder`.
    pub fn names(&self, folder: &str, ending: &str) -> Vec<String> {
        let names = list_under(&*self.disk, &self.root, folder).into_iter();
        names.filter(|name| self.place(name, ending).is_ok()).collect()
    }
}

/// Anything outside is as if it were not there.
impl Files for Folder {
    fn read(&self, path: &str) -> Result<Option<String>, String> {
        self.place(path, "rule").map_or(Ok(None), |place| self.disk.read(&place.to_string_lossy()))
    }

    fn warning(&self, path: &str) -> Option<String> {
        self.disk.warning(&self.place(path, "rule").ok()?.to_string_lossy())
    }

    fn list(&self, folder: &str) -> Vec<String> {
        if self.place(&Path::new(folder).join("any.rule").to_string_lossy(), "rule").is_ok() {
            self.names(folder, "rule")
        } else {
            Vec::new()
        }
    }
}
