//! The GDScript that users get is fully typed.

use luny_tests::Project;

#[test]
fn the_addon_and_the_examples_declare_every_type() {
    let project = Project::demo().with_files("tests/godot/typing");
    project.import();
    project.set("debug/gdscript/warnings/untyped_declaration", "2");
    // Godot 4.5 and 4.6 each have their own way to look into addons.
    project.set("debug/gdscript/warnings/exclude_addons", "false");
    project.set("debug/gdscript/warnings/directory_rules", "{}");
    project.write("addons/luny/untyped.gd", "var planted\n");

    let run = project.godot(&["--script", "load_every_script.gd"]).expecting(&["untyped.gd"]).run();
    assert!(run.lines().contains(&"res://addons/luny/cli.gd"), "{run}");
}
