//! Names that the language accepts, made from titles.

use pest::unicode::{XID_CONTINUE, XID_START};
use rustc_hash::{FxHashMap, FxHashSet};
use unicode_normalization::UnicodeNormalization;

use super::{bands, dice};
use crate::language::syntax::ast::ExprKind;
use crate::language::{compile, syntax};

/// A title in lower case with `_` between its words: the form in which titles and links compare.
pub fn slug(title: &str) -> String {
    let title: String =
        title.to_lowercase().nfc().filter(|letter| !matches!(letter, '\'' | '’')).collect();
    let words = title
        .split(|letter| letter == '_' || !XID_CONTINUE(letter))
        .filter(|word| !word.is_empty());
    crate::base::words::joined(words, "_")
}

/// Gives out names, each once.
#[derive(Default)]
pub struct UniqueNames {
    taken: FxHashSet<String>,
    repeats: FxHashMap<String, usize>,
}

impl UniqueNames {
    pub fn besides(taken: &[String]) -> Self {
        Self { taken: taken.iter().cloned().collect(), ..Self::default() }
    }

    pub fn table(&mut self, title: &str) -> String {
        let bare = dice::without(title);
        let name = word(if bare.is_empty() { title } else { &bare }, "table");
        let name = if self.taken.contains(&name) { word(title, "table") } else { name };
        self.unique(match name.as_str() {
            "table" => "imported".into(),
            _ if is_reserved(&name) => name + "_table",
            _ => name,
        })
    }

    pub fn key(&mut self, heading: &str) -> String {
        let name = if heading.is_empty() { "roll".into() } else { word(heading, "key") };
        self.unique(if name != "roll" && is_reserved(&name) { name + "_key" } else { name })
    }

    pub fn column(&mut self, heading: &str) -> String {
        self.unique(word(heading, "column"))
    }

    fn unique(&mut self, wanted: String) -> String {
        let mut name = wanted.clone();
        while !self.taken.insert(name.clone()) {
            let number = self.repeats.entry(wanted.clone()).or_insert(1);
            *number += 1;
            name = format!("{wanted}_{number}");
        }
        name
    }
}

fn word(title: &str, kind: &str) -> String {
    const LONGEST: usize = 60;
    let name: String = slug(title).chars().take(LONGEST).collect();
    let name = if name.starts_with(XID_START) { name } else { format!("{kind}_{name}") };
    name.trim_end_matches('_').into()
}

/// Whether the name means something already, or would be read as dice.
fn is_reserved(name: &str) -> bool {
    const GRAMMAR: &str = include_str!("../../../grammar/rule.pest");
    let call = format!("{name}()");
    GRAMMAR.contains(&format!("^\"{name}\""))
        || compile::builtin_names().any(|builtin| builtin == name)
        || ["roll", "original", "yes", "no", "none", "any", "otherwise"].contains(&name)
        || syntax::dice_word(name, bands::span_of(name)).is_some()
        || !syntax::expression(&call, bands::span_of(&call))
            .is_ok_and(|call| matches!(call.kind, ExprKind::Call(_)))
}
