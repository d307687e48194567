//! Brings edits of a script's text, and in a debug run of its file, to the running game.

use std::collections::VecDeque;
use std::fs;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use godot::classes::{Os, ProjectSettings};
use godot::init::is_editor_hint;
use godot::prelude::*;
use luny_core::ObjectId;
use luny_script::{Script, ScriptRunner};
use parking_lot::Mutex;

use super::{LunyScript, importers, programs};
use crate::engine::handles::{self, id_of};

/// More files than this are looked at in turns.
const FILES_A_FRAME: usize = 32;
/// An editor empties a file before it writes it, so an empty file counts only after this long.
const SETTLING: Duration = Duration::from_millis(500);

/// Pairs of an old and a new program. Any thread may edit or load a script.
static EDITS: Mutex<Vec<(Script, Script)>> = Mutex::new(Vec::new());
static WATCHED: Mutex<VecDeque<Watched>> = Mutex::new(VecDeque::new());

pub(super) fn announce(old: Script, new: Script) {
    if old != new {
        EDITS.lock().push((old, new));
    }
}

pub(crate) fn apply_edits(runner: &ScriptRunner) {
    let edits = std::mem::take(&mut *EDITS.lock());
    edits.iter().for_each(|(old, new)| runner.replace_script(old, new));
}

/// Tells one version of a file on disk from the next. Godot's own times count whole seconds.
#[derive(PartialEq)]
pub(super) struct Stamp {
    file: PathBuf,
    modified: SystemTime,
    length: u64,
}

impl Stamp {
    /// `None` where files are not watched, and for one in a pack.
    pub fn of(path: &GString) -> Option<Self> {
        Self::of_file(Self::file(path)?)
    }

    fn file(path: &GString) -> Option<PathBuf> {
        let is_watching = Os::singleton().is_debug_build() && !is_editor_hint();
        let file =
            is_watching.then(|| PathBuf::from(ProjectSettings::singleton().globalize_path(path).to_string()));
        file.filter(|file| file.is_absolute())
    }

    fn of_file(file: PathBuf) -> Option<Self> {
        let metadata = fs::metadata(&file).ok()?;
        Some(Self { file, modified: metadata.modified().ok()?, length: metadata.len() })
    }

    fn is_being_written(&self) -> bool {
        self.length == 0 && self.modified.elapsed().unwrap_or_default() < SETTLING
    }
}

struct Watched {
    /// `None` for a file that is watched as an import.
    script: Option<ObjectId>,
    path: String,
    stamp: Stamp,
}

pub(super) fn watch(script: &Gd<LunyScript>, path: &GString, stamp: Option<Stamp>) {
    WATCHED.lock().extend(stamp.map(|stamp| Watched {
        script: Some(id_of(script)),
        path: path.to_string(),
        stamp,
    }));
}

/// An import is watched also while its file is missing.
pub(super) fn watch_import(path: &str) {
    let Some(file) = Stamp::file(&handles::string(path)) else { return };
    let stamp =
        Stamp::of_file(file.clone()).unwrap_or(Stamp { file, modified: SystemTime::UNIX_EPOCH, length: 0 });
    WATCHED.lock().push_back(Watched { script: None, path: path.to_owned(), stamp });
}

/// Gives the scripts whose files have changed their new text.
pub(crate) fn watch_files() {
    let count = WATCHED.lock().len().min(FILES_A_FRAME);
    for _ in 0..count {
        let Some(mut watched) = WATCHED.lock().pop_front() else { break };
        if watched.script.is_some_and(|script| crate::engine::raw::object_pointer(script).is_none()) {
            continue;
        }
        let now = Stamp::of_file(watched.stamp.file.clone());
        if let Some(now) = now.filter(|now| *now != watched.stamp && !now.is_being_written())
            && let Ok(source) = programs::read(&GString::from(&watched.path))
        {
            watched.stamp = now;
            match watched.script.and_then(handles::get) {
                Some(script) => LunyScript::set_source(script, handles::string(&source)),
                None => {
                    programs::set_text(&watched.path, None);
                    importers::file_changed(&watched.path);
                }
            }
        }
        WATCHED.lock().push_back(watched);
    }
}
