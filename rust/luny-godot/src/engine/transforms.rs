//! Where nodes are.

use glam::{Vec2, Vec3};
use luny_core::Point;
use luny_core::engine::{MoveError, Rotation, Space, Target, Transforms};

use super::GodotEngine;
use super::frames::{Frame, looking_along};
use super::live::{Carried, Family, Placed};

/// What `Node2D` makes of a zero scale. `Node3D` would keep it, and then fail to invert its transform.
const SMALLEST_SCALE: f32 = 1e-5;
/// A smaller offset is lost in the rounding of the largest finite position, so it cannot make one infinite.
const SAFE_OFFSET: f32 = 1e30;

impl GodotEngine {
    #[inline(always)]
    fn held(&self, target: Target) -> Option<Carried> {
        match target {
            Target::Host(host) => self.transforms.host(host),
            Target::Object(_) => None,
        }
    }

    #[inline(always)]
    fn placed(&self, target: Target) -> Option<Placed> {
        let object = match target {
            Target::Host(host) => match self.transforms.host(host) {
                Some(host) => return Some(host.node),
                None => self.hosts.host(host)?,
            },
            Target::Object(object) => object,
        };
        self.transforms.object(object)
    }

    /// Outside the tree nothing carries a node, so its position counts as its world position.
    pub(super) fn carried_object(&self, node: Placed) -> Carried {
        let is_inside = self.nodes.is_inside_tree(node.node());
        self.transforms.under(node, if is_inside { self.nodes.parent(node.node()) } else { None })
    }

    /// The frame of a node that is no host in the tree. A spawn that waits to enter has the one that it will get.
    #[inline(always)]
    fn read_object_frame(&self, node: Placed, frame: &mut Frame) {
        if !self.spawning.waiting.is_empty()
            && let Some(awaited) = self.spawning.waiting.frame_of(node.id())
        {
            *frame = awaited;
        } else {
            self.read_frame(self.carried_object(node), frame);
        }
    }

    /// `frame` starts as the world's, which most stay. A frame is large, so it is filled in and not returned.
    #[inline(always)]
    pub(super) fn read_frame(&self, Carried { node, parent }: Carried, frame: &mut Frame) {
        if let Some(parent) = parent.filter(|parent| !self.has_world_frame(*parent)) {
            self.read_parent_frame(&Carried { node, parent: Some(parent) }, frame);
        }
    }

    #[inline(never)]
    fn read_parent_frame(&self, carried: &Carried, frame: &mut Frame) {
        let Some(parent) = carried.parent.filter(|_| !self.transforms.is_top_level(carried.node)) else {
            return;
        };
        match self.kept_frame(parent, || self.transforms.parent_frame(*carried)) {
            Some(kept) => *frame = kept.get(),
            None => *frame = self.transforms.parent_frame(*carried),
        }
    }

    /// The node of any target, with its frame in `frame`.
    #[inline(always)]
    fn in_frame(&self, target: Target, frame: &mut Frame) -> Option<Placed> {
        if let Some(host) = self.held(target) {
            self.read_frame(host, frame);
            return Some(host.node);
        }
        let node = self.placed(target)?;
        self.read_object_frame(node, frame);
        Some(node)
    }

    /// The node and its world position, if that is its position in its frame: not for a `Control`, nor for a host
    /// that has left.
    #[inline(always)]
    fn framed(&self, target: Target, frame: &mut Frame) -> Option<(Placed, Point)> {
        let is_plain = |node: &Placed| node.family() != Family::Control;
        let (node, position) = match target {
            Target::Host(id) => {
                let host = self.transforms.host(id).filter(|host| is_plain(&host.node))?;
                self.read_frame(host, frame);
                (host.node, self.host_position(id, host.node))
            }
            Target::Object(object) => {
                let node = self.transforms.object(object).filter(is_plain)?;
                self.read_object_frame(node, frame);
                (node, self.transforms.position(node))
            }
        };
        Some((node, frame.world_position(position)))
    }

    #[inline(never)]
    fn world_position(&self, target: Target) -> Option<Point> {
        let node = self.placed(target);
        match (node.filter(|node| self.nodes.is_inside_tree(node.node())), target) {
            (Some(node), _) => {
                let position = self.transforms.world_position(node);
                // A `Control` also moves when its size changes.
                if node.family() != Family::Control {
                    self.offer_position(node.id(), node.node(), position);
                }
                Some(position)
            }
            (None, Target::Host(host)) if self.hosts.kept(host).is_some() => self.hosts.kept(host)?.position,
            (None, _) => {
                let (node, mut frame) = (node?, Frame::World);
                self.read_object_frame(node, &mut frame);
                Some(frame.world_position(self.transforms.position(node)))
            }
        }
    }

    /// Every scripted change of a transform goes through here.
    #[inline(always)]
    pub(super) fn write<T>(&self, node: Placed, write: impl FnOnce() -> T) -> T {
        let (is_heard, _scope) = (self.is_move_heard(node), self.forbid_changes());
        let outcome = self.moving(node, write);
        if is_heard {
            self.touch();
        } else {
            self.note_move(node.id());
        }
        outcome
    }

    /// `Node3D.set_global_position` rebuilds the whole transform: rotation and scale drift, and under a parent of
    /// zero scale become NaN.
    #[inline(always)]
    fn set_position_in(&self, node: Placed, frame: &Frame, world: Point) {
        if let Some(local) = frame.local_position(world) {
            self.write(
                node,
                #[inline(always)]
                move || self.transforms.set_position(node, local),
            );
        }
    }

    /// A parent of zero scale counts as none.
    #[inline(always)]
    pub(super) fn turn(&self, node: Placed, frame: &Frame, direction: Point) {
        let local = |direction| frame.local_direction(direction).unwrap_or(direction);
        // A negative scale has turned the forward axis round already.
        let rotation = match self.transforms.scale(node) {
            Point::Flat(scale) => {
                let forward = local(direction).flat() * scale.x.signum();
                (forward.is_finite() && forward != Vec2::ZERO).then(|| Rotation::Flat(forward.to_angle()))
            }
            Point::Solid(scale) => {
                (local(direction).solid() * scale.z.signum()).try_normalize().map(|forward| {
                    let up = local(Point::Solid(Vec3::Y)).solid();
                    Rotation::Solid(looking_along(forward, up, self.transforms.rotation_order(node)))
                })
            }
        };
        if let Some(rotation) = rotation {
            self.write(
                node,
                #[inline(always)]
                move || self.transforms.set_rotation(node, rotation),
            );
        }
    }
}

impl Transforms for GodotEngine {
    #[inline]
    fn position(&self, target: Target, space: Space) -> Option<Point> {
        match (target, space, self.held(target)) {
            // Asked for the world position of a node that has just moved, Godot works out its whole transform.
            (Target::Host(id), _, Some(host)) if host.node.family() != Family::Control => {
                let mut frame = Frame::World;
                if space == Space::World {
                    self.read_frame(host, &mut frame);
                }
                Some(frame.world_position(self.host_position(id, host.node)))
            }
            (_, Space::Local, _) => Some(self.transforms.position(self.placed(target)?)),
            (Target::Object(id), ..) => match self.kept_position(id) {
                None => self.world_position(target),
                kept => kept,
            },
            _ => self.world_position(target),
        }
    }

    #[inline]
    fn set_position(&self, target: Target, space: Space, position: Point) {
        let Some(node) = self.placed(target) else { return };
        match (space, node.family()) {
            (Space::World, Family::Control) if self.nodes.is_inside_tree(node.node()) => {
                self.write(
                    node,
                    #[inline(always)]
                    move || self.transforms.set_control_world_position(node, position.flat()),
                );
            }
            (Space::World, _) => {
                let mut frame = Frame::World;
                self.in_frame(target, &mut frame);
                self.set_position_in(node, &frame, position);
            }
            (Space::Local, _) => self.write(
                node,
                #[inline(always)]
                move || self.transforms.set_position(node, position),
            ),
        }
    }

    #[inline]
    fn rotation(&self, target: Target) -> Option<Rotation> {
        self.placed(target).map(|node| self.transforms.rotation(node))
    }

    #[inline]
    fn set_rotation(&self, target: Target, rotation: Rotation) {
        if let Some(node) = self.placed(target) {
            self.write(
                node,
                #[inline(always)]
                move || self.transforms.set_rotation(node, rotation),
            );
        }
    }

    fn scale(&self, target: Target) -> Option<Point> {
        self.placed(target).map(|node| self.transforms.scale(node))
    }

    fn set_scale(&self, target: Target, scale: Point) {
        let scale = match scale {
            Point::Solid(scale) => Point::Solid(scale.abs().max(Vec3::splat(SMALLEST_SCALE)).copysign(scale)),
            flat => flat,
        };
        if let Some(node) = self.placed(target) {
            self.write(
                node,
                #[inline(always)]
                move || self.transforms.set_scale(node, scale),
            );
        }
    }

    fn forward(&self, target: Target) -> Option<Point> {
        if let Some(host) = self.held(target) {
            return Some(self.transforms.forward(host.node, true));
        }
        if let Target::Host(host) = target
            && let Some(kept) = self.hosts.kept(host)
        {
            return kept.forward;
        }
        let node = self.placed(target)?;
        let forward = self.transforms.forward(node, self.nodes.is_inside_tree(node.node()));
        Some(match self.spawning.waiting.frame_of(node.id()) {
            Some(Frame::Flat { basis, .. }) => Point::Flat((basis * forward.flat()).normalize_or(Vec2::X)),
            Some(Frame::Solid { basis, .. }) => {
                Point::Solid((basis * forward.solid()).normalize_or(Vec3::NEG_Z))
            }
            _ => forward,
        })
    }

    fn face(&self, target: Target, direction: Point) {
        let mut frame = Frame::World;
        if let Some(node) = self.in_frame(target, &mut frame) {
            self.turn(node, &frame, direction);
        }
    }

    fn is_flat(&self, target: Target) -> Option<bool> {
        self.placed(target).map(|node| node.family() != Family::Node3D)
    }

    fn relocate(&self, target: Target, space: Space, position: Point) -> Result<(), MoveError> {
        let node = self.placed(target).ok_or(MoveError::NoTransform)?;
        let position = MoveError::check(match node.family() {
            Family::Node3D => Point::Solid(position.solid()),
            _ => Point::Flat(position.flat()),
        })?;
        match space {
            Space::Local => self.write(
                node,
                #[inline(always)]
                move || self.transforms.set_position(node, position),
            ),
            Space::World => self.set_position(target, space, position),
        }
        Ok(())
    }

    fn rotate(&self, target: Target, angle: f32) -> Result<(), MoveError> {
        let node = self.placed(target).ok_or(MoveError::NoTransform)?;
        let rotation = self.transforms.rotation(node).turned(angle)?;
        self.write(
            node,
            #[inline(always)]
            move || self.transforms.set_rotation(node, rotation),
        );
        Ok(())
    }

    fn translate(&self, target: Target, flat: Vec2, solid: Vec3) -> Result<(), MoveError> {
        let node = self.placed(target).ok_or(MoveError::NoTransform)?;
        if node.family() == Family::Node2D && flat.abs().cmplt(Vec2::splat(SAFE_OFFSET)).all() {
            self.write(
                node,
                #[inline(always)]
                move || self.transforms.translate_2d(node, flat),
            );
        } else {
            let to = MoveError::check(self.transforms.position(node).moved_by(flat, solid))?;
            self.write(
                node,
                #[inline(always)]
                move || self.transforms.set_position(node, to),
            );
        }
        Ok(())
    }

    fn move_towards(&self, target: Target, goal: Point, reach: f32) -> Result<bool, MoveError> {
        let mut frame = Frame::World;
        let framed = self.framed(target, &mut frame);
        let from = match framed {
            Some((_, from)) => from,
            None => self.world_position(target).ok_or(MoveError::NoTransform)?,
        };
        let to = MoveError::check(from.towards(goal, reach))?;
        match framed {
            Some((node, _)) => self.set_position_in(node, &frame, to),
            None => self.set_position(target, Space::World, to),
        }
        Ok(to == goal.like(from))
    }

    fn look_at(&self, target: Target, goal: Point) -> Result<(), MoveError> {
        let mut frame = Frame::World;
        if let Some((node, from)) = self.framed(target, &mut frame) {
            self.turn(node, &frame, MoveError::check(from.offset_to(goal))?);
        } else {
            let from = self.world_position(target).ok_or(MoveError::NoTransform)?;
            self.face(target, MoveError::check(from.offset_to(goal))?);
        }
        Ok(())
    }
}
