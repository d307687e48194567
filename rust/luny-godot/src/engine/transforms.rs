//! Where nodes are.

use glam::{Vec2, Vec3};
use godot::builtin::Side;
use godot::classes::{CanvasItem, Control};
use godot::prelude::*;
use luny_core::engine::{HostId, Rotation, Shift, Space, Target, Transforms};
use luny_core::{ObjectId, Point};

use super::GodotEngine;
use super::binds::{Part, Placed};
use super::handles::{self, vec2, vec3, vector2, vector3};
use super::prefetch::prefetch;

/// What `Node2D` makes of a zero scale. `Node3D` would keep it, and then fail to invert its transform.
const SMALLEST_SCALE: f32 = 1e-5;

impl GodotEngine {
    #[inline]
    fn placed(&self, target: Target) -> Option<Placed> {
        match target {
            Target::Host(host) => self.used_host(host).or_else(|| self.departed(target)),
            Target::Object(object) => self.binds.object(object),
        }
    }

    #[inline]
    fn used_host(&self, host: HostId) -> Option<Placed> {
        self.has_used_host.set(true);
        self.binds.host(host)
    }

    #[cold]
    fn departed(&self, target: Target) -> Option<Placed> {
        self.binds.object(self.node_of(target)?)
    }

    fn node_of(&self, target: Target) -> Option<ObjectId> {
        match target {
            Target::Host(host) => self.hosts.host(host),
            Target::Object(object) => Some(object),
        }
    }

    /// The node, and the part that holds its position in `space`.
    #[inline(always)]
    fn locate(&self, target: Target, space: Space) -> Option<(Placed, Part)> {
        if let Target::Host(host) = target
            && let Some(node) = self.used_host(host)
        {
            return Some((node, if space == Space::World { Part::WorldPosition } else { Part::Position }));
        }
        let node = self.placed(target)?;
        let is_world = space == Space::World && self.binds.is_inside_tree(node);
        Some((node, if is_world { Part::WorldPosition } else { Part::Position }))
    }

    #[inline(always)]
    fn read_position(&self, target: Target, space: Space) -> Option<Point> {
        match (self.locate(target, space), target) {
            (Some((node, Part::WorldPosition)), Target::Host(_)) if node.is_node_2d() => {
                let frame = self.landmarks.frame(&self.binds, node, self.revision.get());
                Some(Point::Flat(
                    frame.to_world.transform_point2(self.binds.part(node, Part::Position).flat()),
                ))
            }
            (Some((node, part)), _) if space == Space::Local || part == Part::WorldPosition => {
                Some(self.binds.part(node, part))
            }
            (_, Target::Host(host)) if space == Space::World => self.hosts.kept(host)?.position,
            (located, _) => located.map(|(node, part)| self.binds.part(node, part)),
        }
    }

    /// Everything that changes a transform goes through here, or ends the revision.
    #[inline(always)]
    pub(super) fn write<T>(&self, node: Placed, write: impl FnOnce() -> T) -> T {
        self.landmarks.forget(node);
        if self.binds.reacts_to_moves(node) { self.closed(write) } else { write() }
    }

    /// Gives a node that is about to become a child of `parent` a world position and direction.
    pub(super) fn place(&self, node: &Gd<Node>, parent: &Gd<Node>, pose: Pose) {
        let target = Target::Object(handles::id_of(node));
        let Some(own) = self.position(target, Space::Local) else { return };
        let frame = Frame::of(node, Some(parent.clone()));
        if let Some(position) = pose.position.map(|position| frame.position(position.like(own))) {
            let position = position.moved_by(-anchor_of(node, parent), Vec3::ZERO);
            self.set_position(target, Space::Local, if position.is_finite() { position } else { own });
        }
        if let Some(direction) = pose.facing {
            self.turn(target, &frame, direction.like(own));
        }
    }

    fn turn(&self, target: Target, frame: &Frame, direction: Point) {
        let Some(scale) = self.scale(target) else { return };
        // A negative scale has turned the forward axis round already.
        let rotation = match frame.direction(direction) {
            Point::Flat(direction) => (direction * scale.flat().x.signum())
                .try_normalize()
                .map(|forward| Rotation::Flat(forward.to_angle())),
            Point::Solid(direction) => {
                (direction * scale.solid().z.signum()).try_normalize().map(|forward| {
                    let up = frame.direction(Point::Solid(Vec3::Y)).solid();
                    Rotation::Solid(looking_along(forward, up, self.node_of(target).and_then(handles::get)))
                })
            }
        };
        if let Some(rotation) = rotation {
            self.set_rotation(target, rotation);
        }
    }
}

/// Where a new node is to stand and look, in the world.
#[derive(Clone, Copy)]
pub(super) struct Pose {
    pub position: Option<Point>,
    pub facing: Option<Point>,
}

/// What its anchors will add to the position of a `Control` when it enters the tree under `parent`.
fn anchor_of(node: &Gd<Node>, parent: &Gd<Node>) -> Vec2 {
    let Ok(control) = node.clone().try_cast::<Control>() else { return Vec2::ZERO };
    let area = match_class! { parent.clone(),
        parent @ Control => parent.get_size(),
        _ @ CanvasItem => Vector2::ZERO,
        parent => parent.get_viewport().map_or(Vector2::ZERO, |viewport| viewport.get_visible_rect().size),
    };
    Vec2::new(control.get_anchor(Side::LEFT), control.get_anchor(Side::TOP)) * vec2(area)
}

/// The Euler angles, in `node`'s own order, that turn -Z to `forward`.
fn looking_along(forward: Vec3, up: Vec3, node: Option<Gd<Node3D>>) -> Vec3 {
    let level = forward.cross(up);
    let right =
        if level.length() > 1e-4 * up.length() { level } else { Vec3::X.reject_from_normalized(forward) };
    let right = right.normalize_or(forward.any_orthonormal_vector());
    let basis = Basis::from_cols(vector3(right), vector3(right.cross(forward)), vector3(-forward));
    vec3(basis.get_euler_with(node.map_or(EulerOrder::YXZ, |node| node.get_rotation_order())))
}

/// Takes world coordinates into the space that a node's position is in.
struct Frame {
    flat: Transform2D,
    solid: Transform3D,
}

impl Frame {
    fn of(node: &Gd<Node>, parent: Option<Gd<Node>>) -> Self {
        let mut frame = Self { flat: Transform2D::IDENTITY, solid: Transform3D::IDENTITY };
        let Some(parent) = parent.filter(|parent| parent.is_inside_tree()) else { return frame };
        // A parent of zero scale has no inverse, and counts as none.
        if let (Ok(item), Ok(parent)) =
            (node.clone().try_cast::<CanvasItem>(), parent.clone().try_cast::<CanvasItem>())
        {
            let world = parent.get_global_transform();
            if !item.is_set_as_top_level() && world.determinant().is_normal() {
                frame.flat = world.affine_inverse();
            }
        } else if let (Ok(node), Ok(parent)) =
            (node.clone().try_cast::<Node3D>(), parent.try_cast::<Node3D>())
        {
            let world = parent.get_global_transform();
            if !node.is_set_as_top_level() && world.basis.determinant().is_normal() {
                frame.solid = world.affine_inverse();
            }
        }
        frame
    }

    fn position(&self, position: Point) -> Point {
        match position {
            Point::Flat(position) => Point::Flat(vec2(self.flat * vector2(position))),
            Point::Solid(position) => Point::Solid(vec3(self.solid * vector3(position))),
        }
    }

    fn direction(&self, direction: Point) -> Point {
        match direction {
            Point::Flat(direction) => Point::Flat(vec2(self.flat.basis_xform(vector2(direction)))),
            Point::Solid(direction) => Point::Solid(vec3(self.solid.basis * vector3(direction))),
        }
    }
}

impl Transforms for GodotEngine {
    #[inline]
    fn position(&self, target: Target, space: Space) -> Option<Point> {
        let (revision, read) = (self.revision.get(), || self.read_position(target, space));
        match (target, space) {
            (Target::Object(object), Space::World) => self.landmarks.position(object, revision, read),
            (Target::Host(host), Space::World) => self.landmarks.after_move(host, revision).or_else(read),
            (_, Space::Local) => read(),
        }
    }

    #[inline]
    fn set_position(&self, target: Target, space: Space, position: Point) {
        let Some((node, part)) = self.locate(target, space) else { return };
        let revision = self.revision.get();
        if part == Part::WorldPosition && node.is_node_2d() {
            let local =
                self.landmarks.frame(&self.binds, node, revision).to_local.transform_point2(position.flat());
            if !local.is_finite() {
                return;
            }
            self.write(node, || self.binds.set_part(node, Part::Position, Point::Flat(local)));
            self.landmarks.keep_frame(revision);
        } else {
            self.write(node, || self.binds.set_part(node, part, position));
        }
        if let (Target::Host(host), Part::WorldPosition) = (target, part) {
            self.landmarks.note_move(host, revision, position);
        }
    }

    fn translate(&self, shifts: &[Shift]) -> usize {
        self.shift_hosts(shifts)
    }

    fn survey(&self, hosts: &[HostId], watched: &[ObjectId], positions: &mut [Point]) -> usize {
        self.survey_hosts(hosts, watched, positions)
    }

    fn place_surveyed(&self, moves: &[(HostId, Point)]) -> usize {
        self.place_hosts(moves)
    }

    fn expect_host(&self, host: HostId) {
        // A script may use its transform only now and then, and a wasted hint still loads the memory bus.
        if self.has_used_host.take() {
            self.binds.host(host).into_iter().for_each(prefetch);
        }
    }

    #[inline]
    fn rotation(&self, target: Target) -> Option<Rotation> {
        self.placed(target).map(|node| self.binds.rotation(node))
    }

    #[inline]
    fn set_rotation(&self, target: Target, rotation: Rotation) {
        if let Some(node) = self.placed(target) {
            self.write(node, || self.binds.set_rotation(node, rotation));
        }
    }

    fn scale(&self, target: Target) -> Option<Point> {
        self.placed(target).map(|node| self.binds.part(node, Part::Scale))
    }

    fn set_scale(&self, target: Target, scale: Point) {
        let scale = match scale {
            Point::Solid(scale) => Point::Solid(scale.abs().max(Vec3::splat(SMALLEST_SCALE)).copysign(scale)),
            flat => flat,
        };
        if let Some(node) = self.placed(target) {
            self.write(node, || self.binds.set_part(node, Part::Scale, scale));
        }
    }

    fn forward(&self, target: Target) -> Option<Point> {
        if let Target::Host(host) = target
            && let Some(kept) = self.hosts.kept(host)
        {
            return kept.forward;
        }
        forward_of(handles::get(self.node_of(target)?)?)
    }

    fn face(&self, target: Target, direction: Point) {
        if let Some(node) = self.node_of(target).and_then(handles::get::<Node>) {
            self.turn(target, &Frame::of(&node, node.get_parent()), direction);
        }
    }
}

pub(super) fn forward_of(node: Gd<Node>) -> Option<Point> {
    let is_in_tree = node.is_inside_tree();
    let flat = |item: Gd<CanvasItem>| {
        let transform = if is_in_tree { item.get_global_transform() } else { item.get_transform() };
        Some(Point::Flat(vec2(transform.a).normalize_or(Vec2::X)))
    };
    match_class! { node,
        node @ Node2D => flat(node.upcast()),
        node @ Node3D => {
            let transform = if is_in_tree { node.get_global_transform() } else { node.get_transform() };
            Some(Point::Solid((-vec3(transform.basis.col_c())).normalize_or(Vec3::NEG_Z)))
        },
        node @ Control => flat(node.upcast()),
        _ => None,
    }
}
