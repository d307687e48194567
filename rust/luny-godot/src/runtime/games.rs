//! Saves and loads whole games between frames.

use std::cell::Cell;
use std::rc::Rc;

use godot::prelude::*;
use luny_core::engine::{Behaviours, Tree};
use luny_script::{GameEvent, SavedGame, StateError};

use super::{Runtime, awakening};
use crate::engine::game::{Builder, Captured, Load, Plan, Write};
use crate::engine::{announcements, handles};
use crate::script;

/// A longer list would bury its first lines.
const MOST_NAMED: usize = 20;

/// How far the frame has come. GDScript can save in the middle of one, and a load then does only the rest of it.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Progress {
    #[default]
    Start,
    Stepped,
    Updated,
}

#[derive(Default)]
pub(super) struct Games {
    pub progress: Cell<Progress>,
    /// Whether the steps of this frame had been taken when the game was saved.
    pub skips_steps: Cell<bool>,
    /// Whether the debugger shows an earlier moment, so that no phase runs.
    pub is_held: Cell<bool>,
    /// Whether this frame has had its LateUpdate.
    is_late: Cell<bool>,
    /// Whether a load has waited for one frame's writes already.
    has_load_waited: Cell<bool>,
}

fn listed(all: &[String]) -> String {
    let more = all.len().saturating_sub(MOST_NAMED);
    let end = if more > 0 { format!("; and {more} more") } else { String::new() };
    all[..all.len() - more].join("; ") + &end
}

impl Runtime {
    /// Godot has freed what was queued and drawn the frame, and has yet to read the next one's input.
    pub(crate) fn end_frame(&self) {
        self.games.is_late.set(false);
        self.games.has_load_waited.set(self.engine.games.requests.load.borrow().is_some());
        self.record_or_rewind();
        self.write_games();
    }

    fn write_games(&self) {
        let requests = &self.engine.games.requests;
        if self.runner.is_busy() {
            return;
        } else if requests.writes.borrow().is_empty() {
            // A change of scene may have waited for a save that was cancelled.
            return self.engine.finish_writes();
        }
        self.prepare_for_save();
        let is_between_scenes = self.engine.is_between_scenes();
        for Write { slot, scene } in requests.writes.take() {
            match scene {
                Some(meant) if is_between_scenes || !meant.contains(&Tree::current_scene(&*self.engine)) => {
                    self.report(&format!(
                        "the game was not saved to \"{slot}\", since its scene was changed in the same frame"
                    ));
                }
                None if is_between_scenes || requests.is_scene_change_due.get() => {
                    requests.write(Write { slot, scene })
                }
                _ => self.write_game(&slot).unwrap_or_else(|message| self.report(&message)),
            }
        }
        self.engine.finish_writes();
    }

    fn report(&self, message: &str) {
        tracing::error!("{message}");
        self.engine.script_error(message);
    }

    /// After LateUpdate no node gets any more of this frame, so a load can come.
    pub(super) fn allow_load(&self) {
        self.games.is_late.set(true);
        let requests = &self.engine.games.requests;
        if requests.load.borrow().is_some() {
            requests.try_load_later();
        }
    }

    /// In a deferred call.
    pub(super) fn try_load(&self) {
        let requests = &self.engine.games.requests;
        // Godot's own change of scene would replace a loaded one.
        let must_wait = self.engine.is_between_scenes() || self.is_loading_game() || self.runner.is_busy();
        let follows_write = !requests.writes.borrow().is_empty() && !self.games.has_load_waited.get();
        if !self.games.is_late.get() || must_wait || follows_write {
            return;
        }
        let plan = match requests.load.take() {
            Some(Load::Plan(plan)) => Ok(Some(plan)),
            Some(Load::Slot(slot, text)) => {
                self.runner.read_game(&slot, text, |saved| self.engine.plan_game(saved).map(Rc::new))
            }
            None => Ok(None),
        };
        match plan {
            Ok(plan) => plan.into_iter().for_each(|plan| self.load_game(plan)),
            Err(message) => self.report(&message),
        }
    }

    /// Does what waits for the next phase, as no save could hold it.
    pub(crate) fn prepare_for_save(&self) {
        self.engine.opened(|| {
            self.catch_up();
            script::apply_edits(&self.runner);
            self.engine.flush_changes();
        });
    }

    pub(crate) fn is_loading_game(&self) -> bool {
        self.engine.games.is_loading.get()
    }

    /// What it has to leave out is reported once.
    pub(crate) fn save_game(&self) -> Result<Captured, String> {
        if self.runner.is_busy() {
            return Err(
                "a game cannot be saved from inside a handler or a load; use Save.WriteGame or call_deferred"
                    .to_owned(),
            );
        }
        if self.engine.is_between_scenes() {
            return Err("a game cannot be saved between two scenes".to_owned());
        }
        let captured = self.engine.closed(|| self.engine.capture_game(&self.runner));
        let Captured { mut saved, nodes, mut omitted } =
            captured.map_err(|reason| format!("the game cannot be saved: {reason}"))?;
        omitted.retain(|omission| self.engine.games.is_news(omission));
        if !omitted.is_empty() {
            tracing::warn!("the saved game leaves out {}", listed(&omitted));
        }
        let after = match self.games.progress.get() {
            Progress::Start if !self.games.skips_steps.get() => None,
            Progress::Start | Progress::Stepped => Some("steps"),
            Progress::Updated => Some("update"),
        };
        saved.head.world.extend(after.map(|after| ("after".to_owned(), after.into())));
        if self.is_scene_new() {
            saved.head.world.insert("new_scene".to_owned(), true.into());
        }
        Ok(Captured { saved, nodes, omitted })
    }

    /// Checks all of `saved`, and changes nothing.
    pub(crate) fn plan_game(&self, saved: SavedGame) -> Result<Plan, StateError> {
        self.runner.check_game(&saved)?;
        self.engine.plan_game(saved)
    }

    fn write_game(&self, slot: &str) -> Result<(), String> {
        self.runner.write_game(slot, &self.save_game()?.saved, |earlier| self.engine.plan_game(earlier))
    }

    fn load_game(&self, plan: Rc<Plan>) {
        self.prepare_for_save();
        self.engine.games.is_loading.set(true);
        let mut begun = Some(self.engine.closed(|| self.engine.begin_load(&self.runner, plan.clone())));
        let finish = move |_: &[&Variant]| {
            if let Some((runtime, builder)) = Self::current().zip(begun.take()) {
                runtime.finish_load(&plan, builder);
            }
        };
        Callable::from_fn("Luny's load", finish).call_deferred(&[]);
    }

    fn finish_load(&self, plan: &Plan, mut builder: Builder) {
        let world = |name: &str| plan.saved.world.get(name).cloned().unwrap_or_default();
        let before_scripts = || {
            awakening::wake_stragglers(self);
            self.resume_scene(world("new_scene") == true);
        };
        let dropped =
            self.engine.closed(|| self.engine.finish_load(&self.runner, &mut builder, before_scripts));
        self.engine.games.is_loading.set(false);
        // Dragging the timeline loads many times.
        let is_held = self.games.is_held.get();
        if !dropped.is_empty() && (!is_held || self.engine.games.is_news(&listed(&dropped))) {
            tracing::warn!("the game was loaded without {}", listed(&dropped));
        }
        self.games.skips_steps.set(world("after") == "steps");
        self.engine.opened(|| self.runner.raise(GameEvent::GameLoads));
        let dropped: PackedStringArray = dropped.iter().map(|what| handles::string(what)).collect();
        self.engine.closed(|| announcements::emit("game_loaded", vslice![dropped]));
        if is_held {
            self.hold(&builder.nodes);
        } else if world("after") == "update" {
            self.runner.owe_late_update();
            self.late_update();
        }
    }
}
