//! Bodies and collisions, in 2D and 3D.
//!
//! `world` has what differs between the two, and `calls` the methods of Godot that the rest uses. `contacts`, `slides`,
//! `velocity`, `moves` and `platforms` each add one topic to a `Dimension`. `hooks` is what the engine calls besides
//! the trait here.

mod blocking;
mod calls;
mod carriers;
mod contacts;
mod dimension;
mod hooks;
mod moves;
mod obstacles;
mod picking;
mod platforms;
mod queries;
mod receivers;
mod records;
mod saved;
mod scratch;
mod slides;
mod state;
mod velocity;
mod world;

use godot::prelude::*;
use luny_core::engine::{Contact, EngineError, EngineResult, Physics};
use luny_core::{ObjectId, Point, Text};

pub(super) use self::state::PhysicsState;
use self::state::in_dimension;
use super::live::Family;
use super::{GodotEngine, handles};

const MOVABLE: &str = "a CharacterBody2D, CharacterBody3D, RigidBody2D or RigidBody3D";
const CHARACTER: &str = "a CharacterBody2D or CharacterBody3D";

/// What a request gave. If that is nothing, the object is either gone or not what is `needed`.
#[inline]
fn outcome<T>(given: Option<T>, object: ObjectId, needed: &str) -> EngineResult<Option<T>> {
    if given.is_none() { refuse(object, needed).map(|()| None) } else { Ok(given) }
}

#[cold]
fn refuse(object: ObjectId, needed: &str) -> EngineResult {
    let Some(object) = handles::get::<Object>(object) else { return Ok(()) };
    Err(EngineError::new(format!("this needs {needed}, not {}", handles::describe(&object))))
}

impl Physics for GodotEngine {
    fn velocity(&self, body: ObjectId) -> EngineResult<Option<Point>> {
        let velocity =
            in_dimension!(self.physics, body, |dimension| Some(dimension.point(dimension.velocity(body)?)));
        outcome(velocity, body, MOVABLE)
    }

    fn set_velocity(&self, body: ObjectId, velocity: Point) -> EngineResult {
        let done = in_dimension!(self.physics, body, |dimension| dimension
            .set_velocity(body, dimension.vector(velocity)));
        outcome(done, body, MOVABLE).map(drop)
    }

    fn impulse(&self, body: ObjectId, impulse: Point) -> EngineResult {
        let done =
            in_dimension!(self.physics, body, |dimension| dimension.impulse(body, dimension.vector(impulse)));
        outcome(done, body, MOVABLE)?.unwrap_or(Ok(()))
    }

    fn is_on_floor(&self, body: ObjectId) -> EngineResult<bool> {
        let answer = in_dimension!(self.physics, body, |dimension| dimension
            .calls
            .is_on_floor
            .call(dimension.calls.live(body)?, ()));
        Ok(outcome(answer, body, CHARACTER)? == Some(true))
    }

    fn is_on_wall(&self, body: ObjectId) -> EngineResult<bool> {
        let answer = in_dimension!(self.physics, body, |dimension| dimension
            .calls
            .is_on_wall
            .call(dimension.calls.live(body)?, ()));
        Ok(outcome(answer, body, CHARACTER)? == Some(true))
    }

    fn slide(&self, body: ObjectId) {
        self.send_moves();
        let is_heard = self.transforms.object(body).is_some_and(|node| self.is_move_heard(node));
        let (step, _scope) = (self.physics.clock.step.get(), self.forbid_changes());
        match in_dimension!(self.physics, body, |dimension| Some(dimension.slide(&self.nodes, body, step))) {
            Some(true) if is_heard => self.touch(),
            Some(true) => self.note_move(body),
            _ => {}
        }
    }

    fn raycast(&self, from: ObjectId, to: Point) -> EngineResult<Option<ObjectId>> {
        let node = self.transforms.object(from).filter(|node| node.family() != Family::Control);
        if outcome(node, from, "a Node2D or Node3D")?.is_none() {
            return Ok(None);
        }
        self.send_moves();
        let hit = in_dimension!(self.physics, from, |dimension| {
            let (calls, queries) = (&dimension.calls, &dimension.queries);
            queries.ray_state(calls, from).transpose().map(|state| {
                let state = state?;
                dimension.reveal_shapes(self.log.revision());
                Ok(queries.raycast(calls, state, from, dimension.vector(to)))
            })
        });
        hit.unwrap_or(Ok(None))
    }

    fn contacts(&self, object: ObjectId, group: Option<&Text>, found: &mut Vec<Contact>) -> EngineResult {
        self.send_moves();
        let done = in_dimension!(self.physics, object, |dimension| {
            let collider = dimension.calls.collider(object)?;
            dimension.reveal_shapes(self.log.revision());
            dimension.contacts(&self.nodes, collider, group, found);
            Some(())
        });
        outcome(done, object, "an area or a physics body, such as Area2D or StaticBody3D").map(drop)
    }
}
