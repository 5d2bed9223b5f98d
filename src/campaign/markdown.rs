//! The log and the status as Markdown, for a GM's notes.

use super::wording::{decks_words, held_label, rules_words, values_words};
use crate::base::escape::markdown_text;
use crate::base::words::joined;
use crate::campaign::{LogEntry, Reply, Status, clock_words, dated, day_and_time};
use crate::game::{Holding, with_full_stop};

/// `None` unless it is a status or a log.
pub fn of(reply: &Reply) -> Option<String> {
    match reply {
        Reply::Status(present) => Some(status(present)),
        Reply::Log { entries, .. } => Some(log(entries)),
        _ => None,
    }
}

pub fn log(entries: &[LogEntry]) -> String {
    let mut page = String::from("# Campaign log\n");
    let mut today = 0;
    // Gives whether a new day began.
    let mut turn_to = |seconds: i64, date: &Option<String>, page: &mut String| {
        let day = day_and_time(seconds).0;
        let is_new = day != today;
        if is_new {
            *page += &format!("\n## {}\n\n", dated(format!("Day {day}"), &escaped(date)));
            today = day;
        }
        is_new
    };
    for entry in entries {
        turn_to(entry.clock_seconds, &entry.date, &mut page);
        page += &format!("- **{}.** {}\n", entry.number, markdown_text(&entry.title()));
        for event in &entry.events {
            if turn_to(event.clock_seconds, &event.date, &mut page) {
                page += &format!("- **{}.** *continued*\n", entry.number);
            }
            let is_later = event.clock_seconds != entry.clock_seconds;
            let when = is_later.then(|| format!("*{}*", day_and_time(event.clock_seconds).1));
            let who = event.character.as_ref().map(|name| format!("**{}**", markdown_text(name)));
            let result =
                event.result.as_ref().map(|line| markdown_text(&with_full_stop(&line.text)));
            let effects = event.effects.iter().map(|line| markdown_text(line.text.trim_start()));
            page += &format!(
                "  - {}\n",
                joined(when.into_iter().chain(who).chain(result).chain(effects), " ")
            );
            if !event.why.is_empty() {
                page += &format!("    - Why: {}\n", markdown_text(&event.why.join("; ")));
            }
        }
    }
    page
}

pub fn status(status: &Status) -> String {
    let mut page = format!(
        "# Campaign status\n\n- It is {}.\n",
        clock_words(status.clock_seconds, &escaped(&status.date))
    );
    page += &item("Rules", &rules_words(&status.rules));
    page += &item("Options", &values_words(&status.options));
    page += &item("The party", &values_words(&status.party));
    for held in &status.party_conditions {
        page += &item("The party holds", &held_words(held));
    }
    page += &item("The players still see", &status.party_believed.join(", "));
    page += &item("Asleep", &status.party_asleep.join(", "));
    page += &item("Decks", &decks_words(status));
    for character in &status.characters {
        let role = match (character.npc, character.secret) {
            (true, true) => " (NPC, secret)",
            (true, false) => " (NPC)",
            (false, _) => "",
        };
        page += &format!("\n## {}{role}\n\n", markdown_text(&character.name));
        let sheet = &character.sheet;
        let own = sheet.stats.iter().filter(|(name, _)| !status.party.contains_key(*name));
        page += &item("Stats", &values_words(own));
        for held in sheet.conditions.iter().chain(&sheet.modifiers) {
            page += &item("Holds", &held_words(held));
        }
        page += &item("The players still see", &character.believed.join(", "));
        page += &item("Asleep", &character.asleep.join(", "));
    }
    page
}

fn held_words(held: &Holding) -> String {
    let left = held.remaining.as_ref().map(|time| format!(", {time} left"));
    held_label(held) + &left.unwrap_or_default()
}

fn escaped(date: &Option<String>) -> Option<String> {
    date.as_deref().map(markdown_text)
}

/// A list item, unless there is no text for it.
fn item(title: &str, text: &str) -> String {
    if text.is_empty() { String::new() } else { format!("- {title}: {}\n", markdown_text(text)) }
}
