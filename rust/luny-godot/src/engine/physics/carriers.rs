//! The nodes that have collision objects below them, which move when they do.

use std::cell::{Cell, OnceCell, RefCell};

use luny_core::ObjectId;
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::calls::Kind;
use super::records::make_room;
use crate::engine::nodes::Nodes;

const SLOTS: usize = 1 << 12;

/// The most demanding kind of collision object below a node.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Load {
    Areas,
    Bodies,
    RigidBodies,
    AnimatableBodies,
}

/// A node stays here when what it carried has gone, which costs only a look at its children.
#[derive(Default)]
pub(super) struct Carriers {
    loads: RefCell<FxHashMap<ObjectId, Load>>,
    /// By an id's slot, whether a carrier has had it. Most nodes that move need no look into the table.
    may_be_listed: OnceCell<Box<[Cell<bool>; SLOTS]>>,
}

impl Carriers {
    #[inline(always)]
    pub fn load(&self, node: ObjectId) -> Option<Load> {
        if self.may_be_listed.get()?[node.slot_among(SLOTS)].get() { self.listed(node) } else { None }
    }

    #[inline(never)]
    fn listed(&self, node: ObjectId) -> Option<Load> {
        self.loads.borrow().get(&node).copied()
    }

    /// A collision object has entered the tree.
    pub fn note(&self, nodes: &Nodes, collider: ObjectId, kind: Kind) {
        let load = match kind {
            Kind::Area => Load::Areas,
            Kind::Rigid => Load::RigidBodies,
            Kind::Animatable => Load::AnimatableBodies,
            _ => Load::Bodies,
        };
        let mut carriers = self.loads.borrow_mut();
        let may_be_listed = self.may_be_listed.get_or_init(|| Box::new([const { Cell::new(false) }; SLOTS]));
        // Up to the root each time, because a known carrier may have been given another parent.
        for node in std::iter::successors(nodes.get(collider), |node| nodes.parent(*node)).skip(1) {
            make_room(&mut carriers);
            may_be_listed[node.id().slot_among(SLOTS)].set(true);
            let known = carriers.entry(node.id()).or_insert(load);
            *known = load.max(*known);
        }
    }

    /// `top`, and the children of it and of the carriers below it.
    pub fn reach(&self, nodes: &Nodes, top: ObjectId) -> SmallVec<[ObjectId; 8]> {
        let (mut found, mut next): (SmallVec<_>, _) = (smallvec![top], 0);
        while let Some(&id) = found.get(next) {
            if let Some(node) = self.load(id).and_then(|_| nodes.get(id)) {
                found.extend(nodes.children(node, true).map(|child| child.id()));
            }
            next += 1;
        }
        found
    }
}
