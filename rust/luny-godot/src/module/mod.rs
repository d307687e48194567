//! Modules written in GDScript.

mod discovery;
mod info;
mod script_errors;
mod scripted;

pub(crate) use discovery::discover;
use godot::global::Error;
use godot::prelude::*;
pub(crate) use scripted::object_of;

/// A system that lives as long as the game, such as saving or achievements.
///
/// Luny makes one instance of every script that has a `class_name`, extends this class and is not abstract, and
/// starts it before the first scene enters the tree. There is no list to add it to. Every method is optional.
/// `Luny.get_module(id)` returns the instance.
#[derive(GodotClass)]
#[class(init, tool, base = RefCounted)]
pub(crate) struct LunyModule {
    base: Base<RefCounted>,
}

#[godot_api]
#[allow(dead_code, unused_variables, reason = "these declare the virtuals, which `scripted` calls by name")]
impl LunyModule {
    /// Describes the module. Every key is optional: `id` (the class name by default), `name`, `version`
    /// (such as `"1.2.0"`), `description`, `priority` (the lower runs first) and `dependencies`, an array of
    /// dictionaries with `id`, `kind` (`"hard"`, `"soft"` or `"event"`) and `min_version`.
    #[func(virtual)]
    fn get_info(&self) -> VarDictionary {
        VarDictionary::new()
    }

    /// Sets the module up. Its dependencies are initialized. Anything but `OK` aborts start-up.
    #[func(virtual)]
    fn initialize(&self) -> Error {
        Error::OK
    }

    /// Starts the module. Every module is initialized. Anything but `OK` aborts start-up.
    #[func(virtual)]
    fn start(&self) -> Error {
        Error::OK
    }

    /// Called after start-up, and whenever the module is enabled again.
    #[func(virtual)]
    fn enable(&self) {}

    /// Called whenever the module is disabled, and before it shuts down.
    #[func(virtual)]
    fn disable(&self) {}

    /// Called once, however the game ends, after the last behaviour is destroyed and while the module's
    /// dependencies still work.
    #[func(virtual)]
    fn shutdown(&self) {}

    /// Called in every physics step while the module is enabled, also while the game is paused.
    #[func(virtual)]
    fn on_heartbeat(&self, delta: f64) {}

    /// Called in every frame while the module is enabled, also while the game is paused.
    #[func(virtual)]
    fn on_update(&self, delta: f64) {}

    /// Like `_on_update`, but after the `_process` of every node.
    #[func(virtual)]
    fn on_late_update(&self, delta: f64) {}
}
