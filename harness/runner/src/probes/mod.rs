//! What a driver looked for on disk, and why.

mod purpose;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use process::{Command, TracingDenied};
use sysroot::Capture;

use crate::{DriverUnderTest, Failure, Invocation, Output};
pub use purpose::Purpose;

/// One path, however often it was probed.
#[derive(Clone, Debug)]
pub struct Probe {
    /// As the driver spelled it.
    pub path: PathBuf,
    pub purpose: Purpose,
    pub existed: bool,
    /// It was opened, so a directory may have been listed.
    pub was_opened: bool,
    pub access_count: usize,
    /// The command has a sysroot, and the driver chose this path outside it.
    pub escapes: bool,
}

/// One traced run.
pub struct FileAccessTrace {
    pub result: Result<Output, Failure>,
    pub sysroot: Option<PathBuf>,
    /// In the order of their first use.
    pub probes: Vec<Probe>,
}

/// The directories and files that were handed to the driver. Their names say nothing of what it looked for.
struct KnownPaths {
    sysroot: Option<PathBuf>,
    /// The programs of the command, with and without links resolved.
    programs: Vec<PathBuf>,
    /// The installation, the working directory and the temporary one.
    base_directories: Vec<PathBuf>,
    search_path: Vec<PathBuf>,
    arguments: HashSet<PathBuf>,
    temporaries: PathBuf,
}

impl FileAccessTrace {
    /// `command` is one of `driver`'s.
    pub fn record(driver: &DriverUnderTest, command: &Command) -> Result<Self, TracingDenied> {
        let trace = driver.launcher().trace(command)?;
        let known = KnownPaths::new(driver, command, &String::from_utf8_lossy(&trace.outcome.stderr));
        let (mut probes, mut positions) = (Vec::<Probe>::new(), HashMap::new());
        let mut is_loading = true;
        for probe in &trace.probes {
            is_loading = (is_loading || is_first_loader_probe(&probe.path)) && is_loader_probe(&probe.path);
            let position = *positions.entry(probe.path.as_os_str()).or_insert(probes.len());
            let purpose = if is_loading { Purpose::Start } else { known.classify_path(&probe.path) };
            let escapes = known.is_escape(&probe.path, purpose);
            if position == probes.len() {
                probes.push(Probe {
                    path: probe.path.clone(),
                    purpose,
                    existed: probe.existed,
                    was_opened: false,
                    access_count: 0,
                    escapes,
                });
            } else if probes[position].purpose == Purpose::Start {
                (probes[position].purpose, probes[position].escapes) = (purpose, escapes);
            }
            probes[position].access_count += 1;
            probes[position].was_opened |= probe.call.starts_with("open");
            is_loading |= probe.call.starts_with("exec") && probe.existed;
        }
        Ok(Self { result: Output::from_outcome(trace.outcome), sysroot: known.sysroot, probes })
    }

    /// A user's command, with `-###` unless it is to be really run.
    pub fn record_command(driver: &DriverUnderTest, args: &[String], is_real_run: bool) -> Result<Self, TracingDenied> {
        let args = if is_real_run { args.to_vec() } else { crate::add_dry_run_flag(args) };
        Self::record(driver, &driver.create_command(&Invocation::new(args)))
    }

    /// What the driver found under the sysroot, or under `/` if the command has none.
    pub fn capture(&self, description: String) -> std::io::Result<Capture> {
        let root = self.sysroot.as_deref().unwrap_or(Path::new("/"));
        let mut capture = Capture::new(root, description)?;
        let chosen = self.probes.iter().filter(|probe| !matches!(probe.purpose, Purpose::Start | Purpose::Arguments));
        for probe in chosen.filter(|probe| probe.existed) {
            if let Ok(rest) = probe.path.strip_prefix(root) {
                capture.add(rest, usize::from(probe.was_opened))?;
            }
        }
        Ok(capture)
    }

    pub fn list_probes(&self, purpose: Purpose) -> impl Iterator<Item = &Probe> {
        self.probes.iter().filter(move |probe| probe.purpose == purpose)
    }
}

fn is_first_loader_probe(path: &Path) -> bool {
    path.starts_with("/etc") && path.to_string_lossy().contains("/ld.so.")
}

/// The loader tries each library in each directory of its search path, and then probes that directory.
fn is_loader_probe(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let directories = ["lib", "lib64", "tls", "haswell", "avx512_1", "x86_64", "aarch64", "atomics"];
    name.contains(".so") || name.starts_with("x86-64-v") || directories.contains(&&*name)
}

impl KnownPaths {
    fn new(driver: &DriverUnderTest, command: &Command, stderr: &str) -> Self {
        let args: Vec<_> = command.args.iter().map(|arg| arg.to_string_lossy()).collect();
        let sysroot = args.iter().enumerate().rev().find_map(|(index, arg)| match &**arg {
            "--sysroot" | "-isysroot" | "/winsysroot" => args.get(index + 1).map(|value| PathBuf::from(&**value)),
            _ => arg.strip_prefix("--sysroot=").map(PathBuf::from),
        });
        let with_real = |path: PathBuf| path.canonicalize().into_iter().chain([path]);
        let programs = driver.command().iter().map(PathBuf::from).filter(|path| path.is_absolute());
        // A plan's banner saves starting the driver again.
        let announced = stderr.lines().find_map(|line| line.strip_prefix("InstalledDir: "));
        let installed = announced.or_else(|| driver.identity().installed_dir.as_deref());
        let installed = installed.map(PathBuf::from).into_iter().flat_map(with_real);
        let prefixes =
            installed.flat_map(|directory| directory.ancestors().take(2).map(Path::to_owned).collect::<Vec<_>>());
        let here = command.working_directory.clone().or_else(|| std::env::current_dir().ok());
        let base_directories = prefixes.chain(here).chain([driver.temp_dir().to_owned()]);
        let lists = ["PATH", "LD_LIBRARY_PATH"]
            .iter()
            .filter_map(|name| command.environment.get(name.as_ref() as &std::ffi::OsStr));
        Self {
            sysroot: sysroot.filter(|path| path.parent().is_some()),
            programs: programs.flat_map(with_real).collect(),
            base_directories: base_directories
                .filter(|directory| directory.parent().is_some() && directory != Path::new("/usr"))
                .collect(),
            search_path: lists.flat_map(std::env::split_paths).collect(),
            temporaries: driver.temp_dir().to_owned(),
            arguments: args.iter().filter(|arg| !arg.starts_with('-')).map(|arg| PathBuf::from(&**arg)).collect(),
        }
    }

    fn classify_path(&self, path: &Path) -> Purpose {
        let directories = || self.sysroot.iter().chain(&self.base_directories).chain(&self.search_path);
        let is_kernel_path = ["/proc", "/sys", "/dev"].iter().any(|directory| path.starts_with(directory));
        if self.arguments.contains(path) || path.parent() == Some(&self.temporaries) {
            return Purpose::Arguments;
        } else if is_kernel_path && !path.ends_with("kfd") {
            return Purpose::Start;
        } else if directories().chain(&self.programs).any(|known| known.starts_with(path)) {
            // Resolving a path probes each directory on the way.
            return Purpose::Start;
        }
        let rests = directories().filter_map(|directory| path.strip_prefix(directory).ok());
        let is_on_search_path =
            path.parent().is_some_and(|directory| self.search_path.iter().any(|entry| entry == directory));
        match Purpose::from_path(rests.min_by_key(|rest| rest.as_os_str().len()).unwrap_or(path)) {
            Purpose::Other | Purpose::Gcc if is_on_search_path => Purpose::Programs,
            purpose => purpose,
        }
    }

    fn is_escape(&self, path: &Path, purpose: Purpose) -> bool {
        !matches!(purpose, Purpose::Start | Purpose::Arguments)
            && self.sysroot.as_ref().is_some_and(|sysroot| !path.starts_with(sysroot))
    }
}
