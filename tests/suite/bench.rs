//! The benchmark's sides do the same work. Nothing is timed here.
#![cfg(all(target_os = "linux", target_env = "gnu"))]

use std::collections::BTreeMap;

use luny_tests::{Profile, Project, library_of};
use xtask::bench::{self, ROWS};

#[test]
fn every_workload_ends_in_the_same_state_on_all_its_sides() {
    let project = Project::empty();
    bench::install(&project.path(""), &library_of(bench::PACKAGE, Profile::Debug)).unwrap();
    let workloads: BTreeMap<_, _> = ROWS.iter().map(|row| (row.workload, row.sides)).collect();
    for (workload, sides) in workloads {
        let frames = if workload == "chase" { "100" } else { "2" };
        let arguments =
            [&["--quit-after", "1000", "--", workload, "20", frames, "1", "empty"], sides].concat();
        let run = project.godot(&arguments).run();
        assert_eq!(run.lines().len(), 1 + sides.len(), "{workload}\n{run}");
    }

    project.write(
        "workloads/tree/each.luny",
        "var energy = 0; var alarm = 0; On.Update(energy += 1, alarm += 1)",
    );
    let unequal = project.godot(&["--", "tree", "20", "2", "1", "gdscript", "luny"]);
    unequal.expecting(&["luny ended with value 0 at"]).run();
}
