//! The project around a script: what a build may ask of it, and the check of all its scripts and scenes together.
//!
//! The engine's side reads the files into `facts`, and gives those to an [`Index`]. `forest` joins the scenes into trees.
//! A [`Survey`] gathers what every script and scene `supplies`. For one script, a `resolver` then follows each name that
//! a block has reported to the `nodes` and `members` that it may mean. `check` warns where there is none, and `offers`
//! lists those that there are. Wherever the facts end, the answer is "it may be there", and
//! `blind_spots` names the lines that make it so for a whole kind of name.

mod attachments;
mod blind_spots;
mod calls;
mod check;
mod facts;
mod forest;
mod index;
mod members;
mod nodes;
mod offers;
mod patterns;
mod resolver;
mod supplies;
mod survey;

pub use blind_spots::BlindSpot;
pub use check::Finding;
pub use facts::{Clips, OtherScript, OtherUse, Override, Requirement, SceneFile, SceneNode, Settings};
pub use index::Index;
use luny_core::classes::ClassDatabase;
pub use offers::Offer;
pub use patterns::WILDCARD;
pub use survey::Survey;

/// The files that a script can import, and the engine's names. A build asks it on its own thread.
pub trait Project {
    /// The text of a file. The error says why not, as in "there is no such file".
    fn read(&self, path: &str) -> Result<String, String>;

    /// What a script that has no file imports from, such as `res://`.
    fn root(&self) -> &str {
        ""
    }

    /// The engine's and the project's classes, functions and constants.
    fn classes(&self) -> Option<&dyn ClassDatabase> {
        None
    }
}

/// No other file and no engine.
pub(crate) struct Alone;

impl Project for Alone {
    fn read(&self, _path: &str) -> Result<String, String> {
        Err("this script is built without a project".to_owned())
    }
}

/// The path that `import "written"` means in the file `importer`.
pub fn import_path(importer: &str, written: &str) -> String {
    let written = written.replace('\\', "/");
    let folder = importer.rfind('/').map_or("", |slash| &importer[..=slash]);
    let joined = if written.contains("://") || written.starts_with('/') {
        written
    } else {
        folder.to_owned() + &written
    };
    let (root, rest) =
        joined.split_at(joined.find("://").map_or(usize::from(joined.starts_with('/')), |at| at + 3));
    let mut parts = Vec::new();
    for part in rest.split('/').filter(|part| !matches!(*part, "" | ".")) {
        if part != ".." || parts.pop_if(|last| *last != "..").is_none() {
            parts.push(part);
        }
    }
    root.to_owned() + &parts.join("/")
}
