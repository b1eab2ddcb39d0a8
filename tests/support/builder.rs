//! Builds small wheels.

use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use sha2::{Digest, Sha256};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

#[derive(Clone, Debug)]
struct Entry {
    /// `{info}` stands for the dist-info folder.
    name: String,
    content: Vec<u8>,
    mode: u32,
}

#[derive(Clone, Debug)]
pub struct WheelBuilder {
    name: String,
    version: String,
    tag: String,
    headers: String,
    entries: Vec<Entry>,
    method: CompressionMethod,
    has_record: bool,
}

impl WheelBuilder {
    pub fn new(name: &str, version: &str) -> Self {
        Self {
            name: name.into(),
            version: version.into(),
            tag: "py3-none-any".into(),
            headers: String::new(),
            entries: Vec::new(),
            method: CompressionMethod::Deflated,
            has_record: false,
        }
    }

    /// Version 1.0 of `demo`.
    pub fn demo() -> Self {
        Self::new("demo", "1.0")
    }

    /// Every file under a folder, with a RECORD.
    pub fn from_tree(name: &str, version: &str, tree: &Path) -> Self {
        let files = walkdir::WalkDir::new(tree).sort_by_file_name().into_iter().map(Result::unwrap);
        files.filter(|file| file.file_type().is_file()).fold(
            Self::new(name, version).with_record(),
            |wheel, file| {
                let name =
                    file.path().strip_prefix(tree).unwrap().to_str().unwrap().replace('\\', "/");
                wheel.file(&name, std::fs::read(file.path()).unwrap())
            },
        )
    }

    pub fn with_version(&self, version: &str) -> Self {
        Self { version: version.into(), ..self.clone() }
    }

    pub fn with_tag(&self, tag: &str) -> Self {
        Self { tag: tag.into(), ..self.clone() }
    }

    pub fn with_method(&self, method: CompressionMethod) -> Self {
        Self { method, ..self.clone() }
    }

    pub fn with_record(&self) -> Self {
        Self { has_record: true, ..self.clone() }
    }

    /// Sets the lines of METADATA that follow the name and version.
    pub fn with_headers(&self, headers: &str) -> Self {
        Self { headers: headers.into(), ..self.clone() }
    }

    pub fn file(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        self.entry(name, content.as_ref(), 0o644)
    }

    pub fn executable(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        self.entry(name, content.as_ref(), 0o755)
    }

    pub fn content(&self, name: &str) -> &[u8] {
        &self.entries.iter().find(|entry| entry.name == name).unwrap().content
    }

    pub fn without(mut self, name: &str) -> Self {
        self.entries.retain(|entry| entry.name != name);
        self
    }

    fn entry(self, name: &str, content: &[u8], mode: u32) -> Self {
        let mut wheel = self.without(name);
        wheel.entries.push(Entry { name: name.into(), content: content.into(), mode });
        wheel
    }

    pub fn filename(&self) -> String {
        format!("{}-{}-{}.whl", self.name, self.version, self.tag)
    }

    fn all_entries(&self) -> Vec<Entry> {
        let Self { name, version, tag, headers, .. } = self;
        let info = format!("{name}-{version}.dist-info");
        let mut entries = self.entries.clone();
        entries.iter_mut().for_each(|entry| entry.name = entry.name.replace("{info}", &info));
        let add = |entries: &mut Vec<Entry>, file: &str, content: String| {
            let name = format!("{info}/{file}");
            if !entries.iter().any(|entry| entry.name == name) {
                entries.push(Entry { name, content: content.into(), mode: 0o644 });
            }
        };
        add(
            &mut entries,
            "METADATA",
            format!("Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n{headers}"),
        );
        add(
            &mut entries,
            "WHEEL",
            format!("Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: {tag}\n"),
        );
        if self.has_record {
            let rows: String =
                entries.iter().map(|entry| record_row(&entry.name, &entry.content)).collect();
            add(&mut entries, "RECORD", format!("{rows}{info}/RECORD,,\n"));
        }
        entries
    }

    pub fn bytes(&self) -> Vec<u8> {
        self.bytes_with(ZipWriter::new(Cursor::new(Vec::new())), false).into_inner()
    }

    /// As a writer that can't seek makes it: zip64, with each member's sizes after its data.
    pub fn streamed_bytes(&self) -> Vec<u8> {
        self.bytes_with(ZipWriter::new_stream(Vec::new()), true).into_inner()
    }

    fn bytes_with<W: Write + std::io::Seek>(&self, mut zip: ZipWriter<W>, zip64: bool) -> W {
        let options = SimpleFileOptions::DEFAULT.compression_method(self.method).large_file(zip64);
        for entry in self.all_entries() {
            zip.start_file(&entry.name, options.unix_permissions(entry.mode)).unwrap();
            zip.write_all(&entry.content).unwrap();
        }
        zip.finish().unwrap()
    }

    pub fn write_into(&self, folder: &Path) -> PathBuf {
        std::fs::create_dir_all(folder).unwrap();
        let path = folder.join(self.filename());
        std::fs::write(&path, self.bytes()).unwrap();
        path
    }
}

pub fn record_row(name: &str, content: &[u8]) -> String {
    format!("{name},sha256={},{}\n", URL_SAFE_NO_PAD.encode(Sha256::digest(content)), content.len())
}
