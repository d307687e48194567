//! Save slots on a real disk.

use std::fs;
use std::path::PathBuf;
use std::thread::sleep;
use std::time::Duration;

use luny_tests::{Launch, Project};
use serde_json::{Value as Json, json};

const FRESH: &str = "0 nobody [] 0";
const SAVED: &str = "1200 Zoë \"the bold\" [true, 0.33333333333333, (1, 2.5), (0, 1, 0), (1, 0, 0, 1), \
    [X: (1.0, 0.0), Y: (0.0, 1.0), O: (0.0, 0.0)]] 0";

fn game<'a>(project: &'a Project, events: &[&str]) -> Launch<'a> {
    project.godot(&[&["-s", "res://main.gd", "--"], events].concat())
}

/// The folder `user://saves`, which each system keeps in another place.
fn saves(project: &Project) -> PathBuf {
    let run = game(project, &["write=first", "folder"]).run();
    let folder = project.on_host(run.lines()[0]);
    fs::remove_file(folder.join("first.json")).unwrap();
    folder
}

fn parse(text: &str) -> Json {
    serde_json::from_str(text).unwrap()
}

#[test]
fn a_slot_is_written_as_the_sample_and_read_in_the_next_run() {
    let project = Project::fixture("saves");
    let (folder, sample) = (saves(&project), project.read("sample.json"));
    let run = game(&project, &["read=Spiel 1.ä", "play", "write=Spiel 1.ä"]).run();
    assert_eq!(run.lines(), [format!("false {FRESH}")]);
    assert_eq!(parse(&fs::read_to_string(folder.join("Spiel 1.ä.json")).unwrap()), parse(&sample));

    fs::write(folder.join("edited.json"), format!("\u{feff}{}", sample.replace('\n', "\r\n"))).unwrap();
    for slot in ["read=Spiel 1.ä", "read=edited"] {
        assert_eq!(game(&project, &[slot]).run().lines(), [format!("true {SAVED}")]);
    }
}

#[test]
fn a_damaged_or_newer_slot_is_reported_and_changes_nothing_and_a_write_keeps_it() {
    let project = Project::fixture("saves");
    let folder = saves(&project);
    let slot = |version: Json, last: Json| {
        json!({"format": "luny.slot", "version": version, "globals": {"best": 9, "things": last}})
            .to_string()
            .into_bytes()
    };
    let cases = [
        (Vec::new(), "is damaged: EOF"),
        (project.read("sample.json").as_bytes()[..60].to_vec(), "is damaged: EOF"),
        (vec![0xff, 0xfe, 0], "cannot read user://saves/2.json"),
        (b"[1]".to_vec(), "its \"format\" is not"),
        ("[".repeat(100_000).into_bytes(), "recursion limit"),
        (slot(json!(2), json!(1)), "newer format version 2"),
        (slot(json!("1"), json!(1)), "no \"version\""),
        (slot(json!(1), json!({"vector2": [1]})), "does not have 2 numbers"),
    ];
    for (index, (bytes, _)) in cases.iter().enumerate() {
        fs::write(folder.join(format!("{index}.json")), bytes).unwrap();
    }
    let events: Vec<String> = (0..cases.len()).map(|index| format!("read={index}")).collect();
    let events: Vec<&str> = events.iter().map(String::as_str).collect();
    let run = game(&project, &events).expecting(&cases.each_ref().map(|case| case.1)).run();
    assert_eq!(run.lines(), vec![format!("true {FRESH}"); cases.len()]);
    assert_eq!(run.messages().len(), cases.len(), "{run}");

    // The second write of each finds a sound slot, and keeps nothing.
    let writes: Vec<String> = (0..2 * cases.len()).map(|index| format!("write={}", index / 2)).collect();
    let writes: Vec<&str> = writes.iter().map(String::as_str).collect();
    for copy in 1..=2 {
        let run = game(&project, &writes).expecting(&["; it is kept as user://saves/"]).run();
        assert_eq!(run.messages().len(), cases.len(), "{run}");
        for (index, (bytes, _)) in cases.iter().enumerate() {
            let slot = folder.join(format!("{index}.json"));
            assert_eq!(&fs::read(folder.join(format!("{index}.json.{copy}.bak"))).unwrap(), bytes);
            assert_eq!(parse(&fs::read_to_string(&slot).unwrap())["globals"]["hero"], "nobody");
            fs::write(slot, bytes).unwrap();
        }
    }
}

#[test]
fn a_node_is_saved_by_its_path_when_the_game_quits() {
    let project = Project::fixture("saves");
    let slot = saves(&project).join("last.json");
    game(&project, &["save at quit"]).run();
    assert_eq!(
        parse(&fs::read_to_string(slot).unwrap())["globals"]["things"],
        json!([{"node": "/root/Host"}])
    );
}

#[test]
fn a_slot_creates_no_object_and_loads_no_script() {
    // In Godot's binary form: a Node with the script res://trap.gd, and an array typed with that script.
    const NODE: &str = "GAAAAAQAAABOb2RlAQAAAAYAAABzY3JpcHQAAAQAAAANAAAAcmVzOi8vdHJhcC5nZAAAAA==";
    const ARRAY: &str = "HAADAA0AAAByZXM6Ly90cmFwLmdkAAAAAQAAAAAAAAA=";
    let project = Project::fixture("saves");
    let folder = saves(&project);
    project.write("trap.gd", "extends Node\nstatic func _static_init(): print('code ran')\n");
    for (slot, encoded) in [("node", NODE), ("array", ARRAY)] {
        let contents =
            json!({"format": "luny.slot", "version": 1, "globals": {"things": {"engine": encoded}}});
        fs::write(folder.join(format!("{slot}.json")), contents.to_string()).unwrap();
    }
    let run = game(&project, &["read=node", "read=array"]).run_unchecked();
    assert_eq!(run.lines(), [format!("true {FRESH}"), "true 0 nobody [<null>] 0".to_owned()], "{run}");
    assert!(run.stderr.contains("slot \"node\" is damaged") && !run.stderr.contains("leaked"), "{run}");
}

#[test]
fn a_name_cannot_leave_the_folder() {
    let project = Project::fixture("saves");
    let folder = saves(&project);
    let names = [
        "../out",
        "..",
        "a/b",
        "a\\b",
        "user://out",
        "C:out",
        ".hidden",
        "",
        "NUL",
        "com1.x",
        &"x".repeat(101),
    ];
    let events = names.map(|name| format!("write={name}"));
    let run =
        game(&project, &events.each_ref().map(String::as_str)).expecting(&["cannot name a save slot"]).run();
    assert_eq!(run.messages().len(), names.len(), "{run}");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
    assert!(!folder.join("../out.json").exists());
}

#[test]
fn a_write_that_fails_is_reported_and_leaves_nothing_behind() {
    let project = Project::fixture("saves");
    let folder = saves(&project);
    fs::create_dir(folder.join("taken.json")).unwrap();
    game(&project, &["write=taken"]).expecting(&["cannot write user://saves/taken.json"]).run();
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

/// The disk is at every moment what a kill would leave, so the slot is also read while it is written.
#[test]
fn a_kill_during_a_write_leaves_a_whole_slot() {
    let project = Project::fixture("saves");
    let slot = saves(&project).join("slot.json");
    let whole_slot = || {
        let globals = &parse(&fs::read_to_string(&slot).unwrap())["globals"];
        assert_eq!(globals["hero"].as_str().unwrap().len(), 200_000);
        globals["best"].as_f64().unwrap()
    };
    for delay in [0, 3, 11] {
        let mut running = game(&project, &["forever"]).spawn();
        running.wait_for("writing");
        let first = whole_slot();
        for _ in (0..100_000).take_while(|_| whole_slot() < first + 10.0) {}
        sleep(Duration::from_millis(delay));
        drop(running);
        assert!(whole_slot() >= first + 10.0);
    }
}

/// On the web, the end is that of the tab.
#[test]
fn writes_and_deletions_outlast_a_game_that_never_quits() {
    let project = Project::fixture("saves");
    let folder = saves(&project);
    game(&project, &["write=old"]).run();
    for (events, slots) in [(["play", "write=new"], 2), (["play", "delete=old"], 1)] {
        let run = game(&project, &[&events[..], &["vanish"]].concat()).run_unchecked();
        assert_eq!(fs::read_dir(&folder).unwrap().count(), slots, "{run}");
    }
    assert_eq!(game(&project, &["read=new"]).run().lines(), [format!("true {SAVED}")]);
}

/// Only Windows refuses to replace such a file.
#[test]
fn a_slot_that_another_program_has_open_for_a_moment_is_written_and_deleted() {
    let project = Project::fixture("saves");
    let events = ["write=a", "write=b", "play", "hold=a", "write=a", "hold=b", "delete=b"];
    game(&project, &events).run();
    let run = game(&project, &["read=b", "read=a"]).run();
    assert_eq!(run.lines(), [format!("false {FRESH}"), format!("true {SAVED}")]);
}
