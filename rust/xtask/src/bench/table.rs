//! From the game's samples to a line of the table.

use anyhow::{Result, ensure};
use serde_json::Value;

use super::rows::{Goal, ORDINARY_COUNTS, ORDINARY_MEAN, Row};

pub const HEADING: &str = "\
| Row                |     Luny | GDScript | One loop |    Floor | Result (goal)
|--------------------|---------:|---------:|---------:|---------:|---";
/// An ordinary row must be this many times as fast as GDScript.
const ORDINARY_SPEED: f64 = 2.0;
/// Where the floor itself is less than this many times as fast, Godot's own work is most of the row.
const ENGINE_BOUND_SPEED: f64 = 3.0;
/// Such a row may instead take this many times as long as the floor.
const NEAR_THE_FLOOR: f64 = 1.3;
/// Nanoseconds in a whole frame that cannot be told from noise.
const NOISE: f64 = 500.0;

/// What one row's run printed.
pub struct Samples<'a> {
    row: &'a Row,
    lines: Vec<Value>,
}

impl<'a> Samples<'a> {
    pub fn parse(row: &'a Row, printed: &str, rounds: usize) -> Result<Self> {
        let lines: Vec<_> = printed.lines().map(serde_json::from_str).collect::<Result<_, _>>()?;
        ensure!(lines.len() == rounds * (row.sides.len() + 1), "the run ended early");
        Ok(Self { row, lines })
    }

    fn sorted(&self, side: &str, key: &str) -> Vec<f64> {
        let lines = self.lines.iter().filter(|line| line["side"] == side);
        let mut values: Vec<_> = lines.filter_map(|line| line[key].as_f64()).collect();
        values.sort_by(f64::total_cmp);
        values
    }

    fn median(&self, side: &str, key: &str) -> f64 {
        let values = self.sorted(side, key);
        values[values.len() / 2]
    }

    /// Nanoseconds for each unit, beyond the empty frame. Noise can take a tiny cost below zero.
    pub fn cost(&self, side: &str) -> f64 {
        (self.median(side, "nanoseconds") - self.median("empty", "nanoseconds")) / f64::from(self.row.units)
    }

    /// How many times as fast as GDScript the side is.
    fn speed(&self, side: &str) -> f64 {
        self.cost("gdscript") / self.cost(side)
    }

    /// Luny's nanoseconds for a whole frame, beyond the empty one.
    fn total(&self) -> f64 {
        self.cost("luny") * f64::from(self.row.units)
    }

    /// Luny keeps its storage for reuse, so only its largest round counts it all.
    fn bytes(&self, side: &str) -> f64 {
        let largest = self.sorted("luny", "bytes").into_iter().fold(0.0, f64::max);
        (largest - self.median(side, "bytes")) / f64::from(self.row.count)
    }

    /// The row's line. `before` is the row that was measured before it.
    pub fn line(&self, before: Option<&Self>) -> String {
        let cells = ["luny", "gdscript", "loop", "floor"].map(|side| {
            let cost = self.row.sides.contains(&side).then(|| self.cost(side));
            let digits = |cost: f64| if cost < 1.0 { 2 } else { usize::from(cost < 100.0) };
            format!("{:>8}", cost.map_or(String::new(), |cost| format!("{cost:.*}", digits(cost))))
        });
        let before = before.filter(|before| before.row.workload == self.row.workload);
        let results: Vec<_> = self.row.goals.iter().filter_map(|goal| self.judge(*goal, before)).collect();
        format!("| {:<18} | {} | {}", self.row.name, cells.join(" | "), results.join("; "))
    }

    fn judge(&self, goal: Goal, before: Option<&Self>) -> Option<String> {
        let luny = self.cost("luny");
        let (value, limit, what) = match goal {
            Goal::Faster(least) => (self.speed("luny"), least, "times as fast".into()),
            Goal::Within(most, side) => (luny / self.cost(side), most, format!("of the {side} time")),
            Goal::Nanoseconds(most) => (luny, most, "ns".into()),
            Goal::Milliseconds(most) => (self.total() / 1e6, most, "ms".into()),
            Goal::Bytes(most, side) => (self.bytes(side), most, "bytes".into()),
            Goal::Growth(most) => (luny / before?.cost("luny"), most, format!("of {}", before?.row.name)),
            Goal::Total(most) => {
                (self.total() / before?.total().max(NOISE), most, format!("times {}", before?.row.name))
            }
            Goal::Ordinary => return Some(self.judge_ordinary()),
        };
        let is_least = matches!(goal, Goal::Faster(_));
        let (sign, is_met) = if is_least { ('≥', value >= limit) } else { ('≤', value <= limit) };
        let digits = 2 * usize::from(limit < 100.0);
        Some(format!("{value:.digits$} {what} ({sign} {limit}){}", mark(is_met)))
    }

    fn judge_ordinary(&self) -> String {
        let (speed, over_floor) = (self.speed("luny"), self.cost("luny") / self.cost("floor"));
        let (mut is_met, mut goal) = (speed >= ORDINARY_SPEED, format!("≥ {ORDINARY_SPEED}"));
        if self.cost("gdscript") < ENGINE_BOUND_SPEED * self.cost("floor") {
            is_met |= over_floor <= NEAR_THE_FLOOR;
            goal += &format!(", or ≤ {NEAR_THE_FLOOR} of the floor");
        }
        format!("{speed:.2} times as fast, {over_floor:.2} of the floor time ({goal}){}", mark(is_met))
    }
}

pub(super) fn mark(is_met: bool) -> &'static str {
    if is_met { "" } else { " MISSED" }
}

/// A line for each size at which several ordinary rows were measured.
pub fn summary(measured: &[Samples]) -> Vec<String> {
    let of_size = |count: u32| {
        let mut rows: Vec<_> = measured
            .iter()
            .filter(|samples| samples.row.is_ordinary() && samples.row.count == count)
            .collect();
        rows.sort_by(|a, b| a.speed("luny").total_cmp(&b.speed("luny")));
        let [slowest, .., fastest] = rows[..] else { return None };
        let [slowest, fastest] =
            [slowest, fastest].map(|one| format!("{} {:.2}", one.row.name, one.speed("luny")));
        let [luny, floor] = ["luny", "floor"].map(|side| {
            (rows.iter().map(|samples| samples.speed(side).ln()).sum::<f64>() / rows.len() as f64).exp()
        });
        Some(format!(
            "{} ordinary rows of {count}: geometric mean {luny:.2} times as fast (≥ {ORDINARY_MEAN}){}; \
             the floor's {floor:.2}; slowest {slowest}; fastest {fastest}",
            rows.len(),
            mark(luny >= ORDINARY_MEAN),
        ))
    };
    ORDINARY_COUNTS.into_iter().filter_map(of_size).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::bench::rows;

    fn row(name: &str) -> Row {
        rows().into_iter().find(|row| row.name == name).unwrap()
    }

    /// One round in which the row's sides take these nanoseconds for each unit.
    fn costing<'a>(row: &'a Row, costs: &[f64]) -> Samples<'a> {
        let sides = row.sides.iter().zip(costs).chain([(&"empty", &0.0)]);
        let lines =
            sides.map(|(side, cost)| json!({"side": side, "nanoseconds": cost * f64::from(row.units)}));
        Samples { row, lines: lines.collect() }
    }

    #[test]
    fn an_ordinary_row_is_judged_by_the_floor_only_where_that_is_slow() {
        let bolt = row("bolt_50");
        let result = |costs| costing(&bolt, costs).judge_ordinary();
        assert_eq!(result(&[50.0, 100.0, 10.0]), "2.00 times as fast, 5.00 of the floor time (≥ 2)");
        assert_eq!(result(&[60.0, 100.0, 30.0]), "1.67 times as fast, 2.00 of the floor time (≥ 2) MISSED");
        assert!(
            result(&[100.0, 100.0, 80.0]).ends_with("1.25 of the floor time (≥ 2, or ≤ 1.3 of the floor)")
        );
        assert!(result(&[80.0, 100.0, 50.0]).ends_with("MISSED"));
    }

    #[test]
    fn the_summary_has_the_geometric_mean_and_both_ends_of_each_size() {
        let [bolt, gem, crowd] = ["bolt_50", "gem_50", "gem_5k"].map(row);
        let measured = [
            costing(&bolt, &[10.0, 90.0, 5.0]),
            costing(&gem, &[80.0, 80.0, 40.0]),
            costing(&crowd, &[1.0, 80.0, 1.0]),
        ];
        let line = "2 ordinary rows of 50: geometric mean 3.00 times as fast (≥ 3.5) MISSED; the floor's 6.00; \
                    slowest gem_50 1.00; fastest bolt_50 9.00";
        assert_eq!(summary(&measured), [line]);
    }

    #[test]
    fn a_line_has_medians_less_the_empty_frame_and_marks_a_missed_goal() {
        let sample =
            |side, time, bytes| format!(r#"{{"side":"{side}","nanoseconds":{time},"bytes":{bytes}}}"#);
        let round = |luny_time, luny_bytes| {
            let (empty, nodes) = (sample("empty", 5e4, 0.0), sample("nodes", 5e4, 1e7));
            [empty, nodes, sample("luny", luny_time, luny_bytes), sample("gdscript", 255e4, 0.0)].join("\n")
        };
        let printed = [round(9e9, 1.4e7), round(105e4, 1.1e7), round(1.0, 1.1e7)].join("\n");
        let chase = &row("chase");

        let line = Samples::parse(chase, &printed, 3).unwrap().line(None);
        let cells: Vec<_> = line.split('|').map(str::trim).collect();
        let results = "2.50 times as fast (≥ 3) MISSED; 400 bytes (≤ 512)";
        assert_eq!(cells, ["", "chase", "100", "250", "", "", results]);
        assert!(Samples::parse(chase, &printed, 5).is_err());
    }
}
