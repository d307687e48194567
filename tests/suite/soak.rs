//! Long play and many live edits leave nothing behind.
//!
//! `LUNY_SOAK_MINUTES` and `LUNY_SOAK_EDITS` ask for longer runs, and `--nocapture` shows the figures.

use luny_tests::{Project, Run};

use crate::games::numbers;

const TIME_OUT: u64 = 3600;

/// How much more may be alive at any later sample than at the first that counts.
struct Slack {
    objects: u64,
    engine_bytes: u64,
    resident_kib: u64,
}

/// A run makes hundreds of objects. What may vary is the sounds that are still playing.
const IN_PLAY: Slack = Slack { objects: 64, engine_bytes: 1_000_000, resident_kib: 4_000 };
const IN_EDITS: Slack = Slack { objects: 0, engine_bytes: 20_000, resident_kib: 500 };

/// The first `warm_up` samples do not count, since scenes, sounds and tables are loaded on first use and stay.
fn assert_flat(run: &Run, warm_up: usize, slack: Slack) {
    let lines = Vec::from_iter(run.lines().into_iter().filter(|line| line.starts_with("soak:")));
    let log = lines.join("\n");
    println!("{log}");
    let samples: Vec<[u64; 4]> = lines.into_iter().skip(warm_up).map(numbers).collect();
    assert!(samples.len() >= 3, "{run}");
    let [_, first_objects, first_bytes, first_kib] = samples[0];
    for [at, objects, bytes, kib] in samples {
        assert!(objects <= first_objects + slack.objects, "objects have piled up at {at}");
        assert!(bytes <= first_bytes + slack.engine_bytes, "Godot's memory has grown at {at}");
        assert!(kib <= first_kib + slack.resident_kib, "resident memory has grown at {at}");
    }
}

/// `short` is the minutes to play by default, and the seconds of each round in those.
fn play(driver: &str, short: [&str; 2]) -> Run {
    let project = Project::demo().with_files("tests/godot/soak");
    let minutes = std::env::var("LUNY_SOAK_MINUTES").ok();
    let lengths = minutes.as_deref().map_or(short.to_vec(), |minutes| vec![minutes]);
    project.import().godot(&[&["-s", driver, "--"], &lengths[..]].concat()).time_out(TIME_OUT).run()
}

#[test]
fn retries_of_the_demo() {
    assert_flat(&play("demo.gd", ["0.8", "8"]), 2, IN_PLAY);
}

#[test]
fn quests_of_the_rpg_with_saves_and_loads() {
    assert_flat(&play("rpg.gd", ["0.4", "5"]), 1, IN_PLAY);
}

fn edit(file: &str) {
    let edits = std::env::var("LUNY_SOAK_EDITS").unwrap_or_else(|_| "100".into());
    let project = Project::fixture("soak");
    let launch = project.godot(&["-s", "edits.gd", "--", file, &edits]).expecting(&["`nothing`"]);
    assert_flat(&launch.time_out(TIME_OUT).run(), 2, IN_EDITS);
}

#[test]
fn live_edits_of_a_script() {
    edit("res://worker.luny");
}

#[test]
fn live_edits_of_an_import() {
    edit("res://tools.luny");
}
