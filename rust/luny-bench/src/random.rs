use std::cell::RefCell;
use std::f64::consts::TAU;

use fastrand::Rng;
use godot::prelude::*;

thread_local! {
    static GENERATOR: RefCell<Rng> = const { RefCell::new(Rng::with_seed(0)) };
}

/// Draws what Luny's `Random` does from the same seed, so that the sides can end in the same state.
#[derive(GodotClass)]
#[class(no_init, base = Object)]
pub struct BenchRandom;

#[godot_api]
impl BenchRandom {
    /// Restarts the generator.
    #[func]
    fn set_seed(seed: i64) {
        GENERATOR.set(Rng::with_seed(seed.cast_unsigned()));
    }

    /// `Random.Direction()`.
    #[func]
    pub fn direction() -> Vector2 {
        let (sin, cos) = (GENERATOR.with_borrow_mut(Rng::f64) * TAU).sin_cos();
        Vector2::new(cos as f32, sin as f32)
    }
}
