//! What the cache drops when it is over its limit, and what it never does.

use std::fs::File;

use serde_json::json;
use zip::CompressionMethod;

use crate::support::builder::WheelBuilder;
use crate::support::corpus::sha256_hex;
use crate::support::run::{Outcome, Scene};
use crate::support::server::{Server, index_of};

/// A little over 100 kB.
fn wheel(version: u8) -> WheelBuilder {
    let wheel = WheelBuilder::new("demo", &version.to_string());
    wheel.with_method(CompressionMethod::Stored).file("data", vec![0; 100_000])
}

fn key_of(wheel: &WheelBuilder) -> String {
    sha256_hex(format!("sha256:{}", sha256_hex(&wheel.bytes())).as_bytes())
}

fn path_of(wheel: &WheelBuilder) -> String {
    format!("cache/whldiff-v1/wheels/{}/{}", key_of(wheel), sha256_hex(&wheel.bytes()))
}

struct Cached {
    scene: Scene,
    server: Server,
}

impl Cached {
    fn new() -> Self {
        let wheels: Vec<_> = (1..=6).map(wheel).collect();
        Self { scene: Scene::empty(), server: Server::new(index_of(&wheels)) }
    }

    /// Gives the versions that the cache then holds.
    fn after(&self, line: &str) -> Vec<u8> {
        let mut command = self.scene.command();
        command.args(["--cache-dir", "cache", "-i", &self.server.index()]);
        let outcome = Outcome::of(command.args(line.split(' ')));
        assert_eq!(outcome.code, 0, "{}", outcome.stderr);
        (1..=6).filter(|version| self.scene.path(&path_of(&wheel(*version))).exists()).collect()
    }
}

#[test]
fn the_least_recently_used_go_first() {
    let cached = Cached::new();
    for line in ["demo 1 2", "demo 3 4", "demo 1 2", "demo 3 4", "demo 1 2"] {
        cached.after(line);
    }
    assert_eq!(cached.after("demo 5 6 --cache-limit 450K"), [1, 2, 5, 6]);
    assert_eq!(cached.server.downloads(), 6);
    assert_eq!(cached.scene.path("cache/whldiff-v1/wheels").read_dir().unwrap().count(), 4);
}

#[test]
fn what_a_run_used_stays_over_any_limit() {
    let cached = Cached::new();
    assert_eq!(cached.after("--history demo --cache-limit 0"), [1, 2, 3, 4, 5, 6]);
    assert_eq!(cached.after("demo 1 2 --cache-limit 0 --offline").len(), 6);
    assert_eq!(cached.after("demo 1 2 --cache-limit 0"), [1, 2]);
    assert_eq!(cached.after("demo 1 2 --offline"), [1, 2]);
}

#[test]
fn nothing_is_dropped_under_another_run() {
    let cached = Cached::new();
    cached.after("demo 1 2");
    let other_run = File::open(cached.scene.path("cache/whldiff-v1/lock")).unwrap();
    other_run.lock_shared().unwrap();
    assert_eq!(cached.after("demo 3 4 --cache-limit 0"), [1, 2, 3, 4]);
    other_run.unlock().unwrap();
    assert_eq!(cached.after("demo 3 4 --cache-limit 0"), [3, 4]);
}

#[test]
fn what_a_killed_run_left_goes_once_no_other_run_can_be_writing_it() {
    let cached = Cached::new();
    cached.after("demo 1 2");
    let partial = "cache/whldiff-v1/partial/.tmpA";
    cached.scene.write(partial, vec![0; 500_000]);
    let other_run = File::open(cached.scene.path("cache/whldiff-v1/lock")).unwrap();
    other_run.lock_shared().unwrap();
    cached.after("demo 1 2 --cache-limit 450K");
    assert!(cached.scene.path(partial).exists());
    other_run.unlock().unwrap();
    assert_eq!(cached.after("demo 3 4 --cache-limit 450K"), [1, 2, 3, 4]);
    assert!(!cached.scene.path(partial).exists());
}

#[test]
fn parallel_runs_with_no_room_all_succeed() {
    let cached = &Cached::new();
    std::thread::scope(|scope| {
        for first in 1..=4 {
            let line = move |next| format!("demo {first} {next} --cache-limit 0");
            scope.spawn(move || [5, 6, 1].map(|next| cached.after(&line(next))));
        }
    });
}

#[test]
fn a_cache_of_the_first_release_serves_and_is_limited() {
    let cached = Cached::new();
    let link = |wheel: WheelBuilder| {
        cached.scene.write(&path_of(&wheel), wheel.bytes());
        json!({
            "filename": wheel.filename(),
            "cache_key": key_of(&wheel),
            "checksum": {"algorithm": "sha256", "hex": sha256_hex(&wheel.bytes())},
            "yanked": false, "yank_reason": null, "upload_time": null,
        })
    };
    let page = format!("{}/demo/", cached.server.index().trim_end_matches('/'));
    let page = format!("cache/whldiff-v1/pages/{}", sha256_hex(page.as_bytes()));
    cached.scene.write(&page, json!([1, 2, 3].map(wheel).map(link)).to_string());
    assert_eq!(cached.after("demo 1 3 --offline"), [1, 2, 3]);
    assert_eq!(cached.after("demo 1 2 --cache-limit 250K"), [1, 2]);
    assert_eq!(cached.server.downloads(), 0);
}
