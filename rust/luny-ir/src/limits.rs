//! The sizes at which Luny refuses a script or cuts a run off.

/// Bytes of source text.
pub const SOURCE_BYTES: usize = 1 << 20;
/// Blocks inside one another, and lists inside one another.
pub const NESTING: u32 = 128;
/// Blocks in a script after unrolling, and items at all depths in a list or map that the build computes.
pub const BLOCKS: u32 = 100_000;
/// Rounds of all loops in one handler run.
pub const LOOP_ROUNDS: u32 = 1_000_000;
/// Calls of functions inside one another.
pub const NESTED_CALLS: u32 = 128;
/// Events or spawns inside one another.
pub const NESTED_EVENTS: u32 = 64;
/// Events in a row, each raised by the one before.
pub const EVENT_CHAIN: u32 = 10_000;
/// Loop rounds and events that one handler may set off in all behaviours together.
pub const TOTAL_WORK: u32 = 10_000_000;
/// Spawns that one handler may set off in all behaviours together.
pub const SPAWNS: u32 = 100_000;
/// Bytes in a string.
pub const STRING_BYTES: usize = 1 << 20;
/// The time that one handler may spend in loops and chains of events that have no known end.
pub const NANOSECONDS: u64 = 500_000_000;
