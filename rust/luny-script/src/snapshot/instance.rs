//! One behaviour's variables and the parts of its running state.

use luny_core::Value;
use luny_ir::{Fault, Site};
use serde_json::{Value as Json, json};

use super::codec::Codec;
use super::parts::{self, Parts};
use super::{Decoded, VERSION, camera, check_header, damaged, section, sharing, was_left_out};
use crate::state::{Flags, NamedCollections, Run};

const FORMAT: &str = "luny.state";

fn codec<'a>(run: &Run<'a>) -> Codec<'a> {
    Codec::for_host(run.game, run.host())
}

pub(crate) fn save(run: &Run) -> Json {
    let instance = run.instance;
    if let Some(state) = instance.rare.get().and_then(|rare| rare.state_to_load.borrow().clone()) {
        return state;
    }
    let codec =
        codec(run).writing(sharing::find(run.game, Some(instance)), &run.game.globals.named_collections);
    let (variables, unsaved) = codec.encode_all(instance.variables());
    if !unsaved.is_empty() {
        // A place is reported once, so one warning names them all.
        let each = unsaved
            .iter()
            .map(|(name, part)| format!("the variable \"{name}\" holds {part}, which cannot be saved"));
        run.report(Site::SCRIPT, Fault::warning(each.collect::<Vec<_>>().join("; ")));
    }
    let parts = parts::save(run, &codec);
    let is_ready = instance.has(Flags::READY | Flags::RESTORED);
    let state = json!({
        "format": FORMAT,
        "version": VERSION,
        "ready": is_ready,
        "variables": variables,
        "unsaved": unsaved.keys().collect::<Vec<_>>(),
        "parts": parts,
        "camera": camera::save(run, &codec),
    });
    codec.finish(state)
}

/// Saved state that has been checked against a program.
pub(crate) struct Checked {
    is_ready: bool,
    variables: Vec<(String, Value)>,
    parts: Parts,
    follows: Option<Vec<camera::Follow>>,
}

pub(crate) fn read(run: &Run, state: &Json) -> Decoded<Checked> {
    read_with(run, state, None)
}

fn read_with(run: &Run, state: &Json, named: Option<&NamedCollections>) -> Decoded<Checked> {
    check_header(state, FORMAT)?;
    let Some(is_ready) = state["ready"].as_bool() else {
        return damaged("\"ready\" is missing or not a bool");
    };
    let codec = codec(run).reading(state, named);
    Ok(Checked {
        is_ready,
        variables: codec.decode_all(section(state, "variables")?)?,
        follows: camera::read(&state["camera"], &codec)?,
        parts: Parts::read(Some(&run.instance.program.layout), section(state, "parts")?, &codec)?,
    })
}

/// Undoes the variables that came after the save. One that is exported or computed has no first value to go back
/// to but the one that this instance was given.
pub(super) fn reset_later_variables(run: &Run, is_known: impl Fn(&str, &Value) -> bool) {
    let instance = run.instance;
    for (name, value) in instance.variables() {
        if is_known(&name, &value) {
            continue;
        }
        match instance.program.variables.get(&name) {
            Some(own) if own.is_exported || own.initialiser.is_some() => {}
            Some(own) => own.slot.set(run, own.new_first().unwrap_or_default()),
            None => {
                instance.rare().extras.borrow_mut().remove(&name);
            }
        }
    }
}

/// Returns whether it has loaded the state. That is read again here, since paths may lead to other nodes than when it
/// was checked.
pub(crate) fn load(run: &Run, state: &Json) -> bool {
    let instance = run.instance;
    let checked = match read_with(run, state, Some(&run.game.globals.named_collections)) {
        Ok(checked) => checked,
        Err(error) => {
            run.report(Site::SCRIPT, Fault::new(error.to_string()));
            return false;
        }
    };
    reset_later_variables(run, |name, value| {
        state["variables"].get(name).is_some() || was_left_out(state, name, value, run.engine())
    });
    checked.variables.into_iter().for_each(|(name, value)| instance.restore_variable(&name, value));
    instance.set(Flags::RESTORED, checked.is_ready);
    checked.parts.load(run);
    if let Some(follows) = checked.follows {
        camera::load(run, follows);
    }
    true
}
