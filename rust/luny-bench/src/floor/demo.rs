//! The scripts of the example games.

use godot::prelude::*;

use super::binds::Raw;
use super::job::{Frame, Script, TIME_TOLERANCE, Variables, first};
use crate::random::BenchRandom;

pub struct Bolt {
    last: Option<usize>,
    hits: f64,
    life: f64,
}

impl Bolt {
    const POWER: f64 = 1000.0;
    const ENEMY_RADIUS: f32 = 22.0;
}

impl Script for Bolt {
    const TOTAL: &str = "damage";

    fn new(_: &Gd<Node>) -> Self {
        Self { last: None, hits: 0.0, life: 0.9 }
    }

    fn update(&mut self, host: Raw, frame: &mut Frame) {
        let godot = frame.godot;
        if self.life <= 0.0 {
            return;
        }
        godot.set_position(host, godot.position(host) + godot.global_transform(host).a * frame.reach(640.0));
        let place = godot.global_position(host);
        let nearest = frame.nearest(place);
        let enemy = &mut frame.others[nearest];
        if self.last != Some(nearest) && place.distance_to(enemy.place) < Self::ENEMY_RADIUS {
            self.last = Some(nearest);
            enemy.total += Self::POWER;
            self.hits += 1.0;
        }
        self.life = if self.hits < Self::POWER { self.life - frame.delta } else { 0.0 };
        if self.life <= 0.0 {
            godot.queue_free(host);
        }
    }

    fn variables(&self) -> Variables {
        vec![("hits", self.hits.to_variant())]
    }
}

pub struct Hunter {
    /// Set while it prowls.
    goal: Option<Vector2>,
    time_left: f64,
}

impl Hunter {
    fn choose(&mut self, host: Raw, frame: &mut Frame) {
        let godot = frame.godot;
        let place = godot.global_position(host);
        let hero = &mut frame.others[frame.nearest(place)];
        let distance = place.distance_to(hero.place);
        if distance < 30.0 {
            hero.total += 8.0;
            (self.goal, self.time_left) = (None, 0.5);
        } else if distance > 1100.0 {
            godot.set_position(host, godot.position(host) + place.direction_to(hero.place) * 1900.0);
        } else {
            let goal = hero.place + BenchRandom::direction() * distance * 0.85;
            self.goal = Some(goal);
            if let Some(place) = Self::prowl(host, goal, frame) {
                let distance = place.distance_to(frame.others[frame.nearest(place)].place);
                self.time_left = (f64::from(distance) / 300.0).clamp(0.15, 1.5);
            }
        }
    }

    /// The new place, unless that is the goal.
    fn prowl(host: Raw, goal: Vector2, frame: &Frame) -> Option<Vector2> {
        let place = frame.godot.global_position(host).move_toward(goal, frame.reach(70.0));
        frame.godot.set_global_position(host, place);
        (place != goal).then_some(place)
    }
}

impl Script for Hunter {
    const TOTAL: &str = "damage";

    fn new(_: &Gd<Node>) -> Self {
        Self { goal: None, time_left: 0.0 }
    }

    fn update(&mut self, host: Raw, frame: &mut Frame) {
        if self.time_left <= TIME_TOLERANCE {
            self.choose(host, frame);
            return;
        }
        self.time_left -= frame.delta;
        if self.goal.is_some_and(|goal| Self::prowl(host, goal, frame).is_none()) {
            self.time_left = 0.0;
        }
    }
}

/// The others are the hero and the sound's player.
pub struct Gem {
    is_flying: bool,
    frames_to_look: i64,
    life: f64,
}

impl Script for Gem {
    const TOTAL: &str = "gems";

    fn new(_: &Gd<Node>) -> Self {
        Self { is_flying: false, frames_to_look: godot::global::randi() % 8, life: 30.0 }
    }

    fn update(&mut self, host: Raw, frame: &mut Frame) {
        let (godot, hero) = (frame.godot, frame.others[0].place);
        if self.life <= 0.0 {
            return;
        }
        self.life -= frame.delta;
        if self.is_flying {
            let place = godot.global_position(host).move_toward(hero, frame.reach(520.0));
            godot.set_global_position(host, place);
            if place.distance_to(hero) < 16.0 {
                frame.others[0].total += 1.0;
                godot.play(frame.others[1].node, 0.0);
                self.life = 0.0;
            }
        } else if self.frames_to_look > 0 {
            self.frames_to_look -= 1;
        } else {
            self.frames_to_look = 7;
            self.is_flying = godot.global_position(host).distance_to(hero) < 130.0;
        }
        if self.life <= 0.0 {
            godot.queue_free(host);
        }
    }
}

pub struct Slime {
    heading: f32,
    body: Raw,
    /// A `RayCast2D` gives its answer without the dictionary that a direct query makes.
    ray: Raw,
}

impl Script for Slime {
    const IS_PHYSICS: bool = true;

    fn new(host: &Gd<Node>) -> Self {
        Self {
            heading: first(host, "heading"),
            body: Raw::child(host, "Body"),
            ray: Raw::child(host, "GroundAhead"),
        }
    }

    fn update(&mut self, host: Raw, frame: &mut Frame) {
        let godot = frame.godot;
        let has_ground_ahead = || {
            godot.aim_ray(self.ray, Vector2::new(self.heading * 40.0, 40.0));
            godot.cast_ray(self.ray);
            godot.ray_has_hit(self.ray)
        };
        if godot.is_on_floor(host) && (godot.is_on_wall(host) || !has_ground_ahead()) {
            self.heading = -self.heading;
        }
        let fall = godot.velocity(host).y + frame.reach(2200.0);
        godot.set_velocity(host, Vector2::new(self.heading * 70.0, fall));
        godot.set_flip_h(self.body, self.heading < 0.0);
        godot.move_and_slide(host);
    }

    fn variables(&self) -> Variables {
        vec![("heading", self.heading.to_variant())]
    }
}
