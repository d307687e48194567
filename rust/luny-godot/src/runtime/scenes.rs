//! Notices the current scene coming and going, whoever changes it.

use std::cell::Cell;

use godot::prelude::*;
use luny_core::ObjectId;
use luny_script::GameEvent;

use super::Runtime;
use crate::engine::handles::id_of;

#[derive(Default)]
pub(super) struct Scenes {
    /// Godot has forgotten the current scene by the time it says that the scene is leaving.
    current: Cell<Option<ObjectId>>,
    /// Whether `current` has yet to be announced as loaded.
    is_new: Cell<bool>,
    /// Whether the last one has yet to be announced as unloading.
    has_left: Cell<bool>,
    /// The last one has left, and nothing has been added in its place.
    is_vacant: Cell<bool>,
    /// What was added in its place, and may be made the current scene next.
    successor: Cell<Option<ObjectId>>,
}

impl Runtime {
    /// Called before the children of `node` enter, so before any of them awakes.
    pub(super) fn root_child_entered(&self, node: &Gd<Node>) {
        if self.engine.tree().get_current_scene().as_ref() == Some(node) {
            self.change_to(Some(id_of(node)));
        } else if !node.get_scene_file_path().is_empty()
            && !self.engine.spawning.is_adding()
            && self.scenes.is_vacant.take()
        {
            // A game that changes scenes by itself can set `current_scene` only after adding the scene.
            self.scenes.successor.set(Some(id_of(node)));
            self.begin_scene();
        }
    }

    pub(super) fn root_child_exiting(&self, node: &Gd<Node>) {
        let was_current = self.scenes.current.get() == Some(id_of(node));
        if was_current || self.scenes.successor.get() == Some(id_of(node)) {
            self.engine.spawning.scene_unloads();
            self.scenes.is_vacant.set(true);
            self.scenes.current.set(None);
            self.scenes.successor.set(None);
            // A loading screen between two scenes was never announced.
            self.scenes.has_left.set(was_current);
        }
    }

    /// Follows the removal of a scene, before any of it is freed, but not its leaving when the game quits.
    pub(super) fn root_children_changed(&self) {
        if self.scenes.has_left.take() {
            self.raise(GameEvent::SceneUnloads);
        }
    }

    /// Called before each phase, when a new scene is whole and awake.
    pub(super) fn notice_scene(&self) {
        self.change_to(self.engine.tree().get_current_scene().as_ref().map(id_of));
        if self.scenes.is_new.take() && self.scenes.current.get().is_some() {
            self.runner.raise(GameEvent::SceneLoads);
        }
    }

    fn change_to(&self, scene: Option<ObjectId>) {
        let former = self.scenes.current.replace(scene);
        if former == scene {
            return;
        }
        if former.is_some() {
            self.raise(GameEvent::SceneUnloads);
        }
        self.scenes.is_vacant.set(false);
        self.scenes.is_new.set(true);
        if scene.is_some() && self.scenes.successor.take() != scene {
            self.begin_scene();
        }
    }

    fn begin_scene(&self) {
        self.engine.spawning.scene_begins();
        self.raise(GameEvent::SceneBegins);
    }
}
