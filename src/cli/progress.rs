//! Progress bars on standard error. They are drawn only on a terminal.

use std::sync::{Once, OnceLock};
use std::time::Duration;

use indicatif::{MultiProgress, ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};

use super::messages;
use crate::error::Error;
use crate::pair::{Pair, Side};
use crate::progress::{Progress, Transfer};
use crate::text::escape::visible;

const DOWNLOAD_TEMPLATE: &str = "{wide_msg} {bar:24} {bytes:>10} of {total_bytes:10}";

/// One bar for each running download, and one for the pairs of a series.
pub struct Bars {
    all: MultiProgress,
    series: OnceLock<ProgressBar>,
    partial_hint: Once,
    labels: Option<Pair<&'static str>>,
    quiet: bool,
}

impl Bars {
    /// With `labels`, each chosen wheel gets a note. That suits a single pair only.
    pub fn new(quiet: bool, labels: Option<Pair<&'static str>>) -> Self {
        let target =
            if quiet { ProgressDrawTarget::hidden() } else { ProgressDrawTarget::stderr() };
        Self {
            all: MultiProgress::with_draw_target(target),
            series: OnceLock::new(),
            partial_hint: Once::new(),
            labels: labels.filter(|_| !quiet),
            quiet,
        }
    }

    /// Takes the bars off the terminal while `write` runs.
    pub fn suspend<T>(&self, write: impl FnOnce() -> T) -> T {
        self.all.suspend(write)
    }
}

/// A bar that draws nothing until it joins the others, and clears itself when dropped.
fn bar(length: Option<u64>) -> ProgressBar {
    ProgressBar::with_draw_target(length, ProgressDrawTarget::hidden())
        .with_finish(ProgressFinish::AndClear)
}

impl Progress for Bars {
    fn chosen(&self, side: Side, filename: &str) {
        if let Some(labels) = &self.labels {
            messages::note(labels[side], filename);
        }
    }

    fn download_started(&self, filename: &str, size: Option<u64>) -> Box<dyn Transfer> {
        let style = ProgressStyle::with_template(DOWNLOAD_TEMPLATE)
            .unwrap_or_else(|_| ProgressStyle::default_bar());
        Box::new(self.all.add(bar(size).with_style(style).with_message(visible(filename))))
    }

    fn large_download(&self, filename: &str, size: u64) {
        let text = format!(
            "{filename} is {} MB; --partial fetches only what differs, but can't verify it",
            size / 1_000_000
        );
        if !self.quiet {
            self.partial_hint.call_once(|| self.suspend(|| messages::note("hint", &text)));
        }
    }

    fn retrying(&self, cause: &Error, pause: Duration) {
        if !self.quiet {
            let text = format!("{cause}; trying again in {:.1} s", pause.as_secs_f32());
            self.suspend(|| messages::note("note", &text));
        }
    }

    fn series_started(&self, pairs: usize) {
        self.series.get_or_init(|| self.all.add(bar(Some(pairs as u64))));
    }

    fn pair_finished(&self) {
        if let Some(bar) = self.series.get() {
            bar.inc(1);
        }
    }
}

impl Transfer for ProgressBar {
    fn advance(&mut self, bytes: u64) {
        self.inc(bytes);
    }
}
