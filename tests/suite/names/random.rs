//! Seeded random expressions, and runs of list and map operations, give what GDScript gives.
//!
//! In a form, a capital after `@` stands for a random value of one sort. Numbers are written with a point, and an
//! integer result goes through `float`, so that GDScript has one kind of number too.

use fastrand::Rng;

use super::{Case, compare};

const NUMBERS: &[&str] = &[
    "(@N + @N)",
    "(@N - @N)",
    "(@N * @N)",
    "(@N / (abs(@N) + 1.0))",
    "-(@N)",
    "floor(@N)",
    "ceil(@N)",
    "round(@N)",
    "sign(@N)",
    "min(@N, @N)",
    "max(@N, @N, @N)",
    "clamp(@N, -2.0, 3.5)",
    "snapped(@N, 0.25)",
    "fposmod(@N, 3.0)",
    "fmod(@N, 2.5)",
    "lerp(@N, @N, 0.25)",
    "lerp(Color(@N, @N, @N), Color(@N, 0.5, @N, @N), @N).g",
    "Color(@N, @N, @N).lerp(Color(@N, 0.5, @N, @N), @N).a",
    "Vector3(@N, @N, @N).lerp(Vector3(@N, @N, @N), @N).z",
    "Vector3(@N, @N, @N).move_toward(Vector3(@N, @N, @N), @N).z",
    "remap(@N, -8.0, 8.0, @N, @N)",
    "move_toward(@N, @N, 1.5)",
    "wrapf(@N, -1.0, 4.0)",
    "pingpong(@N, 3.0)",
    "float(int(@N))",
    "float(posmod(int(@N), 5))",
    "float(int(@N) & 6 | 1)",
    "float(absi(int(@N)) >> 1 ^ 3)",
    "float(~int(@N))",
    "@V.x",
    "@V[1]",
    "@V.dot(@V)",
    "@V.cross(@V)",
    "Vector3(@N, @N, @N).cross(Vector3(@N, @N, @N)).y",
    "@V.angle_to(@V)",
    "@V.angle_to_point(@V)",
    "@V.length_squared()",
    "float(@S.length())",
    "float(@S.find(@S))",
    "float(len(@S))",
    "Rect2(@V, @V).abs().get_area()",
];
const VECTORS: &[&str] = &[
    "Vector2(@N, @N)",
    "(@V + @V)",
    "(@V - @V)",
    "(@V * @N)",
    "(@V * @V)",
    "(-@V)",
    "@V.abs()",
    "@V.floor()",
    "@V.orthogonal()",
    "@V.lerp(@V, 0.5)",
    "lerp(@V, @V, @N)",
    "@V.move_toward(@V, @N)",
    "@V.limit_length(@N)",
    "@V.rotated(@N)",
    "(Transform2D(@N, @V) * Transform2D(@N, @V) * @V)",
    "(Transform2D(@N, @V) * Rect2(@V, @V)).size",
    "@V.snapped(Vector2(2.0, 0.5))",
    "@V.min(@V)",
    "abs(@V)",
    "Vector2(Vector2i(@V))",
    "Rect2(@V, @V).end",
    "(Transform2D(0.0, @V) * @V)",
];
const STRINGS: &[&str] = &[
    "(@S + @S)",
    "@S.to_upper()",
    "@S.reverse()",
    "@S.left(@I)",
    "@S.substr(1, 3)",
    "@S.replace(\"a\", @S)",
    "@S.capitalize()",
    "@S.strip_edges()",
    "@S.lpad(6, \"-\")",
    "(\"%.2f\" % (@N + 0.0))",
    "(\"%03d:%s\" % [@N, @S])",
    "\"+\".join(@S.split(\"b\"))",
    "\"{0}/{1}\".format([@S, @S])",
    "str(@S, int(@N))",
];
const BOOLS: &[&str] = &[
    "(@N < @N)",
    "(@N >= @N)",
    "(@N == @N)",
    "(@S < @S)",
    "(@S != @S)",
    "(@V == @V)",
    "(@V < @V)",
    "(@B and @B)",
    "(@B or @B)",
    "(not @B)",
    "(@S in @S)",
    "@S.begins_with(@S)",
    "Rect2(@V, @V).abs().has_point(@V)",
];
/// `l` and `m` are a list and a map, or Godot's own. `@X` is a place that `l` has.
const STEPS: &[&str] = &[
    "l.append(@K)",
    "l.push_front(@K)",
    "l.insert(@X, @K)",
    "l[@X] = @K",
    "l[-1] += @K",
    "l.erase(@K)",
    "l.remove_at(@X)",
    "l.append_array([@K, @K])",
    "l.sort()",
    "l.reverse()",
    "out.append(l.pop_back())",
    "out.append(l.pop_front())",
    "out.append(l.pop_at(@X))",
    "out.append([l.find(@K), l.rfind(@K), l.count(@K), l.has(@K), @K in l])",
    "out.append([l.min(), l.max(), l.front(), l.back(), l[@X]])",
    "out.append(l.slice(@I, @I + 9))",
    "out.append(l + [@K])",
    "out.append(l == [@K, @K])",
    "m[@S] = @K",
    "m[@K] = [@N]",
    "m.price = @K",
    "out.append(m.erase(@K))",
    "out.append([m.get(@S, @N), m.has(@K), m.find_key(@K), @K in m])",
    "out.append(m.get_or_add(@K, @S))",
    "m.merge({@K: @S, \"a\": @K}, @B)",
    "out.append([m.keys(), m.values(), m.size()])",
    "out.append(m.merged({\"a\": @N}))",
];

fn fill(form: &str, depth: u32, rng: &mut Rng) -> String {
    let mut pieces = form.split('@');
    let start = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(start, |text, piece| text + &value(&piece[..1], depth, rng) + &piece[1..])
}

fn value(sort: &str, depth: u32, rng: &mut Rng) -> String {
    let quarter = |rng: &mut Rng| format!("({:?})", f64::from(rng.i32(-24..24)) / 4.0);
    let forms = match (sort, depth) {
        ("I", _) => return rng.i32(0..2).to_string(),
        ("K", _) => return format!("{}.5", rng.u8(..5)),
        ("X", _) => return format!("posmod({}, l.size())", rng.u8(..)),
        ("N", 0) => return quarter(rng),
        ("V", 0) => return format!("Vector2({}, {})", quarter(rng), quarter(rng)),
        ("S", 0) => return format!("{:?}", rng.choice(["", "a", "ab", "b a", "Äb_c ", "abab"]).unwrap()),
        ("B", 0) => return rng.bool().to_string(),
        ("N", _) => NUMBERS,
        ("V", _) => VECTORS,
        ("S", _) => STRINGS,
        _ => BOOLS,
    };
    fill(forms[rng.usize(..forms.len())], rng.u32(..depth), rng)
}

fn steps(rng: &mut Rng) -> Case {
    let start = if rng.bool() {
        ["let l = [0.5]", "let m = {}"]
    } else {
        ["let l = Array([0.5])", "let m = Dictionary()"]
    };
    let mut statements: Vec<_> =
        start.into_iter().chain(["let out = []", "let alias = l"]).map(str::to_owned).collect();
    for _ in 0..12 {
        // An item is added first, so that the list is never empty.
        statements
            .extend(["alias.append(@K)", STEPS[rng.usize(..STEPS.len())]].map(|form| fill(form, 1, rng)));
    }
    Case::new(&statements, "[out, l, m]")
}

#[test]
fn random_expressions_and_operations_agree_with_gdscript() {
    let mut rng = Rng::with_seed(17);
    let mut cases: Vec<_> =
        (0..1_000).map(|index| Case::new(&[], value(["N", "V", "S", "B"][index % 4], 5, &mut rng))).collect();
    cases.extend((0..200).map(|_| steps(&mut rng)));
    compare(&cases);
}
