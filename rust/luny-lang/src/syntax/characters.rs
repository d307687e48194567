//! The characters of a file as people save it.

use logos::Logos;

use super::token::TokenKind;

pub(crate) const BYTE_ORDER_MARK: char = '\u{feff}';

pub(crate) fn is_line_break(character: char) -> bool {
    matches!(character, '\n' | '\r')
}

/// White space of any kind, and the invisible marks that editors and web pages leave in text.
pub(crate) fn is_blank(character: char) -> bool {
    character.is_whitespace()
        || matches!(character, BYTE_ORDER_MARK | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2060}')
}

pub(crate) fn is_name_part(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_' || unicode_ident::is_xid_continue(character)
}

pub(crate) fn is_curly_quote(character: char) -> bool {
    matches!(character, '\u{2018}'..='\u{201f}' | '«' | '»')
}

pub(crate) fn is_quote(character: char) -> bool {
    matches!(character, '"' | '\'') || is_curly_quote(character)
}

pub(crate) fn is_double_quote(character: char) -> bool {
    matches!(character, '"' | '\u{201c}'..='\u{201f}' | '«' | '»')
}

/// What is wrong with a character outside strings and comments, and the token to carry on with.
pub(crate) fn explain(character: char) -> (String, TokenKind) {
    let code = u32::from(character);
    let plain = match character {
        '\u{2010}'..='\u{2015}' | '\u{2212}' => Some('-'),
        '×' => Some('*'),
        '÷' => Some('/'),
        '。' => Some('.'),
        // The full-width forms of ASCII, which keyboards for East Asian alphabets type.
        '\u{ff01}'..='\u{ff5e}' => char::from_u32(code - 0xfee0),
        _ => None,
    };
    let Some(plain) = plain else {
        let shown = if character.is_control() { String::new() } else { format!("`{character}` ") };
        let message = format!("the character {shown}(U+{code:04X}) can stand only in a string or a comment");
        return (message, TokenKind::Unknown);
    };
    let meant = match TokenKind::lexer(plain.encode_utf8(&mut [0; 4])).next() {
        Some(
            Ok(TokenKind::Name | TokenKind::Number | TokenKind::String | TokenKind::LineComment) | Err(()),
        )
        | None => TokenKind::Unknown,
        Some(Ok(kind)) => kind,
    };
    (format!("`{character}` (U+{code:04X}) only looks like `{plain}`; type `{plain}` in its place"), meant)
}

/// Where and why the text cannot be what its author saved, if it was read in the wrong encoding.
pub(crate) fn wrong_encoding(source: &str) -> Option<(usize, &'static str)> {
    if let Some(at) = source.find('\0') {
        return Some((at, "this file has zero bytes, so it is UTF-16 or not text; save it as UTF-8"));
    }
    let at = source.find(char::REPLACEMENT_CHARACTER)?;
    Some((at, "this file is not UTF-8, so a character here was lost; save it as UTF-8"))
}
