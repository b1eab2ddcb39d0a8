//! Compiled libraries and programs: ELF, PE and Mach-O. Only their headers are read.

mod linkage;

use std::collections::BTreeSet;

use object::read::NameOrOrdinal;
use object::read::macho::{FatArch, MachOFatFile32, MachOFatFile64};
use object::{FileKind, Object};

pub use linkage::{Linkage, is_elf};

use crate::text::escape::{utf8, visible};

/// Whether a file that starts with these bytes is native code.
pub fn is_native(head: &[u8]) -> bool {
    match head {
        [0x7F, b'E', b'L', b'F', ..]
        | [0xCE | 0xCF, 0xFA, 0xED, 0xFE, ..]
        | [0xFE, 0xED, 0xFA, 0xCE | 0xCF, ..] => true,
        // A Java class starts the same way, but goes on with a version of 45 or more.
        [0xCA, 0xFE, 0xBA, 0xBE | 0xBF, 0, 0, 0, architectures, ..] => *architectures < 45,
        [b'M', b'Z', ..] => pe_header(head).is_some_and(|header| header.starts_with(b"PE\0\0")),
        _ => false,
    }
}

/// A PE file starts with a DOS header, which holds the offset of the real one.
fn pe_header(head: &[u8]) -> Option<&[u8]> {
    let offset = u32::from_le_bytes(*head.get(0x3C..)?.first_chunk()?);
    head.get(offset as usize..)
}

/// What a library needs and offers, over all of its architectures.
#[derive(Default)]
pub struct Interface {
    architectures: BTreeSet<String>,
    libraries: BTreeSet<String>,
    imports: BTreeSet<String>,
    exports: BTreeSet<String>,
}

impl Interface {
    pub fn read(bytes: &[u8]) -> object::Result<Self> {
        let slices = match FileKind::parse(bytes)? {
            FileKind::MachOFat32 => {
                MachOFatFile32::parse(bytes)?.arches().iter().map(|arch| arch.data(bytes)).collect()
            }
            FileKind::MachOFat64 => {
                MachOFatFile64::parse(bytes)?.arches().iter().map(|arch| arch.data(bytes)).collect()
            }
            _ => vec![Ok(bytes)],
        };
        // A file can point any number of entries at one long name, and an export trie can loop.
        let mut budget = 4 * bytes.len();
        let mut interface = Self::default();
        for slice in slices {
            let file = object::File::parse(slice?)?;
            interface
                .architectures
                .insert(format!("{:?} {:?}", file.format(), file.architecture()).to_lowercase());
            let libraries = file
                .import_libraries()?
                .map(|library| Ok(label(NameOrOrdinal::Name(library?.name()), b"")));
            gather(&mut interface.libraries, libraries, &mut budget)?;
            let imports = file
                .imports()?
                .map(|import| import.map(|import| label(import.name(), import.library())));
            gather(&mut interface.imports, imports, &mut budget)?;
            let exports = file.exports()?.map(|export| Ok(label(export?.name(), b"")));
            gather(&mut interface.exports, exports, &mut budget)?;
        }
        Ok(interface)
    }

    /// One name to a line under each heading, so that a line diff shows what changed.
    pub fn listing(&self, with_symbols: bool) -> Vec<u8> {
        let lists = [
            ("architectures", &self.architectures, true),
            ("linked libraries", &self.libraries, true),
            ("imported symbols", &self.imports, with_symbols),
            ("exported symbols", &self.exports, with_symbols),
        ];
        let mut listing = String::new();
        for (heading, names, is_listed) in lists {
            if is_listed {
                listing += &format!("{heading}:\n");
                for name in names {
                    listing += &format!("  {name}\n");
                }
            } else {
                listing += &format!("{heading}: {}\n", names.len());
            }
        }
        listing.into()
    }
}

fn label(name: NameOrOrdinal<&[u8]>, library: &[u8]) -> String {
    visible(&match name {
        NameOrOrdinal::Name(name) => utf8(name).into_owned(),
        NameOrOrdinal::Ordinal(number) => format!("{}#{number}", utf8(library)),
    })
}

fn gather(
    into: &mut BTreeSet<String>,
    names: impl Iterator<Item = object::Result<String>>,
    budget: &mut usize,
) -> object::Result<()> {
    for name in names {
        let name = name?;
        let Some(left) = budget.checked_sub(name.len() + 1) else {
            into.insert("(more names than the file can hold; the rest were not read)".to_owned());
            break;
        };
        *budget = left;
        into.insert(name);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn native_code_is_known_by_its_header() {
        let dos = |header: &[u8]| [b"MZ", &[0; 0x3A][..], &[0x40, 0, 0, 0], header].concat();
        let cases: [(&[u8], bool); 6] = [
            (b"\x7FELF", true),
            (b"\xCA\xFE\xBA\xBE\0\0\0\x02", true),
            (b"\xCA\xFE\xBA\xBE\0\0\0\x34", false),
            (&dos(b"PE\0\0"), true),
            (&dos(b"text"), false),
            (b"MZ", false),
        ];
        for (head, expected) in cases {
            assert_eq!(is_native(head), expected, "{}", head.escape_ascii());
        }
    }
}
