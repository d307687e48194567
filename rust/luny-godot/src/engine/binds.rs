//! Transform calls through cached method binds, which cost a tenth of a call through `Gd`.
//!
//! A pointer is used for one call and then fetched again, because any call can free its node.
#![allow(unsafe_code)]

use std::cell::RefCell;
use std::ffi::c_void;
use std::ptr;

use glam::{Affine2, Mat3, Vec2, Vec3};
use godot::prelude::*;
use godot::sys::{self, interface_fn};
use luny_core::engine::{HostId, Rotation, Shift};
use luny_core::{ObjectId, Point};

use super::handles::{vec2, vec3};
use super::raw::{self, ObjectPointer, class_tag};

type Bind = sys::GDExtensionMethodBindPtr;
type PointerCall = unsafe extern "C" fn(
    Bind,
    sys::GDExtensionObjectPtr,
    *const sys::GDExtensionConstTypePtr,
    sys::GDExtensionTypePtr,
);

/// The hash of every method that takes nothing and gives a bool.
const QUESTION: i64 = 36_873_697;

/// The classes that have a transform.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Node2D,
    Node3D,
    Control,
}

/// The parts of a transform that are vectors.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Part {
    Position,
    WorldPosition,
    Scale,
}

/// A node with a transform that was alive when this was made. Use it before calling anything else.
#[derive(Clone, Copy)]
pub(super) struct Placed {
    pointer: ObjectPointer,
    kind: Kind,
}

impl Placed {
    #[inline]
    pub fn address(self) -> usize {
        self.pointer.addr().get()
    }

    #[inline]
    pub fn is_node_2d(self) -> bool {
        self.kind == Kind::Node2D
    }
}

struct Class {
    kind: Kind,
    tag: *mut c_void,
    /// The getter and the setter of each [`Part`].
    parts: [[Bind; 2]; 3],
    rotation: [Bind; 2],
    hears_its_moves: Bind,
    is_top_level: Bind,
}

impl Class {
    /// The hashes are those of the getter's and the setter's signature, which Godot keeps valid for good.
    fn new(kind: Kind, name: &str, position: [i64; 2], scale: [i64; 2], rotation: [i64; 2]) -> Self {
        let accessors = |property: &str, [getter, setter]: [i64; 2]| {
            [bind(name, &format!("get_{property}"), getter), bind(name, &format!("set_{property}"), setter)]
        };
        Self {
            kind,
            tag: class_tag(name),
            hears_its_moves: bind(name, "is_local_transform_notification_enabled", QUESTION),
            is_top_level: bind(name, "is_set_as_top_level", QUESTION),
            parts: [
                accessors("position", position),
                accessors("global_position", position),
                accessors("scale", scale),
            ],
            rotation: accessors("rotation", rotation),
        }
    }
}

fn bind(class: &str, method: &str, hash: i64) -> Bind {
    let (class_name, method_name) = (StringName::from(class), StringName::from(method));
    // SAFETY: the names outlive the call.
    let bind = unsafe {
        interface_fn!(classdb_get_method_bind)(class_name.string_sys(), method_name.string_sys(), hash)
    };
    assert!(!bind.is_null(), "this Godot has no {class}.{method}");
    bind
}

pub(super) struct Binds {
    /// By [`HostId`]. A host is here only while its behaviour is in the tree, and so is alive.
    hosts: RefCell<Vec<Option<Placed>>>,
    /// The address of each one's parent, which cannot change while it is in the tree.
    parents: RefCell<Vec<usize>>,
    call: PointerCall,
    classes: [Class; 3],
    parent_in_3d: Bind,
    world_transform_in_3d: Bind,
    parent: Bind,
    world_transform_in_2d: Bind,
    canvas_item: *mut c_void,
    is_inside_tree: Bind,
    is_queued_for_deletion: Bind,
    has_connections: Bind,
}

impl Binds {
    pub fn new() -> Self {
        let (flat, solid) = ([3_341_600_327, 743_155_724], [3_360_562_783, 3_460_891_852]);
        let angle = [1_740_695_150, 373_806_689];
        Self {
            hosts: RefCell::default(),
            parents: RefCell::default(),
            call: interface_fn!(object_method_bind_ptrcall),
            classes: [
                Class::new(Kind::Node2D, "Node2D", flat, flat, angle),
                Class::new(Kind::Node3D, "Node3D", solid, solid, solid),
                Class::new(Kind::Control, "Control", [flat[0], 2_436_320_129], flat, angle),
            ],
            parent_in_3d: bind("Node3D", "get_parent_node_3d", 151_077_316),
            world_transform_in_3d: bind("Node3D", "get_global_transform", 3_229_777_777),
            parent: bind("Node", "get_parent", 3_160_264_692),
            world_transform_in_2d: bind("CanvasItem", "get_global_transform", 3_814_499_831),
            canvas_item: class_tag("CanvasItem"),
            is_inside_tree: bind("Node", "is_inside_tree", QUESTION),
            is_queued_for_deletion: bind("Object", "is_queued_for_deletion", QUESTION),
            has_connections: bind("Object", "has_connections", 2_619_796_661),
        }
    }

    /// Remembers or forgets where a host is. It must be forgotten before it is freed.
    pub fn hold(&self, HostId(index): HostId, host: Option<ObjectId>) {
        let (index, mut hosts, mut parents) =
            (index as usize, self.hosts.borrow_mut(), self.parents.borrow_mut());
        if hosts.len() <= index {
            hosts.resize(index + 1, None);
            parents.resize(index + 1, 0);
        }
        hosts[index] = host.and_then(|host| self.object(host));
        parents[index] = hosts[index].and_then(|node| self.lineage(node).nth(1)).unwrap_or(0);
    }

    pub fn forget_hosts(&self) {
        self.hosts.take();
    }

    /// A host that is in the tree and has a transform.
    #[inline]
    pub fn host(&self, HostId(index): HostId) -> Option<Placed> {
        *self.hosts.borrow().get(index as usize)?
    }

    /// What is equal for hosts of one parent and one class. A `Control` has none.
    #[inline]
    pub fn family(&self, host: HostId) -> Option<(usize, bool)> {
        let node = self.host(host).filter(|node| node.kind != Kind::Control)?;
        Some((self.parents.borrow()[host.0 as usize], node.is_node_2d()))
    }

    /// The addresses of a node and its ancestors. Use them up before calling anything else.
    pub fn lineage(&self, node: Placed) -> impl Iterator<Item = usize> {
        // SAFETY: each is a live node, and the method is every node's and gives one or null.
        let parent = |node: &ObjectPointer| unsafe { self.get(self.parent, *node) };
        std::iter::successors(Some(node.pointer), parent).map(|node| node.addr().get())
    }

    /// Any object that is alive and has a transform.
    #[inline]
    pub fn object(&self, object: ObjectId) -> Option<Placed> {
        let pointer = raw::object_pointer(object)?;
        // SAFETY: the object is alive, and the tags came from Godot.
        let is_one =
            |class: &&Class| !unsafe { interface_fn!(object_cast_to)(pointer.as_ptr(), class.tag) }.is_null();
        self.classes.iter().find(is_one).map(|class| Placed { pointer, kind: class.kind })
    }

    /// `None` for an object that has been freed.
    #[inline]
    pub fn is_queued_for_deletion(&self, object: ObjectId) -> Option<bool> {
        // SAFETY: the object is alive, and the method is every object's and gives a bool.
        raw::object_pointer(object).map(|pointer| unsafe { self.get(self.is_queued_for_deletion, pointer) })
    }

    /// Whether `object` is alive and something listens to its `signal`.
    pub fn has_connections(&self, object: ObjectId, signal: &StringName) -> bool {
        let Some(pointer) = raw::object_pointer(object) else { return false };
        let (arguments, mut answer) = ([signal.string_sys().cast()], false);
        // SAFETY: the object is alive, and the method is every object's, takes a name and gives a bool.
        unsafe {
            (self.call)(self.has_connections, pointer.as_ptr(), arguments.as_ptr(), (&raw mut answer).cast())
        };
        answer
    }

    #[inline]
    pub fn is_inside_tree(&self, node: Placed) -> bool {
        // SAFETY: the method is every node's and gives a bool.
        unsafe { self.get(self.is_inside_tree, node.pointer) }
    }

    #[inline]
    pub fn is_top_level(&self, node: Placed) -> bool {
        // SAFETY: the method is of the node's class and gives a bool.
        unsafe { self.get(self.classes[node.kind as usize].is_top_level, node.pointer) }
    }

    /// Whether writing its transform can run the game's code or change other nodes.
    #[inline]
    pub fn reacts_to_moves(&self, node: Placed) -> bool {
        let question = self.classes[node.kind as usize].hears_its_moves;
        // SAFETY: the method is of the node's class and gives a bool.
        node.kind == Kind::Control || unsafe { self.get(question, node.pointer) }
    }

    #[inline]
    pub fn part(&self, node: Placed, part: Part) -> Point {
        let getter = self.classes[node.kind as usize].parts[part as usize][0];
        // SAFETY: the getter is of the node's class, and glam lays vectors out as Godot does.
        unsafe {
            match node.kind {
                Kind::Node3D => Point::Solid(self.get::<Vec3>(getter, node.pointer)),
                _ => Point::Flat(self.get::<Vec2>(getter, node.pointer)),
            }
        }
    }

    #[inline]
    pub fn set_part(&self, node: Placed, part: Part, value: Point) {
        let (part, value) = match (node.kind, part) {
            (Kind::Node3D, Part::WorldPosition) => match self.parent_space(node)(value.solid()) {
                Some(local) => (Part::Position, Point::Solid(local)),
                None => return,
            },
            _ => (part, value),
        };
        let setter = self.classes[node.kind as usize].parts[part as usize][1];
        // SAFETY: as in `part`.
        unsafe {
            match node.kind {
                Kind::Node3D => self.set(setter, node.pointer, value.solid()),
                _ => self.set(setter, node.pointer, value.flat()),
            }
        }
    }

    /// For a `Node2D` in the tree: the address of the node that its position is relative to, or zero for the
    /// world, and that node's transform unless the address is the `known` one.
    #[inline(always)]
    pub fn frame_in_2d(&self, node: Placed, known: Option<usize>) -> (usize, Option<Affine2>) {
        // SAFETY: the node is a `Node2D` in the tree, so its parent is alive; the cast checks the parent's class.
        unsafe {
            let parent: Option<ObjectPointer> =
                if self.is_top_level(node) { None } else { self.get(self.parent, node.pointer) };
            let address = parent.map_or(0, |parent| parent.addr().get());
            if known == Some(address) {
                return (address, None);
            }
            let item = parent
                .filter(|parent| !interface_fn!(object_cast_to)(parent.as_ptr(), self.canvas_item).is_null());
            let frame = item.map_or(Transform2D::IDENTITY, |item| self.get(self.world_transform_in_2d, item));
            (address, Some(Affine2::from_cols(vec2(frame.a), vec2(frame.b), vec2(frame.origin))))
        }
    }

    /// Adds to the position, and returns whether it did: not for a `Control`, nor to make it infinite.
    #[inline(always)]
    pub fn translate(&self, shift: &Shift) -> bool {
        let Some(node) = self.host(shift.host) else { return false };
        let accessors = |kind: Kind| self.classes[kind as usize].parts[Part::Position as usize];
        // SAFETY: as in `part`. A getter runs none of the game's code, so the node outlives it.
        unsafe {
            match node.kind {
                Kind::Node2D => {
                    let [getter, setter] = accessors(Kind::Node2D);
                    let to = self.get::<Vec2>(getter, node.pointer) + shift.flat;
                    to.is_finite().then(|| self.set(setter, node.pointer, to))
                }
                Kind::Node3D => {
                    let [getter, setter] = accessors(Kind::Node3D);
                    let to = self.get::<Vec3>(getter, node.pointer) + shift.solid;
                    // One test for all three. A sum that overflows only sends the host the slow way.
                    to.element_sum().is_finite().then(|| self.set(setter, node.pointer, to))
                }
                Kind::Control => None,
            }
        }
        .is_some()
    }

    /// Takes world positions into the space of a `Node3D`'s own.
    ///
    /// `Node3D.set_global_position` rebuilds the whole transform: rotation and scale drift, and under a parent
    /// of zero scale become NaN.
    #[inline]
    pub fn parent_space(&self, node: Placed) -> impl Fn(Vec3) -> Option<Vec3> + use<> {
        // SAFETY: the node is a `Node3D` in the tree, and so is the parent that it gives, if it gives one.
        let frame: Transform3D = match unsafe { self.get(self.parent_in_3d, node.pointer) } {
            Some(parent) => unsafe { self.get(self.world_transform_in_3d, parent) },
            None => Transform3D::IDENTITY,
        };
        let rows = frame.basis.rows.map(vec3);
        let basis = Mat3::from_cols(rows[0], rows[1], rows[2]).transpose();
        let inverse =
            (basis != Mat3::IDENTITY).then(|| basis.determinant().is_normal().then(|| basis.inverse()));
        move |world| match inverse {
            None => Some(world - vec3(frame.origin)),
            Some(inverse) => Some(inverse? * (world - vec3(frame.origin))).filter(|local| local.is_finite()),
        }
    }

    #[inline]
    pub fn rotation(&self, node: Placed) -> Rotation {
        let getter = self.classes[node.kind as usize].rotation[0];
        // SAFETY: as in `part`. Godot passes every float as a double.
        unsafe {
            match node.kind {
                Kind::Node3D => Rotation::Solid(self.get(getter, node.pointer)),
                _ => Rotation::Flat(self.get::<f64>(getter, node.pointer) as f32),
            }
        }
    }

    #[inline]
    pub fn set_rotation(&self, node: Placed, rotation: Rotation) {
        let setter = self.classes[node.kind as usize].rotation[1];
        // SAFETY: as in `rotation`.
        unsafe {
            match (node.kind == Kind::Node3D, rotation) {
                (true, Rotation::Solid(angles)) => self.set(setter, node.pointer, angles),
                (false, Rotation::Flat(angle)) => self.set(setter, node.pointer, f64::from(angle)),
                _ => {}
            }
        }
    }

    /// # Safety
    /// `getter` is a method of the live `object` that takes nothing and gives a `T`.
    #[inline]
    unsafe fn get<T: Default>(&self, getter: Bind, object: ObjectPointer) -> T {
        let mut value = T::default();
        unsafe { (self.call)(getter, object.as_ptr(), ptr::null(), (&raw mut value).cast()) };
        value
    }

    /// # Safety
    /// `setter` is a method of the live `object` that takes a `T`, and perhaps a bool after it.
    #[inline]
    unsafe fn set<T>(&self, setter: Bind, object: ObjectPointer, value: T) {
        let keep_offsets = false;
        let arguments = [(&raw const value).cast(), (&raw const keep_offsets).cast()];
        unsafe { (self.call)(setter, object.as_ptr(), arguments.as_ptr(), ptr::null_mut()) };
    }
}
