//! Trying some rules with no campaign, and passing them to a friend.

pub mod keeping;
pub mod rolling;
pub mod sharing;

use serde::{Deserialize, Serialize};

use super::storage::Storage;
use super::table::choosing::file_name;
use crate::authoring::export::{SheetBlock, sheet};
use crate::base::diagnostic::Problems;
use crate::base::source::{Address, Files, NoFiles, bundled_rulesets};
use crate::game::Rules;
use crate::game::outline::suggested_words;
use crate::language::check::load::Selection;
use sharing::SharedRules;

/// The rules to try.
#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Tried {
    /// The first bundled ruleset that suggests a roll.
    #[default]
    First,
    /// A bundled ruleset, or a file of the user's.
    Named(String),
    /// Someone else's files, which see none of the user's.
    Shared(SharedRules),
}

impl Tried {
    /// The rules' name, and the rules.
    fn load(&self, storage: &dyn Storage) -> Result<(String, Rules), Problems> {
        let load = |name: &str, files: &dyn Files| {
            Ok((name.to_owned(), Rules::load(&Selection::new(name), files)?))
        };
        match self {
            Self::First => load(first_ruleset(), &NoFiles),
            Self::Named(name) => load(name, storage),
            Self::Shared(shared) => {
                let (root, files) = shared.unpack()?;
                load(&root, &files)
            }
        }
    }
}

fn first_ruleset() -> &'static str {
    let suggests = |name: &&str| {
        let text = NoFiles.read_bundled(&format!("{name}.rule"));
        text.is_some_and(|text| suggested_words(&text).is_some())
    };
    bundled_rulesets().find(suggests).or(bundled_rulesets().next()).unwrap_or_default()
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SheetRequest {
    #[serde(default)]
    rules: Tried,
}

/// The reference sheet.
pub fn read(storage: &dyn Storage, asked: SheetRequest) -> Result<Vec<SheetBlock>, Problems> {
    let (name, rules) = asked.rules.load(storage)?;
    Ok(sheet(&rules, Address::own(&name).stem())?)
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct NamesRequest {
    /// That of the rules.
    name: String,
    /// Rule files that are begun but not saved.
    #[serde(default)]
    unsaved: Vec<String>,
}

/// Names that no file has, for a campaign and a variant of some rules.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct FreeNames {
    campaign: String,
    variant: String,
}

pub fn names(storage: &dyn Storage, NamesRequest { name, unsaved }: NamesRequest) -> FreeNames {
    let taken = [storage.campaigns(), storage.list(""), unsaved].concat();
    // Some file systems take no notice of case.
    let taken = Vec::from_iter(taken.iter().map(|name| name.to_lowercase()));
    let free = |name: &dyn Fn(usize) -> String| {
        (1..).map(name).find(|name| !taken.contains(&name.to_lowercase())).unwrap_or_default()
    };
    let stem = plain_stem(&name);
    FreeNames {
        campaign: free(&|number| file_name(&numbered(&stem, number))),
        variant: free(&|number| numbered(&format!("my-{stem}"), number) + ".rule"),
    }
}

/// A file's name without folder or ending, cut down to what any file system and `use` line takes.
fn plain_stem(path: &str) -> String {
    const LETTERS: usize = 24;
    let address = Address::own(path);
    let words = address.stem().split(|letter: char| !letter.is_alphanumeric() && letter != '_');
    let stem = Vec::from_iter(words.filter(|word| !word.is_empty())).join("-");
    if stem.is_empty() { "rules".into() } else { stem.chars().take(LETTERS).collect() }
}

/// `grim`, then `grim-2`.
fn numbered(stem: &str, number: usize) -> String {
    if number == 1 { stem.into() } else { format!("{stem}-{number}") }
}
