//! A page of prose, tables and lists: what each is called, and which are meant to be rolled.

use rustc_hash::FxHashSet;

use crate::authoring::import::findings::Findings;
use crate::authoring::import::model::{Cell, Grid, GridLine, Heading, Linked, Mark};
use crate::authoring::import::names::slug;
use crate::authoring::import::{bands, dice, layout, pattern};
use crate::base::words::listed;

/// A caption or an instruction is no longer than this.
const LITTLE_PROSE: usize = 200;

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
    pub grids: Vec<(Shape, Grid)>,
}

impl Page {
    pub fn new(title: &str) -> Self {
        Self { headings: vec![(usize::MAX, title.into())], ..Self::default() }
    }

    pub fn heading(&mut self, level: usize, words: String) {
        self.headings.retain(|(outer, _)| *outer < level);
        self.headings.push((level, words));
        (self.lead, self.section_prose) = Default::default();
    }

    pub fn paragraph(&mut self, words: String, is_bold: bool) {
        if !words.is_empty() {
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

    /// A numbered list that was broken off by a paragraph goes on where it stopped.
    pub fn list(
        &mut self,
        shape: Shape,
        heading: Heading,
        mut lines: Vec<GridLine>,
        findings: &mut Findings,
    ) {
        let number = |line: Option<&GridLine>| bands::read(line?.text(0));
        let goes_on = |(above, grid): &&mut (Shape, Grid)| {
            let ends = number(grid.lines.last()).zip(number(lines.first()));
            [shape, *above] == [Shape::Numbers; 2]
                && grid.heading.ids.first() == heading.ids.first()
                && ends.is_some_and(|(last, first)| bands::follows(last.high(), &first))
        };
        if let Some((_, grid)) = self.grids.last_mut().filter(goes_on) {
            findings.repaired(
                heading.line,
                "this list is joined to the one above, whose numbers it continues",
            );
            grid.lines.append(&mut lines);
        } else {
            self.grids.push((shape, Grid { heading, lines, is_list: false }));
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
        let linked = FxHashSet::from_iter(links.flatten());
        let is_numbered = |(shape, grid): &(Shape, Grid)| {
            *shape != Shape::Bullets
                && grid.lines.iter().any(|line| line.filled().any(layout::is_key))
        };
        let has_numbers = !findings.tables.is_empty() || self.grids.iter().any(is_numbered);
        let has_little_prose =
            self.prose < LITTLE_PROSE.max(cells().map(|cell| cell.text.len()).sum::<usize>() / 10);
        let mut passed_over = Vec::new();
        for (shape, grid) in self.grids {
            let Heading { title, lead, ids, line, .. } = &grid.heading;
            let last_sentence = lead.trim_end_matches('.').rsplit(". ").next().unwrap_or_default();
            let speaks_of_dice = [title, last_sentence].iter().any(|words| {
                pattern!(r"(?i)\b(?:roll|rolls|rolling|random|randomly|table|tables)\b")
                    .is_match(words)
                    || dice::written().is_match(words)
            });
            let is_weighted = grid
                .lines
                .first()
                .is_some_and(|it| it.cells.len() == 2 && it.filled().any(layout::is_weights));
            let is_linked = |id: &String| {
                linked.contains(&(slug(id), true))
                    || shape == Shape::Table && linked.contains(&(slug(id), false))
            };
            let is_one_column = grid.lines.iter().all(|line| line.cells.len() == 1);
            let is_list = !has_numbers && has_little_prose
                || is_weighted
                || is_one_column && ids.iter().any(is_linked)
                || shape == Shape::Bullets && [20, 100].contains(&grid.lines.len());
            let is_link = |cell: &Cell| cell.marks.iter().any(|(at, _)| at.start == 0);
            let is_contents = !has_little_prose
                && grid.lines.iter().all(|it| it.cells.last().is_some_and(is_link));
            let is_meant = match shape {
                Shape::Table => true,
                _ if dice::named_in(title).is_some() => true,
                _ if pattern!(r"(?i)\bcontents$").is_match(title) => false,
                _ if is_contents || layout::is_key(lead) => false,
                Shape::Numbers => {
                    is_list || has_little_prose || speaks_of_dice || fills_a_die(&grid)
                }
                Shape::Bullets => is_list,
            };
            if is_meant {
                layout::grid(Grid { is_list, ..grid }, findings);
            } else {
                passed_over.push(*line);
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

/// Whether a numbered list is as long as a die, and too long or too terse to be a list of steps.
fn fills_a_die(grid: &Grid) -> bool {
    let is_terse = grid.lines.iter().all(|line| !line.text(1).ends_with(['.', ':']));
    [12, 20, 30, 36, 50, 100].contains(&grid.lines.len())
        || is_terse && [4, 6, 8, 10].contains(&grid.lines.len())
}

pub fn caption(words: &str) -> String {
    pattern!(r"^Table ?[:–-] *|:$").replace_all(words, "").into()
}
