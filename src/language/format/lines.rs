//! Tokens to lines: indentation, blank lines and the arrows of `when`.

use rustc_hash::FxHashMap;
use textwrap::core::display_width;

use super::rows::Columns;
use crate::language::syntax::tokens::{Role, Token};

const INDENT: &str = "  ";
/// An arm whose band is wider than this does not push the other arrows out.
const WIDEST_BAND: usize = 40;

/// An arrow to line up with the others of its `when`.
struct Arrow {
    when: usize,
    offset: usize,
    band_width: usize,
}

pub fn lay_out(tokens: &[Token]) -> String {
    let depths = depths(tokens);
    let (mut text, mut arrows, mut columns) = (String::new(), Vec::new(), Columns::default());
    // The current line's first token, and where it is in `text`.
    let (mut leader, mut leader_offset) = (0, 0);
    let mut table = None;
    for (index, token) in tokens.iter().enumerate() {
        if index > 0 && token.breaks > 0 {
            let at_edge = token.role == Role::Closing
                || matches!(tokens[index - 1].role, Role::Brace | Role::Parenthesis);
            text += if token.breaks > 1 && !at_edge { "\n\n" } else { "\n" };
            text.extend(std::iter::repeat_n(INDENT, depths[index]));
            (leader, leader_offset) = (index, text.len());
        } else if index > 0 && !token.tight {
            text.push(' ');
        }
        match token.role {
            Role::Row(_) | Role::Divider(_) => {
                if table.replace(token.owner) != Some(token.owner) {
                    columns = Columns::of(
                        tokens[index..]
                            .iter()
                            .map(|it| &it.role)
                            .take_while(|it| **it != Role::Closing),
                    );
                }
                columns.write(&token.role, &mut text);
            }
            Role::Arrow { arm, when } if arm == leader => {
                arrows.push(Arrow {
                    when,
                    offset: text.len(),
                    band_width: display_width(&text[leader_offset..]),
                });
            }
            _ => {}
        }
        text += token.text;
    }
    if !text.is_empty() {
        text.push('\n');
    }
    aligned(&text, &arrows)
}

/// For each token, how far its line is indented.
fn depths(tokens: &[Token]) -> Vec<usize> {
    let mut depths: Vec<usize> = Vec::with_capacity(tokens.len());
    // For each open bracket: the depth of its closing one, and whether it is a brace.
    let mut open: Vec<(usize, bool)> = Vec::new();
    let mut next_code = 0;
    for (index, token) in tokens.iter().enumerate() {
        // A comment is indented as what it is about.
        next_code = (next_code.max(index)..tokens.len())
            .find(|&at| tokens[at].role != Role::Comment)
            .unwrap_or(tokens.len());
        let (inside, in_braces) =
            open.last().map_or((0, true), |&(depth, is_brace)| (depth + 1, is_brace));
        let owner = depths.get(token.owner).copied().unwrap_or(0);
        let continues = tokens.get(next_code).is_some_and(|code| {
            !code.starts && !matches!(code.role, Role::Closing | Role::Brace | Role::Else)
        });
        let depth = match token.role {
            _ if token.breaks == 0 => depths.last().copied().unwrap_or(0),
            Role::Closing => inside.saturating_sub(1),
            Role::Brace | Role::Else => owner,
            _ => inside + usize::from(continues && in_braces),
        };
        match token.role {
            Role::Brace => open.push((owner, true)),
            Role::Parenthesis => open.push((depth, false)),
            Role::Closing => _ = open.pop(),
            _ => {}
        }
        depths.push(depth);
    }
    depths
}

fn aligned(text: &str, arrows: &[Arrow]) -> String {
    let mut widths: FxHashMap<usize, usize> = FxHashMap::default();
    for arrow in arrows.iter().filter(|arrow| arrow.band_width <= WIDEST_BAND) {
        let widest = widths.entry(arrow.when).or_default();
        *widest = arrow.band_width.max(*widest);
    }
    let (mut padded, mut copied) = (String::with_capacity(text.len()), 0);
    for arrow in arrows {
        padded += &text[copied..arrow.offset];
        let missing =
            widths.get(&arrow.when).map_or(0, |widest| widest.saturating_sub(arrow.band_width));
        padded.extend(std::iter::repeat_n(' ', missing));
        copied = arrow.offset;
    }
    padded + &text[copied..]
}
