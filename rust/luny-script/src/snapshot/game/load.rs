//! Checks a saved game's values, and gives them to the behaviours and the globals.

use std::rc::Rc;

use luny_core::ObjectId;
use luny_core::input::Simulated;
use serde_json::{Map, Value as Json};

use super::GameValues;
use super::format::{Count, SavedBehaviour, SavedGame};
use crate::snapshot::codec::{Codec, NodeTable};
use crate::snapshot::globals::Moment;
use crate::snapshot::instance::reset_later_variables;
use crate::snapshot::parts::Parts;
use crate::snapshot::{Decoded, StateError, slots};
use crate::state::{Game, Global, Run, Saving, ScriptHistory};

/// Reads every value once and changes nothing, so that no load can fail halfway.
pub(crate) fn check(game: &Game, saved: &SavedGame) -> Decoded<()> {
    let table = NodeTable::for_reading(vec![None; saved.nodes.len()]);
    let plain = Codec::for_host(game, None).with_nodes(&table);
    let of_nodes = saved.nodes.iter().flat_map(|node| [&node.properties, &node.resources, &node.progress]);
    for json in of_nodes.chain([&saved.world]).flat_map(Map::values) {
        let stored = plain.decode_stored(json, 0)?;
        game.engine.decode(&stored).map_err(|error| StateError::Damaged(error.to_string()))?;
    }
    let codec = plain.reading_table(&saved.shared, None);
    let of_behaviours = saved.behaviours.iter().flat_map(|it| [&it.variables, &it.extras]);
    for json in of_behaviours.chain([&saved.globals]).flat_map(Map::values) {
        codec.decode(json)?;
    }
    for behaviour in &saved.behaviours {
        Parts::read(None, &behaviour.parts, &codec)?;
    }
    Moment::read(&saved.clock, Some(&saved.random)).map(drop)
}

/// A game that has passed [`check`], with the nodes that the engine has made for it.
pub(crate) struct Loader<'a> {
    game: &'a Game,
    saved: &'a SavedGame,
    table: &'a NodeTable,
    codec: Codec<'a>,
}

impl Loader<'_> {
    /// Lends one to `work`, and gives what had to be dropped meanwhile.
    pub fn lend(
        game: &Game,
        saved: &SavedGame,
        nodes: Vec<Option<ObjectId>>,
        work: impl FnOnce(&Loader),
    ) -> Vec<String> {
        let table = NodeTable::for_reading(nodes);
        let codec = Codec::for_globals(game).with_nodes(&table).reading_table(&saved.shared, None);
        work(&Loader { game, saved, table: &table, codec });
        table.dropped.take().into_iter().collect()
    }

    pub fn values(&self) -> GameValues<'_> {
        GameValues(&self.codec)
    }

    pub fn node(&self, number: Count) -> Option<ObjectId> {
        self.table.node(number.index())
    }

    /// Each script's name and history.
    pub fn scripts(&self) -> Vec<(String, ScriptHistory)> {
        let scripts = self.saved.scripts.iter().zip(0..).map(|(script, rank)| {
            let counts = script.counts.iter().map(|(routine, count)| (routine.clone(), count.0)).collect();
            (script.name.clone(), ScriptHistory { rank, counts })
        });
        scripts.collect()
    }

    pub fn note_dropped(&self, what: String) {
        self.table.note_dropped(what);
    }

    /// A value that was sound can still fail with other nodes, as in a typed array.
    fn each(&self, values: &Map<String, Json>, mut take: impl FnMut(&str, luny_core::Value)) {
        for (name, json) in values {
            match self.codec.decode(json) {
                Ok(value) => take(name, value),
                Err(error) => self.note_dropped(format!("the value of \"{name}\", as {error}")),
            }
        }
    }

    /// A load runs no script's `Save.Read("settings")`, and the next write would put first values over the player's.
    fn read_named_slots(&self) {
        let mut unread = &self.saved.named_slots - &self.game.globals.slots.named.borrow();
        if unread.is_empty() {
            return;
        }
        // The save is not trusted to name a file.
        for slot in self.game.engine.slot_names().into_iter().filter(|slot| unread.remove(slot)) {
            if let Err(problem) = slots::read_slot(self.game, None, &slot) {
                self.note_dropped(format!("the globals of \"{slot}\", as {problem}"));
            }
        }
    }

    /// Returns the globals that it has reset.
    pub fn load_globals(&self) -> Vec<Rc<Global>> {
        let (game, saved) = (self.game, self.saved);
        self.read_named_slots();
        let mut reset = game.globals.all();
        reset.retain(|(name, global)| !Saving::is_named(global) && !saved.unsaved.contains(name));
        reset.iter().for_each(|(_, global)| global.reset());
        self.each(&saved.globals, |name, value| {
            let global = game.globals.cell(name);
            if !Saving::is_named(&global) {
                game.assign(None, &global, value, false);
            }
        });
        game.globals.slots.current.replace(saved.slot.clone());
        let followers =
            saved.followers.iter().filter_map(|(node, asker)| self.node(*node).zip(self.node(*asker)));
        game.globals.followers.replace(followers.collect());
        let inputs = saved.input.iter().map(|input| Simulated {
            action: input.action.as_str().into(),
            strength: input.strength,
            waiting: input.waiting.map(|edges| edges.0.try_into().unwrap_or(0)),
        });
        game.input.set_simulated(&inputs.collect::<Vec<_>>());
        game.globals
            .all()
            .into_iter()
            .map(|(_, global)| global)
            .filter(|global| !global.is_set.get())
            .collect()
    }

    pub fn load_clock(&self) {
        if let Ok(moment) = Moment::read(&self.saved.clock, Some(&self.saved.random)) {
            moment.restore(self.game);
        }
    }

    /// `was_awake` for one that lives on through the load, as in an autoload.
    pub fn load_behaviour(&self, run: &Run, saved: &SavedBehaviour, was_awake: bool) {
        let (instance, program) = (run.instance, &run.instance.program);
        let script = &program.source.name;
        if program.source.has_errors() {
            return self.note_dropped(format!("the state of {script}, which has errors"));
        } else if was_awake {
            reset_later_variables(run, |name, _| saved.unsaved.iter().any(|unsaved| unsaved == name));
        }
        let kinds = &self.saved.scripts[saved.script.index()].kinds;
        self.each(&saved.variables, |name, value| match program.variables.get(name) {
            Some(own) if own.is_retyped(kinds.get(name).map(String::as_str), &value) => self.note_dropped(
                format!("the variable \"{name}\", which has another kind of first value in {script} now"),
            ),
            Some(_) => instance.restore_variable(name, value),
            None => self.note_dropped(format!("the variable \"{name}\", which {script} no longer has")),
        });
        for own in saved.defaults.iter().filter_map(|name| program.variables.get(name)) {
            own.new_first().filter(|_| !own.is_constant).inspect(|first| own.slot.set(run, first.clone()));
        }
        self.each(&saved.extras, |name, value| instance.restore_variable(name, value));
        let parts = Parts::read(Some(&program.layout), &saved.parts, &self.codec).unwrap_or_else(|error| {
            self.note_dropped(format!("the timers, tasks and states of {script}, as {error}"));
            Parts::default()
        });
        for key in &parts.unmatched {
            self.note_dropped(format!(
                "the progress of \"{key}\", which {script} no longer has in that shape"
            ));
        }
        parts.load(run);
    }
}
