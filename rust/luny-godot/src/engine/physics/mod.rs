//! Bodies and collisions.

mod bumps;
mod contacts;
mod world;

use std::cell::RefCell;

use godot::classes::{CharacterBody2D, CharacterBody3D, Engine, RigidBody2D, RigidBody3D};
use godot::prelude::*;
use luny_core::engine::{Contact, EngineError, EngineResult, Physics};
use luny_core::{ObjectId, Point, Text};

use self::bumps::Steps;
use self::world::{Flat, Solid, World};
use super::{GodotEngine, handles};

/// What is remembered from one physics step to the next.
#[derive(Default)]
pub(super) struct PhysicsState {
    steps: RefCell<Steps>,
    flat: world::FlatQueries,
    solid: world::SolidQueries,
}

impl PhysicsState {
    fn steps(&self) -> std::cell::RefMut<'_, Steps> {
        let mut steps = self.steps.borrow_mut();
        steps.advance_to(Engine::singleton().get_physics_frames());
        steps
    }
}

/// A node that has a velocity.
enum Body {
    Character2D(Gd<CharacterBody2D>),
    Character3D(Gd<CharacterBody3D>),
    Rigid2D(Gd<RigidBody2D>),
    Rigid3D(Gd<RigidBody3D>),
}

impl Body {
    fn cast(object: Gd<Object>) -> Result<Self, Gd<Object>> {
        (object.try_cast().map(Self::Character2D))
            .or_else(|object| object.try_cast().map(Self::Character3D))
            .or_else(|object| object.try_cast().map(Self::Rigid2D))
            .or_else(|object| object.try_cast().map(Self::Rigid3D))
    }

    fn find(id: ObjectId) -> EngineResult<Option<Self>> {
        let needed = "a CharacterBody2D, CharacterBody3D, RigidBody2D or RigidBody3D";
        handles::get(id)
            .map(|object| Self::cast(object).map_err(|object| wrong_kind(&object, needed)))
            .transpose()
    }

    fn velocity(&self) -> Point {
        match self {
            Self::Character2D(body) => Flat::point(body.get_velocity()),
            Self::Character3D(body) => Solid::point(body.get_velocity()),
            Self::Rigid2D(body) => Flat::point(body.get_linear_velocity()),
            Self::Rigid3D(body) => Solid::point(body.get_linear_velocity()),
        }
    }
}

fn wrong_kind(object: &Gd<Object>, needed: &str) -> EngineError {
    EngineError::new(format!("this needs {needed}, not {}", handles::describe(object)))
}

fn ask_character(
    id: ObjectId,
    flat: fn(&CharacterBody2D) -> bool,
    solid: fn(&CharacterBody3D) -> bool,
) -> EngineResult<bool> {
    let Some(object) = handles::get::<Object>(id) else { return Ok(false) };
    match Body::cast(object.clone()) {
        Ok(Body::Character2D(body)) => Ok(flat(&body)),
        Ok(Body::Character3D(body)) => Ok(solid(&body)),
        _ => Err(wrong_kind(&object, "a CharacterBody2D or CharacterBody3D")),
    }
}

impl Physics for GodotEngine {
    fn velocity(&self, body: ObjectId) -> EngineResult<Option<Point>> {
        Ok(Body::find(body)?.map(|body| body.velocity()))
    }

    fn set_velocity(&self, body: ObjectId, velocity: Point) -> EngineResult {
        match Body::find(body)? {
            Some(Body::Character2D(mut body)) => body.set_velocity(Flat::vector(velocity)),
            Some(Body::Character3D(mut body)) => body.set_velocity(Solid::vector(velocity)),
            Some(Body::Rigid2D(mut body)) => body.set_linear_velocity(Flat::vector(velocity)),
            Some(Body::Rigid3D(mut body)) => body.set_linear_velocity(Solid::vector(velocity)),
            None => {}
        }
        Ok(())
    }

    // A rigid body's node learns of `apply_central_impulse` only after the next step, so a write of
    // the velocity before then would undo it. Changing the velocity itself keeps the two in order.
    fn impulse(&self, id: ObjectId, impulse: Point) -> EngineResult {
        let Some(body) = Body::find(id)? else { return Ok(()) };
        let mass = match &body {
            Body::Rigid2D(body) => body.get_mass(),
            Body::Rigid3D(body) => body.get_mass(),
            Body::Character2D(_) | Body::Character3D(_) => 1.0,
        };
        let velocity = match body.velocity() {
            Point::Flat(velocity) => Point::Flat(velocity + impulse.flat() / mass),
            Point::Solid(velocity) => Point::Solid(velocity + impulse.solid() / mass),
        };
        if !velocity.is_finite() {
            return Err(EngineError::new("the impulse would make the velocity infinite"));
        }
        self.set_velocity(id, velocity)
    }

    fn is_on_floor(&self, body: ObjectId) -> EngineResult<bool> {
        ask_character(body, CharacterBody2D::is_on_floor, CharacterBody3D::is_on_floor)
    }

    fn is_on_wall(&self, body: ObjectId) -> EngineResult<bool> {
        ask_character(body, CharacterBody2D::is_on_wall, CharacterBody3D::is_on_wall)
    }

    fn slide(&self, id: ObjectId) {
        if !self.physics.steps().claim_slide(id) {
            return;
        }
        let reports_bumps = self.physics.steps().is_watched();
        let bumps = match self.binds.object(id).zip(handles::get(id).map(Body::cast)) {
            Some((node, Ok(Body::Character2D(body)))) => {
                self.write(node, || Flat::slide(body, reports_bumps))
            }
            Some((node, Ok(Body::Character3D(body)))) => {
                self.write(node, || Solid::slide(body, reports_bumps))
            }
            _ => return,
        };
        self.physics.steps().record(id, bumps);
    }

    fn raycast(&self, from: ObjectId, to: Point) -> EngineResult<Option<ObjectId>> {
        let Some(object) = handles::get::<Object>(from) else { return Ok(None) };
        (object.try_cast().map(|node| Flat::raycast(&self.physics.flat, node, to)))
            .or_else(|object| object.try_cast().map(|node| Solid::raycast(&self.physics.solid, node, to)))
            .map_err(|object| wrong_kind(&object, "a Node2D or Node3D"))
    }

    fn contacts(&self, object: ObjectId, group: Option<&Text>, found: &mut Vec<Contact>) -> EngineResult {
        let Some(node) = handles::get::<Object>(object) else { return Ok(()) };
        let PhysicsState { flat, solid, .. } = &self.physics;
        let mut steps = self.physics.steps();
        let bumps = steps.watch(object);
        (node.try_cast().map(|node| contacts::find::<Flat>(flat, &node, group, bumps, found)))
            .or_else(|node| {
                node.try_cast().map(|node| contacts::find::<Solid>(solid, &node, group, bumps, found))
            })
            .map_err(|node| wrong_kind(&node, "an area or a physics body, such as Area2D or StaticBody3D"))
    }
}
