//! The mistakes and the functions of a text that is being typed, as Godot's Script editor takes them.

use godot::init::is_editor_hint;
use godot::prelude::*;
use luny_lang::{Project, editor};
use luny_script::{Code, Diagnostic, FileId, Script, Severity, Span};

use super::indexed::{self, Indexed};
use crate::engine::handles::string;
use crate::script;

/// The answer to `_validate`.
pub(crate) fn validate(source: &str, path: &str) -> VarDictionary {
    let (script, in_project) = script::with_draft(path, source, |draft| {
        let script = luny_lang::build_in(path, source, draft.project);
        let in_project = check_in_project(&script, draft.project);
        (script, in_project)
    });
    let (mut errors, mut warnings) = (VarArray::new(), VarArray::new());
    for found in script.diagnostics().iter().chain(&in_project) {
        let (line, column, message) = placed(&script, found);
        if found.severity == Severity::Error {
            // Godot marks only the errors that have the script's own path.
            errors.push(&vdict! { "path" => &string(path), "line" => line, "column" => column, "message" => &message });
        } else {
            warnings.push(&vdict! {
                "start_line" => line,
                "end_line" => line,
                "code" => Code::ALL.iter().position(|code| *code == found.code).unwrap_or_default() as u32,
                "string_code" => found.code.name(),
                "message" => &message,
            });
        }
    }
    // Godot warns of a connection to a function that is not in this list.
    let functions = editor::functions(source).into_iter().chain(imported_functions(&script));
    let functions = functions.map(|(name, line)| string(&format!("{name}:{line}")));
    vdict! {
        "valid" => errors.is_empty(),
        "errors" => &errors,
        "warnings" => &warnings,
        "functions" => &functions.collect::<PackedStringArray>(),
    }
}

/// The functions that a script has from its imports, each with the line of the import.
pub(super) fn imported_functions(script: &Script) -> impl Iterator<Item = (&str, usize)> {
    let imported = script.outline().functions.iter().filter(|function| function.span.file != FileId(0));
    imported.map(|function| {
        let import = import_of(script, script.locate(function.span).0);
        (function.name.as_str(), script.locate(import).1.max(1) as usize)
    })
}

/// What `check` would add to the build's mistakes. They are all warnings here, since the script does run.
fn check_in_project(script: &Script, builds: &dyn Project) -> Vec<Diagnostic> {
    let Some(classes) = builds.classes().filter(|_| is_editor_hint() && !script.has_errors()) else {
        return Vec::new();
    };
    let mut found = indexed::with(builds, |Indexed { project, assets }| {
        project.index.with_draft(script, classes, |survey| {
            // A scene's text is not shown, so its lines are named at the top of the script.
            let of_scenes = survey.stale_overrides().filter(|(other, _)| *other == script).map(|(_, it)| {
                Diagnostic::warning(Span::default(), format!("{}: {}", it.path, it.message)).coded(it.code)
            });
            let stray = crate::cli::stray_test(script, survey);
            of_scenes
                .chain(survey.check(script))
                .chain(assets.check(script, survey))
                .chain(stray)
                .collect::<Vec<_>>()
        })
    });
    found.iter_mut().for_each(|it| it.severity = Severity::Warning);
    found.sort_by_key(|it| (it.span.file, it.span.start));
    found
}

/// Line, column and message. A mistake in an import is shown at the first import that leads to it.
fn placed(script: &Script, found: &Diagnostic) -> (u32, u32, GString) {
    let (span, message) = match script.locate(found.span) {
        _ if found.span.file == FileId(0) => (found.span, found.message.clone()),
        (file, line, _) => (import_of(script, file), format!("{file}:{line}: {}", found.message)),
    };
    let (_, line, column) = script.locate(span);
    (line.max(1), column.max(1), string(&message))
}

/// The script's own import through which `file` came. Files are listed as they were read, each before its imports.
fn import_of(script: &Script, file: &str) -> Span {
    let imports = luny_lang::references(script.source());
    let import =
        |path: &str| imports.iter().find(|it| it.is_import && it.target(script::ROOT, script.name()) == path);
    let files: Vec<_> = script.files().map(|(path, _)| path).collect();
    let found = files.into_iter().rev().skip_while(|path| *path != file).find_map(import);
    found.map(|import| Span::new(import.place.start as u32, import.place.end as u32)).unwrap_or_default()
}
