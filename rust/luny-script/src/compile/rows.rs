//! Finds where a breakpoint on each line stops. A statement that is spread over lines stops for any of them.

use std::cell::Cell;
use std::collections::BTreeMap;

use luny_ir::{FileId, Span};

use crate::source::Source;
use crate::state::{Lines, PointKind, Row};

/// A line of a file.
type Place = (FileId, u32);

pub(super) fn find_rows(lines: &mut Lines, source: &Source) {
    let place = |span: Span, offset: u32| -> Option<Place> {
        Some((span.file, source.files.get(span.file.0 as usize)?.line_of(offset as usize)))
    };
    let (mut owners, mut spans) = (BTreeMap::new(), Vec::new());
    for index in &lines.marks {
        let point = &mut lines.points[*index];
        if point.kind == PointKind::Group && source.text(point.span).starts_with('{') {
            point.kind = PointKind::Brace;
        }
        let Some((first, last)) = place(point.span, point.span.start).zip(place(point.span, point.span.end))
        else {
            continue;
        };
        owners.insert(first, first);
        if last > first && point.kind != PointKind::Brace {
            spans.push((last.1 - first.1, first));
        }
    }
    add_openings(&mut owners, source);
    // The shortest comes first, so that a line belongs to the innermost statement.
    spans.sort_unstable();
    spans.dedup();
    for (length, first @ (file, number)) in spans {
        for further in (number + 1..=number + length).filter(|line| has_words(text(source, (file, *line)))) {
            owners.entry((file, further)).or_insert(first);
        }
    }
    let places: Vec<Place> = owners.keys().copied().collect();
    let index = |place: Place| places.binary_search(&place).unwrap_or(usize::MAX);
    for point in &mut lines.points {
        point.row = place(point.span, point.span.start).map_or(usize::MAX, index);
    }
    let row =
        |((file, number), owner)| Row { file, number, owner: index(owner), breakpoint: Cell::new(None) };
    lines.rows = owners.into_iter().map(row).collect();
}

fn text(source: &Source, (file, number): Place) -> &str {
    let line = source.files[file.0 as usize].line(number).trim();
    let has_comment = |(code, _): &(&str, &str)| code.matches('"').count().is_multiple_of(2);
    line.split_once("//").filter(has_comment).map_or(line, |(code, _)| code.trim_end())
}

fn has_words(line: &str) -> bool {
    line.contains(char::is_alphanumeric)
}

/// Gives a point the lines that lead up to it: the earlier links of its chain, and a call that is still open.
fn add_openings(owners: &mut BTreeMap<Place, Place>, source: &Source) {
    for own @ (file, number) in owners.keys().copied().collect::<Vec<_>>() {
        let mut later = text(source, own);
        for earlier in (1..number).rev().map(|number| (file, number)) {
            let line = text(source, earlier);
            if line.is_empty() {
                continue;
            }
            let leads_on = later.starts_with('.') || line.ends_with('(');
            if owners.contains_key(&earlier) || !leads_on || !has_words(line) {
                break;
            }
            owners.insert(earlier, own);
            later = line;
        }
    }
}
