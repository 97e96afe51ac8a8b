//! What cc1 is to do, with which files, and the arguments that the user passes straight through.

use options::{Opt as O, Warning};
use plan::{ArgList, DefaultRule};

use super::{Cc1Context, lto};
use crate::toolchain::OffloadKind;
use crate::types::action_kind::Step;
use crate::types::file_type::{FileType, Language};
use crate::types::offload::Model;
use crate::types::path;
use crate::types::settings::EmbedBitcode;

const OUTPUT_KIND: DefaultRule = DefaultRule::OutputKind;

pub fn add_kind_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    let (args, output) = (cc1.args, cc1.job.output.kind);
    let origin = cc1.context.get_origin([O::Action_Group, O::M, O::MM, O::_analyze, O::emit_ast], OUTPUT_KIND);
    if cc1.job.step != Step::Assemble {
        super::assembler::claim_options(cc1.context);
    }

    match cc1.job.step {
        Step::Analyze => job_args.push("-analyze", origin),
        Step::ExtractApi => {
            job_args.push("-extract-api", origin);
            const SETTINGS: [O; 5] = [
                O::emit_pretty_sgf,
                O::product_name_EQ,
                O::extract_api_ignores_EQ,
                O::emit_extension_symbol_graphs,
                O::symbol_graph_dir_EQ,
            ];
            SETTINGS.into_iter().for_each(|opt| args.render_last(opt, job_args));
        }
        Step::VerifyPch => job_args.push("-verify-pch", origin),
        Step::Preprocess if output == FileType::Dependencies => job_args.push("-Eonly", origin),
        Step::Preprocess => {
            job_args.push("-E", origin);
            if args.has(O::rewrite_objc) && !args.has(O::g_Group) {
                job_args.push("-P", origin);
            } else if output == FileType::PreprocessedUnitHeader {
                job_args.push("-fdirectives-only", origin);
            }
        }
        Step::Assemble => {
            job_args.push("-emit-obj", origin);
            super::assembler::add_assembler_args(cc1.context, job_args);
            args.claim(O::force__cpusubtype__ALL);
        }
        Step::Precompile => match output {
            FileType::Nothing => job_args.push("-fsyntax-only", origin),
            FileType::Module if args.has(O::_precompile_reduced_bmi) => {
                job_args.push("-emit-reduced-module-interface", origin)
            }
            FileType::Module => job_args.push("-emit-module-interface", origin),
            FileType::CompiledUnitHeader => job_args.push("-emit-header-unit", origin),
            _ => job_args.push_if("-emit-pch", (!args.has(O::ignore_pch)).then_some(origin)),
        },
        _ => {
            job_args.extend(compile_args(cc1).iter().copied(), origin);
            lto::add_unit_args(cc1, job_args);
        }
    }
}

fn compile_args(cc1: &Cc1Context) -> &'static [&'static str] {
    match cc1.job.output.kind {
        FileType::Nothing => &["-fsyntax-only"],
        FileType::Image => &["-emit-obj"],
        FileType::LlvmText | FileType::LtoText => &["-emit-llvm"],
        FileType::LlvmBitcode
            if cc1.triple.is_amdgcn()
                && cc1.job.offload_kind.device_model() == Some(Model::OpenMp)
                && cc1.args.has(O::S)
                && cc1.args.has(O::emit_llvm) =>
        {
            &["-emit-llvm", "-emit-llvm-uselists"]
        }
        FileType::LlvmBitcode => &["-emit-llvm-bc", "-emit-llvm-uselists"],
        FileType::LtoBitcode => &["-emit-llvm-bc"],
        FileType::Ast if cc1.args.has(O::ignore_pch) => &[],
        FileType::Ast => &["-emit-pch"],
        FileType::Module => &["-module-file-info"],
        FileType::RewrittenObjC | FileType::RewrittenLegacyObjC => &["-rewrite-objc"],
        _ => &["-S"],
    }
}

/// What a build without assertions skips.
pub fn add_release_shortcuts_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    let (args, assertions) = (cc1.args, cc1.config.profile.assertions);
    job_args.push_if(
        "-disable-llvm-verifier",
        args.flag(O::fverify_intermediate_code, O::fno_verify_intermediate_code, assertions).off(),
    );
    let discard = args.flag(O::fdiscard_value_names, O::fno_discard_value_names, !assertions);
    if discard.value && args.has(O::fdiscard_value_names) && cc1.job.inputs.iter().any(|input| input.kind.is_llvm_ir())
    {
        cc1.diagnostics.warn(Warning::UnusedCommandLineArgument, "ignoring -fdiscard-value-names for LLVM Bitcode");
    }
    job_args.push_if("-discard-value-names", discard.on());
}

pub fn main_file_name(cc1: &Cc1Context, job_args: &mut ArgList) {
    let name =
        if cc1.job.step == Step::ExtractApi { "extract-api" } else { path::file_name(&cc1.job.input().base_input) };
    job_args.pair("-main-file-name", name.to_owned(), cc1.job.input().origin);
}

pub fn add_analyzer_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    let args = cc1.args;
    if cc1.job.step == Step::Analyze {
        let origin = cc1.context.get_origin(O::_analyze, OUTPUT_KIND);
        if !args.has(O::_analyzer_no_default_checks) {
            default_checkers(cc1, job_args, origin);
        }
        job_args.pair("-analyzer-output", args.value(O::_analyzer_output).unwrap_or("plist").to_owned(), origin);
        job_args.push("-w", origin);
        args.render_all_values(O::Xanalyzer, job_args);
    }
    if cc1.job.step == Step::Analyze || (cc1.job.step == Step::Preprocess && args.has(O::_analyze)) {
        job_args.push("-setup-static-analyzer", cc1.context.get_origin(O::_analyze, OUTPUT_KIND));
    }
    let configured = args.peek_all([O::Xclang, O::Xanalyzer]).find(|arg| arg.value().contains("-analyzer-config"));
    job_args.push_if("-analyzer-config-compatibility-mode=true", configured);
    if args.has(O::r#static)
        && let Some(arg) = args.last([O::dynamic, O::mdynamic_no_pic])
    {
        cc1.diagnostics.report_not_allowed_with(arg, "-static");
    }
}

fn default_checkers(cc1: &Cc1Context, job_args: &mut ArgList, origin: plan::Origin) {
    const WINDOWS: &str = "unix.API unix.Malloc unix.MallocSizeof unix.MismatchedDeallocator unix.cstring.BadSizeArg unix.cstring.NullArg";
    let triple = cc1.effective;
    let enable = |job_args: &mut ArgList, prefix: &str, names: &str| {
        job_args.extend(names.split(' ').map(|name| format!("-analyzer-checker={prefix}{name}")), origin);
    };
    enable(job_args, "", "core apiModeling");
    enable(job_args, "", if triple.is_windows_msvc() { WINDOWS } else { "unix" });
    if triple.is_ps() {
        job_args.extend(["-analyzer-disable-checker=unix.API", "-analyzer-disable-checker=unix.Vfork"], origin);
    }
    if triple.is_darwin() {
        enable(job_args, "", "osx security.insecureAPI.decodeValueOfObjCType");
    } else if triple.os() == triple::Os::Fuchsia {
        enable(job_args, "", "fuchsia");
    }
    enable(job_args, "", if cc1.kind().is_cxx() { "deadcode cplusplus" } else { "deadcode" });
    if !triple.is_ps() {
        enable(job_args, "security.insecureAPI.", "UncheckedReturn getpw gets mktemp mkstemp vfork");
    }
    enable(job_args, "nullability.", "NullPassedToNonnull NullReturnedFromNonnull");
}

pub fn add_plugins_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    let args = cc1.args;
    args.all(O::fplugin_EQ).for_each(|arg| job_args.pair("-load", arg.value().to_owned(), arg));
    for arg in args.all(O::fplugin_arg) {
        let report = |text| cc1.diagnostics.warn(Warning::InvalidCommandLineArgument, text);
        match arg.value().split_once('-').unwrap_or((arg.value(), "")) {
            ("", "") => report(format!("missing plugin name in {arg}")),
            (name, "") => report(format!("missing plugin argument for plugin {name} in {arg}")),
            (name, value) => job_args.extend([format!("-plugin-arg-{name}"), value.to_owned()], arg),
        }
    }
    args.render_all(O::fpass_plugin_EQ, job_args);
    args.all(O::vfsoverlay).for_each(|arg| job_args.pair("--vfsoverlay", arg.value().to_owned(), arg));
}

pub fn add_passed_through_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    // Preprocessed OpenCL already holds the default header.
    let is_repeated =
        |arg: &options::Arg| arg.value() == "-finclude-default-header" && cc1.kind().get_preprocessed_type().is_none();
    cc1.args.all(O::Xclang).filter(|arg| !is_repeated(arg)).for_each(|arg| arg.render_values(job_args));
    for arg in cc1.args.all(O::mllvm) {
        if arg.value() == "-disable-llvm-optzns" { arg.render_values(job_args) } else { arg.render(job_args) }
    }
}

pub fn add_unoptimized_bitcode_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    // The saved bitcode is to be the front end's, before any pass has changed it.
    let is_read_by_device = matches!(cc1.job.offload_kind, OffloadKind::Host(Model::OpenMp));
    if (cc1.config.save_temps.is_some() || is_read_by_device)
        && cc1.job.step == Step::Compile
        && (cc1.config.embed_bitcode != Some(EmbedBitcode::InObject) || cc1.context.lto.is_some())
    {
        job_args.push("-disable-llvm-passes", cc1.context.get_origin(O::save_temps_EQ, OUTPUT_KIND));
    }
}

pub fn add_output_and_inputs_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    if cc1.job.output.kind != FileType::Dependencies {
        cc1.job.output.render_as_output(job_args);
    }
    let verifies = cc1.args.has(O::verify_pch);
    let language = match cc1.kind() {
        FileType::PrecompiledHeader if verifies => None,
        _ if cc1.args.has(O::rewrite_objc) => Some(FileType::Source(Language::ObjCxx)),
        FileType::Source(Language::CxxModule) => Some(FileType::Source(Language::Cxx)),
        FileType::Preprocessed(Language::CxxModule) => Some(FileType::Preprocessed(Language::Cxx)),
        other => Some(other),
    };
    if let Some(language) = language {
        // The older name of preprocessed Objective-C is passed on as written.
        let as_written = cc1
            .args
            .peek_all(O::x)
            .map(options::Arg::value)
            .find(|name| matches!(*name, "objc-cpp-output" | "objc++-cpp-output"));
        let older = as_written.filter(|name| FileType::find_named(name) == Some(language));
        if older.is_some() && cc1.args.peek_all(O::INPUT).count() > 1 {
            cc1.context.refuse("several inputs with an older name for their type");
        }
        job_args.pair("-x", older.unwrap_or(language.name()).to_owned(), cc1.job.input().origin);
    }
    let count = if cc1.job.step == Step::ExtractApi { cc1.job.inputs.len() } else { 1 };
    cc1.job.inputs[..count].iter().for_each(|input| input.render(job_args));
}

/// A back end that embeds bitcode takes the other side's files as inputs of its own.
pub fn add_other_inputs_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    for input in &cc1.job.inputs[1..] {
        job_args.pair("-x", input.kind.name(), input.origin);
        input.render(job_args);
    }
}

pub fn check_headers_alike(cc1: &Cc1Context, _: &mut ArgList) {
    for other in cc1.job.inputs.iter().filter(|other| cc1.job.step == Step::ExtractApi && other.kind != cc1.kind()) {
        let (file, kind, first) = (other.path(), other.kind.name(), cc1.kind().name());
        cc1.diagnostics.error(format!("header file '{file}' input '{kind}' does not match the type of prior input in api extraction; use '-x {first}' to override"));
    }
}
