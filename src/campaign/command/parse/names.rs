//! Which words of a command name characters, and whom.

use super::{Parser, name_in};
use crate::base::diagnostic::Diagnostic;
use crate::base::words::clipped;
use crate::campaign::command::characters::could_mean;
use crate::campaign::command::words::rejoined;
use crate::campaign::command::{Names, Verb, Who};

impl Parser<'_> {
    pub(super) fn is_name(&self, word: &str) -> bool {
        self.roster.places(name_in(word)).is_some()
    }

    /// The words, with each run of them that spells a character's name as one.
    pub(super) fn with_whole_names(&self, words: &[String]) -> Vec<String> {
        if !self.roster.has_spaced_name() {
            return words.to_vec();
        }
        rejoined(words, " ", |run| {
            let ends_with_dice = run.split_once(':').is_none_or(|(_, dice)| !dice.contains(' '));
            // With Mary, Ann and Mary Ann in the party, only quotes make one name of two.
            ends_with_dice && self.is_name(run) && !run.split(' ').all(|word| self.is_name(word))
        })
    }

    /// Reads `Anya Boris`, `party -Boris` or `Anya:18,2`.
    pub(super) fn who(&mut self, words: &[String]) -> Result<Who, Diagnostic> {
        let mut who = Who::default();
        for word in &Vec::from_iter(words.iter().flat_map(|word| self.list_items(word))) {
            let name = self.whole_name(word)?;
            if let Some((_, dice)) = word.split_once(':') {
                let own = self.own_dice.entry(name.clone()).or_default();
                *own = if own.is_empty() { dice.into() } else { format!("{own},{dice}") };
            }
            if word.starts_with(['-', '–']) { &mut who.except } else { &mut who.names }.push(name);
        }
        Ok(who)
    }

    /// Adds advice if `stray`, which names nobody, may be part of a `name=value`.
    fn with_advice_on_values(&self, problem: Diagnostic, stray: &str) -> Diagnostic {
        let words = &self.typed.words;
        let Some(place) = words.iter().skip(1).position(|word| word == stray) else {
            return problem;
        };
        let (before, stray) = (clipped(&words[place]), clipped(stray));
        match (before.split_once('='), words.get(place + 2)) {
            (Some((name, value)), _) => problem.help(format!(
                "A value with spaces needs quotes, as in `{name}=\"{value} {stray}\"`."
            )),
            (None, Some(next)) if next.parse::<i64>().is_ok() => {
                problem.help(format!("A value needs `=`, as in `{stray}={next}`."))
            }
            _ => problem,
        }
    }

    /// The first word and those after it that are names; and the rest, which is at least the last
    /// word.
    pub(super) fn names_then(
        &mut self,
        words: &[String],
        complaint: &str,
    ) -> Result<(Who, String), Diagnostic> {
        let [_, between @ .., _] = words else { return Err(self.typed.verb.misused(complaint)) };
        // A label may be any words, so a short form is not looked for where one could start.
        let is_named = |word: &&String| {
            let is_no_label = self.typed.verb == Verb::Gain
                || word.starts_with(['-', '–']) && !self.is_name(&words[0]);
            self.is_name(word) || is_no_label && self.may_name(word)
        };
        let count = 1 + between.iter().take_while(is_named).count();
        Ok((self.who(&words[..count])?, words[count..].join(" ")))
    }

    fn long_forms(&self, word: &str) -> Vec<&str> {
        if self.typed.verb == Verb::Remove { Vec::new() } else { self.names().long_forms(word) }
    }

    pub(super) fn names(&self) -> Names<'_> {
        Names { roster: self.roster, known: self.known, program: &self.rules.program }
    }

    /// Whether it is a name, a short form, or a list that starts with one.
    pub(super) fn may_name(&self, word: &str) -> bool {
        let first = word.split(',').next().unwrap_or(word);
        self.is_name(word) || self.is_name(first) || !self.long_forms(first).is_empty()
    }

    fn whole_name(&self, word: &str) -> Result<String, Diagnostic> {
        let name = name_in(word);
        if self.is_name(word) {
            return Ok(name.into());
        }
        match &self.long_forms(word)[..] {
            [] => Err(self.with_advice_on_values(self.roster.unknown(name), word)),
            [whole] => Ok(whole.to_string()),
            several => Err(could_mean(name, several)),
        }
    }

    /// `Anya:18,2,Boris` as `Anya:18,2` and `Boris`. A leading `-` counts for each.
    fn list_items(&self, word: &str) -> Vec<String> {
        let first_comma = if self.is_name(word) { word.find(':').unwrap_or(word.len()) } else { 0 };
        let (head, tail) = word.split_at(first_comma);
        let mut pieces = tail.split(',');
        let (mut items, mut item) = (Vec::new(), format!("{head}{}", pieces.next().unwrap_or("")));
        let sign = if word.starts_with(['-', '–']) { "-" } else { "" };
        for piece in pieces {
            let is_die = !piece.contains(':')
                && (piece.contains('=') || !piece.starts_with(char::is_alphabetic));
            if piece.is_empty() || item.contains(':') && is_die {
                item = format!("{item},{piece}");
            } else {
                items.push(std::mem::replace(&mut item, format!("{sign}{piece}")));
            }
        }
        items.push(item);
        items
    }
}
