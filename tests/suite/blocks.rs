//! The mouse, navigation and exports, where they need more of Godot than a scenario has.

use luny_tests::Project;

const HIDDEN: [&str; 1] = ["the Button \"Buy\" is hidden, so it cannot be clicked"];

#[test]
fn the_pointer_is_right_in_any_viewport() {
    let project = Project::fixture("blocks");
    assert_eq!(project.godot(&["-s", "mouse.gd"]).expecting(&HIDDEN).run().lines(), ["done"]);
}

#[test]
#[cfg(target_os = "linux")]
fn and_so_it_is_in_a_window() {
    let (project, display) = (Project::fixture("blocks"), luny_tests::Display::start());
    let run = project.godot(&["-s", "mouse.gd"]).on(&display).expecting(&HIDDEN).run();
    assert_eq!(run.lines(), ["done"]);
}

#[test]
fn walkers_find_their_way_in_2d_and_3d() {
    assert_eq!(Project::fixture("blocks").godot(&["-s", "navigation.gd"]).run().lines(), ["done"]);
}

#[test]
fn bodies_get_round_the_corners_that_their_paths_touch() {
    assert_eq!(Project::fixture("blocks").godot(&["-s", "walls.gd"]).run().lines(), ["done"]);
}

#[test]
fn exports_have_their_types_in_both_ways_of_attaching() {
    assert_eq!(Project::fixture("blocks").import().godot(&["-s", "exports.gd"]).run().lines(), ["done"]);
}
