//! The engine traits of `luny-core`, for Godot.

mod binds;
mod changes;
mod crowds;
pub(crate) mod files;
mod foreign;
mod globals;
pub(crate) mod handles;
mod hosts;
mod landmarks;
mod listeners;
mod objects;
mod physics;
mod prefetch;
mod presentation;
pub(crate) mod raw;
mod reflection;
mod spawn;
mod storage;
mod transforms;
mod tree;
pub(crate) mod values;

use std::cell::{Cell, RefCell};

pub(crate) use globals::SIMULATED;
use godot::prelude::*;
use luny_core::ObjectId;
use rustc_hash::FxHashSet;
pub(crate) use tree::{ancestry, will_be_freed};

/// Godot, as the rest of Luny sees it. It lives on the main thread, and ends before the tree's root does.
pub(crate) struct GodotEngine {
    tree: Gd<SceneTree>,
    root: Gd<Node>,
    pub(crate) adapter: Cell<Option<ObjectId>>,
    revision: Cell<u64>,
    binds: binds::Binds,
    /// Whether a host's transform has been used since the runner last announced one.
    has_used_host: Cell<bool>,
    landmarks: landmarks::Landmarks,
    pub(crate) hosts: hosts::Hosts,
    pub(crate) spawning: spawn::Spawning,
    changes: changes::Changes,
    /// The nodes below one that a script has destroyed.
    doomed: RefCell<FxHashSet<ObjectId>>,
    listeners: listeners::Listeners,
    reflection: reflection::Reflection,
    constants: globals::Constants,
    files: files::ProjectFiles,
    physics: physics::PhysicsState,
    presentation: presentation::PresentationState,
}

impl GodotEngine {
    pub(crate) fn new(tree: Gd<SceneTree>, root: Gd<Node>) -> Self {
        Self {
            tree,
            root,
            adapter: Cell::new(None),
            revision: Cell::new(0),
            binds: binds::Binds::new(),
            has_used_host: Cell::new(false),
            landmarks: Default::default(),
            hosts: Default::default(),
            spawning: Default::default(),
            changes: Default::default(),
            doomed: Default::default(),
            listeners: Default::default(),
            reflection: Default::default(),
            constants: Default::default(),
            files: Default::default(),
            physics: Default::default(),
            presentation: Default::default(),
        }
    }

    /// Notes that what was looked up may no longer be true.
    #[inline]
    pub(crate) fn touch(&self) {
        self.revision.set(self.revision.get() + 1);
    }

    pub(crate) fn tree(&self) -> Gd<SceneTree> {
        self.tree.clone()
    }

    pub(crate) fn root(&self) -> Gd<Node> {
        self.root.clone()
    }

    /// The adapter that is at work, while it is in the tree.
    pub(crate) fn adapter(&self) -> Option<Gd<Node>> {
        handles::get::<Node>(self.adapter.get()?).filter(|adapter| adapter.is_inside_tree())
    }

    /// The current scene, or the root of the tree where there is none.
    pub(crate) fn scene(&self) -> Gd<Node> {
        self.tree.get_current_scene().unwrap_or_else(|| self.root())
    }

    /// Lets go of everything that refers back to the engine, so that it can be dropped.
    pub(crate) fn close(&self) {
        self.drop_changes();
        self.listeners.clear();
        self.hosts.clear();
        self.binds.forget_hosts();
    }
}
