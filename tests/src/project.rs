//! The project that a test works in.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use xtask::godot::Godot;
use xtask::sandbox::Sandbox;
use xtask::workspace::{Profile, root};
use xtask::{addon, files};

use crate::{Launch, addon_library};

static GODOT: LazyLock<Godot> = LazyLock::new(|| Godot::find().unwrap());

/// A Godot project outside the checkout, with its own `user://`. It is removed when dropped.
pub struct Project(Sandbox);

impl Project {
    /// A project with nothing in it, not even the addon.
    pub fn bare() -> Self {
        Self(Sandbox::new().unwrap())
    }

    /// A project that holds only the addon, with its unoptimised library.
    pub fn empty() -> Self {
        Self::bare().with_library(&addon_library(Profile::Debug))
    }

    /// A copy of `tests/godot/<name>` with the addon. The folder needs no `project.godot`.
    pub fn fixture(name: &str) -> Self {
        Self::empty().with_files(&format!("tests/godot/{name}"))
    }

    /// A copy of `godot-project` with the addon, not yet imported.
    pub fn demo() -> Self {
        Self::empty().with_files("godot-project")
    }

    /// Adds the files in `folder`, which is relative to the checkout.
    pub fn with_files(self, folder: &str) -> Self {
        self.0.copy_from(&root().join(folder)).unwrap();
        self
    }

    /// Installs the addon with `library` as its library.
    pub fn with_library(self, library: &Path) -> Self {
        addon::install(&self.0.project(), library).unwrap();
        self
    }

    /// Where `res://<file>` is on disk.
    pub fn path(&self, file: &str) -> PathBuf {
        self.0.project().join(file)
    }

    /// The folder above `user://` and the editor's settings.
    pub fn home(&self) -> PathBuf {
        self.0.home()
    }

    /// Writes `res://<file>`.
    pub fn write(&self, file: &str, contents: impl AsRef<[u8]>) -> &Self {
        files::write(&self.path(file), contents).unwrap();
        self
    }

    /// The text of `res://<file>`.
    pub fn read(&self, file: &str) -> String {
        fs::read_to_string(self.path(file)).unwrap_or_else(|error| panic!("cannot read {file}: {error}"))
    }

    /// Sets a project setting such as `application/run/main_scene`. `value` is in Godot's notation.
    pub fn set(&self, setting: &str, value: &str) -> &Self {
        let (section, key) = setting.split_once('/').expect("a setting starts with its section");
        self.write("project.godot", format!("{}\n[{section}]\n{key}={value}\n", self.read("project.godot")))
    }

    /// Imports the project. That takes seconds, and only assets and `class_name`s need it.
    pub fn import(&self) -> &Self {
        self.godot(&["--import"]).run();
        self
    }

    /// The engine on this project, headless and at a fixed 60 frames a second, with `arguments` last.
    pub fn godot(&self, arguments: &[&str]) -> Launch<'_> {
        Launch::new(self.0.godot(&GODOT), arguments)
    }

    /// An export for Linux with that profile's template. The lines in `preset` override the preset's own.
    pub fn export(&self, profile: Profile, preset: &str) -> Launch<'_> {
        Launch::new(self.0.export(&GODOT, profile, preset).unwrap(), &[])
    }

    /// The game that [`Self::export`] made. It always starts its main scene.
    pub fn game(&self, profile: Profile, arguments: &[&str]) -> Launch<'_> {
        Launch::new(self.0.command(&self.0.game(profile)), arguments)
    }
}
