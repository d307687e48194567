//! Listing, writing and copying files.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

/// The files under `folder`, relative to it and sorted, leaving out the relative paths in `except`.
pub fn list(folder: &Path, except: &[&str]) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    let mut pending = vec![PathBuf::new()];
    while let Some(relative) = pending.pop() {
        let here = folder.join(&relative);
        for entry in fs::read_dir(&here).with_context(|| format!("cannot list {}", here.display()))? {
            let path = relative.join(entry?.file_name());
            if except.iter().all(|excepted| path != Path::new(excepted)) {
                if folder.join(&path).is_dir() { &mut pending } else { &mut files }.push(path);
            }
        }
    }
    files.sort();
    Ok(files)
}

/// Writes a file, and the folders that lead to it.
pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    create_parent(path)?;
    fs::write(path, contents).with_context(|| format!("cannot write {}", path.display()))
}

/// Copies a file by way of a rename, because overwriting a library crashes a Godot that has it loaded.
pub fn replace(from: &Path, to: &Path) -> Result<()> {
    let copy = tempfile::NamedTempFile::new_in(create_parent(to)?)?.into_temp_path();
    fs::copy(from, &copy).with_context(|| format!("cannot copy {}", from.display()))?;
    copy.persist(to).with_context(|| format!("cannot replace {}", to.display()))
}

/// Copies the files that [`list`] gives into the folder `to`.
pub fn copy_folder(from: &Path, to: &Path, except: &[&str]) -> Result<()> {
    list(from, except)?.iter().try_for_each(|file| replace(&from.join(file), &to.join(file)))
}

/// A relative path as Godot and zip files spell it on every system.
pub fn with_slashes(path: &Path) -> String {
    path.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
}

fn create_parent(path: &Path) -> Result<&Path> {
    let parent = path.parent().with_context(|| format!("{} is not a file's path", path.display()))?;
    fs::create_dir_all(parent).with_context(|| format!("cannot create {}", parent.display()))?;
    Ok(parent)
}
