//! The project that a test's scripts are built in.

use std::collections::BTreeMap;

use luny_classes::GodotClasses;
use luny_core::classes::ClassDatabase;
use luny_script::Script;

/// Scripts that can import one another. They are checked against Godot's classes.
#[derive(Clone, Debug, Default)]
pub struct Files(BTreeMap<String, String>);

impl Files {
    /// Keeps `source` as the file `res://<name>.luny`, and builds it.
    pub fn add(&mut self, name: &str, source: &str) -> Script {
        let path = format!("res://{name}.luny");
        self.0.insert(path.clone(), source.to_owned());
        luny_lang::build_in(&path, source, self)
    }
}

impl luny_lang::Project for Files {
    fn read(&self, path: &str) -> Result<String, String> {
        self.0.get(path).cloned().ok_or_else(|| "there is no such file".to_owned())
    }

    fn classes(&self) -> Option<&dyn ClassDatabase> {
        Some(&GodotClasses)
    }
}
