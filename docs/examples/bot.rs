//! A chat bot's core: rules are compiled once, and each user has a character of their own.
//!
//! `echo 'anya: horror dc=20 will=4' | cargo run --example bot --no-default-features`

#![allow(clippy::disallowed_methods)]

use std::collections::HashMap;
use std::error::Error;
use std::hash::{BuildHasher, RandomState};

use dreadrule::{Call, Game, Generator, Rules};

struct Bot {
    rules: Rules,
    characters: HashMap<String, Game>,
    dice: Generator,
}

impl Bot {
    /// Answers a message such as `horror dc=20` or `4d6kh3+2`.
    fn answer(&mut self, user: &str, message: &str) -> String {
        let mut words = message.split_whitespace();
        let call = Call::new(words.next().unwrap_or("d20"));
        let call = words
            .map(|word| word.split_once('=').unwrap_or((word, "")))
            .fold(call, |call, (name, value)| call.value(name, value));
        let character =
            self.characters.entry(user.into()).or_insert_with(|| Game::new(&self.rules));
        match character.roll(&call, &mut self.dice) {
            Ok(roll) => {
                let effects = roll.calls.iter().flat_map(|call| &call.effects);
                effects.fold(format!("{user}: {}.", roll.result), |answer, effect| {
                    format!("{answer} {}", effect.text)
                })
            }
            Err(problems) => format!("{user}: {problems}"),
        }
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    // The library draws no randomness itself, so the seed is the bot's to choose.
    let dice = Generator::new(RandomState::new().hash_one(0));
    let mut bot = Bot { rules: Rules::bundled("ravenloft")?, characters: HashMap::new(), dice };
    for line in std::io::stdin().lines() {
        let line = line?;
        let (user, message) = line.split_once(':').unwrap_or(("someone", &line));
        println!("{}", bot.answer(user, message));
    }
    Ok(())
}

#[test]
fn each_user_keeps_their_own_character() -> Result<(), Box<dyn Error>> {
    let mut bot = Bot {
        rules: Rules::bundled("ravenloft")?,
        characters: HashMap::new(),
        dice: Generator::new(1),
    };
    assert!(bot.answer("anya", "horror dc=99 naturals=no").starts_with("anya: major. Gains"));
    assert!(bot.answer("anya", "horror dc=99").contains("An outburst"));
    assert!(bot.answer("boris", "horror dc=99 naturals=no").starts_with("boris: major. Gains"));
    assert!(bot.answer("boris", "horor").contains("Did you mean `horror`?"));
    Ok(())
}
