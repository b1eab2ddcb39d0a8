//! Which files git tracks, from its index file as gitformat-index(5) describes it.
//!
//! Git itself is not asked: a checkout's settings can make it run a program, and it can be missing.

use std::collections::BTreeSet;
use std::ops::Bound;
use std::path::{Path, PathBuf};

use crate::packaging::hex;

/// The bytes of an entry before its object name: times, mode, size and the like.
const STAT_SIZE: usize = 40;
const HAS_MORE_FLAGS: u8 = 0x40;

/// Where git keeps what it knows of one checkout.
pub struct GitFolders {
    own: PathBuf,
    /// What all worktrees of a repository share.
    pub common: PathBuf,
}

/// Paths from the top of the checkout, with `/` between their parts.
#[derive(Default)]
pub struct Tracked(BTreeSet<Vec<u8>>);

impl GitFolders {
    pub fn of(checkout: &Path) -> Self {
        let line = |file: &Path| Some(String::from_utf8(read(file)?).ok()?.trim_end().to_owned());
        // In a submodule or a further worktree, .git is a file that names the folder.
        let pointer = line(&checkout.join(".git")).unwrap_or_default();
        let own = checkout.join(pointer.strip_prefix("gitdir: ").unwrap_or(".git"));
        let common = own.join(line(&own.join("commondir")).unwrap_or_default());
        Self { own, common }
    }

    /// `None` if the index can't be read.
    pub fn tracked(&self) -> Option<Tracked> {
        let mut tracked = Tracked::default();
        let index = self.own.join("index");
        // A new repository has no index yet.
        if !self.own.is_dir() || index.exists() {
            let hash_size = if self.uses_sha256() { 32 } else { 20 };
            let bytes = read(&index)?;
            let extensions = tracked.add_entries(&bytes, hash_size)?;
            // A split index keeps most entries in a second file. Those since removed count too.
            if let Some(hash) = extension(extensions, b"link").and_then(|it| it.get(..hash_size))
                && hash.iter().any(|&byte| byte != 0)
            {
                let shared = read(&self.own.join(format!("sharedindex.{}", hex(hash))))?;
                tracked.add_entries(&shared, hash_size)?;
            }
        }
        Some(tracked)
    }

    fn uses_sha256(&self) -> bool {
        let config = read(&self.common.join("config")).unwrap_or_default();
        let is_setting = |line: &str| line.replace([' ', '\t'], "") == "objectformat=sha256";
        String::from_utf8_lossy(&config).to_lowercase().lines().any(is_setting)
    }
}

impl Tracked {
    /// Whether it is a tracked file, or a folder that holds one.
    pub fn has(&self, path: &Path) -> bool {
        let parts = Vec::from_iter(path.iter().map(|part| part.as_encoded_bytes()));
        let file = parts.join(&b'/');
        let folder = [&file[..], b"/"].concat();
        let mut later = self.0.range::<[u8], _>((Bound::Included(&folder[..]), Bound::Unbounded));
        self.0.contains(&file) || later.next().is_some_and(|next| next.starts_with(&folder))
    }

    /// Gives what follows the entries.
    fn add_entries<'a>(&mut self, index: &'a [u8], hash_size: usize) -> Option<&'a [u8]> {
        let mut rest = index.strip_prefix(b"DIRC")?;
        let version = take_number(&mut rest).filter(|version| (2..=4).contains(version))?;
        let mut path = Vec::new();
        for _ in 0..take_number(&mut rest)? {
            let size_before = rest.len();
            let flags = *rest.get(STAT_SIZE + hash_size)?;
            let flags_size = if flags & HAS_MORE_FLAGS == 0 { 2 } else { 4 };
            rest = rest.get(STAT_SIZE + hash_size + flags_size..)?;
            // Version 4 says how much of the previous path to drop, and pads nothing.
            let dropped = if version == 4 { take_varint(&mut rest)? } else { path.len() };
            path.truncate(path.len().checked_sub(dropped)?);
            path.extend(rest.split_off(..=memchr::memchr(0, rest)?)?);
            path.pop();
            if version < 4 {
                let size = size_before - rest.len();
                rest = rest.get(size.next_multiple_of(8) - size..)?;
            }
            self.0.insert(path.clone());
        }
        Some(rest)
    }
}

fn extension<'a>(mut rest: &'a [u8], signature: &[u8]) -> Option<&'a [u8]> {
    loop {
        let (found, size) = (rest.split_off(..4)?, take_number(&mut rest)?);
        let content = rest.split_off(..size as usize)?;
        if found == signature {
            return Some(content);
        }
    }
}

fn take_number(rest: &mut &[u8]) -> Option<u32> {
    Some(u32::from_be_bytes(rest.split_off(..4)?.try_into().ok()?))
}

/// Seven bits to a byte, highest first. Each byte that is not the last also counts for one more.
fn take_varint(rest: &mut &[u8]) -> Option<usize> {
    let mut number: usize = 0;
    loop {
        let byte = *rest.split_off_first()?;
        number = number.checked_mul(128)? | usize::from(byte & 0x7F);
        if byte < 0x80 {
            return Some(number);
        }
        number = number.checked_add(1)?;
    }
}

/// Only a regular file is opened, since a pipe would wait for a writer.
pub fn read(file: &Path) -> Option<Vec<u8>> {
    if file.is_file() { std::fs::read(file).ok() } else { None }
}
