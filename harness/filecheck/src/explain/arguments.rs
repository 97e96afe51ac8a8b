//! Explains a failed check on `-###` output by the few arguments that are nearest to the pattern.

use std::fmt::Write;

use super::segments::{Segment, segments};
use crate::pattern::Attempt;
use crate::source::{Cursor, Source};

const CONTEXT: usize = 2;
const MAX_WORDS: usize = 64;
/// Below this mean similarity of its words, a pattern is about something else, such as a diagnostic.
const MIN_SIMILARITY: f64 = 0.3;
/// The maximum amount of input that is compared with a pattern.
const MAX_DISTANCE: usize = 256 << 10;
/// Stands, in an expected word, for a regular expression or a definition.
const WILDCARD: char = '…';

/// One job's line: its offset in the input, and its quoted arguments.
struct Job<'a> {
    offset: usize,
    words: Vec<&'a str>,
}

/// `None` if the input holds no job lines, or nothing in them is near.
pub fn compare(pattern: Cursor, attempt: &Attempt, input: &Source) -> Option<String> {
    let start = input.find_line_around(attempt.searched.start).start;
    let text = String::from_utf8_lossy(&input.text[start..attempt.searched.end.min(start + MAX_DISTANCE)]);
    let jobs = jobs(&text, start);
    let expected = format_expected_text(pattern, attempt);
    let words: Vec<_> = expected.split_whitespace().take(MAX_WORDS).collect();
    let runs: Vec<_> = words.split(|word| word.chars().all(|c| c == WILDCARD)).filter(|run| !run.is_empty()).collect();
    let located: Vec<_> = runs.iter().filter_map(|run| Some((*run, find_best_offset(run, &jobs)?))).collect();
    let differs =
        |(run, (job, at)): &&(&[&str], (&Job, usize))| list_differences(run, &job.words[*at..]).next().is_some();
    let (run, (job, at)) = *located.iter().find(differs).or(located.first())?;

    let visible = at.saturating_sub(CONTEXT)..job.words.len().min(at + run.len() + CONTEXT);
    let dots = |cut: bool| if cut { " ..." } else { "" };
    let mut report = format!(
        "{}:{}: note: the nearest arguments\n {} {}{}\n",
        input.name,
        input.find_line_and_column(job.offset.min(input.text.len())).0,
        dots(visible.start > 0),
        job.words[visible.clone()].join(" "),
        dots(visible.end < job.words.len())
    );
    let mut differences = list_differences(run, &job.words[at..]).peekable();
    if differences.peek().is_none() {
        report += "  They fit the pattern's fixed text: check their order, their job and its regular expressions.\n";
    }
    for (expected, found) in differences {
        let _ = writeln!(report, "  expected {expected}\n     found {found}");
    }
    Some(report)
}

fn jobs(text: &str, mut offset: usize) -> Vec<Job<'_>> {
    let mut jobs = Vec::new();
    for line in text.split_inclusive('\n') {
        if line.starts_with(" \"") {
            jobs.push(Job { offset, words: line.split_whitespace().collect() });
        }
        offset += line.len();
    }
    jobs
}

/// The pattern with its variables filled in, and a wildcard for what else is not fixed text.
fn format_expected_text(pattern: Cursor, attempt: &Attempt) -> String {
    let mut text = String::new();
    for segment in segments(pattern) {
        let value_of = |block: Cursor| {
            attempt.substituted.iter().find(|(used, _)| used.at + used.rest.len() == block.at + block.rest.len())
        };
        match segment {
            Segment::Text(fixed) => text += &String::from_utf8_lossy(fixed),
            Segment::Block(block) if let Some((_, value)) = value_of(block) => text += &String::from_utf8_lossy(value),
            Segment::Regex(_) | Segment::Block(_) => text.push(WILDCARD),
        }
    }
    // Beside a whole argument, a wildcard stands for other arguments, not for part of this one.
    text.split(' ').map(separate_arguments).collect::<Vec<_>>().join(" ")
}

fn separate_arguments(word: &str) -> String {
    let is_quoted = word.contains('"') && word.matches('"').count().is_multiple_of(2);
    let mut quotes = 0;
    let mut separated = String::new();
    for c in word.chars() {
        quotes += usize::from(c == '"');
        if c == WILDCARD && quotes % 2 == 0 && is_quoted {
            separated.extend([' ', c, ' ']);
        } else {
            separated.push(c);
        }
    }
    separated
}

fn find_best_offset<'a>(run: &[&str], jobs: &'a [Job<'a>]) -> Option<(&'a Job<'a>, usize)> {
    let mut best = (MIN_SIMILARITY * run.len() as f64, None);
    for job in jobs {
        for at in 0..job.words.len() {
            let similarity = |(expected, found): (&&str, &&str)| {
                if matches_word(expected, found) { 1.0 } else { strsim::sorensen_dice(expected, found) * 0.9 }
            };
            let score: f64 = run.iter().zip(&job.words[at..]).map(similarity).sum();
            if score > best.0 {
                best = (score, Some((job, at)));
            }
        }
    }
    best.1
}

fn list_differences<'a>(run: &'a [&'a str], found: &'a [&'a str]) -> impl Iterator<Item = (&'a str, &'a str)> {
    let found = found.iter().copied().chain(std::iter::repeat("the end of the line"));
    run.iter().copied().zip(found).filter(|(expected, found)| !matches_word(expected, found))
}

fn matches_word(expected: &str, found: &str) -> bool {
    expected.split(WILDCARD).try_fold(found, |rest, part| Some(&rest[rest.find(part)? + part.len()..])).is_some()
}
