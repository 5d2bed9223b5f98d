//! A campaign's own copy of its rule files.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::base::source::{Files, Source};
use crate::game::Rules;

/// Texts by path. The bundled files are copied too, so that a new release changes no campaign by
/// itself.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rulebook {
    pub own: BTreeMap<String, String>,
    pub bundled: BTreeMap<String, String>,
}

impl Files for Rulebook {
    fn read(&self, path: &str) -> Result<Option<String>, String> {
        Ok(self.own.get(&portable(path)).cloned())
    }

    fn read_bundled(&self, path: &str) -> Option<String> {
        self.bundled.get(path).cloned()
    }
}

/// So that a campaign moves between systems.
fn portable(path: &str) -> String {
    path.replace(std::path::MAIN_SEPARATOR, "/")
}

/// The copy first, and then what it lacks.
pub struct Supplemented<'a>(pub &'a Rulebook, pub &'a dyn Files);

impl Files for Supplemented<'_> {
    fn read(&self, path: &str) -> Result<Option<String>, String> {
        self.0.read(path)?.map_or_else(|| self.1.read(path), |text| Ok(Some(text)))
    }

    fn read_bundled(&self, path: &str) -> Option<String> {
        self.0.read_bundled(path).or_else(|| self.1.read_bundled(path))
    }

    fn warning(&self, path: &str) -> Option<String> {
        if self.0.own.contains_key(&portable(path)) { None } else { self.1.warning(path) }
    }

    fn list(&self, folder: &str) -> Vec<String> {
        self.1.list(folder)
    }
}

impl Rulebook {
    /// Adds the files that `rules` were loaded from.
    pub fn with_files_of(mut self, rules: &Rules) -> Self {
        for (address, text) in
            rules.sources.iter().filter_map(|source| Some((source.address.as_ref()?, &source.text)))
        {
            let files = if address.bundled { &mut self.bundled } else { &mut self.own };
            files.insert(portable(&address.path), text.clone());
        }
        self
    }

    /// Brings the copies of swapped-out parts up to date, where their files are still there.
    pub fn refreshed(mut self, old: &Rules, files: &dyn Files) -> Self {
        // The copy of a deleted file would go on standing in for the bundled part of its name.
        for address in old.sources.addresses() {
            if !address.bundled && address.read(files) == Ok(None) {
                self.own.remove(&portable(&address.path));
            }
        }
        for (path, text) in &mut self.own {
            if let Ok(Some(newer)) = files.read(path) {
                *text = Source::with_plain_line_ends(newer);
            }
        }
        for (path, text) in &mut self.bundled {
            if let Some(newer) = files.read_bundled(path) {
                *text = newer;
            }
        }
        self
    }
}
