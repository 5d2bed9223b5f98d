//! What odds ask once a call is over: a wait until a test holds, a test to meet, and what to count.

use super::body::Body;
use super::conditions::field_advice;
use super::locals::Local;
use super::nobody::needs_actor;
use super::purity::check_pure;
use super::value::Typed;
use crate::base::band::Band;
use crate::base::limits;
use crate::base::source::Span;
use crate::base::words::name_key;
use crate::engine::graph::*;
use crate::language::syntax;
use crate::language::syntax::ast::Name;

/// What a function that asks about a call knows of it.
#[derive(Default)]
pub(super) struct Asked {
    /// Whether several made the call, though the results are only those of the one who acts.
    is_together: bool,
    /// The names of the results.
    results: Vec<String>,
    /// Whether the expression being compiled has used one of them.
    uses_result: bool,
    /// With `is_together`, the expressions that are about the one who acts.
    personal: Vec<Span>,
}

/// What is counted. The function's parameters are the call's results, and then the time waited if
/// it `has_waited`.
pub struct Counting<'c> {
    /// Those of the results.
    pub names: &'c [String],
    /// With none, the time waited is counted, or else the results.
    pub expressions: &'c [Span],
    /// Whether a text table gives its rows as they are spelled.
    pub as_written: bool,
    pub has_waited: bool,
    /// With a test, one more value says whether it holds. Where it does not, the rest are `none`.
    pub given: Option<Span>,
}

impl Body<'_> {
    /// Compiles questions about a call that several made if it `is_together`. It then gives the
    /// expressions that are about only the one who acts.
    pub fn asking(&mut self, is_together: bool, ask: impl FnOnce(&mut Self)) -> Vec<Span> {
        self.asked.is_together = is_together;
        ask(self);
        std::mem::take(&mut self.asked.personal)
    }

    /// Notes the use of a local name, and refuses one character's result where each one's is meant.
    pub(super) fn check_result_use(&mut self, name: &Name) {
        if !self.asked.is_together || !self.asked.results.contains(&name.key) {
            return;
        }
        self.asked.uses_result = true;
        if self.home.is_some() {
            let written = self.quote(name.span);
            let message = format!("{written} is only the first character's, and not each one's");
            let help = "Count what the roll leaves, as in `count(party, has CONDITION)`. To count \
                        results, drop `--together` and ask for `'count(party, CHECK(…) == VALUE)'` \
                        in place of the check.";
            self.error(name.span, message, help);
        }
    }

    /// In a question, advice to test the result, if that is a value of a scale or choice.
    pub(super) fn result_advice(&self) -> Option<String> {
        let Some(Local::Value { typed: Typed { ty, .. }, .. }) = self.locals.get("result") else {
            return None;
        };
        let example = self.vocabulary().set(ty.kind)?.names().last()?;
        let values = self.vocabulary().choices(ty);
        Some(format!("Test the result, as in `result == {example}`. It can be {values}."))
    }

    /// Gives the value of each thing counted.
    pub fn typed_questions(&mut self, counting: Counting) {
        let Counting { names, expressions, as_written, has_waited, given } = counting;
        let width = self.function.parameters.len() - usize::from(has_waited);
        // A text table gives its results a second time, as its rows spell them.
        let first = if as_written { width - names.len() } else { 0 };
        let mut answers = self.parameter_pieces(first..first + names.len());
        self.bind_results(names, 0);
        if has_waited {
            answers = self.parameter_pieces(width..width + 1);
            if !self.program.variables.contains_key("waited") {
                let ty = Type::new(Kind::Time, Band::between(0, limits::LATEST));
                let typed = Typed::new(Register(width as u32), Type { optional: true, ..ty });
                self.locals.bind("waited", Local::Value { typed, pool: None });
            }
        }
        let unmet = given.map(|span| self.typed_test(span, "`--given`"));
        let start = self.here();
        if !expressions.is_empty() {
            answers = expressions.iter().map(|&span| self.typed_question(span).piece()).collect();
        }
        self.check_pure_since(start, "What is counted");
        answers.extend(unmet.map(|_| Piece { value: 1.into(), kind: Kind::Flag }));
        self.give_pieces(&answers);
        if let Some(unmet) = unmet {
            self.land([unmet]);
            self.give(vec![NONE.into(); answers.len()], Span::default());
        }
    }

    /// Gives the longest time to wait, and then its own parameters.
    pub fn typed_time_limit(&mut self, span: Span) {
        let errors = self.report.errors();
        let seconds = self.typed_constant(span, Kind::Time);
        let seconds = seconds.filter(|seconds| (0..limits::LATEST).contains(seconds));
        if seconds.is_none() && self.report.errors() == errors {
            self.error(span, "`--within` needs a fixed length of time", "Write it like `60 days`.");
        }
        let mut all = vec![Piece { value: seconds.unwrap_or(0).into(), kind: Kind::Time }];
        all.extend(self.parameter_pieces(0..self.function.parameters.len()));
        self.give_pieces(&all);
    }

    /// Takes the longest time to wait and the call's results. Lets time pass until the test holds,
    /// and gives those results and that time, or `none`.
    pub fn typed_until(&mut self, names: &[String], test: Span) {
        use Operator::*;
        let (span, within) = (Span::default(), Operand::from(Register(0)));
        let results = self.parameter_pieces(1..self.function.parameters.len());
        let give = |body: &mut Self, value: Operand| {
            body.give_pieces(&[&results[..], &[Piece { value, kind: Kind::Time }]].concat());
        };
        self.bind_results(names, 1);
        let left = self.copy(within, span);
        // Every turn takes a step, so the limit on steps comes before the last turn.
        self.repeated((limits::STEPS + 1).into(), span, |body| {
            let start = body.here();
            let unmet = body.typed_test(test, "`--until`");
            body.check_steady_since(start, test);
            let waited = body.plain(within, Subtract, left.into());
            // These change nothing, but tell the optimiser where the time lies.
            let waited = body.plain(waited, Min, within);
            let waited = body.plain(waited, Max, 0.into());
            give(body, waited);
            body.land([unmet]);
            let goes_on = body.branch(left, Equal, 0, span);
            give(body, NONE.into());
            body.land([goes_on]);
            body.each(Company::Nobody, span, |body| body.pass_to_next_moment(left));
        });
        give(self, NONE.into());
    }

    fn parameter_pieces(&self, places: std::ops::Range<usize>) -> Vec<Piece> {
        let kinds = &self.function.parameters;
        places.map(|at| Piece { value: Register(at as u32).into(), kind: kinds[at] }).collect()
    }

    fn give_pieces(&mut self, pieces: &[Piece]) {
        self.function.results = pieces.iter().map(|piece| piece.kind).collect();
        self.give(Vec::from_iter(pieces.iter().map(|piece| piece.value)), Span::default());
    }

    /// Names the results, which are the parameters from `first` on.
    fn bind_results(&mut self, names: &[String], first: usize) {
        let mut fields = Vec::new();
        for (name, at) in names.iter().zip(first..) {
            let ty = self.vocabulary().whole(self.function.parameters[at]);
            let ty = Type { optional: names.len() == 1, ..ty };
            fields.push((name.clone(), Typed::new(Register(at as u32), ty)));
        }
        let before = self.locals.count();
        let value = |typed: &Typed| Local::Value { typed: typed.clone(), pool: None };
        match &fields[..] {
            [] => {}
            [(name, only)] if name.is_empty() => self.locals.bind("result", value(only)),
            _ => {
                for (name, typed) in &fields {
                    if !self.program.variables.contains_key(&name_key(name)) {
                        self.locals.bind(&name_key(name), value(typed));
                    }
                }
                self.locals.bind("result", Local::Record(fields));
            }
        }
        self.asked.results = self.locals.names().skip(before).map(String::from).collect();
    }

    /// An expression that is `none` wherever it needs something absent.
    fn typed_question(&mut self, span: Span) -> Typed {
        let (start, to) = (self.here(), self.copy(NONE, span));
        self.absent = Some(Vec::new());
        let answer = self
            .parsed(span, syntax::expression)
            .map_or_else(Typed::unknown, |expr| self.unrolled(&expr, None));
        self.emit(Node::Copy { to, from: answer.operand }, span);
        let absent = self.absent.take().unwrap_or_default();
        self.land(absent);
        if std::mem::take(&mut self.asked.uses_result)
            || self.asked.is_together && needs_actor(&self.function, start, self.program)
        {
            self.asked.personal.push(span);
        }
        Typed::new(to, answer.ty)
    }

    /// Goes on if it holds, and else to where the returned node is landed.
    fn typed_test(&mut self, span: Span, what: &str) -> NodeId {
        let start = self.here();
        let answer = self.typed_question(span);
        let key = name_key(self.sources.text(span).trim());
        let advice = match self.locals.get("result") {
            _ if self.vocabulary().named(answer.kind(), &key).is_none() => None,
            Some(Local::Value { typed, .. }) if typed.kind() == answer.kind() => {
                Some(format!("Write `result == {key}`."))
            }
            _ => field_advice(self.program, &key),
        };
        let holds = match advice {
            Some(help) => {
                self.error(span, format!("{} is a value, and not a test", self.quote(span)), help)
            }
            None => self.expect_kind(answer, Kind::Flag, span),
        };
        self.check_pure_since(start, what);
        self.branch(holds.operand, Operator::Equal, 1, span)
    }

    fn check_pure_since(&mut self, start: NodeId, what: &str) {
        let nodes = self.function.nodes[start.index()..].to_vec();
        let spans = self.function.spans[start.index()..].to_vec();
        let part = Function { nodes, spans, ..Function::default() };
        if let Some(problem) = check_pure(&part, what, self.program) {
            let help = "Roll in the check or rule, and count its result or what it leaves behind.";
            self.report.add(problem.help(help));
        }
    }

    /// A test is tried only when something falls due, so it must not change in between.
    fn check_steady_since(&mut self, start: NodeId, test: Span) {
        let (program, own) = (self.program, &self.function.nodes[start.index()..]);
        let called = program.reachable_from_any(own.iter().flat_map(|it| program.callees(it)));
        let mut nodes = own.iter().chain(called.iter().flat_map(|&id| &program.function(id).nodes));
        let running = nodes.find_map(|node| match node.describe().access {
            Access::ReadsVariable(variable) if variable == program.clock => Some("now"),
            Access::ReadsHeld { slot: Some(Slot::REMAINING), .. } => Some("remaining"),
            _ => None,
        });
        if let Some(word) = running {
            self.error(
                test,
                format!("`--until` cannot depend on `{word}`, which changes every second"),
                "Test a condition or a stat. To stop at a set time, give `--within`.",
            );
        }
    }
}
