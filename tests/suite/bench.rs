//! The benchmark's sides do the same work. Nothing is timed here.
#![cfg(all(target_os = "linux", target_env = "gnu"))]

use std::collections::BTreeMap;

use luny_tests::{Profile, Project, addon_library, library_of};
use xtask::bench;

#[test]
fn the_project_rows_get_a_clean_check_and_every_completion() {
    bench::project::measure(&addon_library(Profile::Debug), 3).unwrap();
}

#[test]
fn every_workload_ends_in_the_same_state_on_all_its_sides() {
    let project = Project::empty();
    bench::install(&project.path(""), &library_of(bench::PACKAGE, Profile::Debug)).unwrap();
    let rows = bench::rows();
    let workloads: BTreeMap<_, _> = rows.iter().rev().map(|row| (row.workload, row)).collect();
    let job = |row: &&bench::Row| {
        let frames = if row.is_ordinary() || row.workload == "chase" || row.name.starts_with("language") {
            row.frames
        } else {
            2
        };
        format!("{} 20 {frames} 1 empty {}", row.workload, row.sides.join(" "))
    };
    let jobs = workloads.values().map(job).collect::<Vec<_>>().join(" + ");
    let arguments: Vec<_> = ["--quit-after", "10000", "--"].into_iter().chain(jobs.split(' ')).collect();
    let run = project.godot(&arguments).run();
    assert_eq!(run.lines().len(), workloads.values().map(|row| 1 + row.sides.len()).sum::<usize>(), "{run}");

    project.write(
        "workloads/tree/each.luny",
        "var energy = 0; var alarm = 0; On.Update(energy += 1, alarm += 1)",
    );
    let unequal = project.godot(&["--", "tree", "20", "2", "1", "gdscript", "luny"]);
    unequal.expecting(&["luny ended with value 0 at"]).run();
}
