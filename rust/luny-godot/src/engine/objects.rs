//! Properties, methods and signals of any object.

use std::rc::Rc;

use godot::prelude::*;
use luny_core::engine::{ChangeLog, Connection, EngineResult, Objects, Presence};
use luny_core::{ObjectId, Text, Value};

use super::records::Traits;
use super::sites::Site;
use super::{GodotEngine, handles};

impl Objects for GodotEngine {
    fn presence(&self, id: ObjectId) -> Presence {
        let stamp = self.presence_stamp();
        if self.records.get(id).zip(stamp).is_some_and(|(record, stamp)| record.is_alive.is_known(stamp)) {
            return Presence::Alive;
        }
        let Some(object) = self.records.find(id) else { return Presence::Gone };
        if self.nodes.is_queued_for_deletion(object.pointer) || self.is_doomed(id) {
            return Presence::Doomed;
        }
        // Any other object may go with the last value that refers to it.
        if let Some(stamp) = stamp.filter(|_| object.traits().has(Traits::NODE)) {
            object.record.is_alive.learn(stamp);
        }
        Presence::Alive
    }

    #[inline]
    fn change_log(&self) -> &ChangeLog {
        &self.log
    }

    fn property(&self, id: ObjectId, name: &Text) -> EngineResult<Value> {
        let Some(object) = self.records.find(id) else { return Ok(Value::Null) };
        self.read_property(object, name)
    }

    fn set_property(&self, id: ObjectId, name: &Text, value: &Value) -> EngineResult {
        let Some(object) = self.records.find(id) else { return Ok(()) };
        self.write_property(object, name, value)
    }

    fn try_property(&self, id: ObjectId, name: &Text, result: &mut Value) -> bool {
        let Some(object) = self.records.find(id) else { return true };
        self.try_read_property(object, name, result)
    }

    fn try_set_property(&self, id: ObjectId, name: &Text, value: &Value) -> bool {
        let Some(object) = self.records.find(id) else { return true };
        self.try_write_property(object, name, value)
    }

    fn try_call(&self, id: ObjectId, method: &Text, arguments: &[Value], result: &mut Value) -> bool {
        let site = Site::of(method);
        if site.hazard.is_some() {
            return false;
        }
        let Some(object) = self.records.find(id) else { return true };
        self.try_call_method(object, site, method, arguments, result)
    }

    fn call(&self, id: ObjectId, method: &Text, arguments: &[Value]) -> EngineResult<Value> {
        let site = Site::of(method);
        if let Some(hazard) = site.hazard
            && let Some(outcome) = self.guard_call(id, hazard, method, arguments)
        {
            return outcome;
        }
        let Some(object) = self.records.find(id) else { return Ok(Value::Null) };
        self.call_method(object, site, method, arguments)
    }

    fn has_member(&self, id: ObjectId, name: &Text) -> bool {
        self.records.find(id).is_some_and(|object| self.has_named(object, name))
    }

    fn emit_signal(&self, id: ObjectId, signal: &Text, arguments: &[Value]) -> EngineResult {
        self.records.find(id).map_or(Ok(()), |object| self.emit_named(object, signal, arguments))
    }

    fn define_signal(&self, object: ObjectId, signal: &Text) {
        let lacks_it = |owner: &Gd<Object>| !signal.is_empty() && !owner.has_signal(handles::name(signal));
        if let Some(mut owner) = handles::get(object).filter(lacks_it) {
            owner.add_user_signal(&handles::string(signal));
        }
    }

    fn connect(
        &self,
        object: ObjectId,
        signal: &Text,
        listener: Rc<dyn Fn(&[Value])>,
    ) -> EngineResult<Connection> {
        Ok(match self.signal_owner(object, signal)? {
            Some(owner) => Box::new(self.listeners.connect(owner, signal, listener)),
            None => Box::new(()),
        })
    }

    fn singleton(&self, name: &Text) -> EngineResult<Value> {
        self.singleton_named(name)
    }

    fn constant(&self, name: &Text) -> EngineResult<Value> {
        self.constant_named(name)
    }
}
