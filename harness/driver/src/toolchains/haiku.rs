//! Haiku.

use options::Opt as O;
use plan::{ArgList, DefaultRule};

use crate::toolchain::{Command, JobContext, ToolchainContext, include};
use crate::toolchains::unix::System;
use crate::tools::link::Link;
use crate::types::defaults::Defaults;
use crate::types::sanitizer_kinds::ADDRESS;

const HEADERS: &str = "/boot/system/develop/headers";
const KITS: &str = "app device drivers game interface kernel locale mail media midi midi2 net opengl storage support translation \
    add-ons/graphics add-ons/input_server add-ons/mail_daemon add-ons/registrar add-ons/screen_saver add-ons/tracker be_apps/Deskbar \
    be_apps/NetPositive be_apps/Tracker";

pub const HAIKU: System = System {
    tool_names: ["haiku::Linker", "GNU::Assembler"],
    defaults: |_, gnu| Defaults {
        pic: true,
        math_errno: false,
        dwarf_version: 4,
        standalone_debug: true,
        links_bitcode: true,
        linker: "ld.lld",
        objc_nonfragile_abi: true,
        outlined_atomics: true,
        ..gnu
    },
    uses_gcc: true,
    paths: |driver, gcc, base| {
        base.file_paths.extend(
            ["/boot/system/lib", "/boot/system/develop/lib"].map(|directory| driver.config.join_sysroot(directory)),
        );
        base.file_paths.extend(gcc.selected.as_ref().map(|gcc| gcc.directory.clone()));
    },
    link: |job, _| link(job),
    system_includes: |context, _, job_args| add_system_includes(context, job_args),
    libcxx_includes: |context, job_args| {
        include::add_system_args(job_args, context.config.join_sysroot(&format!("{HEADERS}/c++/v1")))
    },
    sanitizers: |_| ADDRESS,
    ..System::DEFAULT
};

fn add_system_includes(context: &ToolchainContext, job_args: &mut ArgList) {
    if include::start(context, job_args) {
        let kits = std::iter::once("/os".to_owned()).chain(KITS.split(' ').map(|kit| format!("/os/{kit}")));
        let others = ["/3rdparty", "/bsd", "/glibc", "/gnu", "/posix", "/gcc/include", ""].map(String::from);
        include::add_system_args(job_args, context.config.join_sysroot("/boot/system/non-packaged/develop/headers"));
        kits.chain(others).for_each(|directory| {
            include::add_system_args(job_args, context.config.join_sysroot(&[HEADERS, &directory].concat()))
        });
    }
}

fn link(job: &JobContext) -> Vec<Command> {
    const LIBGCC: &str = "-lgcc --push-state --as-needed -lgcc_s --no-as-needed --pop-state";
    let mut link = Link::new_claiming_compile_args(job);
    let shared = link.has(O::shared);
    job.args.claim([O::pie, O::rdynamic, O::pthread, O::pthreads]);
    link.add_sysroot_args();
    link.add_args(DefaultRule::UnwindTableHeader, "--eh-frame-hdr");
    if !link.on(O::r#static, "-Bstatic") {
        link.on(O::shared, "-shared");
        link.add_args(DefaultRule::DynamicLink, "--enable-new-dtags");
    }
    // A program is a shared object too.
    link.add_args(
        link.get_origin(O::shared, DefaultRule::DynamicLink),
        if shared { "-shared" } else { "-shared --no-undefined" },
    );
    link.add_relaxation_args(&[triple::Arch::RiscV64]);
    link.add_output_args();
    if link.should_link_start_files() {
        link.add_files(if shared {
            "crti.o crtbeginS.o init_term_dyn.o"
        } else {
            "crti.o crtbeginS.o start_dyn.o init_term_dyn.o"
        });
    }
    link.pass([O::L, O::T_Group, O::s, O::t]);
    link.add_library_paths();
    link.add_lto_args();
    let sanitized = link.add_sanitizers_args();
    link.compress_debug_sections();
    link.add_inputs();
    if link.should_link_default_libraries() {
        link.add_openmp_args(true, false);
        link.add_cxx_and_math_args("");
        if sanitized {
            link.add_sanitizer_dependencies_args();
        }
        [LIBGCC, "-lroot", LIBGCC]
            .into_iter()
            .for_each(|arguments| link.add_args(DefaultRule::SystemLibraries, arguments));
    }
    if link.should_link_start_files() {
        link.add_files("crtendS.o crtn.o");
    }
    link.add_profile_runtime_args();
    link.finish()
}
