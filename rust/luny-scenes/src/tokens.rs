//! The tokens of GDScript and C#.

use logos::Logos;

#[derive(Logos, Clone, Copy, Debug, PartialEq)]
#[logos(skip r"[ \t\r\u{feff}]+|\\\r?\n")]
pub(crate) enum Kind {
    #[regex(r"[A-Za-z_\u{a1}-\u{fefe}\u{ff00}-\u{10ffff}][A-Za-z0-9_\u{a1}-\u{fefe}\u{ff00}-\u{10ffff}]*")]
    Word,
    #[token("\"", |lexer| close(lexer, "\""))]
    #[token("'", |lexer| close(lexer, "'"))]
    #[token("\"\"\"", |lexer| close(lexer, "\"\"\""))]
    #[token("'''", |lexer| close(lexer, "'''"))]
    Text,
    #[token("#", skip_line)]
    #[token("//", skip_line)]
    Comment,
    #[token("\n")]
    LineEnd,
    /// Any other character.
    Mark,
}

fn skip_line(lexer: &mut logos::Lexer<Kind>) {
    lexer.bump(lexer.remainder().find('\n').unwrap_or(lexer.remainder().len()));
}

fn close(lexer: &mut logos::Lexer<Kind>, quote: &str) {
    let (rest, mut end) = (lexer.remainder().as_bytes(), 0);
    while end < rest.len() && !rest[end..].starts_with(quote.as_bytes()) {
        end += if rest[end] == b'\\' { 2 } else { 1 };
    }
    lexer.bump(rest.len().min(end + quote.len()));
}

#[derive(Clone, Copy)]
pub(crate) struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    /// Whether its line starts with a space or a tab.
    pub is_indented: bool,
    /// From 1.
    pub line: u32,
}

pub(crate) fn lex(source: &str) -> Vec<Token<'_>> {
    let (mut lexer, mut tokens, mut is_indented) = (Kind::lexer(source), Vec::new(), false);
    let (mut line, mut counted) = (1, 0);
    while let Some(kind) = lexer.next() {
        line += source.as_bytes()[counted..lexer.span().start].iter().filter(|byte| **byte == b'\n').count()
            as u32;
        counted = lexer.span().start;
        let kind = kind.unwrap_or(Kind::Mark);
        if kind == Kind::LineEnd {
            is_indented = lexer.remainder().starts_with([' ', '\t']);
        }
        if kind != Kind::Comment {
            tokens.push(Token {
                kind,
                text: source.get(lexer.span()).unwrap_or_default(),
                is_indented,
                line,
            });
        }
    }
    tokens
}

pub(crate) fn inside(token: &Token) -> String {
    let quote = token.text.chars().next().unwrap_or('"');
    token.text.trim_matches(quote).replace("\\\"", "\"").replace("\\'", "'")
}
