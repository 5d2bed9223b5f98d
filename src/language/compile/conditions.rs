//! Compiles gaining, losing and testing conditions, and a handler's use of its own fields.

use super::body::Body;
use super::locals::Local;
use super::value::Typed;
use crate::base::band::Band;
use crate::base::diagnostic::Diagnostic;
use crate::base::source::Span;
use crate::engine::graph::*;
use crate::language::check::record::Space;
use crate::language::syntax::ast::{Expr, Moment, Name, Reference};

/// A field's slot and type, and whether it can be set.
type Field = (Slot, Type, bool);

fn slot_of(condition: &Condition, key: &str) -> Option<Field> {
    let declared = condition.fields.iter().enumerate().find(|(_, field)| field.key == key);
    let declared =
        declared.map(|(index, field)| (Slot::field(index), field.ty.clone(), !field.per));
    declared.or_else(|| {
        (key == "remaining")
            .then(|| (Slot::REMAINING, Type::new(Kind::Time, Band::between(0, FOREVER)), false))
    })
}

/// The instance of a condition whose keys are in `keys`.
pub(super) fn keyed(
    id: ConditionId,
    condition: &Condition,
    keys: impl IntoIterator<Item = Operand>,
) -> Instance {
    let keys =
        condition.keys().zip(keys).map(|((slot, kind), value)| (slot, Piece { value, kind }));
    Instance { condition: id, holder: None, keys: keys.collect() }
}

impl<'a> Body<'a> {
    fn condition(&mut self, name: &Name) -> Option<(ConditionId, &'a Condition)> {
        self.report.mention(name, Space::Condition, "");
        let program = self.program;
        let found = program
            .conditions
            .get_full(&name.key)
            .map(|(index, _, condition)| (ConditionId(index as u32), condition));
        if found.is_none() {
            let message = format!("There is no condition called {}", self.quote(name.span));
            let names = program.declared_conditions().map(|condition| condition.name.as_str());
            self.report.unknown(&name.key, || {
                let problem = Diagnostic::error(message).at(name.span);
                match field_advice(program, &name.key) {
                    Some(help) => problem.help(help),
                    None => problem.suggest(&name.key, "conditions", names),
                }
            });
        }
        found
    }

    /// The held conditions that `name` or `name(keys)` means.
    pub(super) fn instance(&mut self, reference: &Reference) -> Option<Instance> {
        let (id, condition) = self.condition(&reference.name)?;
        let keys: Vec<&Parameter> = condition.fields.iter().filter(|field| field.per).collect();
        if keys.is_empty() && !reference.given().is_empty() {
            let (name, example) =
                (&condition.name, condition.fields.first().map_or("FIELD", |field| &field.name));
            self.error(
                reference.span,
                format!("`{name}` is held only once, so it needs no values here"),
                format!("Write just `{name}`. To look at a field, write `{name}.{example}`."),
            );
            return None;
        }
        self.mention_labels(reference, Space::Field, &condition.name);
        let given = self.given_arguments(&condition.name, &keys, reference.given(), false);
        let keys = condition
            .keys()
            .zip(given)
            .filter_map(|((slot, kind), value)| Some((slot, Piece { value: value?, kind })));
        Some(Instance { condition: id, holder: None, keys: keys.collect() })
    }

    /// The instance that the handler being compiled belongs to.
    pub(super) fn own_instance(&self) -> Option<Instance> {
        let id = self.own?.condition;
        Some(Instance {
            holder: self.home.map(Operand::from),
            ..keyed(id, self.program.condition(id), (0..).map(|index| Register(index).into()))
        })
    }

    pub(super) fn own_slot(&self, key: &str) -> Option<Field> {
        slot_of(self.program.condition(self.own?.condition), key)
    }

    pub(super) fn own_field(&mut self, name: &Name) -> Option<Typed> {
        let ((slot, ty, _), instance) = (self.own_slot(&name.key)?, self.own_instance()?);
        self.report.mention(name, Space::Field, &self.program.condition(instance.condition).name);
        let key = instance.keys.iter().find(|(own, _)| *own == slot).map(|(_, piece)| piece.value);
        Some(Typed::new(
            key.unwrap_or_else(|| self.read(&instance, slot, true, name.span).into()),
            ty,
        ))
    }

    pub(super) fn read(
        &mut self,
        instance: &Instance,
        slot: Slot,
        lenient: bool,
        span: Span,
    ) -> Register {
        self.produce(span, |to| Node::Read {
            to,
            instance: Box::new(instance.clone()),
            slot,
            lenient,
        })
    }

    pub(super) fn write(
        &mut self,
        instance: &Instance,
        slot: Slot,
        value: impl Into<Operand>,
        span: Span,
    ) {
        self.emit(
            Node::Write {
                instance: Box::new(instance.clone()),
                slot,
                value: value.into(),
                is_held: true,
            },
            span,
        );
    }

    fn field_of(&mut self, instance: &Instance, field: &Name) -> Option<Field> {
        let condition = self.program.condition(instance.condition);
        self.report.mention(field, Space::Field, &condition.name);
        let found = slot_of(condition, &field.key);
        if found.is_none() {
            let message =
                format!("`{}` has no field called {}", condition.name, self.quote(field.span));
            let names =
                condition.fields.iter().map(|field| field.name.as_str()).chain(["remaining"]);
            self.report.add(
                Diagnostic::error(message).at(field.span).suggest(&field.key, "fields", names),
            );
        }
        found
    }

    pub(super) fn condition_field(
        &mut self,
        reference: &Reference,
        field: &Name,
        span: Span,
    ) -> Typed {
        let Some(instance) = self.instance(reference) else { return Typed::unknown() };
        let Some((slot, mut ty, _)) = self.field_of(&instance, field) else {
            return Typed::unknown();
        };
        let lenient = self.absent.is_some();
        ty.optional |= lenient;
        Typed::new(self.read(&instance, slot, lenient, span), ty)
    }

    /// `set` on a field of a held condition. It may be missing unless it `is_held` for certain.
    pub(super) fn set_field(
        &mut self,
        (instance, is_held): (Option<Instance>, bool),
        field: &Name,
        target: &Expr,
        change: Option<Operator>,
        value: &Expr,
    ) {
        let Some(instance) = instance else { return };
        match self.field_of(&instance, field) {
            Some((slot, ty, true)) => {
                let new = self.new_value(target, &ty, change, value);
                self.emit(
                    Node::Write { instance: Box::new(instance), slot, value: new.operand, is_held },
                    target.span.to(value.span),
                );
            }
            Some((Slot::REMAINING, ..)) => drop(self.error(
                field.span,
                "`remaining` cannot be set",
                "In a handler, write `renew for 2 hours`.",
            )),
            Some(_) => drop(self.error(
                field.span,
                format!("{} is a `per` field, so it cannot be set", self.quote(field.span)),
                "Lose the condition, and gain it with the new value.",
            )),
            None => {}
        }
    }

    /// Runs the body for each instance that is held, with its fields as names.
    pub(super) fn each_held(&mut self, over: &Reference, span: Span, body: impl FnOnce(&mut Self)) {
        let Some(mut instance) = self.instance(over) else { return };
        let (id, condition) = (instance.condition, self.program.condition(instance.condition));
        // The body may `set` a name that a key was given by.
        for (_, key) in &mut instance.keys {
            key.value = self.copy(key.value, span).into();
        }
        let holder = Some(self.produce(span, |to| Node::Actor { to }).into());
        let (all, cursor) = (self.copy(NONE, span), self.copy(0, span));
        let keys = self.registers(condition.keys().count());
        let reached =
            Instance { holder, ..keyed(id, condition, (0..).map(|at| keys.offset(at).into())) };
        let each = EachHeld { all, cursor, keys, instance, exit: NodeId(0) };
        self.looped(Node::EachHeld(Box::new(each)), span, |outer| {
            outer.scoped(|inner| {
                inner.locals.bind("remaining", Local::Field(reached.clone(), Slot::REMAINING));
                for (index, field) in condition.fields.iter().enumerate() {
                    inner
                        .locals
                        .bind(&field.key, Local::Field(reached.clone(), Slot::field(index)));
                }
                body(inner)
            })
        });
    }

    /// A field of the instance that an `each` has reached. The block may have lost that.
    pub(super) fn reached_field(&mut self, instance: &Instance, slot: Slot, name: &Name) -> Typed {
        let Some((_, ty, _)) = self.field_of(instance, name) else { return Typed::unknown() };
        let key = instance.keys.iter().find(|(own, _)| *own == slot).map(|(_, piece)| piece.value);
        Typed::new(key.unwrap_or_else(|| self.read(instance, slot, false, name.span).into()), ty)
    }

    pub(super) fn has(&mut self, reference: &Reference) -> Typed {
        let Some(instance) = self.instance(reference) else { return Typed::unknown() };
        Typed::new(
            self.produce(reference.span, |to| Node::Has { to, instance: Box::new(instance) }),
            self.vocabulary().whole(Kind::Flag),
        )
    }

    pub(super) fn gain(&mut self, reference: &Reference, duration: Option<&Expr>, span: Span) {
        let Some((_, condition)) = self.condition(&reference.name) else { return };
        self.mention_labels(reference, Space::Field, &condition.name);
        let mut arguments = self.arguments(&condition.name, &condition.fields, reference, false);
        arguments.push(duration.map_or(NONE.into(), |time| self.duration(time)));
        self.invoke(condition.gain, arguments, span);
    }

    pub(super) fn duration(&mut self, time: &Expr) -> Operand {
        if time.is_none() {
            FOREVER.into()
        } else {
            self.span_of_time(time, 1, "A condition's duration")
        }
    }

    pub(super) fn lose(&mut self, reference: &Reference, span: Span) {
        if let Some(instance) = self.instance(reference) {
            self.lose_instances(instance, span);
        }
    }

    fn lose_instances(&mut self, instance: Instance, span: Span) {
        let condition = self.program.condition(instance.condition);
        let count = condition.keys().count();
        if instance.keys.len() == count {
            self.invoke(
                condition.lose,
                instance.keys.iter().map(|(_, piece)| piece.value).collect::<Vec<_>>(),
                span,
            );
            return;
        }
        let keys = self.registers(count);
        self.looped(
            Node::Pick { keys, instance: Box::new(instance), exit: NodeId(0) },
            span,
            |body| {
                body.invoke(
                    condition.lose,
                    (0..count).map(|index| keys.offset(index).into()).collect::<Vec<_>>(),
                    span,
                );
            },
        );
    }

    pub(super) fn renew(&mut self, time: Option<&Expr>, span: Span) {
        let is_ending = self.own.is_none_or(|own| own.moment == Some(Moment::Loss));
        let renewable = if is_ending { None } else { self.own_instance() };
        let Some(instance) = renewable else {
            return drop(self.error(
                span,
                "There is no timer to renew here",
                "`renew` works in `on gain`, `on repeat` and `on expiry`.",
            ));
        };
        if let Some(time) = time {
            let time = self.duration(time);
            self.write(&instance, Slot::RENEWAL, time, span);
        }
        self.write(
            &instance,
            Slot::PHASE,
            if time.is_some() { Phase::RenewFor } else { Phase::Renew },
            span,
        );
    }

    pub(super) fn replace(&mut self, span: Span) {
        let is_repeat = self.own.is_some_and(|own| own.moment == Some(Moment::Repeat));
        match self.own_instance() {
            Some(instance) if is_repeat => self.write(&instance, Slot::PHASE, Phase::Replace, span),
            _ => drop(self.error(
                span,
                "There is nothing to replace here",
                "`replace` works only in a condition's `on repeat`.",
            )),
        }
    }
}

/// How to test for a word, if it is a value that a condition's field can have.
pub(super) fn field_advice(program: &Program, key: &str) -> Option<String> {
    program.declared_conditions().find_map(|condition| {
        let field = condition.fields.iter().find(|field| {
            let value = program.vocabulary.named(field.ty.kind, key);
            value.is_some_and(|value| field.ty.band.contains(value))
        })?;
        let name = &condition.name;
        let test = format!("{name}.{} == {key}", field.name);
        Some(format!("It is a value of a field of `{name}`. To test for it, write `{test}`."))
    })
}
