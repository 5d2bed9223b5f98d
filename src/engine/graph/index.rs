//! Typed indices into the graph, and the operands that nodes read.

macro_rules! indices {
    ($($(#[$doc:meta])* $name:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $name(pub u32);

        impl $name {
            #[inline(always)]
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

indices! {
    /// A slot of the running function. The parameters come first.
    Register;
    /// A node of the same function.
    NodeId;
    FunctionId;
    ConditionId;
    VariableId;
    DeckId;
}

impl Register {
    #[inline(always)]
    pub fn offset(self, by: usize) -> Register {
        Register(self.0 + by as u32)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    Register(Register),
    Constant(i64),
}

impl Operand {
    /// Its value, in a function that has these registers.
    #[inline(always)]
    pub fn among(&self, registers: &[i64]) -> i64 {
        self.with(|register| registers[register.index()])
    }

    /// Its value, if `get` gives each register's.
    #[inline(always)]
    pub fn with(&self, get: impl FnOnce(Register) -> i64) -> i64 {
        match *self {
            Operand::Register(register) => get(register),
            Operand::Constant(value) => value,
        }
    }

    pub fn register(self) -> Option<Register> {
        if let Operand::Register(register) = self { Some(register) } else { None }
    }
}

impl From<Register> for Operand {
    fn from(register: Register) -> Self {
        Operand::Register(register)
    }
}

impl From<i64> for Operand {
    fn from(constant: i64) -> Self {
        Operand::Constant(constant)
    }
}
