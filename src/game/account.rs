//! A roll in a few lines to read aloud: what came of it, and then why.

use serde::{Deserialize, Serialize};

use super::explanation::Wording;
use crate::base::words::{clipped, joined, listed, name_key, spoken};
use crate::engine::eval::{Event, HeldSnapshot, Step};
use crate::engine::graph::{CallableKind, Change, DefaultValue, Role, Value};

/// Reasons share a line up to this many characters.
const LINE_WIDTH: usize = 92;
/// Reasons past this many lines are left to the full explanation.
const MOST_LINES: usize = 40;

/// One call's result, effects and reasons.
#[derive(Clone, Debug, Serialize)]
pub struct Account {
    /// What was called.
    pub name: String,
    /// What it gave.
    pub result: Value,
    /// What was gained, kept, changed or said.
    pub effects: Vec<Line>,
    /// The dice, modifiers, sums and rows that led there.
    pub why: Vec<String>,
    /// The dice alone, in a few words.
    #[serde(skip)]
    pub(crate) dice: String,
}

impl Account {
    /// The result in words, also for a call that has none.
    pub fn outcome(&self) -> String {
        match &self.result {
            Value::None if self.effects.is_empty() => "nothing changes".into(),
            Value::None => "done".into(),
            result => result.to_string(),
        }
    }
}

/// One effect of a roll.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Line {
    /// A sentence.
    pub text: String,
    /// Whether the rules said it in their own words.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub said: bool,
    /// Whether it tells only of a result or a shown condition, so that players may see it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub public: bool,
}

/// Turns the steps of one call into an [`Account`].
pub(crate) struct AccountBuilder<'a> {
    wording: Wording<'a>,
    /// The party's names and who is rolling, to say so when something happens to another.
    names: &'a [String],
    character: usize,
    effects: Vec<Line>,
    why: Vec<String>,
    /// The line of reasons being put together, and the modifiers that go under it.
    line: String,
    modifiers: Vec<String>,
    calls: Vec<Running<'a>>,
    /// For each policy that is running: the label held when it began, and the place of its verdict.
    policies: Vec<(String, usize)>,
    replaced: Option<&'a HeldSnapshot>,
    /// The condition whose time is up, as it was then.
    due: Option<&'a HeldSnapshot>,
}

struct Running<'a> {
    call: &'a Step,
    rows: Vec<String>,
    /// Whether dice chose its row.
    by_dice: bool,
    first_effect: usize,
    /// Whether it tends a condition that players do not know of.
    is_hidden: bool,
}

impl<'a> AccountBuilder<'a> {
    pub fn new(wording: Wording<'a>, names: &'a [String], character: usize) -> Self {
        let (effects, why, line, modifiers, calls, policies, replaced, due) = Default::default();
        Self {
            wording,
            names,
            character,
            effects,
            why,
            line,
            modifiers,
            calls,
            policies,
            replaced,
            due,
        }
    }

    pub fn account(mut self, name: String, result: Value, steps: &'a [Step]) -> Account {
        let dropped = dropped_look_ups(steps);
        for (index, step) in steps.iter().enumerate().filter(|(index, _)| !dropped[*index]) {
            self.tell(step, index.checked_sub(1).map(|before| &steps[before]));
        }
        self.end_line();
        if self.why.len() > MOST_LINES {
            self.why.truncate(MOST_LINES);
            self.why.push("… and more; `--explain` has every step".into());
        }
        let thrown = steps.iter().filter_map(|step| match step.event {
            Event::Rolled { dice, total, .. } => Some(format!("{dice}={total}")),
            _ => None,
        });
        Account {
            name,
            result,
            effects: self.effects,
            why: self.why,
            dice: clipped(&joined(thrown.take(24), ", ")),
        }
    }

    fn end_line(&mut self) {
        self.why.extend(Some(std::mem::take(&mut self.line)).filter(|line| !line.is_empty()));
        self.why.append(&mut self.modifiers);
    }

    fn reason(&mut self, words: &str) {
        if self.line.chars().count() + words.chars().count() > LINE_WIDTH {
            self.end_line();
        }
        self.line += if self.line.is_empty() { "" } else { "; " };
        self.line += words;
    }

    fn other(&self, step: &Step) -> Option<&'a String> {
        self.names.get(step.character).filter(|_| step.character != self.character)
    }

    fn effect(&mut self, place: Option<usize>, step: &Step, mut line: Line) {
        if let Some(other) = self.other(step) {
            line.text = format!("{other}: {}", line.text);
        }
        self.effects.insert(place.unwrap_or(self.effects.len()), line);
    }

    fn tell(&mut self, step: &'a Step, before: Option<&Step>) {
        let words = self.wording.step(step).unwrap_or_default();
        let after_roll = before.filter(|before| matches!(before.event, Event::Rolled { .. }));
        match &step.event {
            Event::Called { name, role, arguments, .. } => {
                if *role == Role::Callable(CallableKind::Check) {
                    self.end_line();
                    self.numbers_given(name, arguments);
                }
                self.calls.push(Running {
                    call: step,
                    rows: Vec::new(),
                    by_dice: after_roll.is_some(),
                    first_effect: self.effects.len(),
                    is_hidden: false,
                });
            }
            Event::Returned(values) => self.returned(values),
            Event::Rolled { dice, .. } if dice.count == 0 => {}
            Event::Rolled { .. } => self.reason(
                &self.other(step).map_or(words.clone(), |other| format!("{other}'s {words}")),
            ),
            Event::Let { value, formula, terms, .. } => {
                let told = after_roll.is_some_and(|roll| roll.span == *formula)
                    || before
                        .is_some_and(|before| before.role == Role::Callable(CallableKind::Table));
                if (!told || !terms.is_empty())
                    && matches!(value, Value::Number(_) | Value::Time { .. })
                {
                    self.reason(&words);
                }
            }
            Event::Decided => self.reason(&words),
            Event::Matched(label) if step.role == Role::Callable(CallableKind::Table) => {
                let row = Some(self.wording.row(label)).filter(|row| !row.is_empty());
                self.calls
                    .last_mut()
                    .into_iter()
                    .for_each(|running| running.rows.extend(row.clone()));
            }
            Event::Matched(_) if after_roll.is_some() => self.reason(&words),
            Event::Modifier { .. } => self.modifiers.push(words),
            Event::Said(text) => {
                self.effect(None, step, Line { text: text.clone(), said: true, public: false })
            }
            Event::Changed { condition, .. } => match condition {
                // A change that shows in the label is told when the policy ends.
                Some(seen)
                    if self.policies.last().is_some_and(|(held, _)| *held != seen.quoted()) => {}
                Some(seen) if step.role == Role::Handler && seen.keys.is_empty() => {
                    self.reason(&words)
                }
                Some(seen) if step.role == Role::Handler => {
                    self.reason(&format!("{}: {words}", seen.keyed_name()))
                }
                Some(seen) => self.effect(
                    None,
                    step,
                    sentence(&format!("{}: {words}", seen.keyed_name()), false),
                ),
                None => self.effect(None, step, sentence(&words, false)),
            },
            Event::Condition(change, seen) => self.condition(step, *change, seen, words),
            _ => {}
        }
    }

    /// The numbers that a check was given, other than its defaults.
    fn numbers_given(&mut self, check: &str, arguments: &[Value]) {
        let parameters = self
            .wording
            .rules
            .program
            .callables
            .get(&name_key(check))
            .map(|check| &check.parameters[..])
            .unwrap_or_default();
        for (parameter, argument) in parameters.iter().zip(arguments) {
            let default = parameter.default.as_ref().map(|default| default.value);
            if matches!(*argument, Value::Number(given) if !matches!(default, Some(DefaultValue::Constant(usual)) if usual == given))
            {
                self.reason(&format!("{} {argument}", spoken(&parameter.name)));
            }
        }
    }

    fn condition(&mut self, step: &Step, change: Change, seen: &'a HeldSnapshot, words: String) {
        let (label, time) = (seen.quoted(), self.wording.for_how_long(seen.remaining));
        let is_verdict = self.calls.last().is_some_and(
            |running| matches!(&running.call.event, Event::Called { function, .. } if *function == seen.gain),
        );
        let policy = if is_verdict && !matches!(change, Change::Repeated | Change::Gained) {
            self.policies.pop()
        } else {
            None
        };
        let mut is_public = seen.is_public();
        self.calls.last_mut().into_iter().for_each(|running| running.is_hidden = !is_public);
        let text = match (change, &policy) {
            (Change::Repeated, _) => return self.policies.push((label, self.effects.len())),
            (Change::Replaced, _) => return self.replaced = Some(seen),
            (Change::Due, _) => {
                self.due = Some(seen);
                return self.end_line();
            }
            (Change::Renewed, None)
                if let Some(old) =
                    self.due.filter(|old| old.name == seen.name && old.label != seen.label) =>
            {
                format!("goes from {} to {label}{time}", old.quoted())
            }
            (Change::Gained, _) if let Some(old) = self.replaced.take() => {
                is_public &= old.is_public();
                format!("gains {label}{time}, replacing {}", old.quoted())
            }
            (Change::Kept | Change::Renewed, Some((old, _))) if *old != label => {
                format!("goes from {old} to {label}{time}")
            }
            // The handler has said what gaining it again comes to.
            (Change::Kept, Some((_, place)))
                if self.effects[*place..].iter().any(|line| line.said) =>
            {
                return;
            }
            _ => words,
        };
        self.effect(policy.map(|(_, place)| place), step, sentence(&text, is_public));
    }

    fn returned(&mut self, values: &[Value]) {
        let Some(Running { call, rows, by_dice, first_effect, .. }) = self.calls.pop() else {
            return;
        };
        let Event::Called { function, name, role, .. } = &call.event else { return };
        let in_formula = self
            .calls
            .iter()
            .any(|running| matches!(running.call.event, Event::Called { role: Role::Formula, .. }));
        let result = self.wording.result(*function, values);
        let is_text = matches!(result, Value::Text(_));
        match role {
            // A look-up that only finds the words to say is no reason.
            Role::Callable(CallableKind::Table)
                if !in_formula && !rows.is_empty() && (by_dice || !is_text || call.depth == 0) =>
            {
                let shown = if call.depth == 0 || is_text {
                    String::new()
                } else {
                    format!(" → {result}")
                };
                self.reason(&format!("row {} of {name}{shown}", listed(rows, "and")));
            }
            Role::Callable(CallableKind::Check) if call.depth > 0 && result != Value::None => {
                self.end_line();
                let is_public = self.calls.iter().all(|running| !running.is_hidden);
                self.effect(
                    Some(first_effect),
                    call,
                    sentence(&format!("{}: {result}", spoken(name)), is_public),
                );
            }
            _ => {}
        }
    }
}

/// For each step, whether it only looks up a field for a condition that was then kept as it was.
fn dropped_look_ups(steps: &[Step]) -> Vec<bool> {
    let mut dropped = vec![false; steps.len()];
    // For each running call: where it began, and whether a field has changed since.
    let mut calls: Vec<(usize, bool)> = Vec::new();
    for (index, step) in steps.iter().enumerate() {
        match &step.event {
            Event::Called { .. } => calls.push((index, false)),
            Event::Changed { condition: Some(_), .. } => {
                calls.last_mut().into_iter().for_each(|call| call.1 = true)
            }
            Event::Returned(_) => {
                if let (Some((_, true)), Some(outer)) = (calls.pop(), calls.last_mut()) {
                    outer.1 = true;
                }
            }
            Event::Condition(Change::Kept, _) if let Some(&(start, false)) = calls.last() => {
                let gain = &steps[start];
                let is_inside = |step: &Step| {
                    step.span.file == gain.span.file
                        && gain.span.range().contains(&step.span.range().start)
                };
                let is_argument = |step: &&Step| {
                    step.role == Role::Callable(CallableKind::Table) || is_inside(step)
                };
                let earliest = start - steps[..start].iter().rev().take_while(is_argument).count();
                let first = (earliest..start).find(|&at| is_inside(&steps[at])).unwrap_or(start);
                let arguments = &steps[first..start];
                let is_call = |step: &&Step| matches!(step.event, Event::Called { .. });
                let is_return = |step: &&Step| matches!(step.event, Event::Returned(_));
                let called = arguments.iter().filter(is_call).count();
                if called > 0 && called == arguments.iter().filter(is_return).count() {
                    // A table's own die is rolled just before it is called.
                    let has_die =
                        first > 0 && matches!(steps[first - 1].event, Event::Rolled { .. });
                    dropped[first - usize::from(has_die)..start].fill(true);
                }
            }
            _ => {}
        }
    }
    dropped
}

fn sentence(words: &str, public: bool) -> Line {
    let mut letters = words.chars();
    let text = format!(
        "{}{}.",
        letters.next().unwrap_or(' ').to_uppercase(),
        letters.as_str().trim_end_matches('.')
    );
    Line { text, said: false, public }
}
