//! The platforms that the manifest has a library for.

use std::env::consts::{ARCH, OS};

use anyhow::{Result, bail};

/// One line of the manifest's `[libraries]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Platform {
    /// Linux on x86-64.
    LinuxX64,
    /// Linux on arm64.
    LinuxArm64,
    /// Windows on x86-64.
    Windows,
    /// macOS on either processor.
    MacOs,
    /// The web, without threads.
    Web,
    /// The web, with threads.
    WebThreads,
    /// Android on arm64.
    Android,
    /// iOS on a device.
    Ios,
}

impl Platform {
    /// Those that can be built for without a vendor's SDK.
    pub const OPEN: [Self; 6] =
        [Self::LinuxX64, Self::LinuxArm64, Self::Windows, Self::MacOs, Self::Web, Self::WebThreads];
    /// The others.
    pub const PHONES: [Self; 2] = [Self::Android, Self::Ios];

    /// Every platform.
    pub fn all() -> impl Iterator<Item = Self> {
        Self::OPEN.into_iter().chain(Self::PHONES)
    }

    /// The platform of this machine.
    pub fn host() -> Result<Self> {
        Ok(match (OS, ARCH) {
            ("linux", "x86_64") => Self::LinuxX64,
            ("linux", "aarch64") => Self::LinuxArm64,
            ("windows", "x86_64") => Self::Windows,
            ("macos", _) => Self::MacOs,
            _ => bail!("the manifest has no library for {OS} on {ARCH}; see docs/platforms.md"),
        })
    }

    /// Godot's feature tags for the platform. Its key in the manifest also has `single`.
    pub fn tags(self) -> &'static str {
        match self {
            Self::LinuxX64 => "linux.x86_64",
            Self::LinuxArm64 => "linux.arm64",
            Self::Windows => "windows.x86_64",
            Self::MacOs => "macos",
            Self::Web => "web.wasm32.nothreads",
            Self::WebThreads => "web.wasm32.threads",
            Self::Android => "android.arm64",
            Self::Ios => "ios",
        }
    }

    /// The Rust targets that the platform's packaged library is built for.
    pub fn targets(self) -> &'static [&'static str] {
        match self {
            Self::LinuxX64 => &["x86_64-unknown-linux-gnu"],
            Self::LinuxArm64 => &["aarch64-unknown-linux-gnu"],
            Self::Windows => &["x86_64-pc-windows-gnu"],
            Self::MacOs => &["x86_64-apple-darwin", "aarch64-apple-darwin"],
            Self::Web | Self::WebThreads => &["wasm32-unknown-emscripten"],
            Self::Android => &["aarch64-linux-android"],
            Self::Ios => &["aarch64-apple-ios"],
        }
    }

    /// The file name that the platform's linkers give a shared library called `stem`.
    pub fn file_name(self, stem: &str) -> String {
        match self {
            Self::LinuxX64 | Self::LinuxArm64 | Self::Android => format!("lib{stem}.so"),
            Self::Windows => format!("{stem}.dll"),
            Self::MacOs | Self::Ios => format!("lib{stem}.dylib"),
            Self::Web | Self::WebThreads => format!("{stem}.wasm"),
        }
    }

    /// Where the platform's library is in the addon's folder.
    pub fn library(self) -> String {
        format!("bin/{}", self.file_name(&format!("luny.{}", self.tags())))
    }
}
