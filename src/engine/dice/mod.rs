//! Dice: what they are, and the ways of getting their faces.
//!
//! [`Dice::throw`] is the only place that turns faces into a total, whoever supplies them.

mod asking;
mod entry;
mod formula;
mod queue;
mod roller;

use std::fmt;

pub use asking::Asking;
pub use entry::Entry;
pub use formula::Formula;
pub use queue::Queue;
pub use roller::{Faces, Generator, Roller, Throw};

use crate::base::band::Band;
use crate::base::diagnostic::Diagnostic;
use crate::base::limits;
use crate::base::words::grouped;

/// Which dice count towards the total.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Keep {
    /// All of them.
    #[default]
    All,
    /// This many of the highest.
    Highest(u32),
    /// This many of the lowest.
    Lowest(u32),
}

/// Some like dice thrown together, such as `4d6kh3`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Dice {
    /// How many.
    pub count: u32,
    /// The sides of each.
    pub sides: u32,
    /// Which of them count.
    pub keep: Keep,
    /// Whether a die on its top face is thrown again and added.
    pub explodes: bool,
    /// Whether each die is a pair read as tens and units, as `d66` is.
    pub digits: bool,
}

impl Dice {
    /// One plain die.
    pub fn die(sides: u32) -> Self {
        Self { count: 1, sides, ..Self::default() }
    }

    /// These dice with another count and sides, if those are within the limits.
    pub(crate) fn sized(self, count: i64, sides: i64) -> Result<Self, Diagnostic> {
        if !(0..=limits::DICE).contains(&count) {
            return Err(Diagnostic::error(format!("{count} dice cannot be rolled"))
                .help(format!("One roll takes from 0 to {} dice.", grouped(limits::DICE))));
        }
        if !(1..=limits::SIDES).contains(&sides) {
            return Err(Diagnostic::error(format!("A die cannot have {sides} sides"))
                .help(format!("A die has from 1 to {} sides.", grouped(limits::SIDES))));
        }
        Ok(Self { count: count as u32, sides: sides as u32, ..self })
    }

    /// How many of the dice count.
    #[inline]
    pub(crate) fn kept(&self) -> u32 {
        match self.keep {
            Keep::All => self.count,
            Keep::Highest(kept) | Keep::Lowest(kept) => kept.min(self.count),
        }
    }

    /// How often one of the dice may be thrown.
    pub(crate) fn most_throws(&self) -> u32 {
        if self.explodes { 1 + limits::EXPLOSIONS } else { 1 }
    }

    /// What one of the dice can show, explosions included.
    pub(crate) fn faces(&self) -> Band {
        let sides = i64::from(self.sides);
        if self.digits {
            return (1..=sides).map(|tens| (tens * 10 + 1, tens * 10 + sides)).collect();
        }
        let last = i64::from(self.most_throws()) - 1;
        (0..=last)
            .map(|throw| (throw * sides + 1, (throw + 1) * sides - i64::from(throw < last)))
            .collect()
    }

    /// The least total and the greatest.
    pub(crate) fn ends(&self) -> (i64, i64) {
        let (sides, kept) = (i64::from(self.sides), i64::from(self.kept()));
        let throws = i64::from(self.most_throws());
        let (least, greatest) = if self.digits {
            (11, 11 * sides)
        } else {
            (if sides == 1 { throws } else { 1 }, sides * throws)
        };
        (least * kept, greatest * kept)
    }

    /// The totals that can come up.
    pub(crate) fn totals(&self) -> Band {
        let (mut totals, mut doubled, mut left) = (Band::only(0), self.faces(), self.kept());
        while left > 0 {
            if left & 1 == 1 {
                totals = totals.plus(&doubled);
            }
            left >>= 1;
            doubled = doubled.plus(&doubled);
        }
        totals
    }

    /// Throws the dice, asking `face` for each physical die, and gives the total. `faces` is left
    /// holding each die's value in the order thrown.
    #[inline(always)]
    pub fn throw<E>(
        &self,
        faces: &mut Vec<i64>,
        mut face: impl FnMut(u32) -> Result<u32, E>,
    ) -> Result<i64, E> {
        faces.clear();
        let mut total = 0;
        for _ in 0..self.count {
            let mut last = face(self.sides)?;
            let mut value = i64::from(last);
            if self.digits {
                value = value * 10 + i64::from(face(self.sides)?);
            } else if self.explodes {
                for _ in 0..limits::EXPLOSIONS {
                    if last != self.sides {
                        break;
                    }
                    last = face(self.sides)?;
                    value += i64::from(last);
                }
            }
            total += value;
            faces.push(value);
        }
        Ok(if self.keep == Keep::All { total } else { self.total(faces) })
    }

    /// The same as [`Dice::throw`], for when the faces do not matter.
    #[inline(always)]
    pub(crate) fn throw_total<E>(
        &self,
        faces: &mut Vec<i64>,
        mut face: impl FnMut(u32) -> Result<u32, E>,
    ) -> Result<i64, E> {
        if self.count == 1 && self.keep == Keep::All && !self.explodes && !self.digits {
            face(self.sides).map(i64::from)
        } else {
            self.throw(faces, face)
        }
    }

    /// The sum of the faces that count.
    #[inline]
    pub(crate) fn total(&self, faces: &[i64]) -> i64 {
        // Keeping or dropping a single die is common, and needs no sorting.
        let (sum, lowest, highest) =
            faces.iter().fold((0, i64::MAX, 0), |(sum, lowest, highest), &face| {
                (sum + face, lowest.min(face), highest.max(face))
            });
        match (self.keep, self.kept(), self.count - self.kept()) {
            (_, _, 0) => sum,
            (Keep::Highest(_), 1, _) => highest,
            (Keep::Highest(_), _, 1) => sum - lowest,
            (_, 1, _) => lowest,
            (_, _, 1) => sum - highest,
            _ => self.kept_faces(faces).iter().sum(),
        }
    }

    /// The faces that count.
    pub(crate) fn kept_faces(&self, faces: &[i64]) -> smallvec::SmallVec<[i64; 16]> {
        let mut kept = smallvec::SmallVec::<[i64; 16]>::from_slice(faces);
        match self.keep {
            Keep::All => {}
            Keep::Highest(_) => kept.sort_unstable_by(|a, b| b.cmp(a)),
            Keep::Lowest(_) => kept.sort_unstable(),
        }
        kept.truncate(self.kept() as usize);
        kept
    }
}

impl fmt::Display for Dice {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if self.count != 1 {
            write!(out, "{}", self.count)?;
        }
        match self.sides {
            _ if self.digits => out.write_str("d66")?,
            66 => out.write_str("d(66)")?,
            sides => write!(out, "d{sides}")?,
        }
        if self.explodes {
            out.write_str("!")?;
        }
        match self.keep {
            Keep::All => Ok(()),
            Keep::Highest(kept) => write!(out, "kh{kept}"),
            Keep::Lowest(kept) => write!(out, "kl{kept}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The total, which must take all of `faces`.
    fn thrown(dice: Dice, faces: &[u32]) -> i64 {
        let mut faces = Faces(faces);
        let total = dice.throw(&mut Vec::new(), |sides| faces.face(sides)).unwrap();
        assert!(faces.0.is_empty());
        total
    }

    #[test]
    fn only_the_kept_dice_count() {
        let keeping = |keep| thrown(Dice { count: 4, keep, ..Dice::die(6) }, &[2, 6, 1, 4]);
        assert_eq!([0, 1, 2, 3, 9].map(|kept| keeping(Keep::Highest(kept))), [0, 6, 10, 12, 13]);
        assert_eq!([0, 1, 2, 3, 9].map(|kept| keeping(Keep::Lowest(kept))), [0, 1, 3, 7, 13]);
    }

    #[test]
    fn a_die_explodes_on_its_top_face_up_to_the_limit() {
        let dice = Dice { explodes: true, ..Dice::die(6) };
        assert_eq!(thrown(dice, &[6, 6, 2]), 14);
        assert_eq!(thrown(dice, &vec![6; dice.most_throws() as usize]), dice.ends().1);
        assert_eq!([5, 6, 7].map(|total| dice.totals().contains(total)), [true, false, true]);
    }

    #[test]
    fn digits_are_read_as_tens_and_units() {
        let dice = Dice { digits: true, ..Dice::die(6) };
        assert_eq!(thrown(dice, &[3, 5]), 35);
        assert_eq!((dice.ends(), dice.totals().size()), ((11, 66), 36));
        assert_eq!([dice.to_string(), Dice::die(66).to_string()], ["d66", "d(66)"]);
    }

    #[test]
    fn sizes_past_the_limits_are_refused() {
        for (count, sides) in [(-1, 6), (limits::DICE + 1, 6), (1, 0), (1, limits::SIDES + 1)] {
            assert!(Dice::default().sized(count, sides).is_err());
        }
        assert_eq!(Dice::default().sized(0, 6).unwrap().ends(), (0, 0));
    }

    #[test]
    fn a_negative_factor_turns_a_formula_round() {
        let formula = Formula::of(Dice::die(6)).plus(-10, &Formula::of(Dice::die(4))).unwrap();
        assert_eq!(formula.to_string(), "d6-d4*10");
        assert_eq!([formula.extreme(false), formula.extreme(true)], [-39, -4]);
        assert_eq!(formula.plus(i64::MAX, &Formula::of(Dice::die(2))), None);
    }
}
