//! The transforms of `Node2D`, `Node3D` and `Control`, through cached binds.
#![allow(unsafe_code)]

use std::cell::RefCell;
use std::rc::Rc;

use glam::{Vec2, Vec3};
use godot::prelude::*;
use luny_core::engine::{HostId, Rotation};
use luny_core::{ObjectId, Point};
use prefetch_index::prefetch_index;

use super::binds::{Class, Method, Passed};
use super::frames::Frame;
use super::live::{Carried, Family, LiveNode, Placed};
use super::records::Records;

struct Property<T> {
    get: Method<(), T>,
    set: Method<(T,)>,
}

impl<T: Passed> Property<T> {
    fn of(class: &str, name: &str) -> Self {
        Self {
            get: Method::of(class, &format!("get_{name}")),
            set: Method::of(class, &format!("set_{name}")),
        }
    }
}

/// What `CanvasItem` and `Node3D` each have their own of.
struct Base<T> {
    class: Class,
    transform: Method<(), T>,
    world_transform: Method<(), T>,
    is_top_level: Method<(), bool>,
    hears_its_moves: Method<(), bool>,
    is_visible: Method<(), bool>,
    set_visible: Method<(bool,)>,
}

impl<T: Passed> Base<T> {
    fn of(class: &str) -> Self {
        Self {
            class: Class::of(class),
            transform: Method::of(class, "get_transform"),
            world_transform: Method::of(class, "get_global_transform"),
            is_top_level: Method::of(class, "is_set_as_top_level"),
            hears_its_moves: Method::of(class, "is_local_transform_notification_enabled"),
            is_visible: Method::of(class, "is_visible"),
            set_visible: Method::of(class, "set_visible"),
        }
    }
}

/// `V` is the type of a vector, and `R` that of a rotation.
struct Parts<V, R> {
    position: Method<(), V>,
    world_position: Method<(), V>,
    rotation: Property<R>,
    scale: Property<V>,
}

impl<V: Passed, R: Passed> Parts<V, R> {
    fn of(class: &str) -> Self {
        Self {
            position: Method::of(class, "get_position"),
            world_position: Method::of(class, "get_global_position"),
            rotation: Property::of(class, "rotation"),
            scale: Property::of(class, "scale"),
        }
    }
}

pub(crate) struct TransformBinds {
    /// By [`HostId`]. A host is here only while its behaviour is in the tree, so it is alive and keeps its parent.
    hosts: RefCell<Vec<Option<Carried>>>,
    records: Rc<Records>,
    flat: Base<Transform2D>,
    solid: Base<Transform3D>,
    node_2d: Parts<Vec2, f64>,
    node_3d: Parts<Vec3, Vec3>,
    control: Parts<Vec2, f64>,
    set_position_2d: Method<(Vec2,)>,
    translate_2d: Method<(Vec2,)>,
    set_position_3d: Method<(Vec3,)>,
    rotation_order: Method<(), i64>,
    set_control_position: Method<(Vec2, bool)>,
    set_control_world_position: Method<(Vec2, bool)>,
}

/// Evaluates `$body` with `$binds` as the [`Base`] or the [`Parts`] of the node's family.
macro_rules! by_family {
    ($self:ident.base($node:ident), |$binds:ident| $body:expr) => {
        match ($node.family(), &$self.flat, &$self.solid) {
            (Family::Node3D, _, $binds) => $body,
            (_, $binds, _) => $body,
        }
    };
    ($self:ident.parts($node:ident), |$binds:ident| $flat:expr, $solid:expr) => {
        match ($node.family(), &$self.node_2d, &$self.control, &$self.node_3d) {
            (Family::Node2D, $binds, _, _) | (Family::Control, _, $binds, _) => $flat,
            (Family::Node3D, _, _, $binds) => $solid,
        }
    };
}

// SAFETY, for every call below: the node is alive, and the method is one of its family's.
impl TransformBinds {
    pub fn new(records: Rc<Records>) -> Self {
        Self {
            hosts: RefCell::default(),
            records,
            flat: Base::of("CanvasItem"),
            solid: Base::of("Node3D"),
            node_2d: Parts::of("Node2D"),
            node_3d: Parts::of("Node3D"),
            control: Parts::of("Control"),
            set_position_2d: Method::of("Node2D", "set_position"),
            translate_2d: Method::of("Node2D", "translate"),
            set_position_3d: Method::of("Node3D", "set_position"),
            rotation_order: Method::of("Node3D", "get_rotation_order"),
            set_control_position: Method::of("Control", "set_position"),
            set_control_world_position: Method::of("Control", "set_global_position"),
        }
    }

    /// Remembers or forgets where a host is. It must be forgotten before it leaves the tree.
    pub fn hold(&self, HostId(index): HostId, host: Option<Carried>) {
        let mut hosts = self.hosts.borrow_mut();
        if hosts.len() <= index {
            super::hosts::grow_by_a_quarter(&mut hosts);
            hosts.resize(index + 1, None);
        }
        if let Some(former) = std::mem::replace(&mut hosts[index], host) {
            self.records.unpin(former.node.id());
        }
        if let Some(host) = host {
            self.records.pin(host.node.id(), host.node.pointer());
        }
    }

    pub fn forget_hosts(&self) {
        self.hosts.take().into_iter().flatten().for_each(|host| self.records.unpin(host.node.id()));
    }

    /// A host that is in the tree and has a transform.
    #[inline(always)]
    pub fn host(&self, HostId(index): HostId) -> Option<Carried> {
        // SAFETY: nothing runs before the loan ends.
        *unsafe { self.hosts.try_borrow_unguarded() }.ok()?.get(index)?
    }

    /// Has the processor fetch a host and its record. Nothing is read, so a wrong size costs only time.
    #[inline(always)]
    pub fn prefetch(&self, host: HostId) {
        /// A node with a transform is about so many lines of the cache.
        const LINES: usize = 18;
        let Some(Carried { node, .. }) = self.host(host) else { return };
        // SAFETY: the slice is empty, and its address is not null.
        let start: &[[u8; 64]] = unsafe { std::slice::from_raw_parts(node.pointer().as_ptr().cast(), 0) };
        (0..LINES).for_each(|line| prefetch_index(start, line));
        self.records.prefetch(node.id());
    }

    /// Any object that is alive and has a transform.
    #[inline(always)]
    pub fn object(&self, id: ObjectId) -> Option<Placed> {
        Placed::of(self.records.find(id)?)
    }

    /// `node` as a child of `parent`, which is in the tree.
    #[inline]
    pub fn under(&self, node: Placed, parent: Option<LiveNode>) -> Carried {
        let class = by_family!(self.base(node), |base| base.class);
        Carried { node, parent: parent.filter(|parent| class.includes(parent.pointer())) }
    }

    #[inline(always)]
    pub fn is_top_level(&self, node: Placed) -> bool {
        by_family!(self.base(node), |base| unsafe { base.is_top_level.call_on(node.pointer(), ()) })
    }

    /// The space of the node's parent, whether or not it is top-level.
    #[inline(always)]
    pub fn parent_frame(&self, Carried { node, parent }: Carried) -> Frame {
        match (parent.map(LiveNode::pointer), node.family()) {
            (None, _) => Frame::World,
            (Some(parent), Family::Node3D) => {
                Frame::solid(unsafe { self.solid.world_transform.call_on(parent, ()) })
            }
            (Some(parent), _) => Frame::flat(unsafe { self.flat.world_transform.call_on(parent, ()) }),
        }
    }

    /// Whether writing its transform can run the game's code or change other nodes.
    #[inline(always)]
    pub fn reacts_to_moves(&self, node: Placed) -> bool {
        node.family() == Family::Control
            || by_family!(self.base(node), |base| unsafe { base.hears_its_moves.call_on(node.pointer(), ()) })
    }

    #[inline]
    pub fn is_visible(&self, node: Placed) -> bool {
        by_family!(self.base(node), |base| unsafe { base.is_visible.call_on(node.pointer(), ()) })
    }

    /// This can run the game's code.
    pub fn set_visible(&self, node: Placed, visible: bool) {
        by_family!(self.base(node), |base| unsafe { base.set_visible.call_on(node.pointer(), (&visible,)) });
    }

    #[inline(always)]
    pub fn position(&self, node: Placed) -> Point {
        by_family!(
            self.parts(node),
            |parts| Point::Flat(unsafe { parts.position.call_on(node.pointer(), ()) }),
            Point::Solid(unsafe { parts.position.call_on(node.pointer(), ()) })
        )
    }

    /// For a node in the tree.
    #[inline(always)]
    pub fn world_position(&self, node: Placed) -> Point {
        by_family!(
            self.parts(node),
            |parts| Point::Flat(unsafe { parts.world_position.call_on(node.pointer(), ()) }),
            Point::Solid(unsafe { parts.world_position.call_on(node.pointer(), ()) })
        )
    }

    #[inline(always)]
    pub fn set_position(&self, node: Placed, position: Point) {
        let pointer = node.pointer();
        match node.family() {
            Family::Node2D => unsafe { self.set_position_2d.call_on(pointer, (&position.flat(),)) },
            Family::Node3D => unsafe { self.set_position_3d.call_on(pointer, (&position.solid(),)) },
            Family::Control => unsafe {
                self.set_control_position.call_on(pointer, (&position.flat(), &false))
            },
        }
    }

    /// Only for a `Control`, whose world position also depends on its pivot.
    pub fn set_control_world_position(&self, node: Placed, position: Vec2) {
        if node.family() == Family::Control {
            unsafe { self.set_control_world_position.call_on(node.pointer(), (&position, &false)) }
        }
    }

    /// Only for a `Node2D`: adds to the position in one call.
    #[inline(always)]
    pub fn translate_2d(&self, node: Placed, offset: Vec2) {
        if node.family() == Family::Node2D {
            unsafe { self.translate_2d.call_on(node.pointer(), (&offset,)) }
        }
    }

    #[inline(always)]
    pub fn rotation(&self, node: Placed) -> Rotation {
        by_family!(
            self.parts(node),
            |parts| Rotation::Flat(unsafe { parts.rotation.get.call_on(node.pointer(), ()) } as f32),
            Rotation::Solid(unsafe { parts.rotation.get.call_on(node.pointer(), ()) })
        )
    }

    /// A rotation of the other kind does nothing.
    #[inline(always)]
    pub fn set_rotation(&self, node: Placed, rotation: Rotation) {
        by_family!(
            self.parts(node),
            |parts| if let Rotation::Flat(angle) = rotation {
                unsafe { parts.rotation.set.call_on(node.pointer(), (&f64::from(angle),)) }
            },
            if let Rotation::Solid(angles) = rotation {
                unsafe { parts.rotation.set.call_on(node.pointer(), (&angles,)) }
            }
        );
    }

    pub fn rotation_order(&self, node: Placed) -> EulerOrder {
        let order = (node.family() == Family::Node3D)
            .then(|| unsafe { self.rotation_order.call_on(node.pointer(), ()) });
        order.and_then(|order| EulerOrder::try_from_ord(order as i32)).unwrap_or(EulerOrder::YXZ)
    }

    #[inline(always)]
    pub fn scale(&self, node: Placed) -> Point {
        by_family!(
            self.parts(node),
            |parts| Point::Flat(unsafe { parts.scale.get.call_on(node.pointer(), ()) }),
            Point::Solid(unsafe { parts.scale.get.call_on(node.pointer(), ()) })
        )
    }

    #[inline(always)]
    pub fn set_scale(&self, node: Placed, scale: Point) {
        by_family!(
            self.parts(node),
            |parts| unsafe { parts.scale.set.call_on(node.pointer(), (&scale.flat(),)) },
            unsafe { parts.scale.set.call_on(node.pointer(), (&scale.solid(),)) }
        );
    }

    /// The unit direction of +X in 2D and of -Z in 3D: in the world, or for a node outside the tree in its parent.
    #[inline]
    pub fn forward(&self, node: Placed, is_in_tree: bool) -> Point {
        if node.family() == Family::Node3D {
            let method = if is_in_tree { &self.solid.world_transform } else { &self.solid.transform };
            let Vector3 { x, y, z } = unsafe { method.call_on(node.pointer(), ()) }.basis.col_c();
            Point::Solid((-Vec3::new(x, y, z)).normalize_or(Vec3::NEG_Z))
        } else {
            let method = if is_in_tree { &self.flat.world_transform } else { &self.flat.transform };
            let Vector2 { x, y } = unsafe { method.call_on(node.pointer(), ()) }.a;
            Point::Flat(Vec2::new(x, y).normalize_or(Vec2::X))
        }
    }
}
