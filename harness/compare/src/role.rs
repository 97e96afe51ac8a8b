//! What a job is for, and which job of another plan has the same role.

use std::fmt;

use plan::Job;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Role {
    /// The architecture of a job that works for a GPU; empty if the job names none.
    pub device: Option<String>,
    pub stage: Stage,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    Compile,
    Assemble,
    Bundle,
    Link,
    Tool(String),
}

const DEVICE_FLAGS: [&str; 4] =
    ["-fcuda-is-device", "-fopenmp-is-target-device", "-fopenmp-is-device", "-fsycl-is-device"];
const BUNDLERS: [&str; 4] = ["fatbinary", "clang-offload-bundler", "clang-offload-packager", "llvm-offload-binary"];

impl Role {
    pub fn of(job: &Job) -> Self {
        let name = get_tool_name(job);
        let device = |architecture: Option<&str>| Some(architecture.unwrap_or_default().to_owned());
        let (device, stage) = match (job.args.texts().next().unwrap_or_default(), name) {
            ("-cc1" | "-fc1", _) if DEVICE_FLAGS.iter().any(|flag| job.args.contains(flag)) => {
                (device(get_value(job, "-target-cpu")), Stage::Compile)
            }
            ("-cc1" | "-fc1", _) => (None, Stage::Compile),
            ("-cc1as", _) => (None, Stage::Assemble),
            (_, "ptxas") => (device(get_value(job, "--gpu-name")), Stage::Assemble),
            (_, "nvlink" | "clang-nvlink-wrapper") => (device(get_value(job, "-arch")), Stage::Link),
            _ if job.args.contains("elf64_amdgpu") || is_wrapped_amdgpu_link(job) => {
                (device(job.args.texts().find_map(|argument| argument.strip_prefix("-plugin-opt=mcpu="))), Stage::Link)
            }
            _ if BUNDLERS.contains(&name) => (None, Stage::Bundle),
            _ if name == "as" || name.ends_with("-as") => (None, Stage::Assemble),
            _ if is_linker(name) => (None, Stage::Link),
            _ => (None, Stage::Tool(name.to_owned())),
        };
        Self { device, stage }
    }
}

fn get_tool_name(job: &Job) -> &str {
    job.program.rsplit(['/', '\\']).next().unwrap_or_default().trim_end_matches(".exe")
}

/// A link inside `clang-linker-wrapper` writes an image, and names no emulation.
fn is_wrapped_amdgpu_link(job: &Job) -> bool {
    get_value(job, "-o").is_some_and(|output| output.contains(".amdgcn.") && output.ends_with(".img"))
}

fn is_linker(name: &str) -> bool {
    let last = name.rsplit('-').next().unwrap_or(name);
    ["ld", "lld", "link", "mold"].contains(&last) && name != "llvm-link"
        || last.starts_with("ld.")
        || ["ld64.lld", "clang-linker-wrapper"].contains(&name)
}

/// The argument after the first `option`.
pub fn get_value<'a>(job: &'a Job, option: &str) -> Option<&'a str> {
    job.args.texts().skip_while(|argument| *argument != option).nth(1)
}

impl fmt::Display for Role {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let stage = match &self.stage {
            Stage::Compile => "compile",
            Stage::Assemble => "assemble",
            Stage::Bundle => "bundle",
            Stage::Link => "link",
            Stage::Tool(name) => name,
        };
        match self.device.as_deref() {
            None if self.stage == Stage::Compile => out.write_str("host compile"),
            None => out.write_str(stage),
            Some("") => write!(out, "device {stage}"),
            Some(architecture) => write!(out, "device {stage} ({architecture})"),
        }
    }
}

/// Indices in two lists of jobs. A job without a partner is alone in its pair.
pub type Pair = (Option<usize>, Option<usize>);

/// Pairs the most alike first, so that one job more or less does not shift the others.
pub fn pair_jobs(before: &[Job], after: &[Job]) -> Vec<Pair> {
    struct JobKey<'a> {
        role: Role,
        source: Option<&'a str>,
        action: Option<&'a str>,
        triple: Option<&'a str>,
        /// A linker wrapper that only links device code has the role of a link, but is never the host's.
        is_fat_binary: bool,
    }
    fn describe_job(job: &Job) -> JobKey<'_> {
        let action =
            job.args.texts().find(|argument| matches!(*argument, "-E" | "-S") || argument.starts_with("-emit-"));
        JobKey {
            role: Role::of(job),
            is_fat_binary: job.args.contains("--emit-fatbin-only"),
            source: get_value(job, "-main-file-name"),
            action,
            triple: get_value(job, "-triple"),
        }
    }
    let criteria: [fn(&JobKey, &JobKey) -> bool; 6] = [
        |a, b| a.role == b.role && a.source == b.source && a.action == b.action && a.triple == b.triple,
        |a, b| a.role == b.role && a.source == b.source && a.action == b.action,
        |a, b| a.role == b.role && a.source == b.source,
        |a, b| a.role == b.role,
        |a, b| a.role.stage == b.role.stage && a.role.device.is_some() == b.role.device.is_some(),
        // A linker under a name that we do not know is still the linker.
        |a, b| {
            [a, b].iter().all(|job| job.role.device.is_none() && matches!(job.role.stage, Stage::Link | Stage::Tool(_)))
        },
    ];
    let (old_jobs, new_jobs): (Vec<_>, Vec<_>) =
        (before.iter().map(describe_job).collect(), after.iter().map(describe_job).collect());
    let mut partners = vec![None; old_jobs.len()];
    let mut taken = vec![false; new_jobs.len()];
    for is_match in criteria {
        for (job, partner) in old_jobs.iter().zip(&mut partners).filter(|(_, partner)| partner.is_none()) {
            *partner = (0..new_jobs.len()).find(|&index| {
                !taken[index] && job.is_fat_binary == new_jobs[index].is_fat_binary && is_match(job, &new_jobs[index])
            });
            partner.iter().for_each(|&index| taken[index] = true);
        }
    }
    let mut pairs: Vec<Pair> =
        partners.into_iter().enumerate().map(|(index, partner)| (Some(index), partner)).collect();
    for index in (0..new_jobs.len()).filter(|&index| !taken[index]) {
        let insertion_index = pairs.iter().position(|(_, partner)| partner.is_some_and(|partner| partner > index));
        pairs.insert(insertion_index.unwrap_or(pairs.len()), (None, Some(index)));
    }
    pairs
}
