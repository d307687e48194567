//! Damages real saves, which reaches much further into the loaders than bytes that are not even JSON.

use std::sync::LazyLock;

use arbitrary::Unstructured;
use luny_script::Script;
use luny_sim::{Kind, Node, Sim};
use serde_json::{Value as Json, json};

use super::game::{Suspect, set_up, take_log};
use super::generator::Generator;

static SCRIPT: LazyLock<Script> =
    LazyLock::new(|| luny_lang::build("saved.luny", include_str!("saved.luny")));

pub(super) fn start() -> (Sim, Vec<Node>) {
    let sim = Sim::new();
    sim.set_navigation(|from, to| vec![from, to]);
    let actors = set_up(&sim, &SCRIPT, Kind::Node2D);
    (sim, actors)
}

/// The JSON pointer of every part.
fn parts(json: &Json, pointer: String, found: &mut Vec<String>) {
    let escaped = |key: &str| key.replace('~', "~0").replace('/', "~1");
    match json {
        Json::Array(items) => {
            items.iter().zip(0..).for_each(|(item, index)| parts(item, format!("{pointer}/{index}"), found))
        }
        Json::Object(fields) => {
            fields.iter().for_each(|(key, field)| parts(field, format!("{pointer}/{}", escaped(key)), found))
        }
        _ => {}
    }
    found.push(pointer);
}

pub(super) fn damage(json: &mut Json, generator: &mut Generator) {
    for _ in 0..=generator.below(4) {
        let mut pointers = Vec::new();
        parts(json, String::new(), &mut pointers);
        let other = json.pointer(&pointers[generator.below(pointers.len())]).cloned().unwrap_or_default();
        let Some(part) = json.pointer_mut(&pointers[generator.below(pointers.len())]) else { continue };
        match (generator.below(10), part) {
            (0..=2, part) => {
                *part = json!(generator.pick(&[
                    0.0,
                    1.0,
                    2.0,
                    3.0,
                    9.0,
                    -1.0,
                    0.5,
                    4294967296.0,
                    1e17,
                    -1e300,
                    1e308
                ]))
            }
            (3, part) => *part = json!(generator.0.arbitrary::<f64>().unwrap_or_default()),
            (4, part) => *part = json!(generator.0.arbitrary::<&str>().unwrap_or_default()),
            (5, part) => {
                *part =
                    [json!(null), json!(true), json!(false), json!([]), json!({})][generator.below(5)].clone()
            }
            (6, Json::Array(items)) => drop(items.pop()),
            (7, Json::Array(items)) => items.push(other),
            (6 | 7, Json::Object(fields)) => fields.retain(|_, _| generator.below(4) != 1),
            (_, part) => *part = other,
        }
    }
}

/// A damaged state or save slot is loaded or refused, a refusal changes nothing, and the game goes on.
pub fn saves(bytes: &[u8]) {
    assert_eq!(luny_lang::report(&SCRIPT), "");
    let mut generator = Generator(Unstructured::new(bytes));
    let (sim, actors) = start();
    let actor = &actors[0];
    let (behaviour, runner) = (actor.behaviour(), sim.runner());
    sim.frames(generator.below(12) as u32);
    actor.send("write", 0);
    let everything = || (behaviour.save_state(), runner.save_globals());
    let before = everything();
    let slot = sim.slot("slot").expect("the script writes it");

    let target = generator.below(4);
    let mut json =
        [before.0.clone(), before.1.clone(), serde_json::from_str(&slot).unwrap()][target.min(2)].clone();
    damage(&mut json, &mut generator);
    let mut text = json.to_string();
    if target == 3 {
        let cut = text.floor_char_boundary(generator.below(text.len() + 1));
        text.replace_range(
            cut..text.floor_char_boundary(cut + generator.below(9)),
            generator.0.arbitrary().unwrap_or(""),
        );
    }
    let _suspect = Suspect(&text);
    assert_eq!(take_log(&sim), [""; 0]);
    let is_refused = match target {
        0 => behaviour.load_state(&json).is_err(),
        1 => runner.load_globals(&json).is_err(),
        _ => {
            sim.set_slot("slot", &text);
            actor.send("read", 0);
            !take_log(&sim).is_empty()
        }
    };
    if is_refused {
        assert_eq!(everything(), before);
    }
    sim.frames(8);
    let (state, globals) = everything();
    assert_eq!((behaviour.load_state(&state), runner.load_globals(&globals)), (Ok(()), Ok(())));
    sim.quit();
    take_log(&sim);
}

#[test]
fn any_number_of_a_state_may_be_huge() {
    let (sim, actors) = start();
    sim.frames(5);
    let (state, mut pointers) = (actors[0].behaviour().save_state(), Vec::new());
    parts(&state, String::new(), &mut pointers);
    pointers.retain(|pointer| state.pointer(pointer).is_some_and(Json::is_number));
    let mut loaded = 0;
    for pointer in &pointers {
        let ((sim, actors), mut damaged) = (start(), state.clone());
        *damaged.pointer_mut(pointer).unwrap() = json!(1e308);
        let _suspect = Suspect(pointer);
        loaded += u32::from(actors[0].behaviour().load_state(&damaged).is_ok());
        sim.frames(8);
        take_log(&sim);
    }
    assert!(loaded > 0);
}
