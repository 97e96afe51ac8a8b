//! Which job's output feeds which other job.

use std::collections::BTreeSet;

use plan::Job;

use super::role::get_value;
use crate::mask::MASKED_TEMPORARY;

/// The position of each job that makes a file, with that of a job that reads it. The plan must be masked.
pub fn find_job_dependencies(jobs: &[Job]) -> BTreeSet<(usize, usize)> {
    let mut producers = std::collections::HashMap::new();
    let mut edges = BTreeSet::new();
    for (index, job) in jobs.iter().enumerate() {
        for argument in job.args.texts() {
            let file = MASKED_TEMPORARY.find(argument).map(|found| *producers.entry(found.as_str()).or_insert(index));
            let producer = file.or_else(|| producers.get(argument.rsplit('=').next()?).copied());
            edges.extend(producer.filter(|producer| *producer != index).map(|producer| (producer, index)));
        }
        producers.extend(get_output(job).map(|output| (output, index)));
    }
    edges
}

pub fn get_output(job: &Job) -> Option<&str> {
    let joined =
        || job.args.texts().find_map(|argument| argument.strip_prefix("-out:").or(argument.strip_prefix("-output=")));
    ["-o", "--output-file", "--create"].into_iter().find_map(|option| get_value(job, option)).or_else(joined)
}

/// Whether a job of `plan` has `path` as an input, perhaps under another directory.
pub fn reads_file(plan: &plan::Plan, path: &str) -> bool {
    let file_name = |path: &str| path.rsplit(['/', '\\', '=', ',']).next().unwrap_or_default().to_owned();
    let name = file_name(path);
    plan.jobs.iter().any(|job| {
        let arguments: Vec<_> = job.args.texts().collect();
        let is_input = |pair: &[&str]| {
            !["-main-file-name", "-o"].contains(&pair[0]) && pair[1].ends_with(&name) && file_name(pair[1]) == name
        };
        arguments.first().is_some_and(|first| file_name(first) == name) || arguments.windows(2).any(is_input)
    })
}

/// Whether the last job of a masked plan writes a temporary file, which shows that the jobs after it are missing.
pub fn has_unread_temp_file(plan: &plan::Plan) -> bool {
    plan.jobs.last().and_then(get_output).is_some_and(|output| output.starts_with(crate::mask::TEMPORARY_DIRECTORY))
}
