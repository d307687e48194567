//! The game's side of the Luny tab's timeline.
//!
//! | Message | Data | Effect |
//! |---|---|---|
//! | `luny_rewind:record` | on | While it is on, each change is told with `luny_rewind:timeline`. |
//! | `luny_rewind:show` | a moment's number, the selected node's id | Holds the game at that moment. |
//! | `luny_rewind:play` | | Lets it go on from there. |

use godot::classes::EngineDebugger;
use godot::prelude::*;
use luny_core::ObjectId;

use crate::engine::raw;
use crate::runtime::rewind::{Rewind, Wish};

const CAPTURE: &str = "luny_rewind";

pub(super) fn register() {
    let capture = Callable::from_fn("Luny's rewind", |arguments| {
        let data: Vec<Variant> = arguments[1].to::<AnyArray>().iter_shared().collect();
        Rewind::with(|rewind| receive(rewind, &arguments[0].to_string(), &data)).is_some()
    });
    EngineDebugger::singleton().register_message_capture(CAPTURE, &capture);
    Rewind::with(|rewind| rewind.listener = Some(send));
}

pub(super) fn unregister() {
    let mut debugger = EngineDebugger::singleton();
    if debugger.has_capture(CAPTURE) {
        debugger.unregister_message_capture(CAPTURE);
    }
}

fn receive(rewind: &mut Rewind, message: &str, data: &[Variant]) -> Option<()> {
    match (message, data) {
        ("record", [on]) => rewind.set_recording(on.booleanize()),
        ("show", [number, selected]) => {
            // A load may have replaced the node before the tab has heard of it.
            let selected = ObjectId(selected.try_to::<i64>().ok()?.cast_unsigned());
            if raw::object_pointer(selected).is_some() {
                rewind.select(selected);
            }
            rewind.wish(Wish::Show(number.try_to().ok()?));
        }
        ("play", []) => rewind.wish(Wish::Play),
        _ => return None,
    }
    Some(())
}

fn send(rewind: &Rewind) {
    let timeline = vdict! {
        "numbers" => &rewind.moments.iter().map(|moment| moment.number).collect::<PackedInt64Array>(),
        "times" => &rewind.moments.iter().map(|moment| moment.time).collect::<PackedFloat64Array>(),
        "bytes" => rewind.bytes as i64,
        "shown" => rewind.shown.unwrap_or(0),
        "selected" => rewind.selected.map_or(0, |node| node.0.cast_signed()),
    };
    EngineDebugger::singleton().send_message("luny_rewind:timeline", &varray![&timeline]);
}
