//! The project that a test works in.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use xtask::devices::{self, Device};
use xtask::godot::Godot;
use xtask::sandbox::Sandbox;
use xtask::workspace::{Profile, root};
use xtask::{addon, files};
use zip::ZipArchive;

use crate::{Launch, Run, addon_library};

static GODOT: LazyLock<Godot> = LazyLock::new(|| Godot::find().unwrap());

/// A Godot project outside the checkout, with its own `user://`. It is removed when dropped.
pub struct Project(Sandbox);

impl Project {
    /// A project with nothing in it, not even the addon.
    pub fn bare() -> Self {
        Self(Sandbox::new().unwrap())
    }

    /// A project that holds only the addon: with its unoptimised library, or on a device the package under test.
    pub fn empty() -> Self {
        let project = Self::bare();
        let Some(zip) = std::env::var_os(devices::PACKAGE) else {
            return project.with_library(&addon_library(Profile::Debug));
        };
        ZipArchive::new(File::open(zip).unwrap()).unwrap().extract(project.path("")).unwrap();
        addon::register(&project.path("")).unwrap();
        project
    }

    /// A copy of `tests/godot/<name>` with the addon. The folder needs no `project.godot`.
    pub fn fixture(name: &str) -> Self {
        Self::empty().with_files(&format!("tests/godot/{name}"))
    }

    /// A [fixture](Self::fixture) with `case.gd`, which its scripts extend for [`Self::run_cases`].
    pub fn cases(name: &str) -> Self {
        Self::fixture(name).with_files("tests/godot/cases")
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

    /// Where a path below `user://`, as a game prints it, is on this machine.
    pub fn on_host(&self, path: &str) -> PathBuf {
        Device::current().map_or_else(|| path.into(), |device| device.on_host(&self.0, path))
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
        self.editor(&["--import"]).run();
        self
    }

    /// The engine on this project, headless and at a fixed 60 frames a second, with `arguments` last.
    pub fn godot(&self, arguments: &[&str]) -> Launch<'_> {
        match Device::current() {
            Some(device) => Launch::new(device.godot(&self.0).unwrap(), arguments),
            None => self.editor(arguments),
        }
    }

    /// Like [`Self::godot`], but always this machine's engine.
    pub fn editor(&self, arguments: &[&str]) -> Launch<'_> {
        Launch::new(self.0.godot(&GODOT), arguments)
    }

    /// The line that `script` prints once all of its `test_` methods have run.
    pub fn all_ran(&self, script: &str) -> String {
        format!("{} ran", self.read(script).matches("\nfunc test_").count())
    }

    /// Runs every `test_` method of `script`. One that fails reports an error, so only `messages` may come.
    #[track_caller]
    pub fn run_cases(&self, script: &str, messages: &[&str]) -> Run {
        let run = self.godot(&["--script", script]).verbose().expecting(messages).run();
        assert!(run.lines().contains(&self.all_ran(script).as_str()), "{run}");
        run
    }

    /// An export for Linux with that profile's template, or a release for the device. The lines in `overrides`
    /// override the preset's own.
    pub fn export(&self, profile: Profile, overrides: &str) -> Launch<'_> {
        let command = match Device::current() {
            Some(device) => self.0.export_with(&GODOT, &device.preset().unwrap(), overrides),
            None => self.0.export(&GODOT, profile, overrides),
        };
        Launch::new(command.unwrap(), &[])
    }

    /// The game that [`Self::export`] made. It always starts its main scene.
    pub fn game(&self, profile: Profile, arguments: &[&str]) -> Launch<'_> {
        let on_device = Device::current().map(|device| device.game(&self.0).unwrap());
        Launch::new(on_device.unwrap_or_else(|| self.0.command(&self.0.game(profile))), arguments)
    }
}
