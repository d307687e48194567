//! Lists and maps. What a script sees of them is in `tests/scenarios/values`.

mod model;
mod saves;
