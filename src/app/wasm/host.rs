//! The service over files in memory, as the one-file page's workers hold it.

use super::folder::{FreshSeed, MemoryFolder, checked_name};
use super::outcome::to_json;
use crate::base::diagnostic::{Diagnostic, ErrorKind, Problems};
use crate::base::progress::{self, Watcher};
use crate::base::source::NoFiles;
use crate::base::source::reading::read_rules;
use crate::campaign::store::Campaign;
use crate::campaign::store::memory_file::MemoryFile;
use crate::service::{CampaignUse, Request, Role, Service};

pub struct Host {
    pub folder: MemoryFolder,
    service: Service,
    watcher: Watcher,
}

impl Host {
    pub fn new(fresh_seed: FreshSeed, watcher: Watcher) -> Self {
        let folder = MemoryFolder::new(fresh_seed);
        let service = Service::new(Box::new(folder.clone()), None).expect("nothing is opened");
        Self { folder, service, watcher }
    }

    /// One that cannot be opened leaves the last one open.
    pub fn open(&mut self, campaign: Option<&str>) -> String {
        let service = Service::new(Box::new(self.folder.clone()), campaign);
        to_json(service.map(|service| self.service = service))
    }

    pub fn answer(&self, name: &str, body: &str) -> String {
        to_json(progress::watch(&self.watcher, || {
            self.service.answer(Role::Gm, Request::from_json(name, body)?)
        }))
    }
}

/// A request that cannot be read is refused by [`Host::answer`], with no campaign.
pub fn campaign_use(name: &str, body: &str) -> &'static str {
    match Request::from_json(name, body).map(|request| request.campaign_use()) {
        Ok(CampaignUse::Needed) => "needed",
        Ok(CampaignUse::Optional) => "optional",
        Ok(CampaignUse::Unused) | Err(_) => "unused",
    }
}

/// Whether bytes from outside are a sound file of their name's kind. Rules may have mistakes.
pub fn check_file(name: &str, bytes: Vec<u8>) -> String {
    to_json(if checked_name(name, "campaign").is_ok() {
        check_campaign(name, bytes)
    } else {
        check_rules(name, &bytes)
    })
}

fn check_campaign(name: &str, bytes: Vec<u8>) -> Result<(), Problems> {
    let file = MemoryFile::default();
    file.load(bytes);
    Campaign::open_in_memory(name, &file, Box::new(NoFiles))?.to_bytes().map(drop)
}

fn check_rules(name: &str, bytes: &[u8]) -> Result<(), Problems> {
    let refusal = |message| Diagnostic::error(message).of_kind(ErrorKind::Usage);
    checked_name(name, "rule")
        .map_err(|_| refusal(format!("`{name}` is not a .rule or .campaign file")))?;
    read_rules(bytes).map_err(|why| refusal(format!("`{name}` cannot be read: {why}")))?;
    Ok(())
}
