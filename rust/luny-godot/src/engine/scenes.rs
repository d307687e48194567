//! Changes of the current scene, and which scene a node belongs to while a game swaps them by itself.

use std::cell::{Cell, RefCell};

use godot::prelude::*;
use luny_core::engine::{EngineError, EngineResult, SceneRole, Scenes, Tree};
use luny_core::{ObjectId, Value};
use rustc_hash::FxHashMap;

use super::GodotEngine;
use super::files::unusable;
use super::handles::{self, id_of};

#[derive(Default)]
pub(super) struct SceneState {
    /// The root of the scene that has begun, which a game may not have made the current one yet.
    begun: Cell<Option<ObjectId>>,
    /// The latest of the nodes that have been added to the root since then, and could be the next scene.
    latest_other: Cell<Option<ObjectId>>,
    /// The one of those that is entering the tree.
    entering: Cell<Option<ObjectId>>,
    /// The hosts in scenes that outlive their successor's beginning, each with its scene's root. A host that is being
    /// freed has no ancestors to tell that.
    outlasting: RefCell<FxHashMap<ObjectId, ObjectId>>,
    /// Whether the game may still be moving nodes from the old scene to the new.
    is_settling: Cell<bool>,
    /// The scene that Luny last changed to, while there is no current one.
    arriving: RefCell<Option<Gd<PackedScene>>>,
}

impl GodotEngine {
    /// `root` is about to awake as the current scene, or has been made that.
    pub(crate) fn scene_begins(&self, root: ObjectId) {
        let scenes = &self.scenes;
        let former = scenes.begun.replace(Some(root)).filter(|former| *former != root);
        if let Some(former) = former {
            let hosts = self.behaviours_in(former).into_iter();
            scenes.outlasting.borrow_mut().extend(hosts.map(|(_, host)| (host, former)));
        }
        scenes.outlasting.borrow_mut().retain(|_, scene| *scene != root);
        scenes.latest_other.set(None);
        scenes.entering.set(None);
        scenes.is_settling.set(true);
        self.spawning.scene_begins();
        self.closed(|| {
            scenes.arriving.take();
            self.files.release();
        });
    }

    /// `root`, which has not begun as a scene, is about to enter the tree with all below it.
    pub(crate) fn other_scene_enters(&self, root: ObjectId) {
        self.scenes.latest_other.set(Some(root));
        self.scenes.entering.set(Some(root));
    }

    /// The root of the tree has finished adding or removing a child.
    pub(crate) fn root_is_at_rest(&self) {
        self.scenes.entering.set(None);
    }

    /// Called before each phase. Forgets the hosts that have been freed or carried into the new scene.
    pub(crate) fn review_scenes(&self) {
        self.root_is_at_rest();
        let (scenes, mut outlasting) = (&self.scenes, self.scenes.outlasting.borrow_mut());
        let has_ended =
            outlasting.values().next().is_some_and(|scene| handles::get::<Node>(*scene).is_none());
        if scenes.is_settling.take() || has_ended {
            outlasting.retain(|host, scene| {
                handles::get::<Node>(*host).is_some_and(|host| id_of(&self.top_of(host)) == *scene)
            });
        }
    }

    /// The child of the tree's root that `node` lies in, or else its highest ancestor.
    fn top_of(&self, node: Gd<Node>) -> Gd<Node> {
        let line = std::iter::successors(Some(node.clone()), |node| node.get_parent());
        line.take_while(|node| *node != self.root).last().unwrap_or(node)
    }

    /// Whether `node` is in what has been, or may yet be, made the current scene, though that has not begun.
    pub(super) fn is_in_next_scene(&self, node: Gd<Node>) -> bool {
        let top = self.top_of(node);
        let id = Some(id_of(&top));
        top.is_inside_tree()
            && id != self.scenes.begun.get()
            && (id == self.scenes.latest_other.get() || self.tree.get_current_scene() == Some(top))
    }

    /// The scene whose end `host` is part of, if it is: it has left the tree with that scene, or runs between two.
    pub(super) fn ending_scene(&self, host: Option<ObjectId>) -> Option<Gd<Node>> {
        let outlasted = host.and_then(|host| self.scenes.outlasting.borrow().get(&host).copied());
        let scene = match outlasted {
            Some(scene) if self.scene_role(host) == SceneRole::Leaving => Some(scene),
            _ if !self.spawning.is_dropping() => return None,
            _ if host.and_then(handles::get::<Node>).is_some_and(|host| host.is_inside_tree()) => None,
            _ => self.scenes.begun.get(),
        };
        Some(scene.and_then(handles::get).unwrap_or_else(|| self.scene()))
    }

    /// The absolute path that `node` has, or had before its scene left the tree.
    pub(super) fn lasting_path(&self, node: Gd<Node>) -> Option<String> {
        if node.is_inside_tree() {
            return Some(node.get_path().to_string());
        }
        let top = self.top_of(node.clone());
        let parent = match self.spawning.waiting.parent(id_of(&top)).and_then(handles::get) {
            Some(parent) => self.lasting_path(parent)?,
            None if top == self.root => String::new(),
            None if top.get_parent().is_some() || self.scenes.begun.get() == Some(id_of(&top)) => {
                format!("/{}", self.root.get_name())
            }
            None => return None,
        };
        let below = if top == node { String::new() } else { format!("/{}", top.get_path_to(&node)) };
        Some(format!("{parent}/{}{below}", top.get_name()))
    }

    pub(super) fn change_scene(&self, scene: Option<&Value>) -> EngineResult {
        if self.spawning.is_quitting() || self.games.is_loading.get() {
            return Ok(());
        }
        let current = self.tree.get_current_scene().map(|scene| scene.get_scene_file_path().to_string());
        let arriving = self.scenes.arriving.borrow().clone();
        let scene = match (scene, current.filter(|path| !path.is_empty()), arriving) {
            (Some(scene), ..) => self.files.load_once::<PackedScene>(scene)?,
            (None, Some(path), _) => self.files.load_once(&path.into())?,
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
            engine.games.requests.is_scene_change_due.set(false);
            engine.spawning.scene_unloads();
            engine.scenes.arriving.replace(Some(scene.clone()));
            engine.closed(|| engine.tree().change_scene_to_packed(&scene));
            engine.set_paused(false);
        };
        self.games.requests.is_scene_change_due.set(true);
        if self.games.requests.has_write_of_scene() {
            self.games.requests.change_scene_afterwards(Box::new(change));
        } else if self.spawning.is_adding() {
            // The root cannot let go of a scene while an instance is entering it.
            self.change_later(change)
        } else {
            self.change(change)
        }
        Ok(())
    }
}

impl Scenes for GodotEngine {
    fn scene_role(&self, node: Option<ObjectId>) -> SceneRole {
        let scenes = &self.scenes;
        let outlasted = node.and_then(|node| scenes.outlasting.borrow().get(&node).copied());
        if outlasted.is_none() && scenes.latest_other.get().is_none() {
            return SceneRole::Current;
        }
        if let Some(root) = scenes.entering.get() {
            return SceneRole::Other(root);
        }
        let top = node.and_then(handles::get).map(|node| self.top_of(node));
        match top.filter(|top| top.is_inside_tree()) {
            Some(top) if Some(id_of(&top)) == scenes.begun.get() => SceneRole::Current,
            Some(top) if Some(id_of(&top)) != outlasted => SceneRole::Other(id_of(&top)),
            Some(top) if !top.is_queued_for_deletion() => SceneRole::Former,
            _ if outlasted.is_some() => SceneRole::Leaving,
            _ => SceneRole::Current,
        }
    }

    fn begun_scene(&self) -> Option<ObjectId> {
        self.scenes.begun.get()
    }
}
