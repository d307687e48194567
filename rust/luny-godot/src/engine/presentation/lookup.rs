//! Remembers what names in the current scene have led to, until the tree says otherwise.

use std::cell::{Cell, OnceCell, RefCell};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use godot::classes::object::ConnectFlags;
use godot::prelude::*;
use luny_core::engine::{EngineError, Objects, Presence};
use luny_core::{ObjectId, Text, suggest};
use rustc_hash::FxHashMap;

use super::index::Index;
use super::names;
use crate::engine::GodotEngine;
use crate::engine::handles::{self, id_of};

/// Suggesting a name reads the whole scene.
const MOST_HINTS_IN_A_FRAME: u32 = 8;
/// Names can be computed, so there may be no end to those that lead to no node.
const MOST_FAILURES: usize = 4096;

/// What a name is looked up as.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Purpose {
    Widget,
    Sound,
}

#[derive(Clone, Copy)]
struct Found {
    node: ObjectId,
    /// [`Watch::changes`] when the name was last seen to lead to the node.
    checked_at: u64,
}

#[derive(Clone)]
pub(super) struct Failure {
    pub error: EngineError,
    /// The number of nodes with the name. While it stays, so does the message.
    pub matches: usize,
    /// The engine's revision then.
    revision: u64,
}

/// Counts what can make a name lead elsewhere: a node that was found leaves the tree, or any node is renamed.
struct Watch {
    changes: Arc<AtomicU64>,
    listener: Callable,
}

impl Watch {
    fn new(mut tree: Gd<SceneTree>) -> Self {
        let changes = Arc::new(AtomicU64::new(0));
        let counted = changes.clone();
        // A node that holds it may be freed on any thread.
        let listener = handles::callable("Luny's names", move |_| {
            counted.fetch_add(1, Ordering::Relaxed);
        });
        tree.connect("node_renamed", &listener);
        Self { changes, listener }
    }

    fn changes(&self) -> u64 {
        self.changes.load(Ordering::Relaxed)
    }
}

#[derive(Default)]
pub(super) struct Lookup {
    /// The scene that the rest is about, and the engine's revision when it was last seen to be the current one.
    scene: Cell<Option<(ObjectId, u64)>>,
    found: RefCell<FxHashMap<(Purpose, Text), Found>>,
    failures: RefCell<FxHashMap<(Purpose, Text), Failure>>,
    index: RefCell<Option<Index>>,
    /// Of a scene that is ending, or that is not the current one yet.
    other_index: RefCell<Option<Index>>,
    watch: OnceCell<Watch>,
    hints: Cell<u32>,
}

impl Lookup {
    pub fn end_frame(&self) {
        self.hints.set(0);
        for index in [&self.index, &self.other_index] {
            index.borrow_mut().take_if(|index| !index.age());
        }
    }

    /// `; did you mean …?` from the names that `candidates` gives, unless too many have been asked for.
    pub fn hint(&self, name: &str, candidates: impl FnOnce() -> Vec<Gd<Node>>) -> String {
        if self.hints.replace(self.hints.get().saturating_add(1)) >= MOST_HINTS_IN_A_FRAME {
            return String::new();
        }
        suggest::hint(name, candidates().iter().map(|node| node.get_name().to_string()))
    }
}

impl GodotEngine {
    /// The one node in the current scene that has this name or path and that `accepts`. If there is none, the error
    /// is that of `missing`.
    pub(super) fn look_up(
        &self,
        purpose: Purpose,
        name: &Text,
        accepts: fn(&Gd<Node>) -> bool,
        missing: impl FnOnce(&Gd<Node>) -> EngineError,
    ) -> Result<ObjectId, Failure> {
        let (lookup, key) = (&self.presentation.lookup, (purpose, name.clone()));
        self.follow_current_scene();
        if let Some(node) = self.remembered(&key) {
            return Ok(node);
        }
        let failure = lookup.failures.borrow().get(&key).cloned();
        if let Some(failure) = failure.as_ref().filter(|failure| failure.revision == self.log.revision()) {
            return Err(failure.clone());
        }
        let scene = self.scene();
        let mut nodes = self.nodes_named(&lookup.index, &scene, name);
        nodes.retain(accepts);
        let nodes = names::staying(nodes);
        let error = match (&nodes[..], failure) {
            ([node], _) => return Ok(self.remember(key, node.clone())),
            (_, Some(failure)) if failure.matches == nodes.len() => failure.error,
            ([], _) => missing(&scene),
            (several, _) => names::ambiguity(&scene, name, several),
        };
        let mut failures = lookup.failures.borrow_mut();
        if failures.len() >= MOST_FAILURES {
            failures.clear();
        }
        let failure = Failure { error, matches: nodes.len(), revision: self.log.revision() };
        failures.insert(key, failure.clone());
        Err(failure)
    }

    fn follow_current_scene(&self) {
        let lookup = &self.presentation.lookup;
        if lookup.scene.get().is_some_and(|(_, revision)| revision == self.log.revision()) {
            return;
        }
        let scene = id_of(&self.scene());
        if lookup.scene.replace(Some((scene, self.log.revision()))).is_none_or(|(former, _)| former != scene)
        {
            lookup.found.take();
            lookup.failures.take();
        }
    }

    fn remembered(&self, key: &(Purpose, Text)) -> Option<ObjectId> {
        let lookup = &self.presentation.lookup;
        let found = *lookup.found.borrow().get(key)?;
        if self.presence(found.node) != Presence::Alive {
            return None;
        }
        if found.checked_at == lookup.watch.get()?.changes() {
            return Some(found.node);
        }
        let (node, scene, name) = (handles::get::<Node>(found.node)?, self.scene(), &key.1);
        let is_in_scene = node == scene || scene.is_ancestor_of(&node);
        (is_in_scene && node.get_name() == *handles::name(name)).then(|| self.remember(key.clone(), node))
    }

    fn remember(&self, key: (Purpose, Text), mut node: Gd<Node>) -> ObjectId {
        let lookup = &self.presentation.lookup;
        let watch = lookup.watch.get_or_init(|| Watch::new(self.tree()));
        // One that is out of the tree would not say when it moves.
        if node.is_inside_tree() {
            if !node.is_connected("tree_exited", &watch.listener) {
                node.connect_flags("tree_exited", &watch.listener, ConnectFlags::ONE_SHOT);
            }
            let mut found = lookup.found.borrow_mut();
            // Sweeping only before the table grows keeps this cheap.
            if found.len() == found.capacity() {
                found.retain(|_, found| self.presence(found.node) != Presence::Gone);
            }
            found.insert(key, Found { node: id_of(&node), checked_at: watch.changes() });
        }
        id_of(&node)
    }

    /// The one node with this name or path in a scene that is not the current one.
    pub(super) fn look_up_in(
        &self,
        scene: &Gd<Node>,
        name: &Text,
        accepts: fn(&Gd<Node>) -> bool,
    ) -> Option<ObjectId> {
        let mut nodes = self.nodes_named(&self.presentation.lookup.other_index, scene, name);
        nodes.retain(accepts);
        match &names::staying(nodes)[..] {
            [node] => Some(id_of(node)),
            _ => None,
        }
    }

    fn nodes_named(&self, index: &RefCell<Option<Index>>, scene: &Gd<Node>, name: &Text) -> Vec<Gd<Node>> {
        if !names::is_plain(name) {
            return names::named(scene, name);
        }
        let mut index = index.borrow_mut();
        index.take_if(|index| !index.is_of(scene));
        index.get_or_insert_with(|| Index::of(self.tree(), scene)).named(scene, handles::name(name))
    }
}
