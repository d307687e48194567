//! Saved games beside other uses of slots, and beside the scripts' own resources and first values.

use luny_tests::{Project, Run};

/// Plays `source` as the script of the main scene's root, which has the properties in `more`.
fn play(project: &Project, source: &str, more: &str, messages: &[&str]) -> Run {
    let head = "[gd_scene format=3]\n[ext_resource type=\"Script\" path=\"res://level.luny\" id=\"1\"]";
    let (resources, properties) = more.split_once("\n\n").unwrap_or_default();
    let root = "[node name=\"Level\" type=\"Node2D\"]\nscript = ExtResource(\"1\")";
    project
        .write("level.luny", source)
        .write("level.tscn", format!("{head}\n{resources}\n{root}\n{properties}\n"));
    project.godot(&["res://level.tscn", "--quit-after", "12"]).expecting(messages).run()
}

/// Loads the slot `run` from a title scene, in a new process.
fn resume(project: &Project, then: &str, messages: &[&str]) -> Run {
    let title = "[gd_scene format=3]\n[ext_resource type=\"Script\" path=\"res://title.luny\" id=\"1\"]\n\
        [node name=\"Title\" type=\"Node\"]\nscript = ExtResource(\"1\")\n";
    project
        .write("title.tscn", title)
        .write("title.luny", format!("On.Ready {{ Save.ReadGame(\"run\"); {then} }}"));
    project.godot(&["res://title.tscn", "--quit-after", "12"]).expecting(messages).run()
}

#[test]
fn the_uses_of_one_slot_in_a_frame_count_in_their_order() {
    let project = Project::empty();
    let source = r#"On.Ready {
        Save.WriteGame("run"); Save.WriteGame("gone"); Save.WriteGame("globals")
        print(Save.Exists("gone"), Save.Slots)
        Save.Delete("gone"); Save.Write("globals")
    }
    Timer("later").In(3).Frames() { Save.Read("globals"); print(Save.Slots) }
    When.Game.Loads { print("loaded") }"#;
    let run = play(&project, source, "", &[]);
    assert_eq!(run.lines(), ["true[globals, gone, run]", "[globals, run]"]);
    assert_eq!(resume(&project, "Save.Delete(\"run\")", &[]).lines(), ["loaded", "[globals]"]);
}

#[test]
fn a_change_of_scene_does_not_wait_for_a_save_that_was_deleted() {
    let project = Project::empty();
    let source = r#"GVar["visits"] += 1
    On.Ready {
        print(GVar["visits"])
        if GVar["visits"] == 1 { Save.WriteGame("run"); Scene.Load("res://level.tscn"); Save.Delete("run") }
    }"#;
    assert_eq!(play(&project, source, "", &[]).lines(), ["1", "2"]);
}

#[test]
fn a_load_in_a_new_process_reads_the_settings_that_the_saved_run_had_read() {
    let project = Project::empty();
    let source = r#"var volume = GVar.Define("volume", 1).Saved("settings")
    var language = GVar.Define("language", "en").Saved("settings")
    Save.Read("settings")
    On.Ready { Save.WriteGame("run") }
    Timer("later").In(3).Frames() { if volume == 1 { volume = 0.5; language = "de"; Save.Write("settings") } }
    When.Game.Loads { print(volume, language); volume = 0.25; Save.Write("settings") }"#;
    play(&project, source, "", &[]);
    assert_eq!(resume(&project, "", &[]).lines(), ["0.5de"]);
    assert_eq!(resume(&project, "", &[]).lines(), ["0.25de"]);
    // What this run has set since it read the slot stays.
    assert_eq!(resume(&project, "Save.Read(\"settings\"); GVar[\"volume\"] = 2", &[]).lines(), ["2de"]);
}

#[test]
fn a_variable_whose_first_value_has_another_kind_now_starts_from_that() {
    let project = Project::empty();
    play(
        &project,
        "let bag = 0; let hp = 1; let pet = 0\nOn.Ready { bag = 4; hp = 7; pet = [1]; Save.WriteGame(\"run\") }",
        "",
        &[],
    );
    project.write(
        "level.luny",
        "let bag = []; let hp = 2; let pet = []\nWhen.Game.Loads { print([bag, hp, pet]) }",
    );
    let run = resume(&project, "", &["the variable \"bag\", which has another kind of first value"]);
    assert_eq!(run.lines(), ["[[], 7, [1]]"]);

    project.write("level.luny", "let bag = ");
    let run = resume(&project, "", &["level.luny:1:", "the state of res://level.luny, which has errors"]);
    assert!(!run.stderr.contains("no longer has"), "{run}");
}

#[test]
fn a_changed_resource_that_is_local_to_its_scene_comes_back_in_an_export() {
    let project = Project::empty();
    let source = r#"var look = Var.Export("look", Resource)
    var plain = Var.Export("plain", Resource)
    On.Ready { look.font_size += 20; Save.WriteGame("run") }
    When.Game.Loads { print(look.font_size, " ", plain.font_size, " ", look == plain) }"#;
    let settings = |id, size| {
        format!(
            "[sub_resource type=\"LabelSettings\" id=\"{id}\"]\nresource_local_to_scene = true\nfont_size = {size}"
        )
    };
    let more = [
        &[settings("a", 1), settings("b", 2), settings("c", 3), settings("d", 4)].join("\n"),
        "\nlook = SubResource(\"a\")\nplain = SubResource(\"b\")",
        "[node name=\"Child\" type=\"LunyBehaviour\" parent=\".\"]\nluny_script = ExtResource(\"1\")",
        "vars/look = SubResource(\"c\")\nvars/plain = SubResource(\"d\")",
    ];
    play(&project, source, &more.join("\n"), &[]);
    let run = resume(&project, "", &[]);
    let mut lines = run.lines();
    lines.sort_unstable();
    assert_eq!(lines, ["21 2 false", "23 4 false"]);
}

#[test]
fn a_task_whose_local_is_nested_too_deep_is_left_out_and_the_rest_loads() {
    let project = Project::empty();
    let source = r#"let hp = 1
    Coroutine("dig").Run {
        let deep = []
        for i in 125 { deep = [deep] }
        hp += 1; Save.WriteGame("run")
        Wait(9).Seconds(); print(deep)
    }
    When.Game.Loads { print(hp) }"#;
    let run = play(&project, source, "", &["nested too deep"]);
    assert_eq!(run.messages().len(), 1, "{run}");
    assert_eq!(resume(&project, "", &["nested too deep"]).lines(), ["2"]);
}
