//! Finding or fetching the engine and its export templates.

mod debian;
mod official;

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::cache::Cache;
use crate::shell;
use crate::workspace::Profile;
pub use official::Release;

const OLDEST: (u32, u32) = (4, 5);
/// The official release that is fetched.
const FETCHED: &str = "4.6.3-stable";
const ADVICE: &str = "no Godot 4.5 or later was found, and fetching one failed. Install it from \
    https://godotengine.org/download, then put it on the PATH as `godot` or set GODOT to the program's path";

/// A Godot editor that is new enough.
pub struct Godot {
    /// The program.
    pub path: PathBuf,
    /// The release it was made from, such as `4.5.1-stable`.
    tag: String,
}

impl Godot {
    /// `$GODOT`, or else the first on the `PATH` that is new enough, or else one fetched into the cache.
    pub fn find() -> Result<Self> {
        if let Some(path) = env::var_os("GODOT").filter(|path| !path.is_empty()) {
            return Self::at(Path::new(&path)).context("GODOT must be the path of Godot 4.5 or later");
        }
        let folders: Vec<_> = env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect();
        let names = ["godot", "godot4"].map(|name| format!("{name}{}", env::consts::EXE_SUFFIX));
        let mut candidates = folders.iter().flat_map(|folder| names.iter().map(|name| folder.join(name)));
        match candidates.find_map(|path| Self::at(&path).ok()) {
            Some(godot) => Ok(godot),
            None => Self::fetch().context(ADVICE),
        }
    }

    /// The Linux export template for this machine, fetched if the engine came without one.
    pub fn template(&self, profile: Profile) -> Result<PathBuf> {
        let packaged = self.path.canonicalize()?.with_file_name(format!("godot-template-{}", profile.name()));
        if packaged.exists() {
            return Ok(packaged);
        }
        Release::new(&self.tag, mirror().as_deref()).template(&Cache::of_user()?, profile)
    }

    fn fetch() -> Result<Self> {
        let cache = Cache::of_user()?;
        Self::at(&match (mirror(), debian::codename()) {
            (None, Some(codename)) => debian::engine(&cache, &codename)?,
            (mirror, _) => Release::new(FETCHED, mirror.as_deref()).engine(&cache)?,
        })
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

fn mirror() -> Option<String> {
    env::var("LUNY_GODOT_MIRROR").ok()
}

/// Major, minor and the release's tag, from a line such as `4.5.1.stable.official.f62fdbde1`.
fn parse_version(line: &str) -> Option<((u32, u32), String)> {
    let parts: Vec<_> = line.trim().split('.').collect();
    let numbers: Vec<u32> = parts.iter().map_while(|part| part.parse().ok()).collect();
    let tag = format!("{}-{}", parts[..numbers.len()].join("."), parts.get(numbers.len())?);
    Some(((*numbers.first()?, *numbers.get(1)?), tag))
}

#[cfg(test)]
mod tests {
    use super::parse_version;

    #[test]
    fn a_version_line_gives_the_release_tag() {
        assert_eq!(parse_version("4.5.stable.official.876b29033\r"), Some(((4, 5), "4.5-stable".into())));
        assert_eq!(parse_version("4.6.3.stable.debian4.6.3+ds-2"), Some(((4, 6), "4.6.3-stable".into())));
        assert_eq!(parse_version("4.10.beta2.mono.official"), Some(((4, 10), "4.10-beta2".into())));
        assert_eq!(parse_version("Usage: godot"), None);
    }
}
