//! The events without parameters: those of the lifecycle and those of the game.

use luny_core::engine::Lifecycle;
use luny_script::{Actions, Declaration, GameEvent, Statement, Trigger, blocks, converts, kinds, namespace};

namespace! {
    "Lifecycle":
    /// The events of this object.
    On => "On.Update(…)";
    /// The events of the game.
    When => "When.Scene.Loads(…)";
}

/// A handler for an event without parameters.
#[derive(Clone)]
pub struct Handler(Trigger, Declaration);

/// `When.Self`.
#[derive(Clone)]
pub struct WhenSelf;

/// `When.Scene`.
#[derive(Clone)]
pub struct WhenScene;

/// `When.Game`.
#[derive(Clone)]
pub struct WhenGame;

/// `When.App`.
#[derive(Clone)]
pub struct WhenApp;

/// `When.Gamepad`.
#[derive(Clone)]
pub struct WhenGamepad;

kinds! {
    Handler: "a handler",
    WhenSelf: "only the start of an event" => "When.Self.Spawns(…)",
    WhenScene: "only the start of an event" => "When.Scene.Loads(…)",
    WhenGame: "only the start of an event" => "When.Game.Loads(…)",
    WhenApp: "only the start of an event" => "When.App.Quits(…)",
    WhenGamepad: "only the start of an event" => "When.Gamepad.Connects(…)",
}
converts!(Handler => Declaration [Statement], |handler| handler.1);

macro_rules! events {
    ($topic:literal: $($extension:ident for $receiver:ty as $trigger:path {$(
        $(#[doc = $doc:literal])+ $($name:literal)|+ $method:ident => $event:expr;
    )+})+) => {
        blocks! {
            $topic: $(impl $extension for $receiver {$(
                $(#[doc = $doc])+
                $($name)|+ fn $method(&self, actions: Actions) -> Handler {
                    Handler($trigger($event), Declaration::handler($trigger($event), actions))
                }
            )+})+
        }
    };
}

events! {
    "Lifecycle":
    LifecycleBlocks for On as Trigger::Lifecycle {
        /// Once, when the host is ready, even if the behaviour starts disabled.
        "Awake" awake => Lifecycle::Awake;
        /// Whenever the behaviour becomes active.
        "Enabled" enabled => Lifecycle::Enabled;
        /// Once, just before the first Heartbeat or Update. Everything that was added with it is awake by then.
        "Ready" ready => Lifecycle::Ready;
        /// In every physics step.
        "Heartbeat" heartbeat => Lifecycle::Heartbeat;
        /// In every frame.
        "Update" | "FrameUpdate" update => Lifecycle::Update;
        /// In every frame, after every node has been processed and before drawing.
        "LateUpdate" late_update => Lifecycle::LateUpdate;
        /// Whenever the behaviour stops being active.
        "Disabled" disabled => Lifecycle::Disabled;
        /// Exactly once, however the behaviour ends.
        "Destroyed" destroyed => Lifecycle::Destroyed;
    }

    WhenSelfBlocks for WhenSelf as Trigger::Lifecycle {
        /// The same as `On.Awake`.
        "Awakes" | "Spawns" awakes => Lifecycle::Awake;
        /// The same as `On.Enabled`.
        "Enables" enables => Lifecycle::Enabled;
        /// The same as `On.Heartbeat`.
        "Steps" steps => Lifecycle::Heartbeat;
        /// The same as `On.Update`.
        "Updates" updates => Lifecycle::Update;
        /// The same as `On.LateUpdate`.
        "LateUpdates" late_updates => Lifecycle::LateUpdate;
        /// The same as `On.Disabled`.
        "Disables" disables => Lifecycle::Disabled;
        /// The same as `On.Destroyed`.
        "Destroys" destroys => Lifecycle::Destroyed;
    }

    WhenSceneBlocks for WhenScene as Trigger::Game {
        /// When a new scene is ready.
        "Loads" loads => GameEvent::SceneLoads;
        /// When the current scene leaves. Its own behaviours hear this before Destroyed.
        "Unloads" unloads => GameEvent::SceneUnloads;
    }

    WhenGameBlocks for WhenGame as Trigger::Game {
        /// When a whole game has been loaded, in place of Awake, Enabled, Ready and `When.Scene.Loads`.
        "Loads" loads => GameEvent::GameLoads;
    }

    WhenAppBlocks for WhenApp as Trigger::Game {
        /// When the game ends, before Destroyed.
        "Quits" quits => GameEvent::Quits;
        /// When the system puts the game to sleep.
        "Suspends" suspends => GameEvent::Suspends;
        /// When the system wakes the game.
        "Resumes" resumes => GameEvent::Resumes;
    }

    WhenGamepadBlocks for WhenGamepad as Trigger::Game {
        /// When a gamepad is plugged in. `Event.Value` is its number.
        "Connects" connects => GameEvent::GamepadConnects(0);
        /// When a gamepad is unplugged. `Event.Value` is its number.
        "Disconnects" disconnects => GameEvent::GamepadDisconnects(0);
    }
}

blocks! {
    "Lifecycle":
    impl HandlerBlocks for Handler {
        /// Another way to give an event its actions: `On.Update().Do(a, b)` is `On.Update(a, b)`.
        "Do" fn do_(&self, actions: Actions) -> Handler {
            let added = Declaration::handler(self.0, actions);
            Handler(self.0, self.1.and(move |linker| linker.declare(&added)))
        }
    }

    impl WhenBlocks for When {
        /// The lifecycle of this object, in other words.
        "Self" fn host(&self) -> WhenSelf {
            WhenSelf
        }

        /// Changes of the current scene.
        "Scene" fn scene(&self) -> WhenScene {
            WhenScene
        }

        /// Saved games.
        "Game" fn game(&self) -> WhenGame {
            WhenGame
        }

        /// What happens to the application.
        "App" fn app(&self) -> WhenApp {
            WhenApp
        }

        /// Gamepads that come and go.
        "Gamepad" fn gamepad(&self) -> WhenGamepad {
            WhenGamepad
        }
    }
}
