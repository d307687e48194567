//! The two ways of attaching a script. This file has the node that runs one for its parent, and `own` the other way.
//!
//! A handler can call back into the node or free it, so the node is bound only to read or store a field.

pub(crate) mod classes;
mod holder;
mod hooks;
mod hosts;
mod life;
mod methods;
mod overrides;
pub(crate) mod own;
mod settings;
#[cfg(feature = "editor")]
pub(crate) mod warnings;

use godot::global::Error;
use godot::prelude::*;
pub(crate) use holder::{Holder, Nodes};
use luny_core::engine::HostId;
use luny_script::{Behaviour, Control};
pub(crate) use methods::Receivers;

use crate::payload::Payload;
use crate::runtime::Runtime;
use crate::script::LunyScript;
use crate::script::properties::Setting;

/// Runs a Luny script for its parent, which is called its host.
///
/// A host can have several behaviours, and keeps its own script. A behaviour goes through Awake, Enabled, Ready,
/// then Heartbeat, Update and LateUpdate again and again, then Disabled and Destroyed. A GDScript that extends
/// this class gets the same events as virtual methods, with or without a Luny script.
///
/// Each `Var.Export("speed", 200)` in the script is a property `vars/speed`. Scripts never run in the editor.
#[derive(GodotClass)]
#[class(init, tool, base = Node)]
pub struct LunyBehaviour {
    /// The script to run. Replacing it in a running game destroys the old script and starts the new one afresh.
    #[export]
    #[var(get, set = store_luny_script)]
    luny_script: Option<Gd<LunyScript>>,
    /// While `false` the behaviour is inactive: it awakes, but has no steps and hears no events.
    #[export]
    #[var(get, set = store_enabled)]
    #[init(val = true)]
    enabled: bool,
    /// Behaviours with a lower order run first.
    #[export]
    #[var(get, set = store_order)]
    order: i64,
    /// Whose input `On.Input` hears: -1 is any device, -2 keyboard and mouse, 0 and up that gamepad.
    #[export(range = (-2.0, 7.0, 1.0, or_greater))]
    #[var(get, set = store_input_device)]
    #[init(val = -1)]
    input_device: i64,
    /// Renames the actions of `On.Input` and of named queries: with `"p2_{}"`, `"Fire"` is the action `p2_fire`.
    #[export]
    #[var(get, set = store_input_pattern)]
    input_pattern: GString,
    /// Whether `On.Input`, `OnInput` and named queries also hear presses that a control or a GDScript has handled.
    #[export]
    #[var(get, set = store_input_includes_handled)]
    input_includes_handled: bool,
    overrides: Vec<(StringName, Variant)>,
    /// From when it first enters the tree of a running game until it is freed.
    id: Option<HostId>,
    has_been_ready: bool,
    base: Base<Node>,
}

// Godot's setters are the `set_` methods, which hold no binding while handlers run.
#[expect(non_upper_case_globals, reason = "gdext looks a setter's registered name up by its Rust name")]
impl __godot_LunyBehaviour_Funcs {
    const store_luny_script: &str = "set_luny_script";
    const store_enabled: &str = "set_enabled";
    const store_order: &str = "set_order";
    const store_input_device: &str = "set_input_device";
    const store_input_pattern: &str = "set_input_pattern";
    const store_input_includes_handled: &str = "set_input_includes_handled";
}

impl LunyBehaviour {
    /// The running side of this node, from when it first enters the tree. `None` on other threads.
    pub fn handle(this: &Gd<Self>) -> Option<Behaviour> {
        Runtime::current()?.engine.hosts.behaviour(Self::id(this)?)
    }

    pub(crate) fn id(this: &Gd<Self>) -> Option<HostId> {
        Self::with(this, |node| node.id)
    }

    /// Always exclusive: a shared binding costs every node a table of threads.
    fn with<T>(this: &Gd<Self>, work: impl FnOnce(&mut Self) -> T) -> T {
        work(&mut this.clone().bind_mut())
    }

    fn receivers(this: Gd<Self>) -> Receivers {
        Receivers(vec![Holder::Child(this)])
    }

    fn replace_script(this: &Gd<Self>, luny_script: Option<Gd<LunyScript>>) {
        let replace = |node: &mut Self| {
            let former = node.luny_script.clone();
            node.store_luny_script(luny_script);
            former
        };
        let former = life::change(this, replace, life::tell_script);
        Self::follow_script_in_editor(this, former);
    }

    fn store_luny_script(&mut self, luny_script: Option<Gd<LunyScript>>) {
        self.luny_script = luny_script;
    }

    fn store_enabled(&mut self, enabled: bool) {
        self.enabled = enabled;
    }

    fn store_order(&mut self, order: i64) {
        self.order = order;
    }

    fn store_input_device(&mut self, input_device: i64) {
        self.input_device = input_device;
    }

    fn store_input_pattern(&mut self, input_pattern: GString) {
        self.input_pattern = input_pattern;
    }

    fn store_input_includes_handled(&mut self, includes_handled: bool) {
        self.input_includes_handled = includes_handled;
    }
}

#[godot_api]
impl LunyBehaviour {
    /// Emitted when the script runs `Event.Emit(event, value)`.
    #[signal]
    fn emitted(event: StringName, value: Variant);

    /// Emitted when a state machine changes state. `from` is empty when it enters its first state.
    #[signal]
    fn state_changed(machine: StringName, from: StringName, to: StringName);

    /// Emitted once, after Destroyed, however the behaviour ends.
    #[signal]
    fn destroyed();

    /// Returns `luny_script`.
    #[func]
    pub fn get_luny_script(&self) -> Option<Gd<LunyScript>> {
        self.luny_script.clone()
    }

    /// Sets `luny_script`.
    #[func(gd_self)]
    pub fn set_luny_script(this: Gd<Self>, luny_script: Option<Gd<LunyScript>>) {
        own::forward(&this, luny_script.as_ref());
        Self::replace_script(&this, luny_script);
    }

    /// Returns `enabled`.
    #[func]
    pub fn get_enabled(&self) -> bool {
        self.enabled
    }

    /// Sets `enabled`.
    #[func(gd_self)]
    pub fn set_enabled(this: Gd<Self>, enabled: bool) {
        life::change_setting(&this, Setting::Enabled, |node| node.store_enabled(enabled));
    }

    /// Returns `order`.
    #[func]
    pub fn get_order(&self) -> i64 {
        self.order
    }

    /// Sets `order`.
    #[func(gd_self)]
    pub fn set_order(this: Gd<Self>, order: i64) {
        life::change_setting(&this, Setting::Order, |node| node.store_order(order));
    }

    /// Returns `input_device`.
    #[func]
    pub fn get_input_device(&self) -> i64 {
        self.input_device
    }

    /// Sets `input_device`.
    #[func(gd_self)]
    pub fn set_input_device(this: Gd<Self>, input_device: i64) {
        life::change_setting(&this, Setting::InputDevice, |node| node.store_input_device(input_device));
    }

    /// Returns `input_pattern`.
    #[func]
    pub fn get_input_pattern(&self) -> GString {
        self.input_pattern.clone()
    }

    /// Sets `input_pattern`.
    #[func(gd_self)]
    pub fn set_input_pattern(this: Gd<Self>, input_pattern: GString) {
        life::change_setting(&this, Setting::InputPattern, |node| node.store_input_pattern(input_pattern));
    }

    /// Returns `input_includes_handled`.
    #[func]
    pub fn get_input_includes_handled(&self) -> bool {
        self.input_includes_handled
    }

    /// Sets `input_includes_handled`.
    #[func(gd_self)]
    pub fn set_input_includes_handled(this: Gd<Self>, includes_handled: bool) {
        life::change_setting(&this, Setting::InputIncludesHandled, |node| {
            node.store_input_includes_handled(includes_handled)
        });
    }

    /// Returns the script's variable `name`, or `null` if it is not set. A number is always a `float`.
    #[func(gd_self)]
    fn get_var(this: Gd<Self>, name: StringName) -> Variant {
        Self::receivers(this).get_var(&name)
    }

    /// Sets the script's variable `name`. Before the behaviour awakes, this overrides its first value.
    #[func(gd_self)]
    fn set_var(this: Gd<Self>, name: StringName, value: Variant) {
        Self::receivers(this).set_var(&name, &value);
    }

    /// Raises `On.Event(event)`, with `value` as `Event.Value`. An inactive behaviour hears nothing.
    #[func(gd_self)]
    fn send(this: Gd<Self>, event: StringName, #[opt(default = Payload::default())] value: Payload) {
        Self::receivers(this).send(&event, &value.0);
    }

    /// Calls the script's function `name` with the Array `arguments`, and returns its result.
    #[func(gd_self)]
    fn call_function(
        this: Gd<Self>,
        name: StringName,
        #[opt(default = Payload::default())] arguments: Payload,
    ) -> Variant {
        Self::receivers(this).call(&name, &arguments.0)
    }

    /// Starts the timer, coroutine or behaviour tree `name`, from zero.
    #[func(gd_self)]
    fn start_coroutine(this: Gd<Self>, name: StringName) {
        Self::receivers(this).control(&name, Control::Start);
    }

    /// Stops the timer, coroutine or behaviour tree `name`.
    #[func(gd_self)]
    fn stop_coroutine(this: Gd<Self>, name: StringName) {
        Self::receivers(this).control(&name, Control::Stop);
    }

    /// Pauses the timer, coroutine or behaviour tree `name`.
    #[func(gd_self)]
    fn pause_coroutine(this: Gd<Self>, name: StringName) {
        Self::receivers(this).control(&name, Control::Pause);
    }

    /// Lets the paused timer, coroutine or behaviour tree `name` go on.
    #[func(gd_self)]
    fn resume_coroutine(this: Gd<Self>, name: StringName) {
        Self::receivers(this).control(&name, Control::Resume);
    }

    /// Returns the innermost active state of the state machine `machine`, or `""` before Ready.
    #[func(gd_self)]
    fn get_state(this: Gd<Self>, machine: StringName) -> GString {
        Self::receivers(this).state(&machine)
    }

    /// Returns the variables, timers, tasks and states, in a form that survives `JSON.stringify` and
    /// `JSON.parse_string`.
    #[func(gd_self)]
    fn save_state(this: Gd<Self>) -> VarDictionary {
        Self::receivers(this).save_state()
    }

    /// Restores what `save_state` returned, without running Enter or Started again. The behaviour must have
    /// entered the tree. A damaged or newer state is reported and changes nothing.
    #[func(gd_self)]
    fn load_state(this: Gd<Self>, state: AnyDictionary) -> Error {
        Self::receivers(this).load_state(&state)
    }

    /// Called once, after the host's `_ready`, even if the behaviour is disabled.
    #[func(virtual, gd_self)]
    fn on_awake(_this: Gd<Self>) {}

    /// Called whenever the behaviour becomes active: awake, in the tree, `enabled`, and with a process mode
    /// other than Disabled.
    #[func(virtual, gd_self)]
    fn on_enabled(_this: Gd<Self>) {}

    /// Called once, just before the first Heartbeat or Update. Everything added with the host is awake.
    #[func(virtual, gd_self)]
    fn on_ready(_this: Gd<Self>) {}

    /// Called in every physics step, before nodes of default priority.
    #[func(virtual, gd_self)]
    fn on_heartbeat(_this: Gd<Self>, delta: f64) {
        _ = delta;
    }

    /// Called in every frame, before nodes of default priority.
    #[func(virtual, gd_self)]
    fn on_update(_this: Gd<Self>, delta: f64) {
        _ = delta;
    }

    /// Called in every frame after the `_process` of every node, and before drawing.
    #[func(virtual, gd_self)]
    fn on_late_update(_this: Gd<Self>, delta: f64) {
        _ = delta;
    }

    /// Called whenever the behaviour stops being active. Alternates with `_on_enabled`.
    #[func(virtual, gd_self)]
    fn on_disabled(_this: Gd<Self>) {}

    /// Called exactly once for every behaviour that awoke, however it ends, also when the game quits. The host
    /// may be out of the tree by then.
    #[func(virtual, gd_self)]
    fn on_destroyed(_this: Gd<Self>) {}
}
