//! The methods of an object that take a member's name. As the dot does, they also see its behaviours.

use luny_core::{ObjectId, Value};
use luny_script::{Outcome, Run, VariableOf};

#[derive(Clone, Copy)]
pub(super) enum ByName {
    HasMethod,
    Call,
    Get,
    Set,
}

impl ByName {
    pub fn named(method: &str) -> Option<Self> {
        Some(match method {
            "has_method" => Self::HasMethod,
            "call" => Self::Call,
            "get" => Self::Get,
            "set" => Self::Set,
            _ => return None,
        })
    }

    /// `None` if the call is the engine's to answer.
    pub fn ask_behaviours(self, run: &Run, object: ObjectId, arguments: &[Value]) -> Option<Outcome<Value>> {
        let (Value::Text(name), rest) = arguments.split_first()? else { return None };
        let is_free = || !run.engine().has_member(object, name);
        let variable = || Some(VariableOf::new(name)).filter(|it| it.exists(run, object) && is_free());
        match (self, rest) {
            (Self::HasMethod, []) if run.has_function(object, name) && is_free() => Some(Ok(true.into())),
            (Self::Call, _) if run.has_function(object, name) && is_free() => {
                Some(run.call_function(object, name, rest))
            }
            (Self::Get, []) => variable().map(|variable| Ok(variable.get(run, object))),
            (Self::Set, [value]) => Some(variable()?.set(run, object, value.clone()).map(|()| Value::Null)),
            _ => None,
        }
    }
}
