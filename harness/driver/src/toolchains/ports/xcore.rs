//! XMOS's XCore, whose own `xcc` assembles and links.

use options::Opt as O;
use plan::{ArgList, DefaultRule};

use crate::toolchain::{Command, JobContext, include};
use crate::toolchains::unix::System;
use crate::tools::link::Link;
use crate::types::defaults::Defaults;
use crate::types::tool_kind::ToolKind;

pub const XCORE: System = System {
    tool_names: ["XCore::Linker", "XCore::Assembler"],
    defaults: |triple, _| Defaults {
        integrated_assembler: false,
        assembler: ToolKind::NamedAssembler("XCore-as"),
        profiling: false,
        blocks_runtime: false,
        ..Defaults::plain(triple)
    },
    paths: |_, _, base| base.program_paths.clear(),
    link: |job, _| link(job),
    assemble,
    target_options: |context, job_args| {
        super::add_no_host_headers_args(job_args);
        super::add_no_cxa_atexit_args(context, job_args);
    },
    system_includes: |context, _, job_args| {
        if !context.args.has([O::nostdinc, O::nostdlibinc]) {
            super::add_headers_from_variable_args(context, "XCC_C_INCLUDE_PATH", job_args);
        }
    },
    cxx_includes: Some(|context, job_args| {
        if include::should_include_cxx_headers(context) {
            super::add_headers_from_variable_args(context, "XCC_CPLUS_INCLUDE_PATH", job_args);
        }
    }),
    cxx_libraries: |_, _| {},
    ..System::DEFAULT
};

fn assemble(job: &JobContext) -> Vec<Command> {
    let (args, mut job_args) = (job.args, ArgList::default());
    args.claim([O::flto_EQ, O::fno_lto]);
    job.output.render_as_output(&mut job_args);
    job_args.push("-c", DefaultRule::ToolInterface);
    args.render_last(O::v, &mut job_args);
    job_args.push_if("-g", args.last(O::g_Group).filter(|arg| !arg.is(O::g0)));
    args.render_enabled(O::fverbose_asm, O::fno_verbose_asm, &mut job_args);
    args.render_all_values([O::Wa_COMMA, O::Xassembler], &mut job_args);
    job.inputs.iter().for_each(|input| input.render(&mut job_args));
    vec![job.create_command(job.context.find_program("xcc"), job_args)]
}

fn link(job: &JobContext) -> Vec<Command> {
    let mut link = Link::new(job);
    link.add_output_args();
    link.on(O::v, "-v");
    job.args.render_enabled(O::fexceptions, O::fno_exceptions, &mut link.job_args);
    link.add_inputs();
    link.finish_with(job.context.find_program("xcc"))
}
