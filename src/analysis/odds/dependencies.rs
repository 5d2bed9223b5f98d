//! What of the world each function looks at, so that its outcomes can be kept by that alone.

use fixedbitset::FixedBitSet;

use crate::engine::eval::{Held, World};
use crate::engine::graph::*;

/// In a held condition's `RENEWAL`, which is never negative: the slots that the call does not use
/// are hidden from it. One that is gained in its place lacks the mark.
const PARTLY_HIDDEN: i64 = -1;

/// The parts of the world that one function, with all that it calls, may read or change.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct WorldUse {
    /// The variables that are read or set. One that is only added to is not among them.
    pub variables: FixedBitSet,
    /// The variables that are added to, and cannot overflow by it.
    pub increased: FixedBitSet,
    conditions: FixedBitSet,
    /// The slots that are read or set, as [`slot_number`] has them.
    slots: FixedBitSet,
    /// Whether it reaches past the acting character.
    is_for_all: bool,
    /// Whether it depends on the order in which conditions were gained.
    minds_order: bool,
}

/// How much of the order of gaining can make a difference.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Order {
    None,
    WithinCharacter,
    All,
}

pub struct Dependencies {
    /// For each function.
    pub of: Vec<WorldUse>,
    order: Order,
}

impl Dependencies {
    /// `entry` is all that runs, with what is asked at the end.
    pub fn new(program: &Program, may_overflow: &[bool], entry: FunctionId) -> Self {
        let reachable = program.reachable_from(entry);
        let mut of = vec![WorldUse::default(); program.functions.len()];
        for &id in &reachable {
            for node in &program.function(id).nodes {
                of[id.index()].add(node, program, may_overflow);
            }
        }
        let mut pending = reachable;
        while let Some(id) = pending.pop() {
            let callee = of[id.index()].clone();
            pending.extend(
                program
                    .function(id)
                    .callers
                    .iter()
                    .filter(|caller| of[caller.index()].include(&callee)),
            );
        }
        // Timers that tie run in the order gained, and so are modifiers rolled.
        let links_holders = |condition: &Condition| {
            of[condition.expire.index()].reaches_shared(program)
                || condition.is_party && condition.gives.iter().any(|gives| gives.is_dice)
        };
        let order = match of[entry.index()].minds_order {
            false => Order::None,
            true if program.conditions.values().any(links_holders) => Order::All,
            true => Order::WithinCharacter,
        };
        Self { of, order }
    }

    /// For when labels are worked out beside the run, and so any function may look at anything.
    pub fn everything(program: &Program) -> Self {
        let all = |count: usize| FixedBitSet::from_iter(0..count);
        let used = WorldUse {
            variables: all(program.variables.len()),
            increased: FixedBitSet::new(),
            conditions: all(program.conditions.len()),
            slots: all(program.conditions.len() * Slot::field(0).index()),
            is_for_all: true,
            minds_order: true,
        };
        Self { of: vec![used; program.functions.len()], order: Order::All }
    }

    /// Puts the held conditions in a standard order, as far as their order means nothing.
    pub fn normalise(&self, world: &mut World) {
        match self.order {
            Order::None => world.held.sort_unstable_by(|a, b| {
                (a.holder, a.condition, &a.slots).cmp(&(b.holder, b.condition, &b.slots))
            }),
            Order::WithinCharacter => world.held.sort_by_key(|held| held.holder),
            Order::All => {}
        }
    }

    fn sees(&self, function: FunctionId, actor: usize, world: &World, held: &Held) -> bool {
        let used = &self.of[function.index()];
        let is_near = used.is_for_all || [actor, world.nobody()].contains(&(held.holder as usize));
        match self.order {
            Order::None => is_near && used.conditions.contains(held.condition.index()),
            Order::WithinCharacter => is_near && !used.conditions.is_clear(),
            Order::All => !used.conditions.is_clear(),
        }
    }

    /// Copies from one world to another the values that a call looks at.
    fn copy_seen(
        &self,
        function: FunctionId,
        actor: usize,
        program: &Program,
        from: &World,
        to: &mut World,
    ) {
        let used = &self.of[function.index()];
        for variable in used.variables.ones().map(|variable| &program.variables[variable]) {
            let mut copy = |place: usize| to.values[place] = from.values[place];
            match from.place(variable, actor) {
                _ if used.is_for_all => from.places(variable).for_each(copy),
                // Nobody has no stats.
                place if place < from.values.len() => copy(place),
                _ => {}
            }
        }
    }

    /// Makes `seen` all that a call can see of `world`.
    pub fn project(
        &self,
        function: FunctionId,
        actor: usize,
        program: &Program,
        world: &World,
        seen: &mut World,
    ) {
        seen.values.fill(0);
        seen.transcript = 0;
        self.copy_seen(function, actor, program, world, seen);
        seen.held.clear();
        seen.held.extend(
            world.held.iter().filter(|held| self.sees(function, actor, world, held)).cloned(),
        );
        let used = &self.of[function.index()];
        for held in &mut seen.held {
            if !used.has_slot(program, held.condition, Slot::RENEWAL.index()) {
                for (slot, value) in held.slots.iter_mut().enumerate() {
                    if !used.has_slot(program, held.condition, slot) {
                        *value = 0;
                    }
                }
                held.slots[Slot::RENEWAL.index()] = PARTLY_HIDDEN;
            }
        }
    }

    /// Makes `merged` the world after a call that turned what it could see of `before` into
    /// `after`.
    pub fn merge(
        &self,
        function: FunctionId,
        actor: usize,
        program: &Program,
        [before, after]: [&World; 2],
        merged: &mut World,
    ) {
        // What the call could not see started from 0, so it holds what was added.
        for (merged, (before, added)) in
            merged.values.iter_mut().zip(before.values.iter().zip(&after.values))
        {
            *merged = before.wrapping_add(*added);
        }
        self.copy_seen(function, actor, program, after, merged);
        merged.held.clear();
        merged.held.extend(
            before
                .held
                .iter()
                .filter(|held| !self.sees(function, actor, before, held))
                .chain(&after.held)
                .cloned(),
        );
        let (used, unseen) = (&self.of[function.index()], merged.held.len() - after.held.len());
        for held in &mut merged.held[unseen..] {
            let is_same = |old: &&Held| {
                let mut keys = program.condition(held.condition).keys();
                (old.condition, old.holder) == (held.condition, held.holder)
                    && keys.all(|(key, _)| old.get(key) == held.get(key))
            };
            if held.get(Slot::RENEWAL) == PARTLY_HIDDEN
                && let Some(old) = before.held.iter().find(is_same)
            {
                for (slot, value) in held.slots.iter_mut().enumerate() {
                    if !used.has_slot(program, held.condition, slot) {
                        *value = old.slots[slot];
                    }
                }
            }
        }
    }
}

fn slot_number(program: &Program, condition: usize, slot: usize) -> usize {
    slot * program.conditions.len() + condition
}

impl WorldUse {
    /// The phase and the keys say whether it is held, and which one it is.
    fn has_slot(&self, program: &Program, condition: ConditionId, slot: usize) -> bool {
        let field = slot.checked_sub(Slot::field(0).index());
        self.slots.contains(slot_number(program, condition.index(), slot))
            || slot == Slot::PHASE.index()
            || field.is_some_and(|field| program.condition(condition).fields[field].per)
    }

    fn add_slots(&mut self, access: Access, program: &Program) {
        let mut add = |condition: usize, slot: Slot| {
            self.slots.grow_and_insert(slot_number(program, condition, slot.index()))
        };
        if let Access::ReadsHeld { condition, slot: Some(slot) }
        | Access::SetsSlot { condition, slot, .. } = access
        {
            add(condition.index(), slot);
        } else if let Access::ReadsModifiers(_) = access {
            for slot in [modifier::AMOUNT, modifier::KIND, modifier::TARGETS, modifier::DICE] {
                add(modifier::CONDITION.index(), slot);
            }
        } else if let Access::RunsTimers { .. } = access {
            for condition in 0..program.conditions.len() {
                add(condition, Slot::REMAINING);
            }
        }
    }

    fn add(&mut self, node: &Node, program: &Program, may_overflow: &[bool]) {
        let (conditions, access) = (&program.conditions, node.describe().access);
        self.add_slots(access, program);
        match access {
            Access::Nothing | Access::Rolls(_) | Access::Says => {}
            Access::AddsToVariable { variable, .. } if !may_overflow[variable.index()] => {
                self.increased.grow_and_insert(variable.index())
            }
            Access::ReadsVariable(variable)
            | Access::SetsVariable { variable, .. }
            | Access::AddsToVariable { variable, .. } => {
                self.variables.grow_and_insert(variable.index())
            }
            Access::ReadsHeld { condition, .. }
            | Access::SetsSlot { condition, .. }
            | Access::Holds { condition, .. }
            | Access::Releases(condition) => self.conditions.grow_and_insert(condition.index()),
            Access::FindsFirstHeld(condition) => {
                self.conditions.grow_and_insert(condition.index());
                self.minds_order = true;
            }
            Access::ReadsModifiers(_) => {
                // The totals so far are matched to their modifiers by order.
                self.minds_order |= matches!(node, Node::ModifierDice(_));
                for (index, condition) in conditions.values().enumerate() {
                    if index == modifier::CONDITION.index() || !condition.gives.is_empty() {
                        self.conditions.grow_and_insert(index);
                    }
                }
            }
            Access::ActsAsOthers => self.is_for_all = true,
            Access::RunsTimers { clock } => {
                self.variables.extend(clock.map(VariableId::index));
                self.conditions.extend(0..conditions.len());
                (self.is_for_all, self.minds_order) = (true, true);
            }
        }
    }

    /// Whether it touches what is not the acting character's alone. Options never change.
    fn reaches_shared(&self, program: &Program) -> bool {
        let is_shared = |variable: usize| {
            matches!(program.variables[variable].scope, Scope::Party | Scope::Internal)
        };
        self.is_for_all
            || self.variables.union(&self.increased).any(is_shared)
            || self.conditions.ones().any(|condition| program.conditions[condition].is_party)
    }

    /// Takes in a callee's, and gives whether that added anything.
    fn include(&mut self, callee: &WorldUse) -> bool {
        let mut grew =
            callee.is_for_all && !self.is_for_all || callee.minds_order && !self.minds_order;
        (self.is_for_all, self.minds_order) =
            (self.is_for_all || callee.is_for_all, self.minds_order || callee.minds_order);
        for (own, theirs) in [
            (&mut self.variables, &callee.variables),
            (&mut self.increased, &callee.increased),
            (&mut self.conditions, &callee.conditions),
            (&mut self.slots, &callee.slots),
        ] {
            grew |= !theirs.is_subset(own);
            own.union_with(theirs);
        }
        grew
    }
}
