//! From a [`TypedCommand`] to a [`Command`].

mod call;
mod changes;
mod names;
mod typed;

pub use changes::are_changes;
pub use typed::TypedCommand;

use super::times::time_of_day;
use super::words::rejoined;
use super::*;
use crate::base::diagnostic::ErrorKind;
use crate::base::words::{clipped, name_key, nearest, typed_key};
use crate::engine::graph::CallableKind;
use crate::game::{Rules, split_values};
use crate::language::check::load::is_path;

const NEEDS_FILE: &str = "needs the rules to compare with, and then what to roll";

impl TypedCommand {
    /// A short form of a name can stand only for those who are `known`.
    pub fn command(
        &self,
        roster: &Roster,
        known: &Roster,
        rules: &Rules,
    ) -> Result<Command, Diagnostic> {
        if let Some(whole) = self.with_whole_values(known) {
            return whole?.command(roster, known, rules);
        }
        let mut parser = Parser { typed: self, roster, known, rules, own_dice: IndexMap::new() };
        let command = parser.command()?;
        let takes_dice = matches!(command, Command::Act(_)) && self.verb.flag("dice").is_some()
            || self.verb == Verb::Set;
        if !parser.own_dice.is_empty() && !takes_dice {
            return Err(self.verb.misused("takes no dice"));
        }
        let Command::Act(action) = command else { return Ok(command) };
        let flags::Rolling { dice, ask, seed, .. } = self.flags();
        let dice = GivenDice {
            own: parser.own_dice,
            shared: (!dice.is_empty()).then(|| dice.join(",")),
            ask,
            seed,
        };
        let answers = self.flags::<flags::Answering>().answer;
        let mut action = Action { dice, secret: self.is_secret(), answers, ..action };
        action.spell_out(Names { roster, known, program: &rules.program })?;
        Ok(Command::Act(action))
    }

    /// An error that names only a check, if it rolls nothing but something spelled nearly like one.
    pub fn misspelt_check(&self, rules: &Rules) -> Option<Diagnostic> {
        let (callables, what) = (&rules.program.callables, self.rest.first()?);
        let is_callable = |word: &str| callables.contains_key(&typed_key(word));
        let words = rejoined(&self.rest, "_", is_callable);
        let is_named = words.iter().any(|word| is_callable(word))
            || rules.program.variables.contains_key(&typed_key(what));
        if self.verb != Verb::Roll || is_named || what.contains('(') {
            return None;
        }
        let checks = callables.values().filter(|it| it.kind == CallableKind::Check);
        let near = nearest(what, checks.map(|check| check.name.as_str()))?;
        let problem = Diagnostic::error(format!("There is no check called `{}`", clipped(what)));
        Some(problem.of_kind(ErrorKind::NotFound).help(format!("Did you mean `{near}`?")))
    }

    /// The whole names that its words stand for.
    pub fn names(&self, known: &Roster, rules: &Rules) -> Result<Who, Diagnostic> {
        let mut parser =
            Parser { typed: self, roster: known, known, rules, own_dice: IndexMap::new() };
        parser.who(&parser.with_whole_names(&self.rest))
    }

    /// The same as [`Self::command`], for what must be an entry of the log.
    pub fn action(
        &self,
        roster: &Roster,
        known: &Roster,
        rules: &Rules,
    ) -> Result<Action, Diagnostic> {
        if self.verb != Verb::Amend
            && let Command::Act(action) = self.command(roster, known, rules)?
        {
            return Ok(action);
        }
        Err(Verb::Amend.misused(&format!("cannot put `{}` in the log", self.verb.name())))
    }
}

struct Parser<'a> {
    typed: &'a TypedCommand,
    roster: &'a Roster,
    known: &'a Roster,
    rules: &'a Rules,
    /// Those that were typed after a name.
    own_dice: IndexMap<String, String>,
}

/// A word without its leading `-`, its dice and a comma after it.
pub fn name_in(word: &str) -> &str {
    word.split(':').next().unwrap_or(word).trim_start_matches(['-', '–']).trim_end_matches(',')
}

impl Parser<'_> {
    fn command(&mut self) -> Result<Command, Diagnostic> {
        let TypedCommand { verb, values, rest: typed, .. } = self.typed;
        let takes_values = matches!(
            verb,
            Verb::Add
                | Verb::Set
                | Verb::Option
                | Verb::Roll
                | Verb::Odds
                | Verb::Simulate
                | Verb::Diff
                | Verb::Reload
        );
        if let Some((name, _)) = values.first().filter(|_| !takes_values) {
            return Err(verb.misused(&format!("takes no `{name}=`")));
        }
        let (rest, values) = (self.with_whole_names(typed), values.clone());
        let kind = match verb {
            Verb::Undo | Verb::Redo | Verb::Quit | Verb::Reload if !rest.is_empty() => {
                return Err(verb.misused(&format!("takes no `{}`", clipped(&rest[0]))));
            }
            Verb::Undo => return Ok(Command::Undo),
            Verb::Redo => return Ok(Command::Redo),
            Verb::Quit => return Ok(Command::Quit),
            Verb::Help => return Ok(Command::Help(typed.first().cloned())),
            Verb::Backup => {
                return Ok(Command::Backup((!typed.is_empty()).then(|| typed.join(" "))));
            }
            Verb::Amend => return amendment(typed),
            Verb::Status => return Ok(Command::Status(self.who(&rest)?)),
            Verb::Log => {
                let flags::Listing { last, markdown, format } = self.typed.flags();
                let names = rest.iter().map(|word| word.trim_end_matches(',').to_owned()).collect();
                return Ok(Command::Log {
                    names,
                    last,
                    markdown: markdown || format.is_some_and(|it| it != "text"),
                });
            }
            Verb::Odds | Verb::Simulate => return self.forecast(&rest, None),
            Verb::Diff => {
                let is_check = |word| self.rules.callable(word).is_ok() && !is_path(word);
                let [variant, call @ ..] = &typed[..] else { return Err(verb.misused(NEEDS_FILE)) };
                if call.is_empty() || is_check(variant) && self.rules.callable(&call[0]).is_err() {
                    return Err(verb.misused(NEEDS_FILE));
                }
                return self.forecast(&self.with_whole_names(call), Some(variant.clone()));
            }
            Verb::Add => ActionKind::Add {
                name: self.new_name()?,
                stats: values,
                npc: self.typed.flags::<flags::Npc>().npc,
            },
            Verb::Set if matches!(&rest[..], [only] if only.eq_ignore_ascii_case(PARTY)) => {
                ActionKind::Set { who: Who::named(rest), values }
            }
            Verb::Set => ActionKind::Set { who: self.who(&rest)?, values },
            Verb::Option if rest.is_empty() => ActionKind::Option { values },
            Verb::Option => return Err(verb.misused("needs a `name=value`")),
            Verb::Rename => match if typed.len() > 2 { &rest[..] } else { &typed[..] } {
                [name, to] => ActionKind::Rename { name: name.clone(), to: to.clone() },
                _ => {
                    return Err(verb.misused(
                        "needs a character and a new name; put quotes round one with spaces",
                    ));
                }
            },
            Verb::Remove => ActionKind::Remove { who: self.who(&rest)? },
            Verb::Roll => ActionKind::Roll(self.call(&rest)?),
            Verb::Bonus => self.bonus(&rest)?,
            Verb::Drop => {
                let (who, label) = self.names_then(&rest, "needs a name and a modifier")?;
                ActionKind::Drop { who, label }
            }
            Verb::Gain => ActionKind::Gain(self.holding(&rest)?),
            Verb::Lose => ActionKind::Lose(self.holding(&rest)?),
            Verb::Shuffle if typed.is_empty() => return Err(verb.misused("needs a deck")),
            Verb::Shuffle => ActionKind::Shuffle { deck: typed.join("_") },
            Verb::Wait
                if let [until, time, after @ ..] = &rest[..]
                    && until.eq_ignore_ascii_case("until")
                    && time.starts_with(|first: char| first.is_ascii_digit()) =>
            {
                let (time, dice) = match after {
                    [half, dice @ ..] if time_of_day(&format!("{time} {half}")).is_some() => {
                        (format!("{time} {half}"), dice)
                    }
                    dice => (time.clone(), dice),
                };
                if dice.iter().any(|word| !word.contains(':')) {
                    return Err(verb.misused("takes one time of day after `until`"));
                }
                self.who(dice)?;
                ActionKind::Wait { time: Some(format!("until {time}")) }
            }
            Verb::Wait => {
                let (dice, time): (Vec<String>, Vec<String>) =
                    rest.into_iter().partition(|word| word.contains(':'));
                self.who(&dice)?;
                let time = time.join(" ");
                let is_next = time.is_empty() || time.eq_ignore_ascii_case("next");
                ActionKind::Wait { time: (!is_next).then_some(time) }
            }
            Verb::Reveal => {
                let count = rest.iter().skip(1).take_while(|word| self.is_name(word)).count();
                let (who, what) = rest.split_at(rest.len().min(1 + count));
                ActionKind::Reveal {
                    who: self.who(who)?,
                    what: (!what.is_empty()).then(|| what.join(" ")),
                }
            }
            Verb::Note => ActionKind::Note { text: typed.join(" ") },
            Verb::With => ActionKind::With { parts: typed.clone() },
            Verb::Without => ActionKind::Without { parts: typed.clone() },
            Verb::Reload => ActionKind::Reload { renamed: values },
        };
        Ok(kind.into())
    }

    fn forecast(
        &mut self,
        words: &[String],
        variant: Option<String>,
    ) -> Result<Command, Diagnostic> {
        let flags::Counted { of, together, until, within, given } = self.typed.flags();
        let is_name = |word: &String| self.may_name(word) && self.rules.callable(word).is_err();
        let mut call = if until.is_some() && !words.is_empty() && words.iter().all(is_name) {
            // With nothing to roll, a value stands in. The clock's reads best in the title.
            let what = if self.rules.callable("now").is_ok() { "0" } else { "now" };
            let (who, values) = (self.who(words)?, self.typed.values.clone());
            Call { what: what.into(), who, values, ..Call::default() }
        } else {
            self.call(words)?
        };
        let mut dice = GivenDice::default();
        let repeated: flags::RepeatedOver = self.typed.flags();
        (call.bonuses, call.times) = flags::Repeating::fixed(&repeated);
        self.names().in_call(&mut call, &mut dice)?;
        self.own_dice.extend(dice.own);
        Ok(Command::Forecast(OddsQuery {
            call,
            holding: self.typed.flags::<flags::Starting>().holding,
            of,
            together,
            until,
            within,
            given,
            times_over: repeated.swept(),
            variant,
            simulate: (self.typed.verb == Verb::Simulate).then(|| self.typed.flags()),
            format: self.typed.flags::<flags::Charted>().format,
        }))
    }

    fn new_name(&self) -> Result<String, Diagnostic> {
        let rest = &self.typed.rest;
        let is_stat = |word: &&String| self.rules.program.variables.contains_key(&typed_key(word));
        match (&rest[..], rest.iter().skip(1).find(is_stat)) {
            ([name], _) => Ok(name.clone()),
            (_, Some(stat)) => {
                Err(Verb::Add.misused(&format!("needs `=` between `{stat}` and its value")))
            }
            _ => Err(Verb::Add.misused("needs one name; put quotes round a name with spaces")),
        }
    }

    fn bonus(&mut self, words: &[String]) -> Result<ActionKind, Diagnostic> {
        const NEEDS: &str = "needs a character, a name for the modifier, and then its amount";
        let is_amount = |word: &String| {
            let unsigned = word.trim_start_matches(['+', '-', '–', '−']);
            let die = unsigned.strip_prefix(['d', 'D']).filter(|_| unsigned != word);
            die.unwrap_or(unsigned)
                .starts_with(|first: char| first.is_ascii_digit() || first == '(')
        };
        let mut amount = (1..words.len())
            .find(|&at| is_amount(&words[at]))
            .ok_or_else(|| Verb::Bonus.misused(NEEDS))?;
        // A name such as "+1 cloak" or "2nd wind" starts like an amount.
        if words[1..amount].iter().all(|word| self.is_name(word))
            && words[amount].contains(char::is_alphabetic)
            && words.get(amount + 1).is_some_and(is_amount)
        {
            amount += 1;
        }
        let (who, label) = self.names_then(&words[..amount], NEEDS)?;
        Ok(ActionKind::Bonus { who, label, modifier: words[amount..].join(" "), time: None })
    }

    fn holding(&mut self, words: &[String]) -> Result<Holding, Diagnostic> {
        let program = &self.rules.program;
        let words = rejoined(words, "_", |run| {
            let key = name_key(run.split('(').next().unwrap_or(run));
            let ends_with_values = run
                .split_once('(')
                .is_none_or(|(name, values)| !name.ends_with(' ') && !values.contains(") "));
            ends_with_values
                && (program.conditions.contains_key(&key)
                    || program.fields_taking(&key).next().is_some())
        });
        let written = words.join(" ");
        if condition_in(&written, program).is_some_and(|condition| condition.is_party) {
            return Ok(Holding { condition: written, ..Holding::default() });
        }
        let (who, condition) = self.names_then(&words, "needs a name and a condition")?;
        Ok(Holding { who, condition, ..Holding::default() })
    }
}

/// The words after `amend`.
fn amendment(words: &[String]) -> Result<Command, Diagnostic> {
    let number = words.first().and_then(|number| number.trim_matches(['#', '.']).parse().ok());
    let number = number.ok_or_else(|| {
        Verb::Amend.misused("needs the number of an entry, as `log` shows it, or `last`")
    })?;
    let correction = match (&words[1..], split_values(&words[1..])) {
        ([], _) => Correction::Strike,
        (_, (rest, values)) if rest.is_empty() => Correction::Values(values),
        (command, _) => Correction::Words(command.to_vec()),
    };
    Ok(Command::Amend { number, correction })
}
