//! `On.Collision` with each of Godot's physics engines.

use luny_tests::{Project, Run};

const KINDS: [&str; 5] = ["Area", "StaticBody", "AnimatableBody", "RigidBody", "CharacterBody"];

fn in_every_engine(script: &str, check: impl Fn(&str, Run)) {
    let project = Project::fixture("collisions");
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
