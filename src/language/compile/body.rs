//! The state of one function while its nodes are being emitted.

use super::locals::Locals;
use super::questions::Asked;
use super::value::Typed;
use crate::base::diagnostic::Diagnostic;
use crate::base::source::{Sources, Span};
use crate::base::words::clipped;
use crate::engine::graph::*;
use crate::language::check::Report;
use crate::language::check::bands::Resolver;
use crate::language::syntax::ast::Moment;

/// A function's cost in steps grows by one for this many nodes, so that no step is long.
const NODES_PER_STEP: usize = 16;

/// What the compiler of any function's body needs.
pub struct Context<'a> {
    pub program: &'a Program,
    pub sources: &'a Sources,
    pub heap: &'a mut Heap,
    pub report: &'a mut Report,
}

/// The condition whose `shown`, `gives` or handler is being compiled. Its keys are the first
/// parameters.
#[derive(Clone, Copy)]
pub(super) struct OwnCondition {
    pub condition: ConditionId,
    pub moment: Option<Moment>,
}

pub struct Body<'a> {
    pub(super) program: &'a Program,
    pub(super) sources: &'a Sources,
    pub(super) heap: &'a mut Heap,
    pub(super) report: &'a mut Report,
    pub(super) function: Function,
    pub(super) next_register: Register,
    pub(super) locals: Locals,
    /// What `result` must give.
    pub(super) results: &'a [(String, Type)],
    /// What an override replaces.
    pub(super) original: Option<&'a Callable>,
    pub(super) calls_original: bool,
    pub(super) overrides: bool,
    /// The rows and keys of the deck that it draws from.
    pub(super) deck: Option<Deck>,
    pub(super) own: Option<OwnCondition>,
    /// Inside `each` or `as`, who was acting outside it.
    pub(super) home: Option<Register>,
    pub(super) in_test: bool,
    /// Whether its outermost block has been entered.
    pub(super) has_begun: bool,
    /// In a question, the jumps taken when a value is absent; elsewhere that is an error.
    pub(super) absent: Option<Vec<NodeId>>,
    /// In a question, what is known of the call that it follows.
    pub(super) asked: Asked,
}

impl<'a> Body<'a> {
    /// Starts on `function`, which has its name, role and parameters.
    pub fn new(context: Context<'a>, function: Function) -> Self {
        let Context { program, sources, heap, report } = context;
        let next_register = Register(function.parameters.len() as u32);
        Self {
            program,
            sources,
            heap,
            report,
            function: Function { registers: next_register.0, ..function },
            next_register,
            locals: Locals::default(),
            results: &[],
            original: None,
            calls_original: false,
            overrides: false,
            deck: None,
            own: None,
            home: None,
            in_test: false,
            has_begun: false,
            absent: None,
            asked: Asked::default(),
        }
    }

    pub fn finish(mut self) -> Function {
        self.attach_readings();
        let end = self.here();
        let reaches_end =
            |(at, node): (usize, &Node)| node.successors(NodeId(at as u32)).any(|next| next == end);
        if end == NodeId(0) || self.function.nodes.iter().enumerate().any(reaches_end) {
            self.give(
                self.function.results.iter().map(|_| NONE.into()).collect::<Vec<_>>(),
                self.function.span,
            );
        }
        if self.function.steps == 0 {
            self.function.steps = self.steps_since(NodeId(0));
        }
        self.function
    }

    pub(super) fn steps_since(&self, start: NodeId) -> u32 {
        (1 + (self.function.nodes.len() - start.index()) / NODES_PER_STEP) as u32
    }

    pub(super) fn vocabulary(&self) -> &'a Vocabulary {
        &self.program.vocabulary
    }

    pub(super) fn resolver(&mut self) -> Resolver<'_> {
        Resolver {
            vocabulary: &self.program.vocabulary,
            sources: self.sources,
            report: self.report,
        }
    }

    /// The source text of a span, short enough for a message.
    pub(super) fn quote(&self, span: Span) -> String {
        format!("`{}`", clipped(self.sources.text(span)))
    }

    pub(super) fn error(
        &mut self,
        span: Span,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> Typed {
        self.report.add(Diagnostic::error(message).at(span).help(help));
        Typed::unknown()
    }

    /// Takes what a fragment parser gave, reporting its mistake.
    pub(super) fn parsed<T>(
        &mut self,
        span: Span,
        parse: impl FnOnce(&str, Span) -> Result<T, Diagnostic>,
    ) -> Option<T> {
        parse(self.sources.text(span), span).map_err(|problem| self.report.add(problem)).ok()
    }

    pub(super) fn register(&mut self) -> Register {
        self.registers(1)
    }

    pub(super) fn registers(&mut self, count: usize) -> Register {
        let first = self.next_register;
        self.next_register = first.offset(count);
        self.function.registers = self.function.registers.max(self.next_register.0);
        first
    }

    pub(super) fn here(&self) -> NodeId {
        NodeId(self.function.nodes.len() as u32)
    }

    pub(super) fn emit(&mut self, node: Node, span: Span) -> NodeId {
        let id = self.here();
        self.function.nodes.push(node);
        self.function.spans.push(span);
        id
    }

    /// Emits a node that writes one new register.
    pub(super) fn produce(&mut self, span: Span, node: impl FnOnce(Register) -> Node) -> Register {
        let to = self.register();
        self.emit(node(to), span);
        to
    }

    pub(super) fn copy(&mut self, from: impl Into<Operand>, span: Span) -> Register {
        self.produce(span, |to| Node::Copy { to, from: from.into() })
    }

    pub(super) fn note(&mut self, note: Note, span: Span) {
        self.emit(Node::Note(Box::new(note)), span);
    }

    pub(super) fn give(&mut self, values: impl Into<Box<[Operand]>>, span: Span) {
        self.emit(Node::Return { values: values.into() }, span);
    }

    /// A jump whose target is set later by [`Body::land`].
    pub(super) fn jump(&mut self, span: Span) -> NodeId {
        self.emit(Node::Jump { to: NodeId(0) }, span)
    }

    /// Goes on if the comparison holds, and else to where the returned node is landed.
    pub(super) fn branch(
        &mut self,
        left: impl Into<Operand>,
        test: Operator,
        right: impl Into<Operand>,
        span: Span,
    ) -> NodeId {
        self.emit(
            Node::Branch { test, left: left.into(), right: right.into(), otherwise: NodeId(0) },
            span,
        )
    }

    /// Points jumps at the next node to be emitted.
    pub(super) fn land(&mut self, jumps: impl IntoIterator<Item = NodeId>) {
        let here = self.here();
        for jump in jumps {
            if let Some(target) = self.function.nodes[jump.index()].targets_mut().last_mut() {
                *target = here;
            }
        }
    }

    /// Emits `head`, then the body, then a jump back to `head`.
    pub(super) fn looped(&mut self, head: Node, span: Span, body: impl FnOnce(&mut Self)) {
        let head = self.emit(head, span);
        body(self);
        let cost = self.steps_since(head);
        match &mut self.function.nodes[head.index()] {
            Node::Repeat { steps, .. } => *steps = cost,
            Node::Each(each) => each.steps = cost,
            _ => {}
        }
        self.emit(Node::Jump { to: head }, span);
        self.land([head]);
    }

    pub(super) fn repeated(&mut self, times: Operand, span: Span, body: impl FnOnce(&mut Self)) {
        let left = self.copy(times, span);
        self.looped(Node::Repeat { left, steps: 1, exit: NodeId(0) }, span, body);
    }
}
