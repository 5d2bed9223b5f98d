//! A compiled value, with what is known of it before it runs.

use crate::base::band::Band;
use crate::engine::graph::{Kind, NONE, Operand, Piece, Register, Type};

/// A compiled value: where it is, and what it can be.
#[derive(Clone, Debug)]
pub(super) struct Typed {
    pub operand: Operand,
    pub ty: Type,
    /// Made of dice and constants alone, so that the ends of its band do come up.
    pub exact: bool,
}

impl Typed {
    pub fn new(operand: impl Into<Operand>, ty: Type) -> Self {
        Self { operand: operand.into(), ty, exact: false }
    }

    pub fn constant(kind: Kind, value: i64) -> Self {
        Self { operand: value.into(), ty: Type::new(kind, Band::only(value)), exact: true }
    }

    pub fn none() -> Self {
        Self::new(NONE, Type { kind: Kind::Unknown, band: Band::default(), optional: true })
    }

    /// Stands in for something whose mistake has been reported.
    pub fn unknown() -> Self {
        Self::new(Register(0), Type::unknown())
    }

    pub fn kind(&self) -> Kind {
        self.ty.kind
    }

    pub fn piece(&self) -> Piece {
        Piece { value: self.operand, kind: self.kind() }
    }
}
