//! Adds the jobs that `clang-linker-wrapper` would run to a plan, since `-###` shows only the wrapper.
//!
//! The wrapper's `--dry-run` is given empty device images, and the driver then plans each device link that it prints.

use std::path::{Path, PathBuf};

use compare::get_value;
use plan::{Job, Plan};
use process::Command;
use runner::{DriverUnderTest, Invocation, Output};

const WRAPPER: &str = "clang-linker-wrapper";
/// The wrapper prints its commands without quotes, so its temporary files need a path without spaces.
const RELATIVE_TEMP_DIR: &str = "linker-wrapper-files";
const PACKAGERS: [&str; 2] = ["llvm-offload-binary", "clang-offload-packager"];
/// The wrapper's own options. It would also act on the host linker's `-mllvm`, which can load a library.
const FORWARDED_OPTIONS: [&str; 10] = [
    "--should-extract=",
    "--device-compiler=",
    "--device-linker=",
    "--device-debug",
    "--host-triple=",
    "--cuda-path=",
    "--compress",
    "--opt-level=",
    "--ptxas-arg=",
    "--emit-fatbin-only",
];

/// Changes neither plan unless both can be expanded. The error names what was not compared, and why.
pub fn expand_device_links(
    drivers: [&DriverUnderTest; 2],
    invocation: &Invocation,
    plans: &mut [Plan; 2],
) -> Result<(), String> {
    if plans.iter().any(|plan| plan.status != 0) || !plans.iter().flat_map(|plan| &plan.jobs).any(is_wrapper) {
        return Ok(());
    }
    let expand_side = |side: usize| {
        let error = |cause| format!("the device link inside {WRAPPER}: {} {cause}", drivers[side].name());
        let mut jobs = Vec::new();
        for job in &plans[side].jobs {
            if is_wrapper(job) {
                jobs.extend(list_inner_jobs(drivers[side], invocation, &plans[side], job).map_err(error)?);
            }
            jobs.push(job.clone());
        }
        Ok::<_, String>(jobs)
    };
    let (before, after) = rayon::join(|| expand_side(0), || expand_side(1));
    (plans[0].jobs, plans[1].jobs) = (before?, after?);
    Ok(())
}

fn is_wrapper(job: &Job) -> bool {
    job.program.ends_with(WRAPPER)
}

fn list_inner_jobs(
    driver: &DriverUnderTest,
    invocation: &Invocation,
    plan: &Plan,
    wrapper: &Job,
) -> Result<Vec<Job>, String> {
    let images = list_images(plan, wrapper);
    // Without relocatable device code, the host link finds no image to link.
    let is_already_linked = !wrapper.args.contains("--emit-fatbin-only")
        && plan.jobs.iter().any(|job| job.args.contains("-fcuda-include-gpubinary"));
    if images.is_empty() || is_already_linked {
        return Ok(Vec::new());
    }
    let directory = tempfile::tempdir_in(driver.temp_dir()).map_err(|error| error.to_string())?;
    std::fs::write(directory.path().join("empty.bc"), "").map_err(|error| error.to_string())?;
    std::fs::create_dir(directory.path().join(RELATIVE_TEMP_DIR)).map_err(|error| error.to_string())?;
    let run_tool = |names: &[&str], args: Vec<String>| {
        let program = find_own_tool(driver, names).ok_or_else(|| format!("has no {} beside it", names[0]))?;
        let variables = vec![("TMPDIR".into(), RELATIVE_TEMP_DIR.into())];
        let template =
            driver.create_command(&Invocation { variables, ..Invocation::default().in_directory(directory.path()) });
        let command = Command { program, args: args.into_iter().map(Into::into).collect(), ..template };
        match Output::from_outcome(driver.launcher().run(&command)) {
            Ok(output) if output.status == 0 => Ok(output.stderr),
            Ok(output) => {
                Err(format!("has a {} that fails: {}", names[0], output.stderr.lines().last().unwrap_or_default()))
            }
            Err(failure) => Err(format!("has a {} that {failure}", names[0])),
        }
    };
    run_tool(&PACKAGERS, ["-o".into(), "images.out".into()].into_iter().chain(images).collect())?;
    let forwarded = wrapper.args.texts().filter(|arg| FORWARDED_OPTIONS.iter().any(|option| arg.starts_with(option)));
    let fixed = ["--dry-run", "--linker-path=ld", "-o", "a.out", "images.out"];
    let printed = Plan::parse("", &run_tool(&[WRAPPER], forwarded.chain(fixed).map(String::from).collect())?, 0);
    let temp_dir = driver.temp_dir().to_string_lossy();
    let printed = compare::map_plan_text(&printed, |text| text.replace(RELATIVE_TEMP_DIR, &temp_dir));
    let mut jobs = Vec::new();
    for job in printed.jobs.into_iter().filter(|job| job.program != "ld") {
        if job.args.texts().any(|arg| arg.starts_with("--target=")) {
            jobs.extend(plan_device_link(driver, invocation, &job)?);
        } else {
            jobs.push(job);
        }
    }
    Ok(jobs)
}

fn plan_device_link(driver: &DriverUnderTest, invocation: &Invocation, job: &Job) -> Result<Vec<Job>, String> {
    // The wrapper has already deleted the objects that it extracted.
    let is_extracted = |arg: &&str| Path::new(arg).starts_with(driver.temp_dir()) && Some(*arg) != get_value(job, "-o");
    job.args
        .texts()
        .filter(is_extracted)
        .try_for_each(|path| std::fs::write(path, ""))
        .map_err(|error| error.to_string())?;
    let args = job.args.texts().map(String::from).collect();
    let plan = driver.plan(&Invocation { args, ..invocation.clone() }).map_err(|failure| failure.to_string())?;
    if plan.jobs.is_empty() { Err("plans no job for it".into()) } else { Ok(plan.jobs) }
}

/// Arguments for the packager: the plan's own images, or for a link of object files, one for each architecture.
fn list_images(plan: &Plan, wrapper: &Job) -> Vec<String> {
    let packaged = plan
        .jobs
        .iter()
        .flat_map(|job| job.args.texts())
        .filter_map(|arg| arg.strip_prefix("--image=file=")?.split_once(",triple="));
    let mut images: Vec<_> = packaged.map(|(_, description)| description.to_owned()).collect();
    if images.is_empty() {
        let describe = |architecture: &str| match architecture.starts_with("sm_") {
            true => format!("nvptx64-nvidia-cuda,arch={architecture},kind=cuda"),
            false => format!("amdgcn-amd-amdhsa,arch={architecture},kind=hip"),
        };
        images.extend(wrapper.args.texts().filter_map(|arg| arg.strip_prefix("--should-extract=")).map(describe));
    }
    images.sort();
    images.dedup();
    images.iter().map(|description| format!("--image=file=empty.bc,triple={description}")).collect()
}

/// Only a tool of the driver's own installation is run, never one that a command points to.
fn find_own_tool(driver: &DriverUnderTest, names: &[&str]) -> Option<PathBuf> {
    let directory = Path::new(driver.identity().installed_dir.as_ref()?);
    names.iter().map(|name| directory.join(name)).find(|path| process::is_executable(path))
}
