//! Takes out of a plan what differs from run to run, or from one installation to the next.

mod paths;
mod portable;
mod temporaries;

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use plan::{ArgList, Job, Message, Origin, Plan, Severity};
use regex::Regex;

use paths::is_user_path;
pub use paths::normalize_path;
pub(crate) use paths::replace_whole;
use temporaries::Temporaries;
pub(crate) use temporaries::{MASKED_TEMPORARY, TEMPORARY_DIRECTORY};

/// A kind of noise. Reports list the ones that were applied.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mask {
    Installation,
    Temporary,
    ToolName,
    Banner,
    CompilationId,
    PathSpelling,
    OldExitStatus,
    Distribution,
}

impl Mask {
    pub fn name(self) -> &'static str {
        match self {
            Self::Installation => "installation directories",
            Self::Temporary => "temporary files",
            Self::ToolName => "versioned tool names",
            Self::Banner => "version banners",
            Self::CompilationId => "compilation ids",
            Self::PathSpelling => "`..` in paths",
            Self::OldExitStatus => "status 0 after an error, before clang 18",
            Self::Distribution => "the distribution's linker defaults",
        }
    }
}

/// What the masked plan is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// A comparison on this machine, in which two spellings of one path are the same.
    Compare,
    /// The same, but the spelling of a path counts.
    CompareExactly,
    /// A file that must be the same on every machine, and in which spelling counts.
    Record,
}

/// The directories of one driver, which differ between machines and runs.
#[derive(Clone, Debug, Default)]
pub struct Installation {
    pub installed_dir: Option<String>,
    pub resource_dir: Option<String>,
    pub temp_dir: std::path::PathBuf,
    /// The entries of the driver's `PATH`.
    pub search_path: Vec<String>,
}

#[derive(Clone)]
pub struct Masks {
    purpose: Purpose,
    /// Longest first, since one directory may hold another.
    directories: Vec<Directory>,
    /// Shared, since a copy of a `Regex` starts without what the original has cached.
    temporaries: Arc<Regex>,
    search_path: Vec<String>,
}

#[derive(Clone)]
struct Directory {
    path: String,
    placeholder: String,
    mask: Option<Mask>,
}

const INSTALLED_PROGRAMS: &str = "<install>/bin";
const WRAPPED_LINKER: &str = "--linker-path=";
/// These hold much that is not the compiler's.
const SHARED_PREFIXES: [&str; 4] = ["", "/", "/usr", "/usr/local"];
const FIRST_RELEASE_THAT_FAILS_A_DRY_RUN: u32 = 18;

static BANNER: LazyLock<Regex> = crate::pattern!(r"(\S+ )?clang version \d\S*( \(.*\))?");
static VERSIONED: LazyLock<Regex> = crate::pattern!(r"-\d+(\.\d+)*$");
static DRIVER_PROGRAM: LazyLock<Regex> = crate::pattern!(r"<install>/bin/(clang|refcc)(\+\+)?(-\d+(\.\d+)*)?(\s|$)");

impl Masks {
    /// Every driver's directories are masked in every plan, so that a user's path into one of them stays equal.
    pub fn new(installations: &[Installation], purpose: Purpose) -> Self {
        let mut masks = Self {
            purpose,
            directories: Vec::new(),
            temporaries: temporaries::create_pattern(
                installations.iter().map(|installation| installation.temp_dir.as_path()),
            )
            .into(),
            search_path: installations.iter().flat_map(|installation| installation.search_path.clone()).collect(),
        };
        for installation in installations {
            if let Some(resources) = &installation.resource_dir {
                masks.add_directory(resources, "<resource>", Some(Mask::Installation));
            }
            let Some(programs) = &installation.installed_dir else { continue };
            let real = Path::new(programs).canonicalize().map(|path| path.display().to_string());
            for programs in [programs, real.as_ref().unwrap_or(programs)] {
                match programs.strip_suffix("/bin") {
                    Some(prefix) if SHARED_PREFIXES.contains(&prefix) => masks.search_path.push(programs.clone()),
                    Some(prefix) => masks.add_directory(prefix, "<install>", Some(Mask::Installation)),
                    None => {
                        masks.add_directory(programs, INSTALLED_PROGRAMS, Some(Mask::Installation));
                        let parent = programs.rsplit_once('/').map_or("", |(parent, _)| parent);
                        if !SHARED_PREFIXES.contains(&parent) {
                            for name in ["lib", "include"] {
                                masks.add_directory(
                                    &format!("{parent}/{name}"),
                                    &format!("<install>/{name}"),
                                    Some(Mask::Installation),
                                );
                            }
                        }
                    }
                }
            }
        }
        masks
    }

    /// Also writes `placeholder` wherever the directory `path` appears.
    pub fn with_directory(mut self, path: &Path, placeholder: &str) -> Self {
        self.add_directory(&path.to_string_lossy(), placeholder, None);
        self
    }

    fn add_directory(&mut self, path: &str, placeholder: &str, mask: Option<Mask>) {
        if path.len() > 1 && path.starts_with('/') {
            self.directories.push(Directory { path: path.to_owned(), placeholder: placeholder.to_owned(), mask });
            self.directories.sort_by_key(|directory| std::cmp::Reverse(directory.path.len()));
        }
    }

    /// Masks the plan that a driver of `release` gave for `args`, and adds the masks that were needed to `used_masks`.
    pub fn apply(&self, plan: &Plan, release: Option<u32>, args: &[String], used_masks: &mut BTreeSet<Mask>) -> Plan {
        let random_parts = temporaries::find_random_parts(plan, &self.temporaries, args);
        let mut pass = Pass { masks: self, args, temporaries: Temporaries::default(), random_parts, used_masks };
        let jobs = plan.jobs.iter().map(|job| pass.mask_job(job)).collect();
        let messages = plan.messages.iter().filter_map(|message| pass.mask_message(message)).collect();
        let stdout = plan.stdout.lines().filter_map(|line| pass.mask_line(line)).map(|line| line + "\n").collect();
        let is_old = release.is_some_and(|release| release < FIRST_RELEASE_THAT_FAILS_A_DRY_RUN);
        let mut status = plan.status;
        if is_old && status == 0 && plan.diagnostics().any(|diagnostic| diagnostic.severity >= Severity::Error) {
            used_masks.insert(Mask::OldExitStatus);
            status = 1;
        }
        Plan { stdout, messages, jobs, status, ..Plan::default() }
    }

    /// Masks the directories in any other text, such as a command that is placeholder.
    pub fn mask_directories(&self, text: &str) -> String {
        let replace = |text: String, directory: &Directory| {
            replace_whole(&text, &directory.path, &directory.placeholder).unwrap_or(text)
        };
        self.directories.iter().filter(|directory| directory.mask.is_none()).fold(text.to_owned(), replace)
    }
}

/// The masking of one plan.
struct Pass<'a> {
    masks: &'a Masks,
    args: &'a [String],
    temporaries: Temporaries,
    random_parts: Vec<String>,
    used_masks: &'a mut BTreeSet<Mask>,
}

impl Pass<'_> {
    fn mask_job(&mut self, job: &Job) -> Job {
        let mask = |argument: &str| match argument.strip_prefix(WRAPPED_LINKER) {
            Some(linker) => format!("{WRAPPED_LINKER}{}", self.mask_program(linker, false)),
            None => self.mask_argument(argument),
        };
        let mut arguments: Vec<_> = job.args.texts().map(mask).collect();
        if self.masks.purpose == Purpose::Record && portable::drop_distribution_defaults(&mut arguments, self.args) {
            self.used_masks.insert(Mask::Distribution);
        }
        let is_frontend = arguments.first().is_some_and(|argument| argument.starts_with("-cc1"));
        let program = self.mask_program(&job.program, is_frontend);
        let mut line = ArgList::with_capacity(arguments.len());
        line.extend(arguments, Origin::Printed);
        Job {
            program,
            args: line,
            in_process: job.in_process && self.masks.purpose == Purpose::Compare,
            ..Job::default()
        }
    }

    /// A tool that was found beside the driver, on `PATH` or nowhere keeps only its name.
    fn mask_program(&mut self, program: &str, is_frontend: bool) -> String {
        let masked = self.mask_argument(program);
        let (directory, name) = masked.rsplit_once('/').unwrap_or(("", &masked));
        let written_directory = program.rsplit_once('/').map_or("", |(directory, _)| directory);
        let is_default_location = ["", INSTALLED_PROGRAMS].contains(&directory)
            || self.masks.search_path.iter().any(|entry| entry.trim_end_matches('/') == written_directory);
        if !is_default_location && !is_frontend {
            return masked;
        }
        let base_name = if is_frontend { "clang".into() } else { VERSIONED.replace(name, "") };
        if base_name != name {
            self.used_masks.insert(Mask::ToolName);
        }
        match self.masks.purpose {
            Purpose::Compare | Purpose::CompareExactly => base_name.into_owned(),
            Purpose::Record => portable::strip_target_prefix(&base_name).to_owned(),
        }
    }

    fn mask_message(&mut self, message: &Message) -> Option<Message> {
        match message {
            Message::Text(text) => self.mask_line(text).map(Message::Text),
            Message::Diagnostic(diagnostic) => Some(Message::Diagnostic(plan::Diagnostic {
                program: String::new(),
                severity: diagnostic.severity,
                text: self.mask_argument(diagnostic.text.trim_end()),
            })),
        }
    }

    fn mask_line(&mut self, line: &str) -> Option<String> {
        let describes_the_build = ["InstalledDir: ", "Build config: "].iter().any(|start| line.starts_with(start));
        if describes_the_build
            || ["clang version ", "flang version ", "flang-new version "].iter().any(|banner| line.contains(banner))
        {
            self.used_masks.insert(Mask::Banner);
            return None;
        }
        Some(self.mask_argument(line.trim_end())).filter(|line| !line.is_empty())
    }

    fn mask_argument(&mut self, argument: &str) -> String {
        let mut text = argument.to_owned();
        let mut replace = |text: &mut String, masked: Option<String>, mask: Option<Mask>| {
            if let Some(masked) = masked.filter(|masked| masked != text) {
                *text = masked;
                self.used_masks.extend(mask);
            }
        };
        if argument.starts_with("-cuid=") && !self.args.iter().any(|arg| arg == argument) {
            replace(&mut text, Some("-cuid=<id>".into()), Some(Mask::CompilationId));
        }
        if argument.contains("clang version ") && !self.args.iter().any(|arg| arg.contains("clang version ")) {
            replace(&mut text, Some(BANNER.replace(argument, "<banner>").into_owned()), Some(Mask::Banner));
        }
        for part in &self.random_parts {
            let masked = text.contains(part).then(|| text.replace(part, "-<random>"));
            replace(&mut text, masked, Some(Mask::Temporary));
        }
        if !argument.contains('/') {
            return text;
        }
        let masked = self.temporaries.mask(&self.masks.temporaries, &text, self.args);
        replace(&mut text, masked, Some(Mask::Temporary));
        for directory in &self.masks.directories {
            let masked = replace_whole(&text, &directory.path, &directory.placeholder);
            replace(&mut text, masked, directory.mask);
        }
        if text.contains(INSTALLED_PROGRAMS) {
            let masked = DRIVER_PROGRAM.replace_all(&text, "<install>/bin/clang$5").into_owned();
            replace(&mut text, Some(masked), Some(Mask::ToolName));
        }
        // The spelling of a user's path reaches the output, in `__FILE__` and in debug information.
        if self.masks.purpose == Purpose::Compare && argument.contains("/..") && !is_user_path(argument, self.args) {
            let masked = normalize_path(&text);
            replace(&mut text, masked, Some(Mask::PathSpelling));
        }
        text
    }
}
