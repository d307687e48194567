//! Godot from Debian's own packages, unpacked into a private folder.
//!
//! Stable Debian has only Godot 3, and the suite that has Godot 4 needs a newer glibc. So the engine is
//! unpacked with all that it depends on and pointed at those libraries. The system's packages do not change.

use std::env::consts::ARCH;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use crate::apt::{self, Apt};
use crate::cache::Cache;
use crate::shell;

/// Each is both a package and the program in it.
const PROGRAMS: [&str; 3] = ["godot", "godot-template-debug", "godot-template-release"];
const LOADER: &str =
    if cfg!(target_arch = "aarch64") { "ld-linux-aarch64.so.1" } else { "ld-linux-x86-64.so.2" };

/// The engine's path, after fetching it if the cache lacks it.
pub fn engine(cache: &Cache) -> Result<PathBuf> {
    let root = cache.entry("godot-debian", |root| {
        eprintln!("Fetching Godot from Debian {} into {} (about 200 MB, once)", apt::TESTING, root.display());
        Apt::programs(apt::TESTING, None)?.unpack(&[&PROGRAMS[..], &["patchelf"]].concat(), root)?;
        relocate(root)
    })?;
    Ok(root.join("usr/bin/godot"))
}

/// Makes the programs use the unpacked loader and libraries.
fn relocate(root: &Path) -> Result<()> {
    let libraries = root.join(format!("usr/lib/{ARCH}-linux-gnu"));
    let loader = libraries.join(LOADER);
    let patchelf = || {
        let mut command = Command::new(&loader);
        command.arg("--library-path").arg(&libraries).arg(root.join("usr/bin/patchelf"));
        command
    };
    let search_path = format!("{0}:{0}/pulseaudio", libraries.display());
    for program in PROGRAMS {
        let program = root.join("usr/bin").join(program);
        shell::run(patchelf().arg("--set-interpreter").arg(&loader).arg(&program))?;
        shell::run(patchelf().args(["--force-rpath", "--set-rpath", &search_path]).arg(&program))?;
    }
    // Its own run path names the system's folder, and would hide the programs' search path.
    shell::run(patchelf().arg("--remove-rpath").arg(libraries.join("libpulse.so.0").canonicalize()?))
}
