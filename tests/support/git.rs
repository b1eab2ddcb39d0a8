//! Git, as the oracle.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use tempfile::TempDir;

/// A repository that holds each wheel's files as a tree.
pub struct Oracle {
    folder: TempDir,
    trees: [String; 2],
}

impl Oracle {
    pub fn new(wheels: &[PathBuf; 2]) -> Self {
        let folder = TempDir::new().unwrap();
        git(folder.path(), &["init", "--quiet"], b"");
        let mut stream = Vec::new();
        for (side, wheel) in ["old", "new"].iter().zip(wheels) {
            write!(
                stream,
                "commit refs/heads/{side}\ncommitter t <t@example.invalid> 0 +0000\ndata 0\n"
            )
            .unwrap();
            for (name, (executable, content)) in unpack(wheel) {
                let name = name.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n");
                let mode = if executable { "100755" } else { "100644" };
                write!(stream, "M {mode} inline \"{name}\"\ndata {}\n", content.len()).unwrap();
                stream.extend(content);
            }
        }
        git(folder.path(), &["fast-import", "--quiet", "--depth=0"], &stream);
        Self { folder, trees: ["old".into(), "new".into()] }
    }

    pub fn diff(&self, arguments: &[&str]) -> Vec<u8> {
        git(
            self.folder.path(),
            &[&["diff", "-l0", &self.trees[0], &self.trees[1]], arguments].concat(),
            b"",
        )
    }

    /// What still differs from the new wheel once the patch is applied to the old.
    pub fn left_after(&self, patch: &[u8]) -> String {
        self.left_after_excluding(patch, &[])
    }

    pub fn left_after_excluding(&self, patch: &[u8], excluded: &[&str]) -> String {
        let folder = self.folder.path();
        git(folder, &["read-tree", &self.trees[0]], b"");
        let exclusions = Vec::from_iter(excluded.iter().map(|path| format!("--exclude={path}")));
        let mut apply =
            vec!["apply", "--cached", "--unidiff-zero", "--allow-empty", "--whitespace=nowarn"];
        apply.extend(exclusions.iter().map(String::as_str));
        git(folder, &apply, patch);
        let compare = ["diff", "--cached", "--name-only", "--no-renames", &self.trees[1]];
        String::from_utf8(git(folder, &compare, b"")).unwrap()
    }
}

/// Each readable file by name, with its exec bit.
pub fn unpack(wheel: &Path) -> BTreeMap<String, (bool, Vec<u8>)> {
    let mut zip =
        zip::ZipArchive::new(std::io::Cursor::new(std::fs::read(wheel).unwrap())).unwrap();
    let read = |index| {
        let mut file = zip.by_index(index).unwrap();
        let mut content = Vec::new();
        std::io::copy(&mut file, &mut content).ok()?;
        let executable = (file.external_attributes() >> 16) & 0o111 != 0;
        let name = file.name().unwrap().into_owned();
        (!name.ends_with('/')).then_some((name, (executable, content)))
    };
    let count = zip::ZipArchive::new(std::fs::File::open(wheel).unwrap()).unwrap().len();
    (0..count).filter_map(read).collect()
}

fn git(folder: &Path, arguments: &[&str], input: &[u8]) -> Vec<u8> {
    let mut git = Command::new("git");
    git.env_clear()
        .envs(std::env::var_os("PATH").map(|path| ("PATH", path)))
        .env("GIT_CONFIG_NOSYSTEM", "1");
    git.current_dir(folder).args(["-c", "core.compression=0"]).args(arguments);
    let mut child = git
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .expect("the tests need git");
    child.stdin.take().unwrap().write_all(input).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(
        output.status.success(),
        "git {arguments:?}: {}",
        String::from_utf8_lossy(&output.stderr)
    );
    output.stdout
}

/// A patch's files by their `diff --git` line, without `index` lines, which git also gives to text.
pub fn files_of(patch: &[u8]) -> BTreeMap<String, String> {
    let mut files = BTreeMap::<String, String>::new();
    let mut current = String::new();
    for line in String::from_utf8_lossy(patch).split_inclusive('\n') {
        if line.starts_with("diff --git ") {
            current = line.to_owned();
        } else if !line.starts_with("index ") && !line.starts_with('#') {
            files.entry(current.clone()).or_default().push_str(line);
        }
    }
    files
}
