//! Runs generated scripts in a small game.

use arbitrary::Unstructured;
use luny_script::{Behaviour, Script};
use luny_sim::{Blueprint, Kind, Node, Sim, Value};
use serde_json::Value as Json;

use super::generator::Generator;

const HOSTS: [Kind; 5] = [Kind::Node2D, Kind::Node3D, Kind::CharacterBody2D, Kind::Area2D, Kind::Node];

/// Three actors with one script, and all that the generator's names refer to.
pub fn set_up(sim: &Sim, script: &Script, kind: Kind) -> Vec<Node> {
    sim.runner().set_seed(7);
    sim.add_actions(["fire", "move_left", "move_right", "move_up", "move_down"]);
    sim.define_scene("Thing", Blueprint::new("Thing", Kind::Node2D));
    sim.add(Blueprint::new("Label", Kind::Label));
    let actor = |name: &str| {
        let actor = Blueprint::new(name, kind).group("actors").signal("poked").radius(8.0);
        let actor = actor.method("poke", |node, arguments| node.emit("poked", arguments));
        let actor = actor.method("free_now", |node, _| node.free());
        sim.add(actor.child(Blueprint::new("Child", Kind::Node2D)).script(script))
    };
    ["One", "Two", "Three"].map(actor).into()
}

/// The log, which must not tell of a panic that the runner caught.
pub fn take_log(sim: &Sim) -> Vec<String> {
    let log = sim.take_log();
    assert_eq!(log.iter().find(|line| line.contains("panic")), None);
    log
}

/// Saves the whole game and loads it again, after which the same lists and maps must be shared.
fn reload(sim: &Sim) {
    let (runner, behaviours) = (sim.runner(), sim.runner().behaviours());
    let save = || (runner.save_globals(), behaviours.iter().map(Behaviour::save_state).collect::<Vec<_>>());
    let (globals, states) = save();
    runner.load_globals(&globals).unwrap();
    behaviours.iter().zip(&states).for_each(|(behaviour, state)| behaviour.load_state(state).unwrap());
    let shared = |states: &[Json]| states.iter().map(|state| state["shared"].clone()).collect::<Vec<_>>();
    let (new_globals, new_states) = save();
    assert_eq!((&new_globals["shared"], shared(&new_states)), (&globals["shared"], shared(&states)));
}

fn play(sim: Sim, script: &Script, kind: Kind, moves: &[usize]) -> Vec<String> {
    let actors = set_up(&sim, script, kind);
    let mut trace = Vec::new();
    for (turn, choice) in moves.iter().enumerate() {
        let actor = Some(&actors[turn % actors.len()]).filter(|actor| actor.exists());
        let luny = actor.and_then(|actor| actor.node("Luny"));
        match (choice, luny) {
            (1, _) => sim.press("fire"),
            (2, _) => sim.release("fire"),
            (3, _) => sim.press("move_left"),
            (4, _) => sim.release("move_left"),
            (5, _) => sim.broadcast("hit", 2),
            (6, _) => sim.set_paused(turn % 3 == 0),
            (7, _) => sim.frame(0.4),
            (8, Some(luny)) => luny.set("enabled", turn % 2 == 0),
            (9, Some(luny)) => luny.send("go", Value::Null),
            (10, Some(luny)) => drop(luny.behaviour().set_variable("a", "text".into())),
            (11, _) => reload(&sim),
            _ => {}
        }
        sim.frames(1);
        trace.extend(take_log(&sim));
        trace.extend(sim.take_effects().iter().map(|effect| format!("{effect:?}")));
        for behaviour in sim.runner().behaviours() {
            trace.push(format!(
                "{:?}",
                ["a", "b", "c", "v", "late", "list", "map", "stock"].map(|name| behaviour.variable(name))
            ));
        }
        for actor in actors.iter().filter(|actor| actor.exists() && kind != Kind::Node) {
            trace.push(format!("{:?} {:?}", actor.get("position"), actor.get("rotation")));
            assert!(!trace.last().is_some_and(|place| place.contains("NaN") || place.contains("inf")));
        }
        // A script that ran away once would do so in every frame, and slowly.
        if sim.has_quit() || trace.iter().any(|line| line.contains("limit")) {
            break;
        }
    }
    sim.quit();
    trace.extend(take_log(&sim));
    trace
}

/// Names the script if the check fails.
pub struct Suspect<'a>(pub &'a str);

impl Drop for Suspect<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("The script:\n{}", self.0);
        }
    }
}

/// A well-formed script runs without a panic, and the same with and without optimisation.
pub fn programs(bytes: &[u8]) {
    let mut generator = Generator(Unstructured::new(bytes));
    let kind = generator.pick(&HOSTS);
    let moves: Vec<usize> = (0..16).map(|_| generator.below(16)).collect();
    let source = generator.script();
    let _suspect = Suspect(&source);
    let script = super::files::build(&source);
    assert!(!script.has_errors(), "{}", luny_lang::report(&script));
    let plain = play(Sim::unoptimised(), &script, kind, &moves);
    let optimised = play(Sim::new(), &script, kind, &moves);
    let difference =
        (0..plain.len().max(optimised.len())).find(|line| plain.get(*line) != optimised.get(*line));
    if let Some(line) = difference {
        panic!(
            "on a {kind:?} with moves {moves:?}, line {line} is {:?}, but optimised {:?}",
            plain.get(line),
            optimised.get(line)
        );
    }
}
