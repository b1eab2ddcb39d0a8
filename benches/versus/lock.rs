//! A lock's update against its largest pair alone, from a server on loopback that plays a slow index.

use std::collections::HashMap;
use std::io::{self, BufRead, BufReader, Cursor, Write};
use std::net::{TcpListener, TcpStream};
use std::ops::Range;
use std::process::Command;
use std::sync::Arc;
use std::time::{Duration, Instant};

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use crate::measure::{self, race};

const PACKAGES: usize = 30;
const LATENCY: Duration = Duration::from_millis(200);
/// Of each connection.
const BYTES_PER_SECOND: f64 = 1e6;
const PACKET: usize = 16 << 10;

/// Each path's content.
type Site = HashMap<String, Vec<u8>>;

pub fn run() {
    let index = serve(site());
    let update = |packages: Range<usize>| {
        let folder = tempfile::tempdir().unwrap();
        let locks = [1, 2].map(|version| {
            let lines: String =
                packages.clone().map(|at| format!("p{at:02}=={version}\n")).collect();
            let path = folder.path().join(format!("{version}.txt"));
            std::fs::write(&path, lines).unwrap();
            path
        });
        let mut command = Command::new(measure::binary());
        command.arg("--lock").args(locks).args(["--no-config", "--index-url", &index]);
        let sample = measure::run(command.arg("--cache-dir").arg(folder.path().join("cache")));
        assert_eq!(sample.exit_code, 0);
        sample
    };
    let [all, largest] = race(1, [&|| update(0..PACKAGES), &|| update(PACKAGES - 1..PACKAGES)]);
    println!("The largest package: {:.2} s, {:.0} MB", largest.seconds, largest.megabytes);
    println!("All {PACKAGES}: {:.2} s, {:.0} MB", all.seconds, all.megabytes);
    println!("That is {:.2} times as long", all.seconds / largest.seconds);
}

/// Wheels grow from 67 kB to 2 MB, so that the largest has the last turn.
fn site() -> Site {
    let mut site = Site::new();
    for at in 0..PACKAGES {
        let name = format!("p{at:02}");
        let mut page = String::new();
        for version in [1, 2] {
            let filename = format!("{name}-{version}-py3-none-any.whl");
            page += &format!("<a href=\"/{filename}\">{filename}</a>\n");
            let size = 2_000_000 * (at + 1) / PACKAGES;
            site.insert(format!("/{filename}"), wheel(&name, version, size));
        }
        site.insert(format!("/simple/{name}/"), page.into_bytes());
    }
    site
}

fn wheel(name: &str, version: u8, size: usize) -> Vec<u8> {
    let info = format!("{name}-{version}.dist-info");
    let members = [
        (format!("{name}/__init__.py"), format!("VERSION = {version}\n").into_bytes()),
        (format!("{name}/data.bin"), vec![0; size]),
        (format!("{info}/METADATA"), format!("Name: {name}\nVersion: {version}\n").into_bytes()),
        (format!("{info}/WHEEL"), b"Tag: py3-none-any\n".to_vec()),
    ];
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (path, content) in members {
        let stored = SimpleFileOptions::DEFAULT.compression_method(CompressionMethod::Stored);
        zip.start_file(path, stored).unwrap();
        zip.write_all(&content).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// Gives the index's URL.
fn serve(site: Site) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}/simple", listener.local_addr().unwrap());
    let site = Arc::new(site);
    std::thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            let site = site.clone();
            std::thread::spawn(move || answer(&stream, &site));
        }
    });
    url
}

fn answer(mut stream: &TcpStream, site: &Site) -> io::Result<()> {
    stream.set_nodelay(true)?;
    let mut lines = BufReader::new(stream).lines().map_while(Result::ok);
    loop {
        let head = Vec::from_iter(lines.by_ref().take_while(|line| !line.is_empty()));
        let Some(path) = head.first().and_then(|line| line.split(' ').nth(1)) else {
            return Ok(());
        };
        std::thread::sleep(LATENCY);
        let (status, body) = site.get(path).map_or((404, &[][..]), |body| (200, body));
        let kind = if path.ends_with('/') { "text/html" } else { "application/zip" };
        let length = body.len();
        let head = format!(
            "HTTP/1.1 {status} X\r\nContent-Type: {kind}\r\nContent-Length: {length}\r\n\r\n"
        );
        stream.write_all(head.as_bytes())?;
        let mut due = Instant::now();
        for packet in body.chunks(PACKET) {
            due += Duration::from_secs_f64(packet.len() as f64 / BYTES_PER_SECOND);
            std::thread::sleep(due.saturating_duration_since(Instant::now()));
            stream.write_all(packet)?;
        }
    }
}
