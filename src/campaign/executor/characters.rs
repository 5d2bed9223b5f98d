//! Adding, renaming and removing characters, and setting stats and options.

use super::{Executor, Halt};
use crate::base::diagnostic::Diagnostic;
use crate::base::limits;
use crate::base::remedy::Remedy;
use crate::base::words::{clipped, text_key, typed_key};
use crate::campaign::command::{Assignments, Verb, Who, condition_in};
use crate::campaign::event::{Audience, Event};
use crate::campaign::state::{Character, PARTY, Patch, StoredValue, has_name};
use crate::engine::graph::Scope;
use crate::game::Scripts;

use super::run::Script;

const LONGEST_NAME: usize = 60;

impl Executor<'_> {
    pub(super) fn add(&mut self, name: &str, stats: &Assignments, npc: bool) -> Result<(), Halt> {
        let name = self.free_name(name, None)?;
        if self.state.characters.len() >= limits::PARTY {
            let problem =
                Diagnostic::error(format!("A party has at most {} characters", limits::PARTY));
            return Err(problem
                .help("First `remove` someone.")
                .remedy(Remedy::RemoveCharacter)
                .into());
        }
        let key = text_key(name);
        let joined =
            self.state.characters.values().map(|character| character.joined + 1).max().unwrap_or(0);
        let is_free = |id: &String| !self.state.roster.ids.contains(id) && !self.is_a_value(id);
        let identity = if is_free(&key) {
            None
        } else {
            (joined..).map(|number| format!("{key}:{number}")).find(is_free)
        };
        let mut departed = self.state.departed.clone();
        departed.remove(identity.as_ref().unwrap_or(&key));
        let character = Character {
            name: name.into(),
            identity,
            joined,
            npc,
            secret: npc,
            ..Character::default()
        };
        self.apply(Patch {
            characters: [(key.clone(), Some(character))].into(),
            departed: Some(departed),
            ..Patch::default()
        });
        let roster = self.roster();
        let place = roster.place_of(&key);
        self.assign(&[place], stats, true)?;
        self.done.entry.moments.retain(|moment| moment.character.is_empty());
        let mut events = vec![Event::Joined { npc }.seen_by(Audience::Everyone)];
        let (values, variables) = (self.state.values_of(&key), &self.state.rules.program.variables);
        let stats = variables
            .iter()
            .filter_map(|(key, it)| Some((it.name.clone(), roster.words(values.get(key)?))));
        let stats = Vec::from_iter(stats.filter(|(_, value)| !value.is_empty()));
        events.extend((!stats.is_empty()).then(|| Event::Has(stats).seen_by(Audience::Gm)));
        self.tell(roster.id(place), events);
        self.done.entry.moments.rotate_right(1);
        Ok(())
    }

    /// Whether a stat or a field has the character of this id as its value.
    fn is_a_value(&self, id: &str) -> bool {
        self.state.departed.contains_key(id)
            && self
                .state
                .all_values()
                .any(|it| matches!(it, StoredValue::Character(own) if own == id))
    }

    /// `name`, if it can be one and nobody has it but the character of the key `own`.
    fn free_name<'n>(&self, name: &'n str, own: Option<&str>) -> Result<&'n str, Diagnostic> {
        let name = name.trim();
        let is_plain = |letter: char| !letter.is_control() && !":=".contains(letter);
        if !name.starts_with(char::is_alphanumeric)
            || !name.chars().all(is_plain)
            || name.ends_with(',')
            || name.eq_ignore_ascii_case(PARTY)
            || name.chars().count() > LONGEST_NAME
        {
            return Err(Diagnostic::error(format!("`{}` cannot be a name", clipped(name))).help(
                format!(
                    "A name starts with a letter, has at most {LONGEST_NAME} of them and no `:` \
                     or `=`, and is not `party`."
                ),
            ));
        }
        // An entry may have added a name that only looks like another, and must still run.
        let roster = &self.state.roster;
        let key = match roster.place(name) {
            Some(place) if !self.context.is_replay => roster.key(place).into(),
            _ => text_key(name),
        };
        match self.state.characters.get(&key) {
            Some(known) if own != Some(&key) => {
                let problem = Diagnostic::error(format!("{} is in the party already", known.name));
                Err(problem
                    .help("To change their stats, use `set`.")
                    .remedy(Remedy::ChooseAnotherName))
            }
            _ => Ok(name),
        }
    }

    pub(super) fn rename(&mut self, name: &str, to: &str) -> Result<(), Halt> {
        let roster = self.roster();
        let place = roster.place(name).ok_or_else(|| roster.unknown(name))?;
        let (key, id) = (roster.key(place), roster.id(place));
        let (to, old) = (self.free_name(to, Some(key))?, &self.state.characters[key]);
        let mut patch = Patch::default();
        patch.characters.insert(key.into(), None);
        let mut new = Character { name: to.into(), identity: Some(id.into()), ..old.bare() };
        new.former_names.extend(old.secret.then(|| old.name.clone()));
        patch.characters.insert(text_key(to), Some(new));
        for held in old.held.values() {
            patch.set_held(&text_key(to), held.gained, Some(held.clone()));
        }
        self.apply(patch);
        self.tell(
            id,
            vec![Event::Renamed { from: roster.names[place].clone() }.seen_by(Audience::Everyone)],
        );
        Ok(())
    }

    pub(super) fn remove(&mut self, who: &Who) -> Result<(), Halt> {
        let (roster, mut patch, mut beliefs) =
            (self.roster(), Patch::default(), self.state.beliefs.clone());
        let mut departed = self.state.departed.clone();
        for place in self.someone(who, Verb::Remove)? {
            let character = self.state.characters[roster.key(place)].bare();
            departed.insert(
                roster.id(place).into(),
                Character { stats: Default::default(), ..character },
            );
            patch.characters.insert(roster.key(place).into(), None);
            beliefs.stats.remove(roster.id(place));
            beliefs.held.retain(|(id, _)| id != roster.id(place));
            self.tell(
                roster.id(place),
                vec![Event::Left { npc: place >= roster.party }.seen_by(Audience::Everyone)],
            );
        }
        self.apply(Patch { beliefs: Some(beliefs), ..patch });
        // A name is kept while a value needs it, or while it is to be kept out of some text.
        departed.retain(|id, gone| {
            let names = || gone.former_names.iter().chain([&gone.name]);
            self.state.all_values().any(|value| match value {
                StoredValue::Character(own) => own == id,
                StoredValue::Text(text) => gone.secret && names().any(|name| has_name(text, name)),
                _ => false,
            })
        });
        self.apply(Patch { departed: Some(departed), ..Patch::default() });
        Ok(())
    }

    /// Whose a stat or option is, or a field such as `bond("Ann").score`.
    fn scope(&self, name: &str) -> Option<Scope> {
        let program = &self.state.rules.program;
        if is_field(name) {
            let is_party = condition_in(name, program)?.is_party;
            return Some(if is_party { Scope::Party } else { Scope::Character });
        }
        program.variables.get(&typed_key(name)).map(|variable| variable.scope)
    }

    pub(super) fn set(&mut self, who: &Who, values: &Assignments) -> Result<(), Halt> {
        if values.is_empty() {
            return Err(Verb::Set.misused("needs a `name=value`").into());
        }
        let has_own = values.iter().any(|(name, _)| self.scope(name) == Some(Scope::Character));
        let places = if !has_own && who.is_whole_party() {
            Vec::new()
        } else {
            who.places(&self.state.roster)?
        };
        if has_own && places.is_empty() {
            return Err(Verb::Set.misused("needs to know whose stat it is").into());
        }
        self.assign(&places, values, false)
    }

    pub(super) fn set_options(&mut self, values: &Assignments) -> Result<(), Halt> {
        if values.is_empty() {
            return Err(Verb::Option.misused("needs a `name=value`").into());
        }
        if let Some((name, _)) =
            values.iter().find(|(name, _)| self.scope(name) != Some(Scope::Game))
        {
            let options = self
                .state
                .rules
                .program
                .variables
                .values()
                .filter(|variable| variable.scope == Scope::Game);
            let problem =
                Diagnostic::error(format!("There is no option called `{}`", clipped(name)));
            return Err(problem
                .suggest(name, "options", options.map(|option| option.name.as_str()))
                .into());
        }
        self.assign(&[], values, false)
    }

    /// Sets stats for each of `places`, and party stats and options once. A newcomer keeps every
    /// stat as it is now, so that a later change of its default is only for those who join later.
    fn assign(
        &mut self,
        places: &[usize],
        values: &Assignments,
        is_newcomer: bool,
    ) -> Result<(), Halt> {
        let is_own = |(name, _): &(String, String)| {
            self.scope(name).is_none_or(|scope| scope == Scope::Character)
        };
        let (own, shared): (Assignments, Assignments) = values.iter().cloned().partition(is_own);
        let nobody = [self.state.roster.nobody()];
        self.run(places, |run| {
            for (values, places) in [(&shared, &nobody[..]), (&own, places)] {
                if values.is_empty() {
                    continue;
                }
                let mut scripts = Scripts::new(run.rules, &mut run.loaded.state.heap);
                let assignments = scripts.assignments(values);
                let function = scripts.function(Vec::new(), |body| {
                    for (assignment, (name, _)) in assignments.iter().zip(values) {
                        if is_field(name) {
                            body.typed_field(assignment);
                        } else {
                            body.typed_assignment(assignment, None);
                        }
                    }
                });
                let script = Script { function, sources: scripts.finish()? };
                for &place in places {
                    let summary = run.summary_of(&script, place)?;
                    run.tell_outcome(place, summary)?;
                }
            }
            if let Some(join) = run.rules.program.join {
                // A default may read a party stat or an option, and so concern everyone.
                for place in (0..nobody[0]).filter(|it| !shared.is_empty() || places.contains(it)) {
                    let (function, sources) =
                        (run.rules.program.function(join), &run.rules.sources);
                    let (steps, _) = run.call(function, &[], sources, place)?;
                    let summary = run.summary(&steps, sources, place);
                    if !summary.findings.is_empty() {
                        run.tell(place, Vec::new(), summary)?;
                    }
                }
            }
            for (key, variable) in run.rules.program.declared_variables() {
                let is_given = values.iter().any(|(name, _)| typed_key(name) == *key);
                let is_unstored =
                    variable.scope != Scope::Game && !run.loaded.source.shared.contains_key(key);
                if is_given || is_newcomer && is_unstored {
                    let world = &run.loaded.state.world;
                    run.written.extend(
                        places.iter().chain(&nobody).map(|&place| world.place(variable, place)),
                    );
                }
            }
            Ok(())
        })
    }
}

fn is_field(name: &str) -> bool {
    name.contains('.')
}
