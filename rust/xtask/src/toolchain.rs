//! The compilers for other platforms, fetched into the cache.

use std::io::stderr;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result};

use crate::cache::Cache;
use crate::{shell, workspace};

/// The oldest Rust that Luny builds with.
const RUST: &str = "1.94.0";
/// The version that the web's libraries are built with. `docs/platforms.md` names it.
const EMSCRIPTEN: &str = "4.0.9";
/// The targets that conda-forge has a standard library for. The others build it from its source.
const PREBUILT: [&str; 3] = ["aarch64-apple-darwin", "x86_64-apple-darwin", "aarch64-unknown-linux-gnu"];
const ZIG: [&str; 2] = ["cargo-zigbuild==0.24.1", "ziglang==0.15.2"];

/// Folders of programs, which come before the machine's own.
pub struct Toolchain(Vec<PathBuf>);

impl Toolchain {
    /// Rust with the source of its standard library, which is enough to check any target: the machine's own
    /// if that has the source, or else conda-forge's.
    pub fn rust() -> Result<Self> {
        if Self(Vec::new()).has("lib/rustlib/src/rust/library")? {
            return Ok(Self(Vec::new()));
        }
        let mut packages = vec![format!("rust={RUST}"), format!("rust-src={RUST}")];
        packages.extend(PREBUILT.map(|target| format!("rust-std-{target}={RUST}")));
        Ok(Self(vec![
            conda(&format!("rust-{RUST}"), &packages)
                .context("Rust lacks its source; `rustup component add rust-src` adds it")?,
        ]))
    }

    /// The programs in `folder`.
    pub fn at(folder: PathBuf) -> Self {
        Self(vec![folder])
    }

    /// Emscripten alone.
    pub fn emscripten() -> Result<Self> {
        Ok(Self(vec![conda(&format!("emscripten-{EMSCRIPTEN}"), &[format!("emscripten={EMSCRIPTEN}")])?]))
    }

    /// `cargo-zigbuild`, and Zig to link with.
    pub fn zig() -> Result<Self> {
        Ok(Self(vec![python(&ZIG.join("-").replace("==", "-"), &ZIG)?]))
    }

    /// The licence of the runtime that Zig links into a library for Windows.
    pub fn mingw_licence() -> Result<String> {
        let find = ["-c", "import ziglang; print(ziglang.__path__[0])"];
        let zig = shell::read(Self::zig()?.command("python")?.args(find))?;
        Ok(fs::read_to_string(Path::new(zig.trim()).join("lib/libc/mingw/COPYING"))?)
    }

    /// The programs of both.
    pub fn and(self, other: Self) -> Self {
        Self([self.0, other.0].concat())
    }

    /// `program`, with these folders first on its `PATH`.
    pub fn command(&self, program: &str) -> Result<Command> {
        let own = env::var_os("PATH").unwrap_or_default();
        let mut command = Command::new(program);
        command.env("PATH", env::join_paths(self.0.iter().cloned().chain(env::split_paths(&own)))?);
        Ok(command)
    }

    /// `cargo` or `cargo-zigbuild` at the top of the checkout, building into [`cross_dir`].
    pub fn cargo(&self, program: &str) -> Result<Command> {
        let mut cargo = self.command(program)?;
        // These name the machine's own Rust when this runs under Cargo.
        for name in ["CARGO", "RUSTC", "LD_LIBRARY_PATH"] {
            cargo.env_remove(name);
        }
        // It is set for every target, since a change of it rebuilds the macro crates that they share.
        cargo.env("RUSTC_BOOTSTRAP", "1").env("CARGO_TARGET_DIR", cross_dir()).current_dir(workspace::root());
        Ok(cargo)
    }

    /// Whether Rust's own folder has `path`.
    pub fn has(&self, path: &str) -> Result<bool> {
        let root =
            shell::read(self.command("rustc")?.env_remove("LD_LIBRARY_PATH").args(["--print", "sysroot"]))?;
        Ok(Path::new(root.trim()).join(path).exists())
    }
}

/// The folder that builds for other platforms go to.
pub fn cross_dir() -> PathBuf {
    workspace::target_dir().join("cross")
}

/// The programs' folder of a cached environment with `packages` from conda-forge.
fn conda(name: &str, packages: &[String]) -> Result<PathBuf> {
    let folder = Cache::of_user()?.entry(name, |folder| {
        eprintln!("Installing {} into {}", packages.join(" "), folder.display());
        let mut create = Command::new("micromamba");
        create.args([
            "create",
            "--yes",
            "--quiet",
            "--override-channels",
            "--channel",
            "conda-forge",
            "--prefix",
        ]);
        shell::run(create.arg(folder.join("env")).args(packages).stdout(stderr())).context(
            "this fetches compilers with micromamba, which must be on the PATH; see docs/building.md",
        )
    })?;
    Ok(folder.join("env/bin"))
}

/// The programs' folder of a cached Python environment with `packages`.
pub fn python(name: &str, packages: &[&str]) -> Result<PathBuf> {
    let (python, programs) = if cfg!(windows) { ("python", "Scripts") } else { ("python3", "bin") };
    let install = |folder: &Path| {
        eprintln!("Installing {} into {}", packages.join(" "), folder.display());
        shell::run(Command::new(python).args(["-m", "venv"]).arg(folder))
            .context("this needs Python 3 with its venv module (on Debian: python3-venv)")?;
        let mut pip = Command::new(folder.join(programs).join("pip"));
        shell::run(pip.args(["install", "--quiet", "--disable-pip-version-check"]).args(packages))
    };
    Ok(Cache::of_user()?.entry(name, install)?.join(programs))
}
