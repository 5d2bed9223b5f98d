//! Telling the caller how far a long question has got. Only work on the caller's thread is told.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

/// Is given how much is done, and of how much. The total is 0 if it is not known.
pub type Watcher = Rc<dyn Fn(u64, u64)>;

thread_local! {
    static WATCHER: RefCell<Option<Watcher>> = const { RefCell::new(None) };
    static LATEST: Cell<(u64, u64)> = const { Cell::new((0, 0)) };
}

/// Does `work`, and tells `watcher` of its progress.
#[cfg(any(feature = "wasm", test))]
pub fn watch<T>(watcher: &Watcher, work: impl FnOnce() -> T) -> T {
    let outer = WATCHER.replace(Some(watcher.clone()));
    LATEST.set((0, 0));
    let done = work();
    WATCHER.set(outer);
    done
}

pub fn report(done: u64, total: u64) {
    LATEST.set((done, total));
    if let Some(watcher) = WATCHER.with_borrow(Clone::clone) {
        watcher(done, total);
    }
}

/// Says that work of unknown size goes on. Within work of known size, it repeats that count.
#[cold]
pub fn step() {
    let (done, total) = LATEST.get();
    report(done + u64::from(total == 0), total);
}
