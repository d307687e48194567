//! A program's handlers, by what sets them off.

use std::mem::Discriminant;

use luny_core::Text;
use luny_core::engine::Lifecycle;
use luny_ir::Site;

use super::{Operand, Steps};

/// Something that happens to the game as a whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum GameEvent {
    /// A new scene is about to awake. Globals that are per scene are reset.
    SceneBegins,
    /// A new scene is ready.
    SceneLoads,
    /// The current scene is leaving. It also reaches the behaviours that have just left the tree.
    SceneUnloads,
    /// A whole game has been loaded.
    GameLoads,
    /// The game ends. It also reaches the behaviours that have just left the tree.
    Quits,
    /// The system has put the game to sleep.
    Suspends,
    /// The system has woken it.
    Resumes,
    /// A gamepad was plugged in.
    GamepadConnects(u32),
    /// A gamepad was unplugged.
    GamepadDisconnects(u32),
}

/// What sets a handler off. Handlers with the same trigger run in source order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Trigger {
    /// Awake, before the `On.Awake` handlers: the top level of the script.
    Start,
    /// An event of the lifecycle.
    Lifecycle(Lifecycle),
    /// Heartbeat, before the `On.Heartbeat` handlers.
    BeforeHeartbeat,
    /// Heartbeat, after everything else of the behaviour.
    AfterHeartbeat,
    /// LateUpdate after the `On.LateUpdate` handlers, for every active behaviour, paused or not.
    AfterLateUpdate,
    /// Once, when the behaviour's routines have had their first Update. See
    /// [`Run::is_starting`](crate::Run::is_starting).
    Started,
    /// Whatever may change which objects it means: Awake after `On.Awake`, each Enabled, Ready after `On.Ready`,
    /// loaded state and a live edit. For connecting signals.
    Connect,
    /// Something happened to the game. A gamepad's number is ignored here, and is in the scope's arguments.
    Game(GameEvent),
}

impl Trigger {
    /// What a dump calls its handlers.
    pub(crate) fn name(self) -> &'static str {
        const EVENTS: [&str; 8] =
            ["Awake", "Enabled", "Ready", "Heartbeat", "Update", "LateUpdate", "Disabled", "Destroyed"];
        match self {
            Self::Start => "start",
            Self::Lifecycle(event) => EVENTS[event as usize],
            Self::BeforeHeartbeat => "before Heartbeat",
            Self::AfterHeartbeat => "after Heartbeat",
            Self::AfterLateUpdate => "after LateUpdate",
            Self::Started => "started",
            Self::Connect => "connect",
            Self::Game(_) => "game event",
        }
    }
}

/// A handler that a block can set off later with [`Run::call_back`](crate::Run::call_back) or
/// [`Run::listen`](crate::Run::listen).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Callback(pub(crate) u32);

/// An input that a script reads with [`Run::input`](crate::Run::input).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct InputId(pub(crate) u32);

/// A handler of a phase.
pub(crate) struct Handler {
    pub steps: Steps,
    pub runs_while_paused: bool,
}

pub(crate) struct CallbackCode {
    pub handlers: Vec<Steps>,
    pub site: Site,
}

#[derive(Default)]
pub(crate) struct Handlers {
    pub start: Vec<Steps>,
    /// By [`Lifecycle`]. The three phases are in the lists below.
    pub lifecycle: [Vec<Steps>; 8],
    pub started: Vec<Steps>,
    pub connect: Vec<Steps>,
    pub input: Vec<Handler>,
    pub heartbeat: Vec<Handler>,
    pub after_heartbeat: Vec<Handler>,
    pub update: Vec<Handler>,
    pub late_update: Vec<Handler>,
    pub game: Vec<(Discriminant<GameEvent>, Steps)>,
    pub events: Vec<(Operand<Text>, Site, Steps)>,
    pub callbacks: Vec<CallbackCode>,
    /// The inputs whose handlers are skipped while nothing happens on them.
    pub handled_inputs: Vec<InputId>,
}
