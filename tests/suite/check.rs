//! The check of a whole project in real Godot. `luny-scenes` tests each warning without it.

use std::fs;

use luny_tests::{Project, root};

use crate::cli::{cli, imported};

/// One of the projects of `luny-scenes`, and the place and text of each warning that it marks.
fn marked(name: &str) -> (Project, Vec<(String, String)>) {
    let text = fs::read_to_string(root().join("rust/luny-scenes/tests/projects").join(name)).unwrap();
    let (project, mut marks) = (imported(Project::empty()), Vec::new());
    for (path, text) in text.split("=== ").skip(1).filter_map(|file| file.split_once('\n')) {
        if path == "project.godot" {
            for (key, value) in text.lines().filter_map(|line| line.split_once('=')) {
                project.set(
                    &format!("{}/{key}", if key.contains('/') { "application" } else { "autoload" }),
                    value,
                );
            }
            continue;
        }
        project.write(path, text);
        for (line, number) in text.lines().zip(1..) {
            let mark = line.split_once("//~ ").or(line.split_once(";~ "));
            marks.extend(mark.map(|(_, mark)| (format!("{path}:{number}:"), mark.to_owned())));
        }
    }
    (project, marks)
}

#[test]
fn every_kind_of_slip_is_a_warning_that_fails_only_a_strict_check() {
    let (project, marks) = marked("slips.txt");
    let run = cli(&project, &["check"]).run();
    for (place, mark) in &marks {
        let parts: Vec<&str> = mark.splitn(2, ": ").collect();
        let is_it = |line: &&str| line.starts_with(place) && parts.iter().all(|part| line.contains(part));
        assert!(run.lines().iter().any(is_it), "{place} {mark}\n{run}");
    }
    assert_eq!(
        run.lines().last().unwrap(),
        &format!("6 scripts, 0 errors, {} warnings", marks.len()),
        "{run}"
    );
    assert_eq!(cli(&project, &["check", "--strict"]).exit_code(1).run().stdout, run.stdout);
}

#[test]
fn a_binary_scene_is_checked_like_its_text() {
    let (project, _) = marked("slips.txt");
    let of_script = |report: String| -> Vec<String> {
        report.lines().filter(|line| line.starts_with("hero.luny")).map(str::to_owned).collect()
    };
    let as_text = of_script(cli(&project, &["check"]).run().stdout);
    let convert = "extends SceneTree\nfunc _initialize():\n\tResourceSaver.save(load('hero.tscn'), 'hero.scn')\n\tquit()";
    project.write(".convert.gd", convert).godot(&["-s", ".convert.gd"]).run();
    fs::remove_file(project.path("hero.tscn")).unwrap();
    project.write("level.tscn", project.read("level.tscn").replace("hero.tscn", "hero.scn"));
    let run = cli(&project, &["check"]).run();
    assert!(run.stdout.contains("hero.scn:1:1: warning: \"Hero\" sets \"sped\""), "{run}");
    assert_eq!(of_script(run.stdout), as_text);
}

#[test]
fn a_damaged_scene_is_skipped_and_no_scene_runs() {
    let project = imported(Project::empty());
    let node = |script: &str, rest: &str| {
        format!(
            "[gd_scene format=3]\n[ext_resource type=\"Script\" path=\"res://{script}\" id=\"1\"]\n\
             [node name=\"Stage\" type=\"Node\"]\nscript = ExtResource(\"1\")\n{rest}"
        )
    };
    project.write(
        "loud.gd",
        "extends Node\nstatic func _static_init(): print('ran')\nfunc _init(): print('ran')",
    );
    project.write("test_loud.tscn", node("loud.gd", ""));
    project.write("a.luny", "On.Ready { $Lost.Hide(); $Typo.Hide() }\nTest(\"t\").Run(Wait(1).Frames())");
    project.write("test_a.tscn", node("a.luny", ""));
    project.write("cut.tscn", node("a.luny", "[node name=\"Lost\" parent=\".\" type=\"No"));
    project.write("gone.tscn", node("gone.luny", ""));
    let run = cli(&project, &["check"]).run_unchecked();
    let expected = [
        "cut.tscn:5:1: error: Godot cannot load this file: this string has no closing quote [damaged-file]",
        "gone.tscn:2:1: error: Godot cannot load this file: there is no file res://gone.luny [damaged-file]",
        "a.luny:1:26: warning: no scene that uses this script has a node at \"Typo\" [unknown-node]",
        "1 script, 2 errors, 1 warning",
    ];
    assert_eq!((run.lines(), run.exit_code), (expected.to_vec(), Some(1)), "{run}");
}

#[test]
fn the_data_folder_need_not_be_hidden() {
    let project = Project::empty();
    fs::remove_dir_all(project.path(".godot")).unwrap();
    project
        .set("application/config/use_hidden_project_data_directory", "false")
        .write("a.luny", "On.Ready()");
    let summary = "1 script, 0 errors, 0 warnings";
    assert_eq!(cli(&project, &["check"]).run().lines(), ["Importing the project", summary]);
    assert_eq!(cli(&project, &["check"]).run().lines(), [summary]);
    assert!(!project.path(".godot").exists());
}

#[test]
fn a_line_that_turns_a_warning_off_gets_a_note_that_fails_nothing() {
    let project = Project::fixture("imports");
    project.write("relay.gd", "extends Node\nfunc relay(event):\n\tLuny.broadcast(event)\n");
    let run = cli(&project, &["check", "--strict"]).run();
    let note = "relay.gd:3:1: note: this may send any event, which can hide unsent-event warnings";
    assert!(run.lines().contains(&note), "{run}");
}
