//! The options that ask a question in place of a build: `--version`, `-print-*`, `-dump*`.

use options::{Args, Opt as O};

use crate::detect::gcc::Multilib;
use crate::toolchain::banner::get_banner;
use crate::toolchain::{Linkage, ToolchainContext, Toolchains};
use crate::types::defaults::RuntimeLibrary;
use crate::types::file_type::FileType;
use crate::types::path;

type Question = (O, fn(&ToolchainContext, &str) -> String);

/// These are answered before the banner of `-v`.
const BEFORE_BANNER: &[Question] = &[
    (O::dumpmachine, |context, _| format!("{}\n", context.triple)),
    (O::dumpversion, |context, _| format!("{}\n", context.config.profile.version)),
    (O::_version, |context, _| get_banner(context).join("\n") + "\n"),
];

/// Only the first that is asked gets a result.
const AFTER_BANNER: &[Question] = &[
    (O::print_resource_dir, |context, _| format!("{}\n", context.config.resource_dir)),
    (O::print_search_dirs, |context, _| search_dirs(context)),
    (O::print_std_module_manifest_path, |context, _| {
        get_module_manifest(context).unwrap_or_else(|| "<NOT PRESENT>".into()) + "\n"
    }),
    (O::print_runtime_dir, |context, _| get_runtime_directory(context) + "\n"),
    (O::print_file_name_EQ, |context, name| context.find_file(name).value + "\n"),
    (
        O::print_prog_name_EQ,
        |context, name| if name.is_empty() { "\n".into() } else { context.find_program(name).value + "\n" },
    ),
    (O::print_libgcc_file_name, |context, _| get_runtime_library(context) + "\n"),
    (O::print_multi_lib, |context, _| {
        context.toolchain.get_multilibs().all.iter().map(|multilib| format!("{multilib}\n")).collect()
    }),
    (O::print_multi_flags, |context, _| crate::toolchains::bare_metal::get_multilib_flags(context).join("\n") + "\n"),
    (O::print_multi_directory, |context, _| {
        context.toolchain.get_selected_multilibs().iter().map(get_multilib_directory).collect()
    }),
    (O::print_target_triple, |context, _| format!("{}\n", context.triple)),
    (O::print_effective_triple, |context, _| {
        format!("{}\n", context.compute_effective_triple(FileType::Nothing).value)
    }),
];

pub fn prints_banner(args: &Args) -> bool {
    let asking =
        [O::v, O::_HASH_HASH_HASH, O::print_supported_cpus, O::print_supported_extensions, O::print_enabled_extensions];
    asking.into_iter().any(|opt| args.has(opt))
}

/// What goes to standard output, if the command is a question. Prints the banner either way, if it is requested.
pub fn run_query(context: &ToolchainContext, toolchains: &Toolchains) -> Option<String> {
    let first = |questions: &[Question]| {
        questions.iter().find_map(|(opt, get_output)| Some(get_output(context, context.args.value(*opt)?)))
    };
    if let Some(result) = first(BEFORE_BANNER) {
        return Some(result);
    }
    if prints_banner(context.args) {
        get_banner(context).into_iter().for_each(|line| context.diagnostics.text(line));
    }
    if context.args.has(O::v) {
        let configuration = &context.config.command_line.configuration;
        for (whose, directory) in [("System", &configuration.system_directory), ("User", &configuration.user_directory)]
        {
            if !directory.is_empty() {
                context.diagnostics.text(format!("{whose} configuration file directory: {directory}"));
            }
        }
        context.toolchain.describe(context);
    }
    // Which of Apple's libraries is meant depends on the deployment target.
    if context.triple.is_darwin() && context.args.peek_has(O::print_libgcc_file_name) {
        toolchains.bind(&toolchains.default, Some(context.triple.arch_name()), None).context(context);
    }
    first(AFTER_BANNER)
}

fn get_runtime_directory(context: &ToolchainContext) -> String {
    let mut directories =
        context.get_runtime_directory().into_iter().chain([context.toolchain.get_compiler_rt_directory(context)]);
    directories
        .find(|directory| context.config.host.exists(directory))
        .unwrap_or_else(|| "(runtime dir is not present)".into())
}

fn search_dirs(context: &ToolchainContext) -> String {
    let base = context.toolchain.base();
    let programs: Vec<&str> = context.config.prefixes.iter().chain(&base.program_paths).map(String::as_str).collect();
    let in_sysroot = |directory: &String| {
        directory.strip_prefix('=').map_or_else(|| directory.clone(), |rest| [&context.config.sysroot, rest].concat())
    };
    let libraries: Vec<String> =
        std::iter::once(context.config.resource_dir.clone()).chain(base.file_paths.iter().map(in_sysroot)).collect();
    format!("programs: ={}\nlibraries: ={}\n", programs.join(":"), libraries.join(":"))
}

fn get_module_manifest(context: &ToolchainContext) -> Option<String> {
    if context.args.has(O::nostdlib) {
        return None;
    }
    let library = context.toolchain.get_cxx_library(context).name();
    let manifest = format!("{library}.modules.json");
    let beside = |suffix| {
        context.config.filter_existing(path::join([
            path::parent(&context.find_file(&[library, suffix].concat()).value),
            &manifest,
        ]))
    };
    context
        .config
        .filter_existing(context.find_file(&manifest).value)
        .or_else(|| beside(".so"))
        .or_else(|| beside(".a"))
}

fn get_runtime_library(context: &ToolchainContext) -> String {
    let library = context.toolchain.get_runtime_library(context);
    let effective = context.compute_effective_triple(FileType::Nothing);
    match library {
        RuntimeLibrary::CompilerRt => context.with_effective(&effective).get_compiler_rt("builtins", Linkage::Static),
        RuntimeLibrary::Libgcc => context.find_file("libgcc.a").value,
    }
}

fn get_multilib_directory(multilib: &Multilib) -> String {
    format!("{}\n", multilib.gcc_suffix.strip_prefix('/').unwrap_or("."))
}
