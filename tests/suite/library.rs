//! What the library offers beside the command.

use whldiff::{ErrorKind, Format, Options};

use crate::support::builder::WheelBuilder;
use crate::support::run::{Scene, examples, on_paths};

#[test]
fn a_review_is_the_commands() {
    let [old, new] = examples();
    let mut text = Vec::new();
    let comparison = whldiff::compare(old, new, &Options::review()).unwrap();
    comparison.render(Format::Text, &mut text).unwrap();
    assert!(text == on_paths(&examples(), &["--review"]).stdout);
}

#[test]
fn an_error_has_a_kind() {
    let [old, _] = examples();
    let kind =
        |new: &str, options: &Options| whldiff::compare(&old, new, options).unwrap_err().kind();
    assert_eq!(kind("missing.whl", &Options::default()), ErrorKind::NotFound);
    assert_eq!(kind("Cargo.toml", &Options::default()), ErrorKind::Input);
    let mut options = Options::default();
    options.ignore_matching_lines.push("(".to_owned());
    assert_eq!(kind("Cargo.toml", &options), ErrorKind::Usage);
}

#[test]
fn an_incomplete_report_says_why() {
    let big = WheelBuilder::demo().file("big.txt", "x\n".repeat(1000));
    let scene = Scene::new(&WheelBuilder::demo(), &big);
    let ([old, new], mut options) = (scene.wheels(), Options::default());
    options.max_file_size = 1000;
    let comparison = whldiff::compare(old, new, &options).unwrap();
    let reasons = comparison.report().errors().map(|error| (error.code, error.path.as_deref()));
    assert_eq!(Vec::from_iter(reasons), [("file-too-large", Some("big.txt"))]);
}
