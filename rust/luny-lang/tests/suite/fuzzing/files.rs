//! Several files in one text, so that any bytes can be a script with imports.

use luny_lang::Project;
use luny_script::Script;

/// Begins the next file, whose name is the rest of the line.
pub const NEXT_FILE: &str = "\n// file ";

struct Files<'a>(&'a str);

impl Project for Files<'_> {
    fn read(&self, path: &str) -> Result<String, String> {
        let mut files = self.0.split(NEXT_FILE).skip(1).filter_map(|file| file.split_once('\n'));
        let found = files.find(|(name, _)| *name == path).map(|(_, text)| text.to_owned());
        found.ok_or_else(|| "there is no such file".to_owned())
    }
}

/// Builds the first file of `text`.
pub fn build(text: &str) -> Script {
    luny_lang::build_in("fuzz.luny", text.split(NEXT_FILE).next().unwrap_or_default(), &Files(text))
}
