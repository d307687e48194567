//! Writes the behaviours and the globals of a whole game.

use std::collections::BTreeMap;
use std::rc::Rc;

use luny_core::{ObjectId, Value};
use serde_json::{Map, Value as Json, json};

use super::format::{Count, SavedBehaviour, SavedGame, SavedInput, SavedScript, WrittenGame};
use super::{DEEPEST_VALUE, GameValues, TOO_DEEP};
use crate::snapshot::codec::{Codec, NodeTable};
use crate::snapshot::globals::save_clock;
use crate::snapshot::slots::fits;
use crate::snapshot::{parts, sharing};
use crate::state::{Flags, Game, Program, Run, Saving};

/// Also gives what it had to leave out. `describe` fills in what is the engine's.
pub(crate) fn save(
    game: &Game,
    programs: Vec<Rc<Program>>,
    nodes: &[ObjectId],
    describe: impl FnOnce(&GameValues, &mut SavedGame),
) -> (WrittenGame, Vec<String>) {
    let (table, mut saved) = (NodeTable::for_writing(nodes), SavedGame::empty());
    // This can run the game's getters, so it comes before anything is counted.
    describe(&GameValues(&Codec::for_globals(game).with_nodes(&table)), &mut saved);

    let mut instances = game.instances();
    instances.retain(|instance| table.number_of(instance.node).is_some() && !instance.has(Flags::DOOMED));
    instances.sort_unstable_by_key(|instance| instance.serial.get());
    let shared = sharing::find_in_game(game, &instances);
    let codec = Codec::for_globals(game).with_nodes(&table).writing(shared, &game.globals.named_collections);
    let writer = Writer { codec: &codec, table: &table };

    let ranks = save_scripts(game, programs, &mut saved);
    let mut behaviours = Vec::new();
    for instance in &instances {
        game.with_run(instance, |run| writer.behaviour(run, &ranks)).write_to(&mut behaviours);
    }
    let globals = game.globals.all().into_iter().filter(|(_, it)| it.is_set.get() && !Saving::is_named(it));
    let globals = globals.map(|(name, global)| (name, global.value.borrow().clone())).collect();
    saved.globals = writer.values(globals, &mut saved.unsaved, |name| format!("the global \"{name}\""));
    saved.shared = codec.finish(json!({}))["shared"].take();
    for contents in saved.shared.as_object_mut().into_iter().flat_map(Map::values_mut) {
        if !fits(contents, DEEPEST_VALUE) {
            *contents = json!([]);
            table.note_dropped(format!("what is in shared {TOO_DEEP}"));
        }
    }

    saved.clock = save_clock(game);
    saved.random = game.globals.seed.get().to_string();
    saved.slot = game.globals.slots.current.borrow().clone();
    saved.named_slots = game.globals.slots.named.borrow().clone();
    let number = |node: &ObjectId| table.number_of(*node).map(Count);
    let followers = game.globals.followers.borrow();
    saved.followers = followers.iter().filter_map(|(node, asker)| number(node).zip(number(asker))).collect();
    saved.followers.sort_unstable();
    for input in game.input.simulated() {
        let waiting = input.waiting.map(|edges| Count(edges.into()));
        saved.input.push(SavedInput { action: input.action.to_string(), strength: input.strength, waiting });
    }
    (WrittenGame { head: saved, behaviours }, table.dropped.take().into_iter().collect())
}

/// Gives the rank of each script that it lists.
fn save_scripts(game: &Game, programs: Vec<Rc<Program>>, saved: &mut SavedGame) -> Vec<u32> {
    let waiting = game.schedule.histories.borrow().clone();
    let groups = game.schedule.groups();
    let programs = programs.iter().chain(groups.iter().map(|group| &group.program));
    let by_name: BTreeMap<_, _> = programs.clone().map(|program| (&program.source.name, program)).collect();
    let known = programs.filter_map(|program| Some((program.source.name.clone(), program.history()?)));
    let by_rank: BTreeMap<_, _> =
        waiting.into_iter().chain(known).map(|script| (script.1.rank, script)).collect();
    let ranks = by_rank.keys().copied().collect();
    for (name, history) in by_rank.into_values() {
        let counts = history.counts.into_iter().map(|(routine, count)| (routine, Count(count))).collect();
        let variables = by_name.get(&name).into_iter().flat_map(|program| &program.variables.all);
        let kinds = variables
            .filter(|it| !it.is_constant)
            .filter_map(|it| Some((it.name.to_string(), it.kind()?.to_owned())));
        let kinds = kinds.collect();
        saved.scripts.push(SavedScript { name, counts, kinds });
    }
    ranks
}

struct Writer<'a> {
    codec: &'a Codec<'a>,
    table: &'a NodeTable,
}

impl Writer<'_> {
    fn values(
        &self,
        values: Vec<(String, Value)>,
        unsaved: &mut Vec<String>,
        describe: impl Fn(&str) -> String,
    ) -> Map<String, Json> {
        let (mut encoded, mut omitted) = self.codec.encode_all(values);
        encoded.retain(|name, json| {
            let is_too_deep = !fits(json, DEEPEST_VALUE);
            if is_too_deep {
                omitted.insert(name.clone(), TOO_DEEP.to_owned());
            }
            !is_too_deep
        });
        for (name, part) in omitted {
            self.table.note_dropped(format!("{}, which holds {part}", describe(&name)));
            unsaved.push(name);
        }
        encoded
    }

    /// A task's local can be nested too deep for the parser, as a variable can.
    fn parts(&self, run: &Run) -> Map<String, Json> {
        let mut parts = parts::save(run, self.codec);
        parts.retain(|key, part| {
            let is_shallow = fits(part, DEEPEST_VALUE + 2);
            if !is_shallow {
                let script = &run.instance.program.source.name;
                self.table
                    .note_dropped(format!("the progress of \"{key}\" of {script}, which holds {TOO_DEEP}"));
            }
            is_shallow
        });
        parts
    }

    fn behaviour(&self, run: &Run, ranks: &[u32]) -> SavedBehaviour {
        let (instance, program) = (run.instance, &run.instance.program);
        let describe = |name: &str| format!("the variable \"{name}\" of {}", program.source.name);
        let mut own = instance.variables();
        let count = instance.rare.get().map_or(0, |rare| rare.extras.borrow().len());
        let (extras, mut unsaved) = (own.split_off(own.len() - count), Vec::new());
        let is_default = |(name, value): &mut (String, Value)| {
            let export = program.variables.get(name).filter(|own| own.is_exported && own.writes.is_empty());
            !value.is_collection() && export.is_some_and(|export| export.first.as_ref() == Some(value))
        };
        let defaults = own.extract_if(.., is_default).map(|(name, _)| name).collect();
        let is_with_node = |(name, value): &mut (String, Value)| {
            value.as_object().is_some_and(|resource| self.table.covered.borrow().contains(&resource))
                && program.variables.get(name).is_some_and(|own| own.is_exported)
        };
        if !self.table.covered.borrow().is_empty() {
            unsaved.extend(own.extract_if(.., is_with_node).map(|(name, _)| name));
        }
        for part in &program.layout.parts {
            for value in part.slots.iter().map(|(_, slot)| slot.get(run)) {
                if matches!(value, Value::Object(_) | Value::Foreign(_))
                    && let Err(what) = self.codec.encode(&value)
                {
                    let (key, script) = (&part.key, &program.source.name);
                    self.table.note_dropped(format!("a value in \"{key}\" of {script}, which is {what}"));
                }
            }
        }
        SavedBehaviour {
            node: Count(self.table.number_of(instance.node).unwrap_or_default()),
            script: Count(ranks.partition_point(|rank| Some(*rank) < program.rank.get()) as u32),
            arriving: !instance.has(Flags::ADMITTED),
            unready: !instance.has(Flags::READY | Flags::RESTORED),
            owes_ready: instance.owes_ready_hook(),
            starting: instance.has(Flags::STARTING) && !program.handlers.started.is_empty(),
            variables: self.values(own, &mut unsaved, describe),
            extras: self.values(extras, &mut unsaved, describe),
            defaults,
            unsaved,
            parts: self.parts(run),
        }
    }
}
