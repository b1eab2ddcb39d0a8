//! The least that any diff must do: read both directories, and inflate the members that differ.

use std::collections::HashSet;
use std::fs::File;
use std::io::{BufReader, Read};

use rayon::prelude::*;
use zip::ZipArchive;

pub fn run(paths: &[String]) {
    let open = |path| ZipArchive::new(BufReader::new(File::open(path).unwrap())).unwrap();
    let list = |path| {
        let zip = open(path);
        let entries = (0..zip.len()).map(|index| zip.by_index_data(index).unwrap());
        let keys: Vec<_> =
            entries.map(|entry| (entry.name_raw().to_vec(), entry.crc32(), entry.size())).collect();
        (zip, keys)
    };
    let ((old, old_keys), (new, new_keys)) = rayon::join(|| list(&paths[0]), || list(&paths[1]));
    [(old, &old_keys, &new_keys), (new, &new_keys, &old_keys)].into_par_iter().for_each(
        |(mut zip, own, other)| {
            let unchanged: HashSet<_> = other.iter().collect();
            let (mut inflater, mut packed, mut unpacked) =
                (libdeflater::Decompressor::new(), Vec::new(), Vec::new());
            for (index, (_, _, size)) in
                own.iter().enumerate().filter(|(_, key)| !unchanged.contains(key))
            {
                packed.clear();
                zip.by_index_raw(index).unwrap().read_to_end(&mut packed).unwrap();
                unpacked.resize(unpacked.len().max(*size as usize), 0);
                // A stored member fails here, and needs no inflating.
                let _ = inflater.deflate_decompress(&packed, &mut unpacked);
            }
        },
    );
}
