//! The web: a game in Chromium, which `browser.mjs` makes behave like a program.

use std::fs::File;
use std::io::stderr;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use zip::ZipArchive;

use super::template;
use crate::cache::Cache;
use crate::platform::Platform;
use crate::sandbox::Sandbox;
use crate::{addon, shell, workspace};

const PLAYWRIGHT: &str = "playwright-core@1.64.1";

fn playwright() -> Result<PathBuf> {
    Cache::of_user()?.entry(PLAYWRIGHT, |folder| {
        eprintln!("Installing {PLAYWRIGHT} into {}", folder.display());
        shell::run(Command::new("npm").args(["install", PLAYWRIGHT, "--prefix"]).arg(folder).stdout(stderr()))
            .context("this needs Node.js; see docs/building.md")
    })
}

fn driver(sandbox: &Sandbox) -> Result<Command> {
    let mut command = sandbox.command(Path::new("node"));
    command.arg(workspace::root().join("rust/xtask/src/devices/browser.mjs"));
    command.env("NODE_PATH", playwright()?.join("node_modules")).env("TMPDIR", sandbox.home());
    Ok(command)
}

/// The page of an exported game.
pub fn export(sandbox: &Sandbox, page: &Path) -> Result<Command> {
    let mut command = driver(sandbox)?;
    command.env("PAGE", page);
    Ok(command)
}

/// The template on the sandbox's project as it is, which saves an export for every run.
pub fn project(sandbox: &Sandbox, has_threads: bool) -> Result<Command> {
    let platform = if has_threads { Platform::WebThreads } else { Platform::Web };
    let engine = Cache::of_user()?.entry(&format!("engine-{}", platform.tags()), |folder| {
        Ok(ZipArchive::new(File::open(template::web(has_threads)?)?)?.extract(folder)?)
    })?;
    let mut command = driver(sandbox)?;
    command.env("ENGINE", engine).env("PROJECT", sandbox.project());
    command.env("LIBRARY", sandbox.project().join(addon::FOLDER).join(platform.library()));
    Ok(command)
}
