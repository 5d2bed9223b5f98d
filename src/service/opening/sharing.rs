//! A user's rule files, packed to go to someone else.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::{numbered, plain_stem};
use crate::base::diagnostic::{Diagnostic, ErrorKind, Problems};
use crate::base::limits;
use crate::base::source::{Address, Files};
use crate::base::words::clipped;
use crate::game::Rules;
use crate::game::variant::Draft;
use crate::language::check::Report;
use crate::language::check::load::{self, Loaded, Selection, Tests, is_path};
use crate::service::storage::Storage;
use crate::service::workshop::Edited;

/// Files that are shared together. Between them they hold no more than one file may.
const FILES: usize = 200;

/// A rule file, and then each file that it uses, apart from the bundled ones.
#[derive(Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SharedRules {
    #[serde(default)]
    pub files: Vec<Edited>,
}

impl SharedRules {
    /// The first file's path, and each text by its path. No path is ever looked for on a disk.
    pub fn unpack(&self) -> Result<(String, BTreeMap<String, String>), Diagnostic> {
        let refused = |why: String| {
            Diagnostic::error(format!("These rules cannot be shared: {why}"))
                .of_kind(ErrorKind::Usage)
        };
        if self.files.len() > FILES {
            return Err(refused(format!("they have more than {FILES} files")));
        }
        if self.files.iter().map(|it| it.name.len() + it.text.len()).sum::<usize>()
            > limits::FILE_BYTES
        {
            return Err(refused(format!("they are larger than {} MiB", limits::FILE_BYTES >> 20)));
        }
        let path = |Edited { name, .. }: &Edited| {
            Address::own(&if is_path(name) { name.clone() } else { format!("{name}.rule") }).path
        };
        let mut texts = BTreeMap::new();
        for file in &self.files {
            if texts.insert(path(file), file.text.clone()).is_some() {
                return Err(refused(format!("two files are called `{}`", clipped(&file.name))));
            }
        }
        let root = self.files.first().ok_or_else(|| refused("they have no file".into()))?;
        Ok((path(root), texts))
    }
}

/// The file as it is in the editor, with the saved files that it uses.
pub fn share(storage: &dyn Storage, file: Edited) -> Result<SharedRules, Problems> {
    let parts = Parts::load(&file.name, &Draft::new(&file.name, &file.text, storage))?;
    let mut files = parts.own_files();
    // A download has no folder.
    if files.iter().any(|file| file.name.contains('/')) {
        files = parts.renamed(&plain_stem(&file.name));
    }
    let shared = SharedRules { files };
    shared.unpack()?;
    Ok(shared)
}

/// The files of some sound rules, and where each `use` line leads.
pub struct Parts(Loaded);

impl Parts {
    pub fn load(root: &str, files: &dyn Files) -> Result<Self, Problems> {
        let selection = Selection::new(root);
        Rules::load(&selection, files)?;
        let (root, mut report) = (load::find_root(root, files)?, Report::default());
        Ok(Self(load::load(root, &selection, Tests::SkipBundled, files, &mut report)))
    }

    pub fn addresses(&self) -> impl Iterator<Item = &Address> {
        self.0.sources.addresses()
    }

    /// Those that are not bundled.
    pub fn own_files(&self) -> Vec<Edited> {
        let own = self.0.sources.iter().zip(self.addresses()).filter(|(_, it)| !it.bundled);
        own.map(|(it, _)| Edited { name: it.name.clone(), text: it.text.clone() }).collect()
    }

    /// The same in one folder, under names that start with `stem`, and with `use` lines to match.
    pub fn renamed(&self, stem: &str) -> Vec<Edited> {
        let names = self.new_names(stem);
        let mut files = Vec::new();
        for ((source, part), name) in self.0.sources.iter().zip(&self.0.parts).zip(&names) {
            let Some(name) = name else { continue };
            let mut text = source.text.clone();
            for (&used, span) in part.uses.iter().zip(&part.use_lines).rev() {
                if let Some(used) = &names[used] {
                    text.replace_range(span.range(), &format!("\"{used}\""));
                }
            }
            files.push(Edited { name: name.clone(), text });
        }
        files
    }

    /// None for a bundled file.
    fn new_names(&self, stem: &str) -> Vec<Option<String>> {
        let (mut names, mut taken) = (Vec::new(), FxHashSet::default());
        for address in self.addresses() {
            if address.bundled {
                names.push(None);
                continue;
            }
            let wanted = match names.is_empty() {
                true => stem.to_owned(),
                false => format!("{stem}-{}", plain_stem(&address.path)),
            };
            let mut tries = (1..).map(|number| numbered(&wanted, number) + ".rule");
            names.push(tries.find(|name| taken.insert(name.to_lowercase())));
        }
        names
    }
}
