//! The folder that users copy.

mod notices;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::files;
use crate::platform::Platform;
use crate::workspace::{self, Profile};

/// The addon's folder, in the checkout and in every project.
pub const FOLDER: &str = "addons/luny";
/// The manifest's name in that folder.
pub const MANIFEST: &str = "luny.gdextension";
/// What a build adds to that folder.
pub const BUILT: [&str; 4] = ["bin", MANIFEST, "LICENSE", "THIRD-PARTY-NOTICES.txt"];
/// The function in the library that Godot calls first.
pub const ENTRY_SYMBOL: &str = "luny_init";
/// Where a project lists the extensions that Godot loads.
pub const EXTENSION_LIST: &str = ".godot/extension_list.cfg";
/// The crate that the addon's library is built from.
pub const PACKAGE: &str = "luny-godot";

/// Builds the library and completes the checkout's `addons/luny`, whose path it returns.
pub fn build(profile: Profile) -> Result<PathBuf> {
    let folder = workspace::root().join(FOLDER);
    let library = workspace::build_library(PACKAGE, profile)?;
    files::replace(&library, &folder.join(Platform::host()?.library()))?;
    files::write(&folder.join(MANIFEST), manifest()?)?;
    for (name, text) in licences(&[Platform::host()?])? {
        files::write(&folder.join(name), text)?;
    }
    Ok(folder)
}

/// The names and texts of the licence files that go with libraries for `platforms`.
pub fn licences(platforms: &[Platform]) -> Result<[(&'static str, String); 2]> {
    let own = fs::read_to_string(workspace::root().join("LICENSE"))?;
    Ok([("LICENSE", own), ("THIRD-PARTY-NOTICES.txt", notices::generate(platforms)?)])
}

/// The text of the one manifest.
pub fn manifest() -> Result<String> {
    Ok(fs::read_to_string(workspace::root().join(".gdextension"))?)
}

/// Puts the addon into `project` with `library` as this machine's library, ready for a first run.
pub fn install(project: &Path, library: &Path) -> Result<()> {
    let folder = project.join(FOLDER);
    files::copy_folder(&workspace::root().join(FOLDER), &folder, &BUILT)?;
    files::replace(library, &folder.join(Platform::host()?.library()))?;
    files::write(&folder.join(MANIFEST), manifest()?)?;
    register(project)
}

/// Lists the extension as an earlier import would have.
///
/// A game loads only listed extensions, and a first import that finds one by itself crashes as it exits.
pub fn register(project: &Path) -> Result<()> {
    files::write(&project.join(EXTENSION_LIST), format!("res://{FOLDER}/{MANIFEST}\n"))
}
