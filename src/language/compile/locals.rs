//! Parameters and `let` names, by scope, and what tests have shown about their values.

use rustc_hash::{FxHashMap, FxHashSet};

use super::body::{Body, Typed};
use super::dice::Pool;
use crate::base::band::Band;
use crate::engine::graph::{Kind, Operator, Parameter, Register};
use crate::language::syntax::ast::{Block, Expr, ExprKind, StatementKind};

#[derive(Clone, Debug)]
pub(super) enum Local {
    /// `pool` is set if it was given dice, whose faces can be read.
    Value { typed: Typed, pool: Option<usize> },
    /// Several named results.
    Record(Vec<(String, Typed)>),
}

#[derive(Default)]
pub(super) struct Locals {
    /// For each name, its meanings from the outermost scope inwards.
    bound: FxHashMap<String, Vec<Local>>,
    order: Vec<String>,
    /// Names that some `set` changes. Nothing is assumed about their values.
    changing: FxHashSet<String>,
    pub pools: Vec<Pool>,
}

impl Locals {
    pub fn get(&self, key: &str) -> Option<&Local> {
        self.bound.get(key)?.last()
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.order.iter().map(String::as_str)
    }

    pub fn bind(&mut self, key: &str, local: Local) {
        self.bound.entry(key.into()).or_default().push(local);
        self.order.push(key.into());
    }

    pub fn bind_parameters(&mut self, parameters: &[Parameter]) {
        for (index, parameter) in parameters.iter().enumerate() {
            let typed = Typed::new(Register(index as u32), parameter.ty.clone());
            self.bind(&parameter.key, Local::Value { typed, pool: None });
        }
    }

    pub fn is_changing(&self, key: &str) -> bool {
        self.changing.contains(key)
    }

    /// Notes the names that `set` changes anywhere in a body.
    pub fn find_changing(&mut self, block: &Block) {
        for statement in &block.statements {
            match &statement.kind {
                StatementKind::Set { target, .. } => {
                    self.changing.extend(target.word().map(|name| name.key.clone()))
                }
                StatementKind::If { arms, otherwise } => {
                    for block in arms.iter().map(|arm| &arm.1).chain(otherwise) {
                        self.find_changing(block);
                    }
                }
                StatementKind::When { arms, .. } => {
                    for (_, block) in arms {
                        self.find_changing(block);
                    }
                }
                StatementKind::Repeat(_, body) | StatementKind::Each { body, .. } => {
                    self.find_changing(body)
                }
                _ => {}
            }
        }
    }
}

impl Body<'_> {
    /// Forgets the names bound, and the facts learnt, inside `inner`.
    pub(super) fn scoped<T>(&mut self, inner: impl FnOnce(&mut Self) -> T) -> T {
        let mark = self.locals.order.len();
        let result = inner(self);
        for key in self.locals.order.drain(mark..) {
            self.locals.bound.get_mut(&key).and_then(Vec::pop);
        }
        result
    }

    /// Narrows the bands of locals, given that `test` came out as `holds`.
    pub(super) fn assume(&mut self, test: &Expr, holds: bool) {
        match &test.kind {
            ExprKind::Not(inner) => self.assume(inner, !holds),
            ExprKind::All(tests) if holds => {
                for test in tests {
                    self.assume(test, true);
                }
            }
            ExprKind::Any(tests) if !holds => {
                for test in tests {
                    self.assume(test, false);
                }
            }
            ExprKind::Compare(left, operator, right) => self.narrow(left, holds, |body, kind| {
                let constant = match &right.kind {
                    ExprKind::Number(number) => *number,
                    ExprKind::Name(name) => body.vocabulary().named(kind, &name.key)?,
                    _ => return None,
                };
                Some(Operator::accepted(*operator, constant))
            }),
            ExprKind::In(subject, bands) => {
                self.narrow(subject, holds, |body, kind| body.resolver().band(bands, kind))
            }
            _ => {}
        }
    }

    /// Narrows `subject`, if it is a local, to a band or to what is outside it.
    pub(super) fn narrow(
        &mut self,
        subject: &Expr,
        inside: bool,
        band: impl FnOnce(&mut Self, Kind) -> Option<Band>,
    ) {
        let Some(name) = subject.word() else { return };
        if self.locals.is_changing(&name.key) {
            return;
        }
        let Some(Local::Value { mut typed, pool }) = self.locals.get(&name.key).cloned() else {
            return;
        };
        if !typed.kind().has_bands() || self.vocabulary().named(typed.kind(), &name.key).is_some() {
            return;
        }
        let Some(band) = band(self, typed.kind()) else { return };
        typed.ty.band =
            if inside { typed.ty.band.intersect(&band) } else { typed.ty.band.without(&band) };
        // Code that cannot be reached is checked as if it could, and a riddled band only costs
        // time.
        if !typed.ty.band.is_empty() && typed.ty.band.intervals().len() <= 64 {
            self.locals.bind(&name.key, Local::Value { typed, pool });
        }
    }
}
