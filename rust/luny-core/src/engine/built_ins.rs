use std::rc::Rc;

use super::{EngineError, EngineResult};
use crate::{Text, Value};

/// A function of the engine that has been looked up.
pub type EngineFunction = Rc<dyn Fn(&[Value]) -> EngineResult<Value>>;

fn lacking<T>(what: std::fmt::Arguments) -> EngineResult<T> {
    Err(EngineError::new(format!("this engine has no {what}")))
}

/// The engine's own functions, and what its built-in types can do. An engine that has none implements nothing.
///
/// A [`ClassDatabase`](crate::classes::ClassDatabase) tells the build which names there are.
pub trait BuiltIns {
    /// A global function (`atan2`, `load`), a constructor (`Rect2`), a static method (`JSON.parse_string`) or a class's
    /// `new` (`AStarGrid2D.new`).
    fn function(&self, name: &str) -> EngineResult<EngineFunction> {
        lacking(format_args!("function `{name}`"))
    }

    /// What `load` gives for a path that a script writes out. An engine may keep it loaded.
    fn preloaded(&self, path: &Text) -> EngineResult<Value> {
        self.function("load")?(&[path.clone().into()])
    }

    /// A faster [`call_on_value`](Self::call_on_value), for a method of a small value that needs no check.
    /// `None` if this call is not one.
    fn call_on_small_value(&self, _value: &Value, _method: &Text, _arguments: &[Value]) -> Option<Value> {
        None
    }

    /// Calls a method of a value that is not an object, a list or a map.
    fn call_on_value(&self, value: &Value, method: &Text, arguments: &[Value]) -> EngineResult<Value> {
        match value {
            Value::Foreign(value) => value.call(method, arguments),
            _ => lacking(format_args!("method `{method}` for {}", value.type_name())),
        }
    }

    /// `value.key` if `is_named`, else `value[key]`, for such a value. Only a missing entry tells the two apart: it is
    /// an error by name, and null by index.
    fn part_of_value(&self, value: &Value, key: &Value, _is_named: bool) -> EngineResult<Value> {
        match value {
            Value::Foreign(value) => value.member(key),
            _ => lacking(format_args!("member {key:?} for {}", value.type_name())),
        }
    }

    /// Writes that part. Gives the changed copy, or `None` if the value is a reference and has been changed in place.
    fn set_part_of_value(&self, value: &Value, key: &Value, _part: &Value) -> EngineResult<Option<Value>> {
        lacking(format_args!("member {key:?} for {}", value.type_name()))
    }

    /// `left symbol right`, or with no `right` the unary `symbol left`, for operands that Luny has no rule for. `None`
    /// if the engine has none either.
    fn operate(&self, _symbol: &str, _left: &Value, _right: Option<&Value>) -> Option<EngineResult<Value>> {
        None
    }

    /// `value is type_name`, for an object or a foreign value. The type is a built-in one, or a class of the engine or
    /// of the project.
    fn is_of_type(&self, _value: &Value, _type_name: &Text) -> bool {
        false
    }
}
