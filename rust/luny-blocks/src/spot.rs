//! Arguments that may be an object or a point.

use luny_core::engine::{Space, Target};
use luny_core::{ObjectId, Point, Value};
use luny_script::{Fault, FromValue, Outcome, Run};

/// A place in the world, as a script gives it.
#[derive(Clone, Copy)]
pub(crate) enum Spot {
    Missing,
    Object(ObjectId),
    Point(Point),
}

impl FromValue for Spot {
    #[inline(always)]
    fn from_usual(value: &Value) -> Option<Self> {
        match value {
            Value::Object(object) => Some(Self::Object(*object)),
            other => other.as_point().map(Self::Point),
        }
    }

    #[inline]
    fn from_value(value: &Value) -> Outcome<Self> {
        let spot = value.as_object().map(Self::Object).or_else(|| value.as_point().map(Self::Point));
        match (spot, value) {
            (Some(spot), _) => Ok(spot),
            (None, Value::Null) => Ok(Self::Missing),
            (None, other) => Err(Fault::expected_object("an object or a point", other)),
        }
    }
}

impl Spot {
    /// `None` for an object that is null, freed or has no transform.
    #[inline(always)]
    pub fn position(self, run: &Run) -> Option<Point> {
        let target = match self {
            Self::Missing => return None,
            Self::Point(point) => return Some(point.reread()),
            Self::Object(object) if run.host() == Some(object) => Target::Host(run.host_id()?),
            Self::Object(object) => Target::Object(object),
        };
        run.position(target, Space::World)
    }
}

/// Where the host is in the world, or was when it left the tree.
#[inline(always)]
pub(crate) fn host_position(run: &Run) -> Option<Point> {
    run.position(Target::Host(run.host_id()?), Space::World)
}

/// The way from one point to another, in the world of the first.
#[inline(always)]
pub(crate) fn offset(from: Point, to: Point) -> Point {
    from.offset_to(to)
}

#[inline(always)]
pub(crate) fn length(vector: Point) -> f32 {
    match vector {
        Point::Flat(vector) => vector.length(),
        Point::Solid(vector) => vector.length(),
    }
}

#[inline(always)]
pub(crate) fn normalized(vector: Point) -> Point {
    match vector {
        Point::Flat(vector) => Point::Flat(vector.normalize_or_zero()),
        Point::Solid(vector) => Point::Solid(vector.normalize_or_zero()),
    }
}

/// Refuses what must not reach the engine. `what` has its article: "the velocity".
pub(crate) fn finite(point: Point, what: &str) -> Outcome<Point> {
    if point.is_finite() { Ok(point) } else { Err(Fault::new(format!("{what} is infinite or not a number"))) }
}
