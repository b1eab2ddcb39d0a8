//! For each rule, harmless planted cases and near misses. Nothing here is ever run.

use serde_json::Value;

use crate::support::builder::{WheelBuilder, record_row};
use crate::support::corpus::{self, sha256_hex};
use crate::support::raw_zip::{RawMember, wheel};
use crate::support::run::{Scene, json, on_bytes, on_paths};

const NAMESPACE_PTH: &str = "import sys, types, os;p = os.path.join(sys._getframe(1).f_locals['sitedir'], *('a', 'b'));m = m or sys.modules.setdefault('a.b', types.ModuleType('a.b'));(p not in mp) and mp.append(p)";

fn clean() -> WheelBuilder {
    WheelBuilder::demo().with_record().file("demo/__init__.py", "")
}

fn rules(old: &WheelBuilder, new: &WheelBuilder) -> String {
    let report = json(old, new, &["--sections=findings"]);
    report["findings"]
        .as_array()
        .unwrap()
        .iter()
        .map(|finding| finding["rule"].as_str().unwrap())
        .collect::<Vec<_>>()
        .join(" ")
}

#[track_caller]
fn check(rule: &str, planted: &[WheelBuilder], near_misses: &[WheelBuilder]) {
    for (index, wheel) in planted.iter().enumerate() {
        assert_eq!(rules(&clean(), wheel), rule, "planted case {index}");
        assert_eq!(
            rules(wheel, &wheel.with_version("2.0")),
            "",
            "planted case {index}, already there"
        );
    }
    for (index, wheel) in near_misses.iter().enumerate() {
        assert_eq!(rules(&clean(), wheel), "", "near miss {index}");
    }
}

fn with(name: &str, content: impl AsRef<[u8]>) -> WheelBuilder {
    clean().file(name, content)
}

fn code(source: &str) -> WheelBuilder {
    with("demo/a.py", source)
}

#[test]
fn startup_hooks() {
    let planted = [
        with("x.pth", "import this"),
        with("x.pth", "#\rimport\tthis"),
        with("demo-1.data/purelib/sitecustomize.py", ""),
        with("x-nspkg.pth", format!("{NAMESPACE_PTH};print(1)")),
    ];
    check(
        "startup-hook",
        &planted,
        &[
            with("x.pth", "src\n# import this"),
            with("demo/model.pth", "import this"),
            with("x-nspkg.pth", NAMESPACE_PTH),
            with("demo/sitecustomize.py", ""),
            with("sitecustomize.txt", ""),
        ],
    );
    assert_eq!(rules(&with("x.pth", "import a"), &with("x.pth", "import b")), "startup-hook");
}

#[test]
fn record() {
    let listing = |row: &str| {
        let wheel = with("demo/a,b", "x").file("{info}/METADATA", "").file("{info}/WHEEL", "");
        let rows = ["demo/__init__.py", "demo-1.0.dist-info/METADATA", "demo-1.0.dist-info/WHEEL"]
            .map(|name| record_row(name, b""));
        wheel.file("{info}/RECORD", rows.concat() + row)
    };
    let good = listing(&record_row("demo/a,b", b"x"));
    for bad in [listing(""), listing(&record_row("demo/a,b", b"y")), WheelBuilder::demo()] {
        assert_eq!(
            (rules(&good, &bad), rules(&bad, &bad)),
            ("record-mismatch".into(), String::new())
        );
    }
    let hex = listing(&format!("\"demo/a,b\",sha256={},1\r\n", sha256_hex(b"x")));
    check("", &[], &[hex, good.file("{info}/RECORD.jws", "")]);
}

#[test]
fn hidden_code() {
    let planted = [
        "import base64\nexec(base64.b64decode('cGFzcw=='))",
        "from base64 import b64decode as d\ndef f(x):\n y = d(x).decode()\n eval(compile(y, '', 'eval'))",
        "import base64\ndef run():\n exec(load())\ndef load():\n return base64.b64decode('')",
        "import zlib\ntry:\n s.c = zlib.decompress(b'')\nexcept E:\n s.c = ''\nexec(s.c)",
        "e = exec\ne(__import__('zlib').decompress(b''))",
    ];
    let fetched = "import urllib.request as r\ndef get(u):\n return r.urlopen(u).read()\ndef f(u):\n exec(get(u))";
    assert_eq!(rules(&clean(), &code(fetched)), "exec-hidden-code new-network");
    let computed = [
        "def f(x):\n exec(x.decode())",
        "x = bytes.fromhex('')\ndef f(x):\n eval(x, {'k': bytes.fromhex('')})",
    ];
    check("new-dynamic-code", &computed.map(code), &[]);
    let ordinary = [
        "import base64\nx = base64.b64decode('')\nexec('pass')",
        "import base64\nmodel.eval(base64.b64decode(''))",
    ];
    check("exec-hidden-code", &planted.map(code), &ordinary.map(code));
    let running =
        |name: &str, text: &str| code(&format!("{name} = '{text}'\nexec(bytes.fromhex({name}))"));
    assert_eq!(
        [running("b", "20"), running("a", "23")].map(|new| rules(&running("a", "20"), &new)),
        ["", "exec-hidden-code"]
    );
}

#[test]
fn import_time_calls() {
    let planted = [
        "import subprocess as sp\nsp.run(['true'])",
        "from os import *\nclass A:\n x = system('true')",
        "import requests\ndef f():\n requests.get('')\nf()",
        "import os\nclass A:\n def __init__(s):\n  os.system('true')\nA()",
        "import socket\ns = socket.socket()\ns.connect(None)",
    ];
    let later = [
        "import os\ndef f():\n os.system('true')",
        "import os\nif __name__ == '__main__':\n os.system('true')",
        "import os\nf = lambda: os.system('')",
    ];
    check("new-process", &later.map(code), &[]);
    let ordinary = ["from .x import subprocess\nsubprocess.run()"];
    check("import-time-call", &planted.map(code), &ordinary.map(code));
    assert_eq!(
        rules(
            &code(planted[0]),
            &with("demo/moved.py", "import subprocess\n\nsubprocess.run([\"true\"])")
        ),
        ""
    );
}

#[test]
fn names_and_contents() {
    let elf = b"\x7fELF\0";
    check("path-escape", &[with("../x", "")], &[with("demo/a..b", "")]);
    check(
        "native-in-pure-wheel",
        &[with("demo/logo.png", elf)],
        &[with("demo/a.so", "text"), with("demo/a.so", elf).with_tag("py3-none-win32")],
    );
    check(
        "bytecode-without-source",
        &[with("demo/a.pyc", "")],
        &[with("demo/__pycache__/__init__.cpython-312.pyc", "")],
    );
    check(
        "bidi-control",
        &[code("x = '\u{202e}'")],
        &[code("x = 'שלום'"), with("demo/a.po", "\u{202e}")],
    );
    check(
        "stdlib-shadow",
        &[with("json/__init__.py", ""), with("os.py", "")],
        &[with("demo/json.py", "")],
    );

    let base64: String = ('A'..='Z').chain('0'..='9').cycle().take(2000).collect();
    check(
        "encoded-literal",
        &[code(&format!("x = b'{base64}'"))],
        &[code(&format!("x = '{}'", "Some plain words, 1234567890. ".repeat(99)))],
    );
    let opening = ["-----BEGIN RSA PRIVATE", "KEY-----"].join(" ");
    check(
        "private-key",
        &[with("demo/k", format!("{opening}\n{}\n", &base64[..64]))],
        &[code(&format!("START = '{opening}'"))],
    );
}

#[test]
fn declarations() {
    let requiring =
        |requirement: &str| clean().with_headers(&format!("Requires-Dist: {requirement}\n"));
    let scripts =
        |group: &str| with("{info}/entry_points.txt", format!("[{group}]\nrun = demo:main\n"));
    check(
        "url-dependency",
        &[requiring("a @ https://x.invalid/a ; extra == 'x'")],
        &[requiring("a; extra == 'x'")],
    );
    check("new-dependency", &[requiring("a")], &[requiring("a; extra == 'x'")]);
    check(
        "new-script",
        &[scripts("console_scripts"), clean().executable("demo-1.data/scripts/run", "")],
        &[scripts("pytest11")],
    );
    check("exec-bit", &[clean().executable("demo/run.sh", "")], &[with("demo/run.sh", "")]);
}

#[test]
fn duplicates() {
    let twice =
        |name, second| wheel(&[RawMember::stored("a.py", "1"), RawMember::stored(name, second)]);
    let trips = |new| {
        on_bytes(wheel(&[]), new, &["-q", "--fail-on=findings"])
            .contains("failed findings: duplicate-member:")
    };
    assert_eq!(
        [twice("a.py", "2"), twice("./a.py", "2"), twice("a.py", "1")].map(trips),
        [true, true, false]
    );
}

#[test]
fn the_gate_has_levels_and_obeys_allow() {
    let scene = Scene::new(&clean(), &with("os.py", ""));
    let code = |flags: &[&str]| scene.run(&[&["-q"], flags].concat()).code;
    assert_eq!(
        [
            code(&["--fail-on=findings"]),
            code(&["--fail-on=findings=medium"]),
            code(&["--fail-on=findings=low", "--allow=stdlib-shadow:os"])
        ],
        [0, 1, 0]
    );
}

#[test]
#[ignore = "downloads wheels"]
fn ordinary_releases_are_quiet() {
    let medium_findings = |id| {
        let report = on_paths(&corpus::pair(id), &["--format=json", "--sections=findings"]).json();
        let with = |severity: &str| {
            report["findings"]
                .as_array()
                .unwrap()
                .iter()
                .filter(|finding| finding["severity"] == severity)
                .collect::<Vec<&Value>>()
        };
        assert_eq!(with("high"), [&Value::Null; 0], "{id}");
        with("medium").len()
    };
    let mut counts: Vec<usize> = corpus::ids().map(medium_findings).collect();
    counts.sort_unstable();
    assert!(counts[counts.len() / 2] <= 1);
}
