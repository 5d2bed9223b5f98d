//! Who a command is for.

use crate::base::diagnostic::Diagnostic;
use crate::base::words::{clipped, text_key};
use crate::engine::dice::Entry;

/// The word for every character.
pub const PARTY: &str = "party";

/// Characters by their place in the party, each once, with the dice that their players rolled.
#[derive(Default)]
pub struct Cast {
    pub characters: Vec<usize>,
    pub dice: Vec<(usize, Vec<Entry>)>,
}

/// A word without its leading `-`, its dice and a comma after it.
fn name_in(word: &str) -> &str {
    word.split(':').next().unwrap_or(word).trim_start_matches(['-', '–']).trim_end_matches(',')
}

fn place(name: &str, names: &[String]) -> Option<usize> {
    let key = text_key(name);
    names.iter().position(|known| text_key(known) == key).or_else(|| {
        // A word processor curls the apostrophe that a keyboard types straight.
        let straight = |key: &str| key.replace('’', "'");
        let key = Some(straight(&key)).filter(|key| key.contains('\''))?;
        names.iter().position(|known| straight(&text_key(known)) == key)
    })
}

/// Whether a word names a character or the party.
pub fn is_name(word: &str, names: &[String]) -> bool {
    name_in(word).eq_ignore_ascii_case(PARTY) || place(name_in(word), names).is_some()
}

/// The words, with each run of them that spells one of `names` as one.
pub fn rejoined(words: &[String], names: &[String]) -> Vec<String> {
    let ends_with_dice =
        |words: &str| words.split_once(':').is_none_or(|(_, dice)| !dice.contains(' '));
    let spaced: Vec<String> = names.iter().filter(|name| name.contains(' ')).cloned().collect();
    // With Mary, Ann and Mary Ann in the party, only quotes make one name of two.
    let are_several = |words: &str| words.split(' ').all(|word| is_name(word, names));
    let is_one = |words: &str| {
        ends_with_dice(words) && place(name_in(words), &spaced).is_some() && !are_several(words)
    };
    super::typing::rejoined(words, " ", is_one)
}

pub fn unknown(name: &str, names: &[String]) -> Diagnostic {
    let problem = Diagnostic::error(format!("There is no character called `{}`", clipped(name)));
    match names {
        [] => problem.help("The party is empty. Add someone with `add NAME`."),
        _ => problem.suggest(name, "characters", names.iter().map(String::as_str)),
    }
}

impl Cast {
    /// Reads `Anya Boris`, `party -Boris` or `Anya:18,2`.
    pub fn parse(words: &[String], names: &[String]) -> Result<Self, Diagnostic> {
        let (mut cast, mut left_out) = (Self::default(), Vec::new());
        for word in words {
            let name = name_in(word);
            let named: Vec<usize> = match place(name, names) {
                Some(place) => vec![place],
                None if name.eq_ignore_ascii_case(PARTY) && word.contains(':') => {
                    return Err(Diagnostic::error("Dice go with one name")
                        .help("Write `Anya:18 Boris:3`, or `party --dice 18,3` to hand them out in order."));
                }
                None if name.eq_ignore_ascii_case(PARTY) && !names.is_empty() => {
                    (0..names.len()).collect()
                }
                None => return Err(unknown(name, names)),
            };
            if let Some((_, dice)) = word.split_once(':') {
                cast.dice.push((named[0], Entry::parse(dice)?));
            }
            let list =
                if word.starts_with(['-', '–']) { &mut left_out } else { &mut cast.characters };
            let new: Vec<usize> = named.into_iter().filter(|place| !list.contains(place)).collect();
            list.extend(new);
        }
        cast.characters.retain(|place| !left_out.contains(place));
        if cast.characters.is_empty() && !words.is_empty() {
            return Err(Diagnostic::error("That leaves nobody")
                .help("To leave someone out, write `party -NAME`."));
        }
        Ok(cast)
    }
}
