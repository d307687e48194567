//! What happens to a random script from outside.

use std::collections::BTreeSet;

use luny_script::{Control, Script};
use luny_sim::{Blueprint, Kind, Node, Sim};
use proptest::prelude::*;

use super::scripts::{CONDITIONS, EVENTS, SIGNAL};

#[derive(Clone, Copy, Debug)]
pub enum Stimulus {
    Frames(u32),
    Set(usize, bool),
    Raise(usize),
    Control(Control),
    Enable(bool),
    Pause(bool),
    Reparent,
}

/// They begin with a frame, so that the script is ready.
pub fn stimuli() -> impl Strategy<Value = Vec<Stimulus>> {
    let controls = vec![Control::Start, Control::Start, Control::Stop, Control::Pause, Control::Resume];
    let stimulus = prop_oneof![
        12 => (1..6u32).prop_map(Stimulus::Frames),
        4 => (0..CONDITIONS, any::<bool>()).prop_map(|(index, holds)| Stimulus::Set(index, holds)),
        5 => (0..EVENTS).prop_map(Stimulus::Raise),
        2 => prop::sample::select(controls).prop_map(Stimulus::Control),
        3 => prop::bool::weighted(0.85).prop_map(Stimulus::Enable),
        1 => prop::bool::weighted(0.25).prop_map(Stimulus::Pause),
        1 => Just(Stimulus::Reparent),
    ];
    prop::collection::vec(stimulus, 0..40).prop_map(|rest| [vec![Stimulus::Frames(1)], rest].concat())
}

pub struct Game {
    pub sim: Sim,
    pub host: Node,
    pub script: Script,
}

pub fn build(text: &str) -> Script {
    let script = luny_lang::build("res://host.luny", text);
    assert!(!script.has_errors(), "{}", luny_lang::report(&script));
    script
}

impl Game {
    pub fn new(sim: Sim, text: &str) -> Self {
        let script = build(text);
        let host = sim.add(Blueprint::new("Host", Kind::Node2D).signal("e2").script(script.clone()));
        Self { sim, host, script }
    }

    /// What was printed. An event that an inactive behaviour sends itself warns, but only the first time.
    pub fn log(&self) -> Vec<String> {
        let mut log = self.sim.take_log();
        log.retain(|line| !line.contains("has no active behaviour"));
        assert!(!log.iter().any(|line| line.starts_with("error: ")), "{log:#?}");
        log
    }

    pub fn apply(&self, stimulus: &Stimulus) -> Vec<String> {
        let Self { sim, host, .. } = self;
        match *stimulus {
            Stimulus::Frames(count) => sim.frames(count),
            _ if !host.exists() => {}
            Stimulus::Set(index, holds) => host.set_var(&format!("c{index}"), holds),
            Stimulus::Raise(SIGNAL) => host.emit("e2", &[]),
            Stimulus::Raise(index) => host.behaviour().send(&format!("e{index}"), 5.into()),
            Stimulus::Control(control) => host.behaviour().control("tree", control).unwrap(),
            Stimulus::Enable(is_enabled) => host.set("process_mode", if is_enabled { 0 } else { 4 }),
            Stimulus::Pause(is_paused) => sim.set_paused(is_paused),
            Stimulus::Reparent => host.reparent(&sim.add(Blueprint::new("Parent", Kind::Node2D))),
        }
        self.log()
    }

    pub fn apply_all(&self, stimuli: &[Stimulus]) -> Vec<String> {
        stimuli.iter().flat_map(|stimulus| self.apply(stimulus)).collect()
    }

    pub fn edit(&mut self, text: &str) {
        let old = std::mem::replace(&mut self.script, luny_lang::build("res://host.luny", text));
        self.sim.runner().replace_script(&old, &self.script);
    }

    pub fn end(&self) -> Vec<String> {
        self.sim.quit();
        self.log()
    }

    pub fn play(&self, stimuli: &[Stimulus]) -> Vec<String> {
        [self.apply_all(stimuli), self.end()].concat()
    }
}

/// Each `+name` is followed by one `-name`, and what is inside something ends before it does.
pub fn assert_balanced(log: &[String]) {
    let mut open = BTreeSet::new();
    for line in log {
        if let Some(name) = line.strip_prefix('+') {
            assert!(open.insert(name), "{name} started twice in {log:?}");
        } else if let Some(name) = line.strip_prefix('-').filter(|name| name.starts_with(['s', 't'])) {
            assert!(open.remove(name), "{name} ended without having started in {log:?}");
            assert!(!open.iter().any(|inner| inner.starts_with(name)), "{name} ended early in {log:?}");
        }
    }
    assert!(open.is_empty(), "{open:?} never ended in {log:?}");
}
