//! A compiled program, and the one machine that runs it.

pub mod dice;
pub mod eval;
pub mod graph;
// A case that a wildcard let through would give wrong odds.
#[deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]
pub mod optimize;
