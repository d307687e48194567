//! An argument of any type that is mostly a number or a vector.

use std::mem::ManuallyDrop;
use std::ops::Deref;

use luny_core::Value;
use luny_script::{FromValue, Outcome};

/// A [`Value`] that calls nothing to drop a plain one.
#[derive(Clone)]
pub(crate) struct Lean(ManuallyDrop<Value>);

impl Drop for Lean {
    #[inline(always)]
    fn drop(&mut self) {
        if self.0.is_shared() {
            drop(std::mem::take(&mut *self.0));
        }
    }
}

impl Deref for Lean {
    type Target = Value;

    #[inline(always)]
    fn deref(&self) -> &Value {
        &self.0
    }
}

impl FromValue for Lean {
    fn from_value(value: &Value) -> Outcome<Self> {
        Ok(Self(ManuallyDrop::new(value.clone())))
    }

    #[inline(always)]
    fn from_usual(value: &Value) -> Option<Self> {
        value.copied().map(ManuallyDrop::new).map(Self)
    }
}
