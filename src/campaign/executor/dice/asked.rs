//! Dice that players are asked for.

use crate::base::diagnostic::Diagnostic;
use crate::campaign::command::Answer;
use crate::campaign::reply::NeededDice;
use crate::engine::dice::{Asking, Entry, Generator, Roller, Throw};

/// Takes a player's answer for dice that are asked for, and leaves the rest to the generator.
pub struct Asked<'a> {
    pub name: Option<&'a String>,
    pub asking: &'a Asking,
    pub answers: &'a mut Vec<Answer>,
    pub needed: &'a mut Option<NeededDice>,
    pub tells_purpose: bool,
    pub generator: &'a mut Generator,
    /// How many throws have been left to it.
    pub throws: usize,
}

impl Roller for Asked<'_> {
    fn face(&mut self, sides: u32) -> Result<u32, Box<Diagnostic>> {
        self.generator.face(sides)
    }

    fn throw(&mut self, throw: &Throw, faces: &mut Vec<i64>) -> Result<i64, Box<Diagnostic>> {
        self.throws += 1;
        if !self.asking.has(throw.dice) {
            return self.generator.throw(throw, faces);
        }
        let dice = throw.dice.to_string();
        let fits = |answer: &Answer| answer.character.as_ref() == self.name && answer.dice == dice;
        let Some(place) = self.answers.iter().position(fits) else {
            let purpose = if self.tells_purpose { throw.purpose.into() } else { String::new() };
            let (character, needs_faces) = (self.name.cloned(), throw.reads_faces);
            *self.needed =
                Some(NeededDice { character, dice, purpose, needs_faces, thrown: throw.dice });
            return Err(Diagnostic::error("A player has yet to roll").into());
        };
        match self.answers.remove(place).values {
            values if values.is_empty() => self.generator.throw(throw, faces),
            values => {
                Ok(Entry { dice: None, values }.read(throw.dice, throw.reads_faces, faces)?)
            }
        }
    }
}
