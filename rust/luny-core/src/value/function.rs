use std::any::Any;
use std::rc::Rc;

use super::{Foreign, ObjectId, Text, Value};
use crate::error::{EngineError, EngineResult};

/// A script's function as a value. It holds nothing alive: once its behaviour is gone, calling it does nothing.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Function {
    /// The node of the behaviour that it runs in.
    pub behaviour: ObjectId,
    /// Its name in that behaviour's script.
    pub name: Text,
}

impl Function {
    /// The function, if `value` is one.
    pub fn of(value: &Value) -> Option<&Self> {
        if let Value::Foreign(value) = value { (value.as_ref() as &dyn Any).downcast_ref() } else { None }
    }
}

impl From<Function> for Value {
    fn from(function: Function) -> Self {
        Self::Foreign(Rc::new(function))
    }
}

impl Foreign for Function {
    fn type_name(&self) -> String {
        "Callable".to_owned()
    }

    fn describe(&self) -> String {
        self.name.to_string()
    }

    fn equals(&self, other: &dyn Foreign) -> bool {
        (other as &dyn Any).downcast_ref() == Some(self)
    }

    fn member(&self, key: &Value) -> EngineResult<Value> {
        Err(EngineError::new(format!("a function has no member {key:?}")))
    }
}
