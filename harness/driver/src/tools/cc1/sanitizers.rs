//! The cc1 arguments of the sanitizers.

use crate::toolchain::Linkage;
use crate::tools::cc1::Cc1Context;
use crate::types::path;
use crate::types::sanitizer_kinds::CFI;
use crate::types::sanitizers::Sanitizers;
use options::Opt as O;
use plan::ArgList;
pub fn add_sanitizers_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    let (sanitizers, triple) = (cc1.sanitizers(), cc1.triple);
    if triple.is_nvptx() || (triple.is_amdgpu() && cc1.args.enabled(O::fno_gpu_sanitize, O::fgpu_sanitize).is_some()) {
        return;
    }
    job_args.append(sanitizers.coverage_args.clone());
    if triple.is_windows() {
        link_by_directive(cc1, job_args);
    }
    if !sanitizers.enabled.any() {
        return;
    }
    cc1.args.claim(O::fsanitize_debug_trap_reasons_EQ);
    job_args.append(sanitizers.arguments.clone());
    let classes = sanitizers.enabled & (CFI - const { Sanitizers::of("cfi-icall") });
    if classes.any() && !triple.is_windows() && !cc1.args.has(O::fvisibility_EQ) {
        cc1.diagnostics.report_only_allowed_with(
            crate::tools::sanitizer::describe_enabling_arg(cc1.context, classes),
            "-fvisibility=",
        );
    }
    let has_tags =
        || job_args.as_slice().windows(2).any(|pair| pair[0].text == "-target-feature" && pair[1].text == "+mte");
    if sanitizers.has(const { Sanitizers::of("memtag-stack") }) && !has_tags() {
        cc1.diagnostics.error(
            "'-fsanitize=memtag-stack' requires hardware support (+memtag). For Armv8 or Armv9, try compiling with \
             -march=armv8a+memtag or -march=armv9a+memtag",
        );
    }
}

/// On Windows an object file names the libraries that it needs.
fn link_by_directive(cc1: &Cc1Context, job_args: &mut ArgList) {
    let sanitizers = cc1.sanitizers();
    let ubsan = sanitizers.needs_ubsan_runtime();
    if !(ubsan || sanitizers.statistics) || !cc1.args.flag(O::frtlib_defaultlib, O::fno_rtlib_defaultlib, true).value {
        return;
    }
    let libraries = [
        (ubsan, "ubsan_standalone"),
        (ubsan && cc1.kind().is_cxx(), "ubsan_standalone_cxx"),
        (sanitizers.statistics, "stats_client"),
        (sanitizers.statistics, "stats"),
    ];
    for (_, name) in libraries.into_iter().filter(|library| library.0) {
        job_args.push(
            format!("--dependent-lib={}", path::file_name(&cc1.context.get_compiler_rt(name, Linkage::Static))),
            sanitizers.origin,
        );
    }
    if sanitizers.statistics {
        let underscore = if cc1.triple.arch() == triple::Arch::X86 { "_" } else { "" };
        job_args.push(format!("--linker-option=/include:{underscore}__sanitizer_stats_register"), sanitizers.origin);
    }
}
