//! The values of numbers and strings.

use luny_script::Span;

use crate::problems::Problems;
use crate::span;

pub(super) fn number(text: &str) -> Result<f64, String> {
    let based = [("0x", 16), ("0b", 2)].into_iter().find_map(|(prefix, radix)| {
        u64::from_str_radix(&text.strip_prefix(prefix)?.replace('_', ""), radix).ok()
    });
    match based {
        Some(number) if number > 1 << 53 => return Err("this number is too large to be exact".into()),
        Some(number) => return Ok(number as f64),
        None => {}
    }
    let digits = text.strip_suffix(['f', 'F']).unwrap_or(text);
    match digits.parse().or_else(|_| digits.replace('_', "").parse::<f64>()) {
        Ok(number) if number.is_finite() => Ok(number),
        Ok(_) => Err("this number is too large".into()),
        Err(_) => Err(format!(
            "`{}` is not a number; write it like `5`, `0.25` or `1_000`, with no unit after it",
            crate::problems::shortened(text)
        )),
    }
}

/// The characters that the inside of a string stands for. In a template, doubled braces are single ones.
pub(crate) fn text(source: &str, inside: Span, is_template: bool, problems: &mut Problems) -> String {
    let written = crate::slice(source, inside);
    let mut text = String::with_capacity(written.len());
    let mut characters = written.char_indices().peekable();
    while let Some((at, character)) = characters.next() {
        if character != '\\' {
            if is_template && matches!(character, '{' | '}') {
                characters.next_if(|(_, next)| *next == character);
            }
            text.push(character);
            continue;
        }
        let meant = match characters.next().map(|(_, letter)| letter) {
            Some('n') => Some('\n'),
            Some('t') => Some('\t'),
            Some('r') => Some('\r'),
            Some(plain @ ('\\' | '"' | '\'' | '{' | '}')) => Some(plain),
            Some('u') => {
                let next_digit = || characters.next_if(|(_, digit)| digit.is_ascii_hexdigit());
                let digits: String = std::iter::from_fn(next_digit).take(4).map(|(_, digit)| digit).collect();
                u32::from_str_radix(&digits, 16)
                    .ok()
                    .filter(|code| digits.len() == 4 && *code != 0)
                    .and_then(char::from_u32)
            }
            _ => None,
        };
        match meant {
            Some(meant) => text.push(meant),
            None => {
                let end = characters.peek().map_or(written.len(), |(end, _)| *end);
                let start = inside.start as usize;
                let known = r#"a string knows \n, \t, \r, \", \', \u00e9, and \\ for a backslash"#;
                problems.error(
                    Span { file: inside.file, ..span(start + at, start + end) },
                    format!("`{}` means nothing; {known}", &written[at..end]),
                );
            }
        }
    }
    text
}
