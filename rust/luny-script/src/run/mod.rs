//! What a linked block works with as it runs.

pub(crate) mod arithmetic;
mod convert;
mod fault;
mod operand;
mod others;
mod store;
mod sweep;
mod word;

use std::cell::Cell;
use std::rc::Rc;

pub use convert::{FromValue, IntoValue};
pub use fault::{Fault, Outcome, Rounds, Site};
use luny_core::engine::{Engine, HostId};
use luny_core::input::Reading;
use luny_core::{ObjectId, Point, Text, Value};
pub use operand::{Arguments, Operand, Steps};
pub(crate) use operand::{Closure, Source, Step};
pub use store::{Field, Slot};
pub use sweep::{Crowd, Sweep, Swept};
pub(crate) use word::{Registers, Word};

use crate::BinaryOp;
use crate::runner::{Flags, Game, Instance};

/// What belongs to the phase, event, loop or coroutine that a block runs in.
///
/// To change it for inner blocks, copy it and run them with [`Run::with`].
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    /// `Time.Delta`.
    pub delta: f64,
    /// The time scale of the coroutine that is running, else 1.
    pub scale: f64,
    /// `Other`.
    pub other: Option<ObjectId>,
    /// The name of the event being handled.
    pub event: Option<&'a Text>,
    /// The value of an event, or the arguments of a signal.
    pub arguments: &'a [Value],
    /// `Collision.Normal`.
    pub normal: Option<Point>,
    /// The input being handled.
    pub input: Option<Reading>,
    /// `Loop.Counter`.
    pub counter: f64,
    /// `Loop.Item`.
    pub item: Option<&'a Value>,
    /// The object that a compound assignment computed.
    pub(crate) owner: Option<&'a Value>,
}

impl Scope<'_> {
    pub(crate) fn new(delta: f64) -> Self {
        let (other, event, normal, input, item, owner) = Default::default();
        Self { delta, scale: 1.0, other, event, arguments: &[], normal, input, counter: 0.0, item, owner }
    }
}

/// One behaviour in the middle of one handler: a block's way to everything else.
#[derive(Clone, Copy)]
pub struct Run<'a> {
    pub(crate) words: &'a [Cell<f64>],
    pub(crate) instance: &'a Rc<Instance>,
    pub(crate) game: &'a Game,
    scope: &'a Scope<'a>,
}

impl<'a> Run<'a> {
    #[inline]
    pub(crate) fn new(game: &'a Game, instance: &'a Rc<Instance>, scope: &'a Scope<'a>) -> Self {
        Self { words: &instance.words, instance, game, scope }
    }

    /// The engine.
    #[inline]
    pub fn engine(&self) -> &'a dyn Engine {
        self.game.engine.as_ref()
    }

    /// The phase, event, loop or coroutine that is running.
    #[inline]
    pub fn scope(&self) -> &'a Scope<'a> {
        self.scope
    }

    /// The same run in another scope.
    #[inline]
    pub fn with<'b>(&self, scope: &'b Scope<'b>) -> Run<'b>
    where
        'a: 'b,
    {
        Run { scope, ..*self }
    }

    /// `Time.Delta`.
    #[inline]
    pub fn delta(&self) -> f64 {
        self.scope.delta
    }

    /// `Self`. `None` once the behaviour has been destroyed in the middle of this handler.
    #[inline]
    pub fn host(&self) -> Option<ObjectId> {
        self.instance.host.get()
    }

    /// The engine's fast handle for the host. Ask again after every call into the engine.
    #[inline]
    pub fn host_id(&self) -> Option<HostId> {
        (!self.instance.has(Flags::RELEASED)).then_some(self.instance.id)
    }

    /// Whether the behaviour is active.
    #[inline]
    pub fn is_active(&self) -> bool {
        self.instance.has(Flags::ACTIVE)
    }

    /// Seconds of game time since the start, not counting pauses.
    pub fn elapsed(&self) -> f64 {
        self.game.clocks.elapsed()
    }

    /// The number of the frame, from 1.
    pub fn frame(&self) -> f64 {
        self.game.clocks.count(crate::Unit::Frames)
    }

    /// A number that differs in every Heartbeat, Update and LateUpdate, for look-ups that are shared within one.
    #[inline]
    pub fn phase(&self) -> u64 {
        self.game.phase_serial.get()
    }

    /// Uses the game's seeded generator.
    pub fn random<T>(&self, draw: impl FnOnce(&mut fastrand::Rng) -> T) -> T {
        let mut generator = fastrand::Rng::with_seed(self.game.globals.seed.get());
        let drawn = draw(&mut generator);
        self.game.globals.seed.set(generator.get_seed());
        drawn
    }

    /// A value as scripts print it.
    pub fn print(&self, value: &Value) -> Outcome<Text> {
        arithmetic::join(std::slice::from_ref(value), Some(self.engine()))
    }

    /// `left op right`.
    pub fn operate(&self, op: BinaryOp, left: &Value, right: &Value) -> Outcome<Value> {
        arithmetic::apply(op, left, right, Some(self.engine()))
    }

    /// For a block that runs several handlers in a phase, between them: delivers the events that waited, and
    /// renews the limits. Returns whether the behaviour is still active.
    #[inline]
    pub fn end_handler(&self) -> bool {
        self.game.end_handler(self.instance);
        self.is_active()
    }

    /// Adds a line to what the debugger shows of this behaviour. `text` is called only while it is open.
    #[inline]
    pub fn note(&self, site: Site, text: impl FnOnce() -> String) {
        self.game.note(self.instance, site, text);
    }

    /// Ends the test that is running, unless it has an outcome already. Says whether this ended it.
    pub fn finish_test(&self, outcome: Result<(), String>) -> bool {
        let mut kept = self.instance.rare().test_outcome.borrow_mut();
        let is_first = kept.is_none();
        kept.get_or_insert(outcome);
        is_first
    }
}
