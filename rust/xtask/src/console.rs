//! `cargo xtask console`: as much of a console port as can be tried without a console's SDK.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use object::read::archive::ArchiveFile;

use crate::godot::Godot;
use crate::sandbox::Sandbox;
use crate::workspace::{self, root};
use crate::{addon, files, shell};

const ENTRY_SYMBOL: &str = "luny_static_init";

/// Builds the static library, links it into a C program, runs it in Godot and returns its path.
pub fn build_and_check() -> Result<PathBuf> {
    ensure!(cfg!(target_os = "linux"), "this task links with GNU options, so it runs only on Linux");
    let godot = Godot::find()?;
    let folder = workspace::target_dir().join("console");
    let build =
        ["build", "--release", "--package", "luny-static", "--config", "profile.release.panic='abort'"];
    shell::run(workspace::cargo().args(build).arg("--target-dir").arg(&folder))?;
    let archive = folder.join("release/libluny_static.a");
    check_contents(&archive)?;

    let program = folder.join("link_check");
    link(&archive, root().join("rust/luny-static/link_check.c").as_os_str(), &program)?;
    shell::run(&mut Command::new(program))?;

    // A stock engine cannot take a static library, so for the run it is wrapped in a shared one.
    let wrapped = folder.join("libwrapped.so");
    link(&archive, "-shared".as_ref(), &wrapped)?;
    run_faulty_scripts(&godot, &wrapped)?;
    Ok(archive)
}

fn check_contents(archive: &Path) -> Result<()> {
    let data = &fs::read(archive)?[..];
    let archive = ArchiveFile::parse(data)?;
    let has_member =
        |start: &[u8]| archive.members().flatten().any(|member| member.name().starts_with(start));
    ensure!(has_member(b"panic_abort") && !has_member(b"panic_unwind"), "the library can still unwind");
    let mut symbols = archive.symbols()?.into_iter().flatten().flatten();
    let has_addon_entry = symbols.any(|symbol| symbol.name() == addon::ENTRY_SYMBOL.as_bytes());
    ensure!(!has_addon_entry, "the library was built with the addon's default features");
    Ok(())
}

fn link(archive: &Path, source_or_option: &OsStr, output: &Path) -> Result<()> {
    // Classes and blocks register from static constructors, which nothing refers to.
    let mut cc = Command::new("cc");
    cc.arg(source_or_option).arg("-Wl,--whole-archive").arg(archive).arg("-Wl,--no-whole-archive");
    shell::run(cc.args(["-Wl,--no-undefined", "-lpthread", "-ldl", "-lm", "-o"]).arg(output))
}

fn run_faulty_scripts(godot: &Godot, library: &Path) -> Result<()> {
    let sandbox = Sandbox::new()?;
    sandbox.copy_from(&root().join("tests/godot/no_unwinding"))?;
    addon::install(&sandbox.project(), library)?;
    let manifest = addon::manifest()?.replace(addon::ENTRY_SYMBOL, ENTRY_SYMBOL);
    files::write(&sandbox.project().join(addon::FOLDER).join(addon::MANIFEST), manifest)?;

    eprintln!("Running scripts that fail on purpose");
    let run = ["--headless", "--fixed-fps", "60", "--quit-after", "600", "--script", "main.gd"];
    let printed = shell::read(sandbox.godot(godot).args(run))?;
    print!("{printed}");
    ensure!(printed.contains("The game went on"), "the run ended early");
    Ok(())
}
