//! `LunyBehaviour`'s methods, for any node.

use godot::global::Error;
use godot::prelude::*;
use luny_script::Control;

use super::Luny;
use crate::behaviour::{Holder, Receivers};
use crate::engine::handles::describe;
use crate::payload::Payload;

fn receivers(method: &str, node: Option<Gd<Node>>) -> Option<Receivers> {
    let all = node.as_ref().map(Holder::all_of).unwrap_or_default();
    if all.is_empty() {
        let node = node.map_or("null".to_owned(), |node| describe(&node.upcast()));
        godot_error!("Luny.{method}: {node} has no Luny script and no LunyBehaviour");
        return None;
    }
    Some(Receivers(all))
}

#[godot_api(secondary)]
impl Luny {
    /// Raises `On.Event(event)` in the node's own script and in its behaviours, with `value` as `Event.Value`.
    #[func(gd_self)]
    fn send(
        _this: Gd<Self>,
        node: Option<Gd<Node>>,
        event: StringName,
        #[opt(default = Payload::default())] value: Payload,
    ) {
        receivers("send", node).inspect(|all| all.send(&event, &value.0));
    }

    /// Returns the variable `name` of the first of the node's scripts that has it, or `null`.
    #[func(gd_self)]
    fn get_var(_this: Gd<Self>, node: Option<Gd<Node>>, name: StringName) -> Variant {
        receivers("get_var", node).map(|all| all.get_var(&name)).unwrap_or_default()
    }

    /// Sets the variable `name` in each of the node's scripts that has it, or else in the first.
    #[func(gd_self)]
    fn set_var(_this: Gd<Self>, node: Option<Gd<Node>>, name: StringName, value: Variant) {
        if let Some(all) = receivers("set_var", node) {
            all.set_var(&name, &value);
        }
    }

    /// Calls the function `name` of the first of the node's scripts that has it, with the Array `arguments`.
    #[func(gd_self)]
    fn call_function(
        _this: Gd<Self>,
        node: Option<Gd<Node>>,
        name: StringName,
        #[opt(default = Payload::default())] arguments: Payload,
    ) -> Variant {
        receivers("call_function", node).map(|all| all.call(&name, &arguments.0)).unwrap_or_default()
    }

    /// Starts the timer, coroutine or behaviour tree `name` of `node`, from zero.
    #[func(gd_self)]
    fn start_coroutine(_this: Gd<Self>, node: Option<Gd<Node>>, name: StringName) {
        receivers("start_coroutine", node).inspect(|all| all.control(&name, Control::Start));
    }

    /// Stops the timer, coroutine or behaviour tree `name` of `node`.
    #[func(gd_self)]
    fn stop_coroutine(_this: Gd<Self>, node: Option<Gd<Node>>, name: StringName) {
        receivers("stop_coroutine", node).inspect(|all| all.control(&name, Control::Stop));
    }

    /// Pauses the timer, coroutine or behaviour tree `name` of `node`.
    #[func(gd_self)]
    fn pause_coroutine(_this: Gd<Self>, node: Option<Gd<Node>>, name: StringName) {
        receivers("pause_coroutine", node).inspect(|all| all.control(&name, Control::Pause));
    }

    /// Lets the paused timer, coroutine or behaviour tree `name` of `node` go on.
    #[func(gd_self)]
    fn resume_coroutine(_this: Gd<Self>, node: Option<Gd<Node>>, name: StringName) {
        receivers("resume_coroutine", node).inspect(|all| all.control(&name, Control::Resume));
    }

    /// Returns the innermost active state of the node's state machine `machine`, or `""` before Ready.
    #[func(gd_self)]
    fn get_state(_this: Gd<Self>, node: Option<Gd<Node>>, machine: StringName) -> GString {
        receivers("get_state", node).map(|all| all.state(&machine)).unwrap_or_default()
    }

    /// Returns the running state of the node's own script, or else of its first behaviour.
    #[func(gd_self)]
    fn save_state(_this: Gd<Self>, node: Option<Gd<Node>>) -> VarDictionary {
        receivers("save_state", node).map(|all| all.save_state()).unwrap_or_default()
    }

    /// Restores what `save_state` returned. A damaged or newer state is reported and changes nothing.
    #[func(gd_self)]
    fn load_state(_this: Gd<Self>, node: Option<Gd<Node>>, state: AnyDictionary) -> Error {
        receivers("load_state", node).map_or(Error::ERR_INVALID_PARAMETER, |all| all.load_state(&state))
    }
}
