//! A page of prose, tables and lists: what each is called, and which are meant to be rolled.

use rustc_hash::FxHashSet;

use crate::authoring::import::findings::Findings;
use crate::authoring::import::model::{Cell, Grid, GridLine, Heading, Linked, Mark};
use crate::authoring::import::names::slug;
use crate::authoring::import::{bands, dice, layout, pattern};
use crate::base::words::listed;

/// A caption or an instruction is no longer than this.
const LITTLE_PROSE: usize = 200;
/// A shorter list under a sentence is more often a few facts.
const LONG_LIST: usize = 6;

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Table,
    Numbers,
    Bullets,
}

#[derive(Default)]
pub struct Page {
    /// The headings that the place is under, with their levels.
    headings: Vec<(usize, String)>,
    /// The paragraph just before the place, and whether it is set as a caption is.
    lead: (String, bool),
    /// What links call the place.
    pub ids: Vec<String>,
    /// Bytes of prose in all, and under the last heading.
    prose: usize,
    section_prose: usize,
    has_sentences: bool,
    ids_made: usize,
    pub grids: Vec<(Shape, Grid)>,
}

impl Page {
    pub fn new(title: &str) -> Self {
        Self { headings: vec![(usize::MAX, title.into())], ..Self::default() }
    }

    pub fn heading(&mut self, level: usize, words: String) {
        self.headings.retain(|(outer, _)| *outer < level);
        self.headings.push((level, words.chars().take(LITTLE_PROSE).collect()));
        (self.lead, self.section_prose) = Default::default();
    }

    /// For a table that the page gives no name to link to.
    pub fn new_id(&mut self) -> String {
        self.ids_made += 1;
        format!("inner table {}", self.ids_made)
    }

    pub fn paragraph(&mut self, words: String, is_bold: bool) {
        if !words.is_empty() {
            self.has_sentences |= !super::pasted::is_title(&words);
            self.prose += words.len();
            self.section_prose += words.len();
            self.lead = (words.trim_matches(['*', ' ']).into(), is_bold);
        }
    }

    /// What is said around the block that starts here. A caption goes before a heading.
    pub fn around(&mut self, line: usize) -> Heading {
        let (lead, is_bold) = std::mem::take(&mut self.lead);
        let mut titles = self.headings.iter().rev().map(|(_, title)| title.clone());
        let (title, section) =
            (titles.next().unwrap_or_default(), titles.next().unwrap_or_default());
        let ids = [title.clone()].into_iter().chain(self.ids.drain(..)).collect();
        let is_caption = is_bold && !lead.ends_with('.') && lead.len() < LITTLE_PROSE
            || pattern!(r"^Table ?[:–-] ").is_match(&lead)
            || title.is_empty() && super::pasted::is_title(&lead);
        let (title, section) = match is_caption {
            true if !title.is_empty() => (caption(&lead), title),
            true => (caption(&lead), section),
            false => (title, section),
        };
        let is_in_prose = self.section_prose > LITTLE_PROSE;
        Heading { line, ids, title, section, lead, is_in_prose, ..Heading::default() }
    }

    /// A numbered list or table that was broken off goes on where it stopped.
    pub fn add(
        &mut self,
        shape: Shape,
        heading: Heading,
        mut lines: Vec<GridLine>,
        findings: &mut Findings,
    ) {
        let number = |line: &GridLine| bands::read(line.text(0));
        let body = lines.iter().take_while(|line| number(line).is_none()).count();
        let goes_on = |(above, grid): &&mut (Shape, Grid)| {
            let ends = grid.lines.last().and_then(number).zip(lines.get(body).and_then(number));
            let is_repeat = |line: &GridLine| {
                line.filled().next().is_none() || line.cells == grid.lines[0].cells
            };
            shape == *above
                && grid.heading.ids.first() == heading.ids.first()
                && ends.is_some_and(|(last, first)| bands::follows(last.high(), &first))
                && lines[..body].iter().all(is_repeat)
                && (shape == Shape::Numbers || heading.lead.is_empty())
        };
        if let Some((_, grid)) = self.grids.last_mut().filter(goes_on) {
            findings.repaired(
                heading.line,
                "this is joined to the rows above, whose numbers it continues",
            );
            grid.lines.extend(lines.drain(body..));
        } else {
            self.grids.push((shape, Grid { heading, lines, ..Grid::default() }));
        }
    }

    pub fn add_tables(self, findings: &mut Findings) {
        let cells =
            || self.grids.iter().flat_map(|(_, grid)| &grid.lines).flat_map(|line| &line.cells);
        let links = cells().flat_map(|cell| &cell.marks).filter_map(|(_, mark)| match mark {
            Mark::Link(link) => {
                Some(link.ids.iter().map(|id| (slug(id), link.to == Linked::Table)))
            }
            Mark::Roll(_) => None,
        });
        let is_numbered = |(shape, grid): &(Shape, Grid)| {
            *shape != Shape::Bullets
                && grid.lines.iter().any(|line| line.filled().any(layout::is_key))
        };
        let listed_bytes: usize = cells().map(|cell| cell.text.len()).sum();
        let whole = WholePage {
            linked: links.flatten().collect(),
            has_numbers: !findings.tables.is_empty() || self.grids.iter().any(is_numbered),
            has_little_prose: self.prose < LITTLE_PROSE.max(listed_bytes / 10),
            has_sentences: self.has_sentences,
            is_among_others: findings.has_several_files,
            grids: self.grids.len(),
        };
        let mut passed_over = Vec::new();
        for (shape, grid) in self.grids {
            let is_list = whole.is_list(shape, &grid);
            if shape == Shape::Table || whole.is_rolled(shape, &grid, is_list) {
                let is_said =
                    dice::named_in(&grid.heading.title).is_some() || speaks_of_dice(&grid);
                if shape == Shape::Numbers && whole.has_sentences && !is_said {
                    findings.check(grid.heading.line, "nothing says that this list is rolled");
                }
                layout::grid(Grid { is_list, ..grid }, findings);
            } else {
                passed_over.push(grid.heading.line);
            }
        }
        if let Some(&first) = passed_over.first() {
            let lines = listed(&passed_over, "and");
            findings
                .left_out(first, format!("each list that does not say it is rolled: line {lines}"));
        }
        findings.tables.sort_by_key(|table| table.heading.line);
    }
}

/// What the rest of a page tells of each grid in it.
struct WholePage {
    /// Each id that a cell links to, and whether the link says that it is a table's.
    linked: FxHashSet<(String, bool)>,
    has_numbers: bool,
    has_little_prose: bool,
    has_sentences: bool,
    /// Most pages of a folder have no table, where a page that is imported alone has one.
    is_among_others: bool,
    grids: usize,
}

impl WholePage {
    /// Whether a grid is meant as a table even with no numbers.
    fn is_list(&self, shape: Shape, grid: &Grid) -> bool {
        let (lines, ids) = (&grid.lines, &grid.heading.ids);
        let is_linked = |id: &String| {
            self.linked.contains(&(slug(id), true))
                || shape == Shape::Table && self.linked.contains(&(slug(id), false))
        };
        let is_weighted =
            |header: &GridLine| header.cells.len() == 2 && header.filled().any(layout::is_weights);
        let is_bare = match self.is_among_others {
            true => {
                !self.has_sentences
                    && self.grids == 1
                    && lines.iter().all(|it| it.cells.len() == 1)
                    && lines.iter().filter(|it| it.text(0).ends_with('.')).count() * 2 < lines.len()
            }
            false => !self.has_sentences || lines.len() >= LONG_LIST,
        };
        let is_all_there_is = !self.has_numbers
            && self.has_little_prose
            && (is_bare || speaks_of_dice(grid))
            && !lines
                .iter()
                .any(|line| ["[ ] ", "[x] "].iter().any(|it| line.text(0).starts_with(it)));
        is_all_there_is
            || lines.first().is_some_and(is_weighted)
            || lines.iter().all(|line| line.cells.len() == 1) && ids.iter().any(is_linked)
            || shape == Shape::Bullets && [20, 100].contains(&lines.len())
    }

    fn is_rolled(&self, shape: Shape, grid: &Grid, is_list: bool) -> bool {
        let Heading { title, lead, .. } = &grid.heading;
        let is_link =
            |cell: &Cell| matches!(cell.marks.first(), Some((at, Mark::Link(_))) if at.start == 0);
        let is_menu = grid.lines.iter().all(|line| line.cells.last().is_some_and(is_link));
        match shape {
            _ if dice::named_in(title).is_some() => true,
            _ if is_menu && !speaks_of_dice(grid)
                || title.ends_with("ontents")
                || layout::is_key(lead) =>
            {
                false
            }
            Shape::Numbers if are_steps(grid) => false,
            Shape::Numbers => {
                let is_alone =
                    self.has_little_prose && !(self.is_among_others && self.has_sentences);
                is_list || is_alone || speaks_of_dice(grid) || fills_a_die(grid)
            }
            Shape::Table | Shape::Bullets => is_list,
        }
    }
}

fn speaks_of_dice(Grid { heading: Heading { title, lead, .. }, lines, .. }: &Grid) -> bool {
    let last_sentence = lead.trim_end_matches('.').rsplit(". ").next().unwrap_or_default();
    let words = pattern!(r"(?i)\b(?:roll|rolls|rolling|random|randomly|table|tables)\b");
    let own_die = format!("d{}", lines.len());
    [title, last_sentence].iter().any(|it| words.is_match(it))
        || dice::written().find_iter(lead).any(|die| dice::tidy(die.as_str()) == own_die)
}

/// Whether a numbered list is introduced as things to do, or starts by saying to roll.
fn are_steps(Grid { heading, lines, .. }: &Grid) -> bool {
    let names_steps = pattern!(r"(?i)\b(?:steps|procedure|checklist|sequence|in order)\W*$");
    [&heading.title, &heading.lead].iter().any(|it| names_steps.is_match(it))
        || lines.first().is_some_and(|first| pattern!(r"^Roll [0-9]*d").is_match(first.text(1)))
}

/// Whether a numbered list is as long as a die, and too long or too terse to be a list of steps.
fn fills_a_die(grid: &Grid) -> bool {
    let is_terse = grid.lines.iter().all(|line| !line.text(1).ends_with(['.', ':']));
    [12, 20, 30, 36, 50, 100].contains(&grid.lines.len())
        || is_terse && [4, 6, 8, 10].contains(&grid.lines.len())
}

pub fn caption(words: &str) -> String {
    pattern!(r"^Table ?[:–-] *|:$").replace_all(words, "").into()
}
