//! Moving a node towards something, and the forms in which blocks take directions and angles.

use glam::{Vec2, Vec3, Vec4};
use luny_core::engine::{Rotation, Target};
use luny_core::input::Beat;
use luny_core::{ObjectId, Point, Value};
use luny_script::{Expr, FromValue, Job, Linker, Need, Operand, Outcome, Routine, Run, Status};

use super::owner::{host, refused};
use crate::spot::Spot;

/// A direction to move in: X, Y and Z in 3D, then Y in 2D, so that one register holds both. A number goes along X.
#[derive(Clone)]
pub(super) struct Heading(Vec4);

impl Heading {
    #[inline(always)]
    fn of(point: Point) -> Self {
        Self(point.solid().extend(point.flat().y))
    }

    /// How far it goes in this frame or step, in 2D and in 3D.
    #[inline(always)]
    pub fn offsets(self, speed: f64, run: &Run) -> (Vec2, Vec3) {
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

/// `value` as a rotation like `like`. In 3D a number turns about the upright axis, and the other two are `rest`.
#[inline]
pub(super) fn as_rotation(value: &Value, like: Rotation, rest: Vec3) -> Outcome<Vec3> {
    match (value, like) {
        (Value::Vector3(angles), Rotation::Solid(_)) => Ok(*angles),
        (Value::Number(angle), _) => Ok(rest.with_y(*angle as f32)),
        _ => Ok(rest.with_y(f64::from_value(value)? as f32)),
    }
}

/// Angles with a 2D one in Y.
#[inline]
pub(super) fn angles(rotation: Rotation) -> Vec3 {
    match rotation {
        Rotation::Flat(angle) => Vec3::Y * angle,
        Rotation::Solid(angles) => angles,
    }
}

/// Takes one step towards `goal`. Fails if either side is missing.
#[inline(always)]
pub(super) fn pursue(run: &Run, target: Target, goal: Spot, speed: f64) -> Outcome<Status> {
    let Some(goal) = goal.position(run) else { return Ok(Status::Failure) };
    match run.engine().move_towards(target, goal.flat(), goal.solid(), (speed * run.delta()) as f32) {
        Ok(true) => Ok(Status::Success),
        Ok(false) => Ok(Status::Running),
        Err(error) => refused(run, target, error, "position").map(|()| Status::Failure),
    }
}

/// `MoveTo`.
pub(super) struct Pursuit {
    /// `None` for the host.
    owner: Option<Operand<Option<ObjectId>>>,
    goal: Operand<Spot>,
    speed: Operand<f64>,
}

impl Pursuit {
    pub fn link(linker: &mut Linker, [owner, goal, speed]: &[Expr; 3]) -> Self {
        if owner.is_host() {
            linker.need(Need::Transform);
        }
        let owner = (!owner.is_host()).then(|| linker.operand(owner));
        Self { owner, goal: linker.operand(goal), speed: linker.operand(speed) }
    }
}

impl Job for Pursuit {
    fn tick(&self, run: &Run) -> Outcome<Status> {
        Routine::stay_awake(run, Beat::Frame);
        let (goal, speed) = (self.goal.get(run)?, self.speed.get(run)?);
        let target = match &self.owner {
            None => host(run),
            Some(object) => object.get(run)?.map(Target::Object),
        };
        target.map_or(Ok(Status::Failure), |target| pursue(run, target, goal, speed))
    }

    fn abort(&self, _run: &Run) {}
}
