//! Places in a script.

use std::panic::Location;

/// One of the files that a script is made of, counted from its own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileId(pub u32);

/// Where a block was written: a range of bytes in a file, or a call in Rust.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    /// The file that the bytes are in.
    pub file: FileId,
    /// The first byte.
    pub start: u32,
    /// The byte after the last.
    pub end: u32,
    /// The call, for a block that was written in Rust.
    pub caller: Option<&'static Location<'static>>,
}

impl Span {
    /// A range of bytes in the script's own file.
    pub const fn new(start: u32, end: u32) -> Self {
        Self { file: FileId(0), start, end, caller: None }
    }

    /// From the start of this to the end of `last`.
    pub const fn to(self, last: Self) -> Self {
        Self { end: last.end, ..self }
    }

    /// The Rust code that calls the current function.
    #[track_caller]
    pub fn caller() -> Self {
        Self { caller: Some(Location::caller()), ..Self::default() }
    }
}

/// A [`Span`] by its number in one program. A fault is reported once for each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Site(pub u32);

impl Site {
    /// The script as a whole.
    pub const SCRIPT: Self = Self(0);
}
