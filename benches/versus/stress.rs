//! Wheels built to be slow, and a real pair at ten times its size.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use crate::corpus;
use crate::measure::{race, whldiff};

type Zip = ZipWriter<io::BufWriter<File>>;

pub fn run() {
    let folder = tempfile::tempdir().unwrap();
    let build = |name: &str, fill: &dyn Fn(&mut Zip, usize)| {
        [0, 1].map(|side| wheel(folder.path(), name, side, fill))
    };
    let django = corpus::pair("django");
    let cases = [
        (
            "A binary member of 1 GiB",
            build("zeros", &|zip, side| add(zip, "a", io::repeat(0).take((side as u64) << 30))),
        ),
        (
            "A text member of 1 GiB",
            build("letters", &|zip, side| {
                add(zip, "a", io::repeat(b'a').take((side as u64) << 30))
            }),
        ),
        (
            "1,000,000 random two-letter lines",
            build("million", &|zip, side| add(zip, "a", &*random_lines(1_000_000, side))),
        ),
        (
            "200,000 of them, diffed exactly",
            build("exact", &|zip, side| add(zip, "a", &*random_lines(200_000, side))),
        ),
        (
            "5,000 × 5,000 rename candidates",
            build("renames", &|zip, side| candidates(zip, side, 5000)),
        ),
        ("1,000 × 1,000, all scored", build("scored", &|zip, side| candidates(zip, side, 1000))),
        ("django", build("once", &|zip, side| copies(zip, &django[side], 1))),
        ("django ten times over", build("tenfold", &|zip, side| copies(zip, &django[side], 10))),
    ];
    println!("| Case | Text | JSON | Memory | Exit code |\n|---|--:|--:|--:|--:|");
    for (case, wheels) in cases {
        let [text, json] =
            race(3, [&|| whldiff(&wheels, &[]), &|| whldiff(&wheels, &["--format=json"])]);
        let megabytes = text.megabytes.max(json.megabytes);
        println!(
            "| {case} | {:.2} s | {:.2} s | {megabytes:.0} MB | {} |",
            text.seconds, json.seconds, text.exit_code
        );
    }
}

fn wheel(folder: &Path, name: &str, side: usize, fill: &dyn Fn(&mut Zip, usize)) -> PathBuf {
    let path = folder.join(format!("{name}-{side}.whl"));
    let mut zip = ZipWriter::new(io::BufWriter::new(File::create(&path).unwrap()));
    fill(&mut zip, side);
    add(&mut zip, "demo-1.dist-info/METADATA", &b"Name: demo\nVersion: 1\n"[..]);
    add(&mut zip, "demo-1.dist-info/WHEEL", &b"Tag: py3-none-any\n"[..]);
    zip.finish().unwrap();
    path
}

fn add(zip: &mut Zip, name: &str, mut content: impl Read) {
    zip.start_file(name, SimpleFileOptions::DEFAULT).unwrap();
    io::copy(&mut content, zip).unwrap();
}

fn random_lines(count: usize, seed: usize) -> Vec<u8> {
    let mut random = fastrand::Rng::with_seed(seed as u64);
    (0..count).flat_map(|_| [random.u8(b'a'..=b'z'), random.u8(b'a'..=b'z'), b'\n']).collect()
}

fn candidates(zip: &mut Zip, side: usize, count: usize) {
    for number in side * count..(side + 1) * count {
        add(zip, &format!("{number}.py"), &*random_lines(300, number));
    }
}

fn copies(zip: &mut Zip, source: &Path, count: usize) {
    let mut source = ZipArchive::new(File::open(source).unwrap()).unwrap();
    for copy in 0..count {
        for index in 0..source.len() {
            let member = source.by_index_raw(index).unwrap();
            let name = format!("{copy}/{}", member.name().unwrap());
            zip.raw_copy_file_rename(member, name).unwrap();
        }
    }
}
