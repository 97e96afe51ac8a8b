//! The progress bar of a long run.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// It is drawn on standard error, and only on a terminal.
pub fn create_bar(length: usize, noun: &'static str) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len} {msg}, {eta} left");
    let bar = if length > 1 { ProgressBar::new(length as u64) } else { ProgressBar::hidden() };
    bar.with_style(style.expect("the template is a constant")).with_message(noun).with_finish(ProgressFinish::AndClear)
}
