use luny_lang::editor::{self, Project};

/// Any text builds, reports, highlights and completes.
pub fn text(bytes: &[u8]) {
    let source = String::from_utf8_lossy(bytes);
    let script = luny_lang::build("fuzz.luny", &source);
    for found in script.diagnostics() {
        assert!(source.get(found.span.start as usize..found.span.end as usize).is_some(), "{found:?}");
        assert!(
            !found.message.contains("panicked:") && !found.message.contains("panicked while"),
            "{found:?}"
        );
    }
    assert_eq!(luny_lang::report(&script).is_empty(), script.diagnostics().is_empty());

    let with_imports = super::files::build(&source);
    assert!(with_imports.diagnostics().iter().all(|found| !found.message.contains("panicked while")));
    assert_eq!(luny_lang::report(&with_imports).is_empty(), with_imports.diagnostics().is_empty());

    let lines: Vec<usize> =
        source.replace("\r\n", "\n").split(['\r', '\n']).map(|line| line.chars().count()).collect();
    let highlights = editor::highlight(&source);
    assert_eq!(highlights.len(), lines.len());
    for (runs, length) in highlights.iter().zip(lines) {
        assert!(runs.iter().flat_map(|run| [run.start, run.end]).chain([length]).is_sorted());
    }

    let caret = bytes.iter().map(|byte| usize::from(*byte)).sum::<usize>() % (source.len() + 2);
    let project = Project { scenes: vec!["enemy".into()], ..Project::default() };
    let start = editor::complete(&source, caret, &project).start;
    assert!(start <= caret && source.is_char_boundary(start));
    editor::lookup(&source, caret);
    let unspaced = |text: &str| text.replace(char::is_whitespace, "");
    assert_eq!(unspaced(&editor::indent(&source, 0..=caret, "\t")), unspaced(&source));
    if let Some(editor::Help { signature, parameter: Some(range), .. }) = editor::call_hint(&source, caret) {
        assert!(signature.get(range).is_some());
    }
}
