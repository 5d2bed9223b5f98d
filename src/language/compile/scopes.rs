//! Scopes, and narrowing a local's band by the tests that have passed.

use super::body::Body;
use super::locals::Local;
use crate::base::band::Band;
use crate::engine::graph::{Kind, Operator};
use crate::language::syntax::ast::{Expr, ExprKind};

impl Body<'_> {
    /// Forgets the names bound, and the facts learnt, inside `inner`.
    pub(super) fn scoped<T>(&mut self, inner: impl FnOnce(&mut Self) -> T) -> T {
        let mark = self.locals.count();
        let result = inner(self);
        self.locals.unbind_after(mark);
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
        // Keep the old band if the new one is empty (unreachable code is still checked), or has so
        // many intervals that it would slow compiling.
        if !typed.ty.band.is_empty() && typed.ty.band.intervals().len() <= 64 {
            self.locals.bind(&name.key, Local::Value { typed, pool });
        }
    }
}
