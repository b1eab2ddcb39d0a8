//! Answers pairing's questions about content.

use crate::diff::pairing::Evidence;
use crate::diff::text::{Signature, SignatureBuilder};
use crate::limits;
use crate::pair::{Pair, Side};
use crate::sides::snapshot::{Entry, Snapshot};

pub struct StoreEvidence<'a>(pub Pair<&'a Snapshot>);

impl Evidence for StoreEvidence<'_> {
    fn equal(&self, entries: Pair<&Entry>) -> bool {
        Snapshot::same_content(self.0, entries)
    }

    fn signature(&self, side: Side, entry: &Entry) -> Option<Signature> {
        let snapshot = self.0[side];
        let mut builder = SignatureBuilder::new(entry.size);
        if entry.size <= limits::TEXT_SIZE {
            builder.update(&snapshot.read(entry).ok()?);
        } else {
            snapshot.stream_all(entry, |chunk| builder.update(chunk)).ok()?;
        }
        Some(builder.finish())
    }
}
