//! A `LunyModule` as the dispatcher sees it.

use std::any::Any;
use std::cell::RefCell;
use std::rc::Rc;

use godot::global::error_string;
use godot::prelude::*;
use luny_core::module::{
    Context, Dependencies, DependencyKind, Dispatcher, Module, ModuleInfo, ModuleResult,
};

use super::{LunyModule, info, script_errors};
use crate::engine::{GodotEngine, raw};

thread_local! {
    /// The soft dependencies that count as absent for the module whose method is running.
    static HIDDEN: RefCell<Option<Rc<[String]>>> = const { RefCell::new(None) };
}

/// The object of the GDScript module `id`.
pub(crate) fn object_of(dispatcher: &Dispatcher, id: &str) -> Option<Gd<LunyModule>> {
    let is_hidden =
        HIDDEN.with_borrow(|hidden| hidden.iter().flat_map(|ids| ids.iter()).any(|other| other == id));
    let module: Rc<dyn Any> = dispatcher.by_id(id).filter(|_| !is_hidden)?;
    module.downcast_ref::<Scripted>()?.object.clone().ok()
}

pub(super) struct Scripted {
    info: ModuleInfo,
    /// Or why the module is unfit to run.
    object: Result<Gd<LunyModule>, String>,
    absent: RefCell<Option<Rc<[String]>>>,
    /// Those of `_on_heartbeat`, `_on_update` and `_on_late_update` that it defines.
    steps: [Option<StringName>; 3],
}

impl Scripted {
    pub fn new(class: &str, object: Result<Gd<LunyModule>, String>) -> Self {
        let defined = |name: &str| {
            Some(StringName::from(name)).filter(|name| object.iter().any(|object| object.has_method(name)))
        };
        let steps = ["_on_heartbeat", "_on_update", "_on_late_update"].map(defined);
        let mut module = Self { info: ModuleInfo::new(class), object, absent: RefCell::default(), steps };
        let described = module.call_at_start_up("_get_info").and_then(|returned| {
            returned
                .map(|returned| info::parse(class, &returned))
                .transpose()
                .map_err(|why| format!("in _get_info(), {why}"))
        });
        match described {
            Ok(info) => module.info = info.unwrap_or(module.info),
            Err(reason) => module.object = Err(reason),
        }
        module
    }

    fn call(&self, method: &StringName, arguments: &[Variant]) -> Result<Variant, String> {
        let object = self.object.clone()?.to_variant();
        let outer = HIDDEN.replace(self.absent.borrow().clone());
        let call = || raw::call(&object, method, arguments);
        let outcome = GodotEngine::current().map_or_else(call, |engine| engine.closed(call));
        HIDDEN.set(outer);
        outcome.map_err(|fault| fault.explain("the module", &method.to_string(), arguments).to_string())
    }

    fn call_if_defined(&self, method: &str) -> Result<Option<Variant>, String> {
        self.object.clone()?.has_method(method).then(|| self.call(&method.into(), &[])).transpose()
    }

    fn call_at_start_up(&self, method: &str) -> Result<Option<Variant>, String> {
        script_errors::watch(|| self.call_if_defined(method))
            .map_err(|error| format!("{method}() hit a script error at {error}"))?
    }

    fn attempt(&self, method: &str) -> ModuleResult {
        // A method with no declared result may return nothing.
        match self
            .call_at_start_up(method)?
            .filter(|returned| !returned.is_nil())
            .map(|returned| returned.try_to::<i64>())
        {
            None | Some(Ok(0)) => Ok(()),
            Some(Ok(code)) => {
                Err(format!("{method}() returned error {code} ({})", error_string(code)).into())
            }
            Some(Err(_)) => {
                Err(format!("{method}() must return an Error, such as OK, and cannot `await`").into())
            }
        }
    }

    fn report<T>(&self, outcome: Result<T, String>) {
        if let Err(reason) = outcome {
            tracing::error!("module \"{}\": {reason}", self.info.id);
        }
    }

    fn step(&self, index: usize, delta: f64) {
        if let Some(method) = &self.steps[index] {
            self.report(self.call(method, vslice![delta]));
        }
    }
}

impl Module for Scripted {
    fn info(&self) -> ModuleInfo {
        self.info.clone()
    }

    fn validate(&self) -> ModuleResult {
        self.object.clone().map(drop).map_err(Into::into)
    }

    fn receive_dependencies(&self, present: &Dependencies) {
        let soft = self.info.dependencies.iter().filter(|need| need.kind == DependencyKind::Soft);
        let absent = soft.filter(|need| present.by_id(&need.id).is_none()).map(|need| need.id.clone());
        self.absent.replace(Some(absent.collect()));
    }

    fn initialize(&self, _context: &Context) -> ModuleResult {
        self.attempt("_initialize")
    }

    fn start(&self) -> ModuleResult {
        self.attempt("_start")
    }

    fn enable(&self) {
        self.report(self.call_if_defined("_enable"));
    }

    fn disable(&self) {
        self.report(self.call_if_defined("_disable"));
    }

    fn shutdown(&self) {
        self.report(self.call_if_defined("_shutdown"));
    }

    fn heartbeat(&self, delta: f64) {
        self.step(0, delta);
    }

    fn update(&self, delta: f64) {
        self.step(1, delta);
    }

    fn late_update(&self, delta: f64) {
        self.step(2, delta);
    }
}
