use glam::{Vec2, Vec3};

use super::{EngineResult, HostId};
use crate::{ObjectId, Point, Text};

/// The node whose transform is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// The host of a behaviour: the fast way. A host that has left the tree answers with the
    /// transform it had when it left.
    Host(HostId),
    /// Any node.
    Object(ObjectId),
}

/// What a position is relative to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Space {
    /// The node's parent.
    Local,
    /// The world. A node outside the tree answers with its local position.
    World,
}

/// A local rotation in radians.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rotation {
    /// An angle in 2D.
    Flat(f32),
    /// Euler angles in 3D.
    Solid(Vec3),
}

/// What to add to the local position of a host, in whichever world it is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shift {
    /// The host.
    pub host: HostId,
    /// The offset if it is in 2D.
    pub flat: Vec2,
    /// The offset if it is in 3D.
    pub solid: Vec3,
}

/// Where nodes are. A read gives `None`, and a write does nothing, for a node that is gone or has no
/// transform. Every value written is finite and of the kind that the matching read gives.
pub trait Transforms {
    /// The position.
    fn position(&self, target: Target, space: Space) -> Option<Point>;

    /// Sets the position.
    fn set_position(&self, target: Target, space: Space, position: Point);

    /// The local rotation.
    fn rotation(&self, target: Target) -> Option<Rotation>;

    /// Sets the local rotation.
    fn set_rotation(&self, target: Target, rotation: Rotation);

    /// The local scale.
    fn scale(&self, target: Target) -> Option<Point>;

    /// Sets the local scale.
    fn set_scale(&self, target: Target, scale: Point);

    /// The unit world direction of +X in 2D and of -Z in 3D.
    fn forward(&self, target: Target) -> Option<Point>;

    /// Turns the forward axis to a unit world direction, which may be straight up or down.
    fn face(&self, target: Target, direction: Point);

    /// Makes the shifts in order, and returns for how many it did. It stops before
    /// one that has no transform or would not stay finite, and wherever the game's own code could run. An engine
    /// can leave this out, at some cost in speed.
    fn translate(&self, _shifts: &[Shift]) -> usize {
        0
    }

    /// Reads the world positions of `hosts`, which are different nodes, and returns for how many it did. It stops
    /// before one whose moving could move another of them or one of `watched`. An engine can leave this out.
    #[doc(hidden)]
    fn survey(&self, _hosts: &[HostId], _watched: &[ObjectId], _positions: &mut [Point]) -> usize {
        0
    }

    /// Sets the world positions of hosts of the latest survey in order, and returns for how many it did. It stops
    /// before one that would not then be there, and wherever the game's own code could run.
    #[doc(hidden)]
    fn place_surveyed(&self, _moves: &[(HostId, Point)]) -> usize {
        0
    }

    /// A hint that the transform of `host` may be used next.
    #[doc(hidden)]
    fn expect_host(&self, _host: HostId) {}
}

/// Another collision object that touches or overlaps the one asked about.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Contact {
    /// The other object.
    pub other: ObjectId,
    /// The unit direction from the other's surface towards the one asked about, for two bodies.
    pub normal: Option<Point>,
}

/// Bodies and collisions. A node of the wrong kind is an error that says which kinds would do.
pub trait Physics {
    /// The linear velocity of a character or rigid body.
    fn velocity(&self, body: ObjectId) -> EngineResult<Option<Point>>;

    /// Sets that velocity.
    fn set_velocity(&self, body: ObjectId, velocity: Point) -> EngineResult;

    /// Pushes a rigid body, or adds to a character body's velocity.
    fn impulse(&self, body: ObjectId, impulse: Point) -> EngineResult;

    /// Whether a character body stood on a floor after its last slide.
    fn is_on_floor(&self, body: ObjectId) -> EngineResult<bool>;

    /// Whether a character body touched a wall in its last slide.
    fn is_on_wall(&self, body: ObjectId) -> EngineResult<bool>;

    /// Moves a character body by its velocity for this step, at most once however often it is asked.
    /// Does nothing for other nodes.
    fn slide(&self, body: ObjectId);

    /// The first body other than `from` between it and a world point.
    fn raycast(&self, from: ObjectId, to: Point) -> EngineResult<Option<ObjectId>>;

    /// Appends, once each and in a repeatable order, the bodies and areas in the mask of `object` that
    /// touch it now and belong to `group`, if one is given. Called at the start of a physics step.
    fn contacts(&self, object: ObjectId, group: Option<&Text>, contacts: &mut Vec<Contact>) -> EngineResult;
}
