//! Matches the jobs and job arguments of one plan with those of another.

use std::collections::HashSet;

use plan::{Job, Plan};
use similar::{Algorithm, DiffOp};

use crate::types::path;

/// The counterpart of a job in the other plan.
pub struct JobMatch {
    pub job_index: usize,
    /// For each argument of the job, the index of the equal argument of the counterpart.
    pub arg_indices: Vec<Option<usize>>,
}

/// One entry for each job of `plan`. The most similar jobs are paired first, and only jobs of the same tool.
pub fn align_plans(plan: &Plan, other: &Plan) -> Vec<Option<JobMatch>> {
    let mask_plan = |plan: &Plan| -> Vec<Vec<String>> {
        plan.jobs.iter().map(|job| job.args.texts().map(mask_random_names).collect()).collect()
    };
    let (masked, other_masked) = (mask_plan(plan), mask_plan(other));
    let mut candidates = Vec::new();
    for (index, args) in masked.iter().enumerate() {
        let distinct: HashSet<&String> = args.iter().collect();
        for (other_index, other_args) in other_masked.iter().enumerate() {
            if get_tool(&plan.jobs[index]) == get_tool(&other.jobs[other_index]) {
                let common_count = other_args.iter().filter(|arg| distinct.contains(arg)).count();
                candidates.push(((args.len() + other_args.len()).saturating_sub(2 * common_count), index, other_index));
            }
        }
    }
    candidates.sort_unstable();
    let mut matches: Vec<Option<JobMatch>> = plan.jobs.iter().map(|_| None).collect();
    let mut matched = HashSet::new();
    for (_, index, job_index) in candidates {
        if matches[index].is_none() && matched.insert(job_index) {
            matches[index] =
                Some(JobMatch { job_index, arg_indices: align_args(&masked[index], &other_masked[job_index]) });
        }
    }
    matches
}

/// Every linker counts as one tool, so that `-fuse-ld=` changes a job and does not replace it.
fn get_tool(job: &Job) -> &str {
    match (job.args.texts().next(), path::file_name(&job.program)) {
        (Some(mode @ ("-cc1" | "-cc1as" | "-fc1")), _) => mode,
        (_, name) if name.split(['.', '-']).any(|part| matches!(part, "ld" | "ld64" | "lld" | "link")) => "ld",
        (_, name) => name,
    }
}

fn align_args(args: &[String], other_args: &[String]) -> Vec<Option<usize>> {
    let mut indices = vec![None; args.len()];
    for operation in similar::capture_diff_slices(Algorithm::Myers, args, other_args) {
        if let DiffOp::Equal { old_index, new_index, len } = operation {
            (0..len).for_each(|offset| indices[old_index + offset] = Some(new_index + offset));
        }
    }
    indices
}

/// Drops the six random hexadecimal digits of each temporary name, as in `/tmp/a-1f2e3d.o`.
fn mask_random_names(text: &str) -> String {
    let is_random = |part: &str| {
        let digit_count = part.bytes().take_while(u8::is_ascii_hexdigit).count();
        digit_count == 6 && (part.len() == 6 || part[6..].starts_with(['.', '/']))
    };
    let parts = text.split('-').map(|part| if text.contains('/') && is_random(part) { &part[6..] } else { part });
    parts.collect::<Vec<_>>().join("-")
}
