//! Work and memory, counted and not timed, so that whether a question is answered never depends on
//! the machine.

use crate::base::progress;

/// Progress is told each time that 2 to this power of work is spent.
const STEP_BITS: u32 = 25;

// So an amount that saturates a 32-bit `usize` is refused, as its true value would be.
const _: () = assert!(Budget::USUAL.work < u32::MAX as i64);

/// The question is too large.
#[derive(Debug)]
pub struct OverBudget;

/// The result of work that may pass the budget.
pub type Within<T> = Result<T, OverBudget>;

/// An amount of work or memory. It saturates, since a `usize` may have only 32 bits.
pub fn product<const N: usize>(factors: [usize; N]) -> usize {
    factors.into_iter().fold(1, usize::saturating_mul)
}

#[derive(Clone, Copy, Debug)]
pub struct Budget {
    /// In units of about a nanosecond.
    pub work: i64,
    pub bytes: i64,
}

/// The work that all the cells of some sweeps have between them: twice that of one question.
pub struct SharedBudget {
    pub(super) work: i64,
    /// How many sweeps have yet to start.
    pub(super) sweeps: usize,
}

impl SharedBudget {
    pub fn new(sweeps: usize) -> Self {
        Self { work: 2 * Budget::USUAL.work, sweeps }
    }
}

impl Budget {
    /// For one question: a few seconds, and a few hundred megabytes.
    #[cfg(not(fuzzing))]
    pub const USUAL: Budget = Budget { work: 4_000_000_000, bytes: 400 << 20 };
    /// A fuzzer needs many quick runs.
    #[cfg(fuzzing)]
    pub const USUAL: Budget = Budget { work: 10_000_000, bytes: 20 << 20 };

    pub fn spend(&mut self, work: usize) -> Within<()> {
        let before = self.work;
        self.work = self.work.saturating_sub((work as u64).min(1 << 60) as i64);
        if before >> STEP_BITS != self.work >> STEP_BITS {
            progress::step();
        }
        if self.work < 0 { Err(OverBudget) } else { Ok(()) }
    }

    /// Counts memory that stays in use.
    pub fn hold(&mut self, bytes: usize) -> Within<()> {
        self.allow(bytes)?;
        self.bytes -= bytes as i64;
        Ok(())
    }

    /// Checks that there is room for memory that is soon given back.
    pub fn allow(&self, bytes: usize) -> Within<()> {
        if bytes as u64 > self.bytes.max(0) as u64 { Err(OverBudget) } else { Ok(()) }
    }

    /// Counts `operations` on numbers of `bits`, of which `kept` are in memory at once.
    pub fn arithmetic(&mut self, operations: usize, kept: usize, bits: usize) -> Within<()> {
        self.allow(kept.saturating_mul(48 + bits / 8))?;
        self.spend(operations.saturating_mul(20 + bits / 48))
    }
}
