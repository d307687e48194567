//! Where breakpoints and steps stop, and what the stack shows there.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::time::{Duration, Instant};

use luny_script::{Debugger, StackFrame};
use luny_sim::Sim;

/// Counts steps as Godot's debugger does.
#[derive(Default)]
pub struct User {
    breakpoints: RefCell<Vec<u32>>,
    /// What to do at each stop: `i`nto, `o`ver, o`u`t, or else go on.
    moves: RefCell<Vec<char>>,
    steps_for_ever: bool,
    pause: Duration,
    /// While a step is under way, how many calls deeper it is than where it ends.
    depth: Cell<Option<i32>>,
    stops: RefCell<Vec<Vec<StackFrame>>>,
}

impl User {
    pub fn new(breakpoints: &[u32], moves: &str) -> Rc<Self> {
        let moves = RefCell::new(moves.chars().rev().collect());
        Rc::new(Self { breakpoints: breakpoints.to_vec().into(), moves, ..Self::default() })
    }

    pub fn stepping() -> Rc<Self> {
        Rc::new(Self { steps_for_ever: true, ..Self::default() })
    }

    pub fn attach(self: &Rc<Self>) -> Sim {
        let sim = Sim::with_runner(|runner| runner.set_debugger(self.clone()));
        sim.runner().refresh_debugger();
        sim
    }

    fn play(self: &Rc<Self>, text: &str, frames: u32) -> Sim {
        let sim = self.attach();
        sim.frames(1);
        sim.add_script(luny_lang::build("a.luny", text));
        sim.frames(frames);
        sim
    }

    fn lines(&self) -> Vec<u32> {
        self.stops.borrow().iter().map(|stack| stack[0].line).collect()
    }

    fn stack(&self, stop: usize) -> Vec<String> {
        let describe = |frame: &StackFrame| {
            let locals = frame.locals.iter().map(|(name, value)| format!(" {name}={value}"));
            format!("{}:{}{}", frame.name, frame.line, locals.collect::<String>())
        };
        self.stops.borrow()[stop].iter().map(describe).collect()
    }
}

impl Debugger for User {
    fn is_breakpoint(&self, _file: &str, line: u32) -> bool {
        self.breakpoints.borrow().contains(&line)
    }

    fn skips_breakpoints(&self) -> bool {
        false
    }

    fn awaits_line(&self) -> bool {
        self.steps_for_ever || self.depth.get() == Some(-1)
    }

    fn count_line(&self) -> bool {
        // Only at first, since a stop copies every variable and some scenarios loop a million times.
        if self.steps_for_ever {
            return self.stops.borrow().len() < 200;
        }
        self.depth.get().is_some_and(|depth| depth <= 0)
    }

    fn count_calls(&self, calls: i32) {
        self.depth.set(self.depth.get().map(|depth| if depth < 0 { depth } else { (depth + calls).max(-1) }));
    }

    fn stop(&self, stack: Vec<StackFrame>) {
        self.stops.borrow_mut().push(stack);
        std::thread::sleep(self.pause);
        let next = self.moves.borrow_mut().pop();
        self.depth.set(next.and_then(|next| "iou".find(next)).map(|at| at as i32 - 1));
    }

    fn stop_at_error(&self, stack: Vec<StackFrame>, _message: &str, print: &dyn Fn()) {
        print();
        self.stop(stack);
    }
}

fn stops(text: &str, breakpoints: &[u32], moves: &str, frames: u32) -> Vec<u32> {
    let user = User::new(breakpoints, moves);
    user.play(text, frames);
    user.lines()
}

const CALLS: &str = "let total = 0
    On.Ready {
        let first = twice(2)
        for i in 0..3 {
            if i == 0 { continue }
            if i == 2 {
                break
            }
            total += i
        }
        print(total + first)
    }
    func twice(n) {
        let sum = n + n
        return sum
    }";

#[test]
fn steps_go_into_over_and_out_of_calls_and_round_loops() {
    assert_eq!(stops(CALLS, &[3], "iiii", 1), [3, 14, 15, 4, 5]);
    assert_eq!(stops(CALLS, &[3], &"o".repeat(20), 1), [3, 4, 5, 4, 5, 6, 9, 4, 5, 6, 7, 11]);
    assert_eq!(stops(CALLS, &[14], "u", 1), [14, 4]);
    assert_eq!(stops(CALLS, &[2, 7, 13], "", 1), [2, 13, 7]);
    assert_eq!(stops(CALLS, &[1, 8, 10, 12], "", 1), [0; 0]);
}

#[test]
fn a_statement_that_is_spread_over_lines_stops_for_each() {
    let text = "let hp = Random.Range(1, 2)
        Timer('t')
            .In(1).Frames()
            .Do(
                If(hp > 0)
                    .Then(hp = 5),
                prints(
                    hp,
                    2),
            )";
    for line in 1..=9 {
        assert_eq!(stops(text, &[line], "", 4), [line]);
    }
}

#[test]
fn a_task_stops_when_it_starts_and_is_shown_as_a_call() {
    let text = "Coroutine('c').Run {
            let times = 2
            blink(times + 1)
            Parallel(
                Wait(2).Frames(),
                Tween.To(Var['x'], 1).In(3).Frames(),
            )
        }
        Var.Define('x', 0)
        task blink(n) {
            Wait(n).Frames()
            print(n)
        }";
    let user = User::new(&[1, 3, 4, 5, 6, 11, 12], "");
    user.play(text, 12);
    assert_eq!(user.lines(), [1, 3, 11, 12, 4, 5, 6]);
    assert_eq!(user.stack(3), ["blink:12 n=3", "coroutine c:3 times=2"]);
    assert_eq!(user.stack(6), ["coroutine c:6 times=2"]);
    assert_eq!(stops(text, &[2], "ii", 12), [2, 3, 11]);
}

#[test]
fn states_stop_when_entered_and_transitions_when_taken() {
    let text = "StateMachine('m',
            State('a')
                .After(2).Frames().GoTo('b'),
            State('b')
                .Enter { Self.Send('go', 7) }
                .OnEvent('go').GoTo('c'),
            State('c')
                .When(Time.Frame > 0)
                .GoTo('d'),
            State('d'),
        )";
    let user = User::new(&[2, 3, 4, 5, 6, 8, 9, 10], "");
    user.play(text, 12);
    assert_eq!(user.lines(), [2, 3, 4, 5, 6, 8, 9, 10]);
    assert_eq!(user.stack(3), ["state b:5"]);
}

const FALL: &str = "On.Ready { fall(2, 'a') }
    func fall(n, word) {
        let below = n - 1
        print(1 / n)
        fall(below, word + 'b')
    }";

#[test]
fn an_error_shows_each_calls_own_locals_with_or_without_a_breakpoint() {
    for breakpoints in [&[][..], &[1]] {
        let user = User::new(breakpoints, "");
        let log = user.play(FALL, 1).take_log();
        assert!(log.last().is_some_and(|error| error.contains("division by zero")), "{log:?}");
        assert_eq!(
            user.stack(breakpoints.len()),
            [
                "fall:4 n=0 word=abb below=-1",
                "fall:5 n=1 word=ab below=0",
                "fall:5 n=2 word=a below=1",
                "Ready:1"
            ]
        );
    }
}

#[test]
fn breakpoints_come_and_go_while_the_game_runs() {
    let user = User::new(&[], "");
    let sim = user.play("On.Update(Self.Hide())", 2);
    user.breakpoints.borrow_mut().push(1);
    sim.runner().refresh_debugger();
    sim.frames(2);
    user.breakpoints.borrow_mut().clear();
    sim.runner().refresh_debugger();
    sim.frames(2);
    assert_eq!(user.lines(), [1, 1]);
    user.breakpoints.borrow_mut().push(1);
    sim.frames(300);
    assert!(user.lines().len() > 2, "a breakpoint that nobody told of is found too");
}

#[test]
fn time_spent_stopped_cuts_no_loop_off() {
    static START: std::sync::LazyLock<Instant> = std::sync::LazyLock::new(Instant::now);
    let user =
        Rc::new(User { breakpoints: vec![3].into(), pause: Duration::from_millis(1), ..User::default() });
    // On this clock each stop lasts a second.
    let sim = Sim::with_runner(|runner| {
        runner.set_debugger(user.clone());
        runner.set_clock(|| START.elapsed().as_nanos() as u64 * 1000);
    });
    let text = "On.Ready { let n = 0\n while n < 400 {\n n += 1\n }\n print(n) }";
    sim.add_script(luny_lang::build("a.luny", text));
    sim.frames(1);
    assert_eq!(sim.take_log(), ["400"]);
}
