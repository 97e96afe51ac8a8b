//! Random whole command lines for each toolchain, with option values and optionally a generated sysroot.

mod generated_sysroot;
mod toolchains;

use std::path::{Path, PathBuf};

use options::{Kind, Opt, Visibility};
use proptest::prelude::*;
use proptest::sample::select;
use rayon::prelude::*;
use regex::Regex;
use runner::{DriverRunner, Failure};

use self::generated_sysroot::GeneratedSysroot;
pub use self::toolchains::{TOOLCHAINS, Toolchain};
use super::against::check_agreement;
use crate::search::{CaseFailure, CaseResult, Cases, LawCase, list_without_each};

/// The sysroot that holds an empty file for each input name. Commands run in it.
const SOURCES_SYSROOT: &str = "sources";

/// Which commands are generated.
#[derive(Clone, Debug)]
pub struct CommandOptions {
    /// Selects toolchains by name.
    pub toolchain_filter: Option<Regex>,
    pub max_flag_count: usize,
    /// Draw half of the flags from the whole option table, instead of only from those that real builds use.
    pub uses_all_options: bool,
    pub generates_sysroots: bool,
}

/// A flag with its separate values.
pub type Flag = Vec<String>;

#[derive(Clone, Debug)]
pub(super) struct CommandCase {
    toolchain: &'static Toolchain,
    /// The input comes first.
    flags: Vec<Flag>,
    generated_sysroot: Option<GeneratedSysroot>,
}

impl CommandOptions {
    pub fn select_toolchains(&self) -> Vec<&'static Toolchain> {
        let is_selected = |name| self.toolchain_filter.as_ref().is_none_or(|filter| filter.is_match(name));
        TOOLCHAINS.iter().filter(|toolchain| is_selected(toolchain.name)).collect()
    }

    /// The flags that give these options, which tell one run's record from another's.
    pub(super) fn to_args(&self) -> Vec<String> {
        let args = [
            self.toolchain_filter.as_ref().map(|filter| format!("--toolchain={filter}")),
            Some(format!("--max-flags={}", self.max_flag_count)),
            self.uses_all_options.then(|| "--all-options".into()),
            self.generates_sysroots.then(|| "--generate-sysroots".into()),
        ];
        args.into_iter().flatten().collect()
    }

    /// The toolchains take turns, so that each gets an equal share of any number of cases.
    pub(super) fn create_cases(&self, runner: &DriverRunner, seed: u64) -> Cases<CommandCase> {
        let create_strategy = |toolchain| self.create_strategy(toolchain, runner);
        Cases::round_robin(self.select_toolchains().into_iter().map(create_strategy).collect(), seed)
    }

    fn create_strategy(&self, toolchain: &'static Toolchain, runner: &DriverRunner) -> SBoxedStrategy<CommandCase> {
        let groups = toolchain.list_flag_groups().into_iter().map(select);
        let mut flag = proptest::strategy::Union::new(groups).sboxed();
        if self.uses_all_options {
            // An option that is rejected by itself would hide the rest of its command.
            let is_accepted = |flag: &Flag| {
                let case =
                    CommandCase { toolchain, flags: vec![vec!["a.cpp".into()], flag.clone()], generated_sysroot: None };
                let plan = get_sources_directory(runner)
                    .and_then(|directory| runner.in_directory(&directory).plan(&case.to_args()));
                plan.is_ok_and(|plan| plan.status == 0 && plan.jobs.iter().any(|job| job.args.contains("-cc1")))
            };
            let accepted: Vec<_> = list_all_options(toolchain.is_cl()).into_par_iter().filter(is_accepted).collect();
            if !accepted.is_empty() {
                flag = prop_oneof![flag, select(accepted)].sboxed();
            }
        }
        let actions: &[&str] = match toolchain.is_cl() {
            true => &["/c", "/c", "/E", "/P", "", ""],
            false => &["-c", "-c~-o~out.o", "-E", "-S", "", "-o~out", "b.o"],
        };
        let sources = select(toolchain.sources.split(' ').collect::<Vec<_>>());
        let flags = prop::collection::vec(flag, 1..=self.max_flag_count);
        let sysroot = match self.generates_sysroots {
            true => GeneratedSysroot::generate().prop_map(Some).sboxed(),
            false => Just(None).sboxed(),
        };
        let create_case = move |(source, action, flags, generated_sysroot): (&str, &str, Vec<Flag>, _)| {
            let start = [source, action].into_iter().filter(|text| !text.is_empty()).map(split_flag);
            CommandCase { toolchain, flags: start.chain(flags).collect(), generated_sysroot }
        };
        (sources, select(actions), flags, sysroot).prop_map(create_case).sboxed()
    }
}

/// Every option of the GCC or the MSVC command line, with `1` for each value.
pub fn list_all_options(is_cl: bool) -> Vec<Flag> {
    let visibility = if is_cl { Visibility::Cl } else { Visibility::Clang };
    let spell = |opt: Opt| match opt.kind() {
        Kind::Flag => Some(vec![opt.spelling()]),
        Kind::Joined | Kind::CommaJoined | Kind::JoinedOrSeparate => Some(vec![opt.spelling() + "1"]),
        Kind::Separate => Some(vec![opt.spelling(), "1".into()]),
        _ => None,
    };
    // The commands share a directory, in which `-MJ1` would create the file that other options name.
    Opt::all().filter(|opt| opt.is_visible(visibility) && *opt != Opt::MJ).filter_map(spell).collect()
}

fn split_flag(text: &str) -> Flag {
    text.split('~').map(str::to_owned).collect()
}

fn get_sources_directory(runner: &DriverRunner) -> Result<PathBuf, Failure> {
    runner.sysroots().get_path(SOURCES_SYSROOT).map_err(|error| Failure::NotStarted(error.to_string()))
}

impl CommandCase {
    fn to_args(&self) -> Vec<String> {
        let sysroot = match self.generated_sysroot {
            Some(_) => GeneratedSysroot::DIRECTORY.to_owned(),
            None => format!("%{{sysroot:{}}}", self.toolchain.sysroot),
        };
        let base = self.toolchain.base.split(' ').chain(self.flags.iter().flatten().map(String::as_str));
        let mut args: Vec<_> = base.map(|arg| arg.replace('@', &sysroot)).collect();
        args.extend(self.generated_sysroot.iter().flat_map(|_| GeneratedSysroot::list_args(self.toolchain.is_cl())));
        args
    }

    /// The driver must not crash or hang, and must have the plan of each of `oracles`.
    pub fn check_against(&self, runner: &DriverRunner, oracles: &[DriverRunner]) -> CaseResult {
        let args = self.to_args();
        let inputs: Vec<_> = self.flags.iter().flatten().filter(|arg| is_input(arg)).map(String::as_str).collect();
        let check_in = |directory: &Path, setup_command: String| {
            let runner = runner.in_directory(directory);
            let mut result = match oracles {
                [] => runner.plan(&args).map(drop).map_err(|failure| CaseFailure::from_plan(failure, &runner, &args)),
                _ => oracles
                    .iter()
                    .try_for_each(|oracle| check_agreement(&runner, &oracle.in_directory(directory), &args)),
            };
            if let Err(CaseFailure::Defect(defect)) = &mut result {
                defect.prepend_setup(&setup_command);
            }
            result
        };
        match &self.generated_sysroot {
            None => check_in(
                &get_sources_directory(runner).map_err(CaseFailure::Aborted)?,
                format!("touch {}", inputs.join(" ")),
            ),
            Some(generator) => {
                let tree =
                    generator.grow(oracles.first().unwrap_or(runner), &args, &inputs).map_err(CaseFailure::Aborted)?;
                check_in(tree.path(), tree.format_setup_command())
            }
        }
    }
}

/// Whether `arg` names a file of [`SOURCES_SYSROOT`].
fn is_input(arg: &str) -> bool {
    arg == "b.o" || TOOLCHAINS.iter().any(|toolchain| toolchain.sources.split(' ').any(|source| source == arg))
}

impl LawCase for CommandCase {
    fn check(&self, runner: &DriverRunner) -> CaseResult {
        self.check_against(runner, &[])
    }

    fn shrink_candidates(&self) -> Vec<Self> {
        let with_flags = |rest| Self { flags: [vec![self.flags[0].clone()], rest].concat(), ..self.clone() };
        list_without_each(&self.flags[1..]).map(with_flags).collect()
    }

    fn subsumes(&self, other: &Self) -> bool {
        self.flags[1..].iter().all(|flag| other.flags.contains(flag))
    }

    fn get_category(&self) -> Option<&'static str> {
        Some(self.toolchain.name)
    }
}
