//! Compares what a run gave with what its scenario expects.

use crate::Scenario;

/// A run that has gone wrong can print without end.
const MOST_SHOWN: usize = 40;

/// What one step printed and reported. Godot keeps the three apart, so their order among each other is lost.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Output {
    /// The printed lines.
    pub lines: Vec<String>,
    /// The errors.
    pub errors: Vec<String>,
    /// The warnings.
    pub warnings: Vec<String>,
}

impl Output {
    fn is_met_by(&self, got: &Self) -> bool {
        let all_match = |patterns: &[String], messages: &[String]| {
            patterns.len() == messages.len() && patterns.iter().zip(messages).all(|(a, b)| matches(a, b))
        };
        self.lines == got.lines
            && all_match(&self.errors, &got.errors)
            && all_match(&self.warnings, &got.warnings)
    }

    fn show(&self) -> String {
        let lines =
            (!self.lines.is_empty()).then(|| self.lines[..self.lines.len().min(MOST_SHOWN)].join(" | "));
        let marked =
            [(">", lines.as_slice()), ("!", &self.errors), ("?", &self.warnings)].map(|(mark, texts)| {
                texts.iter().take(MOST_SHOWN).map(|text| format!("\n    {mark} {text}")).collect::<String>()
            });
        if *self == Self::default() { " nothing".to_owned() } else { marked.concat() }
    }
}

fn matches(pattern: &str, message: &str) -> bool {
    pattern.split(" ... ").try_fold(message, |rest, part| Some(rest.split_once(part)?.1)).is_some()
}

impl Scenario {
    /// Judges a run that gave one output for each step, and then `aftermath` as the game was taken down.
    pub fn judge(&self, outputs: &[Output], aftermath: &Output) -> Result<(), String> {
        let fail = |place: &str, expected: &Output, got: &Output| {
            Err(format!("== {}\n{place}\n  expected:{}\n  got:{}", self.name, expected.show(), got.show()))
        };
        for (index, step) in self.steps.iter().enumerate() {
            match outputs.get(index) {
                Some(got) if step.expected.is_met_by(got) => {}
                Some(got) => return fail(&step.place, &step.expected, got),
                None => return fail(&format!("{} was never reached", step.place), &step.expected, aftermath),
            }
        }
        if aftermath.errors.is_empty() && aftermath.warnings.is_empty() {
            return Ok(());
        }
        fail("after its last step", &Output::default(), aftermath)
    }
}

/// Panics with every failure among the verdicts.
#[track_caller]
pub fn assert_none_failed(verdicts: Vec<Result<(), String>>) {
    let count = verdicts.len();
    let failures: Vec<String> = verdicts.into_iter().filter_map(Result::err).collect();
    assert!(
        failures.is_empty(),
        "{}\n\n{} of {count} scenarios failed",
        failures.join("\n\n"),
        failures.len()
    );
    println!("{count} scenarios passed");
}

#[cfg(test)]
mod tests {
    use super::*;

    fn output(lines: &[&str], errors: &[&str]) -> Output {
        let owned = |texts: &[&str]| texts.iter().map(ToString::to_string).collect();
        Output { lines: owned(lines), errors: owned(errors), warnings: Vec::new() }
    }

    #[test]
    fn only_the_expected_output_passes() {
        let scenario = &crate::parse::file("f", "== t\nframes 1\n> a | b\n! x ... y").unwrap()[0];
        let (good, quiet) = (output(&["a", "b"], &["1x2y3"]), Output::default());
        assert_eq!(scenario.judge(std::slice::from_ref(&good), &quiet), Ok(()));
        let wrong = [
            output(&["b", "a"], &["xy"]),
            output(&["a", "b", "c"], &["xy"]),
            output(&["a", "b"], &["yx"]),
            output(&["a", "b"], &["xy", "xy"]),
            output(&["a", "b"], &[]),
        ];
        for got in wrong {
            assert!(scenario.judge(std::slice::from_ref(&got), &quiet).is_err(), "{got:?}");
        }
        assert!(scenario.judge(&[], &quiet).unwrap_err().contains("never reached"));
        assert!(scenario.judge(&[good], &output(&[], &["leak"])).unwrap_err().contains("leak"));
    }
}
