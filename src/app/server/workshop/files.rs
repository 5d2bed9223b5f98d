//! Starting, opening and saving a rule file.

use std::sync::{Mutex, PoisonError};

use serde::Deserialize;
use serde_json::json;

use super::{ENDING, Edited};
use crate::app::server::{Answer, Site, json, table};
use crate::game::variant::starter;
use crate::language::check::load::is_path;
use crate::language::format::line_end;
use crate::{Address, Diagnostic, Files, Rules, Selection, Source, app::saving, base::limits};

#[derive(Deserialize)]
struct Named {
    name: String,
}

/// The file's text as it is on disk, if it is there.
fn read(site: &Site, name: &str) -> Result<Option<String>, Diagnostic> {
    site.folder.place(name, ENDING)?;
    site.folder
        .read(name)
        .map_err(|why| Diagnostic::error(format!("`{name}` cannot be read: {why}")))
}

/// The parts that a variant of some rules could add.
pub fn parts(site: &Site, body: &str) -> Answer {
    json(body, |Named { name }| {
        Ok(Rules::load(&Selection::new(name), &site.folder)?.unloaded_parts(&site.folder))
    })
}

/// The text that `init --from` would write. Nothing is saved yet.
pub fn start(site: &Site, body: &str) -> Answer {
    #[derive(Deserialize)]
    struct Start {
        name: String,
        from: Selection,
    }
    json(body, |Start { name, from }| {
        let name = if is_path(name.trim()) {
            name.trim().into()
        } else {
            format!("{}.{ENDING}", name.trim())
        };
        if name.contains(['/', '\\']) {
            return Err(Diagnostic::error("A variant's name has no `/` in it").into());
        }
        if read(site, &name)?.is_some() {
            let problem = Diagnostic::error(format!("`{name}` is there already"));
            return Err(problem.help("Open it, or choose another name.").into());
        }
        let (base, new) =
            (Rules::load(&from, &site.folder)?, Selection { rules: name.clone(), ..from });
        let (text, _) = starter(&new, &base, &site.folder, |path| Ok(path.replace('\\', "/")))?;
        Ok(json!({ "name": name, "text": text }))
    })
}

pub fn open(site: &Site, body: &str) -> Answer {
    json(body, |Named { name }| {
        let text = read(site, &name)?
            .ok_or_else(|| Diagnostic::error(format!("There is no file `{name}`")))?;
        Ok(json!({ "name": name, "text": Source::with_plain_line_ends(text) }))
    })
}

/// Writes the file only if the disk has what the page takes it to have. If not, it answers with what is there.
pub fn save(site: &Site, body: &str) -> Answer {
    /// So that of two tabs that save at once, the second sees the first one's change.
    static TURN: Mutex<()> = Mutex::new(());
    #[derive(Deserialize)]
    struct Save {
        #[serde(flatten)]
        file: Edited,
        /// The text as it was opened or last saved; none for a new file.
        known: Option<String>,
    }
    json(body, |Save { file: Edited { name, text }, known }| {
        let _turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
        let (path, found) = (site.folder.place(&name, ENDING)?, read(site, &name)?);
        let bytes = text.replace('\n', found.as_deref().map_or("\n", line_end)).into_bytes();
        let failed = |why: String| Diagnostic::error(format!("`{name}` cannot be saved: {why}"));
        if bytes.len() > limits::FILE_BYTES {
            return Err(failed(limits::file_too_large()).into());
        }
        let written = match found.map(Source::with_plain_line_ends) {
            None => saving::create(&path, &bytes),
            Some(disk) if disk == text => Ok(()),
            disk if disk == known => saving::replace(&path, &bytes),
            disk => return Ok(json!({ "disk": disk })),
        };
        written.map_err(|error| failed(error.to_string()))?;
        Ok(json!({ "disk": null }))
    })
}

/// The open campaign, if there is one; whether its rules have this file; and whether they have it as it is on disk.
pub fn campaign(site: &Site, body: &str) -> Answer {
    json(body, |Named { name }| {
        let Some(mut campaign) = site.campaign()? else { return Ok(None) };
        let (rules, address) = (campaign.rules()?, Some(Address::own(&name)));
        let copy = rules
            .sources
            .iter()
            .find(|source| source.address == address)
            .map(|source| &source.text);
        let is_current =
            copy.is_some() && copy == read(site, &name)?.map(Source::with_plain_line_ends).as_ref();
        Ok(Some(
            json!({ "name": table::name(&campaign), "has": copy.is_some(), "current": is_current }),
        ))
    })
}
