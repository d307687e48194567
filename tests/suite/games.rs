//! The games and examples in `godot-project/`, played in real Godot.

use std::fs;

use luny_tests::{Project, Run};

fn imported() -> Project {
    let project = Project::demo().with_files("tests/godot/games");
    project.import();
    project
}

/// A game's scripted run, which must print the same twice.
fn autoplay(project: &Project, game: &str) -> Run {
    let scene = format!("res://{game}/autoplay.tscn");
    let [first, second] = [(); 2].map(|()| project.godot(&[&scene]).spawn()).map(|run| run.wait());
    assert_eq!(first.stdout, second.stdout);
    first
}

pub fn numbers<const COUNT: usize>(line: &str) -> [u64; COUNT] {
    let found: Vec<_> = line.split([' ', ',', ':', ';']).filter_map(|word| word.parse().ok()).collect();
    found.try_into().unwrap_or_else(|_| panic!("{line:?} does not hold {COUNT} numbers"))
}

#[test]
fn the_demo_plays_from_the_first_wave_to_game_over() {
    let run = autoplay(&imported(), "survivor");
    let starting = |text: &str| Vec::from_iter(run.lines().into_iter().filter(|line| line.starts_with(text)));

    let crowds: Vec<_> = starting("Wave ").into_iter().map(|line| numbers::<4>(line)[1]).take(8).collect();
    assert!(crowds.len() == 8 && crowds.is_sorted_by(|earlier, later| earlier < later), "{run}");
    assert!(starting("Level ").len() >= 3, "{run}");
    assert!(!starting("The Eclipse rises").is_empty(), "{run}");
    let [wave, score, most_enemies] = numbers(starting("Game over")[0]);
    assert!(wave >= 9 && score >= 1000 && most_enemies >= 2000, "{run}");
}

#[test]
fn the_demo_is_played_with_gamepads_alone_and_keeps_its_best_score() {
    let project = imported();
    assert!(project.godot(&["-s", "best.gd"]).run().lines().is_empty());

    let run = project.godot(&["-s", "gamepad.gd"]).run();
    let lines = run.lines();
    let (last, steps) = lines.split_last().unwrap();
    let expected = [
        "start: Title on Play",
        "row 2: Platformer",
        "row 3: Arena",
        "play: Survivor",
        "pad 1 leans right and presses Y: [95]",
        "pad 2 presses Y and leans left: [95, 70]",
        "pad 3 presses Y: [95, 70]",
        "cards: 3, on card 2",
        "the crowd waits: true",
        "Level 2: Survivor",
        "start button: Survivor paused on Resume",
        "start button: Survivor",
        "after the sticks changed in the pause: [0, -1]",
        "unplugged: Survivor paused on Resume",
        "resume: Survivor",
        "no health: Survivor paused on Retry",
        "retry: Survivor",
        "Level 1, score 0, heroes at [0]",
        "give up: Survivor paused on Retry",
        "leave: Title on Play",
    ];
    assert_eq!(steps, expected);

    let [score] = numbers(last);
    assert_eq!(project.godot(&["-s", "best.gd"]).run().lines(), [format!("Best score {score}")]);
}

#[test]
fn the_small_games_are_played_to_their_ends() {
    let project = imported();
    let platformer = autoplay(&project, "platformer");
    assert!(platformer.stdout.starts_with("Home with"), "{platformer}");
    let [coins, stomps, lives] = numbers(platformer.lines()[0]);
    assert!(coins >= 5 && stomps >= 2 && lives == 3, "{platformer}");

    let arena = autoplay(&project, "arena");
    let lines = arena.lines();
    let (last, rounds) = lines.split_last().unwrap();
    assert_eq!(Vec::from_iter(rounds.iter().map(|line| numbers::<2>(line)[0])), [1, 2, 3]);
    assert!(last.starts_with("Arena cleared; downed 36,"), "{arena}");
}

#[test]
fn the_rpg_is_played_to_its_end_alike_each_time() {
    let run = autoplay(&imported(), "rpg");
    let news: Vec<_> = run.lines().iter().filter_map(|line| line.split(" in frame").next()).collect();
    assert_eq!(news, ["Cleared the village", "Cleared the crypt", "Won"], "{run}");
}

#[test]
fn every_game_and_example_passes_its_own_tests() {
    let project = imported();
    let check = project.godot(&["-s", "addons/luny/cli.gd", "--", "check", "--strict"]).run();
    assert!(check.stdout.contains(" 0 errors, 0 warnings"), "{check}");

    let run = project.godot(&["-s", "addons/luny/cli.gd", "--", "test"]).run();
    let examples = fs::read_dir(project.path("examples")).unwrap().map(|entry| entry.unwrap());
    let examples = examples.filter(|entry| entry.path().is_dir() && entry.file_name() != "art");
    let folders = examples.map(|entry| format!("examples/{}", entry.file_name().display()));
    for folder in folders.chain(["survivor", "platformer", "arena", "rpg"].map(String::from)) {
        assert!(run.stdout.contains(&format!("ok   {folder}/test_")), "{folder} has no test\n{run}");
    }
}
