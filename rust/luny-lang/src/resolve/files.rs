//! Reads and parses the files that a script imports.

use luny_script::{Code, FileId, Span, limits};
use rustc_hash::FxHashMap;

use crate::problems::Problems;
use crate::project::{Project, import_path};
use crate::syntax::tree::{Statement, Tree};

/// Each import is a level of recursion in the later passes too.
const DEEPEST_IMPORT: usize = 32;
/// Of all files together.
const MOST_BYTES: usize = 4 * limits::SOURCE_BYTES;

pub(crate) struct File {
    pub path: String,
    pub source: String,
    pub tree: Tree,
}

/// A script's own file, and then each that it imports, once.
#[derive(Default)]
pub(crate) struct Files {
    pub all: Vec<File>,
    /// The file of each `import` that has one.
    pub imports: FxHashMap<Span, FileId>,
}

struct Loader<'a> {
    files: Files,
    project: &'a dyn Project,
    problems: &'a mut Problems,
    by_path: FxHashMap<String, FileId>,
    /// The imports that are being followed, outermost first.
    open: Vec<Span>,
    bytes: usize,
}

impl Files {
    pub fn load(path: &str, source: &str, project: &dyn Project, problems: &mut Problems) -> Self {
        let (files, by_path) = (Self::default(), FxHashMap::default());
        let mut loader = Loader { files, project, problems, by_path, open: Vec::new(), bytes: 0 };
        loader.add(path.to_owned(), source.to_owned());
        loader.files
    }

    pub fn get(&self, file: FileId) -> &File {
        &self.all[file.0 as usize]
    }

    pub fn text(&self, span: Span) -> &str {
        crate::slice(&self.get(span.file).source, span)
    }
}

impl Loader<'_> {
    fn add(&mut self, path: String, source: String) -> FileId {
        let file = FileId(self.files.all.len() as u32);
        let tree = crate::syntax::parse(file, &source, self.problems);
        let importer = import_path(self.project.root(), &path);
        let imports: Vec<(String, Span)> = (tree.statements.iter())
            .filter_map(|statement| match statement {
                Statement::Import { path: written, span, .. } => {
                    Some((import_path(&importer, written), *span))
                }
                _ => None,
            })
            .collect();
        self.bytes += source.len();
        self.by_path.insert(importer, file);
        self.files.all.push(File { path, source, tree });
        for (path, span) in imports {
            self.open.push(span);
            let imported = self.import(path, span);
            self.files.imports.extend(imported.map(|imported| (span, imported)));
            self.open.pop();
        }
        file
    }

    fn import(&mut self, path: String, span: Span) -> Option<FileId> {
        if let Some(known) = self.by_path.get(&path).copied() {
            match self.open.iter().find(|open| open.file == known) {
                None => return Some(known),
                Some(other) if *other == span => {
                    self.problems.error_as(Code::Import, span, "a file cannot import itself")
                }
                Some(other) => {
                    let message = format!("this import closes a circle of imports through \"{path}\"");
                    self.problems.defined_twice(span, *other, message);
                }
            }
            return None;
        }
        let read = match () {
            () if !path.to_lowercase().ends_with(".luny") => {
                Err("only a `.luny` file can be imported".to_owned())
            }
            () if self.open.len() > DEEPEST_IMPORT => {
                Err("imports are nested deeper than the limit of 32".to_owned())
            }
            () if self.bytes > MOST_BYTES => {
                Err("a script and its imports have a limit of 4 MiB of source".to_owned())
            }
            () => self.project.read(&path),
        };
        match read {
            Ok(source) => return Some(self.add(path, source)),
            Err(reason) => {
                self.problems.error_as(Code::Import, span, format!("cannot import \"{path}\": {reason}"))
            }
        }
        None
    }
}
