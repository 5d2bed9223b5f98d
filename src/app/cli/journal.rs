//! The log as Markdown, for a GM's notes.

use super::replies::{day_and_time, title};
use crate::base::escape::markdown_text;
use crate::base::words::joined;
use crate::campaign::LogEntry;

pub fn markdown(entries: &[LogEntry]) -> String {
    let mut page = String::from("# Campaign log\n");
    let mut today = String::new();
    // Gives whether a new day began.
    let mut turn_to = |seconds: i64, page: &mut String| {
        let day = day_and_time(seconds).0;
        let is_new = day != today;
        if is_new {
            *page += &format!("\n## {}\n\n", day.replace("day", "Day"));
            today = day;
        }
        is_new
    };
    for entry in entries {
        turn_to(entry.clock_seconds, &mut page);
        page += &format!("- **{}.** {}\n", entry.number, markdown_text(&title(entry)));
        for event in &entry.events {
            if turn_to(event.clock_seconds, &mut page) {
                page += &format!("- **{}.** *continued*\n", entry.number);
            }
            let when = Some(format!("*{}*", day_and_time(event.clock_seconds).1))
                .filter(|_| event.clock_seconds != entry.clock_seconds);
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
