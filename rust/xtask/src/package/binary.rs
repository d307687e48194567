//! What a built library is and needs. Not all can be run here, so they are read.

use std::path::Path;
use std::{fmt, fs};

use anyhow::{Context, Result, ensure};
use object::Architecture::{self, Aarch64, Wasm32, X86_64};
use object::read::macho::{FatArch, MachOFatFile32, MachOFile64};
use object::{BinaryFormat, FileKind, ImportFlags, Object, ObjectKind, ObjectSection, macho};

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
    can_be_signed: bool,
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
            can_be_signed: match &file {
                object::File::MachO64(file) => has_room_for_signature(file)?,
                _ => true,
            },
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

/// Signing adds a load command, unless there is one. Without room for it, Godot exports the whole app unsigned.
fn has_room_for_signature(file: &MachOFile64) -> Result<bool> {
    for command in file.macho_load_commands()? {
        if command?.cmd() == macho::LC_CODE_SIGNATURE {
            return Ok(true);
        }
    }
    let header = file.macho_header();
    let used = size_of_val(header) + header.sizeofcmds.get(file.endian()) as usize;
    let needed = used + size_of::<macho::LinkeditDataCommand<object::Endianness>>();
    Ok(file.sections().filter_map(|section| section.file_range()).all(|(start, _)| start >= needed as u64))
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
        Platform::LinuxArm64 | Platform::Android => (BinaryFormat::Elf, &[Aarch64]),
        Platform::Windows => (BinaryFormat::Pe, &[X86_64]),
        Platform::MacOs => (BinaryFormat::MachO, &[X86_64, Aarch64]),
        Platform::Ios => (BinaryFormat::MachO, &[Aarch64]),
        Platform::Web | Platform::WebThreads => (BinaryFormat::Wasm, &[Wasm32]),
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
        ensure!(binary.can_be_signed, "its header has no room for a signature; link it with -headerpad");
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
        Platform::MacOs | Platform::Ios => &["/usr/lib/", "/system/library/"],
        Platform::Android => &["libc.so", "libm.so", "libdl.so", "liblog.so"],
        Platform::Web | Platform::WebThreads => &["env", "got.", "wasi_snapshot_preview1"],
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
            can_be_signed: true,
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

    /// A Mach-O header with one segment of one section, whose contents start `room` bytes after it.
    fn mac_library(room: u32) -> Vec<u8> {
        let mut words = [0; 64];
        words[..10].copy_from_slice(&[0xfeed_facf, 0x0100_0007, 3, 6, 1, 152, 0, 0, 0x19, 152]);
        // The count of sections, and the section's size and offset.
        (words[24], words[36], words[38]) = (1, 4, 184 + room);
        words.into_iter().flat_map(u32::to_le_bytes).collect()
    }

    #[test]
    fn a_mac_library_needs_sixteen_free_bytes_after_its_header() {
        let [tight, roomy] = [8, 16].map(|room| Binary::parse(&mac_library(room)).unwrap());
        assert!(roomy.can_be_signed);
        assert!(fault(Platform::MacOs, Binary { has_entry: true, ..tight }).unwrap().contains("-headerpad"));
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
