//! Each limit is refused by name, on a small stack, and what is within it works.

use crate::{log, mistakes, on_small_stack};

const NESTING: &str = "limit of 128";
const BLOCKS: &str = "limit of 100,000";

fn refused(source: &str, limit: &str) {
    let script = luny_lang::build("big.luny", source);
    let found: Vec<&str> = script.diagnostics().iter().map(|found| found.message.as_str()).collect();
    let start: String = source.chars().take(60).collect();
    assert!(
        matches!(found[..], [only] if only.contains(limit)),
        "{start}: {:?}",
        &found[..found.len().min(3)]
    );
    assert!(luny_lang::report(&script).contains("big.luny:"));
}

/// Scripts that are `depth` levels deep, each in another way.
fn nested(depth: usize) -> Vec<String> {
    let around = |open: &str, inner: &str, close: &str| {
        format!("{}{inner}{}", open.repeat(depth), close.repeat(depth))
    };
    let value =
        |open: &str, close: &str| format!("var x = 1; x = 2; Debug.Log({})", around(open, "x", close));
    vec![
        value("(", ")"),
        value("[", "]"),
        value("-", ""),
        value("!", ""),
        value("", " + x"),
        value("", " && x"),
        value("x ? x : ", ""),
        value("Math.Abs(", ")"),
        value("$'{", "}'"),
        format!("var v = Vector2(1, 0); v.X = 2; Debug.Log(v{})", ".Normalized".repeat(depth)),
        value("{a: ", "}"),
        format!("func f(x) {{ return x }}\n{}", value("f(", ")")),
        format!("var v = Vector2(1, 0); v.x = 2; Debug.Log(v{})", ".normalized()".repeat(depth)),
        format!("On.Awake {{ {} Debug.Log(1) {} }}", "if Self {".repeat(depth / 2), "}".repeat(depth / 2)),
        format!("On.Awake {{ {} Debug.Log(1) {} }}", "for i in 1 {".repeat(depth / 2), "}".repeat(depth / 2)),
        format!("{} Debug.Log(1) {}", "Do {".repeat(depth / 2), "}".repeat(depth / 2)),
        format!("if !Self {{}}{} else {{ Debug.Log(1) }}", " else if !Self {}".repeat(depth)),
        around("Do(", "Debug.Log(1)", ")"),
        around("If(Self).Then(", "Debug.Log(1)", ")"),
        around("For(1).Do(", "Debug.Log(1)", ")"),
        around("for i in 0..1 {", "Debug.Log(1)", "}"),
        format!("If(!Self).Then(){}.Else(Debug.Log(1))", ".ElseIf(!Self).Then()".repeat(depth / 2)),
        format!("Coroutine('c').Run({})", around("Sequence(", "Debug.Log(1)", ")")),
        format!("Coroutine('c').Run(Sequence(Debug.Log(1)){})", ".Retry(1)".repeat(depth)),
        format!("var x = Self.Name\n{}Debug.Log(x)", "var x = !x\n".repeat(depth)),
    ]
}

#[test]
fn deep_scripts_are_refused() {
    on_small_stack(|| {
        for depth in [130, 10_000] {
            nested(depth).iter().for_each(|source| refused(source, NESTING));
        }
        refused(&format!("Debug.Log(1{})", "+1".repeat(200_000)), NESTING);
    });
}

#[test]
fn scripts_that_are_almost_too_deep_run() {
    on_small_stack(|| {
        for source in nested(120) {
            let lines = log(&source);
            assert!(matches!(&lines[..], [only] if !only.starts_with("error")), "{source}: {lines:?}");
        }
    });
}

#[test]
fn unrolling_is_bounded() {
    on_small_stack(|| {
        refused("for i in 0..1e300 {}", BLOCKS);
        refused("for i in 0..1000 { for j in 0..1000 { for k in 0..1000 {} } }", BLOCKS);
        refused("for i in 0..60000 { for j in 0..0 {} }", BLOCKS);
        refused("for i in 0..30000 { Debug.Log(i + 1) }", BLOCKS);
        refused(&format!("var a = Debug.Log(1)\n{}a", "var a = Do(a, a)\n".repeat(60)), BLOCKS);
        refused(&format!("var a = '{}'\nfor i in 0..9999 {{ Debug.Log(a) }}", "x".repeat(500_000)), BLOCKS);
        assert_eq!(log("var n = 0\nfor i in 0..10000 { n += i }\nDebug.Log(n)"), ["49995000"]);
    });
}

#[test]
fn size_is_bounded() {
    on_small_stack(|| {
        let comment = "#".repeat(1 << 20);
        assert_eq!(mistakes(&comment), [""; 0]);
        refused(&(comment + "\n"), "1 MiB of source");
        refused(&format!("var a = '{}'\nDebug.Log(a + a + a)", "x".repeat(400_000)), "1 MiB");
    });
}

#[test]
fn a_file_of_nothing_but_mistakes_gives_a_short_report() {
    on_small_stack(|| {
        for unit in ["(", ")", "{", "$'{", "é", "` ", "nope\n", "a.", "\"\n", "var ", "for i in 0..1 {"] {
            let script = luny_lang::build("junk.luny", &unit.repeat(20_000));
            assert!(script.has_errors() && script.diagnostics().len() <= 201, "{unit}");
            assert!(luny_lang::report(&script).len() < 200_000, "{unit}");
        }
    });
}
