//! Reading, moving and turning a node, whichever world it is in.

use std::cell::RefCell;

use glam::{Vec2, Vec3, Vec4};
use luny_core::engine::{Engine, HostId, Presence, Rotation, Shift, Space, Target};
use luny_core::input::Beat;
use luny_core::{ObjectId, Point, Value};
use luny_script::{
    Crowd, Expr, Fault, FromValue, Job, Linker, Need, Operand, Outcome, Routine, Run, Status, Sweep, Swept,
};

use crate::spot::Spot;

/// The linked owner of a transform. `None` is the host.
pub(super) struct Owner(pub Option<Operand<Option<ObjectId>>>);

impl Owner {
    pub fn link(linker: &mut Linker, owner: &Expr) -> Self {
        if owner.is_host() {
            linker.need(Need::Transform);
        }
        Self((!owner.is_host()).then(|| linker.operand(owner)))
    }

    /// Reads something that every node with a transform has. `None` if the object is missing.
    #[inline(always)]
    pub fn read<T>(&self, run: &Run, read: impl FnOnce(Target) -> Option<T>) -> Outcome<Option<(Target, T)>> {
        let target = match &self.0 {
            None => run.host_id().map(Target::Host),
            Some(object) => object.get(run)?.map(Target::Object),
        };
        let Some(target) = target else { return Ok(None) };
        read(target)
            .map_or_else(|| lacks_transform(run, target).map(|()| None), |read| Ok(Some((target, read))))
    }

    #[inline(always)]
    pub fn position(&self, run: &Run, space: Space) -> Outcome<Option<(Target, Point)>> {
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

/// A direction to move in: X, Y and Z in 3D, then Y in 2D, so that one register holds both. A number goes along X.
#[derive(Clone)]
pub(super) struct Heading(Vec4);

impl Heading {
    #[inline(always)]
    fn of(point: Point) -> Self {
        Self(point.solid().extend(point.flat().y))
    }

    #[inline(always)]
    fn offsets(self, speed: f64, run: &Run) -> (Vec2, Vec3) {
        let offset = self.0 * (speed * run.delta()) as f32;
        (Vec2::new(offset.x, offset.w), offset.truncate())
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
pub(super) fn finite(is_finite: bool, what: &str) -> Outcome {
    if is_finite { Ok(()) } else { Err(not_finite(what)) }
}

#[cold]
fn not_finite(what: &str) -> Fault {
    Fault::new(format!("the {what} would be NaN or infinite"))
}

#[inline(always)]
pub(super) fn place(run: &Run, target: Target, space: Space, position: Point) -> Outcome {
    finite(position.is_finite(), "position").map(|()| run.engine().set_position(target, space, position))
}

pub(super) fn face(run: &Run, target: Target, direction: Point) -> Outcome {
    finite(direction.is_finite(), "direction")?;
    let unit = match direction {
        Point::Flat(direction) => direction.try_normalize().map(Point::Flat),
        Point::Solid(direction) => direction.try_normalize().map(Point::Solid),
    };
    unit.inspect(|unit| run.engine().face(target, *unit));
    Ok(())
}

/// `value` as a rotation like `like`. In 3D a number turns about the upright axis, and the other two are `rest`.
pub(super) fn as_rotation(value: &Value, like: Rotation, rest: Vec3) -> Outcome<Vec3> {
    match (value, like) {
        (Value::Vector3(angles), Rotation::Solid(_)) => Ok(*angles),
        _ => Ok(rest.with_y(f64::from_value(value)? as f32)),
    }
}

/// Angles with a 2D one in Y.
pub(super) fn angles(rotation: Rotation) -> Vec3 {
    match rotation {
        Rotation::Flat(angle) => Vec3::Y * angle,
        Rotation::Solid(angles) => angles,
    }
}

pub(super) fn turn(run: &Run, target: Target, like: Rotation, angles: Vec3) -> Outcome {
    let rotation =
        if let Rotation::Flat(_) = like { Rotation::Flat(angles.y) } else { Rotation::Solid(angles) };
    finite(angles.is_finite(), "rotation").map(|()| run.engine().set_rotation(target, rotation))
}

pub(super) struct Movement {
    pub owner: Owner,
    pub direction: Operand<Heading>,
    pub speed: Operand<f64>,
    pub shifts: RefCell<Vec<Shift>>,
}

impl Movement {
    #[inline(always)]
    pub fn act(&self, run: &Run) -> Outcome {
        let (flat, solid) = self.direction.get(run)?.offsets(self.speed.get(run)?, run);
        let Some((target, from)) = self.owner.position(run, Space::Local)? else { return Ok(()) };
        place(run, target, Space::Local, from.moved_by(flat, solid))
    }
}

impl Sweep for Movement {
    fn gather(&self, crowd: Crowd<'_>) {
        let (mut count, shifts) = (0, &mut *self.shifts.borrow_mut());
        // Room that is there beforehand keeps calls, and with them spills, out of the loop.
        shifts.resize(64, Shift { host: HostId(0), flat: Vec2::ZERO, solid: Vec3::ZERO });
        for (shift, run) in shifts.iter_mut().zip(crowd) {
            let Some(host) = run.host_id() else { break };
            let Some(speed) = self.speed.peek(&run) else { break };
            let Some(direction) = self.direction.peek(&run) else { break };
            let (flat, solid) = direction.offsets(speed, &run);
            (*shift, count) = (Shift { host, flat, solid }, count + 1);
        }
        shifts.truncate(count);
    }

    fn apply(&self, engine: &dyn Engine) -> Swept {
        let shifts = self.shifts.take();
        let done = engine.translate(&shifts);
        self.shifts.replace(shifts);
        Swept { done, goes_on: false }
    }
}

#[inline(always)]
pub(super) fn towards(from: Point, goal: Point, reach: f64) -> Point {
    match from {
        Point::Flat(from) => Point::Flat(from.move_towards(goal.flat(), reach as f32)),
        Point::Solid(from) => Point::Solid(from.move_towards(goal.solid(), reach as f32)),
    }
}

pub(super) struct Pursuit {
    owner: Owner,
    goal: Operand<Spot>,
    speed: Operand<f64>,
}

impl Pursuit {
    pub fn link(linker: &mut Linker, [owner, goal, speed]: &[Expr; 3]) -> Self {
        Self { owner: Owner::link(linker, owner), goal: linker.operand(goal), speed: linker.operand(speed) }
    }

    /// Takes one step. Fails if either side is missing.
    #[inline(always)]
    pub fn step(&self, run: &Run) -> Outcome<Status> {
        let (goal, reach) = (self.goal.get(run)?, self.speed.get(run)? * run.delta());
        let Some(goal) = goal.position(run) else { return Ok(Status::Failure) };
        let Some((target, from)) = self.owner.position(run, Space::World)? else {
            return Ok(Status::Failure);
        };
        let to = towards(from, goal, reach);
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
