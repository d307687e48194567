//! `cargo xtask platforms`: the suite's tests on other platforms, each under its emulator.

mod browser;
mod qemu;
mod template;
mod wine;

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};

use crate::godot::Godot;
use crate::package::{self, cross};
use crate::platform::Platform;
use crate::sandbox::{Preset, Sandbox};
use crate::workspace::{self, Profile};
use crate::{files, shell};

/// Names the device that the suite's games run on.
const DEVICE: &str = "LUNY_DEVICE";
/// Names the zip that its projects then get the addon from.
pub const PACKAGE: &str = "LUNY_PACKAGE";
const TESTS: [&str; 5] =
    ["scenarios::", "saves::", "saved_games::", "devices::", "export::the_exported_demo"];
const PHONES: &str = "phones";

/// Another platform that a game can be run on from Linux.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Device {
    /// Windows, under Wine.
    Windows,
    /// Chromium, with an export without threads.
    Web,
    /// Chromium, with an export with threads.
    WebThreads,
    /// Linux on arm64, under QEMU.
    Arm64,
}

impl Device {
    const ALL: [Self; 4] = [Self::Windows, Self::Web, Self::WebThreads, Self::Arm64];

    /// The device that this run of the suite is for, if any.
    pub fn current() -> Option<Self> {
        Self::named(&env::var(DEVICE).ok()?)
    }

    fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|device| device.name() == name)
    }

    fn name(self) -> &'static str {
        match self {
            Self::Windows => "windows",
            Self::Web => "web",
            Self::WebThreads => "web-threads",
            Self::Arm64 => "arm64",
        }
    }

    fn platform(self) -> Platform {
        match self {
            Self::Windows => Platform::Windows,
            Self::Web => Platform::Web,
            Self::WebThreads => Platform::WebThreads,
            Self::Arm64 => Platform::LinuxArm64,
        }
    }

    /// The tests that make no sense there.
    fn skipped(self) -> &'static [&'static str] {
        match self {
            Self::Windows => &[],
            // A browser has no file that another program could read or hold.
            Self::Web | Self::WebThreads => &["a_kill_during_a_write", "another_program_has_open"],
            // Debian's engine has every module.
            Self::Arm64 => &["that_the_template_lacks"],
        }
    }

    /// How to export a release for it.
    pub fn preset(self) -> Result<Preset> {
        let web = |has_threads| -> Result<_> {
            let options = format!("variant/extensions_support=true\nvariant/thread_support={has_threads}");
            Ok(("Web", template::web(has_threads)?, "game.html", options))
        };
        let (platform, template, file, options) = match self {
            Self::Windows => {
                let options = "application/modify_resources=false\ndebug/export_console_wrapper=0";
                ("Windows Desktop", template::windows()?, "game.exe", options.into())
            }
            Self::Web => web(false)?,
            Self::WebThreads => web(true)?,
            Self::Arm64 => {
                let template = qemu::program("godot-template-release")?;
                ("Linux", template, "game", "binary_format/architecture=\"arm64\"".into())
            }
        };
        Ok(Preset { platform, profile: Profile::Release, template, file, options })
    }

    /// The device's engine, pointed at the sandbox's project.
    pub fn godot(self, sandbox: &Sandbox) -> Result<Command> {
        // Only the editor does without this file.
        let classes = sandbox.project().join(".godot/global_script_class_cache.cfg");
        if !classes.exists() {
            files::write(&classes, "list=[]\n")?;
        }
        let mut command = match self {
            Self::Windows => wine::command(sandbox, &template::windows()?)?,
            Self::Web | Self::WebThreads => return browser::project(sandbox, self == Self::WebThreads),
            Self::Arm64 => qemu::command(sandbox, &qemu::program("godot")?)?,
        };
        command.arg("--path").arg(sandbox.project());
        Ok(command)
    }

    /// The game that was exported with [`Self::preset`].
    pub fn game(self, sandbox: &Sandbox) -> Result<Command> {
        let game = sandbox.game(Profile::Release).with_file_name(self.preset()?.file);
        match self {
            Self::Windows => wine::command(sandbox, &game),
            Self::Web | Self::WebThreads => browser::export(sandbox, &game),
            Self::Arm64 => qemu::command(sandbox, &game),
        }
    }

    /// Where a path below the device's `user://`, as a game prints it, is on this machine.
    pub fn on_host(self, sandbox: &Sandbox, path: &str) -> PathBuf {
        match self {
            Self::Windows => wine::drive(sandbox).join(path.trim_start_matches("C:/")),
            Self::Web | Self::WebThreads => sandbox.home().join(path.trim_start_matches('/')),
            Self::Arm64 => path.into(),
        }
    }

    fn test(self, package: &Path) -> Result<()> {
        // What is missing is fetched and built here, where its progress shows.
        self.preset()?;
        self.godot(&Sandbox::new()?)?;
        let mut cargo = workspace::cargo();
        cargo
            .args(["test", "--package", "luny-tests", "--test", "suite", "--", "--include-ignored"])
            .args(TESTS);
        cargo.args(self.skipped().iter().flat_map(|test| ["--skip", test]));
        shell::run(cargo.env(DEVICE, self.name()).env(PACKAGE, package))
    }
}

/// Tests the device `name`, or all of them, also after one has failed, and ends on a summary.
pub fn run(name: Option<&str>) -> Result<()> {
    let devices = match name {
        None => Device::ALL.to_vec(),
        Some(PHONES) => Vec::new(),
        Some(name) => vec![Device::named(name).with_context(|| {
            format!("`{name}` is none of {}, {PHONES}", Device::ALL.map(Device::name).join(", "))
        })?],
    };
    let mut outcomes = Vec::new();
    let mut attempt = |name: &str, what: &str, job: &dyn Fn() -> Result<()>| {
        eprintln!("\n== {name}");
        let (started, outcome) = (Instant::now(), job());
        let (verdict, detail) =
            outcome.as_ref().map_or_else(|error| ("FAILED", format!("{error:#}")), |()| ("ok", what.into()));
        outcomes.push((
            outcome.is_ok(),
            format!("{name:<14} {verdict:<6} {:>5} s  {detail}", started.elapsed().as_secs()),
        ));
    };
    if !devices.is_empty() {
        ensure!(Platform::host()? == Platform::LinuxX64, "this task runs only on Debian for x86-64");
        Godot::find()?;
        // The editor that exports needs its own library.
        let platforms =
            [Platform::LinuxX64].into_iter().chain(devices.iter().map(|device| device.platform()));
        let package = package::cross_built(&Vec::from_iter(platforms), Vec::new(), "tested.zip")?;
        devices.iter().for_each(|device| attempt(device.name(), "run", &|| device.test(&package)));
    }
    if matches!(name, None | Some(PHONES)) {
        for phone in Platform::PHONES {
            attempt(phone.tags(), "type-checked only", &|| cross::check(phone));
        }
    }
    println!("\n== Summary");
    outcomes.iter().for_each(|(_, line)| println!("{line}"));
    ensure!(outcomes.iter().all(|(has_passed, _)| *has_passed), "not every platform passed");
    Ok(())
}
