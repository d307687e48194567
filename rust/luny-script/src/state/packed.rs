//! A value as it lies in a register.
//!
//! A register is three 8-byte words. The first is a number, or a NaN whose payload is a tag. The other two hold a
//! vector, a colour or an object's id. Only strings, lists and engine values are shared, and lie in a second array.
//! Since every tag is a NaN, arithmetic needs one test, on its result, to know that both operands were numbers.

use std::cell::Cell;
use std::mem::ManuallyDrop;

use glam::{Vec2, Vec3, Vec4};
use luny_core::{Color, ObjectId, Value};
use luny_ir::operators::Lanes;

/// The words of a register.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Packed(pub [u64; Packed::WORDS]);

impl Packed {
    pub(crate) const WORDS: usize = 3;
    /// The NaN that is a number. One from outside could carry any payload, so it is replaced by this.
    /// As integers the tags are small and negative, and so fit into the processor's instructions.
    const NAN: u64 = -16_i64 as u64;
    pub(crate) const NULL: u64 = Self::NAN + 1;
    // These three follow the widths of `Lanes`.
    const VECTOR2: u64 = Self::NAN + 2;
    const VECTOR3: u64 = Self::NAN + 3;
    const COLOR: u64 = Self::NAN + 4;
    pub(crate) const FALSE: u64 = Self::NAN + 6;
    pub(crate) const TRUE: u64 = Self::NAN + 7;
    pub(crate) const OBJECT: u64 = Self::NAN + 8;
    pub(crate) const SHARED: u64 = Self::NAN + 9;

    #[inline(always)]
    pub(crate) fn read(cells: &[Cell<u64>; Self::WORDS]) -> Self {
        Self([cells[0].get(), cells[1].get(), cells[2].get()])
    }

    #[inline(always)]
    pub(crate) fn write(self, cells: &[Cell<u64>; Self::WORDS]) {
        cells[0].set(self.0[0]);
        cells[1].set(self.0[1]);
        cells[2].set(self.0[2]);
    }

    /// A word at a time, since one wide read of words that have just been written would stall.
    #[inline(always)]
    pub(crate) fn copy(to: &[Cell<u64>; Self::WORDS], from: &[Cell<u64>; Self::WORDS]) {
        to.iter().zip(from).for_each(|(to, from)| to.set(from.get()));
    }

    /// `None` for a value that is shared.
    #[inline(always)]
    pub(crate) fn of(value: &Value) -> Option<Self> {
        Some(match value {
            Value::Null => Self([Self::NULL, 0, 0]),
            Value::Bool(holds) => Self([Self::FALSE + u64::from(*holds), 0, 0]),
            Value::Number(number) => Self::of_number(*number),
            Value::Vector2(vector) => Self([Self::VECTOR2, pair(vector.x, vector.y), 0]),
            Value::Vector3(vector) => Self([Self::VECTOR3, pair(vector.x, vector.y), pair(vector.z, 0.0)]),
            Value::Color(color) => Self::of_lanes(Lanes { parts: color.0.into(), width: 4 }),
            Value::Object(object) => Self([Self::OBJECT, object.0, 0]),
            Value::Text(_) | Value::List(_) | Value::Map(_) | Value::Foreign(_) => return None,
        })
    }

    /// Writes only the words that a value needs, unless it is shared. Gathering them first would stall the processor.
    #[inline(always)]
    pub(crate) fn put(value: &Value, cells: &[Cell<u64>; Self::WORDS]) -> Option<()> {
        match *value {
            Value::Number(number) => cells[0].set(Self::of_number(number).0[0]),
            Value::Null => cells[0].set(Self::NULL),
            Value::Bool(holds) => cells[0].set(Self::FALSE + u64::from(holds)),
            Value::Vector2(vector) => Self([Self::VECTOR2, pair(vector.x, vector.y), 0]).write(cells),
            Value::Object(object) => Self([Self::OBJECT, object.0, 0]).write(cells),
            Value::Vector3(Vec3 { x, y, z }) => Self([Self::VECTOR3, pair(x, y), pair(z, 0.0)]).write(cells),
            Value::Color(Color([r, g, b, a])) => Self([Self::COLOR, pair(r, g), pair(b, a)]).write(cells),
            _ => return None,
        }
        Some(())
    }

    #[inline(always)]
    pub(crate) fn of_number(number: f64) -> Self {
        // As a branch, the test does not hold up the number's next use.
        #[cold]
        fn seldom() {}
        if number.is_nan() {
            seldom();
            return Self([Self::NAN, 0, 0]);
        }
        Self([number.to_bits(), 0, 0])
    }

    #[inline(always)]
    pub(crate) fn of_lanes(Lanes { parts, width }: Lanes) -> Self {
        Self([Self::NAN + u64::from(width), pair(parts.x, parts.y), pair(parts.z, parts.w)])
    }

    /// The number, unless this is NaN or something else.
    #[inline(always)]
    pub(crate) fn number(self) -> Option<f64> {
        Some(f64::from_bits(self.0[0])).filter(|number| !number.is_nan())
    }

    #[inline(always)]
    pub(crate) fn vector2(self) -> Option<Vec2> {
        (self.0[0] == Self::VECTOR2).then(|| halves(self.0[1]))
    }

    #[inline(always)]
    fn parts(self) -> Vec4 {
        let (low, high) = (halves(self.0[1]), halves(self.0[2]));
        Vec4::new(low.x, low.y, high.x, high.y)
    }

    #[inline(always)]
    pub(crate) fn lanes(self) -> Option<Lanes> {
        match self.0[0] {
            // Reading both words at once would stall, if they have just been written one by one.
            Self::VECTOR2 => Some(Lanes::flat(halves(self.0[1]))),
            tag @ Self::VECTOR3..=Self::COLOR => {
                Some(Lanes { parts: self.parts(), width: (tag - Self::NAN) as u32 })
            }
            _ => self.number().map(Lanes::splat),
        }
    }

    /// Calls `read` with the value, unless that is shared. Each type has a call of its own, so that the compiler
    /// can drop those that `read` refuses.
    #[inline(always)]
    pub(crate) fn unpack<T>(self, read: impl Fn(&Value) -> Option<T>) -> Option<T> {
        if let Some(number) = self.number() {
            return read(&ManuallyDrop::new(Value::Number(number)));
        }
        match self.0[0] {
            Self::VECTOR2 => read(&ManuallyDrop::new(Value::Vector2(halves(self.0[1])))),
            Self::OBJECT => read(&ManuallyDrop::new(Value::Object(ObjectId(self.0[1])))),
            Self::VECTOR3 => {
                read(&ManuallyDrop::new(Value::Vector3(halves(self.0[1]).extend(halves(self.0[2]).x))))
            }
            Self::FALSE | Self::TRUE => read(&ManuallyDrop::new(Value::Bool(self.0[0] == Self::TRUE))),
            Self::NULL => read(&ManuallyDrop::new(Value::Null)),
            Self::COLOR => read(&ManuallyDrop::new(Value::Color(Color(self.parts().into())))),
            Self::SHARED => None,
            _ => read(&ManuallyDrop::new(Value::Number(f64::NAN))),
        }
    }
}

#[inline(always)]
fn pair(low: f32, high: f32) -> u64 {
    u64::from(low.to_bits()) | u64::from(high.to_bits()) << 32
}

#[inline(always)]
fn halves(word: u64) -> Vec2 {
    Vec2::new(f32::from_bits(word as u32), f32::from_bits((word >> 32) as u32))
}
