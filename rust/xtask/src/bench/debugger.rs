//! `cargo xtask bench-debugger`: what a debugger costs while there is no breakpoint.

use anyhow::{Result, ensure};

use super::{Row, addon_library, export, measure, rounds, rows};
use crate::sandbox::Sandbox;
use crate::workspace::Profile;

const MOST_PERCENT: f64 = 20.0;
const HEADING: &str = "\
Nanoseconds for each instance in each frame, less an empty frame, in a debug export with the optimised library.
It runs in turn without a debugger and with Godot's local one. Each figure is the least of the runs' medians.

| Row                |  Without |     With |   Cost |
|--------------------|---------:|---------:|-------:|";

/// Measures Luny's side of the rows that `filter` names, and prints the table. A missed goal is no error.
pub fn run(filter: &str) -> Result<()> {
    let (rows, runs, sandbox) = (chosen(rows(), filter)?, rounds()?, Sandbox::new()?);
    let game = export(&sandbox, &addon_library()?, Profile::Debug)?;
    println!("{HEADING}");
    let mut logarithms = Vec::new();
    for row in rows.into_iter().filter(|row| row.sides.contains(&"luny")) {
        let (row, mut least) = (Row { sides: &["luny"], ..row }, [f64::INFINITY; 2]);
        for _ in 0..runs {
            for (least, arguments) in least.iter_mut().zip([&[][..], &["--debug"]]) {
                let mut command = sandbox.command(&game);
                command.args(arguments);
                *least = least.min(measure(command, &row, row.rounds)?.cost("luny"));
            }
        }
        let [without, with] = least;
        let percent = (with / without - 1.0) * 100.0;
        let mark = if percent > MOST_PERCENT { " MISSED" } else { "" };
        println!("| {:<18} | {without:>8.1} | {with:>8.1} | {percent:>+5.0}% |{mark}", row.name);
        logarithms.extend(Some((with / without).ln()).filter(|logarithm| logarithm.is_finite()));
    }
    let mean = (logarithms.iter().sum::<f64>() / logarithms.len().max(1) as f64).exp_m1() * 100.0;
    println!("\nGeometric mean: {mean:+.0}%. The goal is at most {MOST_PERCENT}%.");
    Ok(())
}

fn chosen(mut rows: Vec<Row>, filter: &str) -> Result<Vec<Row>> {
    ensure!(cfg!(target_os = "linux"), "the benchmark runs only on Linux");
    let names = rows.iter().map(|row| row.name.as_str()).collect::<Vec<_>>().join(", ");
    rows.retain(|row| row.matches(filter));
    ensure!(!rows.is_empty(), "no row has `{filter}` in its name. The rows are {names}");
    Ok(rows)
}
