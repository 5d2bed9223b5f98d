//! Text copied from a PDF or a web page, where only the numbers show which lines start rows.

use unicode_normalization::UnicodeNormalization;

use super::row_start::RowStart;
use super::{pasted_columns, plain_list};
use crate::authoring::import::findings::Findings;
use crate::authoring::import::model::{Cell, Grid, Heading};
use crate::authoring::import::{bands, dice, layout, markup, pattern};
use crate::base::band::Band;
use crate::base::words::clipped;

/// The most lines that may lie between two rows.
const LONGEST_ENTRY: usize = 40;
/// The same before a row such as `5-6`, which is seldom anything else.
const LONGEST_BANDED_ENTRY: usize = 200;
/// The most lines above a table that may name its die.
const LEAD: usize = 8;

pub fn read(text: &str, findings: &mut Findings) {
    let lines: Vec<&str> = text.lines().collect();
    let notes = findings.notes.len();
    // Lines that mostly start with numbers, and make no table, make no plain list either.
    if !numbered(&lines, markup::plain, findings)
        && (findings.notes.len() - notes) * 2 < lines.len()
    {
        plain_list::read(&lines, findings);
    }
}

struct PastedText {
    lines: Vec<String>,
    starts: Vec<Option<RowStart>>,
}

/// Adds the tables whose rows have numbers, and says whether there were any.
pub fn numbered(lines: &[&str], cell: fn(&str) -> Cell, findings: &mut Findings) -> bool {
    let page = PastedText::new(lines);
    let (mut at, mut free, mut strays) = (0, 0, Vec::new());
    while at < page.lines.len() {
        let Some(first) = &page.starts[at] else {
            at += 1;
            continue;
        };
        let above: Vec<usize> = (free.max(at.saturating_sub(LEAD))..at)
            .rev()
            .filter(|&at| !page.lines[at].is_empty())
            .collect();
        let (heading, header) = page.heading(at, &above);
        let totals = dice::named_in(&header).and_then(|die| findings.totals.of_die(&die));
        let mut rows = page.rows_from(first, totals.as_ref());
        let steps = rows
            .windows(2)
            .filter(|pair| bands::follows(pair[0].band.high(), &pair[1].band))
            .count();
        let is_ranged = rows.iter().any(|row| row.band.size() > 1);
        let may_start = first.band.low() <= 4 || first.band.low() == 11 || is_ranged;
        let is_table = rows.len() > 1
            && (totals.is_some()
                || may_start && steps * 2 + 1 >= rows.len() && steps > 0
                || is_ranged && first.band.low() <= if steps > 0 { 4 } else { 1 })
            || totals.as_ref().is_some_and(|totals| first.band.covers(totals));
        if !is_table || totals.is_none() && (page.is_in_plain_list(&rows) || are_amounts(&rows)) {
            strays.extend(
                rows.iter()
                    .filter(|row| is_ranged || rows.len() > 1 || !is_wrapped(row))
                    .map(|row| row.at),
            );
            at = rows.last().map_or(at, |last| last.at) + 1;
            continue;
        }
        at = page.join_lines(&mut rows, above.first().copied(), findings);
        free = at;
        let lines = pasted_columns::split(&header, &rows, heading.line, cell);
        layout::grid(Grid { heading, lines, ..Grid::default() }, findings);
    }
    let expects_rows = free > 0 || page.starts.iter().flatten().any(|start| start.band.size() > 1);
    if !expects_rows {
        strays.clear();
    }
    for at in strays {
        findings.left_out(
            at + 1,
            format!("`{}` starts with a number, but is in no table", clipped(&page.lines[at])),
        );
    }
    free > 0
}

/// Whether it reads as the middle of a sentence, as `10 feet away` does.
fn is_wrapped(start: &RowStart) -> bool {
    start.band.size() == 1 && is_mid_sentence(start)
}

fn is_mid_sentence(start: &RowStart) -> bool {
    start.style == ' ' && start.entry.starts_with(char::is_lowercase)
}

/// Whether each number counts the same thing, as in `1 wound` and `2 wounds`.
fn are_amounts(rows: &[RowStart]) -> bool {
    let thing = |row: &RowStart| {
        row.entry.split([' ', ':']).next().unwrap_or_default().trim_end_matches('s').to_owned()
    };
    rows.iter()
        .all(|row| is_wrapped(row) && row.entry.contains(' ') && thing(row) == thing(&rows[0]))
}

fn is_measure(start: &RowStart) -> bool {
    let units = pattern!(concat!(
        r"^(?:f(?:ee|oo)?t|yards?|met(?:er|re)s?|miles?",
        r"|rounds?|turns?|minutes?|hours?|days?|points?|damage|[gsc]p|hp)\b",
    ));
    start.style == ' ' && units.is_match(&start.entry)
}

fn is_header(line: &str) -> bool {
    let first = line.split(' ').next().unwrap_or_default();
    let names_roll = pattern!(r"\b(?:Die|Dice|Roll)\b").is_match(line)
        && line.split(' ').all(|word| word.len() < 4 || !word.starts_with(char::is_lowercase));
    !ends_sentence(line)
        && line.len() < 100
        && (dice::is_die_heading(first)
            && !line[first.len()..].trim().starts_with(char::is_lowercase)
            || names_roll)
}

pub fn is_title(line: &str) -> bool {
    let is_short = line.chars().count() <= 60 && !line.contains('\n') && !line.is_empty();
    line.starts_with("# ")
        || line.starts_with("##")
        || is_short
            && !ends_sentence(line)
            && !line.starts_with(char::is_lowercase)
            && !line.ends_with(',')
            && !line.starts_with('{')
}

fn ends_sentence(text: &str) -> bool {
    text.trim_end_matches(['"', '”', '’', ')', '*']).ends_with(['.', '!', '?'])
}

impl PastedText {
    fn new(lines: &[&str]) -> Self {
        let unjoined = |found: &regex::Captures| found[0].nfkc().collect::<String>();
        let tidy = |line: &&str| Cell::plain(&pattern!("[ﬀ-ﬆ]").replace_all(line, unjoined)).text;
        let lines: Vec<String> = lines.iter().map(tidy).collect();
        let start = |(at, line): (usize, &String)| {
            let line = pattern!(r"^(?:[-*•] )?\*\*([^*]+)\*\*|^[-*•] ").replace(line, "$1");
            let (written, band, entry) = bands::leading(&line)?;
            let mark = written.trim_end().chars().last().filter(|mark| ".:)-–—".contains(*mark));
            let style = if entry.is_empty() { '\n' } else { mark.unwrap_or(' ') };
            Some(RowStart { at, band, style, entry: entry.into() })
        };
        Self { starts: lines.iter().enumerate().map(start).collect(), lines }
    }

    /// Whether these are two entries such as `2 bats`, outnumbered by the unnumbered entries around
    /// them.
    fn is_in_plain_list(&self, rows: &[RowStart]) -> bool {
        let [first, last] = rows else { return false };
        let is_entry = |&at: &usize| self.starts[at].is_none() && is_title(&self.lines[at]);
        let before = (0..first.at).rev().take_while(is_entry).take(LONGEST_ENTRY).count();
        let after =
            (last.at + 1..self.lines.len()).take_while(is_entry).take(LONGEST_ENTRY).count();
        rows.iter().all(is_wrapped) && before + after > rows.len()
    }

    /// What is said in the lines `above` a table, nearest first; and its header, in which a die
    /// comes first.
    fn heading(&self, first: usize, above: &[usize]) -> (Heading, String) {
        let text = |place: usize| above.get(place).map_or("", |&at| self.lines[at].as_str());
        let (header, used) = match () {
            () if dice::is_die_heading(text(1)) && is_title(text(0)) => {
                (format!("{} {}", dice::named_in(text(1)).unwrap_or_default(), text(0)), 2)
            }
            () if is_header(text(0)) && !text(0).starts_with('#') => (text(0).into(), 1),
            () => (String::new(), 0),
        };
        let title = if is_title(text(used))
            && self.starts[above[used]].as_ref().is_none_or(|it| it.style != '\n')
        {
            text(used)
        } else {
            ""
        };
        let heading = Heading {
            line: above[..used].last().unwrap_or(&first) + 1,
            title: title.trim_matches(['#', ':', '*', ' ']).into(),
            lead: crate::base::words::joined(above.iter().map(|&at| &self.lines[at]), " "),
            ..Heading::default()
        };
        (heading, header)
    }

    /// The lines that may start a row within reach after `at`, up to another table's header.
    fn after(&self, at: usize) -> impl Iterator<Item = &RowStart> {
        let reach = at + 1..self.lines.len().min(at + 2 + LONGEST_BANDED_ENTRY);
        let is_heading = |at: usize| ["# ", "##"].iter().any(|it| self.lines[at].starts_with(it));
        let starts = reach.take_while(move |&at| !is_heading(at));
        let is_near = move |start: &&RowStart| start.at < at + 2 + LONGEST_ENTRY;
        let starts = starts.filter_map(|at| self.starts[at].as_ref());
        let far = starts.clone().filter(move |it| !is_near(it) && it.band.size() > 1).take(1);
        starts.take_while(is_near).chain(far)
    }

    fn rows_from(&self, first: &RowStart, totals: Option<&Band>) -> Vec<RowStart> {
        let (mut rows, mut highest) = (vec![first.clone()], first.band.high());
        let is_odd = |start: &RowStart| {
            start.band.size() == 1
                && (start.style != first.style
                    || is_wrapped(start) && !is_wrapped(first)
                    || is_measure(start))
                || start.style != first.style && is_mid_sentence(start)
        };
        'rows: while let Some(last) = rows.last() {
            for start in self.after(last.at) {
                let is_next = bands::follows(last.band.high(), &start.band);
                let is_on_die = totals.map(|totals| {
                    !start.band.intersect(totals).is_empty() && highest < totals.high()
                });
                let onward = || {
                    self.after(start.at).find(|next| {
                        next.band.low() == start.band.low()
                            || bands::follows(start.band.high(), &next.band)
                    })
                };
                let goes_on = || onward().is_some_and(|next| next.band.low() != start.band.low());
                let is_near = start.at <= last.at + 2;
                let is_row = if is_odd(start) {
                    let after_stop =
                        ends_sentence(&self.lines[start.at - 1]) && !start.entry.is_empty();
                    is_next
                        && (goes_on()
                            || onward().is_none()
                                && is_on_die.unwrap_or(
                                    after_stop
                                        || is_near && !is_measure(start) && !start.entry.is_empty(),
                                ))
                } else if start.band.low() <= first.band.low() && !is_next {
                    break 'rows;
                } else {
                    let is_close =
                        start.band.low() <= highest.saturating_add(10) || start.band.size() > 1;
                    let is_plain = start.band.size() > 1 || !is_wrapped(start);
                    let is_skipped = || {
                        self.after(start.at)
                            .take(3)
                            .any(|next| bands::follows(last.band.high(), &next.band))
                            && !is_near
                    };
                    is_next
                        || (is_close || is_on_die == Some(true))
                            && !is_skipped()
                            && (is_plain && (is_near || is_on_die == Some(true)) || goes_on())
                };
                if is_row {
                    highest = highest.max(start.band.high());
                    rows.push(start.clone());
                    continue 'rows;
                }
            }
            break;
        }
        rows
    }

    /// Adds to each row the lines that it wraps onto, and gives the line after the table.
    fn join_lines(
        &self,
        rows: &mut [RowStart],
        header: Option<usize>,
        findings: &mut Findings,
    ) -> usize {
        let (mut end, mut has_stops, mut has_wraps) = (0, true, false);
        for index in 0..rows.len() {
            let next = rows.get(index + 1).map(|next| next.at);
            let row = &mut rows[index];
            end = row.at + 1;
            let mut joined = Vec::new();
            for at in row.at + 1..next.unwrap_or(self.lines.len()) {
                let (line, start) = (&self.lines[at], self.starts[at].as_ref());
                let is_open = !ends_sentence(&row.entry);
                let goes_on = line.starts_with(char::is_lowercase)
                    || is_open && start.is_some_and(is_wrapped)
                    || is_open && has_stops && index > 0 && !line.is_empty() && !is_header(line);
                if line.starts_with("##") || next.is_none() && !row.entry.is_empty() && !goes_on {
                    let is_heading = is_header(line) || line.starts_with('#') || start.is_some();
                    let heads_table = || {
                        is_title(line)
                            && self.after(at).next().is_some_and(|start| start.at <= at + 3)
                    };
                    if !line.is_empty() && !is_heading && (has_wraps || !heads_table()) {
                        findings.check(
                            at + 1,
                            format!(
                                "`{}` is read as prose, not as more of row {}",
                                clipped(line),
                                row.band
                            ),
                        );
                    }
                    break;
                }
                end = at + 1;
                if line.is_empty() || header.is_some_and(|header| self.lines[header] == *line) {
                    continue;
                } else if row.entry.is_empty() {
                    row.entry.clone_from(line);
                } else if start.is_some_and(|start| start.style == '\n') {
                    findings.left_out(at + 1, format!("`{line}` is read as a page number"));
                } else {
                    joined.push(at);
                    let is_hyphenated = row
                        .entry
                        .strip_suffix('-')
                        .is_some_and(|word| word.ends_with(char::is_alphabetic));
                    row.entry.extend([if is_hyphenated { "" } else { " " }, line]);
                    has_wraps = true;
                }
            }
            if let [first, more @ ..] = &joined[..] {
                let (words, band) = (clipped(&self.lines[*first]), &row.band);
                let more =
                    more.last().map(|last| format!(", with the rest up to line {}", last + 1));
                let more = more.unwrap_or_default();
                findings.repaired(first + 1, format!("`{words}` is joined to row {band}{more}"));
            }
            has_stops &= ends_sentence(&row.entry);
        }
        end
    }
}
