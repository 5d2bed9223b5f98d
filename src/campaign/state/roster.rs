//! The characters in the order that the machine has them: the party, and then the NPCs.

use super::{CampaignState, Character, StoredValue};
use crate::base::diagnostic::{Diagnostic, ErrorKind};
use crate::base::remedy::Remedy;
use crate::base::words::{clipped, text_key};

/// The word for every character of the party.
pub const PARTY: &str = "party";
/// The word for everyone outside it.
pub const NPCS: &str = "npcs";

/// What comes unseen with pasted text: a zero-width space, a word joiner, a byte order mark and a
/// soft hyphen.
pub const INVISIBLE: [char; 4] = ['\u{200b}', '\u{2060}', '\u{feff}', '\u{ad}'];

/// What a keyboard types for a letter that a word processor may have put in a name.
pub fn plain_letter(letter: char) -> Option<char> {
    match letter {
        '’' => Some('\''),
        _ if letter.is_whitespace() => Some(' '),
        _ if INVISIBLE.contains(&letter) => None,
        _ => Some(letter),
    }
}

#[derive(Clone, Debug, Default)]
pub struct Roster {
    pub names: Vec<String>,
    pub keys: Vec<String>,
    pub ids: Vec<String>,
    /// How many are in the party.
    pub party: usize,
    /// The id and name of each who has left. As values they come after nobody.
    pub departed: Vec<(String, String)>,
}

impl Roster {
    pub(crate) fn has_spaced_name(&self) -> bool {
        self.names.iter().any(|name| name.contains(char::is_whitespace))
    }

    pub fn of(state: &CampaignState) -> Self {
        let departed = state.departed.iter().map(|(id, it)| (id.clone(), it.name.clone()));
        Self { departed: departed.collect(), ..Self::listing(state.characters.iter().collect()) }
    }

    /// Without those whom the players have not been told of.
    pub fn known_to_players(state: &CampaignState) -> Self {
        Self::listing(state.characters.iter().filter(|(_, character)| !character.secret).collect())
    }

    /// Those whom the players, or else the GM, know of.
    pub fn known(state: &CampaignState, players: bool) -> Self {
        if players { Self::known_to_players(state) } else { Self::of(state) }
    }

    fn listing(mut all: Vec<(&String, &Character)>) -> Self {
        all.sort_by_key(|(_, character)| (character.npc, character.joined));
        let mut roster = Self::default();
        for (key, character) in all {
            roster.names.push(character.name.clone());
            roster.keys.push(key.clone());
            roster.ids.push(character.identity.as_ref().unwrap_or(key).clone());
            roster.party += usize::from(!character.npc);
        }
        roster
    }

    /// The place of one who stands in when a roll is for nobody. What they gain is not kept.
    pub fn nobody(&self) -> usize {
        self.names.len()
    }

    /// Empty for nobody.
    pub fn key(&self, place: usize) -> &str {
        self.keys.get(place).map_or("", String::as_str)
    }

    /// Empty for nobody.
    pub fn id(&self, place: usize) -> &str {
        self.ids.get(place).map_or("", String::as_str)
    }

    /// The name of each value of the type `character`.
    pub fn value_names(&self) -> std::sync::Arc<[String]> {
        // Nobody holds the party's conditions.
        let nobody = (!self.departed.is_empty()).then(|| "The party".into());
        let departed = self.departed.iter().map(|(_, name)| name.clone());
        self.names.iter().cloned().chain(nobody).chain(departed).collect()
    }

    /// The value that stands for the character of this id.
    pub fn value_of(&self, id: &str) -> Option<usize> {
        let gone = || Some(self.nobody() + 1 + self.departed.iter().position(|it| it.0 == id)?);
        self.ids.iter().position(|known| known == id).or_else(gone)
    }

    /// The id of the character that a value stands for.
    pub fn id_of_value(&self, value: usize) -> Option<&String> {
        let gone = || Some(&self.departed.get(value.checked_sub(self.nobody() + 1)?)?.0);
        self.ids.get(value).or_else(gone)
    }

    /// A stored value in words, with a character by their name.
    pub fn words(&self, value: &StoredValue) -> String {
        match value {
            StoredValue::Character(id) if let Some(place) = self.value_of(id) => {
                self.value_names()[place].clone()
            }
            other => other.words(),
        }
    }

    /// Whom a message calls the owner of what is held at this place.
    pub fn owner(&self, place: usize) -> &str {
        self.names.get(place).map_or("The party", String::as_str)
    }

    /// The id of the character of this key.
    pub fn id_of(&self, key: &str) -> &str {
        self.id(self.place_of(key))
    }

    /// The place of the character of this key.
    pub fn place_of(&self, key: &str) -> usize {
        self.keys.iter().position(|known| known == key).unwrap_or(self.nobody())
    }

    pub fn place(&self, name: &str) -> Option<usize> {
        let key = text_key(name);
        let exact = self.keys.iter().position(|known| *known == key);
        let is_alike = |known: &String| {
            known.chars().filter_map(plain_letter).eq(key.chars().filter_map(plain_letter))
        };
        exact.or_else(|| self.keys.iter().position(is_alike))
    }

    /// The places of those whom a name stands for: one character, the party or the NPCs.
    pub fn places(&self, name: &str) -> Option<std::ops::Range<usize>> {
        match self.place(name) {
            Some(place) => Some(place..place + 1),
            None if name.eq_ignore_ascii_case(PARTY) => Some(0..self.party),
            None if name.eq_ignore_ascii_case(NPCS) => Some(self.party..self.names.len()),
            None => None,
        }
    }

    pub fn unknown(&self, name: &str) -> Diagnostic {
        let problem =
            Diagnostic::error(format!("There is no character called `{}`", clipped(name)))
                .of_kind(ErrorKind::NotFound);
        match self.places(name) {
            Some(_) if name.eq_ignore_ascii_case(NPCS) => problem
                .help("There are no NPCs. Add one with `add NAME --npc`.")
                .remedy(Remedy::AddCharacter),
            None if !self.names.is_empty() => {
                problem.suggest(name, "characters", self.names.iter().map(String::as_str))
            }
            _ => problem
                .help("The party is empty. Add someone with `add NAME`.")
                .remedy(Remedy::AddCharacter),
        }
    }
}
