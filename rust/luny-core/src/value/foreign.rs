use std::any::Any;

use super::{ObjectId, Text, Value};
use crate::error::{EngineError, EngineResult};

/// An engine value that Luny has no type for. It passes through scripts unchanged.
///
/// A reference-counted engine object is one too, so that a variable keeps it alive.
pub trait Foreign: Any {
    /// The engine's name for the type, such as `Rect2`.
    fn type_name(&self) -> String;

    /// How the value prints.
    fn describe(&self) -> String;

    /// Whether it equals `other`.
    fn equals(&self, other: &dyn Foreign) -> bool;

    /// The object, if this value is a reference to one.
    fn object(&self) -> Option<ObjectId> {
        None
    }

    /// The number of items, if this is an array or a dictionary.
    fn count(&self) -> Option<usize> {
        None
    }

    /// Whether this is a dictionary. Then its items are its keys.
    fn is_dictionary(&self) -> bool {
        false
    }

    /// An array's item, or a dictionary's key, at `index`.
    fn item(&self, _index: usize) -> Option<Value> {
        None
    }

    /// All of those, in linear time.
    fn items(&self) -> Vec<Value> {
        (0..self.count().unwrap_or(0)).filter_map(|index| self.item(index)).collect()
    }

    /// An array of those that later changes do not reach, if that costs less than [`items`](Self::items).
    fn frozen_items(&self) -> Option<Value> {
        None
    }

    /// A member such as a rectangle's `size`, or a dictionary's entry.
    fn member(&self, key: &Value) -> EngineResult<Value>;

    /// Calls one of the type's own methods.
    fn call(&self, method: &Text, _arguments: &[Value]) -> EngineResult<Value> {
        Err(EngineError::new(format!("a {} has no method \"{method}\"", self.type_name())))
    }
}
