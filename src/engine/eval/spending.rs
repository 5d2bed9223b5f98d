//! Spending from the limit on steps, and throwing dice, for the inner loop and the whole machine.

use crate::base::diagnostic::Diagnostic;
use crate::base::limits;
use crate::base::words::grouped;
use crate::engine::dice::{Roller, Throw};
use crate::engine::graph::steps;

/// Boxed, so that the result of a step that succeeds stays small.
pub type Fault = Box<Diagnostic>;

#[cold]
pub fn too_many_steps() -> Fault {
    let message =
        format!("This takes more than {} steps, which is the limit", grouped(limits::STEPS));
    Box::new(
        Diagnostic::error(message)
            .help("Look for a very long `repeat`, or a short timer that keeps renewing."),
    )
}

#[inline(always)]
pub(super) fn spend(steps_left: &mut i64, steps: usize) -> Result<(), Fault> {
    *steps_left -= steps as i64;
    if *steps_left < 0 { Err(too_many_steps()) } else { Ok(()) }
}

/// Pays for a throw and makes it. `faces` is sure to be filled only if it `keeps_faces`.
#[inline(always)]
pub(super) fn throw(
    throw: &Throw,
    keeps_faces: bool,
    faces: &mut Vec<i64>,
    steps_left: &mut i64,
    roller: &mut impl Roller,
) -> Result<i64, Fault> {
    spend(steps_left, steps::of_throw(throw.dice))?;
    if keeps_faces { roller.throw(throw, faces) } else { roller.total(throw, faces) }
}
