//! Debian's packages, fetched through a private apt state. That needs no root and changes no system package.

use std::fs;
use std::io::stderr;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail};
use tempfile::TempDir;

use crate::shell;

/// The suite that has Godot 4.
pub const TESTING: &str = "forky";
const KEYRING: &str = "/usr/share/keyrings/debian-archive-keyring.gpg";

/// The name of this machine's Debian release, or `None` on any other system.
pub fn codename() -> Option<String> {
    let release = fs::read_to_string("/etc/os-release").ok()?;
    let field = |name| release.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix('='));
    (field("ID")? == "debian").then_some(field("VERSION_CODENAME")?.to_owned())
}

/// The index of one suite, removed when dropped.
pub struct Apt(TempDir);

impl Apt {
    /// The programs of `suite` for this machine's processor, or for Debian's `architecture`.
    pub fn programs(suite: &str, architecture: Option<&str>) -> Result<Self> {
        let settings =
            |name| format!("APT::Architecture \"{name}\";\nAPT::Architectures {{ \"{name}\"; }};\n");
        Self::new("deb", suite, &architecture.map(settings).unwrap_or_default())
    }

    /// The source packages of `suite`.
    pub fn sources(suite: &str) -> Result<Self> {
        Self::new("deb-src", suite, "")
    }

    fn new(kind: &str, suite: &str, more_settings: &str) -> Result<Self> {
        let apt = Self(TempDir::new()?);
        for folder in ["lists/partial", "cache/archives/partial", "parts"] {
            fs::create_dir_all(apt.path(folder))?;
        }
        fs::write(apt.path("status"), "")?;
        fs::write(
            apt.path("sources.list"),
            format!("{kind} [signed-by={KEYRING}] {} {suite} main\n", mirror()?),
        )?;
        let folder = apt.0.path().display();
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
#clear APT::Architectures;
#clear APT::Default-Release;
#clear APT::Update;
{more_settings}"#
        );
        fs::write(apt.path("apt.conf"), settings)?;
        shell::run(apt.get().args(["update", "--error-on=any"]).stdout(stderr()))?;
        Ok(apt)
    }

    /// Unpacks `packages` and all that they depend on into `root`.
    pub fn unpack(&self, packages: &[&str], root: &Path) -> Result<()> {
        let install = ["install", "--yes", "--download-only", "--no-install-recommends"];
        shell::run(self.get().args(install).args(packages).stdout(stderr()))?;
        eprintln!("Unpacking");
        for entry in fs::read_dir(self.path("cache/archives"))? {
            let package = entry?.path();
            if package.extension().is_some_and(|extension| extension == "deb") {
                shell::run(Command::new("dpkg-deb").arg("--extract").arg(package).arg(root))?;
            }
        }
        Ok(())
    }

    /// Unpacks the upstream source of `package` into `folder`, without Debian's patches.
    pub fn unpack_source(&self, package: &str, folder: &Path) -> Result<()> {
        let listed = shell::read(self.get().args(["source", "--quiet=2", "--print-uris", package]))?;
        let is_upstream = |line: &&str| line.contains(".orig.tar.") && !line.contains(".asc");
        let line = listed.lines().find(is_upstream).unwrap_or_default();
        let [address, name, _size, hash] = line.split(' ').collect::<Vec<_>>()[..] else {
            bail!("apt lists no upstream source of {package}");
        };
        let mut fetch = Command::new("/usr/lib/apt/apt-helper");
        shell::read(
            fetch.args(["download-file", address.trim_matches('\'')]).arg(self.path(name)).arg(hash),
        )?;
        fs::create_dir_all(folder)?;
        let extract = ["--extract", "--strip-components=1", "--file"];
        shell::run(Command::new("tar").current_dir(folder).args(extract).arg(self.path(name)))
    }

    fn path(&self, file: &str) -> PathBuf {
        self.0.path().join(file)
    }

    fn get(&self) -> Command {
        let mut command = Command::new("apt-get");
        command.arg("--config-file").arg(self.path("apt.conf"));
        command
    }
}

/// The Debian mirror that this machine's apt uses.
fn mirror() -> Result<String> {
    let codename = codename().context("this needs Debian, whose packages it fetches")?;
    // Without release information this also works before the first `apt-get update`.
    let sources = shell::read(
        Command::new("apt-get")
            .args(["indextargets", "--no-release-info", "--format", "$(REPO_URI)"])
            .args([&format!("Release: {codename}"), "Component: main"]),
    )?;
    let mirror = sources.lines().min_by_key(|address| !address.ends_with("/debian/"));
    Ok(mirror.with_context(|| format!("apt has no source for Debian {codename}"))?.to_owned())
}
