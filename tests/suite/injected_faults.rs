//! One fault in one thing that a gated run reads never turns a trip into a pass.

use std::collections::BTreeMap;

use crate::support::builder::WheelBuilder;
use crate::support::corpus::sha256_hex;
use crate::support::locks::{pin, uv_entry, uv_lock};
use crate::support::run::{Outcome, Scene};
use crate::support::server::{Server, response};

const SEEDS: u64 = 8;
const MODULE: &str = "demo/core.py";

/// An upgrade that trips one gate, and nothing else.
struct Case {
    gate: &'static str,
    old: Option<WheelBuilder>,
    new: Option<WheelBuilder>,
}

fn demo(version: &str, source: &str) -> WheelBuilder {
    WheelBuilder::new("demo", version).file("demo/__init__.py", "").file(MODULE, source)
}

fn cases() -> Vec<Case> {
    let kept = "def f(): ...\n";
    let risky = format!("{kept}import base64\nexec(base64.b64decode('cGFzcw=='))\n");
    let update = |gate, new| Case { gate, old: Some(demo("1.0", kept)), new: Some(new) };
    vec![
        update("breaking", demo("1.1", "")),
        update("uses", demo("1.1", "")),
        update("findings", demo("1.1", &risky)),
        update("regressions", demo("1.1", "import demo.gone\n")),
        update("new-dependency", demo("1.1", kept).with_headers("Requires-Dist: extra\n")),
        update("yanked", demo("1.1", kept)),
        Case { gate: "findings", old: None, new: Some(demo("1.1", &risky)) },
        Case { gate: "uses", old: Some(demo("1.0", kept)), new: None },
    ]
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Victim {
    Nothing,
    Page,
    Wheel,
    Member,
    Lock,
    User,
}

fn spoiled_reply(random: &mut fastrand::Rng, body: &[u8]) -> Vec<u8> {
    let mut flipped = body.to_vec();
    flipped[random.usize(..body.len())] ^= 0x40;
    match random.u8(..7) {
        0 => response(401, &[], ""),
        1 => response(403, &[], ""),
        2 => response(404, &[], ""),
        3 => response(500, &[], ""),
        4 => response(200, &[], "<html>Sign in</html>"),
        5 => response(200, &[], ""),
        _ if body.starts_with(b"PK") => response(200, &[], flipped),
        _ => response(200, &[("Content-Type", "application/json")], "{\"files\": ["),
    }
}

/// The same code, where a reader can't get at it.
fn spoiled_source(random: &mut fastrand::Rng, source: &[u8]) -> Vec<u8> {
    let nested = format!("x = {}1{}\n", "(".repeat(5000), ")".repeat(5000));
    let heads = ["# coding: utf-7\n", "# coding: cp437\n", "def (:\n", "\0\n", &nested];
    [heads[random.usize(..heads.len())].as_bytes(), source].concat()
}

fn spoiled_lock(random: &mut fastrand::Rng, lock: &str) -> String {
    match (random.u8(..4), lock.split_once("sha256:")) {
        (0, Some((before, after))) => format!("{before}sha256:0000{}", &after[4..]),
        (1, Some(_)) => lock.replace("sha256:", "sha999:"),
        (2, Some(_)) => "demo @ git+https://x.invalid/demo".to_owned(),
        _ => format!("{lock}\n--no-such-option ["),
    }
}

fn exit_code(case: &Case, victim: Victim, random: &mut fastrand::Rng) -> (i32, String) {
    let mut wheels = [case.old.clone(), case.new.clone()];
    if victim == Victim::Member {
        let wheel = wheels.iter_mut().flatten().next_back().unwrap();
        *wheel = wheel.clone().file(MODULE, spoiled_source(random, wheel.content(MODULE)));
    }

    let (mut bodies, mut page) = (BTreeMap::new(), String::new());
    for wheel in wheels.iter().flatten() {
        let (name, bytes) = (wheel.filename(), wheel.bytes());
        let yanked = if case.gate == "yanked" && name.contains("1.1") { "data-yanked" } else { "" };
        page += &format!("<a href='/files/{name}#sha256={}' {yanked}>x</a>", sha256_hex(&bytes));
        bodies.insert(format!("/files/{name}"), bytes);
    }
    let file = bodies.keys().nth(random.usize(..bodies.len())).unwrap().clone();
    bodies.insert("/simple/demo/".to_owned(), page.into());
    let spoiled = match victim {
        Victim::Page => "/simple/demo/",
        Victim::Wheel => &file,
        _ => "",
    };
    let reply = |(path, body): (String, Vec<u8>)| match path == spoiled {
        true => (path, spoiled_reply(random, &body)),
        false => (path, response(200, &[], body)),
    };
    let replies = BTreeMap::from_iter(bodies.into_iter().map(reply));
    let server = Server::new(move |request| {
        replies.get(&request.path).cloned().unwrap_or(response(404, &[], ""))
    });

    let has_urls = random.bool();
    let mut locks = wheels.map(|wheel| match wheel {
        Some(it) if has_urls => uv_lock(&[&uv_entry(&format!("{}/files", server.url), &[&it])]),
        Some(wheel) => pin(&[&wheel]),
        None => String::new(),
    });
    if victim == Victim::Lock {
        let lock = &mut locks[random.usize(..2)];
        *lock = spoiled_lock(random, lock);
    }
    let mut user = b"from demo.core import f\n".to_vec();
    if victim == Victim::User {
        user = spoiled_source(random, &user);
    }

    let scene = Scene::empty();
    scene.write("old", &locks[0]);
    scene.write("new", &locks[1]);
    scene.write("app/main.py", user);
    let flags = ["--used-by=app", "--fail-on", case.gate, "--index-url", &server.index()];
    let mut command = scene.command();
    let outcome =
        Outcome::of(command.args(["--lock", "old", "new"]).args(flags).env("PIP_RETRIES", "0"));
    (outcome.code, outcome.transcript())
}

#[test]
fn no_fault_hides_a_trip() {
    use Victim::{Lock, Member, Nothing, Page, User, Wheel};
    let check = |case: &Case| {
        let (code, said) = exit_code(case, Nothing, &mut fastrand::Rng::with_seed(0));
        assert_eq!(code, 1, "{}: {said}", case.gate);
        for (number, victim) in [Page, Wheel, Member, Lock, User].into_iter().enumerate() {
            for seed in 0..SEEDS {
                let mut random = fastrand::Rng::with_seed(seed * 100 + number as u64);
                let (code, said) = exit_code(case, victim, &mut random);
                assert!(matches!(code, 1 | 2), "{} {victim:?} {seed}: {said}", case.gate);
            }
        }
    };
    cases().iter().for_each(check);
}
