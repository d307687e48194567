//! A block's way to other behaviours, to modules and to the input.

use std::rc::Rc;

use luny_core::engine::Presence;
use luny_core::input::{Device, Reading, Source};
use luny_core::{ObjectId, Text, Value};
use luny_ir::{Fault, Outcome};
use smallvec::SmallVec;

use crate::state::{Callback, Flags, InputId, Message, Notice, Run};

impl Run<'_> {
    /// For a block that runs several handlers in a phase, between them: delivers the events that waited, and
    /// renews the limits. Returns whether the behaviour is still active.
    #[inline]
    pub fn end_handler(&self) -> bool {
        self.game.end_handler(self.instance);
        self.is_active()
    }

    /// The module of type `T`.
    pub fn module<T: luny_core::module::Module>(&self) -> Outcome<Rc<T>> {
        let module = self.game.context.dispatcher().and_then(|dispatcher| dispatcher.get());
        module.ok_or_else(|| Fault::new(format!("the game has no module {}", std::any::type_name::<T>())))
    }

    #[cold]
    pub(super) fn lacks_behaviour(&self, host: ObjectId, purpose: &str) -> Outcome {
        match self.engine().name(host).filter(|_| self.engine().presence(host) == Presence::Alive) {
            Some(name) => Err(Fault::warning(format!("\"{name}\" has no active behaviour to {purpose}"))),
            None => Ok(()),
        }
    }

    /// `host.Send(event, value)`.
    #[inline(always)]
    pub fn send(&self, host: ObjectId, event: Text, value: Value) -> Outcome {
        let instances = self.game.instances_of(host);
        if !instances
            .iter()
            .any(|instance| instance.has(Flags::ACTIVE | Flags::DOOMED) || instance.is_expected())
        {
            return self.lacks_behaviour(host, &format!("receive the event \"{event}\""));
        }
        let message = Message { event, value, sender: self.host() };
        instances.iter().try_for_each(|instance| self.game.send(instance, &message))
    }

    /// `Event.Broadcast(event, value)`.
    pub fn broadcast(&self, event: Text, value: Value) -> Outcome {
        self.game.broadcast(&Message { event, value, sender: self.host() })
    }

    /// Runs `callback` as a handler of its own when the current one has ended.
    pub fn call_back(&self, callback: Callback) -> Outcome {
        self.game.deliver(self.instance, Notice::Callback(callback, SmallVec::new()))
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
                let arguments = if let [only] = arguments { [only.clone()].into() } else { arguments.into() };
                game.deliver_from_outside(&instance, Notice::Callback(callback, arguments));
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

    /// Holds an action down with a strength from 0 to 1, as a device that every behaviour hears.
    pub fn simulate_input(&self, action: &Text, strength: f32) {
        self.game.input.feed(action, Source { device: Device::Test, code: 0 }, strength);
        self.engine().announce_action(action, strength);
    }
}
