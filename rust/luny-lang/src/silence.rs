//! The comment that silences the warnings of one line.

use std::ops::Range;

use luny_script::{Code, FileId, Script, Span};

use crate::problems::Problems;
use crate::syntax::characters::{BYTE_ORDER_MARK, is_line_break};
use crate::syntax::lexer::lex;

/// The lines that `// luny: ignore` covers in a script's files.
pub struct Silence {
    /// In order of file and place.
    lines: Vec<Line>,
}

struct Line {
    file: FileId,
    bytes: Range<usize>,
    /// With none, it covers every warning.
    codes: Vec<Code>,
}

/// The codes that a comment names before its reason, if it is a silencing one.
fn codes_in(comment: &str) -> Option<Vec<Code>> {
    let rest = comment.trim_start_matches(['/', '*', '#']).trim_start().strip_prefix("luny:")?;
    let is_gap = |letter: char| !letter.is_alphanumeric() && letter != '-';
    let mut words = rest.split(is_gap).filter(|word| !word.is_empty());
    let code = |word| Code::ALL.iter().copied().find(|code| code.name() == word);
    (words.next()? == "ignore").then(|| words.map_while(code).collect())
}

/// The line of the comment, and the next too if the comment has it to itself.
fn covered(source: &str, comment: Span) -> Range<usize> {
    let end_of = |from: usize| source[from..].find(is_line_break).map_or(source.len(), |at| from + at);
    let (first, last) = (comment.start as usize, comment.end as usize);
    let (start, end) = (source[..first].rfind(is_line_break).map_or(0, |at| at + 1), end_of(last));
    let is_blank = |text: &str| text.trim_start_matches(BYTE_ORDER_MARK).trim().is_empty();
    if !is_blank(&source[start..first]) || !is_blank(&source[last..end]) {
        return start..end;
    }
    let next = source.len().min(end + if source[end..].starts_with("\r\n") { 2 } else { 1 });
    start..end_of(next)
}

impl Silence {
    /// Finds the comments in the script and its imports.
    pub fn of(script: &Script) -> Self {
        let mut lines = Vec::new();
        for ((_, source), file) in script.files().zip((0..).map(FileId)) {
            if source.len() > luny_script::limits::SOURCE_BYTES || !source.contains("luny:") {
                continue;
            }
            for token in lex(file, source, &mut Problems::default()).iter().filter(|it| it.kind.is_comment())
            {
                if let Some(codes) = codes_in(crate::slice(source, token.span)) {
                    lines.push(Line { file, bytes: covered(source, token.span), codes });
                }
            }
        }
        Self { lines }
    }

    /// Whether a warning of this kind is not to be shown at `span`.
    pub fn covers(&self, code: Code, span: Span) -> bool {
        let at = span.start as usize;
        let first = self.lines.partition_point(|line| (line.file, line.bytes.end) < (span.file, at));
        let mut here =
            self.lines[first..].iter().take_while(|line| line.file == span.file && line.bytes.start <= at);
        here.any(|line| line.codes.is_empty() || line.codes.contains(&code))
    }
}
