//! What differs between platforms and builds of Godot. `cargo xtask platforms` runs these on each device too.

use luny_tests::Project;

#[test]
fn a_touch_is_a_click_and_a_drag_moves_the_mouse() {
    let run = Project::fixture("devices").godot(&["-s", "touch.gd"]).run();
    assert_eq!(run.lines(), ["down (20, 30) Target", "moved (15, 5) to (35, 35)", "up (35, 35)"]);
}

#[test]
#[ignore = "needs a template with modules left out, which `cargo xtask platforms` builds"]
fn a_class_that_the_template_lacks_is_an_error_only_where_it_is_used() {
    let project = Project::fixture("devices");
    let errors = ["trimmed.luny:3:", "trimmed.luny:4:"];
    let run = project.godot(&["-s", "trimmed.gd"]).expecting(&errors).run();
    assert_eq!(run.lines(), ["has CSG: false", "before", "is a box: false", "after"]);
    assert!(run.messages()[0].contains("CSGBox3D") && run.messages()[1].contains("set_use_xr"), "{run}");
}
