//! UEFI applications.

use options::Opt as O;
use plan::DefaultRule;
use release::Behavior;

use crate::toolchain::{Command, JobContext, include};
use crate::toolchains::unix::System;
use crate::tools::link::Link;
use crate::types::defaults::{Defaults, UnwindTables};

pub const UEFI: System = System {
    tool_names: ["uefi::Linker", "clang::as"],
    defaults: |_, gnu| Defaults {
        is_like_gcc: false,
        integrated_assembler: true,
        pic: true,
        pic_forced: true,
        unwind_tables: UnwindTables::Asynchronous,
        codeview: true,
        links_bitcode: true,
        ..gnu
    },
    paths: |_, _, _| {},
    link: |job, _| link(job),
    assemble: |job| vec![crate::tools::cc1as::build_integrated_command(job)],
    target_options: |_, _| {},
    system_includes: |context, _, job_args| {
        if include::start(context, job_args) {
            include::for_target(context, job_args);
        }
    },
    cxx_includes: Some(|context, job_args| context.args.render_all(O::stdlib_EQ, job_args)),
    ..System::DEFAULT
};

fn link(job: &JobContext) -> Vec<Command> {
    let mut link = Link::new(job);
    link.job_args.push(format!("/out:{}", job.output.path()), job.output.origin);
    link.add_args(DefaultRule::LinkerDefault, "/nologo /subsystem:efi_application /entry:EfiMain /tsaware:no");
    link.on([O::g_Group, O::_SLASH_Z7], "/debug");
    if job.config.has(Behavior::UefiReproducibleLink) {
        link.job_args.push_if(
            "/Brepro",
            job.args.enabled(O::mno_incremental_linker_compatible, O::mincremental_linker_compatible),
        );
    }
    job.args.render_all_values(O::_SLASH_link, &mut link.job_args);
    link.add_inputs();
    if link.should_link_default_libraries() {
        job.args.claim([O::shared, O::nolibc]);
        link.add_sanitizers_args();
        link.add_xray_args();
        link.add_profile_runtime_args();
    }
    let linker = job.args.value(O::fuse_ld_EQ).filter(|name| !matches!(*name, "" | "lld")).unwrap_or("lld-link");
    link.finish_with(job.context.find_program(linker))
}
