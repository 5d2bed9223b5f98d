//! The words of one command, sorted into names, values and flags.

use super::usage::Usage;
use super::{cast, typing};
use crate::base::diagnostic::Diagnostic;
use crate::base::words::{clipped, joined, name_key, typed_key};
use crate::game::{Call, Rules, split_values};

/// A command that changes the campaign, or asks for odds.
#[derive(Clone, Debug)]
pub struct Action {
    /// As typed, without the flags that only shape the reply. The log keeps these.
    pub(crate) words: Vec<String>,
    pub(crate) usage: &'static Usage,
    /// The words that are neither flags nor `name=value`.
    pub(crate) rest: Vec<String>,
    pub(crate) values: Vec<(String, String)>,
    flags: Vec<(&'static str, String)>,
}

impl Action {
    /// An action from the words that the log kept.
    pub(crate) fn from_log(words: &[String]) -> Result<Self, Diagnostic> {
        Self::parse(Usage::find(words.first().map_or("", String::as_str))?, words.to_vec())
    }

    pub(super) fn parse(usage: &'static Usage, words: Vec<String>) -> Result<Self, Diagnostic> {
        let (mut plain, mut flags) = (Vec::new(), Vec::new());
        let mut typed = words.iter().skip(1);
        while let Some(word) = typed.next() {
            if !word.starts_with("--") || usage.name == "note" {
                plain.push(word.clone());
                continue;
            }
            let (name, attached) = word
                .split_once('=')
                .map_or((word.as_str(), None), |(name, value)| (name, Some(value)));
            let known =
                || usage.flags.iter().map(|flag| flag.split_once(' ').unwrap_or((flag, "")));
            let Some((flag, example)) = known().find(|(flag, _)| *flag == name) else {
                let all = known().map(|(flag, _)| flag).chain(["--json", "--players"]);
                return Err(Diagnostic::error(format!(
                    "`{}` has no flag `{}`",
                    usage.name,
                    clipped(name)
                ))
                .suggest(name, "flags", all));
            };
            let value = if example.is_empty() {
                Some("")
            } else {
                attached.or_else(|| typed.next().map(String::as_str))
            };
            flags.push((
                flag,
                value
                    .ok_or_else(|| {
                        Diagnostic::error(format!("`{flag}` needs a value"))
                            .help(format!("Write it like `{flag} {example}`."))
                    })?
                    .into(),
            ));
        }
        let (rest, values) = if matches!(usage.name, "note" | "bonus") {
            (plain, Vec::new())
        } else {
            split_values(&plain)
        };
        Ok(Self { words, usage, rest, values, flags })
    }

    /// With each name of several words as one word: a character's, and that of what is rolled, gained or lost.
    pub(crate) fn knowing(&self, names: &[String], rules: &Rules) -> Self {
        let program = &rules.program;
        let is_condition = |words: &str| {
            let key = name_key(words.split('(').next().unwrap_or(words));
            let ends_with_values = words
                .split_once('(')
                .is_none_or(|(name, values)| !name.ends_with(' ') && !values.contains(") "));
            ends_with_values
                && (program.conditions.contains_key(&key)
                    || program.fields_taking(&key).next().is_some())
        };
        let rest = cast::rejoined(&self.rest, names);
        let rest = match self.usage.name {
            "rename" if self.rest.len() > 2 => rest,
            "note" | "add" | "rename" => self.rest.clone(),
            "roll" | "odds" | "simulate" => typing::rejoined(&rest, "_", |words| {
                program.callables.contains_key(&name_key(words))
            }),
            "gain" | "lose" => typing::rejoined(&rest, "_", is_condition),
            _ => rest,
        };
        Self { rest, ..self.clone() }
    }

    /// This action with the values of `correction` in place of its own.
    pub(crate) fn corrected(&self, correction: &Action) -> Result<Self, Diagnostic> {
        let mut values = self.values.clone();
        values.retain(|(name, _)| {
            correction.values.iter().all(|(other, _)| typed_key(other) != typed_key(name))
        });
        let values =
            values.iter().chain(&correction.values).map(|(name, value)| format!("{name}={value}"));
        let flags = self.flags.iter().filter(|(flag, _)| !matches!(*flag, "--ask" | "--seed"));
        let flags = flags
            .flat_map(|(flag, value)| [flag.to_string(), value.clone()])
            .filter(|word| !word.is_empty());
        let words =
            [self.words[0].clone()].into_iter().chain(self.rest.clone()).chain(values).chain(flags);
        match self.usage.name {
            "add" | "set" | "option" | "roll" => Self::parse(self.usage, words.collect()),
            name => Err(correction
                .usage
                .misused(&format!("needs the whole command here, since `{name}` has no values"))),
        }
    }

    /// Adds advice if a word that names nobody may be part of a `name=value`.
    pub(super) fn doubting_values(&self, problem: Diagnostic, names: &[String]) -> Diagnostic {
        let is_stray = |word: &String| {
            self.rest.iter().skip(1).any(|plain| plain == word) && !cast::is_name(word, names)
        };
        let advice = self.words.windows(2).filter(|pair| is_stray(&pair[1])).find_map(|pair| {
            let (before, stray) = (clipped(&pair[0]), clipped(&pair[1]));
            match before.split_once('=') {
                Some((name, value)) => Some(format!(
                    "A value with spaces needs quotes, as in `{name}=\"{value} {stray}\"`."
                )),
                None if is_stray(&pair[0]) && stray.parse::<i64>().is_ok() => {
                    Some(format!("A value needs `=`, as in `{before}={stray}`."))
                }
                None => None,
            }
        });
        advice.into_iter().fold(problem, Diagnostic::help)
    }

    pub(crate) fn flag(&self, name: &str) -> impl Iterator<Item = &str> {
        self.flags.iter().filter(move |(flag, _)| *flag == name).map(|(_, value)| value.as_str())
    }

    pub(crate) fn number<T: std::str::FromStr>(&self, flag: &str) -> Result<Option<T>, Diagnostic> {
        let parse = |value: &str| {
            value.parse().map_err(|_| {
                Diagnostic::error(format!("`{flag}` needs a count, not `{}`", clipped(value)))
            })
        };
        self.flag(flag).last().map(parse).transpose()
    }

    /// What a `roll` calls, and the words that say who for.
    pub(super) fn call(
        &self,
        rules: &Rules,
        names: &[String],
    ) -> Result<(Call, &[String]), Diagnostic> {
        let rest = &self.rest[..];
        let Some(first) = rest.first() else {
            return Err(Diagnostic::error("Say what to roll").help(rules.offer()));
        };
        let is_callable = |word: &String| rules.callable(word).is_ok();
        let (what, who) = match rest.split_last() {
            _ if is_callable(first) => rest.split_at(1),
            Some((last, who)) if is_callable(last) && cast::is_name(first, names) => {
                (std::slice::from_ref(last), who)
            }
            // Dice with spaces in them: `2d6 + 3`.
            _ => rest.split_at(
                1 + rest
                    .windows(2)
                    .take_while(|pair| {
                        !cast::is_name(&pair[1], names)
                            && (pair[0].ends_with(['+', '-', '*', '/'])
                                || !pair[1].starts_with(char::is_alphabetic))
                    })
                    .count(),
            ),
        };
        let times = self.number::<std::num::NonZeroU32>("--times")?.map_or(1, u32::from);
        Ok((
            Call {
                values: self.values.clone(),
                bonuses: self.flag("--bonus").map(String::from).collect(),
                times,
                ..Call::new(what.join(" "))
            },
            who,
        ))
    }

    /// The dice that the players are to be asked for.
    pub fn asks(&self) -> Vec<String> {
        self.flag("--ask").flat_map(|dice| dice.split(',')).map(String::from).collect()
    }

    pub(crate) fn changes_rules(&self) -> bool {
        matches!(self.usage.name, "with" | "without" | "reload")
    }

    /// The word that names what is rolled.
    pub(crate) fn called(&self) -> Option<&str> {
        self.rest
            .first()
            .map(String::as_str)
            .filter(|_| matches!(self.usage.name, "roll" | "odds" | "simulate"))
    }

    /// Whether every step is wanted.
    pub fn explains(&self) -> bool {
        self.flag("--explain").next().is_some()
    }

    /// The line that would be typed for it.
    pub fn line(&self) -> String {
        joined(
            self.words.iter().map(|word| {
                if self.usage.name == "note" { word.clone() } else { typing::quoted(word) }
            }),
            " ",
        )
    }
}
