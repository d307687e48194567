//! Work that other threads leave for the main one.

use parking_lot::Mutex;

use super::Runtime;

type Work = Box<dyn FnOnce(&Runtime) + Send>;

static WAITING: Mutex<Vec<Work>> = Mutex::new(Vec::new());

/// Has `work` done before the next phase.
pub(crate) fn post(work: impl FnOnce(&Runtime) + Send + 'static) {
    WAITING.lock().push(Box::new(work));
}

pub(super) fn deliver(runtime: &Runtime) {
    let waiting = std::mem::take(&mut *WAITING.lock());
    for work in waiting {
        work(runtime);
    }
}
