//! Objects as scripts see them, and signals.

use std::rc::{Rc, Weak};

use luny_classes::GodotClasses;
use luny_core::classes::ClassDatabase;
use luny_core::engine::{BuiltIns, ChangeLog, Connection, EngineResult, Objects, Presence, Tree};
use luny_core::{ObjectId, Text, Value, suggest};
use smallvec::SmallVec;

use super::node_data::{Fate, named};
use super::{World, refuse};

type Callback = Rc<dyn Fn(&[Value])>;

/// Owned by the connection alone, so that dropping that ends it.
pub(super) struct Listener(Callback);

impl World {
    /// Emits a signal, if the node has it.
    pub(super) fn emit(&self, node: ObjectId, signal: &str, arguments: &[Value]) {
        let listeners = self.read(node, |data| {
            named(&data.signals, signal).into_iter().flatten().cloned().collect::<SmallVec<[_; 8]>>()
        });
        for listener in listeners.iter().flatten().filter_map(Weak::upgrade) {
            self.closed(|| (listener.0)(arguments));
        }
    }

    /// Calls a method as the game's own code does, with none of the care that a script gets.
    pub fn call_as_game(&self, object: ObjectId, method: &str, arguments: &[Value]) -> EngineResult<Value> {
        if !self.is(object, |_| true) {
            return Ok(Value::Null);
        }
        match self.call_if_defined(object, method, arguments) {
            Some(result) => Ok(result),
            None => self.closed(|| self.call_built_in(object, method, arguments)),
        }
    }

    fn require_signal(&self, node: ObjectId, signal: &str) -> EngineResult {
        if self.is(node, |data| !data.kind.has_signal(signal) && named(&data.signals, signal).is_none()) {
            return refuse(format!("{} has no signal \"{signal}\"", self.describe(node)));
        }
        Ok(())
    }
}

impl BuiltIns for World {
    fn is_of_type(&self, value: &Value, type_name: &Text) -> bool {
        let class = value.as_object().and_then(|node| self.read(node, |data| format!("{:?}", data.kind)));
        let base = |class: &String| {
            if class == "LunyBehaviour" { Some("Node".to_owned()) } else { GodotClasses.base(class) }
        };
        std::iter::successors(class, base).any(|class| class == **type_name)
    }
}

impl Objects for World {
    fn presence(&self, object: ObjectId) -> Presence {
        let nodes = self.nodes.borrow();
        match nodes.get(object).map(|data| data.fate) {
            None => Presence::Gone,
            Some(Fate::Queued) => Presence::Doomed,
            _ if nodes.lineage(object).any(|(_, data)| data.fate == Fate::Destroyed) => Presence::Doomed,
            _ => Presence::Alive,
        }
    }

    fn change_log(&self) -> &ChangeLog {
        &self.change_log
    }

    fn property(&self, object: ObjectId, name: &Text) -> EngineResult<Value> {
        if self.is(object, |_| true) { self.read_property(object, name) } else { Ok(Value::Null) }
    }

    fn set_property(&self, object: ObjectId, name: &Text, value: &Value) -> EngineResult {
        if self.is(object, |_| true) {
            self.closed(|| self.write_property(object, name, value))
        } else {
            Ok(())
        }
    }

    fn call(&self, object: ObjectId, method: &Text, arguments: &[Value]) -> EngineResult<Value> {
        // As in Godot, whatever is further up the stack may still need the node.
        if method.as_str() == "free" && (!self.is_open() || object == self.root) {
            return self.destroy(object).map(Value::from);
        }
        self.call_as_game(object, method, arguments)
    }

    // A request that is refused here has done nothing, so each is its own short cut.
    fn try_property(&self, object: ObjectId, name: &Text, result: &mut Value) -> bool {
        self.property(object, name).map(|value| *result = value).is_ok()
    }

    fn try_set_property(&self, object: ObjectId, name: &Text, value: &Value) -> bool {
        self.set_property(object, name, value).is_ok()
    }

    fn try_call(&self, object: ObjectId, method: &Text, arguments: &[Value], result: &mut Value) -> bool {
        self.call(object, method, arguments).map(|value| *result = value).is_ok()
    }

    fn has_member(&self, object: ObjectId, name: &Text) -> bool {
        const METHODS: [&str; 5] = ["queue_free", "get_parent", "show", "hide", "move_and_slide"];
        self.is(object, |data| METHODS.contains(&name.as_str()) || named(&data.methods, name).is_some())
            || self.is(object, |_| true) && self.read_property(object, name).is_ok()
    }

    fn emit_signal(&self, object: ObjectId, signal: &Text, arguments: &[Value]) -> EngineResult {
        self.require_signal(object, signal)?;
        self.emit(object, signal, arguments);
        Ok(())
    }

    fn define_signal(&self, object: ObjectId, signal: &Text) {
        self.write(object, |data| {
            if named(&data.signals, signal).is_none() {
                data.signals.push((signal.clone(), Vec::new()));
            }
        });
    }

    fn connect(&self, object: ObjectId, signal: &Text, listener: Callback) -> EngineResult<Connection> {
        self.require_signal(object, signal)?;
        self.define_signal(object, signal);
        let listener = Rc::new(Listener(listener));
        self.write(object, |data| {
            for (_, listeners) in data.signals.iter_mut().filter(|(name, _)| name == signal) {
                // Sweeping only before the list grows keeps connecting cheap.
                if listeners.len() == listeners.capacity() {
                    listeners.retain(|other| other.strong_count() > 0);
                }
                listeners.push(Rc::downgrade(&listener));
            }
        });
        Ok(Box::new(listener))
    }

    fn singleton(&self, name: &Text) -> EngineResult<Value> {
        match self.nodes.borrow().by_name.get(&(self.root, name.clone())) {
            Some(&node) => Ok(node.into()),
            None => refuse(format!("there is no singleton or autoload \"{name}\"")),
        }
    }

    fn constant(&self, name: &Text) -> EngineResult<Value> {
        let constants = self.constants.borrow();
        let unknown = || format!("there is no constant \"{name}\"{}", suggest::hint(name, constants.keys()));
        constants.get(name).cloned().map_or_else(|| refuse(unknown()), Ok)
    }
}
