//! Runs GNU as.

use options::Opt as O;
use plan::ArgList;

use crate::toolchain::{Command, JobContext};
use crate::tools::cc1::debug;
use crate::tools::pic::{self, Relocation};

pub fn assemble(job: &JobContext) -> Vec<Command> {
    let (args, mut job_args) = (job.args, ArgList::default());
    match args.last(O::gz_EQ) {
        Some(arg) if matches!(arg.value(), "none" | "zlib" | "zstd") => {
            job_args.push(format!("--compress-debug-sections={}", arg.value()), arg)
        }
        Some(arg) => job.diagnostics.report_unsupported_argument(arg, arg.value()),
        None => {}
    }
    let position = pic::get_position(&job.context);
    job.context.target().add_gnu_assembler_args(&|| position.relocation == Relocation::Static, &mut job_args);
    if (job.triple.is_sparc() || job.triple.is_mips())
        && pic::get_position(&job.context).relocation != Relocation::Static
    {
        job_args.push("-KPIC", position.origin);
    }
    add_prefix_maps_args(job, &mut job_args);
    args.render_all(O::I, &mut job_args);
    let program = match job.triple.arch() {
        triple::Arch::Ve => "nas",
        _ if job.triple.is_solaris() => "gas",
        _ => "as",
    };
    let mut commands = run_assembler(job, program, job_args);
    let job_args = &mut commands[0].job.args;
    if let Some(arg) = args
        .last([O::g_Flag, O::gN_Group, O::gdwarf_2, O::gdwarf_3, O::gdwarf_4, O::gdwarf_5, O::gdwarf])
        .filter(|arg| !arg.is(O::g0))
    {
        args.render_last(O::g_Flag, job_args);
        job_args.push(format!("-gdwarf-{}", debug::get_dwarf_version(&job.context)), arg);
    }
    if let Some(arg) = args.last(O::gsplit_dwarf).filter(|_| job.triple.is_linux()) {
        let object = job.output.path().to_owned();
        for arguments in [
            vec!["--extract-dwo".into(), object.clone(), debug::split_file_name(job)],
            vec!["--strip-dwo".into(), object],
        ] {
            let mut job_args = ArgList::default();
            job_args.extend(arguments, arg);
            commands.push(job.create_command(job.context.find_program("objcopy"), job_args));
        }
    }
    commands
}

/// For Windows, where the assembler is told only the argument size.
pub fn assemble_without_target_args(job: &JobContext) -> Vec<Command> {
    let mut job_args = ArgList::default();
    job_args.extend(
        job.triple.is_x86().then_some(if job.triple.is_64_bit() { "--64" } else { "--32" }),
        job.context.get_triple_origin(),
    );
    if job.args.has(O::gsplit_dwarf) {
        job.context.refuse("split DWARF with an external assembler");
    }
    run_assembler(job, "as", job_args)
}

/// Ends `job_args` as every external assembler's ends: the user's options, the output, the inputs.
pub fn run_assembler(job: &JobContext, program: &str, mut job_args: ArgList) -> Vec<Command> {
    job.args.claim([O::flto_EQ, O::fno_lto]);
    job.args.render_all_values([O::Wa_COMMA, O::Xassembler], &mut job_args);
    job.output.render_as_output(&mut job_args);
    job.inputs.iter().for_each(|input| input.render(&mut job_args));
    vec![job.create_command(job.context.find_program(program), job_args)]
}

pub fn add_prefix_maps_args(job: &JobContext, job_args: &mut ArgList) {
    for arg in job.args.all([O::ffile_prefix_map_EQ, O::fdebug_prefix_map_EQ]) {
        match arg.value().contains('=') {
            true => job_args.pair("--debug-prefix-map", arg.value().to_owned(), arg),
            false => job.diagnostics.report_invalid_argument_to(arg, arg.value()),
        }
    }
}
