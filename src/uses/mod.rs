//! Finds the uses of a wheel, in a user's code, that an upgrade affects.
#![allow(dead_code)]

mod judge;
mod overrides;
mod subclasses;
