//! How the loader reaches rule files without doing I/O itself.

use std::collections::BTreeMap;
use std::path::{MAIN_SEPARATOR, Path};

use super::bundled::FILES;

/// The user's own rule files. Paths are as typed, or joined to the folder of the file that names
/// them.
pub trait Files {
    /// The text of a file, or `None` if there is no such file. An error is a sentence saying why
    /// not.
    fn read(&self, path: &str) -> Result<Option<String>, String>;

    /// Why the text of a file may not be what its author typed, as words to follow its name.
    fn warning(&self, _path: &str) -> Option<String> {
        None
    }

    /// The text of a bundled file. A campaign answers with its own copy.
    fn read_bundled(&self, path: &str) -> Option<String> {
        FILES.iter().find(|(known, _)| *known == path).map(|(_, text)| (*text).into())
    }

    /// The paths of the files directly in a folder. It only improves messages.
    fn list(&self, _folder: &str) -> Vec<String> {
        Vec::new()
    }

    /// One spelling for all paths that reach the same file, so that it is loaded once.
    fn identity(&self, path: &str) -> String {
        path.to_owned()
    }
}

/// Only the bundled rulesets.
pub struct NoFiles;

impl Files for NoFiles {
    fn read(&self, _path: &str) -> Result<Option<String>, String> {
        Ok(None)
    }
}

/// Files held in memory, by path.
impl Files for BTreeMap<String, String> {
    fn read(&self, path: &str) -> Result<Option<String>, String> {
        Ok(self.get(path).cloned())
    }

    fn list(&self, folder: &str) -> Vec<String> {
        self.keys().filter(|path| is_in(path, folder)).cloned().collect()
    }
}

/// The files directly in `folder`, with both it and their paths taken from `root`.
pub fn list_under(files: &dyn Files, root: &Path, folder: &str) -> Vec<String> {
    let from_root = |path: &String| {
        Some(Path::new(folder).join(Path::new(path).file_name()?).to_string_lossy().into_owned())
    };
    files.list(&root.join(folder).to_string_lossy()).iter().filter_map(from_root).collect()
}

fn is_in(path: &str, folder: &str) -> bool {
    Path::new(path).parent() == Some(Path::new(folder))
}

/// Where a rule file is.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Address {
    /// Whether it is built in.
    pub bundled: bool,
    /// Its path, among the bundled files or the user's.
    pub path: String,
}

impl Address {
    pub(crate) fn bundled(path: &str) -> Self {
        Self { bundled: true, path: path.to_lowercase() }
    }

    pub(crate) fn own(path: &str) -> Self {
        let clean = path_clean::clean(path).to_string_lossy().into_owned();
        // Paths are shown with `/` on every system, but Windows takes none in a path that starts
        // with `\\?\`.
        let path =
            if clean.starts_with(r"\\?\") { clean } else { clean.replace(MAIN_SEPARATOR, "/") };
        Self { bundled: false, path }
    }

    /// `relative`, seen from the folder that this file is in.
    pub(crate) fn beside(&self, relative: &str) -> Self {
        self.joined(Path::new(&self.path).parent().unwrap_or(Path::new("")), relative)
    }

    /// `relative`, seen from the folder that is named like this file.
    pub(crate) fn within(&self, relative: &str) -> Self {
        self.joined(&Path::new(&self.path).with_extension(""), relative)
    }

    fn joined(&self, folder: &Path, relative: &str) -> Self {
        let own = Self::own(&folder.join(relative.replace('\\', "/")).to_string_lossy());
        if self.bundled { Self::bundled(&own.path) } else { own }
    }

    /// The file's name without folder or ending.
    pub fn stem(&self) -> &str {
        Path::new(&self.path).file_stem().and_then(|stem| stem.to_str()).unwrap_or_default()
    }

    pub(crate) fn read(&self, files: &dyn Files) -> Result<Option<String>, String> {
        if self.bundled { Ok(files.read_bundled(&self.path)) } else { files.read(&self.path) }
    }

    pub(crate) fn identity(&self, files: &dyn Files) -> Self {
        if self.bundled {
            self.clone()
        } else {
            Self { bundled: false, path: files.identity(&self.path) }
        }
    }

    /// The rule files in the folder that is named like this file.
    pub(crate) fn parts(&self, files: &dyn Files) -> Vec<Self> {
        self.within("any.rule").neighbours(files)
    }

    /// The rule files in the same folder as this address.
    pub(crate) fn neighbours(&self, files: &dyn Files) -> Vec<Self> {
        let folder = Path::new(&self.path).parent().unwrap_or(Path::new("")).to_string_lossy();
        if self.bundled {
            return FILES
                .iter()
                .filter(|(path, _)| is_in(path, &folder))
                .map(|(path, _)| Self::bundled(path))
                .collect();
        }
        files
            .list(&folder)
            .iter()
            .filter(|path| path.to_ascii_lowercase().ends_with(".rule"))
            .map(|path| Self::own(path))
            .collect()
    }
}
