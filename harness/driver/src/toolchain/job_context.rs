//! What a tool is asked to do, and the commands that it results with.

use options::{Arg, Args, Diagnostics, Opt as O};
use plan::{ArgList, Job, Origin, WithOrigin};
use triple::Triple;

use crate::config::driver_config::DriverConfig;
use crate::toolchain::{Command, DriverContext, OffloadKind, ResponseFile, Toolchain, ToolchainContext, Toolchains};
use crate::types::action_kind::Step;
use crate::types::file_type::FileType;
use crate::types::offload::Model;
use crate::types::tool_kind::ToolKind;

/// An input or output of a tool.
#[derive(Clone)]
pub struct InputInfo {
    pub source: Source,
    pub kind: FileType,
    /// The user's file that this one comes from.
    pub base_input: String,
    pub base_input_kind: FileType,
    pub offload_kind: OffloadKind,
    pub cuid: Option<WithOrigin<String>>,
    pub origin: Origin,
}

#[derive(Clone, Debug)]
pub enum Source {
    Nothing,
    File(String),
    /// An option that stands among the linker's files, such as `-lm`.
    Option(Arg),
}

impl InputInfo {
    pub fn file(&self) -> Option<&str> {
        match &self.source {
            Source::File(path) => Some(path),
            _ => None,
        }
    }

    /// The file's path; empty if this is not a file.
    pub fn path(&self) -> &str {
        self.file().unwrap_or_default()
    }

    /// Adds the file, or the option as the linker takes it.
    pub fn render(&self, job_args: &mut ArgList) {
        match &self.source {
            Source::Nothing => {}
            Source::File(path) => job_args.push(path.clone(), self.origin),
            Source::Option(arg) => arg.render_as_input(job_args),
        }
    }

    /// Adds `-o` and the file, if there is one.
    pub fn render_as_output(&self, job_args: &mut ArgList) {
        if let Some(path) = self.file() {
            job_args.pair("-o", path.to_owned(), self.origin);
        }
    }
}

#[derive(Clone, Copy)]
pub struct JobContext<'a> {
    pub context: ToolchainContext<'a>,
    // The most used fields of `context`.
    pub driver: &'a DriverContext<'a>,
    pub config: &'a DriverConfig<'a>,
    pub diagnostics: &'a Diagnostics,
    pub toolchain: &'a dyn Toolchain,
    pub args: &'a Args,
    pub triple: &'a Triple,
    pub effective: &'a Triple,
    /// The default toolchain, with the arguments before any toolchain has changed them.
    pub outer: &'a ToolchainContext<'a>,
    pub toolchains: &'a Toolchains,
    /// For a device's job, the host with its own arguments.
    pub host_context: Option<&'a ToolchainContext<'a>>,
    /// The architectures of all the devices.
    pub architectures: &'a [String],
    pub offload_kind: &'a OffloadKind,
    /// Whether the user requested the output, as opposed to a later step needing it.
    pub is_final: bool,
    /// Whether no job comes before this one.
    pub is_first: bool,
    /// The last of the steps that this one tool carries out.
    pub step: Step,
    /// Never empty.
    pub inputs: &'a [InputInfo],
    pub output: &'a InputInfo,
    /// The name of the universal binary that the output will be part of.
    pub joined_output: Option<&'a str>,
}

impl<'a> JobContext<'a> {
    pub fn with_context(&self, context: ToolchainContext<'a>) -> Self {
        let ToolchainContext { toolchain, args, triple, effective, .. } = context;
        Self { context, toolchain, args, triple, effective, ..*self }
    }

    pub fn as_seen_by(&self, toolchain: &'a dyn Toolchain) -> Self {
        self.with_context(self.context.as_seen_by(toolchain))
    }

    pub fn input(&self) -> &InputInfo {
        &self.inputs[0]
    }

    /// The command that runs clang itself.
    pub fn create_clang_command(&self, tool: ToolKind, job_args: ArgList) -> Command {
        let mut command = self.create_command(self.context.get_driver_program(), job_args);
        let integrated = self.config.command_line.args.peek_flag(
            O::fintegrated_cc1,
            O::fno_integrated_cc1,
            !self.config.profile.spawn_cc1,
        );
        command.job.in_process = integrated.value;
        command.reports_own_errors = true;
        command.tool = tool;
        command
    }

    /// The command that runs `program` on this job's inputs.
    pub fn create_command(&self, program: WithOrigin<String>, job_args: ArgList) -> Command {
        Command {
            job: Job { program: program.value, program_origin: program.origin, args: job_args, in_process: false },
            tool: match self.step {
                Step::Assemble => self.toolchain.base().defaults.assembler,
                Step::VerifyDebugInfo => ToolKind::Dwarfdump,
                Step::WrappedLink => ToolKind::ForAction(Step::Link),
                Step::Preprocess | Step::Compile | Step::Backend => ToolKind::GccFrontend,
                other => ToolKind::ForAction(other),
            },
            inputs: self.inputs.iter().filter_map(InputInfo::file).map(str::to_owned).collect(),
            outputs: self.output.file().map(str::to_owned).into_iter().collect(),
            side_outputs: Vec::new(),
            environment: Vec::new(),
            response_file: ResponseFile::Gnu,
            reports_own_errors: false,
            is_skipped_after_failure: self.offload_kind.model().is_some_and(|model| model != Model::OpenMp),
            announcement: None,
            generated: Vec::new(),
        }
    }
}
