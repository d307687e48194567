//! A file of a script.

/// A script's text, and where its lines start.
pub(crate) struct File {
    pub name: String,
    pub text: String,
    line_starts: Vec<usize>,
}

impl File {
    pub fn new(name: &str, text: &str) -> Self {
        let bytes = text.as_bytes();
        let ends_line =
            |at: &usize| bytes[*at] == b'\n' || bytes[*at] == b'\r' && bytes.get(at + 1) != Some(&b'\n');
        let first = if text.starts_with('\u{feff}') { '\u{feff}'.len_utf8() } else { 0 };
        let later = (0..bytes.len()).filter(ends_line).map(|at| at + 1);
        Self {
            name: name.to_owned(),
            text: text.to_owned(),
            line_starts: [first].into_iter().chain(later).collect(),
        }
    }

    pub fn line_of(&self, offset: usize) -> u32 {
        self.line_starts.partition_point(|start| *start <= offset).max(1) as u32
    }

    pub fn line_and_column(&self, offset: usize) -> (u32, u32) {
        let line = self.line_of(offset) as usize;
        let before =
            self.text.get(self.line_starts[line - 1]..offset.min(self.text.len())).unwrap_or_default();
        (line as u32, before.chars().count() as u32 + 1)
    }

    pub fn line(&self, number: u32) -> &str {
        let rest = self.line_starts.get(number as usize - 1).map_or("", |start| &self.text[*start..]);
        rest.split(['\n', '\r']).next().unwrap_or_default()
    }
}
