//! Draws both plans' jobs as one graph, from the sources on the left to the output on the right.

use std::collections::BTreeMap;

use compare::{Role, find_job_dependencies, get_output, get_value, pair_jobs};
use plan::Plan;

#[derive(Default)]
pub struct Graph {
    pub width: usize,
    pub height: usize,
    pub nodes: Vec<Node>,
    pub edges: Vec<Edge>,
}

pub struct Node {
    pub title: String,
    /// A job's program; a file has none.
    pub program: Option<String>,
    pub state: State,
    pub x: usize,
    pub y: usize,
}

pub struct Edge {
    pub path: String,
    pub state: State,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum State {
    Same,
    Changed,
    Removed,
    Added,
}

const NODE: (usize, usize) = (164, 44);
const STEP: (usize, usize) = (200, 64);
/// Room above the first row, for the edges that pass over a column.
const MARGIN: usize = 28;

/// The nodes at the two ends of each edge, and which of the plans has it.
type Links = BTreeMap<(usize, usize), [bool; 2]>;

impl Graph {
    pub fn new(plans: &[Plan; 2]) -> Self {
        let pairs: Vec<_> = pair_jobs(&plans[0].jobs, &plans[1].jobs).into_iter().map(<[_; 2]>::from).collect();
        let mut graph = Self::default();
        for pair in &pairs {
            let jobs = [0, 1].map(|side| pair[side].map(|index| &plans[side].jobs[index]));
            let Some(job) = jobs[1].or(jobs[0]) else { continue };
            let state = match State::from_sides(jobs.map(|job| job.is_some())) {
                State::Same if jobs[0] != jobs[1] => State::Changed,
                state => state,
            };
            graph.add_node(Role::of(job).to_string(), Some(format_file_name(&job.program)), state);
        }
        let mut links = Links::new();
        for (side, plan) in plans.iter().enumerate() {
            let node = |job: usize| pairs.iter().position(|pair| pair[side] == Some(job)).unwrap_or_default();
            let flow = find_job_dependencies(&plan.jobs);
            let mut ends: Vec<_> = flow.iter().map(|&(from, to)| (node(from), node(to))).collect();
            for (index, job) in plan.jobs.iter().enumerate() {
                let is_fed = |source: &&str| job.args.texts().last().is_some_and(|input| input.ends_with(source));
                let source = get_value(job, "-main-file-name").filter(is_fed);
                ends.extend(source.map(|source| (graph.find_or_add_file(source), node(index))));
                let output = get_output(job).filter(|_| flow.iter().all(|(from, _)| *from != index));
                ends.extend(output.map(|output| (node(index), graph.find_or_add_file(output))));
            }
            ends.into_iter().for_each(|ends| links.entry(ends).or_default()[side] = true);
        }
        graph.lay_out(&links);
        graph
    }

    fn add_node(&mut self, title: String, program: Option<String>, state: State) -> usize {
        self.nodes.push(Node { title, program, state, x: 0, y: 0 });
        self.nodes.len() - 1
    }

    fn find_or_add_file(&mut self, path: &str) -> usize {
        let name = format_file_name(path);
        let known = self.nodes.iter().position(|node| node.program.is_none() && node.title == name);
        known.unwrap_or_else(|| self.add_node(name, None, State::Same))
    }

    /// A node stands one column to the right of the furthest node that feeds it.
    fn lay_out(&mut self, links: &Links) {
        let mut columns = vec![0; self.nodes.len()];
        for _ in 0..self.nodes.len() {
            for &(from, to) in links.keys() {
                columns[to] = columns[to].max(columns[from] + 1).min(self.nodes.len());
            }
        }
        for (index, node) in self.nodes.iter_mut().enumerate() {
            let row = columns[..index].iter().filter(|column| **column == columns[index]).count();
            (node.x, node.y) = (2 + columns[index] * STEP.0, MARGIN + row * STEP.1);
            (self.width, self.height) = (self.width.max(node.x + NODE.0 + 2), self.height.max(node.y + NODE.1 + 4));
        }
        for (&(from, to), &sides) in links {
            let (start, end, span) = (&self.nodes[from], &self.nodes[to], columns[to].abs_diff(columns[from]));
            let path = if span > 1 {
                let (x, other, top) =
                    (start.x + NODE.0 * 3 / 4, end.x + NODE.0 / 4, start.y.min(end.y) - 8 * span.min(3) - 4);
                format!("M{x} {} C{x} {top} {other} {top} {other} {}", start.y, end.y)
            } else {
                let (x, y, other) = (start.x + NODE.0, start.y + NODE.1 / 2, end.y + NODE.1 / 2);
                format!("M{x} {y} C{0} {y} {0} {other} {1} {other}", x.midpoint(end.x), end.x)
            };
            self.edges.push(Edge { path, state: State::from_sides(sides) });
        }
    }
}

fn format_file_name(path: &str) -> String {
    let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
    name.char_indices().nth(21).map_or_else(|| name.to_owned(), |(end, _)| format!("{}\u{2026}", &name[..end]))
}

impl Node {
    pub fn size(&self) -> (usize, usize) {
        NODE
    }
}

impl State {
    fn from_sides(sides: [bool; 2]) -> Self {
        match sides {
            [true, false] => Self::Removed,
            [false, true] => Self::Added,
            _ => Self::Same,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Same => "same",
            Self::Changed => "changed",
            Self::Removed => "removed",
            Self::Added => "added",
        }
    }
}
