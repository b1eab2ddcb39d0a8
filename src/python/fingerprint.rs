//! The hash by which code is compared across wheels.

use std::hash::{BuildHasher, Hash};

use foldhash::quality::FixedState;

/// The seed is fixed, so that equal values have equal fingerprints in every module and thread.
pub fn fingerprint(value: impl Hash) -> u64 {
    FixedState::default().hash_one(value)
}
