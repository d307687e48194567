//! `cargo xtask test`.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Result, ensure};

use crate::godot::Godot;
use crate::package::cross;
use crate::platform::Platform;
use crate::workspace::{cargo, root};
use crate::{addon, files, shell, toolchain};

const GDTOOLKIT: &str = "4.5.0";

/// A check, which on success says how much it covered.
type Check = fn() -> Result<String>;
const CHECKS: [(&str, Check); 5] =
    [("rustfmt", rustfmt), ("gdlint", gdlint), ("clippy", clippy), ("web", web), ("tests", tests)];

/// Runs every check, also after one has failed, and ends on a summary.
pub fn run() -> Result<()> {
    eprintln!("Godot: {}", Godot::find()?.path.display());
    let outcomes = CHECKS.map(|(name, check)| {
        eprintln!("\n== {name}");
        let started = Instant::now();
        (name, check(), started.elapsed().as_secs())
    });

    println!("\n== Summary");
    for (name, outcome, seconds) in &outcomes {
        let (verdict, detail) = match outcome {
            Ok(detail) => ("ok", detail.clone()),
            Err(error) => ("FAILED", format!("{error:#}")),
        };
        println!("{name:<8} {verdict:<6} {seconds:>4} s  {detail}");
    }
    let failed = outcomes.iter().filter(|(_, outcome, _)| outcome.is_err()).count();
    ensure!(failed == 0, "{failed} of {} checks failed", CHECKS.len());
    println!("All checks passed.");
    Ok(())
}

fn rustfmt() -> Result<String> {
    shell::run(cargo().args(["fmt", "--all", "--check"]))?;
    Ok("no differences".into())
}

fn clippy() -> Result<String> {
    shell::run(cargo().args(["clippy", "--workspace", "--all-targets", "--", "--deny", "warnings"]))?;
    Ok("no warnings".into())
}

fn web() -> Result<String> {
    cross::check(Platform::Web)?;
    Ok("its library type-checks".into())
}

fn gdlint() -> Result<String> {
    let mut scripts = files::list(root(), &[".git", "target", &format!("godot-project/{}", addon::FOLDER)])?;
    scripts.retain(|file| file.extension().is_some_and(|extension| extension == "gd"));
    let programs =
        toolchain::python(&format!("gdtoolkit-{GDTOOLKIT}"), &[&format!("gdtoolkit=={GDTOOLKIT}")])?;
    let status = Command::new(programs.join("gdlint")).current_dir(root()).args(&scripts).status()?;
    ensure!(status.success(), "see its report above");
    Ok(format!("{} files", scripts.len()))
}

fn tests() -> Result<String> {
    let mut child = cargo().args(["test", "--workspace", "--no-fail-fast"]).stdout(Stdio::piped()).spawn()?;
    let mut tally = Tally::default();
    for line in BufReader::new(child.stdout.take().expect("it is piped")).split(b'\n') {
        let line = String::from_utf8_lossy(&line?).trim_end().to_owned();
        println!("{line}");
        tally.count(&line);
    }
    let Tally { passed, failed } = tally;
    let counts = format!("{passed} passed, {failed} failed");
    ensure!(child.wait()?.success(), "{counts}; see Cargo's errors above");
    Ok(counts)
}

#[derive(Debug, Default, PartialEq)]
struct Tally {
    passed: usize,
    failed: usize,
}

impl Tally {
    /// Adds the counts in `line`, if it is the last line of a test program.
    fn count(&mut self, line: &str) {
        if let ["test", "result:", _, passed, _, failed, ..] = line.split(' ').collect::<Vec<_>>()[..] {
            self.passed += passed.parse().unwrap_or(0);
            self.failed += failed.parse().unwrap_or(0);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Tally;

    #[test]
    fn the_tally_adds_up_test_programs() {
        let mut tally = Tally::default();
        tally.count("test result: ok. 7 passed; 0 failed; 0 ignored");
        tally.count("test counts::to_5 ... ok");
        tally.count("test result: FAILED. 12 passed; 2 failed; 0 ignored");
        assert_eq!(tally, Tally { passed: 19, failed: 2 });
    }
}
