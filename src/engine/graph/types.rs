//! Types, and the names and units that turn slots back into words.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{FOREVER, Heap, NONE, Operand, Value};
use crate::base::band::Band;
use crate::base::diagnostic::Diagnostic;
use crate::base::words::{counted, joined, listed, name_key, singulars, spoken};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Number,
    Flag,
    Text,
    Time,
    Dice,
    /// A scale or choice, by its place in [`Vocabulary::sets`].
    Named(u32),
    /// By their place in the world. Their names are on the heap.
    Character,
    /// A modifier's targets, or a deck's rows. No rule has one.
    List,
    /// Fits anything: the kind of `none`, and of what has already been reported as a mistake.
    Unknown,
}

impl Kind {
    /// The built-in choice of what a modifier can apply to.
    pub const TARGET: Kind = Kind::Named(0);

    /// The built-in types. Rules may take the last one's name for a scale or choice of their own.
    pub const NAMES: [(&str, Kind); 6] = [
        ("number", Kind::Number),
        ("flag", Kind::Flag),
        ("text", Kind::Text),
        ("time", Kind::Time),
        ("dice", Kind::Dice),
        ("character", Kind::Character),
    ];

    pub fn named(key: &str) -> Option<Kind> {
        Kind::NAMES.iter().find(|(word, _)| *word == key).map(|(_, kind)| *kind)
    }

    /// Whether a band of it means anything.
    pub fn has_bands(self) -> bool {
        matches!(self, Kind::Number | Kind::Flag | Kind::Named(_))
    }

    pub fn is_on_heap(self) -> bool {
        matches!(self, Kind::Text | Kind::Dice | Kind::List)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Type {
    pub kind: Kind,
    pub band: Band,
    /// Whether it may be `none`.
    pub optional: bool,
}

impl Type {
    pub fn new(kind: Kind, band: Band) -> Self {
        Self { kind, band, optional: false }
    }

    pub fn unknown() -> Self {
        Self::new(Kind::Unknown, Band::any())
    }

    #[inline(always)]
    pub fn admits(&self, slot: i64) -> bool {
        self.band.contains(slot) || self.optional && slot == NONE
    }
}

/// An operand and how to put it in words.
#[derive(Clone, Copy, Debug)]
pub struct Piece {
    pub value: Operand,
    pub kind: Kind,
}

/// Declarations by the key of their name, in the order loaded.
pub type Named<T> = IndexMap<String, T, FxBuildHasher>;

/// A scale or a choice.
#[derive(Clone, Debug, Default)]
pub struct ValueSet {
    pub name: String,
    pub ordered: bool,
    /// As declared.
    pub values: Vec<String>,
    places: FxHashMap<String, i64>,
}

impl ValueSet {
    pub fn new(name: &str, ordered: bool) -> Self {
        Self { name: name.into(), ordered, ..Self::default() }
    }

    /// Adds a value; false if it is there already.
    pub fn add(&mut self, value: &str) -> bool {
        let next = self.values.len() as i64;
        let is_new = *self.places.entry(name_key(value)).or_insert(next) == next;
        if is_new {
            self.values.push(value.into());
        }
        is_new
    }

    pub fn place(&self, key: &str) -> Option<i64> {
        self.places.get(key).copied()
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.values.iter().map(String::as_str)
    }
}

/// The named values, bonus types and units of some rules.
#[derive(Clone, Debug)]
pub struct Vocabulary {
    pub sets: Vec<ValueSet>,
    /// Each bonus type, and whether only its best bonus and worst penalty count.
    pub bonus_types: Named<bool>,
    /// Each unit in the singular, and its seconds.
    pub units: Named<i64>,
    /// For a unit's seconds, up to how many of it the rules count in, as in `5d6 rounds`.
    counted_up_to: std::collections::BTreeMap<i64, i64>,
    /// Each of `sets` by its name, and by the names of its values.
    by_name: FxHashMap<String, Kind>,
    by_value: FxHashMap<String, Vec<Kind>>,
}

const BUILT_IN_UNITS: [(&str, i64); 5] =
    [("second", 1), ("minute", 60), ("hour", 3600), ("day", 86_400), ("week", 604_800)];

impl Default for Vocabulary {
    fn default() -> Self {
        let units = BUILT_IN_UNITS.iter().map(|&(name, seconds)| (name.into(), seconds)).collect();
        Self {
            sets: vec![ValueSet::new("target", false)],
            bonus_types: Named::default(),
            units,
            counted_up_to: Default::default(),
            by_name: FxHashMap::default(),
            by_value: FxHashMap::default(),
        }
    }
}

impl Vocabulary {
    /// Makes the sets quick to find, once they are all there.
    pub fn index_sets(&mut self) {
        for (set, kind) in self.sets.iter().zip((0..).map(Kind::Named)) {
            self.by_name.insert(name_key(&set.name), kind);
            for key in set.places.keys() {
                let kinds = self.by_value.entry(key.clone()).or_default();
                // Any file may add a target, and that must not make another file's value ambiguous.
                kinds.retain(|&known| known != Kind::TARGET);
                kinds.push(kind);
            }
        }
    }

    /// The scale or choice of this name.
    pub fn set_named(&self, key: &str) -> Option<Kind> {
        self.by_name.get(key).copied()
    }

    /// The scales and choices that have a value of this name.
    pub fn sets_with(&self, key: &str) -> &[Kind] {
        self.by_value.get(key).map_or(&[], Vec::as_slice)
    }

    pub fn set(&self, kind: Kind) -> Option<&ValueSet> {
        match kind {
            Kind::Named(set) => Some(&self.sets[set as usize]),
            _ => None,
        }
    }

    /// The type that holds every value of a kind.
    pub fn whole(&self, kind: Kind) -> Type {
        let band = match self.set(kind) {
            Some(set) => Band::between(0, set.values.len() as i64 - 1),
            None if kind == Kind::Flag => Band::between(0, 1),
            None => Band::any(),
        };
        Type::new(kind, band)
    }

    /// The value of `kind` that a word names.
    pub fn named(&self, kind: Kind, key: &str) -> Option<i64> {
        match (kind, key) {
            (Kind::Flag, "yes" | "no") => Some((key == "yes").into()),
            _ => self.set(kind)?.place(key),
        }
    }

    /// The units to move a clock by, shortest first: the rules' own, and the hour, day and week.
    pub fn steps(&self) -> Vec<&str> {
        let mut units: Vec<_> = self.units.iter().skip(2).collect();
        units.sort_by_key(|unit| unit.1);
        units.into_iter().map(|unit| unit.0.as_str()).collect()
    }

    /// The seconds in a unit, named in the singular or the plural.
    pub fn unit(&self, key: &str) -> Option<i64> {
        singulars(key).find_map(|singular| self.units.get(singular)).copied()
    }

    /// Takes note of a time that the rules write, so that [`Vocabulary::timer`] keeps to its unit.
    pub fn note_count(&mut self, unit: i64, counts: &Band) {
        const MOST: i64 = 100;
        let is_own_unit = BUILT_IN_UNITS.iter().all(|&(_, seconds)| seconds != unit);
        let is_rolled = (2..=MOST as u128).contains(&counts.size());
        if is_own_unit || is_rolled {
            let known = self.counted_up_to.entry(unit).or_default();
            *known = counts.high().clamp(*known, MOST);
        }
    }

    /// A time that the rules give, in the unit that they count such times in: "20 rounds" where
    /// they roll `5d6 rounds`, and not "2 minutes". The largest such unit that fits is taken.
    pub fn timer(&self, seconds: i64) -> String {
        let fits = |&(&unit, &most): &(&i64, &i64)| {
            seconds % unit == 0 && (1..=most).contains(&(seconds / unit))
        };
        match self.counted_up_to.iter().rfind(fits) {
            Some((&unit, _)) => self.in_unit(seconds, unit),
            None => self.duration(seconds),
        }
    }

    /// Of two units of one length, a game's own name reads better for a few, the usual one for
    /// many.
    fn in_unit(&self, seconds: i64, unit: i64) -> String {
        let mut names = self.units.iter().filter(|named| *named.1 == unit);
        let name = if seconds / unit < 10 { names.next_back() } else { names.next() };
        counted(seconds / unit, &name.map(|(name, _)| spoken(name)).unwrap_or_default())
    }

    /// A time in the fewest words: "17 rounds", "30 days", "6 days 23 hours".
    pub fn duration(&self, seconds: i64) -> String {
        match seconds {
            FOREVER => return "ever".into(),
            0 => return "0 seconds".into(),
            ..0 => return format!("-{}", self.duration(seconds.saturating_neg())),
            _ => {}
        }
        // From a day up, a game's own shorter unit is hard to read: "41 watches".
        if seconds > 86_400 && seconds % 86_400 != 0 && seconds % 3600 == 0 {
            return Self::default().in_fewest_units(seconds);
        }
        self.in_fewest_units(seconds)
    }

    fn in_fewest_units(&self, seconds: i64) -> String {
        match self.units.values().copied().filter(|unit| seconds % unit == 0).max() {
            Some(unit) if seconds / unit < 60 || unit >= 86_400 => self.in_unit(seconds, unit),
            _ => {
                let (name, length) = BUILT_IN_UNITS[..4]
                    .iter()
                    .rfind(|unit| unit.1 <= seconds)
                    .unwrap_or(&BUILT_IN_UNITS[0]);
                format!("{} {}", counted(seconds / length, name), self.duration(seconds % length))
            }
        }
    }

    /// The time left on a timer: past a day only to the hour, and past an hour only to the minute.
    pub fn time_left(&self, seconds: i64) -> String {
        let step = [(86_400, 3600), (3600, 60)]
            .into_iter()
            .find(|(least, _)| seconds >= *least)
            .map_or(1, |(_, step)| step);
        self.timer(seconds - seconds % step)
    }

    pub fn value(&self, kind: Kind, slot: i64, heap: &Heap) -> Value {
        match kind {
            _ if slot == NONE => Value::None,
            Kind::Number | Kind::List | Kind::Unknown => Value::Number(slot),
            Kind::Flag if matches!(slot, 0 | 1) => Value::Flag(slot == 1),
            Kind::Flag => Value::Number(slot),
            Kind::Text => Value::Text(heap.text(slot).into()),
            Kind::Time => Value::Time { seconds: slot, words: self.timer(slot) },
            Kind::Dice => Value::Dice(heap.formula(slot).to_string()),
            Kind::Character => Value::Text(heap.name(slot).into()),
            Kind::Named(set) => match usize::try_from(slot)
                .ok()
                .and_then(|place| self.sets[set as usize].values.get(place))
            {
                Some(name) => Value::Named { place: slot, name: name.clone() },
                None => Value::Number(slot),
            },
        }
    }

    /// A band as a rule file would spell it.
    pub fn band_words(&self, kind: Kind, band: &Band) -> String {
        let name = |slot: i64| match self.value(kind, slot, &Heap::default()) {
            Value::Named { name, .. } => name,
            other => other.to_string(),
        };
        match (kind, self.set(kind)) {
            (Kind::Time, _) => self.duration(band.high()),
            (Kind::Flag, _) | (_, Some(_)) => {
                crate::base::words::clipped(&joined(band.values().take(24).map(name), ", "))
            }
            _ => band.to_string(),
        }
    }

    /// A type as a rule file would spell it.
    pub fn type_words(&self, ty: &Type) -> String {
        let built_in = Kind::NAMES.iter().find(|(_, kind)| *kind == ty.kind).map(|(name, _)| *name);
        match (self.set(ty.kind), ty.band.intervals()) {
            _ if ty.band == self.whole(ty.kind).band => {
                self.set(ty.kind).map(|set| set.name.as_str()).or(built_in).unwrap_or("none").into()
            }
            (Some(set), &[(low, high)]) if set.ordered && high + 1 == set.values.len() as i64 => {
                format!("{}+", set.values[low as usize])
            }
            (None, [_]) => self.band_words(ty.kind, &ty.band),
            _ => format!("({})", self.band_words(ty.kind, &ty.band)),
        }
    }

    /// What may be typed for a type: "a number", "1-5", "minor, moderate, major".
    pub fn choices(&self, ty: &Type) -> String {
        match ty.kind {
            Kind::Flag if ty.band.size() == 2 => "yes or no".into(),
            Kind::Number if ty.band == Band::any() => self.a_kind(ty.kind),
            Kind::Named(set) => listed(
                ty.band.values().map(|place| &self.sets[set as usize].values[place as usize]),
                "or",
            ),
            kind if kind.has_bands() => self.band_words(kind, &ty.band),
            kind => self.a_kind(kind),
        }
    }

    /// The error for a value, spelled `found`, that is outside the type of `subject`.
    pub fn outside(&self, subject: &str, ty: &Type, found: &str) -> Diagnostic {
        if ty.kind == Kind::Time && found == self.duration(FOREVER) {
            return Diagnostic::error(format!("{subject} has no end"));
        }
        let allowed = match ty.kind {
            Kind::Time => format!("at least {}", self.duration(ty.band.low())),
            _ => self.choices(ty),
        };
        Diagnostic::error(format!("{subject} cannot be {found}"))
            .help(format!("It must be {allowed}."))
    }

    /// A kind in a sentence.
    pub fn a_kind(&self, kind: Kind) -> String {
        match kind {
            Kind::Number => "a number".into(),
            Kind::Flag => "yes or no".into(),
            Kind::Text => "text".into(),
            Kind::Time => "a time".into(),
            Kind::Dice => "dice".into(),
            Kind::Character => "a character".into(),
            Kind::Named(set) => format!("a value of `{}`", self.sets[set as usize].name),
            Kind::List | Kind::Unknown => "`none`".into(),
        }
    }
}
