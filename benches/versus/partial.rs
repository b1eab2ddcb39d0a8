//! `--partial` against a whole download, from a server on loopback that plays a distant one.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::net::{TcpListener, TcpStream};
use std::path::PathBuf;
use std::process::Command;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use crate::ranges::{asked_range, content_range};
use crate::{corpus, measure};

const LATENCY: Duration = Duration::from_millis(50);
const BYTES_PER_SECOND: f64 = 100e6 / 8.0;
const PACKET: usize = 64 << 10;
/// A sender that wakes this late has lost nothing, or else each sleep would slow the line.
const CATCH_UP: Duration = Duration::from_millis(10);

/// The one line that all connections share.
struct Line {
    free_at: Instant,
    bytes: usize,
    requests: usize,
}

/// The arguments can name another pair, and then flags in place of `--numstat`.
pub fn run(arguments: &[String]) {
    let wheels = corpus::pair(arguments.first().map_or("torch", String::as_str));
    let size: u64 = wheels.iter().map(|wheel| wheel.metadata().unwrap().len()).sum();
    let numstat = ["--numstat".to_owned()];
    let flags = arguments.get(1..).filter(|flags| !flags.is_empty()).unwrap_or(&numstat);

    println!("| Download | Bytes | Of both wheels | Requests | Time |\n|---|--:|--:|--:|--:|");
    let [partial, whole] =
        [("`--partial`", Some("--partial")), ("Whole", None)].map(|(name, flag)| {
            let (urls, line) = serve(&wheels);
            let cache = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
            let mut command = Command::new(measure::binary());
            command.args(urls).args(flags).args(flag).arg("--no-index");
            let sample = measure::run(command.arg("--cache-dir").arg(cache.path()));
            assert_eq!(sample.exit_code, 0);
            let Line { bytes, requests, .. } = *line.lock().unwrap();
            let (share, seconds) = (100.0 * bytes as f64 / size as f64, sample.seconds);
            println!("| {name} | {bytes} | {share:.2}% | {requests} | {seconds:.2} s |");
            seconds
        });
    println!("`--partial` is {:.1} times as fast", whole / partial);
}

fn serve(wheels: &[PathBuf; 2]) -> ([String; 2], Arc<Mutex<Line>>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    let urls = [0, 1].map(|side| {
        format!("http://{address}/{side}/{}", wheels[side].file_name().unwrap().display())
    });
    let line = Arc::new(Mutex::new(Line { free_at: Instant::now(), bytes: 0, requests: 0 }));
    let shared = (wheels.clone(), line.clone());
    std::thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            let (wheels, line) = shared.clone();
            std::thread::spawn(move || answer(&stream, &wheels, &line));
        }
    });
    (urls, line)
}

/// It sends no ETag, which costs `--partial` the most.
fn answer(mut stream: &TcpStream, wheels: &[PathBuf; 2], line: &Mutex<Line>) -> io::Result<()> {
    stream.set_nodelay(true)?;
    let mut lines = BufReader::new(stream).lines().map_while(Result::ok);
    loop {
        let head = Vec::from_iter(lines.by_ref().take_while(|line| !line.is_empty())).join("\n");
        if head.is_empty() {
            return Ok(());
        }
        line.lock().unwrap().requests += 1;
        std::thread::sleep(LATENCY);

        let mut file = File::open(&wheels[usize::from(head.starts_with("GET /1/"))])?;
        let length = file.metadata()?.len() as usize;
        let (status, range) = match asked_range(&head) {
            Some(range) => {
                (format!("206 X\r\nContent-Range: {}", content_range(&range, length)), range)
            }
            None => ("200 X".to_owned(), 0..length),
        };
        let head = format!("HTTP/1.1 {status}\r\nContent-Length: {}\r\n\r\n", range.len());
        stream.write_all(head.as_bytes())?;
        file.seek(SeekFrom::Start(range.start as u64))?;
        let mut buffer = vec![0; PACKET];
        for start in range.clone().step_by(PACKET) {
            let packet = &mut buffer[..PACKET.min(range.end - start)];
            file.read_exact(packet)?;
            wait_for_turn(line, packet.len());
            stream.write_all(packet)?;
        }
    }
}

fn wait_for_turn(line: &Mutex<Line>, bytes: usize) {
    let mut line = line.lock().unwrap();
    let start = line.free_at.max(Instant::now() - CATCH_UP);
    line.free_at = start + Duration::from_secs_f64(bytes as f64 / BYTES_PER_SECOND);
    line.bytes += bytes;
    let pause = line.free_at.saturating_duration_since(Instant::now());
    drop(line);
    std::thread::sleep(pause);
}
