//! The one executor of the commands that change characters or the clock.

use super::cast::{self, Cast, PARTY};
use super::dice::{DiceRecord, Players};
use super::entry::WAS_CALLED;
use super::ledger::Character;
use super::scene::Scene;
use super::table::Table;
use super::{Action, CharacterRoll, Happening, Ledger};
use crate::base::diagnostic::{Diagnostic, Problems};
use crate::base::limits;
use crate::base::words::{clipped, name_key, text_key, typed_key};
use crate::engine::graph::{Scope, Slot};
use crate::game::{Explained, Rules};

/// What an action is carried out against.
pub struct Stage<'a> {
    pub ledger: &'a Ledger,
    pub rules: &'a Rules,
    /// The campaign's.
    pub seed: u64,
    /// The entry that it will be, and the command that makes it; together they choose its dice.
    pub entry: i64,
    pub turn: i64,
    /// The dice that the entry had, if it has run before.
    pub earlier_dice: Option<&'a DiceRecord>,
    /// Whether the dice typed in the action are among the earlier ones already.
    pub is_replay: bool,
}

/// What came of an action.
#[derive(Default)]
pub struct Performed {
    pub ledger: Ledger,
    pub events: Vec<Happening>,
    pub dice: DiceRecord,
    pub rolls: Vec<CharacterRoll>,
    pub unused_dice: Vec<String>,
    pub explanation: Vec<Explained>,
    /// The words to run it again by, where the typed ones would come to mean something else.
    pub again: Option<Vec<String>>,
}

impl Stage<'_> {
    /// Carries out any action but a change of rules.
    pub fn perform(&self, action: &Action, players: Players) -> Result<Performed, Problems> {
        let (usage, names) = (action.usage, self.ledger.names());
        let action = &action.knowing(&names, self.rules);
        if let Some((name, _)) = action
            .values
            .first()
            .filter(|_| !matches!(usage.name, "add" | "set" | "option" | "roll"))
        {
            return Err(usage.misused(&format!("takes no `{name}=`")).into());
        }
        match usage.name {
            "note" if action.rest.concat().trim().is_empty() => {
                Err(usage.misused("needs some text").into())
            }
            "note" => Ok(Performed { ledger: self.ledger.clone(), ..Performed::default() }),
            "add" => self.add(action, players),
            "rename" => self.rename(action, &names),
            "remove" => self.remove(action, &names),
            "drop" => {
                self.drop_held(action, &names, split_last(action, "needs a name and a modifier")?)
            }
            "set" | "option" => self.set(action, &names, players),
            "roll" => Scene::new(self, action, &names, players)?.roll(),
            "wait" => Scene::new(self, action, &names, players)?.wait(),
            "bonus" => {
                let is_amount = |word: &String| {
                    word.trim_start_matches(['+', '-', '–', '−'])
                        .starts_with(|first: char| first.is_ascii_digit() || first == '(')
                };
                let amount = action
                    .rest
                    .iter()
                    .skip(1)
                    .position(is_amount)
                    .map(|place| place + 1)
                    .filter(|&place| place >= 2);
                let amount = amount.ok_or_else(|| {
                    usage.misused("needs a character, a name for the modifier, and then its amount")
                })?;
                let (who, name) = leading_names(&action.rest[..amount], &names);
                Scene::new(self, action, &names, players)?.for_each(
                    who,
                    &action.rest[amount..].join(" "),
                    |body, span| body.typed_modifier(&name, 0, span),
                )
            }
            _ => {
                let (who, condition) = split_last(action, "needs a name and a condition")
                    .map(|_| leading_names(&action.rest, &names))?;
                let is_asleep = !self.rules.program.conditions.contains_key(&name_key(&condition))
                    && self
                        .ledger
                        .characters
                        .values()
                        .flat_map(|character| &character.held)
                        .any(|kept| kept.condition == name_key(&condition));
                match usage.name {
                    "gain" => Scene::new(self, action, &names, players)?.for_each(
                        who,
                        &condition,
                        |body, span| body.typed_gain(span),
                    ),
                    _ if is_asleep => self.drop_held(action, &names, &action.rest),
                    _ => Scene::new(self, action, &names, players)?.lose(who, &condition),
                }
            }
        }
    }

    fn add(&self, action: &Action, players: Players) -> Result<Performed, Problems> {
        let stat = action
            .rest
            .iter()
            .skip(1)
            .find(|word| self.rules.program.variables.contains_key(&typed_key(word)));
        let name = match (&action.rest[..], stat) {
            ([name], _) => self.free_name(name, None)?,
            (_, Some(stat)) => {
                return Err(action
                    .usage
                    .misused(&format!("needs `=` between `{stat}` and its value"))
                    .into());
            }
            _ => {
                return Err(action
                    .usage
                    .misused("needs one name; put quotes round a name with spaces")
                    .into());
            }
        };
        if self.ledger.characters.len() >= limits::PARTY {
            let problem =
                Diagnostic::error(format!("A party has at most {} characters", limits::PARTY));
            return Err(problem.help("First `remove` someone.").into());
        }
        let mut ledger = self.ledger.clone();
        let joined =
            ledger.characters.values().map(|character| character.joined + 1).max().unwrap_or(0);
        let identity = ledger
            .identities()
            .contains(&text_key(name))
            .then(|| format!("{}:{joined}", text_key(name)));
        ledger.characters.insert(
            text_key(name),
            Character { name: name.into(), identity, joined, ..Character::default() },
        );
        let mut performed =
            Stage { ledger: &ledger, ..*self }.set(action, &ledger.names(), players)?;
        performed.events.retain(|event| event.character.is_none());
        let stats = ledger_words(&performed.ledger.characters[&text_key(name)], self.rules);
        let mut joins =
            Happening::plain(ledger.clock, Some(&name.into()), "Joins the party.".into(), true);
        joins.effects.extend(stats.map(|text| crate::game::Line {
            text,
            said: false,
            public: false,
        }));
        performed.events.insert(0, joins);
        Ok(performed)
    }

    /// `name`, if it can be one and nobody has it but the character of the key `own`.
    fn free_name<'n>(&self, name: &'n str, own: Option<&str>) -> Result<&'n str, Diagnostic> {
        let name = name.trim();
        let is_plain = |letter: char| !letter.is_control() && !":=".contains(letter);
        if !name.starts_with(char::is_alphanumeric)
            || !name.chars().all(is_plain)
            || name.ends_with(',')
            || name.eq_ignore_ascii_case(PARTY)
            || name.chars().count() > 60
        {
            let help = "A name starts with a letter, has at most 60 of them and no `:` or `=`, and is not `party`.";
            return Err(
                Diagnostic::error(format!("`{}` cannot be a name", clipped(name))).help(help)
            );
        }
        if let Some(known) =
            self.ledger.characters.get(&text_key(name)).filter(|_| own != Some(&text_key(name)))
        {
            return Err(Diagnostic::error(format!("{} is in the party already", known.name))
                .help("To change their stats, use `set`."));
        }
        Ok(name)
    }

    fn rename(&self, action: &Action, names: &[String]) -> Result<Performed, Problems> {
        let misused = || {
            action
                .usage
                .misused("needs a character and a new name; put quotes round one with spaces")
        };
        let [old, new] = &action.rest[..] else { return Err(misused().into()) };
        let [place] = Cast::parse(std::slice::from_ref(old), names)?.characters[..] else {
            return Err(misused().into());
        };
        let (old, mut ledger) = (&names[place], self.ledger.clone());
        let name = self.free_name(new, Some(&text_key(old)))?.to_owned();
        let event =
            Happening::plain(ledger.clock, Some(&name), format!("{WAS_CALLED}{old}."), true);
        let character = ledger.characters.remove(&text_key(old)).unwrap_or_default();
        ledger.characters.insert(
            text_key(&name),
            Character {
                name,
                identity: character.identity.clone().or(Some(text_key(old))),
                ..character
            },
        );
        Ok(Performed { ledger, events: vec![event], ..Performed::default() })
    }

    fn set(
        &self,
        action: &Action,
        names: &[String],
        players: Players,
    ) -> Result<Performed, Problems> {
        let scope = |name: &str| {
            self.rules.program.variables.get(&typed_key(name)).map(|variable| variable.scope)
        };
        let is_option = action.usage.name == "option";
        if action.values.is_empty() && action.usage.name != "add"
            || is_option && !action.rest.is_empty()
        {
            return Err(action.usage.misused("needs a `name=value`").into());
        }
        if let Some((name, _)) =
            action.values.iter().find(|(name, _)| is_option && scope(name) != Some(Scope::Game))
        {
            let options = self
                .rules
                .program
                .variables
                .values()
                .filter(|variable| variable.scope == Scope::Game)
                .map(|option| option.name.as_str());
            return Err(Diagnostic::error(format!(
                "There is no option called `{}`",
                clipped(name)
            ))
            .suggest(name, "options", options)
            .into());
        }
        let (own, shared): (Vec<_>, Vec<_>) = action
            .values
            .iter()
            .cloned()
            .partition(|(name, _)| scope(name).is_none_or(|scope| scope == Scope::Character));
        if action.rest.is_empty() && own.iter().any(|(name, _)| scope(name).is_some()) {
            return Err(action.usage.misused("needs to know whose stat it is").into());
        }
        let who = if own.is_empty()
            && action.rest.len() == 1
            && action.rest[0].eq_ignore_ascii_case(PARTY)
        {
            &[]
        } else {
            &action.rest[..]
        };
        Scene::new(self, action, names, players)?.assign(who, &own, &shared)
    }

    fn remove(&self, action: &Action, names: &[String]) -> Result<Performed, Problems> {
        if action.rest.is_empty() {
            return Err(action.usage.misused("needs a name").into());
        }
        let mut performed = Performed { ledger: self.ledger.clone(), ..Performed::default() };
        for name in
            Cast::parse(&action.rest, names)?.characters.into_iter().map(|place| &names[place])
        {
            performed.ledger.characters.remove(&text_key(name));
            performed.events.push(Happening::plain(
                self.ledger.clock,
                Some(name),
                "Leaves the party.".into(),
                true,
            ));
        }
        Ok(performed)
    }

    /// Takes away a modifier, or a condition that is asleep. Neither has a handler to run.
    fn drop_held(
        &self,
        action: &Action,
        names: &[String],
        words: &[String],
    ) -> Result<Performed, Problems> {
        let (who, what) = leading_names(words, names);
        let is_modifier = action.usage.name == "drop";
        let mut performed = Performed { ledger: self.ledger.clone(), ..Performed::default() };
        let mut others = Vec::new();
        for name in Cast::parse(who, names)?.characters.into_iter().map(|place| &names[place]) {
            let Some(character) = performed.ledger.characters.get_mut(&text_key(name)) else {
                continue;
            };
            for kept in character.held.extract_if(.., |kept| {
                if is_modifier {
                    kept.modifier_key() == Some(text_key(&what))
                } else {
                    kept.condition == name_key(&what)
                }
            }) {
                performed.events.push(Happening::plain(
                    self.ledger.clock,
                    Some(name),
                    format!("Loses \"{}\".", kept.name()),
                    is_modifier && !kept.secret,
                ));
            }
            others.extend(
                character
                    .held
                    .iter()
                    .filter(|kept| kept.condition.is_empty())
                    .map(|kept| kept.name()),
            );
        }
        if is_modifier && performed.events.is_empty() {
            let problem = Diagnostic::error(format!(
                "{} has no modifier called `{}`",
                who.join(" "),
                clipped(&what)
            ));
            return Err(problem
                .suggest(&what, "modifiers", others.iter().map(String::as_str))
                .help("A condition is ended with `lose`.")
                .into());
        }
        Ok(performed)
    }
}

fn split_last<'w>(action: &'w Action, complaint: &str) -> Result<&'w [String], Diagnostic> {
    if action.rest.len() < 2 { Err(action.usage.misused(complaint)) } else { Ok(&action.rest) }
}

/// The first word and those after it that are names; and the rest, which is at least the last word.
fn leading_names<'w>(words: &'w [String], names: &[String]) -> (&'w [String], String) {
    let count =
        1 + words[1..words.len() - 1].iter().take_while(|word| cast::is_name(word, names)).count();
    (&words[..count], words[count..].join(" "))
}

/// "will 4, sanity damage 0."
fn ledger_words(character: &Character, rules: &Rules) -> Option<String> {
    let stats = rules.program.variables.iter().filter_map(|(key, variable)| {
        let value = Some(character.stats.get(key)?.words()).filter(|value| !value.is_empty())?;
        Some(format!("{} {value}", crate::base::words::spoken(&variable.name)))
    });
    Some(crate::base::words::joined(stats, ", "))
        .filter(|words| !words.is_empty())
        .map(|words| format!("Has {words}."))
}

impl Table<'_> {
    /// The seconds until the next timer falls due.
    pub fn next_due(&self) -> Option<i64> {
        self.state
            .world
            .held
            .iter()
            .map(|held| held.get(Slot::REMAINING))
            .filter(|&left| left != crate::engine::graph::FOREVER)
            .min()
    }
}
