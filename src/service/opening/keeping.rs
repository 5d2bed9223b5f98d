//! Saving shared rules among the user's own files, and over none of them.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use super::sharing::{Parts, SharedRules};
use super::{numbered, plain_stem};
use crate::base::diagnostic::{Diagnostic, ErrorKind, Problems};
use crate::base::source::{Files, Source, bundled_rulesets};
use crate::service::storage::Storage;
use crate::service::workshop::Edited;

/// Numbers that are tried after a name that is taken.
const TRIES: usize = 1000;

/// Gives the name of the file to load. Files that are there already are not saved again.
pub fn keep(
    storage: &dyn Storage,
    turn: &Mutex<()>,
    shared: SharedRules,
) -> Result<String, Problems> {
    let (root, texts) = shared.unpack()?;
    let parts = Parts::load(&root, &texts)?;
    let _turn = turn.lock().unwrap_or_else(PoisonError::into_inner);
    let files = parts.own_files();
    if missing(storage, &files).is_some_and(|missing| missing.is_empty()) {
        check_meaning(storage, &files)?;
        return Ok(root);
    }
    for number in 1..=TRIES {
        let stem = numbered(&plain_stem(&root), number);
        // The user's own `use` lines would find such a file in place of the bundled one.
        if bundled_rulesets().any(|name| name.eq_ignore_ascii_case(&stem)) {
            continue;
        }
        let files = parts.renamed(&stem);
        let Some(missing) = missing(storage, &files) else { continue };
        check_meaning(storage, &files)?;
        // The first file goes last, so that it is never there without its parts.
        for Edited { name, text } in missing.into_iter().rev() {
            storage.write_rules(name, text, true).map_err(|why| {
                Diagnostic::error(format!("`{name}` cannot be saved: {why}"))
                    .of_kind(ErrorKind::Storage)
            })?;
        }
        return Ok(format!("{stem}.rule"));
    }
    Err(Diagnostic::error("There is no free name for these rules")
        .of_kind(ErrorKind::Exists)
        .into())
}

/// The files that are not saved yet; or `None` if another file has one of their names.
fn missing<'f>(storage: &dyn Storage, files: &'f [Edited]) -> Option<Vec<&'f Edited>> {
    let mut missing = Vec::new();
    for file in files {
        match storage.read(&file.name).ok()?.map(Source::with_plain_line_ends) {
            None => missing.push(file),
            Some(text) if text == file.text => {}
            Some(_) => return None,
        }
    }
    Some(missing)
}

/// Fails if one of the `use` lines would reach a file of the user's.
fn check_meaning(storage: &dyn Storage, files: &[Edited]) -> Result<(), Problems> {
    let new = BTreeMap::from_iter(files.iter().map(|it| (it.name.clone(), it.text.clone())));
    let saved = Parts::load(&files[0].name, &AsSaved { new: &new, storage })?;
    match saved.addresses().find(|it| !it.bundled && !new.contains_key(&it.path)) {
        None => Ok(()),
        Some(own) => {
            let message =
                format!("These rules would use your own `{}` in place of theirs", own.path);
            Err(Diagnostic::error(message).help("Rename that file, and keep them again.").into())
        }
    }
}

/// The user's files as they will be once the `new` ones are saved.
struct AsSaved<'a> {
    new: &'a BTreeMap<String, String>,
    storage: &'a dyn Storage,
}

impl Files for AsSaved<'_> {
    fn read(&self, path: &str) -> Result<Option<String>, String> {
        self.new.get(path).map_or_else(|| self.storage.read(path), |text| Ok(Some(text.clone())))
    }
}
