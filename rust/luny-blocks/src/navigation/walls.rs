//! Takes a character along a wall that it has run into. A path is for a point, and a tile map's has its corners on the
//! walls themselves, so a body that only headed for them would stick at the first.

use glam::Vec3;
use luny_core::ObjectId;
use luny_script::{Field, Linker, Run};

use super::route::{Route, Trip, widened};

/// The cosines between the way and a wall's normal at which following the wall begins, and ends.
const STEEP: f32 = -0.5;
const SHALLOW: f32 = -0.2;
/// A grounded character walks up what has at least this much of its normal upwards.
const FLOOR: f32 = 0.7;
/// It leans into the wall by this share, since only a slide that touches the wall reports it.
const LEAN: f32 = 0.2;
/// How many places on each side are tried for the end of a wall.
const TRIES: u8 = 24;
/// Trying is dear, so after finding no end it waits for so many turns.
const REST: f64 = 15.0;

pub(super) enum Detour {
    None,
    /// A direction at a length of 1.
    Along(Vec3),
    /// The path ends nearer to a wall than the body can go, and it is as near as it gets.
    Cornered,
}

/// A wall, as the host touches it.
struct Wall<'a> {
    run: &'a Run<'a>,
    trip: &'a Trip,
    point: Vec3,
    normal: Vec3,
    target: Option<ObjectId>,
}

impl Wall<'_> {
    /// `side` is 1 or -1.
    fn along(&self, side: f32) -> Vec3 {
        self.normal.cross(self.trip.up()).normalize_or_zero() * side
    }

    /// The direction of the path where it passes this wall, and the side that keeps the wall where the path has it.
    /// There is no side if the path leads through the point of contact.
    fn beside(&self, route: &Route) -> (Vec3, Option<f32>) {
        let (up, depth) = (self.trip.up(), self.trip.stray_distance / 32.0);
        let level = |point: Vec3| point.reject_from_normalized(up);
        let (inside, corners) =
            (level(self.point) - self.normal * depth, route.corners_nearby(self.run).map(level));
        let (mut least, mut offset, mut direction) = (f32::INFINITY, Vec3::ZERO, Vec3::ZERO);
        for (from, to) in corners.clone().zip(corners.skip(1)) {
            let leg = (to - from).normalize_or_zero();
            let away = inside - from - leg * (inside - from).dot(leg).clamp(0.0, from.distance(to));
            if away.length() < least - depth / 100.0 {
                (least, offset, direction) = (away.length(), away, leg);
            } else if away.distance(offset) < depth / 100.0 {
                // Both legs are nearest at the corner between them.
                direction += leg;
            }
        }
        let direction = direction.normalize_or_zero();
        let across = offset.cross(direction).dot(up);
        (direction, (across.abs() > depth / 10.0).then(|| across.signum()))
    }

    fn is_clear(&self, offset: Vec3, motion: Vec3) -> bool {
        let Self { run, trip, .. } = self;
        // A little off the wall and the floor, which would else be in every way.
        let lift = if trip.walker.is_grounded { Vec3::Y * 2.0 } else { Vec3::ZERO };
        let offset = offset + (self.normal + lift) * trip.stray_distance / 32.0;
        let obstacle = run.engine().obstacle(trip.host, trip.point(offset), trip.point(motion));
        obstacle.is_none() || obstacle == self.target
    }

    /// The one of `sides` on which the nearest place lies from which the motion `onward` is clear.
    fn open_side(&self, sides: &[f32], limit: f32, onward: impl Fn(Vec3) -> Vec3) -> Option<f32> {
        let mut places =
            (1..=TRIES).flat_map(|count| sides.iter().map(move |side| (*side, f32::from(count))));
        let found = places.find(|(side, count)| {
            let offset = self.along(*side) * limit * count / f32::from(TRIES);
            self.is_clear(offset, onward(offset)) && self.is_clear(Vec3::ZERO, offset)
        });
        found.map(|(side, _)| side)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Walls {
    /// The way along the wall: 1, -1, or zero while it follows none.
    side: Field,
    rest: Field,
}

impl Walls {
    pub fn link(linker: &mut Linker) -> Self {
        Self { side: linker.field("wall side"), rest: linker.field("wall rest") }
    }

    pub fn forget(&self, run: &Run) {
        [self.side, self.rest].iter().for_each(|field| field.set(run, 0.0));
    }

    pub fn is_following(&self, run: &Run) -> bool {
        self.side.is_set(run)
    }

    /// The wall that is most in the way.
    fn wall<'a>(&self, run: &'a Run, trip: &'a Trip, route: &Route, way: Vec3) -> Option<Wall<'a>> {
        let (target, heading) = (route.object.object(run), way.normalize_or_zero());
        let (mut best, mut cosine) = (None, if self.is_following(run) { SHALLOW } else { STEEP });
        run.engine().walls(trip.host, &mut |contact| {
            let normal = widened(contact.normal);
            let level = normal.reject_from_normalized(trip.up()).normalize_or_zero();
            let is_wall = normal.dot(trip.up()).abs() < FLOOR && Some(contact.other) != target;
            if is_wall && level.dot(heading) < cosine {
                (best, cosine) = (Some((widened(contact.point), level)), level.dot(heading));
            }
        });
        best.map(|(point, normal)| Wall { run, trip, point, normal, target })
    }

    /// What to do in place of going the `way` to the next corner.
    pub fn detour(&self, run: &Run, trip: &Trip, route: &Route, way: Vec3) -> Detour {
        if self.rest.is_set(run) {
            self.rest.set(run, (self.rest.get(run) - 1.0).max(0.0));
            return Detour::None;
        }
        let Some(wall) = self.wall(run, trip, route, way) else {
            self.side.set(run, 0.0);
            return Detour::None;
        };
        let reach = trip.stray_distance * 2.0;
        let is_near_end = route.is_on_last_leg(run) && way.length() < trip.stray_distance;
        let followed = self.is_following(run).then(|| self.side.get(run).signum() as f32);
        let open_side =
            |sides: &[f32]| wall.open_side(sides, reach, |_| -wall.normal * trip.stray_distance / 4.0);
        let side = match wall.beside(route) {
            (direction, Some(side)) if followed == Some(side) || wall.along(side).dot(direction) > 0.5 => {
                Some(side)
            }
            // What lies across the path may have no end, as a shut door has none.
            (_, Some(side)) => open_side(&[side]).or_else(|| open_side(&[-side])),
            (_, None) => followed.or_else(|| open_side(&[1.0, -1.0])),
        };
        let leads_to_end = |side: &f32| {
            let rest = |offset: Vec3| (way - offset).move_towards(Vec3::ZERO, trip.target_distance);
            wall.along(*side).dot(way) > 0.0
                || way.length() > trip.target_distance
                    && wall.open_side(&[*side], way.length(), rest).is_some()
        };
        let side = side.filter(|side| !is_near_end || leads_to_end(side));
        self.side.set(run, side.map_or(0.0, f64::from));
        if let Some(side) = side {
            return Detour::Along((wall.along(side) - wall.normal * LEAN).normalize_or_zero());
        }
        self.rest.set(run, REST);
        let is_head_on = wall.normal.dot(way.normalize_or_zero()) < -0.9;
        if is_near_end && is_head_on { Detour::Cornered } else { Detour::None }
    }
}
