//! The methods of Godot's physics nodes and servers that Luny calls, as cached binds.

use std::rc::Rc;

use godot::classes::{ClassDb, Engine};
use godot::prelude::*;
use luny_core::ObjectId;

use super::receivers::{Base, Call, Live, Receiver};
use super::world::World;
use crate::engine::binds::{Parameters, Passed};
use crate::engine::handles::{self, id_of};
use crate::engine::raw::ObjectPointer;
use crate::engine::records::Records;

// The values of Godot's enums, which are the same in 2D and 3D.
pub(super) const MODE_STATIC: i64 = 0;
pub(super) const MODE_KINEMATIC: i64 = 1;
pub(super) const STATE_TRANSFORM: i64 = 0;
pub(super) const STATE_LINEAR_VELOCITY: i64 = 1;
pub(super) const SHAPE_WORLD_BOUNDARY: i64 = 0;

/// An object as an argument or a result.
pub(super) type Pointer = Option<ObjectPointer>;

/// The method of the class that is `stem` with the suffix of `W`.
pub(super) fn method<W: World, P: Parameters, R: Passed>(stem: &str, name: &str) -> Call<P, R> {
    Call::of(&format!("{stem}{}", W::SUFFIX), name)
}

/// One of the objects that Godot takes a query's parameters in. It is kept, because making it costs more than a query.
pub(super) struct Held {
    pub live: Live,
    pub object: Gd<RefCounted>,
}

impl Held {
    pub fn new<W: World>(stem: &str) -> Self {
        let object = ClassDb::singleton().instantiate(&format!("{stem}{}", W::SUFFIX)).to();
        Self { live: Live::kept(id_of(&object)).expect("a new object is alive"), object }
    }

    #[inline]
    pub fn pointer(&self) -> Pointer {
        Some(self.live.pointer)
    }

    pub fn set(&self, property: &str, value: impl ToGodot) {
        self.object.clone().set(property, &value.to_variant());
    }
}

/// The kinds of collision object.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Area,
    Character,
    Rigid,
    Animatable,
    /// A static body, or a bone of a ragdoll.
    OtherBody,
}

/// An area or a body that was alive when this was made.
#[derive(Clone, Copy)]
pub(super) struct Collider {
    pub id: ObjectId,
    pub node: Live,
    pub rid: Rid,
    pub kind: Kind,
}

/// What a server has once for areas and once for bodies.
pub(super) struct Owner<W: World> {
    pub space: Call<(Rid,), Rid>,
    pub shape_count: Call<(Rid,), i64>,
    pub shape: Call<(Rid, i64), Rid>,
    pub shape_transform: Call<(Rid, i64), W::Transform>,
}

impl<W: World> Owner<W> {
    fn new(prefix: &str) -> Self {
        Self {
            space: method::<W, _, _>("PhysicsServer", &format!("{prefix}_get_space")),
            shape_count: method::<W, _, _>("PhysicsServer", &format!("{prefix}_get_shape_count")),
            shape: method::<W, _, _>("PhysicsServer", &format!("{prefix}_get_shape")),
            shape_transform: method::<W, _, _>("PhysicsServer", &format!("{prefix}_get_shape_transform")),
        }
    }
}

/// Declares [`Calls`]. A class in brackets has no suffix.
macro_rules! calls {
    ($($class:tt { $($field:ident = $name:literal ($($parameter:ty),*) $(-> $result:ty)?;)* })*) => {
        pub(super) struct Calls<W: World> {
            pub server: Live,
            server_id: ObjectId,
            records: Rc<Records>,
            kinds: [(Base, Kind); 5],
            areas: Owner<W>,
            bodies: Owner<W>,
            $($(pub $field: Call<($($parameter,)*) $(, $result)?>,)*)*
        }

        impl<W: World> Calls<W> {
            /// `None` in a build of Godot without this kind of physics.
            pub fn new(records: &Rc<Records>) -> Option<Self> {
                let (engine, name) = (Engine::singleton(), format!("PhysicsServer{}", W::SUFFIX));
                if !engine.has_singleton(&name) {
                    return None;
                }
                let kinds = [
                    ("Area", Kind::Area),
                    ("CharacterBody", Kind::Character),
                    ("RigidBody", Kind::Rigid),
                    ("AnimatableBody", Kind::Animatable),
                    ("PhysicsBody", Kind::OtherBody),
                ];
                let server_id = id_of(&engine.get_singleton(&name)?);
                Some(Self {
                    server: Live::kept(server_id)?,
                    records: records.clone(),
                    server_id,
                    kinds: kinds.map(|(stem, kind)| (Base::of(&format!("{stem}{}", W::SUFFIX)), kind)),
                    areas: Owner::new("area"),
                    bodies: Owner::new("body"),
                    $($($field: calls!(@bind $class, $name),)*)*
                })
            }
        }
    };
    (@bind [$class:expr], $name:literal) => { Call::of($class, $name) };
    (@bind $stem:literal, $name:literal) => { method::<W, _, _>($stem, $name) };
}

calls! {
    ["Node"] {
        is_inside_tree = "is_inside_tree"() -> bool;
        is_node_ready = "is_node_ready"() -> bool;
        is_physics_processing = "is_physics_processing"() -> bool;
        is_interpolated = "is_physics_interpolated"() -> bool;
        reset_interpolation = "reset_physics_interpolation"();
        viewport = "get_viewport"() -> Pointer;
    }
    [W::BASE] {
        transform = "get_transform"() -> W::Transform;
        world_transform = "get_global_transform"() -> W::Transform;
        force_update = "force_update_transform"();
        notify_local = "set_notify_local_transform"(bool);
    }
    "Node" {
        set_transform = "set_transform"(W::Transform);
    }
    "CollisionObject" {
        rid = "get_rid"() -> Rid;
        layer = "get_collision_layer"() -> i64;
        mask = "get_collision_mask"() -> i64;
        shape_owner = "shape_find_owner"(i64) -> i64;
        is_shape_disabled = "is_shape_owner_disabled"(i64) -> bool;
    }
    "Area" {
        is_monitoring = "is_monitoring"() -> bool;
        is_monitorable = "is_monitorable"() -> bool;
        has_bodies = "has_overlapping_bodies"() -> bool;
        has_areas = "has_overlapping_areas"() -> bool;
        overlapping_bodies = "get_overlapping_bodies"() -> VarArray;
        overlapping_areas = "get_overlapping_areas"() -> VarArray;
    }
    "PhysicsBody" {
        exceptions = "get_collision_exceptions"() -> VarArray;
    }
    "AnimatableBody" {
        syncs_to_physics = "is_sync_to_physics_enabled"() -> bool;
    }
    "CharacterBody" {
        velocity = "get_velocity"() -> W::Vector;
        set_velocity = "set_velocity"(W::Vector);
        real_velocity = "get_real_velocity"() -> W::Vector;
        position_delta = "get_position_delta"() -> W::Vector;
        is_on_floor = "is_on_floor"() -> bool;
        is_on_wall = "is_on_wall"() -> bool;
        move_and_slide = "move_and_slide"() -> bool;
    }
    "RigidBody" {
        mass = "get_mass"() -> f64;
        is_frozen = "is_freeze_enabled"() -> bool;
        linear_velocity = "get_linear_velocity"() -> W::Vector;
        set_linear_velocity = "set_linear_velocity"(W::Vector);
    }
    "PhysicsServer" {
        body_mode = "body_get_mode"(Rid) -> i64;
        set_body_mode = "body_set_mode"(Rid, i64);
        body_state = "body_get_state"(Rid, i64) -> Variant;
        set_body_state = "body_set_state"(Rid, i64, Variant);
        add_shape = "body_add_shape"(Rid, Rid, W::Transform, bool);
        clear_shapes = "body_clear_shapes"(Rid);
        test_motion = "body_test_motion"(Rid, Pointer, Pointer) -> bool;
        shape_type = "shape_get_type"(Rid) -> i64;
        shape_data = "shape_get_data"(Rid) -> Variant;
        is_space_active = "space_is_active"(Rid) -> bool;
    }
}

impl<W: World> Calls<W> {
    /// `None` for an object that has been freed or is no collision object of this world.
    #[inline]
    pub fn kind(&self, object: ObjectId) -> Option<Kind> {
        self.kind_of(self.live(object)?)
    }

    #[inline(always)]
    fn kind_of(&self, object: Live) -> Option<Kind> {
        self.kinds.iter().find(|(class, _)| object.as_a(class).is_some()).map(|(_, kind)| *kind)
    }

    #[inline(always)]
    pub fn live(&self, object: ObjectId) -> Option<Live> {
        Live::find(&self.records, object)
    }

    #[inline(always)]
    pub fn collider(&self, id: ObjectId) -> Option<Collider> {
        let node = self.live(id)?;
        Some(Collider { id, node, kind: self.kind_of(node)?, rid: self.rid.call(node, ())? })
    }

    #[inline]
    pub fn owner(&self, collider: Collider) -> &Owner<W> {
        if collider.kind == Kind::Area { &self.areas } else { &self.bodies }
    }

    /// `None` for one that is out of the tree or disabled.
    #[inline]
    pub fn space(&self, collider: Collider) -> Option<Rid> {
        self.owner(collider).space.call(self.server, (&collider.rid,)).filter(Rid::is_valid)
    }

    /// Queries go past a physics thread's queue of changes, but any getter of the server waits until that is empty.
    pub fn wait_for_thread(&self, space: Rid) {
        self.is_space_active.call(self.server, (&space,));
    }

    /// Where physics has a body, which can be a step ahead of its node or behind it.
    pub fn body_transform(&self, body: Rid) -> Option<W::Transform> {
        self.body_state.call(self.server, (&body, &STATE_TRANSFORM))?.try_to().ok()
    }

    pub fn set_body_transform(&self, body: Rid, transform: W::Transform) {
        self.set_body_state.call(self.server, (&body, &STATE_TRANSFORM, &transform.to_variant()));
    }

    /// Calls a method of the server by name, for what is seldom done.
    pub fn ask_server(&self, name: &str, arguments: &[Variant]) -> Variant {
        let server = handles::get::<Object>(self.server_id);
        server.map(|mut server| server.call(name, arguments)).unwrap_or_default()
    }

    /// Visits the shapes that are not disabled, each with its transform in the object.
    #[inline]
    pub fn for_each_shape(&self, collider: Collider, mut visit: impl FnMut(Shape<W>)) {
        let (binds, server, rid) = (self.owner(collider), self.server, &collider.rid);
        let shape = |index: i64| {
            let owner = self.shape_owner.call(collider.node, (&index,))?;
            if self.is_shape_disabled.call(collider.node, (&owner,))? {
                return None;
            }
            let transform = binds.shape_transform.call(server, (rid, &index))?;
            let rid = binds.shape.call(server, (rid, &index))?;
            Some(Shape { rid, owner, kind: self.shape_type.call(server, (&rid,))?, transform })
        };
        (0..binds.shape_count.call(server, (rid,)).unwrap_or(0)).filter_map(shape).for_each(&mut visit);
    }
}

pub(super) struct Shape<W: World> {
    pub rid: Rid,
    /// The number that its collision object knows its node by.
    pub owner: i64,
    /// The server's `ShapeType`.
    pub kind: i64,
    pub transform: W::Transform,
}
