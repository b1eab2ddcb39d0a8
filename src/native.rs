//! Compiled libraries and programs: ELF, PE and Mach-O. Only their headers are read.

use std::collections::BTreeSet;

use object::read::NameOrOrdinal;
use object::read::macho::{FatArch, MachOFatFile32, MachOFatFile64};
use object::{FileKind, Object};

use crate::text::escape::{utf8, visible};

/// Whether a file that starts with these bytes is native code.
pub fn is_native(head: &[u8]) -> bool {
    match head {
        [0x7F, b'E', b'L', b'F', ..]
        | [0xCE | 0xCF, 0xFA, 0xED, 0xFE, ..]
        | [0xFE, 0xED, 0xFA, 0xCE | 0xCF, ..] => true,
        // A Java class starts the same way, but goes on with a version of 45 or more.
        [0xCA, 0xFE, 0xBA, 0xBE | 0xBF, 0, 0, 0, architectures, ..] => *architectures < 45,
        [b'M', b'Z', ..] => {
            let offset = head
                .get(0x3C..)
                .and_then(|rest| rest.first_chunk())
                .map(|&offset| u32::from_le_bytes(offset));
            offset
                .and_then(|offset| head.get(offset as usize..))
                .is_some_and(|header| header.starts_with(b"PE\0\0"))
        }
        _ => false,
    }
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
            gather(
                &mut interface.imports,
                file.imports()?
                    .map(|import| import.map(|import| label(import.name(), import.library()))),
                &mut budget,
            )?;
            gather(
                &mut interface.exports,
                file.exports()?.map(|export| Ok(label(export?.name(), b""))),
                &mut budget,
            )?;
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
        let section = |(heading, names, is_listed): (&str, &BTreeSet<String>, bool)| match is_listed
        {
            true => {
                names.iter().fold(format!("{heading}:\n"), |text, name| text + "  " + name + "\n")
            }
            false => format!("{heading}: {}\n", names.len()),
        };
        lists.map(section).concat().into()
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
