//! Plans one golden's command, in an environment that is the same on every machine.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use compare::{Masks, Purpose, is_driver_output};
use fs::FileError;
use lit::Scratch;
use options::Opt;
use plan::{ArgList, Origin, Plan};
use regex::Regex;
use runner::{DriverUnderTest, Failure, Invocation};

use super::commands::Command;
use super::file::Golden;
use build::parse_each;

/// The paths that contain the full version, which changes with each patch release.
static VERSIONED_PATH: LazyLock<Regex> = compare::pattern!(r"(/llvm-lto/|/libLTO\.)\d+(\.\d+)*[a-z]*\b");

static HASH: LazyLock<Regex> = compare::pattern!(r"\b[0-9a-f]{12,}\b");

/// A driver that hangs on every command would otherwise cost one timeout for each golden.
const MAX_CONSECUTIVE_TIMEOUTS: usize = 8;

pub struct Recorder<'a> {
    driver: &'a DriverUnderTest,
    scratch: &'a Scratch,
    masks: Masks,
    /// The file name of the program that runs `-cc1` jobs, such as `zig`.
    executable_name: Option<String>,
    /// Where a user's own sysroot manifests may be.
    manifest_directories: Vec<PathBuf>,
    consecutive_timeouts: AtomicUsize,
}

impl<'a> Recorder<'a> {
    pub fn new(driver: &'a DriverUnderTest, scratch: &'a Scratch, root: &Path) -> Self {
        let home = std::env::home_dir().unwrap_or_default();
        let masks = runner::create_masks(&[driver], Purpose::Record).with_directory(&home, "<home>");
        let root = root.canonicalize().unwrap_or_else(|_| root.to_owned());
        let manifest_directories = root.ancestors().take(3).map(|directory| directory.join("sysroots")).collect();
        let trivial_plan = driver.plan(&Invocation::new(["-c", "-x", "c", "/dev/null"]));
        let executable_name =
            trivial_plan.ok().and_then(|plan| Some(plan.jobs.first()?.program.rsplit('/').next()?.to_owned()));
        Self {
            driver,
            scratch,
            masks,
            executable_name,
            manifest_directories,
            consecutive_timeouts: AtomicUsize::new(0),
        }
    }

    /// The outer error is in the command; the inner one is the driver's.
    pub fn record(&self, command: &Command) -> Result<Result<Golden, Failure>, FileError> {
        if self.consecutive_timeouts.load(Ordering::Relaxed) >= MAX_CONSECUTIVE_TIMEOUTS {
            return Ok(Err(Failure::NotStarted(format!(
                "it timed out on {MAX_CONSECUTIVE_TIMEOUTS} commands in a row"
            ))));
        }
        let create_error = |cause: String| FileError::at(&command.file_path, command.line_number, cause);
        let topic = command.file_path.canonicalize().map_err(|error| create_error(error.to_string()))?;
        let topic = topic.parent().unwrap_or(&topic);
        let work = tempfile::tempdir_in(self.scratch.path()).map_err(|error| create_error(error.to_string()))?;
        let mut masks = self.masks.clone().with_directory(work.path(), "<work>").with_directory(topic, "<topic>");
        let mut args = Vec::new();
        for arg in &command.args {
            let mut parts = arg.split("%{sysroot:");
            let expand_topic = |text: &str| text.replace("%S", &topic.to_string_lossy());
            let mut expanded = expand_topic(parts.next().unwrap_or_default());
            for part in parts {
                let (name, rest) =
                    part.split_once('}').ok_or_else(|| create_error("`%{sysroot:` is never closed".into()))?;
                let path = self.scratch.sysroots().get_path_among(&self.manifest_directories, name);
                let path = path.map_err(|error| create_error(error.to_string()))?;
                masks = masks.with_directory(&path, &format!("<sysroot:{name}>"));
                expanded.extend([&*path.to_string_lossy(), &expand_topic(rest)]);
            }
            args.push(expanded);
        }
        create_inputs(&args, work.path()).map_err(|error| create_error(format!("cannot create an input: {error}")))?;
        let invocation = Invocation::new(args).in_directory(work.path());
        let result = self.driver.plan(&invocation);
        match result {
            Err(Failure::TimedOut) => _ = self.consecutive_timeouts.fetch_add(1, Ordering::Relaxed),
            _ => self.consecutive_timeouts.store(0, Ordering::Relaxed),
        }
        Ok(result.and_then(|plan| {
            let mut plan = masks.apply(&plan, self.driver.identity().release(), &invocation.args, &mut BTreeSet::new());
            self.mask_executable_name(&mut plan);
            mask_versions(&mut plan);
            let plan = self.mask_cache_paths(plan);
            let is_plan = is_driver_output(&plan, &invocation.args);
            is_plan.then(|| Golden { command: command.args.clone(), plan }).ok_or(Failure::NoPlan)
        }))
    }

    /// A wrapper such as `zig cc` names files in the cache that we give it, with random or hashed components.
    fn mask_cache_paths(&self, plan: Plan) -> Plan {
        let temp_dir = self.driver.temp_dir().to_string_lossy();
        let messages = plan.messages.iter().map(ToString::to_string);
        let has_cache_path = plan.jobs.iter().flat_map(|job| job.args.texts()).any(|arg| arg.contains(&*temp_dir))
            || messages.into_iter().any(|message| message.contains(&*temp_dir));
        if !has_cache_path {
            return plan;
        }
        compare::map_plan_text(&plan, |text| match text.contains(&*temp_dir) {
            true => HASH.replace_all(&text.replace(&*temp_dir, "<tmp>"), "<hash>").into_owned(),
            false => text.to_owned(),
        })
    }

    /// The driver also names itself outside `-cc1` jobs, as in `--thinlto-remote-compiler=`.
    fn mask_executable_name(&self, plan: &mut Plan) {
        let Some(name) = &self.executable_name else { return };
        plan.jobs.iter_mut().filter(|job| job.program == *name).for_each(|job| job.program = "clang".into());
        let path = format!("<install>/bin/{name}");
        let ends_name = |rest: &str| rest.is_empty() || rest.starts_with(' ');
        rewrite_arguments(plan, |arg| {
            let (before, after) = arg.split_once(&path).filter(|(_, after)| ends_name(after))?;
            Some(format!("{before}<install>/bin/clang{after}"))
        });
    }
}

/// Also applied to stored goldens, which may predate this mask.
pub fn mask_versions(plan: &mut Plan) {
    rewrite_arguments(plan, |arg| {
        (arg.contains("LTO.") || arg.contains("-lto/")).then(|| VERSIONED_PATH.replace(arg, "$1<version>").into_owned())
    });
}

fn rewrite_arguments(plan: &mut Plan, rewrite: impl Fn(&str) -> Option<String>) {
    for job in plan.jobs.iter_mut().filter(|job| job.args.texts().any(|arg| rewrite(arg).is_some())) {
        let args: Vec<_> = job.args.texts().map(|arg| rewrite(arg).unwrap_or_else(|| arg.to_owned())).collect();
        job.args = ArgList::default();
        job.args.extend(args, Origin::Printed);
    }
}

/// A plan depends on an input's name alone, so each relative input is an empty file.
fn create_inputs(args: &[String], work_directory: &Path) -> std::io::Result<()> {
    let parsed = parse_each(args);
    let inputs = parsed.iter().filter(|(arg, _)| arg.is([Opt::INPUT, Opt::_DASH_DASH, Opt::_SLASH_Tc, Opt::_SLASH_Tp]));
    let is_inside = |path: &&String| Path::new(path).components().all(|part| matches!(part, Component::Normal(_)));
    for input in inputs.flat_map(|(arg, _)| arg.values()).filter(is_inside).filter(|path| !path.is_empty()) {
        let path = work_directory.join(input);
        std::fs::create_dir_all(path.parent().unwrap_or(work_directory))?;
        std::fs::write(path, "")?;
    }
    Ok(())
}

/// A host directory that `plan` searches, which shows that its command has no sysroot.
pub fn find_host_directory(plan: &Plan) -> Option<&str> {
    let mut paths = plan.jobs.iter().flat_map(|job| job.args.texts()).map(|arg| arg.trim_start_matches("-L"));
    paths.find(|path| ["/usr/include", "/usr/lib/gcc", "/usr/local/"].iter().any(|prefix| path.starts_with(prefix)))
}
