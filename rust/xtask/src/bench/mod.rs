//! `cargo xtask bench`: exports the project in `bench/` and runs it once for each row.

mod rows;
mod table;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::godot::Godot;
use crate::sandbox::Sandbox;
use crate::workspace::{self, Profile, root};
use crate::{addon, files, shell};
pub use rows::{ROWS, Row};
use table::Samples;

/// The crate with the benchmark's own extension.
pub const PACKAGE: &str = "luny-bench";
const ROUNDS: usize = 5;
const METHOD: &str = "\
Nanoseconds of the main thread's processor time for each instance in each frame, less an empty frame.
The sides take turns in one headless release export and must end in the same state. Medians of";

/// Measures the rows whose names contain `filter`, and prints the table. A missed goal is no error.
pub fn run(filter: &str) -> Result<()> {
    ensure!(cfg!(target_os = "linux"), "the benchmark runs only on Linux");
    let rows: Vec<_> = ROWS.iter().filter(|row| row.name.contains(filter)).collect();
    let names = || ROWS.iter().map(|row| row.name).collect::<Vec<_>>().join(", ");
    ensure!(!rows.is_empty(), "no row has `{filter}` in its name. The rows are {}", names());

    let sandbox = Sandbox::new()?;
    let game = export(&sandbox)?;
    println!("{METHOD} {ROUNDS} rounds.\n\n{}", table::HEADING);
    let (mut before, mut failed) = (None, 0);
    for row in rows {
        match measure(sandbox.command(&game), row) {
            Ok(samples) => {
                println!("{}", samples.line(before.as_ref()));
                before = Some(samples);
            }
            Err(error) => {
                println!("| {:<12} | FAILED\n{error:#}", row.name);
                failed += 1;
            }
        }
    }
    ensure!(failed == 0, "{failed} rows failed");
    Ok(())
}

/// Adds the benchmark to a project that has the addon. `library` is built from [`PACKAGE`].
pub fn install(project: &Path, library: &Path) -> Result<()> {
    files::copy_folder(&root().join("bench"), project, &[".godot"])?;
    files::replace(library, &project.join("libluny_bench.so"))?;
    let list = project.join(addon::EXTENSION_LIST);
    files::write(&list, fs::read_to_string(&list)? + "res://bench.gdextension\n")
}

/// Exports the benchmark to `target/bench/`, where a profiler can run it too.
fn export(sandbox: &Sandbox) -> Result<PathBuf> {
    let godot = Godot::find()?;
    let keep_symbols = format!("profile.release.package.{}.strip='none'", addon::PACKAGE);
    let build = ["build", "--release", "--package", addon::PACKAGE, "--package", PACKAGE];
    shell::run(workspace::cargo().args(build).args(["--config", &keep_symbols]))?;
    addon::install(&sandbox.project(), &workspace::library_path(addon::PACKAGE, Profile::Release))?;
    install(&sandbox.project(), &workspace::library_path(PACKAGE, Profile::Release))?;

    eprintln!("Exporting the benchmark");
    shell::read(&mut sandbox.export(&godot, Profile::Release, "")?)?;
    let (exported, folder) = (sandbox.game(Profile::Release), workspace::target_dir().join("bench"));
    files::copy_folder(&exported.with_file_name(""), &folder, &[])?;
    Ok(folder.join("game"))
}

fn measure(mut game: Command, row: &'static Row) -> Result<Samples> {
    // A script error can leave the game waiting for ever, so it also ends after enough frames.
    let frames = (row.frames as usize + 10) * (row.sides.len() + 1) * ROUNDS;
    game.args(["--no-header", "--headless", "--fixed-fps", "60", "--quit-after", &frames.to_string(), "--"]);
    game.arg(row.workload).args([row.count, row.frames, ROUNDS as u32].map(|number| number.to_string()));
    let output = game.arg("empty").args(row.sides).output().context("cannot start the exported game")?;
    let errors = String::from_utf8_lossy(&output.stderr);
    let first_errors = errors.lines().take(12).collect::<Vec<_>>().join("\n");
    ensure!(output.status.success() && errors.is_empty(), "{}\n{first_errors}", output.status);
    Samples::parse(row, &String::from_utf8_lossy(&output.stdout), ROUNDS)
}
