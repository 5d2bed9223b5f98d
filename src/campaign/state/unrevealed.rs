//! Keeping the names of NPCs from the players until `reveal`.

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;

use super::roster::plain_letter;
use super::{CampaignState, StoredHeld, StoredValue};

/// What the players read in the place of such a name.
pub const SOMEONE: &str = "someone";

/// The characters, present or gone, whom the players have not been told of.
#[derive(Clone, Debug, Default)]
pub struct Unrevealed {
    ids: Vec<String>,
    /// Each as a [`Folded::key`].
    names: Vec<String>,
}

impl Unrevealed {
    pub fn of(state: &CampaignState) -> Self {
        let mut all = Self::default();
        for (key, character) in state.characters.iter().chain(&state.departed) {
            if character.secret {
                all.ids.push(character.identity.as_ref().unwrap_or(key).clone());
                let names = character.former_names.iter().chain([&character.name]);
                all.names.extend(names.map(|name| Folded::of(name).key));
            }
        }
        all
    }

    pub fn is_empty(&self) -> bool {
        self.ids.is_empty()
    }

    /// Whether a value is one of them, or is text that names one, as `"{monster}"` does.
    pub fn is_in(&self, value: &StoredValue) -> bool {
        match value {
            StoredValue::Character(id) => self.ids.contains(id),
            StoredValue::Text(text) => self.is_named_in(text),
            _ => false,
        }
    }

    pub fn is_named_in(&self, text: &str) -> bool {
        !self.places_in(text).is_empty()
    }

    pub fn is_in_fields(&self, held: &StoredHeld) -> bool {
        held.fields.values().any(|value| self.is_in(value))
    }

    /// The text with [`SOMEONE`] for each of their names.
    pub fn masked(&self, text: &str) -> String {
        let mut masked = text.to_owned();
        for place in self.places_in(text).into_iter().rev() {
            masked.replace_range(place, SOMEONE);
        }
        masked
    }

    /// Where their names stand, in order and with no overlap.
    fn places_in(&self, text: &str) -> Vec<Range<usize>> {
        if self.names.is_empty() {
            return Vec::new();
        }
        let folded = Folded::of(text);
        let mut places = Vec::from_iter(self.names.iter().flat_map(|name| folded.places_of(name)));
        places.sort_by_key(|place| place.start);
        places.dedup_by(|next, place| {
            let overlaps = next.start < place.end;
            if overlaps {
                place.end = place.end.max(next.end);
            }
            overlaps
        });
        places
    }
}

pub fn has_name(text: &str, name: &str) -> bool {
    Folded::of(text).places_of(&Folded::of(name).key).next().is_some()
}

/// A text in which to look for names, whatever their letter case and however they were typed.
struct Folded<'t> {
    text: &'t str,
    key: String,
    /// For each byte of the key, and for its end: where that letter is in the text.
    sources: Vec<usize>,
}

impl<'t> Folded<'t> {
    fn of(text: &'t str) -> Self {
        let (mut key, mut sources) = (String::new(), Vec::new());
        for (at, letter) in text.char_indices() {
            let Some(letter) = plain_letter(letter) else { continue };
            key.extend(letter.to_uppercase().flat_map(char::to_lowercase).nfd());
            sources.resize(key.len(), at);
        }
        sources.push(text.len());
        Self { text, key, sources }
    }

    /// Where the name of this key stands in the text, other than as part of a longer word. Scripts
    /// without letter case also do without spaces, so their letters do not lengthen a word.
    fn places_of(&self, name: &str) -> impl Iterator<Item = Range<usize>> {
        let is_cased = |letter: char| letter.is_lowercase() || letter.is_uppercase();
        let is_accent = |letter: char| ('\u{300}'..='\u{36f}').contains(&letter);
        let found = self.key.match_indices(name);
        found.map(|(at, name)| self.sources[at]..self.sources[at + name.len()]).filter(
            move |place| {
                let (before, name) = (&self.text[..place.start], &self.text[place.clone()]);
                let after = &self.text[place.end..];
                let goes_on = after
                    .starts_with(|next: char| next.is_lowercase() || is_accent(next))
                    || after.starts_with(char::is_uppercase) && name.ends_with(char::is_uppercase);
                !name.is_empty() && !before.ends_with(is_cased) && !goes_on
            },
        )
    }
}

#[test]
fn a_name_is_masked_as_text_compares() {
    let names = ["Strahd von Zarovich", "Strahd", "Zoë", "Straße", "Al", "O'Dell", "伯爵"];
    let names = names.map(|name| Folded::of(name).key).into();
    let hidden = Unrevealed { ids: Vec::new(), names };
    for (text, masked) in [
        ("from strahd, and STRAHD's feast", "from someone, and someone's feast"),
        ("strahd\u{a0}von zarovich", "someone"),
        ("ZOE\u{308} in the STRASSE", "someone in the someone"),
        ("o’dell", "someone"),
        ("見る伯爵が", "見るsomeoneが"),
        ("Zoe's final ALTAR, an altar", "Zoe's final ALTAR, an altar"),
    ] {
        assert_eq!(hidden.masked(text), masked);
    }
}
