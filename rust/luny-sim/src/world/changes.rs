//! When the tree may change, and the changes that have to wait.
//!
//! The rule is that of Luny in Godot: a change is immediate only in a phase, with none of the game's own
//! code and no notification in between.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use luny_core::ObjectId;
use luny_core::engine::Tree;

use super::World;
use super::game::Scene;
use super::node_data::{ProcessMode, put};

/// Waiting changes that cause further ones are cut off after this many, beyond [`FOLLOWERS`] for each.
const LONGEST_CHAIN: usize = 10_000;
const FOLLOWERS: usize = 8;

pub(super) enum Change {
    Add { parent: ObjectId, child: ObjectId },
    Switch { node: ObjectId, enabled: bool },
    Load(Rc<Scene>),
}

#[derive(Default)]
pub(super) struct Changes {
    pub waiting: RefCell<Vec<Change>>,
    is_open: Cell<bool>,
    /// How many instances are entering the tree, each from inside the one before.
    pub spawn_depth: Cell<u32>,
}

impl World {
    fn crossing<T>(&self, is_open: bool, work: impl FnOnce() -> T) -> T {
        let was_open = self.changes.is_open.replace(is_open);
        self.bump_revision();
        let outcome = work();
        self.bump_revision();
        self.changes.is_open.set(was_open);
        outcome
    }

    pub(super) fn is_open(&self) -> bool {
        self.changes.is_open.get()
    }

    /// Runs `work` where the tree is known to be at rest.
    pub(super) fn opened<T>(&self, work: impl FnOnce() -> T) -> T {
        self.crossing(true, work)
    }

    /// Runs the game's own code, or a notification.
    pub(super) fn closed<T>(&self, work: impl FnOnce() -> T) -> T {
        self.crossing(false, work)
    }

    /// Changes keep their order, so one that could happen now still waits behind another.
    pub(super) fn request(&self, change: Change, must_wait: bool) {
        if must_wait || !self.changes.is_open.get() || !self.changes.waiting.borrow().is_empty() {
            self.bump_revision();
            let spawned =
                if let Change::Add { child, .. } = change { self.behaviours_in(child) } else { Vec::new() };
            self.changes.waiting.borrow_mut().push(change);
            for node in spawned {
                self.attach_behaviour(node);
                if let Some(behaviour) = self.handle(node) {
                    behaviour.expect_entry();
                }
            }
        } else {
            self.opened(|| self.apply(change));
        }
    }

    /// The roots of the spawns that wait to enter the tree, each with the parent that it will get.
    pub(super) fn waiting_spawns(&self) -> Vec<(ObjectId, ObjectId)> {
        let spawn = |change: &Change| match *change {
            Change::Add { parent, child } => Some((child, parent)),
            _ => None,
        };
        self.changes.waiting.borrow().iter().filter_map(spawn).collect()
    }

    pub(super) fn parent_to_be(&self, node: ObjectId) -> Option<ObjectId> {
        self.waiting_spawns().into_iter().find(|(root, _)| *root == node).map(|(_, parent)| parent)
    }

    pub(super) fn apply_waiting_changes(&self) {
        let mut allowance = LONGEST_CHAIN + FOLLOWERS * self.changes.waiting.borrow().len();
        while !self.changes.waiting.borrow().is_empty() {
            let batch = self.changes.waiting.take();
            let Some(left) = allowance.checked_sub(batch.len()) else {
                tracing::error!(
                    "a chain of 10,000 spawns, Enable or Disable, each caused by the one before, is cut off"
                );
                return;
            };
            allowance = left;
            batch.into_iter().for_each(|change| self.opened(|| self.apply(change)));
        }
    }

    fn apply(&self, change: Change) {
        match change {
            Change::Add { child, .. } if !self.is(child, |data| data.parent.is_none()) => {}
            Change::Add { parent, child } => {
                self.changes.spawn_depth.update(|depth| depth + 1);
                let is_unwanted = self.is_dropping_spawns() || self.is(child, |data| data.is_queued());
                if is_unwanted || self.add_child(parent, child).is_err() {
                    self.free(child);
                }
                self.changes.spawn_depth.update(|depth| depth - 1);
            }
            Change::Switch { node, enabled } => {
                self.write(node, |data| {
                    if enabled == (data.mode == ProcessMode::Disabled) {
                        (data.mode, data.former_mode) = if enabled {
                            (data.former_mode, ProcessMode::Inherit)
                        } else {
                            (ProcessMode::Disabled, data.mode)
                        };
                    }
                    if data.kind.dimension().is_some() {
                        put(&mut data.properties, "visible", enabled.into());
                    }
                });
                self.refresh_activity_in(node);
            }
            Change::Load(scene) => {
                self.change_scene(scene);
                self.set_paused(false);
            }
        }
    }

    pub(super) fn is_dropping_spawns(&self) -> bool {
        self.has_ended.get() || self.scenes.borrow().next.is_some()
    }
}
