//! The running game: its modules, its engine, and the way of a frame.

mod attached;
pub(crate) mod awakening;
mod games;
mod input_feed;
pub(crate) mod mailbox;
pub(crate) mod rewind;
mod scenes;

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;
use std::sync::{LazyLock, OnceLock};
use std::time::Instant;

pub(crate) use attached::Attached;
use godot::classes::{Engine, Input};
use godot::init::is_main_thread;
use godot::prelude::*;
use luny_core::ObjectId;
use luny_core::engine::Lifecycle;
use luny_core::input::{Beat, InputService};
use luny_core::module::{AppEvent, Dispatcher, Module, registered_modules};
use luny_script::{Behaviour, GameEvent, ScriptRunner};

use crate::engine::{BehaviourNodes, GodotEngine, announcements};
use crate::{module, script};

thread_local! {
    static CURRENT: RefCell<Option<Rc<Runtime>>> = const { RefCell::new(None) };
    static HAS_STARTED: Cell<bool> = const { Cell::new(false) };
    static RUNNER: RefCell<OnceCell<Rc<ScriptRunner>>> = const { RefCell::new(OnceCell::new()) };
}

/// Gives a new runner the debugger, which belongs to the language above.
pub(crate) static ATTACH_DEBUGGER: OnceLock<fn(&ScriptRunner)> = OnceLock::new();

/// The runner, on the main thread. It is there before the game starts, so that an `_init` can set globals.
pub(crate) fn runner() -> Option<Rc<ScriptRunner>> {
    let create = || {
        let runner = ScriptRunner::new();
        // As with Godot's own generator, every run differs unless the game sets a seed.
        runner.set_seed(godot::global::randi().cast_unsigned());
        runner.set_clock(nanoseconds);
        ATTACH_DEBUGGER.get().inspect(|attach| attach(&runner));
        runner
    };
    is_main_thread().then(|| RUNNER.with_borrow(|runner| runner.get_or_init(create).clone()))
}

/// Reports a call from another thread, and returns whether this is the main one.
pub(crate) fn check_thread(method: &str) -> bool {
    let is_main = is_main_thread();
    if !is_main {
        godot_error!("{method} works only on the main thread; use {method}.call_deferred()");
    }
    is_main
}

/// A clock that never goes back.
pub(crate) fn nanoseconds() -> u64 {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed().as_nanos() as u64
}

/// Drops everything that holds one of Godot's values, while Godot can still take them back.
pub(crate) fn release() {
    Runtime::with(Runtime::quit);
    drop(RUNNER.take());
}

/// Everything that lives from just before the first scene enters the tree until the root leaves it.
pub(crate) struct Runtime {
    pub(crate) engine: Rc<GodotEngine>,
    pub(crate) runner: Rc<ScriptRunner>,
    pub(crate) input: Rc<InputService>,
    pub(crate) dispatcher: Rc<Dispatcher>,
    sleepers: awakening::Sleepers,
    scenes: scenes::Scenes,
    games: games::Games,
    feed: input_feed::InputFeed,
    late_update: Callable,
    /// The delta of the latest frame.
    delta: Cell<f64>,
    /// From a resume until the end of its first frame: the physics steps that this frame has had.
    steps_since_resume: Cell<Option<u32>>,
}

impl Runtime {
    /// `None` in the editor, on other threads, and before and after the game.
    pub(crate) fn current() -> Option<Rc<Self>> {
        CURRENT.with_borrow(Clone::clone)
    }

    /// Runs `work` if there is a [`current`](Self::current) game.
    pub(crate) fn with(work: impl FnOnce(&Self)) {
        if let Some(runtime) = Self::current() {
            work(&runtime);
        }
    }

    /// Starts the game, unless a node of the first scene has needed it earlier. `install_adapter` gives it its frames.
    pub(crate) fn start(behaviour_nodes: &'static dyn BehaviourNodes, install_adapter: fn(&Self)) {
        if HAS_STARTED.get() {
            return Self::with(install_adapter);
        }
        let tree =
            Engine::singleton().get_main_loop().and_then(|main_loop| main_loop.try_cast::<SceneTree>().ok());
        let (Some(tree), Some(runner)) = (tree, runner()) else { return };
        let Some(root) = tree.get_root() else { return };
        HAS_STARTED.set(true);
        let input = Rc::new(InputService::default());
        let mut modules: Vec<Rc<dyn Module>> = vec![runner.clone(), input.clone()];
        modules.extend(registered_modules());
        modules.extend(module::discover());
        let runtime = Rc::new(Self {
            engine: GodotEngine::open(tree, root.upcast(), behaviour_nodes),
            runner,
            input,
            dispatcher: Dispatcher::new(modules),
            sleepers: Default::default(),
            scenes: Default::default(),
            games: Default::default(),
            feed: Default::default(),
            late_update: relay("Luny's LateUpdate", |runtime, _| runtime.late_update()),
            delta: Cell::new(0.0),
            steps_since_resume: Cell::new(None),
        });
        runtime.engine.built_ins.runner.replace(Rc::downgrade(&runtime.runner));
        runtime
            .engine
            .games
            .requests
            .try_load
            .replace(Some(relay("Luny's load", |runtime, _| runtime.try_load())));
        CURRENT.set(Some(runtime.clone()));
        install_adapter(&runtime);
        runtime.listen();
        if let Err(error) = runtime.dispatcher.start(runtime.engine.clone()) {
            tracing::error!("{error}");
        }
    }

    /// The running side of a `LunyBehaviour`, or of a node's own script.
    pub(crate) fn behaviour_at(&self, node: ObjectId) -> Option<Behaviour> {
        self.engine.hosts.behaviour(self.engine.hosts.id_of(node)?)
    }

    fn listen(&self) {
        let mut root = self.engine.root();
        let mut listen =
            |signal: &'static str, work: fn(&Self, &[&Variant])| root.connect(signal, &relay(signal, work));
        listen("child_entered_tree", |runtime, arguments| runtime.root_child_entered(&arguments[0].to()));
        listen("child_exiting_tree", |runtime, arguments| runtime.root_child_exiting(&arguments[0].to()));
        listen("child_order_changed", |runtime, _| runtime.root_children_changed());
        // Unlike `_input`, this also gets the events that a node or a dialog takes.
        listen("window_input", |runtime, arguments| {
            let event = arguments[0].to();
            runtime.engine.mouse.take(&event);
            runtime.feed.take(runtime, &event);
        });
        // Every node has left the tree by then, and none has been freed.
        listen("tree_exiting", |runtime, _| runtime.quit());
        // Linked to the root, so that the connection does not outlive the game.
        let on_gamepad = root.linked_callable("joy_connection_changed", |arguments| {
            let (pad, is_connected) = (arguments[0].try_to().unwrap_or(u32::MAX), arguments[1].booleanize());
            Self::with(|runtime| runtime.gamepad_changed(pad, is_connected));
        });
        Input::singleton().connect("joy_connection_changed", &on_gamepad);
    }

    fn gamepad_changed(&self, pad: u32, is_connected: bool) {
        if !is_connected {
            self.feed.unplug(&self.input, pad);
        }
        self.raise(if is_connected {
            GameEvent::GamepadConnects(pad)
        } else {
            GameEvent::GamepadDisconnects(pad)
        });
    }

    fn raise(&self, event: GameEvent) {
        self.engine.closed(|| self.engine.notified(|| self.runner.raise(event)));
    }

    /// Does what could not be done when it came up.
    fn catch_up(&self) {
        mailbox::deliver(self);
        awakening::wake_stragglers(self);
    }

    /// Catches up with what has happened since the last phase, and runs the next.
    fn phase(&self, work: impl FnOnce()) {
        if !self.dispatcher.is_running() || self.games.is_held.get() {
            return;
        }
        self.engine.opened(|| {
            self.catch_up();
            script::apply_edits(&self.runner);
            self.engine.flush_changes();
            self.notice_scene();
            self.engine.review();
            work();
        });
    }

    pub(crate) fn heartbeat(&self, delta: f64) {
        // Godot makes up for the time asleep with a burst of steps.
        let earlier_steps = self.steps_since_resume.get();
        self.steps_since_resume.set(earlier_steps.map(|steps| steps + 1));
        self.games.progress.set(games::Progress::Stepped);
        if earlier_steps.is_none_or(|steps| steps == 0) && !self.games.skips_steps.get() {
            self.phase(|| {
                self.feed.poll(&self.input, Beat::Step);
                self.engine.mouse.motion.begin(Beat::Step);
                self.engine.with_physics(Lifecycle::Heartbeat, delta, || self.dispatcher.heartbeat(delta));
            });
        }
    }

    pub(crate) fn update(&self, delta: f64) {
        let delta =
            if self.steps_since_resume.take().is_some() { delta.min(self.delta.get()) } else { delta };
        self.delta.set(delta);
        self.games.progress.set(games::Progress::Updated);
        self.games.skips_steps.set(false);
        // A deferred call follows every node's `_process`; no priority can promise that.
        self.late_update.call_deferred(&[]);
        script::watch_files();
        self.phase(|| {
            self.feed.poll(&self.input, Beat::Frame);
            self.engine.mouse.motion.begin(Beat::Frame);
            self.engine.with_physics(Lifecycle::Update, delta, || self.dispatcher.update(delta));
        });
    }

    fn late_update(&self) {
        let delta = self.delta.get();
        self.games.progress.set(games::Progress::Start);
        self.phase(|| {
            self.engine.with_physics(Lifecycle::LateUpdate, delta, || self.dispatcher.late_update(delta));
            self.engine.closed(|| announcements::emit("late_update", vslice![delta]));
            self.engine.update_camera(delta);
        });
        self.allow_load();
    }

    pub(crate) fn notify(&self, event: AppEvent) {
        if event == AppEvent::Resumed {
            self.steps_since_resume.set(Some(0));
        }
        self.engine.closed(|| self.engine.notified(|| self.dispatcher.notify(event)));
    }

    fn quit(&self) {
        self.engine.spawning.game_quits();
        self.catch_up();
        self.raise(GameEvent::Quits);
        self.engine.closed(|| {
            self.engine.notified(|| self.runner.destroy_all());
            self.dispatcher.shutdown();
        });
        CURRENT.take();
        self.engine.close();
    }
}

/// A callable for the main thread that does nothing once the game has ended.
fn relay(name: &'static str, work: fn(&Runtime, &[&Variant])) -> Callable {
    Callable::from_fn(name, move |arguments| Runtime::with(|runtime| work(runtime, arguments)))
}
