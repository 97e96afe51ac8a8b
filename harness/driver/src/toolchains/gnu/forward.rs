//! Hands a step to GCC's driver.

use options::{Opt as O, Property};
use plan::DefaultRule;
use triple::Arch;

use crate::toolchain::{Command, JobContext, Source};
use crate::tools::link::Link;
use crate::types::action_kind::Step;
use crate::types::file_type::FileType;

pub fn to_gcc(job: &JobContext) -> Vec<Command> {
    let mut gcc = Link::new(job);
    let forwarded = |opt: O| !opt.has(Property::LinkerInput) && opt.has(Property::LinkOption);
    for arg in job
        .args
        .options()
        .filter(|arg| forwarded(arg.opt()) || (arg.is(O::Link_Group) && !arg.opt().has(Property::LinkerInput)))
    {
        arg.claim();
        arg.render(&mut gcc.job_args);
    }
    gcc.add_args(
        gcc.get_origin(O::Action_Group, DefaultRule::OutputKind),
        match (job.step, job.output.kind) {
            (Step::Link | Step::WrappedLink, _) => "",
            (Step::Preprocess, _) => "-E",
            (_, FileType::ASSEMBLY) => "-S",
            (_, FileType::Nothing) => "-fsyntax-only",
            (
                _,
                FileType::Object
                | FileType::LlvmBitcode
                | FileType::LlvmText
                | FileType::LtoBitcode
                | FileType::LtoText,
            ) => "-c",
            (_, other) => {
                job.diagnostics.error(format!("invalid output type '{}' for use with gcc tool", other.name()));
                ""
            }
        },
    );
    gcc.add_args(
        DefaultRule::Architecture,
        match job.triple.arch() {
            Arch::X86 | Arch::Ppc | Arch::PpcLe => "-m32",
            Arch::X86_64 | Arch::Ppc64 | Arch::Ppc64Le => "-m64",
            Arch::SparcEl => "-EL",
            _ => "",
        },
    );
    if job.output.file().is_some() {
        gcc.add_output_args()
    } else {
        gcc.add_args(gcc.get_origin(O::fsyntax_only, DefaultRule::OutputKind), "-fsyntax-only")
    }
    job.args.render_all_values([O::Wa_COMMA, O::Xassembler], &mut gcc.job_args);
    for input in job.inputs {
        if input.kind.is_llvm_ir() {
            job.diagnostics.error(format!("'{}': unable to pass LLVM bit-code files to linker", job.triple));
        }
        if FileType::find_named(input.kind.name()).is_some() {
            gcc.job_args.pair("-x", input.kind.name(), input.origin);
        }
        match &input.source {
            Source::Option(arg) if arg.is(O::Z_reserved_lib_stdcxx) => gcc.add_args(arg, "-lstdc++"),
            Source::Option(arg) => arg.render(&mut gcc.job_args),
            _ => input.render(&mut gcc.job_args),
        }
    }
    let name = job.args.value(O::ccc_gcc_name).unwrap_or(if job.config.is_cxx() { "g++" } else { "gcc" });
    gcc.finish_with(job.context.find_program(name))
}
