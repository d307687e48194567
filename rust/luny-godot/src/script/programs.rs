//! Builds texts in this project, and keeps the latest program of each path.

use std::cell::RefCell;
use std::collections::BTreeMap;

use godot::classes::FileAccess;
use godot::classes::file_access::ModeFlags;
use godot::global::Error;
use godot::init::is_editor_hint;
use godot::prelude::*;
use luny_core::ObjectId;
use luny_core::classes::ClassDatabase;
use luny_script::{Script, Severity};
use parking_lot::Mutex;

use super::classes::ProjectClasses;
use crate::engine::{handles, raw};

/// What messages call a script that has no path.
const UNSAVED: &str = "<script>";
pub(crate) const ROOT: &str = "res://";

/// The latest program of each path. Godot drops a resource with its last scene, and a script that is loaded
/// again must still be the same script: built once, reported once, and in the same place in the order.
static PROGRAMS: Mutex<BTreeMap<String, Program>> = Mutex::new(BTreeMap::new());

/// The texts that `set_source` has given to the resources of files, each with its resource. An import reads them in
/// place of the file.
static EDITED: Mutex<BTreeMap<String, (ObjectId, String)>> = Mutex::new(BTreeMap::new());

/// A script, and the files that it was meant to import and could not.
#[derive(Clone)]
pub(super) struct Program {
    pub script: Script,
    missing: Vec<String>,
}

impl Program {
    /// The files whose texts it depends on, besides its own.
    pub fn imports(&self) -> impl Iterator<Item = String> {
        self.script
            .files()
            .skip(1)
            .map(|(path, _)| path)
            .chain(self.missing.iter().map(String::as_str))
            .map(str::to_owned)
    }

    pub fn has_errors(&self) -> bool {
        self.script.diagnostics().iter().any(|found| found.severity == Severity::Error)
    }

    /// Whether a build of `source` would give the same.
    fn is_built_from(&self, source: &str) -> bool {
        self.script.source() == source
            && self.script.files().skip(1).all(|(path, text)| imported(path).is_ok_and(|now| now == text))
            && self.missing.iter().all(|path| imported(path).is_err())
            // In the editor, a class or an autoload that it lacked may have been added.
            && !(is_editor_hint() && self.has_errors())
    }

    fn is_like(&self, other: &Self) -> bool {
        self.script.files().eq(other.script.files()) && messages(&self.script).eq(messages(&other.script))
    }
}

fn messages(script: &Script) -> impl Iterator<Item = &String> {
    script.diagnostics().iter().map(|found| &found.message)
}

#[derive(Default)]
struct Project {
    classes: ProjectClasses,
    missing: RefCell<Vec<String>>,
}

impl luny_lang::Project for Project {
    fn read(&self, path: &str) -> Result<String, String> {
        imported(path).map_err(|error| {
            self.missing.borrow_mut().push(path.to_owned());
            match error {
                Error::ERR_FILE_NOT_FOUND => format!("there is no such file{}", nearest_file(path)),
                other => godot::global::error_string(other.ord().into()).to_string().to_lowercase(),
            }
        })
    }

    fn root(&self) -> &str {
        ROOT
    }

    fn classes(&self) -> Option<&dyn ClassDatabase> {
        Some(&self.classes)
    }
}

/// The end of a message about a missing script, if its folder has one with a like name.
fn nearest_file(path: &str) -> String {
    let (folder, name) = path.split_at(path.rfind('/').map_or(0, |slash| slash + 1));
    let files = godot::classes::DirAccess::open(folder).map(|folder| folder.get_files()).unwrap_or_default();
    let files: Vec<String> = files.as_slice().iter().map(GString::to_string).collect();
    let stems = files.iter().filter_map(|file| file.strip_suffix(".luny"));
    let nearest = luny_core::suggest::nearest(name.trim_end_matches(".luny"), stems);
    nearest.map(|stem| format!("; did you mean \"{stem}.luny\"?")).unwrap_or_default()
}

/// The text of a file. What is not UTF-8 leaves marks in it, for which the build names the cause.
pub(super) fn read(path: &GString) -> Result<String, Error> {
    let mut file = FileAccess::open(path, ModeFlags::READ).ok_or_else(FileAccess::get_open_error)?;
    let length = file.get_length().cast_signed();
    Ok(String::from_utf8_lossy(file.get_buffer(length).as_slice()).trim_start_matches('\u{feff}').to_owned())
}

fn imported(path: &str) -> Result<String, Error> {
    // In the editor nothing watches the file once its resource is gone.
    let holds =
        |(resource, _): &&(ObjectId, String)| !is_editor_hint() || raw::object_pointer(*resource).is_some();
    let edited = EDITED.lock().get(path).filter(holds).map(|(_, text)| text.clone());
    let path = handles::string(path);
    match edited {
        Some(text) => Ok(text),
        None if FileAccess::file_exists(&path) => read(&path),
        None => Err(Error::ERR_FILE_NOT_FOUND),
    }
}

/// Has imports of `path` read the text of this resource, or with `None` the file again.
pub(super) fn set_text(path: &str, edit: Option<(ObjectId, String)>) {
    match edit {
        Some(edit) => EDITED.lock().insert(path.to_owned(), edit),
        None => EDITED.lock().remove(path),
    };
}

fn build_afresh(path: &str, source: &str) -> Program {
    let project = Project::default();
    let script = luny_lang::build_in(if path.is_empty() { UNSAVED } else { path }, source, &project);
    Program { script, missing: project.missing.take() }
}

/// Gives `work` a text that is being typed, as the script at `path`.
#[cfg(feature = "editor")]
pub(crate) fn with_draft<T>(path: &str, source: &str, work: impl FnOnce(luny_lang::editor::Draft) -> T) -> T {
    work(luny_lang::editor::Draft { path, source, project: &Project::default() })
}

/// The program of a file, without a resource for it. `None` unless its text has `word`.
pub(crate) fn of_file(path: &GString, word: &str) -> Option<Script> {
    let source = read(path).ok().filter(|source| source.contains(word))?;
    Some(build_afresh(&path.to_string(), &source).script)
}

/// The program of `source`. It is `former`, or the latest of `path`, unless something has changed since.
pub(super) fn build(path: &str, source: &str, former: Option<Program>) -> Program {
    let known = former.or_else(|| PROGRAMS.lock().get(path).cloned());
    if let Some(known) = known.as_ref().filter(|known| known.is_built_from(source)) {
        return known.clone();
    }
    let built = build_afresh(path, source);
    if path.is_empty() {
        return known.filter(|known| known.is_like(&built)).unwrap_or(built);
    }
    // Another thread may have built the same text meanwhile.
    let mut programs = PROGRAMS.lock();
    let latest = programs.entry(path.to_owned()).or_insert_with(|| built.clone());
    if !latest.is_like(&built) {
        *latest = built;
    }
    latest.clone()
}
