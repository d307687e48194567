//! Systems that live as long as the game, and the [`Dispatcher`] that starts, steps and stops them.

mod dispatcher;
mod info;
mod order;

use std::any::Any;
use std::fmt;
use std::rc::{Rc, Weak};

pub use dispatcher::{Dispatcher, ModuleError};
pub use info::{Dependency, DependencyKind, ModuleInfo, Version};

use crate::engine::Engine;

/// The outcome of a step of start-up. An error aborts start-up and is shown with the module's id.
pub type ModuleResult = Result<(), Box<dyn std::error::Error>>;

/// A system that lives as long as the game.
///
/// Methods take `&self` because anything a module calls may call it back: keep state in cells.
#[allow(unused_variables)]
pub trait Module: Any {
    /// Its id, version and dependencies. Asked once.
    fn info(&self) -> ModuleInfo;

    /// Checks the module before anything is initialized.
    fn validate(&self) -> ModuleResult {
        Ok(())
    }

    /// Hands over the dependencies that are present, before anything is initialized.
    fn receive_dependencies(&self, dependencies: &Dependencies) {}

    /// Sets the module up. Its dependencies are initialized.
    fn initialize(&self, context: &Context) -> ModuleResult {
        Ok(())
    }

    /// Starts the module. Every module is initialized.
    fn start(&self) -> ModuleResult {
        Ok(())
    }

    /// It is stepped from now on.
    fn enable(&self) {}

    /// It is not stepped from now on.
    fn disable(&self) {}

    /// Called once for every module that was initialized, while its dependencies still work.
    fn shutdown(&self) {}

    /// A physics step.
    fn heartbeat(&self, delta: f64) {}

    /// A frame.
    fn update(&self, delta: f64) {}

    /// The end of a frame, after everything has updated.
    fn late_update(&self, delta: f64) {}

    /// Something happened to the application.
    fn notify(&self, event: AppEvent) {}
}

/// What happens to the application as a whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum AppEvent {
    /// It has the input focus again.
    FocusGained,
    /// Another application has the input focus.
    FocusLost,
    /// The system has put it to sleep.
    Suspended,
    /// The system has woken it.
    Resumed,
}

/// Where a module is in its life. Only the dispatcher moves it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ModuleState {
    /// Found.
    Discovered,
    /// Its description and dependencies are sound.
    Validated,
    /// Set up.
    Initialized,
    /// Started, and about to be enabled.
    Started,
    /// Stepped.
    Enabled,
    /// Not stepped, until it is enabled again.
    Disabled,
    /// Finished for good.
    Shutdown,
    /// It failed, or something it needs did.
    Error,
}

impl fmt::Display for ModuleState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

/// The hard and soft dependencies of one module that are present and new enough.
pub struct Dependencies(Vec<(String, Rc<dyn Module>)>);

impl Dependencies {
    /// The dependency of type `T`.
    pub fn get<T: Module>(&self) -> Option<Rc<T>> {
        self.0.iter().find_map(|(_, module)| downcast(module))
    }

    /// The dependency with this id.
    pub fn by_id(&self, id: &str) -> Option<Rc<dyn Module>> {
        self.0.iter().find(|(other, _)| other == id).map(|(_, module)| module.clone())
    }
}

fn downcast<T: Module>(module: &Rc<dyn Module>) -> Option<Rc<T>> {
    (module.clone() as Rc<dyn Any>).downcast().ok()
}

/// A module's way to the rest of the game. It may be kept.
#[derive(Clone)]
pub struct Context {
    engine: Rc<dyn Engine>,
    dispatcher: Weak<Dispatcher>,
}

impl Context {
    /// The engine.
    pub fn engine(&self) -> &Rc<dyn Engine> {
        &self.engine
    }

    /// The dispatcher, through which other modules are reached. `None` after the game has ended.
    pub fn dispatcher(&self) -> Option<Rc<Dispatcher>> {
        self.dispatcher.upgrade()
    }
}

#[doc(hidden)]
pub struct Registration(pub fn() -> Rc<dyn Module>, pub &'static str);

inventory::collect!(Registration);

/// Makes a module that implements `Default` part of every game that links this crate.
///
/// ```
/// use luny_core::module::{Module, ModuleInfo, registered_modules};
///
/// #[derive(Default)]
/// struct Weather;
///
/// impl Module for Weather {
///     fn info(&self) -> ModuleInfo {
///         ModuleInfo::new("game.weather")
///     }
/// }
///
/// luny_core::register_module!(Weather);
/// # fn main() { assert_eq!(registered_modules()[0].info().id, "game.weather"); }
/// ```
#[macro_export]
macro_rules! register_module {
    ($module:ty) => {
        $crate::inventory::submit! {
            $crate::module::Registration(|| ::std::rc::Rc::new(<$module>::default()), stringify!($module))
        }
    };
}

/// Stands in for a module whose constructor panicked, so that start-up reports it like any failure.
struct Unbuildable(&'static str, String);

impl Module for Unbuildable {
    fn info(&self) -> ModuleInfo {
        ModuleInfo::new(self.0)
    }

    fn validate(&self) -> ModuleResult {
        Err(format!("its constructor panicked: {}", self.1).into())
    }
}

/// A new instance of every module that [`register_module!`](crate::register_module) names.
pub fn registered_modules() -> Vec<Rc<dyn Module>> {
    let create = |Registration(create, name): &Registration| {
        crate::panics::catch(create).unwrap_or_else(|panic| Rc::new(Unbuildable(name, panic)))
    };
    inventory::iter::<Registration>().map(create).collect()
}
