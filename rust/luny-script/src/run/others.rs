//! A block's way to variables by name, to other behaviours and to the input.

use std::rc::Rc;

use luny_core::engine::Presence;
use luny_core::input::{Device, Reading, Source};
use luny_core::{ObjectId, Text, Value};

use crate::runner::{Flags, Message, Notice};
use crate::{Callback, Fault, InputId, Outcome, Run, StateError, snapshot};

impl Run<'_> {
    /// A variable of this behaviour, looked up by name.
    pub fn variable(&self, name: &str) -> Value {
        self.instance.variable(name).unwrap_or_default()
    }

    /// Sets a variable of this behaviour by name.
    pub fn set_variable(&self, name: &str, value: impl Into<Value>) -> Outcome {
        self.instance.set_variable(name, value.into()).map_err(Fault::new)
    }

    /// A global, looked up by name.
    pub fn global(&self, name: &str) -> Value {
        self.game.globals.get(name)
    }

    /// Sets a global by name.
    pub fn set_global(&self, name: &str, value: impl Into<Value>) {
        self.game.globals.cell(name).set(value.into());
    }

    /// The module of type `T`.
    pub fn module<T: luny_core::module::Module>(&self) -> Outcome<Rc<T>> {
        let module = self.game.context.dispatcher().and_then(|dispatcher| dispatcher.get());
        module.ok_or_else(|| Fault::new(format!("the game has no module {}", std::any::type_name::<T>())))
    }

    /// `host.Var[name]`: from the first of its behaviours that has the variable.
    pub fn variable_of(&self, host: ObjectId, name: &Text) -> Value {
        let known = self.game.instances_of(host).iter().find_map(|instance| instance.variable(name));
        known.or_else(|| self.engine().dormant_variable(host, name)).unwrap_or_default()
    }

    /// `host.Var[name] = value`: in every behaviour of it that has the variable, else in its first.
    pub fn set_variable_of(&self, host: ObjectId, name: &Text, value: Value) -> Outcome {
        let mut instances = self.game.instances_of(host);
        let Some(first) = instances.first().cloned() else {
            let is_set = self.engine().set_dormant_variable(host, name, &value);
            return if is_set {
                Ok(())
            } else {
                self.lacks_behaviour(host, &format!("keep the variable \"{name}\""))
            };
        };
        instances.retain(|instance| instance.variable(name).is_some());
        if instances.is_empty() {
            instances.push(first);
        }
        instances
            .iter()
            .try_for_each(|instance| instance.set_variable(name, value.clone()))
            .map_err(Fault::new)
    }

    fn lacks_behaviour(&self, host: ObjectId, purpose: &str) -> Outcome {
        match self.engine().name(host).filter(|_| self.engine().presence(host) == Presence::Alive) {
            Some(name) => Err(Fault::warning(format!("\"{name}\" has no active behaviour to {purpose}"))),
            None => Ok(()),
        }
    }

    /// `host.Send(event, value)`.
    pub fn send(&self, host: ObjectId, event: Text, value: Value) -> Outcome {
        let instances = self.game.instances_of(host);
        if !instances.iter().any(|instance| instance.has(Flags::ACTIVE | Flags::DOOMED)) {
            return self.lacks_behaviour(host, &format!("receive the event \"{event}\""));
        }
        let message = Message { event, value, sender: self.host() };
        instances.iter().try_for_each(|instance| self.game.send(instance, &message))
    }

    /// `Event.Broadcast(event, value)`.
    pub fn broadcast(&self, event: Text, value: Value) -> Outcome {
        self.game.broadcast(&Message { event, value, sender: self.host() })
    }

    /// Call this before a spawn: refuses one that is nested too deep, or one too many.
    pub fn check_spawn(&self) -> Outcome {
        self.game.admit_spawn(&self.instance.program)
    }

    /// Runs `callback` as a handler of its own when the current one has ended.
    pub fn call_back(&self, callback: Callback) -> Outcome {
        self.game.deliver(self.instance, Notice::Callback(callback, Vec::new()))
    }

    /// Has `callback` run for every emission of a signal, with its arguments in the scope. This replaces what it
    /// listened to before; with no object it only does that.
    pub fn listen(&self, callback: Callback, object: Option<ObjectId>, signal: &Text) -> Outcome {
        let connections = &self.instance.rare().connections;
        let mut listened = connections.borrow_mut();
        let index = listened.iter().position(|(other, ..)| *other == callback);
        if index.is_some_and(|index| Some(listened[index].1) == object && listened[index].2 == *signal) {
            return Ok(());
        }
        let old = index.map(|index| listened.remove(index));
        drop(listened);
        drop(old);
        let Some(object) = object.filter(|_| !self.instance.has(Flags::DESTROYED)) else { return Ok(()) };
        let (game, instance) = (self.game.this.clone(), Rc::downgrade(self.instance));
        let listener = move |arguments: &[Value]| {
            if let Some((game, instance)) = game.upgrade().zip(instance.upgrade()) {
                game.deliver_from_outside(&instance, Notice::Callback(callback, arguments.to_vec()));
            }
        };
        let connection = self.engine().connect(object, signal, Rc::new(listener))?;
        connections.borrow_mut().push((callback, object, signal.clone(), connection));
        Ok(())
    }

    /// Undoes [`listen`](Self::listen).
    pub fn stop_listening(&self, callback: Callback) {
        let Some(rare) = self.instance.rare.get() else { return };
        let index = rare.connections.borrow().iter().position(|(other, ..)| *other == callback);
        drop(index.map(|index| rare.connections.borrow_mut().remove(index)));
    }

    /// What the current frame or physics step sees of an input. An unknown action warns once.
    #[inline]
    pub fn input(&self, input: InputId) -> Reading {
        self.game.reading(self.instance, input)
    }

    /// Whether the behaviour was paused until this frame.
    #[inline]
    pub fn has_just_resumed(&self) -> bool {
        self.instance.has(Flags::RESUMED)
    }

    /// Holds an action down with a strength from 0 to 1, as a device that every behaviour hears.
    pub fn simulate_input(&self, action: &Text, strength: f32) {
        self.game.input.feed(action, Source { device: Device::Test, code: 0 }, strength);
        self.engine().announce_action(action, strength);
    }

    /// The globals that are marked as saved, by name, as JSON text can hold them.
    pub fn saved_globals(&self) -> serde_json::Value {
        snapshot::encode_globals(self.game, |global| global.is_saved.get()).into()
    }

    /// Sets the globals in what [`saved_globals`](Self::saved_globals) gave: all of them, or on an error none.
    pub fn restore_saved_globals(&self, saved: &serde_json::Value) -> Result<(), StateError> {
        for (name, value) in snapshot::decode_globals(self.game, saved)? {
            let global = self.game.globals.cell(&name);
            global.is_saved.set(true);
            global.set(value);
        }
        Ok(())
    }
}
