//! Small wheels that invite work in the square of their size, each at one size and at ten times that.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::measure::{self, race};

/// Each member's path and text.
type Members = Vec<(String, String)>;

struct Shape {
    name: &'static str,
    size: usize,
    flag: &'static str,
    /// Takes a size, and 0 for the old wheel or 1 for the new.
    members: fn(usize, usize) -> Members,
}

const fn reviewed(name: &'static str, size: usize, members: fn(usize, usize) -> Members) -> Shape {
    Shape { name, size, flag: "--review", members }
}

const SHAPES: [Shape; 11] = [
    reviewed("star_hub", 100, star_hub),
    reviewed("wide_classes", 100, wide_classes),
    reviewed("decoding_functions", 1000, decoding_functions),
    reviewed("test_folders", 1000, test_folders),
    reviewed("overloads", 1000, overloads),
    reviewed("long_literal_type", 10_000, long_literal_type),
    reviewed("chained_rewrites", 500, chained_rewrites),
    reviewed("call_chain", 50, call_chain),
    reviewed("alias_chain", 30, alias_chain),
    reviewed("nested_classes", 190, nested_classes),
    Shape { name: "deep_path", size: 900, flag: "--format=html", members: deep_path },
];

/// Measures the named shapes, or all of them if none is named.
pub fn run(names: &[String]) {
    for name in names {
        assert!(SHAPES.iter().any(|shape| shape.name == name), "there is no shape {name}");
    }
    println!("| Shape | Size | Time | At ten times | Ratio | Memory | Exit code | Limit named |");
    println!("|---|--:|--:|--:|--:|--:|--:|---|");
    for shape in &SHAPES {
        if names.is_empty() || names.iter().any(|name| name == shape.name) {
            print_row(shape);
        }
    }
}

fn print_row(shape: &Shape) {
    let folders = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let small = [0, 1].map(|side| wheel(folders[0].path(), shape, shape.size, side));
    let large = [0, 1].map(|side| wheel(folders[1].path(), shape, 10 * shape.size, side));
    let time = |wheels| measure::run(capped(wheels).arg(shape.flag));
    let [once, tenfold] = race(3, [&|| time(&small), &|| time(&large)]);
    assert_eq!(once.exit_code, 0, "{} fails even at its smaller size", shape.name);
    let (exit, limits) = match tenfold.exit_code {
        -1 => ("killed".to_owned(), String::new()),
        code => (code.to_string(), limits_named(&large)),
    };
    println!(
        "| `{}` | {} | {:.0} ms | {:.0} ms | {:.1} | {:.0} MB | {exit} | {limits} |",
        shape.name,
        shape.size,
        once.seconds * 1e3,
        tenfold.seconds * 1e3,
        tenfold.seconds / once.seconds,
        tenfold.megabytes,
    );
}

/// whldiff with 4 GiB of address space, and a minute of CPU time so that the benchmark ends.
fn capped(wheels: &[PathBuf; 2]) -> Command {
    const SCRIPT: &str = r#"ulimit -v 4194304 && ulimit -t 60 && exec "$@""#;
    let mut command = Command::new("sh");
    command.args(["-c", SCRIPT, "sh"]).arg(measure::binary()).args(wheels);
    command
}

/// Each kind of problem that the report states, with the end of its first message.
fn limits_named(wheels: &[PathBuf; 2]) -> String {
    const SHOWN_BYTES: usize = 100;
    let output = capped(wheels).args(["--review", "--format=json"]).output().unwrap();
    let Ok(report) = serde_json::from_slice::<Value>(&output.stdout) else {
        return "no report".to_owned();
    };
    let mut codes = BTreeSet::new();
    let mut named = Vec::new();
    for problems in [&report["warnings"], &report["api"]["unknown"]] {
        for problem in problems.as_array().into_iter().flatten() {
            let [code, message] = ["code", "message"].map(|key| problem[key].as_str().unwrap());
            if codes.insert(code) {
                let start = message.ceil_char_boundary(message.len().saturating_sub(SHOWN_BYTES));
                let cut = if start > 0 { "…" } else { "" };
                named.push(format!("`{code}`: {cut}{}", &message[start..]));
            }
        }
    }
    named.join("; ")
}

fn wheel(folder: &Path, shape: &Shape, size: usize, side: usize) -> PathBuf {
    let mut members = (shape.members)(size, side);
    let metadata = format!("Metadata-Version: 2.1\nName: p\nVersion: 1.{side}\n");
    members.push((format!("p-1.{side}.dist-info/METADATA"), metadata));
    members.push((format!("p-1.{side}.dist-info/WHEEL"), "Tag: py3-none-any\n".to_owned()));
    let path = folder.join(format!("p-1.{side}-py3-none-any.whl"));
    let mut zip = ZipWriter::new(BufWriter::new(File::create(&path).unwrap()));
    for (name, text) in members {
        zip.start_file(name, SimpleFileOptions::DEFAULT).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().flush().unwrap();
    path
}

fn each(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(line).collect()
}

fn one_module(source: String) -> Members {
    vec![("p/__init__.py".to_owned(), source)]
}

fn star_hub(size: usize, side: usize) -> Members {
    let mut members = one_module(format!("v = {side}\n"));
    members.push(("p/core.py".to_owned(), each(size, |i| format!("def f{i}(a): pass\n"))));
    for i in 0..size {
        members.push((format!("p/s{i}/__init__.py"), "from p.core import *\n".to_owned()));
    }
    members
}

fn wide_classes(size: usize, side: usize) -> Members {
    let added = ", b=1".repeat(side);
    let methods = each(size, |i| format!(" def m{i}(s, a{added}): pass\n"));
    let subclasses = each(size, |i| format!("class C{i}(B): pass\n"));
    one_module(format!("class B:\n{methods}{subclasses}"))
}

fn decoding_functions(size: usize, side: usize) -> Members {
    let functions = each(size, |i| format!("def icon{i}(): return base64.b64decode('aGk{i}')\n"));
    one_module(format!("import base64\nv = {side}\n{functions}"))
}

fn test_folders(size: usize, side: usize) -> Members {
    let tests = (0..size).map(|i| (format!("p/d{i}/test/test_a.py"), "x = 1\n".to_owned()));
    let modules = (0..size).map(|i| (format!("p/d{i}/m.py"), format!("x = {side}\n")));
    tests.chain(modules).collect()
}

fn overloads(size: usize, side: usize) -> Members {
    let overload = |i| format!("@overload\ndef f(a: Literal['s{i}'], b{i}=1) -> T{i}: ...\n");
    one_module(format!("from typing import overload\n{}", each(size + side, overload)))
}

fn long_literal_type(size: usize, side: usize) -> Members {
    let values = each(size + side, |i| format!("'v{i}', "));
    one_module(format!("def f(a: Literal[{values}]): pass\n"))
}

/// Each edit recurs just often enough to fold, and half of its lines also hold the next edit.
fn chained_rewrites(size: usize, side: usize) -> Members {
    let prefix = ['o', 'n'][side];
    let line = |i| format!("x{i} = call({prefix}{}x, y, z, {prefix}{}x, q)\n", i / 5, i / 5 + 1);
    vec![("p/a.txt".to_owned(), each(5 * size, line))]
}

fn call_chain(size: usize, side: usize) -> Members {
    let calls = format!(".b({side})").repeat(size);
    one_module(format!("from os import *\n{}", each(50, |i| format!("s{i} = a{calls}\n"))))
}

fn alias_chain(size: usize, side: usize) -> Members {
    let aliases = each(size, |i| format!("a{} = a{i}.x\n", i + 1));
    one_module(format!("v = {side}\nimport os as a0\n{aliases}"))
}

fn nested_classes(size: usize, side: usize) -> Members {
    let classes = each(size, |depth| " ".repeat(depth) + "class A:\n");
    one_module(format!("{classes}{}x = {side}\n", " ".repeat(size)))
}

fn deep_path(size: usize, side: usize) -> Members {
    vec![(format!("p/{}m.py", "a/".repeat(size)), format!("x = {side}\n"))]
}
