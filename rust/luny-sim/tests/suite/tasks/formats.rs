//! Samples of each format as it was released, which must load for ever, and what is refused.

use luny_script::StateError;
use luny_sim::{Blueprint, Kind, Sim};
use serde_json::{Value as Json, json};

use super::game::{Game, Stimulus};

const SCRIPT: &str = include_str!("samples/guard.luny");

fn samples() -> [Json; 2] {
    [include_str!("samples/state_1.json"), include_str!("samples/globals_1.json")]
        .map(|text| text.parse().unwrap())
}

fn new_game() -> Game {
    let sim = Sim::new();
    sim.add(Blueprint::new("Player", Kind::Node2D).group("player"));
    Game::new(sim, SCRIPT)
}

fn sequel(game: &Game) -> Vec<String> {
    game.apply_all(&[Stimulus::Frames(5), Stimulus::Raise(0), Stimulus::Raise(2), Stimulus::Frames(120)])
}

#[test]
fn the_samples_of_version_1_load_and_go_on() {
    let [state, globals] = samples();
    let (played, loaded) = (new_game(), new_game());
    played.apply(&Stimulus::Frames(50));
    loaded.sim.runner().load_globals(&globals).unwrap();
    loaded.host.behaviour().load_state(&state).unwrap();

    let log = sequel(&loaded);
    assert_eq!(log, sequel(&played));
    let kit = "Player [rope, (1, 0.5, 0, 1), (1, 2, 3), 0.33333333333333, true] 1";
    let first = ["signal", "roll 10", "at (60, 0)", "walk at 80", "hp 2 at 84", "alert", "roll 31", kit];
    assert_eq!(log[..first.len()], first);
}

/// The sample with one thing in it replaced.
fn with(sample: &Json, pointer: &str, value: &Json) -> Json {
    let mut state = sample.clone();
    *state.pointer_mut(pointer).unwrap_or_else(|| panic!("the sample has no {pointer}")) = value.clone();
    state
}

#[test]
fn damaged_or_newer_state_is_refused_and_changes_nothing() {
    let [state, globals] = samples();
    let (game, untouched) = (new_game(), new_game());
    let (behaviour, runner) = (game.host.behaviour(), game.sim.runner().clone());
    assert_eq!(game.apply(&Stimulus::Frames(3)), untouched.apply(&Stimulus::Frames(3)));
    let before = [behaviour.save_state(), runner.save_globals()];

    let in_both =
        [("", json!([])), ("/format", json!("other")), ("/version", json!("1")), ("/version", json!(0))];
    let in_state = [
        ("", globals.clone()),
        ("/ready", json!(null)),
        ("/variables", json!([])),
        ("/variables/post", json!({"vector2": [1]})),
        ("/variables/post", json!({"script": "res://a.gd"})),
        ("/parts/coroutine regen", json!(5)),
        ("/parts/coroutine regen/fields/state", json!(99)),
        ("/parts/coroutine regen/fields/state", json!(1.5)),
        ("/parts/coroutine regen/fields/period in seconds", json!(-1)),
        ("/parts/coroutine regen/fields/period in seconds", json!("NaN")),
        ("/parts/tasks of coroutine rounds/fields/position", json!(40)),
    ];
    let in_globals = [
        ("", state.clone()),
        ("/globals/alarms", json!({})),
        ("/clock/frames", json!(-1)),
        ("/clock/ticks", json!("inf")),
        ("/random", json!(0.5)),
    ];
    for (pointer, value) in in_both.iter().chain(&in_state) {
        let outcome = behaviour.load_state(&with(&state, pointer, value));
        assert!(matches!(outcome, Err(StateError::Damaged(_))), "{pointer} = {value}");
    }
    for (pointer, value) in in_both.iter().chain(&in_globals) {
        let outcome = runner.load_globals(&with(&globals, pointer, value));
        assert!(matches!(outcome, Err(StateError::Damaged(_))), "{pointer} = {value}");
    }
    assert_eq!(behaviour.load_state(&with(&state, "/version", &json!(2))), Err(StateError::Newer(2)));
    assert_eq!(runner.load_globals(&with(&globals, "/version", &json!(2))), Err(StateError::Newer(2)));

    assert_eq!([behaviour.save_state(), runner.save_globals()], before);
    assert_eq!(sequel(&game), sequel(&untouched));
}
