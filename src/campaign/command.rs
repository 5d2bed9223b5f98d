//! The one parser of campaign commands.

use super::usage::{USAGES, Usage};
use super::{Action, typing};
use crate::base::diagnostic::Diagnostic;
use crate::base::limits;
use crate::base::words::{dashed_option, nearest};
use crate::game::split_values;

/// A command, and how its reply is wanted.
#[derive(Clone, Debug)]
pub struct Request {
    /// What to do.
    pub command: Command,
    /// Whether to leave out all that players should not see.
    pub players: bool,
    /// Whether `--json` was given.
    pub json: bool,
}

/// What can be asked of a campaign.
#[derive(Clone, Debug)]
pub enum Command {
    /// Something that becomes an entry of the log.
    Act(Action),
    /// `odds` or `simulate`, which change nothing.
    Forecast(Action),
    /// The state of these characters, or of all.
    Status(Vec<String>),
    /// The history.
    Log {
        /// Only what concerns these characters, if any are named.
        names: Vec<String>,
        /// Only so many entries from the end.
        last: Option<usize>,
        /// Whether it is wanted as Markdown.
        markdown: bool,
    },
    /// Takes the last command back.
    Undo,
    /// Puts back what was undone.
    Redo,
    /// Corrects the entry of this number, or strikes it. A correction may be only values.
    Amend(i64, Option<Action>),
    /// Tells of one command, or of all.
    Help(Option<&'static Usage>),
    /// Ends a run of commands.
    Quit,
}

impl Request {
    /// Reads a typed line; `None` if it is empty or a `#` remark.
    pub fn parse(line: &str) -> Result<Option<Self>, Diagnostic> {
        // Also for a remark: the rest of a line that was cut short must not be taken for a command.
        if line.len() > limits::TEXT_BYTES {
            return Err(Diagnostic::error(limits::text_too_long()));
        }
        if let Some(why) = crate::base::source::unmarked_utf16(line) {
            return Err(Diagnostic::error(format!("This line cannot be read: {why}")));
        }
        let line = line.trim_start_matches('\u{feff}').trim();
        if line.is_empty() || line.starts_with('#') {
            return Ok(None);
        }
        // A note is taken as typed, also as the correction of an entry.
        let lead = if line.get(..5).is_some_and(|first| first.eq_ignore_ascii_case("amend")) {
            2
        } else {
            0
        };
        let words = match line
            .split_whitespace()
            .nth(lead)
            .filter(|word| word.eq_ignore_ascii_case("note"))
        {
            Some(word) => {
                let (command, text) = line.split_at(line.find(word).unwrap_or(0) + word.len());
                let unquoted = typing::split(text).ok().filter(|words| words.len() == 1);
                [typing::split(command)?, unquoted.unwrap_or(vec![text.trim().into()])].concat()
            }
            None => typing::split(line)?,
        };
        Self::from_words(&words).map(Some)
    }

    /// Renames the parts that `with` or `without` names, as when a path is to be seen from another folder.
    pub fn relocate(&mut self, rename: impl Fn(&str) -> String) {
        if let Command::Act(action) | Command::Amend(_, Some(action)) = &mut self.command
            && action.changes_rules()
        {
            action.words[1..]
                .iter_mut()
                .chain(&mut action.rest)
                .for_each(|part| *part = rename(part));
        }
    }

    /// Reads words from a form, where `--json` and `--players` are text like any other.
    pub(crate) fn literal(words: Vec<String>) -> Result<Self, Diagnostic> {
        Ok(Self { command: Command::parse(words)?, players: false, json: false })
    }

    /// Reads words that a shell has already split.
    pub fn from_words(words: &[String]) -> Result<Self, Diagnostic> {
        let words = Vec::from_iter(
            words.iter().map(|word| dashed_option(word, is_flag).unwrap_or_else(|| word.clone())),
        );
        let has = |flag: &str| words.iter().any(|word| word == flag);
        let own: Vec<String> = words
            .iter()
            .filter(|word| !matches!(word.as_str(), "--json" | "--players"))
            .cloned()
            .collect();
        Ok(Self { command: Command::parse(own)?, players: has("--players"), json: has("--json") })
    }
}

fn is_flag(name: &str) -> bool {
    let mut flags = USAGES.iter().flat_map(|usage| usage.flags).chain(&["--json", "--players"]);
    flags.any(|flag| flag.trim_start_matches('-').split(' ').next() == Some(name))
}

impl Command {
    fn parse(words: Vec<String>) -> Result<Self, Diagnostic> {
        let first = words.first().map_or("help", String::as_str);
        let may_be_check =
            || words.len() > 1 && nearest(first, USAGES.iter().map(|usage| usage.name)).is_none();
        let usage = Usage::find(first).map_err(|problem| match may_be_check() {
            true => problem.help("To roll a check or a table, put `roll` before its name."),
            false => problem,
        })?;
        if usage.name == "amend" {
            let number =
                words.get(1).and_then(|number| number.trim_matches(['#', '.']).parse().ok());
            let number = number
                .ok_or_else(|| usage.misused("needs the number of an entry, as `log` shows it"))?;
            return match &words[2..] {
                [] => Ok(Command::Amend(number, None)),
                values if split_values(values).0.is_empty() => Ok(Command::Amend(
                    number,
                    Some(Action::parse(usage, [&words[..1], values].concat())?),
                )),
                [first, ..] if first.contains('=') => {
                    Err(usage.misused("takes only values, or else a whole command"))
                }
                correction
                    if !correction[0].eq_ignore_ascii_case("amend")
                        && let Command::Act(action) = Self::parse(correction.to_vec())? =>
                {
                    if !action.asks().is_empty() {
                        return Err(usage.misused(
                            "cannot ask for dice; type them after the name, as in `Anya:18`",
                        ));
                    }
                    Ok(Command::Amend(number, Some(action)))
                }
                correction => {
                    Err(usage.misused(&format!("cannot put `{}` in the log", correction[0])))
                }
            };
        }
        if usage.name != "note" && words.iter().skip(1).any(|word| word == "--help") {
            return Ok(Command::Help(Some(usage)));
        }
        let action = Action::parse(usage, words)?;
        let bare = |command: Command| {
            if action.words.len() > 1 {
                Err(usage.misused("takes nothing after it"))
            } else {
                Ok(command)
            }
        };
        match usage.name {
            "status" | "log" if !action.values.is_empty() => Err(usage.misused("takes only names")),
            "odds" | "simulate" => Ok(Command::Forecast(action)),
            "status" => Ok(Command::Status(action.rest)),
            "log" => {
                let markdown = match action.flag("--format").last() {
                    Some("markdown" | "md") => true,
                    None | Some("text") => action.flag("--markdown").next().is_some(),
                    Some(_) => return Err(usage.misused("has the formats `text` and `markdown`")),
                };
                Ok(Command::Log { last: action.number("--last")?, markdown, names: action.rest })
            }
            "help" => {
                Ok(Command::Help(action.rest.first().map(|name| Usage::find(name)).transpose()?))
            }
            "undo" => bare(Command::Undo),
            "redo" => bare(Command::Redo),
            "quit" => bare(Command::Quit),
            "reload" => bare(Command::Act(action.clone())),
            _ => Ok(Command::Act(action)),
        }
    }
}
