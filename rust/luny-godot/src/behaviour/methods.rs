//! What the node's methods have in common.

use godot::prelude::*;
use luny_script::Behaviour;

use super::LunyBehaviour;
use crate::engine::values::from_variant;
use crate::runtime::Runtime;
use crate::singleton::check_thread;

/// Puts a request to the running side of the node, and reports a refusal as an error of `method`.
pub(super) fn ask<T>(
    this: &Gd<LunyBehaviour>,
    method: &str,
    request: impl FnOnce(&Behaviour) -> Result<T, String>,
) -> Option<T> {
    // Without a running game there is nothing to add to the error that start-up gave.
    let runtime =
        check_thread(method).then(Runtime::current)?.filter(|runtime| runtime.dispatcher.is_running())?;
    let outcome = match LunyBehaviour::handle(this) {
        Some(behaviour) => runtime.engine.closed(|| request(&behaviour)),
        None => Err("the behaviour has not entered the tree yet".to_owned()),
    };
    outcome.inspect_err(|reason| godot_error!("{method}: {reason}")).ok()
}

pub(super) fn send(this: &Gd<LunyBehaviour>, event: &StringName, value: &Variant) {
    if LunyBehaviour::id(this).is_none()
        && Runtime::current().is_some_and(|runtime| runtime.dispatcher.is_running())
    {
        return godot_warn!(
            "the event \"{event}\" is lost, because the behaviour has not entered the tree yet"
        );
    }
    ask(this, "send", |behaviour| {
        behaviour.send(&event.to_string(), from_variant(value));
        Ok(())
    });
}
