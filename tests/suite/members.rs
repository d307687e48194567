//! A script's way to Godot's objects: members, children, groups and collections, each compared with GDScript's.

use luny_tests::Project;

#[track_caller]
fn run(script: &str, expected_messages: &[&str]) {
    Project::cases("members").run_cases(script, expected_messages);
}

#[test]
fn properties_and_methods() {
    run("members.gd", &["at: Luny (<script>:1)"]);
}

#[test]
fn children_and_paths_equal_a_fresh_search() {
    run("children.gd", &["there is no child", "there is no node at"]);
}

#[test]
fn group_queries_equal_a_plain_scan() {
    run("groups.gd", &[]);
}

#[test]
fn what_is_kept_equals_a_fresh_look_up() {
    run("kept.gd", &["has no signal \"rang\"", "must be a Color", "must be an int", "at: Luny (<script>:1)"]);
}

#[test]
fn collections() {
    run("collections.gd", &["more than 128 deep"]);
}

/// Many of the calls are mistakes, which both Godot and Luny must report.
#[test]
fn lists_and_maps_behave_as_godots_own() {
    let project = Project::cases("members");
    let run = project.godot(&["--script", "lists.gd"]).run_unchecked();
    let told = run.lines().into_iter().filter(|line| line.starts_with("differs") || line.ends_with(" ran"));
    assert_eq!(told.collect::<Vec<_>>(), [project.all_ran("lists.gd")]);
    assert!(!run.stderr.contains("panic") && !run.stderr.contains("SCRIPT ERROR"), "{run}");
}

#[test]
#[cfg(target_os = "linux")]
fn no_call_crashes_a_release_export() {
    use luny_tests::Profile;

    let project = Project::fixture("hazards");
    project.set("application/run/main_scene", "\"res://main.tscn\"");
    project.export(Profile::Release, "").run();
    let run = project.game(Profile::Release, &[]).expecting(&["at: Luny (<script>:2)"]).run();
    assert_eq!(run.lines(), ["132 of 132 as expected"]);
}
