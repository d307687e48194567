//! The scheduler, which lets waiting timers sleep, against a model that adds every delta to every timer.

use std::collections::VecDeque;

use luny_script::Control::{self, Pause, Resume, Start, Stop};
use luny_sim::{Node, Sim, Value};
use proptest::prelude::*;
use proptest::sample::select;

const TIMERS: usize = 3;
const HOSTS: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Unit {
    Seconds,
    Frames,
    Heartbeats,
}

#[derive(Clone, Copy, Debug)]
enum Request {
    Control(Control),
    Scale(f64),
}

#[derive(Clone, Debug)]
struct Plan {
    unit: Unit,
    amount: f64,
    repeats: bool,
    is_manual: bool,
    runs_while_paused: bool,
    /// What its own handler does to a timer, which may be itself.
    reaction: Option<(usize, Request)>,
}

#[derive(Clone, Copy, Debug)]
enum Event {
    Frame(f64),
    Step,
    Pause(bool),
    Enable(usize, bool),
    Ask { host: usize, timer: usize, request: Request },
}

fn request() -> impl Strategy<Value = Request> {
    prop_oneof![
        3 => select(&[Start, Start, Stop, Pause, Resume][..]).prop_map(Request::Control),
        1 => select(&[0.0, 0.5, 1.0, 2.0, 4.0][..]).prop_map(Request::Scale),
    ]
}

/// Every amount, delta and scale is a multiple of a power of two, so the model's sums are exact.
fn plan() -> impl Strategy<Value = Plan> {
    let unit = select(&[Unit::Seconds, Unit::Seconds, Unit::Frames, Unit::Heartbeats][..]);
    let flags = (any::<bool>(), prop::bool::weighted(0.2), prop::bool::weighted(0.2));
    (unit, 0..14_u32, flags, prop::option::of((0..TIMERS, request()))).prop_map(
        |(unit, count, flags, reaction)| {
            let amount = f64::from(count) * if unit == Unit::Seconds { 0.125 } else { 1.0 };
            Plan { unit, amount, repeats: flags.0, is_manual: flags.1, runs_while_paused: flags.2, reaction }
        },
    )
}

fn event() -> impl Strategy<Value = Event> {
    prop_oneof![
        16 => (0..12_u32).prop_map(|count| Event::Frame(f64::from(count) / 64.0)),
        1 => (1..5_u32).prop_map(|seconds| Event::Frame(seconds.into())),
        12 => Just(Event::Step),
        2 => prop::bool::weighted(0.3).prop_map(Event::Pause),
        2 => (0..HOSTS, prop::bool::weighted(0.7)).prop_map(|(host, is_on)| Event::Enable(host, is_on)),
        4 => (0..HOSTS, 0..TIMERS, request()).prop_map(|(host, timer, request)| Event::Ask { host, timer, request }),
    ]
}

fn source(plans: &[Plan]) -> String {
    let timer = |(index, plan): (usize, &Plan)| {
        let log = |what: &str| format!(r#"Debug.Log($"{{Self.Name}} {index} {what}")"#);
        let reaction = plan.reaction.map_or(String::new(), |(target, request)| match request {
            Request::Control(control) => format!(r#"Timer("{target}").{control:?}()"#),
            Request::Scale(scale) => format!(r#"Timer("{target}").TimeScale({scale})"#),
        });
        let options = [(plan.is_manual, ".Manual()"), (plan.runs_while_paused, ".WhilePaused()")];
        format!(
            r#"Timer("{index}").{}({}).{:?}(){}{}.Do({}, {reaction})
               On.Event("scale {index}").Do(Timer("{index}").TimeScale(Event.Value))
            "#,
            if plan.repeats { "Every" } else { "In" },
            plan.amount,
            plan.unit,
            options.map(|(is_set, call)| if is_set { call } else { "" }).concat(),
            ["Started", "Stopped", "Paused", "Resumed"]
                .map(|what| format!(".{what}({})", log(what)))
                .concat(),
            log("Elapsed"),
        )
    };
    plans.iter().enumerate().map(timer).collect()
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Stopped,
    Running,
    Paused,
}

#[derive(Clone, Copy)]
struct Timer {
    state: State,
    age: f64,
    scale: f64,
}

struct Host {
    name: usize,
    is_enabled: bool,
    timers: [Timer; TIMERS],
    trace: VecDeque<String>,
}

impl Host {
    fn new(name: usize, plans: &[Plan]) -> Self {
        let timers = [Timer { state: State::Stopped, age: 0.0, scale: 1.0 }; TIMERS];
        let mut host = Self { name, is_enabled: true, timers, trace: VecDeque::new() };
        (0..TIMERS).filter(|&index| !plans[index].is_manual).for_each(|index| _ = host.control(index, Start));
        host
    }

    /// Returns whether the state changed.
    fn control(&mut self, index: usize, control: Control) -> bool {
        let (state, events): (_, &[&str]) = match (self.timers[index].state, control) {
            (State::Stopped, Start) => (State::Running, &["Started"]),
            (_, Start) => (State::Running, &["Stopped", "Started"]),
            (State::Running | State::Paused, Stop) => (State::Stopped, &["Stopped"]),
            (State::Running, Pause) => (State::Paused, &["Paused"]),
            (State::Paused, Resume) => (State::Running, &["Resumed"]),
            _ => return false,
        };
        self.timers[index].state = state;
        if control == Start {
            self.timers[index].age = 0.0;
        }
        // An inactive behaviour obeys a control and runs no handler for it.
        if self.is_enabled {
            self.trace.extend(events.iter().map(|event| format!("H{} {index} {event}", self.name)));
        }
        true
    }

    fn ask(&mut self, index: usize, request: Request) -> bool {
        match request {
            Request::Control(control) => self.control(index, control),
            Request::Scale(0.0) => self.control(index, Pause),
            Request::Scale(scale) => {
                self.timers[index].scale = scale;
                self.control(index, Resume)
            }
        }
    }

    /// A frame with this delta, or else a step.
    fn advance(&mut self, plans: &[Plan], frame: Option<f64>, is_paused: bool) {
        for (index, plan) in plans.iter().enumerate() {
            let passed = match (plan.unit, frame) {
                (Unit::Seconds, Some(delta)) => delta,
                (Unit::Frames, Some(_)) | (Unit::Heartbeats, None) => 1.0,
                _ => continue,
            };
            let is_let = self.is_enabled && (!is_paused || plan.runs_while_paused);
            if is_let && self.timers[index].state == State::Running {
                self.timers[index].age += passed * self.timers[index].scale;
                self.fire(index, plan);
            }
        }
    }

    fn fire(&mut self, index: usize, plan: &Plan) {
        while self.timers[index].age >= plan.amount {
            self.timers[index].age -= plan.amount;
            if !plan.repeats {
                self.timers[index].state = State::Stopped;
            }
            self.trace.push_back(format!("H{} {index} Elapsed", self.name));
            let changed = plan.reaction.filter(|&(target, request)| self.ask(target, request));
            if !plan.repeats || plan.amount == 0.0 || changed.is_some_and(|(target, _)| target == index) {
                break;
            }
        }
    }
}

fn apply(sim: &Sim, nodes: &[Node], event: Event) {
    match event {
        Event::Frame(delta) => sim.frame(delta),
        Event::Step => sim.step(1.0 / 60.0),
        Event::Pause(is_paused) => sim.set_paused(is_paused),
        Event::Enable(host, is_on) => nodes[host].node("Luny").unwrap().set("enabled", is_on),
        Event::Ask { host, timer, request: Request::Scale(scale) } => {
            nodes[host].send(&format!("scale {timer}"), scale)
        }
        Event::Ask { host, timer, request: Request::Control(control) } => {
            nodes[host].behaviour().control(&timer.to_string(), control).unwrap();
        }
    }
}

proptest! {
    #![proptest_config(crate::seeded(300))]

    #[test]
    fn timers_fire_exactly_when_the_model_says(
        plans in prop::collection::vec(plan(), TIMERS),
        events in prop::collection::vec(event(), 0..200),
    ) {
        let sim = Sim::new();
        let script = luny_lang::build("res://timers.luny", &source(&plans));
        let add = |index| sim.add(luny_sim::Blueprint::new(&format!("H{index}"), luny_sim::Kind::Node).script(&script));
        let nodes: Vec<Node> = (0..HOSTS).map(add).collect();
        let mut hosts: Vec<Host> = (0..HOSTS).map(|name| Host::new(name, &plans)).collect();
        let mut expected: Vec<String> = hosts.iter_mut().flat_map(|host| host.trace.drain(..)).collect();
        let mut is_paused = false;
        for (index, event) in [Event::Step].into_iter().chain(events).enumerate() {
            apply(&sim, &nodes, event);
            match event {
                Event::Frame(delta) => hosts.iter_mut().for_each(|host| host.advance(&plans, Some(delta), is_paused)),
                Event::Step => hosts.iter_mut().for_each(|host| host.advance(&plans, None, is_paused)),
                Event::Pause(now) => is_paused = now,
                Event::Enable(host, is_on) => hosts[host].is_enabled = is_on,
                Event::Ask { host, request: Request::Scale(_), .. } if !hosts[host].is_enabled => {}
                Event::Ask { host, timer, request } => _ = hosts[host].ask(timer, request),
            }
            expected.extend(hosts.iter_mut().flat_map(|host| host.trace.drain(..)));
            prop_assert_eq!(sim.take_log(), std::mem::take(&mut expected), "at event {}", index);
        }
    }
}

#[test]
fn a_repeating_timer_does_not_drift_in_an_hour() {
    let sim = Sim::new();
    let host = sim.add_script(r#"Timer("t").Every(100).Milliseconds().Do(Var["ticks"].Inc())"#);
    // Deltas that are no whole number of anything, around 1/60 s, summed exactly beside the game.
    let (mut nanoseconds, mut random) = (0_u64, 1_u64);
    while nanoseconds < 3_600_000_000_000 {
        random = random * 48_271 % 0x7fff_ffff;
        let delta = 10_000_000 + random % 13_000_000;
        nanoseconds += delta;
        sim.frame(delta as f64 / 1e9);
        let ticks = host.var("ticks").as_number().unwrap_or(0.0) as u64;
        // The clocks' tolerance is a microsecond.
        let due = nanoseconds / 100_000_000..=(nanoseconds + 1_010) / 100_000_000;
        assert!(due.contains(&ticks), "{ticks} ticks after {nanoseconds} ns");
    }
}

#[test]
fn a_ten_second_hitch_fires_each_period_that_it_covers() {
    let sim = Sim::new();
    let host = sim.add_script(
        r#"Timer("fast").Every(1).Milliseconds().Do(Var["fast"].Inc())
           Timer("zero").Every(0).Seconds().Do(Var["zero"].Inc())
           Coroutine("fade").For(2).Seconds().OnUpdate(Var["updates"].Inc())"#,
    );
    sim.frame(10.0);
    assert_eq!(["fast", "zero", "updates"].map(|name| host.var(name)), [10_000, 1, 1].map(Value::from));
}

#[test]
fn a_period_too_short_to_catch_up_with_is_reported_and_leaves_no_debt() {
    let sim = Sim::new();
    let host = sim.add_script(r#"Timer("t").Every(.00001).Milliseconds().Do(Var["ticks"].Inc())"#);
    sim.frame(10.0);
    let log = sim.take_log();
    assert!(log.len() == 1 && log[0].contains("Host.luny:1:"), "{log:?}");
    host.set_var("ticks", 0);
    sim.frame(0.0);
    assert!(host.var("ticks").as_number() < Some(1000.0));
}
