//! The Rust types in which blocks take their arguments and give their results.

use glam::{Vec2, Vec3};
use luny_core::{Color, List, Map, ObjectId, Point, Text, Value};
use luny_ir::operators::is_true;
use luny_ir::{Fault, Outcome, Register, Type};

use crate::state::{Packed, Run};

/// A type in which a block can take an argument.
///
/// `f64` and [`Point`] take null as zero, `bool` takes anything by its truth, and `Option<ObjectId>` takes null
/// as `None`. The object may have been freed.
pub trait FromValue: Clone + 'static {
    /// The type that it is meant for.
    const TYPE: Type = Type::Any;

    /// Converts, or says why not. This is also called by the build, for constants.
    fn from_value(value: &Value) -> Outcome<Self>;

    /// A short cut for the types that are usual here and are not shared, which agrees with [`from_value`](Self::from_value).
    #[inline(always)]
    fn from_usual(_value: &Value) -> Option<Self> {
        None
    }

    #[doc(hidden)]
    #[inline]
    fn from_live(value: &Value, _run: &Run) -> Outcome<Self> {
        Self::from_value(value)
    }
}

impl Packed {
    /// It as a `T`, if it is usual for that. A function that is passed by its name is not always inlined.
    #[inline(always)]
    pub(super) fn usual<T: FromValue>(self) -> Option<T> {
        self.unpack(
            #[inline(always)]
            |value| T::from_usual(value),
        )
    }
}

impl FromValue for Value {
    #[inline]
    fn from_value(value: &Value) -> Outcome<Self> {
        Ok(value.clone())
    }

    #[inline(always)]
    fn from_usual(value: &Value) -> Option<Self> {
        value.copied()
    }
}

impl FromValue for f64 {
    const TYPE: Type = Type::Number;

    #[inline(always)]
    fn from_usual(value: &Value) -> Option<Self> {
        value.as_number()
    }

    fn from_value(value: &Value) -> Outcome<Self> {
        match value {
            Value::Number(number) => Ok(*number),
            Value::Null => Ok(0.0),
            other => Err(Fault::expected("a number", other)),
        }
    }
}

impl FromValue for bool {
    const TYPE: Type = Type::Bool;

    #[inline(always)]
    fn from_usual(value: &Value) -> Option<Self> {
        (!matches!(value, Value::Object(_))).then(|| is_true(value, None))
    }

    #[inline]
    fn from_value(value: &Value) -> Outcome<Self> {
        Ok(is_true(value, None))
    }

    fn from_live(value: &Value, run: &Run) -> Outcome<Self> {
        Ok(is_true(value, Some(run.engine())))
    }
}

impl FromValue for Text {
    const TYPE: Type = Type::Text;

    #[inline]
    fn from_value(value: &Value) -> Outcome<Self> {
        match value {
            Value::Text(text) => Ok(text.clone()),
            other => Err(Fault::expected("a string", other)),
        }
    }
}

impl FromValue for Point {
    const TYPE: Type = Type::Vector;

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
    const TYPE: Type = Type::Object;

    #[inline]
    fn from_value(value: &Value) -> Outcome<Self> {
        match value {
            Value::Null => Ok(None),
            other => other.as_object().map(Some).ok_or_else(|| Fault::expected_object("an object", other)),
        }
    }

    #[inline(always)]
    fn from_usual(value: &Value) -> Option<Self> {
        value.as_object().map(Some)
    }
}

/// A type in which a block can give its result. `None` is null.
pub trait IntoValue: Into<Value> + 'static {
    /// The type that it becomes.
    const TYPE: Type;

    /// Gives `work` the value. A type with several cases calls it in each, so that it is compiled for that case.
    #[doc(hidden)]
    #[inline(always)]
    fn with_value<T>(self, work: impl FnOnce(Value) -> T) -> T {
        work(self.into())
    }
}

impl Run<'_> {
    /// Writes a block's result.
    #[inline(always)]
    pub(crate) fn give(&self, to: Register, result: impl IntoValue) {
        result.with_value(
            #[inline(always)]
            |value| self.write(to, value),
        );
    }
}

macro_rules! results {
    ($($type:ident: $($result:ty),+;)*) => {$($(
        impl IntoValue for $result {
            const TYPE: Type = Type::$type;
        }
    )+)*};
}

results! {
    Any: Value;
    Bool: bool;
    Number: f64, f32, i32;
    Vector: Vec2, Vec3;
    Color: Color;
    Object: ObjectId;
    Text: Text, String, &'static str;
    List: Vec<Value>, List;
    Map: Map;
}

impl IntoValue for Point {
    const TYPE: Type = Type::Vector;

    #[inline(always)]
    fn with_value<T>(self, work: impl FnOnce(Value) -> T) -> T {
        match self {
            Self::Flat(point) => work(Value::Vector2(point)),
            Self::Solid(point) => work(Value::Vector3(point)),
        }
    }
}

impl<R: IntoValue> IntoValue for Option<R> {
    const TYPE: Type = R::TYPE;

    #[inline(always)]
    fn with_value<T>(self, work: impl FnOnce(Value) -> T) -> T {
        match self {
            Some(result) => result.with_value(work),
            None => work(Value::Null),
        }
    }
}
