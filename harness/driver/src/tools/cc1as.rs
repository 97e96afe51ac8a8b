//! The integrated assembler as a job of its own: `clang -cc1as`.

use options::Opt as O;
use plan::{ArgList, DefaultRule, JobArg, Origin, WithOrigin};
use target::Tool;

use crate::toolchain::{Command, JobContext};
use crate::tools::cc1::debug::{self, Fission};
use crate::tools::cc1::systems::add_code_object_args;
use crate::tools::pic;
use crate::types::debug::Level;
use crate::types::path;
use crate::types::tool_kind::ToolKind;

/// The `earlier` jobs on the same source described an object file whose name they did not yet know.
pub fn name_object<'a>(job: &JobContext, earlier: impl Iterator<Item = &'a mut Command>) {
    let names_object = |argument: &JobArg| argument.text.starts_with("-object-file-name=");
    for command in earlier.filter(|command| command.job.args.as_slice().iter().any(names_object)) {
        let (directory, mut job_args) = (
            debug::get_compilation_directory(&job.context, O::fdebug_compilation_dir_EQ, &mut ArgList::default()),
            ArgList::default(),
        );
        for argument in command.job.args.as_slice() {
            if names_object(argument) {
                debug::add_object_file_name_args(job, &directory, &mut job_args)
            } else {
                job_args.push(argument.text.clone(), argument.origin)
            }
        }
        command.job.args = job_args;
    }
}

pub fn build_integrated_command(job: &JobContext) -> Command {
    let (args, target, input) = (job.args, job.context.target(), job.input());
    args.claim([O::w, O::emit_llvm, O::force__cpusubtype__ALL, O::flto_EQ, O::fno_lto, O::W_Group]);
    let mut job_args = ArgList::with_capacity(32);
    job_args.push("-cc1as", DefaultRule::IntegratedAssembler);
    add_code_object_args(&job.context, false, &mut job_args);
    job_args.pair("-triple", job.effective.to_string(), job.context.get_triple_origin());
    job.toolchain.add_assembler_target_args(job, &mut job_args);
    job_args.pair("-filetype", "obj", DefaultRule::OutputKind);
    job_args.pair("-main-file-name", path::file_name(&input.base_input).to_owned(), input.origin);
    if let Some(cpu) = target.get_cpu(Tool::Assembler) {
        job_args.pair("-target-cpu", cpu.value, cpu.origin);
    }
    if job.triple.is_nvptx() {
        job.context.refuse("the integrated assembler");
    }
    target.add_features(Tool::Assembler, "-target-feature", &mut job_args);
    args.render_all(O::I_Group, &mut job_args);
    args.render_all(O::embed_dir_EQ, &mut job_args);
    let described_in = get_debug_information(job, &mut job_args);
    let position = pic::get_position(&job.context);
    job_args.pair("-mrelocation-model", position.relocation.name(), position.origin);
    if job.toolchain.records_debug_flags(&job.context) {
        job_args.pair(
            "-dwarf-debug-flags",
            debug::get_command_text(&job.context),
            Origin::Variable("RC_DEBUG_OPTIONS"),
        );
    }
    target.add_assembler_args(&mut job_args);
    crate::tools::cc1::assembler::add_assembler_args(&job.context, &mut job_args);
    args.render_all_values(O::Xclangas, &mut job_args);
    args.render_all(O::mllvm, &mut job_args);
    if let Some(directory) = described_in {
        debug::add_object_file_name_args(job, &directory, &mut job_args);
    }
    job.output.render_as_output(&mut job_args);
    if let Some((Fission::SeparateFile, arg)) = debug::get_fission(&job.context).filter(|_| job.triple.is_elf()) {
        job_args.pair("-split-dwarf-output", debug::split_file_name(job), arg);
    }
    input.render(&mut job_args);
    job.create_clang_command(ToolKind::ClangAssembler, job_args)
}

/// Returns the compilation directory if the assembler is to describe its source.
fn get_debug_information(job: &JobContext, job_args: &mut ArgList) -> Option<String> {
    let requested = job.args.last(O::g_Group).filter(|arg| !arg.is([O::g0, O::ggdb0]));
    let dwarf =
        job.args.has(debug::DWARF_FLAGS) || !(job.args.has(O::gcodeview) || job.toolchain.base().defaults.codeview);
    let directory = debug::get_compilation_directory(&job.context, O::fdebug_compilation_dir_EQ, job_args);
    // Assembly that the compiler wrote already holds the debug information of its own source.
    let handwritten = job.input().base_input_kind.is_assembly();
    if handwritten {
        debug::add_prefix_maps_args(&job.context, O::fdebug_prefix_map_EQ, job_args);
        job_args.pair("-dwarf-debug-producer", job.config.profile.banner.clone(), DefaultRule::Installation);
        job.args.render_all(O::I, job_args);
    }
    let requested = requested.filter(|_| handwritten && dwarf);
    requested.inspect(|&arg| Level::render(WithOrigin::new(Level::Constructor, arg), job_args));
    let version = debug::get_dwarf_version(&job.context);
    job_args
        .push(format!("-dwarf-version={version}"), job.context.get_origin(debug::DWARF_FLAGS, DefaultRule::DebugInfo));
    debug::add_dwarf_format_args(&job.context, version, job_args);
    debug::add_compression_args(&job.context, job_args);
    requested.map(|_| directory)
}
