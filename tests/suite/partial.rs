//! `--partial`, against servers that behave as real hosts do.

use std::sync::LazyLock;

use zip::CompressionMethod;

use crate::support::builder::WheelBuilder;
use crate::support::corpus::{self, sha256_hex};
use crate::support::ranges::{asked_range, content_range};
use crate::support::run::{Outcome, Scene, on_paths};
use crate::support::server::{Request, Server, response};

const NAMES: [&str; 2] = ["demo-1.0-py3-none-any.whl", "demo-2.0-py3-none-any.whl"];
const ROWS: &str = "1\t1\tdemo/__init__.py\n";

fn noise(seed: u64, length: usize) -> Vec<u8> {
    let mut bytes = vec![0; length];
    fastrand::Rng::with_seed(seed).fill(&mut bytes[1..]);
    bytes
}

/// The changed module is far from the directory. Stored members keep their size when edited.
fn wheel(version: &str, module: &str) -> WheelBuilder {
    WheelBuilder::new("demo", version)
        .with_method(CompressionMethod::Stored)
        .file("demo/__init__.py", module)
        .file("demo/same.bin", noise(0, 1 << 20))
        .with_record()
}

static WHEELS: LazyLock<[Vec<u8>; 2]> =
    LazyLock::new(|| [wheel("1.0", "a = 1\n").bytes(), wheel("2.0", "b = 2\n").bytes()]);

fn side(request: &Request) -> usize {
    usize::from(request.path.contains("2.0"))
}

fn ranged(request: &Request, headers: &[(&str, &str)], bytes: &[u8]) -> Vec<u8> {
    let Some(range) = asked_range(&request.head) else { return response(200, headers, bytes) };
    let sent = content_range(&range, bytes.len());
    response(206, &[&[("Content-Range", &*sent)], headers].concat(), &bytes[range])
}

fn honest(request: &Request) -> Vec<u8> {
    ranged(request, &[("ETag", "\"a\"")], &WHEELS[side(request)])
}

fn cut_short(mut reply: Vec<u8>) -> Vec<u8> {
    reply.pop();
    reply
}

fn run_in(scene: &Scene, arguments: &[&str]) -> Outcome {
    let mut command = scene.command();
    Outcome::of(command.env("PIP_RETRIES", "1").arg("--cache-dir=cache").args(arguments))
}

fn partial(server: &Server, flags: &[&str]) -> Outcome {
    let [old, new] = NAMES.map(|name| format!("{}/{name}", server.url));
    run_in(&Scene::empty(), &[&[&*old, &new, "--no-index", "--partial"], flags].concat())
}

fn rows(server: &Server) -> Outcome {
    partial(server, &["--numstat", "--", "demo"])
}

fn bytes_asked_for(server: &Server) -> usize {
    let ranges = server.requests().into_iter().filter(|request| request.path.ends_with(".whl"));
    ranges.map(|request| asked_range(&request.head).expect("a whole download").len()).sum()
}

#[test]
fn only_what_differs_is_fetched_and_never_by_head() {
    let server = Server::new(|request| match request.head.starts_with("GET ") {
        true => honest(request),
        false => response(405, &[], ""),
    });
    let outcome = rows(&server);
    assert_eq!((outcome.code, outcome.text()), (0, ROWS), "{}", outcome.stderr);
    assert!(bytes_asked_for(&server) < 200_000);
    assert_eq!(server.requests().len(), 6, "for each: its length, its end and the module");
}

#[test]
fn ranges_follow_a_redirect() {
    let store = Server::new(honest);
    let url = store.url.clone();
    let front = Server::new(move |request| {
        response(302, &[("Location", &format!("{url}{}", request.path))], "")
    });
    assert_eq!(rows(&front).text(), ROWS);
    assert!(bytes_asked_for(&store) < 200_000);
}

#[test]
fn of_a_large_binary_only_the_head_is_fetched_for_any_format() {
    let wheels = [(1, "1.0"), (2, "2.0")].map(|(seed, version)| {
        let library = [&b"\x7fELF"[..], &noise(seed, 9 << 20)].concat();
        // RECORD gives no hash, which would be slow to work out.
        let wheel = WheelBuilder::new("demo", version).with_method(CompressionMethod::Stored);
        wheel.file("demo/big.so", library).file("{info}/RECORD", "demo/big.so,sha256=x,1\n").bytes()
    });
    let server = Server::new(move |request| ranged(request, &[], &wheels[side(request)]));
    for flag in ["--numstat", "--review", "--format=json", "--format=patch", "--format=html"] {
        let before = bytes_asked_for(&server);
        let outcome = partial(&server, &[flag]);
        assert_eq!(outcome.code, 0, "{flag}: {}", outcome.stderr);
        assert!(outcome.text().contains("big.so"), "{flag}");
        assert!(bytes_asked_for(&server) - before < 600_000, "{flag}");
    }
}

#[test]
fn where_ranges_fail_the_whole_file_is_downloaded_and_that_is_said() {
    type Fault = fn(&Request) -> Vec<u8>;
    let faults: [(&str, Fault); 6] = [
        ("ignored", |request| response(200, &[("Accept-Ranges", "bytes")], &WHEELS[side(request)])),
        ("404", |_| response(404, &[], "")),
        ("416", |_| response(416, &[], "")),
        ("501", |_| response(501, &[], "")),
        ("another range", |_| response(206, &[("Content-Range", "bytes 1-1/2000000")], "K")),
        ("no range named", |_| response(206, &[], "P")),
    ];
    for (name, fault) in faults {
        // From the first request, while the directory is read, and during the scan.
        for sound_replies in 0..3 {
            let server = Server::new(move |request| match asked_range(&request.head) {
                Some(_) if request.repeats >= sound_replies => fault(request),
                _ => honest(request),
            });
            let outcome = rows(&server);
            let case = format!("{name} after {sound_replies}: {}", outcome.stderr);
            assert_eq!((outcome.code, outcome.text()), (0, ROWS), "{case}");
            assert_eq!(outcome.stderr.matches("was downloaded whole").count(), 2, "{case}");
            assert_eq!(outcome.stderr.contains("unverified"), sound_replies > 0, "{case}");
        }
    }
}

#[test]
fn a_reply_that_is_cut_short_is_asked_for_again_or_is_an_error() {
    for at in 1..3 {
        let cut_when = |is_cut: fn(usize, usize) -> bool| {
            rows(&Server::new(move |request| match is_cut(request.repeats, at) {
                true => cut_short(honest(request)),
                false => honest(request),
            }))
        };
        let once = cut_when(|number, at| number == at);
        assert_eq!((once.code, once.text()), (0, ROWS), "{}", once.stderr);
        assert!(!once.stderr.contains("whole"));
        let always = cut_when(|number, at| number >= at);
        assert_eq!((always.code, always.text()), (2, ""));
        let error = always.stderr.lines().find(|line| line.starts_with("error:")).unwrap();
        assert!(error.ends_with(".whl was cut off before its end"), "{error}");
    }
}

#[test]
fn a_file_that_changes_between_requests_is_an_error() {
    let same_length = wheel("2.0", "c = 3\n").bytes();
    assert_eq!(same_length.len(), WHEELS[1].len());
    let longer = wheel("2.0", "c = 33\n").bytes();
    for (later, header, first_seen) in [
        (&same_length, "ETag", 1),
        (&same_length, "Last-Modified", 1),
        (&longer, "X-Nothing", 1),
        // With nothing to tell them apart, the file is the later one until its directory is read.
        (&same_length, "X-Nothing", 2),
    ] {
        for at in first_seen..3 {
            let later = later.clone();
            let server = Server::new(move |request| match side(request) {
                1 if request.repeats >= at => ranged(request, &[(header, "\"b\"")], &later),
                side => ranged(request, &[(header, "\"a\"")], &WHEELS[side]),
            });
            let outcome = rows(&server);
            assert_eq!((outcome.code, outcome.text()), (2, ""), "{header} at {at}");
            let message = format!("{} changed while parts of it were being fetched", NAMES[1]);
            assert!(outcome.stderr.contains(&message), "{}", outcome.stderr);
        }
    }
}

#[test]
fn what_is_no_wheel_gets_the_usual_error_in_few_requests() {
    let server = Server::new(|request| ranged(request, &[], &WHEELS[0][..900_000]));
    let outcome = rows(&server);
    assert_eq!(outcome.code, 2);
    assert!(outcome.stderr.contains("is cut short"), "{}", outcome.stderr);
    assert!(server.requests().len() < 40);
}

#[test]
fn a_members_own_header_is_checked_when_it_is_read() {
    let mut wheels = WHEELS.clone();
    wheels[1][30] = b'D';
    let outcome = rows(&Server::new(move |request| ranged(request, &[], &wheels[side(request)])));
    assert_eq!(outcome.code, 2);
    assert!(outcome.stderr.contains("headers of demo/__init__.py disagree"), "{}", outcome.stderr);
}

fn index() -> Server {
    let link = |side: usize| {
        format!("<a href='/{}#sha256={}'>x</a>", NAMES[side], sha256_hex(&WHEELS[side]))
    };
    let page = link(0) + &link(1);
    Server::new(move |request| match request.path.starts_with("/simple/") {
        true => response(200, &[("Content-Type", "text/html")], &page),
        false => honest(request),
    })
}

#[test]
fn every_format_says_that_it_is_unverified() {
    let (server, scene) = (index(), Scene::empty());
    let index = format!("--index-url={}", server.index());
    scene.write("old.txt", "demo==1.0\n");
    scene.write("new.txt", "demo==2.0\n");
    let (pair, lock) = (["demo", "1.0", "2.0"], ["--lock", "old.txt", "new.txt"]);
    for (inputs, flag, mark) in [
        (pair, "--format=text", ".whl (unverified)\n"),
        (pair, "--verdict", ".whl (unverified)\n"),
        (pair, "--format=markdown", " (unverified)\n"),
        (pair, "--format=html", ".whl (unverified)</p>"),
        (pair, "--format=patch", "# This patch is unverified"),
        (pair, "--format=json", "\"verified\":false"),
        (pair, "--format=ndjson", "\"verified\":false"),
        (pair, "--rows=api", "\"verified\":false"),
        (pair, "--format=csv", "false"),
        (lock, "--format=text", "unverified"),
        (lock, "--format=markdown", "unverified"),
        (lock, "--format=html", "unverified</td>"),
        (lock, "--format=ndjson", "\"verified\":false"),
        (lock, "--format=csv", "false"),
    ] {
        let outcome = run_in(&scene, &[&inputs[..], &[&index, "--partial", flag]].concat());
        assert_eq!(outcome.code, 0, "{flag}: {}", outcome.stderr);
        let text = outcome.text().replace("\": ", "\":");
        let is_marked = if flag == "--format=csv" {
            let mut rows = csv::Reader::from_reader(text.as_bytes());
            let column = rows.headers().unwrap().iter().position(|it| it == "verified").unwrap();
            rows.records().last().unwrap().unwrap()[column] == *mark
        } else {
            text.contains(mark)
        };
        assert!(is_marked, "{inputs:?} {flag}: {text:.2000}");
        assert_eq!(outcome.stderr.matches("the report on demo is unverified").count(), 1);
    }
}

#[test]
fn the_findings_gate_refuses_it_before_any_request() {
    let server = Server::new(honest);
    let outcome = partial(&server, &["--fail-on=findings"]);
    assert_eq!((outcome.code, server.requests().len()), (2, 0));
    assert!(outcome.stderr.contains("the findings gate can't be used with --partial"));
    assert_eq!(partial(&server, &["--fail-on=breaking", "--exit-code"]).code, 1);
}

#[test]
fn no_part_enters_the_cache_and_a_cached_wheel_is_used() {
    let (server, scene) = (index(), Scene::empty());
    let index = format!("--index-url={}", server.index());
    let run = |flag| run_in(&scene, &["demo", "1.0", "2.0", &index, "--format=json", flag]);
    let parts = run("--partial").json();
    assert!(parts["new"]["sha256"].is_null());
    let files = walkdir::WalkDir::new(scene.path("cache")).into_iter().map(Result::unwrap);
    for file in files.filter(|file| file.file_type().is_file()) {
        assert!(!file.path().parent().unwrap().ends_with("partial"), "{file:?}");
        assert!(file.metadata().unwrap().len() < 2_000, "{file:?}");
    }
    assert!(run("--offline").stderr.contains(".whl is not in the cache"));

    let whole = run("--pre").json();
    assert_eq!(whole["new"]["sha256"], sha256_hex(&WHEELS[1]));
    assert_eq!(whole["files"], parts["files"]);
    let downloads = server.downloads();
    assert_eq!(run("--partial").json(), whole);
    assert_eq!(server.downloads(), downloads);
}

#[test]
fn a_download_of_over_200_mb_hints_at_it_once() {
    for (size, hints) in [(200_000_000, 0), (200_000_001, 1)] {
        let head = format!("HTTP/1.1 200 X\r\nContent-Length: {size}\r\n\r\n");
        let server = Server::new(move |_| head.clone().into());
        let [old, new] = NAMES.map(|name| format!("{}/{name}", server.url));
        let outcome = run_in(&Scene::empty(), &[&old, &new, "--no-index"]);
        assert_eq!(outcome.stderr.matches("is 200 MB; --partial").count(), hints);
    }
}

#[test]
#[ignore = "downloads wheels"]
fn the_rows_are_those_of_a_whole_download_across_the_corpus() {
    let mut unsound = Vec::new();
    for id in corpus::ids() {
        let paths = corpus::pair(id);
        let wheels = paths.each_ref().map(|path| std::fs::read(path).unwrap());
        let server = Server::new(move |request| {
            let side = usize::from(request.path.starts_with("/1/"));
            ranged(request, &[("ETag", "\"a\"")], &wheels[side])
        });
        let [old, new] = [0, 1].map(|side| {
            format!("{}/{side}/{}", server.url, paths[side].file_name().unwrap().display())
        });
        let (whole, parts) = std::thread::scope(|scope| {
            let whole = scope.spawn(|| on_paths(&paths, &["--numstat"]));
            let flags = [&*old, &new, "--no-index", "--partial", "--numstat"];
            let parts = run_in(&Scene::empty(), &flags);
            (whole.join().unwrap(), parts)
        });
        if whole.code != 0 {
            unsound.push(id);
            continue;
        }
        assert_eq!((parts.code, parts.text()), (0, whole.text()), "{id}: {}", parts.stderr);
        println!("{id}: {} bytes in {} requests", bytes_asked_for(&server), server.downloads());
    }
    assert_eq!(unsound, ["osqp"]);
}
