//! Each flag that the command line and `play` share, defined once.
//!
//! clap takes a doc comment on a group of flags for the description of each command that has it.

use std::num::NonZeroU32;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Args, value_parser};
use serde::{Deserialize, Serialize};

use crate::analysis::chart::Format;
use crate::base::limits;

#[derive(Args, Default)]
pub struct Repeated {
    /// Add a modifier, such as '+2 morale to save'
    #[arg(long, value_name = "MODIFIER", allow_hyphen_values = true)]
    pub bonus: Vec<String>,
    /// Call it this many times on the same character
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub times: Option<u32>,
}

// The same where odds are asked for, so that the number of times may be swept.
#[derive(Args, Default)]
pub struct RepeatedOver {
    /// Add a modifier, such as '+2 morale to save'
    #[arg(long, value_name = "MODIFIER", allow_hyphen_values = true)]
    pub bonus: Vec<String>,
    /// Call it this many times on the same character; a range such as 1..5 is swept
    #[arg(long, value_name = "N")]
    pub times: Option<String>,
}

/// Flags that give modifiers and a number of times.
pub trait Repeating: Args {
    /// The modifiers, and the number unless it is swept.
    fn fixed(&self) -> (Vec<String>, Option<u32>);
}

impl Repeating for Repeated {
    fn fixed(&self) -> (Vec<String>, Option<u32>) {
        (self.bonus.clone(), self.times)
    }
}

impl Repeating for RepeatedOver {
    fn fixed(&self) -> (Vec<String>, Option<u32>) {
        let times = self.times.as_ref().and_then(|typed| typed.parse::<NonZeroU32>().ok());
        (self.bonus.clone(), times.map(NonZeroU32::get))
    }
}

impl RepeatedOver {
    /// What is typed for `--times`, unless it is one number.
    pub fn swept(&self) -> Option<String> {
        if self.fixed().1.is_some() { None } else { self.times.clone() }
    }
}

#[derive(Args, Default)]
pub struct Starting {
    /// Start with a condition, such as 'afraid(shaken)'
    #[arg(long, value_name = "CONDITION")]
    pub holding: Vec<String>,
}

#[derive(Args, Default)]
pub struct Rolling {
    /// Use the player's own dice: d20=3,d4=2, faces as 2d20=4+17, or bare numbers
    #[arg(long, value_name = "DICE")]
    pub dice: Vec<String>,
    /// Ask what the player rolled on each such die
    #[arg(long, value_name = "DIE", value_delimiter = ',')]
    pub ask: Vec<String>,
    /// Roll the same dice as an earlier roll with this seed
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Add every step, with its file and line
    #[arg(long)]
    pub explain: bool,
}

#[derive(Args, Default)]
pub struct Answering {
    /// Answer the rules' questions in turn, as in yes,no
    #[arg(long, value_name = "ANSWERS", value_delimiter = ',', ignore_case = true)]
    #[arg(value_parser = yes_or_no())]
    pub answer: Vec<bool>,
}

fn yes_or_no() -> impl TypedValueParser<Value = bool> {
    let words = [PossibleValue::new("yes").alias("y"), PossibleValue::new("no").alias("n")];
    PossibleValuesParser::new(words).map(|word| word.starts_with(['y', 'Y']))
}

#[derive(Args, Default)]
pub struct Counted {
    /// Count this at the end, such as afraid.level; several give the joint odds
    #[arg(long, value_name = "EXPRESSION", allow_hyphen_values = true)]
    pub of: Vec<String>,
    /// Roll it for each of the party in turn, in one world, before anything is counted
    #[arg(long)]
    pub together: bool,
    /// Let time pass until this holds, such as 'not has afraid', and count that time
    #[arg(long, value_name = "TEST", allow_hyphen_values = true)]
    pub until: Option<String>,
    /// Wait no longer than this; 365 days if left out
    #[arg(long, value_name = "TIME", allow_hyphen_values = true)]
    pub within: Option<String>,
    /// Keep only the outcomes in which this holds at the end, such as 'result != saved'
    #[arg(long, value_name = "TEST", allow_hyphen_values = true)]
    pub given: Option<String>,
}

#[derive(Args, Default)]
pub struct Charted {
    /// How to write it; text if left out
    #[arg(long)]
    pub format: Option<Format>,
}

/// How to simulate.
#[derive(Args, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Sampling {
    /// How many trials; 100,000 if left out, or 10,000 for each cell of a sweep
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=limits::TRIALS))]
    pub trials: Option<u64>,
    /// How many threads; one for each core if left out
    #[arg(long, value_name = "N")]
    pub threads: Option<u32>,
    /// Get the same counts as an earlier run with this seed
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
}

impl Sampling {
    /// `seed` is the one that was given, or else a fresh one.
    pub(crate) fn with_seed(&self, seed: u64) -> crate::analysis::chart::Sampling {
        crate::analysis::chart::Sampling {
            trials: self.trials,
            seed,
            threads: self.threads.unwrap_or(0) as usize,
        }
    }
}

#[derive(Args, Default)]
pub struct Secret {
    /// Keep it, and all that it changes, from the players
    #[arg(long)]
    pub secret: bool,
}

#[derive(Args, Default)]
pub struct Npc {
    /// Keep them outside the party, and from the players until `reveal`
    #[arg(long)]
    pub npc: bool,
}

#[derive(Args, Default)]
pub struct Markdown {
    /// Write it as Markdown
    #[arg(long)]
    pub markdown: bool,
}

#[derive(Args, Default)]
pub struct Listing {
    /// Only so many entries from the end
    #[arg(long, value_name = "N")]
    pub last: Option<usize>,
    /// Write it as Markdown
    #[arg(long)]
    pub markdown: bool,
    /// How to write it
    #[arg(long, value_parser = ["text", "markdown", "md"])]
    pub format: Option<String>,
}
