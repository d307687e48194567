//! Random scripts with one machine and one tree.
//!
//! A probed task and a state print `+name` when they start and `-name` when they end. A task's name is its
//! path in its tree, so trees of one shape print the same names.

use std::fmt;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

/// The conditions are the variables `c0` and `c1`.
pub const CONDITIONS: usize = 2;
/// The events `e0` and `e1`, and the signal `e2`.
pub const EVENTS: usize = 3;
pub const SIGNAL: usize = 2;

#[derive(Clone, Copy, PartialEq)]
pub enum Flavour {
    /// Only what the model knows.
    Modelled,
    /// Also chance, and actions that upset the tree and the machine from inside.
    Unruly,
    /// Also actions that end the host.
    Deadly,
}

/// At 60 frames a second with one step each, all the units count frames.
#[derive(Clone, Copy, Debug)]
pub struct Time(pub u32, usize);

#[derive(Clone, Debug)]
pub enum Kind {
    Log,
    Act(&'static str),
    Condition(usize),
    Until(usize),
    RepeatUntil(usize),
    Wait(Time),
    Tween(Time),
    Hear(usize),
    Series {
        is_selector: bool,
        is_reactive: bool,
        is_shuffled: bool,
    },
    Side {
        is_race: bool,
    },
    Invert,
    Again {
        is_retry: bool,
        count: Option<u32>,
    },
    Cooldown(Time),
    Timeout(Time),
    Guard(usize),
    /// With a further action in its `Finally`.
    Probe(&'static str),
}

#[derive(Clone, Debug)]
pub struct Tree(pub Kind, pub Vec<Tree>);

#[derive(Clone, Copy, Debug)]
pub enum Cause {
    When(usize),
    Event(usize),
    After(Time),
    Done,
}

/// The target counts through all the machine's states, and wraps.
pub type Edges = Vec<(Cause, usize)>;

#[derive(Clone, Debug, Default)]
pub struct Level {
    pub states: Vec<State>,
    pub any: Edges,
}

#[derive(Clone, Debug)]
pub struct State {
    /// Further actions in Enter, Update and Exit.
    acts: [&'static str; 3],
    /// Whether it prints in every step and frame. One that does not may sleep.
    pub is_busy: bool,
    pub run: Option<Tree>,
    pub edges: Edges,
    pub inner: Level,
    pub has_history: bool,
}

#[derive(Clone)]
pub struct Plan {
    pub machine: Level,
    pub tree: Tree,
}

const NOTHING: &str = "Do()";

fn acts(flavour: Flavour, rarity: u32) -> BoxedStrategy<&'static str> {
    let mut acts = vec![
        "BehaviourTree(\"tree\").Stop()",
        "BehaviourTree(\"tree\").Start()",
        "BehaviourTree(\"tree\").Pause()",
        "BehaviourTree(\"tree\").Resume()",
        "BehaviourTree(\"tree\").TimeScale(0.75)",
        "Self.Send(\"e0\", Random.Int(1, 9))",
        "Self.Emit(\"e2\")",
        // Unlike `Self.Disable()` this never waits in the engine, where a snapshot does not see it.
        "Self[\"process_mode\"] = 4",
        "c0.Toggle()",
        "If(Random.Chance(0.3)).Then(StateMachine(\"ai\").GoTo(\"s0\"))",
        "Debug.Log($\"{x} {Time.Frame} {Time.Elapsed} {Event.Value}\")",
    ];
    match flavour {
        Flavour::Modelled => return Just(NOTHING).boxed(),
        Flavour::Unruly => {}
        Flavour::Deadly => {
            acts.extend(["Self.Disable()", "Self.Destroy()", "Self.Call(\"free\")", "Self.Call(\"free\")"])
        }
    }
    prop_oneof![rarity => Just(NOTHING), 1 => select(acts)].boxed()
}

fn times() -> impl Strategy<Value = Time> {
    (prop_oneof![0..4u32, 0..12u32], 0..3usize).prop_map(|(frames, unit)| Time(frames, unit))
}

fn trees(flavour: Flavour) -> BoxedStrategy<Tree> {
    let is_modelled = flavour == Flavour::Modelled;
    let leaves = prop_oneof![
        1 => Just(Kind::Log),
        if is_modelled { 1 } else { 4 } => acts(flavour, 1).prop_map(Kind::Act),
        2 => (0..CONDITIONS).prop_map(Kind::Condition),
        1 => (0..CONDITIONS).prop_map(Kind::Until),
        1 => (0..CONDITIONS).prop_map(Kind::RepeatUntil),
        4 => times().prop_map(Kind::Wait),
        1 => times().prop_map(Kind::Tween),
        2 => (0..EVENTS).prop_map(Kind::Hear),
    ];
    let probed = move |trees: BoxedStrategy<Tree>| {
        let probe =
            |(tree, is_probed, act)| if is_probed { Tree(Kind::Probe(act), vec![tree]) } else { tree };
        (trees, prop::bool::weighted(0.6), acts(flavour, 5)).prop_map(probe).boxed()
    };
    let leaves = probed(leaves.prop_map(|kind| Tree(kind, Vec::new())).boxed());
    let branch = move |inner: BoxedStrategy<Tree>| {
        let composites = prop_oneof![
            2 => any::<[bool; 3]>().prop_map(move |[is_selector, is_reactive, is_shuffled]| {
                Kind::Series { is_selector, is_reactive, is_shuffled: is_shuffled && !is_modelled }
            }),
            1 => any::<bool>().prop_map(|is_race| Kind::Side { is_race }),
        ];
        let decorators = prop_oneof![
            Just(Kind::Invert),
            (any::<bool>(), prop::option::of(0..4u32))
                .prop_map(|(is_retry, count)| Kind::Again { is_retry, count }),
            times().prop_map(Kind::Cooldown),
            times().prop_map(Kind::Timeout),
            (0..CONDITIONS).prop_map(Kind::Guard),
        ];
        let parts = prop_oneof![(composites, vec(inner.clone(), 1..4)), (decorators, vec(inner, 1))];
        probed(parts.prop_map(|(kind, children)| Tree(kind, children)).boxed())
    };
    leaves.prop_recursive(4, 40, 2, branch).boxed()
}

fn edges(most: usize) -> impl Strategy<Value = Edges> {
    let causes = prop_oneof![
        (0..CONDITIONS).prop_map(Cause::When),
        (0..SIGNAL).prop_map(Cause::Event),
        times().prop_map(Cause::After),
        Just(Cause::Done),
    ];
    vec((causes, 0..60usize), 0..=most)
}

fn levels(flavour: Flavour, depth: u32) -> BoxedStrategy<Level> {
    let inner = match depth {
        0 => Just(Level::default()).boxed(),
        _ => prop_oneof![2 => Just(Level::default()), 1 => levels(flavour, depth - 1)].boxed(),
    };
    let acts = [(); 3].map(|()| acts(flavour, 6));
    let state = (acts, any::<[bool; 2]>(), prop::option::of(trees(flavour)), edges(3), inner).prop_map(
        |(acts, [is_busy, has_history], run, edges, inner)| State {
            acts,
            is_busy,
            run,
            edges,
            has_history: has_history && !inner.states.is_empty(),
            inner,
        },
    );
    (vec(state, 1..4), edges(1)).prop_map(|(states, any)| Level { states, any }).boxed()
}

pub fn plans(flavour: Flavour) -> impl Strategy<Value = Plan> {
    (levels(flavour, 2), trees(flavour)).prop_map(|(machine, tree)| Plan { machine, tree })
}

/// The name of the state at a path of indices: `s0`, `s01`.
pub fn state_name(path: &[usize]) -> String {
    path.iter().fold("s".to_owned(), |name, index| format!("{name}{index}"))
}

impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}{}", self.0, [").Frames()", ").Heartbeats()", " / 60).Seconds()"][self.1])
    }
}

impl Tree {
    fn text(&self, name: &str) -> String {
        let children = self.1.iter().enumerate().map(|(index, child)| child.text(&format!("{name}.{index}")));
        let inner = children.collect::<Vec<_>>().join(", ");
        match self.0 {
            Kind::Log => format!("Debug.Log(\"{name}\")"),
            Kind::Act(act) => format!("Do({act})"),
            Kind::Condition(index) => format!("Sequence(c{index})"),
            Kind::Until(index) => format!("Wait.Until(c{index})"),
            Kind::RepeatUntil(index) => format!("Repeat(Debug.Log(\"{name}\")).Until(c{index})"),
            Kind::Wait(time) => format!("Wait{time}"),
            Kind::Tween(time) => format!("Tween.To(x, 7 - x / 3).In{time}.Ease(\"out_back\")"),
            Kind::Hear(SIGNAL) => "Wait.Signal(\"e2\")".to_owned(),
            Kind::Hear(index) => format!("Wait.Event(\"e{index}\")"),
            Kind::Series { is_selector, is_reactive, is_shuffled } => {
                let word = if is_selector { "Selector" } else { "Sequence" };
                let reactive = if is_reactive { ".Reactive()" } else { "" };
                format!("{word}({inner}){reactive}{}", if is_shuffled { ".Shuffled()" } else { "" })
            }
            Kind::Side { is_race } => format!("{}({inner})", if is_race { "Race" } else { "Parallel" }),
            Kind::Invert => format!("{inner}.Invert()"),
            Kind::Again { is_retry, count } => {
                let count = count.map(|count| count.to_string()).unwrap_or_default();
                format!("{inner}.{}({count})", if is_retry { "Retry" } else { "Repeat" })
            }
            Kind::Cooldown(time) => format!("{inner}.Cooldown{time}"),
            Kind::Timeout(time) => format!("{inner}.Timeout{time}"),
            Kind::Guard(index) => format!("{inner}.Guard(c{index})"),
            Kind::Probe(act) => {
                format!("Sequence(Debug.Log(\"+{name}\"), {inner}).Finally(Debug.Log(\"-{name}\"), {act})")
            }
        }
    }
}

impl Level {
    /// The paths of all the states at and below this level.
    pub fn paths(&self, parent: &[usize]) -> Vec<Vec<usize>> {
        let with_inner = |(index, state): (usize, &State)| {
            let path = [parent, &[index]].concat();
            [vec![path.clone()], state.inner.paths(&path)].concat()
        };
        self.states.iter().enumerate().flat_map(with_inner).collect()
    }

    fn text(&self, parent: &[usize], all: &[Vec<usize>]) -> String {
        let edges = |edges: &Edges| -> String {
            let edge = |(cause, target): &(Cause, usize)| {
                let cause = match cause {
                    Cause::When(index) => format!("When(c{index})"),
                    Cause::Event(index) => format!("OnEvent(\"e{index}\")"),
                    Cause::After(time) => format!("After{time}"),
                    Cause::Done => "Done()".to_owned(),
                };
                format!("\n  .{cause}.GoTo(\"{}\")", state_name(&all[target % all.len()]))
            };
            edges.iter().map(edge).collect()
        };
        let mut text = String::new();
        for (index, state) in self.states.iter().enumerate() {
            let path = [parent, &[index]].concat();
            let (name, [enter, update, exit]) = (state_name(&path), state.acts);
            text += &format!("\nState(\"{name}\").Enter(Debug.Log(\"+{name}\"), {enter})");
            text += &format!(".Exit(Debug.Log(\"-{name}\"), {exit})");
            if state.is_busy {
                text += &format!(".Heartbeat(Debug.Log(\"step {name}\"))");
                text += &format!(".Update(Debug.Log(\"frame {name}\"), {update})");
            }
            text.extend(
                state.run.iter().map(|tree| format!("\n  .Run({})", tree.text(&format!("{name}.run")))),
            );
            text += &edges(&state.edges);
            if !state.inner.states.is_empty() {
                text += &format!("\n  .States({})", state.inner.text(&path, all));
            }
            text += if state.has_history { ".History()," } else { "," };
        }
        text + "\nAnyState" + &edges(&self.any)
    }
}

impl Plan {
    pub fn text(&self) -> String {
        format!(
            "var c0 = Var.Define(\"c0\", false); var c1 = Var.Define(\"c1\", true); var x = Var.Define(\"x\", 0)\n\
             StateMachine(\"ai\", {})\nBehaviourTree(\"tree\").Run({})",
            self.machine.text(&[], &self.machine.paths(&[])),
            self.tree.text("tree")
        )
    }
}

impl fmt::Debug for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "\n{}", self.text())
    }
}
