//! The libraries that tests load, each built once.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Mutex;

use xtask::workspace::{self, Profile};
use xtask::{addon, files};

/// The addon's library.
pub fn addon_library(profile: Profile) -> PathBuf {
    library_of(addon::PACKAGE, profile)
}

/// The library of a workspace crate that can stand in for the addon's.
pub fn library_of(package: &str, profile: Profile) -> PathBuf {
    // A failure is kept too, so that a broken crate is compiled once and not once a test.
    type Outcome = Result<PathBuf, String>;
    static BUILT: Mutex<BTreeMap<(String, Profile), Outcome>> = Mutex::new(BTreeMap::new());

    let key = (package.to_owned(), profile);
    let outcome = BUILT.lock().unwrap().entry(key).or_insert_with(|| build(package, profile)).clone();
    outcome.unwrap_or_else(|error| panic!("{error}"))
}

fn build(package: &str, profile: Profile) -> Result<PathBuf, String> {
    // Tests use a copy, which a later build cannot change under them. The checkout's addon is left alone.
    let copy = workspace::target_dir().join("test-libraries").join(format!("{package}.{}", profile.name()));
    if std::env::var_os("LUNY_SKIP_BUILD").is_none() || !copy.exists() {
        workspace::build_library(package, profile)
            .and_then(|library| files::replace(&library, &copy))
            .map_err(|error| format!("{error:#}"))?;
    }
    Ok(copy)
}
