//! Nodes by their addresses, with what is known of their classes.

use luny_core::ObjectId;

use super::raw::{self, ObjectPointer};
use super::records::{Known, Traits};

/// A node that was alive when this was made. Use it before anything can run the game's code.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct LiveNode(pub(super) ObjectPointer);

impl LiveNode {
    /// `None` for an object that is no node.
    #[inline(always)]
    pub(super) fn of(object: Known) -> Option<Self> {
        object.traits().has(Traits::NODE).then_some(Self(object.pointer))
    }

    #[inline(always)]
    pub fn pointer(self) -> ObjectPointer {
        self.0
    }

    #[inline]
    pub fn id(self) -> ObjectId {
        raw::object_id(self.0)
    }
}

/// The classes that have a transform.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Family {
    Node2D,
    Node3D,
    Control,
}

/// A node with a transform that was alive when this was made. Use it before anything can run the game's code.
#[derive(Clone, Copy)]
pub(crate) struct Placed {
    pointer: ObjectPointer,
    id: ObjectId,
    traits: Traits,
}

impl Placed {
    /// `None` for an object that has no transform.
    #[inline(always)]
    pub(super) fn of(object: Known) -> Option<Self> {
        let traits = object.traits();
        traits.has(Traits::PLACED).then_some(Self { pointer: object.pointer, id: object.id(), traits })
    }

    #[inline(always)]
    pub fn id(self) -> ObjectId {
        self.id
    }

    #[inline(always)]
    pub fn pointer(self) -> ObjectPointer {
        self.pointer
    }

    #[inline(always)]
    pub fn node(self) -> LiveNode {
        LiveNode(self.pointer)
    }

    #[inline(always)]
    pub fn family(self) -> Family {
        if self.traits.has(Traits::NODE_2D) {
            Family::Node2D
        } else if self.traits.has(Traits::NODE_3D) {
            Family::Node3D
        } else {
            Family::Control
        }
    }

    /// Whether it is an area or a body.
    #[inline(always)]
    pub fn is_collider(self) -> bool {
        self.traits.has(Traits::COLLIDER)
    }
}

/// A node with the parent that carries it along, unless it is top-level.
#[derive(Clone, Copy)]
pub(crate) struct Carried {
    pub node: Placed,
    /// In the tree, and a `Node3D` for a `Node3D` or else a `CanvasItem`.
    pub parent: Option<LiveNode>,
}
