//! What `--used-by` adds, against the cost of Django's own API diff.

use std::path::{Path, PathBuf};

use crate::corpus;
use crate::measure::{race, whldiff};

const SQLPARSE: [(&str, &str); 2] = [
    ("sqlparse==0.4.4", "5430a4fe2ac7d0f93e66f1efc6e1338a41884b7ddf2a350cedd20ccc4d9d28f3"),
    ("sqlparse==0.5.3", "cf2196ed3418f3ba5de6af7e82c694a9fbdbfecccdfc72e281548517081f16ca"),
];

pub fn run() {
    let django = corpus::pair("django");
    let sqlparse = SQLPARSE.map(|(pin, sha256)| corpus::wheel(pin, "any", sha256));
    let folder = tempfile::tempdir().unwrap();
    let tree = |name: &str, package: &str, copies: usize| {
        let tree = folder.path().join(name);
        for copy in 0..copies {
            unpack_as(&django[0], &tree.join(format!("copy-{copy}")), package);
        }
        tree
    };
    println!(
        "| Upgrade | User | Added | Times Django's API diff | Memory |\n|---|---|--:|--:|--:|"
    );
    // Under its own name Django shadows the wheel. Under another, each `from django` is a use.
    for (upgrade, wheels, user, tree) in [
        ("sqlparse", &sqlparse, "Django", tree("once", "django", 1)),
        ("sqlparse", &sqlparse, "Django, ten times", tree("tenfold", "django", 10)),
        ("Django", &django, "Django, renamed", tree("renamed", "fork", 1)),
        ("Django", &django, "Django, renamed, ten times", tree("renamed-tenfold", "fork", 10)),
    ] {
        let used_by = format!("--used-by={}", tree.display());
        let api = |wheels: &[PathBuf; 2]| whldiff(wheels, &["--sections=api"]);
        let with_user = || whldiff(wheels, &["--sections=api", &used_by]);
        let [with, without, yardstick] = race(5, [&with_user, &|| api(wheels), &|| api(&django)]);
        assert_eq!((with.exit_code, without.exit_code, yardstick.exit_code), (0, 0, 0));
        let added = with.seconds - without.seconds;
        let (time, ratio) = (added * 1e3, added / yardstick.seconds);
        println!("| {upgrade} | {user} | {time:.0} ms | {ratio:.2} | {:.0} MB |", with.megabytes);
    }
}

/// Leaves only Django's package in the folder, under this name.
fn unpack_as(wheel: &Path, folder: &Path, package: &str) {
    std::fs::create_dir_all(folder).unwrap();
    let unpacked = tempfile::tempdir_in(folder).unwrap();
    zip::ZipArchive::new(std::fs::File::open(wheel).unwrap()).unwrap().extract(&unpacked).unwrap();
    std::fs::rename(unpacked.path().join("django"), folder.join(package)).unwrap();
}
