//! whldiff beside its fastest peer. docs/performance.md has the method.
//!
//! `cargo bench --bench versus [-- PAIR... | earlier BINARY | flags | griffe | batch | lock | stress | shapes | outputs | users | partial | ty APP_FOLDER... | dependents APP_FOLDER... | growth]`
//!
//! `WHLDIFF_BINARY` names a binary to measure in place of the one that cargo builds.

mod application;
#[allow(dead_code, reason = "shared with the tests")]
#[path = "../../tests/support/corpus.rs"]
mod corpus;
mod floor;
mod growth;
mod lock;
mod measure;
mod partial;
#[path = "../../tests/support/ranges.rs"]
mod ranges;
mod shapes;
mod stress;
mod users;

use std::path::PathBuf;
use std::process::Command;

use measure::{Sample, race, whldiff};

const PAIRS: [&str; 8] =
    ["nomad", "spotinst", "scaleway", "django", "numpy", "botocore", "plotly", "pulumi-aws"];

fn main() {
    let arguments: Vec<String> =
        std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    match arguments.first().map(String::as_str) {
        Some("--probe") => measure::probe(&arguments[1..]),
        Some("--floor") => floor::run(&arguments[1..]),
        Some("earlier") => against_earlier(arguments.get(1).expect("name an earlier binary")),
        Some("batch") => batch(),
        Some("lock") => lock::run(),
        Some("stress") => stress::run(),
        Some("shapes") => shapes::run(&arguments[1..]),
        Some("outputs") => several_outputs(),
        Some("users") => users::run(),
        Some("partial") => partial::run(&arguments[1..]),
        Some("ty") => application::against_ty(&arguments[1..]),
        Some("dependents") => application::with_dependents(&arguments[1..]),
        Some("growth") => growth::run(),
        Some("flags") => with_flags(),
        Some("griffe") => against_griffe(),
        Some(_) => against_the_peer(&arguments),
        None => against_the_peer(&PAIRS.map(str::to_owned)),
    }
}

/// Both wheels unzipped at once to a RAM disk, then git. Cleaning up is not timed.
fn peer(wheels: &[PathBuf; 2]) -> Sample {
    const SCRIPT: &str = r#"cd "$3"; unzip -qo "$1" -d old & unzip -qo "$2" -d new; wait
        GIT_CONFIG_GLOBAL=/dev/null git diff --no-index -M old new"#;
    let folder = tempfile::tempdir_in("/dev/shm").expect("the peer needs a RAM disk at /dev/shm");
    let sample =
        measure::run(Command::new("sh").args(["-c", SCRIPT, "sh"]).args(wheels).arg(folder.path()));
    assert_eq!(sample.exit_code, 1, "the peer needs unzip and git");
    sample
}

fn floor(wheels: &[PathBuf; 2]) -> Sample {
    measure::run(Command::new(std::env::current_exe().unwrap()).arg("--floor").args(wheels))
}

fn rounds(id: &str) -> usize {
    match id {
        "torch" => 1,
        // A run of a few milliseconds needs more of them to settle.
        "nomad" | "spotinst" | "scaleway" => 21,
        _ => 5,
    }
}

fn against_the_peer(ids: &[String]) {
    println!("| Pair | Peer | whldiff | `--review` | Floor |\n|---|--:|--:|--:|--:|");
    let mut logarithms = [0.0; 3];
    for id in ids {
        let wheels = corpus::pair(id);
        let [peer, ours @ ..] = race(
            rounds(id),
            [
                &|| peer(&wheels),
                &|| whldiff(&wheels, &[]),
                &|| whldiff(&wheels, &["--review"]),
                &|| floor(&wheels),
            ],
        );
        print!("| {id} | {:.0} ms, {:.0} MB |", peer.seconds * 1e3, peer.megabytes);
        for (sample, sum) in ours.iter().zip(&mut logarithms) {
            assert_eq!(sample.exit_code, 0);
            let ratio = peer.seconds / sample.seconds;
            *sum += ratio.ln();
            print!(" {ratio:.1}×, {:.0} MB |", sample.megabytes);
        }
        println!();
    }
    println!(
        "| Geometric mean | |{}",
        logarithms.map(|sum| format!(" {:.1}× |", (sum / ids.len() as f64).exp())).concat()
    );
}

/// How many times as fast as another build this one is.
fn against_earlier(binary: &str) {
    println!("| Pair | Plain | `--review` |\n|---|--:|--:|");
    let mut logarithms = [0.0; 2];
    for id in PAIRS {
        let wheels = corpus::pair(id);
        print!("| {id} |");
        for (flags, sum) in [&[][..], &["--review"]].into_iter().zip(&mut logarithms) {
            let earlier = || measure::run(Command::new(binary).args(&wheels).args(flags));
            let [earlier, ours] = race(rounds(id), [&earlier, &|| whldiff(&wheels, flags)]);
            assert_eq!((earlier.exit_code, ours.exit_code), (0, 0));
            let ratio = earlier.seconds / ours.seconds;
            *sum += ratio.ln();
            print!(" {ratio:.2}× |");
        }
        println!();
    }
    let means = logarithms.map(|sum| format!(" {:.2}× |", (sum / PAIRS.len() as f64).exp()));
    println!("| Geometric mean |{}", means.concat());
}

/// A batch against its largest pair, and against a batch ten times as long.
fn batch() {
    let pairs = ["requests", "urllib3", "nomad", "dateutil", "spotinst"].map(corpus::pair);
    let lines = pairs
        .iter()
        .map(|[old, new]| format!("{}\t{}\n", old.display(), new.display()))
        .collect::<Vec<_>>();
    let file = tempfile::NamedTempFile::new().unwrap();
    for count in [1, 20, 200] {
        std::fs::write(&file, lines.iter().rev().cycle().take(count).cloned().collect::<String>())
            .unwrap();
        let [run] =
            race(1, [&|| whldiff(&["--batch".into(), file.path().into()], &["--format=csv"])]);
        println!("{count} pairs: {:.2} s, {:.0} MB", run.seconds, run.megabytes);
    }
}

/// What each kind of analysis costs, against the plain report.
fn with_flags() {
    println!("| Pair | Flag | Time | Times the plain report's | Memory |\n|---|---|--:|--:|--:|");
    for (id, flag) in [("scaleway", "--fold"), ("pulumi-aws", "--fold"), ("pulumi-aws", "--review")]
    {
        let wheels = corpus::pair(id);
        let [flagged, plain] = race(5, [&|| whldiff(&wheels, &[flag]), &|| whldiff(&wheels, &[])]);
        assert_eq!(flagged.exit_code, 0);
        let (time, ratio) = (flagged.seconds * 1e3, flagged.seconds / plain.seconds);
        println!("| {id} | `{flag}` | {time:.0} ms | {ratio:.1} | {:.0} MB |", flagged.megabytes);
    }
}

/// Three formats from one run, against the dearest of them alone.
fn several_outputs() {
    let wheels = corpus::pair("scaleway");
    let folder = tempfile::tempdir().unwrap();
    let write = |names: &[&str]| {
        let mut command = Command::new(measure::binary());
        command.args(&wheels);
        for name in names {
            command.arg("-o").arg(folder.path().join(name));
        }
        let sample = measure::run(&command);
        assert_eq!(sample.exit_code, 0);
        sample
    };
    let samples = race(
        11,
        [&|| write(&["a.json"]), &|| write(&["a.html"]), &|| write(&["a.md"]), &|| {
            write(&["a.json", "a.html", "a.md"])
        }],
    );
    let dearest = samples[..3].iter().map(|sample| sample.seconds).fold(0.0, f64::max);
    println!("| Output | Time | Times the dearest alone | Memory |\n|---|--:|--:|--:|");
    for (output, sample) in ["JSON", "HTML", "Markdown", "All three"].into_iter().zip(samples) {
        let (time, ratio) = (sample.seconds * 1e3, sample.seconds / dearest);
        println!("| {output} | {time:.0} ms | {ratio:.2} | {:.0} MB |", sample.megabytes);
    }
}

/// The API diff alone. griffe is given the wheels already unpacked.
fn against_griffe() {
    const SCRIPT: &str = "import sys, griffe
old, new = (griffe.load('django', search_paths=[path], allow_inspection=False, try_relative_path=False) for path in sys.argv[1:])
print(len(list(griffe.find_breaking_changes(old, new))))";
    let wheels = corpus::pair("django");
    let folders = wheels.each_ref().map(|wheel| {
        let folder = tempfile::tempdir().unwrap();
        zip::ZipArchive::new(std::fs::File::open(wheel).unwrap())
            .unwrap()
            .extract(&folder)
            .unwrap();
        folder
    });
    let griffe = || {
        measure::run(
            Command::new(corpus::python())
                .args(["-c", SCRIPT])
                .args(folders.each_ref().map(|folder| folder.path())),
        )
    };
    let [ours, griffe] = race(1, [&|| whldiff(&wheels, &["--sections=api"]), &griffe]);
    assert_eq!((ours.exit_code, griffe.exit_code), (0, 0), "run tests/run, which installs griffe");
    let (ms, ratio) = (ours.seconds * 1e3, griffe.seconds / ours.seconds);
    println!(
        "django's API: whldiff {ms:.0} ms, griffe {:.1} s, {ratio:.0} times as fast",
        griffe.seconds
    );
}
