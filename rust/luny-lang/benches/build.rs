//! Times `build` on scripts of growing length: `cargo bench -p luny-lang --bench build`.

use std::time::Instant;

/// Ten lines of ordinary gameplay, in which `@` makes the names unique.
const LINES: &str = r#"var speed@ = Var.Export("speed@", 220).Range(0, 500)
var hp@ = 10
var player@ = Get.First("player")
On.Input("Move").Do(Transform.Move(Input.Direction(), speed@ * 1.5))
On.Event("hit@").Do(
    hp@ -= Event.Value,
    If(hp@ <= 0 && player@.Exists).Then(Debug.Log($"{Self.Name} fell at {hp@}"), Self.Destroy()),
)
Timer("heal@").Every(1).Seconds().Do(hp@ = Math.Min(hp@ + 1, 10)) // never above the first value
Coroutine("dash@").Run(Wait(0.3).Seconds(), Prefab.Instantiate("Dust").At(player@))
"#;

fn main() {
    for lines in [100, 1_000, 10_000] {
        let source: String = (0..lines / 10).map(|copy| LINES.replace('@', &copy.to_string())).collect();
        let time = |_| {
            let started = Instant::now();
            let script = luny_lang::build("bench.luny", &source);
            let elapsed = started.elapsed();
            assert_eq!(luny_lang::report(&script), "");
            elapsed
        };
        let mut times: Vec<_> = (0..51).map(time).collect();
        times.sort();
        println!("{lines:>6} lines: median {:.2?}, fastest {:.2?}", times[times.len() / 2], times[0]);
    }
}
