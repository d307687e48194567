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

impl Rotation {
    /// With `angle` added: in 3D, about Y.
    #[inline(always)]
    pub fn turned(self, angle: f32) -> Result<Self, MoveError> {
        let (rotation, is_finite) = match self {
            Self::Flat(old) => (Self::Flat(old + angle), (old + angle).is_finite()),
            Self::Solid(old) => {
                let angles = old.with_y(old.y + angle);
                (Self::Solid(angles), angles.is_finite())
            }
        };
        if is_finite { Ok(rotation) } else { Err(MoveError::NotFinite) }
    }
}

/// Why a node was not moved or turned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MoveError {
    /// It is gone, or has no transform.
    NoTransform,
    /// The result would be NaN or infinite.
    NotFinite,
}

impl MoveError {
    /// `point`, if it may be written.
    #[inline(always)]
    pub fn check(point: Point) -> Result<Point, Self> {
        if point.is_finite() { Ok(point) } else { Err(Self::NotFinite) }
    }
}

/// Has `place` put a node that is at `from` one step nearer to the goal that is for its world, and returns whether it
/// has arrived.
#[inline(always)]
pub fn approach(
    from: Point,
    flat: Vec2,
    solid: Vec3,
    reach: f32,
    place: impl FnOnce(Point),
) -> Result<bool, MoveError> {
    let goal = from.either(flat, solid);
    let to = MoveError::check(from.towards(goal, reach))?;
    place(to);
    Ok(to == goal)
}

/// Where nodes are. A read gives `None`, and a write does nothing, for a node that is gone or has no
/// transform. Every value written is finite and of the kind that the matching read gives.
///
/// The provided methods read and write in one request. An engine may replace them by faster ones.
pub trait Transforms {
    /// The position. Blocks ask only for one that is not among the [`KeptPositions`](super::KeptPositions).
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

    /// Says that a script will soon use this host, which the processor may fetch meanwhile.
    fn prefetch(&self, _host: HostId) {}

    /// Whether it is in a 2D world. `None` if it has no transform.
    fn is_flat(&self, target: Target) -> Option<bool> {
        self.position(target, Space::Local).map(|position| matches!(position, Point::Flat(_)))
    }

    /// Sets the rotation if the node is in a 2D world, and returns whether it is.
    fn set_flat_rotation(&self, target: Target, angle: f32) -> bool {
        let is_flat = self.is_flat(target) == Some(true);
        if is_flat {
            self.set_rotation(target, Rotation::Flat(angle));
        }
        is_flat
    }

    /// The same for the scale.
    fn set_flat_scale(&self, target: Target, scale: Vec2) -> bool {
        let is_flat = self.is_flat(target) == Some(true);
        if is_flat {
            self.set_scale(target, Point::Flat(scale));
        }
        is_flat
    }

    /// Sets the position to a point of either kind.
    fn relocate(&self, target: Target, space: Space, position: Point) -> Result<(), MoveError> {
        let own = self.position(target, Space::Local).ok_or(MoveError::NoTransform)?;
        self.set_position(target, space, MoveError::check(position.like(own))?);
        Ok(())
    }

    /// Adds to the local position the offset that is for its world.
    fn translate(&self, target: Target, flat: Vec2, solid: Vec3) -> Result<(), MoveError> {
        let from = self.position(target, Space::Local).ok_or(MoveError::NoTransform)?;
        self.set_position(target, Space::Local, MoveError::check(from.moved_by(flat, solid))?);
        Ok(())
    }

    /// Moves by up to `reach` towards the world point that is for its world, and returns whether it is there.
    fn move_towards(&self, target: Target, flat: Vec2, solid: Vec3, reach: f32) -> Result<bool, MoveError> {
        let from = self.position(target, Space::World).ok_or(MoveError::NoTransform)?;
        approach(from, flat, solid, reach, |to| self.set_position(target, Space::World, to))
    }

    /// Adds to the rotation, in 3D to that about Y.
    fn rotate(&self, target: Target, angle: f32) -> Result<(), MoveError> {
        let rotation = self.rotation(target).ok_or(MoveError::NoTransform)?.turned(angle)?;
        self.set_rotation(target, rotation);
        Ok(())
    }

    /// Turns the forward axis to a world point, unless the node is at that point.
    fn look_at(&self, target: Target, goal: Point) -> Result<(), MoveError> {
        let from = self.position(target, Space::World).ok_or(MoveError::NoTransform)?;
        if let Some(direction) = MoveError::check(from.offset_to(goal))?.unit() {
            self.face(target, direction);
        }
        Ok(())
    }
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

    /// Moves a character body by its velocity for this step, at most once however often it is asked, and not if
    /// other code slides it in this step. Does nothing for other nodes.
    fn slide(&self, body: ObjectId);

    /// The first body other than `from` between it and a world point.
    fn raycast(&self, from: ObjectId, to: Point) -> EngineResult<Option<ObjectId>>;

    /// Appends, once each and in a repeatable order, the bodies and areas in the mask of `object` that
    /// touch it now and belong to `group`, if one is given. Bodies that pass through each other do not touch.
    /// Called at the start of a physics step.
    fn contacts(&self, object: ObjectId, group: Option<&Text>, contacts: &mut Vec<Contact>) -> EngineResult;
}
