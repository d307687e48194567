//! The checkout, and Cargo run in it.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use crate::shell;

/// How a library is compiled, or which template a game is exported with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Profile {
    /// Unoptimised, with every check on.
    Debug,
    /// Optimised.
    Release,
}

impl Profile {
    /// The word that Cargo's folders and Godot's options both use.
    pub fn name(self) -> &'static str {
        match self {
            Self::Debug => "debug",
            Self::Release => "release",
        }
    }
}

/// The top of the checkout.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("xtask is in rust/xtask")
}

/// The folder that builds go to.
pub fn target_dir() -> PathBuf {
    root().join(std::env::var_os("CARGO_TARGET_DIR").unwrap_or_else(|| "target".into()))
}

/// Cargo, at the top of the checkout.
pub fn cargo() -> Command {
    let mut command = Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    command.current_dir(root()).env("CARGO_TARGET_DIR", target_dir());
    command
}

/// Builds the shared library of `package` for this machine and returns its path.
pub fn build_library(package: &str, profile: Profile) -> Result<PathBuf> {
    let release = (profile == Profile::Release).then_some("--release");
    shell::run(cargo().args(["build", "--package", package]).args(release))?;
    Ok(library_path(package, profile))
}

/// Where a build for this machine leaves the shared library of `package`.
pub fn library_path(package: &str, profile: Profile) -> PathBuf {
    target_dir().join(profile.name()).join(format!("{DLL_PREFIX}{}{DLL_SUFFIX}", package.replace('-', "_")))
}
