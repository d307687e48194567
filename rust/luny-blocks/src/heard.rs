//! Keeps the sender and the values of what ended a wait, for the tasks after it.
//!
//! Those run in a later frame than the event, so they cannot have them from its scope.

use std::cell::OnceCell;
use std::rc::Rc;

use luny_core::{List, ObjectId, Value};
use luny_script::{Linker, Routine, Run, Slot};
use rustc_hash::FxHashMap;

/// What a routine's latest wait heard, as a list of the sender and the values. It has a slot only if a task reads it.
type Latest = Rc<OnceCell<Slot>>;

#[derive(Default)]
struct ByRoutine(FxHashMap<Routine, Latest>);

fn latest(linker: &mut Linker, routine: Routine) -> Latest {
    linker.notes::<ByRoutine>().0.entry(routine).or_default().clone()
}

/// The part of one wait.
#[derive(Clone)]
pub(crate) struct Keeper {
    pending: Slot,
    latest: Latest,
}

impl Keeper {
    pub fn link(linker: &mut Linker) -> Self {
        let routine = linker.task_owner();
        Self { pending: linker.slot("heard"), latest: latest(linker, routine) }
    }

    /// In the scope of the event or signal.
    pub fn keep(&self, run: &Run) {
        if self.latest.get().is_some() {
            let scope = run.scope();
            let all = [scope.other.into()].into_iter().chain(scope.arguments.iter().cloned());
            self.pending.set(run, List::new(all.collect()).map_or(Value::Null, Value::List));
        }
    }

    /// When the wait succeeds. Another wait may have heard something in the same frame.
    pub fn hand_on(&self, run: &Run) {
        if let Some(latest) = self.latest.get() {
            latest.set(run, self.pending.get(run));
            self.forget(run);
        }
    }

    pub fn forget(&self, run: &Run) {
        self.pending.set(run, Value::Null);
    }
}

/// Where one use of `Event.Value` or `Other` reads.
#[derive(Clone, Copy)]
pub(crate) struct Heard(Option<Slot>);

impl Heard {
    pub fn link(linker: &mut Linker) -> Self {
        let routine = linker.enclosing_task_owner();
        Self(routine.map(|routine| *latest(linker, routine).get_or_init(|| linker.slot("latest heard"))))
    }

    fn item(self, run: &Run, index: usize) -> Option<Value> {
        if let Value::List(all) = self.0?.get(run) { all.get(index) } else { None }
    }

    /// A task that an event interrupts has its `Finally` in that event's scope, which therefore comes first.
    #[inline]
    pub fn argument(self, run: &Run, index: usize) -> Option<Value> {
        run.scope().arguments.get(index).cloned().or_else(|| self.item(run, index.saturating_add(1)))
    }

    #[inline]
    pub fn other(self, run: &Run) -> Option<ObjectId> {
        run.scope().other.or_else(|| self.item(run, 0)?.as_object())
    }
}
