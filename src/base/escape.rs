//! Keeping a user's text as text in a spreadsheet, in Markdown, in XML and on a terminal.

use std::borrow::Cow;

/// The months, as a spreadsheet shortens them.
pub const MONTHS: [&str; 12] =
    ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

/// Text that a spreadsheet would take for a formula, a number, a date or a truth value gets an
/// apostrophe.
pub fn kept_as_text(text: &str) -> String {
    let lower = text.to_lowercase();
    let is_date =
        MONTHS.iter().any(|month| lower.starts_with(month)) && text.contains(char::is_numeric);
    let is_safe =
        text.starts_with(char::is_alphabetic) && !is_date && lower != "true" && lower != "false";
    if is_safe || text.is_empty() { text.into() } else { format!("'{text}") }
}

/// Where a spreadsheet that does not expect commas starts a new cell. It ignores quotes that open
/// in mid-cell.
pub const OTHER_SEPARATORS: [char; 4] = [';', '\t', '\n', '\r'];

fn starts_formula(text: &str) -> bool {
    text.trim_start_matches(['\'', '"']).starts_with(['=', '+', '-', '@'])
}

/// A cell with an apostrophe before each formula that one of the [`OTHER_SEPARATORS`] would split
/// off.
pub fn with_inner_guards(cell: &str) -> String {
    let mut guarded = String::with_capacity(cell.len());
    for (index, piece) in cell.split_inclusive(OTHER_SEPARATORS).enumerate() {
        if index > 0 && starts_formula(piece) {
            guarded.push('\'');
        }
        guarded += piece;
    }
    guarded
}

/// Undoes [`with_inner_guards`].
pub fn without_inner_guards(cell: &str) -> String {
    let mut plain = String::with_capacity(cell.len());
    for (index, piece) in cell.split_inclusive(OTHER_SEPARATORS).enumerate() {
        plain += if index > 0 && starts_formula(piece) {
            piece.strip_prefix('\'').unwrap_or(piece)
        } else {
            piece
        };
    }
    plain
}

/// Text that stays text, on one line, in a Markdown paragraph or table cell.
pub fn markdown_text(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    let letters: Vec<char> = text.chars().collect();
    let digits = letters.iter().take_while(|letter| letter.is_ascii_digit()).count();
    for (index, &letter) in letters.iter().enumerate() {
        let inside_word = index > 0
            && [index - 1, index + 1]
                .iter()
                .all(|&side| letters.get(side).is_some_and(|side| side.is_alphanumeric()));
        let starts_block = index == 0 && "#-+".contains(letter)
            || index > 0 && index == digits && ".)".contains(letter);
        if "\\`*[]<>&|~$".contains(letter) || letter == '_' && !inside_word || starts_block {
            escaped.push('\\');
        }
        escaped.push(if letter == '\n' { ' ' } else { letter });
    }
    escaped
}

/// Text that stays text between the tags of SVG or HTML. A character that XML cannot hold gets a
/// stand-in.
pub fn xml_text(text: &str) -> String {
    let is_barred = |letter: char| {
        letter.is_control() && !matches!(letter, '\t' | '\n' | '\r')
            || matches!(letter, '\u{fffe}' | '\u{ffff}')
    };
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace(is_barred, "\u{fffd}")
}

/// A control character but a line end or a tab, or one that reorders the text after it.
pub fn is_harmful(letter: char) -> bool {
    letter.is_control() && !matches!(letter, '\n' | '\t')
        || matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Text with a stand-in of the same length for each harmful character.
pub fn terminal_text(text: &str) -> Cow<'_, str> {
    if !text.contains(is_harmful) {
        return text.into();
    }
    text.chars()
        .map(|letter| {
            if is_harmful(letter) { ['?', '¿', '\u{fffd}'][letter.len_utf8() - 1] } else { letter }
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_spreadsheet_gets_no_formula_date_or_number() {
        for text in ["=1+1", "@A1", "-2", "1-3", "March 3", "TRUE", " =x"] {
            assert_eq!(kept_as_text(text), format!("'{text}"));
        }
        for text in ["", "A raven", "Marching orders"] {
            assert_eq!(kept_as_text(text), text);
        }
    }

    #[test]
    fn a_formula_after_another_separator_is_guarded_and_restored() {
        assert_eq!(with_inner_guards("a;=1\tb"), "a;'=1\tb");
        for cell in ["a;=1", "a;'=1", "a\n\"+1", "'=1", "a;'b"] {
            assert_eq!(without_inner_guards(&with_inner_guards(cell)), cell);
        }
    }

    #[test]
    fn markdown_gets_no_markup() {
        assert_eq!(markdown_text("*a* | [b]\n<c>"), r"\*a\* \| \[b\] \<c\>");
        assert_eq!(markdown_text("# a_b _c"), r"\# a_b \_c");
        assert_eq!(markdown_text("12. Go. Now"), r"12\. Go. Now");
    }

    #[test]
    fn xml_gets_no_tags_or_barred_characters() {
        assert_eq!(xml_text("<a>&lt;\0\n"), "&lt;a&gt;&amp;lt;\u{fffd}\n");
    }

    #[test]
    fn a_terminal_gets_no_control_codes_and_offsets_hold() {
        let text = "\x1b[2J\u{9b}\u{202e}a\tb\n";
        assert_eq!(terminal_text(text), "?[2J¿\u{fffd}a\tb\n");
        assert_eq!(terminal_text(text).len(), text.len());
    }
}
