//! What a bare name, or a name with a field, stands for.

use super::body::Body;
use super::locals::Local;
use super::value::Typed;
use crate::base::diagnostic::Diagnostic;
use crate::base::source::Span;
use crate::base::words::{listed, name_key, nearest};
use crate::engine::graph::*;
use crate::language::check::record::Space;
use crate::language::syntax::ast::{Expr, ExprKind, Name, Reference};

impl Body<'_> {
    pub(super) fn name(&mut self, name: &Name, wanted: Option<Kind>) -> Typed {
        let key = name.key.as_str();
        if let Some((kind, value)) =
            wanted.and_then(|kind| Some((kind, self.vocabulary().named(kind, key)?)))
        {
            self.resolver().mention(name, kind);
            return Typed::constant(kind, value);
        }
        match self.locals.get(key).cloned().inspect(|_| self.mention_local(name)) {
            Some(Local::Value { typed, .. }) => return typed,
            Some(Local::Record(fields)) => return self.single(Some(fields), name.span),
            None => {}
        }
        if let Some(field) = self.own_field(name) {
            return field;
        }
        if self.program.variables.contains_key(key) {
            let typed = self.load(name);
            return self.given(typed, name);
        }
        match (&self.resolver().kinds_with(key)[..], self.vocabulary().unit(key)) {
            _ if key == "none" => Typed::none(),
            (_, Some(seconds)) if wanted == Some(Kind::Time) => {
                self.mention_unit(name);
                Typed::constant(Kind::Time, seconds)
            }
            (&[(kind, value)], _)
                if wanted.is_none_or(|wanted| self.vocabulary().set(wanted).is_none()) =>
            {
                self.resolver().mention(name, kind);
                Typed::constant(kind, value)
            }
            (several @ [_, _, ..], _) if wanted.is_none() => {
                let problem = self
                    .resolver()
                    .ambiguous(name, &several.iter().map(|(kind, _)| *kind).collect::<Vec<_>>());
                self.report.add(problem);
                Typed::unknown()
            }
            _ => self.unknown_name(name, wanted),
        }
    }

    /// Whether a name means a stat or option here.
    pub(super) fn is_variable(&self, key: &str) -> bool {
        self.locals.get(key).is_none()
            && self.own_slot(key).is_none()
            && self.program.variables.contains_key(key)
    }

    /// Whether an expression is a name that can only be a scale's or choice's value.
    pub(super) fn is_bare_value(&self, expr: &Expr) -> bool {
        expr.word().is_some_and(|Name { key, .. }| {
            self.locals.get(key).is_none()
                && self.own_slot(key).is_none()
                && !self.program.variables.contains_key(key)
        })
    }

    /// The one scale or choice that has all of these, if they are all bare values.
    pub(super) fn shared_kind<'e>(
        &mut self,
        values: impl IntoIterator<Item = &'e Expr>,
    ) -> Option<Kind> {
        let names = values
            .into_iter()
            .map(|value| if self.is_bare_value(value) { value.word() } else { None });
        let names: Vec<&Name> = names.collect::<Option<_>>()?;
        let mut kinds = self.resolver().kinds_with(&names.first()?.key);
        kinds.retain(|&(kind, _)| {
            names.iter().all(|name| self.vocabulary().named(kind, &name.key).is_some())
        });
        if let [(only, _)] = kinds[..] { Some(only) } else { None }
    }

    fn unknown_name(&mut self, name: &Name, wanted: Option<Kind>) -> Typed {
        self.mention_unknown(name, wanted);
        let (program, key, written) = (self.program, name.key.as_str(), self.quote(name.span));
        let set = wanted.and_then(|kind| program.vocabulary.set(kind));
        let locals = &self.locals;
        let fields =
            self.own.map(|own| &program.condition(own.condition).fields[..]).unwrap_or_default();
        self.report.unknown(key, || {
            let variables = locals
                .names()
                .chain(fields.iter().map(|field| field.name.as_str()))
                .chain(program.variables.values().map(|each| each.name.as_str()));
            let values = program
                .vocabulary
                .sets
                .iter()
                .filter(|each| wanted.is_none() || set.is_some_and(|set| set.name == each.name))
                .flat_map(ValueSet::names);
            let message = match set {
                Some(set) => format!("{written} is not a value of `{}`", set.name),
                None => format!("Nothing is called {written} here"),
            };
            let problem = Diagnostic::error(message).at(name.span);
            let help = match (key, nearest(key, variables.chain(values).chain(["yes", "no"]))) {
                ("true", _) => "Write `yes`.".into(),
                ("false", _) => "Write `no`.".into(),
                ("remaining", _) => {
                    "`remaining` works inside a condition. Elsewhere, write `CONDITION.remaining`."
                        .into()
                }
                _ if set.is_none() && program.conditions.contains_key(key) => {
                    format!("It is a condition: write `has {key}`, or `{key}.FIELD`.")
                }
                _ if set.is_none() && program.callables.contains_key(key) => {
                    format!("To call it, write `{key}()`.")
                }
                (_, Some(near)) => return problem.did_you_mean(near),
                _ => match (set, wanted) {
                    (Some(set), _) => format!("The values are: {}.", listed(set.names(), "and")),
                    (_, Some(Kind::Text)) => "If it is text, put it in double quotes.".into(),
                    (_, Some(kind)) => {
                        format!(
                            "Write {} here, or the name of a stat or of a `let`.",
                            program.vocabulary.a_kind(kind)
                        )
                    }
                    _ => "Give it a value first with `let`, or declare it as a `stat`.".into(),
                },
            };
            problem.help(help)
        });
        Typed::unknown()
    }

    pub(super) fn field(&mut self, owner: &Expr, field: &Name, span: Span) -> Typed {
        let owner_key = match &owner.kind {
            ExprKind::Name(name) => name,
            ExprKind::Call(reference) if self.names_condition(reference, field) => {
                return self.condition_field(reference, field, span);
            }
            ExprKind::Call(reference) => {
                let results = self.call(reference, None);
                self.mention_part(owner, field);
                return results
                    .map_or_else(Typed::unknown, |results| self.pick(&results, field, owner.span));
            }
            _ => {
                return self.error(
                    span,
                    format!("{} has no fields", self.quote(owner.span)),
                    "Remove the `.` and what follows it.",
                );
            }
        };
        let key = owner_key.key.as_str();
        let kind = self.resolver().kind_named(key).filter(|kind| matches!(kind, Kind::Named(_)));
        let is_value = kind.is_some_and(|kind| self.vocabulary().named(kind, &field.key).is_some());
        match (self.locals.get(key).cloned(), kind) {
            (Some(Local::Record(fields)), _) => {
                self.mention_part(owner, field);
                self.pick(&fields, field, owner.span)
            }
            (Some(Local::Value { typed, .. }), _) if typed.kind() == Kind::Unknown => typed,
            _ if !is_value && self.program.conditions.contains_key(key) => {
                self.condition_field(&Reference::bare(owner_key), field, span)
            }
            (_, Some(kind)) => {
                self.report.mention(owner_key, Space::Type, "");
                self.resolver()
                    .named(field, kind)
                    .map_or_else(Typed::unknown, |value| Typed::constant(kind, value))
            }
            (Some(_), _) => self.error(
                span,
                format!("{} has no fields", self.quote(owner.span)),
                "Remove the `.` and what follows it.",
            ),
            _ if matches!(key, "party" | "others") => self.error(
                span,
                format!("{} is a value for each character", self.quote(span)),
                "Put it inside `sum(…)`, `min(…)` or `max(…)`.",
            ),
            _ if key == "new" => self.error(
                span,
                "`new` works only in `on repeat`",
                "There it is the condition that is arriving.",
            ),
            _ => {
                let (program, locals, written) =
                    (self.program, &self.locals, self.quote(owner.span));
                self.report.unknown(key, || {
                    let conditions =
                        program.declared_conditions().map(|condition| condition.name.as_str());
                    let owners = conditions
                        .chain(program.vocabulary.sets.iter().map(|set| set.name.as_str()))
                        .chain(locals.names());
                    Diagnostic::error(format!("There is no condition called {written}"))
                        .at(owner.span)
                        .suggest(key, "names with fields", owners)
                });
                Typed::unknown()
            }
        }
    }

    /// Whether `name(…).field` means a condition rather than a call of the same name.
    fn names_condition(&self, reference: &Reference, field: &Name) -> bool {
        let callable = self.program.callables.get(&reference.name.key);
        self.program.conditions.contains_key(&reference.name.key)
            && !callable.is_some_and(|callable| {
                callable.results.iter().any(|(name, _)| name_key(name) == field.key)
            })
    }

    fn pick(&mut self, fields: &[(String, Typed)], field: &Name, owner: Span) -> Typed {
        if let Some((_, typed)) = fields.iter().find(|(name, _)| name_key(name) == field.key) {
            return typed.clone();
        }
        let message =
            format!("{} has no part called {}", self.quote(owner), self.quote(field.span));
        let names = fields.iter().map(|(name, _)| name.as_str()).filter(|name| !name.is_empty());
        self.report
            .add(Diagnostic::error(message).at(field.span).suggest(&field.key, "parts", names));
        Typed::unknown()
    }

    /// The one result of a call.
    pub(super) fn single(&mut self, results: Option<Vec<(String, Typed)>>, span: Span) -> Typed {
        let Some(mut results) = results else { return Typed::unknown() };
        match results.len() {
            1 => results.remove(0).1,
            0 => self.error(
                span,
                format!("{} gives no result", self.quote(span)),
                "Call it on a line of its own, or give it a result with `-> number`.",
            ),
            _ => {
                let parts = listed(results.iter().map(|(name, _)| format!("`.{name}`")), "or");
                self.error(
                    span,
                    format!("{} has several parts", self.quote(span)),
                    format!("Say which, by adding {parts}."),
                )
            }
        }
    }
}

impl Reference {
    pub(super) fn bare(name: &Name) -> Self {
        Self { span: name.span, name: name.clone(), arguments: None, without: Vec::new() }
    }
}
