//! Finds scenes and sounds by path, by file name, or in a variable.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::time::Instant;

use godot::classes::{AudioStream, FileAccess, ResourceLoader};
use godot::prelude::*;
use luny_core::engine::{EngineError, EngineResult};
use luny_core::{Text, Value, suggest};
use rustc_hash::FxHashMap;

use super::values::from_variant;
use super::{GodotEngine, handles};

/// A kind of file that scripts can name.
pub(crate) trait Asset: Inherits<Resource> {
    /// What messages call it.
    const NOUN: &'static str;
    const EXTENSIONS: &'static [&'static str];
    /// Those that count only where no file of the first has the name: a model often lies beside its scene.
    const OTHER_EXTENSIONS: &'static [&'static str];
}

impl Asset for PackedScene {
    const NOUN: &'static str = "scene";
    const EXTENSIONS: &'static [&'static str] = &["tscn", "scn"];
    const OTHER_EXTENSIONS: &'static [&'static str] =
        &["glb", "gltf", "blend", "fbx", "dae", "escn", "obj", "res"];
}

impl Asset for AudioStream {
    const NOUN: &'static str = "sound";
    const EXTENSIONS: &'static [&'static str] = &["wav", "ogg", "mp3"];
    const OTHER_EXTENSIONS: &'static [&'static str] = &["tres", "res"];
}

impl Asset for Resource {
    const NOUN: &'static str = "resource";
    const EXTENSIONS: &'static [&'static str] = &[];
    const OTHER_EXTENSIONS: &'static [&'static str] = &[];
}

/// Only loading tells what a file with one of these holds.
const ANY_CLASS: &[&str] = &["tres", "res", "obj"];

/// An [`Asset::NOUN`] and a name.
type Request = (&'static str, Text);

/// The project's files. Godot does not say when a pack adds to them, so a name that is missing has them listed again.
#[derive(Default)]
struct Listing {
    paths: RefCell<Rc<Vec<String>>>,
    /// When they were last listed.
    time: Cell<Option<Instant>>,
    /// The seconds that listing took and that the time since has not made up for.
    debt: Cell<f64>,
}

impl Listing {
    /// The share of the game's time that a name which stays missing may take.
    const SHARE: f64 = 0.01;

    /// Lists again, unless that has taken `most_debt` seconds of late. Returns whether it did.
    fn refresh(&self, most_debt: f64) -> bool {
        let repaid = self.time.get().map_or(0.0, |time| time.elapsed().as_secs_f64() * Self::SHARE);
        let debt = (self.debt.get() - repaid).max(0.0);
        if debt > most_debt {
            return false;
        }
        let start = Instant::now();
        self.paths.replace(list_folder("res://").into());
        self.debt.set(debt + start.elapsed().as_secs_f64());
        self.time.set(Some(Instant::now()));
        true
    }
}

/// What the names of the project's files have led to.
#[derive(Default)]
pub(crate) struct ProjectFiles {
    listing: Listing,
    /// What has been spawned or played in the current scene. Godot itself keeps no resource that is not in use.
    loaded: RefCell<FxHashMap<Request, Gd<Resource>>>,
    /// The same for `load` with a plain path.
    preloaded: RefCell<FxHashMap<Text, Value>>,
    /// Thousands of instances may ask for one missing name in every frame.
    missing: RefCell<FxHashMap<Request, EngineError>>,
    /// Files that could not be loaded, each with its time and size.
    broken: RefCell<FxHashMap<String, Option<(u64, i64)>>>,
}

impl ProjectFiles {
    /// The resource that `asset` is or names. It stays loaded until [`release`](Self::release).
    pub(crate) fn load<T: Asset>(&self, asset: &Value) -> EngineResult<Gd<T>> {
        let Value::Text(name) = asset else { return self.load_once(asset) };
        let key = (T::NOUN, name.clone());
        let known = self.loaded.borrow().get(&key).cloned();
        if let Some(known) = known.and_then(|known| known.try_cast().ok()) {
            return Ok(known);
        }
        let resource = self.load_once::<T>(asset)?;
        self.loaded.borrow_mut().insert(key, resource.clone().upcast());
        Ok(resource)
    }

    /// The resource that `asset` is or names, which only the caller holds.
    pub(super) fn load_once<T: Asset>(&self, asset: &Value) -> EngineResult<Gd<T>> {
        let resource = match asset {
            Value::Text(name) => Some(self.load_path::<T>(self.find::<T>(name)?)?),
            other => other.as_object().and_then(handles::get::<Resource>),
        };
        resource.and_then(|resource| resource.try_cast().ok()).ok_or_else(|| {
            EngineError::new(match asset {
                Value::Text(name) => format!("\"{name}\" is not a {}", T::NOUN),
                other => format!("expected a {} or its name, not {}", T::NOUN, other.type_name()),
            })
        })
    }

    /// The resource at `path`, as GDScript's `load` gives it.
    pub(super) fn resource(&self, path: &str) -> EngineResult<Gd<Resource>> {
        self.check_resource(path)?;
        self.load_path::<Resource>(path.to_owned())
    }

    /// Whether there is a resource at `path`. The error has the nearest path.
    pub(crate) fn check_resource(&self, path: &str) -> EngineResult {
        if ResourceLoader::singleton().exists(&handles::string(path)) {
            return Ok(());
        }
        let request = (Resource::NOUN, Text::from(path));
        Err(self
            .missing
            .borrow_mut()
            .entry(request)
            .or_insert_with(|| {
                self.listing.refresh(0.0);
                let nearest = suggest::nearest(path, self.listing.paths.borrow().iter())
                    .map(|it| format!("; did you mean \"{it}\"?"));
                EngineError::new(format!("there is no resource \"{path}\"{}", nearest.unwrap_or_default()))
            })
            .clone())
    }

    /// Godot prints errors at each attempt, so a broken file is tried again only when it has changed.
    fn load_path<T: Asset>(&self, path: String) -> EngineResult<Gd<Resource>> {
        let name = handles::string(&path);
        let stamp = || {
            let exists = FileAccess::file_exists(&name);
            exists.then(|| (FileAccess::get_modified_time(&name), FileAccess::get_size(&name)))
        };
        if self.broken.borrow().get(&path).is_none_or(|tried| *tried != stamp()) {
            match ResourceLoader::singleton().load(&name) {
                Some(resource) => return Ok(resource),
                None => self.broken.borrow_mut().insert(path.clone(), stamp()),
            };
        }
        Err(EngineError::new(format!("the {} \"{path}\" cannot be loaded", T::NOUN)))
    }

    /// Lets go of what the last scene used.
    pub(super) fn release(&self) {
        self.missing.take();
        self.broken.take();
        self.loaded.take();
        self.preloaded.take();
    }

    /// The path of the one file that `name` means: a path, or its end with or without the extension.
    pub(crate) fn find<T: Asset>(&self, name: &str) -> EngineResult<String> {
        if name.contains("://") && ResourceLoader::singleton().exists(&handles::string(name)) {
            return Ok(name.to_owned());
        }
        let search = || find_among::<T>(&self.listing.paths.borrow().clone(), name);
        let key = (T::NOUN, Text::from(name));
        let known = self.missing.borrow().get(&key).cloned();
        let most_debt = if known.is_some() { 0.1 } else { 1.0 };
        let outcome = match known.map_or_else(search, Err) {
            Err(_) if self.listing.refresh(most_debt) => search(),
            outcome => outcome,
        };
        match &outcome {
            Ok(_) => self.missing.borrow_mut().remove(&key),
            Err(error) => self.missing.borrow_mut().insert(key, error.clone()),
        };
        outcome
    }
}

impl GodotEngine {
    /// The resource at `path`. It stays loaded until the scene changes.
    pub(super) fn preload(&self, path: &Text) -> EngineResult<Value> {
        let known = self.files.preloaded.borrow().get(path).cloned();
        known.map_or_else(
            || {
                let resource = from_variant(&self.closed(|| self.files.resource(path))?.to_variant());
                self.files.preloaded.borrow_mut().insert(path.clone(), resource.clone());
                Ok(resource)
            },
            Ok,
        )
    }
}

fn find_among<T: Asset>(paths: &[String], name: &str) -> EngineResult<String> {
    let candidates =
        |extensions| paths.iter().map(String::as_str).filter(move |path| has_extension(path, extensions));
    let ends_with = |path: &str, end: &str| {
        path.strip_suffix(end).is_some_and(|folder| folder.is_empty() || folder.ends_with('/'))
    };
    let is_of_class = |path: &&str| {
        !has_extension(path, ANY_CLASS)
            || ResourceLoader::singleton()
                .load(*path)
                .is_some_and(|resource| resource.try_cast::<T>().is_ok())
    };
    let matching = |extensions, spell: fn(&str) -> String| {
        let name = spell(name);
        let is_meant = |path: &&str| [*path, stem(path)].iter().any(|path| ends_with(&spell(path), &name));
        let found: Vec<&str> = candidates(extensions).filter(is_meant).filter(is_of_class).collect();
        Some(found).filter(|found| !found.is_empty())
    };
    // Scenes are named in PascalCase and their files in snake_case.
    let found = [T::EXTENSIONS, T::OTHER_EXTENSIONS].into_iter().find_map(|extensions| {
        matching(extensions, str::to_owned)
            .or_else(|| matching(extensions, |name| name.to_lowercase().replace('_', "")))
    });
    let noun = T::NOUN;
    match found.as_deref() {
        Some([path]) => Ok((*path).to_owned()),
        Some(found) => Err(EngineError::new(format!(
            "the {noun} \"{name}\" could be \"{}\"; write more of its path",
            found.join("\" or \"")
        ))),
        None => {
            let others = candidates(T::OTHER_EXTENSIONS).filter(|path| !has_extension(path, ANY_CLASS));
            let all = candidates(T::EXTENSIONS).chain(others);
            let hint = if name.contains('/') {
                suggest::hint(name, all)
            } else {
                suggest::hint(name, all.filter_map(|path| stem(path).rsplit('/').next()))
            };
            Err(EngineError::new(format!("there is no {noun} \"{name}\"{hint}")))
        }
    }
}

pub(super) fn unusable(scene: &Gd<PackedScene>) -> EngineError {
    EngineError::new(format!("the scene \"{}\" cannot be instantiated", scene.get_path()))
}

/// The paths of the project's resources that have one of `extensions`, sorted.
#[cfg(feature = "editor")]
pub(crate) fn list(extensions: &[&str]) -> Vec<String> {
    list_folder("res://").into_iter().filter(|path| has_extension(path, extensions)).collect()
}

/// Unlike `DirAccess`, the resource loader gives an exported file its original name.
fn list_folder(folder: &str) -> Vec<String> {
    let is_ignored = FileAccess::file_exists(&format!("{folder}.gdignore"));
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
