//! The files of save slots. Nothing else in a game writes to the disk.

use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Once;
use std::thread::sleep;
use std::time::{Duration, Instant};

use godot::classes::{Engine, Os, ProjectSettings};
use godot::prelude::*;
use tempfile::NamedTempFile;

pub(super) const FOLDER: &str = "user://saves";
/// How long a file that another program has open is waited for.
const PATIENCE: Duration = Duration::from_secs(1);
/// Windows' codes for "access denied", "sharing violation" and "lock violation".
const IN_USE: [i32; 3] = [5, 32, 33];

fn folder() -> PathBuf {
    ProjectSettings::singleton().globalize_path(FOLDER).to_string().into()
}

fn file(slot: &str) -> PathBuf {
    folder().join(format!("{slot}.json"))
}

pub(super) fn exists(slot: &str) -> bool {
    file(slot).is_file()
}

pub(super) fn names() -> Vec<String> {
    let files = fs::read_dir(folder()).into_iter().flatten().flatten().filter(|entry| entry.path().is_file());
    files.filter_map(|entry| Some(entry.file_name().to_str()?.strip_suffix(".json")?.to_owned())).collect()
}

pub(super) fn read(slot: &str) -> io::Result<String> {
    retrying(|| fs::read_to_string(file(slot)))
}

/// The text is on the disk before the rename, so a power cut cannot leave an empty slot either.
pub(super) fn write(slot: &str, text: &str) -> io::Result<()> {
    fs::create_dir_all(folder())?;
    let mut draft = NamedTempFile::new_in(folder())?;
    draft.write_all(text.as_bytes())?;
    draft.as_file().sync_all()?;
    // `keep` takes away the mark with which Windows would leave it in memory.
    let draft = draft.into_temp_path().keep()?;
    change(|| fs::rename(&draft, file(slot))).inspect_err(|_| drop(fs::remove_file(&draft)))
}

pub(super) fn delete(slot: &str) -> io::Result<()> {
    change(|| fs::remove_file(file(slot)))
}

/// A file name for a copy of the slot, which no file has yet.
pub(super) fn backup_name(slot: &str) -> String {
    let mut names = (1..=u32::MAX).map(|number| format!("{slot}.json.{number}.bak"));
    names.find(|name| !folder().join(name).exists()).unwrap_or_default()
}

pub(super) fn rename(slot: &str, file_name: &str) -> io::Result<()> {
    change(|| fs::rename(file(slot), folder().join(file_name)))
}

fn change(attempt: impl FnMut() -> io::Result<()>) -> io::Result<()> {
    retrying(attempt)?;
    if cfg!(target_family = "wasm") {
        store_in_browser();
    }
    Ok(())
}

/// On Windows a virus scanner or a sync client can hold a file for a moment.
fn retrying<T>(mut attempt: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    let is_in_use = |error: &io::Error| error.raw_os_error().is_some_and(|code| IN_USE.contains(&code));
    let started = Instant::now();
    loop {
        match attempt() {
            Err(error) if cfg!(windows) && is_in_use(&error) && started.elapsed() < PATIENCE => {
                sleep(Duration::from_millis(5));
            }
            outcome => return outcome,
        }
    }
}

/// The web's files are in memory, and Godot copies them to the browser's storage only when it knows of a change.
fn store_in_browser() {
    static WARNING: Once = Once::new();
    if !Os::singleton().is_userfs_persistent() {
        WARNING.call_once(|| {
            tracing::warn!("the browser refuses storage, so saves last only until the tab closes")
        });
    } else if let Some(mut bridge) = javascript_bridge() {
        bridge.call("force_fs_sync", &[]);
    }
}

/// Godot's last copy to the browser's storage comes before the tree quits, so what is saved then needs one more.
pub(super) fn store_in_browser_after_exit() {
    // As it exits, Godot unmounts the files and closes the database.
    const SYNC_FIRST: &str = "{ const unmount = FS.unmount;
        FS.unmount = (path) => setTimeout(() => FS.syncfs(false, () => unmount(path))); }";
    if let Some(mut bridge) = javascript_bridge() {
        bridge.call("eval", vslice![SYNC_FIRST]);
    }
}

fn javascript_bridge() -> Option<Gd<Object>> {
    Engine::singleton().get_singleton("JavaScriptBridge")
}
