//! The scene that a recorded script runs in, and what can happen to it.

use luny_script::Script;
use luny_sim::{Blueprint, Kind, Node, Sim, Value, Vec2};
use serde_json::{Value as Json, json};

/// The steps whose effect lies in the scene, which a game has to restore by itself.
const SCENE_STEPS: [&str; 7] = ["add", "free", "move", "disable", "enable", "pause", "unpause"];

pub struct Stage {
    sim: Sim,
    script: Script,
    frame: u64,
}

impl Stage {
    pub fn new(sim: Sim, text: &str) -> Self {
        let script = luny_lang::build("res://host.luny", text);
        assert!(!script.has_errors(), "{}", luny_lang::report(&script));
        let far = Vec2::new(500.0, 0.0);
        sim.add_actions(["jump"]);
        sim.add(Blueprint::new("Friend", Kind::Node2D).signal("ping").set("position", Vec2::new(40.0, 30.0)));
        sim.add(Blueprint::new("Rock", Kind::Area2D).radius(8.0).set("position", far));
        sim.add(Blueprint::new("Coin", Kind::Area2D).radius(8.0).set("position", far).group("coin"));
        sim.add(Blueprint::new("Score", Kind::Label));
        sim.add(Blueprint::new("Hint", Kind::Label));
        Self { sim, script, frame: 0 }
    }

    /// What the steps log and save, in order.
    pub fn play(&mut self, steps: &[&str]) -> Vec<Json> {
        let mut entries = Vec::new();
        for step in steps {
            let (step, count) = match step.strip_prefix("frames ") {
                Some(count) => ("frame", count.parse().unwrap()),
                None => (*step, 1),
            };
            for _ in 0..count {
                if step == "save" {
                    entries.push(self.save());
                } else {
                    self.take(step);
                }
                for line in self.sim.take_log() {
                    assert!(!line.starts_with("error: ") && !line.starts_with("warning: "), "{line}");
                    entries.push(format!("{}: {line}", self.frame).into());
                }
            }
        }
        entries
    }

    /// Builds the scene that `earlier` led to, without running a frame, and loads what was saved there.
    pub fn restore(&mut self, earlier: &[&str], saved: &Json) {
        for step in earlier.iter().filter(|step| SCENE_STEPS.iter().any(|verb| step.starts_with(verb))) {
            self.take(step);
        }
        self.sim.take_log();
        self.frame = saved["frame"].as_u64().unwrap();
        let position: [f32; 2] = serde_json::from_value(saved["position"].clone()).unwrap();
        self.node("Host").set("position", Vec2::from(position));
        self.sim.runner().load_globals(&saved["globals"]).unwrap();
        self.node("Host").behaviour().load_state(&saved["state"]).unwrap();
    }

    fn save(&self) -> Json {
        // The recordings lack these keys.
        let as_recorded = |mut saved: Json| {
            saved.as_object_mut().unwrap().retain(|key, _| !["unsaved", "camera"].contains(&key.as_str()));
            saved
        };
        json!({
            "frame": self.frame,
            "position": self.node("Host").position().to_array(),
            "globals": as_recorded(self.sim.runner().save_globals()),
            "state": as_recorded(self.node("Host").behaviour().save_state()),
        })
    }

    /// Takes any step but `save` and `frames N`. The instance that is saved is the one named `Host`.
    fn take(&mut self, step: &str) {
        let number = |digits: &str| digits.parse::<f32>().unwrap();
        match step.split(' ').collect::<Vec<_>>()[..] {
            ["add", name] => {
                let sword = Blueprint::new("Sword", Kind::Area2D).radius(8.0).set("position", Vec2::X * 50.0);
                let host = Blueprint::new(name, Kind::Area2D).radius(8.0).signal("ping").child(sword);
                self.sim.add(host.script(&self.script));
            }
            ["frame"] => {
                self.frame += 1;
                self.sim.frames(1);
            }
            // A frame that is no whole number of ticks.
            ["uneven", seconds] => {
                self.frame += 1;
                self.sim.frame(seconds.parse().unwrap());
            }
            ["step"] => self.sim.step(1.0 / 60.0),
            ["free", name] => self.node(name).free(),
            ["move", name, x, y] => self.node(name).set("position", Vec2::new(number(x), number(y))),
            ["disable"] => self.node("Host/Luny").set("enabled", false),
            ["enable"] => self.node("Host/Luny").set("enabled", true),
            ["pause"] => self.sim.set_paused(true),
            ["unpause"] => self.sim.set_paused(false),
            ["send", event] => self.node("Host").send(event, Value::Null),
            ["send", event, value] => self.node("Host").send(event, f64::from(number(value))),
            ["set", variable, value] => self.node("Host").set_var(variable, f64::from(number(value))),
            ["emit", name, signal] => self.node(name).emit(signal, &[]),
            ["tap", action] => {
                self.sim.press(action);
                self.sim.release(action);
            }
            ["print", name, property] => tracing::info!("{name} shows {}", self.node(name).get(property)),
            ["quit"] => self.sim.quit(),
            _ => panic!("`{step}` is not a step"),
        }
    }

    fn node(&self, path: &str) -> Node {
        self.sim.node(path).unwrap_or_else(|| panic!("there is no node {path}"))
    }
}
