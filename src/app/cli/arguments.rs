//! The arguments that several commands share.
//!
//! clap would take a doc comment on one of these for the description of each command that has it.

use clap::Args;
use rand::TryRng;

use super::disk::Disk;
use super::failure::Failure;
use super::output::Out;
use crate::analysis::odds::Question;
use crate::base::diagnostic::{Diagnostic, Problems};
use crate::base::words::dashed_option;
pub use crate::campaign::flags::Counted;
use crate::campaign::flags::{Repeated, RepeatedOver, Repeating, Starting};
use crate::campaign::split;
use crate::game::{Call, Character, Rules, split_values};
use crate::language::check::load::Selection;
use crate::language::check::load::{find_root, is_path};

#[derive(Args)]
pub struct Parts {
    /// Load one more part of the rules, such as `madness`
    #[arg(long, value_name = "PART")]
    pub with: Vec<String>,
    /// Leave a part of the rules out
    #[arg(long, value_name = "PART")]
    pub without: Vec<String>,
}

impl Parts {
    pub fn of(&self, rules: &str) -> Selection {
        Selection { rules: rules.into(), with: self.with.clone(), without: self.without.clone() }
    }

    /// Loads `rules` with these parts, and mentions their warnings.
    pub fn load(&self, rules: &str, out: &mut Out) -> Result<Rules, Problems> {
        let loaded = Rules::load(&self.of(rules), &Disk)?;
        out.warnings(loaded.warnings());
        Ok(loaded)
    }

    /// An error if `name` belongs to a part that these leave unloaded.
    pub fn check_loaded(&self, rules: &Rules, name: &str) -> Result<(), Diagnostic> {
        self.check_loaded_by("--with", rules, name)
    }

    /// The same, where the flag that loads a part is `with`.
    pub fn check_loaded_by(&self, with: &str, rules: &Rules, name: &str) -> Result<(), Diagnostic> {
        rules.check_loaded(name, &Disk, |part| match self.without.is_empty() {
            true => format!("Add `{with} {part}`."),
            false => format!("Load it with `{with} {part}`, and not `{with}out {part}`."),
        })
    }
}

// Several sets of rules, each with the same parts.
#[derive(Args)]
pub struct Several {
    /// Bundled rulesets or .rule files
    #[arg(required = true)]
    rules: Vec<String>,
    #[command(flatten)]
    parts: Parts,
}

impl Several {
    pub fn selections(&self) -> impl Iterator<Item = Selection> {
        self.rules.iter().map(|rules| self.parts.of(rules))
    }
}

// How the character starts, and how often the call is made.
#[derive(Args)]
pub struct Setup<R: Repeating = Repeated> {
    #[command(flatten)]
    repeated: R,
    #[command(flatten)]
    starting: Starting,
    /// Start with a character, such as 'Anya will=4' or 'Wolf --npc'; the first one acts
    #[arg(long, value_name = "CHARACTER")]
    character: Vec<String>,
}

impl<R: Repeating> Setup<R> {
    /// The call that `NAME name=value…` makes, or `EXPRESSION name=value…`.
    pub fn call(&self, words: &[String], rules: &Rules) -> Result<Call, Failure> {
        let (what, values) = Call::split(words, rules).map_err(Failure::Usage)?;
        let characters = self.character.iter().map(|typed| character(typed));
        let (bonuses, times) = self.repeated.fixed();
        Ok(Call {
            values,
            bonuses,
            holding: self.starting.holding.clone(),
            times: times.unwrap_or(1),
            characters: characters.collect::<Result<_, _>>().map_err(Failure::Usage)?,
            ..Call::new(what)
        })
    }
}

/// From the words of `add`.
fn character(typed: &str) -> Result<Character, Diagnostic> {
    let mut words = split(typed)?;
    let is_npc = |word: &mut String| {
        dashed_option(word, |it| it == "npc").as_ref().unwrap_or(word) == "--npc"
    };
    let npc = words.extract_if(.., is_npc).count() > 0;
    let (name, values) = split_values(&words);
    if let Some(stray) = name
        .iter()
        .skip(1)
        .find(|word| word.starts_with(|first: char| first.is_ascii_digit() || "+-".contains(first)))
    {
        let problem = Diagnostic::error(format!("`{stray}` does not fit in `--character`"));
        return Err(problem
            .help("Write a name, then its stats, as in `Anya will=4` or `Wolf level=3 --npc`."));
    }
    Ok(Character { name: name.join(" "), npc, values })
}

impl Setup<RepeatedOver> {
    pub fn question(&self, call: Call, counted: &Counted) -> Question {
        Question {
            call,
            of: counted.of.clone(),
            together: counted.together.then(Vec::new),
            until: counted.until.clone(),
            within: counted.within.clone(),
            given: counted.given.clone(),
            times_over: self.repeated.swept(),
        }
    }
}

/// The format that `--format` and `--json` agree on; `out` is set to match it.
pub fn one_format<F: PartialEq + Copy>(
    asked: Option<F>,
    [text, json]: [F; 2],
    out: &mut Out,
) -> Result<F, Failure> {
    let format = asked.unwrap_or(if out.json { json } else { text });
    if out.json && format != json {
        return Err(Failure::Usage(
            Diagnostic::error("`--json` and `--format` ask for different formats")
                .help("Keep one of the two."),
        ));
    }
    out.json = format == json;
    Ok(format)
}

// What a command is about: a check of some rules, or plain dice.
#[derive(Args)]
pub struct Subject<R: Repeating = Repeated> {
    /// A bundled ruleset or a .rule file; or plain dice, such as 4d6kh3+2
    #[arg(value_name = "RULES", allow_hyphen_values = true)]
    rules: String,
    /// The check or table, and then name=value for each parameter, stat or option
    #[arg(value_name = "NAME [name=value]")]
    words: Vec<String>,
    #[command(flatten)]
    parts: Parts,
    #[command(flatten)]
    pub setup: Setup<R>,
}

impl<R: Repeating> Subject<R> {
    pub fn load(&self, out: &mut Out) -> Result<(Rules, Call), Failure> {
        if self.rules.starts_with("--") {
            return Err(Failure::Usage(
                Diagnostic::error(format!("There is no option `{}`", self.rules))
                    .help("For the options, add `--help`."),
            ));
        }
        if self.is_plain_dice() {
            let rules = Rules::from_text("")?;
            let call = self
                .setup
                .call(&[std::slice::from_ref(&self.rules), &self.words].concat(), &rules)?;
            out.warnings(&rules.warnings_about(&call));
            return Ok((rules, call));
        }
        let rules = self.parts.load(&self.rules, out)?;
        let call = self.setup.call(&self.words, &rules)?;
        self.parts.check_loaded(&rules, &call.what)?;
        out.warnings(&rules.warnings_about(&call));
        Ok((rules, call))
    }

    /// The rules named; `None` for plain dice.
    pub fn selection(&self) -> Option<Selection> {
        (!self.is_plain_dice()).then(|| self.parts.of(&self.rules))
    }

    fn is_plain_dice(&self) -> bool {
        let start = self.rules.trim_start_matches(['d', 'D']);
        let looks_like_dice = start
            .starts_with(|first: char| first.is_ascii_digit() || "%-+".contains(first))
            || crate::language::syntax::starts_with_fate(&self.rules)
            || self.rules.contains('(');
        looks_like_dice && !is_path(&self.rules) && find_root(&self.rules, &Disk).is_err()
    }
}

/// The seed given, or a fresh one that is short enough to type again.
pub fn seed_or_fresh(seed: Option<u64>) -> Result<u64, Diagnostic> {
    let fresh = || rand::rngs::SysRng.try_next_u32().map(u64::from);
    seed.map_or_else(fresh, Ok).map_err(|error| {
        Diagnostic::error(format!("No seed can be drawn: {error}")).help("Give one with `--seed`.")
    })
}
