//! The globals, the game's clock and the random generator.

use luny_core::Value;
use serde_json::{Map, Value as Json, json};

use super::codec::{Codec, decode_number, encode_number};
use super::{Decoded, VERSION, check_header, damaged};
use crate::runner::{Game, Global};

const FORMAT: &str = "luny.globals";
const COUNTS: [&str; 3] = ["ticks", "frames", "heartbeats"];

pub(crate) fn encode_globals(game: &Game, is_meant: impl Fn(&Global) -> bool) -> Map<String, Json> {
    let codec = Codec { engine: game.engine.as_ref(), host: None };
    let meant = game.globals.all().into_iter().filter(|(_, global)| global.is_set.get() && is_meant(global));
    meant.filter_map(|(name, global)| Some((name, codec.encode(&game_value(&global))?))).collect()
}

fn game_value(global: &Global) -> Value {
    global.value.borrow().clone()
}

pub(crate) fn decode_globals(game: &Game, saved: &Json) -> Decoded<Vec<(String, Value)>> {
    let codec = Codec { engine: game.engine.as_ref(), host: None };
    let Some(saved) = saved.as_object() else {
        return damaged("the globals are missing or not a dictionary");
    };
    saved.iter().map(|(name, value)| Ok((name.clone(), codec.decode(value)?))).collect()
}

pub(crate) fn save_globals(game: &Game) -> Json {
    let mut clock: Map<String, Json> = COUNTS
        .iter()
        .zip(&game.clocks.counts)
        .map(|(name, count)| (name.to_string(), encode_number(count.get())))
        .collect();
    clock.insert("carry".to_owned(), encode_number(game.clocks.carry.get()));
    json!({
        "format": FORMAT,
        "version": VERSION,
        "globals": encode_globals(game, |_| true),
        "clock": clock,
        "random": game.globals.seed.get().to_string(),
    })
}

pub(crate) fn load_globals(game: &Game, state: &Json) -> Decoded<()> {
    check_header(state, FORMAT)?;
    let globals = decode_globals(game, &state["globals"])?;
    let counts =
        COUNTS.iter().map(|name| decode_number(&state["clock"][name])).collect::<Decoded<Vec<f64>>>()?;
    let carry = decode_number(&state["clock"]["carry"])?;
    if !counts.iter().all(|count| (0.0..1e18).contains(count) && count.fract() == 0.0)
        || !(-1.0..=1.0).contains(&carry)
    {
        return damaged("the clock is out of range");
    }
    let Some(seed) = state["random"].as_str().and_then(|digits| digits.parse().ok()) else {
        return damaged("\"random\" is missing or not a string of digits");
    };
    // One that the save lacks was not set then, or could not be stored and is kept.
    let codec = Codec { engine: game.engine.as_ref(), host: None };
    for (_, global) in game.globals.all() {
        codec.encode(&game_value(&global)).inspect(|_| global.reset());
    }
    globals.into_iter().for_each(|(name, value)| game.globals.cell(&name).set(value));
    game.clocks.counts.iter().zip(counts).for_each(|(count, saved)| count.set(saved));
    game.clocks.carry.set(carry);
    game.globals.seed.set(seed);
    // Time slices sleep until a count that has now moved.
    game.instances()
        .iter()
        .filter(|instance| !instance.program.turns.is_empty())
        .for_each(|instance| instance.wake());
    Ok(())
}
