//! Circles and spheres that touch, and push a character out. There is no gravity and no bounce.

use luny_core::engine::{Contact, EngineResult, Physics, Picked, Space, Target, Transforms};
use luny_core::{ObjectId, Point, Text, Vec2, Vec3};

use super::node_data::ProcessMode;
use super::space::stored;
use super::{World, refuse};
use crate::kind::{Collider, Dimension};

/// Shapes count as this much larger, so that a body which was pushed out of another still touches it.
const REACH: f32 = 1.02;

pub(super) struct Body {
    pub radius: Option<f32>,
    pub velocity: Vec3,
    is_on_floor: bool,
    is_on_wall: bool,
    slid_in_step: u64,
}

impl Body {
    pub fn new(radius: Option<f32>) -> Self {
        Self { radius, velocity: Vec3::ZERO, is_on_floor: false, is_on_wall: false, slid_in_step: 0 }
    }
}

#[derive(Clone, Copy)]
struct Ball {
    node: ObjectId,
    dimension: Dimension,
    is_body: bool,
    centre: Vec3,
    radius: f32,
}

impl World {
    /// The shape of a node that takes part in physics now.
    fn ball(&self, node: ObjectId) -> Option<Ball> {
        let nodes = self.nodes.borrow();
        let data = nodes.get(node).filter(|data| data.is_in_tree)?;
        (nodes.effective_mode(node) != ProcessMode::Disabled).then_some(Ball {
            node,
            dimension: data.kind.dimension()?,
            is_body: data.kind.collider()? != Collider::Area,
            centre: stored(self.position(Target::Object(node), Space::World)?),
            radius: data.body.radius?,
        })
    }

    /// The foremost shape on `layers` at a point of the 2D world, or in 3D of the ground seen from above.
    pub(super) fn ball_at(&self, dimension: Dimension, at: Vec2, layers: u32) -> Option<Picked> {
        let nodes = self.nodes.borrow();
        let is_seen = |node: &&ObjectId| {
            self.is(**node, |data| data.integer("collision_layer") & i64::from(layers) != 0)
        };
        let balls = nodes.colliders.iter().filter(is_seen).filter_map(|node| self.ball(*node));
        let hits = balls.filter(|ball| ball.dimension == dimension).filter_map(|ball| {
            let depth = ball.radius.powi(2)
                - match dimension {
                    Dimension::Flat => ball.centre.truncate().distance_squared(at),
                    Dimension::Solid => Vec2::new(ball.centre.x, ball.centre.z).distance_squared(at),
                };
            let point = match dimension {
                Dimension::Flat => Point::Flat(at),
                Dimension::Solid => Point::Solid(Vec3::new(at.x, ball.centre.y + depth.sqrt(), at.y)),
            };
            (depth >= 0.0).then_some(Picked { object: ball.node, point })
        });
        hits.max_by(|a, b| a.point.solid().y.total_cmp(&b.point.solid().y))
    }

    /// Visits the shapes in the mask of `node`. A node that has no mask sees every layer.
    fn each_in_mask(&self, node: ObjectId, mut visit: impl FnMut(Ball)) {
        let mask = self.read(node, |data| data.kind.collider().map(|_| data.integer("collision_mask")));
        let mask = mask.flatten().unwrap_or(-1);
        let nodes = self.nodes.borrow();
        let others = nodes.colliders.iter().filter(|&&other| other != node);
        let heard =
            others.filter(|&&other| self.is(other, |data| data.integer("collision_layer") & mask != 0));
        for ball in heard.filter_map(|&other| self.ball(other)) {
            if Some(ball.dimension) == self.dimension(node) {
                visit(ball);
            }
        }
    }

    /// Refuses a node that exists and is none of `kinds`.
    fn require(&self, node: ObjectId, kinds: &[Collider], wanted: &str) -> EngineResult {
        match self.read(node, |data| data.kind.collider()) {
            Some(collider) if !collider.is_some_and(|collider| kinds.contains(&collider)) => {
                refuse(format!("{} is not {wanted}", self.describe(node)))
            }
            _ => Ok(()),
        }
    }

    fn require_movable(&self, node: ObjectId) -> EngineResult {
        self.require(
            node,
            &[Collider::Character, Collider::Rigid],
            "a character or rigid body, such as CharacterBody2D or RigidBody3D",
        )
    }

    fn shift(&self, node: ObjectId, by: Vec3) {
        let target = Target::Object(node);
        let (Some(dimension), Some(from)) = (self.dimension(node), self.position(target, Space::World))
        else {
            return;
        };
        let to = dimension.point(stored(from) + by);
        if to.is_finite() {
            self.set_position(target, Space::World, to);
        }
    }

    pub(super) fn move_rigid_bodies(&self, delta: f64) {
        let collider = |index: usize| self.nodes.borrow().colliders.get(index).copied();
        for node in (0..).map_while(collider).filter(|&node| !self.is_paused.get() && self.can_process(node))
        {
            let is_rigid = self.is(node, |data| data.kind.collider() == Some(Collider::Rigid));
            if let Some(velocity) = self.read(node, |data| data.body.velocity).filter(|_| is_rigid) {
                self.shift(node, velocity * delta as f32);
            }
        }
    }
}

impl Physics for World {
    fn velocity(&self, body: ObjectId) -> EngineResult<Option<Point>> {
        self.require_movable(body)?;
        Ok(self.read(body, |data| Some(data.kind.dimension()?.point(data.body.velocity))).flatten())
    }

    fn set_velocity(&self, body: ObjectId, velocity: Point) -> EngineResult {
        if let Some(old) = self.velocity(body)? {
            self.write(body, |data| data.body.velocity = stored(velocity.like(old)));
        }
        Ok(())
    }

    /// Every body has a mass of 1.
    fn impulse(&self, body: ObjectId, impulse: Point) -> EngineResult {
        if let Some(old) = self.velocity(body)? {
            self.write(body, |data| data.body.velocity += stored(impulse.like(old)));
        }
        Ok(())
    }

    fn is_on_floor(&self, body: ObjectId) -> EngineResult<bool> {
        self.require(body, &[Collider::Character], "a CharacterBody2D or a CharacterBody3D")?;
        Ok(self.is(body, |data| data.body.is_on_floor))
    }

    fn is_on_wall(&self, body: ObjectId) -> EngineResult<bool> {
        self.require(body, &[Collider::Character], "a CharacterBody2D or a CharacterBody3D")?;
        Ok(self.is(body, |data| data.body.is_on_wall))
    }

    fn slide(&self, body: ObjectId) {
        let (step, delta) = self.last_step.get();
        let due = self.write(body, |data| {
            let is_character = data.is_in_tree && data.kind.collider() == Some(Collider::Character);
            (is_character && std::mem::replace(&mut data.body.slid_in_step, step) != step)
                .then_some(data.body.velocity)
        });
        let Some(mut velocity) = due.flatten() else { return };
        self.shift(body, velocity * delta as f32);
        let Some(own) = self.ball(body) else { return };
        let up = if own.dimension == Dimension::Flat { Vec3::NEG_Y } else { Vec3::Y };
        let (mut push, mut is_on_floor, mut is_on_wall) = (Vec3::ZERO, false, false);
        self.each_in_mask(body, |other| {
            let apart = own.centre + push - other.centre;
            let depth = own.radius + other.radius - apart.length();
            if other.is_body && depth >= 0.0 {
                let normal = apart.normalize_or(up);
                push += normal * depth;
                velocity -= normal * velocity.dot(normal).min(0.0);
                is_on_floor |= normal.dot(up) >= std::f32::consts::FRAC_1_SQRT_2;
                is_on_wall |= normal.dot(up).abs() < std::f32::consts::FRAC_1_SQRT_2;
            }
        });
        self.shift(body, push);
        self.write(body, |data| data.body = Body { velocity, is_on_floor, is_on_wall, ..data.body });
    }

    fn raycast(&self, from: ObjectId, to: Point) -> EngineResult<Option<ObjectId>> {
        let Some(start) = self.position(Target::Object(from), Space::World) else { return Ok(None) };
        let (direction, mut nearest) = (stored(to.like(start)) - stored(start)).normalize_and_length();
        let mut hit = None;
        self.each_in_mask(from, |other| {
            let to_centre = other.centre - stored(start);
            let along = to_centre.dot(direction);
            // NaN for a ray that passes by, which then fails the comparison.
            let entry = along - (other.radius.powi(2) - to_centre.length_squared() + along.powi(2)).sqrt();
            if other.is_body && (0.0..=nearest).contains(&entry) {
                (nearest, hit) = (entry, Some(other.node));
            }
        });
        Ok(hit)
    }

    fn contacts(&self, object: ObjectId, group: Option<&Text>, contacts: &mut Vec<Contact>) -> EngineResult {
        let any = [Collider::Area, Collider::Static, Collider::Character, Collider::Rigid];
        self.require(object, &any, "an area or a physics body, such as Area2D or StaticBody3D")?;
        let Some(own) = self.ball(object) else { return Ok(()) };
        self.each_in_mask(object, |other| {
            let apart = own.centre - other.centre;
            if apart.length() <= own.radius * REACH + other.radius
                && group.is_none_or(|group| self.is(other.node, |data| data.groups.contains(group)))
            {
                let normal = own.dimension.point(apart.normalize_or(Vec3::X));
                contacts.push(Contact {
                    other: other.node,
                    normal: (own.is_body && other.is_body).then_some(normal),
                });
            }
        });
        Ok(())
    }
}
