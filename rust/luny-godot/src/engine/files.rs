//! Finds scenes and sounds by path, by file name, or in a variable.

use std::cell::{OnceCell, RefCell};

use godot::classes::{AudioStream, ResourceLoader};
use godot::prelude::*;
use luny_core::engine::{EngineError, EngineResult};
use luny_core::{Text, Value, suggest};
use rustc_hash::FxHashMap;

use super::handles;

/// A kind of file that scripts can name.
pub(crate) trait Asset: Inherits<Resource> {
    /// What messages call it.
    const NOUN: &'static str;
    const EXTENSIONS: &'static [&'static str];
}

impl Asset for PackedScene {
    const NOUN: &'static str = "scene";
    const EXTENSIONS: &'static [&'static str] = &["tscn", "scn"];
}

impl Asset for AudioStream {
    const NOUN: &'static str = "sound";
    const EXTENSIONS: &'static [&'static str] = &["wav", "ogg", "mp3"];
}

/// An [`Asset::NOUN`] and a name.
type Request = (&'static str, Text);

/// The project's files, listed once, and what each name has led to.
#[derive(Default)]
pub(crate) struct ProjectFiles {
    paths: OnceCell<Vec<String>>,
    /// Failures are kept too: thousands of instances may ask for one missing name in every frame.
    loaded: RefCell<FxHashMap<Request, EngineResult<Gd<Resource>>>>,
}

impl ProjectFiles {
    /// The resource that `asset` is or names.
    pub(crate) fn load<T: Asset>(&self, asset: &Value) -> EngineResult<Gd<T>> {
        let resource = match asset {
            Value::Text(name) => Some(self.load_named::<T>(name)?),
            other => other.as_object().and_then(handles::get::<Resource>),
        };
        resource.and_then(|resource| resource.try_cast().ok()).ok_or_else(|| {
            EngineError::new(match asset {
                Value::Text(name) => format!("\"{name}\" is not a {}", T::NOUN),
                other => format!("expected a {} or its name, not {}", T::NOUN, other.type_name()),
            })
        })
    }

    fn load_named<T: Asset>(&self, name: &Text) -> EngineResult<Gd<Resource>> {
        let key = (T::NOUN, name.clone());
        if let Some(known) = self.loaded.borrow().get(&key) {
            return known.clone();
        }
        let outcome = self.find::<T>(name).and_then(|path| {
            let resource = ResourceLoader::singleton().load(&handles::string(&path));
            resource.ok_or_else(|| EngineError::new(format!("the {} \"{path}\" cannot be loaded", T::NOUN)))
        });
        self.loaded.borrow_mut().insert(key, outcome.clone());
        outcome
    }

    /// The path of the one file that `name` means: a path, or its end with or without the extension.
    pub(crate) fn find<T: Asset>(&self, name: &str) -> EngineResult<String> {
        if name.contains("://") && ResourceLoader::singleton().exists(&handles::string(name)) {
            return Ok(name.to_owned());
        }
        let paths = self.paths.get_or_init(|| list_folder("res://"));
        let candidates =
            || paths.iter().map(String::as_str).filter(|path| has_extension(path, T::EXTENSIONS));
        let ends_with = |path: &str, end: &str| {
            path.strip_suffix(end).is_some_and(|folder| folder.is_empty() || folder.ends_with('/'))
        };
        let matching = |spell: fn(&str) -> String| -> Vec<&str> {
            let name = spell(name);
            let is_meant =
                |path: &&str| [*path, stem(path)].iter().any(|path| ends_with(&spell(path), &name));
            candidates().filter(is_meant).collect()
        };
        // Scenes are named in PascalCase and their files in snake_case.
        let found = Some(matching(str::to_owned))
            .filter(|found| !found.is_empty())
            .unwrap_or_else(|| matching(|name| name.to_lowercase().replace('_', "")));
        let noun = T::NOUN;
        match found[..] {
            [path] => Ok(path.to_owned()),
            [] => {
                let hint = match name.contains('/') {
                    true => suggest::hint(name, candidates()),
                    false => {
                        suggest::hint(name, candidates().filter_map(|path| stem(path).rsplit('/').next()))
                    }
                };
                Err(EngineError::new(format!("there is no {noun} \"{name}\"{hint}")))
            }
            _ => Err(EngineError::new(format!(
                "the {noun} \"{name}\" could be \"{}\"; write more of its path",
                found.join("\" or \"")
            ))),
        }
    }
}

/// The paths of the project's resources that have one of `extensions`, sorted.
#[cfg(feature = "editor")]
pub(crate) fn list(extensions: &[&str]) -> Vec<String> {
    list_folder("res://").into_iter().filter(|path| has_extension(path, extensions)).collect()
}

/// Unlike `DirAccess`, the resource loader gives an exported file its original name.
fn list_folder(folder: &str) -> Vec<String> {
    let is_ignored = godot::classes::FileAccess::file_exists(&format!("{folder}.gdignore"));
    let names = if is_ignored {
        PackedStringArray::new()
    } else {
        ResourceLoader::singleton().list_directory(folder)
    };
    let mut paths = Vec::new();
    for name in names.as_slice().iter().map(GString::to_string).filter(|name| !name.starts_with('.')) {
        let path = format!("{folder}{name}");
        if name.ends_with('/') {
            paths.extend(list_folder(&path));
        } else if ResourceLoader::singleton().exists(&path) {
            // Godot also lists a deleted file whose `.uid` remains.
            paths.push(path);
        }
    }
    paths.sort();
    paths
}

pub(crate) fn has_extension(path: &str, extensions: &[&str]) -> bool {
    path.rsplit_once('.')
        .is_some_and(|(_, found)| extensions.iter().any(|known| found.eq_ignore_ascii_case(known)))
}

fn stem(path: &str) -> &str {
    path.rsplit_once('.').map_or(path, |(stem, _)| stem)
}
