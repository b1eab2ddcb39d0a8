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
}

impl Block {
    pub fn section(title: &'static str, entries: Vec<String>) -> Self {
        Self { title, open: format!("\n### {title}\n\n"), entries, close: "", weight: 1 }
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

    /// As many entries as fit in `share` bytes for each unit of its weight.
    fn kept(&self, share: usize) -> &[String] {
        let mut total = 0;
        let fits = |entry: &&String| {
            total += entry.len();
            total <= share * self.weight
        };
        &self.entries[..self.entries.iter().take_while(fits).count()]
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
    blocks.iter().fold(head.to_owned(), |text, block| text + &block.text(share))
}

pub fn fits(head: &str, blocks: &[Block]) -> bool {
    blocks.iter().all(|block| block.kept(LIMIT).len() == block.entries.len())
        && document(head, blocks, LIMIT).len() <= LIMIT
}

pub fn join(head: &str, blocks: &[Block]) -> String {
    if fits(head, blocks) {
        return document(head, blocks, LIMIT);
    }
    let shares: Vec<usize> = (0..=LIMIT).step_by(64).collect();
    let too_large =
        shares.partition_point(|&share| document(head, blocks, share).len() <= LIMIT - NOTICE);
    let share = shares[too_large.saturating_sub(1)];
    let cut = blocks.iter().filter_map(|block| {
        let left_out = block.entries.len() - block.kept(share).len();
        (left_out > 0)
            .then(|| format!("{left_out} of {} under {}", block.entries.len(), block.title))
    });
    let notice = format!(
        "\n_Cut to fit 65,536 characters. Left out: {}. The HTML and JSON reports are whole._\n",
        cut.collect::<Vec<_>>().join(", ")
    );
    document(head, blocks, share) + &notice
}
