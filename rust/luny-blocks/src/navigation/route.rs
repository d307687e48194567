//! A path, how far along it the host is, and when to ask for another. A point in 2D is a `Vec3` whose Z is zero.

use glam::Vec3;
use luny_core::engine::{MapState, Space, Target, Walker};
use luny_core::{List, ObjectId, Point, Value};
use luny_script::{Fault, Field, Linker, Outcome, Run, Slot};

use super::walls::Walls;
use crate::spot::{self, Spot};

/// Without an agent: how near to a corner and to the target counts as there, and how far the host may stray.
const FLAT_DISTANCES: [f32; 3] = [4.0, 10.0, 32.0];
const SOLID_DISTANCES: [f32; 3] = [0.2, 1.0, 1.5];
/// In 3D, an origin lies anywhere between the feet and the head, so this much height is not a distance.
const BODY_HEIGHT: f32 = 2.0;
/// A path is good enough until its target has moved by this share of the distance to it.
const SLACK: f32 = 0.2;
/// A target that merely walks gets a new path at most once in so many turns.
const SHORTEST_LIFE: f64 = 10.0;
/// Tile maps and generated levels add their regions a little late, so a map is missing only after so many turns.
const PATIENCE: f64 = 60.0;
const NO_MAP: &str = "there is no navigation map to walk on; add a NavigationRegion2D or NavigationRegion3D and bake \
                      it, or give the tile set a navigation layer";

pub(super) fn widened(point: Point) -> Vec3 {
    match point {
        Point::Flat(point) => point.extend(0.0),
        Point::Solid(point) => point,
    }
}

pub(super) fn stored(run: &Run, slot: Slot) -> Option<Vec3> {
    slot.get(run).as_point().map(widened)
}

/// The host, as it is now.
pub(super) struct Trip {
    pub host: ObjectId,
    pub walker: Walker,
    pub from: Vec3,
    is_flat: bool,
    corner_distance: f32,
    pub target_distance: f32,
    pub stray_distance: f32,
}

impl Trip {
    /// `None` once the host is gone.
    pub fn now(run: &Run) -> Outcome<Option<Self>> {
        let Some(host) = run.host() else { return Ok(None) };
        let walker = run.engine().walker(host);
        let from = spot::host_position(run).ok_or_else(|| {
            Fault::new("navigation needs a host with a position, such as a Node2D or Node3D")
        })?;
        let is_flat = matches!(from, Point::Flat(_));
        let [corner_distance, target_distance, stray_distance] =
            walker.distances.unwrap_or(if is_flat { FLAT_DISTANCES } else { SOLID_DISTANCES });
        Ok(Some(Self {
            host,
            walker,
            from: widened(from),
            is_flat,
            corner_distance,
            target_distance,
            stray_distance,
        }))
    }

    pub fn point(&self, vector: Vec3) -> Point {
        if self.is_flat { Point::Flat(vector.truncate()) } else { Point::Solid(vector) }
    }

    /// The axis that paths bend about.
    pub fn up(&self) -> Vec3 {
        if self.is_flat { Vec3::Z } else { Vec3::Y }
    }

    /// From the host to a point. A character on the floor leaves height to its physics.
    pub fn way_to(&self, point: Vec3) -> Vec3 {
        let way = point - self.from;
        if self.walker.is_grounded { way.with_y(0.0) } else { way }
    }

    /// Whether the host is carried along the path itself, with nothing to push it off.
    pub fn is_exact(&self) -> bool {
        !self.walker.is_character && !self.walker.avoids
    }

    fn distance(&self, from: Vec3, to: Vec3) -> f32 {
        let way = to - from;
        if self.is_flat { way.length() } else { way.with_y((way.y.abs() - BODY_HEIGHT).max(0.0)).length() }
    }
}

pub(super) enum Progress {
    Towards(Vec3),
    Arrived,
    /// The map is not ready.
    Waiting,
    Unreachable,
}

/// What a walk adds to following a route.
#[derive(Clone, Copy)]
pub(super) struct Pace {
    /// How near to the target it is to go, if the script says.
    pub distance: Option<f32>,
    /// Whether a wall has stopped the host just short of the end of its path.
    pub is_cornered: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Route {
    path: Slot,
    /// The corner that the host heads for.
    next: Field,
    /// Where the target was when the path was found.
    goal: Slot,
    /// The target, if it is an object.
    pub object: Slot,
    /// The turns since then, as far as they count.
    age: Field,
    turns_without_map: Field,
    /// One more than the map's revision. Another process counts otherwise, so it is not saved, and zero takes any.
    revision: Field,
    pub walls: Walls,
}

fn corner(path: &List, index: usize) -> Option<Vec3> {
    path.get(index)?.as_point().map(widened)
}

impl Route {
    pub fn link(linker: &mut Linker) -> Self {
        Self {
            path: linker.slot("path"),
            next: linker.field("corner"),
            goal: linker.slot("path goal"),
            object: linker.slot("path target"),
            age: linker.field("path age"),
            turns_without_map: linker.field("turns without a map"),
            revision: linker.scratch_field(),
            walls: Walls::link(linker),
        }
    }

    pub fn forget(&self, run: &Run) {
        [self.path, self.goal, self.object].iter().for_each(|slot| slot.set(run, Value::Null));
        [self.next, self.age, self.turns_without_map].iter().for_each(|field| field.set(run, 0.0));
        self.walls.forget(run);
    }

    /// Has the next turn ask for a new path.
    pub fn doubt(&self, run: &Run) {
        self.goal.set(run, Value::Null);
    }

    fn path(&self, run: &Run) -> Option<List> {
        if let Value::List(path) = self.path.get(run) { Some(path) } else { None }
    }

    /// The corner to head for, and whether it is the last. It first passes those that the host is within `reach` of, or
    /// beyond.
    pub fn corner(&self, run: &Run, trip: &Trip, reach: f32) -> Option<(Vec3, bool)> {
        let (path, mut next) = (self.path(run)?, self.next.get(run) as usize);
        let found = loop {
            let Some(ahead) = corner(&path, next) else { break None };
            let (way, is_last) = (trip.way_to(ahead), next + 1 == path.len());
            let near = if is_last { reach } else { reach.max(trip.corner_distance) };
            let is_beyond = || {
                let behind = corner(&path, next.wrapping_sub(1));
                // A wide body goes round a corner at a greater distance.
                (way.length() < trip.stray_distance || !is_last && self.walls.is_following(run))
                    && behind.is_some_and(|behind| way.dot(ahead - behind) < 0.0)
            };
            if way.length() > near && !is_beyond() {
                break Some((ahead, is_last));
            }
            next += 1;
        };
        self.next.set(run, next as f64);
        found
    }

    pub fn is_on_last_leg(&self, run: &Run) -> bool {
        self.path(run).is_some_and(|path| self.next.get(run) as usize + 1 == path.len())
    }

    /// The corners around the one that the host heads for.
    pub fn corners_nearby(&self, run: &Run) -> impl Iterator<Item = Vec3> + Clone + use<> {
        let (path, next) = (self.path(run), self.next.get(run) as usize);
        (next.saturating_sub(3)..next + 4).map_while(move |index| corner(path.as_ref()?, index))
    }

    /// Goes `reach` along the path from `from`, and gives where that is.
    pub fn advance(&self, run: &Run, mut from: Vec3, mut reach: f32) -> Vec3 {
        let (Some(path), mut next) = (self.path(run), self.next.get(run) as usize) else { return from };
        while let Some(ahead) = corner(&path, next) {
            let distance = from.distance(ahead);
            if distance > reach {
                from = from.move_towards(ahead, reach);
                break;
            }
            (from, reach, next) = (ahead, reach - distance, next + 1);
        }
        self.next.set(run, next as f64);
        from
    }

    fn heading(&self, run: &Run, trip: &Trip, pace: Option<Pace>) -> Option<Vec3> {
        match pace {
            // A walk passes its corners itself, since it knows its speed.
            Some(_) => corner(&self.path(run)?, self.next.get(run) as usize),
            // An agent's corner distance is by default the greater, and would end the path short of the target.
            None => {
                self.corner(run, trip, trip.corner_distance.min(trip.target_distance)).map(|(ahead, _)| ahead)
            }
        }
    }

    fn find(&self, run: &Run, trip: &Trip, to: Vec3) -> Outcome {
        let mut path = run.engine().find_path(trip.host, trip.point(trip.from), trip.point(to));
        // Godot repeats some corners, and nothing lies beyond a leg without a length.
        if path.len() > 2 {
            path.dedup_by(|a, b| widened(*a).distance(widened(*b)) < trip.stray_distance / 1000.0);
        }
        run.spend_items(path.len())?;
        // The host keeps its height above the map, wherever its origin is.
        let height = match path.first() {
            Some(Point::Solid(start)) if (trip.from.y - start.y).abs() <= BODY_HEIGHT => {
                trip.from.y - start.y
            }
            _ => 0.0,
        };
        let raised = path.iter().map(|point| Value::from(trip.point(widened(*point) + Vec3::Y * height)));
        self.path.set(run, Value::List(raised.collect()));
        self.goal.set(run, trip.point(to).into());
        self.next.set(run, 0.0);
        self.age.set(run, 0.0);
        self.walls.forget(run);
        self.revision.set(run, f64::from(run.engine().walker(trip.host).map_revision) + 1.0);
        Ok(())
    }

    fn is_outdated(&self, run: &Run, trip: &Trip, to: Vec3, has_ended: bool) -> bool {
        let revision = f64::from(trip.walker.map_revision) + 1.0;
        let has_other_map = self.revision.is_set(run) && self.revision.get(run) != revision;
        self.revision.set(run, revision);
        let (Some(path), Some(goal), false) = (self.path(run), stored(run, self.goal), has_other_map) else {
            return true;
        };
        let (Some(start), Some(end)) = (corner(&path, 0), corner(&path, path.len().wrapping_sub(1))) else {
            return false;
        };
        let (moved, left) = (goal.distance(to), trip.from.distance(to));
        if has_ended {
            // A search gives up on a very long way, so only a path that leads nowhere is the last word.
            let is_near = |a, b| trip.distance(a, b) <= trip.target_distance;
            return moved > trip.target_distance
                || is_near(end, goal)
                || !is_near(start, trip.from)
                || !is_near(end, trip.from);
        }
        if moved > trip.stray_distance.max(left / 2.0) {
            return true;
        }
        let has_strayed = || {
            let next = self.next.get(run) as usize;
            corner(&path, next.wrapping_sub(1)).zip(corner(&path, next)).is_some_and(|(behind, ahead)| {
                let leg = ahead - behind;
                let share = ((trip.from - behind).dot(leg) / leg.length_squared().max(f32::MIN_POSITIVE))
                    .clamp(0.0, 1.0);
                trip.distance(trip.from, behind + leg * share) > trip.stray_distance
            })
        };
        has_strayed() || self.age.get(run) >= SHORTEST_LIFE && moved > trip.corner_distance.max(left * SLACK)
    }

    /// One turn. `pace` is `None` where the script moves the host itself.
    pub fn follow(&self, run: &Run, trip: &Trip, target: Spot, pace: Option<Pace>) -> Outcome<Progress> {
        let Some(to) = target.position(run) else { return Ok(Progress::Unreachable) };
        let to = widened(spot::finite(to, "the target")?.like(trip.point(trip.from)));
        let object = if let Spot::Object(object) = target { Some(object) } else { None };
        if self.object.object(run) != object {
            self.object.set(run, object.into());
            self.doubt(run);
        }
        let (left, wanted) = (trip.distance(trip.from, to), pace.and_then(|pace| pace.distance));
        // Unless it is told otherwise, a walk to a point goes all the way.
        let stops_short = object.is_some() || pace.is_none() || trip.walker.distances.is_some();
        if wanted.or(stops_short.then_some(trip.target_distance)).is_some_and(|distance| left <= distance) {
            return Ok(Progress::Arrived);
        }
        // A target that has moved on since may be in reach after all.
        let is_still =
            || stored(run, self.goal).is_some_and(|goal| goal.distance(to) <= trip.corner_distance);
        if pace.is_some_and(|pace| pace.is_cornered) && is_still() {
            return Ok(if left <= trip.target_distance { Progress::Arrived } else { Progress::Unreachable });
        }
        let mut ahead = self.heading(run, trip, pace);
        let has_path =
            stored(run, self.goal).is_some() && self.path(run).is_some_and(|path| !path.is_empty());
        if ahead.is_none() && has_path && left <= trip.target_distance {
            return Ok(Progress::Arrived);
        }
        if self.is_outdated(run, trip, to, ahead.is_none()) {
            self.find(run, trip, to)?;
            ahead = self.heading(run, trip, pace);
        }
        self.age.set(run, (self.age.get(run) + 1.0).min(SHORTEST_LIFE));
        let Some(ahead) = ahead else { return self.explain_end(run, trip, to) };
        self.turns_without_map.set(run, 0.0);
        Ok(Progress::Towards(ahead))
    }

    /// Why a path leads no further.
    fn explain_end(&self, run: &Run, trip: &Trip, to: Vec3) -> Outcome<Progress> {
        match run.engine().map_state(trip.host, trip.point(trip.from), trip.point(to)) {
            // The map may have become ready since the path was found.
            MapState::Ready
                if self.revision.get(run) == f64::from(run.engine().walker(trip.host).map_revision) + 1.0 =>
            {
                Ok(Progress::Unreachable)
            }
            MapState::Missing if self.turns_without_map.get(run) >= PATIENCE => Err(Fault::new(NO_MAP)),
            state => {
                let turns =
                    if state == MapState::Missing { self.turns_without_map.get(run) + 1.0 } else { 0.0 };
                self.turns_without_map.set(run, turns);
                Ok(Progress::Waiting)
            }
        }
    }
}

/// Puts a host that is no character at a point of the world.
pub(super) fn place(run: &Run, trip: &Trip, at: Vec3) {
    if let Some(host) = run.host_id().filter(|_| at.is_finite() && at != trip.from) {
        run.engine().set_position(Target::Host(host), Space::World, trip.point(at));
    }
}
