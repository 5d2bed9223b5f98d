//! A command, with who asks and how the reply is wanted.

use serde::{Deserialize, Serialize};

use super::verb::COMMON_FLAGS;
use super::{Command, Correction, TypedCommand, Verb, words};
use crate::base::diagnostic::{Diagnostic, ErrorKind};
use crate::base::limits;
use crate::base::source::unmarked_utf16;
use crate::base::words::dashed_option;
use crate::campaign::state::INVISIBLE;

/// A command, and how it is to be carried out and answered.
#[derive(Clone, Debug)]
pub struct Request {
    pub(crate) input: Input,
    /// Whether to leave out all that players should not see.
    pub players: bool,
    /// Whether `--json` was given.
    pub json: bool,
    /// Whether to leave each character's stats and conditions out of a roll's reply.
    pub brief: bool,
    /// Whether to give every step.
    pub explain: bool,
    /// Makes it run only once, however often it is sent. It must be unlike any other request's.
    pub id: Option<String>,
    /// The [version](crate::Campaign::version) that it was made from. It is refused in any other.
    pub version: Option<String>,
    /// With `Some`, the reply may be that it needs a die that is not among these answers yet.
    pub answers: Option<Vec<Answer>>,
    /// Answers to `ask`, after those of `--answer`. With `Some`, the reply may be that it needs one
    /// more; with `None`, or for the players, a question gets its usual answer.
    pub choices: Option<Vec<bool>>,
}

#[derive(Clone, Debug)]
pub enum Input {
    /// Names of several words can be told apart only with the campaign at hand.
    Typed(TypedCommand),
    Command(Command),
}

/// What a player rolled when they were asked.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Answer {
    /// As the question had it.
    pub character: Option<String>,
    /// As the question had it.
    pub dice: String,
    /// The total, or each face. With none, the dice are rolled for them.
    pub values: Vec<i64>,
}

impl From<Command> for Request {
    fn from(command: Command) -> Self {
        Self::of(Input::Command(command))
    }
}

impl Request {
    fn of(input: Input) -> Self {
        Self {
            input,
            players: false,
            json: false,
            brief: false,
            explain: false,
            id: None,
            version: None,
            answers: None,
            choices: None,
        }
    }

    /// Reads a typed line; `None` if it is empty or a `#` remark.
    pub fn parse(line: &str) -> Result<Option<Self>, Diagnostic> {
        let words = words_of(line).map_err(|problem| problem.of_kind(ErrorKind::Usage))?;
        if words.is_empty() { Ok(None) } else { Self::from_words(&words).map(Some) }
    }

    /// Reads words that a shell has already split.
    pub(crate) fn from_words(words: &[String]) -> Result<Self, Diagnostic> {
        let is_flag = |name: &str| {
            Verb::ALL.iter().any(|verb| verb.flag_names().contains(&format!("--{name}")))
        };
        let mut words: Vec<String> = words
            .iter()
            .filter(|word| word.is_empty() || !word.trim_matches(INVISIBLE).is_empty())
            .map(|word| word.trim_matches(INVISIBLE))
            .map(|word| dashed_option(word, is_flag).unwrap_or_else(|| word.into()))
            .collect();
        let [json, players] =
            COMMON_FLAGS.map(|flag| words.extract_if(.., |word| word == flag).count() > 0);
        let typed = TypedCommand::new(words)?;
        Ok(Self { players, json, explain: typed.explains(), ..Self::of(Input::Typed(typed)) })
    }

    pub(in crate::campaign) fn verb(&self) -> Verb {
        match &self.input {
            Input::Typed(typed) => typed.verb,
            Input::Command(command) => match command {
                Command::Act(action) => action.kind.verb(),
                Command::Undo => Verb::Undo,
                Command::Redo => Verb::Redo,
                Command::Amend { .. } => Verb::Amend,
                Command::Status(_) => Verb::Status,
                Command::Log { .. } => Verb::Log,
                Command::Forecast(query) if query.variant.is_some() => Verb::Diff,
                Command::Forecast(query) if query.simulate.is_some() => Verb::Simulate,
                Command::Forecast(_) => Verb::Odds,
                Command::Backup(_) => Verb::Backup,
                Command::Help(_) => Verb::Help,
                Command::Quit => Verb::Quit,
            },
        }
    }

    /// The same with `--secret`, if it is a command that takes that.
    pub(crate) fn in_secret(mut self) -> Result<Self, Diagnostic> {
        if self.verb().flag_names().iter().any(|flag| flag == "--secret") {
            match &mut self.input {
                Input::Typed(typed) => *typed = typed.in_secret()?,
                Input::Command(Command::Act(action)) => action.secret = true,
                Input::Command(_) => {}
            }
        }
        Ok(self)
    }

    /// Whether it may change the campaign.
    pub fn writes(&self) -> bool {
        self.verb().writes()
    }

    /// Whether it is `odds`, `simulate` or `diff`, which may take long.
    pub(crate) fn is_forecast(&self) -> bool {
        matches!(self.verb(), Verb::Odds | Verb::Simulate | Verb::Diff)
    }

    /// Whether it names a file to write.
    pub(crate) fn is_backup(&self) -> bool {
        self.verb() == Verb::Backup
    }

    /// Whether it is `status --markdown`.
    pub(crate) fn wants_markdown(&self) -> bool {
        matches!(&self.input, Input::Typed(typed) if typed.wants_markdown())
    }

    /// Whether it is `quit`.
    pub(crate) fn is_quit(&self) -> bool {
        self.verb() == Verb::Quit
    }

    /// Whether it has `--ask`.
    pub(crate) fn asks(&self) -> bool {
        match &self.input {
            Input::Typed(typed) => typed.asks(),
            Input::Command(command) => {
                matches!(command, Command::Act(action) if !action.dice.ask.is_empty())
            }
        }
    }

    /// Whether it was typed with `--secret`, or may name a hidden condition, a stat or a note.
    pub(crate) fn may_be_secret(&self) -> bool {
        use Verb::{Bonus, Drop, Help, Log, Redo, Roll, Status, Undo, Wait};
        !matches!(self.verb(), Roll | Bonus | Drop | Wait | Status | Log | Undo | Redo | Help)
            || matches!(&self.input, Input::Typed(typed) if typed.is_secret() || typed.omits_verb)
    }

    /// Renames the parts that a typed `with`, `without` or `diff` names, as when a path is to be
    /// seen from another folder.
    pub(crate) fn relocate(&mut self, rename: impl Fn(&str) -> String) {
        if let Input::Typed(typed) = &mut self.input {
            typed.relocate(rename);
        }
    }
}

impl Correction {
    /// The command that was typed in the entry's place, if it was typed.
    pub(in crate::campaign) fn typed(&self) -> Result<Option<TypedCommand>, Diagnostic> {
        match self {
            Correction::Line(line) => TypedCommand::new(words_of(line)?).map(Some),
            Correction::Words(words) if super::are_changes(words) => Ok(None),
            Correction::Words(words) => TypedCommand::new(words.clone()).map(Some),
            Correction::Strike | Correction::Values(_) | Correction::Action(_) => Ok(None),
        }
    }
}

/// The words of a line; none if it is empty or a remark.
fn words_of(line: &str) -> Result<Vec<String>, Diagnostic> {
    // Also for a remark: the rest of a line that was cut short must not be taken for a command.
    if line.len() > limits::TEXT_BYTES {
        return Err(Diagnostic::error(limits::text_too_long()));
    }
    if let Some(why) = unmarked_utf16(line) {
        return Err(Diagnostic::error(format!("This line cannot be read: {why}")));
    }
    let line = line.trim_start_matches('\u{feff}').trim();
    if line.starts_with('#') {
        return Ok(Vec::new());
    }
    // A note is taken as typed, also as the correction of an entry.
    let is_amend = line.get(..5).is_some_and(|first| first.eq_ignore_ascii_case("amend"));
    match line.split_whitespace().nth(if is_amend { 2 } else { 0 }) {
        Some(word) if word.eq_ignore_ascii_case("note") => {
            let (command, text) = line.split_at(line.find(word).unwrap_or(0) + word.len());
            let unquoted = words::split(text).ok().filter(|words| words.len() == 1);
            Ok([words::split(command)?, unquoted.unwrap_or(vec![text.trim().into()])].concat())
        }
        _ => words::split(line),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_players_prompt_recalls_only_what_names_nothing_hidden() {
        let is_recalled = |line| !Request::parse(line).unwrap().unwrap().may_be_secret();
        for line in ["roll fear Anya", "wait 1 day", "status"] {
            assert!(is_recalled(line), "{line}");
        }
        for line in [
            "roll fear Anya --secret",
            "gain Anya cursed",
            "set Anya taint=3",
            "note Spy",
            "amend 3",
        ] {
            assert!(!is_recalled(line), "{line}");
        }
    }
}
