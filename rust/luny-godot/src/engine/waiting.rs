//! The spawns that exist and have yet to enter the tree, with the groups and the places that they will have there.

use std::cell::{Cell, RefCell};

use godot::classes::CanvasItem;
use godot::prelude::*;
use luny_core::{ObjectId, Text};
use rustc_hash::{FxHashMap, FxHashSet};

use super::frames::Frame;
use super::handles::{self, id_of};
use super::nodes::Nodes;

/// With fewer spawns waiting, searching them all again after each new one costs next to nothing.
const WORTH_KEEPING: usize = 32;

/// The nodes in and below waiting spawns that have been seen in one group.
#[derive(Default)]
struct Listing {
    /// How many of the spawns have been searched.
    searched: usize,
    members: Vec<ObjectId>,
    known: FxHashSet<ObjectId>,
}

impl Listing {
    fn add(&mut self, node: ObjectId) {
        if self.known.insert(node) {
            self.members.push(node);
        }
    }
}

#[derive(Default)]
pub(crate) struct Waiting {
    /// The root of each, with the parent that it will get.
    parents: RefCell<FxHashMap<ObjectId, ObjectId>>,
    /// In the order of the spawns. Some may have entered since.
    roots: RefCell<Vec<ObjectId>>,
    /// Most spawns enter before anything asks, so a group is searched for only on demand.
    listings: RefCell<FxHashMap<Text, Listing>>,
    /// The revision of the change log in which the listings hold.
    revision: Cell<u64>,
}

impl Waiting {
    pub(super) fn add(&self, root: ObjectId, parent: ObjectId) {
        self.parents.borrow_mut().insert(root, parent);
        self.roots.borrow_mut().push(root);
    }

    pub(super) fn remove(&self, root: ObjectId) {
        if self.parents.borrow_mut().remove(&root).is_none() {
            return;
        }
        if self.is_empty() {
            self.roots.borrow_mut().clear();
            self.listings.borrow_mut().clear();
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.parents.borrow().is_empty()
    }

    /// The parent that a waiting spawn will get.
    pub(super) fn parent(&self, root: ObjectId) -> Option<ObjectId> {
        self.parents.borrow().get(&root).copied()
    }

    /// Whether `node` is a waiting spawn, or lies below one.
    pub(super) fn holds(&self, node: &Gd<Node>) -> bool {
        let top = std::iter::successors(Some(node.clone()), |node| node.get_parent()).last();
        top.is_some_and(|top| self.parent(id_of(&top)).is_some())
    }

    /// Appends the nodes in and below waiting spawns that belong to `group`, in the order of the spawns.
    pub(super) fn members(&self, nodes: &Nodes, revision: u64, group: &Text, members: &mut Vec<ObjectId>) {
        if self.is_empty() {
            return;
        }
        let (mut listings, roots) = (self.listings.borrow_mut(), self.roots.borrow());
        if self.revision.replace(revision) != revision {
            listings.clear();
        }
        let listing = listings.entry(group.clone()).or_default();
        let new_roots = roots[listing.searched..].iter().filter(|root| self.parent(**root).is_some());
        for node in new_roots.filter_map(|root| nodes.get(*root)).flat_map(|root| nodes.subtree(root)) {
            if nodes.is_in_group(node, group) {
                listing.add(node.id());
            }
        }
        listing.searched = roots.len();
        let is_member = |node| !nodes.is_inside_tree(node) && nodes.is_in_group(node, group);
        members.extend(listing.members.iter().filter(|id| nodes.get(**id).is_some_and(is_member)));
    }

    /// Keeps the listings across a spawn, which ends revisions but leaves the earlier spawns alone. Without this, a
    /// loop that spawns and asks would be quadratic.
    pub(super) fn keep_listings(&self, from_revision: u64, to_revision: u64) {
        if self.revision.get() == from_revision && self.roots.borrow().len() > WORTH_KEEPING {
            self.revision.set(to_revision);
        }
    }

    /// `node` may have joined a group.
    pub(super) fn regroup(&self, node: ObjectId) {
        let Some(waiting) = self.waiting_node(node) else { return };
        for (group, listing) in self.listings.borrow_mut().iter_mut() {
            if waiting.is_in_group(handles::name(group)) {
                listing.add(node);
            }
        }
    }

    #[inline]
    fn waiting_node(&self, node: ObjectId) -> Option<Gd<Node>> {
        if self.is_empty() { None } else { handles::get(node).filter(|node| self.holds(node)) }
    }

    /// The space that the position of a node in or below a waiting spawn will be in.
    #[inline]
    pub(super) fn frame_of(&self, node: ObjectId) -> Option<Frame> {
        self.waiting_node(node).map(|node| self.frame_under(&node, self.parent_of(&node)))
    }

    /// The space that `parent`, which need not be in the tree, will give `node`.
    pub(super) fn frame_under(&self, node: &Gd<Node>, parent: Option<Gd<Node>>) -> Frame {
        match node.clone().try_cast::<Node3D>() {
            Ok(node) => Frame::solid(self.solid_frame(&node, parent)),
            Err(node) => {
                node.try_cast().map_or(Frame::World, |item| Frame::flat(self.flat_frame(&item, parent)))
            }
        }
    }

    fn parent_of(&self, node: &Gd<Node>) -> Option<Gd<Node>> {
        node.get_parent().or_else(|| handles::get(self.parent(id_of(node))?))
    }

    fn flat_frame(&self, item: &Gd<CanvasItem>, parent: Option<Gd<Node>>) -> Transform2D {
        match parent.filter(|_| !item.is_set_as_top_level()).and_then(|it| it.try_cast::<CanvasItem>().ok()) {
            Some(parent) if parent.is_inside_tree() => parent.get_global_transform(),
            Some(parent) => {
                self.flat_frame(&parent, self.parent_of(&parent.clone().upcast())) * parent.get_transform()
            }
            None => Transform2D::IDENTITY,
        }
    }

    fn solid_frame(&self, node: &Gd<Node3D>, parent: Option<Gd<Node>>) -> Transform3D {
        match parent.filter(|_| !node.is_set_as_top_level()).and_then(|it| it.try_cast::<Node3D>().ok()) {
            Some(parent) if parent.is_inside_tree() => parent.get_global_transform(),
            Some(parent) => {
                self.solid_frame(&parent, self.parent_of(&parent.clone().upcast())) * parent.get_transform()
            }
            None => Transform3D::IDENTITY,
        }
    }
}
