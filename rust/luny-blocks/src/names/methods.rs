//! `owner.name(arguments)`.

use std::cell::Cell;

use luny_core::engine::EngineError;
use luny_core::{Function, ObjectId, Text, Value};
use luny_script::{Effects, Expr, Fault, Name, Outcome, Run, ShortCut, Values};

use super::by_name::ByName;
use super::own_methods::own_method;
use crate::MethodCall;
use crate::lists::{self, Method};
use crate::uses::{result_of, tell_call};

/// Calls a method of an object, a function of its behaviours, or a method of a list, a map or any other value.
pub fn method(owner: impl Into<Expr>, name: impl Into<Name>, arguments: impl Into<Values>) -> MethodCall {
    let (owner, written, Values(arguments)) = (owner.into(), name.into(), arguments.into());
    let (name, text) = (written.as_str(), written.to_string());
    let result = result_of(owner.origin(), name, &arguments);
    let tell = {
        let (owner, written, arguments) = (owner.origin(), written.clone(), arguments.clone());
        move |linker: &mut luny_script::Linker| tell_call(linker, &owner, (&written).into(), &arguments)
    };
    let call = own_method(&owner, name, &arguments).unwrap_or_else(|| {
        let count = arguments.len();
        let call = Expr::variadic(Effects::Any, [owner], arguments, move |_| {
            let site = CallSite::new(&text);
            move |run, owner: Value, arguments| site.call(run, &owner, arguments)
        });
        if ByName::named(name).is_some() { call } else { call.calling_method(name, count) }
    });
    let call = call.telling(tell).with_origin(result);
    MethodCall::of(match name {
        "append" | "push_back" => call.with_short_cut(ShortCut::Append),
        "has" => call.with_short_cut(ShortCut::Has),
        "erase" => call.with_short_cut(ShortCut::Erase),
        "pop_back" => call.with_short_cut(ShortCut::PopBack),
        "pop_front" => call.with_short_cut(ShortCut::PopFront),
        "get" => call.with_short_cut(ShortCut::Get),
        "is_empty" => call.with_short_cut(ShortCut::IsEmpty),
        "size" => call.with_short_cut(ShortCut::Size),
        _ => call,
    })
}

/// One place in a script that calls a method.
pub(super) struct CallSite {
    name: Text,
    of_collections: Option<Method>,
    by_name: Option<ByName>,
    /// Whether the latest object had it itself. If so, the next is asked before its behaviours are looked at.
    was_objects_own: Cell<bool>,
}

impl CallSite {
    pub fn new(name: &str) -> Self {
        Self {
            name: name.into(),
            of_collections: Method::named(name),
            by_name: ByName::named(name),
            was_objects_own: Cell::new(false),
        }
    }

    /// Calls the function of the object's behaviours, unless the object has such a member itself.
    fn call_function(&self, run: &Run, object: ObjectId, arguments: &[Value]) -> Option<Outcome<Value>> {
        let is_function =
            run.has_function(object, &self.name) && !run.engine().has_member(object, &self.name);
        self.was_objects_own.set(!is_function);
        is_function.then(|| run.call_function(object, &self.name, arguments))
    }

    #[inline(always)]
    pub fn call(&self, run: &Run, owner: &Value, arguments: &[Value]) -> Outcome<Value> {
        // An object's own method comes first and apart, so that its result is not copied on the way.
        let result = match (owner, self.of_collections) {
            (&Value::Object(object), _) if self.was_objects_own.get() => {
                match run.engine().call(object, &self.name, arguments) {
                    Ok(result) => result,
                    Err(error) => self.call_instead(run, object, arguments, error)?,
                }
            }
            (Value::List(_) | Value::Map(_), Some(method)) => lists::call(run, method, owner, arguments)?,
            _ => match run.engine().call_on_small_value(owner, &self.name, arguments) {
                Some(result) => result,
                None => match owner.as_object() {
                    Some(object) => self.call_object(run, object, arguments)?,
                    None => self.call_value(run, owner, arguments)?,
                },
            },
        };
        Ok(result)
    }

    #[inline(never)]
    fn call_instead(
        &self,
        run: &Run,
        object: ObjectId,
        arguments: &[Value],
        error: EngineError,
    ) -> Outcome<Value> {
        self.call_function(run, object, arguments).unwrap_or_else(|| Err(error.into()))
    }

    #[inline(never)]
    fn call_object(&self, run: &Run, object: ObjectId, arguments: &[Value]) -> Outcome<Value> {
        if let Some(by_name) = self.by_name {
            let of_behaviours = by_name.ask_behaviours(run, object, arguments);
            return of_behaviours.unwrap_or_else(|| Ok(run.engine().call(object, &self.name, arguments)?));
        }
        if !self.was_objects_own.get()
            && let Some(outcome) = self.call_function(run, object, arguments)
        {
            return outcome;
        }
        let called = run.engine().call(object, &self.name, arguments);
        called.or_else(|error| self.call_instead(run, object, arguments, error))
    }

    #[inline(never)]
    fn call_value(&self, run: &Run, owner: &Value, arguments: &[Value]) -> Outcome<Value> {
        let name = &self.name;
        match owner {
            Value::Null => Ok(Value::Null),
            Value::List(_) | Value::Map(_) => {
                let hint =
                    luny_core::suggest::hint(name, lists::collection_methods(matches!(owner, Value::Map(_))));
                Err(Fault::new(format!("{} has no method \"{name}\"{hint}", owner.type_name())))
            }
            _ if Function::of(owner).is_some() && **name == *"call" => run.invoke(owner, arguments),
            _ => super::functions::paid_for(run, run.engine().call_on_value(owner, name, arguments)?),
        }
    }
}
