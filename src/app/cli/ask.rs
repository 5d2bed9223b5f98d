//! `--ask`: the players roll, and the GM types what they got.

use std::io::{self, BufRead, IsTerminal, Write};

use super::output::harmless;
use crate::base::diagnostic::Diagnostic;
use crate::engine::dice::{Dice, Entry, Generator, Keep, Roller, Throw};

/// The dice to ask for: such as `5d6`, or single dice that stand for any number of them.
pub struct Chosen(Vec<Dice>);

impl Chosen {
    /// From the values of `--ask`.
    pub fn new(typed: &[String]) -> Result<Self, Diagnostic> {
        let chosen = typed.iter().map(|dice| {
            let entry = Entry::parse(&format!("{dice}=1")).ok().and_then(|entries| entries[0].dice);
            entry.ok_or_else(|| {
                Diagnostic::error(format!("`{dice}` is not dice that can be asked for"))
                    .help("Write it like `--ask d20`.")
            })
        });
        chosen.collect::<Result<_, _>>().map(Self)
    }

    fn has(&self, dice: Dice) -> bool {
        let unkept = Dice { keep: Keep::All, ..dice };
        dice.count > 0
            && [dice, unkept, Dice { count: 1, explodes: false, ..unkept }]
                .iter()
                .any(|form| self.0.contains(form))
    }

    /// What `who` rolled, if this throw is asked for and they answer.
    pub fn ask(
        &self,
        who: &str,
        throw: &Throw,
        faces: &mut Vec<i64>,
        answers: &mut impl Answers,
    ) -> Result<Option<i64>, Diagnostic> {
        let who = if who.is_empty() { "The player" } else { who };
        let purpose = if throw.purpose.is_empty() {
            String::new()
        } else {
            format!(" for {}", throw.purpose)
        };
        while self.has(throw.dice) {
            let answer = answers.answer(&harmless(&format!(
                "{who} rolls {}{purpose} (Enter rolls it here): ",
                throw.dice
            )))?;
            match read_answer(&answer, throw, faces) {
                _ if answer.trim().is_empty() => break,
                Ok(total) => return Ok(Some(total)),
                Err(problem) if !answers.can_retry() => return Err(problem),
                Err(problem) => _ = writeln!(io::stderr(), "{}", harmless(&problem.to_string())),
            }
        }
        Ok(None)
    }
}

/// Where the GM's answers come from.
pub trait Answers {
    fn answer(&mut self, question: &str) -> Result<String, Diagnostic>;

    /// Whether it is any use to ask again.
    fn can_retry(&mut self) -> bool;
}

impl<R: BufRead> Answers for R {
    fn answer(&mut self, question: &str) -> Result<String, Diagnostic> {
        _ = write!(io::stderr(), "{question}");
        let mut answer = String::new();
        self.read_line(&mut answer)
            .map_err(|error| Diagnostic::error(format!("The answer cannot be read: {error}")))?;
        if !io::stdin().is_terminal() {
            _ = writeln!(io::stderr(), "{}", harmless(answer.trim()));
        }
        Ok(answer)
    }

    fn can_retry(&mut self) -> bool {
        io::stdin().is_terminal()
            || self
                .fill_buf()
                .is_ok_and(|rest| rest.first().is_some_and(|first| !first.is_ascii_alphabetic()))
    }
}

/// Asks for the chosen dice on standard input, and leaves the rest to a generator.
pub struct Asking<'a>(pub Chosen, pub &'a mut Generator);

impl Roller for Asking<'_> {
    fn face(&mut self, sides: u32) -> Result<u32, Box<Diagnostic>> {
        self.1.face(sides)
    }

    fn throw(&mut self, throw: &Throw, faces: &mut Vec<i64>) -> Result<i64, Box<Diagnostic>> {
        let answered = if self.0.has(throw.dice) {
            self.0.ask("", throw, faces, &mut io::stdin().lock())?
        } else {
            None
        };
        answered.map_or_else(|| self.1.throw(throw, faces), Ok)
    }
}

fn read_answer(answer: &str, throw: &Throw, faces: &mut Vec<i64>) -> Result<i64, Diagnostic> {
    let numbers = answer
        .split(|letter: char| letter.is_whitespace() || "+,".contains(letter))
        .filter(|number| !number.is_empty());
    let values = numbers
        .map(|number| if number == "00" { Ok(100) } else { number.parse() })
        .collect::<Result<_, _>>();
    let values = values.map_err(|_| {
        Diagnostic::error(format!("`{}` is not a number", answer.trim()))
            .help("Type the total, or each face.")
    })?;
    Entry { dice: None, values }.read(throw.dice, throw.reads_faces, faces)
}
