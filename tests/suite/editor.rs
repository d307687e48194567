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

    // As release 0.1.0 left its editor's unsaved texts.
    let drafts = r#"[session]
files=Array[Dictionary]([{"path": "res://hero.luny"},
{"path": "res://changed.luny", "base": "// first", "text": "// mine"},
{"path": "res://gone/deleted.luny", "base": "", "text": "// kept"},
{"path": "res://draft.luny", "base": "// saved", "text": "// not saved"}])"#;
    project.write(".godot/editor/luny_scripts.cfg", drafts);
    project.write("changed.luny", "// theirs").write("draft.luny", "// saved").write("latin.luny", "");
    drive(&project, &["second_start"], &["changed.luny.unsaved.txt", "deleted.luny.unsaved.txt"]);
}

#[test]
fn scripts_are_attached_dropped_and_connected() {
    drive(&Project::fixture("editor"), &["attaching"], &[]);
}

#[test]
fn a_nodes_exports_are_edited_and_stored() {
    let run = drive(&Project::fixture("editor"), &["exporting", "upgrading"], &[]);
    assert!(!run.stdout.contains("never in the editor"), "{run}");
}

#[test]
fn the_released_demos_scenes_are_saved_whole() {
    let project = crate::upgrade::released_demo();
    project.import();
    let settings = project.read("project.godot");
    let project = project.with_files("tests/godot/editor");
    project.write("project.godot", settings + &project.read("project.godot").replace("config_version=5", ""));
    drive(&project, &["released_demo"], &[]);
}

#[test]
fn warnings_and_completion_follow_the_scenes() {
    let project = Project::fixture("editor");
    // The tests' own GDScript computes names, which could then be any.
    project.write("cases/.gdignore", "").write("stepped/.gdignore", "").write("templates.gd", "");
    drive(&project, &["checking"], &[]);
}

#[test]
fn imports_are_checked_and_follow_moves() {
    drive(&Project::fixture("editor"), &["importing"], &[]);
}

#[test]
fn the_debugger_shows_and_changes_a_running_game() {
    drive(&Project::fixture("editor"), &["debugging"], &["guard.luny:6:"]);
}

#[test]
fn the_debugger_marks_a_script_with_errors() {
    drive(&Project::fixture("editor"), &["broken"], &["broken.luny:1:"]);
}

#[test]
fn a_game_is_rewound_edited_and_played_on() {
    drive(&Project::fixture("editor"), &["rewinding"], &[]);
}

#[test]
fn godots_debugger_stops_steps_and_evaluates() {
    // Godot's list of breakpoints does not free the rows of one that is removed.
    drive(&Project::fixture("editor"), &["stepping"], &["knight.luny:18:", "ObjectDB instances leaked"]);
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
