//! One behaviour's variables and the parts of its running state.

use luny_core::Value;
use serde_json::{Map, Value as Json, json};

use super::codec::{Codec, decode_number, encode_number};
use super::{Decoded, VERSION, check_header, damaged, section};
use crate::link::Part;
use crate::runner::{Flags, Game};
use crate::{Fault, Field, Run, Site, Slot};

const FORMAT: &str = "luny.state";
/// No clock or deadline comes near this, and sums of such numbers stay finite.
const LARGEST_FIELD: f64 = 1e100;

fn codec<'a>(run: &Run<'a>) -> Codec<'a> {
    Codec { engine: run.engine(), host: run.host() }
}

fn stop_clocks(run: &Run) {
    run.instance.program.routines.iter().for_each(|code| code.set_ticking(run, false));
}

fn restart_clocks(run: &Run) {
    run.instance.program.turns.iter().for_each(|routine| routine.refresh(run));
}

pub(crate) fn save(run: &Run) -> Json {
    let (instance, codec) = (run.instance, codec(run));
    if let Some(state) = instance.rare.get().and_then(|rare| rare.state_to_load.borrow().clone()) {
        return state;
    }
    let variables: Map<String, Json> = instance
        .variables()
        .into_iter()
        .filter_map(|(name, value)| Some((name, codec.encode(&value)?)))
        .collect();
    stop_clocks(run);
    let parts: Map<String, Json> =
        instance.program.layout.parts.iter().filter_map(|part| save_part(run, part)).collect();
    restart_clocks(run);
    let is_ready = instance.has(Flags::READY | Flags::RESTORED);
    json!({"format": FORMAT, "version": VERSION, "ready": is_ready, "variables": variables, "parts": parts})
}

/// What still has its first value is left out.
fn save_part(run: &Run, part: &Part) -> Option<(String, Json)> {
    let first = &run.instance.program.layout.first_words;
    let changed = part.fields.iter().filter(|saved| saved.field.get(run) != first[saved.field.0 as usize]);
    let fields: Map<String, Json> =
        changed.map(|saved| (saved.name.clone(), encode_number(saved.field.get(run)))).collect();
    let encoded =
        part.slots.iter().filter_map(|(name, slot)| Some((name.clone(), codec(run).encode(&slot.get(run))?)));
    let values: Map<String, Json> = encoded.filter(|(_, value)| !value.is_null()).collect();
    let has_state = !fields.is_empty() || !values.is_empty();
    has_state.then(|| (part.key.clone(), json!({"shape": part.shape, "fields": fields, "values": values})))
}

/// Saved state that has been checked against a program.
pub(crate) struct Checked {
    is_ready: bool,
    variables: Vec<(String, Value)>,
    fields: Vec<(Field, f64)>,
    slots: Vec<(Slot, Value)>,
}

pub(crate) fn read(run: &Run, state: &Json) -> Decoded<Checked> {
    check_header(state, FORMAT)?;
    let Some(is_ready) = state["ready"].as_bool() else {
        return damaged("\"ready\" is missing or not a bool");
    };
    let codec = codec(run);
    let variables =
        section(state, "variables")?.iter().map(|(name, value)| Ok((name.clone(), codec.decode(value)?)));
    let mut checked = Checked {
        is_ready,
        variables: variables.collect::<Decoded<_>>()?,
        fields: Vec::new(),
        slots: Vec::new(),
    };
    for (key, saved) in section(state, "parts")? {
        let Some(shape) = saved["shape"].as_str() else {
            return damaged(format!("the part \"{key}\" has no shape"));
        };
        let part = run.instance.program.layout.matching(key, shape);
        for (name, number) in section(saved, "fields")? {
            let (number, own) = (
                decode_number(number)?,
                part.and_then(|part| part.fields.iter().find(|own| own.name == *name)),
            );
            let is_choice = |count: u32| number.fract() == 0.0 && number < count.into();
            let is_stopped_clock = name == "scale" && number == 0.0;
            if !(0.0..=LARGEST_FIELD).contains(&number)
                || is_stopped_clock
                || !own.and_then(|own| own.choices).is_none_or(is_choice)
            {
                return damaged(format!("\"{name}\" of the part \"{key}\" is out of range"));
            }
            checked.fields.extend(own.map(|own| (own.field, number)));
        }
        for (name, value) in section(saved, "values")? {
            let (value, own) =
                (codec.decode(value)?, part.and_then(|part| part.slots.iter().find(|(own, _)| own == name)));
            checked.slots.extend(own.map(|(_, slot)| (*slot, value)));
        }
    }
    Ok(checked)
}

impl Game {
    /// It is read again here, since paths may lead to other nodes than when it was checked.
    pub(crate) fn load(&self, run: &Run, state: &Json) {
        let instance = run.instance;
        let checked = match read(run, state) {
            Ok(checked) => checked,
            Err(error) => {
                run.report(Site::SCRIPT, Fault::new(error.to_string()));
                return;
            }
        };
        stop_clocks(run);
        let layout = &instance.program.layout;
        for part in &layout.parts {
            part.fields
                .iter()
                .for_each(|saved| saved.field.set(run, layout.first_words[saved.field.0 as usize]));
            part.slots.iter().for_each(|(_, slot)| slot.set(run, Value::Null));
        }
        checked.fields.into_iter().for_each(|(field, number)| field.set(run, number));
        checked.slots.into_iter().for_each(|(slot, value)| slot.set(run, value));
        checked.variables.into_iter().for_each(|(name, value)| instance.restore_variable(&name, value));
        instance.set(Flags::RESTORED, checked.is_ready);
        instance.set(Flags::HALTED, true);
        restart_clocks(run);
        instance.wake();
        self.start_routines(run);
        self.connect(run);
    }
}
