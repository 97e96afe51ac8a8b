//! Solaris.

use options::Opt as O;
use plan::{DefaultRule, WithOrigin};
use triple::Arch;

use crate::toolchain::{Command, JobContext, include};
use crate::toolchains::gnu;
use crate::toolchains::unix::System;
use crate::tools::link::Link;
use crate::tools::sanitizer::SanitizerArgs;
use crate::types::defaults::Defaults;
use crate::types::sanitizer_kinds::{ADDRESS, THREAD};
use crate::types::sanitizers::Sanitizers as S;

pub const SOLARIS: System = System {
    tool_names: ["solaris::Linker", "GNU::Assembler"],
    defaults: |_, gnu| Defaults { linker: "/usr/bin/ld", ..gnu },
    uses_gcc: true,
    paths: |driver, gcc, base| {
        let suffix = match base.triple.arch() {
            triple::Arch::X86_64 => "/amd64",
            triple::Arch::SparcV9 => "/sparcv9",
            _ => "",
        };
        let of_gcc = gcc.selected.iter().flat_map(|gcc| {
            [[&gcc.directory, &*gcc.multilibs.selected.gcc_suffix].concat(), [&gcc.parent_lib, suffix].concat()]
        });
        let local = driver
            .config
            .installation
            .directory
            .starts_with(&driver.config.sysroot)
            .then(|| format!("{}/../lib", driver.config.installation.directory));
        of_gcc
            .chain(local)
            .chain([format!("{}/usr/lib{suffix}", driver.config.sysroot)])
            .for_each(|directory| base.add_file_path_if_present(driver, directory));
    },
    link: |job, _| link(job),
    system_includes: |context, _, job_args| {
        if !context.args.has([O::nostdinc, O::nostdlibinc]) {
            include::add_system_args(job_args, format!("{}/usr/local/include", context.config.sysroot));
        }
        if include::start(context, job_args) {
            include::add_extern_c_args(job_args, format!("{}/usr/include", context.config.sysroot));
        }
    },
    libcxx_includes: |context, job_args| gnu::add_libcxx_includes(context, job_args, &context.config.sysroot),
    libstdcxx_includes: |context, gcc, job_args| {
        let directories = gcc.selected.as_ref().and_then(|gcc| {
            gcc.get_header_directories(
                context.config.host,
                format!("{}/../include/c++/{}", gcc.parent_lib, gcc.version.text),
            )
        });
        directories.into_iter().flatten().for_each(|directory| include::add_system_args(job_args, directory));
    },
    sanitizers: |triple| {
        let narrow = matches!(triple.arch(), Arch::X86 | Arch::Sparc);
        const { S::of("address pointer-compare pointer-subtract") }.when(narrow).with("safe-stack vptr")
    },
    ..System::DEFAULT
};

/// The values of `-std=` that have no GNU extensions.
const STRICT_STANDARDS: &str = "c89 c90 c99 c9x c11 c1x c17 c18 c23 c2x c2y iso9899:1990 iso9899:199409 iso9899:1999 \
    iso9899:199x iso9899:2011 iso9899:201x iso9899:2017 iso9899:2018 iso9899:2024 c++98 c++03 c++11 c++0x c++14 c++1y \
    c++17 c++1z c++20 c++2a c++23 c++2b c++26 c++2c cl cl1.0 cl1.1 cl1.2 cl2.0 cl3.0 CL CL1.0 CL1.1 CL1.2 CL2.0 CL3.0 \
    clc++ clc++1.0 clc++2021 CLC++ CLC++1.0 CLC++2021 hlsl hlsl2015 hlsl2016 hlsl2017 hlsl2018 hlsl2021 hlsl202x hlsl202y";

/// The objects that tell the C library which standards to follow.
fn add_conformance_files(link: &mut Link) {
    let standard = link.args.last([O::std_EQ, O::ansi]);
    let name = standard.map_or("", |arg| arg.value());
    let is_strict =
        standard.is_some_and(|arg| arg.is(O::ansi)) || STRICT_STANDARDS.split_whitespace().any(|strict| strict == name);
    link.add_file(if is_strict { "values-Xc.o" } else { "values-Xa.o" });
    let before_c99 = matches!(name, "c89" | "c90" | "gnu89" | "gnu90" | "iso9899:1990" | "iso9899:199409");
    link.add_file(if before_c99 { "values-xpg4.o" } else { "values-xpg6.o" });
}

fn link(job: &JobContext) -> Vec<Command> {
    let mut link = Link::new(job);
    let (local, shared) = (link.is_solaris_linker(), link.has(O::shared));
    link.add_args(DefaultRule::LinkerDefault, if local { "-C" } else { "" });
    link.add_args(DefaultRule::EntryPoint, if link.has([O::nostdlib, O::shared, O::r]) { "" } else { "-e _start" });
    let pie =
        (!shared && !link.has(O::r#static) && !link.has(O::r)).then(|| job.args.enabled(O::pie, O::no_pie)).flatten();
    pie.inspect(|&arg| link.add_args(arg, if local { "-z type=pie" } else { "-pie" }));
    if !link.on(O::r#static, "-Bstatic -dn") {
        link.job_args.push_if("-shared", job.args.last(O::shared).filter(|_| !link.has(O::r)));
        job.args.claim([O::pthread, O::pthreads]);
    }
    job.args.claim(O::rdynamic);
    if !local {
        gnu::get_emulation(&job.context)
            .inspect(|name| link.job_args.pair("-m", format!("{name}_sol2"), job.context.get_triple_origin()));
        link.on(O::rdynamic, "-export-dynamic");
        link.add_args(DefaultRule::UnwindTableHeader, "--eh-frame-hdr");
    }
    link.add_output_args();
    if link.should_link_start_files() {
        link.add_files(if shared { "crti.o" } else { "crt1.o crti.o" });
        add_conformance_files(&mut link);
        link.add_file(if shared || pie.is_some() { "crtbeginS.o" } else { "crtbegin.o" });
        link.add_fast_math_file();
    }
    link.add_library_paths();
    link.pass([O::L, O::T_Group]);
    let sanitized = link.add_sanitizers_args();
    link.add_inputs();
    if link.should_link_default_libraries() {
        add_libraries(&mut link, sanitized);
    }
    if link.should_link_start_files() {
        link.add_files(if shared || pie.is_some() { "crtendS.o crtn.o" } else { "crtend.o crtn.o" });
    }
    link.add_profile_runtime_args();
    let linker = match job.args.last(O::fuse_ld_EQ).map(|arg| (arg, arg.value())) {
        Some((_, path)) if path.starts_with('/') && job.config.host.is_executable(path) => path,
        _ if !local => "/usr/gnu/bin/ld",
        None | Some((_, "" | "ld")) => "/usr/bin/ld",
        Some((arg, _)) => {
            job.diagnostics.error(format!("invalid linker name in argument '{arg}'"));
            "/usr/bin/ld"
        }
    };
    link.finish_with(WithOrigin::new(
        linker.to_owned(),
        job.context.get_origin(O::fuse_ld_EQ, DefaultRule::TargetDefault),
    ))
}

fn add_libraries(link: &mut Link, sanitized: bool) {
    link.add_openmp_args(true, false);
    link.add_cxx_and_math_args("-lm");
    link.add_stack_protector_libraries();
    if link.triple.arch() == Arch::Sparc {
        link.link_as_needed(true, DefaultRule::RuntimeLibrary);
        link.add_args(DefaultRule::RuntimeLibrary, "-latomic");
        link.link_as_needed(false, DefaultRule::RuntimeLibrary);
    }
    link.add_runtime_libraries();
    link.add_args(DefaultRule::Libc, "-lc");
    let sanitizers = SanitizerArgs::parse(&link.job.context);
    if sanitized {
        link.add_sanitizer_dependencies_args();
        let has_thread_locals = sanitizers.has(ADDRESS | THREAD)
            || sanitizers.statistics
            || (sanitizers.needs_ubsan_runtime() && !sanitizers.minimal_runtime);
        if link.triple.arch() == Arch::X86_64 && has_thread_locals && link.is_solaris_linker() {
            link.add_args(sanitizers.origin, "-z relax=transtls");
        }
    }
    if link.triple.is_32_bit() && sanitizers.shared_runtime && sanitizers.has(ADDRESS) {
        link.add_args(sanitizers.origin, "-z now");
    }
}
