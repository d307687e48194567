//! What the brackets and words of a text show, without building it.

use luny_script::FileId;

use super::lines;
use crate::problems::Problems;
use crate::slice;
use crate::syntax::lexer::lex;
use crate::syntax::token::TokenKind;

/// The name and the line, from 1, of each `func` and `task`. The text may have mistakes.
pub fn functions(source: &str) -> Vec<(&str, usize)> {
    let (tokens, starts) = (lex(FileId(0), source, &mut Problems::default()), line_starts(source));
    let heads = tokens.windows(3).filter(|head| {
        ["func", "task"].contains(&slice(source, head[0].span))
            && [TokenKind::Name, TokenKind::Name, TokenKind::OpenParen] == [0, 1, 2].map(|at| head[at].kind)
    });
    let line = |offset: u32| starts.partition_point(|start| *start <= offset as usize);
    heads.map(|head| (slice(source, head[1].span), line(head[1].span.start))).collect()
}

/// The text with `chosen` lines, from 0, indented by `unit`: once for each line above with a bracket still open, and
/// once more where a line goes on with a chain. The inside of a comment stays as it is. Lines end in `\n`.
pub fn indent(source: &str, chosen: std::ops::RangeInclusive<usize>, unit: &str) -> String {
    let (tokens, starts) = (lex(FileId(0), source, &mut Problems::default()), line_starts(source));
    let mut levels = vec![None; starts.len()];
    // The level of the line of each open bracket.
    let mut open: Vec<usize> = Vec::new();
    let mut level = 0;
    for token in tokens.iter().filter(|token| token.kind != TokenKind::End) {
        let start = token.span.start as usize;
        let line = starts.partition_point(|line| *line <= start) - 1;
        if levels[line].is_none() && source[starts[line]..start].trim().is_empty() {
            level = match open.last() {
                Some(outer) if token.kind.is_closer() => *outer,
                outer => outer.map_or(0, |outer| outer + 1) + usize::from(token.kind == TokenKind::Dot),
            };
            levels[line] = Some(level);
        }
        match token.kind {
            TokenKind::OpenParen | TokenKind::OpenSquare | TokenKind::OpenBrace => open.push(level),
            TokenKind::CloseParen | TokenKind::CloseSquare | TokenKind::CloseBrace => {
                level = open.pop().unwrap_or(level).min(level);
            }
            _ => {}
        }
    }
    let indented = lines(source).zip(levels).enumerate().map(|(index, (line, level))| match level {
        Some(level) if chosen.contains(&index) => unit.repeat(level) + line.trim_start(),
        _ => line.to_owned(),
    });
    indented.collect::<Vec<_>>().join("\n")
}

fn line_starts(source: &str) -> Vec<usize> {
    super::line_starts(source).collect()
}
