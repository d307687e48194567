//! Everything the runner knows while a game runs.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use luny_core::ObjectId;
use luny_core::engine::Engine;
use luny_core::input::{Beat, InputService};
use luny_core::module::Context;
use luny_ir::Site;
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::budget::Budget;
use super::schedule::Schedule;
use super::sleepers::{Alarm, Sleepers};
use super::{Clocks, Debugger, Debugging, Globals, Handle, Instance, Note, Routine, Run, Scope, Unit};

/// The behaviours of one host.
pub(crate) type Siblings = SmallVec<[Rc<Instance>; 2]>;

/// The game's time, and who waits for it.
#[derive(Default)]
pub(crate) struct Time {
    pub clocks: Clocks,
    pub alarm: Alarm,
    /// By unit.
    pub sleepers: [Sleepers; 3],
    /// The phase whose clocks are advancing.
    pub beat: Cell<Option<Beat>>,
    pub advancing: Cell<Option<Routine>>,
    pub delta: Cell<f64>,
    pub phase_serial: Cell<u64>,
}

/// What waits for the next Heartbeat or Update.
#[derive(Default)]
pub(crate) struct Pending {
    pub arrivals: RefCell<Vec<Rc<Instance>>>,
    pub departed: RefCell<Vec<Weak<Instance>>>,
    /// Those in spawns that wait to enter the tree, and some that have entered since.
    pub expected: RefCell<Vec<Weak<Instance>>>,
    pub reordered: RefCell<Vec<Weak<Instance>>>,
    pub has_edits: Cell<bool>,
    /// While a whole game is loaded, no behaviour awakes or hears anything.
    pub is_loading: Cell<bool>,
    /// Those that would have awoken meanwhile.
    pub held: RefCell<Vec<Weak<Handle>>>,
}

pub(crate) struct Game {
    pub this: Weak<Game>,
    pub engine: Rc<dyn Engine>,
    pub context: Context,
    pub input: Rc<InputService>,
    pub globals: Rc<Globals>,
    pub optimises: bool,
    pub budget: Budget,
    pub time: Time,
    pub schedule: Schedule,
    pub pending: Pending,
    pub by_host: RefCell<FxHashMap<ObjectId, Siblings>>,
    /// How many instances have awoken.
    pub serial: Cell<u64>,
    /// The debugger's clock in nanoseconds, while it is open.
    pub profiler: Cell<Option<fn() -> u64>>,
    pub debugging: Option<Debugging>,
}

impl Game {
    pub fn new(
        context: &Context,
        input: Rc<InputService>,
        globals: Rc<Globals>,
        optimises: bool,
        clock: Option<fn() -> u64>,
        debugger: Option<Rc<dyn Debugger>>,
    ) -> Rc<Self> {
        Rc::new_cyclic(|this| Self {
            this: this.clone(),
            engine: context.engine().clone(),
            context: context.clone(),
            input,
            globals,
            optimises,
            budget: Budget::new(clock),
            time: Time::default(),
            schedule: Schedule::default(),
            pending: Pending::default(),
            by_host: RefCell::default(),
            serial: Cell::new(0),
            profiler: Cell::new(None),
            debugging: debugger.map(Debugging::new),
        })
    }

    /// Lends a plain run of `instance`, for reading and writing its state outside a handler.
    #[inline]
    pub fn with_run<T>(&self, instance: &Rc<Instance>, work: impl FnOnce(&Run) -> T) -> T {
        work(&Run::new(self, instance, &Scope::new(self.time.delta.get())))
    }

    /// Every awake instance, in running order.
    pub fn instances(&self) -> Vec<Rc<Instance>> {
        self.schedule.groups().iter().flat_map(|group| group.members()).collect()
    }

    /// The behaviours under `host`, in the order they were attached.
    #[inline]
    pub fn instances_of(&self, host: ObjectId) -> Siblings {
        match self.by_host.borrow().get(&host).map_or(&[][..], |siblings| siblings) {
            // Nearly every host has one, and cloning them all is a call that is several times as slow.
            [only] => smallvec![only.clone()],
            all => all.into(),
        }
    }

    pub fn set_host(&self, instance: &Rc<Instance>, host: Option<ObjectId>) {
        let old = instance.replace_host(host);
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
            by_host.entry(host).or_default().push(instance.clone());
        }
    }

    #[inline]
    pub fn note(&self, instance: &Instance, site: Site, text: impl FnOnce() -> String) {
        if self.profiler.get().is_some() {
            self.record_note(instance, site, text());
        }
    }

    #[cold]
    fn record_note(&self, instance: &Instance, site: Site, text: String) {
        const MOST_NOTES: usize = 32;
        let mut notes = instance.rare().notes.borrow_mut();
        let repeated = notes.pop_back_if(|last| last.site == site && last.text == text);
        let times = repeated.map_or(1, |last| last.times.saturating_add(1));
        if notes.len() == MOST_NOTES {
            notes.pop_front();
        }
        notes.push_back(Note { frame: self.time.clocks.count(Unit::Frames), site, text, times });
    }
}
