//! Finding or fetching the engine and its export templates.

mod debian;
mod official;
#[cfg(all(test, target_os = "linux", target_arch = "x86_64"))]
mod tests;

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::cache::Cache;
use crate::workspace::Profile;
use crate::{apt, shell};
use official::Release;

const OLDEST: (u32, u32) = (4, 5);
/// The official release that is fetched.
const FETCHED: &str = "4.6.3-stable";
const ADVICE: &str = "no Godot 4.5 or later was found, and fetching one failed. Install it from \
    https://godotengine.org/download, then put it on the PATH as `godot` or set GODOT to the program's path";

/// A Godot editor that is new enough.
#[derive(Debug)]
pub struct Godot {
    /// The program.
    pub path: PathBuf,
    /// The release it was made from, such as `4.5.1-stable`.
    tag: String,
}

/// Where to look for the engine, and where to fetch it from and to.
struct Places {
    chosen: Option<PathBuf>,
    folders: Vec<PathBuf>,
    mirror: Option<String>,
    cache: Cache,
}

impl Places {
    fn from_environment() -> Result<Self> {
        Ok(Self {
            chosen: env::var_os("GODOT").filter(|path| !path.is_empty()).map(PathBuf::from),
            folders: env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect(),
            mirror: env::var("LUNY_GODOT_MIRROR").ok(),
            cache: Cache::of_user()?,
        })
    }

    fn engine(&self) -> Result<Godot> {
        if let Some(chosen) = &self.chosen {
            // A bare name means a program on the PATH, as it does in a shell.
            let path = self.programs(&[chosen.as_path()]).next().filter(|_| chosen.iter().count() == 1);
            return Godot::at(path.as_ref().unwrap_or(chosen)).context("GODOT must name Godot 4.5 or later");
        }
        match self.programs(&["godot", "godot4"].map(Path::new)).find_map(|path| Godot::at(&path).ok()) {
            Some(godot) => Ok(godot),
            None => self.fetch().context(ADVICE),
        }
    }

    fn programs(&self, names: &[&Path]) -> impl Iterator<Item = PathBuf> {
        let paths = self.folders.iter().flat_map(|folder| names.iter().map(|name| folder.join(name)));
        paths.map(|path| path.with_added_extension(env::consts::EXE_EXTENSION)).filter(|path| path.is_file())
    }

    fn fetch(&self) -> Result<Godot> {
        Godot::at(&match (self.mirror.as_deref(), apt::codename()) {
            (None, Some(_)) => debian::engine(&self.cache)?,
            (mirror, _) => Release::new(FETCHED, mirror).engine(&self.cache)?,
        })
    }

    fn template(&self, godot: &Godot, profile: Profile) -> Result<PathBuf> {
        let packaged =
            godot.path.canonicalize()?.with_file_name(format!("godot-template-{}", profile.name()));
        if packaged.exists() {
            return Ok(packaged);
        }
        Release::new(&godot.tag, self.mirror.as_deref()).template(&self.cache, profile)
    }
}

impl Godot {
    /// `$GODOT`, or else the first on the `PATH` that is new enough, or else one fetched into the cache.
    pub fn find() -> Result<Self> {
        Places::from_environment()?.engine()
    }

    /// The Linux export template for this machine, fetched if the engine came without one.
    pub fn template(&self, profile: Profile) -> Result<PathBuf> {
        Places::from_environment()?.template(self, profile)
    }

    fn at(path: &Path) -> Result<Self> {
        let path = std::path::absolute(path)?;
        let printed = shell::read(Command::new(&path).arg("--version"))?;
        let (version, tag) = printed.lines().find_map(parse_version).with_context(|| {
            format!("{} printed {:?} and not a version of Godot", path.display(), printed.trim())
        })?;
        ensure!(version >= OLDEST, "{} is Godot {tag}", path.display());
        Ok(Self { path, tag })
    }
}

/// Major, minor and the release's tag, from a line such as `4.5.1.stable.official.f62fdbde1`.
fn parse_version(line: &str) -> Option<((u32, u32), String)> {
    let parts: Vec<_> = line.trim().split('.').collect();
    let numbers: Vec<u32> = parts.iter().map_while(|part| part.parse().ok()).collect();
    let tag = format!("{}-{}", parts[..numbers.len()].join("."), parts.get(numbers.len())?);
    Some(((*numbers.first()?, *numbers.get(1)?), tag))
}
