//! The least that a workload can cost: one Rust loop over all hosts that makes only the engine calls it needs.

mod binds;
mod calls;
mod demo;
mod job;
mod looks;
mod motion;

use godot::prelude::*;
use job::{Job, crowd};

/// Does the job of one workload for all its hosts. They must not be freed before it, except by the job.
#[derive(GodotClass)]
#[class(init, base = Node)]
struct BenchFloor {
    workload: GString,
    hosts: Vec<Gd<Node>>,
    others: Vec<Gd<Node>>,
    job: Option<Box<dyn Job>>,
    base: Base<Node>,
}

#[godot_api]
impl BenchFloor {
    /// Names the workload. When the floor becomes ready, it reads first values from the hosts' metadata.
    #[func]
    fn assign(&mut self, workload: GString, hosts: Array<Gd<Node>>, others: Array<Gd<Node>>) {
        self.workload = workload;
        self.hosts = hosts.iter_shared().collect();
        self.others = others.iter_shared().collect();
    }

    /// Writes the job's variables to the metadata of the nodes that they belong to.
    #[func]
    fn report(&mut self) {
        if let Some(job) = &self.job {
            job.report(&mut self.hosts, &mut self.others);
        }
    }
}

#[godot_api]
impl INode for BenchFloor {
    fn ready(&mut self) {
        let start = match self.workload.to_string().as_str() {
            "bolt" => crowd::<demo::Bolt>,
            "call_engine" => crowd::<calls::EngineCaller>,
            "call_script" => crowd::<calls::ScriptCaller>,
            "collision" => crowd::<motion::Collider>,
            "drone_3d" => crowd::<motion::Drone>,
            "for_each" => crowd::<motion::Repelled>,
            "gem" => crowd::<demo::Gem>,
            "homing" => crowd::<motion::Homing>,
            "hunter" => crowd::<demo::Hunter>,
            "machine" => crowd::<looks::Machine>,
            "move_2d" => crowd::<motion::Mover>,
            "move_3d" => crowd::<motion::Mover3D>,
            "pickup" => crowd::<looks::Pickup>,
            "send" => calls::healers,
            "slime" => crowd::<demo::Slime>,
            "sprite" => crowd::<looks::Sprite>,
            "status" => crowd::<looks::Status>,
            "steering" => crowd::<motion::Steering>,
            "turret" => crowd::<looks::Turret>,
            "tween" => crowd::<looks::Pulse>,
            "waypoints" => crowd::<motion::Waypoints>,
            other => panic!("the workload {other} has no floor"),
        };
        let job = start(&self.hosts, &self.others);
        let is_physics = job.is_physics();
        self.job = Some(job);
        self.base_mut().set_process(!is_physics);
        self.base_mut().set_physics_process(is_physics);
    }

    fn process(&mut self, delta: f64) {
        if let Some(job) = &mut self.job {
            job.run(delta);
        }
    }

    fn physics_process(&mut self, delta: f64) {
        self.process(delta);
    }
}
