//! Save slots: which globals each holds, and its text. `docs/formats.md` describes the format.

use std::rc::Rc;

use luny_core::Value;
use serde_json::{Map, Value as Json, json};

use super::codec::Codec;
use super::{Decoded, StateError, VERSION, check_header, damaged, section};
use crate::state::{Game, Global, Instance, Saving, Source};

const FORMAT: &str = "luny.slot";
/// The parser refuses text that is nested 128 deep, and a slot wraps each value twice.
const DEEPEST_JSON: usize = 125;

#[derive(Default)]
struct Contents {
    /// Whether it was written for globals that name it. Their scripts may not have run yet.
    is_named: bool,
    globals: Map<String, Json>,
}

fn parse(text: &str) -> Decoded<Contents> {
    let json: Json = serde_json::from_str(text.trim_start_matches('\u{feff}'))
        .or_else(|error| damaged(error.to_string()))?;
    if json["format"] == super::game::FORMAT {
        return damaged("it holds a whole game, which Save.ReadGame reads");
    }
    check_header(&json, FORMAT)?;
    Ok(Contents { is_named: json["named"] == true, globals: section(&json, "globals")?.clone() })
}

pub(super) fn explain(slot: &str, error: StateError) -> String {
    match error {
        StateError::Damaged(reason) => format!("the save slot \"{slot}\" is damaged: {reason}"),
        StateError::Newer(version) => format!(
            "the save slot \"{slot}\" has the newer format version {version}; this release of Luny reads up to {VERSION}"
        ),
    }
}

fn globals_in(game: &Game, slot: Option<&str>) -> Vec<(String, Rc<Global>)> {
    game.globals.all().into_iter().filter(|(_, global)| Saving::is_in(global, slot)).collect()
}

/// `slot` if it holds only the globals that name it.
fn own_name<'a>(game: &Game, slot: &'a str, contents: &Contents) -> Option<&'a str> {
    let has_stranger = || contents.globals.keys().any(|name| !Saving::is_declared(&game.globals.cell(name)));
    (!globals_in(game, Some(slot)).is_empty() || contents.is_named && has_stranger()).then_some(slot)
}

/// Gives the saved globals that name no slot their first values. Returns them, for those that have to be computed.
pub(crate) fn reset_saved(game: &Game) -> Vec<Rc<Global>> {
    let mut globals: Vec<_> = globals_in(game, None).into_iter().map(|(_, global)| global).collect();
    globals.retain(|global| global.is_set.get());
    globals.iter().for_each(|global| global.reset());
    globals
}

/// Returns the globals that it has reset.
pub(crate) fn read_slot(
    game: &Game,
    reader: Option<&Rc<Instance>>,
    slot: &str,
) -> Result<Vec<Rc<Global>>, String> {
    let history = &game.globals.slots;
    let text = game.engine.read_slot(slot).map_err(|error| error.to_string())?;
    let contents = text.as_deref().map_or_else(|| Ok(Contents::default()), parse);
    let contents = contents.map_err(|error| explain(slot, error))?;
    let values =
        Codec::for_globals(game).decode_all(&contents.globals).map_err(|error| explain(slot, error))?;
    text.inspect(|text| history.note(slot, text));
    let name = own_name(game, slot, &contents);
    history.named.borrow_mut().extend(name.map(str::to_owned));
    let is_other = name.is_none() && history.current.replace(Some(slot.to_owned())).as_deref() != Some(slot);
    let were_reset = if is_other { reset_saved(game) } else { Vec::new() };
    let source = if contents.is_named { Source::NamedSlot } else { Source::CommonSlot };
    for (global_name, value) in values {
        let global = game.globals.cell(&global_name);
        Saving::claim(&global, name, source);
        if Saving::is_in(&global, name) {
            game.assign_from_slot(reader, &global, value);
        }
    }
    Ok(were_reset)
}

/// What a slot holds before a write. One that cannot be read is moved out of the way.
fn earlier_contents(game: &Game, slot: &str) -> Result<Contents, String> {
    let check = |text: &str| {
        let contents = parse(text)?;
        if !game.globals.slots.is_sound(slot, text) {
            Codec::for_globals(game).decode_all(&contents.globals)?;
        }
        Ok(contents)
    };
    let refusal = match game.engine.read_slot(slot) {
        Ok(Some(text)) => match check(&text) {
            Ok(contents) => return Ok(contents),
            Err(error) => explain(slot, error),
        },
        Err(error) if game.engine.slot_exists(slot) => error.to_string(),
        _ => return Ok(Contents::default()),
    };
    set_aside(game, slot, &refusal).map(|()| Contents::default())
}

pub(super) fn set_aside(game: &Game, slot: &str, refusal: &str) -> Result<(), String> {
    let place = game.engine.set_slot_aside(slot).map_err(|error| format!("{refusal}, and {error}"))?;
    tracing::warn!("{refusal}; it is kept as {place}");
    Ok(())
}

pub(super) fn fits(json: &Json, depth: usize) -> bool {
    match json {
        Json::Array(items) => depth > 0 && items.iter().all(|item| fits(item, depth - 1)),
        Json::Object(fields) => depth > 0 && fields.values().all(|field| fits(field, depth - 1)),
        _ => true,
    }
}

fn encode(game: &Game, value: &Value) -> Result<Json, String> {
    match Codec::for_globals(game).encode(value) {
        Ok(json) if fits(&json, DEEPEST_JSON) => Ok(json),
        Ok(_) => Err("lists or maps that are nested too deep".to_owned()),
        Err(part) => Err(part.to_string()),
    }
}

/// Gives a message for each thing that went wrong.
pub(crate) fn write_slot(game: &Game, slot: &str) -> Vec<String> {
    let mut earlier = match earlier_contents(game, slot) {
        Ok(earlier) => earlier,
        Err(problem) => return vec![problem],
    };
    let name = own_name(game, slot, &earlier);
    let (mut globals, mut problems) = (Map::new(), Vec::new());
    for (global_name, global) in globals_in(game, name).into_iter().filter(|(_, global)| global.is_set.get())
    {
        let value = global.value.borrow().clone();
        let json = encode(game, &value).map_err(|part| {
            problems.push(format!(
                "the global \"{global_name}\" holds {part}, which cannot be saved; the slot \"{slot}\" keeps its earlier value"
            ));
        });
        let json = json.ok().or_else(|| earlier.globals.remove(&global_name));
        globals.extend(json.map(|json| (global_name, json)));
    }
    // Until a script says where a global belongs, a slot that cannot be sure keeps it.
    for (global_name, json) in earlier.globals {
        let global = game.globals.cell(&global_name);
        let is_elsewhere = global.saving.borrow().is_some() && !Saving::is_in(&global, name);
        if !Saving::is_declared(&global) && (is_elsewhere || name.is_some()) {
            globals.entry(global_name).or_insert(json);
        }
    }
    let mut contents = json!({"format": FORMAT, "version": VERSION});
    contents["globals"] = globals.into();
    if name.is_some() {
        contents["named"] = true.into();
    }
    let text = format!("{contents:#}\n");
    match game.engine.write_slot(slot, &text) {
        Ok(()) => {
            game.globals.slots.note(slot, &text);
            game.globals.slots.named.borrow_mut().extend(name.map(str::to_owned));
            if name.is_none() {
                game.globals.slots.current.replace(Some(slot.to_owned()));
            }
        }
        Err(error) => problems.push(error.to_string()),
    }
    problems
}

pub(crate) fn delete_slot(game: &Game, slot: &str) -> Result<(), String> {
    game.engine.delete_slot(slot).map_err(|error| error.to_string())?;
    // What is read from it next is a new game.
    game.globals.slots.current.borrow_mut().take_if(|current| current == slot);
    Ok(())
}

/// Notes where the nodes in saved globals are, before they are freed with their scene.
pub(crate) fn remember_nodes(game: &Game) {
    let saved = game.globals.all().into_iter().filter(|(_, global)| global.saving.borrow().is_some());
    let values = saved.map(|(name, global)| (name, global.value.borrow().clone()));
    game.globals.references.remember(|| drop(Codec::for_globals(game).encode_all(values)));
}
