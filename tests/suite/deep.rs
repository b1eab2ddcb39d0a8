use std::collections::BTreeSet;
use std::io::Write;
use std::process::Command;

use insta::assert_snapshot;

use crate::support::builder::WheelBuilder;
use crate::support::corpus;
use crate::support::git::unpack;
use crate::support::run::{Outcome, json, on_paths, whldiff};

fn gzip(content: impl AsRef<[u8]>, time: u32) -> Vec<u8> {
    let mut encoder =
        flate2::GzBuilder::new().mtime(time).write(Vec::new(), flate2::Compression::fast());
    encoder.write_all(content.as_ref()).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn opaque_files_are_opened_and_labelled() {
    let side = |n: u32| {
        WheelBuilder::demo()
            .file("a.gz", gzip(format!("line {n}\n"), n))
            .file("b.gz", gzip("same\n", n))
            .file("c.json", format!(r#"{{"k":[1.0,{{}}],"s":"a,\"}}","k":{n}}}"#))
            .file("cut.gz", &gzip("text", n)[..14])
            .file("cut.so", format!("\x7fELF\x02\x01\x01\0{n}"))
            .file("twice.gz", gzip(gzip("text", n), 0))
    };
    assert_snapshot!(whldiff(&side(1), &side(2), &["--deep", "-U9"]), @r#"
    demo 1.0__py3-none-any.whl → 1.0__py3-none-any.whl

    Files changed (6)  +2 -2
       1. a.gz +1 -1 (gunzipped)
       2. c.json +1 -1 (pretty-printed JSON)
       3. cut.gz binary, 14 → 14 bytes
       4. cut.so binary, 9 → 9 bytes
       5. twice.gz binary, 44 → 44 bytes
          1 gzip member was only recompressed

    a.gz CHANGED (gunzipped)
    @@ -1 +1 @@
    -line 1
    +line 2

    c.json CHANGED (pretty-printed JSON)
    @@ -1,8 +1,8 @@
     {
       "k": [
         1.0,
         {}
       ],
       "s": "a,\"}",
    -  "k": 1
    +  "k": 2
     }

    cut.gz CHANGED
    (binary, 14 → 14 bytes)

    cut.so CHANGED
    (binary, 9 → 9 bytes)

    twice.gz CHANGED
    (binary, 44 → 44 bytes)
    warning: cut.gz in demo-1.0-py3-none-any.whl is shown as binary: it can't be gunzipped: incomplete deflate stream
    warning: cut.so in demo-1.0-py3-none-any.whl is shown as binary: its headers can't be read: Could not read file magic
    "#);
    assert_eq!(json(&side(1), &side(2), &["--deep"])["files"][0]["transform"], "gunzip");
    for format in ["--format=html", "--format=markdown"] {
        assert!(whldiff(&side(1), &side(2), &[format]).contains("gunzipped"));
    }
    assert!(whldiff(&side(1), &side(2), &["--deep", "--format=patch"]).ends_with("exit 2"));
}

#[test]
fn a_gzip_bomb_meets_the_size_limit() {
    let bomb = WheelBuilder::demo().file("a.gz", gzip("x".repeat(1 << 20), 0));
    let output = whldiff(&WheelBuilder::demo(), &bomb, &["--deep", "--max-file-size=100K"]);
    assert!(output.contains("raise --max-file-size") && output.ends_with("exit 2"));
}

#[test]
#[ignore = "downloads wheels"]
fn only_changed_gzip_members_have_hunks() {
    let outcome = on_paths(&corpus::pair("botocore"), &["--deep"]);
    assert_eq!(outcome.text().matches(".gz CHANGED (gunzipped").count(), 5);
    assert!(outcome.text().contains("834 gzip members were only recompressed\n"));
}

/// The linked libraries and dynamic symbols that binutils finds.
fn binutils_names(library: &[u8]) -> BTreeSet<String> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, library).unwrap();
    let (program, flags, pattern) = match library[0] {
        b'M' => ("objdump", &["-p"][..], r"(?m)DLL Name: (\S+)|^\t[0-9a-f]+\t +\d+ +(\w+)$"),
        _ => (
            "readelf",
            &["-dW", "--dyn-syms"][..],
            r"(?m)Shared library: \[(\S+)\]|(?:GLOBAL|WEAK) +\w+ +(?:UND|\d+) ([^@\s]+)",
        ),
    };
    let output = Outcome::of(Command::new(program).args(flags).arg(file.path()));
    regex::Regex::new(pattern)
        .unwrap()
        .captures_iter(output.text())
        .map(|found| found.get(1).or(found.get(2)).unwrap().as_str().to_owned())
        .collect()
}

#[test]
#[ignore = "downloads wheels"]
fn native_changes_are_those_that_binutils_sees() {
    for id in ["psycopg2", "maturin"] {
        let wheels = corpus::pair(id);
        let [old, new] = wheels.each_ref().map(|wheel| unpack(wheel));
        let report = on_paths(&wheels, &["--deep", "--format=json", "-U999999"]).json();
        let libraries: Vec<_> = report["files"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|file| {
                file["transform"] == "symbols"
                    && file["old_path"].is_string()
                    && file["new_path"].is_string()
            })
            .collect();
        assert!(!libraries.is_empty());
        for file in libraries {
            let lines = || {
                file["hunks"]
                    .as_array()
                    .unwrap()
                    .iter()
                    .flat_map(|hunk| hunk["lines"].as_array().unwrap())
                    .filter_map(|line| line.as_str())
            };
            // objdump has no name for an import by ordinal.
            let is_named = |name: &&str| !name.contains('#');
            let [removed, added] = ["-  ", "+  "].map(|sign| {
                lines()
                    .filter_map(|line| line.strip_prefix(sign))
                    .filter(is_named)
                    .map(str::to_owned)
                    .collect::<BTreeSet<_>>()
            });
            let [old, new] = [(&old, "old_path"), (&new, "new_path")]
                .map(|(files, path)| binutils_names(&files[file[path].as_str().unwrap()].1));
            assert!(old.len() > 10);
            assert_eq!(
                (&removed - &added, &added - &removed),
                (&old - &new, &new - &old),
                "{}",
                file["path"]
            );
        }
    }
}

#[test]
#[ignore = "downloads wheels"]
fn a_damaged_library_causes_no_panic() {
    let mut random = fastrand::Rng::with_seed(7);
    for id in ["zope", "zeroconf"] {
        let (_, library) = unpack(&corpus::pair(id)[1])
            .into_iter()
            .find(|(name, _)| name.ends_with(".so") || name.ends_with(".pyd"))
            .unwrap()
            .1;
        let [old, new] = [0, 1].map(|_| {
            (0..60).fold(WheelBuilder::demo(), |wheel, n| {
                let mut damaged = library
                    [..if n % 4 == 0 { random.usize(2000..library.len()) } else { library.len() }]
                    .to_vec();
                (0..40).for_each(|_| damaged[random.usize(8..2000)] = random.u8(..));
                wheel.file(&n.to_string(), damaged)
            })
        });
        let report = json(&old, &new, &["--deep"]);
        assert_eq!(
            (&report["complete"], &report["warnings"][0]["code"]),
            (&true.into(), &"not-opened".into())
        );
    }
}
