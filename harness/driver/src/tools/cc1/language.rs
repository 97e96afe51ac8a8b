//! The dialect: standard, extensions and the defaults that the target brings.

use options::{Arg, Opt as O, Warning};
use plan::{ArgList, DefaultRule, Origin};
use release::Behavior;
use triple::{Arch, Os, Vendor, Version};

use super::Cc1Context;
use crate::tools::codegen_flags::{self, get_no_rtti_origin};
use crate::types::offload::Model;

pub fn add_matrices_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    let Some(arg) = cc1.args.last(O::fenable_matrix) else { return };
    job_args.extend(["-fenable-matrix", "-mllvm", "-enable-matrix"], arg);
    if let Some(layout) = cc1.args.last(O::fmatrix_memory_layout_EQ) {
        if !matches!(layout.value(), "row-major" | "column-major") {
            return cc1.diagnostics.report_invalid_value(layout, layout.value());
        }
        layout.render(job_args);
        job_args.pair("-mllvm", format!("-matrix-default-layout={}", layout.value()), layout);
    }
}

pub fn is_freestanding(cc1: &Cc1Context) -> Option<Origin> {
    cc1.args.enabled(O::ffreestanding, O::fhosted).or(cc1.kernel()).map(Arg::origin)
}

pub fn add_freestanding_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    job_args.push_if("-ffreestanding", is_freestanding(cc1));
}

pub fn check_intel_mcu(cc1: &Cc1Context, _: &mut ArgList) {
    if cc1.triple.is_iamcu() && cc1.kind().is_cxx() {
        cc1.diagnostics.report_clang_unsupported("C++ for IAMCU");
    }
}

pub fn check_unsupported_extensions(cc1: &Cc1Context, _: &mut ArgList) {
    if cc1.args.has(O::fallow_unsupported) {
        return;
    }

    let refuse = |arg: &Arg, rest: &str| {
        cc1.diagnostics.error(format!("the clang compiler does not support '{}'{rest}", arg.opt().name()))
    };
    if cc1.kind().is_cxx() && cc1.triple.is_darwin() && cc1.triple.arch() == Arch::X86 {
        cc1.args
            .last(O::fapple_kext)
            .or(cc1.args.last(O::mkernel))
            .inspect(|arg| refuse(arg, " for C++ on Darwin/i386"));
    }
    cc1.args.last(O::faltivec).inspect(|arg| refuse(arg, ", please use -maltivec and include altivec.h explicitly"));
    cc1.args.last(O::fno_altivec).inspect(|arg| refuse(arg, ", please use -mno-altivec"));
}

pub fn add_kernel_extension_flag_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    job_args.push_if(
        "-fapple-kext",
        cc1.args.last(O::fapple_kext).or(cc1.args.last(O::mkernel).filter(|_| cc1.kind().is_cxx())),
    );
}

fn is_sycl_cxx17(cc1: &Cc1Context) -> bool {
    cc1.job.offload_kind.model() == Some(Model::Sycl) && cc1.config.has(Behavior::SyclRuntime)
}

pub fn add_standard_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    let (args, cxx) = (cc1.args, cc1.kind().is_cxx());
    match args.last([O::std_EQ, O::ansi]) {
        Some(arg) if arg.is(O::ansi) => job_args.push(if cxx { "-std=c++98" } else { "-std=c89" }, arg),
        Some(arg) => {
            let year = arg.value().trim_start_matches("gnu").trim_start_matches('c');
            if is_sycl_cxx17(cc1) && matches!(year, "++98" | "++03" | "++0x" | "++11" | "++1y" | "++14") {
                cc1.diagnostics.error(format!("SYCL requires C++17 or later; '{arg}' is not supported"));
            } else if is_sycl_cxx17(cc1) && matches!(year, "89" | "90" | "99" | "11" | "17" | "18" | "2x" | "23" | "2y")
            {
                cc1.diagnostics.report_not_allowed_with(arg, "-fsycl");
            }
            arg.render(job_args)
        }
        None if cxx && is_sycl_cxx17(cc1) && !args.has(O::_SLASH_std) && !cc1.is_msvc() => {
            job_args.push("-std=c++17", DefaultRule::Offloading)
        }
        None if !cxx && !args.has(O::_SLASH_std) => {
            args.all(O::std_default_EQ).for_each(|arg| job_args.push(format!("-std={}", arg.value()), arg))
        }
        None => {}
    }
    // A later standard brings back its own rule for trigraphs.
    if let Some(arg) =
        args.last([O::std_EQ, O::ansi, O::ftrigraphs, O::fno_trigraphs]).filter(|arg| !arg.is([O::std_EQ, O::ansi]))
    {
        arg.render(job_args);
    }
}

/// Two warning flags that change the language, as they do in GCC.
pub fn add_warning_macros(cc1: &Cc1Context, job_args: &mut ArgList) {
    if cc1.kind().is_cxx() {
        job_args.push_if("-fdeprecated-macro", cc1.args.flag(O::Wdeprecated, O::Wno_deprecated, true).on());
    } else {
        let strings = cc1.args.last([O::Wwrite_strings, O::Wno_write_strings, O::w]);
        job_args.push_if("-fconst-strings", strings.filter(|arg| arg.is(O::Wwrite_strings)));
    }
}

pub fn add_asm_keyword_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    if let Some(arg) = cc1.args.last([O::fasm, O::fno_asm]) {
        job_args.push(if arg.is(O::fasm) { "-fgnu-keywords" } else { "-fno-gnu-keywords" }, arg);
    }
}

pub fn add_autolink_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    let default = (!cc1.triple.is_darwin() || cc1.context.uses_integrated_assembler())
        && !cc1.job.offload_kind.is_gpu_language_device();
    job_args.push_if("-fno-autolink", cc1.args.flag(O::fautolink, O::fno_autolink, default).off());
}

pub fn add_opencl_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    const FLAGS: [O; 10] = [
        O::cl_opt_disable,
        O::cl_strict_aliasing,
        O::cl_single_precision_constant,
        O::cl_finite_math_only,
        O::cl_kernel_arg_info,
        O::cl_unsafe_math_optimizations,
        O::cl_fast_relaxed_math,
        O::cl_mad_enable,
        O::cl_no_signed_zeros,
        O::cl_fp32_correctly_rounded_divide_sqrt,
    ];
    let args = cc1.args;
    let standard = args.last(O::cl_std_EQ);
    if let Some(arg) = standard.or_else(|| args.last(O::cl_ext_EQ)) {
        job_args.push(arg.spelling() + arg.value(), arg);
    }
    if let Some(arg) = args.last(O::cl_finite_math_only) {
        job_args.extend(["-menable-no-infs", "-menable-no-nans"], arg);
    }
    FLAGS.into_iter().for_each(|flag| args.render_last(flag, job_args));
    let source = cc1.kind().get_preprocessed_type().is_some();
    let opencl =
        cc1.kind().is_opencl().then_some(cc1.job.input().origin).or(standard.filter(|_| source).map(Arg::origin));
    if let Some(origin) = opencl.filter(|_| !args.has(O::cl_no_stdinc)) {
        job_args.extend(["-finclude-default-header", "-fdeclare-opencl-builtins"], origin);
    }
}

pub fn add_builtins_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    let args = cc1.args;
    let builtins = args.flag(O::fbuiltin, O::fno_builtin, !args.has(O::mkernel));
    job_args.push_if("-fno-builtin", builtins.off());
    let enabled = builtins.value && !args.has(O::ffreestanding);
    args.all(O::fno_builtin_).filter(|_| enabled).for_each(|arg| arg.render(job_args));
}

pub fn add_blocks_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    let (args, defaults) = (cc1.args, &cc1.toolchain.base().defaults);
    let implied = || args.has(O::fgnu_runtime) && args.has(O::fobjc_nonfragile_abi) && !args.has(O::fno_blocks);
    let blocks = args.flag(O::fblocks, O::fno_blocks, defaults.blocks);
    if blocks.value || implied() {
        job_args.push("-fblocks", blocks.origin);
        job_args.push_if(
            "-fblocks-runtime-optional",
            (!args.has(O::fgnu_runtime) && !cc1.toolchain.has_blocks_runtime()).then_some(blocks.origin),
        );
    }
    job_args.push_if("-fencode-extended-block-signature", defaults.blocks.then_some(DefaultRule::ObjcRuntime));
}

pub fn add_rtti_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    job_args.push_if(
        "-fno-rtti",
        cc1.kernel().map(Arg::origin).or(get_no_rtti_origin(cc1.context).filter(|_| cc1.kind().is_cxx())),
    );
}

pub fn add_short_enums_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    let default = cc1.triple.arch() == Arch::Hexagon || cc1.triple.os() == Os::Zos;
    job_args.push_if("-fshort-enums", cc1.args.flag(O::fshort_enums, O::fno_short_enums, default).on());
}

fn has_signed_char(triple: &triple::Triple) -> bool {
    match triple.arch() {
        _ if triple.is_aarch64() || triple.is_arm_or_thumb() => triple.is_darwin() || triple.is_windows(),
        Arch::Ppc | Arch::Ppc64 => triple.is_darwin(),
        Arch::Csky
        | Arch::Hexagon
        | Arch::Msp430
        | Arch::PpcLe
        | Arch::Ppc64Le
        | Arch::SystemZ
        | Arch::XCore
        | Arch::Xtensa => false,
        arch => !matches!(arch, Arch::RiscV32 | Arch::RiscV64),
    }
}

pub fn add_characters_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    let (args, triple) =
        (cc1.args, if cc1.job.offload_kind.is_gpu_language_device() { &cc1.config.host_triple } else { cc1.triple });
    let unsigned = match args.last([O::fsigned_char, O::fno_signed_char, O::funsigned_char, O::fno_unsigned_char]) {
        Some(arg) => arg.is([O::funsigned_char, O::fno_signed_char]).then(|| arg.origin()),
        None => (!has_signed_char(triple)).then_some(DefaultRule::TargetAbi.into()),
    };
    job_args.push_if("-fno-signed-char", unsigned);
    args.render_last([O::fchar8__t, O::fno_char8__t], job_args);
    match args.last([O::fshort_wchar, O::fno_short_wchar]) {
        Some(arg) if arg.is(O::fshort_wchar) => job_args.extend(["-fwchar-type=short", "-fno-signed-wchar"], arg),
        Some(arg) => {
            let arm = triple.is_arm_or_thumb() || triple.is_aarch64();
            let unsigned = triple.os() == Os::Zos
                || (arm && !triple.is_windows() && !matches!(triple.os(), Os::NetBsd | Os::OpenBsd));
            job_args.extend(["-fwchar-type=int", if unsigned { "-fno-signed-wchar" } else { "-fsigned-wchar" }], arg);
        }
        None => job_args.push_if("-fno-signed-wchar", (triple.os() == Os::Zos).then_some(DefaultRule::TargetAbi)),
    }
}

pub fn add_destructor_registration_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    let (args, triple) = (cc1.args, cc1.triple);
    let bare_mips = triple.vendor() == Vendor::MipsTechnologies && !triple.has_environment();
    let default = !triple.is_aix() && (!triple.is_windows() || triple.is_windows_cygwin()) && !bare_mips;
    job_args.push_if(
        "-fno-use-cxa-atexit",
        args.flag(O::fuse_cxa_atexit, O::fno_use_cxa_atexit, default).off().or(cc1.kernel().map(Arg::origin)),
    );
    let default = triple.is_darwin() && cc1.kernel().is_none();
    let with_atexit =
        args.flag(O::fregister_global_dtors_with_atexit, O::fno_register_global_dtors_with_atexit, default);
    job_args.push_if("-fregister-global-dtors-with-atexit", with_atexit.on());
}

pub fn add_microsoft_and_gnu_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    let (args, msvc) = (cc1.args, cc1.is_msvc());
    let extensions = args.flag(O::fms_extensions, O::fno_ms_extensions, msvc || cc1.triple.os() == Os::Uefi);
    job_args.push_if("-fms-extensions", extensions.on());
    let compatible = args.flag(O::fms_compatibility, O::fno_ms_compatibility, msvc && extensions.value);
    job_args.push_if("-fms-compatibility", compatible.on());
    if compatible.value && !cc1.kind().is_cxx() {
        args.render_last(O::fms_define_stdc, job_args);
    }
    if cc1.config.has(Behavior::MsCompatibilityImplications) {
        super::optimization::add_overflow_args(cc1, compatible.on(), job_args);
        let enabling = [O::fms_anonymous_structs, O::fms_extensions, O::fms_compatibility];
        let disabling = [O::fno_ms_anonymous_structs, O::fno_ms_extensions, O::fno_ms_compatibility];
        if let Some(arg) = args.last([enabling, disabling].as_flattened()) {
            job_args.push(if arg.is(enabling) { "-fms-anonymous-structs" } else { "-fno-ms-anonymous-structs" }, arg);
        }
    }
    if cc1.effective.is_windows_msvc() && !cc1.config.is_cl() && args.has(O::fms_runtime_lib_EQ) {
        super::cl::add_runtime_library_args(cc1, job_args);
    }
    match args.last(O::fgnuc_version_EQ) {
        Some(arg) => add_gnu_version_args(cc1, arg, job_args),
        None => job_args.push_if("-fgnuc-version=4.2.1", (!compatible.value).then_some(DefaultRule::GnuCompatibility)),
    }
    let version = cc1.toolchain.get_msvc_version(cc1.context, true);
    if !version.is_empty() {
        let origin =
            cc1.context.get_origin([O::fms_compatibility_version, O::fmsc_version], DefaultRule::MsvcCompatibility);
        job_args.push(format!("-fms-compatibility-version={version}"), origin);
    }
    if !args.has([O::std_EQ, O::ansi]) {
        add_microsoft_standard_args(cc1, version, job_args);
    }
}

fn add_gnu_version_args(cc1: &Cc1Context, arg: &Arg, job_args: &mut ArgList) {
    let version = Version::parse(arg.value());
    if !arg.value().is_empty()
        && version.is_none_or(|version| version.build.is_some() || version.minor.max(version.subminor) >= Some(100))
    {
        cc1.diagnostics.report_invalid_value(arg, arg.value());
    }
    job_args
        .extend(version.filter(|version| !version.is_empty()).map(|version| format!("-fgnuc-version={version}")), arg);
}

fn add_microsoft_standard_args(cc1: &Cc1Context, version: Version, job_args: &mut ArgList) {
    let cxx = cc1.kind().is_cxx();
    if cxx && !cc1.is_msvc() {
        return;
    }
    let named = cc1.args.last(O::_SLASH_std).and_then(|arg| {
        let standard = match (cxx, arg.value()) {
            (false, name @ ("c11" | "c17")) | (true, name @ ("c++14" | "c++17" | "c++20")) => name,
            (false, "clatest") => "c23",
            (true, "c++23preview") => "c++23",
            (true, "c++26preview") if cc1.config.has(Behavior::Cxx2d) => "c++26",
            (true, "c++latest") if cc1.config.has(Behavior::Cxx2d) => "c++2d",
            (true, "c++latest") => "c++26",
            _ => {
                cc1.diagnostics.report_unused(arg);
                return None;
            }
        };
        Some((standard, arg))
    });
    match named {
        Some((standard, arg)) => job_args.push(format!("-std={standard}"), arg),
        None if cxx && is_sycl_cxx17(cc1) => job_args.push("-std=c++17", DefaultRule::Offloading),
        None if cxx => {
            job_args.push(if version.major >= 19 { "-std=c++14" } else { "-std=c++11" }, DefaultRule::MsvcCompatibility)
        }
        None if cc1.args.has(O::_SLASH_std) => {
            job_args.push("", cc1.context.get_origin(O::_SLASH_std, DefaultRule::MsvcCompatibility))
        }
        None => {}
    }
}

pub fn add_declspec_and_statics_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    let args = cc1.args;
    match args.flag(O::fdeclspec, O::fno_declspec, cc1.triple.is_ps()).on() {
        Some(origin) => job_args.push("-fdeclspec", origin),
        None => args.render_last(O::fno_declspec, job_args),
    }
    let default =
        !cc1.kind().is_opencl() && (!cc1.is_msvc() || cc1.toolchain.get_msvc_version(cc1.context, false).major >= 19);
    job_args.push_if(
        "-fno-threadsafe-statics",
        args.flag(O::fthreadsafe_statics, O::fno_threadsafe_statics, default).off(),
    );
}

pub fn has_cxx20(cc1: &Cc1Context) -> bool {
    let microsoft = || cc1.args.peek(O::_SLASH_std).filter(|_| cc1.is_msvc() || !cc1.kind().is_cxx());
    let standard = cc1.args.peek([O::std_EQ, O::ansi]).or_else(microsoft);
    codegen_flags::has_cxx20(standard)
        || standard.is_some_and(|arg| {
            arg.value() == "c++23preview"
                || (cc1.config.has(Behavior::Cxx2d) && matches!(arg.value(), "c++26preview" | "c++2d" | "gnu++2d"))
        })
}

pub fn add_delayed_templates_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    let cxx20 = has_cxx20(cc1);
    let delayed = cc1.args.flag(O::fdelayed_template_parsing, O::fno_delayed_template_parsing, cc1.is_msvc() && !cxx20);
    if delayed.value && cxx20 {
        cc1.diagnostics
            .warn(Warning::DelayedTemplateParsingInCxx20, "-fdelayed-template-parsing is deprecated after C++20");
    }
    job_args.push_if("-fdelayed-template-parsing", delayed.on());
}

pub fn add_aligned_allocation_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    if let Some(arg) = cc1.args.last([O::faligned_allocation, O::fno_aligned_allocation, O::faligned_new_EQ]) {
        job_args.push(
            if arg.is(O::fno_aligned_allocation) { "-fno-aligned-allocation" } else { "-faligned-allocation" },
            arg,
        );
    }
    if let Some(arg) = cc1.args.last([O::fnew_alignment_EQ, O::faligned_new_EQ]) {
        job_args.push(format!("-fnew-alignment={}", arg.value()), arg);
    }
}

pub fn add_packing_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    let args = cc1.args;
    match args.last(O::fpack_struct_EQ) {
        Some(arg) => arg.render(job_args),
        None => job_args.push_if("-fpack-struct=1", args.enabled(O::fpack_struct, O::fno_pack_struct)),
    }
    let unlimited = args.has(O::fno_max_type_align);
    match args.last(O::fmax_type_align_EQ) {
        _ if unlimited => {}
        Some(arg) => arg.render(job_args),
        None => job_args.push_if("-fmax-type-align=16", cc1.triple.is_darwin().then_some(DefaultRule::TargetAbi)),
    }
}

pub fn check_unsupported_dialects(cc1: &Cc1Context, _: &mut ArgList) {
    let (args, diagnostics) = (cc1.args, cc1.diagnostics);
    if let Some(arg) = args.enabled(O::funsigned_bitfields, O::fsigned_bitfields) {
        diagnostics.warn(Warning::Unnamed, format!("the clang compiler does not support '{arg}'"));
    }
    args.enabled(O::fno_for_scope, O::ffor_scope).inspect(|arg| diagnostics.report_clang_unsupported(arg));
    for arg in [O::finput_charset_EQ, O::fexec_charset_EQ].into_iter().filter_map(|opt| args.last(opt)) {
        if !arg.value().eq_ignore_ascii_case("utf-8") {
            diagnostics.report_invalid_value(arg, arg.value());
        }
    }
}
