//! The input service: the engine feeds it device events, and modules and scripts read actions.
//!
//! Frames and physics steps are kept apart, so each of them sees every press exactly once, however
//! many steps a frame has.

mod action;
mod button;
mod channel;
mod control;
mod service;

pub use channel::{Channel, Reading, Request};
pub use control::{Control, unknown_action_message};
pub use service::{InputService, Simulated, Subscription};

pub use crate::beat::Beat;

/// Where input comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Device {
    /// The keyboard, the mouse and the touch screen.
    KeyboardAndMouse,
    /// A gamepad, by the engine's number for it.
    Gamepad(u32),
    /// The game's own code. Only those who listen to every device hear it.
    Code,
    /// A test. Everyone hears it, whichever device they listen to.
    Test,
}

/// Which devices someone hears.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Listen {
    /// All of them.
    #[default]
    Any,
    /// One of them.
    Only(Device),
}

impl Listen {
    /// Reads a behaviour's `input_device`: -2 is keyboard and mouse, 0 and up a gamepad, and -1 any.
    pub fn from_number(device: i64) -> Self {
        match u32::try_from(device) {
            Ok(pad) => Self::Only(Device::Gamepad(pad)),
            Err(_) if device == -2 => Self::Only(Device::KeyboardAndMouse),
            Err(_) => Self::Any,
        }
    }

    fn hears(self, device: Device) -> bool {
        self == Self::Any || self == Self::Only(device) || device == Device::Test
    }
}

/// One key, button or stick axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Source {
    /// The device it is on.
    pub device: Device,
    /// Tells it from the others on that device. The engine chooses the numbers.
    pub code: u64,
}
