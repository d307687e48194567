//! UI, animation, cameras, sound and bodies, on Godot's own nodes.

use luny_tests::Project;

/// Each of `errors` must be reported exactly once.
#[track_caller]
fn check(project: &Project, script: &str, lines: &[&str], errors: &[&str]) {
    let run = project.godot(&["-s", &format!("res://{script}.gd")]).expecting(errors).run();
    assert_eq!(run.lines(), lines, "{run}");
    assert_eq!(run.messages().len(), errors.len(), "{run}");
}

#[test]
fn text_stays_text_and_menus_take_the_focus() {
    let lines = [
        "[b]x[/b] [lb] | [b]x[/b] [lb] | [b]x[/b] [lb]",
        "40.0",
        "15.0",
        "Resume",
        "Music",
        "Music",
        "Resume",
        "pressed",
        "false <Object#null>",
        "123",
    ];
    let errors = [
        r#"2 nodes are named "Lives"; rename them or give a path: "Right/Score/Lives", "./Lives""#,
        r#"the scene has no node "Scor"; did you mean "Score"?"#,
        r#"the Control "Left" has no text"#,
        "a ProgressBar shows a number, not a string",
    ];
    check(&Project::fixture("presentation"), "interface", &lines, &errors);
}

#[test]
fn a_playing_clip_is_not_restarted() {
    let lines = ["started walk", "5", "started jump", "false", "run 2", "run 2"];
    let errors = [r#"Player has no clip "wlak"; did you mean "walk"?"#, "there is no AnimationPlayer"];
    check(&Project::fixture("presentation"), "animation", &lines, &errors);
}

#[test]
fn cameras_follow_without_lag_and_come_to_rest_after_a_shake() {
    let (shake, behind) = ("shook true, rests true", "true (0.0, 5.0, 8.0)");
    let lines = ["true (0.0, 0.0)", shake, "(3.0, 0.0)", behind, behind, shake, "(10.0, 0.0)(20.0, 0.0)"];
    let errors = ["add a Camera2D", "cannot shake by -1", "not a Label"];
    check(&Project::fixture("presentation"), "camera", &lines, &errors);
}

#[test]
fn sounds_outlive_their_host_are_capped_and_leak_nothing() {
    let project = Project::fixture("presentation");
    project.godot(&["-s", "res://make_sounds.gd"]).run();
    let lines = [
        "true true 0",
        "false false",
        "true",
        "after its host: 1",
        "every frame: 5",
        "stopped: 1",
        "many: 32",
        "the tune was among them: 31",
    ];
    let errors = [r#"no sound "shto"; did you mean "shot"?"#, r#"did you mean "Alarm"?"#];
    check(project.import(), "audio", &lines, &errors);
}

#[test]
fn bodies_move_and_a_character_slides_once_a_step() {
    let lines = [
        "(30.0, 10.0)",
        "[true, false, Wall]",
        "[true, true, null]",
        "true",
        "true",
        "(-30.0, 560.0)",
        "(0.0, 0.0, -3.0)",
        "[true, Ground]",
        "(0, 10, 0)",
        "true",
    ];
    let errors =
        [r#"RigidBody3D, not the Area2D "Ghost""#, r#"CharacterBody3D, not the RigidBody2D "Crate""#];
    check(&Project::fixture("presentation"), "physics", &lines, &errors);
}

#[test]
fn the_engines_own_values_constants_and_colours_are_reached() {
    let lines = ["2 b 2", "a", "b", "3 gold false", "true true", "2", "980", "[]"];
    check(&Project::fixture("presentation"), "engine_values", &lines, &[]);
}

#[test]
fn any_handler_may_spawn_disable_destroy_and_change_scene() {
    check(&Project::fixture("presentation"), "disruption", &["90 of 90", "quits"], &[]);
}

#[test]
fn a_script_ends_the_game() {
    check(&Project::fixture("presentation"), "quit", &["frame", "quits"], &[]);
}

#[test]
fn a_scene_is_found_by_the_end_of_its_path_or_reported_as_ambiguous() {
    let lines =
        ["res://big_rock.tscn", "res://cave/bat.tscn", "res://forest/bat.tscn", "res://big_rock.tscn"];
    let errors = [r#"could be "res://cave/bat.tscn" or "res://forest/bat.tscn""#];
    check(&Project::fixture("presentation"), "scene_names", &lines, &errors);
}
