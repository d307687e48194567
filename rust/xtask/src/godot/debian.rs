//! Godot from Debian's own packages, unpacked into a private folder.
//!
//! Stable Debian has only Godot 3, and the suite that has Godot 4 needs a newer glibc. So the engine is
//! unpacked with all that it depends on and pointed at those libraries. The system's packages do not change.

use std::env::consts::ARCH;
use std::fs;
use std::io::stderr;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::cache::Cache;
use crate::shell;

const SUITE: &str = "forky";
const KEYRING: &str = "/usr/share/keyrings/debian-archive-keyring.gpg";
/// Each is both a package and the program in it.
const PROGRAMS: [&str; 3] = ["godot", "godot-template-debug", "godot-template-release"];
const LOADER: &str =
    if cfg!(target_arch = "aarch64") { "ld-linux-aarch64.so.1" } else { "ld-linux-x86-64.so.2" };

/// The name of this machine's Debian release, or `None` on any other system.
pub fn codename() -> Option<String> {
    let release = fs::read_to_string("/etc/os-release").ok()?;
    let field = |name| release.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix('='));
    (field("ID")? == "debian").then_some(field("VERSION_CODENAME")?.to_owned())
}

/// The engine's path, after fetching it if the cache lacks it.
pub fn engine(cache: &Cache, codename: &str) -> Result<PathBuf> {
    let root = cache.entry("godot-debian", |root| {
        eprintln!("Fetching Godot from Debian {SUITE} into {} (about 200 MB, once)", root.display());
        let apt = root.join("apt");
        download(&apt, &mirror(codename)?)?;
        unpack(&apt.join("cache/archives"), root)?;
        fs::remove_dir_all(apt)?;
        relocate(root)
    })?;
    Ok(root.join("usr/bin/godot"))
}

/// The Debian mirror that this machine's apt uses.
fn mirror(codename: &str) -> Result<String> {
    // Without release information this also works before the first `apt-get update`.
    let sources = shell::read(
        Command::new("apt-get")
            .args(["indextargets", "--no-release-info", "--format", "$(REPO_URI)"])
            .args([&format!("Release: {codename}"), "Component: main"]),
    )?;
    let mirror = sources.lines().min_by_key(|address| !address.ends_with("/debian/"));
    Ok(mirror.with_context(|| format!("apt has no source for Debian {codename}"))?.to_owned())
}

fn download(apt: &Path, mirror: &str) -> Result<()> {
    for folder in ["lists/partial", "cache/archives/partial", "parts"] {
        fs::create_dir_all(apt.join(folder))?;
    }
    fs::write(apt.join("status"), "")?;
    fs::write(apt.join("sources.list"), format!("deb [signed-by={KEYRING}] {mirror} {SUITE} main\n"))?;
    let folder = apt.display();
    // The system's hooks would refresh the system's own caches, so they are cleared.
    let settings = format!(
        r#"Dir::Etc::sourcelist "{folder}/sources.list";
Dir::Etc::sourceparts "{folder}/parts";
Dir::State::lists "{folder}/lists";
Dir::State::status "{folder}/status";
Dir::Cache "{folder}/cache";
Acquire::Languages "none";
Acquire::Retries "3";
#clear Acquire::IndexTargets::deb::DEP-11;
#clear APT::Default-Release;
#clear APT::Update;
"#
    );
    fs::write(apt.join("apt.conf"), settings)?;

    let apt_get = || {
        let mut command = Command::new("apt-get");
        command.arg("--config-file").arg(apt.join("apt.conf")).stdout(stderr());
        command
    };
    shell::run(apt_get().args(["update", "--error-on=any"]))?;
    let install = ["install", "--yes", "--download-only", "--no-install-recommends", "patchelf"];
    shell::run(apt_get().args(install).args(PROGRAMS))
}

fn unpack(archives: &Path, root: &Path) -> Result<()> {
    eprintln!("Unpacking");
    for entry in fs::read_dir(archives)? {
        let package = entry?.path();
        if package.extension().is_some_and(|extension| extension == "deb") {
            shell::run(Command::new("dpkg-deb").arg("--extract").arg(package).arg(root))?;
        }
    }
    Ok(())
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
