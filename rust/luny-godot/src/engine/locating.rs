//! Finds the node that a transform block means and the space that it is in, and writes to it.

use glam::{Vec2, Vec3};
use luny_core::Point;
use luny_core::engine::{HostId, MoveError, Rotation, Space, Target, Transforms, approach};

use super::GodotEngine;
use super::frames::{Frame, looking_along};
use super::live::{Carried, Family, Placed};

/// Where a host was when it left the tree. If it is moved afterwards, that counts in the frame that it had.
#[derive(Clone, Copy)]
pub(super) struct LastPlace {
    frame: Frame,
    /// In the world, and then in that frame.
    position: (Point, Point),
    forward: (Point, Point),
}

impl GodotEngine {
    /// Writes to a node that is in a 2D world, and returns whether it is.
    #[inline(always)]
    pub(super) fn write_if_flat(&self, target: Target, write: impl FnOnce(Placed)) -> bool {
        let Some(node) = self.placed(target).filter(|node| node.family() != Family::Node3D) else {
            return false;
        };
        self.write(
            node,
            #[inline(always)]
            move || write(node),
        );
        true
    }

    /// For a host that is still in the tree. `None` if it has no transform.
    pub(super) fn place_of(&self, id: HostId) -> Option<LastPlace> {
        let (target, mut frame) = (Target::Host(id), Frame::World);
        let node = self.in_frame(target, &mut frame)?;
        let position = (self.position(target, Space::World)?, self.transforms.position(node));
        Some(LastPlace {
            frame,
            position,
            forward: (self.forward(target)?, self.transforms.forward(node, false)),
        })
    }

    fn place_left(&self, target: Target) -> Option<LastPlace> {
        let Target::Host(host) = target else { return None };
        self.hosts.kept(host)?.place
    }

    /// The direction of a host that has left the tree.
    pub(super) fn forward_left(&self, target: Target) -> Option<Point> {
        let LastPlace { frame, forward: (world, local), .. } = self.place_left(target)?;
        let now = self.placed(target).map(|node| self.transforms.forward(node, false));
        Some(now.filter(|now| *now != local).map_or(world, |now| frame.world_forward(now)))
    }

    #[inline(always)]
    pub(super) fn held(&self, target: Target) -> Option<Carried> {
        match target {
            Target::Host(host) => self.transforms.host(host),
            Target::Object(_) => None,
        }
    }

    #[inline(always)]
    pub(super) fn placed(&self, target: Target) -> Option<Placed> {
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
    pub(super) fn in_frame(&self, target: Target, frame: &mut Frame) -> Option<Placed> {
        if let Some(host) = self.held(target) {
            self.read_frame(host, frame);
            return Some(host.node);
        }
        let node = self.placed(target)?;
        match self.place_left(target).filter(|_| !self.nodes.is_inside_tree(node.node())) {
            Some(place) => *frame = place.frame,
            None => self.read_object_frame(node, frame),
        }
        Some(node)
    }

    /// The node and its world position, if that is its position in its frame: not for a `Control`, nor for a host
    /// that has left.
    #[inline(always)]
    pub(super) fn framed(&self, target: Target, frame: &mut Frame) -> Option<(Placed, Point)> {
        let is_plain = |node: &Placed| node.family() != Family::Control;
        let (node, position) = match target {
            Target::Host(id) => {
                let host = self.transforms.host(id).filter(|host| is_plain(&host.node))?;
                self.read_frame(host, frame);
                (host.node, self.host_position(id, host.node, matches!(frame, Frame::World)))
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
    pub(super) fn world_position(&self, target: Target) -> Option<Point> {
        let node = self.placed(target);
        match node.filter(|node| self.nodes.is_inside_tree(node.node())) {
            Some(node) => {
                let position = self.transforms.world_position(node);
                // A `Control` also moves when its size changes.
                if node.family() != Family::Control {
                    self.offer_position(node.id(), node.node(), position);
                }
                Some(position)
            }
            None => {
                if let Some(LastPlace { frame, position: (world, local), .. }) = self.place_left(target) {
                    let now = node.map(|node| self.transforms.position(node));
                    return Some(
                        now.filter(|now| *now != local).map_or(world, |now| frame.world_position(now)),
                    );
                }
                let (node, mut frame) = (node?, Frame::World);
                self.read_object_frame(node, &mut frame);
                Some(frame.world_position(self.transforms.position(node)))
            }
        }
    }

    /// A host in the tree whose own position is also its position in `space`, as far as that is known already.
    #[inline(always)]
    pub(super) fn unframed(&self, id: HostId, space: Space) -> Option<Placed> {
        let Carried { node, parent } = self.transforms.host(id)?;
        let is_own = space == Space::Local || parent.is_none_or(|parent| self.has_world_frame(parent));
        (is_own && node.family() != Family::Control).then_some(node)
    }

    #[inline(always)]
    pub(super) fn position_of_host(&self, id: HostId, space: Space) -> Option<Point> {
        match self.unframed(id, space) {
            Some(node) => Some(self.host_position(id, node, space == Space::World)),
            None => self.position_of_any(Target::Host(id), space),
        }
    }

    #[inline(never)]
    pub(super) fn position_of_any(&self, target: Target, space: Space) -> Option<Point> {
        match (target, space, self.held(target)) {
            // Asked for the world position of a node that has just moved, Godot works out its whole transform.
            (Target::Host(id), _, Some(host)) if host.node.family() != Family::Control => {
                let mut frame = Frame::World;
                if space == Space::World {
                    self.read_frame(host, &mut frame);
                }
                let is_world = space == Space::World && matches!(frame, Frame::World);
                Some(frame.world_position(self.host_position(id, host.node, is_world)))
            }
            (_, Space::Local, _) => Some(self.transforms.position(self.placed(target)?)),
            _ => self.world_position(target),
        }
    }

    #[inline(never)]
    pub(super) fn relocate_any(
        &self,
        target: Target,
        space: Space,
        position: &Point,
    ) -> Result<(), MoveError> {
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

    #[inline(never)]
    pub(super) fn move_any_towards(
        &self,
        target: Target,
        flat: Vec2,
        solid: Vec3,
        reach: f32,
    ) -> Result<bool, MoveError> {
        let mut frame = Frame::World;
        if let Some((node, from)) = self.framed(target, &mut frame) {
            return approach(from, flat, solid, reach, |to| self.set_position_in(node, &frame, to));
        }
        let from = self.world_position(target).ok_or(MoveError::NoTransform)?;
        approach(from, flat, solid, reach, |to| self.set_position(target, Space::World, to))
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
    pub(super) fn set_position_in(&self, node: Placed, frame: &Frame, world: Point) {
        if let Some(local) = frame.local_position(world) {
            self.write(
                node,
                #[inline(always)]
                move || self.transforms.set_position(node, local),
            );
        }
    }

    #[inline(always)]
    pub(super) fn turn(&self, node: Placed, frame: &Frame, direction: Point) {
        // A negative scale has turned the forward axis round already.
        let rotation = match self.transforms.scale(node) {
            Point::Flat(scale) => {
                let forward = frame.direction_or_own(direction).flat() * scale.x.signum();
                (forward.is_finite() && forward != Vec2::ZERO).then(|| Rotation::Flat(forward.to_angle()))
            }
            Point::Solid(scale) => (frame.direction_or_own(direction).solid() * scale.z.signum())
                .try_normalize()
                .map(|forward| {
                    let up = frame.direction_or_own(Point::Solid(Vec3::Y)).solid();
                    Rotation::Solid(looking_along(forward, up, self.transforms.rotation_order(node)))
                }),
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
