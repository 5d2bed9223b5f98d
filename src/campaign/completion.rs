//! What may come next in a half-typed command.

use super::cast::{PARTY, is_name};
use super::{Action, Ledger, USAGES, typing};
use crate::base::words::{name_key, text_key};
use crate::engine::graph::{CallableKind, Kind, Scope, Type};
use crate::game::Rules;

/// Where the last word of `line` starts, and each whole word that it may become. `earlier` are
/// commands already given, from which texts such as sources are offered, and `parts` the optional parts.
pub fn complete(
    line: &str,
    ledger: &Ledger,
    rules: &Rules,
    earlier: &[Action],
    parts: &[String],
) -> (usize, Vec<String>) {
    let offers = Offers { ledger, rules, earlier, parts };
    let spaces = line.char_indices().filter(|(_, letter)| letter.is_whitespace());
    let starts = spaces.map(|(at, space)| at + space.len_utf8()).rev().chain([0]);
    // A name with spaces may have been begun without its quotes, a word or two back.
    let mut tries = starts
        .filter_map(|start| Some((start, typing::split(&line[..start]).ok()?)))
        .take(3)
        .map(|(start, words)| {
            (start, offers.fitting(words, &line[start..].replace(['"', '\''], "")))
        });
    let last_word = tries.next().unwrap_or_default();
    if !last_word.1.is_empty() || last_word.0 == line.len() {
        return last_word;
    }
    tries.find(|(_, fitting)| !fitting.is_empty()).unwrap_or(last_word)
}

fn begins(offer: &str, typed: &str) -> bool {
    text_key(&offer.replace('\'', "")).starts_with(&text_key(typed))
}

struct Offers<'a> {
    ledger: &'a Ledger,
    rules: &'a Rules,
    earlier: &'a [Action],
    parts: &'a [String],
}

impl Offers<'_> {
    fn fitting(&self, mut words: Vec<String>, typed: &str) -> Vec<String> {
        if words.len() >= 2 && words[0].eq_ignore_ascii_case("amend") {
            words.drain(..2);
        }
        // Neither a name nor a parameter is offered twice.
        let given = words.iter().skip(1).filter_map(|word| word.split_inclusive('=').next());
        let mut seen: rustc_hash::FxHashSet<_> = given.map(text_key).collect();
        let offers = self.after(&words, typed).into_iter();
        offers
            .filter(|offer| begins(offer, typed) && seen.insert(text_key(offer)))
            .map(|offer| typing::quoted(&offer))
            .collect()
    }

    /// Checks, and tables that need nothing more; other tables only if none of those fits.
    fn rollable(&self, typed: &str) -> Vec<String> {
        let callables = self.rules.program.callables.values();
        let (ready, look_ups): (Vec<_>, Vec<_>) = callables
            .filter(|callable| callable.kind != CallableKind::Rule && begins(&callable.name, typed))
            .partition(|callable| {
                callable.kind == CallableKind::Check
                    || callable.parameters.iter().all(|parameter| parameter.default.is_some())
            });
        if ready.is_empty() { look_ups } else { ready }
            .iter()
            .map(|callable| callable.name.clone())
            .collect()
    }

    fn after(&self, words: &[String], typed: &str) -> Vec<String> {
        let (program, names) = (&self.rules.program, self.ledger.names());
        let Some(usage) = words.first().and_then(|first| {
            USAGES
                .iter()
                .find(|usage| first.eq_ignore_ascii_case(usage.name) && usage.name != "help")
        }) else {
            return USAGES.iter().map(|usage| usage.name.into()).collect();
        };
        if typed.starts_with("--") {
            return usage
                .flags
                .iter()
                .filter_map(|flag| flag.split(' ').next())
                .chain(["--players", "--json"])
                .map(String::from)
                .collect();
        }
        let cast = || {
            names
                .iter()
                .map(|name| if typed.starts_with('-') { format!("-{name}") } else { name.clone() })
                .chain([PARTY.into()])
        };
        let variables = |options: bool| {
            let chosen = program
                .variables
                .values()
                .filter(move |variable| (variable.scope == Scope::Game) == options);
            chosen.flat_map(|variable| self.assignments(&variable.name, &variable.ty, typed))
        };
        let held = || {
            self.ledger
                .characters
                .values()
                .filter(|character| {
                    words.iter().any(|word| {
                        word == PARTY || is_name(word, std::slice::from_ref(&character.name))
                    })
                })
                .flat_map(|character| &character.held)
        };
        match (usage.name, words.len()) {
            ("roll", 1) => self.rollable(typed),
            ("odds" | "simulate", 1) => {
                let scenarios = program.callables.values().filter(|callable| {
                    callable.kind == CallableKind::Rule
                        && !typed.is_empty()
                        && begins(&callable.name, typed)
                });
                self.rollable(typed)
                    .into_iter()
                    .chain(scenarios.map(|callable| callable.name.clone()))
                    .collect()
            }
            ("odds" | "simulate", _) if words.last().is_some_and(|last| last == "--of") => {
                let fields = program.declared_conditions().flat_map(|condition| {
                    condition
                        .fields
                        .iter()
                        .map(move |field| format!("{}.{}", condition.name, field.name))
                });
                let stats =
                    program.variables.values().filter(|variable| variable.scope != Scope::Game);
                stats.map(|stat| stat.name.clone()).chain(fields).collect()
            }
            ("roll" | "odds" | "simulate", _) => {
                let parameters = program
                    .callables
                    .get(&name_key(&words[1]))
                    .into_iter()
                    .flat_map(|callable| &callable.parameters);
                cast()
                    .chain(parameters.flat_map(|parameter| {
                        self.assignments(&parameter.name, &parameter.ty, typed)
                    }))
                    .collect()
            }
            ("status" | "log" | "remove", _)
            | ("set" | "rename" | "gain" | "lose" | "bonus" | "drop", 1) => cast().collect(),
            ("add" | "set", 2..) => variables(false).collect(),
            ("option", _) => variables(true).collect(),
            ("gain", _) => {
                let firsts =
                    program.declared_conditions().filter_map(|condition| condition.fields.first());
                let sets = firsts
                    .filter(|field| !field.per && !typed.is_empty())
                    .filter_map(|field| program.vocabulary.set(field.ty.kind));
                let names = program.declared_conditions().map(|condition| condition.name.clone());
                names.chain(sets.flat_map(|set| set.values.clone())).collect()
            }
            ("drop", _) => {
                held().filter(|kept| kept.condition.is_empty()).map(|kept| kept.name()).collect()
            }
            ("lose", _) => {
                let conditions = || held().filter(|kept| !kept.condition.is_empty());
                let values = conditions().filter(|_| !typed.is_empty()).filter_map(|kept| {
                    let first = program.conditions.get(&kept.condition)?.fields.first()?;
                    let value = kept.fields.get(&first.key)?.words();
                    first.place_of(&name_key(&value), &program.vocabulary).map(|_| value)
                });
                conditions().map(|kept| kept.name()).chain(values).collect()
            }
            ("bonus", 4) => {
                program.vocabulary.bonus_types.keys().cloned().chain(["to".into()]).collect()
            }
            ("bonus", 5..) => program.vocabulary.sets[0]
                .values
                .iter()
                .cloned()
                .chain(["to".into(), "for".into()])
                .collect(),
            ("wait", 1) => {
                program.vocabulary.units.keys().cloned().chain(["next".into()]).collect()
            }
            ("wait", _) => program.vocabulary.units.keys().map(|unit| format!("{unit}s")).collect(),
            ("with" | "without", _) => self.parts.to_vec(),
            _ => Vec::new(),
        }
    }

    /// `name=`, or once that is typed, `name=value` for each value that is known.
    fn assignments(&self, name: &str, ty: &Type, typed: &str) -> Vec<String> {
        let values: Vec<String> = match (ty.kind, self.rules.program.vocabulary.set(ty.kind)) {
            _ if !typed.contains('=') => vec![String::new()],
            (_, Some(set)) => {
                ty.band.values().map(|place| set.values[place as usize].clone()).collect()
            }
            (Kind::Flag, _) => vec!["yes".into(), "no".into()],
            (Kind::Text, _) => self
                .earlier
                .iter()
                .rev()
                .flat_map(|action| &action.values)
                .filter(|(other, _)| name_key(other) == name_key(name))
                .map(|(_, value)| value.clone())
                .collect(),
            _ => Vec::new(),
        };
        values.iter().map(|value| format!("{name}={value}")).collect()
    }
}
