//! What a linked block works with as it runs.

use std::cell::Cell;
use std::rc::Rc;

use luny_core::engine::{ChangeLog, Engine, HostId, Space, Target};
use luny_core::input::Reading;
use luny_core::{ObjectId, Point, Text, Value};
use luny_ir::operators::join;
use luny_ir::{Index, Outcome, Site, Status};

use super::{Code, Flags, Game, Instance, Unit};

/// What belongs to the phase, event or coroutine that a block runs in.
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
}

impl Scope<'_> {
    pub(crate) fn new(delta: f64) -> Self {
        Self { delta, scale: 1.0, other: None, event: None, arguments: &[], normal: None, input: None }
    }
}

/// One behaviour in the middle of one handler: a block's way to everything else.
#[derive(Clone, Copy)]
pub struct Run<'a> {
    /// By `Space`.
    pub(crate) words: [&'a [Cell<u64>]; 2],
    pub(crate) code: &'a Code,
    pub(crate) instance: &'a Rc<Instance>,
    pub(crate) game: &'a Game,
    engine: &'a dyn Engine,
    pub(crate) log: &'a ChangeLog,
    scope: &'a Scope<'a>,
}

impl<'a> Run<'a> {
    #[inline]
    pub(crate) fn new(game: &'a Game, instance: &'a Rc<Instance>, scope: &'a Scope<'a>) -> Self {
        Self::with_parts(
            game,
            &*game.engine,
            game.engine.change_log(),
            &instance.program.code,
            instance,
            scope,
        )
    }

    /// For a loop over a group, which looks up the engine, its log and the program's code once.
    #[inline(always)]
    pub(crate) fn with_parts(
        game: &'a Game,
        engine: &'a dyn Engine,
        log: &'a ChangeLog,
        code: &'a Code,
        instance: &'a Rc<Instance>,
        scope: &'a Scope<'a>,
    ) -> Self {
        Self { words: [&code.frame.words, &instance.store.words], code, instance, game, engine, log, scope }
    }

    /// The engine.
    #[inline]
    pub fn engine(&self) -> &'a dyn Engine {
        self.engine
    }

    /// Where a node is. The engine is asked unless it has kept the answer.
    #[inline(always)]
    pub fn position(&self, target: Target, space: Space) -> Option<Point> {
        match self.log.positions().get(target, space) {
            None => self.engine.position(target, space).as_ref().map(Point::reread),
            kept => kept,
        }
    }

    /// The phase, event or coroutine that is running.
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

    /// Whether the behaviour is new, so that its machines and waits have not begun to listen yet.
    #[inline]
    pub fn is_starting(&self) -> bool {
        self.instance.has(Flags::STARTING) && !self.instance.has(Flags::RESTORED)
    }

    /// Seconds of game time since the start, not counting pauses.
    pub fn elapsed(&self) -> f64 {
        self.game.time.clocks.elapsed()
    }

    /// The number of the frame, from 1.
    pub fn frame(&self) -> f64 {
        self.game.time.clocks.count(Unit::Frames)
    }

    /// A number that differs in every Heartbeat, Update and LateUpdate, for look-ups that are shared within one.
    #[inline]
    pub fn phase(&self) -> u64 {
        self.game.time.phase_serial.get()
    }

    /// Uses the game's seeded generator.
    #[inline]
    pub fn random<T>(&self, draw: impl FnOnce(&mut fastrand::Rng) -> T) -> T {
        let mut generator = fastrand::Rng::with_seed(self.game.globals.seed.get());
        let drawn = draw(&mut generator);
        self.game.globals.seed.set(generator.get_seed());
        drawn
    }

    /// Runs a closure of the game's Rust, of which nothing is known.
    #[inline]
    pub(crate) fn opaquely<T>(&self, work: impl FnOnce() -> T) -> T {
        let outcome = work();
        self.log.end_epoch();
        outcome
    }

    /// A value as scripts print it.
    pub fn print(&self, value: &Value) -> Outcome<Text> {
        join(std::slice::from_ref(value), Some(self.engine()))
    }

    /// Adds a line to what the debugger shows of this behaviour. `text` is called only while it is open.
    #[inline]
    pub fn note(&self, site: Site, text: impl FnOnce() -> String) {
        self.game.note(self.instance, site, text);
    }

    /// Tells the debugger how a task went. `None` is an interruption, which leaves the status of one that had ended.
    #[cold]
    pub(crate) fn record_status(&self, task: Index, status: Option<Status>) {
        let is_running = self.status_of(task) == Some(Status::Running);
        let mut statuses = self.instance.rare().statuses.borrow_mut();
        match status {
            Some(status) => drop(statuses.insert(task.0, (status, self.game.time.clocks.frames_begun()))),
            None if is_running => drop(statuses.remove(&task.0)),
            None => {}
        }
    }

    pub(crate) fn status_of(&self, task: Index) -> Option<Status> {
        self.instance.rare().statuses.borrow().get(&task.0).map(|(status, _)| *status)
    }

    /// Ends the test that is running, unless it has an outcome already. Says whether this ended it.
    pub fn finish_test(&self, outcome: Result<(), String>) -> bool {
        let mut kept = self.instance.rare().test_outcome.borrow_mut();
        let is_first = kept.is_none();
        kept.get_or_insert(outcome);
        is_first
    }
}
