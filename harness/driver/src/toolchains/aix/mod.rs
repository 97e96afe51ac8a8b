//! AIX.

mod link;

use options::Opt as O;
use plan::{ArgList, DefaultRule};
use release::Behavior;

use crate::toolchain::{ToolchainContext, include};
use crate::toolchains::gnu;
use crate::toolchains::unix::System;
use crate::types::debug::Debugger;
use crate::types::defaults::{CxxLibrary, Defaults, RuntimeLibrary, UnwindTables};
use crate::types::path;

pub const AIX: System = System {
    tool_names: ["aix::Linker", "aix::Assembler"],
    defaults: |_, gnu| Defaults {
        is_like_gcc: false,
        pic: true,
        pic_forced: true,
        unwind_tables: UnwindTables::None,
        reads_assembly: false,
        dwarf_version: 3,
        debugger: Debugger::Dbx,
        names_debugger: false,
        links_bitcode: true,
        runtime_library: RuntimeLibrary::CompilerRt,
        cxx_library: CxxLibrary::Libcxx,
        ..gnu
    },
    paths: |driver, _, base| {
        driver.config.command_line.args.claim([O::fintegrated_as, O::fno_integrated_as]);
        base.file_paths.push(format!("{}/usr/lib", driver.config.sysroot));
        base.file_paths
            .extend(driver.config.has(Behavior::AixLinkerDefaults).then(|| format!("{}/lib", driver.config.sysroot)));
        base.library_paths.push(format!("{}/usr/lib", driver.config.sysroot));
    },
    link: |job, _| link::link(job),
    assemble: |job| {
        reject_small_data(&job.context);
        let mut job_args = ArgList::default();
        job_args
            .extend([if job.triple.is_32_bit() { "-a32" } else { "-a64" }, "-many"], job.context.get_triple_origin());
        gnu::run_assembler(job, "as", job_args)
    },
    target_options: add_target_args,
    system_includes: |context, _, job_args| {
        if !context.args.has([O::nostdinc, O::nobuiltininc]) {
            include::add_system_args(job_args, path::join([&context.config.resource_dir, "include/ppc_wrappers"]));
        }
        let has_libc_headers = include::start(context, job_args);
        if !context.args.has(O::nostdinc)
            && crate::tools::cc1::openmp::get_enabling_arg(context).is_some()
            && crate::tools::cc1::openmp::get_runtime(context) == Some(crate::tools::cc1::openmp::Runtime::Llvm)
        {
            include::add_system_args(
                job_args,
                path::join([get_header_root(context), "opt/IBM/openxlCSDK/include/openmp"]),
            );
        }
        if has_libc_headers {
            include::add_system_args(job_args, path::join([get_header_root(context), "/usr/include"]));
        }
    },
    libcxx_includes: |context, job_args| {
        include::add_system_args(job_args, path::join([get_header_root(context), "opt/IBM/openxlCSDK/include/c++/v1"]));
        job_args.push("-D__LIBC_NO_CPP_MATH_OVERLOADS__", DefaultRule::SystemHeaderMacros);
    },
    libstdcxx_includes: |context, _, _| crate::toolchain::libraries::refuse_libstdcxx(context),
    cxx_libraries: |context, job_args| {
        if context.toolchain.get_cxx_library(context) == CxxLibrary::Libstdcxx {
            crate::toolchain::libraries::refuse_libstdcxx(context);
        }
        crate::toolchain::libraries::link_cxx_library(context, job_args);
        job_args.push("-lc++abi", DefaultRule::CxxLibrary);
    },
    ..System::DEFAULT
};

/// To AIX's own tools `-G` means something else.
fn reject_small_data(context: &ToolchainContext) {
    if let Some(arg) = context.args.last(O::G) {
        context.diagnostics.report_unsupported_for_target(arg.spelling(), &context.config.triple_as_written);
    }
}

fn get_header_root<'a>(context: &ToolchainContext<'a>) -> &'a str {
    context.args.value(O::isysroot).unwrap_or(if context.config.sysroot.is_empty() {
        "/"
    } else {
        &context.driver.config.sysroot
    })
}

fn add_target_args(context: &ToolchainContext, job_args: &mut ArgList) {
    let args = context.args;
    args.render_last(O::mignore_xcoff_visibility, job_args);
    args.render_last(O::mdefault_visibility_export_mapping_EQ, job_args);
    args.render_enabled(O::mxcoff_roptr, O::mno_xcoff_roptr, job_args);
    add_table_of_contents_args(context, job_args);
    args.render_last(O::msave_reg_params, job_args);
    job_args.push_if("-fxl-pragma-pack", args.flag(O::fxl_pragma_pack, O::fno_xl_pragma_pack, true).on());
    job_args.push_if(
        "-fno-sized-deallocation",
        (!args.peek_has([O::fsized_deallocation, O::fno_sized_deallocation])).then_some(DefaultRule::CxxLibrary),
    );
}

/// Which variables are kept in the table of contents itself: all or none, and the exceptions.
fn add_table_of_contents_args(context: &ToolchainContext, job_args: &mut ArgList) {
    let Some(origin) = context.args.peek([O::mtocdata_EQ, O::mno_tocdata_EQ, O::mtocdata]) else { return };
    let all = context.args.enabled(O::mtocdata, O::mno_tocdata).is_some();
    let mut exceptions = std::collections::BTreeSet::new();
    for arg in context.args.all([O::mtocdata_EQ, O::mno_tocdata_EQ]) {
        arg.values().iter().for_each(|name| {
            _ = if arg.is(O::mtocdata_EQ) != all {
                exceptions.insert(name.as_str())
            } else {
                exceptions.remove(name.as_str())
            }
        });
    }
    let [rule, exception] = if all { ["-mtocdata", "-mno-tocdata"] } else { ["-mno-tocdata", "-mtocdata"] };
    job_args.push(rule, origin);
    job_args.extend(
        (!exceptions.is_empty()).then(|| format!("{exception}={}", Vec::from_iter(exceptions).join(","))),
        origin,
    );
}
