//! Handing a player's own dice to the rolls that they fit.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::{Dice, Entry, Generator, Keep, Roller, Throw};
use crate::base::diagnostic::Diagnostic;
use crate::base::words::joined;

/// Entries that wait for their rolls.
#[derive(Clone, Default)]
pub struct Queue {
    /// For each kind of dice, its entries and their places in the order given.
    waiting: FxHashMap<Option<Dice>, VecDeque<(usize, Entry)>>,
    given: usize,
    /// How many entries rolls have taken.
    pub taken: usize,
    /// Whether numbers that could be faces or totals are taken as faces.
    prefers_faces: bool,
    /// In a rehearsal, a number that does not fit is noted and the run goes on.
    is_rehearsal: bool,
    /// The first dice for which the numbers could be faces or a total, and those numbers.
    doubt: Option<(Dice, Vec<i64>)>,
    /// Whether `prefers_faces` has made a difference.
    took_faces: bool,
    /// Whether some dice were left to another roller.
    ran_short: bool,
    /// Whether a throw failed, which is then the fault of what the player gave.
    pub refused: bool,
}

/// Uses a queue's entries where they fit, and `others` for every other die.
pub struct Supplied<'q, R> {
    queue: &'q mut Queue,
    others: R,
}

impl Queue {
    pub fn of(entries: &[Entry]) -> Self {
        let mut queue = Self::default();
        queue.extend(entries);
        queue
    }

    pub fn extend(&mut self, entries: &[Entry]) {
        for entry in entries {
            self.waiting.entry(entry.dice).or_default().push_back((self.given, entry.clone()));
            self.given += 1;
        }
    }

    pub fn before<R>(&mut self, others: R) -> Supplied<'_, R> {
        Supplied { queue: self, others }
    }

    /// The entries that no roll took, in the order given.
    pub fn unused(&self) -> Vec<Entry> {
        let mut left: Vec<_> = self.waiting.values().flatten().collect();
        left.sort_by_key(|(place, _)| *place);
        left.into_iter().map(|(_, entry)| entry.clone()).collect()
    }

    pub fn is_empty(&self) -> bool {
        self.taken == self.given
    }

    /// Decides for each queue whether numbers such as `4,17` are faces or totals, by which reading
    /// uses them all. `rehearse` makes the whole command with copies of the queues, changing
    /// nothing.
    /// An error has the place of the queue that can be read either way.
    pub fn choose_readings(
        queues: &mut [Queue],
        mut rehearse: impl FnMut(&mut [Queue]),
    ) -> Result<(), (usize, Diagnostic)> {
        if !queues.iter().any(|queue| queue.given > 1 && queue.bare_numbers().next().is_some()) {
            return Ok(());
        }
        let mut rehearsed = |prefers_faces: bool| {
            let copy = |queue: &Queue| Queue { prefers_faces, is_rehearsal: true, ..queue.clone() };
            let mut copies: Vec<Queue> = queues.iter().map(copy).collect();
            rehearse(&mut copies);
            copies
        };
        let as_totals = rehearsed(false);
        if as_totals.iter().all(|queue| queue.doubt.is_none()) {
            return Ok(());
        }
        let as_faces = rehearsed(true);
        for (place, (totals, faces)) in as_totals.iter().zip(&as_faces).enumerate() {
            if let Some((dice, numbers)) = &totals.doubt {
                queues[place].prefers_faces =
                    are_faces(totals, faces).ok_or_else(|| (place, ambiguous(*dice, numbers)))?;
            }
        }
        Ok(())
    }

    fn take(&mut self, dice: Option<Dice>) -> Option<Entry> {
        let (_, entry) = self.waiting.get_mut(&dice)?.pop_front()?;
        self.taken += 1;
        Some(entry)
    }

    fn has(&self, dice: Dice) -> bool {
        self.waiting.get(&Some(dice)).is_some_and(|entries| !entries.is_empty())
    }

    /// Whether it has one of these dice by itself.
    pub fn has_single(&self, dice: Dice) -> bool {
        self.has(Dice { count: 1, keep: Keep::All, ..dice }) || self.has(Dice::die(dice.sides))
    }

    /// The next entries that are one number and name no dice.
    fn bare_numbers(&self) -> impl Iterator<Item = i64> + '_ {
        let bare = self.waiting.get(&None).into_iter().flatten();
        bare.map_while(
            |(_, entry)| if let [number] = entry.values[..] { Some(number) } else { None },
        )
    }

    /// Notes that `numbers` could be faces of `dice`, and gives whether to read them so.
    fn doubts(&mut self, dice: Dice, numbers: Vec<i64>, are_enough: bool) -> bool {
        self.doubt.get_or_insert((dice, numbers));
        let as_faces = self.prefers_faces && are_enough;
        self.took_faces |= as_faces;
        as_faces
    }
}

/// Which of two rehearsals of one queue is meant; `None` if that cannot be told.
fn are_faces(totals: &Queue, faces: &Queue) -> Option<bool> {
    let uses_all = |queue: &Queue| !queue.refused && queue.is_empty();
    match (uses_all(totals), faces.took_faces && uses_all(faces)) {
        (true, true) => (!totals.ran_short && faces.ran_short).then_some(false),
        (true, false) => Some(false),
        (false, true) => Some(true),
        (false, false) if totals.refused => Some(!faces.refused),
        (false, false) => None,
    }
}

fn ambiguous(dice: Dice, numbers: &[i64]) -> Diagnostic {
    let unkept = Dice { keep: Keep::All, ..dice };
    let message = format!(
        "`{}` could be faces of {dice}, or its total and then other rolls",
        joined(numbers, ",")
    );
    Diagnostic::error(message).help(format!(
        "Put + between all the faces of one roll, as in `{unkept}={}{}`, or name the dice of each \
         number.",
        joined(numbers, "+"),
        if numbers.len() < dice.count as usize { "+…" } else { "" }
    ))
}

impl<R: Roller> Roller for Supplied<'_, R> {
    fn face(&mut self, sides: u32) -> Result<u32, Box<Diagnostic>> {
        match self.queue.take(Some(Dice::die(sides))) {
            Some(entry) => Ok(entry.read(Dice::die(sides), false, &mut Vec::new())? as u32),
            None => self.others.face(sides),
        }
    }

    fn throw(&mut self, throw: &Throw, faces: &mut Vec<i64>) -> Result<i64, Box<Diagnostic>> {
        let thrown = self.take_or_throw(throw, faces);
        self.queue.refused |= thrown.is_err();
        if thrown.is_err() && self.queue.is_rehearsal {
            Generator::new(0).throw(throw, faces)
        } else {
            thrown
        }
    }

    fn supply(&mut self, entries: &[Entry]) {
        self.queue.extend(entries);
    }
}

impl<R: Roller> Supplied<'_, R> {
    fn take_or_throw(
        &mut self,
        throw: &Throw,
        faces: &mut Vec<i64>,
    ) -> Result<i64, Box<Diagnostic>> {
        let dice = throw.dice;
        let unkept = Dice { keep: Keep::All, ..dice };
        let own = self.queue.take(Some(dice)).or_else(|| self.queue.take(Some(unkept)));
        if own.is_none() && (self.queue.has_single(dice) || dice.count == 0) {
            return self.die_by_die(throw, faces);
        }
        let Some(entry) = own.or_else(|| self.queue.take(None)) else {
            self.queue.ran_short = true;
            return self.others.throw(throw, faces);
        };
        let as_written = entry.read(dice, throw.reads_faces, faces);
        let [first] = entry.values[..] else { return Ok(as_written?) };
        let Some((numbers, are_enough)) = self.faces_from(first, dice) else {
            return Ok(as_written?);
        };
        let as_faces = match as_written {
            Ok(_) => numbers.len() > 1 && self.queue.doubts(dice, numbers.clone(), are_enough),
            // A die that explodes may be left for the generator to finish.
            Err(_) => are_enough || dice.count == 1 && dice.explodes,
        };
        if !as_faces {
            return Ok(as_written?);
        }
        for _ in 1..numbers.len() {
            self.queue.take(None);
        }
        let mut numbers = numbers.into_iter();
        dice.throw(faces, |sides| {
            numbers.next().map_or_else(|| self.face(sides), |face| Ok(face as u32))
        })
    }

    /// `first` and the bare numbers after it, as far as `dice` call for faces, and whether they are
    /// enough. `None` if one of them is no face.
    fn faces_from(&self, first: i64, dice: Dice) -> Option<(Vec<i64>, bool)> {
        let mut offered = std::iter::once(first).chain(self.queue.bare_numbers());
        let mut numbers = Vec::new();
        let thrown = dice.throw(&mut Vec::new(), |sides| match offered.next() {
            Some(number) if (1..=i64::from(sides)).contains(&number) => {
                numbers.push(number);
                Ok(number as u32)
            }
            other => Err(other),
        });
        match thrown {
            Err(Some(_)) => None,
            _ => Some((numbers, thrown.is_ok())),
        }
    }

    /// A throw whose dice were given singly, as in `d20=4,d20=17` or `d20=4,17`.
    fn die_by_die(&mut self, throw: &Throw, faces: &mut Vec<i64>) -> Result<i64, Box<Diagnostic>> {
        let dice = throw.dice;
        let die = Dice { count: 1, keep: Keep::All, ..dice };
        faces.clear();
        let mut one = Vec::new();
        for _ in 0..dice.count {
            let bare =
                self.queue.bare_numbers().next().filter(|&number| die.faces().contains(number));
            let face = if let Some(entry) = self.queue.take(Some(die)) {
                entry.read(die, false, &mut one)?
            } else if self.queue.has(Dice::die(dice.sides)) {
                die.throw(&mut one, |sides| self.face(sides))?
            } else if let Some(number) = bare
                && self.queue.doubts(
                    dice,
                    [&faces[..faces.len().min(12)], &[number]].concat(),
                    true,
                )
            {
                self.queue.take(None);
                number
            } else {
                self.queue.ran_short = true;
                self.others.throw(&Throw { dice: die, ..*throw }, &mut one)?
            };
            faces.push(face);
        }
        Ok(dice.total(faces))
    }
}
