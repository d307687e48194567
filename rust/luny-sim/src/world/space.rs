//! Transforms in 2D and 3D.

use glam::Affine3A;
use luny_core::engine::{Rotation, Space, Target, Transforms};
use luny_core::{ObjectId, Point, Vec3};

use super::World;
use super::node_data::Pose;
use crate::kind::Dimension;

/// A point as a [`Pose`] keeps it.
pub(super) fn stored(point: Point) -> Vec3 {
    match point {
        Point::Flat(point) => point.extend(0.0),
        Point::Solid(point) => point,
    }
}

impl Dimension {
    pub(super) fn point(self, stored: Vec3) -> Point {
        match self {
            Self::Flat => Point::Flat(stored.truncate()),
            Self::Solid => Point::Solid(stored),
        }
    }
}

impl World {
    pub(super) fn dimension(&self, node: ObjectId) -> Option<Dimension> {
        self.read(node, |data| data.kind.dimension())?
    }

    fn locate(&self, target: Target) -> Option<(ObjectId, Dimension, Pose)> {
        let node = match target {
            Target::Host(id) => self.host_of(id)?,
            Target::Object(node) => node,
        };
        self.read(node, |data| Some((node, data.kind.dimension()?, data.pose)))?
    }

    /// What takes the local transform of `child` to the world, were it under `parent`. As in Godot,
    /// a parent of another dimension, or of none, breaks the chain.
    pub(super) fn frame_given_by(&self, parent: ObjectId, child: ObjectId) -> Affine3A {
        let dimension = self.dimension(child);
        let nodes = self.nodes.borrow();
        let chain = nodes.lineage(parent).take_while(|(_, data)| data.kind.dimension() == dimension);
        chain.fold(Affine3A::IDENTITY, |below, (_, data)| data.pose.matrix() * below)
    }

    fn frame_of(&self, node: ObjectId, target: Target) -> Affine3A {
        match (self.read(node, |data| (data.is_in_tree, data.parent, data.left_behind)), target) {
            (Some((true, Some(parent), _)), _) => self.frame_given_by(parent, node),
            (Some((false, _, Some((_, frame)))), Target::Host(_)) => frame,
            _ => self.frame_to_be(node),
        }
    }

    /// The frame that a node will have if it lies in a spawn that waits to enter the tree.
    fn frame_to_be(&self, node: ObjectId) -> Affine3A {
        let top = self.nodes.borrow().lineage(node).last().map(|(top, _)| top);
        let Some((top, parent)) = top.and_then(|top| Some((top, self.parent_to_be(top)?))) else {
            return Affine3A::IDENTITY;
        };
        let own_parent = self.read(node, |data| data.parent).flatten();
        let inner = own_parent.map_or(Affine3A::IDENTITY, |own| self.frame_given_by(own, node));
        self.frame_given_by(parent, top) * inner
    }

    pub(super) fn remember_place(&self, node: ObjectId) {
        let parent = self.read(node, |data| data.parent).flatten();
        let place = parent.map(|parent| (parent, self.frame_given_by(parent, node)));
        self.write(node, |data| data.left_behind = place);
    }

    /// The pose that would keep a node where it is in the world under another parent.
    pub(super) fn pose_under(&self, node: ObjectId, parent: ObjectId) -> Option<Pose> {
        let (_, _, pose) = self.locate(Target::Object(node))?;
        let change = self.frame_given_by(parent, node).inverse() * self.frame_of(node, Target::Object(node));
        let (scale, turn, position) = (change * pose.matrix()).to_scale_rotation_translation();
        let (y, x, z) = turn.to_euler(glam::EulerRot::YXZ);
        Some(Pose { position, rotation: Vec3::new(x, y, z), scale })
    }

    /// Turns the forward axis to a direction in the parent's space.
    pub(super) fn face_locally(&self, node: ObjectId, direction: Vec3, is_flat: bool) {
        let Vec3 { x, y, z } = direction;
        let rotation = match x.hypot(z) {
            _ if is_flat => Vec3::new(0.0, 0.0, y.atan2(x)),
            0.0 => Vec3::new(y.atan2(0.0), 0.0, 0.0),
            level => Vec3::new(y.atan2(level), (-x).atan2(-z), 0.0),
        };
        if rotation.is_finite() {
            self.write(node, |data| data.pose.rotation = rotation);
        }
    }
}

impl Transforms for World {
    fn position(&self, target: Target, space: Space) -> Option<Point> {
        let (node, dimension, pose) = self.locate(target)?;
        Some(dimension.point(match space {
            Space::Local => pose.position,
            Space::World => self.frame_of(node, target).transform_point3(pose.position),
        }))
    }

    fn set_position(&self, target: Target, space: Space, position: Point) {
        let Some((node, ..)) = self.locate(target) else { return };
        assert!(position.is_finite(), "a position must be finite: {position:?}");
        let local = match space {
            Space::Local => stored(position),
            Space::World => self.frame_of(node, target).inverse().transform_point3(stored(position)),
        };
        // A parent with a scale of zero has no inverse.
        if local.is_finite() {
            self.write(node, |data| data.pose.position = local);
        }
    }

    fn rotation(&self, target: Target) -> Option<Rotation> {
        self.locate(target).map(|(_, dimension, pose)| match dimension {
            Dimension::Flat => Rotation::Flat(pose.rotation.z),
            Dimension::Solid => Rotation::Solid(pose.rotation),
        })
    }

    fn set_rotation(&self, target: Target, rotation: Rotation) {
        let Some((node, ..)) = self.locate(target) else { return };
        let angles = match rotation {
            Rotation::Flat(angle) => Vec3::new(0.0, 0.0, angle),
            Rotation::Solid(angles) => angles,
        };
        assert!(angles.is_finite(), "a rotation must be finite: {rotation:?}");
        self.write(node, |data| data.pose.rotation = angles);
    }

    fn scale(&self, target: Target) -> Option<Point> {
        self.locate(target).map(|(_, dimension, pose)| dimension.point(pose.scale))
    }

    fn set_scale(&self, target: Target, scale: Point) {
        let Some((node, ..)) = self.locate(target) else { return };
        assert!(scale.is_finite(), "a scale must be finite: {scale:?}");
        let scale = match scale {
            Point::Flat(scale) => scale.extend(1.0),
            Point::Solid(scale) => scale,
        };
        self.write(node, |data| data.pose.scale = scale);
    }

    fn forward(&self, target: Target) -> Option<Point> {
        let (node, dimension, pose) = self.locate(target)?;
        let axis = if dimension == Dimension::Flat { Vec3::X } else { Vec3::NEG_Z };
        let forward = (self.frame_of(node, target) * pose.matrix()).transform_vector3(axis);
        Some(dimension.point(forward.normalize_or(axis)))
    }

    fn face(&self, target: Target, direction: Point) {
        let Some((node, dimension, _)) = self.locate(target) else { return };
        let local = self.frame_of(node, target).inverse().transform_vector3(stored(direction));
        self.face_locally(node, local, dimension == Dimension::Flat);
    }
}
