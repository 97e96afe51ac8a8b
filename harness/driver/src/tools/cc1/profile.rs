//! Profiling and coverage: instrumenting a program, and using what it recorded.

use options::{Arg, Args, Opt as O, number};
use plan::ArgList;
use triple::Arch;

use super::{Cc1Context, debug};
use crate::toolchain::{Linkage, ToolchainContext};
use crate::types::path;

const RAW_PROFILE: &str = "default_%m.profraw";

fn get_last_unless_cancelled<'a>(args: &'a Args, ids: &[O]) -> Option<&'a Arg> {
    args.last(ids).filter(|arg| !arg.opt().name().starts_with("fno-"))
}

pub fn get_cs_profile_arg(args: &Args) -> Option<&Arg> {
    get_last_unless_cancelled(args, &[O::fcs_profile_generate, O::fcs_profile_generate_EQ, O::fno_profile_generate])
}

pub fn get_profile_use_arg(args: &Args) -> Option<&Arg> {
    get_last_unless_cancelled(
        args,
        &[O::fprofile_instr_use, O::fprofile_instr_use_EQ, O::fprofile_use_EQ, O::fno_profile_instr_use],
    )
}

pub fn get_sample_profile_arg(args: &Args) -> Option<&Arg> {
    get_last_unless_cancelled(args, &[O::fprofile_sample_use_EQ, O::fno_profile_sample_use])
}

/// The sample profile to use. One that is missing is reported.
pub fn get_sample_use<'a>(context: &ToolchainContext<'a>) -> Option<&'a Arg> {
    let arg = get_sample_profile_arg(context.args)?;
    let present = context.config.host.exists(arg.value());
    if !present {
        context.diagnostics.report_no_such_file(arg.value());
    }
    present.then_some(arg)
}

pub fn get_raw_profile_path(arg: &Arg) -> String {
    path::join([arg.value(), RAW_PROFILE])
}

pub fn get_indexed_profile_path(context: &ToolchainContext, arg: &Arg) -> String {
    let directory =
        !arg.is(O::fprofile_instr_use_EQ) && (arg.value().is_empty() || context.config.host.is_directory(arg.value()));
    path::join([arg.value(), if directory { "default.profdata" } else { "" }])
}

/// The argument for which the program writes gcov's counts.
pub fn get_gcov_arg(args: &Args) -> Option<&Arg> {
    args.last(O::coverage).or_else(|| args.enabled(O::fprofile_arcs, O::fno_profile_arcs))
}

/// The argument that instruments for profiling or coverage, unless a later one undoes it.
pub fn get_profile_generation_arg(args: &Args) -> Option<&Arg> {
    let pairs = [
        [O::fprofile_arcs, O::fno_profile_arcs],
        [O::fprofile_generate, O::fno_profile_generate],
        [O::fprofile_generate_EQ, O::fno_profile_generate],
        [O::fprofile_instr_generate, O::fno_profile_instr_generate],
        [O::fprofile_instr_generate_EQ, O::fno_profile_instr_generate],
        [O::fcs_profile_generate, O::fno_profile_generate],
        [O::fcs_profile_generate_EQ, O::fno_profile_generate],
    ];
    pairs
        .into_iter()
        .find_map(|[yes, no]| args.enabled(yes, no))
        .or_else(|| args.last(O::fcreate_profile))
        .or_else(|| args.last(O::coverage))
}

/// The argument for which the profile runtime is linked. As in clang, a later `-fno-profile-generate` does not undo it.
pub fn needs_runtime(args: &Args) -> Option<&Arg> {
    const GENERATING: [O; 9] = [
        O::fprofile_generate,
        O::fprofile_generate_EQ,
        O::fcs_profile_generate,
        O::fcs_profile_generate_EQ,
        O::fprofile_instr_generate,
        O::fprofile_instr_generate_EQ,
        O::fcreate_profile,
        O::fprofile_generate_cold_function_coverage,
        O::fprofile_generate_cold_function_coverage_EQ,
    ];
    if args.has(O::noprofilelib) { None } else { GENERATING.into_iter().find_map(|opt| args.last(opt)) }
}

pub fn needs_any_runtime(args: &Args) -> Option<&Arg> {
    needs_runtime(args).or_else(|| get_gcov_arg(args))
}

pub(super) fn add_memory_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    let args = cc1.args;
    let generate = args.last([O::fmemory_profile, O::fmemory_profile_EQ, O::fno_memory_profile]);
    generate.filter(|arg| !arg.is(O::fno_memory_profile)).inspect(|arg| arg.render(job_args));
    if let Some(using) = args.last(O::fmemory_profile_use_EQ) {
        for other in [generate, args.last([O::fprofile_generate, O::fprofile_generate_EQ])].into_iter().flatten() {
            cc1.diagnostics.report_not_allowed_with(using, other);
        }
        using.render(job_args);
    }
}

pub(super) fn add_instrumentation_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    if cc1.effective.is_nvptx() {
        return;
    }
    let args = cc1.args;
    let ir = get_last_unless_cancelled(args, &[O::fprofile_generate, O::fprofile_generate_EQ, O::fno_profile_generate]);
    let front = get_last_unless_cancelled(
        args,
        &[O::fprofile_instr_generate, O::fprofile_instr_generate_EQ, O::fno_profile_instr_generate],
    );
    let (sensitive, using) = (get_cs_profile_arg(args), get_profile_use_arg(args));
    for pair in [[ir, front], [using, ir], [front, using], [sensitive, ir]] {
        if let [Some(first), Some(second)] = pair {
            cc1.diagnostics.report_not_allowed_with(first.spelling(), second.spelling());
        }
    }
    if let Some(arg) = get_sample_profile_arg(args).filter(|_| cc1.triple.is_aix()) {
        cc1.diagnostics.report_unsupported_for_target(arg.spelling(), cc1.triple);
    }
    generate(cc1, front, sensitive.or(ir), job_args);
    if let Some(arg) = using {
        use_profile(cc1, arg, job_args);
    }
    add_mapping_args(cc1, front.is_some(), job_args);
    add_counters_args(cc1, job_args);
    add_continuous_args(cc1, front, sensitive.or(ir), job_args);
    add_function_groups_args(cc1, job_args);
    add_gcov_files(cc1, job_args);
}

fn generate(cc1: &Cc1Context, front: Option<&Arg>, ir: Option<&Arg>, job_args: &mut ArgList) {
    let args = cc1.args;
    let link_runtime = |arg: &Arg, job_args: &mut ArgList| {
        if cc1.triple.is_windows_msvc() && args.flag(O::frtlib_defaultlib, O::fno_rtlib_defaultlib, true).value {
            job_args.push(
                format!(
                    "--dependent-lib={}",
                    path::file_name(&cc1.context.get_compiler_rt("profile", Linkage::Static))
                ),
                arg,
            );
        }
    };
    if let Some(arg) = front {
        job_args.extend(arg.values().iter().map(|file| format!("-fprofile-instrument-path={file}")), arg);
        job_args.push("-fprofile-instrument=clang", arg);
        link_runtime(arg, job_args);
    }
    if let Some(arg) =
        args.last([O::fprofile_generate_cold_function_coverage, O::fprofile_generate_cold_function_coverage_EQ])
    {
        job_args.pair("-mllvm", format!("--instrument-cold-function-only-path={}", get_raw_profile_path(arg)), arg);
        job_args
            .extend(["-mllvm", "--pgo-instrument-cold-function-only", "-mllvm", "--pgo-function-entry-coverage"], arg);
        job_args.push("-fprofile-instrument=sample-coldcov", arg);
    }
    if let Some(arg) = args.last(O::ftemporal_profile) {
        if ir.is_none() {
            cc1.diagnostics.report_only_allowed_with(arg, "-fprofile-generate or -fcs-profile-generate");
        }
        job_args.pair("-mllvm", "--pgo-temporal-instrumentation", arg);
    }
    if let Some(arg) = ir {
        let sensitive = arg.is([O::fcs_profile_generate, O::fcs_profile_generate_EQ]);
        job_args.push(if sensitive { "-fprofile-instrument=csllvm" } else { "-fprofile-instrument=llvm" }, arg);
        link_runtime(arg, job_args);
        job_args.extend(
            arg.values().first().map(|_| format!("-fprofile-instrument-path={}", get_raw_profile_path(arg))),
            arg,
        );
    }
}

fn add_continuous_args(cc1: &Cc1Context, front: Option<&Arg>, ir: Option<&Arg>, job_args: &mut ArgList) {
    match cc1.args.last(O::fprofile_continuous) {
        Some(arg) if front.or(ir).is_none() => {
            cc1.diagnostics.report_only_allowed_with(
                arg,
                "-fprofile-generate, -fprofile-instr-generate, or -fcs-profile-generate",
            );
        }
        Some(arg) => {
            arg.render(job_args);
            if cc1.triple.is_elf() || cc1.triple.is_aix() || cc1.triple.is_windows() {
                job_args.pair("-mllvm", "-runtime-counter-relocation", arg);
            }
            job_args.push_if("-fprofile-instrument-path=default.profraw", front.filter(|arg| arg.value().is_empty()));
        }
        None => {}
    }
}

/// The flags in an indexed profile's header, if clang knows its version and the file has every section that it names.
fn get_variant(bytes: &[u8]) -> Option<u8> {
    let (arguments, _) = bytes.as_chunks::<8>();
    let [_magic, version, _, hash_kind, offsets @ ..] = arguments else { return None };
    let sections = match u64::from_le_bytes(*version) as u32 {
        1..=7 => 1,
        8 => 2,
        9 => 3,
        10 | 11 => 4,
        12 | 13 => 5,
        _ => return None,
    };
    let is_present = |offset: &[u8; 8]| u64::from_le_bytes(*offset) / 8 < arguments.len() as u64;
    (*hash_kind == [0; 8] && offsets.get(..sections)?.iter().all(is_present)).then_some(version[7])
}

/// The header of an indexed profile says which instrumentation made it.
fn use_profile(cc1: &Cc1Context, arg: &Arg, job_args: &mut ArgList) {
    const MAGIC: [u8; 8] = *b"\xfflprofi\x81";
    let file = get_indexed_profile_path(cc1.context, arg);
    if !cc1.config.host.exists(&file) {
        return cc1.diagnostics.error(format!("Error in reading profile {file}: No such file or directory"));
    }
    let bytes = cc1.config.host.read(&file).unwrap_or_default();
    if !bytes.starts_with(&MAGIC) && cc1.config.host.is_file(&file) {
        return cc1
            .diagnostics
            .error(format!("Error in reading profile {file}: invalid instrumentation profile data (bad magic)"));
    }
    let Some(variant) = get_variant(&bytes) else {
        return cc1.context.refuse(&format!("the error in the profile '{file}'"));
    };
    let (from_ir, sensitive, memory) = (variant & 1 != 0, variant & 2 != 0, variant & 0x40 != 0);
    let kind = if !from_ir && !memory {
        "clang"
    } else if sensitive {
        "csllvm"
    } else {
        "llvm"
    };
    job_args.push(format!("-fprofile-instrument-use={kind}"), cc1.driver.record_probe(&file));
    job_args.push(format!("-fprofile-instrument-use-path={file}"), arg);
}

fn add_mapping_args(cc1: &Cc1Context, instrumented: bool, job_args: &mut ArgList) {
    let args = cc1.args;
    let mapping = args.enabled(O::fcoverage_mapping, O::fno_coverage_mapping);
    let conditions = args.enabled(O::fmcdc_coverage, O::fno_mcdc_coverage);
    for (arg, met, need) in
        [(mapping, instrumented, "-fprofile-instr-generate"), (conditions, mapping.is_some(), "-fcoverage-mapping")]
    {
        if let Some(arg) = arg {
            if !met {
                cc1.diagnostics.report_only_allowed_with(arg.spelling(), need);
            }
            arg.render(job_args);
        }
    }
    debug::get_compilation_directory(cc1.context, O::fcoverage_compilation_dir_EQ, job_args);
    for arg in [O::fprofile_exclude_files_EQ, O::fprofile_filter_files_EQ].into_iter().filter_map(|opt| args.last(opt))
    {
        if !args.has(O::coverage) {
            cc1.diagnostics.report_only_allowed_with(arg.spelling(), "--coverage");
        }
        arg.render(job_args);
    }
}

fn add_counters_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    let args = cc1.args;
    match args.last(O::fprofile_update_EQ).map(|arg| (arg, arg.value())) {
        Some((arg, "atomic" | "prefer-atomic")) => job_args.push("-fprofile-update=atomic", arg),
        Some((_, "single")) | None => {}
        Some((arg, other)) => cc1.diagnostics.report_unsupported_argument(arg, other),
    }
}

fn add_function_groups_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    let read = |opt, allowed: &dyn Fn(i32) -> bool| {
        let arg = cc1.args.last(opt)?;
        let value = number::any_radix(arg.value());
        if !value.is_some_and(allowed) {
            cc1.diagnostics.report_invalid_integer(arg, arg.value());
        }
        Some((value?, arg))
    };
    let groups = read(O::fprofile_function_groups, &|groups| groups >= 1);
    let selected = read(O::fprofile_selected_function_group, &|group| {
        (0..groups.map_or(1, |(groups, _)| groups)).contains(&group)
    });
    for (value, arg) in
        [groups.filter(|groups| groups.0 != 1), selected.filter(|group| group.0 != 0)].into_iter().flatten()
    {
        job_args.push(format!("{}{value}", arg.spelling()), arg);
    }
}

fn add_gcov_files(cc1: &Cc1Context, job_args: &mut ArgList) {
    let args = cc1.args;
    let notes = args.enabled(O::ftest_coverage, O::fno_test_coverage).or(args.last(O::coverage));
    let data = get_gcov_arg(args);
    let directory =
        (args.has(O::fprofile_arcs) || args.has(O::coverage)).then(|| args.value(O::fprofile_dir)).flatten();
    if notes.or(data).is_none() {
        return;
    }
    let source = path::file_name(&cc1.job.output.base_input);
    if source.is_empty() {
        cc1.context.refuse("coverage files for a job without a source");
    }
    let name = match args.peek(O::dumpdir) {
        Some(prefix) => [prefix.value(), source].concat(),
        None => args.value(O::_SLASH_Fo).or(args.value(O::o)).unwrap_or(source).to_owned(),
    };
    let name = cc1.config.make_absolute(&name);
    if let Some(arg) = notes {
        job_args.push(format!("-coverage-notes-file={}", path::with_extension(&name, "gcno")), arg);
    }
    if let Some(arg) = data {
        job_args.push(
            format!(
                "-coverage-data-file={}",
                path::with_extension(&path::join([directory.unwrap_or(""), &name]), "gcda")
            ),
            arg,
        );
    }
}

pub(super) fn add_inference_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    let requested = get_sample_profile_arg(cc1.args)
        .and_then(|_| cc1.args.flag(O::fsample_profile_use_profi, O::fno_sample_profile_use_profi, true).on());
    requested.inspect(|&origin| job_args.pair("-mllvm", "-sample-profile-use-profi", origin));
}

pub(super) fn add_lists_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    for arg in cc1.args.all(O::fprofile_list_EQ) {
        if cc1.config.host.exists(arg.value()) {
            arg.render(job_args)
        } else {
            cc1.diagnostics.report_no_such_file(arg.value())
        }
    }
}

pub(super) fn add_mcount_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    let (args, triple) = (cc1.args, cc1.effective);
    let systemz = triple.arch() == Arch::SystemZ;
    if cc1.toolchain.base().defaults.profiling {
        args.render_last(O::pg, job_args);
        for (opt, supported) in
            [(O::mfentry, systemz || triple.is_x86()), (O::mnop_mcount, systemz), (O::mrecord_mcount, systemz)]
        {
            match args.last(opt) {
                Some(arg) if supported => arg.render(job_args),
                Some(arg) => cc1.diagnostics.report_unsupported_for_target(arg, triple),
                None => {}
            }
        }
    }
    if let Some(arg) = args.peek(O::pg).filter(|_| triple.is_zos()) {
        cc1.diagnostics.report_unsupported_for_target(arg, triple);
    }
    if let Some(arg) = args.peek(O::p).filter(|_| !triple.is_aix() && !triple.is_openbsd()) {
        cc1.diagnostics.report_unsupported_for_target(arg, triple);
    }
    if let Some(arg) = args.peek([O::p, O::pg]).filter(|arg| arg.is(O::p)) {
        arg.claim();
        job_args.push_if("-pg", (triple.is_aix() && !args.peek_has(O::pg)).then_some(arg));
    }
}

pub(super) fn add_sampling_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    let args = cc1.args;
    if cc1.job.offload_kind.is_gpu_language_device() {
        return;
    }
    if get_sample_profile_arg(args).is_some()
        && args.has([
            O::fprofile_generate,
            O::fprofile_generate_EQ,
            O::fcs_profile_generate,
            O::fcs_profile_generate_EQ,
            O::fprofile_use,
            O::fprofile_use_EQ,
        ])
    {
        // clang leaves the second name out, and prints whatever its last diagnostic had there.
        if !cc1.diagnostics.is_silent() {
            cc1.context.refuse("a sample profile beside instrumentation, after another diagnostic,");
        }
        cc1.diagnostics.report_not_allowed_with("SampleUse with PGO options", "");
    }
    if let Some(arg) = get_sample_use(cc1.context) {
        arg.render(job_args);
    }
    args.render_last(O::fprofile_remapping_file_EQ, job_args);
    if let Some(arg) = args.enabled(O::fpseudo_probe_for_profiling, O::fno_pseudo_probe_for_profiling) {
        arg.render(job_args);
        job_args.push_if(
            "-funique-internal-linkage-names",
            args.flag(O::funique_internal_linkage_names, O::fno_unique_internal_linkage_names, true).on(),
        );
    }
}

#[cfg(test)]
mod tests {
    use super::get_variant;

    fn profile(version: u64, hash_kind: u64, table: u64) -> Vec<u8> {
        [0, 1 << 56 | version, 0, hash_kind, table, 1, 0, 0].map(u64::to_le_bytes).concat()
    }

    #[test]
    fn a_damaged_profile_has_no_variant() {
        assert_eq!(get_variant(&profile(3, 0, 40)), Some(1));
        assert_eq!(get_variant(&profile(3, 0, 40)[..40]), None);
        assert_eq!(get_variant(&profile(3, 0, u64::MAX)), None);
        assert_eq!(get_variant(&profile(3, 1, 40)), None);
        assert_eq!(get_variant(&profile(14, 0, 40)), None);
        assert_eq!(get_variant(&profile(13, 0, 40)), None, "its header is longer than the file");
    }
}
