//! The folder outside the checkout that holds fetched tools.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

/// A folder of fetched tools, one in each subfolder.
pub struct Cache(pub PathBuf);

impl Cache {
    /// `$LUNY_CACHE`, or else `.cache/luny` in the home folder.
    pub fn of_user() -> Result<Self> {
        let folder = match std::env::var_os("LUNY_CACHE") {
            Some(folder) => std::path::absolute(folder)?,
            None => std::env::home_dir().context("no home folder; set LUNY_CACHE")?.join(".cache/luny"),
        };
        Ok(Self(folder))
    }

    /// The subfolder `name`, which `fill` fills unless an earlier call finished doing so.
    ///
    /// It is filled in place, because patched programs and virtual environments record their own path.
    pub fn entry(&self, name: &str, fill: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
        fs::create_dir_all(&self.0).with_context(|| format!("cannot create {}", self.0.display()))?;
        let lock = File::create(self.0.join(format!("{name}.lock")))?;
        lock.lock()?;

        let folder = self.0.join(name);
        let complete = folder.join(".complete");
        if !complete.exists() {
            if folder.exists() {
                fs::remove_dir_all(&folder)?;
            }
            fs::create_dir(&folder)?;
            fill(&folder)?;
            File::create(complete)?;
        }
        Ok(folder)
    }
}
