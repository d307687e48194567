//! The jobs that are mostly about moving.

use godot::prelude::*;

use super::binds::Raw;
use super::job::{Frame, Script, Variables, first};

pub struct Mover;

impl Script for Mover {
    fn new(_: &Gd<Node>) -> Self {
        Self
    }

    fn update(&mut self, host: Raw, frame: &mut Frame) {
        let offset = Vector2::new(0.6, 0.8) * frame.reach(100.0);
        frame.godot.set_position(host, frame.godot.position(host) + offset);
    }
}

pub struct Mover3D;

impl Script for Mover3D {
    fn new(_: &Gd<Node>) -> Self {
        Self
    }

    fn update(&mut self, host: Raw, frame: &mut Frame) {
        let offset = Vector3::new(0.6, 0.0, 0.8) * frame.reach(100.0);
        frame.godot.set_position_3d(host, frame.godot.position_3d(host) + offset);
    }
}

pub struct Steering {
    speed: f32,
    velocity: Vector2,
}

impl Script for Steering {
    fn new(host: &Gd<Node>) -> Self {
        Self { speed: first(host, "speed"), velocity: Vector2::new(0.0, 50.0) }
    }

    fn update(&mut self, host: Raw, frame: &mut Frame) {
        let godot = frame.godot;
        let wanted = godot.global_position(host).direction_to(frame.others[0].place) * self.speed;
        self.velocity =
            (self.velocity + (wanted - self.velocity) * frame.reach(4.0)).limit_length(Some(140.0));
        godot.set_position(host, godot.position(host) + self.velocity * frame.reach(1.0));
        godot.set_rotation(host, self.velocity.angle().into());
    }

    fn variables(&self) -> Variables {
        vec![("velocity", self.velocity.to_variant())]
    }
}

pub struct Repelled;

impl Script for Repelled {
    fn new(_: &Gd<Node>) -> Self {
        Self
    }

    fn update(&mut self, host: Raw, frame: &mut Frame) {
        let (godot, mut push) = (frame.godot, Vector2::ZERO);
        let place = godot.global_position(host);
        for rock in frame.others.iter() {
            let gap = place.distance_to(rock.place);
            if gap < 150.0 {
                push += (place - rock.place).normalized_or_zero() * (150.0 - gap);
            }
        }
        godot.set_position(host, godot.position(host) + push * frame.reach(1.0));
    }
}

pub struct Homing;

impl Script for Homing {
    fn new(_: &Gd<Node>) -> Self {
        Self
    }

    fn update(&mut self, host: Raw, frame: &mut Frame) {
        let godot = frame.godot;
        let place = godot.global_position(host);
        let goal = frame.others[frame.nearest(place)].place;
        godot.look_at(host, goal);
        if place.distance_to(goal) > 24.0 {
            godot.set_global_position(host, place.move_toward(goal, frame.reach(100.0)));
        }
    }
}

pub struct Waypoints {
    next: usize,
}

impl Waypoints {
    const ROUTE: [Vector2; 4] = [
        Vector2::new(-40.0, -30.0),
        Vector2::new(45.0, -20.0),
        Vector2::new(30.0, 50.0),
        Vector2::new(-35.0, 25.0),
    ];
    const SPEEDS: [f64; 4] = [200.0, 310.0, 170.0, 260.0];
}

impl Script for Waypoints {
    fn new(host: &Gd<Node>) -> Self {
        Self { next: first::<u32>(host, "next") as usize }
    }

    fn update(&mut self, host: Raw, frame: &mut Frame) {
        let goal = Self::ROUTE[self.next];
        let place = frame.godot.global_position(host).move_toward(goal, frame.reach(Self::SPEEDS[self.next]));
        frame.godot.set_global_position(host, place);
        if place.distance_to(goal) < 4.0 {
            self.next = (self.next + 1) % Self::ROUTE.len();
        }
    }

    fn variables(&self) -> Variables {
        vec![("next", (self.next as u32).to_variant())]
    }
}

/// The physics step keeps an area's overlaps in any case, so asking for them is the cheapest way to hear.
pub struct Collider {
    is_touching: bool,
    hits: u32,
    passed: u32,
}

impl Script for Collider {
    const IS_PHYSICS: bool = true;

    fn new(_: &Gd<Node>) -> Self {
        Self { is_touching: false, hits: 0, passed: 0 }
    }

    fn update(&mut self, host: Raw, frame: &mut Frame) {
        let godot = frame.godot;
        let is_touching = godot.has_overlapping_bodies(host);
        self.hits += u32::from(is_touching && !self.is_touching);
        self.passed += u32::from(self.is_touching && !is_touching);
        self.is_touching = is_touching;
        godot.set_position(host, godot.position(host) + Vector2::RIGHT * frame.reach(120.0));
    }

    fn variables(&self) -> Variables {
        vec![("hits", self.hits.to_variant()), ("passed", self.passed.to_variant())]
    }
}

pub struct Drone {
    velocity: Vector3,
    rotor: Raw,
}

impl Script for Drone {
    fn new(host: &Gd<Node>) -> Self {
        Self { velocity: Vector3::ZERO, rotor: Raw::child(host, "Rotor") }
    }

    fn update(&mut self, host: Raw, frame: &mut Frame) {
        let godot = frame.godot;
        let target = godot.global_position_3d(frame.others[0].node);
        let wanted = godot.global_position_3d(host).direction_to(target) * 4.0;
        self.velocity = self.velocity.lerp(wanted, frame.reach(2.0));
        godot.set_position_3d(host, godot.position_3d(host) + self.velocity * frame.reach(1.0));
        godot.look_at_3d(host, target, Vector3::UP, false);
        godot.set_rotation_3d(self.rotor, godot.rotation_3d(self.rotor) + Vector3::UP * frame.reach(20.0));
    }
}
