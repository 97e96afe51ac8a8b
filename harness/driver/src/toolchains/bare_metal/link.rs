//! Links a program for a target with no operating system.

use options::Opt as O;
use plan::DefaultRule;
use release::Behavior;

use crate::toolchain::{Command, JobContext, Linkage};
use crate::toolchains::gnu;
use crate::tools::link::Link;
use crate::types::defaults::RuntimeLibrary;

/// `is_gnu` returns whether the libraries are a GNU toolchain's.
pub fn link(job: &JobContext, is_gnu: bool) -> Vec<Command> {
    let mut link = Link::new(job);
    link.add_sysroot_args();
    link.add_args(DefaultRule::StaticLink, "-Bstatic");
    let relocatable = link.on(O::static_pie, "-pie --no-dynamic-linker -z text");
    if relocatable && link.has(O::no_pie) {
        job.diagnostics.error("cannot specify 'nopie' along with 'static-pie'");
    }
    let Some(emulation) = gnu::get_emulation(&job.context) else {
        job.diagnostics.error(format!("unknown target triple '{}'", job.effective));
        return Vec::new();
    };
    link.job_args.pair("-m", emulation, job.context.get_triple_origin());
    link.add_relaxation_args(&[triple::Arch::RiscV32, triple::Arch::RiscV64]);
    gnu::add_byte_order_and_errata_args(&mut link);
    let start_files = !link.has([O::nostdlib, O::nostartfiles]);
    let constructors = |link: &mut Link, component: &str| {
        if start_files && is_gnu {
            link.add_file(&match job.toolchain.get_runtime_library(&job.context) {
                RuntimeLibrary::Libgcc => format!("{component}{}.o", if relocatable { "S" } else { "" }),
                RuntimeLibrary::CompilerRt => job.context.get_compiler_rt(component, Linkage::Object),
            });
        }
    };
    if link.should_link_start_files() {
        link.add_file(if relocatable { "rcrt1.o" } else { "crt0.o" });
    }
    constructors(&mut link, "crtbegin");
    let paths_first = job.config.has(Behavior::BareMetalLinkOrder);
    if paths_first {
        link.pass(O::L);
        link.add_library_paths();
        link.pass([O::u, O::T_Group, O::s, O::t, O::r]);
    } else {
        link.pass([O::L, O::u, O::T_Group, O::s, O::t, O::r]);
        link.add_library_paths();
    }
    job.toolchain
        .base()
        .library_paths
        .iter()
        .for_each(|directory| link.add_arg(DefaultRule::LibraryPath, format!("-L{directory}")));
    link.add_lto_args();
    link.add_inputs();
    if paths_first {
        link.add_profile_runtime_args();
    }
    if job.context.links_cxx_library() {
        link.add_cxx_library_args();
        link.add_args(link.get_origin(O::driver_mode, DefaultRule::Libm), "-lm");
    }
    if !link.has([O::nostdlib, O::nodefaultlibs]) {
        link.add_args(DefaultRule::LibraryGroup, "--start-group");
        link.add_runtime_libraries();
        if !link.has(O::nolibc) {
            link.add_args(DefaultRule::Libc, "-lc");
        }
        link.add_args(DefaultRule::LibraryGroup, if is_gnu { "-lgloss --end-group" } else { "--end-group" });
    }
    constructors(&mut link, "crtend");
    if job.triple.is_arm_or_thumb() && job.triple.is_bare_metal() {
        link.add_args(DefaultRule::TargetAbi, "--target2=rel");
    }
    link.add_output_args();
    link.finish()
}
