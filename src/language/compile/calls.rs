//! Calls, and matching arguments to parameters.

use super::body::Body;
use super::builtins::BUILTINS;
use super::value::Typed;
use crate::base::diagnostic::Diagnostic;
use crate::base::source::{Sources, Span};
use crate::base::words::{counted, listed, nearest};
use crate::engine::graph::*;
use crate::language::check::record::Space;
use crate::language::syntax::ast::{Argument, Reference};

impl<'a> Body<'a> {
    pub(super) fn callee(&self, key: &str) -> Option<&'a Callable> {
        match self.original {
            Some(original) if key == "original" => Some(original),
            _ => self.program.callables.get(key),
        }
    }

    /// A call's results by name, or `None` after a mistake.
    pub(super) fn call(
        &mut self,
        reference: &Reference,
        wanted: Option<Kind>,
    ) -> Option<Vec<(String, Typed)>> {
        let key = reference.name.key.as_str();
        self.report.mention(&reference.name, Space::Callable, "");
        if !reference.without.is_empty() && (key != "bonus" || self.callee(key).is_some()) {
            self.error(reference.without[0].span, "Only `bonus` takes `without`", "Remove it.");
        }
        if let Some(callee) = self.callee(key) {
            self.calls_original |= key == "original";
            let first = self.call_callable(callee, reference);
            let results = callee.results.iter().enumerate().map(|(index, (name, ty))| {
                (name.clone(), Typed::new(first.offset(index), ty.clone()))
            });
            return Some(results.collect());
        }
        if let Some((_, builtin)) = BUILTINS.iter().find(|(name, _)| *name == key) {
            return Some(vec![(String::new(), builtin(self, reference, wanted))]);
        }
        // An override with nothing to replace has been reported already.
        if key == "original" && self.overrides && self.report.has_errors() {
            return None;
        }
        let (program, written) = (self.program, self.quote(reference.name.span));
        self.report.unknown(key, || {
            let problem =
                Diagnostic::error(format!("There is no check, rule or table called {written}"))
                    .at(reference.name.span);
            let names = program
                .callables
                .values()
                .map(|callable| callable.name.as_str())
                .chain(BUILTINS.iter().map(|(name, _)| *name));
            match nearest(key, names.chain(["result", "replace", "renew", "stop"])) {
                _ if key == "original" => problem
                    .help("`original` works only in an `override` of a check, rule or table."),
                _ if key == "shuffle" => problem.help("Write `shuffle` and then the deck's name."),
                _ if program.conditions.contains_key(key) => {
                    problem.help(format!("It is a condition: write `gain {key}` or `has {key}`."))
                }
                _ if matches!(key, "any" | "anyone" | "some") => {
                    problem.help("For \"anyone\", write `count(party, …) > 0`.")
                }
                _ if matches!(key, "all" | "every" | "everyone") => {
                    problem.help("For \"everyone\", write `count(party, …) == count(party)`.")
                }
                Some(near) => problem.did_you_mean(near),
                None => problem.help("Declare it, or `use` the file that does."),
            }
        });
        None
    }

    /// Gives the register of the first result.
    pub(super) fn call_callable(&mut self, callee: &Callable, reference: &Reference) -> Register {
        self.mention_labels(reference, Space::Parameter, &callee.name);
        let arguments = self.arguments(
            &callee.name,
            &callee.parameters,
            reference,
            callee.kind == CallableKind::Table,
        );
        self.invoke(callee.function, arguments, reference.span)
    }

    pub(super) fn invoke(
        &mut self,
        function: FunctionId,
        arguments: impl Into<Box<[Operand]>>,
        span: Span,
    ) -> Register {
        let to = self.registers(self.program.function(function).results.len());
        self.emit(Node::Call { function, to, arguments: arguments.into() }, span);
        to
    }

    /// A value for every parameter: those given, as written, and then the defaults.
    pub(super) fn arguments(
        &mut self,
        owner: &str,
        parameters: &[Parameter],
        reference: &Reference,
        is_table: bool,
    ) -> Vec<Operand> {
        let errors = self.report.errors();
        let all: Vec<&Parameter> = parameters.iter().collect();
        let given = self.given_arguments(owner, &all, reference.given(), is_table);
        let missing = parameters
            .iter()
            .zip(&given)
            .filter(|(parameter, given)| given.is_none() && parameter.default.is_none());
        let missing = listed(missing.map(|(parameter, _)| format!("`{}`", parameter.name)), "and");
        if !missing.is_empty() && self.report.errors() == errors {
            let mut help = takes(owner, &all, self.vocabulary(), self.sources);
            let character = parameters.iter().find(|it| it.ty.kind == Kind::Character);
            if let Some(it) =
                character.filter(|_| self.function.role == Role::Script && !self.in_test)
            {
                help += &format!(" Give it as `{}=NAME`.", it.name);
            }
            self.error(reference.span, format!("`{owner}` needs {missing}"), help);
        }
        let mut values = Vec::with_capacity(parameters.len());
        for (parameter, given) in parameters.iter().zip(given) {
            values.push(given.unwrap_or_else(|| {
                match parameter.default.as_ref().map(|default| (default.value, default.span)) {
                    Some((DefaultValue::Constant(value), _)) => value.into(),
                    Some((DefaultValue::Dice(dice), span)) => {
                        self.emit_roll(DiceSource::Fixed(dice), parameter.ty.band.clone(), span)
                            .operand
                    }
                    Some((DefaultValue::Function(function), _)) => {
                        self.invoke(function, values.clone(), reference.span).into()
                    }
                    None => NONE.into(),
                }
            }));
        }
        values
    }

    pub(super) fn given_arguments(
        &mut self,
        owner: &str,
        parameters: &[&Parameter],
        arguments: &[Argument],
        is_table: bool,
    ) -> Vec<Option<Operand>> {
        let mut given = vec![None; parameters.len()];
        let mut position = 0;
        for Argument { label, value } in arguments {
            let index = match label {
                Some(label) => parameters.iter().position(|parameter| parameter.key == label.key),
                None => (position..parameters.len())
                    .find(|&index| given[index].is_none())
                    .inspect(|index| position = index + 1),
            };
            let problem = match (index, label) {
                (Some(index), _) if given[index].is_none() => {
                    let parameter = parameters[index];
                    let typed = self.optional(value, Some(parameter.ty.kind));
                    let typed = if is_table {
                        self.within_rows(typed, parameter, owner, value.span)
                    } else {
                        typed
                    };
                    given[index] = Some(
                        self.fit(typed, &parameter.ty, value.span, &|| {
                            format!("`{}` of `{owner}`", parameter.name)
                        })
                        .operand,
                    );
                    continue;
                }
                (Some(index), _) => {
                    Diagnostic::error(format!("`{}` is given twice", parameters[index].name))
                        .at(value.span)
                }
                (None, Some(label)) => {
                    let problem = Diagnostic::error(format!(
                        "`{owner}` takes nothing called {}",
                        self.quote(label.span)
                    ))
                    .at(label.span);
                    match nearest(
                        &label.key,
                        parameters.iter().map(|parameter| parameter.name.as_str()),
                    ) {
                        Some(near) => problem.did_you_mean(near),
                        None => problem,
                    }
                }
                (None, None) => Diagnostic::error(format!(
                    "This is one too many: `{owner}` takes {}",
                    counted(parameters.len(), "value")
                ))
                .at(value.span),
            };
            self.report.add(problem.help(takes(
                owner,
                parameters,
                self.vocabulary(),
                self.sources,
            )));
        }
        given
    }

    /// Dice that can roll past a table's rows are a mistake even before they do.
    fn within_rows(
        &mut self,
        typed: Typed,
        parameter: &Parameter,
        table: &str,
        span: Span,
    ) -> Typed {
        let ends = [typed.ty.band.low(), typed.ty.band.high()];
        if !typed.exact
            || typed.kind() != Kind::Number
            || parameter.ty.kind != Kind::Number
            || ends[0] == ends[1]
            || ends.iter().all(|&end| parameter.ty.band.contains(end))
        {
            return typed;
        }
        let (outside, rows) = (typed.ty.band.without(&parameter.ty.band), &parameter.ty.band);
        let message = format!(
            "{} can give {outside}, but `{table}` only has rows for {rows}",
            self.quote(span)
        );
        let help = format!(
            "Widen `{0}`, as in `{0}: number`, and add rows for those keys. \
             Or hold the roll inside them with `min(…)` or `max(…)`.",
            parameter.name
        );
        self.error(span, message, help)
    }
}

/// A sentence that lists what something takes.
pub fn takes(
    owner: &str,
    parameters: &[&Parameter],
    vocabulary: &Vocabulary,
    sources: &Sources,
) -> String {
    let described = parameters.iter().map(|parameter| {
        let default = match parameter.default.as_ref().map(|default| sources.text(default.span)) {
            Some("\"\"" | "none") => "; optional".into(),
            Some(default) => format!("; {default} if left out"),
            None => String::new(),
        };
        format!("`{}` ({}{default})", parameter.name, vocabulary.choices(&parameter.ty))
    });
    if parameters.is_empty() {
        format!("`{owner}` takes no values.")
    } else {
        format!("`{owner}` takes {}.", listed(described, "and"))
    }
}
