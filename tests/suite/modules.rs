//! Modules written in GDScript.

use luny_tests::{Profile, Project};

const LIFE: [&str; 15] = [
    "Saves initialize",
    "Cloud initialize",
    "Saves start",
    "Cloud sees [true, <Object#null>]",
    "Saves enable",
    "Cloud enable",
    "scene enters with Saves Enabled",
    "Saves disable",
    "Saves enable",
    r#"["hero"][2, 2][3, 3]"#,
    "destroyed",
    "Cloud disable",
    "Saves disable",
    "Cloud shutdown",
    "Saves shutdown",
];

fn project() -> Project {
    let project = Project::fixture("modules");
    project.set("application/run/main_scene", "\"res://main.tscn\"");
    project
}

#[test]
fn modules_are_found_ordered_switched_and_shut_down_also_in_an_export() {
    let project = project();
    project.export(Profile::Release, "").run();
    assert_eq!(project.godot(&[]).run().lines(), LIFE);
    assert_eq!(project.game(Profile::Release, &[]).run().lines(), LIFE);
}

#[test]
fn a_faulty_module_gives_one_message_and_leaves_nothing_half_started() {
    let project = project();
    let write =
        |body: &str| project.write("faulty.gd", format!("class_name Faulty\nextends LunyModule\n{body}\n"));
    write("").import();
    let info = |entries: &str| format!("func _get_info():\n\treturn {{{entries}}}");
    let need = |entries: &str| info(&format!("'dependencies': [{entries}]"));
    for (body, message) in [
        (info("'prioity': 1"), "unknown key \"prioity\"; did you mean \"priority\"?"),
        (info("'id': 5"), "\"id\" must be a String, not int"),
        (info("'id': ''"), "\"id\" is empty"),
        (info("'version': '1.0'"), "\"version\" must be like \"1.2.0\", not \"1.0\""),
        (info("'id': 'Saves'"), "the modules \"Faulty\" and \"Saves\" have the same id"),
        (need("'Saves'"), "a dependency must be a Dictionary, not String"),
        (need("{'id': 'Saves', 'kind': 'firm'}"), "has the kind \"firm\""),
        (need("{'id': 'Gone'}"), "module \"Faulty\" 1.0.0 needs \"Gone\", which is missing"),
        (need("{'id': 'Savs'}"), "which is missing (did you mean \"Saves\"?)"),
        (need("{'id': 'Saves', 'min_version': '2.0.0'}"), "2.0.0 or newer, which is only version 1.0.0"),
        (need("{'id': 'Faulty'}"), "cycle: \"Faulty\" -> \"Faulty\""),
        ("func _init(_needed):\n\tpass".to_owned(), "its _init must need no arguments"),
    ] {
        write(&body);
        let run = project.godot(&[]).expecting(&[message]).run();
        assert_eq!((run.lines().len(), run.messages().len()), (1, 1), "only the scene prints\n{run}");
        assert!(run.stderr.contains("Faulty") && run.stderr.contains("runs on without Luny"), "{run}");
    }

    write(&format!("{}\nfunc _start():\n\treturn ERR_BUSY", need("{'id': 'Cloud'}")));
    let run = project
        .godot(&[])
        .expecting(&["\"Faulty\" failed in start: _start() returned error 44 (Busy)"])
        .run();
    assert_eq!(run.lines()[4..], ["Cloud shutdown", "Saves shutdown", "scene enters with Saves Shutdown"]);

    for (body, messages) in [
        (
            "var none = null\n\tnone.open()",
            &["_initialize() hit a script error at res://faulty.gd:5", "'open'"][..],
        ),
        ("await Luny.late_update", &["cannot `await`"]),
    ] {
        write(&format!("func _initialize() -> Error:\n\t{body}\n\treturn OK"));
        let run = project.godot(&[]).expecting(messages).run();
        assert!(run.stderr.contains("runs on without Luny") && !run.stdout.contains("Saves start"), "{run}");
    }
}
