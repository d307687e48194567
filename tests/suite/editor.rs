//! The editor tools, driven in the real editor by the cases in `tests/godot/editor/cases`.

use luny_tests::{Project, Run};

/// Starts the editor, runs every `test_` function of those cases, and quits.
#[track_caller]
fn drive(project: &Project, cases: &[&str], messages: &[&str]) -> Run {
    let editor = project.godot(&["--editor"]).real_time().env("LUNY_CASE", &cases.join(","));
    let run = editor.expecting(messages).run();
    let sources = cases.iter().map(|case| project.read(&format!("cases/{case}.gd")));
    let written: usize = sources.map(|source| source.matches("\nfunc test_").count()).sum();
    assert_eq!(run.stdout.matches("ran test_").count(), written, "{run}");
    run
}

#[test]
fn scripts_are_created_tuned_written_and_saved() {
    let project = Project::fixture("editor");
    let run = drive(&project, &["tuning", "writing"], &["latin.luny\" is not saved: it is not UTF-8"]);
    assert!(!run.stdout.contains("never in the editor"), "{run}");
    assert_eq!(run.messages().len(), 1, "a discarded edit was saved with a scene\n{run}");
    drive(&project, &["second_start"], &[]);
}

#[test]
fn the_debugger_shows_and_changes_a_running_game() {
    drive(&Project::fixture("editor"), &["debugging"], &["guard.luny:6:"]);
}

#[test]
fn every_template_does_what_its_title_says() {
    let run = Project::fixture("editor").godot(&["--script", "templates.gd"]).run();
    let deeds: Vec<_> = run.lines().into_iter().filter(|line| line.contains("Spawner")).collect();
    assert_eq!(
        deeds,
        [
            "Node: Spawner spawns, Empty rests",
            "Sprite2D: Top-down mover moves, Spawner spawns, Empty rests",
            "Control: Top-down mover moves, Spawner spawns, Empty rests",
            "RigidBody2D: Top-down mover moves, Spawner spawns, Empty rests",
            "CharacterBody2D: Top-down mover moves, Platformer moves and jumps, Spawner spawns, Empty rests",
            "Node3D: Top-down mover moves, Spawner spawns, Empty rests",
            "CharacterBody3D: Top-down mover moves, Platformer moves and jumps, Spawner spawns, Empty rests",
        ]
    );
}

#[test]
#[cfg(target_os = "linux")]
fn an_export_leaves_the_editors_files_out() {
    let project = Project::empty();
    project.write("kept.luny", "On.Ready()");
    let run = project.export(luny_tests::Profile::Release, "").run();
    let stored = |file: &str| run.stdout.contains(&format!("Storing File: res://{file}"));
    assert!(stored("kept.luny") && !stored("addons/luny/editor/"), "{run}");
}
