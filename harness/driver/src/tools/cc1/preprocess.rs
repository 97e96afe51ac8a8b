//! The preprocessor: dependency files, precompiled headers, macros and search paths.

use options::{Arg, Opt as O, Warning};
use plan::{ArgList, DefaultRule, Origin};
use release::Behavior;

use super::{Cc1Context, debug};
use crate::config::command_line::Mode;
use crate::toolchain::include;
use crate::tools::cc1::offload;
use crate::tools::output_paths::get_cl_precompiled_header;
use crate::types::action_kind::Step;
use crate::types::file_type::FileType;
use crate::types::offload::Model;
use crate::types::path;

const SEARCH_VARIABLES: [(&str, &str); 5] = [
    ("CPATH", "-I"),
    ("C_INCLUDE_PATH", "-c-isystem"),
    ("CPLUS_INCLUDE_PATH", "-cxx-isystem"),
    ("OBJC_INCLUDE_PATH", "-objc-isystem"),
    ("OBJCPLUS_INCLUDE_PATH", "-objcxx-isystem"),
];

pub fn add_header_tracing_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    if let Some(arg) = cc1.args.last(O::H) {
        job_args.extend(["-H", "-sys-header-deps"], arg);
    }
    cc1.args.render_all(O::fshow_skipped_includes, job_args);
    if let Some(log) = &cc1.config.logs.headers {
        let style =
            [format!("-header-include-format={}", log.format), format!("-header-include-filtering={}", log.filtering)];
        let arguments = ["-header-include-file", &log.file, "-sys-header-deps"].map(String::from);
        job_args.extend(arguments.into_iter().chain(style), Origin::Variable("CC_PRINT_HEADERS"));
    }
}

pub fn add_resource_directory_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    job_args.pair(
        "-resource-dir",
        cc1.config.resource_dir.clone(),
        cc1.context.get_origin(O::resource_dir, DefaultRule::Installation),
    );
}

fn only_preprocesses(cc1: &Cc1Context) -> bool {
    [O::E, O::_SLASH_P, O::_SLASH_EP].into_iter().any(|opt| cc1.args.has(opt)) || cc1.config.mode == Mode::Cpp
}

pub fn add_preprocess_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    let args = cc1.args;
    let output_flags = [
        O::C,
        O::CC,
        O::fminimize_whitespace,
        O::fno_minimize_whitespace,
        O::fkeep_system_includes,
        O::fno_keep_system_includes,
    ];
    if let Some(arg) = args.last(output_flags).filter(|_| !only_preprocesses(cc1)) {
        cc1.diagnostics.report_only_allowed_with(arg.base(), if cc1.config.is_cl() { "/E, /P or /EP" } else { "-E" });
    }
    args.render_last(O::C, job_args);
    args.render_last(O::CC, job_args);
    add_dependencies_args(cc1, job_args);
    offload::add_wrappers_args(cc1, job_args);
    if cc1.config.is_cl() {
        add_cl_precompiled_headers_args(cc1, job_args);
    }
    add_forced_includes_and_paths(cc1, job_args);
    offload::add_architecture_list_args(cc1, job_args);
    args.render_all([O::D, O::U, O::I_Group, O::F, O::embed_dir_EQ], job_args);
    args.render_all_values([O::Wp_COMMA, O::Xpreprocessor], job_args);
    if let Some(arg) = args.last(O::I_) {
        cc1.diagnostics.error(format!("'{arg}' not supported, please use -iquote instead"));
    }
    if !cc1.config.sysroot.is_empty() && !args.has(O::isysroot) {
        job_args.pair("-isysroot", cc1.config.sysroot.clone(), cc1.context.get_sysroot_origin());
    }
    for (variable, option) in SEARCH_VARIABLES {
        cc1.context.push_search_variable(variable, option, job_args);
    }
    add_system_paths(cc1, job_args);
    debug::add_prefix_maps_args(cc1.context, O::fmacro_prefix_map_EQ, job_args);
    debug::add_prefix_maps_args(cc1.context, O::fcoverage_prefix_map_EQ, job_args);
    args.render_last([O::ffile_reproducible, O::fno_file_reproducible], job_args);
    if let Some(epoch) = cc1.config.host.variable("SOURCE_DATE_EPOCH") {
        job_args.pair("-source-date-epoch", epoch, Origin::Variable("SOURCE_DATE_EPOCH"));
    }
    args.render_enabled(O::fdefine_target_os_macros, O::fno_define_target_os_macros, job_args);
}

fn add_system_paths(cc1: &Cc1Context, job_args: &mut ArgList) {
    if cc1.kind().is_cxx() {
        let named = cc1.args.values(O::stdlibxx_isystem);
        offload::for_each_toolchain(cc1, |toolchain, context| {
            if named.is_empty() {
                toolchain.add_cxx_includes(context, job_args);
            } else if !cc1.args.has(O::nostdincxx) {
                named.iter().for_each(|&directory| include::add_system_args(job_args, directory.to_owned()));
            }
        });
    }
    offload::add_libc_wrappers(cc1, job_args);
    offload::for_each_toolchain(cc1, |toolchain, context| toolchain.add_system_includes(context, job_args));
}

fn add_dependencies_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    let args = cc1.args;
    let instead = args.last(O::MM).or_else(|| args.last(O::M));
    let beside = args.last(O::MMD).or_else(|| args.last(O::MD));
    job_args.push_if("-w", instead);
    // The host's compile writes the one file that HIP's sides would share.
    let is_left_to_host = cc1.job.offload_kind.device_model() == Some(Model::Hip);
    if let Some(arg) = instead.or(beside) {
        if cc1.job.offload_kind.model() == Some(Model::Hip) {
            args.claim([O::offload_compress, O::offload_jobs_EQ]);
        }
        let named_output = args.value(O::o);
        let file = match (!is_left_to_host).then(|| args.value(O::MF)).flatten() {
            Some(file) => file.to_owned(),
            None if cc1.job.output.kind == FileType::Dependencies => cc1.job.output.path().to_owned(),
            None if beside.is_none() => "-".to_owned(),
            None => path::with_extension(named_output.unwrap_or(path::file_name(&cc1.job.input().base_input)), "d"),
        };
        if !is_left_to_host {
            job_args.pair("-dependency-file", file, args.peek(O::MF).unwrap_or(arg));
        }
        add_make_targets_args(cc1, arg, job_args);
        job_args.push_if("-sys-header-deps", Some(arg).filter(|arg| arg.is([O::M, O::MD])));
        if cc1.config.has(Behavior::ModuleFileDepsTakesValue) {
            let mode = match args.last([O::fmodule_file_deps_EQ, O::fmodule_file_deps, O::fno_module_file_deps]) {
                Some(arg) if arg.is(O::fmodule_file_deps_EQ) => arg.value(),
                Some(arg) if arg.is(O::fmodule_file_deps) => "all",
                None if cc1.job.step == Step::Precompile => "all",
                _ => "none",
            };
            job_args.extend((!matches!(mode, "" | "none")).then(|| format!("-module-file-deps={mode}")), arg);
        } else if (cc1.job.step == Step::Precompile && !args.has(O::fno_module_file_deps))
            || args.has(O::fmodule_file_deps)
        {
            job_args.push("-module-file-deps", arg);
        }
    }
    if let Some(arg) = args.last(O::MG) {
        if instead.is_none() {
            cc1.diagnostics.error("option '-MG' requires '-M' or '-MM'");
        }
        arg.render(job_args);
    }
    args.render_last(O::MP, job_args);
    args.render_last(O::MV, job_args);
}

fn add_make_targets_args(cc1: &Cc1Context, origin: &Arg, job_args: &mut ArgList) {
    for arg in cc1.args.all([O::MT, O::MQ]) {
        job_args.pair("-MT", if arg.is(O::MT) { arg.value().to_owned() } else { quote_for_make(arg.value()) }, arg);
    }
    if !cc1.args.has([O::MT, O::MQ]) {
        let named = cc1.args.value([O::o, O::_SLASH_Fo]).filter(|_| cc1.job.output.kind != FileType::Dependencies);
        let object = path::with_extension(path::file_name(&cc1.job.input().base_input), "o");
        job_args.pair("-MT", quote_for_make(named.unwrap_or(&object)), origin);
    }
}

fn quote_for_make(target: &str) -> String {
    let mut quoted = String::new();
    for (index, character) in target.char_indices() {
        match character {
            ' ' | '\t' => quoted.push_str(&"\\".repeat(1 + index - target[..index].trim_end_matches('\\').len())),
            '$' => quoted.push('$'),
            '#' => quoted.push('\\'),
            _ => {}
        }
        quoted.push(character);
    }
    quoted
}

pub fn get_written_dependency_file(job_args: &ArgList) -> Option<String> {
    job_args
        .texts()
        .skip_while(|argument| *argument != "-dependency-file")
        .nth(1)
        .filter(|file| *file != "-")
        .map(str::to_owned)
}

fn add_cl_precompiled_headers_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    let (create, reuse) = (cc1.args.last(O::_SLASH_Yc), cc1.args.last(O::_SLASH_Yu));
    if let Some(arg) = create.filter(|_| cc1.job.step != Step::Preprocess) {
        job_args.push("-building-pch-with-obj", arg);
        let instantiate = cc1.args.flag(O::fpch_instantiate_templates, O::fno_pch_instantiate_templates, true);
        job_args.push_if("-fpch-instantiate-templates", instantiate.on());
    }
    let Some(arg) = create.or(reuse) else { return };
    if cc1.job.step != Step::Precompile {
        let base = if arg.value().is_empty() { path::file_name(&cc1.job.input().base_input) } else { arg.value() };
        job_args.pair("-include-pch", get_cl_precompiled_header(cc1.context, base), arg);
    }
    match arg.value() {
        "" => job_args
            .push(if create.is_some() { "-pch-through-hdrstop-create" } else { "-pch-through-hdrstop-use" }, arg),
        header => job_args.push(format!("-pch-through-header={header}"), arg),
    }
}

fn add_forced_includes_and_paths(cc1: &Cc1Context, job_args: &mut ArgList) {
    let mut first = true;
    // The toolchain places these three itself.
    for arg in cc1
        .args
        .peek_all(O::clang_i_Group)
        .filter(|arg| !arg.is([O::isystem_after, O::stdlibxx_isystem, O::ibuiltininc]))
    {
        arg.claim();
        let is_first = arg.is(O::include) && std::mem::take(&mut first);
        match arg.is(O::include).then(|| get_precompiled_form(cc1, arg.value())).flatten() {
            Some(header) if is_first => job_args.pair("-include-pch", header.clone(), cc1.driver.record_probe(&header)),
            Some(header) => {
                cc1.diagnostics.warn(
                    Warning::Unnamed,
                    format!("precompiled header '{header}' was ignored because '{arg}' is not first '-include'"),
                );
                arg.render(job_args);
            }
            None => arg.render(job_args),
        }
    }
}

/// `-include x.h` picks up `x.h.pch`, or an `x.h.gch` that is clang's and not GCC's.
fn get_precompiled_form(cc1: &Cc1Context, header: &str) -> Option<String> {
    if let Some(found) = cc1.config.filter_existing(format!("{header}.pch")) {
        return Some(found);
    }
    let gch = cc1.config.filter_existing(format!("{header}.gch"))?;
    let is_clangs = |file: &str| {
        let bytes = cc1.config.host.read(file).unwrap_or_default();
        bytes.starts_with(b"CPCH") || bytes.windows(8).any(|window| window == b"clangast")
    };
    let (usable, message) = match cc1.config.host.is_directory(&gch) {
        true => (
            cc1.config.host.list(&gch).iter().any(|name| is_clangs(&path::join([&gch, name]))),
            format!("precompiled header directory '{gch}' was ignored because it contains no clang PCH files"),
        ),
        false => {
            (is_clangs(&gch), format!("precompiled header '{gch}' was ignored because it is not a clang PCH file"))
        }
    };
    if !usable {
        cc1.diagnostics.warn(Warning::IgnoredGch, message);
    }
    usable.then_some(gch)
}

pub fn add_standard_paths_off_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    match cc1.args.last(O::nostdinc) {
        Some(arg) => job_args.extend(["-nostdsysteminc", "-nobuiltininc"], arg),
        None => {
            job_args.push_if("-nostdsysteminc", cc1.args.last(O::nostdlibinc));
            cc1.args.render_last(O::nostdincxx, job_args);
            cc1.args.render_last(O::nobuiltininc, job_args);
        }
    }
}

pub fn add_output_style_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    for [yes, no] in
        [[O::fminimize_whitespace, O::fno_minimize_whitespace], [O::fkeep_system_includes, O::fno_keep_system_includes]]
    {
        let Some(arg) = cc1.args.enabled(yes, no) else { continue };
        if !cc1.kind().is_derived_from_c() {
            cc1.diagnostics.error(format!("'{arg}' invalid for input of type {}", cc1.kind().name()));
        }
        arg.render(job_args);
    }
}

pub fn add_rewriting_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    let args = cc1.args;
    args.render_enabled(O::frewrite_imports, O::fno_rewrite_imports, job_args);
    args.render_enabled(O::fdirectives_only, O::fno_directives_only, job_args);
    args.render_enabled(O::frewrite_includes, O::fno_rewrite_includes, job_args);
    args.render_last([O::fzos_extensions, O::fno_zos_extensions], job_args);
    match args.last([O::traditional, O::traditional_cpp]) {
        Some(arg) if cc1.job.step == Step::Preprocess => job_args.push("-traditional-cpp", arg),
        Some(arg) => cc1.diagnostics.report_clang_unsupported(arg),
        None => {}
    }
}
