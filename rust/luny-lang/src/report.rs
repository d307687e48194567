use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use luny_script::{Diagnostic, Script, Severity};

use crate::syntax::characters::{BYTE_ORDER_MARK, is_line_break};

/// Only so many bytes of a line are shown after a place, since a line may be a whole file.
const LONGEST_QUOTE: usize = 300;

/// The script's errors and warnings as plain text, each with its place and source line. Empty if there are none.
pub fn report(script: &Script) -> String {
    let rendered: Vec<String> =
        script.diagnostics().iter().map(|diagnostic| render(script, diagnostic)).collect();
    rendered.join("\n\n")
}

fn render(script: &Script, diagnostic: &Diagnostic) -> String {
    let level = if diagnostic.severity == Severity::Error { Level::ERROR } else { Level::WARNING };
    let title = level.primary_title(&diagnostic.message);
    let (file, ..) = script.locate(diagnostic.span);
    let source = script.files().nth(diagnostic.span.file.0 as usize).map_or("", |(_, text)| text);
    let start = source.floor_char_boundary(diagnostic.span.start as usize);
    let first = if source.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len_utf8() } else { 0 };
    let line_start = source[..start].rfind(is_line_break).map_or(first, |at| at + 1);
    let start = start.max(line_start);
    let rest = &source[start..source.floor_char_boundary(start + LONGEST_QUOTE)];
    let line_end = start + rest.find(is_line_break).unwrap_or(rest.len());
    let end = source.floor_char_boundary(diagnostic.span.end as usize).clamp(start, line_end);

    let group = if source.is_empty() || start - line_start > LONGEST_QUOTE {
        let origin = annotate_snippets::Origin::path(file).line(diagnostic.line as usize);
        title.element(origin.char_column(diagnostic.column as usize))
    } else {
        let snippet =
            Snippet::source(&source[line_start..line_end]).line_start(diagnostic.line as usize).path(file);
        title.element(snippet.annotation(AnnotationKind::Primary.span(start - line_start..end - line_start)))
    };
    Renderer::plain().term_width(4 * LONGEST_QUOTE).render(&[group])
}
