//! Converts between the world and the space that a node's own position is in.

use glam::{Mat2, Mat3, Vec2, Vec3};
use godot::prelude::*;
use luny_core::Point;

use super::handles::{vec2, vec3, vector3};

/// A parent's space. Most are not turned or scaled, and then need no inverse.
#[derive(Clone, Copy)]
pub(super) enum Frame {
    World,
    Flat { basis: Mat2, origin: Vec2 },
    Solid { basis: Mat3, origin: Vec3 },
}

impl Frame {
    #[inline(always)]
    pub fn flat(Transform2D { a, b, origin }: Transform2D) -> Self {
        Self::Flat { basis: Mat2::from_cols(vec2(a), vec2(b)), origin: vec2(origin) }
    }

    #[inline(always)]
    pub fn solid(Transform3D { basis, origin }: Transform3D) -> Self {
        let rows = basis.rows.map(vec3);
        Self::Solid { basis: Mat3::from_cols(rows[0], rows[1], rows[2]).transpose(), origin: vec3(origin) }
    }

    /// The world's own, if it is the same.
    pub fn simplified(self) -> Self {
        match self {
            Self::Flat { basis, origin } if basis == Mat2::IDENTITY && origin == Vec2::ZERO => Self::World,
            Self::Solid { basis, origin } if basis == Mat3::IDENTITY && origin == Vec3::ZERO => Self::World,
            other => other,
        }
    }

    /// Whether it has an inverse. A parent of zero scale has none.
    pub fn is_regular(&self) -> bool {
        self.local_direction(Point::Flat(Vec2::X)).is_some()
    }

    #[inline(always)]
    pub fn world_position(&self, local: Point) -> Point {
        match *self {
            Self::World => local,
            Self::Flat { basis, origin } => Point::Flat(basis * local.flat() + origin),
            Self::Solid { basis, origin } => Point::Solid(basis * local.solid() + origin),
        }
    }

    /// The unit direction in the world of a forward axis in this frame.
    pub fn world_forward(&self, local: Point) -> Point {
        match *self {
            Self::World => local,
            Self::Flat { basis, .. } => Point::Flat((basis * local.flat()).normalize_or(Vec2::X)),
            Self::Solid { basis, .. } => Point::Solid((basis * local.solid()).normalize_or(Vec3::NEG_Z)),
        }
    }

    /// `None` where no finite position would do.
    #[inline(always)]
    pub fn local_position(&self, world: Point) -> Option<Point> {
        let offset = match *self {
            Self::World => return Some(world),
            Self::Flat { origin, .. } => Point::Flat(world.flat() - origin),
            Self::Solid { origin, .. } => Point::Solid(world.solid() - origin),
        };
        self.local_direction(offset).filter(|local| local.is_finite())
    }

    /// Like [`local_direction`](Self::local_direction), where a parent of zero scale counts as none.
    #[inline(always)]
    pub fn direction_or_own(&self, world: Point) -> Point {
        self.local_direction(world).unwrap_or(world)
    }

    #[inline(always)]
    pub fn local_direction(&self, world: Point) -> Option<Point> {
        match *self {
            Self::Flat { basis, .. } if basis != Mat2::IDENTITY => {
                basis.determinant().is_normal().then(|| Point::Flat(basis.inverse() * world.flat()))
            }
            Self::Solid { basis, .. } if basis != Mat3::IDENTITY => {
                basis.determinant().is_normal().then(|| Point::Solid(basis.inverse() * world.solid()))
            }
            _ => Some(world),
        }
    }
}

/// The Euler angles that turn -Z to `forward`.
pub(super) fn looking_along(forward: Vec3, up: Vec3, order: EulerOrder) -> Vec3 {
    let level = forward.cross(up);
    let right =
        if level.length() > 1e-4 * up.length() { level } else { Vec3::X.reject_from_normalized(forward) };
    let right = right.try_normalize().unwrap_or_else(|| forward.any_orthonormal_vector());
    let basis = Basis::from_cols(vector3(right), vector3(right.cross(forward)), vector3(-forward));
    vec3(basis.get_euler_with(order))
}
