//! The length of a frame before the time scale.
//!
//! Godot tells that only to its timers and tweens. The wall clock would not do, since it ignores `--fixed-fps`.

use std::cell::Cell;

use godot::classes::node::{InternalMode, ProcessMode};
use godot::classes::notify::NodeNotification;
use godot::classes::{Engine, Timer};
use godot::prelude::*;
use luny_core::ObjectId;
use luny_core::input::Beat;

use super::handles;

/// Longer than a frame can be, so that the timer never fires.
const WOUND: f64 = 1024.0;

/// A timer that takes no turn by itself.
#[derive(Default)]
pub(super) struct Stopwatch(Cell<Option<ObjectId>>);

impl Stopwatch {
    fn timer(&self, adapter: Option<Gd<Node>>) -> Option<Gd<Timer>> {
        let known = self.0.get().and_then(handles::get::<Timer>).filter(|timer| timer.is_inside_tree());
        known.or_else(|| {
            let (mut adapter, mut timer) = (adapter?, Timer::new_alloc());
            timer.set_ignore_time_scale(true);
            timer.set_process_mode(ProcessMode::DISABLED);
            self.0.set(Some(handles::id_of(&timer)));
            adapter.add_child_ex(&timer).internal(InternalMode::BACK).done();
            Some(timer)
        })
    }

    pub fn delta(&self, adapter: Option<Gd<Node>>, beat: Beat) -> f64 {
        let engine = Engine::singleton();
        let step = 1.0 / f64::from(engine.get_physics_ticks_per_second());
        let Some(mut timer) = self.timer(adapter).filter(|_| beat == Beat::Frame) else { return step };
        timer.start_ex().time_sec(WOUND).done();
        timer.notify(NodeNotification::INTERNAL_PROCESS);
        // Godot cuts the game's own delta off there too, so that a hitch or a sleep is not made up for.
        (WOUND - timer.get_time_left()).min(step * f64::from(engine.get_max_physics_steps_per_frame()))
    }
}
