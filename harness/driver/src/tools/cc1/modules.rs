//! Clang modules and C++20 modules.

use options::{Opt as O, Warning};
use plan::{ArgList, DefaultRule};

use super::{Cc1Context, language};
use crate::tools::output_paths::get_module_output_path;
use crate::types::file_type::{FileType, Language};
use crate::types::path;

pub fn add_modules_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    let (args, cxx) = (cc1.args, cc1.kind().is_cxx());
    let clang = args
        .enabled(O::fmodules, O::fno_modules)
        .filter(|_| args.flag(O::fcxx_modules, O::fno_cxx_modules, true).value || !cxx);

    let any = clang.is_some() || (cxx && language::has_cxx20(cc1));
    job_args.push_if("-fmodules", clang);
    job_args.push_if("-fno-cxx-modules", args.enabled(O::fno_cxx_modules, O::fcxx_modules).filter(|_| any));
    job_args.push_if(
        "-fimplicit-module-maps",
        args.flag(O::fimplicit_module_maps, O::fno_implicit_module_maps, clang.is_some()).on(),
    );
    args.render_enabled(O::fmodules_decluse, O::fno_modules_decluse, job_args);
    args.render_enabled(O::fmodules_strict_decluse, O::fno_modules_strict_decluse, job_args);
    args.render_enabled(O::fno_modulemap_allow_subdirectory_search, O::fmodulemap_allow_subdirectory_search, job_args);
    let implicit = args.flag(O::fimplicit_modules, O::fno_implicit_modules, clang.is_some());
    if any {
        if implicit.value {
            add_cache_args(cc1, job_args);
            args.render_last(O::fimplicit_modules_lock_timeout_EQ, job_args)
        } else {
            job_args.push("-fno-implicit-modules", implicit.origin)
        }
        args.render_enabled(O::fprebuilt_implicit_modules, O::fno_prebuilt_implicit_modules, job_args);
        let validate =
            args.enabled(O::fmodules_validate_input_files_content, O::fno_modules_validate_input_files_content);
        job_args.push_if("-fvalidate-ast-input-files-content", validate);
    }
    add_maps_and_files(cc1, any, job_args);
    if clang.is_some() {
        args.render_last(O::fmodules_user_build_path, job_args);
    }
    args.render_all(O::fmodules_ignore_macro, job_args);
    args.render_last(O::fmodules_prune_interval, job_args);
    args.render_last(O::fmodules_prune_after, job_args);
    if clang.is_some() {
        add_validation_args(cc1, implicit.value, job_args);
    }
    args.claim([O::fbuild_session_timestamp, O::fbuild_session_file, O::fmodules_validate_once_per_build_session]);
    args.claim([
        O::fmodules_validate_system_headers,
        O::fno_modules_validate_system_headers,
        O::fmodules_disable_diagnostic_validation,
    ]);
    job_args.push("-fskip-odr-check-in-gmf", DefaultRule::SkipOdrCheck);
    add_interface_args(cc1, job_args);
    job_args.push_if("-fmodules-embed-all-files", args.last(O::fmodules_embed_all_files));
}

fn add_cache_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    let variable =
        |name, below: &str| Some((path::join([&cc1.config.host.variable(name)?, below]), plan::Origin::Variable(name)));
    let named = cc1.args.last(O::fmodules_cache_path).filter(|arg| !arg.value().is_empty());
    let location = named
        .map(|arg| (arg.value().to_owned(), arg.origin()))
        .or_else(|| variable("CLANG_MODULE_CACHE_PATH", ""))
        .or_else(|| variable("XDG_CACHE_HOME", "clang/ModuleCache"))
        .or_else(|| variable("HOME", ".cache/clang/ModuleCache"));
    match location {
        Some((directory, _)) if directory.is_empty() => {}
        Some((directory, origin)) => job_args.push(format!("-fmodules-cache-path={directory}"), origin),
        None => cc1.context.refuse("the default module cache without HOME"),
    }
}

fn add_maps_and_files(cc1: &Cc1Context, any: bool, job_args: &mut ArgList) {
    let args = cc1.args;
    args.render_last(O::fmodule_name_EQ, job_args);
    args.render_all(O::fmodule_map_file, job_args);
    if let Some(arg) = args.last(O::fbuiltin_module_map) {
        let map = cc1.config.filter_existing(path::join([&cc1.config.resource_dir, "include/module.modulemap"]));
        job_args.extend(map.map(|map| format!("-fmodule-map-file={map}")), arg);
    }
    args.claim(O::fmodule_file);
    if any || cc1.kind() == FileType::Module {
        args.render_all(O::fmodule_file, job_args);
        args.render_all(O::fprebuilt_module_path, job_args);
    }
}

fn add_validation_args(cc1: &Cc1Context, implicit: bool, job_args: &mut ArgList) {
    let args = cc1.args;
    args.render_last(O::fbuild_session_timestamp, job_args);
    if let Some(arg) = args.last(O::fbuild_session_file) {
        if args.has(O::fbuild_session_timestamp) {
            cc1.diagnostics.report_not_allowed_with(arg, "-fbuild-session-timestamp");
        }
        let modified = cc1.config.host.modified(arg.value());
        if modified.is_none() {
            cc1.diagnostics.report_no_such_file(arg.value());
        }
        job_args.push(format!("-fbuild-session-timestamp={}", modified.unwrap_or(0)), arg);
    }
    if let Some(arg) = args.last(O::fmodules_validate_once_per_build_session) {
        if !args.has([O::fbuild_session_timestamp, O::fbuild_session_file]) {
            let needs = "'-fbuild-session-timestamp=<seconds since Epoch>' or '-fbuild-session-file=<file>'";
            cc1.diagnostics.error(format!("option '{arg}' requires {needs}"));
        }
        arg.render(job_args);
    }
    let system = args.flag(O::fmodules_validate_system_headers, O::fno_modules_validate_system_headers, implicit);
    job_args.push_if("-fmodules-validate-system-headers", system.on());
    args.render_last(O::fmodules_disable_diagnostic_validation, job_args);
}

/// A module's interface is written in reduced form beside its object file, unless the user builds it in two steps.
fn add_interface_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    let args = cc1.args;
    let output = || get_module_output_path(cc1.context, &cc1.job.input().base_input);
    if !args.has(O::fno_modules_reduced_bmi) && cc1.kind().language() == Some(Language::CxxModule) {
        job_args.push("-fmodules-reduced-bmi", cc1.job.input().origin);
    }
    if cc1.kind().language() == Some(Language::CxxModule) || cc1.kind() == FileType::Module {
        args.claim([O::fmodule_output, O::fmodule_output_EQ]);
    }
    if cc1.kind().language() == Some(Language::CxxModule)
        && (!args.has([O::_precompile, O::_precompile_reduced_bmi])
            || args.has([O::fmodule_output, O::fmodule_output_EQ]))
    {
        job_args.push(
            format!("-fmodule-output={}", output()),
            cc1.context.get_origin(O::fmodule_output_EQ, DefaultRule::OutputNamedAfterInput),
        );
    }
    if args.has(O::fmodules_reduced_bmi)
        && args.has(O::_precompile)
        && args.value(O::o).is_none_or(|named| named == output())
    {
        let text = "the implicit output of reduced BMI may be overrided by the output file specified by '--precompile'. please \
                    consider use '-fmodule-output=' to specify the output file for reduced BMI explicitly";
        cc1.diagnostics.warn(Warning::ReducedBmiOutputOverrided, text);
    }
}
