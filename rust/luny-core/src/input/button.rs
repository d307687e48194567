//! One action as one listener hears it, and how its changes are dealt out to frames and steps.

use super::Beat;

/// Changes that nobody collects are dropped in pairs beyond this.
const MOST_WAITING_EDGES: u8 = 32;
/// A pause that ends within this many frames of a press or release was ended by it. The second is for a deferred call.
const FRAMES_TO_END_A_PAUSE: u8 = 2;

/// How hard an action is pushed.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Push {
    /// Before the dead zone. A four-way axis has one round dead zone of its own.
    pub raw: f32,
    pub strength: f32,
    pub is_down: bool,
}

impl Push {
    pub fn of(raw: f32, dead_zone: f32) -> Self {
        let raw = if raw > 0.0 { raw.min(1.0) } else { 0.0 };
        Self { raw, strength: beyond(raw, dead_zone), is_down: raw > 0.0 && raw >= dead_zone }
    }

    pub fn exactly(strength: f32) -> Self {
        Self { is_down: true, ..Self::of(strength, 0.0) }
    }

    pub fn max(self, other: Self) -> Self {
        Self {
            raw: self.raw.max(other.raw),
            strength: self.strength.max(other.strength),
            is_down: self.is_down || other.is_down,
        }
    }
}

/// Stretches what lies beyond the dead zone to run from 0 to 1.
pub(super) fn beyond(raw: f32, dead_zone: f32) -> f32 {
    if dead_zone < 1.0 { ((raw - dead_zone) / (1.0 - dead_zone)).clamp(0.0, 1.0) } else { raw.floor() }
}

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
    /// Whether that press, or its release, is one that the pause can have ended with.
    pub ends_pause: bool,
    pub push: Push,
    /// The push one beat earlier.
    pub earlier_push: Push,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Button {
    push: Push,
    /// The last push it had while down, which a tap inside one frame is shown with.
    push_while_down: Push,
    /// One bit a press, the latest lowest: whether it was made while the game was paused.
    presses_in_pause: u32,
    /// The paused frames since it last went down or up in a pause.
    paused_frames: u8,
    latches: [Latch; 2],
}

impl Button {
    pub fn set(&mut self, push: Push, is_paused: bool) {
        if push.is_down {
            self.push_while_down = push;
        }
        if push.is_down == std::mem::replace(&mut self.push, push).is_down {
            return;
        }
        if is_paused {
            self.paused_frames = 0;
        }
        if push.is_down {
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
    pub fn advance(&mut self, beat: Beat, is_paused: bool) {
        self.paused_frames = self.paused_frames.saturating_add(u8::from(is_paused && beat == Beat::Frame));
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
        latch.ends_pause = (latch.held || latch.released)
            && latch.pressed_in_pause
            && self.paused_frames <= FRAMES_TO_END_A_PAUSE;
        latch.earlier_push = latch.push;
        latch.push = match (latch.held, self.push.is_down) {
            (true, _) => self.push_while_down,
            (false, false) => self.push,
            (false, true) => Push::default(),
        };
    }

    /// Drops the presses and releases that nobody was there to see.
    pub fn forget_edges(&mut self) {
        let pressed_in_pause = self.presses_in_pause & 1 == 1;
        self.latches =
            [Latch { is_down: self.push.is_down, push: self.push, pressed_in_pause, ..Latch::default() }; 2];
    }

    /// How hard it is pushed, and for frames and for steps how many presses and releases they have yet to show.
    pub fn progress(&self) -> (f32, [u8; 2]) {
        (self.push.raw, self.latches.map(|latch| latch.waiting_edges))
    }

    /// Goes back to before the latest presses and releases, so that they are shown again.
    pub fn set_waiting(&mut self, waiting: [u8; 2]) {
        if !self.push.is_down {
            self.push_while_down = Push::exactly(1.0);
        }
        self.latches = waiting.map(|edges| {
            let waiting_edges = edges.min(MOST_WAITING_EDGES);
            let is_down = self.push.is_down != (waiting_edges % 2 == 1);
            let push = match is_down {
                _ if waiting_edges == 0 => self.push,
                true => self.push_while_down,
                false => Push::default(),
            };
            Latch { waiting_edges, is_down, held: is_down, push, earlier_push: push, ..Latch::default() }
        });
    }

    pub fn latch(&self, beat: Beat) -> &Latch {
        &self.latches[beat as usize]
    }
}
