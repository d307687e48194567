//! What only Godot has: GDScript subclasses, inspector properties, threads, files and live edits.
//!
//! Each script in `tests/godot/binding` holds several tests, and reports a failed one as an error.

use luny_tests::{Project, Run};

#[track_caller]
fn run(script: &str, expected_messages: &[&str]) -> Run {
    Project::cases("binding").run_cases(script, expected_messages)
}

#[test]
fn subclasses_and_re_entry() {
    let expected = [
        "the event \"early\" is lost",
        "load_state: the behaviour has not entered the tree yet",
        "start_coroutine: ",
        "get_state: ",
    ];
    assert!(run("subclasses.gd", &expected).lines().contains(&"the camera is gone"));
}

#[test]
fn variables_and_values() {
    run("variables.gd", &["at: Luny (<script>:1)"]);
}

#[test]
fn crowds() {
    run("crowds.gd", &[]);
    run("hunts.gd", &[]);
}

#[test]
fn input() {
    run("input.gd", &[]);
    run("handled_input.gd", &[]);
}

#[test]
fn scenes() {
    run("scenes.gd", &[]);
}

#[test]
fn scenes_that_a_game_swaps_and_loads() {
    run("swaps.gd", &[]);
    run("assets.gd", &["there is no scene \"Boss\""]);
}

#[test]
fn widgets_and_menus() {
    run("widgets.gd", &["2 nodes are named \"Score\"", "the scene has no node \"Score\""]);
}

#[test]
fn values_in_slots() {
    let expected = ["which cannot be saved", "is damaged: \"", "\"res://gone.tres\" is not in the project"];
    run("slots.gd", &expected);
}

#[test]
fn runaways() {
    run("runaways.gd", &["this loop was cut off", "limit of a chain", "this timer cannot catch up"]);
}

#[test]
fn threads() {
    run(
        "threads.gd",
        &["get_var works only on the main thread", "Luny.set_global works only on the main thread"],
    );
}

#[test]
fn live_edits() {
    run("live_edit.gd", &["misspelt"]);
}

#[test]
fn states_survive_json() {
    run("states.gd", &["load_state: ", "the variable \"tool\" holds a value of type RefCounted"]);
}

#[test]
fn files_as_people_save_them() {
    let expected = [
        "is not saved: it is not UTF-8",
        "the scene \"twin\" could be \"res://a/twin.tscn\" or \"res://b/twin.tscn\"",
        "there is no scene \"BigRok\"; did you mean \"big_rock\"?",
    ];
    run("files.gd", &expected);
}

#[test]
fn lambdas_left_on_the_singleton_do_not_outlive_gdscript() {
    let project = Project::cases("binding");
    let run = project.godot(&["--script", "lambdas.gd"]).verbose().run();
    assert!(run.lines().contains(&"connected"), "{run}");
}
