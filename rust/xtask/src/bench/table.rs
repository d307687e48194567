//! From the game's samples to a line of the table.

use anyhow::{Result, ensure};
use serde_json::Value;

use super::rows::{Goal, Row};

pub const HEADING: &str = "\
| Row          |     Luny | GDScript | One loop |    Floor | Result (goal)
|--------------|---------:|---------:|---------:|---------:|---";

/// What one row's run printed.
pub struct Samples {
    row: &'static Row,
    lines: Vec<Value>,
}

impl Samples {
    pub fn parse(row: &'static Row, printed: &str, rounds: usize) -> Result<Self> {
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
    fn cost(&self, side: &str) -> f64 {
        (self.median(side, "nanoseconds") - self.median("empty", "nanoseconds")) / f64::from(self.row.units)
    }

    /// Luny keeps its storage for reuse, so only its largest round counts it all.
    fn bytes(&self) -> f64 {
        let largest = self.sorted("luny", "bytes").into_iter().fold(0.0, f64::max);
        (largest - self.median("nodes", "bytes")) / f64::from(self.row.count)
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
        format!("| {:<12} | {} | {}", self.row.name, cells.join(" | "), results.join("; "))
    }

    fn judge(&self, goal: Goal, before: Option<&Self>) -> Option<String> {
        let luny = self.cost("luny");
        let (value, limit, what) = match goal {
            Goal::Faster(least) => (self.cost("gdscript") / luny, least, "times as fast".into()),
            Goal::Within(most, side) => (luny / self.cost(side), most, format!("of the {side} time")),
            Goal::Nanoseconds(most) => (luny, most, "ns".into()),
            Goal::Milliseconds(most) => (luny * f64::from(self.row.units) / 1e6, most, "ms".into()),
            Goal::Bytes(most) => (self.bytes(), most, "bytes".into()),
            Goal::Growth(most) => (luny / before?.cost("luny"), most, format!("of {}", before?.row.name)),
        };
        let is_least = matches!(goal, Goal::Faster(_));
        let (sign, is_met) = if is_least { ('≥', value >= limit) } else { ('≤', value <= limit) };
        let digits = if limit < 1.0 { 4 } else { 2 * usize::from(limit < 100.0) };
        Some(format!("{value:.digits$} {what} ({sign} {limit}){}", if is_met { "" } else { " MISSED" }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bench::ROWS;

    #[test]
    fn a_line_has_medians_less_the_empty_frame_and_marks_a_missed_goal() {
        let sample =
            |side, time, bytes| format!(r#"{{"side":"{side}","nanoseconds":{time},"bytes":{bytes}}}"#);
        let round = |luny_time, luny_bytes| {
            let (empty, nodes) = (sample("empty", 5e4, 0.0), sample("nodes", 5e4, 1e7));
            [empty, nodes, sample("luny", luny_time, luny_bytes), sample("gdscript", 405e4, 0.0)].join("\n")
        };
        let printed = [round(9e9, 1.4e7), round(105e4, 1.1e7), round(1.0, 1.1e7)].join("\n");
        let chase = ROWS.iter().find(|row| row.name == "chase").unwrap();

        let line = Samples::parse(chase, &printed, 3).unwrap().line(None);
        let cells: Vec<_> = line.split('|').map(str::trim).collect();
        let results = "4.00 times as fast (≥ 5) MISSED; 400 bytes (≤ 512)";
        assert_eq!(cells, ["", "chase", "100", "400", "", "", results]);
        assert!(Samples::parse(chase, &printed, 5).is_err());
    }
}
