//! Behaviours whose routines only wait. A phase pays for those that are due and for no other.

use std::cell::{Cell, RefCell};
use std::cmp::Ordering;
use std::collections::BinaryHeap;
use std::rc::{Rc, Weak};

use luny_core::input::Beat;

use super::{Flags, Game, Instance, Unit};

/// Visiting a behaviour for this many phases costs less than a trip through the queue.
const SHORTEST_SLEEP: f64 = 3.0;

/// What the routines of the behaviour being advanced have asked for.
pub(crate) struct Alarm {
    beats: Cell<u8>,
    /// By unit: the game's ticks until the earliest deadline.
    waits: [Cell<f64>; 3],
}

impl Default for Alarm {
    fn default() -> Self {
        Self { beats: Cell::new(0), waits: [const { Cell::new(f64::INFINITY) }; 3] }
    }
}

impl Alarm {
    const HAS_WAITS: u8 = 4;

    #[inline]
    pub fn stay_awake(&self, beat: Beat) {
        self.beats.set(self.beats.get() | 1 << beat as u8);
    }

    #[inline]
    pub fn wake_in(&self, unit: Unit, ticks: f64) {
        let wait = &self.waits[unit as usize];
        wait.set(if ticks < wait.get() { ticks } else { wait.get() });
        self.beats.set(self.beats.get() | Self::HAS_WAITS);
    }
}

struct Sleeper {
    until: f64,
    instance: Weak<Instance>,
}

impl Ord for Sleeper {
    fn cmp(&self, other: &Self) -> Ordering {
        other.until.total_cmp(&self.until)
    }
}

impl PartialOrd for Sleeper {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Sleeper {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Sleeper {}

/// An entry is never taken back: one that is out of date wakes nobody, or causes a visit with nothing due.
#[derive(Default)]
pub(crate) struct Sleepers {
    queue: RefCell<BinaryHeap<Sleeper>>,
    length_after_purge: Cell<usize>,
}

impl Sleeper {
    fn current(&self, unit: Unit) -> Option<Rc<Instance>> {
        self.instance.upgrade().filter(|instance| {
            instance.wake_time(unit).is_some_and(|time| instance.store.number(time) == self.until)
        })
    }
}

impl Sleepers {
    fn add(&self, instance: &Rc<Instance>, unit: Unit, until: f64) {
        let is_later = |known: f64| known == 0.0 || until < known;
        let Some(time) = instance.wake_time(unit).filter(|time| is_later(instance.store.number(*time)))
        else {
            return;
        };
        instance.store.set_number(time, until);
        let mut queue = self.queue.borrow_mut();
        queue.push(Sleeper { until, instance: Rc::downgrade(instance) });
        if queue.len() > 2 * self.length_after_purge.get() + 64 {
            queue.retain(|sleeper| sleeper.current(unit).is_some());
            self.length_after_purge.set(queue.len());
        }
    }

    pub fn wake_due(&self, unit: Unit, now: f64) {
        let mut queue = self.queue.borrow_mut();
        while queue.peek().is_some_and(|first| first.until <= now) {
            if let Some(instance) = queue.pop().and_then(|sleeper| sleeper.current(unit)) {
                if let Some(time) = instance.wake_time(unit) {
                    instance.store.set_number(time, 0.0);
                }
                instance.wake();
            }
        }
    }
}

impl Game {
    /// Arranges the next visit that the routines of `instance` asked for in their turn in `beat`.
    #[inline(always)]
    pub fn set_alarm(&self, instance: &Rc<Instance>, beat: Beat) {
        let mut beats = self.time.alarm.beats.take();
        if beats & Alarm::HAS_WAITS != 0 {
            beats |= self.queue_waits(instance, beats);
        }
        let stays = beats & 1 << beat as u8 != 0 || instance.has(Flags::WOKEN) || !self.optimises;
        let mut due = if stays { Flags::due(beat) } else { Flags::NONE };
        let other = if beat == Beat::Frame { Beat::Step } else { Beat::Frame };
        if beats & 1 << other as u8 != 0 || instance.has(Flags::due(other)) {
            due = due | Flags::due(other);
        }
        instance.set_due(due);
    }

    /// Returns the beats for which the wait is too short to sleep through.
    #[inline(never)]
    fn queue_waits(&self, instance: &Rc<Instance>, awake: u8) -> u8 {
        let mut beats = 0;
        for unit in Unit::ALL {
            let wait = self.time.alarm.waits[unit as usize].replace(f64::INFINITY);
            let now = self.time.clocks.now(unit);
            if wait <= SHORTEST_SLEEP * (now - self.time.clocks.before(unit)) && unit != Unit::Heartbeats {
                beats |= 1 << Beat::Frame as u8;
            } else if wait.is_finite() && (unit == Unit::Heartbeats || awake & 1 << Beat::Frame as u8 == 0) {
                // A tick early, against rounding: a visit too many is harmless.
                self.time.sleepers[unit as usize].add(
                    instance,
                    unit,
                    (now + wait.floor() - 1.0).max(now + 1.0),
                );
            }
        }
        beats
    }
}
