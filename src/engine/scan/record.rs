//! Checks entries against their wheel's RECORD.

use crate::checks::findings::RecordFault;
use crate::packaging::{Record, hasher, spells_digest};
use crate::pair::Side;
use crate::report::Problem;
use crate::sides::snapshot::{Entry, Snapshot};

/// Files that RECORD can't list: itself, and the signatures of it.
const NOT_RECORDED: [&str; 3] = ["RECORD", "RECORD.jws", "RECORD.p7s"];

/// `held` is as much of the entry as was loaded.
pub fn fault(
    record: &Record,
    side: Side,
    snapshot: &Snapshot,
    entry: &Entry,
    held: &[u8],
) -> Result<Option<RecordFault>, Problem> {
    let own_file = snapshot.within_dist_info(&entry.name);
    if entry.later_copies > 0 || own_file.is_some_and(|file| NOT_RECORDED.contains(&file)) {
        return Ok(None);
    }
    let Some((algorithm, written)) = record.hash_of(&entry.name) else {
        // A folder that a distribution was installed into can hold anything beside it.
        return Ok((!snapshot.is_tree()).then_some(RecordFault::Unlisted));
    };
    let Some(mut hasher) = hasher(algorithm) else { return Ok(Some(RecordFault::Unlisted)) };
    if held.len() as u64 == entry.size {
        hasher.update(held);
    } else if snapshot.skims(entry) {
        // The warning on an unverified report says so.
        return Ok(None);
    } else if side == Side::Old {
        // A fault here could only excuse one in the new wheel, which isn't worth a long read.
        return Ok(None);
    } else {
        snapshot.stream_all(entry, |chunk| hasher.update(chunk))?;
    }
    Ok((!spells_digest(written, &hasher.finalize())).then_some(RecordFault::WrongHash))
}
