//! The text that a variant of some rules starts as.

use super::Rules;
use super::outline::Heading;
use crate::base::diagnostic::{Diagnostic, Problems};
use crate::base::source::{Address, Files};
use crate::language::check::load::{Selection, same_part};

/// The text of a variant of `base`, and the rules that it makes. `new` names the file to be, and
/// the parts that `base` was loaded with and without. `relative` gives the path of a user's file as
/// the new one would write it.
pub fn starter(
    new: &Selection,
    base: &Rules,
    files: &dyn Files,
    relative: impl Fn(&str) -> Result<String, Diagnostic>,
) -> Result<(String, Rules), Problems> {
    let loaded = base.sources.addresses().enumerate();
    let is_added = |address: &Address| new.with.iter().any(|part| same_part(&address.path, part));
    let used: Vec<&Address> =
        loaded.filter(|(index, it)| *index == 0 || is_added(it)).map(|(_, it)| it).collect();
    let uses = used.iter().map(|address| {
        if address.bundled {
            Ok(format!("use {}", address.path.trim_end_matches(".rule")))
        } else {
            relative(&address.path).map(|path| format!("use \"{path}\""))
        }
    });
    let uses = uses.collect::<Result<Vec<_>, _>>()?.join("\n");
    let text = format!("{}{uses}\n", include_str!("variant.rule"));

    let made = Rules::load(
        &Selection { with: Vec::new(), ..new.clone() },
        &Draft::new(&new.rules, &text, files),
    )?;
    let has = |address: &Address| {
        made.sources.iter().any(|source| source.address.as_ref() == Some(address))
    };
    if let Some(hidden) = used.iter().find(|address| address.bundled && !has(address)) {
        let message = format!(
            "`{}` would use your own `{}` in place of the bundled one",
            new.rules, hidden.path
        );
        return Err(Diagnostic::error(message)
            .help("Rename that file, or name it after `--from`.")
            .into());
    }
    Ok((text, made))
}

/// A declaration's `source` as an override of itself, under its description.
pub fn as_override(heading: &Heading, source: &str) -> String {
    let is_override = source
        .split_whitespace()
        .next()
        .is_some_and(|first| first.eq_ignore_ascii_case("override"));
    let description = if heading.description.is_empty() {
        String::new()
    } else {
        format!("# {}\n", heading.description)
    };
    format!("{description}{}{source}", if is_override { "" } else { "override " })
}

/// Some files as they will be once a text is saved.
pub struct Draft<'a> {
    path: String,
    text: &'a str,
    files: &'a dyn Files,
}

impl<'a> Draft<'a> {
    pub fn new(path: &str, text: &'a str, files: &'a dyn Files) -> Self {
        Self { path: Address::own(path).path, text, files }
    }
}

impl Files for Draft<'_> {
    fn read(&self, path: &str) -> Result<Option<String>, String> {
        if path == self.path { Ok(Some(self.text.into())) } else { self.files.read(path) }
    }

    fn list(&self, folder: &str) -> Vec<String> {
        self.files.list(folder)
    }

    fn identity(&self, path: &str) -> String {
        self.files.identity(path)
    }
}
