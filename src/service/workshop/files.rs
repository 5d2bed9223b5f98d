//! Starting, opening and saving a rule file.

use std::sync::{Mutex, PoisonError};

use serde::{Deserialize, Serialize};

use super::Edited;
use crate::base::diagnostic::{Diagnostic, ErrorKind, Problems};
use crate::base::limits;
use crate::base::source::{Address, Source};
use crate::game::Rules;
use crate::game::outline::Part;
use crate::game::variant::starter;
use crate::language::check::load::{Selection, is_path};
use crate::language::format::line_end;
use crate::service::storage::Storage;
use crate::service::table::OpenCampaign;

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Named {
    name: String,
}

/// The file's text as it is on disk, if it is there.
fn read(storage: &dyn Storage, name: &str) -> Result<Option<String>, Diagnostic> {
    storage.check_rule_name(name)?;
    storage.read(name).map_err(|why| {
        Diagnostic::error(format!("`{name}` cannot be read: {why}")).of_kind(ErrorKind::Storage)
    })
}

/// The parts that a variant of some rules could add.
pub fn parts(storage: &dyn Storage, Named { name }: Named) -> Result<Vec<Part>, Problems> {
    Ok(Rules::load(&Selection::new(name), storage)?.unloaded_parts(storage))
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct NewVariant {
    name: String,
    from: Selection,
}

/// The text that `init --from` would write. Nothing is saved yet.
pub fn start(
    storage: &dyn Storage,
    NewVariant { name, from }: NewVariant,
) -> Result<Edited, Problems> {
    let name = name.trim();
    let name = if is_path(name) { name.into() } else { format!("{name}.rule") };
    if name.contains(['/', '\\']) {
        let problem = Diagnostic::error("A variant's name has no `/` in it");
        return Err(problem.of_kind(ErrorKind::Usage).into());
    }
    if read(storage, &name)?.is_some() {
        let problem = Diagnostic::error(format!("`{name}` is there already"));
        return Err(problem
            .of_kind(ErrorKind::Exists)
            .help("Open it, or choose another name.")
            .into());
    }
    let (base, new) = (Rules::load(&from, storage)?, Selection { rules: name.clone(), ..from });
    let (text, _) = starter(&new, &base, storage, |path| Ok(path.replace('\\', "/")))?;
    Ok(Edited { name, text })
}

pub fn open(storage: &dyn Storage, Named { name }: Named) -> Result<Edited, Problems> {
    let text = read(storage, &name)?.ok_or_else(|| {
        Diagnostic::error(format!("There is no file `{name}`")).of_kind(ErrorKind::NotFound)
    })?;
    Ok(Edited { name, text: Source::with_plain_line_ends(text) })
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SaveRequest {
    #[serde(flatten)]
    file: Edited,
    /// The text as it was opened or last saved; none for a new file.
    known: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Saved {
    /// What the file has, if that is not what was known. Then nothing was saved.
    disk: Option<String>,
}

/// Writes the file only if it has what the page takes it to have.
pub fn save(
    storage: &dyn Storage,
    turn: &Mutex<()>,
    asked: SaveRequest,
) -> Result<Saved, Problems> {
    let SaveRequest { file: Edited { name, text }, known } = asked;
    let _turn = turn.lock().unwrap_or_else(PoisonError::into_inner);
    let found = read(storage, &name)?;
    let stored = text.replace('\n', found.as_deref().map_or("\n", line_end));
    let failed = |why: String| Diagnostic::error(format!("`{name}` cannot be saved: {why}"));
    if stored.len() > limits::FILE_BYTES {
        return Err(failed(limits::file_too_large()).into());
    }
    let written = match found.map(Source::with_plain_line_ends) {
        None => storage.write_rules(&name, &stored, true),
        Some(disk) if disk == text => Ok(()),
        disk if disk == known => storage.write_rules(&name, &stored, false),
        disk => return Ok(Saved { disk }),
    };
    written.map_err(|why| failed(why).of_kind(ErrorKind::Storage))?;
    Ok(Saved { disk: None })
}

/// How a rule file stands with the open campaign.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Standing {
    /// The campaign's name.
    name: String,
    /// Whether its rules have the file.
    has: bool,
    /// Whether they have it as it is saved.
    current: bool,
}

/// `None` if no campaign is open.
pub fn standing(
    storage: &dyn Storage,
    open: &OpenCampaign,
    file: Named,
) -> Result<Option<Standing>, Problems> {
    let found = open.with(storage, |campaign, name| Ok((campaign.rules()?, name.to_owned())))?;
    let Some((rules, name)) = found else { return Ok(None) };
    let address = Some(Address::own(&file.name));
    let copy = rules.sources.iter().find(|source| source.address == address);
    let current = match copy {
        Some(copy) => {
            read(storage, &file.name)?.map(Source::with_plain_line_ends).as_ref()
                == Some(&copy.text)
        }
        None => false,
    };
    Ok(Some(Standing { name, has: copy.is_some(), current }))
}
