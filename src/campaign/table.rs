//! A ledger woken into the machine's slots under the present rules, and written back.
//!
//! What the rules do not declare stays asleep in the ledger, untouched.

use rustc_hash::{FxHashMap, FxHashSet};

use super::ledger::{Character, Kept, Ledger, Saved, Timer, Values};
use crate::base::diagnostic::Diagnostic;
use crate::base::words::{joined, name_key, text_key};
use crate::engine::eval::{Held, State, World};
use crate::engine::graph::*;
use crate::game::{Rules, Scripts};

pub struct Table<'a> {
    pub rules: &'a Rules,
    pub ledger: &'a Ledger,
    pub state: State,
    pub names: Vec<String>,
    /// Each with its holder.
    pub asleep: Vec<(usize, &'a Kept)>,
    awake: FxHashMap<Identity, &'a Kept>,
}

/// Holder, condition and `per` fields.
type Identity = (u32, ConditionId, Vec<Saved>);

enum Misfit {
    /// It names a target or bonus type that no loaded part declares.
    Sleeps,
    Refused(String),
}

impl<'a> Table<'a> {
    /// Fails if a value no longer fits its type.
    pub fn wake(ledger: &'a Ledger, rules: &'a Rules) -> Result<Self, Diagnostic> {
        let (program, party) = (&*rules.program, ledger.party());
        let state = State::new(World::new(program, party.len()), rules.heap.clone());
        let mut table = Self {
            rules,
            ledger,
            state,
            names: ledger.names(),
            asleep: Vec::new(),
            awake: FxHashMap::default(),
        };
        let refusal = |owner: &str, what: &str, why: String| {
            let help = "Nothing has changed. First `set` the value, or `lose` the condition; or let the rules keep room for it.";
            Diagnostic::error(format!("{owner}'s `{what}` does not fit these rules: {why}"))
                .help(help)
        };
        for (key, variable) in &program.variables {
            let personal =
                party.iter().map(|(_, character)| (character.name.as_str(), &character.stats));
            let owners: Vec<_> = if variable.scope == Scope::Character {
                personal.collect()
            } else {
                vec![("The game", &ledger.shared)]
            };
            for (index, (owner, values)) in owners.into_iter().enumerate() {
                match values.get(key).map(|saved| table.slot(saved, &variable.ty)) {
                    Some(Ok(slot)) => {
                        let place = table.state.world.place(variable, index);
                        table.state.world.values[place] = slot;
                    }
                    Some(Err(Misfit::Refused(why))) => {
                        return Err(refusal(owner, &variable.name, why));
                    }
                    Some(Err(Misfit::Sleeps)) => {
                        return Err(refusal(
                            owner,
                            &variable.name,
                            "its target is not declared".into(),
                        ));
                    }
                    None => {}
                }
            }
        }
        let mut all: Vec<(usize, &Kept)> = party
            .iter()
            .enumerate()
            .flat_map(|(index, (_, character))| {
                character.held.iter().map(move |kept| (index, kept))
            })
            .collect();
        all.sort_by_key(|(_, kept)| kept.gained);
        for (holder, kept) in all {
            match table.held(holder, kept) {
                Ok(held) if table.awake.insert(table.identity(&held), kept).is_none() => {
                    table.state.world.held.push(held)
                }
                Ok(_) => {
                    return Err(refusal(
                        &table.names[holder],
                        &kept.condition,
                        "it is held more often than its `per` fields allow".into(),
                    ));
                }
                Err(Misfit::Sleeps) => table.asleep.push((holder, kept)),
                Err(Misfit::Refused(why)) => {
                    return Err(refusal(&table.names[holder], &kept.condition, why));
                }
            }
        }
        Ok(table)
    }

    fn held(&mut self, holder: usize, kept: &Kept) -> Result<Held, Misfit> {
        let (index, _, condition) =
            self.rules.program.conditions.get_full(&kept.condition).ok_or(Misfit::Sleeps)?;
        let id = ConditionId(index as u32);
        let fields = condition.fields.iter().map(|field| {
            match (kept.fields.get(&field.key), field.default.as_ref().map(|default| default.value))
            {
                (Some(Saved::Named(kind)), _) if id == modifier::CONDITION => self
                    .rules
                    .program
                    .vocabulary
                    .bonus_types
                    .get_index_of(kind)
                    .map(|place| place as i64)
                    .ok_or(Misfit::Sleeps),
                (Some(Saved::None), _) if id == modifier::CONDITION => Ok(NONE),
                (Some(saved), _) => self.slot(saved, &field.ty).map_err(|misfit| match misfit {
                    Misfit::Refused(why) => Misfit::Refused(format!(
                        "its `{}` {}",
                        field.name,
                        why.trim_start_matches("it ")
                    )),
                    sleeps => sleeps,
                }),
                (None, Some(DefaultValue::Constant(slot))) => Ok(slot),
                (None, _) => Err(Misfit::Refused(format!(
                    "the new field `{}` needs a fixed default",
                    field.name
                ))),
            }
        });
        let fields = fields.collect::<Result<Vec<i64>, Misfit>>()?;
        let remaining = kept.remaining(self.ledger.clock).unwrap_or(FOREVER);
        Ok(Held::new(id, holder, remaining, fields))
    }

    fn slot(&mut self, saved: &Saved, ty: &Type) -> Result<i64, Misfit> {
        let vocabulary = &self.rules.program.vocabulary;
        let slot = match (saved, ty.kind) {
            (Saved::None, _) => Some(NONE),
            (Saved::Number(number), Kind::Number) | (Saved::Seconds(number), Kind::Time) => {
                Some(*number)
            }
            (Saved::Flag(flag), Kind::Flag) => Some((*flag).into()),
            (Saved::Text(text), Kind::Text) => Some(self.state.heap.add_text(text.as_str())),
            (Saved::Dice(dice), Kind::Dice) => {
                Scripts::new(self.rules, &mut self.state.heap).constant(dice, Kind::Dice)
            }
            (Saved::Number(number), Kind::Dice) => Scripts::new(self.rules, &mut self.state.heap)
                .constant(&number.to_string(), Kind::Dice),
            (Saved::Named(name), Kind::TARGET) => {
                Some(vocabulary.named(ty.kind, &name_key(name)).ok_or(Misfit::Sleeps)?)
            }
            (Saved::Named(name), Kind::Named(_)) => vocabulary.named(ty.kind, &name_key(name)),
            (Saved::Names(names), Kind::List) => {
                let targets: Box<[i64]> = names
                    .iter()
                    .filter_map(|name| vocabulary.named(Kind::TARGET, &name_key(name)))
                    .collect();
                if targets.is_empty() != names.is_empty() {
                    return Err(Misfit::Sleeps);
                }
                Some(self.state.heap.add(Object::List(targets)))
            }
            _ => None,
        };
        slot.filter(|&slot| ty.admits(slot)).ok_or_else(|| {
            Misfit::Refused(format!(
                "it is {}, and must be {}",
                saved.words(),
                vocabulary.choices(ty)
            ))
        })
    }

    fn saved(&self, kind: Kind, slot: i64) -> Saved {
        let value = |kind, slot| self.rules.program.vocabulary.value(kind, slot, &self.state.heap);
        match value(kind, slot) {
            _ if kind == Kind::List => Saved::Names(
                self.state
                    .heap
                    .list(slot)
                    .iter()
                    .map(|&target| self.saved(Kind::TARGET, target).words())
                    .collect(),
            ),
            Value::Number(number) => Saved::Number(number),
            Value::Flag(flag) => Saved::Flag(flag),
            Value::Text(text) => Saved::Text(text),
            Value::Time { seconds, .. } => Saved::Seconds(seconds),
            Value::Dice(dice) => Saved::Dice(dice),
            Value::Named { name, .. } => Saved::Named(name),
            Value::None | Value::List(_) | Value::Record(_) => Saved::None,
        }
    }

    fn identity(&self, held: &Held) -> Identity {
        let keys =
            self.rules.program.condition(held.condition).keys().map(|(slot, kind)| {
                match self.saved(kind, held.get(slot)) {
                    Saved::Text(text) => Saved::Text(text_key(&text)),
                    other => other,
                }
            });
        (held.holder, held.condition, keys.collect())
    }

    /// The ledger as things stand, with the clock at `clock`. `chosen` are the options that the GM has just set.
    pub fn write_back(&self, clock: i64, chosen: &[String]) -> Ledger {
        let (program, world) = (&*self.rules.program, &self.state.world);
        let mut shared = self.ledger.shared.clone();
        let mut party: Vec<(String, Character)> =
            self.ledger.party().into_iter().map(|(key, old)| (key.clone(), old.bare())).collect();
        for (key, variable) in &program.variables {
            let write = |values: &mut Values, character: usize| match world.values
                [world.place(variable, character)]
            {
                NONE if variable.default == NONE => drop(values.remove(key)),
                slot => drop(values.insert(key.clone(), self.saved(variable.ty.kind, slot))),
            };
            match variable.scope {
                Scope::Character => party
                    .iter_mut()
                    .enumerate()
                    .for_each(|(index, (_, character))| write(&mut character.stats, index)),
                // An option that was never set follows the rules' default, also when that changes.
                Scope::Game if !chosen.contains(key) => {}
                _ => write(&mut shared, 0),
            }
        }
        let mut newest = self
            .ledger
            .characters
            .values()
            .flat_map(|character| &character.held)
            .map(|kept| kept.gained)
            .max()
            .unwrap_or(0);
        let mut previous = 0;
        let mut modifiers = FxHashSet::default();
        for held in world.held.iter().filter(|held| held.holder < world.party) {
            let earlier = self.awake.get(&self.identity(held));
            previous = earlier
                .map(|kept| kept.gained)
                .filter(|&gained| gained > previous)
                .unwrap_or_else(|| {
                    newest += 1;
                    newest
                });
            let timer = Some(held.get(Slot::REMAINING))
                .filter(|&left| left != FOREVER)
                .map(|left| Timer::Due(clock.saturating_add(left)));
            let condition = program
                .conditions
                .get_index(held.condition.index())
                .map(|(key, _)| key.clone())
                .unwrap_or_default();
            let kept = Kept {
                condition,
                fields: self.fields(held, earlier.copied()),
                gained: previous,
                timer,
                secret: earlier.is_some_and(|kept| kept.secret),
            };
            modifiers.extend(kept.modifier_key().map(|key| (held.holder as usize, key)));
            party[held.holder as usize].1.held.push(kept);
        }
        for &(holder, kept) in self.asleep.iter().filter(|(holder, kept)| {
            kept.modifier_key().is_none_or(|key| !modifiers.contains(&(*holder, key)))
        }) {
            party[holder].1.held.push(Kept {
                timer: kept.remaining(self.ledger.clock).map(Timer::Stopped),
                ..kept.clone()
            });
        }
        party.iter_mut().for_each(|(_, character)| character.held.sort_by_key(|kept| kept.gained));
        Ledger {
            clock,
            rules: self.ledger.rules.clone(),
            shared,
            characters: party.into_iter().collect(),
        }
    }

    /// A held condition's fields, with those of `earlier` that these rules have no place for.
    fn fields(&self, held: &Held, earlier: Option<&Kept>) -> Values {
        let vocabulary = &self.rules.program.vocabulary;
        let mut fields = earlier.map(|kept| kept.fields.clone()).unwrap_or_default();
        for (index, field) in self.rules.program.condition(held.condition).fields.iter().enumerate()
        {
            let slot = Slot::field(index);
            let saved = match (self.saved(field.ty.kind, held.get(slot)), fields.get(&field.key)) {
                (Saved::Number(place), _)
                    if (held.condition, slot) == (modifier::CONDITION, modifier::KIND) =>
                {
                    vocabulary
                        .bonus_types
                        .get_index(place as usize)
                        .map_or(Saved::None, |(name, _)| Saved::Named(name.clone()))
                }
                (Saved::Names(now), Some(Saved::Names(all)))
                    if all
                        .iter()
                        .filter(|name| vocabulary.named(Kind::TARGET, &name_key(name)).is_some())
                        .eq(&now) =>
                {
                    continue;
                }
                (saved, _) => saved,
            };
            fields.insert(field.key.clone(), saved);
        }
        fields
    }
}

impl Kept {
    pub fn remaining(&self, clock: i64) -> Option<i64> {
        self.timer.map(|timer| match timer {
            Timer::Due(due) => due.saturating_sub(clock),
            Timer::Stopped(left) => left,
        })
    }

    /// The name of the condition, or of the modifier.
    pub fn name(&self) -> String {
        self.fields
            .get("name")
            .filter(|_| self.condition.is_empty())
            .map_or(self.condition.clone(), Saved::words)
    }

    /// For a modifier, its name as names compare.
    pub fn modifier_key(&self) -> Option<String> {
        self.condition.is_empty().then(|| text_key(&self.name()))
    }
}

impl Saved {
    pub fn words(&self) -> String {
        match self {
            Saved::Text(words) | Saved::Dice(words) | Saved::Named(words) => words.clone(),
            Saved::Seconds(seconds) => Vocabulary::default().duration(*seconds),
            Saved::Number(number) => number.to_string(),
            Saved::Flag(flag) => Value::Flag(*flag).to_string(),
            Saved::Names(names) => joined(names, ", "),
            Saved::None => Value::None.to_string(),
        }
    }
}
