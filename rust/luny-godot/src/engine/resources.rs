//! The resources that a save may name: the project's own, and no code but the script of a node or resource.

use std::sync::LazyLock;

use godot::classes::{ResourceLoader, Script};
use godot::prelude::*;
use luny_core::engine::{EngineError, EngineResult};

use super::files::has_extension;
use super::handles;

const CODE_CLASSES: [&str; 2] = ["Script", "GDExtension"];
/// A file of these can hold a resource of any class.
const ANY_CLASS: [&str; 2] = ["tres", "res"];

fn is_code(resource: &Gd<Resource>) -> bool {
    CODE_CLASSES.into_iter().any(|class| resource.is_class(class))
}

/// Loading a script already runs code, so its file is refused by its extension.
fn is_code_file(file: &str) -> bool {
    static EXTENSIONS: LazyLock<Vec<String>> = LazyLock::new(|| {
        let of_class = |class| ResourceLoader::singleton().get_recognized_extensions_for_type(class).to_vec();
        CODE_CLASSES.into_iter().flat_map(of_class).map(String::from).collect()
    });
    !has_extension(file, &ANY_CLASS) && EXTENSIONS.iter().any(|extension| has_extension(file, &[extension]))
}

/// The file of a resource that may be built into a scene or another resource, if that lies in the project.
fn project_file(path: &str) -> Option<&str> {
    let file = path.split("::").next()?;
    let is_plain = |part: &str| !["", ".", ".."].contains(&part) && !part.contains(['\\', ':', '\0']);
    file.strip_prefix("res://")?.split('/').all(is_plain).then_some(file)
}

/// Whether a save may name this file.
pub(super) fn is_project_data(path: &str) -> bool {
    project_file(path).is_some_and(|file| !is_code_file(file))
}

/// The path that leads to `resource` in any run of the game. The error says what the resource is.
pub(super) fn path_of(resource: &Gd<Resource>) -> EngineResult<String> {
    let path = resource.get_path().to_string();
    if is_code(resource) {
        return Err(EngineError::new("a script"));
    }
    match project_file(&path) {
        Some(file) if !is_code_file(file) => Ok(path),
        _ => Err(EngineError::new(format!(
            "a value of type {} with no file in the project",
            resource.get_class()
        ))),
    }
}

/// Like [`path_of`], for a script.
pub(super) fn script_path(script: &Gd<Script>) -> Option<String> {
    Some(script.get_path().to_string()).filter(|path| project_file(path).is_some())
}

fn refusal(path: &str, reason: &str) -> EngineError {
    EngineError::new(format!("{:?} {reason}", path.chars().take(80).collect::<String>()))
}

/// `None` if the project has no such resource.
pub(super) fn load(path: &str) -> EngineResult<Option<Gd<Resource>>> {
    let file = project_file(path).ok_or_else(|| refusal(path, "is not a path in the project"))?;
    if is_code_file(file) {
        return Err(refusal(path, "is a script"));
    }
    match load_from(file, path) {
        Some(resource) if is_code(&resource) => Err(refusal(path, "is a script")),
        resource => Ok(resource),
    }
}

/// `None` if the project has no such script.
pub(super) fn load_script(path: &str) -> EngineResult<Option<Gd<Script>>> {
    let file = project_file(path).ok_or_else(|| refusal(path, "is not a path in the project"))?;
    let wrong = || refusal(path, "is not a script");
    if has_extension(file, &["gdextension"]) {
        return Err(wrong());
    }
    load_from(file, path).map(|resource| resource.try_cast().map_err(|_| wrong())).transpose()
}

/// `path` is `file`, or leads to a resource that is built into it.
fn load_from(file: &str, path: &str) -> Option<Gd<Resource>> {
    let (loader, file_name) = (ResourceLoader::singleton, handles::string(file));
    let whole = loader().exists(&file_name).then(|| loader().load(&file_name))??;
    if file == path { Some(whole) } else { loader().get_cached_ref(&handles::string(path)) }
}
