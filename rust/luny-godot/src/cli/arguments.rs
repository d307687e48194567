//! The command line.

use std::path::PathBuf;
use std::str::FromStr;

pub(super) const USAGE: &str = "\
Usage: godot --headless -s addons/luny/cli.gd -- COMMAND

  check                      Report the mistakes in every script and scene
    --strict                 Fail on warnings too
    --allow-unknown-actions  Only warn of input actions that the input map lacks
  test [FILTER]              Run the tests whose \"file: name\" contains FILTER
    --junit FILE             Also write the results as JUnit XML
    --seed NUMBER            The random seed of each test (default 0)
    --timeout SECONDS        The game time that each test may take (default 120)";

pub(super) enum Request {
    Check(CheckOptions),
    Test(TestOptions),
    Help,
}

#[derive(Default)]
pub(super) struct CheckOptions {
    pub is_strict: bool,
    pub allows_unknown_actions: bool,
}

pub(super) struct TestOptions {
    pub filter: Option<String>,
    pub junit: Option<PathBuf>,
    pub seed: u64,
    pub timeout: u32,
}

impl Request {
    pub(super) fn parse(arguments: &[String]) -> Result<Self, String> {
        let words: Vec<_> = arguments.iter().map(String::as_str).collect();
        let request = match words[..] {
            ["check", ref options @ ..] => CheckOptions::parse(options).map(Self::Check),
            ["test", ref options @ ..] => TestOptions::parse(options).map(Self::Test),
            ["help" | "--help"] => Ok(Self::Help),
            [] => Err("no command was given after `--`".to_owned()),
            _ => Err(format!("`{}` is not a command", words.join(" "))),
        };
        request.map_err(|reason| format!("{reason}\n\n{USAGE}"))
    }
}

impl CheckOptions {
    fn parse(words: &[&str]) -> Result<Self, String> {
        let mut options = Self::default();
        for word in words {
            match *word {
                "--strict" => options.is_strict = true,
                "--allow-unknown-actions" => options.allows_unknown_actions = true,
                _ => return Err(format!("`check` has no option {word}")),
            }
        }
        Ok(options)
    }
}

impl TestOptions {
    fn parse(words: &[&str]) -> Result<Self, String> {
        let mut options = Self { filter: None, junit: None, seed: 0, timeout: 120 };
        let mut words = words.iter().copied();
        while let Some(word) = words.next() {
            match word {
                "--junit" => options.junit = Some(value(word, words.next(), "a file")?),
                "--seed" => options.seed = value(word, words.next(), "a whole number from 0")?,
                "--timeout" => options.timeout = value(word, words.next(), "a whole number of seconds")?,
                _ if word.starts_with("--") => return Err(format!("`test` has no option {word}")),
                _ if options.filter.is_some() => return Err("`test` takes one filter; quote it".to_owned()),
                _ => options.filter = Some(word.to_owned()),
            }
        }
        Ok(options)
    }
}

fn value<T: FromStr>(option: &str, word: Option<&str>, kind: &str) -> Result<T, String> {
    let word = word.filter(|word| !word.starts_with("--"));
    word.and_then(|word| word.parse().ok()).ok_or_else(|| format!("{option} needs {kind}"))
}
