//! Turns a node's notifications into its behaviour's lifecycle.

use std::cell::RefCell;

use godot::classes::node::ProcessMode;
use godot::classes::notify::NodeNotification;
use godot::classes::object::ConnectFlags;
use godot::init::is_main_thread;
use godot::prelude::*;
use luny_core::engine::{HostId, Lifecycle};
use luny_script::{Activity, Behaviour, Script, Setup};
use parking_lot::Mutex;
use smallvec::SmallVec;

use super::LunyBehaviour;
use crate::engine::handles::{self, id_of};
use crate::engine::values::from_variant;
use crate::engine::{self, raw};
use crate::runtime::Runtime;
use crate::script::{self, LunyScript};

/// Sent when the editor lets a game that it had suspended go on. Godot has no public name for it.
const UNSUSPENDED: i32 = 9004;

type This = Gd<LunyBehaviour>;
type Reaction = fn(&Runtime, &This);
type Errand = Box<dyn FnOnce(&Runtime) + Send>;

/// What other threads have left for the main one.
static ERRANDS: Mutex<Vec<Errand>> = Mutex::new(Vec::new());

/// The behaviours that were waiting for their host's `ready` signal, which `set_block_signals` suppresses.
#[derive(Default)]
pub(crate) struct Sleepers(RefCell<Vec<HostId>>);

/// Does what could not be done when it came up.
pub(crate) fn catch_up(runtime: &Runtime) {
    let errands = std::mem::take(&mut *ERRANDS.lock());
    errands.into_iter().for_each(|errand| errand(runtime));
    for id in runtime.sleepers.0.take() {
        if runtime.engine.hosts.behaviour(id).is_some_and(|behaviour| !behaviour.is_awake()) {
            runtime.engine.hosts.node(id).iter().for_each(|this| wake(runtime, this));
        }
    }
}

pub(super) fn reaction_to(what: NodeNotification, id: Option<HostId>) -> Option<Reaction> {
    use NodeNotification as Note;
    let refresh: Reaction =
        |_, this| LunyBehaviour::handle(this).iter().for_each(|it| refresh_activity(this, it));
    match (what, id) {
        (Note::ENTER_TREE, _) => Some(enter),
        (_, None) => None,
        // A node that has been ready before gets no READY.
        (Note::POST_ENTER_TREE, _) => Some(|runtime, this| {
            if this.is_node_ready() {
                arrive(runtime, this)
            }
        }),
        (Note::READY, _) => Some(arrive),
        (Note::PAUSED | Note::UNPAUSED | Note::DISABLED | Note::ENABLED, _) => Some(refresh),
        (Note::EXIT_TREE, _) => Some(exit),
        (Note::PARENTED, _) => Some(adopt),
        (Note::PREDELETE, _) => Some(|runtime, this| {
            LunyBehaviour::id(this).into_iter().for_each(|id| runtime.engine.release_host(id));
            LunyBehaviour::with(this, |node| node.id = None);
        }),
        _ => (i32::from(what) == UNSUSPENDED).then_some(refresh),
    }
}

/// Godot refuses to free a node on another thread while it is in the tree.
pub(super) fn freed_on_another_thread(node: &mut LunyBehaviour) {
    if let Some(id) = node.id.filter(|_| !node.base().is_inside_tree()) {
        node.id = None;
        ERRANDS.lock().push(Box::new(move |runtime| runtime.engine.release_host(id)));
    }
}

pub(super) fn react(this: This, reaction: Reaction) {
    Runtime::with(|runtime| runtime.engine.closed(|| runtime.engine.notified(|| reaction(runtime, &this))));
}

/// Tells the running side, if there is one, of a changed property. From another thread that waits for a phase.
pub(super) fn apply(this: This, change: impl FnOnce(&This, &Behaviour) + Send + 'static) {
    if LunyBehaviour::id(&this).is_none() {
        return;
    }
    let node = id_of(&this);
    let errand = move |runtime: &Runtime| {
        let Some(this) = handles::get(node) else { return };
        if let Some(behaviour) = LunyBehaviour::handle(&this) {
            runtime.engine.closed(|| change(&this, &behaviour));
        }
    };
    if is_main_thread() { Runtime::with(errand) } else { ERRANDS.lock().push(Box::new(errand)) }
}

fn enter(runtime: &Runtime, this: &This) {
    adopt(runtime, this);
    let Some(host) = this.get_parent().as_ref().map(id_of) else { return };
    if let Some(id) = LunyBehaviour::id(this) {
        runtime.engine.host_entered(id, host);
        // It may have been taken out of something that a script had destroyed.
        let is_safe = |_: &Behaviour| !engine::will_be_freed(this.clone().upcast());
        return runtime.engine.hosts.behaviour(id).filter(is_safe).iter().for_each(Behaviour::reprieve);
    }
    let id = runtime.engine.hosts.reserve(id_of(this));
    runtime.engine.host_entered(id, host);
    let mut setup = Setup::new(id, id_of(this));
    let script = LunyBehaviour::with(this, |node| {
        (setup.order, setup.input_device) = (node.order, node.input_device);
        if !node.input_pattern.is_empty() {
            setup.input_pattern = node.input_pattern.to_string();
        }
        setup.overrides = node
            .overrides
            .iter()
            .map(|(name, value)| (name.to_string().into(), from_variant(value)))
            .collect();
        node.luny_script.clone()
    });
    setup.host = Some(host);
    setup.script = program_of(this, script);
    // The signal `destroyed` needs that hook, whatever a subclass defines.
    let has_script = this.get_script().is_some();
    let is_wanted = |event: &Lifecycle| {
        *event == Lifecycle::Destroyed || has_script && this.has_method(&hook_name(*event))
    };
    setup.hooks = Lifecycle::ALL.into_iter().filter(is_wanted).collect();
    match runtime.runner.attach(setup) {
        Some(behaviour) => {
            runtime.engine.hosts.fill(id, behaviour);
            LunyBehaviour::with(this, |node| node.id = Some(id));
        }
        None => runtime.engine.release_host(id),
    }
}

fn adopt(runtime: &Runtime, this: &This) {
    let (Some(id), Some(behaviour)) = (LunyBehaviour::id(this), LunyBehaviour::handle(this)) else { return };
    let host = this.get_parent().as_ref().map(id_of);
    if runtime.engine.hosts.host(id) != host {
        runtime.engine.host_changed(id, host);
        behaviour.set_host(host);
    }
}

/// The node and everything below its host's first children are in the tree. The host may not be ready yet.
fn arrive(runtime: &Runtime, this: &This) {
    let (Some(behaviour), Some(mut host)) = (LunyBehaviour::handle(this), this.get_parent()) else { return };
    if behaviour.is_awake() {
        refresh_activity(this, &behaviour);
    } else if host.is_node_ready() {
        wake(runtime, this);
    } else {
        let node = id_of(this);
        let on_ready = Callable::from_sync_fn("Luny's Awake", move |_| {
            let Some(this) = handles::get(node) else { return };
            Runtime::with(|runtime| runtime.engine.notified(|| wake(runtime, &this)));
        });
        host.connect_flags("ready", &on_ready, ConnectFlags::ONE_SHOT);
        runtime.sleepers.0.borrow_mut().extend(LunyBehaviour::id(this));
    }
}

fn wake(_: &Runtime, this: &This) {
    let is_due = this.is_inside_tree() && this.get_parent().is_some_and(|host| host.is_node_ready());
    if let Some(behaviour) = LunyBehaviour::handle(this).filter(|behaviour| is_due && !behaviour.is_awake()) {
        refresh_activity(this, &behaviour);
        behaviour.awake();
    }
}

fn exit(runtime: &Runtime, this: &This) {
    let (Some(id), Some(behaviour)) = (LunyBehaviour::id(this), LunyBehaviour::handle(this)) else { return };
    runtime.engine.host_exiting(id, || behaviour.set_activity(Activity::OutOfTree));
}

pub(super) fn refresh_activity(this: &This, behaviour: &Behaviour) {
    let (id, is_enabled) = LunyBehaviour::with(this, |node| (node.id, node.enabled));
    // Godot still counts a node as inside the tree while it is leaving.
    let is_inside =
        Runtime::current().zip(id).is_some_and(|(runtime, id)| runtime.engine.hosts.is_inside(id));
    behaviour.set_activity(match () {
        () if !is_inside => Activity::OutOfTree,
        () if !is_enabled => Activity::Disabled,
        () if this.can_process() => Activity::Stepping,
        () if effective_mode(this) == Some(ProcessMode::DISABLED) => Activity::Disabled,
        () => Activity::Paused,
    });
}

fn effective_mode(this: &This) -> Option<ProcessMode> {
    engine::ancestry(this.clone().upcast())
        .map(|node| node.get_process_mode())
        .find(|mode| *mode != ProcessMode::INHERIT)
}

pub(super) fn refresh_script(this: &This, behaviour: &Behaviour) {
    let script = LunyBehaviour::with(this, |node| node.luny_script.clone());
    behaviour.set_script(program_of(this, script));
}

fn program_of(this: &This, script: Option<Gd<LunyScript>>) -> Option<Script> {
    let Some(script) = script else { return super::classes::script_of(this) };
    let program = LunyScript::program_to_run(&script);
    // The runner must know what an edited program replaces before it first sees that program.
    Runtime::with(|runtime| script::apply_edits(&runtime.runner));
    Some(program)
}

pub(super) fn refresh_input(this: &This, behaviour: &Behaviour) {
    let (device, pattern) =
        LunyBehaviour::with(this, |node| (node.input_device, node.input_pattern.to_string()));
    behaviour.set_input(device, &pattern);
}

fn hook_name(event: Lifecycle) -> StringName {
    StringName::from(match event {
        Lifecycle::Awake => "_on_awake",
        Lifecycle::Enabled => "_on_enabled",
        Lifecycle::Ready => "_on_ready",
        Lifecycle::Heartbeat => "_on_heartbeat",
        Lifecycle::Update => "_on_update",
        Lifecycle::LateUpdate => "_on_late_update",
        Lifecycle::Disabled => "_on_disabled",
        Lifecycle::Destroyed => "_on_destroyed",
    })
}

/// Calls the virtual for `event`, if the node's GDScript defines it.
pub(crate) fn call_hook(this: This, event: Lifecycle, delta: f64) {
    if this.get_script().is_some() {
        let has_delta = matches!(event, Lifecycle::Heartbeat | Lifecycle::Update | Lifecycle::LateUpdate);
        let arguments: SmallVec<[Variant; 1]> = has_delta.then(|| delta.to_variant()).into_iter().collect();
        let method = hook_name(event);
        if let Err(fault) = raw::call(&this.to_variant(), &method, &arguments)
            && !fault.is_missing_method()
        {
            tracing::error!("{}", fault.explain("the behaviour", &method.to_string(), &arguments));
        }
    }
}
