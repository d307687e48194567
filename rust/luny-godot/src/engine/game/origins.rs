//! Which part of which scene file each node was when it first entered the tree.
//!
//! Godot forgets that when a node is renamed or given another parent, so it is noted for every node that has an owner.

use std::cell::RefCell;
use std::rc::Rc;

use godot::prelude::*;
use luny_core::ObjectId;
use rustc_hash::FxHashMap;

use crate::engine::binds::Method;
use crate::engine::handles;
use crate::engine::raw::{self, ObjectPointer};

/// A node of a scene file.
pub(super) struct Place {
    pub scene: String,
    /// Empty for the root.
    pub part: String,
}

#[derive(Clone, Copy)]
pub(super) struct Origin {
    /// Its index among the places.
    pub place: u32,
    /// The root of the instance that it came with.
    pub root: ObjectId,
}

#[derive(Default)]
struct Known {
    nodes: FxHashMap<ObjectId, Origin>,
    places: Vec<Rc<Place>>,
    roots: FxHashMap<GString, u32>,
    children: FxHashMap<(u32, StringName), u32>,
}

impl Known {
    fn root(&mut self, scene: GString) -> u32 {
        *self.roots.entry(scene).or_insert_with_key(|scene| {
            self.places.push(Rc::new(Place { scene: scene.to_string(), part: String::new() }));
            self.places.len() as u32 - 1
        })
    }

    fn child(&mut self, parent: u32, name: StringName) -> u32 {
        *self.children.entry((parent, name)).or_insert_with_key(|(_, name)| {
            let Place { scene, part } = &*self.places[parent as usize];
            let part = if part.is_empty() { name.to_string() } else { format!("{part}/{name}") };
            self.places.push(Rc::new(Place { scene: scene.clone(), part }));
            self.places.len() as u32 - 1
        })
    }

    fn insert(&mut self, node: ObjectId, origin: Origin) {
        // Sweeping only before the table grows keeps spawning cheap.
        if self.nodes.len() == self.nodes.capacity() {
            self.nodes.retain(|node, _| raw::object_pointer(*node).is_some());
            self.nodes.reserve(self.nodes.len());
        }
        self.nodes.insert(node, origin);
    }
}

pub(crate) struct Origins {
    known: RefCell<Known>,
    owner: Method<(), Option<ObjectPointer>>,
    parent: Method<(), Option<ObjectPointer>>,
    name: Method<(), StringName>,
    scene: Method<(), GString>,
}

impl Origins {
    pub(super) fn new() -> Self {
        Self {
            known: RefCell::default(),
            owner: Method::of("Node", "get_owner"),
            parent: Method::of("Node", "get_parent"),
            name: Method::of("Node", "get_name"),
            scene: Method::of("Node", "get_scene_file_path"),
        }
    }

    /// `node` has entered the tree, after its parent.
    pub fn note(&self, node: ObjectId) -> Option<()> {
        self.owner.call(node, ())??;
        let (parent, mut known) = (raw::object_id(self.parent.call(node, ())??), self.known.borrow_mut());
        if known.nodes.contains_key(&node) {
            return None;
        }
        // Godot made such a name up, so no scene has it.
        let name = self.name.call(node, ()).filter(|name| name.chars().first() != Some(&'@'))?;
        let above = match known.nodes.get(&parent) {
            Some(above) => *above,
            None => {
                let scene = self.scene.call(parent, ()).filter(|scene| !scene.is_empty())?;
                let above = Origin { place: known.root(scene), root: parent };
                known.insert(parent, above);
                above
            }
        };
        let place = known.child(above.place, name);
        known.insert(node, Origin { place, ..above });
        Some(())
    }

    /// For a node that a load has put where its scene does not have it.
    pub(super) fn assign(&self, node: ObjectId, scene: &str, part: &str, root: ObjectId) {
        let mut known = self.known.borrow_mut();
        let mut place = known.root(handles::string(scene));
        for name in part.split('/').filter(|name| !name.is_empty()) {
            place = known.child(place, handles::string_name(name));
        }
        known.insert(node, Origin { place, root });
    }

    pub(super) fn of(&self, node: ObjectId) -> Option<Origin> {
        self.known.borrow().nodes.get(&node).copied()
    }

    pub(super) fn place(&self, origin: Origin) -> Rc<Place> {
        self.known.borrow().places[origin.place as usize].clone()
    }

    /// The scenes that the game has had instances of.
    pub(super) fn scenes(&self) -> Vec<String> {
        let known = self.known.borrow();
        known.places.iter().filter(|place| place.part.is_empty()).map(|place| place.scene.clone()).collect()
    }
}
