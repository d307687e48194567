//! `cargo xtask demo`.

use std::process::Command;

use anyhow::Result;

use crate::godot::Godot;
use crate::platform::Platform;
use crate::workspace::{self, Profile};
use crate::{addon, shell};

const SCRIPTED_RUN: &str = "res://survivor/autoplay.tscn";

/// Builds the addon and starts the demo project, or with no display plays its scripted run.
pub fn run(profile: Profile) -> Result<()> {
    let engine = Godot::find()?;
    let project = workspace::root().join("godot-project");
    addon::install(&project, &addon::build(profile)?.join(Platform::host()?.library()))?;

    let godot = || {
        let mut command = Command::new(&engine.path);
        command.arg("--path").arg(&project);
        command
    };
    eprintln!("Importing {}", project.display());
    shell::read(godot().args(["--headless", "--import"]))?;
    if has_display() {
        return shell::run(&mut godot());
    }
    eprintln!("There is no display, so the demo plays itself.");
    shell::run(godot().args(["--headless", "--fixed-fps", "60", SCRIPTED_RUN]))
}

fn has_display() -> bool {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    !cfg!(target_os = "linux") || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")
}
