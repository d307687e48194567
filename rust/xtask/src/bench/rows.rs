//! What is measured, and the goals.

/// One workload in `bench/workloads/` at one size.
pub struct Row {
    /// The name that a filter matches.
    pub name: &'static str,
    /// Its folder.
    pub workload: &'static str,
    /// How many instances it has.
    pub count: u32,
    /// Who does the job, besides the empty side.
    pub sides: &'static [&'static str],
    pub(super) frames: u32,
    /// What the time of a frame is divided by.
    pub(super) units: u32,
    pub(super) goals: &'static [Goal],
}

#[derive(Clone, Copy)]
pub(super) enum Goal {
    /// GDScript's time over Luny's is at least this.
    Faster(f64),
    /// Luny's time over that side's is at most this.
    Within(f64, &'static str),
    /// Luny's time for each unit is at most this.
    Nanoseconds(f64),
    /// Luny's time for the whole frame is at most this.
    Milliseconds(f64),
    /// Luny's memory for each instance, beyond that of plain nodes, is at most this.
    Bytes(f64),
    /// Luny's time for each unit, over that in the row before, is at most this.
    Growth(f64),
}

use Goal::{Bytes, Faster, Growth, Milliseconds, Nanoseconds, Within};

const ALL: &[&str] = &["luny", "gdscript", "loop", "floor"];
const BOTH: &[&str] = &["luny", "gdscript"];
const LUNY: &[&str] = &["luny"];
/// How many behaviours the workloads `churn` and `toggle` change in a frame.
const CHANGES: u32 = 1000;

const fn row(workload: &'static str, sides: &'static [&'static str], goals: &'static [Goal]) -> Row {
    Row { name: workload, workload, count: 10_000, sides, frames: 100, units: 10_000, goals }
}

impl Row {
    const fn sized(self, name: &'static str, count: u32, frames: u32) -> Self {
        Self { name, count, frames, units: count, ..self }
    }

    const fn frames(self, frames: u32) -> Self {
        Self { frames, ..self }
    }

    const fn units(self, units: u32) -> Self {
        Self { units, ..self }
    }
}

/// Every row, in the order of the table.
pub const ROWS: &[Row] = &[
    row("move_2d", ALL, &[Faster(5.0), Within(1.5, "floor")]),
    row("move_3d", ALL, &[Faster(5.0), Within(1.5, "floor")]),
    row("move_2d", ALL, &[Within(1.5, "floor")]).sized("move_100k", 100_000, 15),
    row("move_spaced", &["luny", "floor"], &[Within(1.5, "floor")]),
    row("chase", &["nodes", "luny", "gdscript"], &[Faster(5.0), Bytes(512.0)]),
    row("arithmetic", BOTH, &[Faster(8.0)]),
    row("tree", BOTH, &[Faster(3.0)]),
    row("input", BOTH, &[Faster(5.0)]),
    row("idle", LUNY, &[Nanoseconds(1.0)]).frames(2000),
    row("disabled", LUNY, &[Nanoseconds(1.0)]).frames(2000),
    row("waiting", BOTH, &[Nanoseconds(1.0)]).frames(1000),
    row("waiting", BOTH, &[Within(0.01, "gdscript")]).sized("waiting_100k", 100_000, 60),
    row("spawn", BOTH, &[Within(2.5, "gdscript")]).frames(4),
    row("churn", LUNY, &[]).sized("churn_10k", 10_000, 30).units(CHANGES),
    row("churn", LUNY, &[Growth(2.0)]).sized("churn_100k", 100_000, 30).units(CHANGES),
    row("toggle", LUNY, &[]).sized("toggle_10k", 10_000, 100).units(CHANGES),
    row("toggle", LUNY, &[Growth(2.0)]).sized("toggle_100k", 100_000, 100).units(CHANGES),
    row("nearest", LUNY, &[]).sized("nearest_1k", 1000, 200),
    row("nearest", LUNY, &[Growth(1.5)]).sized("nearest_10k", 10_000, 20),
    row("build", LUNY, &[Milliseconds(10.0)]).sized("build_1k", 1000, 10),
    row("build", LUNY, &[Growth(1.5)]).sized("build_10k", 10_000, 2),
];
