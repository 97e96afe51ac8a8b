//! Apple's assembler, and its tools for archives, universal binaries and debug information.

use options::Opt as O;
use plan::DefaultRule;
use triple::{Arch, Version};

use super::translate::get_architecture_name;
use crate::toolchain::{Command, JobContext};
use crate::toolchains::gnu;
use crate::tools::link::Link;
use crate::types::action_kind::Step;

pub fn push_architecture(link: &mut Link) {
    let name = get_architecture_name(&link.job.context, link.args);
    let is_generic = name == "arm";
    link.job_args.pair("-arch", name, link.job.context.get_origin(O::arch, DefaultRule::Architecture));
    if is_generic {
        link.add_args(DefaultRule::Architecture, "-force_cpusubtype_ALL");
    }
}

pub fn assemble(job: &JobContext, has_static_kernel: bool) -> Vec<Command> {
    let (mut assembler, triple) = (Link::new(job), job.triple);
    if !(triple.is_macos() && triple.is_macos_before(Version::new(10, 7))) {
        assembler.on(O::fno_integrated_as, "-Q");
    }
    if job.input().base_input_kind.is_assembly() && !assembler.on(O::gstabs, "--gstabs") {
        assembler.on(O::g_Group, "-g");
    }
    push_architecture(&mut assembler);
    if triple.is_x86() || assembler.has(O::force__cpusubtype__ALL) {
        assembler.add_args(
            assembler.get_origin(O::force__cpusubtype__ALL, DefaultRule::Architecture),
            "-force_cpusubtype_ALL",
        );
    }
    if triple.arch() != Arch::X86_64
        && ((assembler.has([O::mkernel, O::fapple_kext]) && has_static_kernel) || assembler.has(O::r#static))
    {
        assembler.add_args(
            assembler.get_origin([O::r#static, O::mkernel, O::fapple_kext], DefaultRule::StaticLink),
            "-static",
        );
    }
    gnu::run_assembler(job, "as", assembler.job_args)
}

pub fn run(job: &JobContext) -> Vec<Command> {
    let mut tool = if job.step == Step::Archive { Link::new_claiming_compile_args(job) } else { Link::new(job) };
    let (program, arguments) = match job.step {
        Step::Lipo => (job.args.value(O::fuse_lipo_EQ).unwrap_or("lipo"), "-create -output"),
        Step::Dsymutil => ("dsymutil", "-o"),
        Step::VerifyDebugInfo => ("dwarfdump", "--verify --debug-info --eh-frame --quiet"),
        Step::Archive => {
            job.args.claim(O::stdlib_EQ);
            (if job.triple.is_darwin() { "libtool" } else { "llvm-ar" }, "-static -D -no_warning_for_no_symbols -o")
        }
        _ => return gnu::run_other_step(job),
    };
    tool.add_args(DefaultRule::ToolInterface, arguments);
    std::iter::once(job.output)
        .chain(job.inputs)
        .filter(|input_info| input_info.file().is_some())
        .for_each(|input_info| input_info.render(&mut tool.job_args));
    tool.finish_with(job.context.find_program(program))
}

pub fn get_name(step: Step) -> Option<&'static str> {
    Some(match step {
        Step::Assemble => "darwin::Assembler",
        Step::Link => "darwin::Linker",
        Step::Archive => "darwin::StaticLibTool",
        Step::Lipo => "darwin::Lipo",
        Step::Dsymutil => "darwin::Dsymutil",
        Step::VerifyDebugInfo => "darwin::VerifyDebug",
        _ => return None,
    })
}
