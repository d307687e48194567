//! The `Luny` singleton.

mod games;
mod nodes;

use std::rc::Rc;

use godot::classes::Engine;
use godot::global::Error;
use godot::prelude::*;
use luny_script::ScriptRunner;

use crate::engine::announcements;
use crate::engine::handles::id_of;
use crate::engine::values::{from_variant, to_read_only_variant};
use crate::json;
use crate::module::{self, LunyModule};
use crate::payload::Payload;
use crate::runtime::{self, Runtime, check_thread};

const NAME: &str = "Luny";

/// Luny as a whole: global variables, events for every behaviour, modules, and the scripts of any node.
///
/// It is there in every script, with no autoload. Use it on the main thread.
#[derive(GodotClass)]
#[class(init, tool, base = Object)]
pub(crate) struct Luny {
    base: Base<Object>,
}

impl Luny {
    pub(crate) fn register() {
        let luny = Self::new_alloc();
        announcements::set_singleton(id_of(&luny));
        Engine::singleton().register_singleton(NAME, &luny);
    }

    pub(crate) fn unregister() {
        if let Some(luny) = announcements::singleton() {
            Engine::singleton().unregister_singleton(NAME);
            luny.free();
        }
    }

    /// Lets go of what scripts have hung on the singleton. It outlives GDScript, and a lambda that is freed
    /// after its language corrupts the heap.
    pub(crate) fn release() {
        let Some(mut luny) = announcements::singleton() else { return };
        for signal in luny.get_signal_list().iter_shared() {
            let name = StringName::from(&signal.get_or_nil("name").to_string());
            for connection in luny.get_signal_connection_list(&name).iter_shared() {
                let callable: Callable = connection.get_or_nil("callable").to();
                // A reference-counted connection takes as many calls as made it.
                while luny.is_connected(&name, &callable) {
                    luny.disconnect(&name, &callable);
                }
            }
        }
        for name in luny.get_meta_list().iter_shared() {
            luny.remove_meta(&name);
        }
    }
}

fn with_runner<T>(method: &str, work: impl FnOnce(Rc<ScriptRunner>) -> T) -> Option<T> {
    let runner = check_thread(method).then(runtime::runner)??;
    Some(match Runtime::current() {
        Some(runtime) => runtime.engine.closed(|| work(runner)),
        None => work(runner),
    })
}

fn running(method: &str) -> Option<Rc<Runtime>> {
    check_thread(method).then(Runtime::current)?
}

#[godot_api]
impl Luny {
    /// Emitted in every frame after the `_process` of every node and after every LateUpdate, also while the
    /// game is paused.
    #[signal]
    fn late_update(delta: f64);

    /// Emitted when a script fails as it runs, once for each place. `message` has the file, the line and the
    /// node's path.
    #[signal]
    fn script_error(message: GString);

    /// Emitted when a whole game has been loaded, after `When.Game.Loads`. `dropped` says what the game no longer has a
    /// place for.
    #[signal]
    fn game_loaded(dropped: PackedStringArray);

    /// Returns `GVar[name]`, or `null` if it has not been set. A number is always a `float`.
    #[func(gd_self)]
    fn get_global(_this: Gd<Self>, name: StringName) -> Variant {
        with_runner("Luny.get_global", |runner| to_read_only_variant(&runner.global(&name.to_string())))
            .unwrap_or_default()
    }

    /// Sets `GVar[name]`.
    #[func(gd_self)]
    fn set_global(_this: Gd<Self>, name: StringName, value: Variant) {
        with_runner("Luny.set_global", |runner| runner.set_global(&name.to_string(), from_variant(&value)));
    }

    /// Raises `On.Event(event)` in every active behaviour, with `value` as `Event.Value`.
    #[func(gd_self)]
    fn broadcast(_this: Gd<Self>, event: StringName, #[opt(default = Payload::default())] value: Payload) {
        with_runner("Luny.broadcast", |runner| runner.broadcast(&event.to_string(), from_variant(&value.0)));
    }

    /// Restarts the generator behind `Random`. The same seed and input give the same run.
    #[func(gd_self)]
    fn set_seed(_this: Gd<Self>, seed: i64) {
        with_runner("Luny.set_seed", |runner| runner.set_seed(seed.cast_unsigned()));
    }

    /// Returns the global variables, the game's clock and the random generator, in a form that survives
    /// `JSON.stringify` and `JSON.parse_string`.
    #[func(gd_self)]
    fn save_globals(_this: Gd<Self>) -> VarDictionary {
        with_runner("Luny.save_globals", |runner| json::to_dictionary(&runner.save_globals()))
            .unwrap_or_default()
    }

    /// Restores what `save_globals` returned. A damaged or newer state is reported and changes nothing.
    #[func(gd_self)]
    fn load_globals(_this: Gd<Self>, state: AnyDictionary) -> Error {
        let method = "Luny.load_globals";
        let load = |runner: Rc<ScriptRunner>| {
            json::load(method, &state.to_variant(), |state| runner.load_globals(state))
        };
        with_runner(method, load).unwrap_or(Error::ERR_UNAVAILABLE)
    }

    /// Returns the GDScript module with this id. Returns `null` if there is none or it is written in Rust, and
    /// to a module for which it is a soft dependency that is too old.
    #[func(gd_self)]
    fn get_module(_this: Gd<Self>, id: GString) -> Option<Gd<LunyModule>> {
        module::object_of(&running("Luny.get_module")?.dispatcher, &id.to_string())
    }

    /// Returns `"Discovered"`, `"Validated"`, `"Initialized"`, `"Started"`, `"Enabled"`, `"Disabled"`,
    /// `"Shutdown"` or `"Error"`, or `""` if no module has this id.
    #[func(gd_self)]
    fn get_module_state(_this: Gd<Self>, id: GString) -> GString {
        let state =
            running("Luny.get_module_state").and_then(|runtime| runtime.dispatcher.state(&id.to_string()));
        state.map(|state| GString::from(&state.to_string())).unwrap_or_default()
    }

    /// Enables or disables a module. It keeps its state and its place in the order.
    #[func(gd_self)]
    fn set_module_enabled(_this: Gd<Self>, id: GString, on: bool) {
        let method = "Luny.set_module_enabled";
        let switch = |runtime: Rc<Runtime>| {
            runtime.engine.closed(|| runtime.dispatcher.set_enabled_by_id(&id.to_string(), on))
        };
        if let Some(Err(error)) = running(method).map(switch) {
            godot_error!("{method}: {error}");
        }
    }
}
