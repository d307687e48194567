//! Where nodes are.

use glam::{Vec2, Vec3};
use luny_core::Point;
use luny_core::engine::{HostId, MoveError, Rotation, Space, Target, Transforms, approach};

use super::frames::Frame;
use super::live::Family;
use super::{GodotEngine, stalls};

/// What `Node2D` makes of a zero scale. `Node3D` would keep it, and then fail to invert its transform.
const SMALLEST_SCALE: f32 = 1e-5;
/// A smaller offset is lost in the rounding of the largest finite position, so it cannot make one infinite.
const SAFE_OFFSET: f32 = 1e30;

impl Transforms for GodotEngine {
    #[inline]
    fn position(&self, target: Target, space: Space) -> Option<Point> {
        match target {
            Target::Host(id) => self.position_of_host(id, space),
            Target::Object(_) => self.position_of_any(target, space),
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
        self.forward_left(target).or_else(|| {
            let node = self.placed(target)?;
            let forward = self.transforms.forward(node, self.nodes.is_inside_tree(node.node()));
            Some(
                self.spawning
                    .waiting
                    .frame_of(node.id())
                    .map_or(forward, |frame| frame.world_forward(forward)),
            )
        })
    }

    fn face(&self, target: Target, direction: Point) {
        let mut frame = Frame::World;
        if let Some(node) = self.in_frame(target, &mut frame) {
            self.turn(node, &frame, direction);
        }
    }

    fn prefetch(&self, host: HostId) {
        self.transforms.prefetch(host);
    }

    fn is_flat(&self, target: Target) -> Option<bool> {
        self.placed(target).map(|node| node.family() != Family::Node3D)
    }

    fn set_flat_rotation(&self, target: Target, angle: f32) -> bool {
        self.write_if_flat(
            target,
            #[inline(always)]
            move |node| self.transforms.set_rotation(node, Rotation::Flat(angle)),
        )
    }

    fn set_flat_scale(&self, target: Target, scale: Vec2) -> bool {
        self.write_if_flat(
            target,
            #[inline(always)]
            move |node| self.transforms.set_scale(node, Point::Flat(scale)),
        )
    }

    fn relocate(&self, target: Target, space: Space, position: Point) -> Result<(), MoveError> {
        if let (Target::Host(id), Point::Flat(_)) = (target, position)
            && let Some(node) = self.unframed(id, space).filter(|node| node.family() == Family::Node2D)
        {
            self.place_host(id, node, MoveError::check(position)?, space == Space::World);
            return Ok(());
        }
        self.relocate_any(target, space, &position)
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

    fn move_towards(&self, target: Target, flat: Vec2, solid: Vec3, reach: f32) -> Result<bool, MoveError> {
        if let Target::Host(id) = target
            && let Some(node) = self.unframed(id, Space::World).filter(|node| node.family() == Family::Node2D)
        {
            return approach(
                Point::Flat(self.host_position(id, node, true).flat()),
                flat,
                solid,
                reach,
                #[inline(always)]
                |to| self.place_host(id, node, to, true),
            );
        }
        self.move_any_towards(target, flat, solid, reach)
    }

    fn look_at(&self, target: Target, goal: Point) -> Result<(), MoveError> {
        let (goal, mut frame) = (stalls::reread(&goal), Frame::World);
        if let Some((node, from)) = self.framed(target, &mut frame) {
            self.turn(node, &frame, MoveError::check(from.offset_to(goal))?);
        } else {
            let from = self.world_position(target).ok_or(MoveError::NoTransform)?;
            self.face(target, MoveError::check(from.offset_to(goal))?);
        }
        Ok(())
    }
}
