//! A compiled program, and the one machine that runs it.

pub mod dice;
pub mod eval;
pub mod graph;
pub mod optimize;
