//! Short runs of the fuzzing checks. `LUNY_SEEDS=5000` makes them longer.

use fastrand::Rng;

use crate::{files, fuzzing, on_small_stack};

fn run(seeds: u64, check: fn(&[u8]), input: impl Fn(&mut Rng) -> Vec<u8> + Sync) {
    let seeds = std::env::var("LUNY_SEEDS").map_or(seeds, |count| count.parse().unwrap());
    on_small_stack(|| {
        let fails = |seed: &u64| {
            let bytes = input(&mut Rng::with_seed(*seed));
            std::panic::catch_unwind(|| check(&bytes)).is_err()
        };
        assert_eq!((0..seeds).filter(fails).take(5).collect::<Vec<_>>(), [0; 0], "these seeds fail");
    });
}

fn noise(rng: &mut Rng) -> Vec<u8> {
    (0..4000).map(|_| rng.u8(..)).collect()
}

#[test]
fn spliced_text_builds_and_completes() {
    let samples =
        ["ok", "err"].map(|folder| files(&format!("rust/luny-lang/tests/{folder}"), "luny")).concat();
    run(400, fuzzing::text, |rng| {
        let sample = |rng: &mut Rng| samples[rng.usize(..samples.len())].1.as_bytes();
        let mut text = sample(rng).to_vec();
        for _ in 0..rng.usize(1..8) {
            let (donor, at) = (sample(rng), rng.usize(..=text.len()));
            let piece = donor.iter().copied().skip(rng.usize(..donor.len())).take(rng.usize(..12));
            text.splice(at..text.len().min(at + rng.usize(..6)), piece);
        }
        // One broken character would make the whole file a single error.
        String::from_utf8_lossy(&text).replace(char::REPLACEMENT_CHARACTER, "\r").into_bytes()
    });
}

#[test]
fn a_foreign_value_that_starts_a_line_or_the_file_is_one_mistake() {
    for (value, advice) in [("f\"a\"", "starts with `$`"), ("new Node()", "no `new`"), ("await a", "Wait(1)")]
    {
        for before in ["", "let a = 1\n"] {
            let script = luny_lang::build("a.luny", &format!("{before}{value}\nlet b = 2"));
            let messages: Vec<_> = script.diagnostics().iter().map(|found| &found.message).collect();
            assert!(matches!(messages[..], [only] if only.contains(advice)), "{value}: {messages:?}");
        }
    }
}

#[test]
fn spliced_programs_with_imports_build() {
    run(60, fuzzing::text, |rng| {
        let mut text = fuzzing::Generator(arbitrary::Unstructured::new(&noise(rng))).script();
        let imports =
            ["'fuzz.luny'", "'common.luny' as c", "'lib/other.luny'", "'../lib/other.luny'", "'none.luny'"];
        for _ in 0..rng.usize(1..4) {
            let starts: Vec<usize> = text.match_indices('\n').map(|(at, _)| at + 1).collect();
            let line = format!("import {}\n", imports[rng.usize(..imports.len())]);
            text.insert_str(starts[rng.usize(..starts.len())], &line);
        }
        text.into_bytes()
    });
}

#[test]
fn generated_programs_run_the_same_with_and_without_optimisation() {
    run(150, fuzzing::programs, noise);
}

#[test]
fn damaged_saves_are_loaded_or_refused() {
    run(300, fuzzing::saves, noise);
}

#[test]
fn damaged_games_are_loaded_or_refused() {
    run(300, fuzzing::games, noise);
}

#[test]
fn generated_programs_use_nine_in_ten_blocks() {
    let script =
        |seed| fuzzing::Generator(arbitrary::Unstructured::new(&noise(&mut Rng::with_seed(seed)))).script();
    let all: String = (0..150).map(script).collect();
    let forms = [
        "} else {",
        "while fuel",
        "for l",
        "continue",
        "t1(l0 = 2)",
        "shared(l0 = {}",
        "other.named(",
        ".sort_custom(",
    ];
    assert_eq!(forms.iter().filter(|form| !all.contains(*form)).collect::<Vec<_>>(), [&""; 0]);
    let names = luny_script::registry::entries().iter().map(|entry| entry.names[0]);
    let missed: Vec<&str> = names.clone().filter(|name| !all.contains(&format!("{name}("))).collect();
    assert!(missed.len() * 10 < names.count(), "{missed:?}");
}
