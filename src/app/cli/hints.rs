//! Commands to try next, spelled so that they can be pasted into a shell.

use super::arguments::Parts;
use crate::base::words::joined;
use crate::game::Call;

/// A word as a shell needs it.
pub fn shell_word(word: &str) -> String {
    shlex::try_quote(word).map_or(word.into(), Into::into)
}

/// `dreadrule COMMAND RULES WORDS…` with the flags for the parts.
pub fn command_line(
    command: &str,
    rules: &str,
    words: impl IntoIterator<Item = String>,
    parts: &Parts,
) -> String {
    let with = parts.with.iter().map(|part| format!("--with {}", shell_word(part)));
    let without = parts.without.iter().map(|part| format!("--without {}", shell_word(part)));
    joined(
        [format!("dreadrule {command}"), shell_word(rules)]
            .into_iter()
            .chain(words)
            .chain(with)
            .chain(without),
        " ",
    )
}

pub fn roll_line(rules: &str, call: &Call, parts: &Parts) -> String {
    let values = call.values.iter().map(|(name, value)| format!("{name}={}", shell_word(value)));
    command_line("roll", rules, [call.what.clone()].into_iter().chain(values), parts)
}
