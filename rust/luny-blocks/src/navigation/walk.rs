//! `Navigation.MoveTo`. The task decides in frames. A character is steered in physics steps, however many a frame has.

use glam::Vec3;
use luny_core::Value;
use luny_core::input::Beat;
use luny_script::{
    Expr, Fault, Field, Job, Linker, Need, Operand, Outcome, Routine, Run, Slot, Status, Trigger,
};

use super::route::{Pace, Progress, Route, Trip, place, stored, widened};
use super::walls::Detour;
use crate::physics::slide_if_character;
use crate::spot::Spot;

/// A character that has hardly moved for so many steps asks for a new path.
const MOST_BLOCKED_STEPS: f64 = 30.0;
/// A walk that has got nowhere for so many seconds fails.
const MOST_STUCK_SECONDS: f64 = 3.0;

/// What the task shares with the handlers of the physics step.
#[derive(Clone, Copy)]
struct Legs {
    route: Route,
    routine: Routine,
    /// Zero unless a character is to walk.
    speed: Field,
    /// The velocity that the latest step left the character with. Null if that was not this walk's.
    velocity: Slot,
    /// Where the character was before that step.
    was_at: Slot,
    blocked_steps: Field,
    has_touched: Field,
    /// A wall keeps the character from the end of its path.
    is_cornered: Field,
}

impl Legs {
    fn steer(&self, run: &Run) -> Outcome {
        if !self.speed.is_set(run) || !self.routine.is_ticking(run) {
            return self.halt(run);
        }
        let (Some(trip), speed, delta) = (Trip::now(run)?, self.speed.get(run) as f32, run.delta() as f32)
        else {
            return Ok(());
        };
        let reach = speed * delta;
        if reach <= 0.0 {
            return Ok(());
        }
        let wanted = match self.route.corner(run, &trip, reach / 2.0) {
            Some((corner, is_last)) => {
                self.notice_block(run, &trip, reach, is_last)?;
                let way = trip.way_to(corner);
                let walls = self.route.walls;
                let is_hindered = self.blocked_steps.is_set(run) || walls.is_following(run);
                let detour =
                    if is_hindered { walls.detour(run, &trip, &self.route, way) } else { Detour::None };
                self.is_cornered
                    .replace(run, self.is_cornered.is_set(run) || matches!(detour, Detour::Cornered));
                match detour {
                    Detour::Along(direction) => direction * speed,
                    _ if is_last => (way / delta).clamp_length_max(speed),
                    _ => way.normalize_or_zero() * speed,
                }
            }
            None => Vec3::ZERO,
        };
        let engine = run.engine();
        let mut velocity =
            if trip.walker.avoids { widened(engine.avoid(trip.host, trip.point(wanted))) } else { wanted };
        if trip.walker.is_grounded {
            velocity.y = engine.velocity(trip.host)?.map_or(0.0, |old| old.solid().y);
        }
        self.velocity.set(run, trip.point(velocity).into());
        self.was_at.set(run, trip.point(trip.from).into());
        Ok(engine.set_velocity(trip.host, trip.point(velocity))?)
    }

    /// A solid target keeps the character from ever getting near its origin, so touching it counts as arriving.
    fn notice_block(&self, run: &Run, trip: &Trip, reach: f32, is_on_last_leg: bool) -> Outcome {
        if stored(run, self.was_at).is_none_or(|before| trip.way_to(before).length() > reach / 2.0) {
            self.blocked_steps.set(run, 0.0);
            return Ok(());
        }
        let earlier = self.blocked_steps.get(run);
        self.blocked_steps.set(run, (earlier + 1.0) % MOST_BLOCKED_STEPS);
        if !self.blocked_steps.is_set(run) {
            self.route.doubt(run);
        }
        // Most of a crowd is blocked by the rest of it, so this is not asked in every step.
        if let Some(target) = self.route.object.object(run).filter(|_| is_on_last_leg && earlier % 6.0 == 0.0)
        {
            let mut contacts = Vec::new();
            run.engine().contacts(trip.host, None, &mut contacts)?;
            self.has_touched.replace(run, contacts.iter().any(|contact| contact.other == target));
        }
        Ok(())
    }

    fn note_slide(&self, run: &Run) -> Outcome {
        if let Some(host) = run.host().filter(|_| stored(run, self.velocity).is_some()) {
            self.velocity.set(run, run.engine().velocity(host)?.into());
        }
        Ok(())
    }

    /// Stops the character, unless something else has given it a velocity since: a knockback often ends a walk.
    fn halt(&self, run: &Run) -> Outcome {
        let Some(left) = stored(run, self.velocity) else { return Ok(()) };
        [self.velocity, self.was_at].iter().for_each(|slot| slot.set(run, Value::Null));
        let Some(trip) = Trip::now(run)?.filter(|trip| trip.walker.is_character) else { return Ok(()) };
        let Some(now) = run.engine().velocity(trip.host)?.map(widened) else { return Ok(()) };
        let level = |velocity: Vec3| if trip.walker.is_grounded { velocity.with_y(0.0) } else { velocity };
        // A slide that came late has at most taken away the part that ran into a wall.
        if level(now).dot(level(left - now)).abs() <= 1e-3 * level(left).length_squared() {
            run.engine().set_velocity(trip.host, trip.point(now - level(now)))?;
        }
        if trip.walker.avoids {
            run.engine().avoid(trip.host, trip.point(Vec3::ZERO));
        }
        Ok(())
    }
}

pub(super) struct Walk {
    legs: Legs,
    target: Operand<Spot>,
    speed: Operand<f64>,
    distance: Option<Operand<f64>>,
    /// Where the host last made headway, and the seconds that it has tried since.
    stuck_at: Slot,
    stuck_for: Field,
}

fn measure(run: &Run, operand: &Operand<f64>, what: &str) -> Outcome<f64> {
    let number = operand.get(run)?;
    if (0.0..1e18).contains(&number) {
        Ok(number)
    } else {
        Err(Fault::new(format!("{what} must be finite and zero or more, but this is {number}")))
    }
}

impl Walk {
    pub fn link(linker: &mut Linker, target: &Expr, speed: &Expr, distance: Option<&Expr>) -> Self {
        linker.need(Need::Transform);
        let legs = Legs {
            route: Route::link(linker),
            routine: linker.task_owner(),
            speed: linker.field("walking speed"),
            velocity: linker.slot("walking velocity"),
            was_at: linker.slot("walked from"),
            blocked_steps: linker.field("blocked steps"),
            has_touched: linker.choice("touched", 2),
            is_cornered: linker.choice("cornered", 2),
        };
        let steer = linker.steps_of(move |run| legs.steer(run));
        linker.on(Trigger::BeforeHeartbeat, steer);
        slide_if_character(linker);
        let note_slide = linker.steps_of(move |run| legs.note_slide(run));
        linker.on(Trigger::AfterHeartbeat, note_slide);
        Self {
            legs,
            target: linker.operand(target),
            speed: linker.operand(speed),
            distance: distance.map(|distance| linker.operand(distance)),
            stuck_at: linker.slot("stuck at"),
            stuck_for: linker.field("stuck for"),
        }
    }

    /// The map does not know of a door, a crowd or the host's own width, so only the lack of headway tells.
    fn is_stuck(&self, run: &Run, trip: &Trip, speed: f64) -> bool {
        // A slow host gets half a second's way, since it cannot go far in the time.
        let headway = trip.stray_distance.min(speed as f32 / 2.0);
        if stored(run, self.stuck_at).is_none_or(|at| trip.way_to(at).length() >= headway) {
            self.stuck_at.set(run, trip.point(trip.from).into());
            self.stuck_for.set(run, 0.0);
        }
        self.stuck_for.set(run, self.stuck_for.get(run) + run.delta());
        self.stuck_for.get(run) > MOST_STUCK_SECONDS
    }

    fn go_on(&self, run: &Run) -> Outcome<Status> {
        let (target, speed) = (self.target.get(run)?, measure(run, &self.speed, "a speed")?);
        let distance =
            self.distance.as_ref().map(|distance| measure(run, distance, "a distance")).transpose()?;
        let (Some(trip), Legs { route, .. }) = (Trip::now(run)?, self.legs) else {
            return Ok(Status::Failure);
        };
        if self.legs.has_touched.is_set(run) {
            return Ok(Status::Success);
        }
        self.legs.speed.set(run, 0.0);
        let is_cornered = self.legs.is_cornered.replace(run, false);
        match route.follow(
            run,
            &trip,
            target,
            Some(Pace { distance: distance.map(|distance| distance as f32), is_cornered }),
        )? {
            Progress::Arrived => return Ok(Status::Success),
            Progress::Unreachable => return Ok(Status::Failure),
            Progress::Waiting => {}
            Progress::Towards(_) if !trip.is_exact() && self.is_stuck(run, &trip, speed) => {
                return Ok(Status::Failure);
            }
            Progress::Towards(_) if trip.walker.is_character => {
                self.legs.speed.set(run, speed * run.scope().scale)
            }
            Progress::Towards(_) => {
                let (reach, delta) = ((speed * run.delta()) as f32, run.delta() as f32);
                if trip.is_exact() {
                    place(run, &trip, route.advance(run, trip.from, reach));
                } else if let Some((corner, _)) = route.corner(run, &trip, reach) {
                    let wanted = trip.point(trip.way_to(corner).normalize_or_zero() * speed as f32);
                    place(run, &trip, trip.from + widened(run.engine().avoid(trip.host, wanted)) * delta);
                }
            }
        }
        Routine::stay_awake(run, Beat::Frame);
        Ok(Status::Running)
    }
}

impl Job for Walk {
    fn tick(&self, run: &Run) -> Outcome<Status> {
        let status = self.go_on(run);
        if !matches!(status, Ok(Status::Running)) {
            self.abort(run);
        }
        status
    }

    fn abort(&self, run: &Run) {
        let Legs { route, speed, blocked_steps, has_touched, is_cornered, .. } = self.legs;
        route.forget(run);
        self.stuck_at.set(run, Value::Null);
        [speed, blocked_steps, has_touched, is_cornered, self.stuck_for]
            .iter()
            .for_each(|field| field.set(run, 0.0));
        // The same calls have worked while it walked.
        self.legs.halt(run).ok();
    }
}
