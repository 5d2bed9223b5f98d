//! Everything that rules can change.

use smallvec::SmallVec;

use crate::engine::graph::{ConditionId, NONE, Phase, Program, Scope, Slot, Variable, modifier};

/// A condition that a character holds, or that the party does.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Held {
    pub condition: ConditionId,
    pub holder: u32,

    /// By [`Slot`].
    pub slots: SmallVec<[i64; 7]>,
}

/// Written out because a `SmallVec` clones its items one by one.
impl Clone for Held {
    #[inline]
    fn clone(&self) -> Self {
        Self { slots: SmallVec::from_slice(&self.slots), ..*self }
    }
}

impl Held {
    #[inline(always)]
    pub fn new(
        condition: ConditionId,
        holder: usize,
        remaining: i64,
        fields: impl IntoIterator<Item = i64>,
    ) -> Self {
        let mut slots = SmallVec::from_slice(&[remaining, Phase::Idle as i64, 0]);
        for field in fields {
            slots.push(field);
        }
        Self { condition, holder: holder as u32, slots }
    }

    #[inline(always)]
    pub fn get(&self, slot: Slot) -> i64 {
        self.slots[slot.index()]
    }

    #[inline(always)]
    pub fn is_in(&self, phase: Phase) -> bool {
        self.get(Slot::PHASE) == phase as i64
    }
}

/// Timers count down, and the clock stands still unless something reads it, so that equal
/// situations are equal whenever they arise.
#[derive(Debug, Default, PartialEq, Eq, Hash)]
pub struct World {
    /// Options and party stats, and then each character's stats.
    pub values: Vec<i64>,
    /// In the order gained.
    pub held: Vec<Held>,
    /// How many characters are in the party.
    pub party: u32,
    /// How many there are in all: the party, and then the NPCs.
    pub characters: u32,
    /// What has been told so far, as an analysis that keeps that numbers it. Otherwise it is 0.
    pub transcript: u32,
    shared: u32,
    stats: u32,
}

/// Written out so that `clone_from` reuses the vectors, which every trial of a simulation relies
/// on.
impl Clone for World {
    fn clone(&self) -> Self {
        Self { values: self.values.clone(), held: self.held.clone(), ..*self }
    }

    #[inline]
    fn clone_from(&mut self, source: &Self) {
        self.values.clone_from(&source.values);
        self.held.clone_from(&source.held);
        self.transcript = source.transcript;
        (self.party, self.characters) = (source.party, source.characters);
        (self.shared, self.stats) = (source.shared, source.stats);
    }
}

impl World {
    /// A party of new characters.
    pub fn new(program: &Program, party: usize) -> Self {
        Self::with_npcs(program, party, 0)
    }

    pub fn with_npcs(program: &Program, party: usize, npcs: usize) -> Self {
        let values: Vec<i64> = program
            .variables
            .values()
            .filter(|each| each.scope != Scope::Character)
            .map(|each| each.default)
            .collect();
        let (shared, stats) =
            (values.len() as u32, (program.variables.len() - values.len()) as u32);
        let (party, characters) = (party as u32, (party + npcs) as u32);
        let mut world = Self { values, party, characters, shared, stats, ..Self::default() };
        for _ in 0..characters {
            world.add_stats(program);
        }
        world
    }

    /// Adds the stats of the next character or, after the last one, of nobody.
    pub fn add_stats(&mut self, program: &Program) {
        self.values.extend(
            program
                .variables
                .values()
                .filter(|each| each.scope == Scope::Character)
                .map(|each| each.default),
        );
    }

    /// Who acts in an event, and holds the party's conditions. The compiler sees to it that those
    /// touch no stats, so nobody need have none.
    #[inline(always)]
    pub fn nobody(&self) -> usize {
        self.characters as usize
    }

    /// Whether what the party has counts for this character. It does in a roll for nobody.
    pub fn shares_with_party(&self, character: usize) -> bool {
        character < self.party as usize || character == self.nobody()
    }

    /// Whether a modifier that counts now can be dice.
    pub fn has_dice_modifiers(&self, program: &Program) -> bool {
        let has_dice = |held: &Held| {
            held.condition == modifier::CONDITION && held.get(modifier::DICE) != NONE
                || program.condition(held.condition).gives.iter().any(|gives| gives.is_dice)
        };
        program.stat_gives.iter().any(|stat| stat.gives.is_dice) || self.held.iter().any(has_dice)
    }

    /// Where in `values` a character finds a variable.
    #[inline(always)]
    pub fn place(&self, variable: &Variable, character: usize) -> usize {
        let first = if variable.scope == Scope::Character {
            self.shared as usize + character * self.stats as usize
        } else {
            0
        };
        first + variable.slot as usize
    }

    /// Where in `values` a variable is, for every character.
    pub fn places(&self, variable: &Variable) -> impl Iterator<Item = usize> + use<> {
        let step =
            if variable.scope == Scope::Character { self.stats as usize } else { usize::MAX };
        (self.place(variable, 0)..self.values.len()).step_by(step)
    }

    /// Visits each slot that refers to the heap.
    pub fn for_each_on_heap(&mut self, program: &Program, mut visit: impl FnMut(&mut i64)) {
        for variable in program.variables.values().filter(|variable| variable.ty.kind.is_on_heap())
        {
            for place in self.places(variable) {
                visit(&mut self.values[place]);
            }
        }
        for held in &mut self.held {
            let fields = &program.condition(held.condition).fields;
            let slots = held.slots[Slot::field(0).index()..].iter_mut().zip(fields);
            for (slot, _) in slots.filter(|(_, field)| field.ty.kind.is_on_heap()) {
                visit(slot);
            }
        }
    }
}
