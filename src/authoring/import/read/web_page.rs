//! The tables and lists of an HTML page.

use std::ops::Range;

use super::LineNumbers;
use super::page::{Page, Shape, caption};
use super::sheet::{Room, Sheet};
use crate::authoring::import::findings::Findings;
use crate::authoring::import::html::{self, Piece, Tag, Words};
use crate::authoring::import::model::{Cell, GridLine, Heading, Link, Linked};
use crate::authoring::import::tool_dice::Tool;
use crate::authoring::import::{dice, pattern};

/// Browsers go no further than these with a span.
const WIDEST_SPAN: usize = 1000;
const TALLEST_SPAN: usize = 65_534;

pub fn recognises(text: &str, ending: &str) -> bool {
    let start = || {
        pattern!(concat!(
            r"(?is)^\s*(?:<\?xml[^>]*>\s*|<!--.*?-->\s*)*",
            r"<(?:!doctype html|html|head|body|meta|table|div|h[1-6]|ol|ul|p)[\s>]",
        ))
    };
    matches!(ending, "html" | "htm" | "xhtml")
        || !matches!(ending, "md" | "markdown" | "xml")
            && text.trim_start().starts_with('<')
            && start().is_match(text)
}

pub fn read(text: &str, findings: &mut Findings) {
    let mut page = Page::new(findings.title());
    read_part(
        text,
        0..text.len(),
        &LineNumbers::of(text),
        &mut page,
        &mut Room::default(),
        findings,
    );
    page.add_tables(findings);
}

/// Adds some HTML to a page.
pub(super) fn read_part(
    text: &str,
    part: Range<usize>,
    numbers: &LineNumbers,
    page: &mut Page,
    room: &mut Room,
    findings: &mut Findings,
) {
    let words = Words::new(Tool::Either);
    let mut reader = HtmlReader {
        page,
        room,
        findings,
        words,
        tables: Vec::new(),
        list: None,
        plain_words: 0,
        bold: 0,
    };
    let mut line = numbers.at(part.start);
    let read = html::pieces(&text[part.clone()]).try_for_each(|(at, piece)| {
        if matches!(piece, Piece::Start(_)) {
            line = numbers.at(part.start + at);
        }
        reader.piece(&piece, line)
    });
    if let Err(problem) = read.and_then(|()| reader.finish()) {
        findings.error(
            line,
            format!("This table cannot be read: {problem}"),
            "Import the tables a few at a time.",
        );
    }
}

type Read = Result<(), &'static str>;

struct HtmlReader<'a> {
    page: &'a mut Page,
    room: &'a mut Room,
    findings: &'a mut Findings,
    /// The paragraph, heading or item that is being read.
    words: Words,
    /// Those that are open, the innermost last.
    tables: Vec<Table>,
    list: Option<List>,
    /// How many texts of the paragraph are not bold, and how many bold tags are open.
    plain_words: usize,
    bold: usize,
}

struct List {
    shape: Shape,
    heading: Heading,
    lines: Vec<GridLine>,
    /// The line of the item that is open.
    item: Option<usize>,
    number: i64,
    /// Lists inside an item are more of its words.
    depth: usize,
}

struct Table {
    heading: Heading,
    sheet: Sheet,
    /// Each row's line, and whether all of its cells are headings.
    rows: Vec<(usize, bool)>,
    /// For each column, the row that its last cell spans up to.
    taken: Vec<usize>,
    spans: Vec<(Range<usize>, usize)>,
    /// The column of the cell that is open, and the first after it.
    cell: Option<usize>,
    next: usize,
    words: Words,
}

impl Table {
    fn end_cell(&mut self, room: &mut Room) -> Read {
        let words = self.words.take();
        match self.cell.take() {
            Some(column) => self.sheet.set(self.rows.len() - 1, column, words, room)?,
            None if words.is_empty() => {}
            None if self.rows.is_empty() => self.heading.title = caption(&words.text),
            None => self.heading.remarks.push(words.text),
        }
        Ok(())
    }

    fn start_cell(&mut self, tag: &Tag, line: usize) -> Read {
        if self.rows.is_empty() {
            self.rows.push((line, true));
        }
        let row = self.rows.len() - 1;
        self.rows[row].1 &= tag.name == "th";
        let span =
            |name| tag.attribute(name).and_then(|it| it.trim().parse().ok()).unwrap_or(1_usize);
        let (down, across) =
            (span("rowspan").clamp(1, TALLEST_SPAN), span("colspan").clamp(1, WIDEST_SPAN));
        let column = (self.next..)
            .find(|&at| self.taken.get(at).is_none_or(|&until| until <= row))
            .unwrap_or(0);
        (self.cell, self.next) = (Some(column), column + across);
        if self.next > 16 * WIDEST_SPAN {
            return Err("it has too many columns");
        }
        if down > 1 {
            self.taken.resize(self.taken.len().max(self.next), 0);
            self.taken[column..self.next].fill(row + down);
            self.spans.push((row..row + down, column));
        }
        Ok(())
    }
}

impl HtmlReader<'_> {
    fn piece(&mut self, piece: &Piece, line: usize) -> Read {
        if let Piece::Start(tag) = piece
            && self.tables.is_empty()
        {
            self.page.ids.extend(tag.attribute("id").or_else(|| tag.attribute("name")));
        }
        match (piece, self.tables.last_mut()) {
            (Piece::Start(tag), _) if tag.name == "table" => self.start_table(line),
            (Piece::End(name), Some(_)) if name == "table" => self.end_table()?,
            (Piece::Start(tag), Some(table)) if tag.name == "tr" => {
                table.end_cell(self.room)?;
                table.rows.push((line, true));
                table.next = 0;
            }
            (Piece::Start(tag), Some(table)) if matches!(&*tag.name, "td" | "th") => {
                table.end_cell(self.room)?;
                table.start_cell(tag, line)?;
            }
            (Piece::End(name), Some(table))
                if matches!(&**name, "td" | "th" | "tr" | "caption") =>
            {
                table.end_cell(self.room)?;
            }
            (_, Some(table)) => {
                table.words.push(piece);
                // Older pages are laid out in tables, with their headings in the cells.
                if self.list.is_none() {
                    self.prose(piece, true);
                }
            }
            (_, None) => {
                if !self.in_list(piece, line) {
                    self.prose(piece, false);
                }
            }
        }
        Ok(())
    }

    fn prose(&mut self, piece: &Piece, is_in_table: bool) {
        let (name, is_start) = match piece {
            Piece::Start(tag) => (&*tag.name, true),
            Piece::End(name) => (&**name, false),
            Piece::Text(text) => {
                self.plain_words += usize::from(self.bold == 0 && !text.trim().is_empty());
                return self.words.push(piece);
            }
        };
        if matches!(name, "b" | "strong") {
            self.bold = if is_start { self.bold + 1 } else { self.bold.saturating_sub(1) };
        }
        match name.strip_prefix('h').and_then(|level| level.parse().ok()) {
            Some(level) if !is_start => {
                let words = self.words.take().text;
                self.page.heading(level, words.trim_end_matches(['¶', '#', '§', ' ']).into());
                self.plain_words = 0;
            }
            _ if html::is_inline(name) => self.words.push(piece),
            _ if is_in_table => _ = self.words.take(),
            _ => self.end_paragraph(),
        }
    }

    fn end_paragraph(&mut self) {
        let is_bold = std::mem::take(&mut self.plain_words) == 0;
        self.page.paragraph(self.words.take().text, is_bold);
    }

    /// Whether the piece is of a list.
    fn in_list(&mut self, piece: &Piece, line: usize) -> bool {
        let is_list = |name: &str| matches!(name, "ol" | "ul");
        let number = |tag: &Tag, name| tag.attribute(name)?.parse::<i32>().ok().map(i64::from);
        match (piece, &mut self.list) {
            (Piece::Start(tag), None) if is_list(&tag.name) => {
                self.end_paragraph();
                let shape = if tag.name == "ol" { Shape::Numbers } else { Shape::Bullets };
                let (heading, number) = (self.page.around(line), number(tag, "start").unwrap_or(1));
                self.list =
                    Some(List { shape, heading, lines: Vec::new(), item: None, number, depth: 0 });
            }
            (_, None) => return false,
            (Piece::End(name), Some(List { depth: 0, .. })) if is_list(name) => self.end_list(),
            (Piece::Start(tag), Some(list @ List { depth: 0, .. })) if tag.name == "li" => {
                list.end_item(&mut self.words);
                (list.item, list.number) =
                    (Some(line), number(tag, "value").unwrap_or(list.number));
            }
            (_, Some(list)) => {
                match piece {
                    Piece::Start(tag) if is_list(&tag.name) => list.depth += 1,
                    Piece::End(name) if is_list(name) => list.depth -= 1,
                    _ => {}
                }
                self.words.push(piece);
            }
        }
        true
    }

    fn end_list(&mut self) {
        if let Some(mut list) = self.list.take() {
            list.end_item(&mut self.words);
            self.page.add(list.shape, list.heading, list.lines, self.findings);
        }
    }

    fn start_table(&mut self, line: usize) {
        if self.list.is_none() && self.tables.is_empty() {
            self.end_paragraph();
        }
        let mut heading = self.page.around(line);
        // A table in a cell or an item is rolled when that comes up.
        let outer = self.tables.last_mut().map(|outer| &mut outer.words);
        if let Some(words) = outer.or(self.list.as_ref().map(|_| &mut self.words)) {
            heading.ids = vec![self.page.new_id()];
            heading.title = format!("{} (inner)", dice::without(&heading.title)).trim().into();
            words.push_link("(a table)", Link::by_id(heading.ids.clone(), Linked::Table));
        }
        let (sheet, rows, taken, spans) = Default::default();
        let words = Words::new(Tool::Either);
        self.tables.push(Table { heading, sheet, rows, taken, spans, cell: None, next: 0, words });
    }

    fn end_table(&mut self) -> Read {
        let Some(mut table) = self.tables.pop() else { return Ok(()) };
        table.end_cell(self.room)?;
        if self.list.is_none() {
            self.words.take();
        }
        for (rows, column) in table.spans {
            table.sheet.span(rows, column, self.room)?;
        }
        let lines = table.sheet.rows.into_iter().map(|(row, cells)| {
            let (line, is_header) = table.rows[row];
            GridLine { line, cells, is_header }
        });
        self.page.add(Shape::Table, table.heading, lines.collect(), self.findings);
        Ok(())
    }

    fn finish(mut self) -> Read {
        while !self.tables.is_empty() {
            self.end_table()?;
        }
        self.end_list();
        self.end_paragraph();
        Ok(())
    }
}

impl List {
    fn end_item(&mut self, words: &mut Words) {
        let entry = words.take();
        let Some(line) = self.item.take() else { return };
        let number = (self.shape == Shape::Numbers).then(|| Cell::plain(&self.number.to_string()));
        self.lines.push(GridLine::new(line, number.into_iter().chain([entry]).collect()));
        self.number += 1;
    }
}
