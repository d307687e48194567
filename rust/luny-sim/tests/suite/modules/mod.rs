//! The dispatcher: order, rollback and shutdown.

mod examples;
mod model;

use std::cell::RefCell;
use std::rc::Rc;

use luny_core::module::{
    AppEvent, Context, Dependencies, Dispatcher, Module, ModuleInfo, ModuleResult, ModuleState,
};
use luny_sim::Sim;

type Trace = Rc<RefCell<Vec<String>>>;
type Deed = Box<dyn Fn(&Dispatcher) -> ModuleResult>;

/// A module that writes down every call, and may do something in one of them.
struct Spy {
    info: ModuleInfo,
    trace: Trace,
    deed: Option<(&'static str, Deed)>,
    dispatcher: Rc<RefCell<std::rc::Weak<Dispatcher>>>,
}

impl Spy {
    fn visit(&self, step: &str) -> ModuleResult {
        self.trace.borrow_mut().push(format!("{step} {}", self.info.id));
        match &self.deed {
            Some((when, deed)) if *when == step => deed(&self.dispatcher.borrow().upgrade().unwrap()),
            _ => Ok(()),
        }
    }
}

impl Module for Spy {
    fn info(&self) -> ModuleInfo {
        self.info.clone()
    }

    fn validate(&self) -> ModuleResult {
        self.visit("validate")
    }

    fn receive_dependencies(&self, dependencies: &Dependencies) {
        self.visit("receive_dependencies").unwrap();
        for need in self.info.dependencies.iter().filter(|need| dependencies.by_id(&need.id).is_some()) {
            self.trace.borrow_mut().push(format!("{} has {}", self.info.id, need.id));
        }
    }

    fn initialize(&self, _context: &Context) -> ModuleResult {
        self.visit("initialize")
    }

    fn start(&self) -> ModuleResult {
        self.visit("start")
    }

    fn enable(&self) {
        self.visit("enable").unwrap();
    }

    fn disable(&self) {
        self.visit("disable").unwrap();
    }

    fn shutdown(&self) {
        self.visit("shutdown").unwrap();
    }

    fn heartbeat(&self, _delta: f64) {
        self.visit("heartbeat").unwrap();
    }

    fn update(&self, _delta: f64) {
        self.visit("update").unwrap();
    }

    fn late_update(&self, _delta: f64) {
        self.visit("late_update").unwrap();
    }

    fn notify(&self, event: AppEvent) {
        self.visit(&format!("{event:?}")).unwrap();
    }
}

/// A dispatcher of spies alone. The game only lends it an engine and collects its log.
struct Rig {
    sim: Sim,
    dispatcher: Rc<Dispatcher>,
    trace: Trace,
}

impl Rig {
    fn new(modules: impl IntoIterator<Item = (ModuleInfo, Option<(&'static str, Deed)>)>) -> Self {
        let (trace, way_back) = (Trace::default(), Rc::<RefCell<_>>::default());
        let spy = |(info, deed)| Spy { info, deed, trace: trace.clone(), dispatcher: way_back.clone() };
        let dispatcher =
            Dispatcher::new(modules.into_iter().map(|module| Rc::new(spy(module)) as _).collect());
        way_back.replace(Rc::downgrade(&dispatcher));
        Self { sim: Sim::with_modules(Vec::new()), dispatcher, trace }
    }

    fn start(&self) -> Result<(), String> {
        self.dispatcher.start(self.sim.engine()).map_err(|error| error.to_string())
    }

    fn take_trace(&self) -> Vec<String> {
        self.trace.take()
    }

    fn state(&self, id: &str) -> ModuleState {
        self.dispatcher.state(id).unwrap()
    }
}

/// Unwinds like a panic, without the hook that would print it.
fn blow_up(_: &Dispatcher) -> ModuleResult {
    std::panic::resume_unwind(Box::new("boom"))
}

fn decline(_: &Dispatcher) -> ModuleResult {
    Err("no disk".into())
}
