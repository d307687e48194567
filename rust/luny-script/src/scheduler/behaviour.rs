//! The engine's handle to one behaviour.

use std::cell::RefCell;
use std::rc::Rc;

use luny_core::engine::{HostId, Lifecycle};
use luny_core::{ObjectId, Text, Value};

use super::programs::no_script;
use crate::compile::Script;
use crate::snapshot::{self, StateError};
use crate::state::{Activity, Control, Family, Flags, Game, Handle, Instance, Message, Notice};

/// What the engine knows about a behaviour when it attaches it.
#[derive(Clone)]
pub struct Setup {
    /// The engine's index for it.
    pub id: HostId,
    /// The behaviour's own node. For a node's own script it is the host.
    pub node: ObjectId,
    /// Its host.
    pub host: Option<ObjectId>,
    /// Its script, if it has one.
    pub script: Option<Script>,
    /// Lower runs first.
    pub order: i64,
    /// -1 for any device, -2 for keyboard and mouse, 0 and up for a gamepad.
    pub input_device: i64,
    /// Renames its input actions.
    pub input_pattern: String,
    /// Variables that replace the script's first values.
    pub overrides: Vec<(Text, Value)>,
    /// The events for which [`call_hook`](luny_core::engine::Behaviours::call_hook) is called.
    pub hooks: Vec<Lifecycle>,
}

impl Setup {
    /// A behaviour with no host and no script.
    pub fn new(id: HostId, node: ObjectId) -> Self {
        Self {
            id,
            node,
            host: None,
            script: None,
            order: 0,
            input_device: -1,
            input_pattern: String::new(),
            overrides: Vec::new(),
            hooks: Vec::new(),
        }
    }
}

/// One behaviour. Every method may be called at any moment, from inside its own handlers too, and may run handlers.
#[derive(Clone)]
pub struct Behaviour(pub(super) Rc<Handle>);

const ENDED: &str = "the game has ended";

impl Behaviour {
    pub(super) fn attach(game: &Game, setup: Setup) -> Self {
        let program = game.program(setup.script.as_ref());
        let behaviour = Self(Rc::new_cyclic(|handle| Handle {
            game: game.this.clone(),
            instance: RefCell::new(game.new_instance(program, setup.id, setup.node, handle.clone())),
        }));
        let instance = behaviour.instance();
        instance.order.set(setup.order);
        game.bind_input(&instance, setup.input_device, &setup.input_pattern);
        game.set_host(&instance, setup.host);
        behaviour.set_hooks(&setup.hooks);
        for (name, value) in setup.overrides {
            // All instances of a scene get the same array from it, and each needs a list of its own.
            let own = instance.program.variables.get(&name).filter(|own| own.is_exported);
            let is_collection = own.and_then(|own| own.first.as_ref()).is_some_and(Value::is_collection);
            let value = if is_collection { value.adopted().unwrap_or(value) } else { value };
            // An override outlives its variable becoming a constant, and is then ignored.
            instance.set_variable(&name, value).ok();
        }
        behaviour
    }

    pub(super) fn instance(&self) -> Rc<Instance> {
        self.0.instance.borrow().clone()
    }

    pub(super) fn with<T>(&self, work: impl FnOnce(&Game, &Rc<Instance>) -> T) -> Option<T> {
        let game = self.0.game.upgrade()?;
        game.contain(|| work(&game, &self.instance()))
    }

    /// Gives the globals that are unset its first values again, since a scene has begun after it was attached.
    pub fn offer_first_values(&self) {
        self.with(|_, instance| instance.program.offer_first_values());
    }

    /// Runs Awake, and Enabled if it is active. Later calls do nothing.
    pub fn awake(&self) {
        self.with(|game, instance| (!instance.has(Flags::AWAKE)).then(|| game.follow_edit(instance)));
        self.with(Game::awake);
    }

    /// Tells it what the engine lets it do now. It starts as [`Activity::OutOfTree`].
    pub fn set_activity(&self, activity: Activity) {
        self.with(|game, instance| game.set_activity(instance, activity));
    }

    /// It is part of a spawn that waits to enter the tree. The events that it is sent are kept until it has awoken.
    pub fn expect_entry(&self) {
        self.with(|game, instance| game.expect(instance));
    }

    /// Whether it keeps events since [`expect_entry`](Self::expect_entry).
    pub fn is_expected(&self) -> bool {
        self.instance().is_expected()
    }

    /// Its host will be freed soon, so it is inactive from now on.
    pub fn doom(&self) {
        self.with(|game, instance| {
            instance.set(Flags::DOOMED, true);
            game.refresh(instance);
        });
    }

    /// Undoes [`doom`](Self::doom) while it is out of the tree: it has been taken out of what is being freed.
    pub fn reprieve(&self) {
        self.instance().set(Flags::DOOMED, false);
    }

    /// Runs Disabled and Destroyed at once, if it awoke. Its `HostId` is free afterwards. Later calls do nothing.
    pub fn destroy(&self) {
        self.with(Game::destroy);
    }

    /// Gives it another host, or none.
    pub fn set_host(&self, host: Option<ObjectId>) {
        self.with(|game, instance| (!instance.has(Flags::RELEASED)).then(|| game.set_host(instance, host)));
    }

    /// Changes its `order`, from the next Heartbeat or Update.
    pub fn set_order(&self, order: i64) {
        self.with(|game, instance| {
            if instance.order.replace(order) != order && instance.has(Flags::AWAKE) {
                game.pending.reordered.borrow_mut().push(Rc::downgrade(instance));
            }
        });
    }

    /// Changes its `input_device` and `input_pattern`.
    pub fn set_input(&self, device: i64, pattern: &str) {
        self.with(|game, instance| {
            game.bind_input(instance, device, pattern);
            instance.wake();
        });
    }

    fn set_hooks(&self, hooks: &[Lifecycle]) {
        let instance = self.instance();
        instance.hooks.set(hooks.iter().fold(0, |bits, event| bits | 1 << *event as u8));
        let is_phase = |event: &Lifecycle| {
            matches!(event, Lifecycle::Heartbeat | Lifecycle::Update | Lifecycle::LateUpdate)
        };
        instance.set(Flags::HOOKED, hooks.iter().any(is_phase));
        instance.publish();
    }

    /// Gives it another script. The old one gets Disabled and Destroyed, and the new one starts afresh with the
    /// variables that were set from outside.
    pub fn set_script(&self, script: Option<Script>) {
        self.with(|game, instance| {
            let program = game.program(script.as_ref());
            if !Rc::ptr_eq(&program, &instance.program.latest()) {
                game.deliver_from_outside(instance, Notice::SetProgram(program));
            }
        });
    }

    /// The script whose program it runs.
    pub fn script(&self) -> Script {
        self.with(|game, instance| game.script_of(&instance.program)).flatten().unwrap_or_else(no_script)
    }

    /// The behaviour's own node.
    pub fn node(&self) -> ObjectId {
        self.instance().node
    }

    /// Its host.
    pub fn host(&self) -> Option<ObjectId> {
        self.instance().host.get()
    }

    /// Whether Awake has begun.
    pub fn is_awake(&self) -> bool {
        self.instance().has(Flags::AWAKE)
    }

    /// Whether it is awake, in the tree and enabled.
    pub fn is_active(&self) -> bool {
        self.instance().has(Flags::ACTIVE)
    }

    /// A variable, or null.
    pub fn variable(&self, name: &str) -> Value {
        self.instance().variable(name).unwrap_or_default()
    }

    /// Whether the script has a variable of that name, or one has been set from outside.
    pub fn has_variable(&self, name: &str) -> bool {
        self.instance().variable(name).is_some()
    }

    /// Whether the script has a function of that name.
    pub fn has_function(&self, name: &str) -> bool {
        self.instance().function(name).is_some()
    }

    /// Sets a variable, which the script need not mention. Before Awake this overrides its first value.
    pub fn set_variable(&self, name: &str, value: Value) -> Result<(), String> {
        self.instance().set_variable(name, value)
    }

    /// Raises `On.Event`, if it is active.
    pub fn send(&self, event: &str, value: Value) {
        let message = Message { event: event.into(), value, sender: None };
        self.with(|game, instance| {
            if instance.has(Flags::ACTIVE) {
                game.deliver_from_outside(instance, Notice::Event(message));
            } else {
                game.keep_event(instance, &message);
            }
        });
    }

    fn control_in(&self, family: Family, name: &str, control: Control) -> Result<(), String> {
        let controlled = self.with(|game, instance| {
            let routine = instance.program.find_routine(family, name)?;
            game.session(instance, |run| {
                run.guard(routine.code(run).site, || routine.control(run, control)).ok()
            });
            Ok(())
        });
        controlled.unwrap_or_else(|| Err(ENDED.to_owned()))
    }

    /// Controls the timer, coroutine or behaviour tree of that name.
    pub fn control(&self, name: &str, control: Control) -> Result<(), String> {
        self.control_in(Family::Coroutine, name, control)
    }

    /// The innermost active state of a machine. Empty before it has entered one.
    pub fn state(&self, machine: &str) -> Result<String, String> {
        let state = self.with(|game, instance| {
            let routine = instance.program.find_routine(Family::Machine, machine)?;
            let states = game.with_run(instance, |run| routine.code(run).body.active_states(run));
            Ok(states.last().map(Text::to_string).unwrap_or_default())
        });
        state.unwrap_or_else(|| Err(ENDED.to_owned()))
    }

    /// All its running state, in a form that survives being written as JSON text.
    pub fn save_state(&self) -> serde_json::Value {
        self.with(|game, instance| game.with_run(instance, snapshot::save)).unwrap_or_default()
    }

    /// Replaces its running state and fires no handler for that. In the middle of one of its handlers this happens
    /// when that ends, and before Awake right after Awake. An error changes nothing.
    pub fn load_state(&self, state: &serde_json::Value) -> Result<(), StateError> {
        let loaded = self.with(|game, instance| {
            game.with_run(instance, |run| snapshot::read(run, state))?;
            if instance.has(Flags::AWAKE) {
                game.deliver_from_outside(instance, Notice::Load(state.clone().into()));
            } else {
                instance.rare().state_to_load.replace(Some(state.clone()));
            }
            Ok(())
        });
        loaded.unwrap_or_else(|| Err(StateError::Damaged(ENDED.to_owned())))
    }

    /// Starts the `Test` of that name.
    pub fn start_test(&self, name: &str) -> Result<(), String> {
        self.instance().rare().test_outcome.take();
        self.control_in(Family::Test, name, Control::Start)
    }

    /// How the test ended, once it has.
    pub fn test_outcome(&self) -> Option<Result<(), String>> {
        self.instance().rare.get()?.test_outcome.borrow().clone()
    }
}
