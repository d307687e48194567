//! Linux on arm64: Debian's Godot for that processor, under QEMU.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use crate::apt::{self, Apt};
use crate::cache::Cache;
use crate::sandbox::Sandbox;
use crate::shell;

fn root() -> Result<PathBuf> {
    Cache::of_user()?.entry("godot-debian-arm64", |root| {
        eprintln!("Fetching Godot for arm64 and QEMU into {}", root.display());
        Apt::programs(apt::TESTING, Some("arm64"))?.unpack(&["godot", "godot-template-release"], root)?;
        Apt::programs(apt::TESTING, None)?.unpack(&["qemu-user"], &root.join("emulator"))?;
        // Programs name their loader in `/lib`.
        shell::run(Command::new("ln").current_dir(root).args(["--symbolic", "usr/lib", "lib"]))
    })
}

/// The path of one of Debian's programs for arm64.
pub fn program(name: &str) -> Result<PathBuf> {
    Ok(root()?.join("usr/bin").join(name))
}

/// `program` under the emulator.
pub fn command(sandbox: &Sandbox, program: &Path) -> Result<Command> {
    let root = root()?;
    let libraries = root.join("usr/lib/aarch64-linux-gnu");
    let mut command = sandbox.command(&root.join("emulator/usr/bin/qemu-aarch64"));
    command
        .arg("-L")
        .arg(&root)
        .arg("-E")
        .arg(format!("LD_LIBRARY_PATH={0}:{0}/pulseaudio", libraries.display()));
    // The default processor has extensions that are slow to emulate.
    command.args(["-cpu", "cortex-a72"]).arg(program);
    Ok(command)
}
