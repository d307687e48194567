//! The engine traits of `luny-core`, for Godot.

pub(crate) mod announcements;
pub(crate) mod binds;
mod built_ins;
mod callables;
mod carriers;
mod changes;
mod class_tests;
mod collections;
mod converted;
mod copies;
mod declared;
mod direct;
mod dynamic;
mod effects;
pub(crate) mod files;
mod foreign;
mod frames;
pub(crate) mod game;
mod given;
mod globals;
pub(crate) mod handles;
mod hazards;
mod held;
mod hosts;
pub(crate) mod interface;
mod item_types;
mod listeners;
mod live;
mod locating;
mod members;
mod method_calls;
mod mouse;
mod navigation;
mod nesting;
mod nodes;
mod objects;
mod physics;
mod pins;
mod placed;
mod plain;
mod poses;
mod positions;
mod presentation;
pub(crate) mod project;
pub(crate) mod raw;
mod real_time;
mod records;
mod reflection;
mod resources;
mod scenes;
mod script_calls;
mod signals;
pub(crate) mod signatures;
mod sites;
mod slots;
mod spawn;
mod stalls;
mod storage;
mod stored;
mod switching;
mod transforms;
mod tree;
pub(crate) mod values;
mod variants;
mod waiting;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

pub(crate) use globals::SIMULATED;
use godot::prelude::*;
pub(crate) use held::Held;
pub(crate) use hosts::{BehaviourNodes, Carrier, SIGNALS, WANTED_SIGNALS};
use luny_classes::api;
use luny_core::ObjectId;
use luny_core::engine::ChangeLog;
use rustc_hash::FxHashSet;
pub(crate) use tree::{ancestry, will_be_freed};

thread_local! {
    static CURRENT: RefCell<Option<Rc<GodotEngine>>> = const { RefCell::new(None) };
}

/// Godot, as the rest of Luny sees it. It lives on the main thread, and ends before the tree's root does.
pub(crate) struct GodotEngine {
    tree: Gd<SceneTree>,
    root: Gd<Node>,
    pub(crate) adapter: Cell<Option<ObjectId>>,
    log: ChangeLog,
    tree_revision: tree::TreeRevision,
    records: Rc<records::Records>,
    nodes: nodes::Nodes,
    transforms: placed::TransformBinds,
    positions: positions::Positions,
    pub(crate) hosts: hosts::Hosts,
    behaviour_nodes: &'static dyn BehaviourNodes,
    pub(crate) spawning: spawn::Spawning,
    scenes: scenes::SceneState,
    stored: stored::StoredValues,
    pub(crate) games: game::Games,
    changes: changes::Changes,
    /// The nodes below one that a script has destroyed.
    doomed: RefCell<FxHashSet<ObjectId>>,
    listeners: listeners::Listeners,
    members: members::Members,
    reflection: reflection::Reflection,
    lineages: class_tests::Lineages,
    /// How many calls such as `callv` are passing a call on, each from inside the one before.
    forwardings: Cell<u32>,
    /// The nodes that Godot may be in the middle of freeing.
    maybe_dying: RefCell<Vec<ObjectId>>,
    /// `visibility_changed` and `hidden`.
    visibility_signals: [StringName; 2],
    constants: globals::Constants,
    pub(crate) built_ins: built_ins::BuiltInState,
    files: files::ProjectFiles,
    physics: physics::PhysicsState,
    presentation: presentation::PresentationState,
    pub(crate) mouse: mouse::MouseState,
    navigation: navigation::NavigationState,
    stopwatch: real_time::Stopwatch,
}

impl GodotEngine {
    /// Makes the engine of this game, which is the [`current`](Self::current) one until it is closed.
    pub(crate) fn open(
        tree: Gd<SceneTree>,
        root: Gd<Node>,
        behaviour_nodes: &'static dyn BehaviourNodes,
    ) -> Rc<Self> {
        let records = Rc::new(records::Records::new());
        let engine = Rc::new(Self {
            nodes: nodes::Nodes::new(&tree, records.clone()),
            tree,
            root,
            adapter: Cell::new(None),
            log: ChangeLog::default(),
            tree_revision: Default::default(),
            transforms: placed::TransformBinds::new(records.clone()),
            positions: Default::default(),
            hosts: Default::default(),
            behaviour_nodes,
            spawning: Default::default(),
            scenes: Default::default(),
            stored: Default::default(),
            games: game::Games::new(),
            changes: Default::default(),
            doomed: Default::default(),
            listeners: Default::default(),
            members: Default::default(),
            reflection: Default::default(),
            lineages: Default::default(),
            forwardings: Cell::new(0),
            maybe_dying: RefCell::default(),
            visibility_signals: ["visibility_changed".into(), "hidden".into()],
            constants: Default::default(),
            built_ins: Default::default(),
            files: Default::default(),
            physics: physics::PhysicsState::new(records.clone()),
            records,
            presentation: Default::default(),
            mouse: Default::default(),
            navigation: Default::default(),
            stopwatch: Default::default(),
        });
        CURRENT.set(Some(engine.clone()));
        engine.open_physics();
        engine
    }

    /// `None` in the editor, on other threads, and before and after the game.
    pub(crate) fn current() -> Option<Rc<Self>> {
        CURRENT.with_borrow(Clone::clone)
    }

    /// Notes that the game's code may have run, so that every group must be listed again.
    #[inline]
    pub(crate) fn touch(&self) {
        self.log.end_revision();
    }

    /// Drops what is kept for one frame.
    pub(crate) fn review(&self) {
        self.review_doomed();
        self.lineages.forget();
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
        CURRENT.take();
        self.drop_changes();
        self.games.requests.cancel_scene_change();
        self.close_physics();
        self.listeners.clear();
        self.built_ins.scripts.clear();
        self.hosts.clear();
        self.transforms.forget_hosts();
        self.records.close();
        self.tree_revision.close(self.tree());
        if cfg!(target_family = "wasm") {
            slots::store_in_browser_after_exit();
        }
    }
}
