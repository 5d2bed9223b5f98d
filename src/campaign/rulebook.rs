//! A campaign's own copy of its rule files, and changing the rules in force.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::table::Table;
use super::{Action, Happening, Ledger};
use crate::base::diagnostic::{Diagnostic, Problems};
use crate::base::source::{Files, Source};
use crate::base::words::listed;
use crate::game::Rules;
use crate::language::check::load::{Selection, same_part};

/// Texts by path. The bundled files are copied too, so that a new release changes no campaign by itself.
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
struct Supplemented<'a>(&'a Rulebook, &'a dyn Files);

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
    fn refreshed(mut self, old: &Rules, files: &dyn Files) -> Self {
        // The copy of a deleted file would go on standing in for the bundled part of its name.
        for address in old.sources.addresses() {
            if !address.bundled && address.read(files) == Ok(None) {
                self.own.remove(&portable(&address.path));
            }
        }
        self.own.iter_mut().for_each(|(path, text)| {
            *text = files
                .read(path)
                .ok()
                .flatten()
                .map_or(std::mem::take(text), Source::with_plain_line_ends)
        });
        self.bundled.iter_mut().for_each(|(path, text)| {
            *text = files.read_bundled(path).unwrap_or(std::mem::take(text))
        });
        self
    }
}

/// New rules, and the ledger under them. Its `rulebook` number is still the old one.
pub struct ChangedRules {
    pub ledger: Ledger,
    pub rulebook: Rulebook,
    pub events: Vec<Happening>,
}

/// Carries out `with`, `without` or `reload`. `files` has the texts that the rulebook lacks, or the newer ones.
/// One that runs again has only the texts that it had `taken_in`.
pub fn change_rules(
    action: &Action,
    ledger: &Ledger,
    current: (&Rules, &Rulebook),
    files: &dyn Files,
    taken_in: Option<&Rulebook>,
) -> Result<ChangedRules, Problems> {
    let Some(taken_in) = taken_in else { return change(action, ledger, current, files, false) };
    // After a correction the rules may have a part that they did not have the first time.
    change(action, ledger, current, taken_in, true)
        .or_else(|_| change(action, ledger, current, &Supplemented(taken_in, current.1), true))
}

fn change(
    action: &Action,
    ledger: &Ledger,
    (old, rulebook): (&Rules, &Rulebook),
    files: &dyn Files,
    is_replay: bool,
) -> Result<ChangedRules, Problems> {
    let mut selection = ledger.rules.selection.clone();
    let load = |selection: &Selection| Rules::load(selection, &Supplemented(rulebook, files));
    let (rules, rulebook, told) = if action.usage.name == "reload" {
        let changed: Vec<&str> = old.outdated(files).into_iter().map(|(name, _)| name).collect();
        let told = if changed.is_empty() {
            "No rule file has changed.".into()
        } else {
            format!("Takes in {}.", listed(changed, "and"))
        };
        (Rules::load(&selection, files)?, rulebook.clone().refreshed(old, files), told)
    } else {
        if action.rest.is_empty() || !action.values.is_empty() {
            return Err(action.usage.misused("needs the name of a part").into());
        }
        let adding = action.usage.name == "with";
        for part in &action.rest {
            let is_other = |other: &String| !same_part(other, part) && !same_part(part, other);
            selection.without.retain(is_other);
            if !adding {
                selection.with.retain(is_other);
                // Naming a part that nothing uses is harmless, but naming one that does not exist is an error.
                let left_out = selection.clone().without(part);
                if !old.has_part(part) && !is_replay {
                    load(&left_out)?;
                }
                if !load(&selection).is_ok_and(|rules| !rules.has_part(part)) {
                    selection = left_out;
                }
            } else if !load(&selection).is_ok_and(|rules| rules.has_part(part)) {
                selection.with.push(part.clone());
            }
        }
        let verb = if action.usage.name == "with" { "include" } else { "leave out" };
        let told = format!("The rules now {verb} {}.", listed(&action.rest, "and"));
        (load(&selection)?, rulebook.clone(), told)
    };
    let mut events = vec![Happening::plain(ledger.clock, None, told, false)];
    let (before, after) = (Table::wake(ledger, old)?, Table::wake(ledger, &rules)?);
    for (from, to, change) in [
        (&before, &after, "sleeps, with its timer stopped, until its part is back"),
        (&after, &before, "wakes"),
    ] {
        for &(holder, kept) in to
            .asleep
            .iter()
            .filter(|(_, kept)| !from.asleep.iter().any(|(_, other)| std::ptr::eq(*other, *kept)))
        {
            let declared_in = old
                .program
                .conditions
                .get(&kept.condition)
                .and_then(|condition| old.sources.get(condition.span.file));
            if let Some(file) = declared_in.filter(|file| {
                !rules.program.conditions.contains_key(&kept.condition)
                    && rules.sources.iter().any(|source| source.address == file.address)
            }) {
                let message = format!(
                    "{} holds `{}`, which {} no longer declares",
                    to.names[holder], kept.condition, file.name
                );
                return Err(Diagnostic::error(message)
                    .help("Nothing has changed. First `lose` it, or put it back in the file.")
                    .into());
            }
            events.push(Happening::plain(
                ledger.clock,
                to.names.get(holder),
                format!("\"{}\" {change}.", crate::base::words::spoken(&kept.name())),
                false,
            ));
        }
    }
    let mut ledger = after.write_back(ledger.clock, &[]);
    ledger.rules.selection = selection;
    Ok(ChangedRules { ledger, rulebook: rulebook.with_files_of(&rules), events })
}
