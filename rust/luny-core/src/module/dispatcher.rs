use std::cell::Cell;
use std::rc::Rc;

use super::order::{self, Refusal};
use super::{AppEvent, Context, Dependencies, Module, ModuleInfo, ModuleResult, ModuleState, downcast};
use crate::engine::Engine;
use crate::{panics, suggest};

/// Why start-up was aborted or a request about a module was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ModuleError(String);

struct Entry {
    module: Rc<dyn Module>,
    info: ModuleInfo,
    /// Why there is no real `info`.
    info_panic: Option<String>,
    state: Cell<ModuleState>,
    needs_shutdown: Cell<bool>,
}

impl Entry {
    fn new(module: Rc<dyn Module>) -> Self {
        let info = panics::catch(|| module.info());
        Self {
            info_panic: info.clone().err(),
            info: info.unwrap_or_else(|_| ModuleInfo::new("unnamed")),
            module,
            state: Cell::new(ModuleState::Discovered),
            needs_shutdown: Cell::new(false),
        }
    }

    fn attempt(&self, step: &str, work: impl FnOnce(&dyn Module) -> ModuleResult) -> Result<(), String> {
        match panics::catch(|| work(self.module.as_ref())) {
            Ok(Ok(())) => Ok(()),
            Ok(Err(error)) => Err(format!("module \"{}\" failed in {step}: {error}", self.info.id)),
            Err(panic) => Err(format!("module \"{}\" panicked in {step}: {panic}", self.info.id)),
        }
    }

    /// Runs a step after start-up, where a panic stops this module alone.
    fn run(&self, step: &str, work: impl FnOnce(&dyn Module)) {
        if let Err(panic) = panics::catch(|| work(self.module.as_ref())) {
            self.state.set(ModuleState::Error);
            tracing::error!("module \"{}\" panicked in {step} and is stopped: {panic}", self.info.id);
        }
    }
}

/// Starts the modules in order, steps them, and shuts them down in reverse.
pub struct Dispatcher {
    entries: Vec<Entry>,
    /// What the graph of modules was refused for, until start-up reports it.
    refusal: Cell<Option<Refusal>>,
    has_begun: Cell<bool>,
    is_running: Cell<bool>,
    /// `Some` during start-up, which a shutdown only asks to abort: a module is in the middle of a step.
    may_go_on: Cell<Option<bool>>,
}

impl Dispatcher {
    /// Takes the modules of a game, in any order.
    pub fn new(modules: Vec<Rc<dyn Module>>) -> Rc<Self> {
        let mut entries: Vec<Entry> = modules.into_iter().map(Entry::new).collect();
        // Discovery order is arbitrary, and messages must not be.
        entries.sort_by(|a, b| (&a.info.id, &a.info.name).cmp(&(&b.info.id, &b.info.name)));
        let sorted = order::sort(&entries.iter().map(|entry| &entry.info).collect::<Vec<_>>());
        if let Ok(order) = &sorted {
            let mut unplaced: Vec<Option<Entry>> = entries.into_iter().map(Some).collect();
            entries = order.iter().filter_map(|&index| unplaced[index].take()).collect();
        }
        let refusal = Cell::new(sorted.err());
        let (has_begun, is_running, may_go_on) = Default::default();
        Rc::new(Self { entries, refusal, has_begun, is_running, may_go_on })
    }

    /// Validates, initializes, starts and enables every module. A failure undoes all of it.
    pub fn start(self: &Rc<Self>, engine: Rc<dyn Engine>) -> Result<(), ModuleError> {
        if self.has_begun.replace(true) {
            return Err(ModuleError("modules start only once".to_owned()));
        }
        self.may_go_on.set(Some(true));
        let outcome = self.bring_up(&Context { engine, dispatcher: Rc::downgrade(self) });
        self.may_go_on.set(None);
        let Err(refusal) = outcome else { return Ok(()) };
        let failed = order::with_dependents(&self.infos(), refusal.culprits);
        self.shutdown();
        for index in failed {
            self.entries[index].state.set(ModuleState::Error);
        }
        Err(ModuleError(format!(
            "{}. Start-up is aborted, and the game runs on without Luny.",
            refusal.message
        )))
    }

    fn infos(&self) -> Vec<&ModuleInfo> {
        self.entries.iter().map(|entry| &entry.info).collect()
    }

    fn each(&self, step: impl Fn(usize, &Entry) -> Result<(), String>) -> Result<(), Refusal> {
        self.entries.iter().enumerate().try_for_each(|(index, entry)| {
            let outcome = step(index, entry).and_then(|()| match self.may_go_on.get() {
                Some(false) => Err(format!("module \"{}\" shut the modules down", entry.info.id)),
                _ => Ok(()),
            });
            outcome.map_err(|message| Refusal { message, culprits: vec![index] })
        })
    }

    fn bring_up(&self, context: &Context) -> Result<(), Refusal> {
        self.each(|_, entry| match &entry.info_panic {
            Some(panic) => Err(format!("a module panicked in info: {panic}")),
            None => entry.attempt("validate", |module| module.validate()),
        })?;
        self.refusal.take().map_or(Ok(()), Err)?;
        self.entries.iter().for_each(|entry| entry.state.set(ModuleState::Validated));
        self.each(|index, entry| {
            let present =
                order::predecessors(&self.infos(), index).into_iter().map(|other| &self.entries[other]);
            let dependencies =
                Dependencies(present.map(|other| (other.info.id.clone(), other.module.clone())).collect());
            entry.attempt("receive_dependencies", |module| {
                module.receive_dependencies(&dependencies);
                Ok(())
            })
        })?;
        self.each(|_, entry| {
            entry.attempt("initialize", |module| module.initialize(context))?;
            entry.needs_shutdown.set(true);
            entry.state.set(ModuleState::Initialized);
            Ok(())
        })?;
        self.each(|_, entry| {
            entry.attempt("start", |module| module.start())?;
            entry.state.set(ModuleState::Started);
            Ok(())
        })?;
        self.is_running.set(true);
        self.each(|_, entry| {
            // An earlier module's `enable` may have switched this one already.
            if entry.state.get() != ModuleState::Started {
                return Ok(());
            }
            entry.state.set(ModuleState::Enabled);
            let enabled = entry.attempt("enable", |module| {
                module.enable();
                Ok(())
            });
            enabled.inspect_err(|_| entry.state.set(ModuleState::Error))
        })
    }

    /// Disables every module, then shuts every one down, both in reverse order. Later calls do nothing.
    pub fn shutdown(&self) {
        if self.may_go_on.get().is_some() {
            return self.may_go_on.set(Some(false));
        }
        self.has_begun.set(true);
        self.is_running.set(false);
        for entry in self.entries.iter().rev().filter(|entry| entry.state.get() == ModuleState::Enabled) {
            entry.state.set(ModuleState::Disabled);
            entry.run("disable", |module| module.disable());
        }
        for entry in self.entries.iter().rev().filter(|entry| entry.needs_shutdown.take()) {
            if entry.state.get() != ModuleState::Error {
                entry.state.set(ModuleState::Shutdown);
            }
            entry.run("shutdown", |module| module.shutdown());
        }
    }

    fn step(&self, name: &str, work: impl Fn(&dyn Module)) {
        for entry in self.entries.iter().filter(|entry| entry.state.get() == ModuleState::Enabled) {
            entry.run(name, &work);
        }
    }

    /// Gives every enabled module a physics step.
    pub fn heartbeat(&self, delta: f64) {
        self.step("heartbeat", |module| module.heartbeat(delta));
    }

    /// Gives every enabled module a frame.
    pub fn update(&self, delta: f64) {
        self.step("update", |module| module.update(delta));
    }

    /// Gives every enabled module the end of a frame.
    pub fn late_update(&self, delta: f64) {
        self.step("late_update", |module| module.late_update(delta));
    }

    /// Tells every enabled module what happened to the application.
    pub fn notify(&self, event: AppEvent) {
        self.step("notify", |module| module.notify(event));
    }

    /// Whether start-up succeeded and shutdown has not begun.
    pub fn is_running(&self) -> bool {
        self.is_running.get()
    }

    /// Every module's description and state, in running order.
    pub fn modules(&self) -> impl Iterator<Item = (&ModuleInfo, ModuleState)> {
        self.entries.iter().map(|entry| (&entry.info, entry.state.get()))
    }

    fn entry(&self, id: &str) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.info.id == id)
    }

    /// The module of type `T`.
    pub fn get<T: Module>(&self) -> Option<Rc<T>> {
        self.entries.iter().find_map(|entry| downcast(&entry.module))
    }

    /// The module with this id.
    pub fn by_id(&self, id: &str) -> Option<Rc<dyn Module>> {
        self.entry(id).map(|entry| entry.module.clone())
    }

    /// The state of the module with this id.
    pub fn state(&self, id: &str) -> Option<ModuleState> {
        self.entry(id).map(|entry| entry.state.get())
    }

    /// Enables or disables the module of type `T`.
    pub fn set_enabled<T: Module>(&self, enabled: bool) -> Result<(), ModuleError> {
        let entry = self.entries.iter().find(|entry| downcast::<T>(&entry.module).is_some());
        self.set_enabled_by_id(entry.map_or(std::any::type_name::<T>(), |entry| &entry.info.id), enabled)
    }

    /// Enables or disables a running module. It keeps its state and its place in the order.
    pub fn set_enabled_by_id(&self, id: &str, enabled: bool) -> Result<(), ModuleError> {
        let Some(entry) = self.entry(id) else {
            let hint = suggest::hint(id, self.modules().map(|(info, _)| &info.id));
            return Err(ModuleError(format!("there is no module \"{id}\"{hint}")));
        };
        let state = entry.state.get();
        if !self.is_running() || state == ModuleState::Error {
            let reason = if self.is_running() { "it has failed" } else { "modules are not running" };
            return Err(ModuleError(format!("module \"{id}\" cannot be switched: {reason}")));
        }
        entry.state.set(if enabled { ModuleState::Enabled } else { ModuleState::Disabled });
        match (state == ModuleState::Enabled, enabled) {
            (false, true) => entry.run("enable", |module| module.enable()),
            (true, false) => entry.run("disable", |module| module.disable()),
            _ => {}
        }
        Ok(())
    }
}
