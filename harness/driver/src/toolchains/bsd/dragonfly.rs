//! DragonFly BSD.

use options::Opt as O;
use plan::DefaultRule;
use triple::Arch;

use crate::toolchain::{Command, JobContext, include};
use crate::toolchains::gnu;
use crate::toolchains::unix::System;
use crate::tools::link::Link;
use crate::types::defaults::Defaults;

pub const DRAGONFLY: System = System {
    tool_names: ["dragonfly::Linker", "dragonfly::Assembler"],
    defaults: |_, gnu| Defaults { math_errno: false, ..gnu },
    paths: |driver, _, base| {
        base.file_paths.extend([
            format!("{}/../lib", driver.config.installation.directory),
            driver.config.join_sysroot("/usr/lib"),
            driver.config.join_sysroot("/usr/lib/gcc80"),
        ]);
    },
    link: |job, _| link(job),
    assemble: super::assemble::assemble,
    libcxx_includes: |context, job_args| gnu::add_libcxx_includes(context, job_args, &context.config.sysroot),
    libstdcxx_includes: |context, _, job_args| {
        include::add_libstdcxx_if_present(context, job_args, context.config.join_sysroot("/usr/include/c++/8.0"))
    },
    ..System::DEFAULT
};

fn link(job: &JobContext) -> Vec<Command> {
    let mut link = Link::new(job);
    let (shared, is_static, pie) = (link.has(O::shared), link.has(O::r#static), link.has(O::pie));
    link.add_sysroot_args();
    link.add_args(DefaultRule::UnwindTableHeader, "--eh-frame-hdr");
    if link.add_static_or_dynamic_args() {
        link.add_args(DefaultRule::DynamicLinker, "-dynamic-linker /usr/libexec/ld-elf.so.2");
    }
    link.add_args(DefaultRule::DynamicLink, if is_static { "" } else { "--hash-style=gnu --enable-new-dtags" });
    link.add_args(DefaultRule::LinkerEmulation, if job.triple.arch() == Arch::X86 { "-m elf_i386" } else { "" });
    job.args.claim(O::pg);
    link.add_output_args();
    if link.should_link_start_files() {
        super::entry_file(&mut link, shared, pie);
        link.add_files(if shared || pie { "crti.o crtbeginS.o" } else { "crti.o crtbegin.o" });
    }
    link.pass([O::L, O::T_Group, O::s, O::t]);
    link.add_library_paths();
    link.add_inputs();
    if link.should_link_default_libraries() {
        link.add_args(DefaultRule::DynamicLink, if is_static { "" } else { "-rpath /usr/lib/gcc80" });
        link.add_openmp_args(true, false);
        link.add_cxx_and_math_args("-lm");
        link.on(O::pthread, "-lpthread");
        link.add_args(DefaultRule::Libc, if link.has(O::nolibc) { "" } else { "-lc" });
        link.add_args(
            link.get_origin([O::r#static, O::static_libgcc, O::shared_libgcc], DefaultRule::RuntimeLibrary),
            match (is_static || link.has(O::static_libgcc), link.has(O::shared_libgcc)) {
                (true, _) => "-lgcc -lgcc_eh",
                (false, true) => {
                    if shared {
                        "-lgcc_pic"
                    } else {
                        "-lgcc_pic -lgcc"
                    }
                }
                (false, false) => "-lgcc --as-needed -lgcc_pic --no-as-needed",
            },
        );
    }
    if link.should_link_start_files() {
        link.add_files(if shared || pie { "crtendS.o crtn.o" } else { "crtend.o crtn.o" });
    }
    link.add_profile_runtime_args();
    link.finish()
}
