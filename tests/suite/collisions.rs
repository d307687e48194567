//! Collisions, motion and cameras with each of Godot's physics engines.

use luny_tests::{Project, Run};

const KINDS: [&str; 5] = ["Area", "StaticBody", "AnimatableBody", "RigidBody", "CharacterBody"];

fn in_every_engine(script: &str, check: impl Fn(&str, Run)) {
    in_every_engine_of(&Project::fixture("collisions"), script, check);
}

fn in_every_engine_of(project: &Project, script: &str, check: impl Fn(&str, Run)) {
    check("2D", project.godot(&["-s", script]).run());
    for engine in ["GodotPhysics3D", "Jolt Physics"] {
        project.set("physics/3d/physics_engine", &format!("\"{engine}\""));
        check(engine, project.godot(&["-s", script, "--", "3d"]).run());
    }
}

#[test]
fn every_kind_hears_every_kind_once_whichever_moved() {
    let line = |moving, standing| {
        let has_normals = moving != "Area" && standing != "Area";
        let (left, right) = if has_normals { ("-1,0", "1,0") } else { ("none", "none") };
        format!("{moving} into {standing}: begins ends {left}, begins ends {right}")
    };
    let expected = KINDS.map(|moving| KINDS.map(|standing| line(moving, standing))).concat();
    in_every_engine("res://pairs.gd", |engine, run| assert_eq!(run.lines(), expected, "in {engine}"));
}

#[test]
fn terrain_masks_crowds_and_brief_touches() {
    let expected = [
        "terrain: begins 0,-1",
        "mask: begins ends",
        "layer: begins ends",
        "monitoring: begins ends",
        "monitorable: begins ends",
        "own shape: begins ends",
        "other shape: begins ends",
        "freed: begins ends",
        "crowd: 300",
        "chase: begins -1,0, begins 1,0",
        "bounces: 8",
        "near the end of a long wall: nothing",
        "concave: begins 0,1",
    ];
    in_every_engine("res://cases.gd", |engine, run| assert_eq!(run.lines(), expected, "in {engine}"));
}

/// Runs the `test_` methods of a script, which report what fails as errors.
fn check(project: &Project, script: &str) {
    let count = project.all_ran(script);
    in_every_engine_of(project, script, |engine, run| assert_eq!(run.lines(), [&count], "in {engine}"));
}

fn threaded() -> Project {
    let project = Project::fixture("collisions");
    project.set("physics/2d/run_on_separate_thread", "true").set("physics/3d/run_on_separate_thread", "true");
    project
}

#[test]
fn what_passes_through_is_not_heard_and_nothing_else_is_missed() {
    check(&Project::fixture("collisions"), "passing.gd");
}

#[test]
fn random_scenes_agree_with_godots_signals_and_slide_collisions() {
    check(&Project::fixture("collisions"), "random.gd");
}

#[test]
fn physics_sees_what_a_script_writes() {
    check(&Project::fixture("collisions"), "placing.gd");
}

#[test]
fn disabled_terrain_is_not_solid() {
    check(&Project::fixture("collisions"), "terrain.gd");
}

#[test]
fn slides_impulses_and_rays_work_beside_godots_own() {
    check(&Project::fixture("collisions"), "motion.gd");
}

#[test]
fn motion_and_collisions_work_with_physics_on_its_own_thread() {
    let project = threaded();
    for script in ["motion.gd", "passing.gd"] {
        check(&project, script);
    }
}

#[test]
fn a_ray_before_the_first_step_of_a_physics_thread_gives_one_error() {
    let project = threaded();
    let run = project.godot(&["-s", "early_ray.gd"]).expecting(&["only after the first physics step"]).run();
    assert_eq!(run.messages().len(), 1, "{run}");
}

#[test]
fn interpolation_draws_motion_evenly_and_a_followed_node_still() {
    check(&Project::fixture("collisions"), "interpolation.gd");
}
