//! Bodies that wait: random ones against the same without waits, and their locals in snapshots and live edits.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use luny_sim::{Files, Sim};
use proptest::prelude::*;

/// Statements over the locals `a` and `b`, with `WAIT` wherever a wait may stand.
fn statements(is_in_loop: bool, depth: u32) -> BoxedStrategy<String> {
    let mut plain =
        vec!["WAIT", "WAIT", "a += 1", "b = mix(a, b)", "seen.append(a)", "prints(a, b, seen)", "USE"];
    plain.extend(["if a > 40 { return }", "if b == 3 { let a = b * 2; WAIT; print(a) }"]);
    if is_in_loop {
        plain.extend(["if a % 3 == 0 { break }", "if b % 2 == 0 { WAIT; continue }", "b += Loop.Counter"]);
    }
    let mut statement = prop::sample::select(plain).prop_map(str::to_owned).boxed();
    if depth > 0 {
        let (inner, body) = (statements(is_in_loop, depth - 1), statements(true, depth - 1));
        let heads = vec![
            "for i in 0..3 { a += i",
            "for item in [4, 5] { b += item",
            "For(2, -1) { a += 1",
            "while a % 4 != 3 { a += 1",
        ];
        let branch = (inner.clone(), inner)
            .prop_map(|(then, other)| format!("if a < b {{ {then} }} else {{ {other} }}"));
        let repeated =
            (prop::sample::select(heads), body).prop_map(|(head, body)| format!("{head}; {body} }}"));
        statement = prop_oneof![3 => statement, 1 => branch, 2 => repeated].boxed();
    }
    prop::collection::vec(statement, 1..4).prop_map(|all| all.join("; ")).boxed()
}

fn script(body: &str, waits: bool) -> String {
    // Each round of a `while` is counted, so that it ends whatever its body does to `a`.
    let body = body.replace("while a % 4 != 3 {", "while a % 4 != 3 && fuel() > 0 {");
    let (word, wait) = if waits { ("task", "Wait(1).Frames()") } else { ("func", "") };
    let text = format!(
        "let left = 12
        func fuel() {{ left -= 1; return left }}
        func mix(x, y) {{ return (x * 7 + y) % 11 }}
        {word} step(list, n) {{ WAIT; list.append(n); WAIT; print(list.size()) }}
        {word} main() {{ let a = 1; let b = 2; let seen = []; {body}; prints('end', a, b) }}
        Coroutine('c').Run(main(), GVar['done'] = true)"
    );
    text.replace("USE", "step(seen, b)").replace("WAIT", wait)
}

fn finish(sim: &Sim) -> Vec<String> {
    for _ in 0..2000 {
        if sim.global("done") == true.into() {
            return sim.take_log();
        }
        sim.frames(1);
    }
    panic!("it never ended: {:?}", sim.take_log());
}

proptest! {
    #![proptest_config(crate::seeded(60))]

    #[test]
    fn waiting_changes_only_when_things_happen(body in statements(false, 2), saved_at in 1..8u32) {
        let played = |sim: Sim, waits| {
            sim.add_script(script(&body, waits));
            finish(&sim)
        };
        let expected = played(Sim::new(), false);
        prop_assert!(!expected.iter().any(|line| line.starts_with("error")), "{expected:?}");
        prop_assert_eq!(&played(Sim::new(), true), &expected);
        prop_assert_eq!(&played(Sim::unoptimised(), true), &expected);

        let first = Sim::new();
        let host = first.add_script(script(&body, true));
        first.frames(saved_at);
        let (mut log, state) = (first.take_log(), host.behaviour().save_state().to_string());
        let was_done = first.global("done") == true.into();
        drop((host, first));
        if !was_done {
            let second = Sim::new();
            second.add_script(script(&body, true)).behaviour().load_state(&state.parse().unwrap()).unwrap();
            log.extend(finish(&second));
        }
        prop_assert_eq!(log, expected);
    }
}

#[test]
fn a_live_edit_keeps_the_locals_of_a_task_whose_shape_stays() {
    let text = |name: &str, step: u32| {
        format!(
            "Coroutine('c').Run {{ let {name} = 0; while true {{ {name} += {step}; print({name}); Wait(1).Frames() }} }}"
        )
    };
    let (sim, mut files) = (Sim::new(), Files::default());
    let versions = [text("n", 1), text("n", 10), text("renamed", 10)].map(|text| files.add("host", &text));
    sim.add_script(versions[0].clone());
    sim.frames(2);
    for edit in versions.windows(2) {
        sim.runner().replace_script(&edit[0], &edit[1]);
        sim.frames(2);
    }
    assert_eq!(sim.take_log(), ["1", "2", "12", "22", "10", "20"]);
}

#[test]
fn a_function_is_called_from_outside_and_follows_a_live_edit() {
    let (sim, mut files) = (Sim::new(), Files::default());
    let old =
        files.add("host", "let total = 0; func add(n = 1) { total += n; return total }; let kept = add");
    let behaviour = sim.add_script(old.clone()).behaviour();
    assert_eq!(behaviour.call("add", &[]), Ok(1.into()));
    assert_eq!(
        behaviour.call("add", &[1.into(), 2.into()]),
        Err("`add` takes 0 to 1 arguments, not 2".to_owned())
    );
    assert!(behaviour.call("adds", &[]).unwrap_err().contains("did you mean"));

    let new = "let total = 0; func add(n = 1) { total += 10 * n; return total }; let kept = add; On.Update { print(kept.call(2)) }";
    sim.runner().replace_script(&old, &files.add("host", new));
    sim.frames(1);
    assert_eq!(sim.take_log(), ["21"]);
}

#[test]
fn a_function_that_a_variable_holds_is_in_its_snapshot() {
    let text = "let mood = calm; func calm() { print('calm') }; func angry() { print('angry') }
                On.Event('poke') { mood = angry }; On.Update { mood.call() }";
    let sim = Sim::new();
    let (first, second) = (sim.add_script(text), sim.add_script(text));
    first.send("poke", ());
    second.behaviour().load_state(&first.behaviour().save_state()).unwrap();
    first.free();
    sim.frames(1);
    assert_eq!(sim.take_log(), ["angry"]);
}

#[test]
fn a_loop_of_arithmetic_is_timed_only_once_it_is_long() {
    static SECONDS: AtomicU64 = AtomicU64::new(0);
    let sim = Sim::with_runner(|runner| runner.set_clock(|| SECONDS.fetch_add(1, Relaxed) * 1_000_000_000));
    let count_to = |end: u32| {
        let text = format!("On.Ready {{ let n = 0; while n < {end} {{ n += 1 }}; print(n) }}");
        sim.add_script(luny_lang::build("a.luny", &text));
        sim.frames(1);
        sim.take_log().concat()
    };
    assert_eq!(count_to(200), "200");
    assert_eq!(SECONDS.load(Relaxed), 0);
    assert!(count_to(1000).contains("this loop was cut off"));
}
