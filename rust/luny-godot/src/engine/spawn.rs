//! New instances of scenes, and changes of the current scene.

use std::cell::{Cell, RefCell};

use godot::classes::Engine;
use godot::prelude::*;
use luny_core::engine::{
    Behaviours, EngineError, EngineResult, Objects, Rotation, Space, Spawn, Target, Transforms, Tree,
};
use luny_core::{ObjectId, Point, Value};

use super::GodotEngine;
use super::handles::{self, id_of};
use super::transforms::Pose;

const DEEPEST_NESTING: u32 = 64;

#[derive(Default)]
pub(crate) struct Spawning {
    /// The frame in which the current scene began to unload, until the next one enters.
    unloaded_in: Cell<Option<u64>>,
    is_quitting: Cell<bool>,
    /// How many instances are entering the tree, each from inside the one before.
    depth: Cell<u32>,
    /// The scene that Luny last changed to, while there is no current one.
    arriving: RefCell<Option<Gd<PackedScene>>>,
}

impl Spawning {
    pub(crate) fn scene_unloads(&self) {
        self.unloaded_in.set(Some(Engine::singleton().get_process_frames()));
    }

    pub(crate) fn scene_begins(&self) {
        self.unloaded_in.set(None);
        self.arriving.take();
    }

    pub(crate) fn game_quits(&self) {
        self.is_quitting.set(true);
    }

    pub(super) fn is_quitting(&self) -> bool {
        self.is_quitting.get()
    }

    pub(crate) fn is_adding(&self) -> bool {
        self.depth.get() > 0
    }

    fn is_dropping(&self) -> bool {
        // A change that is asked for after a timer or a tween takes until the end of the next frame.
        let is_unloading = |frame: u64| frame + 1 >= Engine::singleton().get_process_frames();
        self.is_quitting.get() || self.unloaded_in.get().is_some_and(is_unloading)
    }
}

/// An instance on its way into the tree. It is freed if it never gets a parent.
struct Newcomer(ObjectId);

impl Drop for Newcomer {
    fn drop(&mut self) {
        if let Some(node) =
            handles::get::<Node>(self.0).filter(|node| node.get_parent().is_none() && !node.is_node_ready())
        {
            node.free();
        }
    }
}

impl GodotEngine {
    /// Where the spawns of `host`, which is in the tree, go by default.
    pub(super) fn spawn_parent_for(&self, host: &Gd<Node>) -> Gd<Node> {
        let viewport = host.get_viewport().map(Gd::upcast::<Node>);
        viewport.filter(|viewport| *viewport != self.root).unwrap_or_else(|| self.scene())
    }

    fn spawn_parent(&self, request: &Spawn<'_>) -> EngineResult<Option<Gd<Node>>> {
        if let Some(parent) = request.parent {
            let refuse = |parent| {
                EngineError::new(format!("the parent must be a node, not {}", handles::describe(&parent)))
            };
            return handles::get::<Object>(parent)
                .map(|parent| parent.try_cast().map_err(refuse))
                .transpose();
        }
        let host = request.spawner.and_then(|spawner| handles::get::<Node>(self.hosts.host(spawner)?));
        let parent = match (request.spawner.and_then(|spawner| self.hosts.kept(spawner)), host) {
            (Some(kept), _) => handles::get(kept.spawn_parent),
            (None, Some(host)) => Some(self.spawn_parent_for(&host)),
            (None, None) => Some(self.scene()),
        };
        Ok(parent.filter(|parent| parent.is_inside_tree()))
    }

    pub(super) fn spawn_scene(&self, request: &Spawn<'_>) -> EngineResult<Option<ObjectId>> {
        if self.spawning.is_quitting.get() {
            return Ok(None);
        }
        let scene = self.files.load::<PackedScene>(request.scene)?;
        let Some(parent) = self.spawn_parent(request)?.filter(|_| !self.spawning.is_dropping()) else {
            return Ok(None);
        };
        if self.spawning.depth.get() >= DEEPEST_NESTING {
            return Err(EngineError::new(format!("spawns are nested more than {DEEPEST_NESTING} deep")));
        }
        let (parent_id, is_ready) = (id_of(&parent), parent.is_node_ready() || !parent.is_inside_tree());
        let instance = self.closed(|| scene.can_instantiate().then(|| scene.instantiate())).flatten();
        let instance = instance.ok_or_else(|| unusable(&scene))?;
        let (id, newcomer) = (id_of(&instance), Newcomer(id_of(&instance)));
        // The instance's `_init` and setters are the game's code, and may have freed the parent.
        let Some(parent) = handles::get(parent_id) else { return Ok(None) };
        let pose = Pose { position: request.position, facing: request.facing };
        self.place(&instance, &parent, pose);
        let placed = self.local_pose(id);
        for (name, value) in request.variables {
            if !self.set_dormant_variable(id, name, value) {
                let scene = scene.get_path();
                return Err(EngineError::new(format!(
                    "the root of \"{scene}\" has no behaviour to take \"{name}\""
                )));
            }
        }
        request.properties.iter().try_for_each(|(name, value)| self.set_property(id, name, value))?;

        if is_ready && self.may_change() && !self.spawning.is_dropping() {
            self.opened(|| self.add(newcomer, parent_id));
            return Ok(Some(id));
        }
        let host = request.spawner.and_then(|spawner| self.hosts.host(spawner));
        let has_own_parent = request.parent.is_some();
        self.change_later(move |engine| {
            // A game that changes scenes by itself makes one current only after it has awoken.
            let host = host.and_then(handles::get).filter(|host| engine.is_in_scene(host));
            if engine.spawning.is_quitting() || engine.spawning.is_dropping() && host.is_none() {
                return;
            }
            let parent = host.filter(|_| !has_own_parent).map(|host| engine.spawn_parent_for(&host));
            let Some((node, parent)) = handles::get(id).zip(parent.or_else(|| handles::get(parent_id)))
            else {
                return;
            };
            // The parent may be another by now, or have entered the tree. What was set since the spawn stays.
            let (now, parent_id) = (engine.local_pose(id), id_of(&parent));
            let position = pose.position.filter(|_| now.0 == placed.0);
            engine.place(
                &node,
                &parent,
                Pose { position, facing: pose.facing.filter(|_| now.1 == placed.1) },
            );
            engine.add(newcomer, parent_id);
        });
        Ok(Some(id))
    }

    fn local_pose(&self, node: ObjectId) -> (Option<Point>, Option<Rotation>) {
        (self.position(Target::Object(node), Space::Local), self.rotation(Target::Object(node)))
    }

    fn is_in_scene(&self, node: &Gd<Node>) -> bool {
        self.tree.get_current_scene().is_some_and(|scene| scene == *node || scene.is_ancestor_of(node))
    }

    fn add(&self, newcomer: Newcomer, parent: ObjectId) {
        let (Some(node), Some(mut parent)) = (handles::get::<Node>(newcomer.0), handles::get::<Node>(parent))
        else {
            return;
        };
        if node.get_parent().is_none() && !node.is_queued_for_deletion() {
            let depth = &self.spawning.depth;
            depth.set(depth.get() + 1);
            parent.add_child(&node);
            depth.set(depth.get() - 1);
        }
    }

    pub(super) fn change_scene(&self, scene: Option<&Value>) -> EngineResult {
        if self.spawning.is_quitting.get() {
            return Ok(());
        }
        let current = self.tree.get_current_scene().map(|scene| scene.get_scene_file_path().to_string());
        let arriving = self.spawning.arriving.borrow().clone();
        let scene = match (scene, current.filter(|path| !path.is_empty()), arriving) {
            (Some(scene), ..) => self.files.load::<PackedScene>(scene)?,
            (None, Some(path), _) => self.files.load(&path.into())?,
            (None, None, Some(arriving)) => arriving,
            // A scene that is leaving has nothing left to reload.
            (None, None, None) if self.spawning.is_dropping() => return Ok(()),
            (None, None, None) => {
                return Err(EngineError::new("there is no current scene with a file to reload"));
            }
        };
        if !scene.can_instantiate() {
            return Err(unusable(&scene));
        }
        let change = move |engine: &GodotEngine| {
            engine.spawning.scene_unloads();
            engine.spawning.arriving.replace(Some(scene.clone()));
            engine.closed(|| engine.tree().change_scene_to_packed(&scene));
            engine.set_paused(false);
        };
        // The root cannot let go of a scene while an instance is entering it.
        if self.spawning.is_adding() {
            self.change_later(change)
        } else {
            self.change(change)
        }
        Ok(())
    }
}

fn unusable(scene: &Gd<PackedScene>) -> EngineError {
    EngineError::new(format!("the scene \"{}\" cannot be instantiated", scene.get_path()))
}
