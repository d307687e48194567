//! Turns a node's notifications into its behaviour's lifecycle.
//!
//! Binding a node costs two system calls, so what happens for every spawn works from the engine's table.

use godot::classes::node::ProcessMode;
use godot::classes::notify::NodeNotification;
use godot::init::is_main_thread;
use godot::prelude::*;
use luny_core::engine::{HostId, Lifecycle};
use luny_script::{Activity, Behaviour, Script, Setup};
use parking_lot::Mutex;

use super::{LunyBehaviour, awakening};
use crate::engine::handles::{self, id_of};
use crate::engine::values::from_variant;
use crate::engine::{self, GodotEngine};
use crate::runtime::Runtime;
use crate::script::{self, LunyScript};

type This = Gd<LunyBehaviour>;
type Errand = Box<dyn FnOnce(&Runtime) + Send>;

/// What other threads have left for the main one.
static ERRANDS: Mutex<Vec<Errand>> = Mutex::new(Vec::new());

/// Does what could not be done when it came up.
pub(crate) fn catch_up(runtime: &Runtime) {
    let errands = std::mem::take(&mut *ERRANDS.lock());
    errands.into_iter().for_each(|errand| errand(runtime));
    awakening::wake_stragglers(runtime);
}

/// Whether [`LunyBehaviour::notice`] could act on a notification, as far as that is known without the node.
pub(super) fn is_heeded(what: NodeNotification) -> bool {
    use NodeNotification as Note;
    match what {
        Note::PARENTED => Runtime::current().is_some_and(|runtime| runtime.engine.hosts.has_any_outside()),
        Note::POST_ENTER_TREE => {
            Runtime::current().is_some_and(|runtime| runtime.sleepers.has_returners.get())
        }
        Note::PAUSED | Note::UNPAUSED | Note::DISABLED | Note::ENABLED => true,
        other => matches!(other, Note::ENTER_TREE | Note::READY | Note::EXIT_TREE | Note::PREDELETE),
    }
}

/// A behaviour that the runner has, with its node.
pub(super) struct Attached<'a> {
    pub runtime: &'a Runtime,
    pub id: HostId,
    pub node: Gd<Node>,
    pub behaviour: Behaviour,
}

impl<'a> Attached<'a> {
    pub fn of(runtime: &'a Runtime, id: HostId) -> Option<Self> {
        let hosts = &runtime.engine.hosts;
        Some(Self { runtime, id, behaviour: hosts.behaviour(id)?, node: hosts.node(id)? })
    }

    fn engine(&self) -> &GodotEngine {
        &self.runtime.engine
    }

    fn adopt(&self) {
        let host = self.node.get_parent().as_ref().map(id_of);
        if self.engine().hosts.host(self.id) != host {
            self.engine().host_changed(self.id, host);
            self.behaviour.set_host(host);
        }
    }

    fn enter_again(&self) {
        self.adopt();
        self.engine().host_entered(self.id);
        // It may have been taken out of something that a script had destroyed.
        if !engine::will_be_freed(self.node.clone()) {
            self.behaviour.reprieve();
        }
    }

    fn exit(&self) {
        self.engine().host_exiting(self.id, || self.behaviour.set_activity(Activity::OutOfTree));
    }

    pub fn refresh_activity(&self) {
        self.set_activity(|| self.activity_by_mode());
    }

    /// Like [`refresh_activity`](Self::refresh_activity) but faster, for a node that has just entered the tree.
    pub fn start_activity(&self) {
        self.set_activity(
            || if self.node.can_process() { Activity::Stepping } else { self.activity_by_mode() },
        );
    }

    fn set_activity(&self, by_mode: impl FnOnce() -> Activity) {
        self.behaviour.set_activity(self.engine().hosts.hindrance(self.id).unwrap_or_else(by_mode));
    }

    /// `can_process` fails while a new process mode is on its way down the tree, and handlers run then.
    fn activity_by_mode(&self) -> Activity {
        let mut modes = engine::ancestry(self.node.clone()).map(|node| node.get_process_mode());
        match (modes.find(|mode| *mode != ProcessMode::INHERIT), self.engine().tree().is_paused()) {
            (Some(ProcessMode::DISABLED), _) => Activity::Disabled,
            (Some(ProcessMode::ALWAYS), _) | (Some(ProcessMode::WHEN_PAUSED), true) => Activity::Stepping,
            (Some(ProcessMode::WHEN_PAUSED), false) | (_, true) => Activity::Paused,
            (_, false) => Activity::Stepping,
        }
    }
}

impl LunyBehaviour {
    /// A new case must also be added to [`is_heeded`].
    pub(super) fn notice(&mut self, what: NodeNotification) {
        use NodeNotification as Note;
        if what == Note::ENTER_TREE && self.has_been_ready {
            Runtime::with(|runtime| runtime.sleepers.has_returners.set(true));
        }
        let reaction: fn(&Attached) = match what {
            Note::ENTER_TREE if self.id.is_none() => return Runtime::with(|runtime| self.attach(runtime)),
            Note::ENTER_TREE => |it| it.enter_again(),
            // A node that has been ready before gets no READY.
            Note::POST_ENTER_TREE if self.has_been_ready => awakening::arrive,
            Note::READY => awakening::arrive,
            Note::PAUSED | Note::UNPAUSED | Note::DISABLED | Note::ENABLED => |it| it.refresh_activity(),
            Note::EXIT_TREE => |it| it.exit(),
            Note::PARENTED => |it| it.adopt(),
            Note::PREDELETE if !is_main_thread() => return self.free_on_another_thread(),
            Note::PREDELETE => |it| it.engine().release_host(it.id),
            _ => return,
        };
        self.has_been_ready |= what == Note::READY;
        let Some(id) = self.id else { return };
        let Some(runtime) = Runtime::current() else {
            // A node in a thread group may set its process mode from its own thread.
            if matches!(what, Note::PAUSED | Note::UNPAUSED | Note::DISABLED | Note::ENABLED) {
                ERRANDS
                    .lock()
                    .push(Box::new(move |runtime| Attached::of(runtime, id).iter().for_each(reaction)));
            }
            return;
        };
        self.reentrant(&runtime, || Attached::of(&runtime, id).iter().for_each(reaction));
        if what == Note::PREDELETE {
            self.id = None;
        }
    }

    /// Runs `work` inside a notification so that it can use this node again.
    fn reentrant<T>(&mut self, runtime: &Runtime, work: impl FnOnce() -> T) -> T {
        let _reentry = self.base_mut();
        runtime.engine.closed(|| runtime.engine.notified(work))
    }

    fn attach(&mut self, runtime: &Runtime) {
        let (this, engine) = (self.to_gd(), &runtime.engine);
        let node = this.clone().upcast::<Node>();
        let Some(host) = node.get_parent().as_ref().map(id_of) else { return };
        let has_script = node.get_script().is_some();
        let id = engine.hosts.reserve(id_of(&node), host, self.enabled, has_script);
        engine.host_entered(id);

        let mut setup = Setup::new(id, id_of(&node));
        (setup.host, setup.order, setup.input_device) = (Some(host), self.order, self.input_device);
        setup.input_pattern = self.input_pattern.chars().iter().collect();
        let convert = |(name, value): &(StringName, Variant)| (name.to_string().into(), from_variant(value));
        setup.overrides = self.overrides.iter().map(convert).collect();
        // The signal `destroyed` needs that hook, whatever a subclass defines.
        let is_wanted = |event: &Lifecycle| {
            *event == Lifecycle::Destroyed || has_script && node.has_method(engine.hosts.hook_name(*event))
        };
        setup.hooks = Lifecycle::ALL.into_iter().filter(is_wanted).collect();

        let script = self.luny_script.clone();
        let behaviour = self.reentrant(runtime, || {
            setup.script = program_of(runtime, &this, script);
            runtime.runner.attach(setup)
        });
        self.id = behaviour.is_some().then_some(id);
        match behaviour {
            Some(behaviour) => engine.hosts.fill(id, behaviour),
            None => engine.release_host(id),
        }
    }

    /// Godot refuses to free a node on another thread while it is in the tree.
    fn free_on_another_thread(&mut self) {
        if let Some(id) = self.id.filter(|_| !self.base().is_inside_tree()) {
            self.id = None;
            ERRANDS.lock().push(Box::new(move |runtime| runtime.engine.release_host(id)));
        }
    }
}

/// Stores a property, and tells the running side if there is one. From another thread that waits for a phase.
pub(super) fn change<T>(
    this: &This,
    store: impl FnOnce(&mut LunyBehaviour) -> T,
    tell: impl FnOnce(&This, &Attached) + Send + 'static,
) -> T {
    let (stored, is_attached) = LunyBehaviour::with(this, |node| (store(node), node.id.is_some()));
    let node = id_of(this);
    let errand = move |runtime: &Runtime| {
        let Some(this) = handles::get(node) else { return };
        if let Some(attached) = LunyBehaviour::id(&this).and_then(|id| Attached::of(runtime, id)) {
            runtime.engine.closed(|| tell(&this, &attached));
        }
    };
    match (is_attached, is_main_thread()) {
        (true, true) => Runtime::with(errand),
        (true, false) => ERRANDS.lock().push(Box::new(errand)),
        (false, _) => {}
    }
    stored
}

pub(super) fn tell_enabled(this: &This, attached: &Attached) {
    attached.engine().hosts.set_enabled(attached.id, LunyBehaviour::with(this, |node| node.enabled));
    attached.refresh_activity();
}

pub(super) fn tell_order(this: &This, attached: &Attached) {
    attached.behaviour.set_order(LunyBehaviour::with(this, |node| node.order));
}

pub(super) fn tell_input(this: &This, attached: &Attached) {
    let (device, pattern) =
        LunyBehaviour::with(this, |node| (node.input_device, node.input_pattern.to_string()));
    attached.behaviour.set_input(device, &pattern);
}

pub(super) fn tell_script(this: &This, attached: &Attached) {
    let script = LunyBehaviour::with(this, |node| node.luny_script.clone());
    attached.behaviour.set_script(program_of(attached.runtime, this, script));
}

fn program_of(runtime: &Runtime, this: &This, script: Option<Gd<LunyScript>>) -> Option<Script> {
    let Some(script) = script else { return super::classes::script_of(this) };
    let program = LunyScript::program_to_run(&script);
    // The runner must know what an edited program replaces before it first sees that program.
    script::apply_edits(&runtime.runner);
    Some(program)
}
