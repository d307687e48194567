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
}

impl Platform {
    /// Every platform.
    pub const ALL: [Self; 4] = [Self::LinuxX64, Self::LinuxArm64, Self::Windows, Self::MacOs];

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

    /// Godot's feature tags for the platform: its key in the manifest.
    pub fn tags(self) -> &'static str {
        match self {
            Self::LinuxX64 => "linux.x86_64",
            Self::LinuxArm64 => "linux.arm64",
            Self::Windows => "windows.x86_64",
            Self::MacOs => "macos",
        }
    }

    /// The Rust targets that the platform's packaged library is built for.
    pub fn targets(self) -> &'static [&'static str] {
        match self {
            Self::LinuxX64 => &["x86_64-unknown-linux-gnu"],
            Self::LinuxArm64 => &["aarch64-unknown-linux-gnu"],
            Self::Windows => &["x86_64-pc-windows-gnu"],
            Self::MacOs => &["x86_64-apple-darwin", "aarch64-apple-darwin"],
        }
    }

    /// The file name that the platform's linkers give a shared library called `stem`.
    pub fn file_name(self, stem: &str) -> String {
        match self {
            Self::LinuxX64 | Self::LinuxArm64 => format!("lib{stem}.so"),
            Self::Windows => format!("{stem}.dll"),
            Self::MacOs => format!("lib{stem}.dylib"),
        }
    }

    /// Where the platform's library is in the addon's folder.
    pub fn library(self) -> String {
        format!("bin/{}", self.file_name(&format!("luny.{}", self.tags())))
    }
}
