//! Building for other platforms, with Zig as the linker.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use super::binary::GLIBC;
use crate::platform::Platform;
use crate::{addon, files, shell, workspace};

/// Builds the addon's optimised library for `platform` and returns its path.
pub fn build(platform: Platform) -> Result<PathBuf> {
    let glibc = format!(".{}.{}", GLIBC.0, GLIBC.1);
    // cargo-zigbuild reads a glibc version after the target, and joins both Mac targets for `universal2`.
    let (target, suffix) = match platform {
        Platform::LinuxX64 | Platform::LinuxArm64 => (platform.targets()[0], glibc.as_str()),
        Platform::Windows => (platform.targets()[0], ""),
        Platform::MacOs => ("universal2-apple-darwin", ""),
    };
    let is_windows = platform == Platform::Windows;
    // Toolchains that do not come from rustup have no standard library for Windows, but have its source.
    let builds_std = is_windows && !has_standard_library(target)?;
    // A change of RUSTC_BOOTSTRAP rebuilds the macro crates, and so gdext for all targets in the folder.
    let folder = workspace::target_dir().join(if builds_std { "cross/with-std" } else { "cross" });
    let mut cargo = Command::new("cargo-zigbuild");
    cargo.current_dir(workspace::root()).arg(if is_windows { "rustc" } else { "zigbuild" });
    cargo.args(["--release", "--lib", "--package", addon::PACKAGE]);
    cargo.arg("--target").arg(format!("{target}{suffix}")).arg("--target-dir").arg(&folder);
    if builds_std {
        cargo.env("RUSTC_BOOTSTRAP", "1").arg("-Zbuild-std");
    }
    if is_windows {
        // Rust's list of exports does not reach Zig, which would export more symbols than a DLL may have.
        let exports = folder.join("exports.def");
        files::write(&exports, format!("EXPORTS\n    {}\n", addon::ENTRY_SYMBOL))?;
        cargo.arg("--").arg(format!("-Clink-arg={}", exports.display()));
    }
    shell::run(&mut cargo).context("cross builds need the tools that docs/building.md lists")?;
    Ok(folder.join(target).join("release").join(platform.file_name(&addon::PACKAGE.replace('-', "_"))))
}

fn has_standard_library(target: &str) -> Result<bool> {
    let folder = shell::read(Command::new("rustc").args(["--print", "target-libdir", "--target", target]))?;
    Ok(Path::new(folder.trim()).is_dir())
}
