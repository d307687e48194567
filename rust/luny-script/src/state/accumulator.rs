//! The accumulators, which carry an instruction's result to the next in registers of the processor.
//!
//! One that starts with NaN holds nothing. Windows passes only four arguments in registers, and a call with more does
//! not become a jump, so there they take no room and never hold anything.

use glam::Vec2;

pub(crate) const HAS_ACCUMULATORS: bool = cfg!(not(windows));

macro_rules! accumulator {
    ($name:ident: $type:ty) => {
        #[derive(Clone, Copy)]
        pub(crate) struct $name(#[cfg(not(windows))] $type);

        impl $name {
            #[inline(always)]
            pub fn new(_value: $type) -> Self {
                Self(
                    #[cfg(not(windows))]
                    _value,
                )
            }

            #[inline(always)]
            pub fn get(self) -> $type {
                #[cfg(windows)]
                return <$type>::NAN;
                #[cfg(not(windows))]
                self.0
            }
        }
    };
}

accumulator!(LastNumber: f64);
accumulator!(LastVector: Vec2);
