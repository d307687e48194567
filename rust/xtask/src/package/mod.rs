//! `cargo xtask package`: the zip that users install.

mod binary;
mod cross;

use std::collections::BTreeMap;
use std::fs;
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use crate::platform::Platform;
use crate::workspace::{self, Profile, root};
use crate::{addon, files};
use binary::Binary;

const VERSION: &str = env!("CARGO_PKG_VERSION");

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

/// Cross-builds and packages a library for every platform, and returns the zip's path.
pub fn for_all() -> Result<PathBuf> {
    let mut libraries = Vec::new();
    for platform in Platform::ALL {
        let library = cross::build(platform)?;
        binary::check_portable(platform, &Binary::read(&library)?)
            .with_context(|| format!("{} would not load on every machine", library.display()))?;
        libraries.push((platform, library));
    }
    let zip = workspace::target_dir().join(format!("package/luny-{VERSION}.zip"));
    write(&zip, &libraries, CompressionMethod::Deflated)?;
    Ok(zip)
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
    for (file, bytes) in contents {
        writer.start_file(format!("{}/{file}", addon::FOLDER), options)?;
        writer.write_all(&bytes)?;
    }
    files::write(zip, writer.finish()?.into_inner())
}

/// The manifest without the libraries of other platforms.
fn manifest_for(manifest: &str, platforms: &[Platform]) -> String {
    let absent = || Platform::ALL.into_iter().filter(|platform| !platforms.contains(platform));
    let kept = manifest.lines().filter(|line| !absent().any(|platform| line.contains(&platform.library())));
    kept.flat_map(|line| [line, "\n"]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_manifest_names_exactly_the_packaged_libraries() {
        for platforms in [&Platform::ALL[..], &[Platform::Windows], &[Platform::LinuxX64, Platform::MacOs]] {
            let manifest = manifest_for(&addon::manifest().unwrap(), platforms);
            let named: Vec<_> = manifest.lines().filter(|line| line.contains("/bin/")).collect();
            let line = |platform: &Platform| {
                format!("{} = \"res://addons/luny/{}\"", platform.tags(), platform.library())
            };
            assert_eq!(named, platforms.iter().map(line).collect::<Vec<_>>());
        }
    }
}
