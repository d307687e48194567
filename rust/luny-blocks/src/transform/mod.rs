//! Position, rotation and scale, in 2D and 3D.

mod motion;

use std::cell::RefCell;
use std::rc::Rc;

use glam::Vec3;
use luny_core::engine::{Rotation, Space, Target};
use luny_core::{Point, Value};
use luny_script::{Action, Expr, FromValue, Outcome, Place, Run, Sweep, Task, blocks, kinds};
use motion::{Movement, Owner, Pursuit, angles, as_rotation, face, finite, place, towards, turn};

use crate::spot::Spot;

/// The transform of an object.
#[derive(Clone)]
pub struct TransformOf(Expr);

/// The host's transform, as in text: `Transform.position()`.
#[expect(non_upper_case_globals, reason = "it is used like the namespaces, which are unit structs")]
pub static Transform: std::sync::LazyLock<TransformOf> = std::sync::LazyLock::new(transform);

kinds!(TransformOf: "only the start of a block" => "Transform.Position or Transform.Move(direction, speed)");

impl TransformOf {
    /// A part of the transform. `write` gets what `read` gave, and the new value.
    fn part<T: Copy + 'static, R: luny_script::IntoValue>(
        &self,
        read: impl Fn(&Run, Target) -> Option<T> + Copy + Send + Sync + 'static,
        give: impl Fn(T) -> R + Copy + Send + Sync + 'static,
        write: impl Fn(&Run, Target, T, &Value) -> Outcome + Copy + Send + Sync + 'static,
    ) -> Place {
        let get = move |owner: Expr| {
            Expr::linked(move |linker| {
                let owner = Owner::link(linker, &owner);
                move |run| Ok(owner.read(run, |target| read(run, target))?.map(|(_, old)| give(old)))
            })
        };
        Place::new(&self.0, get, move |owner, value| {
            Action::linked(move |linker| {
                let (owner, value) = (Owner::link(linker, &owner), linker.operand::<Value>(&value));
                move |run| {
                    let value = value.get(run)?;
                    owner
                        .read(run, |target| read(run, target))?
                        .map_or(Ok(()), |(target, old)| write(run, target, old, &value))
                }
            })
        })
    }

    fn position_in(&self, space: Space) -> Place {
        self.part(
            move |run, target| run.engine().position(target, space),
            |position| position,
            move |run, target, old, new| place(run, target, space, Point::from_value(new)?.like(old)),
        )
    }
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
                |run, target| run.engine().rotation(target),
                |rotation| if let Rotation::Flat(angle) = rotation { Value::from(angle) } else { angles(rotation).into() },
                |run, target, old, new| turn(run, target, old, as_rotation(new, old, angles(old))?),
            )
        }

        /// The scale. Writing a number scales every axis alike.
        "Scale" fn scale(&self) -> Place {
            self.part(
                |run, target| run.engine().scale(target),
                |scale| scale,
                |run, target, old, new| {
                    let axes = match new {
                        Value::Vector3(axes) => *axes,
                        Value::Vector2(axes) => axes.extend(if let Point::Solid(old) = old { old.z } else { 1.0 }),
                        other => Vec3::splat(f64::from_value(other)? as f32),
                    };
                    let scale = if let Point::Flat(_) = old { Point::Flat(axes.truncate()) } else { Point::Solid(axes) };
                    finite(scale.is_finite(), "scale").map(|()| run.engine().set_scale(target, scale))
                },
            )
        }

        /// The world direction it faces: its +X in 2D and its -Z in 3D. Writing it turns the object.
        "Forward" fn forward(&self) -> Place {
            self.part(
                |run, target| run.engine().forward(target),
                |forward| forward,
                |run, target, old, new| face(run, target, Point::from_value(new)?.like(old)),
            )
        }

        /// Adds `direction` times `speed` per second to `Position`. A number moves along X.
        "Move" fn move_(&self, direction: Expr, speed: Expr) -> Action {
            let owner = self.0.clone();
            Action::swept(move |linker| {
                let (owner, direction, speed) = (Owner::link(linker, &owner), linker.operand(&direction), linker.operand(&speed));
                let is_plain = owner.0.is_none() && direction.is_plain() && speed.is_plain();
                let movement = Rc::new(Movement { owner, direction, speed, shifts: RefCell::default() });
                let sweep = is_plain.then(|| movement.clone() as Rc<dyn Sweep>);
                (move |run| movement.act(run), sweep)
            })
        }

        /// Moves towards an object or a world point at `speed` per second, and never past it.
        "MoveTowards" fn move_towards(&self, target: Expr, speed: Expr) -> Action {
            let parts = [self.0.clone(), target.clone(), speed.clone()];
            let action = Action::linked(move |linker| {
                let pursuit = Pursuit::link(linker, &parts);
                move |run| pursuit.step(run).map(|_| ())
            });
            if self.0.is_host() { action.known_as_travel([target, speed], towards) } else { action }
        }

        /// A task that moves towards an object or a world point until it is there. It fails if the object is missing.
        "MoveTo" fn move_to(&self, target: Expr, speed: Expr) -> Task {
            let parts = [self.0.clone(), target, speed];
            Task::linked("MoveTo", move |linker| Pursuit::link(linker, &parts))
        }

        /// Turns by `speed` radians per second. In 3D a number turns about Y, and a Vector3 about each axis.
        "Rotate" fn rotate(&self, speed: Expr) -> Action {
            let owner = self.0.clone();
            Action::linked(move |linker| {
                let (owner, speed) = (Owner::link(linker, &owner), linker.operand::<Value>(&speed));
                move |run| {
                    let speed = speed.get(run)?;
                    let Some((target, old)) = owner.read(run, |target| run.engine().rotation(target))? else { return Ok(()) };
                    turn(run, target, old, angles(old) + as_rotation(&speed, old, Vec3::ZERO)? * run.delta() as f32)
                }
            })
        }

        /// Turns `Forward` to an object or a world point.
        "LookAt" fn look_at(&self, target: Expr) -> Action {
            let owner = self.0.clone();
            Action::linked(move |linker| {
                let (owner, goal) = (Owner::link(linker, &owner), linker.operand::<Spot>(&target));
                move |run| {
                    let Some(goal) = goal.get(run)?.position(run) else { return Ok(()) };
                    match owner.position(run, Space::World)? {
                        Some((target, Point::Flat(from))) => face(run, target, Point::Flat(goal.flat() - from)),
                        Some((target, Point::Solid(from))) => face(run, target, Point::Solid(goal.solid() - from)),
                        None => Ok(()),
                    }
                }
            })
        }
    }
}
