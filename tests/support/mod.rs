pub mod builder;
pub mod cases;
pub mod corpus;
pub mod docs;
pub mod git;
pub mod index_server;
pub mod locks;
pub mod ranges;
pub mod raw_zip;
pub mod run;
pub mod server;

use proptest::test_runner::{Config, RngSeed};

/// The same cases on every run.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(2026), failure_persistence: None, ..Config::default() }
}
