//! What the node's methods have in common.

use std::rc::Rc;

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
    let runtime = running(method)?;
    let outcome = match LunyBehaviour::handle(this) {
        Some(behaviour) => runtime.engine.closed(|| request(&behaviour)),
        None => Err("the behaviour has not entered the tree yet".to_owned()),
    };
    outcome.inspect_err(|reason| godot_error!("{method}: {reason}")).ok()
}

pub(super) fn send(this: &Gd<LunyBehaviour>, event: &StringName, value: &Variant) {
    let Some(runtime) = running("send") else { return };
    match LunyBehaviour::handle(this).filter(Behaviour::is_awake) {
        Some(behaviour) => runtime.engine.closed(|| behaviour.send(&event.to_string(), from_variant(value))),
        None => godot_warn!(
            "the event \"{event}\" is lost: a behaviour awakes only after its host's _ready; use send.call_deferred()"
        ),
    }
}

/// Without a running game there is nothing to add to the error that start-up gave.
fn running(method: &str) -> Option<Rc<Runtime>> {
    check_thread(method).then(Runtime::current)?.filter(|runtime| runtime.dispatcher.is_running())
}
