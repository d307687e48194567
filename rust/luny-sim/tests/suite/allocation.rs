//! Steady frames allocate nothing, and live edits keep nothing.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::hint::black_box;

use cap::Cap;
use luny_sim::{Blueprint, Kind, Sim, Vec2};

thread_local! {
    /// For each thread, since other tests run beside these.
    static ALLOCATIONS: Cell<u64> = const { Cell::new(0) };
    static BYTES_HELD: Cell<isize> = const { Cell::new(0) };
}

/// The cap holds for all the tests here, among them the scenarios of the run-time limits.
static HEAP: Cap<System> = Cap::new(System, 1 << 30);

struct Counting;

// SAFETY: every request goes unchanged to another allocator. Growing a block goes through `alloc`.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        BYTES_HELD.set(BYTES_HELD.get() + layout.size().cast_signed());
        unsafe { HEAP.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        BYTES_HELD.set(BYTES_HELD.get() - layout.size().cast_signed());
        unsafe { HEAP.dealloc(block, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn allocations_in(work: impl FnOnce()) -> u64 {
    let before = ALLOCATIONS.get();
    work();
    ALLOCATIONS.get() - before
}

/// Runs twenty instances of a script in each dimension, with buttons going down and up. The script
/// must count in `GVar["work"]`, which shows that it ran in the frames that were measured.
#[track_caller]
fn assert_steady(script: &str) {
    let sim = Sim::new();
    sim.add_actions(["fire", "move_left", "move_right", "move_up", "move_down"]);
    sim.add(Blueprint::new("Player", Kind::Node2D).group("player").set("position", Vec2::splat(50.0)));
    for kind in [Kind::Node2D, Kind::Node3D] {
        let mob = Blueprint::new("Mob", kind).script(script).child(Blueprint::new("Gun", kind));
        (0..20).for_each(|_| drop(sim.add(mob.clone())));
    }
    let play = || {
        for _ in 0..10 {
            ["fire", "move_left"].into_iter().for_each(|action| sim.press(action));
            sim.frames(7);
            ["fire", "move_left"].into_iter().for_each(|action| sim.release(action));
            sim.frames(5);
        }
    };
    play();
    let work = sim.global("work");
    assert_eq!(allocations_in(play), 0);
    assert_ne!(sim.global("work"), work);
    assert_eq!(sim.take_log(), [""; 0]);
}

#[test]
fn the_counter_sees_a_new_block_and_a_growing_one() {
    assert_eq!(allocations_in(|| black_box(vec![0_u8]).reserve(100)), 2);
}

#[test]
fn functions_loops_and_members() {
    assert_steady(
        r#"let bag = {arrows: 0}
        func sum(n) { return n == 0 ? 0 : n + sum(n - 1) }
        task count(times) { for i in 0..times { bag.arrows += sum(i); Wait(1).Frames() } }
        Coroutine("c").Run { while true { count(3); GVar["work"] += 1 } }
        On.Update { let at = $Gun.position; at.x += sin(at.length()); $Gun.position = at }"#,
    );
}

#[test]
fn numbers_and_branches() {
    assert_steady(
        r#"var a = Var.Define("a", 1); var v = Var.Define("v", Vector2(1, 0))
           On.Heartbeat(For(3).Do(a = (a * 7 + Loop.Counter) % 11), v = v.Rotated(Random.Range(0, 1)).Normalized)
           On.Update(If(a > 5 && v.X > 0).Then(a = Math.Clamp(a, 0, 5)).Else(GVar["work"].Inc()))
           On.Change(a).Do(GVar["work"] += Time.Delta)"#,
    );
}

#[test]
fn lists_and_maps() {
    assert_steady(
        r#"let queue = [1, 2]; let stock = {rope: {count: 1}}; let few = [1, 2, 3]
           On.Update {
               queue.append(queue.pop_front()); stock.rope.count += few[-1] + [4, 5][1]
               for key in stock { for n in few { if n in [1, 3] { GVar["work"] += Random.Pick([1, 2]) } } }
               stock.erase("axe"); few.has(stock.size())
           }
           On.Change(few) { Debug.Log("never") }"#,
    );
}

#[test]
fn transforms() {
    assert_steady(
        r#"var player = Get.First("player")
           On.Update(Transform.Move(Vector2(1, 0), 5), Transform.Rotate(1), Transform.Position.Y += 1)
           On.Update(Transform.MoveTowards(player, 9), Transform.LookAt(player), Get.Child("Gun").Transform.Rotate(1))
           On.LateUpdate(GVar["work"] += Self.DistanceTo(player) + Self["position:x"])"#,
    );
}

#[test]
fn input() {
    assert_steady(
        r#"On.Input("Move").Do(Transform.Move(Input.Direction(), 100))
           On.Input("Fire").Pressed(GVar["work"].Inc()).Held(GVar["work"] += Input.Value()).Released()
           When.Input("Fire").Do(GVar["work"].Inc())
           On.Heartbeat(If(Input.IsPressed("Fire")).Then(GVar["work"] += Input.Magnitude("Move")))"#,
    );
}

#[test]
fn timers_and_coroutines() {
    assert_steady(
        r#"var work = GVar["work"].Inc()
           var fuse = Coroutine("fuse").For(.1).Seconds().OnUpdate(work).Elapsed(work).Stopped(work)
           var never = Timer("never").In(9).Minutes().Do(work)
           Timer("often").Every(Random.Range(10, 90)).Milliseconds().Do(work, never.Start())
           Timer("steps").Every(9).Heartbeats().Do(fuse.Start(), fuse.TimeScale(2))
           Every(3).Frames().Staggered().Do(work)"#,
    );
}

#[test]
fn events() {
    assert_steady(r#"On.Update(Self.Send("ping", 1)); On.Event("ping").Do(GVar["work"] += Event.Value)"#);
}

#[test]
fn machines() {
    assert_steady(
        r#"var player = Get.First("player"); var hp = Var.Define("hp", 0)
           On.Update(hp += Time.Delta)
           StateMachine("ai",
               State("chase").Update(Transform.MoveTowards(player, 300)).When(Self.DistanceTo(player) < 9).GoTo("flee"),
               State("flee").Update(Transform.MoveTowards(player, -90)).After(.3).Seconds().GoTo("rest"),
               State("rest").Enter(GVar["work"].Inc()).After(2).Frames().GoTo("chase"))"#,
    );
}

/// The most that the heap holds in a later hundred of edits, beyond the most in the first hundred.
fn kept_by_edits(text: impl Fn(u32) -> String) -> isize {
    let sim = Sim::new();
    let first = luny_lang::build("edited.luny", "let n = 0; On.Update { n = -1 }");
    let awake = sim.add_script(first.clone());
    // `first` stays in use, as it does for a node that waits outside the tree.
    let mut script = first.clone();
    let peaks = [0, 100, 200].map(|start| {
        let held = (start..start + 100).map(|version| {
            let edited = luny_lang::build("edited.luny", &text(version));
            sim.runner().replace_script(&script, &edited);
            script = edited;
            sim.frames(1);
            assert_eq!(sim.take_log().is_empty(), !script.has_errors());
            assert_eq!(awake.var("n") == f64::from(version).into(), !script.has_errors());
            BYTES_HELD.get()
        });
        held.max().unwrap()
    });
    let late = sim.add_script(first);
    sim.frames(1);
    assert_eq!(late.var("n"), awake.var("n"));
    peaks[2] - peaks[0]
}

#[test]
fn live_edits_keep_no_earlier_program() {
    for broken_in_ten in [0, 3, 10] {
        let kept = kept_by_edits(|version| {
            let mistake = if version % 10 < broken_in_ten { "nothing()" } else { "" };
            format!("let n = 0; On.Update {{ n = {version} }}; Timer(\"t\").In(99).Seconds() {{ {mistake} }}")
        });
        assert!(kept < 20_000, "{kept} bytes with {broken_in_ten} broken edits in ten");
    }
}
