//! The syntax of `.tscn` and `.tres`: sections in brackets, each followed by its properties.

/// Values that nest deeper than this are refused, so that reading one cannot overflow the stack.
const DEEPEST: u32 = 200;

/// The types that are written as a fixed number of numbers.
const FIXED: [(&str, usize); 15] = [
    ("Vector2", 2),
    ("Vector2i", 2),
    ("Vector3", 3),
    ("Vector3i", 3),
    ("Vector4", 4),
    ("Vector4i", 4),
    ("Rect2", 4),
    ("Rect2i", 4),
    ("Transform2D", 6),
    ("Plane", 4),
    ("Quaternion", 4),
    ("AABB", 6),
    ("Basis", 9),
    ("Transform3D", 12),
    ("Color", 4),
];
/// The other words that arguments follow, besides the packed arrays.
const CALLS: [&str; 11] = [
    "ExtResource",
    "SubResource",
    "Resource",
    "Object",
    "NodePath",
    "Array",
    "Dictionary",
    "Projection",
    "RID",
    "Callable",
    "Signal",
];

/// A value, as far as names can be in it.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// Null.
    Null,
    /// A bool.
    Bool(bool),
    /// A string of any kind, or a node's path.
    Text(String),
    /// An array.
    List(Vec<Value>),
    /// A dictionary.
    Map(Vec<(Value, Value)>),
    /// Another file, by the id of its section.
    External(String),
    /// A resource in this file, by the id of its section.
    Internal(String),
    /// A number, a vector or the like.
    Other,
}

/// One `name = value`.
#[derive(Clone, Debug, PartialEq)]
pub struct Property {
    /// Its name.
    pub name: String,
    /// Its value.
    pub value: Value,
    /// The line of its name, from 1.
    pub line: u32,
}

/// One `[tag field=value]` and what follows it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Section {
    /// The first word.
    pub tag: String,
    /// Its line, from 1.
    pub line: u32,
    /// What stands between the brackets.
    pub fields: Vec<(String, Value)>,
    /// What stands after them.
    pub properties: Vec<Property>,
}

/// Why a file cannot be read.
#[derive(Clone, Debug, PartialEq)]
pub struct Damage {
    /// The line, from 1.
    pub line: u32,
    /// What is wrong, starting in lower case.
    pub reason: String,
}

impl Damage {
    /// How the reason starts where a file that is needed is missing.
    pub(crate) const MISSING: &str = "there is no file ";

    /// Whether the text itself is sound, and a file that it needs is missing.
    pub fn is_missing_file(&self) -> bool {
        self.reason.starts_with(Self::MISSING)
    }
}

impl Value {
    /// The characters, if it is a string.
    pub fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// The entry with this key, if it is a dictionary.
    pub fn get(&self, key: &str) -> Option<&Self> {
        let Self::Map(entries) = self else { return None };
        entries.iter().find(|(other, _)| other.text() == Some(key)).map(|(_, value)| value)
    }

    /// Calls `visit` for it and for every value in it.
    pub fn each<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        visit(self);
        match self {
            Self::List(items) => items.iter().for_each(|item| item.each(visit)),
            Self::Map(entries) => {
                entries.iter().flat_map(|(key, value)| [key, value]).for_each(|it| it.each(visit))
            }
            _ => {}
        }
    }
}

impl Section {
    /// The field of this name.
    pub fn field(&self, name: &str) -> Option<&Value> {
        self.fields.iter().find(|(other, _)| other == name).map(|(_, value)| value)
    }

    /// The same, if it is a string.
    pub fn text(&self, name: &str) -> Option<&str> {
        self.field(name)?.text()
    }

    /// The property of this name.
    pub fn property(&self, name: &str) -> Option<&Value> {
        self.properties.iter().rfind(|property| property.name == name).map(|property| &property.value)
    }
}

/// The sections of a file.
pub fn parse(text: &str) -> Result<Vec<Section>, Damage> {
    let mut parser = Parser { rest: text.trim_start_matches('\u{feff}'), line: 1 };
    let mut sections: Vec<Section> = Vec::new();
    while let Some(first) = parser.peek() {
        if first == '[' {
            sections.push(parser.section()?);
            continue;
        }
        let Some(section) = sections.last_mut() else { return parser.fail("this is no scene or resource") };
        section.properties.push(parser.property()?);
    }
    Ok(sections)
}

struct Parser<'a> {
    rest: &'a str,
    line: u32,
}

impl<'a> Parser<'a> {
    fn fail<T>(&self, reason: impl Into<String>) -> Result<T, Damage> {
        Err(Damage { line: self.line, reason: reason.into() })
    }

    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.line += taken.bytes().filter(|byte| *byte == b'\n').count() as u32;
        self.rest = rest;
        taken
    }

    fn take_while(&mut self, accepts: impl Fn(u8) -> bool) -> &'a str {
        self.take(self.rest.bytes().position(|byte| !accepts(byte)).unwrap_or(self.rest.len()))
    }

    /// The next character that is no space and no comment.
    fn peek(&mut self) -> Option<char> {
        loop {
            self.take_while(|byte| byte <= b' ');
            if !self.rest.starts_with(';') {
                return self.rest.chars().next();
            }
            self.take_while(|byte| byte != b'\n');
        }
    }

    fn accept(&mut self, wanted: char) -> bool {
        let is_there = self.peek() == Some(wanted);
        self.take(usize::from(is_there));
        is_there
    }

    fn expect(&mut self, wanted: char) -> Result<(), Damage> {
        if self.accept(wanted) { Ok(()) } else { self.unexpected(&format!("`{wanted}`")) }
    }

    fn unexpected<T>(&mut self, wanted: &str) -> Result<T, Damage> {
        match self.peek() {
            Some(found) => self.fail(format!("expected {wanted}, found `{}`", found.escape_debug())),
            None => self.fail(format!("expected {wanted}, but the file ends")),
        }
    }

    fn word(&mut self) -> Result<&'a str, Damage> {
        self.peek();
        match self.take_while(|byte| byte.is_ascii_alphanumeric() || b"_+-.#".contains(&byte)) {
            "" => self.unexpected("a word or a value"),
            word => Ok(word),
        }
    }

    fn section(&mut self) -> Result<Section, Damage> {
        self.expect('[')?;
        let mut section = Section { line: self.line, tag: self.word()?.to_owned(), ..Section::default() };
        while !self.accept(']') {
            let name = self.word()?.to_owned();
            self.expect('=')?;
            // Old files number their resources.
            let value = match self.peek() {
                Some('0'..='9') if name == "id" => Value::Text(self.word()?.to_owned()),
                _ => self.value(0)?,
            };
            section.fields.push((name, value));
        }
        Ok(section)
    }

    fn property(&mut self) -> Result<Property, Damage> {
        let line = self.line;
        let name = match self.peek() {
            Some('"') => self.string()?,
            _ => self.take_while(|byte| byte != b'=' && byte != b'\n').trim().to_owned(),
        };
        if !self.accept('=') {
            return Err(Damage { line, reason: "this line is neither a section nor a property".to_owned() });
        }
        Ok(Property { name, value: self.value(0)?, line })
    }

    fn string(&mut self) -> Result<String, Damage> {
        let (line, mut text) = (self.line, String::new());
        self.expect('"')?;
        loop {
            text += self.take_while(|byte| byte != b'"' && byte != b'\\');
            let mut letters = self.rest.chars();
            let escaped = match (letters.next(), letters.next()) {
                (Some('"'), _) => break,
                (_, Some(escaped)) => escaped,
                _ => return Err(Damage { line, reason: "this string has no closing quote".to_owned() }),
            };
            self.take(1 + escaped.len_utf8());
            text.push(match escaped {
                'n' => '\n',
                't' => '\t',
                'r' => '\r',
                'u' => self.code_point(4),
                'U' => self.code_point(6),
                other => other,
            });
        }
        self.take(1);
        Ok(text)
    }

    fn code_point(&mut self, digits: usize) -> char {
        let code = self.rest.get(..digits).and_then(|digits| u32::from_str_radix(digits, 16).ok());
        code.inspect(|_| _ = self.take(digits))
            .and_then(char::from_u32)
            .unwrap_or(char::REPLACEMENT_CHARACTER)
    }

    /// Values up to `closer`. In a dictionary and an `Object`, keys and values come in turn.
    fn items(&mut self, closer: char, depth: u32) -> Result<Vec<Value>, Damage> {
        let mut items = Vec::new();
        while !self.accept(closer) {
            items.push(self.value(depth + 1)?);
            if !self.accept(',') && !self.accept(':') && self.peek() != Some(closer) {
                return self.unexpected(&format!("`,` or `{closer}`"));
            }
        }
        Ok(items)
    }

    fn value(&mut self, depth: u32) -> Result<Value, Damage> {
        if depth > DEEPEST {
            return self.fail("this value is nested too deeply");
        }
        _ = self.accept('&') || self.accept('^') || self.accept('@');
        if self.peek() == Some('"') {
            return self.string().map(Value::Text);
        }
        if self.accept('[') {
            return self.items(']', depth).map(Value::List);
        }
        if self.accept('{') {
            let mut items = self.items('}', depth)?.into_iter();
            return Ok(Value::Map(std::iter::from_fn(|| items.next().zip(items.next())).collect()));
        }
        match self.word()? {
            "null" | "nil" => Ok(Value::Null),
            word @ ("true" | "false") => Ok(Value::Bool(word == "true")),
            word if word.parse::<f64>().is_ok() || word == "inf_neg" || word.starts_with('#') => {
                Ok(Value::Other)
            }
            word => self.call(word, depth),
        }
    }

    fn call(&mut self, word: &str, depth: u32) -> Result<Value, Damage> {
        let count = FIXED.iter().find(|(name, _)| *name == word).map(|(_, count)| *count);
        if count.is_none() && !CALLS.contains(&word) && !word.starts_with("Packed") {
            return self.fail(format!("`{word}` is no value"));
        }
        if matches!(word, "Array" | "Dictionary") && self.accept('[') {
            self.take_while(|byte| byte != b']');
            self.expect(']')?;
        }
        self.expect('(')?;
        match word {
            "ExtResource" | "SubResource" => {
                let id = if self.peek() == Some('"') { self.string()? } else { self.word()?.to_owned() };
                self.expect(')')?;
                return Ok(if word == "ExtResource" { Value::External(id) } else { Value::Internal(id) });
            }
            "Object" => _ = (self.word()?, self.accept(',')),
            // A mesh or a tile map is megabytes of numbers.
            _ if word.starts_with("Packed") && word != "PackedStringArray" => {
                self.take_while(|byte| byte != b')' && byte != b'[');
                return self.expect(')').map(|()| Value::Other);
            }
            _ => {}
        }
        let mut items = self.items(')', depth)?;
        match (word, count) {
            (_, Some(count)) if items.len() != count => self.fail(format!("a {word} has {count} numbers")),
            ("Array" | "Dictionary" | "NodePath", _) => Ok(items.pop().unwrap_or(Value::Other)),
            ("PackedStringArray" | "Object", _) => Ok(Value::List(items)),
            _ => Ok(Value::Other),
        }
    }
}
