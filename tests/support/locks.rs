//! Two locks over a folder of wheels or a served index.

use super::builder::WheelBuilder;
use super::corpus::sha256_hex;
use super::run::{Outcome, Scene};

pub const ON_DISK: [&str; 3] = ["--no-index", "-f", "wheels"];

/// A folder `wheels`, and the locks `old` and `new`.
pub fn scene(wheels: &[WheelBuilder], old: &str, new: &str) -> Scene {
    let scene = Scene::empty();
    std::fs::create_dir(scene.path("wheels")).unwrap();
    wheels.iter().for_each(|wheel| drop(wheel.write_into(&scene.path("wheels"))));
    scene.write("old", old);
    scene.write("new", new);
    scene
}

pub fn compare(scene: &Scene, flags: &[&str]) -> Outcome {
    Outcome::of(scene.command().args(["--lock", "old", "new"]).args(flags))
}

pub fn compare_on_disk(scene: &Scene, flags: &[&str]) -> Outcome {
    compare(scene, &[&ON_DISK[..], flags].concat())
}

/// A requirement with the hashes of these wheels of one release.
pub fn pin(wheels: &[&WheelBuilder]) -> String {
    let (name, version) = release(wheels[0]);
    let hashes = wheels.iter().map(|it| format!(" --hash=sha256:{}", sha256_hex(&it.bytes())));
    format!("{name}=={version}{}\n", String::from_iter(hashes))
}

/// The entry of uv.lock for these wheels of one release, which are under `files`.
pub fn uv_entry(files: &str, wheels: &[&WheelBuilder]) -> String {
    let (name, version) = release(wheels[0]);
    let listed = wheels.iter().map(|wheel| {
        let hash = sha256_hex(&wheel.bytes());
        format!("{{ url = '{files}/{}', hash = 'sha256:{hash}' }},", wheel.filename())
    });
    format!(
        "[[package]]\nname = '{name}'\nversion = '{version}'\n\
         source = {{ registry = 'https://pypi.org/simple' }}\nwheels = [{}]\n",
        String::from_iter(listed)
    )
}

pub fn uv_lock(entries: &[&str]) -> String {
    format!("version = 1\n{}", entries.concat())
}

fn release(wheel: &WheelBuilder) -> (String, String) {
    let filename = wheel.filename();
    let mut parts = filename.split('-').map(str::to_owned);
    (parts.next().unwrap(), parts.next().unwrap())
}
