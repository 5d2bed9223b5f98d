//! Exact odds.
//!
//! The program is trimmed to the question. Then the machine runs each state up to its next roll,
//! which is answered with every outcome at once. Equal states merge, each call's outcomes are kept
//! by what the call reads, and a stat that is only added to is counted in the weights, so that it
//! splits no states. A party's characters are taken one by one where they can be: see `factored`.
//! All of it is counted against a budget, so that too large a question is refused in seconds.

mod answer;
mod aspects;
mod budget;
#[deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]
mod calls;
mod chances;
mod denominator;
#[deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]
mod dependencies;
mod die;
mod diff;
mod distribution;
mod explorer;
mod factored;
mod given;
#[deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]
mod lockstep;
mod mixture;
mod outcome;
#[cfg(test)]
mod party_tests;
mod plan;
mod pools;
mod probability;
mod question;
mod reader;
mod relevant;
mod script;
mod sheets;
mod state;
mod sums;
mod sweep;
mod transcript;
mod witness;

pub use chances::{Chance, Odds};
pub use diff::{Difference, Shift};
pub use given::{Failed, Given, Portion};
pub use outcome::{OddsError, Outcome};
pub use question::Question;
pub use sweep::{Axis, Sweep};
pub use witness::Witness;

pub(crate) use budget::{Budget, OverBudget, SharedBudget};
pub(crate) use chances::{portion, shown_ratio};
pub(crate) use denominator::ratio;
pub(crate) use diff::shift_between;
pub(crate) use distribution::RollQuery;
pub(crate) use explorer::Explorer;
pub(crate) use factored::{Factored, Population, Transitions, drive, exact_ends};
pub(crate) use lockstep::{PausedRun, Weight};
pub(crate) use outcome::{Ranked, keep_met};
pub(crate) use plan::Plan;
pub(crate) use probability::Tally;
pub(crate) use reader::Detail;
pub(crate) use script::Script;
pub(crate) use state::{CallKey, End, Slots};
