//! SPIR-V as the target itself, with Khronos's tools, and as the device of SYCL and OpenMP.

mod hip;

use std::rc::Rc;

pub use hip::for_hip;
use options::{Args, Opt as O};
use plan::{ArgList, WithOrigin};
use triple::Triple;

use crate::toolchain::msvc_version::get_requested_version;
use crate::toolchain::{Base, Command, DriverContext, JobContext, Toolchain, ToolchainContext, get_host_arguments};
use crate::tools::link::Link;
use crate::tools::offload::{runtime, sycl, translator};
use crate::types::action_kind::Step;
use crate::types::defaults::Defaults;
use crate::types::file_type::FileType;
use crate::types::offload::{Model, should_link_offload_libraries};
use crate::types::tool_kind::ToolKind;

struct SpirV {
    base: Base,
    host: Option<(Rc<dyn Toolchain>, Model)>,
}

fn base(driver: &DriverContext, args: &Args, triple: Triple) -> Base {
    let defaults = Defaults {
        math_errno: triple.arch() == triple::Arch::SpirV,
        assembler_forced: true,
        separate_backend: true,
        reads_assembly: false,
        assembler: ToolKind::NamedAssembler("spirv-as"),
        profiling: false,
        links_bitcode: args.has(O::sycl_link),
        ..Defaults::plain(&triple)
    };
    Base::new(driver, args, triple, defaults)
}

pub fn new(driver: &DriverContext, args: &Args, triple: Triple) -> Rc<dyn Toolchain> {
    Rc::new(SpirV { base: base(driver, args, triple), host: None })
}

pub fn for_openmp(context: &ToolchainContext, triple: Triple, host: Rc<dyn Toolchain>) -> Rc<dyn Toolchain> {
    Rc::new(SpirV { base: base(context.driver, context.args, triple), host: Some((host, Model::OpenMp)) })
}

pub fn for_sycl(context: &ToolchainContext, triple: Triple, host: Rc<dyn Toolchain>) -> Rc<dyn Toolchain> {
    sycl::warn_of_host_options(context, &triple);
    let defaults = Defaults {
        assembler_forced: true,
        reads_assembly: false,
        codeview: context.triple.is_windows_msvc() && host.base().defaults.codeview,
        ..Defaults::plain(&triple)
    };
    Rc::new(SpirV { base: Base::new(context.driver, context.args, triple, defaults), host: Some((host, Model::Sycl)) })
}

/// One of the SPIR-V Tools. Only `-###` lets a missing one pass.
fn build_khronos_tool_commands(job: &JobContext, tool: Link, program: WithOrigin<String>, name: &str) -> Vec<Command> {
    if !job.config.host.exists(&program.value) && !job.args.has(O::_HASH_HASH_HASH) {
        job.diagnostics.error(format!(
            "cannot find SPIR-V Tools binary '{name}', which is required for SPIR-V compilation. It can be obtained from \
             your system package manager or from KhronosGroup/SPIRV-Tools on GitHub"
        ));
        return Vec::new();
    }
    tool.finish_with(program)
}

impl Toolchain for SpirV {
    fn base(&self) -> &Base {
        &self.base
    }

    fn device_host(&self) -> Option<&dyn Toolchain> {
        self.host.as_ref().filter(|(_, model)| *model == Model::Sycl).map(|(host, _)| &**host)
    }

    fn link(&self, job: &JobContext) -> Vec<Command> {
        let mut link = Link::new(job);
        if job.output.kind == FileType::LlvmBitcode {
            link.add_output_args();
            if job.inputs.iter().any(|input| input.file().is_none()) {
                job.context.refuse("linker options among bitcode files, on which clang's behavior is undefined,");
            }
            job.inputs.iter().for_each(|input| input.render(&mut link.job_args));
            return link.finish_with(job.context.find_program("llvm-link"));
        }
        link.add_inputs();
        link.add_output_args();
        match link.has(O::sycl_link) {
            true => link.finish_with(job.context.find_program("clang-sycl-linker")),
            false => build_khronos_tool_commands(job, link, job.context.find_program("spirv-link"), "spirv-link"),
        }
    }

    fn assemble(&self, job: &JobContext) -> Option<Vec<Command>> {
        let mut assembler = Link::new(job);
        job.args.claim([O::flto_EQ, O::fno_lto]);
        job.input().render(&mut assembler.job_args);
        assembler.add_output_args();
        Some(build_khronos_tool_commands(job, assembler, translator::find_versioned(job, "spirv-as"), "spirv-as"))
    }

    fn get_tool_name(&self, step: Step) -> Option<&'static str> {
        match step {
            Step::Assemble => Some("SPIR-V::Assembler"),
            Step::Link => Some("SPIR-V::Linker"),
            _ => None,
        }
    }

    fn get_msvc_version(&self, context: &ToolchainContext, report: bool) -> triple::Version {
        get_requested_version(context, report)
    }

    fn translate(&self, context: &ToolchainContext, arch: Option<&str>) -> Option<Args> {
        let host = self.device_host()?;
        Some(sycl::get_device_arguments(context.args, get_host_arguments(context, host, Model::Sycl, arch)))
    }

    fn add_target_args(&self, job: &JobContext, job_args: &mut ArgList) {
        match &self.host {
            Some((host, Model::Sycl)) => host.add_target_args(&job.as_seen_by(&**host), job_args),
            Some(_) if should_link_offload_libraries(job.args) => {
                runtime::link(job, "spirv", O::libomptarget_spirv_bc_path_EQ, job_args)
            }
            _ => {}
        }
    }
}
