//! Wall time and peak memory of a command.

use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Instant;

use wait4::Wait4;

#[derive(Clone, Copy)]
pub struct Sample {
    pub seconds: f64,
    pub megabytes: f64,
    pub exit_code: i32,
}

/// The whldiff that is measured.
pub fn binary() -> PathBuf {
    match std::env::var_os("WHLDIFF_BINARY") {
        Some(path) => path.into(),
        None => env!("CARGO_BIN_EXE_whldiff").into(),
    }
}

pub fn whldiff(wheels: &[PathBuf; 2], flags: &[&str]) -> Sample {
    run(Command::new(binary()).args(wheels).args(flags))
}

/// On Linux a child starts with its parent's peak memory, so a fresh copy of this program, which
/// has held nothing yet, does the measuring.
pub fn run(command: &Command) -> Sample {
    let mut probe = Command::new(std::env::current_exe().unwrap());
    probe.arg("--probe").arg(command.get_program()).args(command.get_args());
    let output = String::from_utf8(probe.output().unwrap().stdout).unwrap();
    let fields: Vec<f64> = output.split_whitespace().map(|field| field.parse().unwrap()).collect();
    Sample { seconds: fields[0], megabytes: fields[1], exit_code: fields[2] as i32 }
}

pub fn probe(command: &[String]) {
    let start = Instant::now();
    let child = Command::new(&command[0])
        .args(&command[1..])
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let usage = child.wait4().unwrap();
    let exit_code = usage.status.code().unwrap_or(-1);
    println!("{} {} {exit_code}", start.elapsed().as_secs_f64(), usage.rusage.maxrss as f64 / 1e6);
}

/// The median time and the highest memory of each contestant. They take turns, so that a busy
/// moment slows all alike, and the first round only warms the page cache.
pub fn race<const N: usize>(rounds: usize, contestants: [&dyn Fn() -> Sample; N]) -> [Sample; N] {
    let rounds: Vec<[Sample; N]> = (0..=rounds).map(|_| contestants.map(|run| run())).collect();
    std::array::from_fn(|index| {
        let mut samples: Vec<Sample> = rounds[1..].iter().map(|round| round[index]).collect();
        samples.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
        let megabytes = samples.iter().map(|sample| sample.megabytes).fold(0.0, f64::max);
        Sample { megabytes, ..samples[samples.len() / 2] }
    })
}
