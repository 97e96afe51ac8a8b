//! The way from the target that was written to the triple, CPU, features and ABI that cc1 gets.

use host::Host;
use plan::{Job, JobArg};

use super::explanation::{Explanation, Stage};
use crate::config::profile::Profile;

/// cc1's options that describe the machine.
const PARTS: [(&str, &str); 5] = [
    ("effective triple", "-triple"),
    ("CPU", "-target-cpu"),
    ("features", "-target-feature"),
    ("ABI", "-target-abi"),
    ("float ABI", "-mfloat-abi"),
];

fn get_values<'a>(job: &'a Job, option: &'a str) -> impl Iterator<Item = &'a JobArg> {
    job.args.as_slice().windows(2).filter(move |pair| pair[0].text == option).map(|pair| &pair[1])
}

/// `as_written` is the value of `--target=`, and `driver` the triple that chose the toolchain.
pub fn get_stages(
    explanation: &Explanation,
    [as_written, driver]: [&str; 2],
    program: &str,
    host: &dyn Host,
    profile: &Profile,
) -> Vec<Stage> {
    let is_host = |job: &&Job| {
        job.args.contains("-triple")
            && !job.args.contains("-fcuda-is-device")
            && !job.args.contains("-fopenmp-is-target-device")
    };
    let jobs = &explanation.plan.jobs;
    let Some(job) = jobs.iter().find(is_host).or(jobs.iter().find(|job| job.args.contains("-triple"))) else {
        return Vec::new();
    };
    let stage = |name, value: &str, reason: &str| Stage { name, value: value.to_owned(), reason: reason.to_owned() };
    let normal = triple::normalize(as_written);
    let mut stages =
        vec![stage("typed", as_written, if as_written == profile.default_triple { "the default target" } else { "" })];
    stages.extend((normal != as_written).then(|| stage("normalised", &normal, "each part put in its place")));
    stages.extend(
        (driver != normal)
            .then(|| stage("driver's triple", driver, "options for word size, byte order or architecture")),
    );
    for (name, option) in PARTS {
        let arguments: Vec<&JobArg> = get_values(job, option).collect();
        for same in arguments.chunk_by(|earlier, later| earlier.origin == later.origin) {
            let texts: Vec<&str> = same.iter().map(|argument| &*argument.text).collect();
            stages.push(stage(name, &texts.join(" "), &explanation.describe(same[0].origin)));
        }
    }
    // The comparison is with the reference's plan, so it holds only for a target that the reference predicts.
    let is_predicted =
        PARTS.iter().flat_map(|part| get_values(job, part.1)).all(|arg| arg.origin != plan::Origin::Printed);
    stages.extend(is_predicted.then(|| get_triple_alone(job, program, host, profile)).flatten());
    stages
}

/// Two commands can end at one triple and still be for different machines.
fn get_triple_alone(job: &Job, program: &str, host: &dyn Host, profile: &Profile) -> Option<Stage> {
    let target = format!("--target={}", get_values(job, "-triple").next()?.text);
    let argv = [program, "-###", &target, "-c", "-xc", "-"].map(String::from);
    let alone =
        crate::pipeline::compilation::compile(&argv, host, profile).ok()?.into_plan().jobs.into_iter().next()?;
    let texts = |job, option| get_values(job, option).map(|argument| argument.text.clone()).collect::<Vec<_>>();
    let differing: Vec<&str> = PARTS
        .into_iter()
        .filter(|&(_, option)| texts(job, option) != texts(&alone, option))
        .map(|part| part.0)
        .collect();
    let reason = match differing.is_empty() {
        true => "ends at the same target".to_owned(),
        false => format!("ends at the same triple, but differs in: {}", differing.join(", ")),
    };
    Some(Stage { name: "the triple alone", value: target, reason })
}
