//! Windows: a program under Wine, with a drive of its sandbox's own.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::cache::Cache;
use crate::sandbox::Sandbox;
use crate::{files, shell};

/// Rust's standard library imports this function, which Wine before 9 lacks.
const PROCESS_PRNG: &str = "#include <windows.h>
BOOLEAN NTAPI SystemFunction036(PVOID, ULONG);
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE bytes, SIZE_T count) { return SystemFunction036(bytes, count); }
";
/// What a prefix has of its own. The system's folder is large, so all share one.
const SETTINGS: [&str; 4] = [".update-timestamp", "system.reg", "user.reg", "userdef.reg"];

fn in_prefix<'a>(command: &'a mut Command, prefix: &Path) -> &'a mut Command {
    // The overrides keep Wine from offering to download .NET and a browser.
    command
        .env("WINEPREFIX", prefix)
        .env("WINEDEBUG", "-all")
        .env("WINEDLLOVERRIDES", "mscoree,mshtml,winemenubuilder.exe=")
}

fn shared_prefix() -> Result<PathBuf> {
    Cache::of_user()?.entry("wine", |prefix| {
        eprintln!("Setting Wine up in {}", prefix.display());
        shell::read(in_prefix(Command::new("wine").arg("wineboot"), prefix))
            .context("this needs Wine; see docs/building.md")?;
        shell::run(in_prefix(Command::new("wineserver").arg("--wait"), prefix))?;
        files::write(&prefix.join("prng.c"), PROCESS_PRNG)?;
        let build = "-shared prng.c -ladvapi32 -o drive_c/windows/system32/bcryptprimitives.dll";
        shell::run(Command::new("x86_64-w64-mingw32-gcc").current_dir(prefix).args(build.split(' ')))
    })
}

/// The sandbox's `C:`.
pub fn drive(sandbox: &Sandbox) -> PathBuf {
    sandbox.home().join("wine/drive_c")
}

/// `program` under Wine.
pub fn command(sandbox: &Sandbox, program: &Path) -> Result<Command> {
    let (shared, prefix) = (shared_prefix()?, sandbox.home().join("wine"));
    if !prefix.exists() {
        fs::create_dir_all(drive(sandbox))?;
        SETTINGS.iter().try_for_each(|file| files::replace(&shared.join(file), &prefix.join(file)))?;
        shell::run(
            Command::new("ln").arg("--symbolic").arg(shared.join("drive_c/windows")).arg(drive(sandbox)),
        )?;
    }
    let mut command = sandbox.command(Path::new("wine"));
    // Wine reads the names of files by the locale.
    in_prefix(&mut command, &prefix).env("LC_ALL", "C.UTF-8").arg(program);
    Ok(command)
}
