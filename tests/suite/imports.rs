//! Imports in a project: live edits, the commands and exports.

use luny_tests::Project;

#[test]
fn an_edit_of_an_import_reaches_every_importer() {
    let messages = ["res://lib/base.luny:2:", "cannot import \"res://lib/late.luny\": there is no such file"];
    Project::cases("imports").run_cases("edits.gd", &messages);
}

#[test]
fn check_names_a_mistake_in_an_import_once() {
    let project = Project::fixture("imports");
    project.write(
        "lib/base.luny",
        "func base() { return 1 }\nfunc broken() { return load(\"res://sky.tress\") }",
    );
    let run = project.godot(&["--script", "addons/luny/cli.gd", "--", "check"]).exit_code(1).run();
    let mistake = "lib/base.luny:2:29: error: there is no resource \"res://sky.tress\"; did you mean \"res://sky.tres\"? [unknown-resource]";
    assert_eq!(run.lines()[1..], [mistake, "3 scripts, 1 error, 0 warnings"]);
}

#[test]
#[cfg(target_os = "linux")]
fn an_export_of_one_scene_has_what_its_scripts_import_and_load() {
    use luny_tests::Profile;

    let project = Project::cases("imports");
    project.write("unused.luny", "func unused() { return 1 }");
    project.set("application/run/main_scene", "\"res://main.tscn\"");
    let preset = "export_filter=\"scenes\"\nexport_files=PackedStringArray(\"res://main.tscn\")";
    let export = project.export(Profile::Release, preset).run();
    assert!(
        export.stdout.contains("res://lib/base.luny")
            && !export.stdout.contains("Storing File: res://unused"),
        "{export}"
    );
    assert_eq!(project.game(Profile::Release, &["--quit-after", "3"]).run().lines(), ["11 Sky"]);
}
