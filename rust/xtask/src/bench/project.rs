//! The rows of the project's check and of completion. They run in the editor's engine, on a project written for them.

use std::fs;
use std::path::Path;
use std::time::Instant;

use anyhow::{Result, ensure};

use crate::godot::Godot;
use crate::sandbox::Sandbox;
use crate::workspace::root;
use crate::{addon, files, shell};

pub(super) const NAMES: [&str; 2] = ["project_check", "project_complete"];
/// How many scripts, and how many scenes.
pub(super) const COUNT: usize = 1000;
const MOST_CHECK_SECONDS: f64 = 10.0;
const MOST_COMPLETION_MILLISECONDS: f64 = 50.0;
/// The number of cases in `meter.gd`.
const COMPLETIONS: usize = 7;

/// Each actor has a script and a scene, and names those of the next.
fn write(project: &Path, count: usize) -> Result<()> {
    let source = root().join("bench/project");
    files::copy_folder(&source, project, &[".gdignore", "actor.luny", "actor.tscn"])?;
    for extension in ["luny", "tscn"] {
        let text = fs::read_to_string(source.join(format!("actor.{extension}")))?;
        for this in 0..count {
            let text =
                text.replace("THIS", &this.to_string()).replace("NEXT", &((this + 1) % count).to_string());
            files::write(&project.join(format!("actors/actor_{this}.{extension}")), text)?;
        }
    }
    let plugin = "[editor_plugins]\nenabled=PackedStringArray(\"res://addons/meter/plugin.cfg\")\n";
    files::write(&project.join("project.godot"), format!("config_version=5\n{plugin}"))
}

/// The lines of the table, for a project of `count` scripts and scenes. It fails unless the answers are right.
pub fn measure(library: &Path, count: usize) -> Result<[String; 2]> {
    let (godot, sandbox) = (Godot::find()?, Sandbox::new()?);
    write(&sandbox.project(), count)?;
    addon::install(&sandbox.project(), library)?;

    // This also imports the project. A script error would leave the editor open, so it ends after enough frames.
    let printed =
        shell::read(sandbox.godot(&godot).args(["--headless", "--editor", "--quit-after", "20000"]))?;
    let times: Vec<f64> =
        printed.lines().filter_map(|line| line.strip_prefix("completed in ")?.parse().ok()).collect();
    ensure!(times.len() == COMPLETIONS, "a completion lacks its option:\n{printed}");
    let milliseconds = times.into_iter().fold(0.0, f64::max);

    let start = Instant::now();
    let printed =
        shell::read(sandbox.godot(&godot).args(["--headless", "-s", "addons/luny/cli.gd", "--", "check"]))?;
    let seconds = start.elapsed().as_secs_f64();
    ensure!(printed.contains(&format!("{} scripts, 0 errors, 0 warnings", count + 1)), "{printed}");

    let line = |name: &str, value: f64, unit: &str, most: f64| {
        let (cells, mark) = (format!("{:>8} | ", "").repeat(4), super::table::mark(value <= most));
        format!("| {name:<18} | {cells}{value:.2} {unit} (≤ {most}){mark}")
    };
    Ok([
        line(NAMES[0], seconds, "s", MOST_CHECK_SECONDS),
        line(NAMES[1], milliseconds, "ms", MOST_COMPLETION_MILLISECONDS),
    ])
}
