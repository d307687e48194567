//! The parts of a behaviour's running state: its timers, tasks and states.

use luny_core::Value;
use serde_json::{Map, Value as Json};

use super::codec::{Codec, decode_number, encode_number};
use super::{Decoded, damaged, section};
use crate::state::{Field, Flags, Layout, Part, Run, Slot};

/// No clock or deadline comes near this, and sums of such numbers stay finite.
const LARGEST_FIELD: f64 = 1e100;

fn stop_clocks(run: &Run) {
    run.instance.program.routines.iter().for_each(|code| code.set_ticking(run, false));
}

fn restart_clocks(run: &Run) {
    run.instance.program.turns.iter().for_each(|routine| routine.refresh(run));
}

pub(super) fn save(run: &Run, codec: &Codec) -> Map<String, Json> {
    stop_clocks(run);
    let parts =
        run.instance.program.layout.parts.iter().filter_map(|part| save_part(run, part, codec)).collect();
    restart_clocks(run);
    parts
}

/// What still has its first value is left out.
fn save_part(run: &Run, part: &Part, codec: &Codec) -> Option<(String, Json)> {
    let layout = &run.instance.program.layout;
    let kept = part.fields.iter().filter(|saved| !saved.is_of_game || codec.is_for_game());
    let changed = kept.filter(|saved| saved.field.get(run) != layout.first(saved.field));
    let fields: Map<String, Json> =
        changed.map(|saved| (saved.name.clone(), encode_number(saved.field.get(run)))).collect();
    let encoded =
        part.slots.iter().filter_map(|(name, slot)| Some((name, codec.encode(&slot.get(run)).ok()?)));
    let values: Map<String, Json> =
        encoded.filter(|(_, value)| !value.is_null()).map(|(name, value)| (name.clone(), value)).collect();
    if fields.is_empty() && values.is_empty() {
        return None;
    }
    // A whole game has thousands of parts, and leaves out what is empty.
    let (mut saved, keeps_all) = (Map::new(), !codec.is_for_game());
    if keeps_all || !part.shape.is_empty() {
        saved.insert("shape".to_owned(), part.shape.as_str().into());
    }
    for (name, section) in [("fields", fields), ("values", values)] {
        if keeps_all || !section.is_empty() {
            saved.insert(name.to_owned(), section.into());
        }
    }
    Some((part.key.clone(), saved.into()))
}

/// Saved parts that have been checked against a program.
#[derive(Default)]
pub(super) struct Parts {
    fields: Vec<(Field, f64)>,
    slots: Vec<(Slot, Value)>,
    /// The keys of those that the program lacks, or has in another shape.
    pub unmatched: Vec<String>,
}

impl Parts {
    /// Without a layout, this only checks what holds for any program.
    pub fn read(layout: Option<&Layout>, parts: &Map<String, Json>, codec: &Codec) -> Decoded<Self> {
        let (mut checked, empty) = (Self::default(), Map::new());
        for (key, saved) in parts {
            let is_left_out =
                |name: &str| codec.is_for_game() && saved.is_object() && saved.get(name).is_none();
            let section = |name| if is_left_out(name) { Ok(&empty) } else { section(saved, name) };
            let Some(shape) = saved["shape"].as_str().or(is_left_out("shape").then_some("")) else {
                return damaged(format!("the part \"{key}\" has no shape"));
            };
            let part = layout.and_then(|layout| layout.matching(key, shape));
            if layout.is_some() && part.is_none() {
                checked.unmatched.push(key.clone());
            }
            for (name, number) in section("fields")? {
                let number = decode_number(number)?;
                let own = part.and_then(|part| part.fields.iter().find(|own| own.name == *name));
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
            for (name, value) in section("values")? {
                let value = codec.decode(value)?;
                let own = part.and_then(|part| part.slots.iter().find(|(own, _)| own == name));
                checked.slots.extend(own.map(|(_, slot)| (*slot, value)));
            }
        }
        Ok(checked)
    }

    pub fn load(self, run: &Run) {
        stop_clocks(run);
        let layout = &run.instance.program.layout;
        for part in &layout.parts {
            part.fields.iter().for_each(|saved| saved.field.set(run, layout.first(saved.field)));
            part.slots.iter().for_each(|(_, slot)| slot.set(run, Value::Null));
        }
        self.fields.into_iter().for_each(|(field, number)| field.set(run, number));
        self.slots.into_iter().for_each(|(slot, value)| slot.set(run, value));
        run.instance.set(Flags::HALTED, true);
        restart_clocks(run);
        run.instance.wake();
    }
}
