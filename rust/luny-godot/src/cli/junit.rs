//! Results as JUnit XML, which CI services display.

use std::path::Path;
use std::time::Duration;
use std::{fs, io};

use godot::prelude::*;

use super::local;
use super::trial::Case;

/// How one test went.
pub(super) struct Outcome {
    pub case: Case,
    pub failure: Option<String>,
    pub output: String,
    pub time: Duration,
}

pub(super) fn write(path: &Path, outcomes: &[Outcome]) -> io::Result<()> {
    let mut xml = format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {}>\n", totals(outcomes));
    for suite in outcomes.chunk_by(|first, second| first.case.file == second.case.file) {
        let file = escape(local(&suite[0].case.file));
        xml += &format!("  <testsuite name=\"{file}\" {}>\n", totals(suite));
        for Outcome { case, failure, output, time } in suite {
            let (name, time) = (escape(&case.name), time.as_secs_f64());
            xml += &format!("    <testcase classname=\"{file}\" name=\"{name}\" time=\"{time:.3}\">\n");
            if let Some(reason) = failure.as_deref().map(escape) {
                let first_line = reason.lines().next().unwrap_or_default();
                xml += &format!("      <failure message=\"{first_line}\">{reason}</failure>\n");
            }
            if !output.is_empty() {
                xml += &format!("      <system-out>{}</system-out>\n", escape(output));
            }
            xml += "    </testcase>\n";
        }
        xml += "  </testsuite>\n";
    }
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    fs::write(path, xml + "</testsuites>\n")
}

fn totals(outcomes: &[Outcome]) -> String {
    let failures = outcomes.iter().filter(|outcome| outcome.failure.is_some()).count();
    let time: Duration = outcomes.iter().map(|outcome| outcome.time).sum();
    // Every way to fail counts as a failure, but Jenkins requires the number of errors too.
    format!(
        "tests=\"{}\" failures=\"{failures}\" errors=\"0\" time=\"{:.3}\"",
        outcomes.len(),
        time.as_secs_f64()
    )
}

fn escape(text: &str) -> String {
    // XML cannot hold these at all, escaped or not.
    let is_forbidden = |letter| matches!(letter, '\0'..='\u{8}' | '\u{b}' | '\u{c}' | '\u{e}'..='\u{1f}' | '\u{fffe}' | '\u{ffff}');
    GString::from(&text.replace(is_forbidden, "\u{fffd}"))
        .xml_escape_ex()
        .escape_quotes(true)
        .done()
        .to_string()
}
