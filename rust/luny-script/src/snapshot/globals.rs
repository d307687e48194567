//! The globals, the game's clock and the random generator.

use serde_json::{Map, Value as Json, json};

use super::codec::{Codec, decode_number, encode_number};
use super::{Decoded, VERSION, check_header, damaged, section, sharing, was_left_out};
use crate::state::Game;

const FORMAT: &str = "luny.globals";
const COUNTS: [&str; 3] = ["ticks", "frames", "heartbeats"];

pub(super) fn save_clock(game: &Game) -> Json {
    let mut clock: Map<String, Json> = COUNTS
        .iter()
        .zip(&game.time.clocks.counts)
        .map(|(name, count)| (name.to_string(), encode_number(count.get())))
        .collect();
    clock.insert("carry".to_owned(), encode_number(game.time.clocks.carry.get()));
    clock.into()
}

/// A saved clock and generator that have been checked.
pub(super) struct Moment {
    counts: Vec<f64>,
    carry: f64,
    seed: u64,
}

impl Moment {
    pub fn read(clock: &Json, random: Option<&str>) -> Decoded<Self> {
        let counts = COUNTS.iter().map(|name| decode_number(&clock[name])).collect::<Decoded<Vec<f64>>>()?;
        let carry = decode_number(&clock["carry"])?;
        if !counts.iter().all(|count| (0.0..1e18).contains(count) && count.fract() == 0.0)
            || !(-1.0..=1.0).contains(&carry)
        {
            return damaged("the clock is out of range");
        }
        match random.and_then(|digits| digits.parse().ok()) {
            Some(seed) => Ok(Self { counts, carry, seed }),
            None => damaged("\"random\" is missing or not a string of digits"),
        }
    }

    pub fn restore(&self, game: &Game) {
        game.time.clocks.counts.iter().zip(&self.counts).for_each(|(count, saved)| count.set(*saved));
        game.time.clocks.carry.set(self.carry);
        game.globals.seed.set(self.seed);
        // Time slices sleep until a count that has now moved.
        game.instances()
            .iter()
            .filter(|instance| !instance.program.turns.is_empty())
            .for_each(|instance| instance.wake());
    }
}

pub(crate) fn save_globals(game: &Game) -> Json {
    let codec = Codec::for_globals(game).writing(sharing::find(game, None), &game.globals.named_collections);
    let set = game.globals.all().into_iter().filter(|(_, global)| global.is_set.get());
    let values = set.map(|(name, global)| (name, global.value.borrow().clone()));
    let (globals, unsaved) = codec.encode_all(values);
    for (name, part) in &unsaved {
        tracing::warn!("the global \"{name}\" holds {part}, which cannot be saved");
    }
    codec.finish(json!({
        "format": FORMAT,
        "version": VERSION,
        "globals": globals,
        "unsaved": unsaved.keys().collect::<Vec<_>>(),
        "clock": save_clock(game),
        "random": game.globals.seed.get().to_string(),
    }))
}

pub(crate) fn load_globals(game: &Game, state: &Json) -> Decoded<()> {
    check_header(state, FORMAT)?;
    let decode =
        |named| Codec::for_globals(game).reading(state, named).decode_all(section(state, "globals")?);
    let mut globals = decode(None)?;
    let moment = Moment::read(&state["clock"], state["random"].as_str())?;
    // Only a state that is known to be sound may touch what other states have loaded.
    if !state["shared"].is_null() {
        globals = decode(Some(&game.globals.named_collections))?;
    }
    for (name, global) in game.globals.all() {
        let value = global.value.borrow().clone();
        if !was_left_out(state, &name, &value, game.engine.as_ref()) {
            global.reset();
        }
    }
    globals.into_iter().for_each(|(name, value)| game.assign(None, &game.globals.cell(&name), value, false));
    moment.restore(game);
    Ok(())
}
