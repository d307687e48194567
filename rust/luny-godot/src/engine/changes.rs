//! When the tree may change, and the changes that have to wait.
//!
//! Godot refuses to add a child while the parent is entering or leaving, and to change a body in a physics
//! callback, but has no way to ask. So changes are immediate only where Luny itself was called from a known
//! place, and no code of the game lies in between.

use std::cell::{Cell, RefCell};

use godot::prelude::*;

use super::GodotEngine;

/// Waiting changes that cause further ones are cut off after this many, beyond [`FOLLOWERS`] for each.
const LONGEST_CHAIN: usize = 10_000;
const FOLLOWERS: usize = 8;

pub(super) type Change = Box<dyn FnOnce(&GodotEngine)>;

#[derive(Default)]
pub(super) struct Changes {
    waiting: RefCell<Vec<Change>>,
    is_flush_due: Cell<bool>,
    is_open: Cell<bool>,
    is_notifying: Cell<bool>,
}

/// Gives a flag a value until it is dropped.
pub(crate) struct Scope<'a>(&'a Cell<bool>, bool);

impl<'a> Scope<'a> {
    #[inline(always)]
    pub(crate) fn new(flag: &'a Cell<bool>, value: bool) -> Self {
        Self(flag, flag.replace(value))
    }
}

impl Drop for Scope<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        self.0.set(self.1);
    }
}

impl GodotEngine {
    /// Runs `work` where the tree is known to be at rest.
    pub(crate) fn opened<T>(&self, work: impl FnOnce() -> T) -> T {
        self.crossing(true, work)
    }

    /// Runs `work` that the game's code called for, or that calls the game's code.
    #[inline(always)]
    pub(crate) fn closed<T>(&self, work: impl FnOnce() -> T) -> T {
        self.crossing(false, work)
    }

    /// Runs `work` inside a notification or a signal, whose sender must outlive it.
    pub(crate) fn notified<T>(&self, work: impl FnOnce() -> T) -> T {
        let _scope = Scope::new(&self.changes.is_notifying, true);
        self.crossing(self.changes.is_open.get(), work)
    }

    #[inline(always)]
    fn crossing<T>(&self, is_open: bool, work: impl FnOnce() -> T) -> T {
        let _scope = Scope::new(&self.changes.is_open, is_open);
        self.touch();
        let outcome = work();
        self.touch();
        outcome
    }

    /// Like [`closed`](Self::closed) until it is dropped, for a caller who tells the change log what it did.
    #[inline(always)]
    pub(super) fn forbid_changes(&self) -> Scope<'_> {
        Scope::new(&self.changes.is_open, false)
    }

    /// Whether only Luny is on the stack: none of the game's code, and no notification or signal.
    #[inline]
    pub(super) fn is_at_rest(&self) -> bool {
        self.changes.is_open.get() && !self.is_notifying()
    }

    pub(super) fn is_notifying(&self) -> bool {
        self.changes.is_notifying.get()
    }

    /// Whether the tree allows a change now, and none is waiting.
    pub(super) fn may_change(&self) -> bool {
        self.changes.is_open.get() && self.changes.waiting.borrow().is_empty()
    }

    /// Makes a change now if it may, else before the next phase.
    pub(super) fn change(&self, change: impl FnOnce(&GodotEngine) + 'static) {
        if self.may_change() {
            self.opened(|| change(self));
        } else {
            self.change_later(change);
        }
    }

    pub(super) fn change_later(&self, change: impl FnOnce(&GodotEngine) + 'static) {
        self.touch();
        self.changes.waiting.borrow_mut().push(Box::new(change));
        if !self.changes.is_flush_due.replace(true) {
            let flush = |_: &[&Variant]| {
                if let Some(engine) = Self::current() {
                    engine.flush_changes();
                }
            };
            Callable::from_fn("Luny's waiting changes", flush).call_deferred(&[]);
        }
    }

    /// Makes the waiting changes in order, and those that they cause.
    pub(crate) fn flush_changes(&self) {
        let mut allowance = LONGEST_CHAIN + FOLLOWERS * self.changes.waiting.borrow().len();
        loop {
            let batch = self.changes.waiting.take();
            if batch.is_empty() {
                break;
            }
            let Some(left) = allowance.checked_sub(batch.len()) else {
                tracing::error!(
                    "a chain of {LONGEST_CHAIN} spawns, Enable or Disable, each caused by the one before, is cut off"
                );
                break;
            };
            allowance = left;
            batch.into_iter().for_each(|change| self.opened(|| change(self)));
        }
        self.changes.is_flush_due.set(false);
    }

    pub(super) fn drop_changes(&self) {
        drop(self.changes.waiting.take());
    }
}
