//! Runs that version 0.1.0 recorded in Godot, with the states that it saved on the way. Those must load for ever.
//!
//! A `.jsonl` file in `tests/godot/recordings` is what `main.gd` printed, and is never made again. The recordings
//! of `luny-sim` cover every part and task; these cover Godot's own values, its nodes and its JSON.

use luny_tests::Project;
use serde_json::Value as Json;

fn entries(text: &str) -> Vec<Json> {
    text.lines().filter(|line| !line.is_empty()).map(|line| line.parse().unwrap()).collect()
}

fn check(name: &str) {
    let project = Project::fixture("recordings");
    let recording = entries(&project.read(&format!("{name}.jsonl")));
    let assert_plays = |arguments: &[&str], recorded: &[Json]| {
        let run = project.godot(&[&["--script", "main.gd", "--", name], arguments].concat()).run();
        let played = entries(&run.stdout);
        for (played, recorded) in played.iter().zip(recorded) {
            assert!(played == recorded, "{arguments:?}\n  played: {played}\nrecorded: {recorded}");
        }
        assert_eq!(played.len(), recorded.len(), "{run}");
    };

    assert_plays(&[], &recording);
    assert!(recording.iter().any(Json::is_object));
    for (index, saved) in recording.iter().enumerate().filter(|(_, entry)| entry.is_object()) {
        let file = format!("line_{}.json", index + 1);
        project.write(&file, saved.to_string());
        assert_plays(&[&format!("res://{file}")], &recording[index..]);
    }
}

#[test]
fn engine_values() {
    check("values");
}

#[test]
fn nodes_properties_signals_and_contacts() {
    check("nodes");
}
