use super::parse;
use super::tree::{ExpressionId, Form, Statement, Tree};
use crate::problems::Problems;
use crate::slice;

struct Printer<'a>(&'a str, &'a Tree);

impl Printer<'_> {
    fn statements(&self, statements: &[Statement]) -> String {
        let print = |statement: &Statement| match statement {
            Statement::Var { name, value } => format!("var {} {}", slice(self.0, *name), self.one(*value)),
            Statement::For { name, from, to, body, .. } => {
                format!(
                    "for {} {} {{{}}}",
                    slice(self.0, *name),
                    self.all(&[*from, *to]),
                    self.statements(body)
                )
            }
            Statement::Let { name, value, .. } => {
                format!("let {} {}", slice(self.0, *name), self.one(*value))
            }
            Statement::If { branches, otherwise, .. } => {
                format!("if {}", self.all(&[branches.as_flattened(), otherwise.as_slice()].concat()))
            }
            Statement::Function(function) => {
                format!("func {} {}", slice(self.0, function.name), self.one(function.body))
            }
            Statement::Return { value, .. } => format!("return {}", self.all(value.as_slice())),
            Statement::Expression(id) => self.one(*id),
            other => format!("{other:?}"),
        };
        statements.iter().map(print).collect::<Vec<_>>().join("; ")
    }

    fn all(&self, ids: &[ExpressionId]) -> String {
        ids.iter().map(|id| self.one(*id)).collect::<Vec<_>>().join(" ")
    }

    fn one(&self, id: ExpressionId) -> String {
        match &self.1[id].form {
            Form::Null => "null".into(),
            Form::Bool(value) => value.to_string(),
            Form::Number(value) => value.to_string(),
            Form::Text(text) => format!("{text:?}"),
            Form::Template(parts) => format!("(Join {})", self.all(parts)),
            Form::List(items) => format!("[{}]", self.all(items)),
            Form::Map(items) => format!("(Map {})", self.all(items)),
            Form::Node(path) => format!("(Node {path})"),
            Form::Body(statements) => format!("{{{}}}", self.statements(statements)),
            Form::Unary(operator, operand) => format!("({operator:?} {})", self.one(*operand)),
            Form::Is { value, type_name } => {
                format!("(Is {} {})", self.one(*value), slice(self.0, *type_name))
            }
            Form::In(item, whole) => format!("(In {})", self.all(&[*item, *whole])),
            Form::Binary(operator, a, b) => format!("({} {})", name(*operator), self.all(&[*a, *b])),
            Form::Choice { condition, then, otherwise } => {
                format!("(? {})", self.all(&[*condition, *then, *otherwise]))
            }
            Form::Assign { operator, target, value } => {
                format!(
                    "(= {} {})",
                    operator.map_or("None".to_owned(), |op| format!("Some({})", name(op))),
                    self.all(&[*target, *value])
                )
            }
            Form::Mistake => "?".into(),
            Form::Chain { root, links } => {
                let links = links.iter().map(|link| match (link.name, &link.arguments) {
                    (Some(name), None) => slice(self.0, name).to_owned(),
                    (Some(name), Some(_)) => format!("{}({})", slice(self.0, name), self.all(link.items())),
                    (None, _) => format!("[{}]", self.all(link.items())),
                });
                root.map(|root| self.one(root)).into_iter().chain(links).collect::<Vec<_>>().join(".")
            }
        }
    }
}

/// The tree, and the text under each error.
fn parsed(source: &str) -> (String, Vec<&str>) {
    let mut problems = Problems::default();
    let tree = parse(luny_script::FileId(0), source, &mut problems);
    let errors = problems.into_vec().iter().map(|problem| slice(source, problem.span)).collect();
    (Printer(source, &tree).statements(&tree.statements), errors)
}

#[track_caller]
fn check(cases: &[(&str, &str)]) {
    for (source, tree) in cases {
        assert_eq!(parsed(source), (tree.to_string(), vec![]), "{source}");
    }
}

fn name(operator: luny_script::BinaryOp) -> String {
    match operator {
        luny_script::BinaryOp::Arithmetic(op) => format!("{op:?}"),
        luny_script::BinaryOp::Comparison(op) => format!("{op:?}"),
        other => format!("{other:?}"),
    }
}

#[test]
fn literals_have_their_values() {
    check(&[
        ("[5, 007, .25, 0.5f, 2f, 1_000, 1e-3, true, null,]", "[5 7 0.25 0.5 2 1000 0.001 true null]"),
        (r#"'a"\n' + "\u00e9\\""#, r#"(Add "a\"\n" "é\\")"#),
        (r#"$"{{hp}}: {Var["hp"]}{$'{a ? 1 : 2}'}""#, r#"(Join "{hp}: " Var.["hp"] (Join (? a 1 2)))"#),
        ("5.Abs", "5.Abs"),
        ("var жизнь = '生命'", "var жизнь \"生命\""),
    ]);
}

#[test]
fn operators_have_the_precedence_of_c() {
    check(&[
        (
            "a || b and c == d < e + f * -g",
            "(Or a (And b (Equal c (Less d (Add e (Multiply f (Negate g)))))))",
        ),
        ("a - b - c % d", "(Subtract (Subtract a b) (Remainder c d))"),
        ("a += b ? c : d ? e : f", "(= Some(Add) a (? b c (? d e f)))"),
        ("(a + b).X", "(Add a b).X"),
    ]);
    // With a warning, since GDScript reads it otherwise.
    assert_eq!(parsed("not a.X != +1"), ("(NotEqual (Not a.X) 1)".to_owned(), vec!["not a.X !="]));
}

#[test]
fn a_statement_ends_at_its_line_unless_something_carries_it_on() {
    check(&[
        ("a\n(b)\n[c]\n-d; e", "a; b; [c]; (Negate d); e"),
        ("a +\nb\n// note\n\n  .C(\nd\n+ e,\n)", "(Add a b.C((Add d e)))"),
        ("a\n.25", "a; 0.25"),
        ("a /* one\ntwo */ b # three", "a; b"),
        ("for i in 0..10 { a; b }\nfor j in -1..n\n{\nc\n}", "for i 0 10 {a; b}; for j (Negate 1) n {c}"),
    ]);
}

#[test]
fn the_tests_and_bitwise_operators_lie_between_sums_and_comparisons() {
    check(&[
        (
            "a < b in c | d ^ e & f << g + 0xF",
            "(Less a (In b (Bitwise(Or) c (Bitwise(Xor) d (Bitwise(And) e (Bitwise(ShiftLeft) f (Add g 15)))))))",
        ),
        ("a | b is int in c", "(In (Is (Bitwise(Or) a b) int) c)"),
    ]);
}

#[test]
fn a_brace_starts_a_body_a_map_or_what_a_head_is_for() {
    check(&[
        ("if a { b } else if {c: 1} { d }\nelse { e }", "if a {b} (Map \"c\" 1) {d} {e}"),
        (
            "let a = {\"b c\": $D/E, [f]: %G, 1: h %i}",
            "let a (Map \"b c\" (Node D/E) f (Node %G) 1 (Remainder h i))",
        ),
        ("$\"{ {a: 1}.a }\"", "(Join (Map \"a\" 1).a)"),
    ]);
}

#[test]
fn each_mistake_is_reported_once_and_the_rest_is_kept() {
    let cases: [(&str, &str, &[&str]); 13] = [
        ("a(b(c)\nd(e)", "a(b(c)); d(e)", &["("]),
        ("a(b(c,\nd(e)", "a(b(c)); d(e)", &["("]),
        ("a(\n  b\n  c,\n)\nd", "a(b c); d", &[""]),
        ("a(b\nc(d))", "a(b); c(d)", &["(", ")"]),
        ("a(\n  b[c\n  d(e),\n)", "a(b.[c] d(e))", &["["]),
        ("a(b))\nc", "a(b); c", &[")"]),
        ("a(b]\nc", "a(b); c", &["]"]),
        ("a(b(\"x))\nc", "a(b(?)); c", &["\"x))"]),
        ("a($\"{x\")\nc", "a(?); c", &["$\"{x\")"]),
        ("a(“x”, 1 +, 5px)", "a(? (Add 1 ?) ?)", &["“x”", ",", "5px"]),
        ("func f():\n\tprint(1)\n\tpass\nb", "func f ?; b", &[":"]),
        ("@export var a: int = 1\nb++", "var a 1; ?", &["@export", ":", "++"]),
        ("for i in range(3):\n  a\nb", "b", &[":"]),
    ];
    for (source, tree, errors) in cases {
        assert_eq!(parsed(source), (tree.to_owned(), errors.to_vec()), "{source}");
    }
}
