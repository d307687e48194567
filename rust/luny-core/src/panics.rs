//! Contains a panic in a user's code, so that it becomes one message and the game goes on.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};

thread_local! {
    static CATCHING: Cell<u32> = const { Cell::new(0) };
}

/// Runs `work` and returns the message of its panic, if it panics.
pub fn catch<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    CATCHING.set(CATCHING.get() + 1);
    let outcome = catch_unwind(AssertUnwindSafe(work));
    CATCHING.set(CATCHING.get() - 1);
    outcome.map_err(|payload| {
        let owned = payload.downcast_ref::<String>().map(String::as_str);
        owned.or(payload.downcast_ref::<&str>().copied()).unwrap_or("no message").to_owned()
    })
}

/// Whether a panic on this thread would be caught and reported by Luny. A panic hook stays silent then.
pub fn is_catching() -> bool {
    cfg!(panic = "unwind") && CATCHING.get() > 0
}
