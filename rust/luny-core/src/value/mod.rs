mod collection;
mod deep;
mod entries;
mod equality;
mod foreign;
mod function;
mod list;
mod map;
mod nesting;
mod point;
mod text;

use std::fmt;
use std::rc::Rc;

pub use collection::{CollectionError, DEEPEST, MOST_ITEMS, WeakCollection};
pub use foreign::Foreign;
pub use function::Function;
use glam::{Vec2, Vec3};
pub use list::List;
pub use map::Map;
pub use point::Point;
pub use text::Text;

/// A handle to an engine object. The engine never reuses one, so a stale handle is harmless.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ObjectId(pub u64);

impl ObjectId {
    /// Its place in a table of `slots`, which is a power of two above one.
    #[inline(always)]
    pub fn slot_among(self, slots: usize) -> usize {
        (self.0.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (u64::BITS - slots.trailing_zeros())) as usize
    }
}

/// Red, green, blue and alpha, each from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(transparent)]
pub struct Color(pub [f32; 4]);

/// Anything that a script can compute or keep in a variable.
// With a one-byte tag the payload is copied in odd pieces, which stalls the processor.
#[repr(u64)]
#[derive(Clone, Default)]
pub enum Value {
    /// Nothing.
    #[default]
    Null,
    /// True or false.
    Bool(bool),
    /// Any number.
    Number(f64),
    /// A 2D vector.
    Vector2(Vec2),
    /// A 3D vector.
    Vector3(Vec3),
    /// A colour.
    Color(Color),
    /// An engine object, which may have been freed since.
    Object(ObjectId),
    /// A string.
    Text(Text),
    /// A reference to a list.
    List(List),
    /// A reference to a map.
    Map(Map),
    /// Any other engine value.
    Foreign(Rc<dyn Foreign>),
}

impl Value {
    /// The type with its article, for messages: "a number".
    pub fn type_name(&self) -> String {
        match self {
            Self::Null => "null",
            Self::Bool(_) => "a bool",
            Self::Number(_) => "a number",
            Self::Vector2(_) => "a Vector2",
            Self::Vector3(_) => "a Vector3",
            Self::Color(_) => "a Color",
            Self::Object(_) => "an object",
            Self::Text(_) => "a string",
            Self::List(_) => "a list",
            Self::Map(_) => "a map",
            Self::Foreign(value) => return format!("a value of type {}", value.type_name()),
        }
        .to_owned()
    }

    /// A copy, unless this is shared. Unlike `clone` it is always inlined, so it costs nothing for a known type.
    #[inline(always)]
    pub fn copied(&self) -> Option<Self> {
        Some(match *self {
            Self::Null => Self::Null,
            Self::Bool(holds) => Self::Bool(holds),
            Self::Number(number) => Self::Number(number),
            Self::Vector2(vector) => Self::Vector2(vector),
            Self::Vector3(vector) => Self::Vector3(vector),
            Self::Color(color) => Self::Color(color),
            Self::Object(object) => Self::Object(object),
            _ => return None,
        })
    }

    /// Whether it refers to something that its clones share. Dropping any other value does nothing.
    #[inline(always)]
    pub fn is_shared(&self) -> bool {
        matches!(self, Self::Text(_) | Self::List(_) | Self::Map(_) | Self::Foreign(_))
    }

    /// Replaces a value that is not shared. An assignment would drop the old one, which is a call even for a null.
    #[inline(always)]
    pub fn overwrite(&mut self, new: Self) {
        std::mem::forget(std::mem::replace(self, new));
    }

    /// The number, if this is one.
    #[inline]
    pub fn as_number(&self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(*number),
            _ => None,
        }
    }

    /// The object, if this refers to one.
    #[inline(always)]
    pub fn as_object(&self) -> Option<ObjectId> {
        match self {
            Self::Object(object) => Some(*object),
            Self::Foreign(value) => value.object(),
            _ => None,
        }
    }

    /// The vector, if this is one.
    #[inline(always)]
    pub fn as_point(&self) -> Option<Point> {
        match self {
            Self::Vector2(vector) => Some(Point::Flat(*vector)),
            Self::Vector3(vector) => Some(Point::Solid(*vector)),
            _ => None,
        }
    }

    /// The number of items, if this is a list, a map or an engine collection.
    pub fn count(&self) -> Option<usize> {
        match self {
            Self::List(items) => Some(items.len()),
            Self::Map(map) => Some(map.len()),
            Self::Foreign(value) => value.count(),
            _ => None,
        }
    }

    /// An item of a list or an engine's array, or a key of a map or an engine's dictionary.
    pub fn item(&self, index: usize) -> Option<Value> {
        match self {
            Self::List(items) => items.get(index),
            Self::Map(map) => map.keys().get(index),
            Self::Foreign(value) => value.item(index),
            _ => None,
        }
    }

    /// Writes the value as scripts print it, with `object` naming the objects in it.
    pub fn write(&self, out: &mut dyn fmt::Write, object: &dyn Fn(ObjectId) -> String) -> fmt::Result {
        // Adding zero turns -0 into 0.
        let parts = |out: &mut dyn fmt::Write, parts: &[f32]| {
            let parts: Vec<String> = parts.iter().map(|part| (part + 0.0).to_string()).collect();
            write!(out, "({})", parts.join(", "))
        };
        match self {
            Self::Null => out.write_str("null"),
            Self::Bool(value) => write!(out, "{value}"),
            // Printing an integer takes a fifth of the time.
            Self::Number(number) if f64::from(*number as i32) == *number => write!(out, "{}", *number as i32),
            Self::Number(number) => write!(out, "{}", printable(*number)),
            Self::Vector2(vector) => parts(out, &vector.to_array()),
            Self::Vector3(vector) => parts(out, &vector.to_array()),
            Self::Color(color) => parts(out, &color.0),
            Self::Object(id) => out.write_str(&object(*id)),
            Self::Text(text) => out.write_str(text),
            Self::Foreign(value) => out.write_str(&value.describe()),
            Self::List(items) => {
                out.write_str("[")?;
                for (index, item) in items.iter().enumerate() {
                    out.write_str(if index > 0 { ", " } else { "" })?;
                    item.write(out, object)?;
                }
                out.write_str("]")
            }
            Self::Map(map) => {
                out.write_str("{")?;
                for (index, (key, value)) in map.entries().iter().enumerate() {
                    out.write_str(if index > 0 { ", " } else { "" })?;
                    key.write(out, object)?;
                    out.write_str(": ")?;
                    value.write(out, object)?;
                }
                out.write_str("}")
            }
        }
    }
}

/// Keeps 14 significant digits of a fraction, so that 0.1 + 0.2 prints as 0.3. A number that came
/// from a vector or a property has only single precision, and prints with the digits of that.
fn printable(number: f64) -> f64 {
    if number.fract() == 0.0 || !number.is_finite() {
        return number + 0.0;
    }
    let single = number as f32;
    let is_widened = f64::from(single) == number && (number * 1024.0).fract() != 0.0;
    let digits = if is_widened { single.to_string() } else { format!("{number:.13e}") };
    digits.parse().unwrap_or(number)
}

/// Passes text on until its room is used up.
struct Limited<'a> {
    out: &'a mut dyn fmt::Write,
    room: Option<usize>,
}

impl fmt::Write for Limited<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.room = self.room.and_then(|room| room.checked_sub(text.len()));
        self.room.map_or(Err(fmt::Error), |_| self.out.write_str(text))
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // A few lists inside one another can stand for more text than there is memory.
        let mut out = Limited { out: f, room: Some(if self.is_collection() { 1 << 20 } else { usize::MAX }) };
        let written = self.write(&mut out, &|id| format!("<object {}>", id.0));
        if out.room.is_none() { f.write_str("…") } else { written }
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => write!(f, "{text:?}"),
            other => write!(f, "{other}"),
        }
    }
}

macro_rules! conversions {
    ($($source:ty => |$name:pat_param| $value:expr,)*) => {$(
        impl From<$source> for Value {
            #[inline(always)]
            fn from($name: $source) -> Self {
                $value
            }
        }
    )*};
}

conversions! {
    () => |()| Self::Null,
    bool => |value| Self::Bool(value),
    f64 => |value| Self::Number(value),
    f32 => |value| Self::Number(value.into()),
    i32 => |value| Self::Number(value.into()),
    Vec2 => |value| Self::Vector2(value),
    Vec3 => |value| Self::Vector3(value),
    Color => |value| Self::Color(value),
    ObjectId => |value| Self::Object(value),
    Text => |value| Self::Text(value),
    &str => |value| Self::Text(value.into()),
    String => |value| Self::Text(value.into()),
    Vec<Value> => |items| Self::List(items.into()),
    List => |list| Self::List(list),
    Map => |map| Self::Map(map),
    Point => |point| match point {
        Point::Flat(vector) => Self::Vector2(vector),
        Point::Solid(vector) => Self::Vector3(vector),
    },
}

impl<T: Into<Value>> From<Option<T>> for Value {
    #[inline(always)]
    fn from(value: Option<T>) -> Self {
        // `map_or` would make a null and drop it.
        match value {
            Some(value) => value.into(),
            None => Self::Null,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_print_as_people_write_them() {
        let cases = [
            (5.0, "5"),
            (-0.0, "0"),
            (0.1 + 0.2, "0.3"),
            (f64::from(0.1_f32), "0.1"),
            (1e6 + 0.125, "1000000.125"),
        ];
        for (number, printed) in cases {
            assert_eq!(Value::Number(number).to_string(), printed);
        }
    }

    #[test]
    fn lists_print_their_items() {
        let list = Value::from(vec![1.into(), "a".into(), Vec2::new(-0.0, 2.5).into()]);
        assert_eq!(list.to_string(), "[1, a, (0, 2.5)]");
    }
}
