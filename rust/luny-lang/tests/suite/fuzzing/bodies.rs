//! Writes bodies, functions and tasks, and work on lists and maps.

use luny_script::registry::Typed;
use luny_script::{Action, Task};

use super::generator::Generator;

/// Each takes up to two arguments. The last two are in the imported files.
const FUNCTIONS: [&str; 4] = ["f1", "f2", "shared", "other.named"];
const COLLECTIONS: [&str; 8] = ["list", "map", "bag", "list", "map.rows", "list[0]", "table", "stock"];
const KEYS: [&str; 7] = ["0", "1", "-1", "'x'", "'rows'", "Self", "Vector2(1, 0)"];
const TYPES: [&str; 6] = ["int", "float", "String", "Array", "Dictionary", "Vector2"];

/// Where a statement stands.
#[derive(Clone, Copy, Default)]
pub struct Scope {
    /// How many of `l0`, `l1` and so on are there.
    locals: usize,
    is_in_loop: bool,
    can_wait: bool,
    has_result: bool,
}

impl Generator<'_> {
    /// `func name(l0, l1)`. It may call itself, but a frame has only a few calls in all.
    pub fn function(&mut self, name: &str) -> String {
        let scope = Scope { locals: 2, has_result: true, ..Scope::default() };
        let first = self.pick(&[" = null", " = 1", " = {}", ": float = 1", ": Array = []"]);
        let body = self.statements(scope, 2);
        format!("func {name}(l0{first}, l1 = [1]) {{ calls += 1; if calls > 12 {{ return 0 }}\n{body} }}")
    }

    pub fn task_definition(&mut self, name: &str) -> String {
        format!(
            "task {name}(l0 = 2) {}",
            self.body(Scope { locals: 1, can_wait: true, ..Scope::default() }, 2)
        )
    }

    /// A handler or a coroutine with a body.
    pub fn handler(&mut self, routine: &str) -> String {
        if self.below(3) == 0 {
            let body = self.body(Scope { can_wait: true, ..Scope::default() }, 3);
            return format!("Coroutine('{routine}').Run {body}");
        }
        let when =
            ["Update", "Heartbeat", "Ready", "Event('hit')", "Event('go')", "Change(map)", "Change(bag)"];
        format!("On.{} {}", self.pick(&when), self.body(Scope::default(), 3))
    }

    fn body(&mut self, scope: Scope, depth: usize) -> String {
        format!("{{ {} }}", self.statements(scope, depth))
    }

    fn statements(&mut self, mut scope: Scope, depth: usize) -> String {
        let line = |_| {
            if self.below(5) > 0 {
                return self.line(scope, depth);
            }
            let value = self.item(scope, 2);
            scope.locals += 1;
            format!("let l{} = {value}", scope.locals - 1)
        };
        (0..3).map(line).collect::<Vec<_>>().join("\n")
    }

    fn line(&mut self, scope: Scope, depth: usize) -> String {
        let (inner, looping) = (depth.saturating_sub(1), Scope { is_in_loop: true, ..scope });
        match self.below(if depth == 0 { 10 } else { 14 }) {
            0 | 1 => self.method(scope, 1),
            2 | 3 => format!(
                "{} {} {}",
                self.target(scope),
                self.pick(&["=", "=", "+=", "|="]),
                self.item(scope, 2)
            ),
            4 => format!("Debug.Log({})", self.item(scope, 2)),
            5 => self.invocation(scope, 1),
            6 | 7 if scope.can_wait => match self.below(4) {
                0 => format!("{}({})", self.pick(&["t1", "t2"]), self.item(scope, 1)),
                1 => format!("Sequence({})", self.block(Task::KIND, 2)),
                _ => "Wait(1).Frames()".into(),
            },
            8 => {
                let leave = match self.below(3) {
                    0 | 1 if scope.is_in_loop => self.pick(&["break", "continue"]).into(),
                    _ if scope.has_result => format!("return {}", self.item(scope, 1)),
                    _ => "return".into(),
                };
                format!("if ({}) {{ {leave} }}", self.item(scope, 1))
            }
            ..=9 => format!("Do({})", self.block(Action::KIND, 1)),
            10 => format!(
                "if ({}) {} else {}",
                self.item(scope, 2),
                self.body(scope, inner),
                self.body(scope, inner)
            ),
            11 => format!(
                "while fuel > 0 and ({}) {{ fuel -= 20\n{} }}",
                self.item(scope, 1),
                self.statements(looping, inner)
            ),
            _ => {
                let items = if self.below(2) == 0 {
                    self.collection(scope)
                } else {
                    self.pick(&["3", "1..3", "'actors'"]).into()
                };
                // A loop that adds to its own list doubles it in each frame.
                let body = self.statements(Scope { locals: scope.locals + 1, ..looping }, inner);
                format!("for l{} in {items} {{ fuel -= 1; if fuel < 0 {{ break }}\n{body} }}", scope.locals)
            }
        }
    }

    fn local(&mut self, scope: Scope) -> Option<String> {
        (scope.locals > 0 && self.below(3) == 0).then(|| format!("l{}", self.below(scope.locals)))
    }

    fn collection(&mut self, scope: Scope) -> String {
        self.local(scope).unwrap_or_else(|| self.pick(&COLLECTIONS).into())
    }

    fn target(&mut self, scope: Scope) -> String {
        let whole = self.collection(scope).replace("table", "map");
        match self.below(4) {
            0 => whole,
            1 => format!("{whole}.{}", self.pick(&["x", "rows"])),
            _ => format!("{whole}[{}]", self.pick(&KEYS)),
        }
    }

    fn method(&mut self, scope: Scope, depth: usize) -> String {
        let receiver = self.collection(scope);
        let is_map = ["map", "table", "stock"].contains(&receiver.as_str());
        let names: Vec<_> =
            luny_blocks::collection_methods(is_map).filter(|name| !name.contains("typed")).collect();
        let name = if self.below(4) == 0 { if is_map { "set" } else { "append" } } else { self.pick(&names) };
        let counts: Vec<_> = luny_blocks::collection_method(is_map, name).into_iter().flatten().collect();
        let takes_function =
            name.ends_with("custom") || ["filter", "map", "reduce", "any", "all"].contains(&name);
        let count = self.pick(&counts);
        let argument = |index| match self.below(3) {
            _ if takes_function && index == usize::from(name == "bsearch_custom") => {
                self.pick(&FUNCTIONS).into()
            }
            0 => self.pick(&KEYS).into(),
            _ => self.item(scope, depth),
        };
        format!("{receiver}.{name}({})", (0..count).map(argument).collect::<Vec<String>>().join(", "))
    }

    fn invocation(&mut self, scope: Scope, depth: usize) -> String {
        let arguments: Vec<_> = (0..self.below(3)).map(|_| self.item(scope, depth)).collect();
        let name = if self.below(5) == 0 { "Get.First('actors').f1" } else { self.pick(&FUNCTIONS) };
        format!("{name}({})", arguments.join(", "))
    }

    /// A value that is often a list or a map, or comes from one.
    pub fn item(&mut self, scope: Scope, depth: usize) -> String {
        let inner = depth.saturating_sub(1);
        match self.below(if depth == 0 { 4 } else { 12 }) {
            0 => self.local(scope).unwrap_or_else(|| self.value(0)),
            1 => self.collection(scope),
            2 => self.pick(&["[]", "({})", "[1, [2]]", "({x: 1})", "1", "2"]).into(),
            3 => self.target(scope),
            4 => format!("[{}, {}]", self.item(scope, inner), self.item(scope, inner)),
            5 => format!(
                "({{x: {}, [{}]: {}}})",
                self.item(scope, inner),
                self.pick(&KEYS),
                self.item(scope, inner)
            ),
            6 | 7 => self.method(scope, inner),
            8 => self.invocation(scope, inner),
            9 => format!("({} is {})", self.item(scope, inner), self.pick(&TYPES)),
            _ => {
                let operator = self.pick(&["+", "==", "!=", "in", "and", "or", "<<", "&", "^"]);
                format!("({} {operator} {})", self.item(scope, inner), self.item(scope, inner))
            }
        }
    }
}
