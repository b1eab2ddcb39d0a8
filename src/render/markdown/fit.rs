//! Cuts a document to the size of a comment, fairly across its parts, and says what was cut.

/// GitHub's limit, in characters. Bytes are counted, which are never fewer.
pub const LIMIT: usize = 65_536;
/// Kept free for the line that says what was cut.
const NOTICE: usize = 800;

#[derive(Clone)]
pub struct Block {
    title: &'static str,
    open: String,
    entries: Vec<String>,
    close: &'static str,
    /// Its share of the room, when there isn't enough.
    weight: usize,
    /// The places of its entries, from the one that has the first claim on the room.
    claims: Vec<usize>,
    /// How many entries it has, with those that were left out beforehand.
    total: usize,
    /// The bytes that it gets before the rest is shared out.
    reserved: usize,
}

impl Block {
    pub fn section(title: &'static str, entries: Vec<String>) -> Self {
        let (open, total) = (format!("\n### {title}\n\n"), entries.len());
        Self {
            title,
            open,
            entries,
            close: "",
            weight: 1,
            claims: (0..total).collect(),
            total,
            reserved: 0,
        }
    }

    pub fn collapsed(title: &'static str, summary: &str, entries: Vec<String>) -> Self {
        Self {
            open: format!("\n<details><summary>{summary}</summary>\n\n"),
            close: "\n</details>\n",
            ..Self::section(title, entries)
        }
    }

    pub fn table(title: &'static str, heading: String, rows: Vec<String>) -> Self {
        Self { open: heading, ..Self::section(title, rows) }
    }

    pub fn weighted(self, times: usize) -> Self {
        Self { weight: self.weight * times, ..self }
    }

    /// Gives way to no other block. If it alone is too long, nested items go before outer ones.
    pub fn before_all(mut self) -> Self {
        self.claims.sort_by_key(|&place| self.entries[place].starts_with(' '));
        Self { reserved: LIMIT, ..self }
    }

    /// Keeps its small entries rather than its early ones. `left_out` more are known not to fit.
    pub fn smallest_first(mut self, left_out: usize) -> Self {
        self.claims.sort_by_key(|&place| self.entries[place].len());
        self.total += left_out;
        self
    }

    /// As many entries as fit in `share` bytes for each unit of its weight. One that would not fit
    /// even alone doesn't keep later ones out.
    fn kept(&self, share: usize) -> Vec<&str> {
        let room = self.reserved.max(share * self.weight);
        let mut places = Vec::new();
        let mut size = 0;
        for &place in &self.claims {
            let length = self.entries[place].len();
            if length > room.min(LIMIT - NOTICE) {
                continue;
            }
            size += length;
            if size > room {
                break;
            }
            places.push(place);
        }
        places.sort_unstable();
        places.into_iter().map(|place| &*self.entries[place]).collect()
    }

    fn text(&self, share: usize) -> String {
        if self.entries.is_empty() {
            String::new()
        } else {
            [&self.open, &self.kept(share).concat(), self.close].concat()
        }
    }
}

fn document(head: &str, blocks: &[Block], share: usize) -> String {
    let mut text = head.to_owned();
    for block in blocks {
        text += &block.text(share);
    }
    text
}

pub fn fits(head: &str, blocks: &[Block]) -> bool {
    blocks.iter().all(|block| block.kept(LIMIT).len() == block.total)
        && document(head, blocks, LIMIT).len() <= LIMIT
}

pub fn join(head: &str, blocks: &[Block]) -> String {
    if fits(head, blocks) {
        return document(head, blocks, LIMIT);
    }
    let mut blocks = blocks.to_vec();
    let frames: usize = blocks.iter().map(|block| block.open.len() + block.close.len()).sum();
    let room = (LIMIT - NOTICE).saturating_sub(head.len() + frames);
    blocks.iter_mut().for_each(|block| block.reserved = block.reserved.min(room));
    let blocks = &blocks[..];
    let shares: Vec<usize> = (0..=LIMIT).step_by(64).collect();
    let too_large =
        shares.partition_point(|&share| document(head, blocks, share).len() <= LIMIT - NOTICE);
    let share = shares[too_large.saturating_sub(1)];
    let mut cut = Vec::new();
    for block in blocks {
        let left_out = block.total - block.kept(share).len();
        if left_out > 0 {
            cut.push(format!("{left_out} of {} under {}", block.total, block.title));
        }
    }
    let notice = format!(
        "\n_Cut to fit 65,536 characters. Left out: {}. The HTML and JSON reports are whole._\n",
        cut.join(", ")
    );
    document(head, blocks, share) + &notice
}

#[cfg(test)]
mod tests {
    use super::*;

    fn block(title: &'static str, entries: usize) -> Block {
        Block::section(title, vec![title.repeat(63) + "\n"; entries])
    }

    #[test]
    fn room_is_shared_by_weight_and_the_cut_is_stated() {
        let text = join("", &[block("x", 2000).weighted(3), block("y", 2000), block("z", 5)]);
        let kept = ["x", "y", "z"].map(|title| text.matches(&title.repeat(63)).count());
        assert_eq!(kept, [753, 251, 5]);
        assert!(text.len() <= LIMIT);
        assert!(text.contains("Left out: 1247 of 2000 under x, 1749 of 2000 under y."));
    }
}
