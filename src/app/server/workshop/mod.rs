//! The requests of the workshop. Each carries the text being edited, so the server keeps nothing between them.

mod comparing;
mod editing;
mod files;
mod trying;

use serde::Deserialize;

use super::{Route, Site};
use crate::game::variant::Draft;
use crate::{Address, Problems, Rules, Selection};

pub const ROUTES: &[Route] = &[
    ("workshop/parts", files::parts),
    ("workshop/start", files::start),
    ("workshop/open", files::open),
    ("workshop/save", files::save),
    ("workshop/campaign", files::campaign),
    ("workshop/lint", editing::lint),
    ("workshop/complete", editing::complete),
    ("workshop/format", editing::format),
    ("workshop/import", editing::import),
    ("workshop/overrides", editing::overrides),
    ("workshop/odds", comparing::odds),
    ("workshop/sweep", comparing::sweep),
    ("workshop/inputs", trying::inputs),
    ("workshop/tests", trying::tests),
    ("workshop/graph", trying::graph),
];

const ENDING: &str = "rule";

/// A file's name, and its text in the editor.
#[derive(Deserialize)]
struct Edited {
    name: String,
    text: String,
}

impl Edited {
    fn address(&self) -> Address {
        Address::own(&self.name)
    }

    fn selection(&self) -> Selection {
        Selection::new(&self.name)
    }

    fn files<'a>(&'a self, site: &'a Site) -> Draft<'a> {
        Draft::new(&self.name, &self.text, &site.folder)
    }

    fn rules(&self, site: &Site) -> Result<Rules, Problems> {
        Rules::load(&self.selection(), &self.files(site))
    }

    /// The same file with nothing but its `use` lines, which is what it is a variant of.
    fn original(&self) -> Self {
        let whole = crate::Span { file: 0, start: 0, end: self.text.len() as u32 };
        let imports = crate::language::syntax::file(&self.text, whole, &mut Vec::new()).imports;
        let lines = imports.iter().map(|import| match import.quoted {
            true => format!("use \"{}\"\n", import.target),
            false => format!("use {}\n", import.target),
        });
        Self { name: self.name.clone(), text: lines.collect() }
    }
}
