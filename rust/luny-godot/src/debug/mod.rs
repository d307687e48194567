//! The game's side of the Debugger's Luny tab.
//!
//! The game only answers. The tab asks a few times a second while it is visible, so no frame pays for it
//! otherwise, and without a debugger nothing here is even registered.
//!
//! | Message | Data | Effect |
//! |---|---|---|
//! | `luny:view` | filter, page, node id or 0 | Starts recording, and is answered with `luny:state`. |
//! | `luny:close` | | Stops recording. |
//! | `luny:set_variable` | node id, name, value | |
//! | `luny:set_global` | name, value | |
//! | `luny:refresh` | | A breakpoint has changed, or the game has stopped and may step. Godot tells a language neither. |
//! | `luny:enable_behaviour` | node id, on | |
//! | `luny:enable_module` | id, on | |
//! | `luny:set_source` | resource path, text | A live edit, also of a built-in script or on another device. |

mod rewind;
mod values;
mod view;

use std::cell::RefCell;

use godot::classes::{EngineDebugger, ResourceLoader};
use godot::prelude::*;
use luny_core::ObjectId;

use crate::LunyScript;
use crate::engine::handles;
use crate::engine::values::from_variant;
use crate::runtime::Runtime;
use view::View;

const CAPTURE: &str = "luny";

thread_local! {
    /// There while the tab is visible.
    static VIEW: RefCell<Option<View>> = const { RefCell::new(None) };
}

pub(crate) fn register() {
    let mut debugger = EngineDebugger::singleton();
    if debugger.is_active() {
        let capture = Callable::from_fn("Luny's debugger", |arguments| {
            let data: Vec<Variant> = arguments[1].to::<AnyArray>().iter_shared().collect();
            // A message may arrive before the game starts, or while it quits.
            Runtime::current()
                .is_none_or(|runtime| receive(&runtime, &arguments[0].to_string(), &data).is_some())
        });
        debugger.register_message_capture(CAPTURE, &capture);
        rewind::register();
    }
}

pub(crate) fn unregister() {
    let mut debugger = EngineDebugger::singleton();
    if debugger.has_capture(CAPTURE) {
        debugger.unregister_message_capture(CAPTURE);
        rewind::unregister();
    }
}

/// `None` for a message that is none of the above, which Godot then reports.
fn receive(runtime: &Runtime, message: &str, data: &[Variant]) -> Option<()> {
    match (message, data) {
        ("view", [filter, page, selected]) => {
            let mut view = VIEW.take().unwrap_or_else(|| View::open(runtime));
            let state =
                view.state(runtime, &filter.to_string(), page.try_to::<u32>().ok()? as usize, node(selected));
            VIEW.set(Some(view));
            EngineDebugger::singleton().send_message("luny:state", &varray![&state]);
        }
        ("close", []) => {
            VIEW.take();
            runtime.runner.set_inspecting(None);
        }
        ("set_variable", [id, name, value]) => {
            let behaviour = node(id).and_then(|node| runtime.behaviour_at(handles::id_of(&node)));
            warn_of(
                behaviour.map(|behaviour| behaviour.edit_variable(&name.to_string(), from_variant(value))),
            );
        }
        ("set_global", [name, value]) => runtime.runner.set_global(&name.to_string(), from_variant(value)),
        ("refresh", []) => runtime.runner.refresh_debugger(),
        ("enable_behaviour", [id, on]) => {
            node(id).iter().for_each(|node| node.clone().set(enabled(node), on))
        }
        ("enable_module", [id, on]) => {
            let change = || runtime.dispatcher.set_enabled_by_id(&id.to_string(), on.booleanize());
            warn_of(Some(runtime.engine.closed(change)));
        }
        ("set_source", [path, source]) => {
            let script = ResourceLoader::singleton().get_cached_ref(&path.stringify());
            script
                .and_then(|script| script.try_cast::<LunyScript>().ok())
                .iter_mut()
                .for_each(|script| script.set("source", source));
        }
        _ => return None,
    }
    Some(())
}

/// The behaviour may have been freed since the tab last heard of it.
fn node(id: &Variant) -> Option<Gd<Node>> {
    handles::get(ObjectId(id.try_to::<i64>().ok().filter(|id| *id != 0)?.cast_unsigned()))
}

/// The property that switches the behaviour of `node`.
fn enabled(node: &Gd<Node>) -> &'static str {
    if node.is_class("LunyBehaviour") { "enabled" } else { "luny/enabled" }
}

fn warn_of(outcome: Option<Result<(), impl std::fmt::Display>>) {
    if let Some(Err(reason)) = outcome {
        tracing::warn!("the debugger's change was refused: {reason}");
    }
}
