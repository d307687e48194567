//! Checks that must hold for any bytes. `fuzz/` feeds them with coverage guidance, and `seeded.rs` from a seed.

mod bodies;
mod files;
mod game;
mod games;
mod generator;
mod saves;
mod text;

pub use game::programs;
pub use games::games;
pub use generator::Generator;
pub use saves::saves;
pub use text::text;
