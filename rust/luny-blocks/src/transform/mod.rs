//! Position, rotation and scale, in 2D and 3D.

mod motion;
mod owner;

use glam::{Vec2, Vec3};
use luny_core::engine::{MoveError, Rotation, Space, Target};
use luny_core::{Point, Value};
use luny_script::{Action, Expr, FromValue, IntoValue, Outcome, Place, Run, Task, blocks, kinds};
use motion::{Heading, Pursuit, angles, as_rotation, pursue};
use owner::{NewVector, acting, acting_at, lacks_transform, reading, refuse_number, refused};

use crate::lean::Lean;
use crate::spot::Spot;

/// The transform of an object.
#[derive(Clone)]
pub struct TransformOf(Expr);

/// The host's transform, as in text: `Transform.position()`.
#[expect(non_upper_case_globals, reason = "it is used like the namespaces, which are unit structs")]
pub static Transform: std::sync::LazyLock<TransformOf> = std::sync::LazyLock::new(transform);

kinds!(TransformOf: "only the start of a block" => "Transform.Position or Transform.Move(direction, speed)");

impl TransformOf {
    /// A part of the transform, which is written as a `T`.
    fn part<T: FromValue, R: IntoValue>(
        &self,
        read: impl Fn(&Run, Target) -> Option<R> + Copy + Send + Sync + 'static,
        write: impl Fn(&Run, Target, T) -> Outcome + Copy + Send + Sync + 'static,
    ) -> Place {
        Place::new(
            &self.0,
            move |owner| reading(owner, read),
            move |owner, value| acting(owner, value, write),
        )
    }

    fn position_in(&self, space: Space) -> Place {
        self.part(
            #[inline(always)]
            move |run, target| run.position(target, space),
            #[inline(always)]
            move |run, target, new: NewVector| {
                let NewVector::Vector(new) = new else { return refuse_number(run, target) };
                run.engine()
                    .relocate(target, space, new.reread())
                    .or_else(|error| refused(run, target, error, "position"))
            },
        )
    }
}

/// Sets the rotation to what `turned` makes of the old one: angles, with a 2D one in Y.
#[inline(always)]
fn turn(run: &Run, target: Target, turned: impl FnOnce(Rotation) -> Outcome<Vec3>) -> Outcome {
    let Some(old) = run.engine().rotation(target) else { return lacks_transform(run, target) };
    let new = turned(old)?;
    if !new.is_finite() {
        return refused(run, target, MoveError::NotFinite, "rotation");
    }
    let new = if let Rotation::Flat(_) = old { Rotation::Flat(new.y) } else { Rotation::Solid(new) };
    run.engine().set_rotation(target, new);
    Ok(())
}

#[inline(always)]
fn set_rotation(run: &Run, target: Target, new: &Value) -> Outcome {
    match *new {
        // Only in 3D does a number leave something of the old rotation.
        Value::Number(angle)
            if (angle as f32).is_finite() && run.engine().set_flat_rotation(target, angle as f32) =>
        {
            Ok(())
        }
        _ => set_any_rotation(run, target, new),
    }
}

#[inline(never)]
fn set_any_rotation(run: &Run, target: Target, new: &Value) -> Outcome {
    turn(run, target, |old| as_rotation(new, old, angles(old)))
}

#[inline(always)]
fn set_scale(run: &Run, target: Target, new: &Value) -> Outcome {
    let flat = match *new {
        Value::Number(factor) => Vec2::splat(factor as f32),
        Value::Vector2(axes) => axes,
        _ => Vec2::NAN,
    };
    if flat.is_finite() && run.engine().set_flat_scale(target, flat) {
        Ok(())
    } else {
        set_any_scale(run, target, new)
    }
}

#[inline(never)]
fn set_any_scale(run: &Run, target: Target, new: &Value) -> Outcome {
    let Some(is_flat) = run.engine().is_flat(target) else { return lacks_transform(run, target) };
    let depth = || run.engine().scale(target).map_or(1.0, |old| old.solid().z);
    let axes = match new {
        Value::Vector3(axes) => *axes,
        Value::Vector2(axes) => axes.extend(if is_flat { 1.0 } else { depth() }),
        other => Vec3::splat(f64::from_value(other)? as f32),
    };
    let scale = if is_flat { Point::Flat(axes.truncate()) } else { Point::Solid(axes) };
    if !scale.is_finite() {
        return refused(run, target, MoveError::NotFinite, "scale");
    }
    run.engine().set_scale(target, scale);
    Ok(())
}

fn set_forward(run: &Run, target: Target, new: NewVector) -> Outcome {
    let NewVector::Vector(new) = new else { return refuse_number(run, target) };
    let Some(own) = run.engine().position(target, Space::Local) else { return lacks_transform(run, target) };
    let direction = new.like(own);
    if !direction.is_finite() {
        return refused(run, target, MoveError::NotFinite, "direction");
    }
    if let Some(direction) = direction.unit() {
        run.engine().face(target, direction);
    }
    Ok(())
}

blocks! {
    "Transform":
    /// The transform of the host, which is a Node2D, a Node3D or a Control.
    "Transform" fn transform() -> TransformOf {
        TransformOf(Expr::host())
    }
}

blocks! {
    "Transform":
    impl ObjectTransformBlocks for Expr {
        /// The transform of the object.
        "Transform" fn transform(&self) -> TransformOf {
            TransformOf(self.clone())
        }
    }

    impl TransformBlocks for TransformOf {
        /// The position in the parent's space. In 3D a Vector2 means the ground plane, and in 2D a Vector3 means (x, -y).
        "Position" fn position(&self) -> Place {
            self.position_in(Space::Local)
        }

        /// The position in the world.
        "GlobalPosition" fn global_position(&self) -> Place {
            self.position_in(Space::World)
        }

        /// The rotation in radians: a number in 2D and a Vector3 in 3D, where writing a number sets Y.
        "Rotation" fn rotation(&self) -> Place {
            self.part(
                |run, target| match run.engine().rotation(target)? {
                    Rotation::Flat(angle) => Some(Value::from(angle)),
                    Rotation::Solid(angles) => Some(angles.into()),
                },
                #[inline(always)]
                |run, target, new: Lean| set_rotation(run, target, &new),
            )
        }

        /// The scale. Writing a number scales every axis alike.
        "Scale" fn scale(&self) -> Place {
            self.part(|run, target| run.engine().scale(target).as_ref().map(Point::reread), #[inline(always)] |run, target, new: Lean| set_scale(run, target, &new))
        }

        /// The world direction it faces: its +X in 2D and its -Z in 3D. Writing it turns the object.
        "Forward" fn forward(&self) -> Place {
            self.part(|run, target| run.engine().forward(target).as_ref().map(Point::reread), set_forward)
        }

        /// Adds `direction` times `speed` per second to `Position`. A number moves along X.
        "Move" fn move_(&self, direction: Expr, speed: Expr) -> Action {
            acting_at(self.0.clone(), [direction, speed], #[inline(always)] |run, target, direction: Heading, speed| {
                let (flat, solid) = direction.offsets(speed, run);
                run.engine().translate(target, flat, solid).or_else(|error| refused(run, target, error, "position"))
            })
        }

        /// Moves towards an object or a world point at `speed` per second, and never past it.
        "MoveTowards" fn move_towards(&self, target: Expr, speed: Expr) -> Action {
            acting_at(self.0.clone(), [target, speed], #[inline(always)] |run, target, goal, speed| pursue(run, target, goal, speed).map(drop))
        }

        /// A task that moves towards an object or a world point until it is there. It fails if the object is missing.
        "MoveTo" fn move_to(&self, target: Expr, speed: Expr) -> Task {
            let parts = [self.0.clone(), target, speed];
            Task::linked("MoveTo", move |linker| Pursuit::link(linker, &parts))
        }

        /// Turns by `speed` radians per second. In 3D a number turns about Y, and a Vector3 about each axis.
        "Rotate" fn rotate(&self, speed: Expr) -> Action {
            acting(self.0.clone(), speed, #[inline(always)] |run, target, speed: Lean| {
                let delta = run.delta() as f32;
                match *speed {
                    Value::Number(speed) => {
                        let turned = run.engine().rotate(target, speed as f32 * delta);
                        turned.or_else(|error| refused(run, target, error, "rotation"))
                    }
                    _ => turn(run, target, |old| Ok(angles(old) + as_rotation(&speed, old, Vec3::ZERO)? * delta)),
                }
            })
        }

        /// Turns `Forward` to an object or a world point.
        "LookAt" fn look_at(&self, target: Expr) -> Action {
            acting(self.0.clone(), target, #[inline(always)] |run, target, goal: Spot| {
                let Some(goal) = goal.position(run) else { return Ok(()) };
                run.engine().look_at(target, goal.reread()).or_else(|error| refused(run, target, error, "direction"))
            })
        }
    }
}
