//! A made-up application, and one with ten times its updates and ten times its files.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::application::update;
use crate::measure::race;

const UPDATES: usize = 20;
const FILES: usize = 500;
/// Of each package, and of each of the user's files.
const FUNCTIONS: usize = 40;

pub fn run() {
    let folders = [1, 10].map(|scale| {
        let folder = tempfile::tempdir().unwrap();
        write_application(folder.path(), UPDATES * scale, FILES * scale);
        folder
    });
    let [small, large] = folders.each_ref().map(|folder| || update(folder.path(), &[]));
    let [small, large] = race(3, [&small, &large]);
    println!("| Updates | Files | Time | Memory |\n|--:|--:|--:|--:|");
    for (scale, sample) in [(1, small), (10, large)] {
        let (updates, files) = (UPDATES * scale, FILES * scale);
        println!("| {updates} | {files} | {:.2} s | {:.0} MB |", sample.seconds, sample.megabytes);
    }
    println!("That is {:.1} times as long", large.seconds / small.seconds);
}

/// Each file uses two packages and a module that all share. Each package loses its first function.
fn write_application(folder: &Path, updates: usize, files: usize) {
    let source = folder.join("src/app");
    fs::create_dir_all(&source).unwrap();
    fs::create_dir(folder.join("wheels")).unwrap();
    for (lock, version) in [("old.txt", 1), ("new.txt", 2)] {
        let pins: String = (0..updates).map(|at| format!("p{at}=={version}\n")).collect();
        fs::write(folder.join(lock), pins).unwrap();
        (0..updates).for_each(|at| write_wheel(&folder.join("wheels"), &format!("p{at}"), version));
    }
    fs::write(source.join("__init__.py"), "").unwrap();
    fs::write(source.join("shared.py"), "def clean(text):\n    return text.strip()\n").unwrap();
    for at in 0..files {
        let [one, other] = [at, at * 7 + 1].map(|it| format!("p{}", it % updates));
        let mut text = format!("import {one}, {other}\nfrom app.shared import clean\n");
        for number in 0..FUNCTIONS {
            let call = format!("{one}.f{number}(clean(text), {other}.f1(text))");
            text += &format!("\ndef handle_{number}(text):\n    return {call}\n");
        }
        fs::write(source.join(format!("m{at}.py")), text).unwrap();
    }
}

fn write_wheel(folder: &Path, name: &str, version: usize) {
    let function = |number| format!("def f{number}(value, other=None):\n    return value\n");
    let info = format!("{name}-{version}.dist-info");
    let path = folder.join(format!("{name}-{version}-py3-none-any.whl"));
    let mut zip = ZipWriter::new(File::create(path).unwrap());
    for (member, text) in [
        (format!("{name}/__init__.py"), (version - 1..FUNCTIONS).map(function).collect()),
        (format!("{info}/METADATA"), format!("Name: {name}\nVersion: {version}\n")),
        (format!("{info}/WHEEL"), "Tag: py3-none-any\n".to_owned()),
    ] {
        zip.start_file(member, SimpleFileOptions::DEFAULT).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap();
}
