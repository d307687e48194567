//! The jobs that call the engine, GDScript or each other.

use godot::prelude::*;

use super::binds::{Binds, Raw};
use super::job::{Frame, Job, Script, Variables, first};

pub struct EngineCaller {
    ahead: f32,
}

impl Script for EngineCaller {
    fn new(_: &Gd<Node>) -> Self {
        Self { ahead: 0.0 }
    }

    fn update(&mut self, host: Raw, frame: &mut Frame) {
        let (godot, target) = (frame.godot, frame.others[0].place);
        if godot.is_visible_in_tree(host) {
            godot.rotate(host, godot.angle_to(host, target).clamp(-0.05, 0.05));
            godot.move_local_x(host, 80.0 * frame.delta, false);
            self.ahead = godot.to_local(host, target).x;
        }
    }

    fn variables(&self) -> Variables {
        vec![("ahead", self.ahead.to_variant())]
    }
}

pub struct ScriptCaller {
    distance: f64,
    height_at: StringName,
    tread: StringName,
}

impl Script for ScriptCaller {
    fn new(host: &Gd<Node>) -> Self {
        Self { distance: first(host, "distance"), height_at: "height_at".into(), tread: "tread".into() }
    }

    fn update(&mut self, host: Raw, frame: &mut Frame) {
        let terrain = frame.others[0].node;
        self.distance += 40.0 * frame.delta;
        let height = terrain.call_script(&self.height_at, self.distance).to();
        frame.godot.set_position(host, Vector2::new(self.distance as f32, height));
        terrain.call_script(&self.tread, frame.delta);
    }
}

struct Healer {
    node: Raw,
    hp: f64,
    helped: u32,
}

struct Healers {
    godot: Binds,
    all: Vec<Healer>,
}

/// Each one's friend is the next.
pub fn healers(hosts: &[Gd<Node>], _: &[Gd<Node>]) -> Box<dyn Job> {
    let all = hosts.iter().map(|host| Healer { node: Raw::of(host), hp: first(host, "hp"), helped: 0 });
    Box::new(Healers { godot: Binds::new(), all: all.collect() })
}

impl Job for Healers {
    fn is_physics(&self) -> bool {
        false
    }

    fn run(&mut self, delta: f64) {
        let Self { godot, all } = self;
        for (own, friend) in (0..all.len()).zip((1..all.len()).chain([0])) {
            all[own].hp -= 5.0 * delta;
            let place = |index: usize| godot.global_position(all[index].node);
            if all[friend].hp < all[own].hp && place(own).distance_to(place(friend)) < 200.0 {
                all[friend].hp = (all[friend].hp + 13.0 * delta).min(100.0);
                all[own].helped += 1;
            }
        }
    }

    fn report(&self, hosts: &mut [Gd<Node>], _: &mut [Gd<Node>]) {
        for (host, healer) in hosts.iter_mut().zip(&self.all) {
            host.set_meta("hp", &healer.hp.to_variant());
            host.set_meta("helped", &healer.helped.to_variant());
        }
    }
}
