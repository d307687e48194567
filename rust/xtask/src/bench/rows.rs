//! What is measured, and the goals.

/// One workload in `bench/workloads/` at one size.
pub struct Row {
    /// The name that a filter matches.
    pub name: String,
    /// Its folder.
    pub workload: &'static str,
    /// How many instances it has.
    pub count: u32,
    /// Who does the job, besides the empty side.
    pub sides: &'static [&'static str],
    /// How many frames of a round are measured.
    pub frames: u32,
    /// How many turns each side takes.
    pub(super) rounds: usize,
    /// What the time of a frame is divided by.
    pub(super) units: u32,
    pub(super) goals: &'static [Goal],
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Goal {
    /// GDScript's time over Luny's is at least this.
    Faster(f64),
    /// Luny's time over that side's is at most this.
    Within(f64, &'static str),
    /// Luny's time for each unit is at most this.
    Nanoseconds(f64),
    /// Luny's time for the whole frame is at most this.
    Milliseconds(f64),
    /// Luny's memory for each instance, beyond that side's, is at most this.
    Bytes(f64, &'static str),
    /// Luny's time for each unit, over that in the row before, is at most this.
    Growth(f64),
    /// Luny's time for the whole frame, over that in the row before, is at most this.
    Total(f64),
    /// Twice as fast as GDScript, or near the floor where that is not much faster than GDScript itself.
    Ordinary,
}

use Goal::{Bytes, Faster, Growth, Milliseconds, Nanoseconds, Ordinary, Total, Within};

const ALL: &[&str] = &["luny", "gdscript", "loop", "floor"];
const BOTH: &[&str] = &["luny", "gdscript"];
const LUNY: &[&str] = &["luny"];
/// How many rounds most rows play.
pub(super) const ROUNDS: usize = 5;
/// How many behaviours the workloads `churn` and `toggle` change in a frame.
const CHANGES: u32 = 1000;

fn row(workload: &'static str, sides: &'static [&'static str], goals: &'static [Goal]) -> Row {
    Row {
        name: workload.into(),
        workload,
        count: 10_000,
        sides,
        frames: 100,
        rounds: ROUNDS,
        units: 10_000,
        goals,
    }
}

impl Row {
    /// Whether it belongs to the ordinary set.
    pub fn is_ordinary(&self) -> bool {
        self.goals.contains(&Ordinary)
    }

    /// Whether `filter` is part of its name, or starts `ordinary_50` or `ordinary_5k` for a row of that set.
    pub(super) fn matches(&self, filter: &str) -> bool {
        let is_in_set =
            self.is_ordinary() && self.name.replace(self.workload, "ordinary").starts_with(filter);
        is_in_set || self.name.contains(filter)
    }

    fn sized(self, name: &str, count: u32, frames: u32) -> Self {
        Self { name: name.into(), count, frames, units: count, ..self }
    }

    fn frames(self, frames: u32) -> Self {
        Self { frames, ..self }
    }

    fn units(self, units: u32) -> Self {
        Self { units, ..self }
    }
}

/// The sizes of the ordinary set: a few of a kind, and a crowd.
pub(super) const ORDINARY_COUNTS: [u32; 2] = [50, 5000];
/// The goal for the geometric mean of the ordinary set.
pub(super) const ORDINARY_MEAN: f64 = 3.5;

/// The ordinary set, with the frames that each plays. Some can be compared only after certain frames, which their
/// workloads explain.
const ORDINARY: &[(&str, u32)] = &[
    ("bolt", 20),
    ("hunter", 60),
    ("gem", 117),
    ("slime", 30),
    ("steering", 20),
    ("pickup", 20),
    ("turret", 20),
    ("sprite", 20),
    ("status", 20),
    ("call_engine", 20),
    ("call_script", 20),
    ("send", 20),
    ("for_each", 20),
    ("homing", 20),
    ("tween", 35),
    ("collision", 28),
    ("machine", 20),
    ("waypoints", 20),
    ("drone_3d", 20),
];

fn ordinary(workload: &'static str, count: u32, frames: u32) -> Row {
    let is_crowd = count == ORDINARY_COUNTS[1];
    let row = row(workload, &["luny", "gdscript", "floor"], &[Ordinary]);
    let row = row.sized(&format!("{workload}_{}", if is_crowd { "5k" } else { "50" }), count, frames);
    // A round of a few instances is short, so it takes many to rise above the noise. Physics is slow on every side.
    match (workload, is_crowd) {
        ("slime", false) => Row { rounds: 20, ..row },
        (_, false) => Row { rounds: 60, ..row },
        ("slime", true) => Row { rounds: 3, frames: 4, ..row },
        ("collision", true) => Row { rounds: 3, ..row },
        (_, true) => row,
    }
}

/// A row for one part of the language.
fn language(part: &'static str, sides: &'static [&'static str], goals: &'static [Goal]) -> Row {
    Row { rounds: 20, ..row(part, sides, goals).sized(&format!("language_{part}"), 500, 30) }
}

/// Every row, in the order of the table.
pub fn rows() -> Vec<Row> {
    let ordinary_set = ORDINARY_COUNTS
        .iter()
        .flat_map(|count| ORDINARY.iter().map(|(workload, frames)| ordinary(workload, *count, *frames)));
    let others = [
        row("move_2d", ALL, &[Faster(4.0)]),
        row("move_3d", ALL, &[Faster(4.0)]),
        row("chase", &["nodes", "luny", "gdscript"], &[Faster(3.0), Bytes(512.0, "nodes")]),
        row("arithmetic", BOTH, &[Faster(8.0)]),
        row("tree", BOTH, &[Faster(5.0)]),
        row("input", BOTH, &[Faster(5.0)]),
        language("functions", BOTH, &[Faster(3.0)]),
        language("loops", BOTH, &[Faster(3.0)]),
        language("lists", BOTH, &[Faster(1.5)]),
        language("maps", BOTH, &[Faster(1.5)]),
        language("search", BOTH, &[Faster(1.5)]),
        language("shapes", BOTH, &[Faster(1.0)]),
        language("text", BOTH, &[Faster(1.0)]),
        language("autoload", BOTH, &[Faster(1.0)]),
        language("arrays", BOTH, &[Faster(1.0)]),
        language("signals", BOTH, &[Faster(1.0)]),
        language("player", BOTH, &[Faster(1.0)]),
        language("aim", BOTH, &[Faster(1.0)]),
        language("wave", BOTH, &[Faster(1.0)]),
        language("names", &["luny", "blocks", "gdscript"], &[Within(1.0, "blocks"), Faster(2.0)]),
        language("into_gdscript", BOTH, &[Within(1.3, "gdscript")]),
        row("idle", LUNY, &[Nanoseconds(1.0)]).frames(2000),
        row("disabled", LUNY, &[Nanoseconds(1.0)]).frames(2000),
        row("waiting", BOTH, &[Nanoseconds(1.0)]).frames(1000),
        row("waiting", BOTH, &[Nanoseconds(1.0)]).sized("waiting_100k", 100_000, 60),
        row("spawn", BOTH, &[Within(2.5, "gdscript")]).frames(4),
        row("own_spawn", BOTH, &[Within(1.5, "gdscript")]).frames(4),
        row("own_move", BOTH, &[Faster(5.0)]),
        // The side that goes first also pays for the growth of Godot's own tables.
        row("own_chase", &["gdscript", "luny"], &[Faster(4.0), Bytes(512.0, "gdscript")]),
        row("churn", LUNY, &[]).sized("churn_10k", 10_000, 30).units(CHANGES),
        row("churn", LUNY, &[Growth(2.0)]).sized("churn_100k", 100_000, 30).units(CHANGES),
        row("toggle", LUNY, &[]).sized("toggle_10k", 10_000, 100).units(CHANGES),
        row("toggle", LUNY, &[Growth(2.0)]).sized("toggle_100k", 100_000, 100).units(CHANGES),
        row("nearest", LUNY, &[]).sized("nearest_1k", 1000, 200),
        row("nearest", LUNY, &[Growth(1.5)]).sized("nearest_10k", 10_000, 20),
        row("within", LUNY, &[]).sized("within_1k", 1000, 200),
        row("within", LUNY, &[Growth(1.5)]).sized("within_10k", 10_000, 20),
        row("navigation", BOTH, &[Faster(1.0)]).sized("navigation", 500, 180),
        row("build", LUNY, &[Milliseconds(10.0)]).sized("build_1k", 1000, 10),
        row("build", LUNY, &[Growth(1.5)]).sized("build_10k", 10_000, 2),
        row("save_game", LUNY, &[Milliseconds(50.0)]).sized("save_game_2400", 2400, 10),
        row("save_game", LUNY, &[Growth(1.5)]).sized("save_game_24k", 24_000, 2),
        row("load_game", BOTH, &[Within(2.0, "gdscript")]).sized("load_game_2400", 2400, 6),
        row("load_game", BOTH, &[Growth(1.5)]).sized("load_game_24k", 24_000, 2),
        // A tenth of a frame at 60 frames a second.
        row("rewind", LUNY, &[Milliseconds(1.67)]).sized("rewind_200", 200, 300),
        row("distinct_enter", LUNY, &[]).sized("distinct_enter_500", 500, 1),
        row("distinct_enter", LUNY, &[Total(12.0)]).sized("distinct_enter_5k", 5000, 1),
        row("distinct_idle", LUNY, &[]).sized("distinct_idle_500", 500, 300),
        row("distinct_idle", LUNY, &[Total(12.0)]).sized("distinct_idle_5k", 5000, 300),
    ];
    ordinary_set.chain(others).collect()
}
