//! A throwaway Godot project outside the checkout.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use tempfile::TempDir;

use crate::godot::Godot;
use crate::workspace::Profile;
use crate::{addon, files};

/// How a game is exported.
pub struct Preset {
    /// The platform, as Godot's Export dialog names it.
    pub platform: &'static str,
    /// Whether the export is for debugging.
    pub profile: Profile,
    /// The export template.
    pub template: PathBuf,
    /// The name of the game's main file.
    pub file: &'static str,
    /// Lines for the preset's options.
    pub options: String,
}

/// A project with its own `user://` and editor settings, removed when dropped.
pub struct Sandbox(TempDir);

impl Sandbox {
    /// A project with nothing in it, not even the addon.
    pub fn new() -> Result<Self> {
        let sandbox = Self(tempfile::Builder::new().prefix("luny-").tempdir()?);
        fs::create_dir(sandbox.home())?;
        files::write(&sandbox.project().join("project.godot"), "config_version=5\n")?;
        Ok(sandbox)
    }

    /// The folder that is `res://`.
    pub fn project(&self) -> PathBuf {
        self.0.path().join("project")
    }

    /// The folder that holds `user://` and the editor's settings.
    pub fn home(&self) -> PathBuf {
        self.0.path().join("home")
    }

    /// Copies the project in `folder` over this one, without its import cache or its copy of the addon.
    pub fn copy_from(&self, folder: &Path) -> Result<()> {
        files::copy_folder(folder, &self.project(), &[".godot", addon::FOLDER])
    }

    /// `program`, which is the engine or an exported game, kept away from the user's own Godot files.
    pub fn command(&self, program: &Path) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.home());
        let variables =
            ["HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "APPDATA", "LOCALAPPDATA"];
        command.envs(variables.map(|name| (name, self.home())));
        command
    }

    /// The engine, pointed at this project.
    pub fn godot(&self, godot: &Godot) -> Command {
        let mut command = self.command(&godot.path);
        command.arg("--path").arg(self.project());
        command
    }

    /// Where [`Self::export`] puts the game.
    pub fn game(&self, profile: Profile) -> PathBuf {
        self.0.path().join(profile.name()).join("game")
    }

    /// The command that exports the project for Linux. The lines in `overrides` override the preset's own.
    pub fn export(&self, godot: &Godot, profile: Profile, overrides: &str) -> Result<Command> {
        let processor = if cfg!(target_arch = "aarch64") { "arm64" } else { "x86_64" };
        let (template, options) =
            (godot.template(profile)?, format!("binary_format/architecture={processor:?}"));
        self.export_with(
            godot,
            &Preset { platform: "Linux", profile, template, file: "game", options },
            overrides,
        )
    }

    /// The command that exports the project with any preset.
    pub fn export_with(&self, godot: &Godot, preset: &Preset, overrides: &str) -> Result<Command> {
        let (Preset { platform, profile, template, file, options }, name) = (preset, preset.profile.name());
        let presets = format!(
            r#"[preset.0]
name="{platform}"
platform="{platform}"
runnable=true
export_filter="all_resources"
include_filter=""
exclude_filter=""
{overrides}

[preset.0.options]
custom_template/{name}={template:?}
{options}
"#
        );
        files::write(&self.project().join("export_presets.cfg"), presets)?;
        fs::create_dir_all(self.0.path().join(name))?;

        let mut command = self.godot(godot);
        command
            .args(["--headless", &format!("--export-{name}"), platform])
            .arg(self.game(*profile).with_file_name(file));
        Ok(command)
    }
}
