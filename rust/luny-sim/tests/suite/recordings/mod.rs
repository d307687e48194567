//! Runs that version 0.1.0 recorded, with the states that it saved on the way. Those must load for ever.
//!
//! In `runs/`, `NAME.luny` is a script whose `//:` lines list the [steps](stage::Stage::take) of its run.
//! `NAME.jsonl` has a string for each line that was logged and an object for each `save`. A recording is
//! never made again: if a test here fails, players' saves have changed their meaning.

mod stage;

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use luny_sim::Sim;
use serde_json::Value as Json;
use stage::Stage;

const GAMES: [fn() -> Sim; 2] = [Sim::new, Sim::unoptimised];

struct Case {
    path: PathBuf,
    text: String,
}

fn cases() -> Vec<Case> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/suite/recordings/runs");
    let cases: Vec<_> = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.extension().is_some_and(|extension| extension == "luny"))
        .map(|path| Case { text: fs::read_to_string(&path).unwrap(), path })
        .collect();
    assert!(!cases.is_empty());
    cases
}

impl Case {
    fn steps(&self) -> Vec<&str> {
        let lines = self.text.lines().filter_map(|line| line.strip_prefix("//:"));
        lines.flat_map(|line| line.split('|')).map(str::trim).collect()
    }

    fn recording(&self) -> Vec<Json> {
        let text = fs::read_to_string(self.path.with_extension("jsonl")).unwrap();
        text.lines().map(|line| line.parse().unwrap()).collect()
    }

    fn play(&self, sim: Sim) -> Vec<Json> {
        Stage::new(sim, &self.text).play(&self.steps())
    }

    #[track_caller]
    fn assert_same(&self, run: &str, played: &[Json], recorded: &[Json]) {
        let name = self.path.file_name().unwrap().display();
        for (played, recorded) in played.iter().zip(recorded) {
            assert!(played == recorded, "{name}, {run}\n  played: {played}\nrecorded: {recorded}");
        }
        assert_eq!(played.len(), recorded.len(), "{name}, {run}: the number of entries");
    }
}

#[test]
fn a_run_from_the_start_logs_and_saves_what_was_recorded() {
    for case in cases() {
        for game in GAMES {
            case.assert_same("from the start", &case.play(game()), &case.recording());
        }
    }
}

#[test]
fn a_fresh_instance_goes_on_from_each_recorded_state() {
    for case in cases() {
        let (steps, recording) = (case.steps(), case.recording());
        let saves: Vec<_> = (0..steps.len()).filter(|step| steps[*step] == "save").collect();
        let entries: Vec<_> = (0..recording.len()).filter(|entry| recording[*entry].is_object()).collect();
        assert!(!saves.is_empty() && saves.len() == entries.len(), "{}", case.path.display());
        for (step, entry) in saves.into_iter().zip(entries) {
            for game in GAMES {
                let mut stage = Stage::new(game(), &case.text);
                stage.restore(&steps[..step], &recording[entry]);
                let run = format!("from line {} of the recording", entry + 1);
                case.assert_same(&run, &stage.play(&steps[step..]), &recording[entry..]);
            }
        }
    }
}

#[test]
#[ignore = "writes to the checkout"]
fn record_the_scripts_that_have_no_recording() {
    for case in cases() {
        let path = case.path.with_extension("jsonl");
        if !path.exists() {
            let lines: String = case.play(Sim::new()).iter().map(|entry| format!("{entry}\n")).collect();
            File::create_new(path).unwrap().write_all(lines.as_bytes()).unwrap();
        }
    }
}
