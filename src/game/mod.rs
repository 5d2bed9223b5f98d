//! The library's front door: load rules once, then roll, decide or test with them.
//!
//! A call that fails leaves a [`Game`] as it was.

mod account;
mod asked;
mod asking;
mod call;
mod decision;
mod effect;
mod explanation;
mod lookup;
pub mod outline;
mod roll;
mod rules;
mod script;
mod sheet;
mod testing;
mod throws;
pub(crate) mod unused;
pub(crate) mod variant;

pub use account::Account;
pub use asked::Asked;
pub use call::{Call, Character};
pub use decision::Decision;
pub use effect::Line;
pub use explanation::Explained;
pub use roll::{Game, Roll, Rolled};
pub use rules::Rules;
pub use sheet::{Holding, NamedSheet, Sheet};
pub use testing::{TestResult, lint, test};

pub(crate) use explanation::Wording;
pub(crate) use lookup::source_declarations;
pub(crate) use script::{Prepared, Scripts};
pub(crate) use testing::compile_tests;
#[cfg(feature = "campaign")]
pub(crate) use {
    account::{Finding, Summary, outcome_words, public_part},
    call::split_values,
    effect::{Effect, with_full_stop},
};
