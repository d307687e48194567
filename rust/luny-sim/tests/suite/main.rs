//! The tests that run on the simulated engine, one module a topic.

mod allocation;
mod bodies;
mod collections;
mod crowds;
mod debugger;
mod engine;
mod hunts;
mod input;
mod modules;
mod navigation;
mod recordings;
mod scenarios;
mod tasks;
mod timers;
mod twins;
mod vocabulary;

use proptest::test_runner::{Config, RngSeed};

/// Settings under which a property test tries the same cases in every run. `PROPTEST_CASES` and
/// `PROPTEST_RNG_SEED` ask for others.
fn seeded(cases: u32) -> Config {
    let given = Config::default();
    Config {
        cases: if std::env::var_os("PROPTEST_CASES").is_some() { given.cases } else { cases },
        rng_seed: if given.rng_seed == RngSeed::Random { RngSeed::Fixed(1) } else { given.rng_seed },
        failure_persistence: None,
        ..given
    }
}
