//! Other programs' dice, spelled so that they mean the same here. What has no such spelling is
//! left for the language to refuse.

use super::pattern;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tool {
    Foundry,
    Roll20,
    /// One of those two, as in a spreadsheet's `[[1d6]]`.
    Either,
    /// Obsidian's Dice Roller.
    Obsidian,
}

/// No formula has this in it.
const UNREADABLE: &str = "?";

impl Tool {
    pub fn formula(self, written: &str) -> String {
        if self == Tool::Either {
            let mut readings =
                Vec::from([Tool::Foundry, Tool::Roll20].map(|it| it.formula(written)));
            readings.retain(|reading| !reading.contains(UNREADABLE));
            readings.dedup();
            return if readings.len() == 1 { readings.remove(0) } else { UNREADABLE.into() };
        }
        // `[fire]` is a remark.
        let written = pattern!(r"\[[^\]]*\]").replace_all(written, "");
        let dice = pattern!(r"(?i)([0-9]*d)([0-9]+|f|%)([a-z!<>=][a-z0-9!<>=]*)?");
        let respelled = |found: &regex::Captures| {
            let (start, sides) = (&found[1], &found[2]);
            let suffixes = found.get(3).map_or("", |it| it.as_str()).to_lowercase();
            let suffixes = self.suffixes(&suffixes, sides);
            // There, `d66` has 66 sides.
            if matches!(sides, "66" | "666") {
                format!("{start}({sides}){suffixes}")
            } else {
                format!("{start}{sides}{suffixes}")
            }
        };
        rounded(&dice.replace_all(written.trim(), respelled))
    }

    fn suffixes(self, written: &str, sides: &str) -> String {
        let suffix =
            pattern!(r"(!!?|r[or]?|c[sf]|min|s[ad]?|[kd][hl]?|xo?|[a-z]|)([<>]=?|=|)([0-9]*)");
        let found = suffix.captures_iter(written).filter(|found| !found[0].is_empty());
        let mut all: Vec<String> =
            found.map(|it| self.suffix(&it[1], &it[2], &it[3], sides)).collect();
        if self == Tool::Roll20 {
            // However they are written, it rerolls and explodes, then keeps, and counts last.
            all.sort_by_key(|suffix| (suffix.starts_with("cs"), suffix.starts_with(['k', 'd'])));
        }
        all.concat()
    }

    fn suffix(self, kind: &str, sign: &str, number: &str, sides: &str) -> String {
        use Tool::*;
        let test = match (self, sign) {
            (Roll20, "<" | ">") => format!("{sign}={number}"),
            (_, "" | "=") if number.is_empty() => "1".into(),
            (_, "" | "=") => number.into(),
            _ => format!("{sign}{number}"),
        };
        let is_top = number.is_empty() || test.trim_start_matches(">=") == sides;
        match (self, kind) {
            (_, "k" | "kh" | "kl" | "d" | "dh" | "dl") if sign.is_empty() => {
                format!("{kind}{test}")
            }
            // These only sort the dice, or colour them.
            (Roll20, "s" | "sa" | "sd" | "cs" | "cf") if sign.len() < 2 => String::new(),
            (Roll20, "!" | "!!") if is_top => kind.into(),
            (Foundry, "x") if is_top => "!".into(),
            (Roll20, "!") | (Foundry, "x") if test == number => format!("!{test}"),
            (Roll20, "!") | (Foundry, "x") => format!("x{test}"),
            (Roll20, "r") | (Foundry, "rr") => format!("rr{test}"),
            (Roll20, "ro") | (Foundry, "r") => format!("ro{test}"),
            (Roll20, "") | (Foundry, "cs") if !number.is_empty() => format!("cs{test}"),
            (Foundry, "min") => format!("min{number}"),
            _ => UNREADABLE.into(),
        }
    }
}

/// There a quotient keeps its fraction until it is rounded. Here it is rounded down.
fn rounded(formula: &str) -> String {
    let rounding = pattern!(r"\b(floor|ceil|round)\(\s*(\w+|\([^()/]*\))\s*/\s*([0-9]{1,6})\s*\)");
    if rounding.replace_all(formula, "").contains('/') {
        return UNREADABLE.into();
    }
    let spelled = |found: &regex::Captures| {
        let (number, divisor) = (&found[2], found[3].parse::<u32>().unwrap_or(1));
        match &found[1] {
            "floor" => format!("({number} / {divisor})"),
            "ceil" => format!("(({number} + {}) / {divisor})", divisor.saturating_sub(1)),
            _ => format!("(({number} + {}) / {divisor})", divisor / 2),
        }
    };
    rounding.replace_all(formula, spelled).into_owned()
}

#[cfg(test)]
mod tests {
    use super::Tool::*;

    #[test]
    fn each_tools_dice_keep_their_meaning() {
        for (tool, written, ours) in [
            (Roll20, "4d6k3!", "4d6!k3"),
            (Roll20, "5d10>7", "5d10cs>=7"),
            (Foundry, "5d10cs>7", "5d10cs>7"),
            (Roll20, "1d20cs>19", "1d20"),
            (Roll20, "2d6r<2", "2d6rr<=2"),
            (Foundry, "2d6r<2", "2d6ro<2"),
            (Roll20, "3d6!>5", "3d6x>=5"),
            (Foundry, "3d6x", "3d6!"),
            (Foundry, "3d6xo", "3d6?"),
            // It explodes only once.
            (Obsidian, "3d6!", "3d6?"),
            (Obsidian, "2d20kh", "2d20kh1"),
            (Foundry, "1d66[cold]", "1d(66)"),
            (Foundry, "ceil(1d6/2) + 1", "((1d6 + 1) / 2) + 1"),
            (Roll20, "round((2d4+1)/3)", "(((2d4+1) + 1) / 3)"),
            (Roll20, "1d6/2", "?"),
            (Either, "3d6cs>=5", "3d6cs>=5"),
            (Either, "5d10>7", "5d10cs>=7"),
            (Either, "1d20r1", "?"),
        ] {
            assert_eq!(tool.formula(written), ours, "{written} in {tool:?}");
        }
    }
}
