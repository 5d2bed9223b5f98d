//! Exact odds.
//!
//! The program is trimmed to the question. Then the machine runs each state up to its next roll,
//! which is answered with every outcome at once. Equal states merge, each call's outcomes are kept
//! by what the call reads, and a stat that is only added to rides along in the weights. All of it
//! is counted against a budget, so that a question that is too large is refused in seconds.

mod answer;
mod aspects;
mod budget;
#[deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]
mod calls;
mod chances;
mod denominator;
mod diff;
mod explorer;
#[deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]
mod footprint;
#[deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]
mod liveness;
mod mass;
mod outcome;
#[cfg(test)]
mod party_tests;
#[deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]
mod pause;
mod plan;
mod pools;
mod reader;
mod relevant;
mod script;
mod spread;
mod state;
mod sums;
mod sweep;
mod transcript;
mod witness;

pub use chances::{Chance, Odds};
pub use diff::{Difference, Shift};
pub use outcome::{OddsError, Outcome};
pub use script::Question;
pub use sweep::{Axis, Sweep};
pub use witness::Witness;

pub(crate) use budget::{Budget, OverBudget};
pub(crate) use denominator::ratio;
pub(crate) use explorer::Explorer;
pub(crate) use mass::Tally;
pub(crate) use outcome::Ranked;
pub(crate) use pause::{Pause, Weight};
pub(crate) use plan::Plan;
pub(crate) use reader::Detail;
pub(crate) use script::Script;
pub(crate) use spread::Asked;
pub(crate) use state::{CallKey, Slots};
