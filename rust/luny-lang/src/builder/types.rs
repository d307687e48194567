//! What the text shows of a value's type, and the checks that follow from it.

use std::rc::Rc;

use luny_core::classes::{ANY, Global};
use luny_core::suggest;
use luny_script::registry::Typed;
use luny_script::{Code, Expr, Literal, Span};

use super::{Builder, Built};

/// The types that need no engine to be named.
const OWN: [&str; 13] = [
    ANY,
    "void",
    "bool",
    "int",
    "float",
    "String",
    "Vector2",
    "Vector2i",
    "Vector3",
    "Vector3i",
    "Color",
    "Array",
    "Dictionary",
];
/// The type of a function's bare name.
pub(super) const FUNCTION: &str = "Callable";
pub(super) const NULL: &str = "Nil";

/// A type by Godot's name for it.
#[derive(Clone, PartialEq)]
pub(super) struct Known {
    pub name: Rc<str>,
    /// False where it is only that of a variable's first value. A mistake is then a warning.
    pub is_certain: bool,
}

impl Known {
    /// `None` for a type that says nothing.
    pub fn of(name: &str) -> Option<Self> {
        (name != ANY)
            .then(|| Self { name: if name == "void" { NULL } else { name }.into(), is_certain: true })
    }

    pub fn of_literal(literal: &Literal) -> Option<Self> {
        Self::of(match literal {
            Literal::Null => NULL,
            Literal::Bool(_) => "bool",
            Literal::Number(_) => "float",
            Literal::Vector2(_) => "Vector2",
            Literal::Vector3(_) => "Vector3",
            Literal::Color(_) => "Color",
            Literal::Text(_) => "String",
            Literal::List(_) => "Array",
            Literal::Map(_) => "Dictionary",
        })
    }

    /// The one of Luny's types that stands for it.
    pub fn family(&self) -> &str {
        match &*self.name {
            "int" => "float",
            "StringName" => "String",
            "Vector2i" => "Vector2",
            "Vector3i" => "Vector3",
            other => other,
        }
    }

    /// With its article, for messages.
    pub fn describe(&self) -> String {
        match self.family() {
            NULL => "null".to_owned(),
            "float" => "a number".to_owned(),
            "String" => "a string".to_owned(),
            "Array" => "a list".to_owned(),
            "Dictionary" => "a map".to_owned(),
            name if name.starts_with(['A', 'E', 'I', 'O']) => format!("an {name}"),
            name => format!("a {name}"),
        }
    }
}

impl Builder<'_> {
    pub(super) fn global(&self, name: &str) -> Option<Global> {
        self.classes?.global(name)
    }

    /// Whether values of the type are objects. Without an engine, that is any type that Luny lacks.
    pub(super) fn is_class(&self, name: &str) -> bool {
        !OWN.contains(&name)
            && name != NULL
            && name != FUNCTION
            && !matches!(self.global(name), Some(Global::Type(_)))
    }

    pub(super) fn extends(&self, class: &str, base: &str) -> bool {
        let mut ancestry = std::iter::successors(Some(class.to_owned()), |class| self.classes?.base(class));
        ancestry.by_ref().take(100).any(|class| class == base)
    }

    /// The type that is written at `span`.
    pub(super) fn written_type(&mut self, span: Span) -> Option<Known> {
        let name = self.text(span);
        if self.global(name) == Some(Global::Enum) {
            return Known::of("int");
        }
        let is_type = |global| matches!(global, Global::Type(_) | Global::Class | Global::Singleton { .. });
        let is_spelt_as_class = name.starts_with(char::is_uppercase);
        if OWN.contains(&name)
            || self.classes.map_or(is_spelt_as_class, |it| it.global(name).is_some_and(is_type))
        {
            return Known::of(name);
        }
        if self.top_level_name(name).is_some() {
            let message = format!("`{name}` is a value and no type; for an enum's numbers write `int`");
            self.problems.error(span, message);
            return None;
        }
        let meant = match name {
            "string" | "str" => Some("String".to_owned()),
            "double" | "number" => Some("float".to_owned()),
            "List" | "list" => Some("Array".to_owned()),
            "Map" | "map" => Some("Dictionary".to_owned()),
            _ if !self.problems.wants_error(span) => None,
            _ => {
                let all = self.classes.map(|classes| classes.names(None)).unwrap_or_default();
                let types =
                    all.iter().map(String::as_str).filter(|name| name.starts_with(char::is_uppercase));
                suggest::nearest(name, types.chain(OWN)).map(|name| name.to_string())
            }
        };
        let hint = meant.map(|meant| format!("; did you mean `{meant}`?")).unwrap_or_default();
        self.problems.error_as(
            Code::UnknownName,
            span,
            format!("there is no type `{}`{hint}", crate::problems::shortened(name)),
        );
        None
    }

    /// Whether a value of the type `from` can be a `to`. The engine converts more than a declared type does.
    pub(super) fn fits(&self, from: &Known, to: &Known, converts: bool) -> bool {
        match (self.is_class(&from.name), self.is_class(&to.name), self.classes) {
            _ if from.family() == to.family() => true,
            // What is declared as a node may be any kind of node.
            (true, true, _) => {
                self.classes.is_none()
                    || self.extends(&from.name, &to.name)
                    || self.extends(&to.name, &from.name)
            }
            (_, true, _) => *from.name == *NULL,
            (is_object, false, Some(classes)) if converts => {
                *from.name == *NULL && matches!(to.family(), "float" | "Vector2" | "Vector3")
                    || classes.converts(if is_object { "Object" } else { &from.name }, &to.name)
            }
            _ => false,
        }
    }

    /// An error if the type is certain, else a warning.
    pub(super) fn complain(&mut self, code: Code, about: &Known, span: Span, message: String) {
        if about.is_certain {
            self.problems.error_as(code, span, message);
        } else {
            self.problems.warning(code, span, format!("{message} (going by the variable's first value)"));
        }
    }

    /// Reports a value whose type the text shows not to be the one that `subject` needs.
    pub(super) fn check_type(&mut self, value: &Built, wanted: &Known, converts: bool, subject: &str) {
        let (Some(block), Some(found)) = (value.block(), value.known()) else { return };
        let fraction = || match value.to::<Expr>()?.literal()? {
            Literal::Number(number) if !converts && *wanted.name == *"int" && number.fract() != 0.0 => {
                Some(number.to_string())
            }
            _ => None,
        };
        if let Some(text) =
            if self.fits(found, wanted, converts) { fraction() } else { Some(found.describe()) }
        {
            let message = format!("{subject} must be of type {}, but this is {text}", wanted.name);
            self.complain(Code::TypeMismatch, found, block.span(), message);
        }
    }

    /// What passes a value on only if it is of the type that `subject` is declared with.
    pub(super) fn guard(&self, wanted: &Known, subject: &str) -> impl Fn(Expr) -> Expr + Send + Sync + use<> {
        let (name, is_class, subject) =
            (wanted.name.to_string(), self.is_class(&wanted.name), subject.to_owned());
        move |value| luny_blocks::names::checked(value, &name, is_class, &subject).named("check")
    }

    /// `value` where `subject` may have a declared type: checked now where the text allows, and else when it runs.
    pub(super) fn as_declared(&mut self, value: &Built, wanted: Option<&Known>, subject: &str) -> Expr {
        let plain = self.value_of(value);
        let Some(wanted) = wanted else { return plain };
        self.check_type(value, wanted, false, subject);
        let is_plain = |literal: &Literal| !matches!(literal, Literal::Vector2(_) | Literal::Vector3(_));
        let is_constant = || wanted.family() == &*wanted.name && plain.constant().is_some();
        if plain.literal().is_some_and(is_plain)
            || value.known().is_some_and(|it| it.is_certain) && is_constant()
        {
            return plain;
        }
        let span = plain.span();
        self.guard(wanted, subject)(plain).at(span)
    }
}
