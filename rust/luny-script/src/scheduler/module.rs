use std::cell::{Cell, RefCell};
use std::rc::Rc;

use luny_core::Value;
use luny_core::engine::Lifecycle;
use luny_core::input::InputService;
use luny_core::module::{AppEvent, Context, Dependencies, Dependency, Module, ModuleInfo, ModuleResult};

use super::{Behaviour, Setup};
use crate::compile::Script;
use crate::snapshot::{self, StateError};
use crate::state::{Debugger, Game, GameEvent, Globals, Instance, Message};

/// The module `luny.script`, which steps every behaviour.
pub struct ScriptRunner {
    globals: Rc<Globals>,
    input: RefCell<Option<Rc<InputService>>>,
    game: RefCell<Option<Rc<Game>>>,
    optimises: bool,
    clock: Cell<Option<fn() -> u64>>,
    debugger: RefCell<Option<Rc<dyn Debugger>>>,
}

impl ScriptRunner {
    /// Its module id.
    pub const ID: &'static str = "luny.script";

    /// A runner for a dispatcher that also has an [`InputService`]. Its generator starts from the seed 0.
    pub fn new() -> Rc<Self> {
        Self::create(true)
    }

    /// A runner that folds, specialises and skips nothing, for testing that those change no result.
    #[doc(hidden)]
    pub fn unoptimised() -> Rc<Self> {
        Self::create(false)
    }

    fn create(optimises: bool) -> Rc<Self> {
        Rc::new(Self {
            globals: Rc::default(),
            input: RefCell::default(),
            game: RefCell::default(),
            optimises,
            clock: Cell::new(None),
            debugger: RefCell::default(),
        })
    }

    /// Gives it a clock in nanoseconds, before it starts. With one, a loop that has no known end is also cut off
    /// by the time it takes.
    pub fn set_clock(&self, clock: fn() -> u64) {
        self.clock.set(Some(clock));
    }

    /// Attaches a debugger, before it starts. Only then are scripts linked with their lines and locals.
    pub fn set_debugger(&self, debugger: Rc<dyn Debugger>) {
        self.debugger.replace(Some(debugger));
    }

    /// Tells it that the debugger's breakpoints have changed, or that the game is stopped and a step may follow.
    pub fn refresh_debugger(&self) {
        self.with(|game| {
            game.debugging.iter().for_each(|debugging| {
                debugging.has_stopped.set(true);
                debugging.refresh();
            })
        });
    }

    pub(super) fn with<T>(&self, work: impl FnOnce(&Game) -> T) -> Option<T> {
        let game = self.game.borrow().clone()?;
        game.contain(|| work(&game))
    }

    /// Makes a behaviour that has its variables but runs nothing until it awakes. `None` unless the module runs.
    pub fn attach(&self, setup: Setup) -> Option<Behaviour> {
        self.with(|game| {
            let behaviour = Behaviour::attach(game, setup);
            behaviour.instance().program.offer_first_values();
            behaviour
        })
    }

    /// A global, or null.
    pub fn global(&self, name: &str) -> Value {
        self.globals.get(name)
    }

    /// Sets a global.
    pub fn set_global(&self, name: &str, value: Value) {
        let global = self.globals.cell(name);
        let game = self.game.borrow().clone();
        match game {
            Some(game) => game.assign(None, &global, value, false),
            None => global.set(value),
        }
    }

    /// Raises `On.Event` in every active behaviour.
    pub fn broadcast(&self, event: &str, value: Value) {
        let refusal = self.with(|game| game.broadcast(&Message { event: event.into(), value, sender: None }));
        if let Some(fault) = refusal.and_then(Result::err).and_then(luny_ir::Fault::into_message) {
            tracing::error!("broadcast of \"{event}\": {}", fault.1);
        }
    }

    /// Restarts the random generator.
    pub fn set_seed(&self, seed: u64) {
        self.globals.seed.set(seed);
    }

    /// An index among `count` items, drawn from the seeded generator. `None` if there are none.
    pub fn random_index(&self, count: usize) -> Option<usize> {
        let mut generator = fastrand::Rng::with_seed(self.globals.seed.get());
        let index = (count > 0).then(|| generator.u64(..count as u64) as usize);
        self.globals.seed.set(generator.get_seed());
        index
    }

    /// The globals, the game's clock and the random generator, in a form that survives being written as JSON text.
    pub fn save_globals(&self) -> serde_json::Value {
        self.with(snapshot::save_globals).unwrap_or_default()
    }

    /// Restores what [`save_globals`](Self::save_globals) gave. An error changes nothing.
    pub fn load_globals(&self, state: &serde_json::Value) -> Result<(), StateError> {
        let loaded = self.with(|game| snapshot::load_globals(game, state));
        loaded.unwrap_or_else(|| Err(StateError::Damaged("Luny is not running".to_owned())))
    }

    /// Tells the scripts about something that happened to the game.
    pub fn raise(&self, event: GameEvent) {
        self.with(|game| game.raise(event));
    }

    /// A live edit: before the next phase, every instance of `old` goes on under `new` and keeps its state by name.
    /// If `new` has errors they are reported, and it stands for the old program until it is replaced in turn.
    pub fn replace_script(&self, old: &Script, new: &Script) {
        self.with(|game| game.replace_script(old, new));
    }

    /// Destroys every behaviour that is awake, in running order.
    pub fn destroy_all(&self) {
        /// Each Destroyed may awake another behaviour, which must not keep the game from ending.
        const MOST_ROUNDS: usize = 64;
        for _ in 0..MOST_ROUNDS {
            self.behaviours().iter().for_each(Behaviour::destroy);
        }
    }

    /// Every behaviour that is awake, in running order.
    pub fn behaviours(&self) -> Vec<Behaviour> {
        self.with(|game| handles(&game.instances())).unwrap_or_default()
    }
}

fn handles(instances: &[Rc<Instance>]) -> Vec<Behaviour> {
    instances.iter().filter_map(|instance| instance.handle.upgrade()).map(Behaviour).collect()
}

impl Module for ScriptRunner {
    fn info(&self) -> ModuleInfo {
        ModuleInfo::built_in(Self::ID)
            .name("Scripts")
            .description("Steps every behaviour.")
            .depends_on(Dependency::hard(InputService::ID))
    }

    fn receive_dependencies(&self, dependencies: &Dependencies) {
        self.input.replace(dependencies.get());
    }

    fn initialize(&self, context: &Context) -> ModuleResult {
        let input = self.input.take().ok_or("the module luny.input is not Luny's input service")?;
        self.game.replace(Some(Game::new(
            context,
            input,
            self.globals.clone(),
            self.optimises,
            self.clock.get(),
            self.debugger.borrow().clone(),
        )));
        Ok(())
    }

    fn shutdown(&self) {
        self.destroy_all();
        self.with(|game| game.instances().iter().for_each(|instance| game.release(instance)));
        self.game.take();
        self.globals.release();
    }

    fn heartbeat(&self, delta: f64) {
        self.with(|game| game.run_phase(Lifecycle::Heartbeat, delta));
    }

    fn update(&self, delta: f64) {
        self.with(|game| game.run_phase(Lifecycle::Update, delta));
    }

    fn late_update(&self, delta: f64) {
        self.with(|game| game.run_phase(Lifecycle::LateUpdate, delta));
    }

    fn notify(&self, event: AppEvent) {
        match event {
            AppEvent::Suspended => self.raise(GameEvent::Suspends),
            AppEvent::Resumed => self.raise(GameEvent::Resumes),
            _ => {}
        }
    }
}
