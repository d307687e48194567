//! Writes well-formed scripts. It draws on the table of blocks, so it covers a new block by itself.

use std::any::TypeId;
use std::collections::HashMap;
use std::sync::LazyLock;

use arbitrary::Unstructured;
use luny_script::registry::{self, Arity, BlockKind, Entry, INDEX, Param, Parameter, Typed};
use luny_script::{Action, Declaration, Expr, Name, Place, Task, Variable};

use super::bodies::Scope;
use super::files;

const VARIABLES: [&str; 8] = ["a", "b", "c", "v", "s", "list", "g", "Var['late']"];
const NUMBERS: [&str; 12] = ["1", "0", "2", "3", "0.05", "0.5", "-1", "7", "100", "1e-9", "1e30", "1e308"];
const OTHERS: [&str; 10] = [
    "true",
    "false",
    "null",
    "'x'",
    "''",
    "Vector2(3, -4)",
    "Vector3(1, 2, 0)",
    "Self",
    "Get.Child('Child')",
    "Time.Delta",
];
const OPERATORS: [&str; 13] = ["+", "-", "*", "/", "%", "<", "<=", ">", ">=", "==", "!=", "&&", "||"];
const ASSIGNMENTS: [&str; 5] = ["=", "+=", "-=", "*=", "/="];
const ROUTINES: [&str; 4] = ["r1", "r2", "r3", "r4"];

const COMMON: &str = "var a = Var.Define('a', 1); var b = Var.Export('b', 2.5); var c = Var.Define('c', 0)
var v = Var.Define('v', Vector2(1, 2)); var s = Var.Define('s', 'text'); var list = Var.Define('list', [1, 2, 3])
var g = GVar.Define('g', 3).Saved(); var fuel = Var.Define('fuel', 200)
let map = {x: 1, rows: [[0], a]}; var bag = GVar.Define('bag', [{x: 2}]).Saved()
let calls = 0; On.LateUpdate(calls = 0)
var table = Var.Constant('table', {x: 3, rows: [1]}); var stock = Var.Export('stock', {rows: []})
";

/// The script's own file, and the two that it imports. Each `$name` is replaced by that function or task.
const SKELETON: [&str; 3] = [
    "import 'common.luny'\nimport 'lib/other.luny' as other\n$f1\n$f2\n$t1\n$t2\n$statements",
    "common.luny\n$common$shared",
    "lib/other.luny\nimport '../common.luny'\n$named",
];
const DEFINITIONS: [&str; 6] = ["f1", "f2", "t1", "t2", "shared", "named"];

/// The fewest levels of calls that give each kind.
static HEIGHTS: LazyLock<HashMap<TypeId, usize>> = LazyLock::new(|| {
    let written = [Expr::KIND, Place::KIND, Variable::KIND, Action::KIND, Task::KIND, Name::EXPECTS];
    let mut heights: HashMap<TypeId, usize> = written.map(|kind| (kind.id, 0)).into();
    loop {
        let known = heights.clone();
        for entry in registry::entries() {
            let Some(height) = height(entry, &known) else { continue };
            for kind in registry::ancestry(entry.returns) {
                heights.entry(kind.id).or_insert(height);
            }
        }
        if heights.len() == known.len() {
            return heights;
        }
    }
});

/// The entries that give each kind, with their heights.
static MAKERS: LazyLock<HashMap<TypeId, Vec<(&Entry, usize)>>> = LazyLock::new(|| {
    let mut makers: HashMap<TypeId, Vec<_>> = HashMap::new();
    // A free `While` nearly always runs into the limit on rounds, which takes long and tests little.
    for entry in
        registry::entries().iter().filter(|entry| entry.receiver.is_some() || entry.names[0] != "While")
    {
        for kind in registry::ancestry(entry.returns) {
            makers.entry(kind.id).or_default().extend(height(entry, &HEIGHTS).map(|height| (*entry, height)));
        }
    }
    makers
});

fn height(entry: &Entry, heights: &HashMap<TypeId, usize>) -> Option<usize> {
    let needed = entry.params.iter().filter(|param| param.arity == Arity::One).map(|param| param.kind);
    entry
        .receiver
        .into_iter()
        .chain(needed)
        .try_fold(1, |most, kind| Some(most.max(heights.get(&kind.id)? + 1)))
}

/// `draft` with an empty body for each definition that it lacks.
fn completed(draft: &str) -> String {
    DEFINITIONS.iter().fold(draft.replace("$statements", ""), |text, name| {
        let keyword = if name.starts_with('t') { "task" } else { "func" };
        text.replace(&format!("${name}"), &format!("{keyword} {name}(l0 = 0, l1 = 0) {{ }}"))
    })
}

pub struct Generator<'a>(pub Unstructured<'a>);

impl Generator<'_> {
    pub fn below(&mut self, count: usize) -> usize {
        self.0.choose_index(count).unwrap_or(0)
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    /// A script without errors, for [`files::build`]. A statement or a definition that would add one is left out.
    pub fn script(&mut self) -> String {
        let mut draft = SKELETON.join(files::NEXT_FILE).replace("$common", COMMON);
        let mut offer = |name: &str, text: String| {
            let longer = draft.replace(&format!("${name}"), &text);
            let script = files::build(&completed(&longer));
            assert!(script.diagnostics().iter().all(|found| !found.message.contains("panicked")), "{longer}");
            if !script.has_errors() {
                draft = longer;
            }
        };
        for name in DEFINITIONS {
            let text = if name.starts_with('t') { self.task_definition(name) } else { self.function(name) };
            // An imported file sees only its own names and those that it imports.
            let is_imported = ["shared", "named"].contains(&name);
            let own = |text: String, other: &&str| text.replace(other, name);
            offer(name, if is_imported { ["other.named", "f1", "f2"].iter().fold(text, own) } else { text });
        }
        for _ in 0..3 + self.below(10) {
            offer("statements", format!("{}\n$statements", self.statement()));
        }
        completed(&draft)
    }

    fn statement(&mut self) -> String {
        let name = self.pick(&ROUTINES);
        match self.below(16) {
            12.. => self.handler(name),
            0 | 1 => format!(
                "On.{}({})",
                self.pick(&["Update", "Heartbeat", "LateUpdate"]),
                self.some(Action::KIND, 4)
            ),
            2 => format!("Coroutine('{name}').Run({})", self.some(Task::KIND, 5)),
            3 => format!("BehaviourTree('{name}').Run({})", self.block(Task::KIND, 6)),
            4 => self.machine(),
            5 => self.block(Action::KIND, 4),
            6 => {
                let scale = self.pick(&["2", "0", "a", "Tween.EaseIn(.5)", "Tween.EaseOut(.5)"]);
                let (amount, actions) = (self.pick(&["0.1", "b", "0"]), self.some(Action::KIND, 3));
                format!("Coroutine('{name}').For({amount}).Seconds().OnUpdate({actions}).TimeScale({scale})")
            }
            _ => self.call(Declaration::KIND, 7),
        }
    }

    /// The table alone would hardly ever give a machine whose states are all defined once.
    fn machine(&mut self) -> String {
        let [first, second, inner] = ["s1", "s2", "s3"].map(|name| {
            let clause = |_| match self.below(7) {
                0 => format!(".Run({})", self.some(Task::KIND, 3)),
                1..=3 => self.transition(),
                _ => format!(
                    ".{}({})",
                    self.pick(&["Enter", "Exit", "Update", "Heartbeat"]),
                    self.some(Action::KIND, 2)
                ),
            };
            format!("State('{name}'){}", (0..3).map(clause).collect::<String>())
        });
        let history = self.pick(&["", ".History()"]);
        let any =
            self.pick(&["", "AnyState().OnEvent('go').GoTo('s2')", "AnyState().When(a > 2).GoTo('s3')"]);
        format!("StateMachine('m', {first}, {second}.States({inner}){history}, {any})")
    }

    fn transition(&mut self) -> String {
        let cause = match self.below(3) {
            0 => format!("When({})", self.value(2)),
            1 => format!("After({}).{}()", self.value(0), self.pick(&["Frames", "Seconds", "Heartbeats"])),
            _ => self.pick(&["OnEvent('hit')", "OnInput('fire')", "Run(Wait(2).Frames()).Done()"]).into(),
        };
        format!(".{cause}.GoTo('{}')", self.pick(&["s1", "s2", "s3"]))
    }

    fn some(&mut self, kind: &'static BlockKind, depth: usize) -> String {
        (0..=self.below(3)).map(|_| self.block(kind, depth)).collect::<Vec<_>>().join(", ")
    }

    pub fn block(&mut self, kind: &'static BlockKind, depth: usize) -> String {
        match () {
            () if kind == Expr::KIND => self.value(depth.min(3)),
            () if kind == Action::KIND => self.action(depth),
            () if kind == Task::KIND => self.task(depth),
            () if kind == Place::KIND && depth > 0 && self.below(3) == 1 => self.call(kind, depth),
            () if kind == Place::KIND || kind == Variable::KIND => self.pick(&VARIABLES).into(),
            () => self.call(kind, depth),
        }
    }

    pub fn value(&mut self, depth: usize) -> String {
        match self.below(if depth == 0 { 5 } else { 15 }) {
            14 => self.item(Scope::default(), 1),
            0 | 1 => self.pick(&NUMBERS).into(),
            2 => self.pick(&VARIABLES[..3]).into(),
            3 => self.pick(&VARIABLES).into(),
            4 => self.pick(&OTHERS).into(),
            5..=8 => {
                format!("({} {} {})", self.value(depth - 1), self.pick(&OPERATORS), self.value(depth - 1))
            }
            9 => {
                format!("({} ? {} : {})", self.value(depth - 1), self.value(depth - 1), self.value(depth - 1))
            }
            10 => {
                let (open, close) = self.pick(&[("(-", ")"), ("(!", ")"), ("[a, ", "]"), ("$'<{", "}>'")]);
                format!("{open}{}{close}", self.value(depth - 1))
            }
            _ => self.call(Expr::KIND, depth + 1),
        }
    }

    fn action(&mut self, depth: usize) -> String {
        let inner = depth.saturating_sub(1);
        match self.below(if depth == 0 { 3 } else { 10 }) {
            0 => format!("Debug.Log({})", self.value(inner.min(2))),
            1 | 2 => format!(
                "({} {} {})",
                self.block(Place::KIND, inner),
                self.pick(&ASSIGNMENTS),
                self.value(inner.min(3))
            ),
            3 => format!("If({}).Then({}).Else({})", self.value(2), self.action(inner), self.action(inner)),
            4 => format!("While(fuel > 0 && {}).Do(fuel -= 1, {})", self.value(1), self.action(inner)),
            _ => self.call(Action::KIND, depth),
        }
    }

    fn task(&mut self, depth: usize) -> String {
        match self.below(if depth == 0 { 3 } else { 8 }) {
            0 => format!("Wait({}).Frames()", self.below(4)),
            1 => self.action(depth.min(2)),
            2 => self.value(1),
            _ => self.call(Task::KIND, depth),
        }
    }

    /// A chain that ends in an entry that gives `kind`.
    fn call(&mut self, kind: &'static BlockKind, depth: usize) -> String {
        let all = MAKERS.get(&kind.id).map_or(&[][..], Vec::as_slice);
        // Every action and value is a task as well, and they would crowd out the real ones.
        let is_own = |entry: &Entry| {
            kind != Task::KIND || !(entry.returns.is::<Expr>() || entry.returns.is::<Action>())
        };
        let makers = all.iter().filter(|(entry, _)| is_own(entry));
        let Some(lowest) = makers.clone().map(|(_, height)| *height).min() else { return "null".into() };
        let fitting: Vec<_> = makers.filter(|(_, height)| *height <= depth.max(lowest)).collect();
        let (entry, height) = *self.pick(&fitting);
        let inner = depth.max(height) - 1;
        let receiver = entry.receiver.map(|receiver| match receiver == Expr::KIND {
            true if self.below(2) == 0 => {
                self.pick(&["Self", "v", "Get.Child('Child')", "Other", "list"]).into()
            }
            true => format!("({})", self.value(inner.min(2))),
            false => self.block(receiver, inner),
        });
        let arguments: Vec<String> =
            entry.params.iter().filter_map(|param| self.argument(entry, param, inner.min(4))).collect();
        match (receiver, entry.names[0], arguments.join(", ")) {
            (Some(receiver), INDEX, arguments) => format!("{receiver}[{arguments}]"),
            (Some(receiver), name, arguments) => format!("{receiver}.{name}({arguments})"),
            (None, name, arguments) => format!("{name}({arguments})"),
        }
    }

    fn argument(&mut self, entry: &Entry, param: &Param, depth: usize) -> Option<String> {
        let is_needed = param.arity == Arity::One;
        if !is_needed && (self.below(4) == 3 || depth < HEIGHTS.get(&param.kind.id).copied()?) {
            return None;
        }
        let names = (param.kind == Expr::KIND || param.kind == Name::EXPECTS).then(|| names(entry, param));
        Some(match names {
            Some([]) if param.kind == Name::EXPECTS => format!("'{}'", self.pick(&["a", "late", "g"])),
            Some(names @ [_, ..]) if param.kind == Name::EXPECTS || self.below(8) < 7 => {
                format!("'{}'", self.pick(names))
            }
            _ if param.arity == Arity::Many => self.some(param.kind, depth),
            _ => self.block(param.kind, depth),
        })
    }
}

/// The names that mean something to a parameter in the game of `game.rs`.
fn names(entry: &Entry, param: &Param) -> &'static [&'static str] {
    match (entry.receiver.map_or("", |kind| kind.name), entry.names[0], param.name) {
        ("", "Timer" | "Coroutine" | "BehaviourTree", _) => &ROUTINES,
        ("", "StateMachine", "name") => &["m", "m2"],
        ("", "State", _) | (_, _, "state") => &["s1", "s2", "s3"],
        (_, "Ease", _) => &["out_back", "linear"],
        (_, _, "action" | "left" | "right" | "up" | "down") => &["fire", "Move", "move_left"],
        (_, _, "event") | (_, "Event" | "OnEvent", "name") => &["hit", "go"],
        (_, _, "signal") => &["poked"],
        (_, _, "group") | ("", "ForEach", _) => &["actors"],
        (_, _, "scene") => &["Thing"],
        (_, _, "slot") => &["slot"],
        (_, _, "method") => &["poke", "free_now"],
        (_, _, "property" | "key") => &["position", "position:x", "visible", "process_mode"],
        ("Get" | "UI" | "Ui", _, "name" | "path" | "widget") => &["Child", "Label"],
        _ => &[],
    }
}
