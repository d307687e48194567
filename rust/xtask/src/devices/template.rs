//! Export templates for Windows and the web, built from Godot's source. Debian has only Linux's.
//!
//! They are unoptimised and have few modules, to build quickly. So they also stand for a studio's trimmed engine.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::apt::{self, Apt};
use crate::cache::Cache;
use crate::toolchain::Toolchain;
use crate::{files, shell};

/// What Debian takes out of Godot's source: the suite, the package, and its folder in `thirdparty/`.
const LIBRARIES: [(&str, &str, &str); 9] = [
    (apt::TESTING, "brotli", "brotli"),
    (apt::TESTING, "freetype", "freetype"),
    (apt::TESTING, "libwebp", "libwebp"),
    (apt::TESTING, "libzstd", "zstd"),
    (apt::TESTING, "mbedtls", "mbedtls"),
    (apt::TESTING, "pcre2", "pcre2"),
    (apt::TESTING, "zlib", "zlib"),
    ("trixie", "libpng1.6", "libpng"),
    ("trixie", "recastnavigation", "recastnavigation"),
];
/// Where Godot expects files and folders that upstream has elsewhere, or makes by configuring.
const MOVES: [(&str, &str); 10] = [
    ("brotli/c/common", "brotli/common"),
    ("brotli/c/dec", "brotli/dec"),
    ("brotli/c/include", "brotli/include"),
    ("libpng/scripts/pnglibconf.h.prebuilt", "libpng/pnglibconf.h"),
    ("pcre2/src/config.h.generic", "pcre2/src/config.h"),
    ("pcre2/src/pcre2.h.generic", "pcre2/src/pcre2.h"),
    ("pcre2/src/pcre2_chartables.c.dist", "pcre2/src/pcre2_chartables.c"),
    ("zstd/lib", "zstd-lib"),
    ("zstd", "zstd-rest"),
    ("zstd-lib", "zstd"),
];
const MBEDTLS_OPTIONS: &str = "AES_C BASE64_C CIPHER_MODE_CBC CIPHER_MODE_CFB CTR_DRBG_C ENTROPY_C MD_C MD5_C \
    SHA1_C SHA256_C NO_DEFAULT_ENTROPY_SOURCES PLATFORM_C";
const MODULES: &str = "freetype gdscript godot_physics_2d godot_physics_3d navigation_2d navigation_3d regex text_server_fb webp";
const OPTIONS: &str = "target=template_release optimize=none lto=none debug_symbols=no scu_build=yes scu_limit=1024 \
    warnings=no modules_enabled_by_default=no builtin_pcre2_with_jit=no vulkan=no d3d12=no sdl=no accesskit=no \
    builtin_certs=no disable_xr=yes disable_path_overrides=no";

/// The template for Windows.
pub fn windows() -> Result<PathBuf> {
    build("windows", "godot.windows.template_release.x86_64.llvm.exe", |source| {
        // Emscripten's LLVM takes mingw-w64's headers and libraries, and is many times as fast as its own tools.
        let (llvm, wrappers) = (Toolchain::emscripten()?, source.join("wrappers"));
        let target = "--target=x86_64-w64-mingw32 --sysroot=/usr -fuse-ld=lld -Qunused-arguments -pthread";
        for (tool, options) in [("clang", target), ("clang++", target), ("llvm-ar", ""), ("llvm-ranlib", "")]
        {
            let program = shell::read(llvm.command("which")?.arg(tool))?;
            let wrapper = wrappers.join(format!("x86_64-w64-mingw32-{}", tool.trim_start_matches("llvm-")));
            files::write(&wrapper, format!("#!/bin/sh\nexec '{}' {options} \"$@\"\n", program.trim()))?;
            shell::run(Command::new("chmod").arg("+x").arg(wrapper))?;
        }
        let mut scons = Toolchain::at(wrappers).command("scons")?;
        scons.args("platform=windows arch=x86_64 use_mingw=yes use_llvm=yes".split(' '));
        scons.args(["windows_subsystem=console", "opengl3=no"]);
        Ok(scons)
    })
}

/// The template for the web, with or without threads.
pub fn web(has_threads: bool) -> Result<PathBuf> {
    let (name, threads, suffix) =
        if has_threads { ("web-threads", "yes", "") } else { ("web", "no", ".nothreads") };
    build(name, &format!("godot.web.template_release.wasm32{suffix}.dlink.zip"), |_| {
        // By its path, since Emscripten brings a Python that lacks SCons.
        let mut scons = Toolchain::emscripten()?.command("/usr/bin/scons")?;
        scons.args(["platform=web", "dlink_enabled=yes", "opengl3=yes", &format!("threads={threads}")]);
        Ok(scons)
    })
}

fn build(name: &str, product: &str, scons: impl FnOnce(&Path) -> Result<Command>) -> Result<PathBuf> {
    let folder = Cache::of_user()?.entry(&format!("template-{name}"), |folder| {
        let source = source(name)?;
        eprintln!(
            "Building Godot's template for {name} (about a quarter of an hour of processor time, once)"
        );
        let modules = MODULES.split(' ').map(|module| format!("module_{module}_enabled=yes"));
        shell::run(scons(&source)?.current_dir(&source).args(OPTIONS.split(' ')).args(modules))
            .context("building a template needs the tools that docs/building.md lists")?;
        files::replace(&source.join("bin").join(product), &folder.join(product))?;
        Ok(fs::remove_dir_all(source)?)
    })?;
    Ok(folder.join(product))
}

/// Godot's source for one template. It outlives an interrupted build, which then goes on where it stopped.
fn source(name: &str) -> Result<PathBuf> {
    Cache::of_user()?.entry(&format!("source-{name}"), |folder| {
        eprintln!("Fetching Godot's source into {}", folder.display());
        let thirdparty = folder.join("thirdparty");
        for libraries in LIBRARIES.chunk_by(|one, next| one.0 == next.0) {
            let suite = libraries[0].0;
            let apt = Apt::sources(suite)?;
            if suite == apt::TESTING {
                apt.unpack_source("godot", folder)?;
            }
            libraries
                .iter()
                .try_for_each(|(_, package, to)| apt.unpack_source(package, &thirdparty.join(to)))?;
        }
        for (from, to) in MOVES {
            fs::rename(thirdparty.join(from), thirdparty.join(to))
                .with_context(|| format!("cannot move {from}"))?;
        }
        let options = MBEDTLS_OPTIONS.split(' ').map(|option| format!("#define MBEDTLS_{option}\n"));
        let added = [
            ("certs/ca-bundle.crt", String::new()),
            (
                "mbedtls/include/godot_core_mbedtls_config.h",
                format!("#include <limits.h>\n{}", String::from_iter(options)),
            ),
            (
                "mbedtls/library/godot_core_mbedtls_platform.c",
                "#include \"platform_util.c\"\n#include \"platform.c\"\n".into(),
            ),
        ];
        added.iter().try_for_each(|(file, text)| files::write(&thirdparty.join(file), text))
    })
}
