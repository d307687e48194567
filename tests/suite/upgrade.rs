//! The demo's scenes and scripts as release 0.1.0 had them. They are never written again.

use luny_tests::Project;

/// The files take the place of today's, whose pictures and sounds they use.
pub fn released_demo() -> Project {
    Project::demo().with_files("tests/godot/released_demo")
}

#[test]
fn the_released_demo_passes_the_check_and_its_own_test() {
    let project = released_demo();
    let command =
        |words: &[&str]| project.godot(&[&["-s", "addons/luny/cli.gd", "--"], words].concat()).run();
    project.import();
    let check = command(&["check"]);
    assert!(check.stdout.contains(" 0 errors, 0 warnings"), "{check}");
    let test = command(&["test", "survivor"]);
    assert!(test.stdout.contains("ok   survivor/test_survivor"), "{test}");
}
