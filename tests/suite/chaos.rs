//! A seeded driver does random things to behaviours, from inside their handlers too, and checks each one's life.
//!
//! `LUNY_CHAOS="SEED OPERATIONS"` runs another round.

use luny_tests::Project;

#[test]
fn every_life_obeys_the_lifecycle_and_godot_reports_nothing() {
    play("chaos.gd");
}

#[test]
fn so_does_the_life_of_a_nodes_own_script() {
    play("own.gd");
}

fn play(driver: &str) {
    let round = std::env::var("LUNY_CHAOS").unwrap_or_else(|_| "1 20000".to_owned());
    let (seed, operations) = round.split_once(' ').expect("LUNY_CHAOS is a seed and a number of operations");
    let project = Project::fixture("chaos");
    let run = project.godot(&["--script", driver, "--", seed, operations]).time_out(3600).run();
    let (awoken, rest) = run.stdout.trim().split_once(' ').unwrap();
    assert_eq!(rest, "awoke, 0 were not destroyed");
    assert!(awoken.parse::<u32>().unwrap() > operations.parse::<u32>().unwrap() / 100, "{run}");
}
