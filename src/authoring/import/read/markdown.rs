//! Pipe tables and lists among prose.

use std::ops::Range;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::{LineNumbers, inline, pasted, plain_list};
use crate::authoring::import::findings::Findings;
use crate::authoring::import::model::{Cell, Grid, GridLine, Heading};
use crate::authoring::import::{bands, dice, layout, pattern};
use crate::base::words::joined;

pub fn recognises(text: &str, ending: &str) -> bool {
    let has_table = pattern!(r"(?m)^[ \t>]*(?:\|[ :]*-+[ :]*\||:?-+:? *\| *:?-)").is_match(text);
    let has_list =
        pattern!(r"(?m)^#{1,6} ").is_match(text) && pattern!(r"(?m)^1[.)] ").is_match(text);
    matches!(ending, "md" | "markdown")
        || !matches!(ending, "csv" | "tsv") && (has_table || has_list)
}

struct MarkdownReader<'a> {
    text: &'a str,
    numbers: LineNumbers,
    /// The headings that the place is under, with their levels.
    headings: Vec<(usize, String)>,
    /// The paragraph just before the place.
    lead: &'a str,
    grids: Vec<Grid>,
    /// The lines that no table or list has taken.
    prose: Vec<&'a str>,
}

pub fn read(text: &str, findings: &mut Findings) {
    let (numbers, prose) = (LineNumbers::of(text), text.lines().collect());
    let mut reader =
        MarkdownReader { text, numbers, headings: Vec::new(), lead: "", grids: Vec::new(), prose };
    let mut events =
        Parser::new_ext(text, Options::ENABLE_TABLES | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS)
            .into_offset_iter();
    while let Some((event, at)) = events.next() {
        match event {
            Event::Start(Tag::Heading { level, .. }) => reader.heading(level as usize, &text[at]),
            Event::Start(Tag::MetadataBlock(_)) if !is_piped(&text[at.clone()]) => reader.take(&at),
            Event::Start(Tag::Table(_)) => reader.table(at, findings),
            Event::Start(Tag::Paragraph | Tag::CodeBlock(_) | Tag::MetadataBlock(_))
                if is_piped(&text[at.clone()]) =>
            {
                reader.table(at, findings);
            }
            Event::Start(Tag::Paragraph) => reader.paragraph(&text[at]),
            Event::Start(Tag::HtmlBlock) if text[at.clone()].contains("<table") => {
                findings.left_out(
                    reader.numbers.at(at.start),
                    "an HTML table; copy it from a browser, and import that",
                );
            }
            Event::Start(Tag::List(start)) => {
                let (mut depth, mut items) = (1, Vec::new());
                while depth > 0 {
                    match events.next() {
                        Some((Event::Start(Tag::List(_)), _)) => depth += 1,
                        Some((Event::End(TagEnd::List(_)), _)) | None => depth -= 1,
                        Some((Event::Start(Tag::Item), item)) if depth == 1 => items.push(item),
                        Some((Event::Start(Tag::Table(_)), table)) => reader.table(table, findings),
                        _ => {}
                    }
                }
                reader.list(start, &items, &at, findings);
            }
            _ => {}
        }
    }
    let has_grids = !reader.grids.is_empty();
    let is_numbered = |grid: &Grid| grid.lines.iter().any(|line| line.filled().any(layout::is_key));
    let is_list = !reader.grids.iter().any(is_numbered);
    pasted::numbered(&reader.prose, inline::cell, findings);
    let is_list = is_list && findings.tables.is_empty();
    let mut passed_over = Vec::new();
    for grid in reader.grids {
        let is_bullets = grid.lines.iter().all(|line| line.cells.len() == 1);
        if is_bullets && !is_list && dice::named_in(&grid.heading.title).is_none() {
            passed_over.push(grid.heading.line);
        } else {
            layout::grid(Grid { is_list, ..grid }, findings);
        }
    }
    if let Some(&first) = passed_over.first() {
        let lines = joined(&passed_over, ", ");
        findings.left_out(
            first,
            format!("each list that has no numbers, and no die in its title: line {lines}"),
        );
    }
    if !has_grids && findings.tables.is_empty() {
        plain_list::read(&reader.prose, findings);
    }
    findings.tables.sort_by_key(|table| table.heading.line);
}

/// Whether these are the rows of a table, though its `|---|` row is missing or wrong.
fn is_piped(block: &str) -> bool {
    let is_row = |line: &&str| {
        line.trim_start().starts_with('|')
            || line.split_once('|').is_some_and(|(key, _)| layout::is_key(key.trim()))
    };
    block.lines().filter(is_row).nth(1).is_some()
}

/// A row's cells. Markdown would drop those past the header's, and split `[[link|label]]`.
fn split(row: &str) -> Vec<String> {
    let row = row.trim_start_matches(['>', ' ', '\t']).trim_end();
    let mut cells = vec![String::new()];
    for piece in pattern!(r"\\.|\[\[[^\[\]]*\]\]|[^\\|\[]+|.")
        .find_iter(row.strip_prefix('|').unwrap_or(row))
    {
        match (piece.as_str(), cells.last_mut()) {
            ("|", _) | (_, None) => cells.push(String::new()),
            (piece, Some(cell)) => *cell += &piece.replace(r"\|", "|"),
        }
    }
    cells.pop_if(|last| last.is_empty());
    cells
}

impl<'a> MarkdownReader<'a> {
    fn heading(&mut self, level: usize, written: &str) {
        let words = written.lines().next().unwrap_or_default().trim_start_matches('#');
        let words = pattern!(r"\s+#+\s*$|\s*\{#[^}]*\}\s*$").replace(words, "");
        self.headings.retain(|(outer, _)| *outer < level);
        self.headings.push((level, inline::cell(&words).text));
        self.lead = "";
    }

    fn paragraph(&mut self, written: &'a str) {
        match (written.trim().strip_prefix('^'), self.grids.last_mut()) {
            (Some(id), Some(grid)) => grid.heading.ids.push(id.into()),
            _ => self.lead = written.trim(),
        }
    }

    fn take(&mut self, block: &Range<usize>) {
        let lines = self.numbers.at(block.start) - 1..self.numbers.at(block.end.saturating_sub(1));
        self.prose.get_mut(lines).unwrap_or_default().fill("");
    }

    /// What is said around the block that starts here. A caption goes before a heading.
    fn around(&mut self, block: &Range<usize>) -> Heading {
        let lead = std::mem::take(&mut self.lead);
        let mut titles = self.headings.iter().rev().map(|(_, title)| title.clone());
        let (title, section) =
            (titles.next().unwrap_or_default(), titles.next().unwrap_or_default());
        let line = self.numbers.at(block.start);
        let mut heading = Heading {
            line,
            ids: vec![title.clone()],
            title,
            section,
            lead: lead.into(),
            ..Heading::default()
        };
        let is_caption = pattern!(r"^(?:\*\*[^*\n]*[^*.\n]\*\*|Table[:-] .*)$").is_match(lead)
            || heading.title.is_empty() && pasted::is_title(lead);
        if is_caption {
            heading.title = caption(lead);
        }
        heading
    }

    fn table(&mut self, block: Range<usize>, findings: &mut Findings) {
        self.take(&block);
        let mut heading = self.around(&block);
        let (mut lines, mut width) = (Vec::<GridLine>::new(), None);
        for (row, line) in self.text[block].lines().zip(heading.line..) {
            let mut cells = split(row);
            let is_rule = |cell: &String| pattern!(r"^\s*:?-+:?\s*$").is_match(cell);
            let rules = cells.iter().take_while(|cell| is_rule(cell)).count();
            if rules > 0
                && width.is_none()
                && lines.len() <= 2
                && rules + 1 >= cells.len()
                && row.contains('|')
            {
                heading.title = cells.get(rules).map_or(heading.title, |rest| caption(rest));
                width = Some(rules.max(lines.last().map_or(0, |header| header.cells.len())));
                continue;
            }
            if let Some((id, true)) = row.trim().strip_prefix('^').map(|id| (id, !id.contains(' ')))
            {
                heading.ids.push(id.into());
                continue;
            }
            if let Some(width) =
                width.filter(|&width| cells.iter().skip(width).any(|cell| !cell.trim().is_empty()))
            {
                findings.repaired(
                    line,
                    "this row has too many cells, so `|` is read as part of its last entry",
                );
                let last = cells.split_off(width - 1).join("|");
                cells.push(last);
            }
            if !pattern!(r"^\s*(?:```|~~~|---\s*$)").is_match(row) {
                lines.push(GridLine {
                    line,
                    cells: cells.iter().map(|cell| inline::cell(cell.trim())).collect(),
                });
            }
        }
        self.grids.push(Grid { heading, lines, is_list: false });
    }

    fn list(
        &mut self,
        start: Option<u64>,
        items: &[Range<usize>],
        block: &Range<usize>,
        findings: &mut Findings,
    ) {
        // Markdown knows no item `2-3.`, and takes it for more of the one before.
        let rows = if start.is_some() {
            pattern!(r"(?m)^[0-9]+ ?[-–] ?[0-9]+[.):]? ")
        } else {
            pattern!("(?m)^[0-9]")
        };
        if rows.is_match(&self.text[block.clone()]) {
            return;
        }
        let text = self.text;
        let parts = items.iter().map(|item| {
            let (marker, entry) = text[item.clone()]
                .trim()
                .split_once(char::is_whitespace)
                .unwrap_or((&text[item.clone()], ""));
            let entry = pattern!(r"(?m)^[ \t>]*|^\s*\^[\w-]+\s*$").replace_all(entry, "");
            (self.numbers.at(item.start), marker.trim(), inline::cell(&entry))
        });
        let parts: Vec<(usize, &str, Cell)> = parts.collect();
        let is_banded =
            parts.iter().filter(|(.., entry)| bands::leading(&entry.text).is_some()).count() * 2
                > parts.len();
        let is_lazy = parts.iter().all(|(_, marker, _)| *marker == parts[0].1);
        if start.is_none() && is_banded {
            return;
        }
        self.take(block);
        let heading = self.around(block);
        let lines =
            parts.into_iter().zip(start.unwrap_or(1)..).map(|((line, marker, entry), counted)| {
                let key = if is_lazy { counted.to_string() } else { marker.into() };
                GridLine {
                    line,
                    cells: start.map(|_| Cell::plain(&key)).into_iter().chain([entry]).collect(),
                }
            });
        let mut lines: Vec<GridLine> = lines.collect();
        // A numbered list that was broken off by a paragraph goes on where it stopped.
        let goes_on = |grid: &&mut Grid| {
            let last = grid
                .lines
                .last()
                .filter(|last| last.cells.len() == 2)
                .and_then(|last| bands::read(last.text(0)));
            grid.heading.ids.first() == heading.ids.first()
                && last.zip(start).is_some_and(|(last, start)| last.high() == start as i64 - 1)
        };
        match self.grids.last_mut().filter(goes_on) {
            Some(grid) => {
                findings.repaired(
                    heading.line,
                    "this list is joined to the one above, whose numbers it continues",
                );
                grid.lines.append(&mut lines);
            }
            None => self.grids.push(Grid { heading, lines, is_list: false }),
        }
    }
}

fn caption(written: &str) -> String {
    pattern!(r"^Table ?[:–-] *|:$").replace_all(&inline::cell(written).text, "").into()
}
