//! A campaign: characters, a clock and rules, and the commands that change them.
//!
//! There is no I/O here. A `Ledger` keeps everything by name, so it outlives any change of rules;
//! for each command it is woken into the machine's slots and then written back. One parser and one
//! executor serve every interface, and a command that fails changes nothing.

mod action;
mod cast;
mod command;
mod completion;
mod dice;
mod entry;
mod forecast;
mod ledger;
mod patch;
mod reply;
mod rolling;
mod rulebook;
mod scene;
mod stage;
mod status;
#[allow(clippy::disallowed_methods)]
pub(crate) mod store;
mod table;
mod typing;
mod usage;
mod waiting;

pub use action::Action;
pub use command::{Command, Request};
pub use dice::Players;
pub use entry::{Entry as LogEntry, Happening, Mark, clock_words};
pub use forecast::Forecast;
pub use reply::{Amended, CharacterRoll, Reply};
pub use status::{CharacterStatus, Due, Status};
pub use usage::{USAGES, Usage};

pub(crate) use completion::complete;
pub(crate) use dice::DiceRecord;
pub(crate) use forecast::games;
pub(crate) use ledger::{Edition, Ledger};
pub(crate) use patch::Patch;
pub(crate) use rulebook::{Rulebook, change_rules};
pub(crate) use stage::{Performed, Stage};
