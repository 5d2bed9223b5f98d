//! Whose dice are whose, and a record of them for running an entry again.

use std::collections::BTreeMap;

use crate::base::diagnostic::Diagnostic;
use crate::base::words::joined;
use crate::engine::dice::{Entry, Generator, Queue, Roller, Throw};

/// Each character's dice, spelled as for `--dice`, by their identity. Dice for anyone are under
/// [`ANYONE`], and those rolled for nobody under the empty name.
pub type DiceRecord = BTreeMap<String, String>;

const ANYONE: &str = ":";

/// Asks a player for a throw; `None` leaves it to the generator. The name is who rolls.
pub type Players<'a> =
    &'a mut dyn FnMut(&str, &Throw, &mut Vec<i64>) -> Result<Option<i64>, Diagnostic>;

/// Each throw comes from the thrower's own dice, else the shared ones, else those that they had before
/// a correction, else the players, else the generator.
pub struct TableDice<'a, 'p> {
    names: &'a [String],
    identities: Vec<String>,
    /// One for each character, and a last one for nobody.
    own: Vec<Queue>,
    earlier: Vec<Queue>,
    thrown: Vec<Vec<Entry>>,
    shared: Queue,
    players: Players<'p>,
    generator: Generator,
    /// Whether a die that was given has been refused.
    pub refused: bool,
}

impl<'a, 'p> TableDice<'a, 'p> {
    pub fn new(
        names: &'a [String],
        identities: Vec<String>,
        generator: Generator,
        players: Players<'p>,
    ) -> Self {
        let count = names.len() + 1;
        Self {
            names,
            identities,
            own: vec![Queue::default(); count],
            earlier: vec![Queue::default(); count],
            thrown: vec![Vec::new(); count],
            shared: Queue::default(),
            players,
            generator,
            refused: false,
        }
    }

    fn key(&self, character: usize) -> String {
        self.identities.get(character).cloned().unwrap_or_default()
    }

    /// Gives a character dice, or anyone.
    pub fn give(&mut self, character: Option<usize>, entries: &[Entry]) {
        character.map_or(&mut self.shared, |character| &mut self.own[character]).extend(entries);
    }

    /// Hands the recorded dice back. Dice that have just been given go before them.
    pub fn give_again(&mut self, record: &DiceRecord) -> Result<(), Diagnostic> {
        let recorded =
            |key: &str| record.get(key).map_or(Ok(Vec::new()), |dice| Entry::parse(dice));
        let has_shared = !self.shared.unused().is_empty();
        for character in 0..self.own.len() {
            let entries = recorded(&self.key(character))?;
            let has_others = has_shared || !self.own[character].unused().is_empty();
            let queues = if has_others { &mut self.earlier } else { &mut self.own };
            queues[character].extend(&entries);
        }
        if !has_shared {
            self.shared.extend(&recorded(ANYONE)?);
        }
        Ok(())
    }

    /// What no roll took, as `Anya:2` or `d4=2`.
    pub fn unused(&self) -> Vec<String> {
        let own = self.names.iter().zip(&self.own).flat_map(|(name, queue)| {
            queue.unused().into_iter().map(move |entry| format!("{name}:{entry}"))
        });
        own.chain(self.shared.unused().iter().map(Entry::to_string)).collect()
    }

    /// Every die thrown, and those given but not needed, which a later correction may need.
    pub fn record(&self) -> DiceRecord {
        let own =
            self.thrown.iter().zip(&self.own).enumerate().map(|(character, (thrown, left))| {
                (self.key(character), [thrown.clone(), left.unused()].concat())
            });
        let all = own.chain([(ANYONE.into(), self.shared.unused())]);
        all.filter(|(_, entries)| !entries.is_empty())
            .map(|(key, entries)| (key, joined(entries, ",")))
            .collect()
    }
}

impl Roller for TableDice<'_, '_> {
    fn face(&mut self, sides: u32) -> Result<u32, Box<Diagnostic>> {
        self.generator.face(sides)
    }

    fn throw(&mut self, throw: &Throw, faces: &mut Vec<i64>) -> Result<i64, Box<Diagnostic>> {
        let name = self.names.get(throw.character).map_or("", String::as_str);
        let mut rest = Rest { name, players: self.players, generator: &mut self.generator };
        let earlier = &mut self.earlier[throw.character];
        // Each throw uses up its earlier die, also when a given one takes its place.
        let mut replaced = earlier.clone();
        if !earlier.unused().is_empty() {
            _ = earlier.before(&mut Generator::new(0)).throw(throw, &mut Vec::new());
        }
        let total = self.own[throw.character]
            .before(self.shared.before(replaced.before(&mut rest)))
            .throw(throw, faces)
            .map_err(|mut problem| {
                self.refused = true;
                problem.message = if name.is_empty() {
                    problem.message
                } else {
                    format!("{name}: {}", problem.message)
                };
                problem
            })?;
        if throw.dice.count > 0 {
            self.thrown[throw.character].push(Entry {
                dice: Some(throw.dice),
                values: if faces.is_empty() { vec![total] } else { faces.clone() },
            });
        }
        Ok(total)
    }
}

struct Rest<'a, 'p> {
    name: &'a str,
    players: Players<'p>,
    generator: &'a mut Generator,
}

impl Roller for Rest<'_, '_> {
    fn face(&mut self, sides: u32) -> Result<u32, Box<Diagnostic>> {
        self.generator.face(sides)
    }

    fn throw(&mut self, throw: &Throw, faces: &mut Vec<i64>) -> Result<i64, Box<Diagnostic>> {
        (self.players)(self.name, throw, faces)?
            .map_or_else(|| self.generator.throw(throw, faces), Ok)
    }
}
