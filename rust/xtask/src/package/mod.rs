//! `cargo xtask package`: the zip that users install.

mod binary;
pub mod cross;

use std::collections::BTreeMap;
use std::fs;
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use crate::platform::Platform;
use crate::workspace::{self, Profile, root};
use crate::{addon, files, shell};
use binary::Binary;

const VERSION: &str = env!("CARGO_PKG_VERSION");
/// The Asset Library takes a zip's only top folder for a wrapper and drops it, so this file stands beside `addons/`.
const LABEL: &str = "LUNY.txt";

/// Packages a library built for this machine, and returns the zip's path.
pub fn for_host() -> Result<PathBuf> {
    let platform = Platform::host()?;
    let zip = workspace::target_dir().join(format!("package/luny-{VERSION}-{}.zip", platform.tags()));
    write(
        &zip,
        &[(platform, workspace::build_library(addon::PACKAGE, Profile::Release)?)],
        CompressionMethod::Deflated,
    )?;
    Ok(zip)
}

/// Cross-builds and packages a library for every platform that needs no SDK, and returns the zip's path.
pub fn for_all() -> Result<PathBuf> {
    cross_built(&Platform::OPEN, Vec::new(), &format!("luny-{VERSION}.zip"))
}

/// The same, and for Android and iOS. On any system but macOS, [`ios`] must have been run for this commit elsewhere.
pub fn for_all_and_phones() -> Result<PathBuf> {
    let ios = if cfg!(target_os = "macos") { ios()? } else { ios_library()? };
    ensure!(ios.is_file(), "run `cargo xtask ios` on a Mac, and copy what it builds to {}", ios.display());
    let platforms = [&[Platform::Android][..], &Platform::OPEN].concat();
    cross_built(&platforms, vec![(Platform::Ios, ios)], &format!("luny-{VERSION}.zip"))
}

/// Builds the library for iOS, and returns its path.
pub fn ios() -> Result<PathBuf> {
    let library = ios_library()?;
    files::replace(&cross::build(Platform::Ios)?, &library)?;
    Ok(library)
}

/// It is built on another machine, so its folder names the commit.
fn ios_library() -> Result<PathBuf> {
    let commit = commit()?;
    ensure!(!commit.ends_with("-dirty"), "commit your changes first: a package holds one commit's libraries");
    Ok(workspace::target_dir().join("ios").join(commit).join(Platform::Ios.library()))
}

/// Writes the zip `name` with newly built libraries for `platforms` and the given ones, and returns its path.
pub fn cross_built(
    platforms: &[Platform],
    mut libraries: Vec<(Platform, PathBuf)>,
    name: &str,
) -> Result<PathBuf> {
    let before = commit().ok();
    for platform in platforms {
        libraries.push((*platform, cross::build(*platform)?));
    }
    ensure!(commit().ok() == before, "the checkout changed while the libraries were built");
    let zip = workspace::target_dir().join("package").join(name);
    write(&zip, &libraries, CompressionMethod::Deflated)?;
    Ok(zip)
}

/// The checkout's commit, with `-dirty` after it if files have changed since.
fn commit() -> Result<String> {
    let describe = ["describe", "--always", "--dirty", "--abbrev=40", "--exclude=*"];
    Ok(shell::read(Command::new("git").current_dir(root()).args(describe))?.trim().to_owned())
}

/// Checks that each library is one Godot could load on its platform, and writes the package to `zip`.
pub fn write(zip: &Path, libraries: &[(Platform, PathBuf)], compression: CompressionMethod) -> Result<()> {
    let mut contents = BTreeMap::new();
    for (platform, library) in libraries {
        let binaries = Binary::read(library)?;
        binary::check(*platform, &binaries)
            .with_context(|| format!("{} is not the addon for {}", library.display(), platform.tags()))?;
        binaries.iter().for_each(|binary| eprintln!("{}: {binary}", platform.library()));
        contents.insert(platform.library(), fs::read(library)?);
    }
    let folder = root().join(addon::FOLDER);
    for file in files::list(&folder, &addon::BUILT)? {
        contents.insert(files::with_slashes(&file), fs::read(folder.join(file))?);
    }
    let platforms: Vec<_> = libraries.iter().map(|(platform, _)| *platform).collect();
    contents.insert(addon::MANIFEST.into(), manifest_for(&addon::manifest()?, &platforms).into());
    contents.extend(addon::licences(&platforms)?.map(|(name, text)| (name.into(), text.into())));

    let options = SimpleFileOptions::default().compression_method(compression);
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    let origin = commit().map(|commit| format!(", built from commit {commit}")).unwrap_or_default();
    writer.start_file(LABEL, options)?;
    writeln!(writer, "Luny {VERSION}{origin}.\nThe addon is {}/. You may delete this file.", addon::FOLDER)?;
    for (file, bytes) in contents {
        writer.start_file(format!("{}/{file}", addon::FOLDER), options)?;
        writer.write_all(&bytes)?;
    }
    files::write(zip, writer.finish()?.into_inner())
}

/// The manifest without the libraries of other platforms.
fn manifest_for(manifest: &str, platforms: &[Platform]) -> String {
    let absent = || Platform::all().filter(|platform| !platforms.contains(platform));
    let kept = manifest.lines().filter(|line| !absent().any(|platform| line.contains(&platform.library())));
    kept.flat_map(|line| [line, "\n"]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_manifest_names_exactly_the_packaged_libraries() {
        for platforms in [
            &Vec::from_iter(Platform::all())[..],
            &[Platform::Windows],
            &[Platform::LinuxX64, Platform::MacOs],
        ] {
            let manifest = manifest_for(&addon::manifest().unwrap(), platforms);
            let named: Vec<_> = manifest.lines().filter(|line| line.contains("/bin/")).collect();
            let line = |platform: &Platform| {
                format!("{}.single = \"res://addons/luny/{}\"", platform.tags(), platform.library())
            };
            assert_eq!(named, platforms.iter().map(line).collect::<Vec<_>>());
        }
    }
}
