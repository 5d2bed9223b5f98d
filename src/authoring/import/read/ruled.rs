//! Tables whose columns are shown by a row of dashes, as in Pandoc's Markdown and in plain text.

use std::borrow::Cow;

use crate::authoring::import::pattern;

/// The text with each such table as a pipe table. Every line keeps its number.
pub fn as_pipe_tables(text: &str) -> Cow<'_, str> {
    let ruled = pattern!(r"(?m)^ *-{2,}(?: +-{2,})+ *$");
    if !ruled.is_match(text) {
        return text.into();
    }
    let mut lines = Vec::from_iter(text.lines().map(Cow::from));
    let is_blank = |line: &str| line.trim().is_empty();
    let is_border = |line: &str| line.contains("--") && line.chars().all(|it| "- ".contains(it));
    let (mut at, mut free) = (0, 0);
    while at < lines.len() {
        if !ruled.is_match(&lines[at]) || lines.get(at + 1).is_none_or(|it| is_blank(it)) {
            at += 1;
            continue;
        }
        let ends = Vec::from_iter(pattern!("-+").find_iter(&lines[at]).map(|dashes| dashes.end()));
        let header = at.checked_sub(1).filter(|&it| it >= free && !is_blank(&lines[it]));
        let top = header.and_then(|it| it.checked_sub(1)).filter(|&it| is_border(&lines[it]));
        // Between a border above and one below, empty lines only part the rows.
        let is_framed = top.is_some() || header.is_none();
        let below = || lines[at + 1..].iter();
        let closed = below().take_while(|it| !it.starts_with('#')).position(|it| is_border(it));
        let closed = closed.filter(|&rows| lines.get(at + rows + 2).is_none_or(|it| is_blank(it)));
        let unbroken = below().take_while(|it| !is_blank(it) && !is_border(it)).count();
        let rows = closed.filter(|&rows| is_framed || rows == unbroken);
        let end = at + 1 + rows.unwrap_or(unbroken);
        for row in header.into_iter().chain(at + 1..end) {
            lines[row] = piped(&lines[row], &ends).into();
        }
        lines[at] = format!("|{}", "---|".repeat(ends.len())).into();
        for border in top.into_iter().chain(rows.map(|_| end)) {
            lines[border] = "".into();
        }
        let caption = top.or(header).unwrap_or(at).checked_sub(2);
        if let Some(caption) = caption.filter(|&it| lines[it].starts_with(": ")) {
            lines[caption] = format!("Table{}", lines[caption]).into();
        }
        (at, free) = (end, end);
    }
    lines.join("\n").into()
}

/// Each word goes to the first column that ends after its start.
fn piped(line: &str, ends: &[usize]) -> String {
    let (mut row, mut column, mut is_in_word) = (String::from("|"), 0, false);
    for (place, letter) in line.chars().enumerate() {
        while !is_in_word && column + 1 < ends.len() && ends[column] <= place {
            row.push('|');
            column += 1;
        }
        is_in_word = !letter.is_whitespace();
        row.extend((letter == '|').then_some('\\').into_iter().chain([letter]));
    }
    row + " |"
}
