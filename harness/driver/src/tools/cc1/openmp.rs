//! OpenMP, as far as it runs on the host.

use options::{Arg, Opt as O};
use plan::ArgList;
use release::Behavior;

use super::Cc1Context;
use super::step::Step::*;
use super::step::{Step, run};
use crate::toolchain::ToolchainContext;
use crate::types::offload::Model;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Runtime {
    Llvm,
    Gnu,
    Intel,
}

impl Runtime {
    pub fn library(self) -> &'static str {
        match self {
            Self::Llvm => "-lomp",
            Self::Gnu => "-lgomp",
            Self::Intel => "-liomp5",
        }
    }
}

/// The argument that turns OpenMP on.
pub fn get_enabling_arg<'a>(context: &ToolchainContext<'a>) -> Option<&'a Arg> {
    context.args.last([O::fopenmp, O::fopenmp_EQ, O::fno_openmp]).filter(|arg| !arg.is(O::fno_openmp))
}

pub fn get_runtime(context: &ToolchainContext) -> Option<Runtime> {
    let named = context.args.last(O::fopenmp_EQ);
    match (named.map_or(context.config.profile.openmp_runtime.as_str(), Arg::value), named) {
        ("libomp", _) => return Some(Runtime::Llvm),
        ("libgomp", _) => return Some(Runtime::Gnu),
        ("libiomp5", _) => return Some(Runtime::Intel),
        (other, Some(arg)) => context.diagnostics.report_unsupported_argument(arg, other),
        (_, None) => context.diagnostics.error("unsupported option '-fopenmp'"),
    }
    None
}

const SIMD: Step = Last(&[O::fopenmp_simd, O::fno_openmp_simd]);
const VERSION: Step =
    Section(&[All(&[O::fopenmp_version_EQ]), Toggle(O::fno_openmp_extensions, O::fopenmp_extensions)]);

const WITH_RUNTIME: &[Step] = &[
    Toggle(O::fnoopenmp_use_tls, O::fopenmp_use_tls),
    SIMD,
    All(&[O::fopenmp_enable_irbuilder]),
    VERSION,
    All(&[O::fopenmp_cuda_number_of_sm_EQ]),
    All(&[O::fopenmp_cuda_blocks_per_sm_EQ]),
    Before(Behavior::OfastAlwaysWarns, &[All(&[O::fopenmp_cuda_teams_reduction_recs_num_EQ])]),
    Since(Behavior::OfastAlwaysWarns, &[Topic(warn_of_reduction_records)]),
    Last(&[O::fopenmp_optimistic_collapse]),
    Toggle(O::fopenmp_cuda_mode, O::fno_openmp_cuda_mode),
    All(&[O::fopenmp_target_debug_EQ]),
    Toggle(O::fopenmp_target_debug, O::fno_openmp_target_debug),
    Toggle(O::fopenmp_assume_teams_oversubscription, O::fno_openmp_assume_teams_oversubscription),
    Toggle(O::fopenmp_assume_threads_oversubscription, O::fno_openmp_assume_threads_oversubscription),
    Topic(add_assumption_args),
    Last(&[O::fopenmp_offload_mandatory]),
    Last(&[O::fopenmp_force_usm]),
];

fn warn_of_reduction_records(cc1: &Cc1Context, _: &mut ArgList) {
    if let Some(arg) = cc1.args.last(O::fopenmp_cuda_teams_reduction_recs_num_EQ) {
        let reason = "the value is ignored; the teams reduction buffer is sized automatically at kernel launch";
        cc1.diagnostics.warn(options::Warning::Deprecated, format!("argument '{arg}' is deprecated, {reason}"));
    }
}

fn add_assumption_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    let is_ofast =
        cc1.config.has(Behavior::OfastAlwaysWarns) && crate::tools::codegen_flags::get_ofast_arg(cc1.args).is_some();
    let is_fast = cc1.args.flag(O::fopenmp_target_fast, O::fno_openmp_target_fast, is_ofast).value;
    for [positive, negative] in [
        [O::fopenmp_assume_no_thread_state, O::fno_openmp_assume_no_thread_state],
        [O::fopenmp_assume_no_nested_parallelism, O::fno_openmp_assume_no_nested_parallelism],
    ] {
        job_args.push_if(positive.spelling(), cc1.args.flag(positive, negative, is_fast).on());
    }
}

pub(super) fn add_openmp_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    let applies = cc1.job.offload_kind.device_model().is_none_or(|model| model == Model::OpenMp)
        && cc1.args.enabled(O::foffload_via_llvm, O::fno_offload_via_llvm).is_none();
    let Some(arg) = get_enabling_arg(cc1.context).filter(|_| applies) else {
        return run(&[SIMD, VERSION], cc1, job_args);
    };
    // clang cannot generate code for GCC's runtime, which it only links.
    if matches!(get_runtime(cc1.context), Some(Runtime::Llvm | Runtime::Intel)) {
        job_args.push("-fopenmp", arg);
        run(WITH_RUNTIME, cc1, job_args);
    }
}
