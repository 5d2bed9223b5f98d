//! What can be known before any body is compiled: which parts load, which declaration each name
//! stands for, what types and bands mean, and whether a table covers its keys.
//!
//! Every check reports to one [`Report`] and carries on, so that one run finds all the independent
//! mistakes; a mistake's consequences are not reported again.

pub mod bands;
pub mod coverage;
mod find;
pub mod games;
mod left_out;
pub mod load;
pub mod namespaces;
pub mod record;
mod report;
mod selection;

pub use report::Report;
