//! Carries out a scenario's commands, as `tests/godot/scenarios/driver.gd` does in Godot.

use std::collections::HashMap;

use luny_core::input::{Device, Source};
use luny_core::module::AppEvent;
use luny_scenarios::{Command, Literal, NodeSpec};
use luny_script::Script;
use luny_sim::{Blueprint, Files, Kind, Node, Sim, Value, Vec2, Vec3};

use super::devices::Bindings;

const FRAME_RATE: u32 = 60;

pub struct Player {
    pub sim: Sim,
    files: Files,
    scripts: HashMap<String, Script>,
    named: HashMap<String, Node>,
    bindings: Bindings,
    tick_rate: u32,
    /// The time that no physics step has covered yet, in 240ths of a second.
    time_owed: u32,
}

impl Player {
    pub fn new(sim: Sim) -> Self {
        let test = Blueprint::new("Test", Kind::Node).method("echo", |_, values| values[0].clone());
        sim.root().add(test.method("invoke", |test, values| {
            test.node_in(&values[0]).expect("an object").call(&values[1].to_string(), &values[2..])
        }));
        let (files, scripts, named, bindings) = Default::default();
        Self { sim, files, scripts, named, bindings, tick_rate: FRAME_RATE, time_owed: 0 }
    }

    pub fn play(&mut self, command: &Command) {
        let sim = &self.sim;
        match command {
            Command::Script { name, source } => {
                drop(self.scripts.insert(name.clone(), self.files.add(name, source)))
            }
            Command::Scene { name, root } => sim.define_scene(name, self.blueprint(root)),
            Command::Add { root, under, copies } => (0..*copies).for_each(|_| {
                let parent = self.find(under);
                self.make(root).reparent(&parent);
            }),
            Command::Make { root } => drop(self.make(root)),
            Command::Frames { count } => (0..*count).for_each(|_| self.frame()),
            Command::Ticks { rate } => self.tick_rate = *rate,
            Command::TimeScale { scale } => sim.engine().set_time_scale(*scale),
            Command::Pause { paused } => sim.set_paused(*paused),
            Command::Load { scene } => sim.load_scene(scene),
            Command::Quit => {
                sim.engine().quit();
                self.frame();
            }
            Command::Set { node, property, value } => self.find(node).set(property, self.value(value)),
            Command::Get { node, property } => self.print(&self.find(node).get(property)),
            Command::Call { node, method, arguments, prints } => {
                let arguments: Vec<Value> = arguments.iter().map(|literal| self.value(literal)).collect();
                let result = self.find(node).call(method, &arguments);
                if *prints {
                    self.print(&result);
                }
            }
            Command::Remove { node } => self.find(node).remove(),
            Command::Global { name, value: None } => self.print(&sim.global(name)),
            Command::Global { name, value: Some(value) } => sim.set_global(name, self.value(value)),
            Command::Broadcast { event, value } => sim.broadcast(event, self.value(value)),
            Command::Seed { seed } => sim.runner().set_seed((*seed).into()),
            Command::Watch { node, signal } => {
                let (root, name) = (sim.root(), signal.clone());
                self.find(node).connect(signal, move |values| {
                    let shown: String =
                        values.iter().map(|value| format!(" {}", show(&root, value))).collect();
                    tracing::info!("{name}{shown}");
                });
            }
            Command::Bind { action, inputs } => self.bindings.bind(sim, action, inputs),
            Command::Unbind { action } => self.bindings.unbind(sim, action),
            Command::Input { is_echo: true, .. } => {}
            Command::Input { input, pad, value, .. } => self.bindings.send(sim, input, *pad, *value),
            Command::Action { action, pressed } => {
                sim.feed(action, Source { device: Device::Code, code: 0 }, f32::from(*pressed));
            }
            Command::Plug { pad, connected: true } => sim.plug_gamepad(*pad),
            Command::Plug { pad, connected: false } => sim.unplug_gamepad(*pad),
            Command::App { event } => sim.notify(match event.as_str() {
                "focus_out" => AppEvent::FocusLost,
                "focus_in" => AppEvent::FocusGained,
                "suspend" => AppEvent::Suspended,
                _ => AppEvent::Resumed,
            }),
        }
    }

    fn frame(&mut self) {
        self.time_owed += 240 / FRAME_RATE;
        while let Some(left) = self.time_owed.checked_sub(240 / self.tick_rate) {
            self.time_owed = left;
            self.sim.step(1.0 / f64::from(self.tick_rate));
        }
        self.sim.frame(1.0 / f64::from(FRAME_RATE));
    }

    fn print(&self, value: &Value) {
        tracing::info!("{}", show(&self.sim.root(), value));
    }

    fn find(&self, path: &str) -> Node {
        let (first, rest) = path.split_once('/').unwrap_or((path, "."));
        let known = if first == "Main" { Some(self.sim.scene()) } else { self.named.get(first).cloned() };
        let start = known.filter(Node::exists).or_else(|| self.sim.root().find(first));
        start.and_then(|start| start.node(rest)).unwrap_or_else(|| panic!("there is no node {path}"))
    }

    fn value(&self, literal: &Literal) -> Value {
        match literal {
            Literal::Null => Value::Null,
            Literal::Bool(value) => (*value).into(),
            Literal::Number(number) => (*number).into(),
            Literal::Text(text) => text.as_str().into(),
            Literal::Vector2(parts) => Vec2::from(*parts).into(),
            Literal::Vector3(parts) => Vec3::from(*parts).into(),
            Literal::Node(path) => (&self.find(path)).into(),
        }
    }

    fn make(&mut self, spec: &NodeSpec) -> Node {
        let root = self.sim.create(self.blueprint(spec));
        self.remember(&root, spec);
        root
    }

    fn remember(&mut self, node: &Node, spec: &NodeSpec) {
        self.named.insert(spec.name.clone(), node.clone());
        for child in &spec.children {
            self.remember(&node.node(&child.name).expect("it was just built"), child);
        }
    }

    fn blueprint(&self, spec: &NodeSpec) -> Blueprint {
        let mut node = match Kind::named(&spec.class) {
            Some(kind) => Blueprint::new(&spec.name, kind),
            None if spec.class == "Probe" => probe(&spec.name),
            None => panic!("the simulated engine has no class {}", spec.class),
        };
        node = spec.script.iter().fold(node, |node, name| node.script(&self.scripts[name]));
        node = spec.variables.iter().fold(node, |node, (name, value)| node.var(name, self.value(value)));
        node = spec.properties.iter().fold(node, |node, (name, value)| node.set(name, self.value(value)));
        node = spec.groups.iter().fold(node, |node, group| node.group(group));
        node = spec.signals.iter().fold(node, |node, signal| node.signal(signal));
        node = spec.clips.iter().fold(node, |node, clip| node.clip(clip));
        node = spec.radius.into_iter().fold(node, Blueprint::radius);
        spec.children.iter().fold(node, |node, child| node.child(self.blueprint(child)))
    }
}

fn probe(name: &str) -> Blueprint {
    let print = |node: Blueprint, method: &'static str| {
        node.method(method, move |node, _| tracing::info!("{} {method}", node.get("name")))
    };
    ["_ready", "_physics_process", "_process"].into_iter().fold(Blueprint::new(name, Kind::Node2D), print)
}

/// A value with numbers to three decimals, since the two engines round differently beyond that.
fn show(root: &Node, value: &Value) -> String {
    let all = |values: &[Value]| values.iter().map(|value| show(root, value)).collect::<Vec<_>>().join(", ");
    match value {
        Value::Number(number) => ((number * 1000.0).round() / 1000.0 + 0.0).to_string(),
        Value::Vector2(vector) => format!("({})", all(&vector.to_array().map(Value::from))),
        Value::Vector3(vector) => format!("({})", all(&vector.to_array().map(Value::from))),
        Value::List(items) => format!("[{}]", all(&items.to_vec())),
        Value::Map(map) => {
            let entries: Vec<_> = map
                .entries()
                .iter()
                .map(|(key, value)| format!("{}: {}", show(root, key), show(root, value)))
                .collect();
            format!("{{{}}}", entries.join(", "))
        }
        Value::Object(_) => root.node_in(value).map(|node| node.get("name")).unwrap_or_default().to_string(),
        other => other.to_string(),
    }
}
