//! z/OS.

use options::Opt as O;
use plan::{ArgList, DefaultRule};
use release::Behavior;

use crate::toolchain::{Command, JobContext, ToolchainContext, include};
use crate::toolchains::gnu;
use crate::toolchains::unix::System;
use crate::tools::link::Link;
use crate::types::defaults::{CxxLibrary, Defaults, RuntimeLibrary, UnwindTables};
use crate::types::path;

pub const ZOS: System = System {
    tool_names: ["zos::Linker", "zos::Assembler"],
    defaults: |_, gnu| Defaults {
        is_like_gcc: false,
        unwind_tables: UnwindTables::None,
        dwarf_version: 4,
        linker: "/bin/ld",
        runtime_library: RuntimeLibrary::CompilerRt,
        cxx_library: CxxLibrary::Libcxx,
        ..gnu
    },
    paths: |_, _, base| base.program_paths.clear(),
    link: |job, _| link(job),
    assemble: |job| gnu::run_assembler(job, "as", ArgList::default()),
    target_options: |context, job_args| {
        let unless = |pair: [O; 2]| (!context.args.peek_has(pair)).then_some(DefaultRule::CxxLibrary);
        job_args.push_if("-faligned-alloc-unavailable", unless([O::faligned_allocation, O::fno_aligned_allocation]));
        if context.config.has(Behavior::ZosDefaults) && !context.args.has([O::fvisibility_EQ, O::fvisibility_ms_compat])
        {
            job_args.push("-fvisibility=hidden", DefaultRule::TargetDefault);
        }
        job_args.push_if("-fxl-pragma-pack", context.args.flag(O::fxl_pragma_pack, O::fno_xl_pragma_pack, true).on());
        job_args.push_if("-fno-sized-deallocation", unless([O::fsized_deallocation, O::fno_sized_deallocation]));
    },
    system_includes: |context, _, job_args| add_system_includes(context, job_args),
    libcxx_includes: add_libcxx_includes,
    libstdcxx_includes: |context, _, _| crate::toolchain::libraries::refuse_libstdcxx(context),
    cxx_libraries: |context, job_args| {
        if context.toolchain.get_cxx_library(context) == CxxLibrary::Libstdcxx {
            crate::toolchain::libraries::refuse_libstdcxx(context);
        }
        let prefix =
            get_qualifier(context, O::mzos_hlq_clang_EQ).or(get_qualifier(context, O::mzos_hlq_le_EQ)).unwrap_or("CEE");
        job_args.extend(
            ["CXE", "CXS", "CXP", "CXA", "XLA", "UNW"].map(|member| format!("//'{prefix}.SCEELIB(CRTDQ{member})'")),
            DefaultRule::CxxLibrary,
        );
    },
    ..System::DEFAULT
};

/// The first part of the names of a group of data sets.
fn get_qualifier<'a>(context: &ToolchainContext<'a>, opt: O) -> Option<&'a str> {
    context.args.value(opt).filter(|name| !name.is_empty())
}

fn add_libcxx_includes(context: &ToolchainContext, job_args: &mut ArgList) {
    let directory = path::join([&context.config.installation.directory, "../include/c++/v1"]);
    let is_present = context.config.host.exists(&directory);
    if !is_present && context.args.has(O::v) {
        context.diagnostics.text(format!("Clang: warning: ignoring nonexistent directory \"{directory}\""));
    }
    if is_present || context.args.has(O::_HASH_HASH_HASH) {
        include::add_system_args(job_args, directory);
    }
}

fn add_system_includes(context: &ToolchainContext, job_args: &mut ArgList) {
    if context.args.has(O::nostdinc) {
        return;
    }
    if !context.args.has(O::nobuiltininc) {
        ["include/zos_wrappers", "include"].into_iter().for_each(|directory| {
            include::add_system_args(job_args, path::join([&context.config.resource_dir, directory]))
        });
    }
    let directories =
        context.args.value(O::mzos_sys_include_EQ).filter(|list| !list.is_empty()).unwrap_or("/usr/include");
    directories.split(':').for_each(|directory| include::add_system_args(job_args, directory.to_owned()));
}

fn link(job: &JobContext) -> Vec<Command> {
    let mut link = Link::new(job);
    let shared = job.args.enabled(O::shared, O::r#static).is_some();
    link.add_output_args();
    link.add_args(DefaultRule::LinkerDefault, "-b AMODE=64,LIST,DYNAM=DLL,MSGLEVEL=4,CASE=MIXED,REUS=RENT");
    if shared && job.config.has(Behavior::ZosDefaults) {
        link.add_args(DefaultRule::EntryPoint, "-e CELQSTRT -O CELQSTRT");
        if job.args.peek_all(O::Wl_COMMA).any(|arg| arg.values().iter().any(|value| value.starts_with("-x"))) {
            job.context.refuse("a side deck that '-Wl,-x' names");
        }
    }
    link.add_args(
        link.get_origin(O::shared, DefaultRule::EntryPoint),
        if shared { "-x" } else { "-e CELQSTRT -O CELQSTRT -u CELQMAIN -x /dev/null" },
    );
    link.job_args.extend(
        shared.then(|| std::path::Path::new(job.output.path()).with_extension("x").display().to_string()),
        job.output.origin,
    );
    link.pass([O::L, O::u]);
    link.add_library_paths();
    link.add_inputs();
    let runtime = get_qualifier(&job.context, O::mzos_hlq_le_EQ).unwrap_or("CEE");
    job.args.peek([O::fuse_ld_EQ, O::ld_path_EQ]).inspect(|arg| job.context.refuse(&format!("'{arg}'")));
    let setting =
        |name| job.config.host.variable(name).map(|text| text.trim().to_owned()).filter(|text| !text.is_empty());
    if setting("_LD_SYSLIB").is_none() {
        link.job_args.pair("-S", format!("//'{runtime}.SCEEBND2'"), DefaultRule::SystemLibraries);
        let services = get_qualifier(&job.context, O::mzos_hlq_csslib_EQ).unwrap_or("SYS1");
        link.job_args.pair("-S", format!("//'{services}.CSSLIB'"), DefaultRule::SystemLibraries);
    }
    match setting("_LD_SIDE_DECKS") {
        _ if link.has([O::nostdlib, O::nodefaultlibs]) => {}
        None => link.job_args.extend(
            ["CELQS001", "CELQS003"].map(|member| format!("//'{runtime}.SCEELIB({member})'")),
            DefaultRule::SystemLibraries,
        ),
        Some(_) => job.context.refuse("_LD_SIDE_DECKS, whose names clang reads after freeing them,"),
    }
    if job.context.links_cxx_library() {
        job.toolchain.add_cxx_libraries(&job.context, &mut link.job_args);
    }
    if !link.has([O::nostdlib, O::nodefaultlibs]) {
        link.add_runtime_libraries();
    }
    link.finish()
}
