//! Where faces come from.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

use super::{Dice, Entry};
use crate::base::diagnostic::Diagnostic;

/// A roll that the rules call for.
#[derive(Clone, Copy, Debug)]
pub struct Throw<'a> {
    /// What is thrown.
    pub dice: Dice,
    /// Whether the rules look at single faces, so that a total is not enough.
    pub reads_faces: bool,
    /// The character who throws, by place in the party.
    pub character: usize,
    /// What the throw is for; empty when nothing is being explained.
    pub purpose: &'a str,
}

/// A supply of dice. Only [`Roller::face`] must be written.
pub trait Roller {
    /// One physical die, from 1 to `sides`.
    fn face(&mut self, sides: u32) -> Result<u32, Box<Diagnostic>>;

    /// A whole throw's total. `faces` is left holding each die, or nothing if only the total is
    /// known.
    #[inline(always)]
    fn throw(&mut self, throw: &Throw, faces: &mut Vec<i64>) -> Result<i64, Box<Diagnostic>> {
        throw.dice.throw(faces, |sides| self.face(sides))
    }

    /// The same when only the total is wanted, so that `faces` need not be filled.
    #[inline(always)]
    fn total(&mut self, throw: &Throw, faces: &mut Vec<i64>) -> Result<i64, Box<Diagnostic>> {
        self.throw(throw, faces)
    }

    /// Takes the dice that a test's `dice` line names.
    fn supply(&mut self, _entries: &[Entry]) {}
}

impl<R: Roller + ?Sized> Roller for &mut R {
    fn face(&mut self, sides: u32) -> Result<u32, Box<Diagnostic>> {
        (**self).face(sides)
    }

    fn throw(&mut self, throw: &Throw, faces: &mut Vec<i64>) -> Result<i64, Box<Diagnostic>> {
        (**self).throw(throw, faces)
    }
}

/// Seeded dice: the same on every platform and in every release.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Generator(Xoshiro256PlusPlus);

impl Generator {
    /// The dice that `seed` stands for.
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    /// For drawing from other distributions than a die's.
    pub(crate) fn words(&mut self) -> &mut impl Rng {
        &mut self.0
    }

    /// A seed of its own for each `path` from one seed. It is small enough for any JSON reader.
    pub(crate) fn derive(seed: u64, path: impl IntoIterator<Item = u64>) -> u64 {
        let scramble = |seed| Self::new(seed).0.next_u64();
        path.into_iter().fold(scramble(seed), |seed, step| scramble(seed ^ step)) >> 11
    }
}

impl Roller for Generator {
    #[inline(always)]
    fn total(&mut self, throw: &Throw, faces: &mut Vec<i64>) -> Result<i64, Box<Diagnostic>> {
        throw.dice.throw_total(faces, |sides| self.face(sides))
    }

    /// Lemire's reduction of raw words, because the library's own may change between its releases.
    #[inline(always)]
    fn face(&mut self, sides: u32) -> Result<u32, Box<Diagnostic>> {
        let sides = u64::from(sides);
        loop {
            let scaled = u128::from(self.0.next_u64()) * u128::from(sides);
            if scaled as u64 >= sides || scaled as u64 >= sides.wrapping_neg() % sides {
                return Ok((scaled >> 64) as u32 + 1);
            }
        }
    }
}

/// Faces given in the order that the rules throw them. Running out is an error.
#[derive(Clone, Copy, Debug)]
pub struct Faces<'a>(pub &'a [u32]);

impl Roller for Faces<'_> {
    #[inline(always)]
    fn total(&mut self, throw: &Throw, faces: &mut Vec<i64>) -> Result<i64, Box<Diagnostic>> {
        throw.dice.throw_total(faces, |sides| self.face(sides))
    }

    #[inline(always)]
    fn face(&mut self, sides: u32) -> Result<u32, Box<Diagnostic>> {
        match self.0.split_first() {
            Some((&face, rest)) if (1..=sides).contains(&face) => {
                self.0 = rest;
                Ok(face)
            }
            first => Err(unusable(sides, first.map(|(&face, _)| face))),
        }
    }
}

#[cold]
fn unusable(sides: u32, face: Option<u32>) -> Box<Diagnostic> {
    Box::new(Diagnostic::error(match face {
        Some(face) => format!("A d{sides} cannot show {face}"),
        None => format!("The rules roll a d{sides}, but no face is left for it"),
    }))
}
