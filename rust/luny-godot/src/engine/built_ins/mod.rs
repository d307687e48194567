//! Godot's global functions, constructors and static methods, and what its built-in types can do.
//!
//! All of it goes by the tables of `luny-classes`. Arguments are checked here, because a release build of Godot checks
//! few.

mod classes;
mod constructors;
mod functions;
mod gdscript;
mod limits;
mod methods;
mod operators;
mod parts;
mod passing;
mod pointers;
mod printing;

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use luny_core::engine::{BuiltIns, EngineError, EngineFunction, EngineResult};
use luny_core::{Text, Value};
use luny_script::ScriptRunner;
pub(super) use methods::{Methods, call as call_method};
pub(super) use parts::get as part;

use super::values::type_named;
use super::{GodotEngine, project};

#[derive(Default)]
pub(crate) struct BuiltInState {
    /// It has the game's random generator.
    pub(crate) runner: RefCell<Weak<ScriptRunner>>,
    pub(super) scripts: project::LoadedScripts,
}

fn refuse<T>(message: impl Into<String>) -> EngineResult<T> {
    Err(EngineError::new(message.into()))
}

/// Runs `work`, which can reach the game's code.
fn closed<T>(work: impl FnOnce() -> T) -> T {
    match GodotEngine::current() {
        Some(engine) => engine.closed(work),
        None => work(),
    }
}

/// A function that needs the engine. It does not hold it, since a program may outlive the game.
fn with_engine(work: impl Fn(&GodotEngine, &[Value]) -> EngineResult<Value> + 'static) -> EngineFunction {
    Rc::new(move |arguments| {
        GodotEngine::current().map_or(Ok(Value::Null), |engine| work(&engine, arguments))
    })
}

impl BuiltIns for GodotEngine {
    fn function(&self, name: &str) -> EngineResult<EngineFunction> {
        let (owner, member) = name.split_once('.').unwrap_or((name, ""));
        match (type_named(owner), member) {
            (Some(kind), "") if owner != "Object" => Ok(constructors::of(kind)),
            (_, "") => functions::global(name),
            (Some(kind), _) if owner != "Object" => methods::static_method(kind, member),
            _ => classes::function(owner, member),
        }
    }

    fn preloaded(&self, path: &Text) -> EngineResult<Value> {
        self.preload(path)
    }

    fn call_on_value(&self, value: &Value, method: &Text, arguments: &[Value]) -> EngineResult<Value> {
        methods::call(value, method, arguments)
    }

    fn call_on_small_value(&self, value: &Value, method: &Text, arguments: &[Value]) -> Option<Value> {
        methods::call_on_small(value, method, arguments)
    }

    fn part_of_value(&self, value: &Value, key: &Value, is_named: bool) -> EngineResult<Value> {
        parts::get(value, key, is_named)
    }

    fn set_part_of_value(&self, value: &Value, key: &Value, part: &Value) -> EngineResult<Option<Value>> {
        parts::set(value, key, part)
    }

    fn operate(&self, symbol: &str, left: &Value, right: Option<&Value>) -> Option<EngineResult<Value>> {
        operators::operate(symbol, left, right)
    }

    fn is_of_type(&self, value: &Value, type_name: &Text) -> bool {
        match (value.as_object(), value) {
            (Some(id), _) => self.is_of_class(id, type_name),
            (None, Value::Foreign(value)) => value.type_name() == type_name.as_str(),
            _ => false,
        }
    }
}
