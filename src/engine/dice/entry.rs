//! One entry of a player's own dice, as `--dice` and a test's `dice` line give it.

use std::fmt;

use super::{Dice, Keep};
use crate::base::diagnostic::Diagnostic;
use crate::base::words::{counted, joined};

/// One entry: `d20=3`, `2d20=4+17` or a bare `2`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// The dice that it is for, if it says.
    pub dice: Option<Dice>,
    /// A total, or each face.
    pub values: Vec<i64>,
}

impl Entry {
    /// Reads the entry as a throw of `dice`, giving its total and, if known, its faces.
    pub fn read(
        &self,
        dice: Dice,
        needs_faces: bool,
        faces: &mut Vec<i64>,
    ) -> Result<i64, Diagnostic> {
        faces.clear();
        if let [total] = self.values[..]
            && dice.count != 1
        {
            if needs_faces || self.dice.is_some_and(|named| named.keep != dice.keep) {
                let plain = Dice { keep: Keep::All, ..dice };
                return Err(Diagnostic::error(format!(
                    "The rules look at each face of {dice}, so the total {total} is not enough"
                ))
                .help(format!(
                    "Give the faces with + between them, as in {plain}={}.",
                    example(dice)
                )));
            }
            return possible(dice, &dice.totals(), total);
        }
        if self.values.len() == dice.count as usize {
            let die = Dice { count: 1, keep: Keep::All, ..dice };
            let shown = die.faces();
            for &value in &self.values {
                faces.push(possible(die, &shown, value)?);
            }
            return Ok(dice.total(faces));
        }
        // More numbers than dice: each explosion, or each digit, was given by itself.
        let miscounted = || {
            Diagnostic::error(format!(
                "`{self}` has {}, which does not fit {dice}",
                counted(self.values.len(), "face")
            ))
            .help(format!("Give the total, or one face for each die, as in {}.", example(dice)))
        };
        let mut values = self.values.iter();
        let total =
            dice.throw(faces, |sides| single(sides, *values.next().ok_or_else(miscounted)?))?;
        if values.next().is_some() { Err(miscounted()) } else { Ok(total) }
    }
}

fn example(dice: Dice) -> String {
    joined(
        dice.faces()
            .values()
            .take(6)
            .collect::<Vec<_>>()
            .iter()
            .cycle()
            .take(dice.count.min(12) as usize),
        "+",
    )
}

fn single(sides: u32, value: i64) -> Result<u32, Diagnostic> {
    let die = Dice::die(sides);
    possible(die, &die.faces(), value).map(|face| face as u32)
}

fn possible(dice: Dice, totals: &crate::base::band::Band, value: i64) -> Result<i64, Diagnostic> {
    if totals.contains(value) {
        return Ok(value);
    }
    Err(Diagnostic::error(format!("{dice} cannot roll {value}"))
        .help(format!("{dice} rolls {totals}.")))
}

impl fmt::Display for Entry {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if let Some(dice) = self.dice {
            write!(out, "{dice}=")?;
        }
        out.write_str(&joined(&self.values, "+"))
    }
}
