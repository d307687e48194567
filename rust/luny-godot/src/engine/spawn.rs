//! New instances of scenes.

use std::cell::Cell;
use std::rc::Rc;

use godot::classes::Engine;
use godot::prelude::*;
use luny_core::engine::{
    Behaviours, EngineError, EngineResult, Objects, Rotation, Space, Spawn, Target, Transforms,
};
use luny_core::{ObjectId, Point};

use super::files::unusable;
use super::handles::{self, id_of};
use super::live::LiveNode;
use super::poses::Pose;
use super::waiting::Waiting;
use super::{GodotEngine, raw};

const DEEPEST_NESTING: u32 = 64;

#[derive(Default)]
pub(crate) struct Spawning {
    /// The frame in which the current scene began to unload, until the next one enters.
    unloaded_in: Cell<Option<u64>>,
    is_quitting: Cell<bool>,
    /// How many instances are entering the tree, each from inside the one before.
    depth: Cell<u32>,
    pub(super) waiting: Rc<Waiting>,
}

impl Spawning {
    pub(crate) fn scene_unloads(&self) {
        self.unloaded_in.set(Some(Engine::singleton().get_process_frames()));
    }

    pub(super) fn scene_begins(&self) {
        self.unloaded_in.set(None);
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

    /// Runs `add`, in which Luny itself adds a node to the tree.
    pub(super) fn adding(&self, add: impl FnOnce()) {
        self.depth.set(self.depth.get() + 1);
        add();
        self.depth.set(self.depth.get() - 1);
    }

    /// Whether a scene is unloading or the game quits.
    pub(super) fn is_dropping(&self) -> bool {
        // A change that is asked for after a timer or a tween takes until the end of the next frame.
        let is_unloading = |frame: u64| frame + 1 >= Engine::singleton().get_process_frames();
        self.is_quitting.get() || self.unloaded_in.get().is_some_and(is_unloading)
    }
}

/// An instance on its way into the tree. It is freed if it never gets a parent.
struct Newcomer {
    node: ObjectId,
    waiting: Rc<Waiting>,
}

impl Drop for Newcomer {
    fn drop(&mut self) {
        self.waiting.remove(self.node);
        if let Some(node) = handles::get::<Node>(self.node)
            .filter(|node| node.get_parent().is_none() && !node.is_node_ready())
        {
            node.free();
        }
    }
}

impl GodotEngine {
    /// Where the spawns of `host`, which is in the tree, go by default.
    pub(super) fn spawn_parent_for(&self, host: LiveNode) -> ObjectId {
        let root = id_of(&self.root);
        let viewport = self.nodes.viewport(host).filter(|viewport| viewport.id() != root);
        viewport.or_else(|| self.nodes.current_scene()).map_or(root, LiveNode::id)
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
        let host = request.spawner.and_then(|spawner| self.nodes.get(self.hosts.host(spawner)?));
        let parent = match (request.spawner.and_then(|spawner| self.hosts.kept(spawner)), host) {
            (Some(kept), _) => handles::get(kept.spawn_parent),
            (None, Some(host)) => raw::node(self.spawn_parent_for(host)),
            (None, None) => Some(self.scene()),
        };
        Ok(parent.filter(|parent| parent.is_inside_tree()))
    }

    pub(super) fn spawn_scene(&self, request: &Spawn<'_>) -> EngineResult<Option<ObjectId>> {
        if self.spawning.is_quitting.get() {
            return Ok(None);
        }
        let revision = self.log.revision();
        let scene = self.files.load::<PackedScene>(request.scene)?;
        let host = request.spawner.and_then(|spawner| self.hosts.host(spawner));
        let is_dropped = self.spawning.is_dropping()
            && !host.and_then(handles::get).is_some_and(|host| self.is_in_next_scene(host));
        let Some(parent) = self.spawn_parent(request)?.filter(|_| !is_dropped) else {
            return Ok(None);
        };
        if self.spawning.depth.get() >= DEEPEST_NESTING {
            return Err(EngineError::new(format!("spawns are nested more than {DEEPEST_NESTING} deep")));
        }
        let (parent_id, is_ready) = (id_of(&parent), parent.is_node_ready() || !parent.is_inside_tree());
        let instance = self.closed(|| scene.can_instantiate().then(|| scene.instantiate())).flatten();
        let instance = instance.ok_or_else(|| unusable(&scene))?;
        let id = id_of(&instance);
        let newcomer = Newcomer { node: id, waiting: self.spawning.waiting.clone() };
        // This decides what the place is relative to. The others come afterwards, and may change the place.
        let is_top_level = |name: &str| name == "top_level";
        for (name, value) in request.properties.iter().filter(|(name, _)| is_top_level(name)) {
            self.set_property(id, name, value)?;
        }
        // The instance's `_init` and setters are the game's code, and may have freed the parent.
        let Some((instance, parent)) = handles::get(id).zip(handles::get(parent_id)) else { return Ok(None) };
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
        for (name, value) in request.properties.iter().filter(|(name, _)| !is_top_level(name)) {
            self.set_property(id, name, value)?;
        }

        if is_ready && self.may_change() && !self.spawning.is_dropping() {
            self.opened(|| self.add(newcomer, parent_id));
            return Ok(Some(id));
        }
        self.begin_waiting(id, parent_id);
        let has_own_parent = request.parent.is_some();
        self.change_later(move |engine| {
            // A game that changes scenes by itself makes one current only after it has awoken.
            let host = host.and_then(handles::get).filter(|host| engine.is_in_scene(host));
            if engine.spawning.is_quitting() || engine.spawning.is_dropping() && host.is_none() {
                return;
            }
            let parent = host.filter(|_| !has_own_parent).and_then(|host| engine.nodes.get(id_of(&host)));
            let parent = parent.and_then(|host| raw::node(engine.spawn_parent_for(host)));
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
        self.spawning.waiting.keep_listings(revision, self.log.revision());
        Ok(Some(id))
    }

    /// Lets scripts find a spawn that has to wait as they would if it had entered the tree.
    fn begin_waiting(&self, id: ObjectId, parent_id: ObjectId) {
        let waiting = &self.spawning.waiting;
        if handles::get::<Node>(parent_id)
            .is_some_and(|parent| parent.is_inside_tree() || waiting.holds(&parent))
        {
            waiting.add(id, parent_id);
        }
        for (node, _) in self.behaviours_in(id) {
            self.attach_early(node).inspect(|behaviour| behaviour.expect_entry());
        }
    }

    fn local_pose(&self, node: ObjectId) -> (Option<Point>, Option<Rotation>) {
        (self.position(Target::Object(node), Space::Local), self.rotation(Target::Object(node)))
    }

    fn is_in_scene(&self, node: &Gd<Node>) -> bool {
        self.tree.get_current_scene().is_some_and(|scene| scene == *node || scene.is_ancestor_of(node))
    }

    fn add(&self, newcomer: Newcomer, parent: ObjectId) {
        let (Some(node), Some(mut parent)) =
            (handles::get::<Node>(newcomer.node), handles::get::<Node>(parent))
        else {
            return;
        };
        self.spawning.waiting.remove(newcomer.node);
        if node.get_parent().is_none() && !node.is_queued_for_deletion() {
            self.spawning.adding(|| parent.add_child(&node));
        }
    }
}
