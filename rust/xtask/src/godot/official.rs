//! Godot's official releases, checked against their published SHA-512 sums.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use sha2::{Digest, Sha512};
use zip::ZipArchive;

use crate::cache::Cache;
use crate::platform::Platform;
use crate::shell;
use crate::workspace::Profile;

const RELEASES: &str = "https://github.com/godotengine/godot-builds/releases/download";
const SUMS: &str = "SHA512-SUMS.txt";

/// The files of one release on a server.
pub struct Release {
    tag: String,
    address: String,
}

impl Release {
    /// The release `tag`, on `mirror` or else on Godot's own server.
    pub fn new(tag: &str, mirror: Option<&str>) -> Self {
        let server = mirror.unwrap_or(RELEASES).trim_end_matches('/');
        Self { tag: tag.to_owned(), address: format!("{server}/{tag}") }
    }

    /// The editor for this machine, after fetching it if the cache lacks it.
    pub fn engine(&self, cache: &Cache) -> Result<PathBuf> {
        let platform = Platform::host()?;
        let name = |ending: &str| format!("Godot_v{}_{ending}", self.tag);
        let (archive, program) = match platform {
            Platform::LinuxX64 | Platform::LinuxArm64 => (name(platform.tags()), name(platform.tags())),
            Platform::Windows => (name("win64.exe"), name("win64.exe")),
            Platform::MacOs => (name("macos.universal"), "Godot.app/Contents/MacOS/Godot".to_owned()),
            _ => bail!("Godot has no editor to fetch for {}", platform.tags()),
        };
        let folder = cache.entry(&format!("godot-{}", self.tag), |folder| {
            self.unpack(&format!("{archive}.zip"), folder, |archive| Ok(archive.extract(folder)?))
        })?;
        Ok(folder.join(program))
    }

    /// The Linux export template for this machine's processor, after fetching it if the cache lacks it.
    pub fn template(&self, cache: &Cache, profile: Profile) -> Result<PathBuf> {
        let processor = if cfg!(target_arch = "aarch64") { "arm64" } else { "x86_64" };
        let name = |profile: Profile| format!("linux_{}.{processor}", profile.name());
        let folder = cache.entry(&format!("templates-{}", self.tag), |folder| {
            self.unpack(&format!("Godot_v{}_export_templates.tpz", self.tag), folder, |archive| {
                for name in [Profile::Debug, Profile::Release].map(name) {
                    let mut template = archive.by_name(&format!("templates/{name}"))?;
                    io::copy(&mut template, &mut File::create(folder.join(name))?)?;
                }
                Ok(())
            })
        })?;
        Ok(folder.join(name(profile)))
    }

    /// Downloads the archive `name` into `folder`, checks it, lets `extract` read it and removes it.
    fn unpack(
        &self,
        name: &str,
        folder: &Path,
        extract: impl FnOnce(&mut ZipArchive<File>) -> Result<()>,
    ) -> Result<()> {
        let sums = shell::read(self.curl(SUMS).args(["--silent", "--show-error"]))?;
        let published = sums
            .lines()
            .find_map(|line| line.trim().strip_suffix(name)?.strip_suffix("  "))
            .with_context(|| format!("{}/{SUMS} does not list {name}", self.address))?;

        eprintln!("Fetching {}/{name} into {}", self.address, folder.display());
        let path = folder.join(name);
        shell::run(self.curl(name).args(["--progress-bar", "--output"]).arg(&path))?;
        let actual = sha512(&path)?;
        ensure!(actual == published, "{name} is corrupt: its SHA-512 is {actual} and should be {published}");

        extract(&mut ZipArchive::new(File::open(&path)?)?)
            .with_context(|| format!("cannot unpack {name}"))?;
        Ok(fs::remove_file(path)?)
    }

    fn curl(&self, name: &str) -> Command {
        let mut command = Command::new("curl");
        command.args(["--fail", "--location", "--retry", "3", "--url", &format!("{}/{name}", self.address)]);
        command
    }
}

fn sha512(path: &Path) -> Result<String> {
    let mut reader = BufReader::with_capacity(1 << 20, File::open(path)?);
    let mut hasher = Sha512::new();
    while let chunk @ [_, ..] = reader.fill_buf()? {
        hasher.update(chunk);
        let length = chunk.len();
        reader.consume(length);
    }
    Ok(hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect())
}
