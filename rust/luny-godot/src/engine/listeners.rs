//! Scripts' connections to Godot's signals.

use std::cell::RefCell;
use std::fmt;
use std::rc::Rc;

use godot::builtin::RustCallable;
use godot::init::is_main_thread;
use godot::prelude::*;
use luny_core::{ObjectId, Text, Value};
use slotmap::{DefaultKey, SlotMap};
use smallvec::SmallVec;

use super::values::from_variant;
use super::{GodotEngine, handles};

type Listener = Rc<dyn Fn(&[Value])>;

#[derive(Clone, Default)]
pub(super) struct Listeners(Rc<RefCell<SlotMap<DefaultKey, Listener>>>);

impl Listeners {
    pub fn connect(&self, mut owner: Gd<Object>, signal: &Text, listener: Listener) -> Link {
        let relay = Relay(self.0.borrow_mut().insert(listener));
        owner.connect(handles::name(signal), &Callable::from_custom(relay));
        Link { listeners: self.clone(), relay, owner: handles::id_of(&owner), signal: signal.clone() }
    }

    pub fn clear(&self) {
        drop(self.0.take());
    }
}

/// Disconnects when it is dropped.
pub(super) struct Link {
    listeners: Listeners,
    relay: Relay,
    owner: ObjectId,
    signal: Text,
}

impl Drop for Link {
    fn drop(&mut self) {
        let _listener = self.listeners.0.borrow_mut().remove(self.relay.0);
        let Some(mut owner) = handles::get::<Object>(self.owner) else { return };
        let (signal, callable) = (handles::name(&self.signal), Callable::from_custom(self.relay));
        if owner.has_signal(signal) && owner.is_connected(signal, &callable) {
            owner.disconnect(signal, &callable);
        }
    }
}

/// What Godot holds: only a key, because a signal may be emitted, and its owner freed, on any thread.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Relay(DefaultKey);

impl fmt::Display for Relay {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Luny's signal handler")
    }
}

impl RustCallable for Relay {
    fn invoke(&mut self, arguments: &[&Variant]) -> Variant {
        let relay = *self;
        let Some(engine) = GodotEngine::current() else {
            if !is_main_thread() {
                Callable::from_custom(relay)
                    .call_deferred(&arguments.iter().copied().cloned().collect::<Vec<_>>());
            }
            return Variant::nil();
        };
        let listener = engine.listeners.0.borrow().get(relay.0).cloned();
        if let Some(listener) = listener {
            let tell = |values: &[Value]| engine.closed(|| engine.notified(|| listener(values)));
            // Collecting the values costs more than a short handler does.
            match arguments {
                [] => tell(&[]),
                [only] => tell(&[from_variant(only)]),
                _ => tell(&arguments.iter().copied().map(from_variant).collect::<SmallVec<[_; 4]>>()),
            }
        }
        Variant::nil()
    }
}
