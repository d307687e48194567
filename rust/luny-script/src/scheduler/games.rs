//! Saves a whole game, and brings its behaviours back without running what they have run before.

use std::rc::Rc;

use luny_core::ObjectId;
use rustc_hash::FxHashMap;

use super::ScriptRunner;
use crate::snapshot::StateError;
use crate::snapshot::game::{self, GameValues, Loader, SavedBehaviour, SavedGame, WrittenGame};
use crate::state::{Flags, Game, Group, Instance, Notice};

const ENDED: &str = "Luny is not running";

impl ScriptRunner {
    /// Whether a handler or a phase is under way, so that no whole game can be saved or loaded now.
    pub fn is_busy(&self) -> bool {
        self.with(|game| game.budget.depth.get() > 0 || game.pending.is_loading.get()).unwrap_or(true)
    }

    /// The globals, and the behaviours of `nodes`, with what had to be left out. `describe` fills in those nodes.
    pub fn save_game(
        &self,
        nodes: &[ObjectId],
        describe: impl FnOnce(&GameValues, &mut SavedGame),
    ) -> Result<(WrittenGame, Vec<String>), String> {
        self.with(|game| game::save(game, game.programs(), nodes, describe)).ok_or_else(|| ENDED.to_owned())
    }

    /// Whether every value in `saved` can be read. It changes nothing.
    pub fn check_game(&self, saved: &SavedGame) -> Result<(), StateError> {
        self.with(|game| game::check(game, saved))
            .unwrap_or_else(|| Err(StateError::Damaged(ENDED.to_owned())))
    }

    /// Replaces a slot. One whose game could not be loaded, or that `accept` refuses, is kept under another name.
    pub fn write_game<T>(
        &self,
        slot: &str,
        saved: &WrittenGame,
        accept: impl FnOnce(SavedGame) -> Result<T, StateError>,
    ) -> Result<(), String> {
        self.with(|game| game::write_slot(game, slot, saved, accept)).unwrap_or_else(|| Err(ENDED.to_owned()))
    }

    /// What `accept` makes of the checked game in a slot, or `None` if that has never been written.
    /// `text` is that of the slot, if it has been read already.
    pub fn read_game<T>(
        &self,
        slot: &str,
        text: Option<String>,
        accept: impl FnOnce(SavedGame) -> Result<T, StateError>,
    ) -> Result<Option<T>, String> {
        self.with(|game| game::read_slot(game, slot, text, accept)).unwrap_or_else(|| Err(ENDED.to_owned()))
    }

    /// From now until [`finish_load`](Self::finish_load), no behaviour awakes or hears anything.
    pub fn begin_load(&self) {
        self.with(|game| {
            game.apply_edits();
            game.pending.is_loading.set(true);
        });
    }

    /// Lets `work` read the values of a checked game, given its nodes so far. Returns what had to be dropped.
    pub fn with_game_values(
        &self,
        saved: &SavedGame,
        nodes: Vec<Option<ObjectId>>,
        work: impl FnOnce(&GameValues),
    ) -> Vec<String> {
        self.with(|game| Loader::lend(game, saved, nodes, |loader| work(&loader.values())))
            .unwrap_or_default()
    }

    /// Restores the globals and the behaviours of a checked game, whose nodes are in the tree. Any other behaviour that
    /// has come since [`begin_load`](Self::begin_load) awakes. Returns what had to be dropped.
    pub fn finish_load(&self, saved: &SavedGame, nodes: Vec<Option<ObjectId>>) -> Vec<String> {
        let dropped =
            self.with(|game| Loader::lend(game, saved, nodes, |loader| game.finish_load(loader, saved)));
        self.with(|game| game.pending.is_loading.set(false));
        dropped.unwrap_or_default()
    }

    /// For a game that was saved between Update and LateUpdate: the next LateUpdate is for all that step.
    pub fn owe_late_update(&self) {
        self.with(|game| {
            game.schedule.tidy();
            game.schedule.groups().iter().for_each(|group| group.mark_updated());
        });
    }
}

/// An instance that a saved game has the state of.
struct Restored<'a> {
    instance: Rc<Instance>,
    saved: &'a SavedBehaviour,
    was_awake: bool,
}

impl Game {
    fn finish_load(&self, loader: &Loader, saved: &SavedGame) {
        let held = self.pending.held.take();
        let held: Vec<_> =
            held.iter().filter_map(|handle| Some(handle.upgrade()?.instance.borrow().clone())).collect();
        let survivors = self.instances();
        let living = survivors.iter().chain(&held).filter(|instance| !instance.has(Flags::DESTROYED));
        let mut unclaimed: FxHashMap<_, _> =
            living.map(|instance| (instance.node, instance.clone())).collect();

        let (scripts, mut restored) = (loader.scripts(), Vec::with_capacity(saved.behaviours.len()));
        for saved in &saved.behaviours {
            let Some(node) = loader.node(saved.node) else { continue };
            let name = &scripts[saved.script.index()].0;
            match unclaimed.remove(&node) {
                Some(instance) => {
                    restored.push(Restored { was_awake: instance.has(Flags::AWAKE), instance, saved })
                }
                None => loader.note_dropped(format!("the state of {name}, which its node no longer has")),
            }
        }

        // The order of the scripts is the saved game's, so every group is made anew.
        survivors.iter().for_each(|instance| Group::leave(instance));
        self.schedule.tidy();
        let programs = survivors.iter().chain(&held).map(|instance| instance.program.clone());
        programs.chain(self.programs()).for_each(|program| program.set_history(None));
        self.schedule.ranks.set(scripts.len() as u32);
        self.schedule.histories.replace(scripts.iter().cloned().collect());
        for Restored { instance, saved, .. } in &restored {
            let (name, history) = &scripts[saved.script.index()];
            if instance.program.rank.get().is_none() && *name == instance.program.source.name {
                instance.program.set_history(Some(history));
                self.schedule.histories.borrow_mut().remove(name);
            }
        }
        let others: Vec<_> =
            survivors.iter().filter(|instance| unclaimed.contains_key(&instance.node)).collect();
        others.iter().for_each(|instance| self.schedule.join(instance));

        let unset = loader.load_globals();
        restored.iter().for_each(|it| self.restore(loader, it));
        // What the save lacks is computed from what it has, and must not move the generator.
        loader.load_clock();
        self.compute_globals(&unset);
        restored.iter().for_each(|it| self.compute_missing(it));
        loader.load_clock();

        self.pending.is_loading.set(false);
        for Restored { instance, saved, .. } in
            restored.iter().filter(|it| !it.instance.has(Flags::DESTROYED))
        {
            self.session(instance, |run| {
                if !saved.arriving {
                    self.start_routines(run);
                }
                self.connect(run);
            });
        }
        for instance in others {
            let notice = if instance.has(Flags::ACTIVE) { Notice::Enabled } else { Notice::Disabled };
            self.deliver_from_outside(instance, notice);
        }
        held.iter().for_each(|instance| self.awake(instance));
    }

    fn restore(&self, loader: &Loader, Restored { instance, saved, was_awake }: &Restored) {
        instance.set(Flags::AWAKE, true);
        instance.set(Flags::ADMITTED, !saved.arriving);
        instance.set(Flags::READY | Flags::RESTORED, !saved.unready);
        instance.set(Flags::STARTING, saved.starting);
        self.serial.set(self.serial.get() + 1);
        instance.serial.set(self.serial.get());
        self.schedule.join(instance);
        self.derive(instance);
        instance.set(Flags::ANNOUNCED | Flags::HOOK_ANNOUNCED, instance.has(Flags::ACTIVE));
        // The hook follows the next Enabled, or else comes with its arrival, in which no handler runs.
        instance.set(Flags::OWES_READY_HOOK, saved.owes_ready && !instance.has(Flags::ACTIVE));
        if saved.owes_ready && instance.has(Flags::ACTIVE) {
            instance.set(Flags::READY, false);
            self.derive(instance);
        }
        // Another script may listen to these before this one has connected.
        for signal in &instance.program.source.outline.signals {
            instance
                .host
                .get()
                .inspect(|host| self.engine.define_signal(*host, &signal.name.as_str().into()));
        }
        self.with_run(instance, |run| loader.load_behaviour(run, saved, *was_awake));
    }

    /// Computes the first values of the variables that are new in the script, or that could not be saved.
    fn compute_missing(&self, Restored { instance, saved, was_awake }: &Restored) {
        for variable in instance.program.variables.all.iter().filter(|_| !was_awake) {
            let name = variable.name.as_str();
            if let Some(initialiser) = &variable.initialiser
                && !(saved.variables.contains_key(name) || saved.extras.contains_key(name))
                && !instance.is_overridden(&variable.name)
            {
                self.session(instance, |run| initialiser.attempt(run));
            }
        }
    }
}
