//! Notices the current scene coming and going, whoever changes it.

use std::cell::Cell;

use godot::prelude::*;
use luny_core::ObjectId;
use luny_script::GameEvent;

use super::Runtime;
use crate::engine::handles::{self, id_of};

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
    /// A scene that was queued for deletion and has been succeeded, though Godot may still call it current.
    succeeded: Cell<Option<ObjectId>>,
}

impl Runtime {
    /// Called before the children of `node` enter, so before any of them awakes.
    pub(super) fn root_child_entered(&self, node: &Gd<Node>) {
        let id = id_of(node);
        self.notice_arrival(node);
        // Godot has told the node's own script first.
        self.behaviour_at(id).inspect(|own| own.offer_first_values());
    }

    fn notice_arrival(&self, node: &Gd<Node>) {
        let current = self.current_scene();
        // The first scene is current while the autoloads enter, and the game may have chosen one since the last phase.
        if current == Some(id_of(node))
            || current.and_then(handles::get::<Node>).is_some_and(|scene| scene.is_inside_tree())
        {
            self.change_to(current);
        }
        if current == Some(id_of(node))
            || self.engine.spawning.is_adding()
            || self.engine.adapter.get() == Some(id_of(node))
        {
            return;
        }
        // A game that changes scenes by itself can set `current_scene` only after adding the scene.
        if !node.get_scene_file_path().is_empty() && self.vacate() {
            self.scenes.successor.set(Some(id_of(node)));
            self.begin_scene(id_of(node));
        } else {
            self.engine.other_scene_enters(id_of(node));
        }
    }

    fn current_scene(&self) -> Option<ObjectId> {
        let current = self.engine.tree().get_current_scene().as_ref().map(id_of);
        current.filter(|current| self.scenes.succeeded.get() != Some(*current))
    }

    /// Whether the last scene has left or is about to be freed, and nothing has taken its place before.
    fn vacate(&self) -> bool {
        let current = self.scenes.current.get();
        if current.and_then(handles::get::<Node>).is_some_and(|scene| scene.is_queued_for_deletion()) {
            self.scenes.succeeded.set(self.scenes.current.take());
            self.raise(GameEvent::SceneUnloads);
            return true;
        }
        self.scenes.is_vacant.take()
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
        self.engine.root_is_at_rest();
        if self.scenes.has_left.take() {
            self.raise(GameEvent::SceneUnloads);
        }
    }

    /// Called before each phase, when a new scene is whole and awake.
    pub(super) fn notice_scene(&self) {
        self.change_to(self.current_scene());
        self.engine.review_scenes();
        if self.scenes.is_new.take() && self.scenes.current.get().is_some() {
            self.runner.raise(GameEvent::SceneLoads);
        }
    }

    /// Whether the current scene has yet to be announced as loaded.
    pub(super) fn is_scene_new(&self) -> bool {
        self.scenes.is_new.get() || self.scenes.current.get() != self.current_scene()
    }

    /// For the scene of a loaded game, which most often was announced before it was saved.
    pub(super) fn resume_scene(&self, is_new: bool) {
        self.change_to(self.current_scene());
        self.engine.review_scenes();
        self.scenes.is_vacant.set(false);
        self.scenes.is_new.set(is_new);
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
        if let Some(scene) = scene.filter(|scene| self.scenes.successor.take() != Some(*scene)) {
            self.begin_scene(scene);
        }
    }

    fn begin_scene(&self, root: ObjectId) {
        self.engine.scene_begins(root);
        self.raise(GameEvent::SceneBegins);
    }
}
