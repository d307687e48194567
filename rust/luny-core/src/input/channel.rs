//! A name, a pattern and a device, read once a beat for everyone who listens to them.

use std::cell::{Cell, RefCell};

use glam::Vec2;

use super::button::{Button, Latch, Push, beyond};
use super::{Beat, Control, Listen};
use crate::{Text, Value};

/// What one frame or one physics step sees of a control.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Reading {
    /// The position, no longer than 1. A button or a pair uses only X.
    pub axis: Vec2,
    /// How many actions it is made of: 1, 2 or 4, or 0 for an unknown name.
    pub actions: u8,
    /// It went down in this beat.
    pub pressed: bool,
    /// It is down, or was for a moment in this beat.
    pub held: bool,
    /// It came up in this beat.
    pub released: bool,
    /// Its latest press was made while the game was paused.
    pub pressed_in_pause: bool,
    /// It is a button that went down in a pause, which it may have ended by that or by coming up.
    pub ends_pause: bool,
}

impl Reading {
    /// A Vector2 for four actions, else a number.
    pub fn value(&self) -> Value {
        if self.actions == 4 { self.axis.into() } else { self.axis.x.into() }
    }

    /// Whether anything is happening.
    #[inline]
    pub fn is_lively(&self) -> bool {
        self.held || self.released
    }

    /// Whether [`after_pause`](Self::after_pause) can differ from it.
    #[inline]
    pub fn is_from_pause(&self) -> bool {
        self.pressed_in_pause || self.ends_pause
    }

    /// What is left of it for someone whom the pause held. A press made in the pause is no press, and the one that
    /// ended it is nothing at all. Whatever else is still held is held.
    #[inline]
    pub fn after_pause(self) -> Self {
        if self.ends_pause || self.actions == 1 && self.pressed && self.pressed_in_pause && self.released {
            return Self { actions: self.actions, ..Self::default() };
        }
        Self { pressed: self.pressed && !self.pressed_in_pause, ..self }
    }

    /// Combines a control's buttons, each with its dead zone.
    pub(super) fn of(buttons: &[(Button, f32)], beat: Beat, previous: Self) -> Self {
        let mut latches = buttons.iter().map(|(button, _)| button.latch(beat));
        let pressed_in_pause = latches.any(|latch| latch.held && latch.pressed_in_pause);
        let axis = position(buttons, |button| button.latch(beat).push);
        let base = Self { axis, actions: buttons.len() as u8, pressed_in_pause, ..Self::default() };
        if let [(button, _)] = buttons {
            let Latch { pressed, held, released, ends_pause, .. } = *button.latch(beat);
            return Self { pressed, held, released, ends_pause, ..base };
        }
        // A new channel has no previous reading, and one whose actions were erased has nothing else.
        let was_held =
            previous.held || position(buttons, |button| button.latch(beat).earlier_push) != Vec2::ZERO;
        let held = axis != Vec2::ZERO;
        Self { held, pressed: held && !was_held, released: was_held && !held, ..base }
    }
}

/// Where a control stands, given how each button is pushed.
fn position(buttons: &[(Button, f32)], push: impl Fn(&Button) -> Push) -> Vec2 {
    let raw = |index: usize| push(&buttons[index].0).raw;
    let strength = |index: usize| push(&buttons[index].0).strength;
    match buttons.len() {
        1 => Vec2::new(strength(0), 0.0),
        2 => Vec2::new(strength(1) - strength(0), 0.0),
        4 => {
            let stick = Vec2::new(raw(1) - raw(0), raw(3) - raw(2));
            let dead_zone = buttons.iter().map(|(_, dead_zone)| dead_zone).sum::<f32>() / 4.0;
            stick.normalize_or_zero() * beyond(stick.length(), dead_zone)
        }
        _ => Vec2::ZERO,
    }
}

/// What a channel listens to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Request {
    /// The name, as [`Control::resolve`] reads it.
    pub name: String,
    /// The one, two or four actions that the name stands for. Empty to look the name up.
    pub actions: Vec<String>,
    /// Renames the actions. Empty for none.
    pub pattern: String,
    /// The devices that are heard.
    pub listen: Listen,
    /// Whether to leave out the presses that the engine's UI or other code has handled.
    pub skips_handled: bool,
}

impl Request {
    /// The name on every device, with handled presses.
    pub fn new(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            actions: Vec::new(),
            pattern: String::new(),
            listen: Listen::Any,
            skips_handled: false,
        }
    }
}

/// The readings for one [`Request`], which the service keeps up to date.
pub struct Channel {
    pub(super) request: Request,
    pub(super) control: RefCell<Option<Control>>,
    /// The actions that `control` was decided by, each with whether the input map had it.
    pub(super) evidence: RefCell<Vec<(Text, bool)>>,
    pub(super) readings: [Cell<Reading>; 2],
}

impl Channel {
    /// What the current frame or physics step sees.
    #[inline]
    pub fn read(&self, beat: Beat) -> Reading {
        self.readings[beat as usize].get()
    }

    /// Whether the input map has the actions.
    pub fn is_known(&self) -> bool {
        self.control.borrow().is_some()
    }
}
