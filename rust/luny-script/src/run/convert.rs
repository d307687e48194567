//! The Rust types in which blocks take their arguments and give their results.

use glam::{Vec2, Vec3};
use luny_core::{Color, ObjectId, Point, Text, Value};

use super::{Word, arithmetic};
use crate::{Fault, Outcome, Run};

/// A type in which a block can take an argument.
///
/// `f64` and [`Point`] take null as zero, `bool` takes anything by its truth, and `Option<ObjectId>` takes null
/// as `None`. The object may have been freed.
pub trait FromValue: Clone + 'static {
    /// Converts, or says why not. This is also called by the build, for constants.
    fn from_value(value: &Value) -> Outcome<Self>;

    /// A short cut for the types that are usual here, which agrees with [`from_value`](Self::from_value).
    #[inline(always)]
    fn from_usual(_value: &Value) -> Option<Self> {
        None
    }

    #[doc(hidden)]
    #[inline]
    fn from_live(value: &Value, _run: &Run) -> Outcome<Self> {
        Self::from_value(value)
    }

    /// The result of a closure, if it can be read without taking anything out of the registers.
    #[doc(hidden)]
    #[inline(always)]
    fn from_word(word: Word, run: &Run) -> Option<Self> {
        let registers = &run.game.registers;
        match word {
            word if word.is_number() => Self::from_usual(&Value::Number(word.0)),
            word if word.is(Word::OBJECT) => {
                Self::from_usual(&Value::Object(ObjectId(registers.object.get())))
            }
            word if word.is(Word::VECTOR2) => {
                Self::from_usual(&Value::Vector2(registers.vector.get().truncate()))
            }
            word if word.is(Word::VECTOR3) => Self::from_usual(&Value::Vector3(registers.vector.get())),
            _ => None,
        }
    }
}

impl FromValue for Value {
    #[inline]
    fn from_value(value: &Value) -> Outcome<Self> {
        Ok(value.clone())
    }

    #[inline(always)]
    fn from_usual(value: &Value) -> Option<Self> {
        Some(value.clone())
    }
}

impl FromValue for f64 {
    fn from_value(value: &Value) -> Outcome<Self> {
        match value {
            Value::Number(number) => Ok(*number),
            Value::Null => Ok(0.0),
            other => Err(Fault::expected("a number", other)),
        }
    }

    #[inline]
    fn from_word(word: Word, _run: &Run) -> Option<Self> {
        word.is_number().then_some(word.0)
    }
}

impl FromValue for bool {
    fn from_value(value: &Value) -> Outcome<Self> {
        Ok(arithmetic::is_true(value, None))
    }

    fn from_live(value: &Value, run: &Run) -> Outcome<Self> {
        Ok(arithmetic::is_true(value, Some(run.engine())))
    }

    #[inline]
    fn from_word(word: Word, _run: &Run) -> Option<Self> {
        match word {
            word if word.is(Word::TRUE) => Some(true),
            word if word.is(Word::FALSE) => Some(false),
            word => word.is_number().then_some(word.0 != 0.0),
        }
    }
}

impl FromValue for Text {
    fn from_value(value: &Value) -> Outcome<Self> {
        match value {
            Value::Text(text) => Ok(text.clone()),
            other => Err(Fault::expected("a string", other)),
        }
    }
}

impl FromValue for Point {
    #[inline]
    fn from_value(value: &Value) -> Outcome<Self> {
        match value {
            Value::Null => Ok(Self::Flat(Vec2::ZERO)),
            other => other.as_point().ok_or_else(|| match other.count() {
                Some(_) => Fault::new(format!(
                    "expected a vector, but got {}; a vector is `Vector2(x, y)`, and the length of a list is `.Count`",
                    other.type_name()
                )),
                None => Fault::expected("a vector", other),
            }),
        }
    }

    #[inline(always)]
    fn from_usual(value: &Value) -> Option<Self> {
        value.as_point()
    }
}

impl FromValue for Option<ObjectId> {
    #[inline]
    fn from_value(value: &Value) -> Outcome<Self> {
        match value {
            Value::Null => Ok(None),
            other => other.as_object().map(Some).ok_or_else(|| Fault::expected("an object", other)),
        }
    }

    #[inline(always)]
    fn from_usual(value: &Value) -> Option<Self> {
        value.as_object().map(Some)
    }
}

/// A type in which a block can give its result. `None` is null.
pub trait IntoValue: Into<Value> + 'static {
    #[doc(hidden)]
    #[inline]
    fn into_word(self, run: &Run) -> Word {
        run.game.registers.put(self.into())
    }
}

macro_rules! results {
    ($($result:ty $(=> |$value:ident, $run:pat_param| $word:expr)?,)*) => {$(
        impl IntoValue for $result {$(
            #[inline]
            fn into_word(self, $run: &Run) -> Word {
                let $value = self;
                $word
            }
        )?}
    )*};
}

results! {
    Value,
    Text,
    String,
    &'static str,
    Color,
    Vec<Value>,
    bool => |holds, _| Word::bool(holds),
    f64 => |number, _| Word::number(number),
    f32 => |number, _| Word::number(number.into()),
    i32 => |number, _| Word(number.into()),
    Vec2 => |vector, run| run.game.registers.vector(vector.extend(0.0), Word::VECTOR2),
    Vec3 => |vector, run| run.game.registers.vector(vector, Word::VECTOR3),
    ObjectId => |object, run| run.game.registers.object(object),
    Point => |point, run| match point {
        Point::Flat(vector) => vector.into_word(run),
        Point::Solid(vector) => vector.into_word(run),
    },
}

impl<T: IntoValue> IntoValue for Option<T> {
    #[inline]
    fn into_word(self, run: &Run) -> Word {
        self.map_or(Word::NULL, |value| value.into_word(run))
    }
}
