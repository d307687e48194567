//! What a built library is and needs. Most cannot be run here, so they are read.

use std::path::Path;
use std::{fmt, fs};

use anyhow::{Context, Result, ensure};
use object::Architecture::{self, Aarch64, X86_64};
use object::read::macho::{FatArch, MachOFatFile32};
use object::{BinaryFormat, FileKind, ImportFlags, Object, ObjectKind};

use crate::addon::ENTRY_SYMBOL;
use crate::platform::Platform;

/// The newest glibc that a portable library may need. Godot's own Linux builds need the same.
pub const GLIBC: (u32, u32) = (2, 28);

/// The code for one processor in a library file.
#[derive(Clone)]
pub struct Binary {
    format: BinaryFormat,
    processor: Architecture,
    is_shared: bool,
    has_entry: bool,
    dependencies: Vec<String>,
    glibc: Option<(u32, u32)>,
}

impl Binary {
    /// Reads a library: two binaries for a universal one, else one.
    pub fn read(path: &Path) -> Result<Vec<Self>> {
        let read = || -> Result<_> {
            let data = &fs::read(path)?[..];
            if FileKind::parse(data)? != FileKind::MachOFat32 {
                return Ok(vec![Self::parse(data)?]);
            }
            MachOFatFile32::parse(data)?.arches().iter().map(|arch| Self::parse(arch.data(data)?)).collect()
        };
        read().with_context(|| format!("cannot read {} as a library", path.display()))
    }

    fn parse(data: &[u8]) -> Result<Self> {
        let file = object::File::parse(data)?;
        let prefix = if file.format() == BinaryFormat::MachO { "_" } else { "" };
        let entry = format!("{prefix}{ENTRY_SYMBOL}");
        let mut binary = Self {
            format: file.format(),
            processor: file.architecture(),
            is_shared: file.kind() == ObjectKind::Dynamic,
            has_entry: false,
            dependencies: Vec::new(),
            glibc: None,
        };
        for export in file.exports()? {
            binary.has_entry |= export?.name().into_name() == Some(entry.as_bytes());
        }
        for library in file.import_libraries()? {
            binary.dependencies.push(String::from_utf8_lossy(library?.name()).into_owned());
        }
        for import in file.imports()? {
            if let ImportFlags::Elf { version: Some(version), .. } = import?.flags() {
                binary.glibc = binary.glibc.max(glibc_version(&String::from_utf8_lossy(version)));
            }
        }
        Ok(binary)
    }
}

impl fmt::Display for Binary {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            formatter,
            "{:?} for {:?}, needs {}",
            self.format,
            self.processor,
            self.dependencies.join(" ")
        )?;
        self.glibc.map_or(Ok(()), |(major, minor)| write!(formatter, ", glibc {major}.{minor}"))
    }
}

fn glibc_version(symbol_version: &str) -> Option<(u32, u32)> {
    let mut numbers = symbol_version.strip_prefix("GLIBC_")?.split('.').map(|number| number.parse().ok());
    Some((numbers.next()??, numbers.next()??))
}

fn format_and_processors(platform: Platform) -> (BinaryFormat, &'static [Architecture]) {
    match platform {
        Platform::LinuxX64 => (BinaryFormat::Elf, &[X86_64]),
        Platform::LinuxArm64 => (BinaryFormat::Elf, &[Aarch64]),
        Platform::Windows => (BinaryFormat::Pe, &[X86_64]),
        Platform::MacOs => (BinaryFormat::MachO, &[X86_64, Aarch64]),
    }
}

/// Fails unless the binaries are shared libraries for `platform` with the entry symbol.
pub fn check(platform: Platform, binaries: &[Binary]) -> Result<()> {
    let (format, processors) = format_and_processors(platform);
    for binary in binaries {
        ensure!(binary.format == format, "its format is {:?}", binary.format);
        ensure!(processors.contains(&binary.processor), "it is for {:?}", binary.processor);
        ensure!(binary.is_shared, "it is not a shared library");
        ensure!(binary.has_entry, "it does not export {ENTRY_SYMBOL}");
    }
    Ok(())
}

/// Fails unless the binaries cover the platform's processors and need only what every such system has.
pub fn check_portable(platform: Platform, binaries: &[Binary]) -> Result<()> {
    for processor in format_and_processors(platform).1 {
        ensure!(binaries.iter().any(|binary| binary.processor == *processor), "it lacks {processor:?}");
    }
    for binary in binaries {
        ensure!(binary.glibc <= Some(GLIBC), "its glibc is too new: {binary}");
        for dependency in &binary.dependencies {
            let name = dependency.to_lowercase();
            let is_system = system_libraries(platform).iter().any(|start| name.starts_with(start));
            ensure!(is_system, "it needs {dependency}, which is not part of the system");
        }
    }
    Ok(())
}

/// How the names of the system's own libraries start, in lower case.
fn system_libraries(platform: Platform) -> &'static [&'static str] {
    match platform {
        Platform::LinuxX64 | Platform::LinuxArm64 => {
            &["libc.so.6", "libm.so.6", "libdl.so.2", "libpthread.so.0", "ld-linux-"]
        }
        Platform::Windows => {
            &["api-ms-win-", "bcryptprimitives.dll", "kernel32.dll", "ntdll.dll", "userenv.dll", "ws2_32.dll"]
        }
        Platform::MacOs => &["/usr/lib/"],
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn linux_library() -> Binary {
        Binary {
            format: BinaryFormat::Elf,
            processor: X86_64,
            is_shared: true,
            has_entry: true,
            dependencies: vec!["libc.so.6".into()],
            glibc: glibc_version("GLIBC_2.3.4"),
        }
    }

    fn fault(platform: Platform, binary: Binary) -> Option<String> {
        let binaries = [binary];
        let outcome = check(platform, &binaries).and_then(|()| check_portable(platform, &binaries));
        outcome.err().map(|error| error.to_string())
    }

    #[test]
    fn each_way_to_be_unloadable_is_named() {
        let good = linux_library;
        assert_eq!(fault(Platform::LinuxX64, good()), None);
        let cases = [
            (Platform::Windows, good(), "format is Elf"),
            (Platform::LinuxArm64, good(), "is for X86_64"),
            (Platform::MacOs, Binary { format: BinaryFormat::MachO, ..good() }, "lacks Aarch64"),
            (Platform::LinuxX64, Binary { is_shared: false, ..good() }, "not a shared library"),
            (Platform::LinuxX64, Binary { has_entry: false, ..good() }, "does not export luny_init"),
            (Platform::LinuxX64, Binary { glibc: glibc_version("GLIBC_2.34"), ..good() }, "glibc 2.34"),
            (Platform::LinuxX64, Binary { dependencies: vec!["libssl.so.3".into()], ..good() }, "libssl"),
        ];
        for (platform, binary, reason) in cases {
            assert!(fault(platform, binary).is_some_and(|fault| fault.contains(reason)), "{reason}");
        }
    }

    #[test]
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    fn a_real_program_is_read_and_is_not_the_addon() {
        let binaries = Binary::read(&std::env::current_exe().unwrap()).unwrap();
        assert!(binaries[0].dependencies.contains(&"libc.so.6".into()));
        assert!(binaries[0].glibc >= Some((2, 17)));
        assert!(!binaries[0].has_entry);
    }
}
