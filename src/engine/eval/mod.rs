//! The machine that runs the graph. What each node means is written here and nowhere else.
//!
//! Its state is plain integer slots, cheap to copy and compare. Dice come from a `Roller`, and the
//! explanation goes to an [`Observer`], which costs nothing when nobody watches. A run that passes
//! a limit stops with an error.

mod answers;
mod bonus;
mod characters;
mod decks;
mod faults;
mod held;
mod lanes;
mod local;
#[deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]
mod machine;
mod operations;
mod queries;
mod spending;
mod state;
mod trace;
mod watching;
mod world;

pub use answers::Query;
pub use lanes::{LANES, Lanes};
pub use machine::{Frame, Machine};
pub use spending::{Fault, too_many_steps};
pub use state::{HeldQuery, State};
pub use trace::{Event, HeldSnapshot, LeftOut, Observer, Silent, Step, Trace};
pub use world::{Held, World};
