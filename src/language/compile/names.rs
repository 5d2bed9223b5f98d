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
        self.check_result_use(name);
        match self.locals.get(key).cloned() {
            Some(Local::Field(instance, slot)) => return self.reached_field(&instance, slot, name),
            Some(Local::Value { typed, .. }) => {
                self.mention_local(name);
                return typed;
            }
            Some(Local::Record(fields)) => {
                self.mention_local(name);
                return self.single(Some(fields), name.span);
            }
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
            (values, _)
                if let Some(kind) = self.built_in_kind(name)
                    && (values.is_empty() || wanted == Some(kind)) =>
            {
                self.built_in(name)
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

    /// Whether a name is no local, field, stat or option here.
    pub(super) fn is_undeclared(&self, key: &str) -> bool {
        self.locals.get(key).is_none()
            && self.own_slot(key).is_none()
            && !self.program.variables.contains_key(key)
    }

    /// Whether an expression is a name that can only be a scale's or choice's value.
    pub(super) fn is_bare_value(&self, expr: &Expr) -> bool {
        expr.word().is_some_and(|name| {
            let is_value = !self.vocabulary().sets_with(&name.key).is_empty();
            self.is_undeclared(&name.key) && (is_value || self.built_in_kind(name).is_none())
        })
    }

    /// The kind of `now`, `me` or a character's name. The rules' own names come before those.
    fn built_in_kind(&self, name: &Name) -> Option<Kind> {
        match name.key.as_str() {
            "now" => Some(Kind::Time),
            "me" => Some(Kind::Character),
            key => self.named_character(key).map(|character| character.kind()),
        }
    }

    fn built_in(&mut self, name: &Name) -> Typed {
        match self.named_character(&name.key) {
            Some(character) => character,
            None if name.key == "now" => self.now(name.span),
            None => Typed::new(
                self.produce(name.span, |to| Node::Me { to }),
                self.vocabulary().whole(Kind::Character),
            ),
        }
    }

    /// Whether a name is known to stand for a character. A condition or a type of that name with
    /// this field comes first.
    fn is_character(&mut self, name: &Name, field: &Name) -> bool {
        let key = name.key.as_str();
        let kind = match self.locals.get(key) {
            Some(Local::Value { typed, .. }) => Some(typed.kind()),
            Some(Local::Field(instance, slot)) => {
                let fields = &self.program.condition(instance.condition).fields;
                slot.index().checked_sub(Slot::field(0).index()).map(|index| fields[index].ty.kind)
            }
            Some(Local::Record(_)) => None,
            None => (self.own_slot(key).map(|(_, ty, _)| ty.kind))
                .or_else(|| self.program.variables.get(key).map(|variable| variable.ty.kind))
                .or_else(|| self.built_in_kind(name)),
        };
        let is_field = |condition: &Condition| {
            field.key == "remaining" || condition.fields.iter().any(|it| it.key == field.key)
        };
        let is_value = |kind: Kind| self.vocabulary().named(kind, &field.key).is_some();
        kind == Some(Kind::Character)
            && !self.program.conditions.get(key).is_some_and(is_field)
            && !self.vocabulary().set_named(key).is_some_and(is_value)
    }

    /// For `other.stat`: the character, who is worked out now, and the stat.
    pub(super) fn character_of<'e>(&mut self, expr: &'e Expr) -> Option<(Typed, &'e Name)> {
        let ExprKind::Field(owner, stat) = &expr.kind else { return None };
        let is_character = match &owner.kind {
            ExprKind::Name(name) => self.is_character(name, stat),
            ExprKind::Call(call) => {
                self.callee(&call.name.key).is_some_and(|callee| {
                    let [(name, ty)] = &callee.results[..] else { return false };
                    name.is_empty() && ty.kind == Kind::Character
                }) && !self.names_condition(call, stat)
            }
            ExprKind::Field(..) | ExprKind::If { .. } | ExprKind::When { .. } => true,
            _ => false,
        };
        if !is_character {
            return None;
        }
        let character = self.value(owner, Some(Kind::Character));
        Some(match character.kind() {
            Kind::Character | Kind::Unknown => (character, stat),
            _ => (self.no_fields(owner, expr.span), stat),
        })
    }

    fn no_fields(&mut self, owner: &Expr, span: Span) -> Typed {
        let message = format!("{} has no fields", self.quote(owner.span));
        self.error(span, message, "Remove the `.` and what follows it.")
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
        if wanted == Some(Kind::Character) && self.function.role == Role::Script {
            return self.unknown_character(self.sources.text(name.span), name.span);
        }
        let (program, key, written) = (self.program, name.key.as_str(), self.quote(name.span));
        let set = wanted.and_then(|kind| program.vocabulary.set(kind));
        let (locals, result_advice) = (&self.locals, self.result_advice());
        let is_typed = self.function.role == Role::Script;
        let characters = if is_typed { &self.heap.names[..] } else { &[] };
        let fields =
            self.own.map(|own| &program.condition(own.condition).fields[..]).unwrap_or_default();
        self.report.unknown(key, || {
            let variables = locals
                .names()
                .chain(fields.iter().map(|field| field.name.as_str()))
                .chain(program.declared_variables().map(|(_, each)| each.name.as_str()))
                .chain(characters.iter().map(String::as_str));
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
                ("self" | "i" | "myself", _) => "The one who is acting is `me`.".into(),
                ("party" | "others" | "npcs" | "everyone", _) => {
                    format!("Write `each {key} {{ … }}`, `count({key}, …)` or `sum({key}.STAT)`.")
                }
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
                    (_, None | Some(Kind::Flag)) if let Some(advice) = result_advice => advice,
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

    pub(super) fn field(&mut self, whole: &Expr, owner: &Expr, field: &Name) -> Typed {
        let span = whole.span;
        if let Some((character, stat)) = self.character_of(whole) {
            if character.kind() == Kind::Unknown {
                return character;
            }
            let value = self.stat_of(character.operand, stat, span);
            return if value.kind() == Kind::Unknown { value } else { self.given(value, stat) };
        }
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
            _ => return self.no_fields(owner, span),
        };
        let key = owner_key.key.as_str();
        let kind = self.resolver().kind_named(key).filter(|kind| matches!(kind, Kind::Named(_)));
        let is_value = kind.is_some_and(|kind| self.vocabulary().named(kind, &field.key).is_some());
        match (self.locals.get(key).cloned(), kind) {
            (Some(Local::Record(fields)), _) => {
                self.check_result_use(owner_key);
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
            (Some(_), _) => self.no_fields(owner, span),
            _ if !self.is_undeclared(key) => self.no_fields(owner, span),
            _ if self.company(owner_key).is_some() => self.error(
                span,
                format!("{} is a value for each character", self.quote(span)),
                "Put it inside `sum(…)`, `min(…)` or `max(…)`.",
            ),
            _ if self.function.role == Role::Script
                && !self.heap.names.is_empty()
                && self.sources.text(owner.span).starts_with(char::is_uppercase) =>
            {
                self.unknown_character(self.sources.text(owner.span), owner.span)
            }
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
