//! An entry in words, for the GM or for the players.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::{Audience, Entry, Event, Mark, Moment, Occurrence};
use crate::base::words::{joined, listed, spoken};
use crate::campaign::state::NO_ONE;
use crate::game::{Line, with_full_stop};

/// One command, and what came of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LogEntry {
    /// Its place in the log, from 1. The players' log counts only what is in it.
    pub number: i64,
    /// The clock when it was given.
    pub clock_seconds: i64,
    /// What the rules' `calendar` said then.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub date: Option<String>,
    /// As typed. Players see only the command's name.
    pub command: String,
    /// Whether `amend` has touched it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mark: Option<Mark>,
    /// In order.
    pub events: Vec<Happening>,
    /// The text of a `note`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
}

/// What happened to one character, or to nobody, at one moment.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Happening {
    /// When.
    pub clock_seconds: i64,
    /// What the rules' `calendar` said then, if time has passed since the command was given.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub date: Option<String>,
    /// To whom.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub character: Option<String>,
    /// What was rolled, and its result.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub result: Option<Line>,
    /// The same as a name and an outcome, unless the entry kept only the sentence.
    #[serde(skip)]
    pub rolled: Option<(String, String)>,
    /// What was gained, kept, changed or said.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(test, ts(as = "Option<_>", optional))]
    pub effects: Vec<Line>,
    /// The dice, in a few words.
    #[serde(skip_serializing_if = "String::is_empty")]
    #[cfg_attr(test, ts(as = "Option<_>", optional))]
    pub dice: String,
    /// The dice, modifiers, sums and rows that led there.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(test, ts(as = "Option<_>", optional))]
    pub why: Vec<String>,
}

impl Happening {
    /// A roll that is in no campaign, told as the log would tell it.
    #[cfg(feature = "service")]
    pub(crate) fn of_roll(roll: crate::game::Roll) -> Self {
        let line = |event: Event| Entry::default().line_of(&event.seen_by(Audience::Everyone));
        let thrown = roll.dice.iter().map(|it| format!("{}={}", it.dice, it.total));
        let dice = crate::base::words::clipped(&joined(thrown, ", "));
        let mut told = Self { dice, ..Self::default() };
        for account in roll.calls {
            let outcome = account.outcome();
            told.result = Some(line(Event::Rolled { name: account.name, outcome }));
            told.effects.extend(account.effects);
            told.why.extend(account.why);
        }
        if !roll.unused_dice.is_empty() {
            told.effects.push(line(Event::UnusedDice(roll.unused_dice)));
        }
        told
    }

    /// The result, and then the effects.
    pub(crate) fn lines(&self) -> impl Iterator<Item = &Line> {
        self.result.iter().chain(&self.effects)
    }

    /// Who it happened to and what came of it, whenever and for whatever reason.
    pub(crate) fn outcome(&self) -> (Option<&String>, Vec<&String>) {
        (self.character.as_ref(), self.lines().map(|line| &line.text).collect())
    }
}

impl LogEntry {
    /// Its command, and whether that has been amended.
    pub(crate) fn title(&self) -> String {
        let mark = match self.mark {
            Some(Mark::Amended) => " (amended)",
            Some(Mark::Struck) => " (struck out)",
            None => "",
        };
        format!("{}{mark}", self.command)
    }

    /// Its events whose outcomes `other` lacks.
    pub(crate) fn events_not_in(&self, other: &LogEntry) -> Vec<Happening> {
        let shared = FxHashSet::from_iter(other.events.iter().map(Happening::outcome));
        self.events.iter().filter(|event| !shared.contains(&event.outcome())).cloned().collect()
    }
}

impl Entry {
    /// Its moments that `keep` chooses, in words.
    pub fn happenings(&self, players: bool, keep: impl Fn(&Moment) -> bool) -> Vec<Happening> {
        let mut happenings = Vec::new();
        for moment in self.moments.iter().filter(|moment| keep(moment)) {
            let character = self.names.get(&moment.character).cloned();
            let (clock_seconds, date) = (moment.clock, moment.date.shown(players));
            let mut happening =
                Happening { clock_seconds, date, character, ..Happening::default() };
            for occurrence in moment.events.iter().filter(|it| it.seen_by.includes(players)) {
                let line = self.line_of(occurrence);
                if let Event::Rolled { name, outcome } = &occurrence.event {
                    happening.rolled = Some((name.clone(), outcome.clone()));
                }
                match occurrence.event {
                    Event::Rolled { .. } | Event::Written { is_result: true, .. } => {
                        happening.result = Some(line)
                    }
                    _ => happening.effects.push(line),
                }
            }
            if !players {
                (happening.dice, happening.why) = (moment.dice.clone(), moment.why.clone());
            }
            if happening.lines().next().is_some() || !happening.why.is_empty() {
                happenings.push(happening);
            }
        }
        happenings
    }

    fn line_of(&self, Occurrence { event, seen_by, other }: &Occurrence) -> Line {
        let public = *seen_by != Audience::Gm;
        let text = match event {
            Event::Effect(effect) => {
                let other = match other.as_deref() {
                    Some(NO_ONE) => Some("The party"),
                    id => id.and_then(|id| self.names.get(id)).map(String::as_str),
                };
                return effect.line(other, public);
            }
            Event::Written { line, .. } => return line.clone(),
            Event::Rolled { name, outcome } => format!("{name}: {outcome}"),
            Event::Joined { npc: false } => "Joins the party.".into(),
            Event::Joined { npc: true } => "Joins the game, outside the party.".into(),
            Event::Has(stats) => {
                let stats = stats.iter().map(|(name, value)| format!("{} {value}", spoken(name)));
                with_full_stop(&format!("Has {}", joined(stats, ", ")))
            }
            Event::Renamed { from } => with_full_stop(&format!("Was called {from}")),
            Event::Left { npc: false } => "Leaves the party.".into(),
            Event::Left { npc: true } => "Leaves the game.".into(),
            Event::Appeared => "Is revealed.".into(),
            Event::StatRevealed(stat) => {
                format!("The players' labels now follow the true {}.", spoken(stat))
            }
            Event::HeldRevealed(label) => {
                format!("This reveals a secret: the players now see \"{label}\".")
            }
            Event::TimePassed(time) => format!("Time passed: {time}."),
            Event::NothingChanged => "Nothing changes.".into(),
            Event::NotKept => "No name was given, so nobody keeps this.".into(),
            Event::UnusedDice(dice) => format!("No roll used {}.", listed(dice, "or")),
            Event::PartsIn(parts) => format!("The rules now include {}.", listed(parts, "and")),
            Event::PartsOut(parts) => format!("The rules now leave out {}.", listed(parts, "and")),
            Event::Reloaded(files) if files.is_empty() => "No rule file has changed.".into(),
            Event::Reloaded(files) => format!("Takes in {}.", listed(files, "and")),
            Event::Carried { from, to: Some(to) } => {
                format!("The values of `{from}` go to `{to}`.")
            }
            Event::Carried { from, to: None } => {
                format!("The values of `{from}` are kept, unused, in case it comes back.")
            }
            Event::Slept(name) => format!(
                "\"{}\" sleeps, with its timer stopped, until its part is back.",
                spoken(name)
            ),
            Event::Woke(name) => format!("\"{}\" wakes.", spoken(name)),
        };
        Line { text, said: false, public }
    }
}

/// The day's number, and a time such as "08:00". A campaign starts on day 1 at 00:00.
pub fn day_and_time(seconds: i64) -> (i64, String) {
    let time = format!("{:02}:{:02}", seconds / 3600 % 24, seconds / 60 % 60);
    (
        seconds / 86_400 + 1,
        if seconds % 60 == 0 { time } else { format!("{time}:{:02}", seconds % 60) },
    )
}

/// "day 15, 08:00 (full moon)".
pub(crate) fn clock_words(seconds: i64, date: &Option<String>) -> String {
    let (day, time) = day_and_time(seconds);
    dated(format!("day {day}, {time}"), date)
}

/// Some words for a time, with the calendar's beside them.
pub(crate) fn dated(words: String, date: &Option<String>) -> String {
    match date {
        Some(date) => format!("{words} ({})", joined(date.lines(), " ")),
        None => words,
    }
}
