//! Everything the runner knows while a game runs.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use luny_core::ObjectId;
use luny_core::engine::Engine;
use luny_core::input::{Beat, InputService};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::clocks::Clocks;
use super::delivery::Budget;
use super::group::Group;
use super::sleepers::{Alarm, Sleepers};
use super::{Globals, Instance};
use crate::link::Program;
use crate::run::Registers;
use crate::{Routine, Run, Scope, Script, Severity};

pub(crate) type Instances = SmallVec<[Rc<Instance>; 2]>;

pub(crate) struct Game {
    pub this: Weak<Game>,
    pub engine: Rc<dyn Engine>,
    pub context: luny_core::module::Context,
    pub input: Rc<InputService>,
    pub globals: Rc<Globals>,
    pub optimises: bool,
    pub registers: Registers,
    pub budget: Budget,
    /// Something must be looked at when the current handler ends: a queued notice or a spent budget.
    pub needs_attention: Cell<bool>,
    pub is_breaking: Cell<bool>,
    pub clocks: Clocks,
    pub alarm: Alarm,
    pub sleepers: [Sleepers; 3],
    /// The phase whose clocks are advancing.
    pub beat: Cell<Option<Beat>>,
    pub advancing: Cell<Option<Routine>>,
    pub delta: Cell<f64>,
    pub phase_serial: Cell<u64>,
    /// The debugger's clock in nanoseconds, while it is open.
    pub stopwatch: Cell<Option<fn() -> u64>>,
    /// In running order. Replaced and not changed, so that a walk keeps the list it began with.
    pub(super) groups: RefCell<Rc<Vec<Rc<Group>>>>,
    pub(super) by_host: RefCell<FxHashMap<ObjectId, Instances>>,
    /// By a script's identity. Holding the script keeps its address from being reused.
    pub(super) programs: RefCell<FxHashMap<usize, (Script, Rc<Program>)>>,
    pub(super) no_script: Script,
    pub(super) arrivals: RefCell<Vec<Rc<Instance>>>,
    pub(super) departed: RefCell<Vec<Weak<Instance>>>,
    pub(super) reordered: RefCell<Vec<Weak<Instance>>>,
    pub(super) has_edits: Cell<bool>,
    pub(super) serial: Cell<u64>,
    ranks: Cell<u32>,
}

impl Game {
    pub fn new(
        context: &luny_core::module::Context,
        input: Rc<InputService>,
        globals: Rc<Globals>,
        optimises: bool,
    ) -> Rc<Self> {
        Rc::new_cyclic(|this| Self {
            this: this.clone(),
            engine: context.engine().clone(),
            context: context.clone(),
            input,
            globals,
            optimises,
            registers: Registers::default(),
            budget: Budget::default(),
            needs_attention: Cell::new(false),
            is_breaking: Cell::new(false),
            clocks: Clocks::default(),
            alarm: Alarm::default(),
            sleepers: Default::default(),
            beat: Cell::new(None),
            advancing: Cell::new(None),
            delta: Cell::new(0.0),
            phase_serial: Cell::new(0),
            stopwatch: Cell::new(None),
            groups: RefCell::default(),
            by_host: RefCell::default(),
            programs: RefCell::default(),
            no_script: Script::new("a behaviour with no script", []),
            arrivals: RefCell::default(),
            departed: RefCell::default(),
            reordered: RefCell::default(),
            has_edits: Cell::new(false),
            serial: Cell::new(0),
            ranks: Cell::new(0),
        })
    }

    /// Lends a plain run of `instance`, for reading and writing its state outside a handler.
    pub fn with_run<T>(&self, instance: &Rc<Instance>, work: impl FnOnce(&Run) -> T) -> T {
        work(&Run::new(self, instance, &Scope::new(self.delta.get())))
    }

    /// The program that a behaviour with this script runs. The first call for a script logs its diagnostics.
    pub(super) fn program(&self, script: Option<&Script>) -> Rc<Program> {
        let script = script.unwrap_or(&self.no_script);
        if let Some((_, program)) = self.programs.borrow().get(&script.identity()) {
            return program.latest();
        }
        self.forget_unused_programs();
        let program = Rc::new(Program::link(script, &self.globals, self.optimises));
        self.programs.borrow_mut().insert(script.identity(), (script.clone(), program.clone()));
        self.log_diagnostics(script);
        program
    }

    pub(super) fn log_diagnostics(&self, script: &Script) {
        for diagnostic in script.diagnostics() {
            let (text, (file, line, _)) = (script.render(diagnostic), script.locate(diagnostic.span));
            if diagnostic.severity == Severity::Error {
                tracing::error!(file, line, "{text}");
                self.engine.script_error(&text);
            } else {
                tracing::warn!(file, line, "{text}");
            }
        }
    }

    /// A reloaded scene builds its scripts anew, so the old ones must not pile up.
    fn forget_unused_programs(&self) {
        let is_unused = |script: &Script, program: &Rc<Program>| match program.script == *script {
            true => script.holders() == 2 && Rc::strong_count(program) == 1,
            false => script.holders() == 1,
        };
        let unused: Vec<_> = self
            .programs
            .borrow_mut()
            .extract_if(|_, (script, program)| is_unused(script, program))
            .collect();
        drop(unused);
    }

    pub(super) fn groups(&self) -> Rc<Vec<Rc<Group>>> {
        self.groups.borrow().clone()
    }

    pub(super) fn join_group(&self, instance: &Rc<Instance>) {
        let (program, order) = (&instance.program, instance.order.get());
        if program.rank.get().is_none() {
            program.rank.set(Some(self.ranks.replace(self.ranks.get() + 1)));
        }
        let key = (order, program.rank.get());
        let mut groups = self.groups.borrow_mut();
        let first = groups.partition_point(|group| group.key() < key);
        // After a live edit the old and the new program share a rank.
        let mut ties = groups[first..].iter().take_while(|group| group.key() == key);
        let group = ties.find(|group| Rc::ptr_eq(&group.program, program)).cloned().unwrap_or_else(|| {
            let group = Rc::new(Group::new(order, program.clone()));
            Rc::make_mut(&mut groups).insert(first, group.clone());
            group
        });
        group.join(instance);
    }

    /// Every awake instance, in running order.
    pub fn instances(&self) -> Vec<Rc<Instance>> {
        self.groups().iter().flat_map(|group| group.members()).collect()
    }

    /// The behaviours under `host`, in the order they were attached.
    pub fn instances_of(&self, host: ObjectId) -> Instances {
        self.by_host.borrow().get(&host).cloned().unwrap_or_default()
    }

    pub(super) fn set_host(&self, instance: &Rc<Instance>, host: Option<ObjectId>) {
        let old = instance.host.replace(host);
        if old == host {
            return;
        }
        let mut by_host = self.by_host.borrow_mut();
        if let Some((old, siblings)) = old.and_then(|old| Some((old, by_host.get_mut(&old)?))) {
            siblings.retain(|sibling| !Rc::ptr_eq(sibling, instance));
            if siblings.is_empty() {
                by_host.remove(&old);
            }
        }
        if let Some(host) = host {
            let siblings = by_host.entry(host).or_default();
            instance.meet(siblings);
            siblings.push(instance.clone());
        }
    }
}
