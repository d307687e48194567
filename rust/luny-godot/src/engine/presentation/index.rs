//! The nodes of the current scene by name, so that many look-ups cost one walk of the scene.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use godot::prelude::*;
use luny_core::ObjectId;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::names::descendants;
use crate::engine::handles::{self, id_of};
use crate::engine::raw;

const SIGNALS: [&str; 2] = ["node_added", "node_renamed"];
/// Keeping up costs every node that enters the tree, so an index that nothing has used for this long is dropped.
const IDLE_FRAMES: u32 = 30;

/// An entry may be out of date or repeated, but none is missing.
#[derive(Default)]
struct Entries {
    by_name: RefCell<FxHashMap<StringName, SmallVec<[ObjectId; 1]>>>,
    count: Cell<usize>,
}

impl Entries {
    fn add(&self, node: &Gd<Node>) {
        self.by_name.borrow_mut().entry(node.get_name()).or_default().push(id_of(node));
        self.count.set(self.count.get() + 1);
    }
}

pub(super) struct Index {
    tree: Gd<SceneTree>,
    scene: ObjectId,
    entries: Rc<Entries>,
    listener: Callable,
    idle_frames: Cell<u32>,
}

impl Index {
    pub fn of(mut tree: Gd<SceneTree>, scene: &Gd<Node>) -> Self {
        let entries = Rc::new(Entries::default());
        entries.add(scene);
        for node in descendants(scene, "*") {
            entries.add(&node);
        }
        let heard = entries.clone();
        let listener =
            Callable::from_fn("Luny's index of names", move |arguments| heard.add(&arguments[0].to()));
        for signal in SIGNALS {
            tree.connect(signal, &listener);
        }
        Self { tree, scene: id_of(scene), entries, listener, idle_frames: Cell::new(0) }
    }

    pub fn is_of(&self, scene: &Gd<Node>) -> bool {
        self.scene == id_of(scene)
    }

    /// The nodes at or below `scene` that have this name.
    pub fn named(&self, scene: &Gd<Node>, name: &StringName) -> Vec<Gd<Node>> {
        self.idle_frames.set(0);
        let mut by_name = self.entries.by_name.borrow_mut();
        let Some(ids) = by_name.get_mut(name) else { return Vec::new() };
        let mut seen = rustc_hash::FxHashSet::default();
        let is_meant =
            |node: Gd<Node>| node.get_name() == *name && (node == *scene || scene.is_ancestor_of(&node));
        ids.retain(|id| raw::node(*id).is_some_and(is_meant) && seen.insert(*id));
        ids.iter().filter_map(|id| handles::get(*id)).collect()
    }

    /// Counts a frame. Returns whether the index is still in use, and not mostly of nodes that have gone.
    pub fn age(&self) -> bool {
        self.idle_frames.set(self.idle_frames.get() + 1);
        self.idle_frames.get() < IDLE_FRAMES
            && self.entries.count.get() < 4 * self.tree.get_node_count() as usize
    }
}

impl Drop for Index {
    fn drop(&mut self) {
        for signal in SIGNALS.into_iter().filter(|_| self.tree.is_instance_valid()).collect::<Vec<_>>() {
            self.tree.disconnect(signal, &self.listener);
        }
    }
}
