//! Position, rotation and scale, in 2D and 3D.

use std::cell::RefCell;
use std::rc::Rc;

use glam::{Vec2, Vec3};
use luny_core::engine::{Engine, Presence, Rotation, Shift, Space, Target};
use luny_core::input::Beat;
use luny_core::{ObjectId, Point, Value};
use luny_script::{
    Action, Crowd, Expr, Fault, FromValue, Job, Linker, Need, Operand, Outcome, Place, Routine, Run, Status,
    Sweep, Task, blocks, kinds,
};

use crate::spot::Spot;

/// The transform of an object.
#[derive(Clone)]
pub struct TransformOf(Expr);

/// The host's transform, as in text: `Transform.position()`.
#[expect(non_upper_case_globals, reason = "it is used like the namespaces, which are unit structs")]
pub static Transform: std::sync::LazyLock<TransformOf> = std::sync::LazyLock::new(transform);

kinds!(TransformOf: "only the start of a block" => "Transform.Position or Transform.Move(direction, speed)");

/// The linked owner of a transform. `None` is the host.
struct Owner(Option<Operand<Option<ObjectId>>>);

impl Owner {
    fn link(linker: &mut Linker, owner: &Expr) -> Self {
        if owner.is_host() {
            linker.need(Need::Transform);
        }
        Self((!owner.is_host()).then(|| linker.operand(owner)))
    }

    /// Reads something that every node with a transform has. `None` if the object is missing.
    #[inline(always)]
    fn read<T>(&self, run: &Run, read: impl FnOnce(Target) -> Option<T>) -> Outcome<Option<(Target, T)>> {
        let target = match &self.0 {
            None => run.host_id().map(Target::Host),
            Some(object) => object.get(run)?.map(Target::Object),
        };
        let Some(target) = target else { return Ok(None) };
        read(target)
            .map_or_else(|| lacks_transform(run, target).map(|()| None), |read| Ok(Some((target, read))))
    }

    #[inline(always)]
    fn position(&self, run: &Run, space: Space) -> Outcome<Option<(Target, Point)>> {
        self.read(run, |target| run.engine().position(target, space))
    }
}

#[cold]
fn lacks_transform(run: &Run, target: Target) -> Outcome {
    let object = if let Target::Object(object) = target { Some(object) } else { run.host() };
    let engine = run.engine();
    match object
        .filter(|object| engine.presence(*object) == Presence::Alive)
        .and_then(|object| engine.name(object))
    {
        Some(name) => Err(Fault::new(format!(
            "\"{name}\" has no transform; that takes a Node2D, a Node3D or a Control"
        ))),
        None => Ok(()),
    }
}

/// A direction to move in, as it is in 2D and in 3D. A number goes along X.
#[derive(Clone)]
struct Heading(Vec2, Vec3);

impl Heading {
    #[inline(always)]
    fn of(point: Point) -> Self {
        Self(point.flat(), point.solid())
    }

    #[inline(always)]
    fn offsets(self, speed: f64, run: &Run) -> (Vec2, Vec3) {
        let distance = (speed * run.delta()) as f32;
        (self.0 * distance, self.1 * distance)
    }
}

impl FromValue for Heading {
    fn from_value(value: &Value) -> Outcome<Self> {
        Self::from_usual(value).map_or_else(|| Point::from_value(value).map(Self::of), Ok)
    }

    #[inline(always)]
    fn from_usual(value: &Value) -> Option<Self> {
        match value {
            Value::Vector2(direction) => Some(Self::of(Point::Flat(*direction))),
            Value::Vector3(direction) => Some(Self::of(Point::Solid(*direction))),
            Value::Number(x) => Some(Self::of(Point::Flat(Vec2::X * *x as f32))),
            _ => None,
        }
    }
}

#[inline(always)]
fn finite(is_finite: bool, what: &str) -> Outcome {
    if is_finite { Ok(()) } else { Err(not_finite(what)) }
}

#[cold]
fn not_finite(what: &str) -> Fault {
    Fault::new(format!("the {what} would be NaN or infinite"))
}

#[inline(always)]
fn place(run: &Run, target: Target, space: Space, position: Point) -> Outcome {
    finite(position.is_finite(), "position").map(|()| run.engine().set_position(target, space, position))
}

fn face(run: &Run, target: Target, direction: Point) -> Outcome {
    finite(direction.is_finite(), "direction")?;
    let unit = match direction {
        Point::Flat(direction) => direction.try_normalize().map(Point::Flat),
        Point::Solid(direction) => direction.try_normalize().map(Point::Solid),
    };
    unit.inspect(|unit| run.engine().face(target, *unit));
    Ok(())
}

/// `value` as a rotation like `like`. In 3D a number turns about the upright axis, and the other two are `rest`.
fn as_rotation(value: &Value, like: Rotation, rest: Vec3) -> Outcome<Vec3> {
    match (value, like) {
        (Value::Vector3(angles), Rotation::Solid(_)) => Ok(*angles),
        _ => Ok(rest.with_y(f64::from_value(value)? as f32)),
    }
}

/// Angles with a 2D one in Y.
fn angles(rotation: Rotation) -> Vec3 {
    match rotation {
        Rotation::Flat(angle) => Vec3::Y * angle,
        Rotation::Solid(angles) => angles,
    }
}

fn turn(run: &Run, target: Target, like: Rotation, angles: Vec3) -> Outcome {
    let rotation =
        if let Rotation::Flat(_) = like { Rotation::Flat(angles.y) } else { Rotation::Solid(angles) };
    finite(angles.is_finite(), "rotation").map(|()| run.engine().set_rotation(target, rotation))
}

struct Movement {
    owner: Owner,
    direction: Operand<Heading>,
    speed: Operand<f64>,
    shifts: RefCell<Vec<Shift>>,
}

impl Movement {
    #[inline(always)]
    fn act(&self, run: &Run) -> Outcome {
        let (flat, solid) = self.direction.get(run)?.offsets(self.speed.get(run)?, run);
        let Some((target, from)) = self.owner.position(run, Space::Local)? else { return Ok(()) };
        place(run, target, Space::Local, from.moved_by(flat, solid))
    }
}

impl Sweep for Movement {
    fn gather(&self, crowd: Crowd<'_>) {
        let shifts = &mut *self.shifts.borrow_mut();
        shifts.clear();
        for run in crowd {
            let Some(host) = run.host_id() else { return };
            let Some(direction) = self.direction.peek(&run) else { return };
            let Some(speed) = self.speed.peek(&run) else { return };
            let (flat, solid) = direction.offsets(speed, &run);
            shifts.push(Shift { host, flat, solid });
        }
    }

    fn apply(&self, engine: &dyn Engine) -> usize {
        let shifts = self.shifts.take();
        let done = engine.translate(&shifts);
        self.shifts.replace(shifts);
        done
    }
}

struct Pursuit {
    owner: Owner,
    goal: Operand<Spot>,
    speed: Operand<f64>,
}

impl Pursuit {
    fn link(linker: &mut Linker, [owner, goal, speed]: &[Expr; 3]) -> Self {
        Self { owner: Owner::link(linker, owner), goal: linker.operand(goal), speed: linker.operand(speed) }
    }

    /// Takes one step. Fails if either side is missing.
    #[inline(always)]
    fn step(&self, run: &Run) -> Outcome<Status> {
        let (goal, reach) = (self.goal.get(run)?, (self.speed.get(run)? * run.delta()) as f32);
        let Some(goal) = goal.position(run) else { return Ok(Status::Failure) };
        let Some((target, from)) = self.owner.position(run, Space::World)? else {
            return Ok(Status::Failure);
        };
        let to = match from {
            Point::Flat(from) => Point::Flat(from.move_towards(goal.flat(), reach)),
            Point::Solid(from) => Point::Solid(from.move_towards(goal.solid(), reach)),
        };
        place(run, target, Space::World, to)?;
        Ok(if to == goal.like(from) { Status::Success } else { Status::Running })
    }
}

impl Job for Pursuit {
    fn tick(&self, run: &Run) -> Outcome<Status> {
        Routine::stay_awake(run, Beat::Frame);
        self.step(run)
    }

    fn abort(&self, _run: &Run) {}
}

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
            let parts = [self.0.clone(), target, speed];
            Action::linked(move |linker| {
                let pursuit = Pursuit::link(linker, &parts);
                move |run| pursuit.step(run).map(|_| ())
            })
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
