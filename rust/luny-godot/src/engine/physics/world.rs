//! What differs between Godot's 2D and 3D physics. The rest is written once, with a `Vec3` whose Z is zero in 2D.

use std::ops::Mul;

use glam::{Mat3, Quat, Vec3};
use godot::classes::physics_server_3d::ShapeType as SolidShape;
use godot::classes::{CharacterBody2D, CharacterBody3D, Viewport};
use godot::prelude::*;
use luny_core::{ObjectId, Point};

use crate::engine::binds::Passed;
use crate::engine::handles::{self, vec2, vec3, vector2, vector3};

/// A body that a character ran into.
pub(super) struct SlideCollision {
    pub other: ObjectId,
    pub point: Vec3,
    pub normal: Vec3,
}

pub(super) trait World: 'static {
    type Vector: Passed + Copy + FromGodot + ToGodot;
    type Transform: Passed + Copy + Mul<Output = Self::Transform> + FromGodot + ToGodot;

    /// The end of the names of its classes.
    const SUFFIX: &str;
    /// The class that has the transform.
    const BASE: &str;
    /// Bodies keep each other apart, so they touch from this small distance.
    const REACH: f32;
    /// A change of position that is faster than this is a jump to another place, not motion.
    const TOP_SPEED: f32;
    /// The server's name for a box, and the half size of one that stands in for a world boundary. It is flat, because
    /// a deeper one would put its surface less exactly.
    const SLAB: (&str, Vec3);
    const HAS_ONE_WAY_SHAPES: bool;

    fn widen(vector: Self::Vector) -> Vec3;
    fn narrow(vector: Vec3) -> Self::Vector;
    fn point(vector: Vec3) -> Point;
    fn from_point(point: Point) -> Vec3;

    fn origin(transform: Self::Transform) -> Vec3;
    fn with_origin(transform: Self::Transform, origin: Vec3) -> Self::Transform;
    fn is_invertible(transform: Self::Transform) -> bool;
    fn is_turned_alike(first: Self::Transform, second: Self::Transform) -> bool;
    /// `end`, turned back until it has made only `share` of the turn from `start`. A mirroring is no turn. gdext's own
    /// interpolation panics at a small scale.
    fn partly_turned(start: Self::Transform, end: Self::Transform, share: f32) -> Self::Transform;
    fn unscaled(transform: Self::Transform) -> Self::Transform;
    /// Where the slab lies, given the data of a world boundary.
    fn slab_for(boundary: &Variant) -> Option<Self::Transform>;
    /// Jolt keeps round shapes round. This is what it makes of `transform`, if that differs.
    fn rounded(transform: Self::Transform, shape_type: i64) -> Option<Self::Transform>;

    fn space_of(viewport: &Gd<Viewport>) -> Option<Rid>;
    fn slide_collisions(character: ObjectId, visit: impl FnMut(SlideCollision));
}

pub(super) struct Flat;

impl World for Flat {
    type Vector = Vector2;
    type Transform = Transform2D;

    const SUFFIX: &str = "2D";
    const BASE: &str = "CanvasItem";
    // More than the gap that a slide leaves.
    const REACH: f32 = 0.5;
    const TOP_SPEED: f32 = 3000.0;
    const SLAB: (&str, Vec3) = ("rectangle", Vec3::new(1_048_576.0, 65_536.0, 0.0));
    const HAS_ONE_WAY_SHAPES: bool = true;

    fn widen(vector: Vector2) -> Vec3 {
        vec2(vector).extend(0.0)
    }

    fn narrow(vector: Vec3) -> Vector2 {
        vector2(vector.truncate())
    }

    fn point(vector: Vec3) -> Point {
        Point::Flat(vector.truncate())
    }

    fn from_point(point: Point) -> Vec3 {
        point.flat().extend(0.0)
    }

    fn origin(transform: Transform2D) -> Vec3 {
        Self::widen(transform.origin)
    }

    fn with_origin(transform: Transform2D, origin: Vec3) -> Transform2D {
        Transform2D { origin: Self::narrow(origin), ..transform }
    }

    fn is_invertible(transform: Transform2D) -> bool {
        transform.determinant() != 0.0
    }

    fn is_turned_alike(first: Transform2D, second: Transform2D) -> bool {
        vec2(first.a).abs_diff_eq(vec2(second.a), 1e-6) && vec2(first.b).abs_diff_eq(vec2(second.b), 1e-6)
    }

    fn partly_turned(start: Transform2D, end: Transform2D, share: f32) -> Transform2D {
        if (start.determinant() < 0.0) != (end.determinant() < 0.0) {
            return end;
        }
        end.rotated(end.a.angle_to(start.a) * (1.0 - share))
    }

    fn unscaled(transform: Transform2D) -> Transform2D {
        transform.orthonormalized()
    }

    fn slab_for(boundary: &Variant) -> Option<Transform2D> {
        let boundary = boundary.try_to::<VarArray>().ok()?;
        let normal = vec2(boundary.get(0)?.try_to().ok()?).try_normalize()?;
        let centre = normal * (boundary.get(1)?.try_to::<f32>().ok()? - Self::SLAB.1.y);
        Some(Transform2D::from_cols(vector2(-normal.perp()), vector2(normal), vector2(centre)))
    }

    fn rounded(_transform: Transform2D, _shape_type: i64) -> Option<Transform2D> {
        None
    }

    fn space_of(viewport: &Gd<Viewport>) -> Option<Rid> {
        Some(viewport.find_world_2d()?.get_space())
    }

    fn slide_collisions(character: ObjectId, mut visit: impl FnMut(SlideCollision)) {
        let Some(character) = handles::get::<CharacterBody2D>(character) else { return };
        for index in 0..character.get_slide_collision_count() {
            let Some(collision) = character.get_slide_collision(index) else { continue };
            visit(SlideCollision {
                other: ObjectId(collision.get_collider_id()),
                point: Self::widen(collision.get_position()),
                normal: Self::widen(collision.get_normal()),
            });
        }
    }
}

pub(super) struct Solid;

impl World for Solid {
    type Vector = Vector3;
    type Transform = Transform3D;

    const SUFFIX: &str = "3D";
    const BASE: &str = "Node3D";
    // Also more than the 0.02 from which Jolt lets a body bounce.
    const REACH: f32 = 0.025;
    const TOP_SPEED: f32 = 60.0;
    const SLAB: (&str, Vec3) = ("box", Vec3::new(16_384.0, 1024.0, 16_384.0));
    const HAS_ONE_WAY_SHAPES: bool = false;

    fn widen(vector: Vector3) -> Vec3 {
        vec3(vector)
    }

    fn narrow(vector: Vec3) -> Vector3 {
        vector3(vector)
    }

    fn point(vector: Vec3) -> Point {
        Point::Solid(vector)
    }

    fn from_point(point: Point) -> Vec3 {
        point.solid()
    }

    fn origin(transform: Transform3D) -> Vec3 {
        vec3(transform.origin)
    }

    fn with_origin(transform: Transform3D, origin: Vec3) -> Transform3D {
        Transform3D { origin: vector3(origin), ..transform }
    }

    fn is_invertible(transform: Transform3D) -> bool {
        transform.basis.determinant() != 0.0
    }

    fn is_turned_alike(first: Transform3D, second: Transform3D) -> bool {
        let mut rows = first.basis.rows.into_iter().zip(second.basis.rows);
        rows.all(|(first, second)| vec3(first).abs_diff_eq(vec3(second), 1e-6))
    }

    fn partly_turned(start: Transform3D, end: Transform3D, share: f32) -> Transform3D {
        let side = end.basis.determinant().signum();
        if start.basis.determinant().signum() != side {
            return end;
        }
        let rotation = |transform: Transform3D| {
            let [x, y, z] = transform.basis.to_cols().map(|axis| vec3(axis).normalize_or_zero() * side);
            Quat::from_mat3(&Mat3::from_cols(x, y, z)).normalize()
        };
        let back = rotation(start).slerp(rotation(end), share) * rotation(end).inverse();
        let [x, y, z] = end.basis.to_cols().map(|axis| vector3(back * vec3(axis)));
        Transform3D::new(Basis::from_cols(x, y, z), end.origin)
    }

    fn unscaled(transform: Transform3D) -> Transform3D {
        let [x, y, _] = transform.basis.to_cols().map(vec3);
        let x = x.normalize_or(Vec3::X);
        let y = y.reject_from_normalized(x).normalize_or(x.any_orthonormal_vector());
        Transform3D::new(Basis::from_cols(vector3(x), vector3(y), vector3(x.cross(y))), transform.origin)
    }

    fn slab_for(boundary: &Variant) -> Option<Transform3D> {
        let plane = boundary.try_to::<Plane>().ok()?;
        let normal = vec3(plane.normal).try_normalize()?;
        let side = normal.any_orthonormal_vector();
        let basis = Basis::from_cols(vector3(side), vector3(normal), vector3(side.cross(normal)));
        Some(Transform3D::new(basis, vector3(normal * (plane.d - Self::SLAB.1.y))))
    }

    fn rounded(transform: Transform3D, shape_type: i64) -> Option<Transform3D> {
        let scale = Vec3::from_array(transform.basis.to_cols().map(|column| column.length()));
        let round = match SolidShape::try_from_ord(shape_type as i32)? {
            SolidShape::SPHERE | SolidShape::CAPSULE => Vec3::splat(scale.element_sum() / 3.0),
            SolidShape::CYLINDER => Vec3::splat(scale.x.midpoint(scale.z)).with_y(scale.y),
            _ => return None,
        };
        let basis = Self::unscaled(transform).basis * Basis::from_scale(vector3(round));
        (!round.abs_diff_eq(scale, 1e-4)).then_some(Transform3D::new(basis, transform.origin))
    }

    fn space_of(viewport: &Gd<Viewport>) -> Option<Rid> {
        Some(viewport.find_world_3d()?.get_space())
    }

    fn slide_collisions(character: ObjectId, mut visit: impl FnMut(SlideCollision)) {
        let Some(character) = handles::get::<CharacterBody3D>(character) else { return };
        for index in 0..character.get_slide_collision_count() {
            let Some(collision) = character.get_slide_collision(index) else { continue };
            for index in 0..collision.get_collision_count() {
                visit(SlideCollision {
                    other: ObjectId(collision.get_collider_id_ex().collision_index(index).done()),
                    point: vec3(collision.get_position_ex().collision_index(index).done()),
                    normal: vec3(collision.get_normal_ex().collision_index(index).done()),
                });
            }
        }
    }
}
