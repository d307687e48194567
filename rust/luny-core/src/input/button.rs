//! One action as one listener hears it, and how its changes are dealt out to frames and steps.

use super::Beat;

/// Changes that nobody collects are dropped in pairs beyond this.
const MOST_WAITING_EDGES: u8 = 32;

/// What one frame or one physics step sees of a button.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Latch {
    /// Presses and releases, which alternate, that no frame or step has shown yet.
    waiting_edges: u8,
    is_down: bool,
    pub pressed: bool,
    pub released: bool,
    /// Whether it is down, or was for a moment.
    pub held: bool,
    /// Whether the press that it shows was made while the game was paused.
    pub pressed_in_pause: bool,
    /// The strength before the dead zone.
    pub raw: f32,
    /// That strength one beat earlier.
    pub earlier_raw: f32,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Button {
    is_down: bool,
    raw: f32,
    /// The last strength it had while down, which a tap inside one frame is shown with.
    raw_while_down: f32,
    /// One bit a press, the latest lowest: whether it was made while the game was paused.
    presses_in_pause: u32,
    latches: [Latch; 2],
}

impl Button {
    pub fn set(&mut self, raw: f32, dead_zone: f32, is_paused: bool) {
        let is_down = raw > 0.0 && raw >= dead_zone;
        self.raw = raw;
        if is_down {
            self.raw_while_down = raw;
        }
        if is_down == self.is_down {
            return;
        }
        self.is_down = is_down;
        if is_down {
            self.presses_in_pause = self.presses_in_pause << 1 | u32::from(is_paused);
        }
        for latch in &mut self.latches {
            latch.waiting_edges = if latch.waiting_edges < MOST_WAITING_EDGES {
                latch.waiting_edges + 1
            } else {
                latch.waiting_edges - 1
            };
        }
    }

    /// Shows at most one press, with its release. A further press waits for the next beat, so that
    /// handlers always see a press before its release and none is merged with another.
    pub fn advance(&mut self, beat: Beat) {
        let latch = &mut self.latches[beat as usize];
        latch.pressed = !latch.is_down && latch.waiting_edges > 0;
        latch.waiting_edges -= u8::from(latch.pressed);
        if latch.pressed {
            let later_presses = latch.waiting_edges / 2;
            latch.pressed_in_pause = self.presses_in_pause >> later_presses & 1 == 1;
        }
        let is_down = latch.is_down || latch.pressed;
        latch.released = is_down && latch.waiting_edges > 0;
        latch.waiting_edges -= u8::from(latch.released);
        latch.is_down = is_down && !latch.released;
        latch.held = latch.is_down || latch.pressed;
        latch.earlier_raw = latch.raw;
        latch.raw = match (latch.held, self.is_down) {
            (true, _) => self.raw_while_down,
            (false, false) => self.raw,
            (false, true) => 0.0,
        };
    }

    /// Drops the presses and releases that nobody was there to see.
    pub fn forget_edges(&mut self) {
        let pressed_in_pause = self.presses_in_pause & 1 == 1;
        self.latches =
            [Latch { is_down: self.is_down, raw: self.raw, pressed_in_pause, ..Latch::default() }; 2];
    }

    pub fn latch(&self, beat: Beat) -> &Latch {
        &self.latches[beat as usize]
    }
}
