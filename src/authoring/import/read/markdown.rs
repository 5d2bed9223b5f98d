//! Pipe tables and lists among prose.

use std::ops::Range;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::page::{Page, Shape, caption};
use super::sheet::Room;
use super::{LineNumbers, inline, pasted, plain_list, web_page};
use crate::authoring::import::findings::Findings;
use crate::authoring::import::html::{self, Piece};
use crate::authoring::import::model::{Cell, GridLine};
use crate::authoring::import::{bands, layout, pattern};

/// Stands in the prose for a table or list, as a heading that no row reaches across.
const BREAK: &str = "##";

pub fn recognises(text: &str, ending: &str) -> bool {
    let has_table = pattern!(r"(?m)^[ \t>]*(?:\|[ :]*-+[ :]*\||:?-+:? *\| *:?-)").is_match(text);
    let has_list =
        pattern!(r"(?m)^#{1,6} ").is_match(text) && pattern!(r"(?m)^1[.)] ").is_match(text);
    matches!(ending, "md" | "markdown")
        || matches!(ending, "" | "txt" | "text" | "mdx" | "qmd" | "rmd") && (has_table || has_list)
}

struct MarkdownReader<'a> {
    text: &'a str,
    numbers: LineNumbers,
    page: Page,
    /// The lines that no table or list has taken.
    prose: Vec<&'a str>,
}

pub fn read(text: &str, findings: &mut Findings) {
    let (numbers, prose) = (LineNumbers::of(text), text.lines().collect());
    let mut reader = MarkdownReader { text, numbers, page: Page::new(findings.title()), prose };
    let mut room = Room::default();
    // The parser's own option would take any two rules on the page for front matter.
    let front = pattern!(r"^\s*---\n(?:[\w-]+:.*\n)(?:.*\n)*?(?:---|\.\.\.)(?:\n|$)").find(text);
    let mut done = front.map_or(0, |front| front.end());
    reader.prose[..text[..done].lines().count()].fill("");
    let mut events = Parser::new_ext(text, Options::ENABLE_TABLES).into_offset_iter();
    while let Some((event, at)) = events.next() {
        match event {
            _ if at.start < done => {}

            Event::Start(Tag::Table(_)) => reader.table(at, findings),
            Event::Start(Tag::Paragraph | Tag::CodeBlock(_) | Tag::Heading { .. })
                if is_piped(&text[at.clone()]) =>
            {
                reader.table(at, findings);
            }
            Event::Start(Tag::Heading { level, .. }) => {
                reader.heading(level as usize, &text[at], findings.origin.stem())
            }
            Event::Start(Tag::Paragraph) => reader.paragraph(&text[at]),
            Event::Start(Tag::HtmlBlock) | Event::InlineHtml(_)
                if pattern!(r"(?i)<table\b").is_match(&text[at.clone()]) =>
            {
                done = at.end.max(at.start + tables_end(&text[at.start..], at.len()));
                reader.take(&(at.start..done));
                let MarkdownReader { numbers, page, .. } = &mut reader;
                web_page::read_part(text, at.start..done, numbers, page, &mut room, findings);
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
    pasted::numbered(&reader.prose, inline::cell, findings);
    // With no markup at all, each line may be an entry.
    let blocks = reader.prose.split(|line| line.trim().is_empty() || line.starts_with('#'));
    let has_markup =
        findings.has_several_files || text.contains(['*', '<', '`']) || text.contains("](");
    let is_one_block = blocks.filter(|block| !block.is_empty()).count() == 1;
    if reader.page.grids.is_empty() && findings.tables.is_empty() && is_one_block && !has_markup {
        plain_list::read(&reader.prose, findings);
    }
    reader.page.add_tables(findings);
}

/// Where the last table ends that starts in a block of HTML. An empty line ends only the block.
fn tables_end(html: &str, block: usize) -> usize {
    let mut open = 0_usize;
    for (at, piece) in html::pieces(html) {
        match piece {
            _ if open == 0 && at >= block => return block,
            // A table that is never closed ends where Markdown starts again.
            Piece::Text(text) if pattern!(r"\n(?:#+ |\|)").is_match(&text) => return at,
            Piece::Start(tag) if tag.name == "table" => open += 1,
            Piece::End(name) if name == "table" && open == 1 && at >= block => {
                return html[at..].find('>').map_or(html.len(), |end| at + end + 1);
            }
            Piece::End(name) if name == "table" => open = open.saturating_sub(1),
            _ => {}
        }
    }
    html.len()
}

/// Whether these are the rows of a table, though its `|---|` row is missing or wrong.
fn is_piped(block: &str) -> bool {
    let is_row = |line: &&str| {
        line.trim_start_matches(['>', ' ', '\t']).starts_with('|')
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

impl MarkdownReader<'_> {
    fn heading(&mut self, level: usize, written: &str, file: &str) {
        let words = written.lines().next().unwrap_or_default().trim_start_matches('#');
        let words = pattern!(r"\s+#+\s*$|\s*\{#[^}]*\}\s*$").replace(words, "");
        // Obsidian's Dataview shows the file's name there.
        self.page.heading(level, inline::cell(&words.replace("`=this.file.name`", file)).text);
    }

    fn paragraph(&mut self, written: &str) {
        let is_bold = pattern!(r"^(?:\*\*[^*\n]+\*\*|__[^_\n]+__):?$").is_match(written.trim());
        match (written.trim().strip_prefix('^'), self.page.grids.last_mut()) {
            (Some(id), Some((_, grid))) => grid.heading.ids.push(id.into()),
            _ => self.page.paragraph(inline::cell(written.trim()).text, is_bold),
        }
    }

    fn take(&mut self, block: &Range<usize>) {
        let lines = self.numbers.at(block.start) - 1..self.numbers.at(block.end.saturating_sub(1));
        self.prose.get_mut(lines).unwrap_or_default().fill(BREAK);
    }

    fn table(&mut self, block: Range<usize>, findings: &mut Findings) {
        self.take(&block);
        let mut heading = self.page.around(self.numbers.at(block.start));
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
                heading.title = cells
                    .get(rules)
                    .map_or(heading.title, |rest| caption(&inline::cell(rest).text));
                if let Some(header) = lines.last_mut() {
                    header.is_header = true;
                }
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
                let cells = cells.iter().map(|cell| inline::cell(cell.trim()));
                lines.push(GridLine::new(line, cells.collect()));
            }
        }
        self.page.add(Shape::Table, heading, lines, findings);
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
        let heading = self.page.around(self.numbers.at(block.start));
        let lines =
            parts.into_iter().zip(start.unwrap_or(1)..).map(|((line, marker, entry), counted)| {
                let key = if is_lazy { counted.to_string() } else { marker.into() };
                let key = start.map(|_| Cell::plain(&key));
                GridLine::new(line, key.into_iter().chain([entry]).collect())
            });
        let shape = if start.is_some() { Shape::Numbers } else { Shape::Bullets };
        self.page.add(shape, heading, lines.collect(), findings);
    }
}
