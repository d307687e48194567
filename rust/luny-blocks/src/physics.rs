//! The host as a physics body.

use glam::Vec3;
use luny_core::engine::{Engine, EngineResult};
use luny_core::{ObjectId, Point, Value};
use luny_script::{
    Action, Effects, Expr, Fault, FromValue, Linker, Literal, Need, Origin, Outcome, Place, Run, Trigger,
    blocks, namespace,
};

use crate::spot::{self, Spot};

namespace! {
    "Physics":
    /// The host as a character or rigid body. A character whose script changes its velocity slides once a step.
    Physics => "Physics.Move(Input.Direction(), 200)";
}

blocks! {
    "Physics": impl PhysicsBlocks for Physics {
        /// Sets the velocity to `direction * speed`. A number as the direction sets only X, and in 3D a Vector2
        /// keeps Y, so that gravity goes on working.
        "Move" fn move_(&self, direction: Expr, speed: Expr) -> Action {
            Action::native(Effects::Writes, [direction, speed], |linker| {
                add_slide(linker);
                |run, (direction, speed): (Value, f64)| change_velocity(run, |old| steered(old, &direction, speed as f32))
            })
        }
        /// The velocity in units a second, read or written.
        "Velocity" fn velocity(&self) -> Place {
            Place::new(Literal::Null, |_| asked(Need::Body, |engine, body| engine.velocity(body)), |_, new| {
                Action::native(Effects::Writes, [new], |linker| {
                    add_slide(linker);
                    |run, new: Point| change_velocity(run, |old| Ok(new.like(old)))
                })
            })
        }
        /// Adds to the velocity. A rigid body's mass divides it.
        "Impulse" fn impulse(&self, impulse: Expr) -> Action {
            Action::native(Effects::Writes, [impulse], |linker| {
                add_slide(linker);
                |run, impulse: Point| {
                    let impulse = spot::finite(impulse, "the impulse")?;
                    Ok(run.host().map_or(Ok(()), |body| run.engine().impulse(body, impulse))?)
                }
            })
        }
        /// Whether a character body stood on a floor after its last slide.
        "IsOnFloor" fn is_on_floor(&self) -> Expr {
            asked(Need::CharacterBody, |engine, body| engine.is_on_floor(body).map(Some))
        }
        /// Whether a character body touched a wall in its last slide.
        "IsOnWall" fn is_on_wall(&self) -> Expr {
            asked(Need::CharacterBody, |engine, body| engine.is_on_wall(body).map(Some))
        }
        /// The first body on the line from the host to an object or a point in the world, or null. A host with
        /// a collision mask sees only the bodies in it.
        "Raycast" fn raycast(&self, to: Expr) -> Expr {
            Expr::native(Effects::Reads, [to], |_| |run, to: Spot| {
                let Some((host, to)) = run.host().zip(to.position(run)) else { return Ok(None) };
                Ok(run.engine().raycast(host, spot::finite(to, "the end of the ray")?)?)
            })
            .with_origin(Origin::any_node())
        }
    }
}

/// Whether the script has its slide already.
#[derive(Default)]
struct Slides(bool);

fn add_slide(linker: &mut Linker) {
    linker.need(Need::Body);
    slide_if_character(linker);
}

/// Has a host that is a character slide after each Heartbeat.
pub(crate) fn slide_if_character(linker: &mut Linker) {
    if !std::mem::replace(&mut linker.notes::<Slides>().0, true) {
        let slide = linker.steps_of(|run| {
            if let Some(body) = run.host() {
                run.engine().slide(body);
            }
            Ok(())
        });
        linker.on(Trigger::AfterHeartbeat, slide);
    }
}

fn asked<R: luny_script::IntoValue>(
    need: Need,
    ask: fn(&dyn Engine, ObjectId) -> EngineResult<Option<R>>,
) -> Expr {
    Expr::native(Effects::Reads, [], move |linker| {
        linker.need(need);
        move |run, ()| Ok(run.host().map_or(Ok(None), |body| ask(run.engine(), body))?)
    })
}

fn change_velocity(run: &Run, change: impl FnOnce(Point) -> Outcome<Point>) -> Outcome {
    let Some(body) = run.host() else { return Ok(()) };
    let Some(old) = run.engine().velocity(body)? else { return Ok(()) };
    Ok(run.engine().set_velocity(body, spot::finite(change(old)?, "the velocity")?)?)
}

fn steered(old: Point, direction: &Value, speed: f32) -> Outcome<Point> {
    let heading =
        || Point::from_value(direction).map_err(|_| Fault::expected("a vector or a number", direction));
    Ok(match (old, direction.as_number()) {
        (Point::Flat(old), Some(sideways)) => Point::Flat(old.with_x(sideways as f32 * speed)),
        (Point::Solid(old), Some(sideways)) => Point::Solid(old.with_x(sideways as f32 * speed)),
        (Point::Flat(_), None) => Point::Flat(heading()?.flat() * speed),
        (Point::Solid(old), None) => Point::Solid(match heading()? {
            Point::Flat(ground) => Vec3::new(ground.x * speed, old.y, ground.y * speed),
            Point::Solid(heading) => heading * speed,
        }),
    })
}
