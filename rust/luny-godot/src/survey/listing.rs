//! The project's files that can hold names, and its sounds, read from the disk.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{fs, io};

use godot::classes::ProjectSettings;
use godot::obj::Singleton;

use crate::engine::files::has_extension;
use crate::engine::handles::string;
use crate::script::ROOT;

const EXTENSIONS: &[&str] = &["luny", "tscn", "tres", "scn", "res", "gd", "cs", "wav", "ogg", "mp3"];
/// Its GDScript passes names on, and supplies none.
const OWN_FOLDER: &str = "res://addons/luny/";

/// What changes when a file does. Godot's own times are whole seconds, which would miss a quick second save.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Stamp {
    modified: Option<SystemTime>,
    length: u64,
}

pub(super) fn on_disk(path: &str) -> PathBuf {
    ProjectSettings::singleton().globalize_path(&string(path)).to_string().into()
}

pub(super) fn read(path: &str) -> io::Result<String> {
    Ok(String::from_utf8_lossy(&fs::read(on_disk(path))?).trim_start_matches('\u{feff}').to_owned())
}

pub(super) fn list() -> BTreeMap<String, Stamp> {
    let (mut stamps, root) = (BTreeMap::new(), on_disk(ROOT));
    list_folder(ROOT, &root, &mut stamps, &mut root.canonicalize().into_iter().collect());
    stamps
}

/// `linked` has the folders that links have led to, since a link may lead round in a circle.
fn list_folder(
    folder: &str,
    place: &Path,
    stamps: &mut BTreeMap<String, Stamp>,
    linked: &mut BTreeSet<PathBuf>,
) {
    if folder == OWN_FOLDER || place.join(".gdignore").exists() {
        return;
    }
    for entry in fs::read_dir(place).into_iter().flatten().flatten() {
        let (name, place) = (entry.file_name().to_string_lossy().into_owned(), entry.path());
        let Some(kind) = entry.file_type().ok().filter(|_| !name.starts_with('.')) else { continue };
        if kind.is_dir() || kind.is_symlink() && place.is_dir() {
            if kind.is_dir() || place.canonicalize().is_ok_and(|target| linked.insert(target)) {
                list_folder(&format!("{folder}{name}/"), &place, stamps, linked);
            }
        } else if has_extension(&name, EXTENSIONS)
            && let Ok(file) = fs::metadata(&place)
        {
            stamps.insert(
                format!("{folder}{name}"),
                Stamp { modified: file.modified().ok(), length: file.len() },
            );
        }
    }
}
