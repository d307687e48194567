//! Building for other platforms, with Zig as the linker.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use super::binary::GLIBC;
use crate::platform::Platform;
use crate::{addon, shell, workspace};

/// Builds the addon's optimised library for `platform` and returns its path.
pub fn build(platform: Platform) -> Result<PathBuf> {
    let glibc = format!(".{}.{}", GLIBC.0, GLIBC.1);
    // cargo-zigbuild reads a glibc version after the target, and joins both Mac targets for `universal2`.
    let (target, suffix) = match platform {
        Platform::LinuxX64 | Platform::LinuxArm64 => (platform.targets()[0], glibc.as_str()),
        Platform::Windows => (platform.targets()[0], ""),
        Platform::MacOs => ("universal2-apple-darwin", ""),
    };
    // Toolchains that do not come from rustup have no standard library for Windows, but have its source.
    let builds_std = platform == Platform::Windows && !has_standard_library(target)?;
    // A change of RUSTC_BOOTSTRAP rebuilds the macro crates, and so gdext for all targets in the folder.
    let folder = workspace::target_dir().join(if builds_std { "cross/with-std" } else { "cross" });
    let mut cargo = workspace::cargo();
    cargo.args(["zigbuild", "--release", "--lib", "--package", addon::PACKAGE]);
    cargo.arg("--target").arg(format!("{target}{suffix}")).arg("--target-dir").arg(&folder);
    if builds_std {
        cargo.env("RUSTC_BOOTSTRAP", "1").arg("-Zbuild-std");
    }
    shell::run(&mut cargo).context("cross builds need the tools that docs/building.md lists")?;
    Ok(folder.join(target).join("release").join(platform.file_name(&addon::PACKAGE.replace('-', "_"))))
}

fn has_standard_library(target: &str) -> Result<bool> {
    let folder = shell::read(Command::new("rustc").args(["--print", "target-libdir", "--target", target]))?;
    Ok(Path::new(folder.trim()).is_dir())
}
