//! A plan with the origins of its programs, job arguments and diagnostics.

use plan::{Origin, Plan};

use super::alignment::align_plans;
use crate::config::command_line::ArgSource;

#[derive(Debug)]
pub struct Explanation {
    pub plan: Plan,
    pub target: Vec<Stage>,
    /// The user's arguments, which [`Origin::Argument`] and every list of dependencies index.
    pub arguments: Vec<Argument>,
    /// The paths that [`Origin::Probe`] indexes.
    pub finds: Vec<String>,
    /// One for each job of `plan`.
    pub jobs: Vec<JobDependencies>,
    /// For each diagnostic of `plan`, the arguments without which it is not reported.
    pub diagnostic_dependencies: Vec<Vec<usize>>,
}

/// One step from `--target=` to the triple, CPU, features and ABI that cc1 gets.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stage {
    pub name: &'static str,
    pub value: String,
    pub reason: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Argument {
    /// As diagnostics quote it.
    pub text: String,
    pub source: ArgSource,
    pub usage: ArgUsage,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ArgUsage {
    /// It is the origin of a job argument.
    Used,
    /// It is the origin of no job argument, but the plan is different without it.
    Steered,
    /// The plan is the same without it, because of the argument at this index.
    Overridden(usize),
    /// The driver claimed it, and the plan is the same without it.
    NoEffect,
    /// Nothing claimed it.
    Ignored,
}

/// What planning the command again without each argument shows about one job.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct JobDependencies {
    /// The arguments without which the whole job is absent.
    pub job: Vec<usize>,
    /// For each job argument, the arguments other than its origin without which it is absent.
    pub args: Vec<Vec<usize>>,
    /// The job arguments that the reference predicts and a real driver's job lacks.
    pub missing_args: Vec<String>,
}

impl Explanation {
    /// A phrase that completes "because of ...".
    pub fn describe(&self, origin: Origin) -> String {
        match origin {
            Origin::Argument(index) => {
                let Argument { text, source, .. } = &self.arguments[index as usize];
                match source {
                    ArgSource::CommandLine => format!("the argument {text}"),
                    ArgSource::ResponseFile(path) => format!("the argument {text} in the response file {path}"),
                    ArgSource::ConfigFile(path) => format!("the argument {text} in the configuration file {path}"),
                    ArgSource::Variable(name) => format!("the argument {text} in the variable {name}"),
                    ArgSource::ProgramName => format!("the argument {text}, implied by the program name"),
                }
            }
            Origin::Probe(index) => format!("finding {}", self.finds[index as usize]),
            Origin::Variable(name) => format!("the variable {name}"),
            Origin::Default(rule) => rule.description().to_owned(),
            Origin::Printed => "unexplained: the reference does not predict it".to_owned(),
        }
    }

    /// Replaces the reference's plan with `real_plan`. What the two share keeps its origins; the rest has
    /// [`Origin::Printed`].
    pub(super) fn adopt_plan(&mut self, mut real_plan: Plan) {
        let job_matches = align_plans(&real_plan, &self.plan);
        let mut jobs = Vec::new();
        for (job, job_match) in real_plan.jobs.iter_mut().zip(job_matches) {
            let mut dependencies =
                JobDependencies { args: vec![Vec::new(); job.args.as_slice().len()], ..JobDependencies::default() };
            if let Some(job_match) = job_match {
                let (predicted, known) = (&self.plan.jobs[job_match.job_index], &self.jobs[job_match.job_index]);
                let mut missing: Vec<_> = predicted.args.texts().map(Some).collect();
                for (index, arg) in job.args.as_mut_slice().iter_mut().enumerate() {
                    let Some(predicted_index) = job_match.arg_indices[index] else { continue };
                    arg.origin = predicted.args.as_slice()[predicted_index].origin;
                    dependencies.args[index].clone_from(&known.args[predicted_index]);
                    missing[predicted_index] = None;
                }
                if job.program == predicted.program {
                    job.program_origin = predicted.program_origin;
                }
                dependencies.job.clone_from(&known.job);
                dependencies.missing_args = missing.into_iter().flatten().map(str::to_owned).collect();
            }
            jobs.push(dependencies);
        }
        let find_dependencies = |text: &str| {
            let index = self.plan.diagnostics().position(|predicted| predicted.text == text)?;
            Some(self.diagnostic_dependencies[index].clone())
        };
        self.diagnostic_dependencies =
            real_plan.diagnostics().map(|diagnostic| find_dependencies(&diagnostic.text).unwrap_or_default()).collect();
        (self.plan, self.jobs) = (real_plan, jobs);
    }
}
