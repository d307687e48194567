//! The jobs that are mostly about how a node looks.

use std::fmt::Write;

use godot::prelude::*;

use super::binds::Raw;
use super::job::{Frame, Script, TIME_TOLERANCE, Variables, first};

pub struct Pickup {
    phase: f64,
    home: Vector2,
}

impl Script for Pickup {
    fn new(host: &Gd<Node>) -> Self {
        Self { phase: first(host, "phase"), home: host.get("position").to() }
    }

    fn update(&mut self, host: Raw, frame: &mut Frame) {
        let godot = frame.godot;
        self.phase += 3.0 * frame.delta;
        let (sin, cos) = self.phase.sin_cos();
        godot.set_position(host, Vector2::new(godot.position(host).x, self.home.y + sin as f32 * 6.0));
        godot.set_scale(host, Vector2::splat(1.0 + cos.abs() as f32 * 0.2));
        godot.set_modulate(host, mix(Color::GOLD, Color::WHITE, 0.5 + 0.5 * (self.phase * 2.0).sin() as f32));
    }
}

/// `Color::lerp` would call the engine.
fn mix(from: Color, to: Color, share: f32) -> Color {
    from + (to - from) * share
}

pub struct Turret {
    barrel: Raw,
    lamp: Raw,
    is_alert: bool,
    reload: f64,
    shots: u32,
}

impl Script for Turret {
    fn new(host: &Gd<Node>) -> Self {
        let (barrel, lamp) = (Raw::child(host, "Barrel"), Raw::child(host, "Lamp"));
        Self { barrel, lamp, is_alert: false, reload: 0.0, shots: 0 }
    }

    fn update(&mut self, host: Raw, frame: &mut Frame) {
        let (godot, target) = (frame.godot, frame.others[0].place);
        self.is_alert = godot.global_position(host).distance_to(target) < 300.0;
        if self.is_alert {
            godot.look_at(self.barrel, target);
        } else {
            godot.rotate(self.barrel, 1.5 * frame.delta);
        }
        godot.set_visible(self.lamp, self.is_alert);
        self.reload -= frame.delta;
        if self.is_alert && self.reload <= 0.0 {
            self.shots += 1;
            self.reload = 0.21;
        }
    }

    fn variables(&self) -> Variables {
        vec![("alert", self.is_alert.to_variant()), ("shots", self.shots.to_variant())]
    }
}

pub struct Sprite {
    look: Raw,
    clock: f64,
    heading: f32,
}

impl Script for Sprite {
    fn new(host: &Gd<Node>) -> Self {
        Self { look: Raw::child(host, "Look"), clock: first(host, "clock"), heading: 1.0 }
    }

    fn update(&mut self, host: Raw, frame: &mut Frame) {
        let godot = frame.godot;
        self.clock += frame.delta;
        let position = godot.position(host) + Vector2::RIGHT * (self.heading * frame.reach(90.0));
        godot.set_position(host, position);
        if position.x * self.heading > 100.0 {
            self.heading = -self.heading;
        }
        godot.set_flip_h(self.look, self.heading < 0.0);
        godot.set_frame(self.look, (self.clock * 7.0) as i64 % godot.hframes(self.look));
        godot.set_z_index(host, position.y.round() as i64);
    }
}

pub struct Status {
    hp: f64,
    mood: &'static str,
    caption: String,
}

impl Script for Status {
    fn new(host: &Gd<Node>) -> Self {
        Self { hp: first(host, "hp"), mood: "calm", caption: String::new() }
    }

    fn update(&mut self, host: Raw, frame: &mut Frame) {
        self.hp -= 7.0 * frame.delta;
        self.mood = match self.hp {
            hp if hp > 60.0 => "calm",
            hp if hp > 30.0 => "wary",
            _ => "afraid",
        };
        self.caption.clear();
        write!(self.caption, "{}: {}", self.mood, self.hp.ceil() as i64).ok();
        let healthy = Color::from_rgb(1.0 - self.hp as f32 / 100.0, 1.0, 0.0);
        frame.godot.set_self_modulate(host, if self.mood == "afraid" { Color::RED } else { healthy });
    }

    fn variables(&self) -> Variables {
        vec![
            ("hp", self.hp.to_variant()),
            ("mood", self.mood.to_variant()),
            ("caption", self.caption.to_variant()),
        ]
    }
}

/// Three tweens in a loop.
pub struct Pulse {
    tween: usize,
    /// How long that tween has run. It is `None` until it has read its start.
    time: Option<f64>,
    scale: Vector2,
    color: Color,
}

impl Pulse {
    const SECONDS: [f64; 3] = [0.2, 0.15, 0.1];
}

impl Script for Pulse {
    fn new(_: &Gd<Node>) -> Self {
        Self { tween: 0, time: None, scale: Vector2::ONE, color: Color::WHITE }
    }

    fn update(&mut self, host: Raw, frame: &mut Frame) {
        let godot = frame.godot;
        if let Some(time) = &mut self.time {
            *time += frame.delta;
            let share = (*time / Self::SECONDS[self.tween]).min(1.0) as f32;
            match self.tween {
                0 => godot.set_scale(host, self.scale.lerp(Vector2::splat(1.5), share * (2.0 - share))),
                1 => {
                    godot.set_scale(host, self.scale.lerp(Vector2::ONE, share));
                    let alpha = self.color.a + (0.2 - self.color.a) * share;
                    godot.set_modulate(host, godot.modulate(host).with_alpha(alpha));
                }
                _ => godot.set_modulate(host, mix(self.color, Color::WHITE, share)),
            }
            if *time < Self::SECONDS[self.tween] - TIME_TOLERANCE {
                return;
            }
            self.tween = (self.tween + 1) % Self::SECONDS.len();
        }
        (self.time, self.scale, self.color) = (Some(0.0), godot.scale(host), godot.modulate(host));
    }
}

enum State {
    Walk,
    Rest,
    Look { time_left: f64 },
}

pub struct Machine {
    state: State,
    stamina: f64,
    heading: f64,
    rounds: u32,
}

impl Script for Machine {
    fn new(host: &Gd<Node>) -> Self {
        Self { state: State::Walk, stamina: first(host, "stamina"), heading: -1.0, rounds: 0 }
    }

    fn update(&mut self, host: Raw, frame: &mut Frame) {
        let godot = frame.godot;
        match &mut self.state {
            State::Walk => {
                godot.set_position(
                    host,
                    godot.position(host) + Vector2::RIGHT * frame.reach(self.heading * 120.0),
                );
                self.stamina -= 67.0 * frame.delta;
                if self.stamina <= 0.0 {
                    godot.set_modulate(host, Color::GRAY);
                    self.state = State::Rest;
                }
            }
            State::Rest => {
                self.stamina += 101.0 * frame.delta;
                if self.stamina >= 5.0 {
                    godot.set_modulate(host, Color::WHITE);
                    self.rounds += 1;
                    self.state = State::Look { time_left: 0.06 };
                }
            }
            State::Look { time_left } => {
                *time_left -= frame.delta;
                if *time_left <= 0.0 {
                    self.heading = -self.heading;
                    self.state = State::Walk;
                }
            }
        }
    }

    fn variables(&self) -> Variables {
        vec![("stamina", self.stamina.to_variant()), ("rounds", self.rounds.to_variant())]
    }
}
