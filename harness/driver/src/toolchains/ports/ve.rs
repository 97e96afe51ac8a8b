//! NEC's SX-Aurora Vector Engine.

use plan::DefaultRule;

use crate::toolchain::{Base, get_target_directory, include};
use crate::toolchains::unix::System;
use crate::toolchains::{gnu, linux};
use crate::types::defaults::{CxxLibrary, Defaults, ExceptionModel, RuntimeLibrary};

pub const VE: System = System {
    defaults: |triple, gnu| Defaults {
        exception_model: Some(ExceptionModel::SjLj),
        profiling: false,
        blocks_runtime: false,
        linker: "nld",
        runtime_library: RuntimeLibrary::CompilerRt,
        ..super::get_linux_like_defaults(triple, gnu)
    },
    uses_gcc: true,
    archives: true,
    paths: |driver, _, base| {
        base.program_paths.push("/opt/nec/ve/bin".into());
        let installed =
            get_target_directory(driver, &base.triple, &format!("{}/../lib", driver.config.installation.directory));
        base.file_paths =
            installed.into_iter().chain(Base::get_architecture_directories(driver, &base.triple)).collect();
        base.file_paths.push(format!("{}/opt/nec/ve/lib", driver.config.sysroot));
    },
    link: |job, _| linux::link(job, ""),
    target_options: |context, job_args| {
        super::add_no_host_headers_args(job_args);
        gnu::add_target_args(context, job_args);
    },
    system_includes: |context, _, job_args| {
        if include::start(context, job_args)
            && !super::add_headers_from_variable_args(context, "NCC_C_INCLUDE_PATH", job_args)
        {
            include::add_system_args(job_args, format!("{}/opt/nec/ve/include", context.config.sysroot));
        }
    },
    cxx_includes: Some(|context, job_args| {
        if include::should_include_cxx_headers(context)
            && !super::add_headers_from_variable_args(context, "NCC_CPLUS_INCLUDE_PATH", job_args)
        {
            gnu::add_libcxx_includes(context, job_args, &context.config.sysroot);
        }
    }),
    cxx_library: |_| CxxLibrary::Libcxx,
    cxx_libraries: |context, job_args| {
        crate::tools::link::runtime_search_path(context, job_args);
        context
            .get_library_directory()
            .into_iter()
            .for_each(|directory| job_args.pair("-rpath", directory, DefaultRule::CxxLibrary));
        super::add_llvm_cxx_libraries(context, job_args);
        job_args.extend(["-lpthread", "-ldl"], DefaultRule::CxxLibrary);
    },
    sanitizers: linux::supported_sanitizers,
    ..System::DEFAULT
};
