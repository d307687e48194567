//! `cargo xtask bench`: exports the project in `bench/` and runs it once for each row.

pub mod debugger;
pub mod project;
mod rows;
mod table;

use std::num::NonZeroU16;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};

use crate::godot::Godot;
use crate::sandbox::Sandbox;
use crate::workspace::{self, Profile, root};
use crate::{addon, files, shell};
use rows::ROUNDS;
pub use rows::{Row, rows};
use table::Samples;

/// The crate with the benchmark's own extension.
pub const PACKAGE: &str = "luny-bench";
const METHOD: &str = "\
Nanoseconds of the main thread's processor time for each instance in each frame, less an empty frame.
The sides take turns in one headless release export and must end in the same state. Medians of";
/// The workloads whose Luny script is an example game's: its folder in `godot-project/`, and what it imports.
const GAME_SCRIPTS: [(&str, &str, &[&str]); 4] = [
    ("bolt", "survivor", &["rules.luny"]),
    ("hunter", "survivor", &[]),
    ("gem", "survivor", &["rules.luny"]),
    ("slime", "platformer", &["score.luny"]),
];

/// Measures the rows that `filter` names, and prints the table. A missed goal is no error.
pub fn run(filter: &str) -> Result<()> {
    ensure!(cfg!(target_os = "linux"), "the benchmark runs only on Linux");
    let all = rows();
    let chosen: Vec<_> = all.iter().filter(|row| row.matches(filter)).collect();
    let names =
        || all.iter().map(|row| row.name.as_str()).chain(project::NAMES).collect::<Vec<_>>().join(", ");
    let has_project = project::NAMES.iter().any(|name| name.contains(filter));
    ensure!(!chosen.is_empty() || has_project, "no row has `{filter}` in its name. The rows are {}", names());
    let rounds = rounds()?;

    let sandbox = Sandbox::new()?;
    let library = addon_library()?;
    let game = if chosen.is_empty() { PathBuf::new() } else { export(&sandbox, &library, Profile::Release)? };
    println!("{METHOD} {rounds} rounds for most rows.\n\n{}", table::HEADING);
    let (mut measured, mut failed) = (Vec::new(), 0);
    for row in chosen {
        match measure(sandbox.command(&game), row, (row.rounds * rounds).div_ceil(ROUNDS)) {
            Ok(samples) => {
                println!("{}", samples.line(measured.last()));
                measured.push(samples);
            }
            Err(error) => {
                println!("| {:<18} | FAILED\n{error:#}", row.name);
                failed += 1;
            }
        }
    }
    if has_project {
        project::measure(&library, project::COUNT)?.iter().for_each(|line| println!("{line}"));
    }
    for line in table::summary(&measured) {
        println!("\n{line}");
    }
    ensure!(failed == 0, "{failed} rows failed");
    Ok(())
}

/// How many rounds most rows play. The others keep their proportion to that.
fn rounds() -> Result<usize> {
    let Some(given) = env::var_os("LUNY_BENCH_ROUNDS") else { return Ok(ROUNDS) };
    let rounds = given.to_str().and_then(|digits| digits.parse::<NonZeroU16>().ok());
    let rounds =
        rounds.with_context(|| format!("LUNY_BENCH_ROUNDS is {given:?}, not a number from 1 to 65535"))?;
    Ok(rounds.get().into())
}

/// Adds the benchmark to a project that has the addon. `library` is built from [`PACKAGE`].
pub fn install(project: &Path, library: &Path) -> Result<()> {
    files::copy_folder(&root().join("bench"), project, &[".godot", "project"])?;
    for (workload, game, imports) in GAME_SCRIPTS {
        let (from, to) = (root().join("godot-project").join(game), project.join("workloads").join(workload));
        files::replace(&from.join(format!("{workload}.luny")), &to.join("each.luny"))?;
        for import in imports {
            files::replace(&from.join(import), &to.join(import))?;
        }
    }
    for script in ["hunter.luny", "mortal.luny", "rules.luny"] {
        let from = root().join("godot-project/survivor").join(script);
        files::replace(&from, &project.join("workloads/save_game").join(script))?;
    }
    files::replace(library, &project.join("libluny_bench.so"))?;
    let list = project.join(addon::EXTENSION_LIST);
    files::write(&list, fs::read_to_string(&list)? + "res://bench.gdextension\n")
}

/// The addon's library that `LUNY_BENCH_LIBRARY` names, or else a new build of it with symbols.
fn addon_library() -> Result<PathBuf> {
    if let Some(library) = env::var_os("LUNY_BENCH_LIBRARY").map(PathBuf::from) {
        ensure!(library.is_file(), "LUNY_BENCH_LIBRARY is {}, which is not a file", library.display());
        return Ok(library);
    }
    let keep_symbols = format!("profile.release.package.{}.strip='none'", addon::PACKAGE);
    let build = ["build", "--release", "--package", addon::PACKAGE, "--config", &keep_symbols];
    shell::run(workspace::cargo().args(build))?;
    Ok(workspace::library_path(addon::PACKAGE, Profile::Release))
}

/// Exports the benchmark with the template of `engine`, to where a profiler can run it too.
fn export(sandbox: &Sandbox, library: &Path, engine: Profile) -> Result<PathBuf> {
    let godot = Godot::find()?;
    addon::install(&sandbox.project(), library)?;
    install(&sandbox.project(), &workspace::build_library(PACKAGE, Profile::Release)?)?;

    eprintln!("Exporting the benchmark");
    shell::read(&mut sandbox.export(&godot, engine, "")?)?;
    // A debug engine is slower in other places, so a profile of it would mislead.
    let name = if engine == Profile::Release { "bench" } else { "bench-debugger" };
    let (exported, folder) = (sandbox.game(engine), workspace::target_dir().join(name));
    files::copy_folder(&exported.with_file_name(""), &folder, &[])?;
    Ok(folder.join("game"))
}

fn measure(mut game: Command, row: &Row, rounds: usize) -> Result<Samples<'_>> {
    // A script error can leave the game waiting for ever, so it also ends after enough frames.
    let frames = (row.frames as usize + 10) * (row.sides.len() + 1) * rounds;
    game.args(["--no-header", "--headless", "--fixed-fps", "60", "--quit-after", &frames.to_string(), "--"]);
    // For the floor's library, which shares the addon's build of gdext.
    game.env("GDRUST_SUPPRESSED_WARNINGS", "RegisterDocsInExport");
    game.arg(row.workload).args([row.count, row.frames, rounds as u32].map(|number| number.to_string()));
    let output = game.arg("empty").args(row.sides).output().context("cannot start the exported game")?;
    let errors = String::from_utf8_lossy(&output.stderr);
    let first_errors = errors.lines().take(12).collect::<Vec<_>>().join("\n");
    ensure!(output.status.success() && errors.is_empty(), "{}\n{first_errors}", output.status);
    Samples::parse(row, &String::from_utf8_lossy(&output.stdout), rounds)
}
