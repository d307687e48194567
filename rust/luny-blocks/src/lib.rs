//! Luny's vocabulary and its typed Rust builders.
