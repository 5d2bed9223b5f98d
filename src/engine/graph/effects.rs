//! What a function may do besides giving a result.

/// A set of the effects below.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Effects(u8);

impl Effects {
    pub const ROLLS: Effects = Effects(1);
    pub const CHANGES: Effects = Effects(2);
    pub const SAYS: Effects = Effects(4);
    pub const WAITS: Effects = Effects(8);

    pub const fn and(self, other: Effects) -> Effects {
        Effects(self.0 | other.0)
    }

    #[inline(always)]
    pub fn any_of(self, other: Effects) -> bool {
        self.0 & other.0 != 0
    }
}
