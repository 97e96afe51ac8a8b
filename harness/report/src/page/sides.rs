//! Lays two plans side by side, an argument a row, with the tokens that differ marked.

use std::collections::BTreeMap;

use compare::{Role, pair_jobs, split_arguments};
use plan::{Job, Plan};
use similar::{Algorithm, DiffOp, DiffTag, capture_diff_slices};

/// One pair of jobs, or the two plans' messages.
pub struct Table {
    pub title: String,
    pub rows: Vec<Row>,
}

pub struct Row {
    pub kind: RowKind,
    pub sides: [Vec<Piece>; 2],
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RowKind {
    Different,
    /// Equal, but elsewhere on the second line.
    Moved,
    /// Equal, and next to a difference.
    Near,
    /// Equal, and hidden until the reader expands them.
    Far,
    /// Stands for a run of hidden rows.
    Gap,
}

pub struct Piece {
    pub text: String,
    pub is_marked: bool,
}

const CONTEXT: usize = 1;

pub fn create_tables(plans: &[Plan; 2]) -> Vec<Table> {
    let messages = plans.each_ref().map(|plan| {
        let lines = plan.messages.iter().map(ToString::to_string).chain(plan.stdout.lines().map(str::to_owned));
        lines.chain([format!("exit status {}", plan.status)]).collect::<Vec<_>>()
    });
    let mut tables: Vec<_> =
        (messages[0] != messages[1]).then(|| Table::new("messages".into(), messages)).into_iter().collect();
    for (old, new) in pair_jobs(&plans[0].jobs, &plans[1].jobs) {
        let jobs = [old.map(|index| &plans[0].jobs[index]), new.map(|index| &plans[1].jobs[index])];
        let title = jobs.iter().flatten().next().map(|job| Role::of(job).to_string()).unwrap_or_default();
        tables.push(Table::new(title, jobs.map(|job| job.map(list_lines).unwrap_or_default())));
    }
    tables
}

fn list_lines(job: &Job) -> Vec<String> {
    std::iter::once(job.program.clone()).chain(split_arguments(job).iter().map(|tokens| tokens.join(" "))).collect()
}

impl Table {
    fn new(title: String, [old, new]: [Vec<String>; 2]) -> Self {
        let operations: Vec<_> =
            capture_diff_slices(Algorithm::Patience, &old, &new).iter().map(DiffOp::as_tag_tuple).collect();
        let different = || operations.iter().filter(|(tag, ..)| *tag != DiffTag::Equal);
        let gone: Vec<_> = different().flat_map(|(_, from, _)| from.clone()).collect();
        let partners = match_lines(&old, &gone, &new, different().flat_map(|(_, _, to)| to.clone()).collect());
        let mut rows = Vec::new();
        for (tag, from, to) in operations {
            if tag == DiffTag::Equal {
                let lead = if from.start == 0 && to.start == 0 { 0 } else { CONTEXT };
                let trail = if from.end == old.len() && to.end == new.len() { 0 } else { CONTEXT };
                add_equal_rows(&old[from], lead, trail, &mut rows);
                continue;
            }
            let whole = |line: &String| vec![Piece { text: line.clone(), is_marked: true }];
            let different = |sides| Row { kind: RowKind::Different, sides };
            rows.extend(from.map(|index| match partners.get(&index).map(|partner| &new[*partner]) {
                Some(line) if *line == old[index] => Row { kind: RowKind::Moved, sides: mark_differences(line, line) },
                Some(line) => different(mark_differences(&old[index], line)),
                None => different([whole(&old[index]), Vec::new()]),
            }));
            let added = to.filter(|index| !partners.values().any(|partner| partner == index));
            rows.extend(added.map(|index| different([Vec::new(), whole(&new[index])])));
        }
        Self { title, rows }
    }

    pub fn is_same(&self) -> bool {
        self.rows.iter().all(|row| !matches!(row.kind, RowKind::Different | RowKind::Moved))
    }
}

impl RowKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Different => "different",
            Self::Moved => "moved",
            Self::Near => "near",
            Self::Far => "far",
            Self::Gap => "gap",
        }
    }
}

fn add_equal_rows(lines: &[String], lead: usize, trail: usize, rows: &mut Vec<Row>) {
    let hidden = lead..lines.len().saturating_sub(trail);
    let create_unmarked = |text: String| vec![Piece { text, is_marked: false }];
    for (index, line) in lines.iter().enumerate() {
        let is_hidden = hidden.len() > 1 && hidden.contains(&index);
        if is_hidden && index == hidden.start {
            rows.push(Row {
                kind: RowKind::Gap,
                sides: [create_unmarked(format!("{} unchanged", hidden.len())), Vec::new()],
            });
        }
        let kind = if is_hidden { RowKind::Far } else { RowKind::Near };
        rows.push(Row { kind, sides: [create_unmarked(line.clone()), create_unmarked(line.clone())] });
    }
}

/// Gives a line that is gone the row of its copy, or else of another value of its option, wherever that now stands.
fn match_lines(old: &[String], gone: &[usize], new: &[String], mut added: Vec<usize>) -> BTreeMap<usize, usize> {
    fn get_option(line: &str) -> &str {
        line.split(['=', ' ', '/']).next().unwrap_or_default().trim_end_matches(char::is_numeric)
    }
    let criteria: [fn(&str, &str) -> bool; 2] = [|a, b| a == b, |a, b| get_option(a) == get_option(b)];
    let mut partners = BTreeMap::new();
    for is_match in criteria {
        for &index in gone {
            let position =
                added.iter().position(|other| !partners.contains_key(&index) && is_match(&old[index], &new[*other]));
            partners.extend(position.map(|position| (index, added.remove(position))));
        }
    }
    partners
}

fn mark_differences(old: &str, new: &str) -> [Vec<Piece>; 2] {
    fn split_tokens(line: &str) -> Vec<&str> {
        let apart = |piece: &'_ str| piece.trim_end_matches([',', '=', '/', ' ', ':']).len();
        let pieces = line.split_inclusive([',', '=', '/', ' ', ':']).map(|piece| piece.split_at(apart(piece)));
        pieces.flat_map(|(token, separator)| [token, separator]).filter(|token| !token.is_empty()).collect()
    }
    let (old, new) = (split_tokens(old), split_tokens(new));
    let mut sides = [Vec::new(), Vec::new()];
    for operation in capture_diff_slices(Algorithm::Myers, &old, &new) {
        let (tag, from, to) = operation.as_tag_tuple();
        for (side, tokens) in sides.iter_mut().zip([&old[from], &new[to]]).filter(|(_, tokens)| !tokens.is_empty()) {
            side.push(Piece { text: tokens.concat(), is_marked: tag != DiffTag::Equal });
        }
    }
    sides
}
