//! The loop over the hosts, and what they share.

use godot::prelude::*;

use super::binds::{Binds, Raw};

/// Luny's clocks take a time this near to its end as over.
pub const TIME_TOLERANCE: f64 = 1e-6;

pub type Variables = Vec<(&'static str, Variant)>;

/// The work of all hosts.
pub trait Job {
    fn is_physics(&self) -> bool;
    fn run(&mut self, delta: f64);
    fn report(&self, hosts: &mut [Gd<Node>], others: &mut [Gd<Node>]);
}

/// The work of one host, where hosts do not deal with each other.
pub trait Script: 'static {
    const IS_PHYSICS: bool = false;
    /// The name under which [`Other::total`] is reported.
    const TOTAL: &str = "total";

    fn new(host: &Gd<Node>) -> Self;
    fn update(&mut self, host: Raw, frame: &mut Frame);

    /// What the workload compares, beyond the nodes' own properties.
    fn variables(&self) -> Variables {
        Vec::new()
    }
}

/// A node that the hosts deal with.
pub struct Other {
    pub node: Raw,
    is_2d: bool,
    /// For a `Node2D`, its place in the world. No host moves it, so it is read once a frame.
    pub place: Vector2,
    /// The sum of what the hosts have done to it.
    pub total: f64,
}

pub struct Frame<'a> {
    pub godot: &'a Binds,
    pub delta: f64,
    pub others: &'a mut [Other],
}

impl Frame<'_> {
    /// How far something goes in this frame.
    pub fn reach(&self, speed: f64) -> f32 {
        (speed * self.delta) as f32
    }

    /// The index of the other that is nearest to `place`.
    pub fn nearest(&self, place: Vector2) -> usize {
        let (mut best, mut least) = (0, f32::INFINITY);
        for (index, other) in self.others.iter().enumerate() {
            let distance = place.distance_squared_to(other.place);
            if distance < least {
                (best, least) = (index, distance);
            }
        }
        best
    }
}

struct Crowd<S> {
    godot: Binds,
    hosts: Vec<(Raw, S)>,
    others: Vec<Other>,
}

pub fn crowd<S: Script>(hosts: &[Gd<Node>], others: &[Gd<Node>]) -> Box<dyn Job> {
    let other = |node: &Gd<Node>| Other {
        node: Raw::of(node),
        is_2d: node.is_class("Node2D"),
        place: Vector2::ZERO,
        total: 0.0,
    };
    Box::new(Crowd {
        godot: Binds::new(),
        hosts: hosts.iter().map(|host| (Raw::of(host), S::new(host))).collect(),
        others: others.iter().map(other).collect(),
    })
}

impl<S: Script> Job for Crowd<S> {
    fn is_physics(&self) -> bool {
        S::IS_PHYSICS
    }

    fn run(&mut self, delta: f64) {
        for other in self.others.iter_mut().filter(|other| other.is_2d) {
            other.place = self.godot.global_position(other.node);
        }
        let mut frame = Frame { godot: &self.godot, delta, others: &mut self.others };
        for (host, script) in &mut self.hosts {
            script.update(*host, &mut frame);
        }
    }

    fn report(&self, hosts: &mut [Gd<Node>], others: &mut [Gd<Node>]) {
        for (host, (_, script)) in hosts.iter_mut().zip(&self.hosts) {
            for (name, value) in script.variables() {
                host.set_meta(name, &value);
            }
        }
        for (node, other) in others.iter_mut().zip(&self.others) {
            node.set_meta(S::TOTAL, &other.total.to_variant());
        }
    }
}

/// The first value that the workload gave one of the host's variables.
pub fn first<T: FromGodot>(host: &Gd<Node>, name: &str) -> T {
    host.get_meta(name).to()
}
