//! Emits signals. One that nobody hears runs none of the game's code, and so ends no revision.

use godot::prelude::*;
use luny_core::engine::{EngineError, EngineResult};
use luny_core::{ObjectId, Text, Value};

use super::records::Known;
use super::reflection::Member;
use super::script_calls::ScriptCall;
use super::signatures::Arguments;
use super::sites::Site;
use super::values::checked_variant;
use super::{GodotEngine, handles, raw};

impl GodotEngine {
    /// `None` for an object that has been freed.
    pub(super) fn signal_owner(&self, object: ObjectId, signal: &Text) -> EngineResult<Option<Gd<Object>>> {
        match handles::get::<Object>(object) {
            Some(owner) if !owner.has_signal(handles::name(signal)) => {
                Err(self.reflection.missing(&owner, Member::Signal, signal))
            }
            owner => Ok(owner),
        }
    }

    /// Emits the signal that a script names, after a check that the object has it.
    pub(super) fn emit_named(&self, object: Known, signal: &Text, arguments: &[Value]) -> EngineResult {
        let (id, name, declarer) = (object.id(), handles::name(signal), self.declarer(object));
        // Asking a script for a signal costs more than emitting it.
        let checked = &Site::of(signal).declarer_of_signal;
        if checked.get() != Some(declarer) {
            if self.nodes.has_user_signal(id, name) {
                if !self.nodes.has_connections(id, name) {
                    return Ok(());
                }
            } else if self.signal_owner(id, signal)?.is_some() {
                checked.set(Some(declarer));
            }
        }
        self.emit_unchecked(id, handles::name_variant(signal), arguments)
    }

    /// `signal` is a `StringName`.
    pub(super) fn emit_unchecked(&self, id: ObjectId, signal: &Variant, arguments: &[Value]) -> EngineResult {
        let (Some(object), _scope) = (self.records.find(id), self.forbid_changes()) else { return Ok(()) };
        let is_heard = match ScriptCall::new().emit(&self.nodes, object.pointer, signal, arguments) {
            Some(is_heard) => is_heard,
            None => self.emit_any(id, signal, arguments)?,
        };
        if is_heard {
            self.touch();
        }
        Ok(())
    }

    /// For any arguments. Gives whether anything may have heard it.
    #[inline(never)]
    fn emit_any(&self, id: ObjectId, signal: &Variant, arguments: &[Value]) -> EngineResult<bool> {
        let mut variants = Arguments::new();
        variants.push(signal.clone());
        for argument in arguments {
            let refuse = |reason| EngineError::new(format!("an argument of \"{signal}\" {reason}"));
            variants.push(checked_variant(argument).map_err(refuse)?);
        }
        Ok(raw::object_pointer(id).is_some_and(|object| self.nodes.emit_signal(object, &variants)))
    }
}
