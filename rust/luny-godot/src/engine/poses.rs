//! Where a new node stands and looks.

use glam::{Vec2, Vec3};
use godot::builtin::Side;
use godot::classes::{CanvasItem, Control};
use godot::prelude::*;
use luny_core::Point;
use luny_core::engine::{Space, Target, Transforms};

use super::GodotEngine;
use super::frames::Frame;
use super::handles::{self, vec2};

/// Where a new node is to stand and look, in the world.
#[derive(Clone, Copy)]
pub(super) struct Pose {
    pub position: Option<Point>,
    pub facing: Option<Point>,
}

impl GodotEngine {
    /// Gives a node that is about to become a child of `parent` a world position and direction.
    pub(super) fn place(&self, node: &Gd<Node>, parent: &Gd<Node>, pose: Pose) {
        let Some(placed) = self.transforms.object(handles::id_of(node)) else { return };
        let carrier = self.nodes.get(handles::id_of(parent)).filter(|it| self.nodes.is_inside_tree(*it));
        let mut frame = Frame::World;
        if carrier.is_none() && self.spawning.waiting.holds(parent) {
            frame = self.spawning.waiting.frame_under(node, Some(parent.clone()));
        } else {
            self.read_frame(self.transforms.under(placed, carrier), &mut frame);
        }
        let frame = Some(frame).filter(Frame::is_regular);
        let (target, frame) = (Target::Object(placed.id()), frame.unwrap_or(Frame::World));
        let own = self.transforms.position(placed);
        if let Some(position) = pose.position.and_then(|position| frame.local_position(position.like(own))) {
            let position = position.moved_by(-anchor_of(node, parent), Vec3::ZERO);
            self.set_position(target, Space::Local, if position.is_finite() { position } else { own });
        }
        if let Some((node, direction)) = self.transforms.object(placed.id()).zip(pose.facing) {
            self.turn(node, &frame, direction.like(own));
        }
    }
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
