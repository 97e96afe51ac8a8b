//! What the reference knows that it does not model, wherever it appears.

use host::Host;
use options::{Args, Opt as O};
use plan::{Plan, Refusal};
use release::Behavior;

use crate::config::command_line::{CommandLine, Mode};
use crate::pipeline::input::Input;
use crate::toolchain::DriverContext;
use crate::types::file_type::{FileType, Language};

/// The options that are always refused, by topic.
const UNMODELED: &[(&str, &[O])] = &[
    (
        "help texts and lists",
        &[
            O::help,
            O::_help_hidden,
            O::autocomplete,
            O::_print_diagnostic_categories,
            O::print_diagnostic_options,
            O::print_targets,
            O::_ssaf_list_extractors,
            O::_ssaf_list_formats,
        ],
    ),
    ("interface stubs", &[O::emit_interface_stubs]),
    ("ClangIR", &[O::emit_cir]),
    ("the modules driver", &[O::fmodules_driver]),
    ("the selection of a C library", &[O::cstdlib_EQ]),
    ("Hexagon's floating-point modes and shadow call stack", &[O::mhexagon_hvx_qfloat_EQ, O::mhexagon_scs_reg]),
    ("SYCL image splitting", &[O::fsycl_device_image_split_EQ]),
    ("UBSan trap loops and feature suppression", &[O::fsanitize_trap_loop, O::fsanitize_ignore_for_ubsan_feature_EQ]),
];

/// Whether the time and memory of each job are to be reported.
pub fn process_statistics(args: &Args, host: &dyn Host) -> bool {
    args.peek_has([O::fproc_stat_report, O::fproc_stat_report_EQ]) || host.variable("CC_PRINT_PROC_STAT").is_some()
}

/// When clang writes the files that repeat a failed job.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reproducer {
    Never,
    OnCrash,
    /// On any error, or always.
    More,
}

impl Reproducer {
    pub fn from_args(args: &Args, host: &dyn Host) -> Self {
        match args.peek(O::gen_reproducer_eq).map(options::Arg::value) {
            _ if host.variable("FORCE_CLANG_DIAGNOSTICS_CRASH").is_some() => Self::More,
            Some("off") => Self::Never,
            None | Some("crash") => Self::OnCrash,
            Some(_) => Self::More,
        }
    }
}

/// What clang does around the jobs that it runs, and so has no part in `-###`.
fn find_unmodeled_job_feature(args: &Args, host: &dyn Host) -> Option<&'static str> {
    let rows = [
        (process_statistics(args, host), "the time and memory of jobs"),
        (host.variable("CC_PRINT_OPTIONS").is_some(), "the log of commands that CC_PRINT_OPTIONS asks for"),
    ];
    let always = Reproducer::from_args(args, host) == Reproducer::More;
    let when_running = rows.into_iter().find(|row| row.0 && !args.peek_has(O::_HASH_HASH_HASH));
    always.then_some("crash reproducers").or(when_running.map(|row| row.1))
}

pub fn check(command_line: &CommandLine, host: &dyn Host, behaviors: release::Behaviors) -> Result<(), Refusal> {
    let args = &command_line.args;
    if behaviors.has(Behavior::LtoModePerToolchain) {
        if matches!(command_line.mode, Mode::Flang | Mode::Dxc) {
            return Err(Refusal::new(format!("the flang and dxc modes of clang {}", behaviors.release().major())));
        }
        let mut modes = [O::flto_EQ, O::foffload_lto_EQ].into_iter().filter_map(|opt| args.peek(opt));
        if let Some(arg) = modes.find(|arg| !matches!(arg.value(), "full" | "thin" | "none")) {
            return Err(Refusal::new(format!("the number of errors that clang reports for '{arg}'")));
        }
    }
    if command_line.mode == Mode::Flang {
        crate::tools::cc1::flang::check(args)?;
    }
    if let Some((topic, arg)) = UNMODELED.iter().find_map(|(topic, ids)| Some((topic, args.peek(*ids)?))) {
        return Err(Refusal::new(format!("{topic} ('{arg}')")));
    }
    find_unmodeled_job_feature(args, host).map_or(Ok(()), |what| Err(Refusal::new(what)))
}

pub fn check_inputs(driver: &DriverContext, inputs: &[Input]) -> Result<(), Refusal> {
    let (triple, is_flang) = (&driver.config.host_triple, driver.config.mode == Mode::Flang);
    if is_flang
        && !((triple.is_linux() && triple.is_gnu_environment()) || triple.is_macos() || triple.is_windows_msvc())
    {
        return Err(Refusal::new(format!("the flang mode for target '{triple}'")));
    }
    let args = &driver.config.command_line.args;
    if driver.config.has(Behavior::Arm64xCompilesTwice)
        && triple.is_windows()
        && args.peek_has(O::marm64x)
        && inputs.iter().any(|input| input.kind != FileType::Object)
    {
        return Err(Refusal::new("compiling with '-marm64x'"));
    }
    let float_abi = driver
        .config
        .command_line
        .args
        .peek(O::mfloat_abi_EQ)
        .filter(|arg| !matches!(arg.value(), "soft" | "softfp" | "hard"));
    if let Some(arg) = float_abi.filter(|_| triple.is_ohos() || (triple.is_mips() && triple.is_linux())) {
        return Err(Refusal::new(format!("how often clang rejects '{arg}'")));
    }
    if driver.config.command_line.args.peek_has(O::sycl_link)
        && inputs.iter().any(|input| input.kind.language().is_some())
    {
        return Err(Refusal::new("'--sycl-link' on an input whose language is named"));
    }
    let foreign = |kind: FileType| match kind.language() {
        Some(Language::Hlsl) => {
            driver.config.mode != Mode::Dxc && triple.arch() != triple::Arch::Dxil && !triple.is_spirv()
        }
        Some(Language::Fortran) => !is_flang && driver.config.embed_bitcode.is_some(),
        _ => matches!(kind, FileType::Foreign(_)) || (is_flang && kind.is_llvm_ir()),
    };
    match inputs.iter().find(|input| foreign(input.kind)) {
        Some(input) => Err(Refusal::new(format!("{} input", input.kind.name()))),
        None => Ok(()),
    }
}

/// The driver's own diagnostics obey some of the flags that style the compiler's.
pub fn style_diagnostics(args: &Args, plan: &mut Plan) -> Result<(), Refusal> {
    plan.colored = crate::config::command_line::get_color_enabling_arg(args).is_some();
    let wrapping = args.peek(O::fmessage_length_EQ).filter(|arg| arg.value() != "0");
    match wrapping.filter(|_| plan.diagnostics().next().is_some()) {
        Some(arg) => Err(Refusal::new(format!("the driver's own diagnostics under '{arg}'"))),
        None => Ok(()),
    }
}
