//! What every request shares: the folder, and which campaign is open.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use super::folder::Folder;
use crate::{Campaign, Diagnostic, Files, Problems, Selection};

const ENDING: &str = "campaign";

pub struct Site {
    pub(super) folder: Folder,
    chosen: Mutex<Option<PathBuf>>,
    fresh_seed: fn() -> Result<u64, Diagnostic>,
}

impl Site {
    /// `campaign` is the name of a file in `folder`, which must open.
    pub fn new(
        folder: &Path,
        campaign: Option<&OsStr>,
        disk: Arc<dyn Files + Send + Sync>,
        fresh_seed: fn() -> Result<u64, Diagnostic>,
    ) -> Result<Self, Problems> {
        let chosen = campaign.map(|name| folder.join(name));
        let site =
            Self { folder: Folder::new(folder, disk)?, chosen: Mutex::new(chosen), fresh_seed };
        site.campaign()?;
        Ok(site)
    }

    /// The campaign that is open, if one is, through a new connection.
    pub(super) fn campaign(&self) -> Result<Option<Campaign>, Problems> {
        let chosen = self.chosen.lock().unwrap_or_else(PoisonError::into_inner).clone();
        chosen.map(|path| Campaign::open(&path, Box::new(self.folder.clone()))).transpose()
    }

    /// The campaigns that could be opened.
    pub(super) fn campaigns(&self) -> Vec<String> {
        self.folder.names("", ENDING)
    }

    /// Opens a campaign of the folder; with `rules`, a new one.
    pub(super) fn choose(&self, name: &str, rules: Option<Selection>) -> Result<(), Problems> {
        let name = format!("{}.{ENDING}", name.trim().trim_end_matches(&format!(".{ENDING}")));
        let (path, files) = (self.folder.place(&name, ENDING)?, Box::new(self.folder.clone()));
        if path.parent() != Some(self.folder.root()) {
            return Err(Diagnostic::error("A campaign's name has no `/` in it").into());
        }
        match rules {
            Some(rules) => Campaign::create(&path, rules, (self.fresh_seed)()?, files)?,
            None => Campaign::open(&path, files)?,
        };
        *self.chosen.lock().unwrap_or_else(PoisonError::into_inner) = Some(path);
        Ok(())
    }
}
