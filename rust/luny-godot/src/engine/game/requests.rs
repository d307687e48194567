//! The saves and the load that wait for the end of the frame.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use godot::prelude::*;
use luny_core::ObjectId;

use super::Plan;
use crate::engine::GodotEngine;
use crate::engine::changes::Change;

pub(crate) struct Write {
    pub slot: String,
    /// The scene that it is meant to save: the current one, or one that has begun and is about to be made that. One
    /// that was asked for between two scenes has none.
    pub scene: Option<[Option<ObjectId>; 2]>,
}

pub(crate) enum Load {
    /// With the text that it had when the load was asked for, unless a save was still to replace that.
    Slot(String, Option<String>),
    Plan(Rc<Plan>),
}

#[derive(Default)]
pub(crate) struct Requests {
    pub writes: RefCell<Vec<Write>>,
    /// Only the last of a frame counts. It waits for the writes.
    pub load: RefCell<Option<Load>>,
    /// Makes that load if the frame has come far enough.
    pub try_load: RefCell<Option<Callable>>,
    /// Whether a script has asked for a change of scene that has yet to begin.
    pub is_scene_change_due: Cell<bool>,
    /// One that was asked for after a save, and so must come after it.
    scene_change: RefCell<Option<Change>>,
}

impl Requests {
    pub fn write(&self, write: Write) {
        let mut writes = self.writes.borrow_mut();
        // Many scripts may ask in one frame.
        if writes.iter().all(|other| other.slot != write.slot) {
            writes.push(write);
        }
    }

    pub fn is_writing(&self, slot: &str) -> bool {
        self.writes.borrow().iter().any(|write| write.slot == slot)
    }

    /// Something later has replaced or removed the slot.
    pub fn cancel_write(&self, slot: &str) {
        self.writes.borrow_mut().retain(|write| write.slot != slot);
    }

    pub fn load(&self, load: Load) {
        if self.load.replace(Some(load)).is_none() {
            self.try_load_later();
        }
    }

    pub fn try_load_later(&self) {
        self.try_load.borrow().iter().for_each(|try_load| try_load.call_deferred(&[]));
    }

    pub(in crate::engine) fn has_write_of_scene(&self) -> bool {
        self.writes.borrow().iter().any(|write| write.scene.is_some())
    }

    pub(in crate::engine) fn change_scene_afterwards(&self, change: Change) {
        drop(self.scene_change.replace(Some(change)));
    }

    pub(in crate::engine) fn cancel_scene_change(&self) {
        self.is_scene_change_due.set(false);
        drop(self.scene_change.take());
    }
}

impl GodotEngine {
    /// Whether one scene has left and the next has yet to come.
    pub(crate) fn is_between_scenes(&self) -> bool {
        self.spawning.is_dropping()
    }

    /// Makes the change of scene that has waited for the saves.
    pub(crate) fn finish_writes(&self) {
        if let Some(change) = self.games.requests.scene_change.take() {
            self.opened(|| change(self));
        }
    }
}
