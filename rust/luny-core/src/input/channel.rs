//! A name, a pattern and a device, read once a beat for everyone who listens to them.

use std::cell::{Cell, RefCell};

use glam::Vec2;

use super::button::Button;
use super::{Beat, Control, Listen};
use crate::Value;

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

    /// Combines a control's buttons, each with its dead zone.
    pub(super) fn of(buttons: &[(Button, f32)], beat: Beat, previous: Self) -> Self {
        let beyond = |raw: f32, dead: f32| {
            if dead < 1.0 { ((raw - dead) / (1.0 - dead)).clamp(0.0, 1.0) } else { raw.floor() }
        };
        let raw = |index: usize| buttons[index].0.latch(beat).raw;
        let strength = |index: usize| beyond(raw(index), buttons[index].1);
        let pressed_in_pause =
            buttons.iter().any(|(button, _)| button.latch(beat).held && button.was_pressed_in_pause);
        let base = Self { actions: buttons.len() as u8, pressed_in_pause, ..Self::default() };
        let axis = match buttons {
            [(button, _)] => {
                let latch = button.latch(beat);
                let axis = Vec2::new(strength(0), 0.0);
                return Self {
                    axis,
                    pressed: latch.pressed,
                    held: latch.held,
                    released: latch.released,
                    ..base
                };
            }
            [_, _] => Vec2::new(strength(1) - strength(0), 0.0),
            [_, _, _, _] => {
                let stick = Vec2::new(raw(1) - raw(0), raw(3) - raw(2));
                let dead_zone = buttons.iter().map(|(_, dead_zone)| dead_zone).sum::<f32>() / 4.0;
                stick.normalize_or_zero() * beyond(stick.length(), dead_zone)
            }
            _ => Vec2::ZERO,
        };
        let held = axis != Vec2::ZERO;
        Self { axis, held, pressed: held && !previous.held, released: previous.held && !held, ..base }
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
}

impl Request {
    /// The name on every device.
    pub fn new(name: &str) -> Self {
        Self { name: name.to_owned(), actions: Vec::new(), pattern: String::new(), listen: Listen::Any }
    }
}

/// The readings for one [`Request`], which the service keeps up to date.
pub struct Channel {
    pub(super) request: Request,
    pub(super) control: RefCell<Option<Control>>,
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
