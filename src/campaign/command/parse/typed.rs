//! Sorting the words of a typed command into its verb, flags, `name=value` pairs and the rest.

use clap::FromArgMatches;

use super::are_changes;
use crate::base::diagnostic::{Diagnostic, ErrorKind};
use crate::base::words::{clipped, joined, nearest};
use crate::campaign::command::verb::spelled;
use crate::campaign::command::words::{quoted, rejoined, split};
use crate::campaign::command::{Assignments, Verb, flags};
use crate::campaign::state::Roster;
use crate::game::split_values;

/// A command whose first word and flags have been read.
#[derive(Clone, Debug)]
pub struct TypedCommand {
    pub verb: Verb,
    /// Whether `roll` was left out, so that the first word must name a check or a table.
    pub omits_verb: bool,
    /// All of it, as typed.
    pub(super) words: Vec<String>,
    /// The words after the first that are neither flags nor `name=value`.
    pub(super) rest: Vec<String>,
    pub(super) values: Assignments,
    flags: Option<clap::ArgMatches>,
}

impl TypedCommand {
    pub fn new(words: Vec<String>) -> Result<Self, Diagnostic> {
        let first = words.first().map_or("help", String::as_str);
        let verb = match Verb::find(first) {
            Ok(verb) => verb,
            Err(unknown) => {
                let is_misspelt = nearest(first, Verb::names()).is_some();
                return match Self::new([&[Verb::Roll.name().into()], &words[..]].concat()) {
                    Ok(roll) if roll.verb == Verb::Roll && roll.rest.first() == words.first() => {
                        Ok(Self { omits_verb: true, ..roll })
                    }
                    Err(problem) if !is_misspelt && !first.starts_with('-') => Err(problem),
                    _ => Err(unknown),
                };
            }
        };
        let after = words.get(1..).unwrap_or_default();
        if matches!(verb, Verb::Note | Verb::Amend) {
            return Ok(Self {
                verb,
                omits_verb: false,
                rest: after.to_vec(),
                words,
                values: Vec::new(),
                flags: None,
            });
        }
        if after.iter().any(|word| word == "--help") && verb != Verb::Help {
            return Self::new(vec!["help".into(), verb.name().into()]);
        }
        let (plain, flags) =
            split_flags(verb, after).map_err(|problem| problem.of_kind(ErrorKind::Usage))?;
        let (rest, values) = if matches!(verb, Verb::Bonus | Verb::Backup) {
            (plain, Vec::new())
        } else if verb == Verb::Set {
            split_fields(&plain)
        } else {
            split_values(&plain)
        };
        Ok(Self { verb, omits_verb: false, words, rest, values, flags })
    }

    /// One group of its flags; as if none were given, if the verb does not take that group.
    pub(super) fn flags<Group: FromArgMatches + clap::Args + Default>(&self) -> Group {
        let is_taken = || {
            self.verb
                .flag_parser()
                .get_groups()
                .any(|group| Some(group.get_id()) == Group::group_id().as_ref())
        };
        match &self.flags {
            Some(matches) if is_taken() => Group::from_arg_matches(matches).unwrap_or_default(),
            _ => Group::default(),
        }
    }

    pub fn explains(&self) -> bool {
        self.flags::<flags::Rolling>().explain
    }

    pub fn asks(&self) -> bool {
        !self.flags::<flags::Rolling>().ask.is_empty()
    }

    pub fn wants_markdown(&self) -> bool {
        self.flags::<flags::Markdown>().markdown
    }

    pub fn is_secret(&self) -> bool {
        self.flags::<flags::Secret>().secret
    }

    pub fn in_secret(&self) -> Result<Self, Diagnostic> {
        let mut secret = self.clone();
        if !self.is_secret() {
            secret = Self::new([&self.words[..], &["--secret".into()]].concat())?;
            secret.omits_verb = self.omits_verb;
        }
        Ok(secret)
    }

    /// The line that would be typed for it.
    pub fn line(&self) -> String {
        let is_note = self.verb == Verb::Note;
        joined(self.words.iter().map(|word| if is_note { word.clone() } else { quoted(word) }), " ")
    }

    /// The same question for `simulate`.
    pub fn as_simulation(&self) -> Self {
        Self { words: [&[Verb::Simulate.name().into()], &self.words[1..]].concat(), ..self.clone() }
    }

    /// An `amend` with the number `last` in the place of that word, or of none before some changes.
    pub fn numbered(&self, last: i64) -> Self {
        let mut typed = self.clone();
        match typed.rest.first_mut() {
            Some(first) if first.eq_ignore_ascii_case("last") => *first = last.to_string(),
            _ if are_changes(&self.rest) => typed.rest.insert(0, last.to_string()),
            _ => {}
        }
        typed
    }

    pub fn relocate(&mut self, rename: impl Fn(&str) -> String) {
        if let (Verb::Diff, Some(variant)) = (self.verb, self.rest.first_mut()) {
            let renamed = rename(variant);
            if let Some(word) = self.words.iter_mut().find(|word| *word == variant) {
                word.clone_from(&renamed);
            }
            *variant = renamed;
        }
        let names_parts =
            |word: &String| matches!(Verb::find(word), Ok(Verb::With | Verb::Without));
        let first = match self.verb {
            Verb::With | Verb::Without => 0,
            Verb::Amend if self.rest.get(1).is_some_and(names_parts) => 2,
            _ => return,
        };
        for part in self.words[1 + first..].iter_mut().chain(&mut self.rest[first..]) {
            *part = rename(part);
        }
    }

    /// The same command with `other=Old Tom` as one word, if it has such a value. Otherwise `Tom`
    /// would be taken for one more who acts.
    pub(super) fn with_whole_values(&self, known: &Roster) -> Option<Result<Self, Diagnostic>> {
        if self.values.is_empty() || !known.has_spaced_name() {
            return None;
        }
        let words = rejoined(&self.words, " ", |run| {
            let Some((label, value)) = run.split_once('=') else { return false };
            let (name, dice) = value.split_once(':').unwrap_or((value, ""));
            !label.contains(' ')
                && !dice.contains(' ')
                && name.contains(' ')
                && known.place(name).is_some()
                && !name.split(' ').skip(1).all(|word| known.place(word).is_some())
        });
        (words != self.words)
            .then(|| Self::new(words).map(|whole| Self { omits_verb: self.omits_verb, ..whole }))
    }
}

/// As [`split_values`], with `bond("Ann").score=9` as a value too.
fn split_fields(words: &[String]) -> (Vec<String>, Assignments) {
    let (mut others, mut fields) = (Vec::new(), Assignments::new());
    for word in words {
        let has_keys = word.split_once('(').is_some_and(|(name, _)| !name.contains('='));
        let equals = word.find(").").and_then(|end| Some(end + word[end..].find('=')?));
        match equals.filter(|_| has_keys) {
            Some(at) => fields.push((word[..at].into(), word[at + 1..].into())),
            None => others.push(word.clone()),
        }
    }
    let (rest, values) = split_values(&others);
    (rest, [values, fields].concat())
}

/// The words that are not flags or their values, and the flags if there are any.
fn split_flags(
    verb: Verb,
    words: &[String],
) -> Result<(Vec<String>, Option<clap::ArgMatches>), Diagnostic> {
    let (mut plain, mut flags) = (Vec::new(), Vec::new());
    let mut words = words.iter().peekable();
    while let Some(word) = words.next() {
        let Some(flag) = word.strip_prefix("--") else {
            plain.push(word.clone());
            continue;
        };
        let name = flag.split('=').next().unwrap_or(flag);
        let Some(known) = verb.flag(name) else {
            let problem =
                Diagnostic::error(format!("`{}` has no flag `--{}`", verb.name(), clipped(name)));
            return Err(problem.suggest(
                &format!("--{name}"),
                "flags",
                verb.flag_names().iter().map(String::as_str),
            ));
        };
        if !known.get_action().takes_values() {
            flags.push(word.clone());
            continue;
        }
        let attached = flag.split_once('=').map(|(_, value)| value);
        let Some(first) = attached.or_else(|| words.next().map(String::as_str)) else {
            let problem = Diagnostic::error(format!("`{word}` needs a value"));
            return Err(problem.help(format!("Write it like `{}`.", spelled(known))));
        };
        let mut value = first.to_owned();
        while runs_on(name, first)
            && let Some(next) = words.next_if(|next| !ends_value(next))
        {
            value = format!("{value} {next}");
        }
        flags.push(format!("--{name}={value}"));
    }
    if flags.is_empty() {
        return Ok((plain, None));
    }
    let matches = verb.flag_parser().clone().try_get_matches_from(flags).map_err(unusable_value)?;
    Ok((plain, Some(matches)))
}

/// Whether the value of this flag may be more words than its `first`, with no quotes round them.
fn runs_on(flag: &str, first: &str) -> bool {
    match flag {
        "until" | "given" | "within" => split(first).is_ok_and(|words| words.len() == 1),
        // Names may follow a value that is whole.
        "of" => matches!(first, "has" | "not"),
        _ => false,
    }
}

/// Whether it is the next flag or a `name=value`.
fn ends_value(word: &str) -> bool {
    word.starts_with("--") || !split_values(&[word.into()]).1.is_empty()
}

fn unusable_value(error: clap::Error) -> Diagnostic {
    use clap::error::ContextKind::{InvalidArg, InvalidValue, ValidValue};
    let part = |kind| error.get(kind).map(ToString::to_string).unwrap_or_default();
    let problem = Diagnostic::error(format!(
        "`{}` cannot be `{}`",
        part(InvalidArg),
        clipped(&part(InvalidValue))
    ));
    match std::error::Error::source(&error) {
        Some(why) => problem.help(format!("It needs a count: {why}.")),
        None if error.get(ValidValue).is_some() => {
            problem.help(format!("It can be: {}.", part(ValidValue)))
        }
        None => problem,
    }
}
