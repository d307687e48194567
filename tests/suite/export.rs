//! What an export says about scripts.
#![cfg(target_os = "linux")]

use luny_tests::{Profile, Project};

/// One silent sample.
const WAV: &[u8] =
    b"RIFF\x26\0\0\0WAVEfmt \x10\0\0\0\x01\0\x01\0\x44\xac\0\0\x88\x58\x01\0\x02\0\x10\0data\x02\0\0\0\0\0";

#[test]
fn an_export_reports_broken_scripts_and_the_named_files_that_it_leaves_out() {
    let project = Project::fixture("export");
    project.write("bang.wav", WAV);
    let preset = r#"export_filter="scenes"
export_files=PackedStringArray("res://main.tscn", "res://shell.tscn")"#;
    let problems = [
        "gun.luny:1:40: error: res://bullet.tscn is named here, but the export preset leaves it out",
        "gun.luny:2:32: error: res://bang.wav is named here",
        "gun.luny:3:69: error: there is no scene \"Rocket\"",
        "main.tscn[Inner]:1:29: error: res://bullet.tscn is named here",
        "main.tscn[Inner]:2:4: error: ",
        "completed with warnings",
    ];
    project.export(Profile::Release, preset).expecting(&problems).run();
}

#[test]
fn a_web_preset_without_extensions_is_an_error() {
    let project = Project::empty();
    let complains = |is_supported: bool| {
        let preset = "[preset.0]\nname=\"Web\"\nplatform=\"Web\"\nrunnable=true\nexport_filter=\"all_resources\"\n\
            include_filter=\"\"\nexclude_filter=\"\"\n[preset.0.options]\nvariant/extensions_support=";
        project.write("export_presets.cfg", format!("{preset}{is_supported}\n"));
        // A pack needs no template. Godot misses the web's library, which this addon lacks.
        let run = project.editor(&["--export-pack", "Web", "game.pck"]).run_unchecked();
        run.stderr.contains("Luny: turn on Variant > Extensions Support")
    };
    assert_eq!([false, true].map(complains), [true, false]);
}

#[test]
fn the_exported_demo_plays_its_seeded_run_as_the_editor_does() {
    let project = Project::demo();
    project.set("application/run/main_scene", "\"res://survivor/autoplay.tscn\"");
    project.export(Profile::Release, "").run();
    // The first waves only: an unoptimised library is slow with the crowds that follow.
    let frames = ["--quit-after", "900"];
    let in_editor = project.editor(&frames).spawn();
    let exported = project.game(Profile::Release, &frames).run_unchecked();
    let in_editor = in_editor.wait();

    // Debian's release template says this whenever a container is freed, also in a project without Luny.
    let is_godots = |fault: &String| {
        fault.contains("disconnect a nonexistent connection")
            && ["'size_flags_changed'", "'visibility_changed'"].iter().any(|signal| fault.contains(signal))
    };
    assert!(exported.faults(&[] as &[&str], 0).iter().all(is_godots), "{exported}");
    assert!(in_editor.stdout.contains("Level 3"), "{in_editor}");
    assert_eq!(exported.stdout, in_editor.stdout);
}
