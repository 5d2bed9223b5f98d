//! Putting what the machine does into steps for an observer. Nothing here changes a run.

use super::local::Local;
use super::machine::{Frame, Machine};
use super::trace::{Event, HeldSnapshot, Observer, Step};
use crate::base::source::Span;
use crate::base::words::clipped;
use crate::engine::graph::*;

/// What working out one label may take.
const LABEL_STEPS: i64 = 2000;
const BRIEF_BYTES: usize = 400;
const TOLD_BYTES_PER_STEP: usize = 128;

impl Event {
    /// The bytes of its labels and results, which are not cut short.
    fn whole_text(&self) -> usize {
        let length = |value: &Value| if let Value::Text(text) = value { text.len() } else { 0 };
        match self {
            Event::Condition(_, seen) | Event::Changed { condition: Some(seen), .. } => {
                seen.label.as_ref().map_or(0, String::len)
            }
            Event::Modifier { source, .. } => source.len(),
            Event::Outcome(values) => values.iter().map(length).sum(),
            _ => 0,
        }
    }
}

/// What must be noted before a node runs, to tell of it afterwards.
pub(super) enum Before {
    Tested(bool),
    Matched(CaseLabel),
    Variable(VariableId, i64),
}

impl Machine<'_> {
    pub(super) fn before(&mut self, frame: Frame, node: &Node) -> Option<Before> {
        let mut local = self.local(frame);
        match node {
            Node::Branch { test, left, right, .. } => {
                Some(Before::Tested(test.holds(local.get(left), local.get(right))))
            }
            Node::Switch(switch) => Some(Before::Matched(*switch.labels.get(local.case(switch))?)),
            Node::Store { variable, .. } | Node::Increase { variable, .. } => {
                Some(Before::Variable(*variable, *local.variable(*variable)))
            }
            _ => None,
        }
    }

    pub(super) fn after(&mut self, frame: Frame, before: Before) -> Option<Event> {
        let (variable, old) = match before {
            Before::Tested(holds) => return Some(Event::Tested(holds)),
            Before::Matched(label) => return Some(Event::Matched(label)),
            Before::Variable(variable, old) => (variable, old),
        };
        let new = *self.local(frame).variable(variable);
        let Variable { name, ty, scope, .. } = &self.program.variables[variable.index()];
        if old == new || *scope == Scope::Internal {
            return None;
        }
        let [old, new] = [old, new].map(|slot| self.brief(ty.kind, slot));
        Some(Event::Changed { condition: None, name: name.clone(), old, new })
    }

    /// Tells the observer, if it watches, of the event that `describe` gives.
    #[inline(always)]
    pub(super) fn tell<O: Observer>(
        &mut self,
        frame: Frame,
        at: usize,
        observer: &mut O,
        describe: impl FnOnce(&mut Self) -> Event,
    ) {
        if O::WATCHES {
            let event = describe(self);
            // Text that is told whole is kept whole, so it must be paid for.
            self.steps_left -= (event.whole_text() / TOLD_BYTES_PER_STEP) as i64;
            observer.see(Step {
                event,
                span: frame.function.spans[at],
                depth: self.depth,
                role: frame.function.role,
                character: self.actor,
            });
        }
    }

    pub fn value(&self, kind: Kind, slot: i64) -> Value {
        self.program.vocabulary.value(kind, slot, &self.state.heap)
    }

    /// A value for explaining, for which the start of a long text is enough.
    pub(super) fn brief(&self, kind: Kind, slot: i64) -> Value {
        let text = if kind == Kind::Text { self.state.heap.text(slot) } else { "" };
        if text.len() > BRIEF_BYTES {
            return Value::Text(format!("{}…", &text[..text.floor_char_boundary(BRIEF_BYTES)]));
        }
        self.value(kind, slot)
    }

    /// The chosen stats and options by name, as the acting character has them.
    pub fn variables(
        &self,
        chosen: impl Fn(&Variable) -> bool,
    ) -> indexmap::IndexMap<String, Value> {
        let world = &self.state.world;
        let value = |variable: &Variable| {
            self.value(variable.ty.kind, world.values[world.place(variable, self.actor)])
        };
        self.program
            .declared_variables()
            .map(|(_, variable)| variable)
            .filter(|variable| chosen(variable))
            .map(|variable| (variable.name.clone(), value(variable)))
            .collect()
    }

    fn piece(&self, frame: Frame, piece: &Piece) -> Value {
        self.brief(piece.kind, self.get(frame, piece.value))
    }

    pub(super) fn values(&self, frame: Frame, parts: &[(Span, Piece)]) -> Vec<(Span, Value)> {
        parts.iter().map(|(span, piece)| (*span, self.piece(frame, piece))).collect()
    }

    fn slots(&self, kinds: &[Kind], first: usize) -> Vec<Value> {
        kinds
            .iter()
            .zip(&self.state.registers[first..])
            .map(|(&kind, &slot)| self.brief(kind, slot))
            .collect()
    }

    pub(super) fn called(&self, function: FunctionId, callee: Frame) -> Event {
        let Function { name, role, parameters, .. } = callee.function;
        let arguments =
            if *role == Role::Plumbing { Vec::new() } else { self.slots(parameters, callee.base) };
        Event::Called { function, name: name.clone(), role: *role, arguments }
    }

    pub(super) fn returned(&self, frame: Frame) -> Event {
        Event::Returned(self.slots(&frame.function.results, frame.results))
    }

    pub(super) fn note(
        &mut self,
        frame: Frame,
        at: usize,
        note: &Note,
        observer: &mut impl Observer,
    ) {
        let event = match note {
            Note::Say(text) => Event::Said(self.state.heap.text(self.get(frame, *text)).into()),
            Note::Let { name, value, formula, terms } => Event::Let {
                name: *name,
                value: self.piece(frame, value),
                terms: self.values(frame, terms),
                formula: *formula,
            },
            Note::Decided => Event::Decided,
            Note::Redrawn(deck) => Event::Redrawn(self.deck_name(*deck)),
            Note::Shuffled(deck) => Event::Shuffled(self.deck_name(*deck)),
            Note::Stopped(left) => Event::Stopped(self.get(frame, *left)),
            Note::Matched => {
                Event::Matched(CaseLabel { row: frame.function.spans[at], column: None })
            }
            Note::Outcome(pieces) => Event::Outcome(
                pieces
                    .iter()
                    .map(|piece| self.value(piece.kind, self.get(frame, piece.value)))
                    .collect(),
            ),
            Note::Condition(change, instance) => {
                let Some(place) = self.matching(frame, instance).next() else { return };
                Event::Condition(*change, self.snapshot(place, frame.end()))
            }
        };
        self.tell(frame, at, observer, |_| event);
    }

    fn deck_name(&self, deck: DeckId) -> String {
        self.program.variables[self.program.decks[deck.index()].variable.index()].name.clone()
    }

    /// The held condition at `place`. The registers up to `top` are in use.
    pub fn snapshot(&mut self, place: usize, top: usize) -> HeldSnapshot {
        let held = self.state.world.held[place].clone();
        let condition = self.program.condition(held.condition);
        let label = if held.condition == modifier::CONDITION {
            let words = self.modifier_words(
                super::bonus::Amount::of_modifier(&held),
                held.get(modifier::KIND),
                self.state.heap.list(held.get(modifier::TARGETS)),
            );
            Some(match self.state.heap.text(held.get(modifier::NAME)) {
                "" => words,
                name => format!("{name} ({words})"),
            })
        } else {
            // A label that cannot be worked out must not stop, or cost, the roll that it describes.
            let limits = (
                std::mem::take(&mut self.depth),
                std::mem::replace(&mut self.steps_left, LABEL_STEPS),
            );
            let label = condition.shown.map(|shown| {
                match self.look(shown, Some(place), held.holder as usize, top) {
                    Ok(&[text]) => self.state.heap.text(text).to_owned(),
                    _ => crate::base::words::spoken(&condition.name),
                }
            });
            (self.depth, self.steps_left) = limits;
            label
        };
        let keys = condition.keys().filter(|_| held.condition != modifier::CONDITION);
        HeldSnapshot {
            keys: keys
                .map(|(slot, kind)| clipped(&self.brief(kind, held.get(slot)).to_string()))
                .collect(),

            name: condition.name.clone(),
            label,
            remaining: held.get(Slot::REMAINING),
            gain: condition.gain,
            held,
        }
    }
}
