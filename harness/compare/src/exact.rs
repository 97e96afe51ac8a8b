//! Compares two masked plans argument by argument, where any difference counts.

use std::collections::HashMap;

use plan::{Job, Plan, Severity};

/// The argument after one of these quotes the whole command.
const COMMAND_RECORDING_OPTIONS: [&str; 2] = ["-record-command-line", "-dwarf-debug-flags"];

/// A masked plan, as lists of strings.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct NormalizedPlan {
    /// Each job's program, then its arguments.
    pub jobs: Vec<Vec<String>>,
    pub diagnostics: Vec<(Severity, String)>,
    /// Every line that is not a job, then the exit status.
    pub output_lines: Vec<String>,
}

impl NormalizedPlan {
    pub fn from_masked(plan: &Plan) -> Self {
        let list_args = |job: &Job| {
            let mut args = vec![job.program.clone()];
            for arg in job.args.texts() {
                let is_command = args.last().is_some_and(|last| COMMAND_RECORDING_OPTIONS.contains(&last.as_str()));
                args.push(if is_command { "<command>" } else { arg }.to_owned());
            }
            args
        };
        let lines = plan.messages.iter().map(ToString::to_string).chain(plan.stdout.lines().map(str::to_owned));
        Self {
            jobs: plan.jobs.iter().map(list_args).collect(),
            diagnostics: plan.diagnostics().map(|diagnostic| (diagnostic.severity, diagnostic.text.clone())).collect(),
            output_lines: lines.chain([format!("exit status {}", plan.status)]).collect(),
        }
    }

    pub fn get_first_error(&self) -> Option<&str> {
        self.diagnostics.iter().find(|(severity, _)| *severity >= Severity::Error).map(|(_, text)| text.as_str())
    }

    fn list_args(&self) -> impl Iterator<Item = &str> {
        self.jobs.iter().flatten().map(String::as_str)
    }

    /// The first option at which the jobs differ from those of `other`, without its value.
    pub fn find_first_difference(&self, other: &NormalizedPlan) -> String {
        let Some((our_job, other_job)) =
            self.jobs.iter().zip(&other.jobs).find(|(our_job, other_job)| our_job != other_job)
        else {
            return "the number of jobs".into();
        };
        let index = our_job.iter().zip(other_job).take_while(|(one, other)| one == other).count();
        // Of the two arguments at `index`, the one that the other job lacks is the difference.
        let is_ours_extra = our_job.get(index).is_some_and(|arg| !other_job[index..].contains(arg));
        let job = if is_ours_extra || index == other_job.len() { our_job } else { other_job };
        match job.iter().take(index + 1).rev().take(2).find(|arg| arg.starts_with('-')) {
            Some(option) if option.starts_with("-L") => "-L".into(),
            Some(option) => option.split('=').next().unwrap_or(option).to_owned(),
            None => if index == 0 { "a program" } else { "a file" }.into(),
        }
    }

    /// The arguments that this plan has more often than `other`, in order.
    pub fn list_extra_args(&self, other: &NormalizedPlan) -> Vec<&str> {
        let mut counts = HashMap::<&str, usize>::new();
        other.list_args().for_each(|arg| *counts.entry(arg).or_default() += 1);
        let is_extra = |arg: &&str| counts.get_mut(*arg).filter(|count| **count > 0).map(|count| *count -= 1).is_none();
        self.list_args().filter(is_extra).collect()
    }
}
