//! The log as Markdown, for a GM's notes.

use crate::base::escape::markdown_text;
use crate::base::words::joined;
use crate::campaign::{LogEntry, day_and_time};

pub fn markdown(entries: &[LogEntry]) -> String {
    let mut page = String::from("# Campaign log\n");
    let mut today = 0;
    // Gives whether a new day began.
    let mut turn_to = |seconds: i64, page: &mut String| {
        let day = day_and_time(seconds).0;
        let is_new = day != today;
        if is_new {
            *page += &format!("\n## Day {day}\n\n");
            today = day;
        }
        is_new
    };
    for entry in entries {
        turn_to(entry.clock_seconds, &mut page);
        page += &format!("- **{}.** {}\n", entry.number, markdown_text(&entry.title()));
        for event in &entry.events {
            if turn_to(event.clock_seconds, &mut page) {
                page += &format!("- **{}.** *continued*\n", entry.number);
            }
            let is_later = event.clock_seconds != entry.clock_seconds;
            let when = is_later.then(|| format!("*{}*", day_and_time(event.clock_seconds).1));
            let who = event.character.as_ref().map(|name| format!("**{}**", markdown_text(name)));
            let result = event
                .result
                .as_ref()
                .map(|line| format!("{}.", markdown_text(line.text.trim_end_matches('.'))));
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
