//! The side files that a compile can write: remarks, statistics, traces, database entries.

use options::{Arg, Args, Opt as O};
use plan::{ArgList, Origin};
use release::Behavior;

use super::Cc1Context;
use crate::toolchain::JobContext;
use crate::types::path;

/// The argument that turns optimization records on.
pub fn get_remarks_arg(args: &Args) -> Option<&Arg> {
    [
        O::fsave_optimization_record,
        O::fsave_optimization_record_EQ,
        O::foptimization_record_file_EQ,
        O::foptimization_record_passes_EQ,
    ]
    .into_iter()
    .find_map(|opt| args.enabled(opt, O::fno_save_optimization_record))
}

pub fn add_remarks_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    let args = cc1.args;
    let Some(origin) = get_remarks_arg(args) else { return };
    let format = args.value(O::fsave_optimization_record_EQ).unwrap_or("yaml");
    let several_architectures = cc1.triple.is_darwin() && args.all(O::arch).count() > 1;
    let file = match args.value(O::foptimization_record_file_EQ) {
        Some(_) if several_architectures => {
            return cc1.diagnostics.error("cannot use '-foptimization-record-file' output with multiple -arch options");
        }
        Some(file) => file.to_owned(),
        None => {
            let beside_output = match args.has(O::c) || args.has(O::S) {
                true => args.value(O::o),
                false => cc1.job.output.file().filter(|_| format != "yaml" && cc1.triple.is_darwin()),
            };
            let mut name = path::with_extension(beside_output.unwrap_or(path::stem(&cc1.job.input().base_input)), "");
            if let Some(device) = cc1.job.offload_kind.device().filter(|_| beside_output.is_none()) {
                name = format!("{name}{}-{}", cc1.job.offload_kind.get_file_infix(cc1.effective), device.arch_name());
            }
            if several_architectures {
                name = format!("{name}-{}", cc1.effective.arch_name());
            }
            format!("{name}.opt.{format}")
        }
    };
    job_args.pair("-opt-record-file", file, origin);
    if let Some(arg) = args.last(O::foptimization_record_passes_EQ) {
        job_args.pair("-opt-record-passes", arg.value().to_owned(), arg);
    }
    if !format.is_empty() {
        job_args.pair("-opt-record-format", format.to_owned(), origin);
    }
}

const LOGGED: Origin = Origin::Variable("CC_PRINT_INTERNAL_STAT");

pub fn get_statistics_file(job: &JobContext) -> Option<(String, Origin)> {
    let Some(arg) = job.args.last(O::save_stats_EQ) else {
        return Some((job.config.logs.statistics.clone()?, LOGGED));
    };
    let directory = match (arg.value(), job.output.file()) {
        ("obj", Some(output)) => path::parent(output),
        ("cwd", _) => "",
        (other, _) => {
            job.diagnostics.report_invalid_value(arg, other);
            return None;
        }
    };
    let input = job.inputs.iter().find(|input| input.file().is_some()).unwrap_or(job.input());
    Some((path::with_extension(&path::join([directory, path::file_name(&input.base_input)]), "stats"), arg.origin()))
}

pub fn add_statistics_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    if let Some((file, origin)) = get_statistics_file(cc1.job) {
        job_args.push(format!("-stats-file={file}"), origin);
        job_args.push_if("-stats-file-append", cc1.config.logs.statistics.as_ref().map(|_| LOGGED));
    }
}

/// When offloading, only the host's last job is.
pub fn is_traced(cc1: &Cc1Context) -> bool {
    cc1.config.has(Behavior::OffloadTimeTraces)
        || (cc1.job.offload_kind.device().is_none() && (cc1.job.offload_kind.model().is_none() || cc1.job.is_final))
}

pub fn add_time_trace_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    let args = cc1.args;
    if !is_traced(cc1) {
        return;
    }
    let (Some(output), Some(arg)) = (cc1.job.output.file(), args.peek([O::ftime_trace, O::ftime_trace_EQ])) else {
        return;
    };
    args.claim([O::ftime_trace, O::ftime_trace_EQ]);
    let infix = match cc1.job.offload_kind.device() {
        Some(device) if device.arch_name().is_empty() => cc1.job.offload_kind.get_file_infix(cc1.effective),
        Some(device) => format!("{}-{}", cc1.job.offload_kind.get_file_infix(cc1.effective), device.arch_name()),
        None if cc1.job.offload_kind.model().is_some()
            && cc1.config.save_temps.is_some()
            && cc1.config.has(Behavior::OffloadTimeTraces) =>
        {
            cc1.job.offload_kind.get_file_infix(cc1.triple)
        }
        None => String::new(),
    };
    let offload_name = format!("{}{infix}.json", path::stem(&cc1.job.input().base_input));
    let file = match (arg.values().first(), args.peek(O::dumpdir)) {
        (Some(directory), _) if !infix.is_empty() && cc1.config.host.is_directory(directory) => {
            path::join([directory, &offload_name])
        }
        (None, Some(prefix)) if cc1.config.has(Behavior::OffloadTimeTraces) => [prefix.value(), &offload_name].concat(),
        (None, None) if !infix.is_empty() => {
            path::join([path::parent(args.value(O::o).unwrap_or_default()), &offload_name])
        }
        (Some(directory), _) if cc1.config.host.is_directory(directory) => {
            path::join([directory, path::file_name(&path::with_extension(output, "json"))])
        }
        (Some(file), _) => file.clone(),
        (None, Some(prefix)) => {
            path::with_extension(&[prefix.value(), path::file_name(&cc1.job.input().base_input)].concat(), "json")
        }
        (None, None) => path::with_extension(output, "json"),
    };
    job_args.push(format!("-ftime-trace={file}"), arg);
    args.render_last(O::ftime_trace_granularity_EQ, job_args);
    args.render_last(O::ftime_trace_verbose, job_args);
}
