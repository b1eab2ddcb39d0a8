//! The only stage that reads members for analysis. It keeps small facts and lets the bytes go.

mod load;
mod python;
mod row;

use std::ops::ControlFlow;

use crate::fold::Candidates;
use crate::limits;
use crate::options::Options;
use crate::ordered;
use crate::packaging::Declarations;
use crate::pairing::{Evidence, Match};
use crate::report::{FileChange, Pair, Problem, Side};
use crate::text::{LineDiffer, Signature, SignatureBuilder};
use crate::wheel::{Member, Wheel};

/// Work that only some formats show, and that no option names.
#[derive(Debug, Clone, Copy)]
pub struct Needs {
    /// The summary of files, even if no section or gate asks for the files.
    pub summary: bool,
    /// Git's similarity index for renames by version.
    pub scores: bool,
}

pub struct Scanner<'a> {
    pub wheels: Pair<&'a Wheel>,
    pub options: &'a Options,
    pub needs: Needs,
    pub differ: &'a LineDiffer,
}

impl Scanner<'_> {
    /// A row for each match that differs.
    pub fn rows(
        &self,
        matches: &[Match],
        warnings: &mut Vec<Problem>,
    ) -> Vec<(FileChange, Candidates)> {
        let weight = |found: &Match| {
            let members = found.resolve(self.wheels).into_iter().flatten();
            members.map(|member| member.size.min(load::HELD_SIZE)).sum()
        };
        let scanned = ordered::collect(matches, weight, |found| self.row(found));
        let rows = scanned.into_iter().flatten().map(|scanned| {
            warnings.extend(scanned.warning);
            (scanned.file, scanned.candidates)
        });
        rows.collect()
    }

    pub fn declarations(&self, side: Side, errors: &mut Vec<Problem>) -> Declarations {
        let wheel = self.wheels[side];
        let [metadata, entry_points] = ["METADATA", "entry_points.txt"].map(|file| {
            let Some(member) = wheel.dist_info_file(file) else { return Vec::new() };
            let read = if member.size > limits::METADATA_SIZE {
                let message = format!(
                    "{} is over the limit of {} bytes, and was not read",
                    member.name,
                    limits::METADATA_SIZE
                );
                Err(Problem::new("file-too-large", message).at(&member.name))
            } else {
                wheel.read(member)
            };
            read.map_err(|problem| errors.push(problem)).unwrap_or_default()
        });
        Declarations::parse(&metadata, &entry_points)
    }
}

impl Evidence for Scanner<'_> {
    fn equal(&self, members: Pair<&Member>) -> bool {
        Wheel::same_content(Pair::from_fn(|side| (self.wheels[side], members[side])))
            .unwrap_or(false)
    }

    fn signature(&self, side: Side, member: &Member) -> Option<Signature> {
        let mut builder = SignatureBuilder::default();
        let update = |chunk: &[u8]| {
            builder.update(chunk);
            ControlFlow::Continue(())
        };
        if member.size <= load::HELD_SIZE {
            builder.update(&self.wheels[side].read(member).ok()?);
        } else {
            self.wheels[side].stream(member, update).ok()?;
        }
        Some(builder.finish())
    }
}
