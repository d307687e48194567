//! Files as people save them.

use crate::{files, log, mistakes};

/// Ways to save one text that change neither its meaning nor its lines and columns.
fn variants(source: &str) -> [String; 6] {
    let indented = |blank: &str| {
        let line = |line: &str| blank.repeat(line.len() - line.trim_start().len()) + line.trim_start() + "\n";
        source.lines().map(line).collect()
    };
    [
        source.replace('\n', "\r\n"),
        source.replace('\n', "\r"),
        format!("\u{feff}{source}"),
        source.trim_end().to_owned(),
        indented("\t"),
        indented("\u{a0}"),
    ]
}

#[test]
fn a_script_runs_the_same_however_it_is_saved() {
    for (path, source) in files("rust/luny-lang/tests/ok", "luny") {
        let expected = log(&source);
        variants(&source).iter().for_each(|variant| assert_eq!(log(variant), expected, "{}", path.display()));
    }
}

#[test]
fn mistakes_keep_their_place_however_the_file_is_saved() {
    let report = |source: &str| luny_lang::report(&luny_lang::build("a.luny", source));
    for (path, source) in files("rust/luny-lang/tests/err", "luny") {
        let variants = variants(&source);
        for variant in &variants {
            assert_eq!(mistakes(variant), mistakes(&source), "{}", path.display());
        }
        variants[..4].iter().for_each(|variant| assert_eq!(report(variant), report(&source)));
    }
}

#[test]
fn unusual_blanks_separate_tokens_and_stay_in_strings() {
    assert_eq!(log("var\u{a0}a\u{202f}=\u{3000}'x\u{a0}y'\u{200b}\nDebug.Log(a)"), ["x\u{a0}y"]);
}

#[test]
fn a_wrong_encoding_is_named_once() {
    let source = "Debug.Log(\"é\")\nDebug.Log(2)";
    let little: Vec<u8> = format!("\u{feff}{source}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let big: Vec<u8> = source.encode_utf16().flat_map(u16::to_be_bytes).collect();
    let latin: Vec<u8> = source.chars().map(|letter| letter as u8).collect();
    for (bytes, cause) in [(little, "UTF-16"), (big, "UTF-16"), (latin, "1:12: this file is not UTF-8")] {
        let found = mistakes(&String::from_utf8_lossy(&bytes));
        assert!(
            matches!(&found[..], [only] if only.contains(cause) && only.ends_with("save it as UTF-8")),
            "{found:?}"
        );
    }
}
