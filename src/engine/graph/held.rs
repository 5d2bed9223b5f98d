//! How nodes refer to the conditions that a character holds.

use super::{ConditionId, Operand, Piece};

/// Names held conditions: those of one character whose given `per` fields match.
#[derive(Clone, Debug)]
pub struct Instance {
    pub condition: ConditionId,
    /// The holder, if it may not be the one who is acting.
    pub holder: Option<Operand>,
    pub keys: Box<[(Slot, Piece)]>,
}

/// A slot of a held condition.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Slot(pub u32);

impl Slot {
    /// Seconds left.
    pub const REMAINING: Slot = Slot(0);
    /// A [`Phase`].
    pub const PHASE: Slot = Slot(1);
    /// The seconds that `renew for` asked for.
    pub const RENEWAL: Slot = Slot(2);

    pub const fn field(index: usize) -> Slot {
        Slot(index as u32 + 3)
    }

    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// Whether a held condition's handler is running, and what it has asked for when it ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Idle,
    Running,
    Replace,
    Renew,
    RenewFor,
    Lose,
    /// Its `on loss` is running: the fields can be read, but it is no longer held.
    Ending,
}

impl From<Phase> for Operand {
    fn from(phase: Phase) -> Self {
        Operand::Constant(phase as i64)
    }
}

/// What happened to a condition.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Change {
    /// It took hold.
    Gained,
    /// It is gained while held, and its policy is about to run.
    Repeated,
    /// The held one stays as it was.
    Kept,
    /// A new one is about to take its place.
    Replaced,
    /// Its timer started again.
    Renewed,
    /// Its time is up, and its handler is about to run.
    Due,
    /// It ran out.
    Expired,
    /// It was ended.
    Lost,
}
