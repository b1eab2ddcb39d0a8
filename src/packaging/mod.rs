//! Python's packaging formats: bytes in, facts out.
//!
//! A [`WheelName`] is what a file name says, and a [`Target`] gives it a [`Rank`] so that the best
//! wheel of a release can be chosen. Inside a wheel, [`Declarations`] holds the [`Headers`] of
//! METADATA, whose [`Requirement`]s each have a [`Marker`], and [`Record`] holds the listed hashes.
//! Published wheels break every one of these specifications, so the readers take what they can and
//! don't validate.

mod applying;
mod bump;
mod declarations;
mod headers;
mod marker;
mod names;
pub mod native;
mod paths;
mod platform;
mod record;
mod requirement;
#[cfg(feature = "index")]
mod sdist_name;
mod target;
mod wheel_name;

pub use bump::{allows_breaking, bump, equivalent_step};
pub use declarations::Declarations;
pub use headers::Headers;
pub use marker::Marker;
pub use names::{is_project_name, normalize_name, split_versioned_name};
pub use paths::{file_name, has_module_extension, install_path, leaves_install_folder};
pub use platform::{Platform, systems};
pub use record::{Record, hasher, hex, spells_digest};
pub use requirement::{Requirement, specifiers_key};
#[cfg(feature = "index")]
pub use sdist_name::{sdist_rank, sdist_readings, sdist_version};
pub use target::{PythonVersion, Rank, Target, Tier};
pub use wheel_name::WheelName;
