//! The BSDs' own GNU as, which is told less than Linux's.

use options::Opt as O;
use plan::{ArgList, DefaultRule};
use target::{FloatAbi, Tool};
use triple::{Arch, Os};

use crate::toolchain::{Command, JobContext};
use crate::toolchains::gnu;
use crate::tools::link::Link;
use crate::tools::pic::{self, Relocation};

pub fn assemble(job: &JobContext) -> Vec<Command> {
    let (mut assembler, triple, target) = (Link::new(job), job.triple, job.context.target());
    let mut is_known = true;
    let cpu = || target.with_effective(triple).get_cpu(Tool::Assembler).map(|cpu| cpu.value).unwrap_or_default();
    match (triple.os(), triple.arch()) {
        (_, Arch::X86) => assembler.add_args(DefaultRule::Architecture, "--32"),
        (Os::DragonFly, _) => is_known = false,
        (Os::FreeBsd, Arch::Ppc | Arch::PpcLe) => assembler.add_args(DefaultRule::Architecture, "-a32"),
        (Os::OpenBsd, Arch::Ppc) => assembler.add_args(DefaultRule::Architecture, "-mppc -many"),
        (Os::OpenBsd, Arch::Mips | Arch::MipsEl | Arch::ArmEb | Arch::Thumb | Arch::ThumbEb)
        | (Os::FreeBsd | Os::OpenBsd, Arch::Sparc)
        | (_, Arch::SparcEl) => is_known = false,
        (Os::FreeBsd, _) if triple.is_arm_or_thumb() => {
            let hard = target.get_float_abi().is_some_and(|abi| abi.value == FloatAbi::Hard);
            assembler.add_args(
                DefaultRule::Architecture,
                if hard { "-mfpu=vfp -meabi=5" } else { "-mfpu=softvfp -meabi=5" },
            );
        }
        _ if triple.is_arm_or_thumb() => assembler.add_arg(DefaultRule::Architecture, format!("-mcpu={}", cpu())),
        _ if triple.is_mips() => {
            assembler.job_args.extend(
                ["-march".into(), cpu(), "-mabi".into(), target.get_mips_gnu_abi()],
                job.context.get_triple_origin(),
            );
            assembler.add_args(DefaultRule::Architecture, if triple.is_little_endian() { "-EL" } else { "-EB" });
            job.args
                .last(O::G)
                .filter(|_| triple.is_freebsd())
                .inspect(|&arg| assembler.job_args.push(format!("-G{}", arg.value()), arg));
        }
        _ if triple.is_sparc() => {
            let mut arguments = ArgList::default();
            target.add_gnu_assembler_args(&|| true, &mut arguments);
            arguments.retain(|argument| !triple.is_freebsd() || argument.text.starts_with("-A"));
            assembler.job_args.append(arguments);
        }
        _ => {}
    }
    if is_known
        && (triple.is_mips() || triple.is_sparc())
        && pic::get_position(&job.context).relocation != Relocation::Static
    {
        assembler.add_args(
            assembler.get_origin([O::fPIC, O::fpic, O::fPIE, O::fpie], DefaultRule::RelocationModel),
            "-KPIC",
        );
    }
    if triple.is_freebsd() {
        gnu::add_prefix_maps_args(job, &mut assembler.job_args);
    }
    gnu::run_assembler(job, "as", assembler.job_args)
}
