//! The `flang -fc1` job, which compiles Fortran when the driver is in flang's mode.

use options::{Args, Opt as O};
use plan::{ArgList, DefaultRule, Refusal};
use triple::Arch;

use super::step::Step;
use super::step::Step::{All, Always, Last, Topic, When};
use super::{Cc1Context, action, optimization, stack, target};
use crate::toolchain::{Command, JobContext};
use crate::tools::cc1::relocation;
use crate::types::action_kind::Step as Action;
use crate::types::file_type::FileType;
use crate::types::tool_kind::ToolKind;

const PREPROCESSING: &[O] = &[O::P, O::D, O::U, O::I, O::cpp, O::nocpp];

const DIALECT: &[O] = &[
    O::ffixed_form,
    O::ffree_form,
    O::ffixed_line_length_EQ,
    O::fopenacc,
    O::finput_charset_EQ,
    O::fimplicit_none,
    O::fno_implicit_none,
    O::fimplicit_none_ext,
    O::fno_implicit_none_ext,
    O::fbackslash,
    O::fno_backslash,
    O::flogical_abbreviations,
    O::fno_logical_abbreviations,
    O::fxor_operator,
    O::fno_xor_operator,
    O::falternative_parameter_statement,
    O::fdefault_integer_4,
    O::fdefault_real_4,
    O::fdefault_real_8,
    O::fdefault_integer_8,
    O::fdefault_double_8,
    O::flarge_sizes,
    O::fno_automatic,
    O::fhermetic_module_files,
    O::frealloc_lhs,
    O::fno_realloc_lhs,
    O::fsave_main_program,
    O::fno_save_main_program,
    O::fd_lines_as_code,
    O::fd_lines_as_comments,
];

const MODULES: &[O] = &[O::module_dir, O::fintrinsic_modules_path, O::pedantic, O::std_EQ, O::fconvert_EQ];

/// What the job, or a link in flang's mode, is known to treat as other modes do.
const SHARED: &[O] = &[
    O::INPUT,
    O::driver_mode,
    O::_HASH_HASH_HASH,
    O::target,
    O::o,
    O::c,
    O::S,
    O::E,
    O::fsyntax_only,
    O::emit_llvm,
    O::O,
    O::O0,
    O::fPIC,
    O::fpic,
    O::fPIE,
    O::fpie,
    O::march_EQ,
    O::mcpu_EQ,
    O::L,
    O::l,
    O::Wl_COMMA,
    O::shared,
    O::_sysroot_EQ,
    O::w,
    O::Xflang,
    O::ccc_print_phases,
    O::no_default_config,
    O::resource_dir,
    O::_version,
    O::dumpmachine,
    O::dumpversion,
    O::print_target_triple,
];

const LINE: &[Step] = &[
    Always("-fc1", DefaultRule::Frontend),
    Topic(target::add_triple_args),
    Topic(add_kind_args),
    When(|cc1| cc1.kind().is_source(), &[All(PREPROCESSING)]),
    All(DIALECT),
    Topic(relocation::add_relocation_args),
    Topic(add_processor_args),
    When(|cc1| cc1.triple.is_windows_msvc(), &[Topic(add_microsoft_args)]),
    Topic(optimization::add_vectorizers_args),
    Topic(|cc1, job_args| {
        let highest = cc1.args.last([O::O, O::O4, O::Ofast]).filter(|arg| !arg.is(O::O) || arg.has_value("3"));
        job_args.push_if("-fversion-loops-for-stride", highest);
    }),
    All(MODULES),
    Last(&[O::w]),
    Topic(super::preprocess::add_resource_directory_args),
    Topic(|cc1, job_args| cc1.args.render_all_values(O::Xflang, job_args)),
    Topic(stack::add_frame_pointer_args),
    Topic(optimization::add_level_args),
    Topic(action::add_output_and_inputs_args),
];

/// flang's mode is modeled for the options above alone.
pub fn check(args: &Args) -> Result<(), Refusal> {
    match args
        .iter()
        .find(|arg| ![PREPROCESSING, DIALECT, MODULES, SHARED].iter().any(|known| known.contains(&arg.opt())))
    {
        Some(arg) => Err(Refusal::new(format!("'{arg}' in the flang mode"))),
        None => Ok(()),
    }
}

pub fn create_command(job: &JobContext) -> Command {
    let mut job_args = ArgList::default();
    super::step::run(LINE, &Cc1Context::new(job), &mut job_args);
    Command {
        tool: ToolKind::FlangFrontend,
        reports_own_errors: true,
        ..job.create_command(job.context.find_program("flang"), job_args)
    }
}

fn add_kind_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    let argument = match (cc1.job.step, cc1.job.output.kind) {
        (Action::Preprocess, _) => "-E",
        (Action::Assemble, _) => "-emit-obj",
        (_, FileType::Nothing) => "-fsyntax-only",
        (_, FileType::LlvmText) => "-emit-llvm",
        (_, FileType::LlvmBitcode) => "-emit-llvm-bc",
        _ => "-S",
    };
    job_args.push(argument, cc1.context.get_origin(O::Action_Group, DefaultRule::OutputKind));
}

fn add_processor_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    if !matches!(cc1.triple.arch(), Arch::X86_64 | Arch::AArch64) {
        cc1.context.refuse("the flang mode");
    }
    target::add_processor_name_args(cc1, job_args);
    target::add_features_args(cc1.context, job_args);
}

fn add_microsoft_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    if let Some(arg) = cc1.args.peek([O::fPIC, O::fpic, O::fPIE, O::fpie]) {
        cc1.context.refuse(&format!("'{arg}' in the flang mode"));
    }
    let builtins = cc1.context.get_compiler_rt_name("builtins", crate::toolchain::Linkage::Static, false);
    job_args.push(format!("--dependent-lib={builtins}"), DefaultRule::RuntimeLibrary);
    let runtimes = ["-D_MT", "--dependent-lib=libcmt", "--dependent-lib=flang_rt.runtime.static.lib"];
    job_args.extend(runtimes, DefaultRule::MsvcStaticRuntime);
    let [major, minor, patch, _] = cc1.toolchain.get_msvc_version(cc1.context, true).parts();
    let target = if cc1.triple.is_aarch64() { "-D_M_ARM64=1" } else { "-D_M_X64=100" };
    let release = major * 100 + minor;
    let macros = [
        format!("-D_MSC_VER={release}"),
        format!("-D_MSC_FULL_VER={release}{patch:05}"),
        "-D_WIN32".into(),
        target.into(),
    ];
    job_args.extend(macros, DefaultRule::MsvcCompatibility);
}
