//! Times as people type them: `8h`, `a day`, `1 hour 30 minutes` and `until 6pm`.

use super::{ActionKind, Verb};
use crate::base::diagnostic::{Diagnostic, ErrorKind};
use crate::base::words::{clipped, listed, name_key};
use crate::campaign::event::shown::day_and_time;
use crate::engine::graph::{Program, Vocabulary};

const DAY: i64 = 86_400;

impl ActionKind {
    /// Gives each unit its whole name, so that a unit declared later cannot change the meaning.
    pub(in crate::campaign) fn spell_out_times(
        &mut self,
        program: &Program,
    ) -> Result<(), Diagnostic> {
        let (written, time) = match self {
            Self::Wait { time: Some(time) }
                if let Some(seconds) = time.strip_prefix("until ").and_then(time_of_day) =>
            {
                *time = format!("until {}", day_and_time(seconds).1);
                return Ok(());
            }
            Self::Wait { time } => (None, time),
            Self::Bonus { modifier, time, .. } => (Some(modifier), time),
            Self::Gain(holding) => (Some(&mut holding.condition), &mut holding.time),
            _ => return Ok(()),
        };
        if let Some(time) = time {
            *time = spelled_out(time, &program.vocabulary)?;
        }
        if let Some(written) = written
            && let Some((what, time)) = written.rsplit_once(" for ")
            && time.matches('(').count() == time.matches(')').count()
            && !time.contains('"')
        {
            *written = format!("{what} for {}", spelled_out(time, &program.vocabulary)?);
        }
        Ok(())
    }
}

/// The time as the rule language writes it. What is no short form is left as it is.
fn spelled_out(typed: &str, vocabulary: &Vocabulary) -> Result<String, Diagnostic> {
    if typed.contains('"') {
        return Ok(typed.into());
    }
    let is_unit = |word: &str| vocabulary.unit(&name_key(word.trim_end_matches(','))).is_some();
    let mut words: Vec<String> = Vec::new();
    for word in typed.trim().trim_start_matches("for ").trim_end_matches(',').split_whitespace() {
        let follows_count = words.last().is_some_and(|last| last.parse::<u64>().is_ok());
        if follows_count && let Some(unit) = whole_unit(word, vocabulary)? {
            words.push(unit);
        } else {
            words.extend(counts_and_units(word, vocabulary)?.unwrap_or(vec![word.into()]));
        }
    }
    let starts_term = |at: usize| words.get(at + 1).is_some_and(|next| is_unit(next));
    let (mut time, mut after_unit) = (Vec::new(), false);
    for (at, word) in words.iter().enumerate() {
        if after_unit && word == "and" && starts_term(at + 1) {
            continue;
        }
        if after_unit && starts_term(at) && word.starts_with(char::is_alphanumeric) {
            time.push("+");
        }
        after_unit = is_unit(word);
        time.push(match word.as_str() {
            "a" | "an" if starts_term(at) => "1",
            word if after_unit && (starts_term(at + 1) || starts_term(at + 2)) => {
                word.trim_end_matches(',')
            }
            word => word,
        });
    }
    Ok(time.join(" "))
}

/// `1h30m` as four words. `1d4h` is left alone, since it starts with dice.
fn counts_and_units(
    word: &str,
    vocabulary: &Vocabulary,
) -> Result<Option<Vec<String>>, Diagnostic> {
    let (mut words, mut rest) = (Vec::new(), word);
    while !rest.is_empty() {
        let is_digit = |letter: char| letter.is_ascii_digit();
        let (count, after) = rest.split_at(rest.find(|it| !is_digit(it)).unwrap_or(rest.len()));
        let (unit, after) = after.split_at(after.find(is_digit).unwrap_or(after.len()));
        if count.is_empty() || unit.eq_ignore_ascii_case("d") && !after.is_empty() {
            return Ok(None);
        }
        let Some(unit) = whole_unit(unit, vocabulary)? else { return Ok(None) };
        words.extend([count.into(), unit]);
        rest = after;
    }
    Ok(Some(words))
}

/// The unit that `typed` names or starts.
fn whole_unit(typed: &str, vocabulary: &Vocabulary) -> Result<Option<String>, Diagnostic> {
    let key = name_key(typed.trim_end_matches(','));
    if vocabulary.unit(&key).is_some() {
        return Ok(Some(typed.into()));
    }
    let fits = |unit: &&String| !key.is_empty() && unit.starts_with(&key);
    match &Vec::from_iter(vocabulary.units.keys().filter(fits))[..] {
        [] => Ok(None),
        [unit] => Ok(Some(unit.to_string())),
        several => {
            let message = format!("`{}` could mean {}", clipped(typed), listed(several, "or"));
            Err(Diagnostic::error(message).of_kind(ErrorKind::Usage).help("Type more of the unit."))
        }
    }
}

/// The seconds from midnight to `20:00`, `8pm` or `8:30 p.m.`.
pub fn time_of_day(typed: &str) -> Option<i64> {
    let (digits, half) = typed.split_at(typed.find(char::is_alphabetic).unwrap_or(typed.len()));
    let (hour, minute) = match digits.trim_end().split_once(':') {
        Some((hour, minute)) if minute.len() == 2 => (hour, minute),
        None if !half.is_empty() => (digits.trim_end(), "00"),
        _ => return None,
    };
    let (hour, minute) = (hour.parse::<u8>().ok()?, minute.parse::<u8>().ok()?);
    let hour = match (half.replace('.', "").to_lowercase().as_str(), hour) {
        ("", 0..24) => hour,
        ("am", 1..=12) => hour % 12,
        ("pm", 1..=12) => hour % 12 + 12,
        _ => return None,
    };
    (minute < 60).then(|| i64::from(hour) * 3600 + i64::from(minute) * 60)
}

/// The seconds from `clock` to the next time that it is this [`time_of_day`].
pub fn seconds_until(typed: &str, clock: i64) -> Result<i64, Diagnostic> {
    let target = time_of_day(typed).ok_or_else(|| {
        Verb::Wait.misused("needs a time of day after `until`, such as 20:00 or 8pm")
    })?;
    Ok((target - clock - 1).rem_euclid(DAY) + 1)
}

#[test]
fn a_time_is_stored_with_whole_units() {
    for (sent, stored) in [
        ("8h", "8 hour"),
        ("a day, and 30 min", "1 day + 30 minute"),
        ("for 1 week 2 days,", "1 week + 2 days"),
        ("1d4 hours", "1d4 hours"),
        ("if a then 1 hour else 2 hours", "if a then 1 hour else 2 hours"),
    ] {
        assert_eq!(spelled_out(sent, &Vocabulary::default()).unwrap(), stored);
    }
}
