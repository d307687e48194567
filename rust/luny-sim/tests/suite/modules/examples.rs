use std::cell::Cell;
use std::rc::Rc;

use luny_core::module::ModuleState::{Disabled, Discovered, Enabled, Error, Shutdown};
use luny_core::module::{
    AppEvent, Dependencies, Dependency, Dispatcher, Module, ModuleInfo, ModuleResult, Version,
};
use luny_script::ScriptRunner;
use luny_sim::Sim;

use super::{Deed, Rig, blow_up, decline};

type Planned = (ModuleInfo, Option<(&'static str, Deed)>);

const ABORTED: &str = ". Start-up is aborted, and the game runs on without Luny.";

fn plain(id: &str) -> Planned {
    (ModuleInfo::new(id), None)
}

fn needing(id: &str, dependency: Dependency) -> Planned {
    (ModuleInfo::new(id).depends_on(dependency), None)
}

fn doing(id: &str, step: &'static str, deed: impl Fn(&Dispatcher) -> ModuleResult + 'static) -> Planned {
    (ModuleInfo::new(id), Some((step, Box::new(deed))))
}

#[track_caller]
fn refused<const N: usize>(modules: [Planned; N], message: &str) -> Rig {
    let rig = Rig::new(modules);
    assert_eq!(rig.start(), Err(format!("{message}{ABORTED}")));
    assert!(!rig.dispatcher.is_running());
    rig
}

fn running<const N: usize>(modules: [Planned; N]) -> Rig {
    let rig = Rig::new(modules);
    rig.start().unwrap();
    rig.take_trace();
    rig
}

#[test]
fn a_missing_dependency_fails_the_module_and_its_dependents() {
    let modules = [needing("a", Dependency::hard("gone")), needing("b", Dependency::hard("a")), plain("c")];
    let rig = refused(modules, r#"module "a" 1.0.0 needs "gone", which is missing"#);
    assert_eq!(["a", "b", "c"].map(|id| rig.state(id)), [Error, Error, Discovered]);
}

#[test]
fn a_dependency_that_is_too_old_names_both_versions() {
    let modules = [needing("a", Dependency::hard("b").at_least(Version::new(1, 2, 0))), plain("b")];
    refused(modules, r#"module "a" 1.0.0 needs "b" 1.2.0 or newer, which is only version 1.0.0"#);
}

#[test]
fn an_event_based_dependency_may_be_missing_or_circular() {
    let needs = |id, other| needing(id, Dependency::event_based(other));
    let rig = running([needs("a", "gone"), needs("b", "c"), needs("c", "b")]);
    assert_eq!(["a", "b", "c"].map(|id| rig.state(id)), [Enabled; 3]);
}

#[test]
fn a_cycle_names_its_modules_and_no_others() {
    let (hard, soft) = (Dependency::hard, Dependency::soft);
    let modules = [needing("a", hard("b")), needing("b", hard("c")), needing("c", soft("b"))];
    refused(modules, r#"modules depend on each other in a cycle: "b" -> "c" -> "b""#);
    refused([needing("a", hard("a"))], r#"modules depend on each other in a cycle: "a" -> "a""#);
}

#[test]
fn a_duplicate_id_names_both_modules() {
    let named = |name: &str| (ModuleInfo::new("saves").name(name), None);
    refused([named("Old"), named("New")], r#"the modules "New" and "Old" have the same id "saves""#);
}

#[test]
fn a_failure_and_a_panic_name_the_module_and_the_step() {
    refused([doing("a", "initialize", decline)], r#"module "a" failed in initialize: no disk"#);
    refused([doing("a", "start", blow_up)], r#"module "a" panicked in start: boom"#);
}

#[test]
fn a_panic_in_info_aborts_start_up_and_the_game_goes_on() {
    struct Nameless;
    impl Module for Nameless {
        fn info(&self) -> ModuleInfo {
            std::panic::resume_unwind(Box::new("boom"))
        }
    }
    let sim = Sim::with_modules(vec![Rc::new(Nameless)]);
    sim.add_script(r#"On.Update(Debug.Log("ran"))"#);
    sim.frames(2);
    assert_eq!(sim.take_log(), [format!("error: a module panicked in info: boom{ABORTED}")]);
}

#[test]
fn a_panic_in_a_frame_stops_that_module_alone() {
    let rig = running([doing("a", "update", blow_up), plain("b")]);
    rig.dispatcher.update(0.0);
    rig.dispatcher.update(0.0);
    assert_eq!(rig.sim.take_log(), [r#"error: module "a" panicked in update and is stopped: boom"#]);
    let refusal = rig.dispatcher.set_enabled_by_id("a", true).unwrap_err();
    assert_eq!(refusal.to_string(), r#"module "a" cannot be switched: it has failed"#);
    rig.dispatcher.shutdown();
    assert_eq!(
        rig.take_trace(),
        ["update a", "update b", "update b", "disable b", "shutdown b", "shutdown a"]
    );
}

#[test]
fn an_unknown_id_names_the_nearest() {
    let refusal = running([plain("saves")]).dispatcher.set_enabled_by_id("svaes", false).unwrap_err();
    assert_eq!(refusal.to_string(), r#"there is no module "svaes"; did you mean "saves"?"#);
}

#[test]
fn a_module_can_disable_a_later_one_in_the_middle_of_a_frame() {
    let rig = running([doing("a", "update", |all| Ok(all.set_enabled_by_id("b", false)?)), plain("b")]);
    rig.dispatcher.update(0.0);
    rig.dispatcher.notify(AppEvent::Suspended);
    assert_eq!(rig.take_trace(), ["update a", "disable b", "Suspended a"]);
    assert_eq!(["a", "b"].map(|id| rig.state(id)), [Enabled, Disabled]);
}

fn shut_down(dispatcher: &Dispatcher) -> ModuleResult {
    dispatcher.shutdown();
    Ok(())
}

#[test]
fn shutdown_is_final() {
    let rig = running([doing("a", "update", shut_down), doing("b", "disable", shut_down)]);
    rig.dispatcher.update(0.0);
    rig.dispatcher.shutdown();
    assert_eq!(rig.take_trace(), ["update a", "disable b", "disable a", "shutdown b", "shutdown a"]);
    assert_eq!(rig.start(), Err("modules start only once".to_owned()));
    let refusal = rig.dispatcher.set_enabled_by_id("a", true).unwrap_err();
    assert_eq!(refusal.to_string(), r#"module "a" cannot be switched: modules are not running"#);
    assert_eq!(rig.state("a"), Shutdown);
}

#[test]
fn a_shutdown_during_start_up_leaves_nothing_running() {
    for step in ["validate", "initialize", "start", "enable"] {
        let rig = Rig::new([plain("a"), doing("b", step, shut_down), plain("c")]);
        assert_eq!(rig.start(), Err(format!("module \"b\" shut the modules down{ABORTED}")));
        rig.dispatcher.update(0.0);
        let trace = rig.take_trace();
        let ids_in = |step| trace.iter().filter_map(move |line| line.strip_prefix(step));
        assert!(ids_in("initialize").rev().eq(ids_in("shutdown")), "{trace:?}");
        assert_eq!(ids_in("update").count(), 0);
    }
}

#[derive(Default)]
struct Clock {
    seconds: Cell<f64>,
    has_runner: Cell<bool>,
}

impl Module for Clock {
    fn info(&self) -> ModuleInfo {
        ModuleInfo::new("clock").depends_on(Dependency::hard("luny.script"))
    }

    fn receive_dependencies(&self, dependencies: &Dependencies) {
        self.has_runner.set(dependencies.get::<ScriptRunner>().is_some());
    }

    fn update(&self, delta: f64) {
        self.seconds.set(self.seconds.get() + delta);
    }
}

#[test]
fn a_module_is_reached_and_switched_by_its_type() {
    let sim = Sim::with_modules(vec![Rc::<Clock>::default()]);
    for (enabled, delta) in [(true, 1.0), (false, 2.0), (true, 4.0)] {
        sim.dispatcher().set_enabled::<Clock>(enabled).unwrap();
        sim.frame(delta);
    }
    let clock = sim.dispatcher().get::<Clock>().unwrap();
    assert_eq!((clock.seconds.get(), clock.has_runner.get()), (5.0, true));
}
