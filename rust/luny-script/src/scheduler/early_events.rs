//! Keeps the events for a spawn that waits to enter the tree, so that it hears what one that entered at once would.

use std::rc::{Rc, Weak};

use luny_ir::Outcome;

use super::delivery::WORK_OF_QUEUING;
use crate::state::{Flags, Game, Instance, Message, Notice};

impl Instance {
    pub(super) fn is_expected(&self) -> bool {
        !self.has(Flags::AWAKE | Flags::DOOMED | Flags::DESTROYED)
            && self.rare.get().is_some_and(|rare| rare.early_events.borrow().is_some())
    }
}

fn still_expected(instance: &Weak<Instance>) -> Option<Rc<Instance>> {
    instance.upgrade().filter(|instance| instance.is_expected())
}

impl Game {
    pub(super) fn expect(&self, instance: &Rc<Instance>) {
        if instance.has(Flags::AWAKE) || instance.is_expected() {
            return;
        }
        instance.rare().early_events.replace(Some(Vec::new()));
        let mut expected = self.pending.expected.borrow_mut();
        // Tidying only before the list grows keeps spawning cheap.
        if expected.len() == expected.capacity() {
            expected.retain(|other| still_expected(other).is_some());
            let length = expected.len();
            expected.reserve(length);
        }
        expected.push(Rc::downgrade(instance));
    }

    /// Keeps `message` if `instance` is expected and would hear it, and returns whether it did.
    pub(super) fn keep_event(&self, instance: &Instance, message: &Message) -> bool {
        let is_kept = instance.is_expected() && Self::hears(&instance.program, &message.event);
        if is_kept {
            instance.rare().early_events.borrow_mut().get_or_insert_default().push(message.clone());
        }
        is_kept
    }

    /// The same within the budget of the handler that sends it, if there is one.
    pub(super) fn send_early(&self, instance: &Instance, message: &Message) -> Outcome {
        if self.keep_event(instance, message) && self.budget.depth.get() > 0 {
            self.budget.spend(WORK_OF_QUEUING)?;
        }
        Ok(())
    }

    pub(super) fn keep_broadcast(&self, message: &Message) -> Outcome {
        let mut expected = self.pending.expected.borrow_mut();
        expected.retain(|instance| still_expected(instance).is_some());
        expected.iter().filter_map(Weak::upgrade).try_for_each(|instance| self.send_early(&instance, message))
    }

    /// At the end of Awake. One that starts disabled hears nothing, as ever.
    pub(super) fn deliver_early_events(&self, instance: &Rc<Instance>) {
        for message in instance.rare.get().and_then(|rare| rare.early_events.take()).into_iter().flatten() {
            self.deliver_from_outside(instance, Notice::Event(message));
        }
    }
}
