//! Rebuilds the example wheels from their source trees: `cargo run --example build-testdata`.

#[allow(dead_code, reason = "shared with the tests")]
#[path = "../tests/support/builder.rs"]
mod builder;

fn main() {
    let testdata = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("testdata");
    for version in ["1.0.0", "1.1.0"] {
        let tree = testdata.join(format!("tidewatch-{version}"));
        let wheel =
            builder::WheelBuilder::from_tree("tidewatch", version, &tree).write_into(&testdata);
        println!("{}", wheel.display());
    }
}
