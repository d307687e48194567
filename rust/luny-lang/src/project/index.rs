//! All that is known of a project, file by file.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use luny_core::classes::ClassDatabase;
use luny_script::Script;

use super::facts::{OtherScript, SceneFile, SceneNode, Settings};
use super::forest::Forest;
use super::survey::Survey;

/// A project's scripts, scenes and settings. A file that changes is simply given again.
#[derive(Default)]
pub struct Index {
    pub(super) settings: Settings,
    pub(super) scripts: BTreeMap<String, Script>,
    pub(super) scenes: BTreeMap<String, SceneFile>,
    pub(super) others: BTreeMap<String, OtherScript>,
    forest: OnceCell<Forest>,
}

impl Index {
    /// Replaces the settings.
    pub fn set_settings(&mut self, settings: Settings) {
        if self.settings.autoloads != settings.autoloads {
            self.forest.take();
        }
        self.settings = settings;
    }

    /// The settings.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Adds a script under its name, and gives back the one that it replaces.
    pub fn add_script(&mut self, script: Script) -> Option<Script> {
        let class = |script: &Script| script.outline().host_class.as_ref().map(|(class, _)| class.clone());
        let is_autoload = self.settings.autoloads.iter().any(|(_, path)| path == script.name());
        if is_autoload && self.scripts.get(script.name()).is_none_or(|former| class(former) != class(&script))
        {
            self.forest.take();
        }
        self.scripts.insert(script.name().to_owned(), script)
    }

    /// Adds a scene or a resource.
    pub fn add_scene(&mut self, path: &str, scene: SceneFile) {
        self.forest.take();
        self.scenes.insert(path.to_owned(), scene);
    }

    /// Adds a script in another language.
    pub fn add_other(&mut self, path: &str, script: OtherScript) {
        self.forest.take();
        self.others.insert(path.to_owned(), script);
    }

    /// Forgets a file, and the scripts that are built into it.
    pub fn remove(&mut self, path: &str) {
        fn remove_from<T>(files: &mut BTreeMap<String, T>, path: &str) -> bool {
            let inner = files.range(format!("{path}::")..format!("{path}:;")).map(|(path, _)| path.clone());
            let paths: Vec<String> = inner.chain([path.to_owned()]).collect();
            paths.iter().filter_map(|path| files.remove(path)).count() > 0
        }
        remove_from(&mut self.scripts, path);
        if remove_from(&mut self.others, path) | remove_from(&mut self.scenes, path) {
            self.forest.take();
        }
    }

    /// Surveys the project as it would be with this text of a script, which has not been saved.
    pub fn with_draft<T>(
        &mut self,
        draft: &Script,
        classes: &dyn ClassDatabase,
        work: impl FnOnce(&Survey) -> T,
    ) -> T {
        let saved = self.add_script(draft.clone());
        let result = work(&self.survey(classes));
        match saved {
            Some(saved) => drop(self.add_script(saved)),
            None => drop(self.scripts.remove(draft.name())),
        }
        result
    }

    /// Every script, by its path.
    pub fn scripts(&self) -> impl Iterator<Item = &Script> {
        self.scripts.values()
    }

    /// Every scene and resource, by its path.
    pub fn scenes(&self) -> impl Iterator<Item = (&str, &SceneFile)> {
        self.scenes.iter().map(|(path, scene)| (path.as_str(), scene))
    }

    /// Gathers what the files say together, to check scripts and to complete names.
    pub fn survey<'a>(&'a self, classes: &'a dyn ClassDatabase) -> Survey<'a> {
        Survey::new(self, self.forest.get_or_init(|| self.plant()), classes)
    }

    /// An autoload that is a script is a scene of one node.
    fn plant(&self) -> Forest {
        let as_scene = |(name, path): &(String, String)| {
            let class = self.engine_class_of(path)?;
            let node = SceneNode {
                name: name.clone(),
                class: Some(class),
                script: Some(path.clone()),
                ..SceneNode::default()
            };
            Some((path.clone(), SceneFile { nodes: vec![node], ..SceneFile::default() }))
        };
        let autoloads: Vec<_> = self.settings.autoloads.iter().filter_map(as_scene).collect();
        Forest::of(self.scenes().chain(autoloads.iter().map(|(path, scene)| (path.as_str(), scene))))
    }

    /// The class that a script extends. One that names a script's class is resolved by the class database.
    fn engine_class_of(&self, path: &str) -> Option<String> {
        if let Some(script) = self.scripts.get(path) {
            return Some(script.outline().host_class.as_ref().map_or("Node", |(class, _)| class).to_owned());
        }
        let bases =
            std::iter::successors(self.others.get(path), |script| self.others.get(script.base.as_ref()?));
        Some(bases.take(self.others.len()).last()?.base.clone().unwrap_or_else(|| "Node".to_owned()))
    }
}
