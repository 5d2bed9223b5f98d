//! Threads that have stack enough for the deepest rules, and that leave memory to work in.

use std::num::NonZero;

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::base::diagnostic::Diagnostic;

/// Far more than a main thread has on Windows. `.cargo/config.toml` gives WebAssembly as much.
pub const STACK_BYTES: usize = 16 << 20;

/// Where parallel iterators run. In WebAssembly, which has no threads, that is the caller's.
pub struct Pool(Option<ThreadPool>);

impl Pool {
    pub fn install<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        match &self.0 {
            Some(threads) => threads.install(work),
            None => work(),
        }
    }
}

/// Up to `wanted` threads, or as many as are allowed if that is 0. There are never more than cores.
pub fn pool(wanted: usize) -> Result<Pool, Diagnostic> {
    if cfg!(target_family = "wasm") {
        return Ok(Pool(None));
    }
    let allowed = std::thread::available_parallelism()
        .map_or(1, NonZero::get)
        .min(crate::base::limits::THREADS);
    let count = if wanted == 0 { allowed } else { wanted.min(allowed) };
    let pool = ThreadPoolBuilder::new().num_threads(count).stack_size(STACK_BYTES).build();
    pool.map(|threads| Pool(Some(threads))).map_err(|error| {
        Diagnostic::error(format!("No thread can be started: {error}"))
            .help("Close other programs, and try again.")
    })
}
