//! Calls of a script's functions from outside its own instructions.

use std::rc::Rc;

use luny_core::{Function, ObjectId, Text, Value};
use luny_ir::{Fault, Outcome};

use super::Behaviour;
use crate::state::{Flags, Game, Instance, Run, Scope, ScriptFunction};

impl Instance {
    fn require_function(&self, name: &str) -> Result<&ScriptFunction, String> {
        self.function(name).ok_or_else(|| {
            let names = self.program.code.functions.iter().map(|function| &function.name);
            format!(
                "{} has no function `{name}`{}",
                self.program.source.name,
                luny_core::suggest::hint(name, names)
            )
        })
    }
}

impl Game {
    /// Runs a function as a handler. A fault inside it ends only that, and gives null.
    fn call(
        &self,
        instance: &Rc<Instance>,
        function: &ScriptFunction,
        arguments: &[Value],
        caller: Option<ObjectId>,
    ) -> Outcome<Value> {
        function.check_count(arguments.len()).map_err(Fault::new)?;
        if instance.has(Flags::RELEASED) {
            return Ok(Value::Null);
        }
        self.admit(&instance.program)?;
        Ok(self.session(instance, |run| {
            let scope = Scope { other: caller, ..*run.scope() };
            run.guard(function.site, || function.call(&run.with(&scope), arguments)).unwrap_or_default()
        }))
    }
}

impl Run<'_> {
    /// Calls a value that is a script's function or one of the engine's callables.
    pub fn invoke(&self, callable: &Value, arguments: &[Value]) -> Outcome<Value> {
        let Some(Function { behaviour, name }) = Function::of(callable) else {
            let Value::Foreign(_) = callable else { return Err(Fault::expected("a function", callable)) };
            return Ok(self.engine().call_on_value(callable, &"call".into(), arguments)?);
        };
        if *behaviour == self.instance.node {
            return self.instance.require_function(name).map_err(Fault::new)?.call(self, arguments);
        }
        let Some(instance) = &self.game.instance_at(*behaviour) else { return Ok(Value::Null) };
        self.game.call(instance, instance.require_function(name).map_err(Fault::new)?, arguments, self.host())
    }

    /// Whether a behaviour of `host` has a function of that name.
    pub fn has_function(&self, host: ObjectId, name: &Text) -> bool {
        let by_host = self.game.by_host.borrow();
        by_host
            .get(&host)
            .is_some_and(|siblings| siblings.iter().any(|instance| instance.function(name).is_some()))
    }

    /// Calls the function of the first behaviour of `host` that has it, if one has.
    pub fn call_function(&self, host: ObjectId, name: &Text, arguments: &[Value]) -> Outcome<Value> {
        let called = self.game.instances_of(host).iter().find_map(|instance| {
            Some(self.game.call(instance, instance.function(name)?, arguments, self.host()))
        });
        called.unwrap_or(Ok(Value::Null))
    }

    /// That function as a value.
    pub fn function_of(&self, host: ObjectId, name: &Text) -> Option<Value> {
        self.game.function_of(host, name).map(Value::from)
    }
}

impl Behaviour {
    /// Like [`call`](Self::call), where the engine is the caller and so has no line to show. A call that is refused is
    /// reported at the function's own.
    pub fn call_back(&self, name: &str, arguments: &[Value]) -> Result<Value, String> {
        let called = self.with(|game, instance| {
            let function = instance.require_function(name)?;
            Ok(game.call(instance, function, arguments, None).unwrap_or_else(|fault| {
                if let Some((_, reason)) = fault.into_message() {
                    let refusal = Fault::new(format!("the function \"{name}\" cannot run: {reason}"));
                    game.session(instance, |run| run.report(function.site, refusal));
                }
                Value::Null
            }))
        });
        called.unwrap_or(Ok(Value::Null))
    }

    /// Calls a function of its script at once, also while it is in a handler or inactive. A mistake inside the
    /// function is reported at its line, and gives null.
    pub fn call(&self, name: &str, arguments: &[Value]) -> Result<Value, String> {
        let called = self.with(|game, instance| {
            let outcome = game.call(instance, instance.require_function(name)?, arguments, None);
            outcome.or_else(|fault| fault.into_message().map_or(Ok(Value::Null), |(_, message)| Err(message)))
        });
        called.unwrap_or(Ok(Value::Null))
    }
}
