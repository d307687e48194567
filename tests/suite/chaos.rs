//! A seeded driver does random things to behaviours of both kinds, from inside their handlers too, and checks each
//! one's life, also across loaded games and live edits.
//!
//! `LUNY_CHAOS="SEED OPERATIONS"` runs another round.

use luny_tests::Project;

use crate::games::numbers;

/// The ends of the messages about what the driver does that no saved game covers.
const LIMITS_OF_SAVES: [&str; 4] = [
    "no longer has in that shape",
    "from outside the tree",
    "from outside the tree, which cannot be saved",
    "since its scene was changed in the same frame",
];

#[test]
fn every_life_obeys_the_lifecycle_and_godot_reports_nothing() {
    let round = std::env::var("LUNY_CHAOS").unwrap_or_else(|_| "1 20000".to_owned());
    let (seed, operations) = round.split_once(' ').expect("LUNY_CHAOS is a seed and a number of operations");
    let project = Project::fixture("chaos");
    let run = project.godot(&["--script", "chaos.gd", "--", seed, operations]).time_out(3600).run_unchecked();
    let mut documented = run.messages();
    documented.retain(|message| {
        let line = message.lines().next().unwrap();
        let mut parts = line.split(" (in /root").next().unwrap().split("; ");
        parts.all(|part| LIMITS_OF_SAVES.iter().any(|end| part.ends_with(end)))
    });
    let faults = run.faults(&documented, 0);
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    println!("{}", run.stdout);
    let [awoken, living, loads, edits] = numbers(run.stdout.trim());
    assert_eq!(living, 0, "{run}");
    assert!(awoken > operations.parse::<u64>().unwrap() / 100 && loads > 0 && edits > 0, "{run}");
}
