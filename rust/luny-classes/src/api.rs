//! The tables that `build.rs` wrote.
//!
//! Members are found by name. Of those with one name, a class's comes before those of the classes it extends. What is
//! global has an empty class.

use std::str::Split;

struct Table {
    text: &'static str,
    index: &'static [u8],
}

macro_rules! table {
    ($name:literal) => {
        Table {
            text: include_str!(concat!(env!("OUT_DIR"), "/", $name, ".tsv")),
            index: include_bytes!(concat!(env!("OUT_DIR"), "/", $name, ".index")),
        }
    };
}

static METHODS: Table = table!("methods");
static PROPERTIES: Table = table!("properties");
static BUILT_INS: Table = table!("built_ins");
static NAMES: Table = table!("names");
/// What GDScript adds to Godot's functions, in the form of `BUILT_INS`.
static GDSCRIPT: &str = "\
    Color8\t\tfinal\t0\tc\tColor\tr8 int\tg8 int\tb8 int\ta8 int=255\n\
    assert\t\tfinal\t0\t\tvoid\tcondition Variant\tmessage String=\"\"\n\
    char\t\tfinal\t0\tc\tString\tcode int\n\
    len\t\tfinal\t0\tc\tint\tvalue Variant\n\
    load\t\tfinal\t0\t\tobject:Resource\tpath String\n\
    ord\t\tfinal\t0\tc\tint\tcharacter String\n\
    print_debug\t\tfinal\t0\tv\tvoid\n\
    range\t\tfinal\t0\tc\tArray\tfrom int\tto int=0\tstep int=1\n\
    type_exists\t\tfinal\t0\tc\tbool\ttype StringName\n";

/// A line of a table.
pub struct Member<T> {
    /// The class that declares it.
    pub class: &'static str,
    /// Whether some class that extends this one has a member of the same name.
    pub is_hidden: bool,
    /// The rest of the line.
    pub info: T,
}

/// A method, a global function or a constructor.
///
/// A type is Godot's name for it, `void`, or a class after `node:` or `object:`. An enum is an `int`.
#[derive(Clone)]
pub struct MethodInfo {
    /// The class or built-in type that declares it.
    pub class: &'static str,
    /// Its name. That of a constructor is its type's.
    pub name: &'static str,
    /// What Godot finds it by. It is zero for a constructor and for a function of GDScript.
    pub hash: i64,
    /// Whether it changes nothing.
    pub is_const: bool,
    /// Whether it is called on the class.
    pub is_static: bool,
    /// Such a method takes only variants.
    pub is_vararg: bool,
    /// The type of its result.
    pub result: &'static str,
    /// Its parameters.
    pub parameters: Vec<ParameterInfo>,
}

impl MethodInfo {
    /// How many arguments it needs.
    pub fn required(&self) -> usize {
        // Godot lists one parameter for `print` and its like, and needs none.
        if self.is_vararg && self.name.starts_with("print") {
            return 0;
        }
        self.parameters.iter().take_while(|parameter| parameter.default.is_none()).count()
    }
}

/// One parameter of a [`MethodInfo`].
#[derive(Clone, Copy)]
pub struct ParameterInfo {
    /// Its name.
    pub name: &'static str,
    /// Its type.
    pub type_name: &'static str,
    /// In the notation of `var_to_str`.
    pub default: Option<&'static str>,
}

/// A property of a class. An accessor is `None` where Godot has none or keeps it private.
pub struct PropertyInfo {
    /// Its type, or a list of classes such as `Texture2D,-AtlasTexture`.
    pub type_name: &'static str,
    /// The method that reads it.
    pub getter: Option<MethodInfo>,
    /// The method that writes it.
    pub setter: Option<MethodInfo>,
    /// The first argument of accessors that serve several properties.
    pub index: Option<i64>,
}

/// What has a name and is neither a function nor a class's property.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Named {
    /// A class that games have.
    Class {
        /// The class that it extends.
        base: Option<&'static str>,
        /// Whether it has no `new`.
        is_abstract: bool,
    },
    /// The one object of the class of this name.
    Singleton,
    /// A built-in type.
    Type,
    /// A constant of this type, with its value if that is an integer.
    Constant(&'static str, Option<i64>),
    /// An enum.
    Enum,
    /// A signal.
    Signal,
    /// A member of a built-in type, of this type.
    Part(&'static str),
}

/// A line whose further fields have not been read yet.
struct Line {
    name: &'static str,
    class: &'static str,
    is_hidden: bool,
    fields: Split<'static, char>,
}

impl Line {
    fn new(line: &'static str) -> Self {
        let mut fields = line.split('\t');
        let mut next = || fields.next().unwrap_or_default();
        Self { name: next(), class: next(), is_hidden: next() == "hidden", fields }
    }

    fn next(&mut self) -> &'static str {
        self.fields.next().unwrap_or_default()
    }

    fn member<T>(self, read: fn(Self) -> T) -> Member<T> {
        Member { class: self.class, is_hidden: self.is_hidden, info: read(self) }
    }

    fn method(mut self) -> MethodInfo {
        let (hash, flags, result) = (self.next().parse().unwrap_or_default(), self.next(), self.next());
        let parameter = |field: &'static str| {
            let (name, rest) = field.split_once(' ').unwrap_or_default();
            let (type_name, default) = rest.split_once('=').map_or((rest, None), |(a, b)| (a, Some(b)));
            ParameterInfo { name, type_name, default }
        };
        let [is_const, is_static, is_vararg] = ['c', 's', 'v'].map(|flag| flags.contains(flag));
        let (class, name, parameters) = (self.class, self.name, self.fields.map(parameter).collect());
        MethodInfo { class, name, hash, is_const, is_static, is_vararg, result, parameters }
    }

    fn property(mut self) -> PropertyInfo {
        let accessor = |field: &str| field.split_once('.').and_then(|(class, name)| method(class, name));
        let (type_name, getter, setter) = (self.next(), accessor(self.next()), accessor(self.next()));
        PropertyInfo { type_name, getter, setter, index: self.next().parse().ok() }
    }

    fn named(mut self) -> Named {
        match (self.next(), self.next()) {
            ("singleton", _) => Named::Singleton,
            ("type", _) => Named::Type,
            ("constant", type_name) => Named::Constant(type_name, self.next().parse().ok()),
            ("enum", _) => Named::Enum,
            ("signal", _) => Named::Signal,
            ("part", type_name) => Named::Part(type_name),
            (form, base) => Named::Class {
                base: Some(base).filter(|base| !base.is_empty()),
                is_abstract: form == "abstract",
            },
        }
    }
}

/// The lines that start with `name`, found by bisection.
fn lines_of(table: &Table, name: &str) -> impl Iterator<Item = Line> + use<> {
    let (text, entries) = (table.text, table.index.as_chunks::<4>().0.as_chunks::<2>().0);
    let bounds = |entry: &[[u8; 4]; 2]| entry.map(|bound| u32::from_le_bytes(bound) as usize);
    let found = entries.binary_search_by(|entry| {
        let [start, end] = bounds(entry);
        text.as_bytes()[start..end].cmp(name.as_bytes())
    });
    let start = |entry: usize| entries.get(entry).map_or(text.len(), |entry| bounds(entry)[0]);
    found.map_or("", |entry| &text[start(entry)..start(entry + 1)]).lines().map(Line::new)
}

/// Every class's method of this name.
pub fn methods(name: &str) -> impl Iterator<Item = Member<MethodInfo>> {
    lines_of(&METHODS, name).map(|line| line.member(Line::method))
}

/// The method that `class` itself declares.
pub fn method(class: &str, name: &str) -> Option<MethodInfo> {
    inherited_method(&[class], name)
}

/// The method of the first of `ancestry` that declares one.
pub fn inherited_method(ancestry: &[&str], name: &str) -> Option<MethodInfo> {
    lines_of(&METHODS, name).find(|line| ancestry.contains(&line.class)).map(Line::method)
}

/// Every class's property of this name.
pub fn properties(name: &str) -> impl Iterator<Item = Member<PropertyInfo>> {
    lines_of(&PROPERTIES, name).map(|line| line.member(Line::property))
}

/// Like [`inherited_method`], for a property.
pub fn inherited_property(ancestry: &[&str], name: &str) -> Option<PropertyInfo> {
    lines_of(&PROPERTIES, name).find(|line| ancestry.contains(&line.class)).map(Line::property)
}

/// The method of the built-in type `owner`. With an empty one, the global function, or the constructors of the type `name`.
pub fn built_ins(owner: &str, name: &str) -> impl Iterator<Item = MethodInfo> {
    let added =
        if owner.is_empty() { GDSCRIPT } else { "" }.lines().filter(move |line| line.starts_with(name));
    let lines = lines_of(&BUILT_INS, name).chain(added.map(Line::new).filter(move |line| line.name == name));
    lines.filter(move |line| line.class == owner).map(Line::method)
}

/// What `name` means in `owners`. A singleton comes after its class.
pub fn named(owners: &[&str], name: &str) -> impl Iterator<Item = Named> {
    lines_of(&NAMES, name).filter(|line| owners.contains(&line.class)).map(Line::named)
}

/// Whether any class or built-in type has a member of this name.
pub fn is_member_name(name: &str) -> bool {
    let has = |table| lines_of(table, name).any(|line| !line.class.is_empty());
    [&METHODS, &PROPERTIES, &BUILT_INS, &NAMES].into_iter().any(has)
}

/// `class`, the one it extends, and so on. It is empty for what is no class.
pub fn ancestry(class: &str) -> Vec<&'static str> {
    let find = |class: &str| {
        lines_of(&NAMES, class).find_map(|line| match (line.name, line.named()) {
            (name, Named::Class { base, .. }) => Some((name, base)),
            _ => None,
        })
    };
    std::iter::successors(find(class), |(_, base)| find((*base)?)).map(|(name, _)| name).collect()
}

/// The name of all that `owners` declare, in order. It reads every table, so it is for messages and completion.
pub fn names_in(owners: &[&str]) -> Vec<&'static str> {
    let lines = [METHODS.text, PROPERTIES.text, BUILT_INS.text, GDSCRIPT, NAMES.text]
        .into_iter()
        .flat_map(str::lines)
        .map(Line::new);
    let mut names: Vec<_> = lines.filter(|line| owners.contains(&line.class)).map(|line| line.name).collect();
    names.sort_unstable();
    names.dedup();
    names
}
