//! Lists with an entry on each line, and no numbers.

use crate::authoring::import::findings::Findings;
use crate::authoring::import::model::{Grid, GridLine, Heading};
use crate::authoring::import::{layout, markup, pattern};
use crate::base::words::clipped;

pub fn read(lines: &[&str], findings: &mut Findings) {
    if let Some(line) = start_of_prose(lines) {
        return findings
            .left_out(line, "this reads as prose, and not as a list with an entry on each line");
    }
    let bullet = pattern!(r"^[-*•‣◦·–]\s+");
    let is_indented = |at: usize| {
        lines.get(at).is_some_and(|it| it.starts_with([' ', '\t']) && !it.trim().is_empty())
    };
    let has_indents = (0..lines.len()).filter(|&at| is_indented(at)).count() * 2
        > lines.iter().filter(|it| !it.is_empty()).count();
    let has_bullets = lines.iter().filter(|line| bullet.is_match(line.trim())).nth(1).is_some();
    let is_spaced = lines.windows(2).all(|pair| pair.iter().any(|line| line.trim().is_empty()));
    let filled = || lines.iter().filter(|line| !line.trim().is_empty());
    let has_capital_titles = filled().next().is_some_and(|first| is_capitals(first))
        && filled().filter(|line| is_capitals(line)).count() * 3 <= filled().count();
    let mut grids: Vec<Grid> = Vec::new();
    let mut has_doubt = false;
    for (at, text) in
        lines.iter().map(|line| line.trim()).enumerate().filter(|(_, text)| !text.is_empty())
    {
        let is_blank = |at: Option<usize>| {
            at.and_then(|at| lines.get(at)).is_none_or(|line| line.trim().is_empty())
        };
        let (line, is_first) = (at + 1, is_blank(at.checked_sub(1)));
        let is_title = pattern!(r"^#+ +[^\p{Ll}]").is_match(text)
            || is_first && pattern!("^#+ ").is_match(text)
            || has_capital_titles && is_capitals(text)
            || is_first && (text.ends_with(':') || text.starts_with("Table: "))
            || has_indents && !is_indented(at) && is_indented(at + 1)
            || is_first && has_bullets && !bullet.is_match(text)
            || grids.is_empty() && is_blank(Some(at + 1)) && !is_spaced;
        if is_title || grids.is_empty() {
            let title = if is_title {
                markup::plain(text.trim_start_matches("Table: ").trim_matches(['#', ':'])).text
            } else {
                String::new()
            };
            grids.push(Grid {
                heading: Heading { line, title, ..Heading::default() },
                lines: Vec::new(),
                is_list: true,
                is_unmarked: !has_bullets,
            });
        }
        if is_title {
            continue;
        }
        let Some(grid) = grids.last_mut() else { continue };
        if is_first && !is_spaced && !has_bullets && !grid.lines.is_empty() && !has_doubt {
            has_doubt = true;
            let words = clipped(text);
            findings.check(
                line,
                format!("`{words}` is read as more of the list above; a title must end in `:`"),
            );
        }
        // A spreadsheet quotes a cell with a comma in it, even where there is only one column.
        let entry = match text.strip_prefix('"').and_then(|text| text.strip_suffix('"')) {
            Some(quoted) if super::ending(&findings.origin.file) == "csv" => {
                quoted.replace("\"\"", "\"")
            }
            _ => bullet.replace(text, "").into_owned(),
        };
        let entry = super::delimited::cell(&entry);
        match grid.lines.last_mut() {
            Some(last) if has_bullets && !bullet.is_match(text) => {
                findings
                    .repaired(line, "this line has no bullet, so it is joined to the one above");
                last.cells[0].append(" ", &entry);
            }
            _ => grid.lines.push(GridLine::new(line, vec![entry])),
        }
    }
    for grid in grids {
        if grid.lines.is_empty() {
            findings.left_out(
                grid.heading.line,
                "this line is read as a title, but no list follows it",
            );
        }
        layout::grid(grid, findings);
    }
}

fn is_capitals(line: &str) -> bool {
    line.chars().filter(|letter| letter.is_uppercase()).count() > 3
        && !line.contains(char::is_lowercase)
}

/// The first line of a sentence that wraps, if many do.
fn start_of_prose(lines: &[&str]) -> Option<usize> {
    let wraps = |pair: &[&str]| {
        pair[0].len() > 50
            && !pair[0].starts_with(['-', '*', '•'])
            && pair[0].trim_end().ends_with(|last: char| last.is_alphabetic() || last == ',')
            && pair[1].starts_with(char::is_lowercase)
    };
    let filled = lines.iter().filter(|line| !line.trim().is_empty());
    let has_sentences = filled.clone().any(|line| line.contains(". "));
    let is_prose =
        has_sentences && lines.windows(2).filter(|pair| wraps(pair)).count() * 5 > filled.count();
    lines.windows(2).position(wraps).filter(|_| is_prose).map(|at| at + 1)
}
