//! The methods that GDScript calls: on a `LunyBehaviour`, or through `Luny` for any node.

use std::rc::Rc;

use godot::global::Error;
use godot::prelude::*;
use luny_script::{Behaviour, Control};

use super::holder::{Holder, Nodes};
use crate::engine::values::{from_variant, to_read_only_variant, to_variant};
use crate::json;
use crate::runtime::{Runtime, check_thread};
use crate::script::exported::as_declared;

/// The game, which starts now if the first scene is still being made. Without a running game there is nothing to add
/// to the error that start-up gave.
pub(super) fn running() -> Option<Rc<Runtime>> {
    if Runtime::current().is_none() && godot::init::is_main_thread() && !godot::init::is_editor_hint() {
        Runtime::start(&Nodes, |_| {});
    }
    Runtime::current().filter(|runtime| runtime.dispatcher.is_running())
}

/// Those whom a method is meant for. There is at least one.
pub(crate) struct Receivers(pub Vec<Holder>);

impl Receivers {
    /// The first that grants `request` answers it. A refusal by all is reported as an error of `method`.
    fn ask<T>(&self, method: &str, mut request: impl FnMut(&Behaviour) -> Result<T, String>) -> Option<T> {
        let is_own = self.0.iter().any(|holder| matches!(holder, Holder::Host(_)));
        let runtime = check_thread(method).then(if is_own { running } else { Runtime::current })??;
        let mut refusal = None;
        for holder in self.0.iter().take_while(|_| runtime.dispatcher.is_running()) {
            let outcome = match holder.behaviour() {
                Some(behaviour) => runtime.engine.closed(|| request(&behaviour)),
                None => Err("the behaviour has not entered the tree yet".to_owned()),
            };
            match outcome {
                Ok(answer) => return Some(answer),
                Err(reason) => _ = refusal.get_or_insert(reason),
            }
        }
        refusal.inspect(|reason| godot_error!("{method}: {reason}"));
        None
    }

    /// Those that have the variable, or else the first.
    fn with_variable(mut self, name: &StringName) -> Self {
        let text = name.to_string();
        let has_it = |holder: &Holder| match holder.is_attached().then(|| holder.behaviour()).flatten() {
            Some(behaviour) => behaviour.has_variable(&text),
            None => holder.program().is_some_and(|program| program.outline().variables.contains(&text)),
        };
        if self.0.len() > 1 && self.0.iter().any(has_it) {
            self.0.retain(has_it);
        } else {
            self.0.truncate(1);
        }
        self
    }

    pub fn get_var(self, name: &StringName) -> Variant {
        let owners = self.with_variable(name);
        let read = |behaviour: &Behaviour| Ok(to_read_only_variant(&behaviour.variable(&name.to_string())));
        let (owner, variable) = (&owners.0[0], luny_script::Holder::Variable(name.to_string().into()));
        let value = if owner.is_attached() { owners.ask("get_var", read) } else { owner.first_value(name) };
        let Some((value, program)) = value.map(|value| (value, owner.program())) else {
            return Variant::nil();
        };
        match program {
            Some(program) => as_declared(value, &program, &variable),
            None => value,
        }
    }

    pub fn set_var(self, name: &StringName, value: &Variant) {
        for holder in self.with_variable(name).0 {
            let is_attached = holder.is_attached();
            if !is_attached || holder.behaviour().is_some_and(|behaviour| !behaviour.is_awake()) {
                holder.set_first_value(name, value.clone());
            }
            if is_attached {
                let write =
                    |behaviour: &Behaviour| behaviour.set_variable(&name.to_string(), from_variant(value));
                Self(vec![holder]).ask("set_var", write);
            }
        }
    }

    pub fn send(&self, event: &StringName, value: &Variant) {
        let runtime = check_thread("send").then(Runtime::current).flatten();
        let Some(runtime) = runtime.filter(|runtime| runtime.dispatcher.is_running()) else { return };
        // The first to hear it may free the others.
        let behaviours: Vec<_> = self.0.iter().map(Holder::behaviour).collect();
        for behaviour in behaviours {
            match behaviour.filter(|behaviour| behaviour.is_awake() || behaviour.is_expected()) {
                Some(behaviour) => {
                    runtime.engine.closed(|| behaviour.send(&event.to_string(), from_variant(value)))
                }
                None => godot_warn!(
                    "the event \"{event}\" is lost: a behaviour awakes only after its host's _ready; use send.call_deferred()"
                ),
            }
        }
    }

    pub fn call(&self, function: &StringName, arguments: &Variant) -> Variant {
        let arguments: Vec<_> = match arguments.try_to::<AnyArray>() {
            Ok(arguments) => arguments.iter_shared().map(|argument| from_variant(&argument)).collect(),
            Err(_) if arguments.is_nil() => Vec::new(),
            Err(_) => {
                godot_error!("call_function: the arguments of \"{function}\" must be in an Array");
                return Variant::nil();
            }
        };
        // The function may free its node.
        let name = function.to_string();
        let mut programs = self.0.iter().filter_map(Holder::program);
        let program = programs.find(|program| program.outline().functions.iter().any(|it| it.name == name));
        let result = self.ask("call_function", |behaviour| behaviour.call(&name, &arguments));
        let result = result.as_ref().map(to_variant).unwrap_or_default();
        match program {
            Some(program) => as_declared(result, &program, &luny_script::Holder::Result(name.into())),
            None => result,
        }
    }

    pub fn control(&self, name: &StringName, control: Control) {
        let method = format!("{}_coroutine", format!("{control:?}").to_lowercase());
        self.ask(&method, |behaviour| behaviour.control(&name.to_string(), control));
    }

    pub fn state(&self, machine: &StringName) -> GString {
        let ask = || self.ask("get_state", |behaviour| behaviour.state(&machine.to_string()));
        GString::from(&self.0.iter().any(Holder::is_attached).then(ask).flatten().unwrap_or_default())
    }

    pub fn save_state(&self) -> VarDictionary {
        self.ask("save_state", |behaviour| Ok(json::to_dictionary(&behaviour.save_state())))
            .unwrap_or_default()
    }

    pub fn load_state(&self, state: &AnyDictionary) -> Error {
        let load = |behaviour: &Behaviour| {
            Ok(json::load("load_state", &state.to_variant(), |state| behaviour.load_state(state)))
        };
        self.ask("load_state", load).unwrap_or(Error::ERR_UNAVAILABLE)
    }
}
