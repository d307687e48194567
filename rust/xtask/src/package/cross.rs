//! Building for other platforms.

use std::env::consts::OS;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::binary::{self, Binary, GLIBC};
use crate::platform::Platform;
use crate::toolchain::{Toolchain, cross_dir};
use crate::{addon, files, shell};

/// Android 7, the oldest that Godot runs on.
const ANDROID_API: u32 = 24;
/// Luny calls little of gdext, so the rest need not be compiled.
const SKIP_UNUSED: [&str; 3] = [
    "-Zprofile-hint-mostly-unused",
    "--config",
    "profile.release.package.godot-core.hint-mostly-unused=true",
];

/// Builds the addon's optimised library for `platform`, checks that it is portable, and returns its path.
pub fn build(platform: Platform) -> Result<PathBuf> {
    eprintln!("Building the library for {}", platform.tags());
    // cargo-zigbuild joins both Mac targets under this name.
    let target = if platform == Platform::MacOs { "universal2-apple-darwin" } else { platform.targets()[0] };
    shell::run(&mut command(platform, target)?)?;

    // Both of the web's libraries are built at the same path.
    let built =
        cross_dir().join(target).join("release").join(platform.file_name(&addon::PACKAGE.replace('-', "_")));
    let library = cross_dir().join(platform.library());
    files::replace(&built, &library)?;
    binary::check_portable(platform, &Binary::read(&library)?)
        .with_context(|| format!("{} would not load on every machine", library.display()))?;
    Ok(library)
}

fn command(platform: Platform, target: &str) -> Result<Command> {
    let start = |tools: Toolchain, program, task, target: &str| -> Result<Command> {
        let mut cargo = cargo(&tools, program, task, platform)?;
        cargo.args(["--release", "--target", target]).args(SKIP_UNUSED);
        Ok(cargo)
    };
    let rust = Toolchain::rust()?;
    let mut cargo;
    match platform {
        Platform::LinuxX64 | Platform::LinuxArm64 => {
            let with_glibc = format!("{target}.{}.{}", GLIBC.0, GLIBC.1);
            cargo = start(rust.and(Toolchain::zig()?), "cargo-zigbuild", "zigbuild", &with_glibc)?;
        }
        Platform::MacOs => cargo = start(rust.and(Toolchain::zig()?), "cargo-zigbuild", "zigbuild", target)?,
        Platform::Windows => {
            // Rust's list of exports does not reach Zig, which would export more symbols than a DLL may have.
            let exports = cross_dir().join("exports.def");
            files::write(&exports, format!("EXPORTS\n    {}\n", addon::ENTRY_SYMBOL))?;
            cargo = start(rust.and(Toolchain::zig()?), "cargo-zigbuild", "rustc", target)?;
            cargo.arg("--").arg(format!("-Clink-arg={}", exports.display()));
        }
        Platform::Web | Platform::WebThreads => {
            // Above this level Emscripten runs wasm-opt, and conda-forge's is too old for it.
            cargo = start(rust.and(Toolchain::emscripten()?), "cargo", "rustc", target)?;
            cargo.args(["--", "-Clink-arg=-O1"]);
        }
        Platform::Android => {
            let ndk = std::env::var("ANDROID_NDK_HOME").context("set ANDROID_NDK_HOME to Android's NDK")?;
            let host = if OS == "macos" { "darwin" } else { OS };
            let linker =
                format!("{ndk}/toolchains/llvm/prebuilt/{host}-x86_64/bin/{target}{ANDROID_API}-clang");
            cargo = start(rust, "cargo", "build", target)?;
            cargo.env("CARGO_TARGET_AARCH64_LINUX_ANDROID_LINKER", linker);
        }
        Platform::Ios => {
            ensure!(OS == "macos", "the library for iOS can be built only on a Mac with Xcode");
            cargo = start(rust, "cargo", "build", target)?;
        }
    }
    Ok(cargo)
}

/// Type-checks the addon for `platform`, which needs no linker and no SDK.
pub fn check(platform: Platform) -> Result<()> {
    let mut cargo = cargo(&Toolchain::rust()?, "cargo", "check", platform)?;
    shell::run(cargo.args(["--target", platform.targets()[0]]))
}

/// `program`, set to run `task` on the addon with the features and flags of `platform`.
fn cargo(tools: &Toolchain, program: &str, task: &str, platform: Platform) -> Result<Command> {
    let mut cargo = tools.cargo(program)?;
    cargo.args([task, "--locked", "--lib", "--package", addon::PACKAGE]);
    if matches!(platform, Platform::Web | Platform::WebThreads) {
        cargo.args(["--no-default-features", "--features", "entry", "-Zbuild-std=std,panic_abort"]);
    } else if !tools.has(&format!("lib/rustlib/{}/lib", platform.targets()[0]))? {
        cargo.arg("-Zbuild-std");
    }
    for target in platform.targets() {
        let name = format!("CARGO_TARGET_{}_RUSTFLAGS", target.to_uppercase().replace('-', "_"));
        cargo.env(name, rust_flags(platform));
    }
    Ok(cargo)
}

fn rust_flags(platform: Platform) -> String {
    // Godot's templates have no support for exceptions, and load an extension as a side module.
    let web = "-Cpanic=abort -Zemscripten-wasm-eh=false -Cllvm-args=-enable-emscripten-cxx-exceptions=0 \
        -Clink-arg=-sSIDE_MODULE=2 -Zdefault-visibility=hidden -Zlink-native-libraries=no";
    match platform {
        Platform::Web => web.into(),
        Platform::WebThreads => format!("{web} -Ctarget-feature=+atomics -Clink-arg=-pthread"),
        // Room for the command that names a signature.
        Platform::MacOs | Platform::Ios => "-Clink-arg=-Wl,-headerpad,0x1000".into(),
        // Android 15 and later may have pages of 16 KB.
        Platform::Android => "-Clink-arg=-Wl,-z,max-page-size=16384".into(),
        Platform::LinuxX64 | Platform::LinuxArm64 | Platform::Windows => String::new(),
    }
}
