//! Threads that have stack enough for the deepest rules, and that leave memory to work in.

use std::num::NonZero;

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::base::diagnostic::Diagnostic;

/// Far more than a main thread has on Windows.
pub const STACK_BYTES: usize = 16 << 20;

/// Up to `wanted` threads, or as many as are allowed if that is 0. There are never more than cores.
pub fn pool(wanted: usize) -> Result<ThreadPool, Diagnostic> {
    let allowed = std::thread::available_parallelism()
        .map_or(1, NonZero::get)
        .min(crate::base::limits::THREADS);
    let count = if wanted == 0 { allowed } else { wanted.min(allowed) };
    let pool = ThreadPoolBuilder::new().num_threads(count).stack_size(STACK_BYTES).build();
    pool.map_err(|error| {
        Diagnostic::error(format!("No thread can be started: {error}"))
            .help("Close other programs, and try again.")
    })
}
