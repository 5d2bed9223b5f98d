//! Commands spelled so that they can be pasted into a shell.

use crate::analysis::odds::Question;
use crate::base::words::joined;
use crate::game::Call;
use crate::language::check::load::Selection;

pub struct CommandLine(Vec<String>);

impl CommandLine {
    /// `rules` is `None` for plain dice.
    pub fn new(verb: &str, rules: Option<&Selection>, call: &Call) -> Self {
        let mut words = vec!["dreadrule".to_owned(), verb.into()];
        words.extend(rules.map(|rules| rules.rules.clone()));
        words.push(call.what.clone());
        words.extend(call.values.iter().map(|(name, value)| format!("{name}={value}")));
        Self(words)
            .flag("--with", rules.iter().flat_map(|rules| &rules.with))
            .flag("--without", rules.iter().flat_map(|rules| &rules.without))
            .flag("--bonus", &call.bonuses)
            .flag("--holding", &call.holding)
            .flag("--times", Some(call.times).filter(|&times| times > 1))
    }

    /// The `simulate` command for a question.
    pub fn simulate(rules: Option<&Selection>, question: &Question) -> Self {
        Self::new("simulate", rules, &question.call).flag("--of", &question.of)
    }

    /// Adds the flag once for each value.
    pub fn flag(mut self, flag: &str, values: impl IntoIterator<Item = impl ToString>) -> Self {
        self.0.extend(values.into_iter().flat_map(|value| [flag.into(), value.to_string()]));
        self
    }

    pub fn spelled(&self) -> String {
        let quoted = |word: &String| {
            // shlex would also quote every `dc=20`, which a shell reads as it is after the first
            // word.
            let is_plain = word.starts_with(|first: char| first != '=')
                && word
                    .chars()
                    .all(|letter| letter.is_ascii_alphanumeric() || "=,+-_./".contains(letter));
            shlex::try_quote(word).ok().filter(|_| !is_plain).map_or(word.clone(), String::from)
        };
        joined(self.0.iter().map(quoted), " ")
    }
}
